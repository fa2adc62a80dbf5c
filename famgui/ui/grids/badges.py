"""Small round signs on the corners of pictures."""

from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPixmap

from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon

BADGE = 22
INSET = 6
WHITE, SHADE = QColor(255, 255, 255), QColor(0, 0, 0, 135)  # legible on any picture, in either theme
CLEAR = QColor(0, 0, 0, 0)


def paint_badge(
    painter: QPainter, area: QRect, name: str, ink: QColor = WHITE, ground: QColor = SHADE
) -> None:
    painter.drawPixmap(area, _badge(name, ink.rgba(), ground.rgba(), painter.device().devicePixelRatioF()))


def lower_corner(picture: QRect, right: bool) -> QRect:
    left = picture.right() - INSET - BADGE + 1 if right else picture.left() + INSET
    return QRect(left, picture.bottom() - INSET - BADGE + 1, BADGE, BADGE)


def pill_area(picture: QRect, text: str, top: bool) -> QRect:
    """In a right-hand corner."""
    area = lower_corner(picture, right=True)
    area.setLeft(area.left() - QFontMetrics(font(0.88, bold=True)).horizontalAdvance(text) - 8)
    if top:
        area.moveTop(picture.top() + INSET)
    return area


def paint_pill(painter: QPainter, picture: QRect, name: str, text: str, top: bool) -> None:
    area = pill_area(picture, text, top)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(SHADE)
    painter.drawRoundedRect(area, BADGE / 2, BADGE / 2)
    paint_badge(painter, QRect(area.left() + 2, area.top() + 1, BADGE - 2, BADGE - 2), name, WHITE, CLEAR)
    painter.setPen(WHITE)
    painter.setFont(font(0.88, bold=True))
    painter.drawText(area.adjusted(BADGE, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)


@lru_cache(maxsize=64)
def _badge(name: str, ink: int, ground: int, density: float) -> QPixmap:
    side = round(BADGE * density)
    badge = QPixmap(side, side)
    badge.fill(Qt.GlobalColor.transparent)
    with QPainter(badge) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor.fromRgba(ground))
        painter.drawEllipse(badge.rect())
        rim = side // 7
        icon(name, QColor.fromRgba(ink)).paint(painter, badge.rect().adjusted(rim, rim, -rim, -rim))
    return badge
