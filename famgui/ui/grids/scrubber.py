"""A scroll bar marked with years."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from famgui.i18n import _
from famgui.ui.grids.view import TileView
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.text import tooltip

WIDTH = 52
ENDS = 16  # kept clear at the top and the foot
LABEL_HEIGHT = 18


class Scrubber(QWidget):
    def __init__(self, grid: TileView) -> None:
        super().__init__(grid)
        self._grid, self._bar = grid, grid.verticalScrollBar()
        self.years: Sequence[int | None] = ()  # one for each of the grid's headings
        self.setAccessibleName(_("Years"))
        self.setMouseTracking(True)
        self._bar.valueChanged.connect(self._repaint)
        self._bar.rangeChanged.connect(self._repaint)

    def _repaint(self) -> None:
        self.update()

    def height_of(self, offset: int) -> int:
        return ENDS + round((self.height() - 2 * ENDS) * min(1.0, offset / max(1, self._bar.maximum())))

    def marks(self) -> list[tuple[int, int]]:
        """Each year that has room for a label, and the offset at which it starts."""
        marks: list[tuple[int, int]] = []
        previous = None
        if self._bar.maximum() < self.height():  # most years would then crowd at the foot
            return marks
        for year, block in zip(self.years, self._grid.tiles.blocks, strict=False):
            room = not marks or self.height_of(block.top) - self.height_of(marks[-1][1]) >= LABEL_HEIGHT
            if year is not None and year != previous and room:
                marks.append((year, block.top))
            previous = year
        return marks

    def _offset_at(self, y: float) -> int:
        share = (y - ENDS) / max(1, self.height() - 2 * ENDS)
        return round(min(1.0, max(0.0, share)) * self._bar.maximum())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        y = event.position().y()
        labelled = (top for _year, top in self.marks() if abs(self.height_of(top) - y) < LABEL_HEIGHT / 2)
        self._bar.setValue(next(labelled, self._offset_at(y)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        offset = self._offset_at(event.position().y())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._bar.setValue(offset)
        if self._bar.maximum():
            title = self._grid.tiles.blocks_between(offset, offset)[0].group.title
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(title), self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._bar, event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours.window)
            if not self._bar.maximum():
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(0.85))
            painter.setPen(colours.muted)
            for year, top in self.marks():
                area = QRect(0, self.height_of(top) - LABEL_HEIGHT // 2, WIDTH - 16, LABEL_HEIGHT)
                painter.drawText(area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(year))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.tile)
            painter.drawRoundedRect(QRectF(WIDTH - 10, ENDS, 2, self.height() - 2 * ENDS), 1, 1)
            painter.setBrush(colours.accent)
            painter.drawRoundedRect(QRectF(WIDTH - 12, self.height_of(self._bar.value()) - 12, 6, 24), 3, 3)
