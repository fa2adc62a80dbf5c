"""Offering search by content once, and turning it on or off later."""

from functools import partial
from pathlib import Path

from platformdirs import user_downloads_dir
from PySide6.QtWidgets import QFileDialog, QWidget
from shiboken6 import isValid

from famgui.domain.reports import Finished, Report
from famgui.i18n import _
from famgui.library.content.content import DOWNLOAD_BYTES
from famgui.ui.session import Session
from famgui.ui.shell.banner import Banner
from famgui.ui.shell.scanning import Scanning
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import label, number

OFFERED = "content offered"


def _cost(has_model: bool) -> str:
    if has_model:
        return _("Your photos never leave this computer.")
    text = _("It takes one download of {size} MB. Your photos never leave this computer.")
    return text.format(size=number(round(DOWNLOAD_BYTES / 1e6)))


class ContentOffer(Banner):
    """Appears after the first scan that finds photos, and never again."""

    def __init__(self, session: Session, scanning: Scanning) -> None:
        accept = button(_("Turn On"), partial(self._answer, True), "primary")
        decline = button(_("No Thanks"), partial(self._answer, False))
        super().__init__(_("Find photos by what they show, such as “dog on a beach”"), accept, decline)
        self._session, self._scanning = session, scanning
        scanning.reported.connect(self._take)

    def _take(self, report: Report) -> None:
        if isinstance(report, Finished) and not self._session.remembered(OFFERED):
            library = self._session.library

            def offer() -> str | None:
                content = library.search.content
                is_due = content.choice() is None and library.browse.photo_count()
                return _cost(content.model_folder() is not None) if is_due else None

            self._session.reader.read(self, offer, self._offer)

    def _offer(self, cost: str | None) -> None:
        if cost:
            self._session.remember(OFFERED, True)
            self.say(f"{cost} {_('It is also in the File menu.')}")

    def _answer(self, on: bool) -> None:
        self.hide()
        switch = partial(self._session.library.search.content.switch, on)
        self._session.editor.write(switch, lambda _nothing: self._scanning.scan() if on else None)


class ContentDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, scanning: Scanning) -> None:
        content = session.library.search.content
        self._scanning, self._was_on = scanning, content.is_on()
        super().__init__(
            session, parent, _("Search by Content"), _("Turn Off") if self._was_on else _("Turn On")
        )
        has_model = content.model_folder() is not None
        if self._was_on:
            done, total = map(number, content.coverage())
            state = _("It is on, and has looked at {done} of {total} photos.").format(done=done, total=total)
        else:
            state = _cost(has_model)
        about = _("Finds photos by what they show, and gives events titles such as Birthday or Beach.")
        self.say(_("Search by content"), about)
        self.body.addWidget(label(state, wrap=True))
        if not has_model:
            self.add_aside(_("Use a Folder…"), self._choose_folder)

    def submit(self) -> None:
        self._switch(not self._was_on)

    def _choose_folder(self) -> None:
        title = _("Choose the folder that holds model.safetensors and spiece.model")
        if chosen := QFileDialog.getExistingDirectory(self, title, user_downloads_dir()):
            self._switch(True, Path(chosen))

    def _switch(self, on: bool, folder: Path | None = None) -> None:
        def switched(_nothing: object) -> None:
            scanning.scan()  # which also ends an analysis under way
            if isValid(self):
                self.accept()

        scanning = self._scanning
        self.accept_button.setEnabled(False)
        switch = partial(self.session.library.search.content.switch, on, folder)
        self.session.editor.write(switch, switched, self.fail)
