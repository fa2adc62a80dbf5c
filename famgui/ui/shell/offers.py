"""Offering once each feature that needs a download, and turning it on or off later."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_downloads_dir
from PySide6.QtWidgets import QFileDialog, QWidget
from shiboken6 import isValid

from famgui.domain.reports import Finished, Report
from famgui.i18n import _, joined, listed
from famgui.library.library import Library
from famgui.library.switch import Switch
from famgui.ui.session import Session
from famgui.ui.shell.banner import Banner
from famgui.ui.shell.scanning import Scanning
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import label


class Feature(NamedTuple):
    switch: Callable[[Library], Switch]
    offered: str  # the setting that remembers the offer
    offer: str
    title: str
    about: str


CONTENT = Feature(
    lambda library: library.search.content,
    "content offered",
    _("Find photos by what they show, such as “dog on a beach”"),
    _("Search by content"),
    _("Finds photos by what they show, and gives events titles such as Birthday or Beach."),
)
PETS = Feature(
    lambda library: library.pets,
    "pets offered",
    _("Find your dogs and cats too"),
    _("Pets"),
    _("Finds the dogs and cats that keep turning up in your photos, and gives each a page of its own."),
)


def _cost(switch: Switch) -> str:
    if switch.model_folder():
        return _("Your photos never leave this computer.")
    text = _("It takes one download of {size:,} MB. Your photos never leave this computer.")
    return text.format(size=round(switch.models.size / 1e6))


class Offer(Banner):
    """Appears after the first scan that finds photos, and never again."""

    def __init__(self, session: Session, scanning: Scanning, feature: Feature) -> None:
        accept = button(_("Turn On"), partial(self._answer, True), "primary")
        decline = button(_("No Thanks"), partial(self._answer, False))
        super().__init__(feature.offer, accept, decline)
        self._session, self._scanning, self._feature = session, scanning, feature
        scanning.reported.connect(self._take)

    def _take(self, report: Report) -> None:
        if isinstance(report, Finished) and not self._session.remembered(self._feature.offered):
            library, feature = self._session.library, self._feature

            def offer() -> str | None:
                switch = feature.switch(library)
                return _cost(switch) if switch.choice() is None and library.browse.photo_count() else None

            self._session.reader.read(self, offer, self._offer)

    def _offer(self, cost: str | None) -> None:
        if cost:
            self._session.remember(self._feature.offered, True)
            self.say(joined(" ", (cost, _("It is also in the File menu."))))

    def _answer(self, on: bool) -> None:
        self.hide()
        switch = partial(self._feature.switch(self._session.library).switch, on)
        self._session.editor.write(switch, lambda _nothing: self._scanning.scan() if on else None)


class FeatureDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, scanning: Scanning, feature: Feature) -> None:
        switch = feature.switch(session.library)
        self._scanning, self._feature, self._was_on = scanning, switch, switch.is_on()
        super().__init__(session, parent, "", _("Turn Off") if self._was_on else _("Turn On"))
        if self._was_on:
            done, total = switch.coverage()
            state = _("It is on, and has looked at {done:,} of {total:,} photos.").format(
                done=done, total=total
            )
        else:
            state = _cost(switch)
        self.say(feature.title, feature.about)
        self.body.addWidget(label(state, wrap=True))
        if not switch.model_folder():
            self.add_aside(_("Use a Folder…"), self._choose_folder)

    def submit(self) -> None:
        self._switch(not self._was_on)

    def _choose_folder(self) -> None:
        files = listed(file.name for file in self._feature.models.files)
        title = _("Choose the folder that holds {files}").format(files=files)
        if chosen := QFileDialog.getExistingDirectory(self, title, user_downloads_dir()):
            self._switch(True, Path(chosen))

    def _switch(self, on: bool, folder: Path | None = None) -> None:
        def switched(_nothing: object) -> None:
            scanning.scan()  # which also ends an analysis under way
            if isValid(self):
                self.accept()

        scanning = self._scanning
        self.accept_button.setEnabled(False)
        self.session.editor.write(partial(self._feature.switch, on, folder), switched, self.fail)
