"""The picture in the editor, under a frame that the user drags."""

from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from famgui.domain.edits import SMALLEST_SIDE, WHOLE, Edit, Size, box_around
from famgui.i18n import _
from famgui.ui.fixing.marks import GRIP, NUDGES, paint_tag
from famgui.ui.grids.badges import WHITE
from famgui.ui.theme.colours import colours, faded
from famgui.ui.widgets.portraits import SMOOTH, inset

MARGIN = 22
BRACKET = 20  # length of the marks at the frame's corners
SMALLEST_FRAME = 40  # points on screen
NUDGE = 4  # points a key press
HALVINGS = 14  # of a drag that would leave the picture, to find how far it can go
_CURSORS = {
    (0, 0): Qt.CursorShape.SizeAllCursor,
    (1, 0): Qt.CursorShape.SizeHorCursor,
    (0, 1): Qt.CursorShape.SizeVerCursor,
    (1, 1): Qt.CursorShape.SizeFDiagCursor,
    (1, -1): Qt.CursorShape.SizeBDiagCursor,
}

Handle = tuple[int, int]  # -1, 0 or 1 across and down: which sides move. (0, 0) moves the whole frame


class CropView(QWidget):
    """The frame is in pixels of the straightened picture, from its centre."""

    changed = Signal()

    def __init__(self, size: Size, edit: Edit) -> None:
        super().__init__()
        self._size, self._wanted = size, edit
        self.before = self.after = QImage()
        self.aspect: float | None = None  # width over height, where the frame must keep it
        self.divider: float | None = None  # the share of the frame that shows the picture as it was
        self.straightening = False
        self._drag: tuple[Handle | None, QPointF, QRectF] | None = None  # no handle drags the divider
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(360, 280)
        self.setAccessibleName(_("Crop"))
        self.setAccessibleDescription(_("The arrows move the frame, and with Shift they resize it."))

    @property
    def edit(self) -> Edit:
        """The box shrinks while the picture turns, and grows again when it turns back."""
        return self._wanted.fitted(self._size)

    def change(self, edit: Edit) -> None:
        self._wanted = edit
        self.update()
        self.changed.emit()

    def set_angle(self, angle: float) -> None:
        self.change(replace(self._wanted, angle=angle))

    def set_strength(self, strength: float) -> None:
        self.change(replace(self._wanted, strength=strength))

    def set_aspect(self, aspect: float | None) -> None:
        """The frame takes that shape around its centre, and stays as long as it was if there is room."""
        self.aspect = aspect
        if aspect:
            frame, (width, height) = self._frame, self._size
            longest = max(frame.width(), frame.height())
            size = QSizeF(aspect, 1).scaled(
                min(longest, width), min(longest, height), Qt.AspectRatioMode.KeepAspectRatio
            )
            shares = size.width() / width, size.height() / height
            x, y = (
                min(max(at, share / 2), 1 - share / 2)
                for at, share in zip(self.edit.box.centre, shares, strict=True)
            )
            self.change(replace(self._wanted, box=box_around((x, y), *shares)))

    # Geometry

    @property
    def _turn(self) -> QTransform:
        return QTransform().rotate(self._wanted.angle)

    @property
    def _picture(self) -> QRectF:
        width, height = self._size
        return QRectF(-width / 2, -height / 2, width, height)

    @property
    def _frame(self) -> QRectF:
        box, (width, height) = self.edit.box, self._size
        frame = QRectF(0, 0, box.width * width, box.height * height)
        frame.moveCenter(
            self._turn.map(QPointF((box.centre[0] - 0.5) * width, (box.centre[1] - 0.5) * height))
        )
        return frame

    @property
    def _to_screen(self) -> QTransform:
        bounds, room = self._turn.mapRect(self._picture), inset(QRectF(self.rect()), MARGIN)
        scale = min(room.width() / bounds.width(), room.height() / bounds.height())
        return QTransform(scale, 0, 0, scale, room.center().x(), room.center().y())

    @property
    def frame_on_screen(self) -> QRectF:
        return self._to_screen.mapRect(self._frame)

    def _fits(self, frame: QRectF) -> bool:
        return inset(self._picture, -1e-6).contains(self._turn.transposed().mapRect(frame))

    def _towards(self, start: QRectF, goal: QRectF) -> QRectF:
        """As much of the way as stays on the picture."""
        if self._fits(goal):
            return goal
        for _halving in range(HALVINGS):
            middle = QRectF(
                (start.topLeft() + goal.topLeft()) / 2, (start.bottomRight() + goal.bottomRight()) / 2
            )
            start, goal = (middle, goal) if self._fits(middle) else (start, middle)
        return start

    def _move(self, frame: QRectF, handle: Handle, by: QPointF) -> None:
        """`by` is on screen. Across and down are tried apart, so that the frame slides along an edge."""
        by = by / self._to_screen.m11()
        if self.aspect and handle != (0, 0):
            frame = self._towards(frame, self._dragged(frame, handle, by))
        else:
            for step in (QPointF(by.x(), 0), QPointF(0, by.y())):
                frame = self._towards(frame, self._dragged(frame, handle, step))
        (width, height), centre = self._size, self._turn.transposed().map(frame.center())
        box = box_around(
            (0.5 + centre.x() / width, 0.5 + centre.y() / height),
            frame.width() / width,
            frame.height() / height,
        )
        is_whole = (1 - box.width) * width < 1 and (1 - box.height) * height < 1
        self.change(replace(self._wanted, box=WHOLE if is_whole else box))

    def _dragged(self, frame: QRectF, handle: Handle, by: QPointF) -> QRectF:
        across, down = handle
        if handle == (0, 0):
            return frame.translated(by)
        least = max(SMALLEST_SIDE + 1, SMALLEST_FRAME / self._to_screen.m11())
        width = max(min(least, frame.width()), frame.width() + across * by.x())
        height = max(min(least, frame.height()), frame.height() + down * by.y())
        if self.aspect:
            width = (abs(across) * width + abs(down) * height * self.aspect) / (abs(across) + abs(down))
            height = width / self.aspect
        moved = QRectF(0, 0, width, height)
        moved.moveCenter(
            frame.center() + QPointF(across * (width - frame.width()), down * (height - frame.height())) / 2
        )
        return moved

    # The pointer and the keys

    def _handle_at(self, point: QPointF) -> Handle | None:
        frame = self.frame_on_screen
        if not inset(frame, -GRIP).contains(point):
            return None

        def side(at: float, start: float, end: float) -> int:
            return -1 if at < start + GRIP else int(at > end - GRIP)

        return side(point.x(), frame.left(), frame.right()), side(point.y(), frame.top(), frame.bottom())

    def _is_on_divider(self, point: QPointF) -> bool:
        frame = self.frame_on_screen
        is_near = (
            self.divider is not None and abs(frame.left() + self.divider * frame.width() - point.x()) < GRIP
        )
        return is_near and frame.contains(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._is_on_divider(point):
            self._drag = None, point, self._frame
        elif handle := self._handle_at(point):
            self._drag = handle, point, self._frame

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._drag:
            handle, start, frame = self._drag
            if handle:
                self._move(frame, handle, point - start)
            else:
                shown = self.frame_on_screen
                self.divider = min(max((point.x() - shown.left()) / shown.width(), 0), 1)
                self.update()
        elif self._is_on_divider(point):
            self.setCursor(Qt.CursorShape.SplitHCursor)
        elif handle := self._handle_at(point):
            self.setCursor(_CURSORS.get(handle) or _CURSORS[-handle[0], -handle[1]])
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := NUDGES.get(event.key())) is None:
            super().keyPressEvent(event)
            return
        resizes = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self._move(self._frame, (1, 1) if resizes else (0, 0), step * NUDGE)

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours.backdrop)
            if self.after.isNull():
                return
            painter.setRenderHints(SMOOTH)
            frame = self.frame_on_screen
            self._paint_picture(painter, self.after)
            if self.divider is not None:
                self._paint_before(painter, frame, frame.left() + self.divider * frame.width())
            around = QPainterPath()
            around.addRect(QRectF(self.rect()))
            around.addRect(frame)
            painter.fillPath(around, faded(colours.backdrop, 0.7))
            self._paint_frame(painter, frame)

    def _paint_picture(self, painter: QPainter, image: QImage) -> None:
        painter.setTransform(self._turn * self._to_screen)
        painter.drawImage(self._picture, image)
        painter.resetTransform()

    def _paint_before(self, painter: QPainter, frame: QRectF, divider: float) -> None:
        painter.setClipRect(QRectF(0, 0, divider, self.height()))
        self._paint_picture(painter, self.before)
        painter.setClipping(False)
        painter.setPen(QPen(WHITE, 2))
        painter.drawLine(QLineF(divider, frame.top(), divider, frame.bottom()))
        painter.setBrush(WHITE)
        painter.drawEllipse(QPointF(divider, frame.center().y()), 6, 6)
        paint_tag(painter, QPointF(divider - 10, frame.top() + 24), _("Before"), -1)
        paint_tag(painter, QPointF(divider + 10, frame.top() + 24), _("After"), 1)

    def _paint_frame(self, painter: QPainter, frame: QRectF) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(faded(WHITE, 0.45), 1))
        cells = 9 if self.straightening else 3 if self._drag and self._drag[0] else 1
        for share in (line / cells for line in range(1, cells)):
            x, y = frame.left() + share * frame.width(), frame.top() + share * frame.height()
            painter.drawLines(
                [QLineF(x, frame.top(), x, frame.bottom()), QLineF(frame.left(), y, frame.right(), y)]
            )
        painter.setPen(QPen(WHITE, 1))
        painter.drawRect(frame)
        painter.setPen(QPen(WHITE, 3))
        outer = inset(frame, -1.5)
        for x, across in ((outer.left(), BRACKET), (outer.right(), -BRACKET)):
            for y, down in ((outer.top(), BRACKET), (outer.bottom(), -BRACKET)):
                painter.drawLines([QLineF(x, y, x + across, y), QLineF(x, y, x, y + down)])
