"""Small round signs on the corners of pictures."""

from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from famgui.ui.theme.icons import icon

BADGE = 22
INSET = 6
WHITE, SHADE = QColor(255, 255, 255), QColor(0, 0, 0, 115)  # legible on any picture, in either theme


def paint_badge(
    painter: QPainter, area: QRect, name: str, ink: QColor = WHITE, ground: QColor = SHADE
) -> None:
    painter.drawPixmap(area, _badge(name, ink.rgba(), ground.rgba(), painter.device().devicePixelRatioF()))


def lower_corner(picture: QRect, right: bool) -> QRect:
    left = picture.right() - INSET - BADGE + 1 if right else picture.left() + INSET
    return QRect(left, picture.bottom() - INSET - BADGE + 1, BADGE, BADGE)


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
