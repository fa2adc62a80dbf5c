"""Paints the map: its tiles, the names on them, and the photos' markers."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen, QPixmap, QTransform

from famgui.library.places.basemap import MapName, TileKey
from famgui.ui.places.tiles import MapTiles
from famgui.ui.places.viewport import Viewport
from famgui.ui.theme.colours import colours, faded
from famgui.ui.widgets.text import number

MARKER_SIDE = 54
LEVELS_UP = 4  # how much coarser a tile may be that stands in for one not yet drawn
CITY = 500_000
ROOM_AROUND_NAMES = 14


def paint_tiles(painter: QPainter, viewport: Viewport, tiles: MapTiles) -> list[MapName]:
    """Returns the names on them."""
    keys, names = viewport.tiles(), []
    tiles.want(keys)
    for key in keys:
        corners = np.array([[key.column, key.row], [key.column + 1, key.row + 1]]) / 2**key.zoom
        (left, top), (right, bottom) = viewport.to_screen(corners).round().astype(int).tolist()
        for up in range(min(LEVELS_UP, key.zoom) + 1):
            if tile := tiles.get(TileKey(key.zoom - up, key.column >> up, key.row >> up)):
                side = tile.pixmap.width() >> up
                source = QRect(key.column % 2**up * side, key.row % 2**up * side, side, side)
                painter.drawPixmap(QRect(left, top, right - left, bottom - top), tile.pixmap, source)
                names += [] if up else tile.names
                break
    return names


def paint_names(painter: QPainter, viewport: Viewport, names: list[MapName], markers: list[QRectF]) -> None:
    """The largest places first, each where it covers nothing: on its spot, or below a marker there."""
    plain, bold = QFont(painter.font()), QFont(painter.font())
    bold.setWeight(QFont.Weight.DemiBold)
    taken = np.array([area.getCoords() for area in markers]).reshape(-1, 4)
    for name in sorted(names, key=lambda name: -name.population):
        font = bold if name.population >= CITY and not name.is_country else plain
        text = name.text.upper() if name.is_country else name.text
        size = QFontMetricsF(font).size(0, text)
        x, y = viewport.to_screen(np.array([name.x, name.y]))
        for lower in (0, MARKER_SIDE / 2 + size.height() * 0.75):
            area = QRectF(x - size.width() / 2, y + lower - size.height() / 2, size.width(), size.height())
            left, top, right, bottom = area.getCoords()
            if not ((taken[:, :2] < (right, bottom)) & (taken[:, 2:] > (left, top))).all(1).any():
                painter.setFont(font)
                painter.setPen(faded(colours.muted, 0.8) if name.is_country else colours.muted)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
                taken = np.r_[taken, [area.getCoords() + ROOM_AROUND_NAMES * np.array([-1, -1, 1, 1])]]
                break
            if not any(marker.contains(x, y) for marker in markers):
                break
    painter.setFont(plain)


def paint_marker(painter: QPainter, area: QRectF, picture: QPixmap | None, count: int, lit: bool) -> None:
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
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)
