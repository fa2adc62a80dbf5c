"""The photo under the mouse: zoom, pan, point at a face, or draw one."""

from typing import cast

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPixmap,
)
from PySide6.QtWidgets import QToolTip

from famgui.domain.box import Box
from famgui.ui.grids.badges import WHITE
from famgui.ui.session import Session
from famgui.ui.viewer.labels import FaceLabel, paint_frame
from famgui.ui.viewer.photo_view import PhotoView, Placed

CLOSE_UP = 3.0  # times the fitted size
SMALLEST_DRAWN = 12  # points; less is a slip of the hand
FADE_MS = 450


def _is_deliberate(drawn: QRectF) -> bool:
    return min(drawn.width(), drawn.height()) >= SMALLEST_DRAWN


class InteractivePhotoView(PhotoView):
    menu_wanted = Signal(object, QPoint)  # a FaceLabel, or None for the photo itself
    label_chosen = Signal(object, QPoint)
    drawn = Signal(object)  # a Box
    current_changed = Signal()
    pointed = Signal()
    clicked = Signal()  # beside every face
    double_clicked = Signal(QPointF)
    largest_scale = 8.0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chosen: int | None = None  # the face that keys and menus act on
        self._hovered: int | None = None
        self.sketch: Box | None = None  # being drawn, or waiting for its name
        self.drawing = False  # whether a drag draws even where it would pan
        self._fading = QPixmap()
        self._fade = QVariantAnimation(self, duration=FADE_MS, startValue=1.0, endValue=0.0)
        self._fade.valueChanged.connect(lambda: self.update())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def current(self) -> Placed | None:
        return next((placed for placed in self.placed if placed.label.face.id == self.chosen), None)

    def choose(self, face: int | None) -> None:
        self.chosen = face
        self.hover(None)
        self.current_changed.emit()

    def hover(self, face: int | None) -> None:
        self._hovered, self.lit = face, {self.chosen, face}
        self.update()

    def show_sketch(self, sketch: Box | None) -> None:
        self.sketch = sketch
        self.update()

    def toggle_zoom(self, about: QPointF | None = None) -> None:
        if about is None and (current := self.current):
            about = current.box.center()
        self.zoom(0 if self.is_zoomed else CLOSE_UP, about)

    def fade_from_here(self) -> None:
        self._fading = self.grab()
        self._fade.start()

    def correct_current(self) -> None:
        if current := self.current:
            self.label_chosen.emit(current.label, self._beneath(current))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab visits the faces from left to right before it leaves the picture."""
        faces = [label.face.id for label in self.labels][:: 1 if forwards else -1]
        ahead = faces[faces.index(self.chosen) + 1 :] if self.chosen in faces else faces
        self.choose(ahead[0] if ahead and self.hasFocus() else None)
        if current := self.current:
            self.setAccessibleDescription(". ".join(filter(None, current.label.lines)))
            if not self.rect().contains(current.box.center().toPoint()):
                self.pan(self.middle - current.box.center())
            return True
        return super().focusNextPrevChild(forwards)

    def _at(self, point: QPointF) -> Placed | None:
        def on_label(placed: Placed) -> bool:
            shown = (placed.area and self.labelled) or placed.label.face.id in self.lit
            return bool(shown) and self.area_of(placed).contains(point)

        labelled = sorted(
            filter(on_label, self.placed), key=lambda placed: placed.label.face.id not in self.lit
        )
        boxed = [placed for placed in reversed(self.placed) if placed.box.contains(point)]
        # A label that only the pointer brought up must not vanish as the pointer travels to it.
        between = [
            placed
            for placed in self.placed
            if placed.label.face.id == self._hovered
            and placed.box.united(self.area_of(placed)).contains(point)
        ]
        return next(iter(labelled + boxed + between), None)

    def _beneath(self, placed: Placed) -> QPoint:
        return self.mapToGlobal(self.area_of(placed).bottomLeft().toPoint() + QPoint(0, 4))

    def _pans(self, event: QMouseEvent) -> bool:
        if self.photo and self.photo.kind == "video":  # a drawn box could not follow its face
            return True
        return self.is_zoomed and not (self.drawing or event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def point_at(self, event: QMouseEvent) -> None:
        placed, shapes = None if self.drawing else self._at(event.position()), Qt.CursorShape
        if (face := placed.label.face.id if placed else None) != self._hovered:
            self.hover(face)
        idle = shapes.OpenHandCursor if self.is_zoomed and self._pans(event) else shapes.ArrowCursor
        self.setCursor(shapes.PointingHandCursor if placed else shapes.CrossCursor if self.drawing else idle)
        self.pointed.emit()

    def click(self, event: QMouseEvent) -> None:
        placed = self._at(event.position())
        self.choose(placed.label.face.id if placed else None)
        # A click on the face itself only selects it, as it may be the first half of a double click.
        if placed and self.area_of(placed).contains(event.position()):
            self.correct_current()
        elif not placed:
            self.clicked.emit()

    def drag(self, event: QMouseEvent) -> None:
        if self.sketch is None and self._pans(event):
            super().drag(event)
        elif self.photo and self.pressed is not None:
            self.setCursor(Qt.CursorShape.CrossCursor)
            picture = self.picture_area
            drawn = QRectF(self.pressed, event.position()).normalized().translated(-picture.topLeft())
            width, height = picture.width(), picture.height()
            self.show_sketch(
                Box(
                    drawn.x() / width, drawn.y() / height, drawn.width() / width, drawn.height() / height
                ).clipped()
            )

    def drop(self, event: QMouseEvent) -> None:
        if self.sketch and _is_deliberate(self.rect_of(self.sketch)):
            self.drawn.emit(self.sketch)
        else:
            self.show_sketch(None)

    def abandon_drag(self) -> None:
        self.let_go()
        self.show_sketch(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.double_clicked.emit(event.position())
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        placed = self._at(event.pos().toPointF()) if by_mouse else self.current
        self.choose(placed.label.face.id if placed else None)
        label: FaceLabel | None = placed.label if placed else None
        self.menu_wanted.emit(label, self._beneath(placed) if placed and not by_mouse else event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self.hover(None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            asked = cast(QHelpEvent, event)
            placed = self._at(asked.pos().toPointF())
            QToolTip.showText(asked.globalPos(), placed.label.tooltip if placed else "", self)
            return True
        return super().event(event)

    def paint_over(self, painter: QPainter) -> None:
        if self.sketch:
            box = self.rect_of(self.sketch)
            self.dim_around(painter, box)
            paint_frame(painter, box, WHITE, 2, dashed=False)
        if self._fade.state() == QVariantAnimation.State.Running:
            painter.setOpacity(self._fade.currentValue())
            painter.drawPixmap(0, 0, self._fading)
