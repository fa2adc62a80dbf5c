"""A scanned sheet with the outlines of its prints, which the user drags, draws and removes."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from famgui.domain.edits import Corners, Outline, Point, is_convex
from famgui.i18n import _
from famgui.ui.fixing.marks import GRIP, NUDGES, paint_tag
from famgui.ui.grids.badges import SHADE, WHITE
from famgui.ui.theme.colours import colours, faded
from famgui.ui.widgets.portraits import SMOOTH, fitted, inset

MARGIN = 18
SMALLEST_DRAWN = 24  # points; a shorter drag is a click
LOUPE_RADIUS, LOUPE_ZOOM = 56, 4
CHOSEN = QColor("#3d7bff")  # on the sheet, which is the same in both themes
ALL_CORNERS = (0, 1, 2, 3)


def _rectangle(one: Point, other: Point) -> Corners:
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(one, other, strict=True))
    return (left, top), (right, top), (right, bottom), (left, bottom)


class CornersView(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.outlines: list[Outline] = []
        self.chosen: int | None = None
        self._held: Sequence[int] = ALL_CORNERS  # the corners of the chosen outline that move
        self._pointer: QPointF | None = None  # while it drags: where the move so far has brought it
        self._sketch: tuple[Point, Point] | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(360, 280)
        self.setAccessibleName(_("Prints on the sheet"))
        self.setAccessibleDescription(
            _("Space chooses the next print, 1 to 4 a corner, and the arrows move it.")
        )

    def present(self, image: QImage, outlines: Sequence[Outline]) -> None:
        self.image, self.outlines = image, list(outlines)
        self._choose(None)

    def add(self, corners: Corners | None = None) -> None:
        self.outlines.append(Outline(corners or _rectangle((0.35, 0.35), (0.65, 0.65))))
        self._choose(len(self.outlines) - 1)

    def remove_chosen(self) -> None:
        if self.chosen is not None:
            del self.outlines[self.chosen]
            self._choose(None)

    def _choose(self, index: int | None, held: Sequence[int] = ALL_CORNERS) -> None:
        self.chosen, self._held = index, held
        self.update()
        self.changed.emit()

    # Geometry

    @property
    def _area(self) -> QRectF:
        return fitted(self.image.size(), inset(QRectF(self.rect()), MARGIN))

    def on_screen(self, point: Point) -> QPointF:
        area = self._area
        return area.topLeft() + QPointF(point[0] * area.width(), point[1] * area.height())

    def _on_sheet(self, point: QPointF) -> Point:
        area = self._area
        x, y = (point.x() - area.left()) / area.width(), (point.y() - area.top()) / area.height()
        return min(max(x, 0), 1), min(max(y, 0), 1)

    def _polygon(self, corners: Corners) -> QPolygonF:
        return QPolygonF([self.on_screen(corner) for corner in corners])

    def _under(self, point: QPointF) -> tuple[int, Sequence[int]] | None:
        """An outline, and which of its corners the pointer would move."""
        near = [
            (index != self.chosen, distance, index, number)
            for index, outline in enumerate(self.outlines)
            for number, corner in enumerate(outline.corners)
            if (distance := QLineF(self.on_screen(corner), point).length()) <= GRIP
        ]
        if near:
            return min(near)[2], min(near)[3:]
        for index in reversed(range(len(self.outlines))):
            if self._polygon(self.outlines[index].corners).containsPoint(point, Qt.FillRule.OddEvenFill):
                return index, ALL_CORNERS
        return None

    def _move(self, by: QPointF) -> QPointF:
        """Returns how far they went: never off the sheet, nor so that sides cross."""
        if self.chosen is None:
            return QPointF()
        outline, area = self.outlines[self.chosen], self._area
        xs, ys = zip(*(outline.corners[number] for number in self._held), strict=True)
        across = min(max(by.x() / area.width(), -min(xs)), 1 - max(xs))
        down = min(max(by.y() / area.height(), -min(ys)), 1 - max(ys))
        corners = tuple(
            (x + across, y + down) if number in self._held else (x, y)
            for number, (x, y) in enumerate(outline.corners)
        )
        if not is_convex(corners):
            return QPointF()
        self.outlines[self.chosen] = outline._replace(corners=corners)
        self.update()
        return QPointF(across * area.width(), down * area.height())

    # The pointer and the keys

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.image.isNull() or event.button() != Qt.MouseButton.LeftButton:
            return
        if under := self._under(point := event.position()):
            self._pointer = point
            self._choose(*under)
        else:
            self._sketch = self._on_sheet(point), self._on_sheet(point)
            self._choose(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pointer is not None:
            self._pointer += self._move(point - self._pointer)
        elif self._sketch:
            self._sketch = self._sketch[0], self._on_sheet(point)
            self.update()
        elif not self.image.isNull():
            self.setCursor(Qt.CursorShape.SizeAllCursor if self._under(point) else Qt.CursorShape.CrossCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        sketch, self._sketch, self._pointer = self._sketch, None, None
        if sketch:
            drawn = self._polygon(corners := _rectangle(*sketch)).boundingRect()
            if min(drawn.width(), drawn.height()) >= SMALLEST_DRAWN:
                self.add(corners)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in NUDGES:
            self._move(NUDGES[key] * (10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_chosen()
        elif key == Qt.Key.Key_Space and self.outlines:
            self._choose(0 if self.chosen is None else (self.chosen + 1) % len(self.outlines))
        elif key - Qt.Key.Key_1 in ALL_CORNERS:
            self._choose(self.chosen, (key - Qt.Key.Key_1,))
        else:
            super().keyPressEvent(event)

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours.backdrop)
            if self.image.isNull():
                return
            painter.setRenderHints(SMOOTH)
            painter.drawImage(self._area, self.image)
            drawn = [_rectangle(*self._sketch)] if self._sketch else []
            polygons = [self._polygon(corners) for corners in [*(it.corners for it in self.outlines), *drawn]]
            around = QPainterPath()
            around.addRect(self._area)
            for polygon in polygons:
                inside = QPainterPath()
                inside.addPolygon(polygon)
                around -= inside
            painter.fillPath(around, faded(colours.backdrop, 0.55 if polygons else 0))
            for index, polygon in enumerate(polygons):
                self._paint_outline(painter, index, polygon)
            if self._pointer is not None and self.chosen is not None and len(self._held) == 1:
                self._paint_loupe(painter, polygons[self.chosen], self._held[0])

    def _paint_outline(self, painter: QPainter, index: int, polygon: QPolygonF) -> None:
        is_chosen = index == self.chosen
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(CHOSEN, 2.5 if is_chosen else 1.5))
        painter.drawPolygon(polygon)
        for number in ALL_CORNERS:
            painter.setBrush(CHOSEN if is_chosen and number in self._held else WHITE)
            painter.drawEllipse(polygon.at(number), 5, 5)
        top = min(
            (QLineF(polygon.at(at), polygon.at((at + 1) % 4)).center() for at in ALL_CORNERS), key=QPointF.y
        )
        paint_tag(painter, top, str(index + 1), 0, CHOSEN if is_chosen else SHADE)

    def _paint_loupe(self, painter: QPainter, polygon: QPolygonF, number: int) -> None:
        """The corner under the pointer, enlarged beside it."""
        corner, away = polygon.at(number), 1.3 * LOUPE_RADIUS
        centre = corner + QPointF(*(away if at < 2 * away else -away for at in (corner.x(), corner.y())))
        lens = QPainterPath()
        lens.addEllipse(centre, LOUPE_RADIUS, LOUPE_RADIUS)
        painter.fillPath(lens, colours.backdrop)
        painter.save()
        painter.setClipPath(lens)
        painter.translate(centre - corner * LOUPE_ZOOM)
        painter.scale(LOUPE_ZOOM, LOUPE_ZOOM)
        painter.drawImage(self._area, self.image)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(CHOSEN, 1.5 / LOUPE_ZOOM))
        painter.drawPolygon(polygon)
        painter.restore()
        painter.strokePath(lens, QPen(WHITE, 2))
