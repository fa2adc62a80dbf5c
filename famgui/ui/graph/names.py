"""The names in the graph, each put where it covers no portrait and no other name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

PADDING, CLEARANCE = 4, 2  # pixels inside a label, and around it


class Words(NamedTuple):
    text: str
    font: QFont
    colour: QColor

    def elided(self, width: float) -> "Words":
        return self._replace(
            text=QFontMetricsF(self.font).elidedText(self.text, Qt.TextElideMode.ElideRight, width)
        )


def size_of(lines: Sequence[Words]) -> QSizeF:
    metrics = [QFontMetricsF(words.font) for words in lines]
    width = max(each.horizontalAdvance(words.text) for each, words in zip(metrics, lines, strict=True))
    return QSizeF(width + 2 * PADDING, sum(each.height() for each in metrics))


def hanging_from(top_middle: QPointF, size: QSizeF) -> QRectF:
    return QRectF(top_middle - QPointF(size.width() / 2, 0), size)


def around(portrait: QRectF, size: QSizeF, gap: float) -> Iterator[QRectF]:
    """Below, above, right and left."""
    below = hanging_from(QPointF(portrait.center().x(), portrait.bottom() + gap), size)
    yield below
    yield below.translated(0, -portrait.height() - size.height() - 2 * gap)
    for side in (1, -1):
        across = side * ((portrait.width() + size.width()) / 2 + gap)
        yield below.translated(portrait.center() - below.center() + QPointF(across, 0))


def paint_label(painter: QPainter, lines: Sequence[Words], box: QRectF, backing: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(backing)
    painter.drawRoundedRect(box, 5, 5)
    row = QRectF(box.topLeft() + QPointF(0, (box.height() - size_of(lines).height()) / 2), box.size())
    for words in lines:
        row.setHeight(QFontMetricsF(words.font).height())
        painter.setFont(words.font)
        painter.setPen(words.colour)
        painter.drawText(row, Qt.AlignmentFlag.AlignCenter, words.text)
        row.translate(0, row.height())


class FreeSpace:
    """Keeps track of the parts of the picture that are taken."""

    def __init__(self, taken: Sequence[QRectF]) -> None:
        self._taken = np.array([box.getCoords() for box in taken]).reshape(-1, 4)

    def fits(self, box: QRectF) -> bool:
        left, top, right, bottom = self._taken.T
        across = (left < box.right() + CLEARANCE) & (right > box.left() - CLEARANCE)
        return not (across & (top < box.bottom()) & (bottom > box.top())).any()

    def take(self, box: QRectF) -> None:
        self._taken = np.vstack([self._taken, np.array(box.getCoords())])
