"""Asks before spare files go to the bin, and tells which could not."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from PySide6.QtWidgets import QPlainTextEdit, QWidget
from shiboken6 import isValid

from famgui.domain.duplicates import Binned, DuplicateSet
from famgui.i18n import _, ngettext
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import number, size_text

MOST_LISTED = 1000


def file_count(count: int) -> str:
    return ngettext("{count} file", "{count} files", count).format(count=number(count))


class KeepBestDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, sets: Sequence[DuplicateSet]) -> None:
        super().__init__(session, parent, "", _("Move to Bin"), 560)
        self._sets = sets
        spares = [copy for each in sets for copy in each.spares]
        note = _(
            "The best file of each photo stays, with its names, date and caption. Emptying the bin then "
            "frees {size}. Until you do, you can put the files back from there."
        )
        if not all(each.is_exact for each in sets):
            note += "\n\n" + _("Some are other versions, such as crops and edits that you may want to keep.")
        self.say(
            _("Move {files} to the bin?").format(files=file_count(len(spares))),
            note.format(size=size_text(sum(copy.size for copy in spares))),
        )
        self.files = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.files.setAccessibleName(_("Files"))
        self.files.setFixedHeight(150)
        self._list([str(copy.path) for copy in islice(spares, MOST_LISTED)], len(spares))
        self.body.addWidget(self.files)
        self.accept_button.setDefault(False)  # so that a stray Return moves nothing
        self.cancel_button.setFocus()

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
        moved = _("Moved {files} to the bin").format(files=file_count(binned.files))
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
