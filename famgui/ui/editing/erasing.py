"""The two things that cannot be undone, and so the only two that ask first."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from famgui.domain.errors import FamguiError
from famgui.domain.people import Person
from famgui.domain.photos import Folder
from famgui.i18n import _, ngettext
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog, short_name
from famgui.ui.widgets.text import label, photo_count


class EraseDialog(Dialog):
    def __init__(
        self, session: Session, parent: QWidget, title: str, verb: str, text: str, erase: Callable[[], str]
    ) -> None:
        super().__init__(session, parent, title, verb, 480)
        self._erase = erase
        self.text, self.backups = label(text, wrap=True), label(kind="muted", wrap=True)
        self.backups.hide()
        self.body.addWidget(self.text)
        self.body.addWidget(self.backups)
        self.accept_button.setProperty("kind", "danger")
        self.style().unpolish(self.accept_button)
        self.cancel_button.setDefault(True)
        self.cancel_button.setFocus()
        session.reader.read(self, session.library.upkeep.backups, self._mention)

    def _mention(self, backups: Sequence[Path]) -> None:
        if backups:
            held = ngettext(
                "{count} earlier backup in {folder} will still hold names, but no pictures.",
                "{count} earlier backups in {folder} will still hold names, but no pictures.",
                len(backups),
            )
            self.backups.setText(held.format(count=len(backups), folder=backups[0].parent))
            self.backups.show()
            self.fit()

    def submit(self) -> None:
        session = self.session

        def erased(message: str) -> None:
            session.thumbnails.clear()
            session.portraits.clear()
            if isValid(self):
                self._report(message)
            else:
                session.toasts.say(message)

        session.reader.cancel(self)
        self.accept_button.setEnabled(False)
        self.cancel_button.setEnabled(False)
        session.editor.write(self._erase, erased, self.fail)

    def fail(self, error: FamguiError) -> None:
        if isValid(self):
            self.cancel_button.setEnabled(True)
        super().fail(error)

    def _report(self, message: str) -> None:
        self.say(_("Erased"))
        self.text.setText(message)
        self.backups.hide()
        self.accept_button.hide()
        self.cancel_button.setText(_("Close"))
        self.cancel_button.setEnabled(True)
        self.cancel_button.setFocus()
        self.fit()


def forget(session: Session, parent: QWidget, person: Person) -> None:
    text = _(
        "Their name, their role and everything learned from their face in {photos} will be erased. "
        "Your photos stay as they are.\n\nThis cannot be undone. To keep them out of sight, use Hide instead."
    ).format(photos=photo_count(person.photos))
    title = _("Forget {name}?").format(name=short_name(person))
    erase = partial(session.library.upkeep.forget, person.id)
    dialog = EraseDialog(session, parent, title, _("Forget"), text, erase)
    dialog.picture(person.cover)
    dialog.open()


def remove_folder(session: Session, parent: QWidget, folder: Folder) -> None:
    text = _(
        "The thumbnails, faces and corrections of {photos} in {path} will be erased from famgui. "
        "The folder and its files stay as they are.\n\nThis cannot be undone."
    ).format(photos=photo_count(folder.photos), path=folder.path)
    title = _("Remove “{name}”?").format(name=folder.path.name or folder.path)
    erase = partial(session.library.upkeep.remove_folder, folder.id)
    EraseDialog(session, parent, title, _("Remove"), text, erase).open()
