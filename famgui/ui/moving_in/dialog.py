"""Adds another program's photos to a library that has some already."""

from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import user_downloads_dir
from PySide6.QtWidgets import QFileDialog, QWidget

from famgui.domain.moving_in import Offer
from famgui.i18n import _
from famgui.ui.moving_in.offers import OfferList
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import label

PATTERNS = "*.zip *.photoslibrary digikam4.db"  # macOS shows an Apple library as a file


class MoveInDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, add: Callable[[Sequence[Path]], object]) -> None:
        title = _("Move In from Another Program")
        super().__init__(session, parent, title, _("Move In"), width=560)
        self.say(
            title,
            _(
                "Names, albums and favourites come along from Apple Photos, digiKam, Picasa, and downloads "
                "of Google Photos or iCloud, also still zipped. Nothing there is changed."
            ),
        )
        self._add, self.offers = add, OfferList()
        self._status = label(_("Looking on this computer…"), "muted", wrap=True)
        self.body.addWidget(self._status)
        self.body.addWidget(self.offers)
        self.add_aside(_("Choose Folder…"), self._choose_folder)
        self.add_aside(_("Choose Files…"), self._choose_files)
        self.accept_button.setEnabled(False)
        self.offers.changed.connect(lambda: self.accept_button.setEnabled(bool(self.offers.chosen)))
        session.reader.read(self, session.library.moving_in.offers, self._show, slow=True)

    def _show(self, offers: list[Offer]) -> None:
        self._status.setText(_("Nothing new was found in Pictures, in Downloads or on the desktop."))
        self._status.setVisible(not offers)
        self.offers.fill(offers)
        self.fit()

    def _choose_folder(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, self.windowTitle(), str(Path.home())):
            self._finish([Path(chosen)])

    def _choose_files(self) -> None:
        kinds = _("Zip files and photo libraries ({patterns})").format(patterns=PATTERNS)
        if chosen := QFileDialog.getOpenFileNames(self, self.windowTitle(), user_downloads_dir(), kinds)[0]:
            self._finish([Path(path) for path in chosen])

    def submit(self) -> None:
        self._finish(self.offers.chosen)

    def _finish(self, paths: Sequence[Path]) -> None:
        self._add(paths)
        self.accept()
