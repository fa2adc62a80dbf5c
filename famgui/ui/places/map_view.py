"""A map with photos gathered into markers. Its coordinates run from 0 to 1 both ways."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QFrame, QVBoxLayout

from famgui.i18n import _
from famgui.library.places.markers import MappedPhotos, Markers, gather
from famgui.ui.places.painting import MARKER_SIDE, on_screen, paint_marker, paint_names, paint_tiles
from famgui.ui.places.tiles import TILE_SIDE, MapTiles, map_colours
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.buttons import tool_button
from famgui.ui.widgets.layouts import vbox
from famgui.ui.widgets.zooming import ARROWS, ZoomingView

MARKER_SPACING = 76  # pixels between centres, at least
KEY_STEP = 120  # pixels
CLOSEST_LEVEL = 14  # each level of zoom doubles the scale; at 0 the world is one tile
CLOSEST_FITTED_LEVEL = 9  # closer in, the base map shows too little to tell where one is
FIT_MARGIN = 70
CREDIT = "GeoNames · GSHHG"


def _rounded_down(scale: float) -> float:
    """To half a level."""
    return 2 ** (math.floor(2 * math.log2(scale) + 1e-9) / 2)


class MapView(ZoomingView):
    zoom_step, extent = 2, 1 + 1j
    opened = Signal(object)  # (photos,) which of the mapped photos a clicked marker holds

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._tiles = session, MapTiles(session, self)
        self._mapped: MappedPhotos | None = None
        self._markers: Markers | None = None
        self._gathered_at: float | None = None  # the scale of the markers last asked for
        self._framed = np.array([[0.0, 0.0], [1.0, 1.0]])  # the corners of what is kept in view
        self._lit: int | None = None  # the marker under the pointer
        self.view_changed.connect(self._gather)
        self.setAccessibleName(_("Map"))
        self.setMinimumSize(TILE_SIDE, TILE_SIDE)
        controls = QFrame()
        controls.setProperty("kind", "card")
        vbox(
            tool_button("plus", _("Zoom in"), self.zoom_in),
            tool_button("minus", _("Zoom out"), self.zoom_out),
            tool_button("fit-to-screen-outline", _("Show all photos"), self.fit),
            parent=controls,
            margins=3,
            spacing=0,
        )
        QVBoxLayout(self).addWidget(controls, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)

    def set_photos(self, mapped: MappedPhotos) -> None:
        self._mapped, self._markers, self._gathered_at = mapped, None, None
        self._gather()
        self.update()

    def scale_limits(self) -> tuple[float, float]:
        return max(self.width(), self.height(), TILE_SIDE), TILE_SIDE * 2**CLOSEST_LEVEL

    def fit(self) -> None:
        if self._mapped:
            self.frame(self._mapped.points)

    def frame(self, points: np.ndarray) -> None:
        """Keeps those (n, 2) points in view until the user moves the map."""
        if len(points):
            self._framed = np.array([points.min(0), points.max(0)])
            self.reset_view()

    def reset_view(self) -> None:
        low, high = self._framed
        room = np.maximum(np.array([self.width(), self.height()]) - 2 * FIT_MARGIN, TILE_SIDE)
        scale = min(*(room / np.maximum(high - low, 1e-9)), TILE_SIDE * 2**CLOSEST_FITTED_LEVEL)
        self.look(complex(*(low + high) / 2), self.middle, _rounded_down(scale))
        self.follows_window = True

    def marker_areas(self) -> dict[int, QRectF]:
        """Of those in view."""
        if not self._markers:
            return {}
        size = np.array([self.width(), self.height()])
        corners = on_screen(self.view, self._markers.points) - MARKER_SIDE / 2
        inside = np.flatnonzero(((corners > -MARKER_SIDE) & (corners < size)).all(1))
        # While the markers of a wider view are being gathered, the old ones are too many to paint.
        inside = inside[: int(np.prod(size / MARKER_SPACING + 2))]
        shown = zip(inside.tolist(), corners[inside].round().tolist(), strict=True)
        return {marker: QRectF(x, y, MARKER_SIDE, MARKER_SIDE) for marker, (x, y) in shown}

    def _gather(self) -> None:
        scale, mapped = _rounded_down(max(self.view.scale, TILE_SIDE)), self._mapped
        if mapped and scale != self._gathered_at:
            self._gathered_at = scale
            work = partial(gather, mapped, MARKER_SPACING / scale)
            self._session.reader.read_in_turn(self, work, partial(self._show_markers, mapped), "markers")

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
            names, areas = paint_tiles(painter, self.view, self._tiles), self.marker_areas()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_names(painter, self.view, names, list(areas.values()))
            painter.setPen(colours.muted)
            corner = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight
            painter.drawText(self.rect().adjusted(0, 0, -8, -5), corner, CREDIT)
            for marker, area in areas.items():
                assert self._markers
                picture = self._session.thumbnails.get(int(self._markers.covers[marker]), self, MARKER_SIDE)
                paint_marker(painter, area, picture, int(self._markers.counts[marker]), marker == self._lit)

    def point_at(self, event: QMouseEvent) -> None:
        if (marker := self._marker_at(event.position())) != self._lit:
            self._lit = marker
            self.setCursor(
                Qt.CursorShape.ArrowCursor if marker is None else Qt.CursorShape.PointingHandCursor
            )
            self.update()

    def click(self, event: QMouseEvent) -> None:
        if self._markers and (marker := self._marker_at(event.position())) is not None:
            self.opened.emit(self._markers.of_photo == marker)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom(self.zoom_step, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := ARROWS.get(Qt.Key(event.key())):
            self.pan(QPointF(direction.real, direction.imag) * -KEY_STEP)
        else:
            super().keyPressEvent(event)
