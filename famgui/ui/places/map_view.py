"""A map that pans and zooms, with photos gathered into markers."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QFrame, QVBoxLayout, QWidget

from famgui.i18n import _
from famgui.library.places.markers import MappedPhotos, Markers, gather
from famgui.ui.places.painting import MARKER_SIDE, paint_marker, paint_names, paint_tiles
from famgui.ui.places.tiles import TILE_SIDE, MapTiles, map_colours
from famgui.ui.places.viewport import Viewport
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.buttons import tool_button

MARKER_SPACING = 76  # pixels between centres, at least
KEY_STEP = 120
WHEEL_NOTCH = 120
CREDIT = "GeoNames · GSHHG"
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


def _pair(point: QPointF) -> np.ndarray:
    return np.array([point.x(), point.y()])


class MapView(QWidget):
    opened = Signal(object)  # (photos,) which of the mapped photos a clicked marker holds

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._tiles, self.viewport = session, MapTiles(session, self), Viewport()
        self._mapped: MappedPhotos | None = None
        self._markers: Markers | None = None
        self._gathered_at: float | None = None  # the zoom of the markers last asked for
        self._fitted: np.ndarray | None = None  # the points to keep in view until the user moves the map
        self._pressed: QPointF | None = None
        self._dragging = False
        self._lit: int | None = None
        self.setAccessibleName(_("Map"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(TILE_SIDE, TILE_SIDE)
        controls = QFrame()
        controls.setProperty("kind", "card")
        column = QVBoxLayout(controls)
        column.setContentsMargins(3, 3, 3, 3)
        column.setSpacing(0)
        column.addWidget(tool_button("plus", _("Zoom in"), partial(self.zoom_by, 1)))
        column.addWidget(tool_button("minus", _("Zoom out"), partial(self.zoom_by, -1)))
        column.addWidget(tool_button("fit-to-screen-outline", _("Show all photos"), self.fit_all))
        QVBoxLayout(self).addWidget(controls, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)

    def set_photos(self, mapped: MappedPhotos) -> None:
        self._mapped, self._markers, self._gathered_at = mapped, None, None
        self._moved()

    def fit_all(self) -> None:
        if self._mapped:
            self.fit(self._mapped.points)

    def fit(self, points: np.ndarray) -> None:
        if len(points):
            self._fitted = np.array([points.min(0), points.max(0)])
            self.viewport.fit(self._fitted)
            self._moved()

    def zoom_by(self, levels: float, around: QPointF | None = None) -> None:
        self._fitted = None
        self.viewport.zoom_by(levels, self.viewport.size / 2 if around is None else _pair(around))
        self._moved()

    def pan_by(self, pixels: np.ndarray) -> None:
        self._fitted = None
        self.viewport.show(self.viewport.centre + pixels / self.viewport.scale, self.viewport.zoom)
        self._moved()

    def marker_areas(self) -> dict[int, QRectF]:
        """Of those in view."""
        if not self._markers:
            return {}
        corners = self.viewport.to_screen(self._markers.points) - MARKER_SIDE / 2
        inside = np.flatnonzero(((corners > -MARKER_SIDE) & (corners < self.viewport.size)).all(1))
        # While the markers of a wider view are being gathered, the old ones are too many to paint.
        inside = inside[: int(np.prod(self.viewport.size / MARKER_SPACING + 2))]
        shown = zip(inside.tolist(), corners[inside].round().tolist(), strict=True)
        return {marker: QRectF(x, y, MARKER_SIDE, MARKER_SIDE) for marker, (x, y) in shown}

    def _moved(self) -> None:
        zoom, mapped = math.floor(2 * self.viewport.zoom) / 2, self._mapped
        if mapped and zoom != self._gathered_at:
            self._gathered_at = zoom
            work = partial(gather, mapped, MARKER_SPACING / (TILE_SIDE * 2**zoom))
            self._session.reader.read_in_turn(self, work, partial(self._show_markers, mapped), "markers")
        self.update()

    def _show_markers(self, mapped: MappedPhotos, markers: Markers) -> None:
        if mapped is self._mapped:
            self._markers, self._lit = markers, None
            self.update()

    def _marker_at(self, position: QPointF) -> int | None:
        return next((marker for marker, area in self.marker_areas().items() if area.contains(position)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(*map_colours().water))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.88)
            painter.setFont(font)
            names, areas = paint_tiles(painter, self.viewport, self._tiles), self.marker_areas()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_names(painter, self.viewport, names, list(areas.values()))
            painter.setPen(colours.muted)
            corner = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight
            painter.drawText(self.rect().adjusted(0, 0, -8, -5), corner, CREDIT)
            for marker, area in areas.items():
                assert self._markers
                picture = self._session.thumbnails.get(int(self._markers.covers[marker]), self, MARKER_SIDE)
                paint_marker(painter, area, picture, int(self._markers.counts[marker]), marker == self._lit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.viewport.size = np.array([self.width(), self.height()], float)
        if self._fitted is None:
            self.viewport.show(self.viewport.centre, self.viewport.zoom)
        else:
            self.viewport.fit(self._fitted)
        self._moved()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            moved = self._pressed - event.position()
            if self._dragging or moved.manhattanLength() >= QApplication.startDragDistance():
                self._pressed, self._dragging = event.position(), True
                self.pan_by(_pair(moved))
        elif (marker := self._marker_at(event.position())) != self._lit:
            self._lit = marker
            self.setCursor(
                Qt.CursorShape.ArrowCursor if marker is None else Qt.CursorShape.PointingHandCursor
            )
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed = self._pressed is not None and not self._dragging, None
        if clicked and self._markers and (marker := self._marker_at(event.position())) is not None:
            self.opened.emit(self._markers.of_photo == marker)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(1, event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(event.angleDelta().y() / WHEEL_NOTCH / 2, event.position())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(math.log2(max(1 + event.value(), 0.1)), event.position())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            self.pan_by(KEY_STEP * np.array(_ARROWS[key]))
        elif key in _ZOOM_KEYS:
            self.zoom_by(_ZOOM_KEYS[key])
        else:
            super().keyPressEvent(event)
