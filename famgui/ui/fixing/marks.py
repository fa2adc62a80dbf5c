"""What the editor's picture and the sheet's have in common."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from famgui.ui.grids.badges import SHADE, WHITE

GRIP = 12  # points from a corner or a side within which the pointer takes hold of it
WINDOW_SHARE = 0.9
LARGEST_PREVIEW = 2560  # pixels
NUDGES: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


def fill_window(dialog: QWidget, window: QWidget) -> int:
    """Gives the dialog most of the window. Returns the longest side of a picture that is sharp in it."""
    dialog.resize(window.size() * WINDOW_SHARE)
    return min(round(max(dialog.width(), dialog.height()) * window.devicePixelRatioF()), LARGEST_PREVIEW)


def paint_tag(painter: QPainter, at: QPointF, text: str, side: int = 0, colour: QColor = SHADE) -> None:
    """A word on a picture: to the left of that point, around it or to its right, for -1, 0 and 1."""
    metrics = painter.fontMetrics()
    height = metrics.height() + 8
    area = QRectF(0, 0, max(height, metrics.horizontalAdvance(text) + 18), height)
    area.moveCenter(at + QPointF(side * area.width() / 2, 0))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, height / 2, height / 2)
    painter.setPen(WHITE)
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
