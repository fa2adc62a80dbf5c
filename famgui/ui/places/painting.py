"""Paints the map: its tiles, the names on them, and the photos' markers."""

import math
from itertools import product

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPen,
    QPixmap,
    QPixmapCache,
    QTransform,
)

from famgui.library.places.basemap import MapName, TileKey
from famgui.ui.places.tiles import TILE_SIDE, MapTiles
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.text import number
from famgui.ui.widgets.zooming import Viewpoint

MARKER_SIDE = 54
LEVELS_UP = 4  # how much coarser a tile may be that stands in for one not yet drawn
CITY = 500_000  # people; such a name is bold
ROOM_AROUND_NAMES = 16
CELL = 10  # pixels; the grid by which names keep clear of each other
OVERHANG = 8  # of a marker's count and shadow
CENTRED = Qt.AlignmentFlag.AlignCenter


def on_screen(view: Viewpoint, points: np.ndarray) -> np.ndarray:
    """From (n, 2) map coordinates to (n, 2) pixels."""
    return points * view.scale + (view.origin.real, view.origin.imag)


def _tiles_in(view: Viewpoint, window: QRectF) -> list[TileKey]:
    """From the middle outwards."""
    level = max(0, round(math.log2(view.scale / TILE_SIDE)))
    first, last = (view.to_scene(corner) * 2**level for corner in (window.topLeft(), window.bottomRight()))
    columns = range(max(0, int(first.real)), min(int(last.real) + 1, 2**level))
    rows = range(max(0, int(first.imag)), min(int(last.imag) + 1, 2**level))
    keys = [TileKey(level, column, row) for column in columns for row in rows]
    return sorted(keys, key=lambda key: abs(complex(key.column + 0.5, key.row + 0.5) - (first + last) / 2))


def paint_tiles(painter: QPainter, view: Viewpoint, tiles: MapTiles) -> list[MapName]:
    """Returns the names on them."""
    keys, names = _tiles_in(view, QRectF(painter.window())), []
    tiles.want(keys)
    for key in keys:
        corners = np.array([[key.column, key.row], [key.column + 1, key.row + 1]]) / 2**key.zoom
        (left, top), (right, bottom) = on_screen(view, corners).round().astype(int).tolist()
        for up in range(min(LEVELS_UP, key.zoom) + 1):
            if tile := tiles.get(TileKey(key.zoom - up, key.column >> up, key.row >> up)):
                side = tile.pixmap.width() >> up
                source = QRect(key.column % 2**up * side, key.row % 2**up * side, side, side)
                painter.drawPixmap(QRect(left, top, right - left, bottom - top), tile.pixmap, source)
                names += [] if up else tile.names
                break
    return names


def _cells(x: float, y: float, width: float, height: float) -> set[tuple[int, int]]:
    """Those of a coarse grid that a box with this centre touches."""
    columns, rows = (
        range(int((middle - side / 2) // CELL), int((middle + side / 2) // CELL) + 1)
        for middle, side in ((x, width), (y, height))
    )
    return set(product(columns, rows))


def paint_names(painter: QPainter, view: Viewpoint, names: list[MapName], markers: list[QRectF]) -> None:
    """The largest places first, each where it covers nothing: on its spot, or below a marker there."""
    plain, bold = QFont(painter.font()), QFont(painter.font())
    bold.setWeight(QFont.Weight.DemiBold)
    metrics = QFontMetricsF(bold)
    height, centres = metrics.height(), [area.center() for area in markers]
    under_markers = set().union(*(_cells(at.x(), at.y(), MARKER_SIDE, MARKER_SIDE) for at in centres))
    taken, names = set(under_markers), sorted(names, key=lambda name: -name.population)
    spots = on_screen(view, np.array([(name.x, name.y) for name in names]).reshape(-1, 2)).tolist()
    painter.setPen(colours.muted)
    for name, (x, y) in zip(names, spots, strict=True):
        text = name.text.upper() if name.is_country else name.text
        width = metrics.horizontalAdvance(text)
        if _cells(x, y, 0, 0) <= under_markers:
            y += MARKER_SIDE / 2 + height / 2 + CELL
        if taken.isdisjoint(_cells(x, y, width, height - CELL)):
            taken |= _cells(x, y, width + ROOM_AROUND_NAMES, height + ROOM_AROUND_NAMES)
            painter.setFont(bold if name.population >= CITY and not name.is_country else plain)
            painter.drawText(QRectF(x - width, y - height, 2 * width, 2 * height), CENTRED, text)
    painter.setFont(plain)


def paint_marker(painter: QPainter, area: QRectF, picture: QPixmap | None, count: int, lit: bool) -> None:
    """From a cached drawing, as a screen may hold hundreds."""
    density = painter.device().devicePixelRatioF()
    key = f"marker {picture and picture.cacheKey()} {count} {lit} {colours.dark} {density}"
    drawing = QPixmap()
    if not QPixmapCache.find(key, drawing):
        side = math.ceil((MARKER_SIDE + 2 * OVERHANG) * density)
        drawing = QPixmap(side, side)
        drawing.setDevicePixelRatio(density)
        drawing.fill(Qt.GlobalColor.transparent)
        with QPainter(drawing) as own:
            own.setRenderHints(painter.renderHints())
            own.setFont(painter.font())
            _draw_marker(own, picture, count, lit)
        QPixmapCache.insert(key, drawing)
    painter.drawPixmap(int(area.x()) - OVERHANG, int(area.y()) - OVERHANG, drawing)


def _draw_marker(painter: QPainter, picture: QPixmap | None, count: int, lit: bool) -> None:
    area = QRectF(OVERHANG, OVERHANG, MARKER_SIDE, MARKER_SIDE)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(0, 0, 0, 46))
    painter.drawRoundedRect(area.adjusted(-2, -1, 2, 4), 11, 11)
    brush = QBrush(colours.tile)
    if picture:
        scale = area.width() / min(picture.width(), picture.height())
        corner = area.center() - QRectF(picture.rect()).center() * scale
        brush = QBrush(picture)
        brush.setTransform(QTransform(scale, 0, 0, scale, corner.x(), corner.y()))
    painter.setBrush(brush)
    painter.setPen(QPen(colours.accent if lit else QColor("white"), 2.5))
    painter.drawRoundedRect(area, 9, 9)
    if count > 1:
        text, height = number(count), painter.fontMetrics().height() + 2
        width = max(height, painter.fontMetrics().horizontalAdvance(text) + 12)
        badge = QRectF(area.right() + 7 - width, area.top() - 7, width, height)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.accent)
        painter.drawRoundedRect(badge, height / 2, height / 2)
        painter.setPen(colours.on_accent)
        painter.drawText(badge, CENTRED, text)
