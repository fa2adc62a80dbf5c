"""One line of widgets, of which as many show as fit whole."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from famgui.ui.widgets.layouts import discard

GAP = 6


class Strip(QWidget):
    def __init__(self, height: int) -> None:
        super().__init__()
        self.parts: Sequence[QWidget] = ()
        self.setFixedHeight(height)

    def fill(self, parts: Sequence[QWidget]) -> None:
        discard(self.parts)
        self.parts = parts
        for part in parts:
            part.setParent(self)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        left = 0
        for part in self.parts:
            part.move(left, 0)
            part.setVisible(left + part.width() <= self.width())
            left += part.width() + GAP
