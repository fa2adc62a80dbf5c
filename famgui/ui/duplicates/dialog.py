"""Asks before spare files go to the bin, and tells which could not."""

from collections.abc import Sequence, Set
from functools import partial
from itertools import takewhile
from pathlib import Path
from threading import Event

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QWidget
from shiboken6 import isValid

from famgui.domain.duplicates import Binned, DuplicateSet
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import counted, number, size_text

MOST_LISTED = 1000
PROGRESS_MS = 100


def file_count(count: int) -> str:
    return counted("{count} file", "{count} files", count)


class KeepBestDialog(Dialog):
    """Compares the files on the disk first, and offers only those that are proved spare."""

    def __init__(
        self, session: Session, parent: QWidget, sets: Sequence[DuplicateSet], preferred: Set[Path]
    ) -> None:
        super().__init__(session, parent, "", _("Move to Bin"), 620)
        self._sets: list[DuplicateSet] = []
        self.bar = QProgressBar(maximum=len(sets))
        self.bar.setAccessibleName(_("Progress of the comparison"))
        self.files = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.files.setAccessibleName(_("Files"))
        self.files.setFixedHeight(180)
        self.body.addWidget(self.bar)
        self.body.addWidget(self.files)
        self.files.hide()
        self.say(_("Comparing the files…"), _("Nothing is moved yet."))
        self.accept_button.setDefault(False)  # so that a stray Return moves nothing
        self.accept_button.setEnabled(False)
        self.cancel_button.setFocus()
        closed, checked, duplicates = Event(), self._sets, session.library.duplicates
        self.destroyed.connect(lambda: closed.set())
        self._watch = QTimer(self, interval=PROGRESS_MS)
        self._watch.timeout.connect(lambda: self.bar.setValue(len(checked)))
        self._watch.start()

        def check() -> None:
            checked.extend(takewhile(lambda _each: not closed.is_set(), duplicates.checked(sets, preferred)))

        session.reader.read(self, check, lambda _none: self._ask(), "check", self.refuse, slow=True)

    def _ask(self) -> None:
        self._watch.stop()
        copies = [copy for each in self._sets for copy in each.copies]
        spares = [copy for copy in copies if copy.is_spare]
        lines = [str(copy.path) for copy in spares]
        if staying := [f"{copy.path}: {copy.reason}" for copy in copies if copy.reason]:
            lines += [*(["", _("These stay:")] if spares else []), *staying]
        if spares:
            note = _(
                "Everything that goes is also in a file that stays. Emptying the bin then frees {size}. "
                "Until you do, you can put it back from there."
            )
            self.say(
                counted("Move {count} file to the bin?", "Move {count} files to the bin?", len(spares)),
                note.format(size=size_text(sum(copy.size for copy in spares))),
            )
        else:
            self.say(_("No file is spare"), _("To choose among them yourself, use Compare."))
            self.cancel_button.setText(_("Close"))
        self._list(lines[:MOST_LISTED], len(lines))
        self.accept_button.setEnabled(True)
        self.accept_button.setVisible(bool(spares))
        self.bar.hide()
        self.files.setVisible(bool(lines))
        self.fit()

    def _list(self, lines: list[str], total: int) -> None:
        more = [_("and {count} more").format(count=number(total - len(lines)))] if total > len(lines) else []
        self.files.setPlainText("\n".join(lines + more))

    def submit(self) -> None:
        self.accept_button.setEnabled(False)
        self.cancel_button.setText(_("Close"))
        self.say(_("Moving to the bin…"), self.note.text())
        work = partial(self.session.library.duplicates.keep_best, self._sets)
        self.session.editor.write(work, self._finish, self.fail)

    def _finish(self, binned: Binned) -> None:
        moved = counted("Moved {count} file to the bin", "Moved {count} files to the bin", binned.files)
        if binned.problems and isValid(self):
            self.say(moved, _("These stay where they are:"))
            self._list(
                [f"{path}: {why}" for path, why in binned.problems[:MOST_LISTED]], len(binned.problems)
            )
            self.accept_button.hide()
            return
        self.session.toasts.say(moved)
        if isValid(self):
            self.accept()
