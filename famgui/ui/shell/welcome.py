"""The first start: one place to drop a folder."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from famgui.i18n import _
from famgui.ui.theme.appearance import restyle
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import app_icon, icon
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.layouts import STRETCH, hbox, vbox
from famgui.ui.widgets.text import label

CENTRE = Qt.AlignmentFlag.AlignCenter


class Welcome(QWidget):
    def __init__(self, choose_folder: Callable[[], object]) -> None:
        super().__init__()
        logo, lock = QLabel(), QLabel()
        logo.setPixmap(app_icon().pixmap(112, 112))
        lock.setPixmap(icon("lock-outline", colours.good).pixmap(16, 16))
        self.add = button(_("Add a Photo Folder"), choose_folder, "primary", "folder-plus-outline")
        self.add.setMinimumWidth(220)
        self.add.setProperty("large", True)
        self.add.setAutoDefault(True)  # so that Enter presses it
        self._target = QFrame()
        self._target.setProperty("kind", "target")
        self._target.setFixedSize(600, 410)
        inside = vbox(STRETCH, parent=self._target, spacing=10)
        inside.addWidget(logo, alignment=CENTRE)
        inside.addWidget(label(_("Meet the family in your photos"), "title"), alignment=CENTRE)
        inside.addWidget(
            label(_("famgui finds the faces and works out who is who. No tagging needed."), "muted"),
            alignment=CENTRE,
        )
        inside.addSpacing(16)
        inside.addWidget(self.add, alignment=CENTRE)
        inside.addWidget(label(_("or drop one here"), "muted"), alignment=CENTRE)
        inside.addStretch()
        promise = hbox(
            lock, label(_("Your photos stay on this computer, and are never changed."), "muted"), spacing=6
        )
        promise.setAlignment(CENTRE)
        column = vbox(parent=self, spacing=18)
        column.addStretch(4)
        column.addWidget(self._target, alignment=CENTRE)
        column.addLayout(promise)
        column.addStretch(5)
        self.setFocusProxy(self.add)

    def expect_drop(self, expected: bool) -> None:
        restyle(self._target, "active", expected)
