"""The first start: one place to drop a folder, and the photos that were found on this computer."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from famgui.domain.moving_in import Offer
from famgui.i18n import _
from famgui.ui.moving_in.offers import OfferList
from famgui.ui.session import Session
from famgui.ui.theme.appearance import restyle
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import app_icon, icon
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.layouts import STRETCH, hbox, vbox
from famgui.ui.widgets.text import label

CENTRE = Qt.AlignmentFlag.AlignCenter
HEIGHT = 410


class Welcome(QWidget):
    def __init__(
        self, session: Session, choose_folder: Callable[[], object], add: Callable[[Sequence[Path]], object]
    ) -> None:
        super().__init__()
        self._session, self.offers = session, OfferList()
        self.move_in = button(_("Move In"), lambda: add(self.offers.chosen), "primary")
        self.offers.changed.connect(lambda: self.move_in.setEnabled(bool(self.offers.chosen)))
        self._found = self._lay_out_found()
        logo, lock = QLabel(), QLabel()
        logo.setPixmap(app_icon().pixmap(112, 112))
        lock.setPixmap(icon("lock-outline", colours.good).pixmap(16, 16))
        self.add = button(_("Add a Photo Folder"), choose_folder, "primary", "folder-plus-outline")
        self.add.setMinimumWidth(220)
        self.add.setProperty("large", True)
        self.add.setAutoDefault(True)  # so that Enter presses it
        self._target = QFrame()
        self._target.setProperty("kind", "target")
        self._target.setFixedSize(600, HEIGHT)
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
        column.addLayout(hbox(STRETCH, self._target, self._found, STRETCH, spacing=20))
        column.addLayout(promise)
        column.addStretch(5)
        self.setFocusProxy(self.add)

    def _lay_out_found(self) -> QFrame:
        card = QFrame()
        card.setProperty("kind", "card")
        card.setFixedWidth(340)
        card.setMinimumHeight(HEIGHT)
        note = label(_("Names, albums and favourites come along."), "muted", wrap=True)
        heading = vbox(label(_("Found on this computer"), "heading", wrap=True), note, spacing=3)
        vbox(heading, self.offers, STRETCH, self.move_in, parent=card, margins=22, spacing=16)
        card.hide()
        return card

    def showEvent(self, event: QShowEvent) -> None:
        self._session.reader.read(self, self._session.library.moving_in.offers, self._offer, slow=True)

    def _offer(self, offers: list[Offer]) -> None:
        self.offers.fill(offers)
        self._found.setVisible(bool(offers))

    def expect_drop(self, expected: bool) -> None:
        restyle(self._target, "active", expected)
