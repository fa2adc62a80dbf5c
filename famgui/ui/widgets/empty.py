"""What a page shows when it has nothing to show: why, and what to do."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.layouts import STRETCH, clear, hbox, vbox
from famgui.ui.widgets.text import label

TEXT_WIDTH = 440


class _Emblem(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.icon_name = ""
        self.setFixedSize(88, 88)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.panel)
            painter.drawEllipse(QRectF(self.rect()))
            icon(self.icon_name, colours.muted).paint(painter, self.rect().adjusted(20, 20, -20, -20))


class EmptyState(QWidget):
    def __init__(self, icon_name: str, title: str, text: str = "") -> None:
        super().__init__()
        self._emblem = _Emblem()
        self.title, self.text = label(kind="heading", wrap=True), label(kind="muted", wrap=True)
        self._buttons = QHBoxLayout()
        self._buttons.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column = vbox(spacing=10)
        column.addWidget(self._emblem, alignment=Qt.AlignmentFlag.AlignHCenter)
        for words in (self.title, self.text):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
            words.setFixedWidth(TEXT_WIDTH)
            column.addWidget(words)
        column.addSpacing(6)
        row = hbox(STRETCH, column, STRETCH)
        whole = QVBoxLayout(self)
        whole.addStretch(2)
        whole.addLayout(row)
        whole.addLayout(self._buttons)
        whole.addStretch(3)
        self.say(icon_name, title, text)

    def say(self, icon_name: str, title: str, text: str = "") -> None:
        self._emblem.icon_name = icon_name
        self._emblem.update()
        self.title.setText(title)
        self.text.setText(text)

    def add_button(self, button: QPushButton) -> None:
        self._buttons.addWidget(button)

    def set_buttons(self, buttons: Sequence[QPushButton]) -> None:
        clear(self._buttons)
        for button in buttons:
            self.add_button(button)
