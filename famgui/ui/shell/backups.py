"""Backing up what the user said, and going back to a backup."""

from collections.abc import Sequence
from datetime import date, datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileInfo
from PySide6.QtWidgets import QFileDialog, QListWidget, QWidget
from shiboken6 import isValid

from famgui.domain.relatives import Replacement
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import label, minute_text


def back_up(session: Session, parent: QWidget) -> None:
    suggested = Path.home() / f"famgui-{date.today()}.sqlite"
    chosen, _filter = QFileDialog.getSaveFileName(parent, _("Back up names and corrections"), str(suggested))
    if chosen:
        session.editor.write(
            partial(session.library.upkeep.backup, Path(chosen)),
            lambda path: session.toasts.say(_("Backed up to {path}").format(path=path)),
        )


class RestoreDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, _("Restore a backup"), _("Restore"), 480)
        self.say(
            _("Restore a backup"),
            _("Names and corrections go back to how they were then. You can undo this."),
        )
        self._paths: Sequence[Path] = ()
        self.backups = QListWidget()
        self.backups.setAccessibleName(_("Backups"))
        self.backups.itemActivated.connect(self.submit)
        self.body.addWidget(self.backups)
        self.add_aside(_("Choose a File…"), self._choose)
        self.accept_button.setEnabled(False)
        session.reader.read(self, session.library.upkeep.backups, self._list)

    def _list(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        made = (QFileInfo(path).lastModified().toSecsSinceEpoch() for path in paths)
        self.backups.addItems([minute_text(datetime.fromtimestamp(each)) for each in made])
        self.backups.setCurrentRow(0)
        self.backups.setVisible(bool(paths))
        self.accept_button.setEnabled(bool(paths))
        if not paths:
            self.say(
                _("Restore a backup"), _("There are no automatic backups yet. Choose one that you saved.")
            )
            self.fit()

    def submit(self) -> None:
        self._restore(self._paths[self.backups.currentRow()])

    def _choose(self) -> None:
        chosen, _filter = QFileDialog.getOpenFileName(self, _("Choose a backup"), str(Path.home()))
        if chosen:
            self._restore(Path(chosen))

    def _restore(self, path: Path) -> None:
        upkeep = self.session.library.upkeep

        def checked(replacement: Replacement | None) -> None:
            if not isValid(self):
                return
            if replacement:
                OtherBackupDialog(self.session, self.parentWidget() or self, path, replacement).open()
                self.reject()
            else:
                self.store(partial(upkeep.restore, path))

        self.accept_button.setEnabled(False)
        self.session.editor.write(partial(upkeep.replacement, path), checked, self.fail)


class OtherBackupDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, path: Path, replacement: Replacement) -> None:
        super().__init__(session, parent, "", _("Add to Mine"), 520)
        self._path = path
        self.say(_("Replace your own work?"), replacement.text)
        instead = _(
            "You can add it instead. Then all that you said stays, and Review asks where the two differ."
        )
        self.body.addWidget(label(instead, wrap=True))
        restore = partial(session.library.upkeep.restore, path)
        self.replace_button = self.add_aside(_("Replace Mine"), partial(self.store, restore))

    def submit(self) -> None:
        upkeep = self.session.library.upkeep
        self.store(lambda: upkeep.add_backup(self._path)[1])
