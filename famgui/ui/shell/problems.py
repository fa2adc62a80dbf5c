"""The list of files that could not be read, each with its reason."""

from collections.abc import Sequence

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from famgui.domain.photos import Problem
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import counted, tooltip

MOST_LISTED = 2000  # Copy gives them all


class ProblemsDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, _("Skipped files"), _("Close"), 860)
        self._problems: Sequence[Problem] = ()
        self.cancel_button.hide()
        self.add_aside(_("Copy the List"), self._copy)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName(_("Skipped files"))
        self.table.setHeaderLabels([_("File"), _("Folder"), _("Why")])
        self.table.header().setDefaultSectionSize(160)
        self.table.header().setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        self.table.setMinimumHeight(300)
        self.body.addWidget(self.table)
        session.reader.read(self, session.library.browse.problems, self._list)

    def _list(self, problems: Sequence[Problem]) -> None:
        self._problems, count = problems, sum(problem.skipped for problem in problems)
        title = counted("{count} file was skipped", "{count} files were skipped", count)
        advice = _("They are left as they are. A skipped file is tried again when it changes.")
        self.say(title if count else _("No file was skipped"), advice if count else "")
        for path, reason, skipped in problems[:MOST_LISTED]:
            why = reason if skipped else _("The photo is in, but: {reason}").format(reason=reason)
            row = QTreeWidgetItem(self.table, [path.name, path.parent.name, why])
            for column in range(3):
                row.setToolTip(column, tooltip(str(path), why))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(
            "\n".join(f"{each.path}: {each.reason}" for each in self._problems)
        )
