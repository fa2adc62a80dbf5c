"""Deleting photos: the list of all that would go to the bin, and the question."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QProgressBar, QTreeView, QWidget
from shiboken6 import isValid

from famgui.domain.deletion import Deleted, Deletion, ListedFile
from famgui.domain.errors import FamguiError
from famgui.domain.photos import Photo
from famgui.i18n import _, file_size, ngettext, pgettext
from famgui.ui.editing.command import Command, Target
from famgui.ui.grids.model import ROOT, Index
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.progress import ProgressDialog
from famgui.ui.widgets.text import label, tooltip

Role = Qt.ItemDataRole
WIDTH, TALLEST_LIST = 900, 230  # so that both lists fit a small laptop's screen
NAME_WIDTH, ABOUT_WIDTH, REASON_WIDTH = 250, 190, 410
FILE_SIDE, VERSION_SIDE = 36, 84  # of the pictures in the two lists

Choose = Callable[[], tuple[list[int], list[int]]]


class _Row(NamedTuple):
    photo: int
    cells: tuple[str, ...]
    stays: bool = False


class _Rows(QAbstractTableModel):
    """Words are made only for the rows in sight, as there may be very many."""

    ticked_changed = Signal()

    def __init__(self, view: "_List", has_ticks: bool) -> None:
        super().__init__(view)
        self._view, self._has_ticks = view, has_ticks
        self._items: Sequence[Any] = ()
        self._describe: Callable[[Any], _Row] = _file_row
        self.ticked: set[int] = set()

    def present(self, items: Sequence[Any], describe: Callable[[Any], _Row]) -> None:
        self.beginResetModel()
        self._items, self._describe = items, describe
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 3

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if self._has_ticks and not index.column() else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        row, is_first = self._describe(self._items[index.row()]), not index.column()
        match role:
            case Role.DisplayRole:
                return row.cells[index.column()]
            case Role.ToolTipRole:
                return tooltip(*row.cells)
            case Role.ForegroundRole if index.column():
                return colours.warning if row.stays and index.column() == 1 else colours.muted
            case Role.DecorationRole if is_first:
                return self._view.picture_of(row.photo)
            case Role.SizeHintRole if is_first:
                return self._view.iconSize() + QSize(0, 6)
            case Role.CheckStateRole if is_first and self._has_ticks:
                return Qt.CheckState.Checked if row.photo in self.ticked else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        self.ticked ^= {self._describe(self._items[index.row()]).photo}
        self.dataChanged.emit(index, index)
        self.ticked_changed.emit()
        return True

    def tick_all(self, on: bool) -> None:
        self.ticked = {self._describe(item).photo for item in self._items if on}
        self.dataChanged.emit(self.index(0, 0), self.index(len(self._items) - 1, 0))
        self.ticked_changed.emit()


class _List(QTreeView):
    def __init__(self, session: Session, name: str, side: int, has_ticks: bool = False) -> None:
        super().__init__(rootIsDecorated=False, uniformRowHeights=True, headerHidden=True)
        self._session, self._side, self.rows = session, side, _Rows(self, has_ticks)
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setIconSize(QSize(side, side))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionMode(QTreeView.SelectionMode.NoSelection)
        self.setColumnWidth(0, NAME_WIDTH)
        self.hide()

    def present(
        self, items: Sequence[Any], describe: Callable[[Any], _Row], about_width: int = ABOUT_WIDTH
    ) -> None:
        self.rows.present(items, describe)
        self.setFixedHeight(min(TALLEST_LIST, len(items) * max(self._side + 6, self.sizeHintForRow(0)) + 12))
        self.setColumnWidth(1, about_width)
        self.setVisible(bool(items))

    def picture_of(self, photo: int) -> QIcon:
        """The middle square, so that the names line up."""
        if (pixmap := self._session.thumbnails.get(photo, self.viewport(), self._side)) is None:
            return QIcon()
        side = min(pixmap.width(), pixmap.height())
        return QIcon(pixmap.copy((pixmap.width() - side) // 2, (pixmap.height() - side) // 2, side, side))


def _file_row(file: ListedFile) -> _Row:
    fate = _("Stays: {reason}").format(reason=file.reason)
    about = fate if file.reason else f"{file.kind.label} · {file_size(file.size)}"
    return _Row(file.photo, (file.path.name, about, str(file.path.parent)), bool(file.reason))


def _version_row(photo: Photo) -> _Row:
    about = f"{photo.width} × {photo.height} · {file_size(photo.size)}"
    return _Row(photo.id, (photo.path.name, about, str(photo.path.parent)))


class DeleteDialog(ProgressDialog):
    def __init__(self, session: Session, parent: QWidget, choose: Choose, why_offered: str) -> None:
        """`choose` runs on a worker, and gives the photos to delete and those to offer with them."""
        super().__init__(session, parent, _("Looking for their files…"), _("Move to Bin"), WIDTH)
        self._plan: Deletion | None = None
        self._asked: tuple[int, ...] = ()
        self._done = 0
        self.files = _List(session, _("Files"), FILE_SIDE)
        self.versions = _List(session, _("Versions"), VERSION_SIDE, has_ticks=True)
        self._about_versions, self._bar = label(wrap=True), QProgressBar(textVisible=False)
        self.tick_all, self._why_offered = QCheckBox(_("Tick all")), why_offered
        self.tick_all.clicked.connect(self.versions.rows.tick_all)
        for part in (self.files, self._about_versions, self.versions, self.tick_all, self._bar):
            self.body.addWidget(part)
            part.hide()
        self.versions.rows.ticked_changed.connect(self._plan_again)
        self.accept_button.setEnabled(False)

        def first_plan() -> tuple[Deletion, list[Photo]]:
            chosen, offered = choose()
            plan = session.library.deleting.plan(chosen)
            ids = list(dict.fromkeys([*offered, *plan.versions]))
            found = session.library.browse.photos(ids)
            return plan, [found[photo] for photo in ids if photo in found]

        session.reader.read(self, first_plan, lambda found: self._offer(*found), failed=self.fail, slow=True)

    def _offer(self, plan: Deletion, versions: list[Photo]) -> None:
        self._asked = plan.photos
        self.versions.present(versions, _version_row)
        about = ngettext(
            "This looks like another version of the same shot. It stays unless you tick it.",
            "These look like other versions of the same shots. They stay unless you tick them.",
            len(versions),
        )
        self._about_versions.setText(about if len(versions) == len(plan.versions) else self._why_offered)
        self._about_versions.setVisible(bool(versions))
        self.tick_all.setVisible(len(versions) > 1)
        self._show(plan)
        self.accept_button.setFocus()

    def _plan_again(self) -> None:
        self._plan = None
        self.accept_button.setEnabled(False)
        self.tick_all.setChecked(len(self.versions.rows.ticked) == self.versions.rows.rowCount())
        plan = partial(self.session.library.deleting.plan, [*self._asked, *sorted(self.versions.rows.ticked)])
        self.session.reader.read(self, plan, self._show, failed=self.fail, slow=True)

    def _show(self, plan: Deletion) -> None:
        self._plan, count = plan, len(plan.photos)
        title = ngettext("Delete {count:,} photo?", "Delete {count:,} photos?", count).format(count=count)
        undo = [_("Undo brings them back until the bin is emptied.")] if plan.going else []
        if plan.is_empty:
            is_open = not count and self.versions.rows.rowCount()
            title = _("Choose what to delete") if is_open else _("Nothing can be deleted")
        self.say(title, " ".join([*plan.notes, *undo]))
        self.files.present(
            plan.files, _file_row, ABOUT_WIDTH if len(plan.going) == len(plan.files) else REASON_WIDTH
        )
        self.accept_button.setText(_("Move to Bin") if plan.going else pgettext("verb", "Delete"))
        self.accept_button.setEnabled(not plan.is_empty)
        self.fit()

    def submit(self) -> None:
        if self._plan is None or self.stop:
            return
        self._bar.setMaximum(len(self._plan.going))
        self._bar.show()
        self.accept_button.setEnabled(False)
        self.versions.setEnabled(False)
        self.tick_all.setEnabled(False)
        stop, plan, session = self.begin(), self._plan, self.session

        def go_on(done: int) -> bool:
            self._done = done
            return not stop.is_set()

        def ended(deleted: Deleted) -> None:
            if deleted.files or deleted.photos:
                session.toasts.say(deleted.summary, _("Undo"), session.editor.undo)
            if isValid(self):
                self._conclude(plan, deleted)

        session.editor.write(partial(session.library.deleting.delete, plan, go_on), ended, self.fail)

    def show_progress(self) -> None:
        self._bar.setValue(self._done)

    def fail(self, error: FamguiError) -> None:
        if isValid(self):
            self.end()
        super().fail(error)

    def _conclude(self, plan: Deletion, deleted: Deleted) -> None:
        self.end()
        if not (reasons := dict(deleted.problems)):
            self.accept()
            return
        title = ngettext(
            "{count:,} file stayed where it is", "{count:,} files stayed where they are", len(reasons)
        )
        self.say(title.format(count=len(reasons)), deleted.summary if deleted.files else "")
        stayed = [file._replace(reason=reasons[file.path]) for file in plan.going if file.path in reasons]
        self.files.present(stayed, _file_row, REASON_WIDTH)
        for part in (self._about_versions, self.versions, self.tick_all, self._bar, self.accept_button):
            part.hide()
        self.cancel_button.setText(_("Close"))
        self.fit()


def _delete(target: Target) -> None:
    def choose() -> tuple[list[int], list[int]]:
        """That frames make a burst is a guess, so those out of sight are only offered."""
        photos, folded = target.all_photos(), target.selection.folded
        return [it for it in photos if it not in folded], [it for it in photos if it in folded]

    why = _("The other frames of a burst, and other versions of a shot, stay unless you tick them.")
    DeleteDialog(target.session, target.window, choose, why).open()


DELETE = Command(
    "delete",
    _("Delete…"),
    _delete,
    lambda target: target.selection.photos and target.some_photos,
    "delete-outline",
    "Backspace; Del" if sys.platform == "darwin" else "Del",
)


def _empty_archive(target: Target) -> None:
    why = _(
        "Photos stay unless you tick them if they were archived by another program or an older famgui, or"
        " only look like one that you archived."
    )
    DeleteDialog(target.session, target.window, lambda: target.library.deleting.archived(), why).open()


EMPTY_ARCHIVE = Command(
    "empty_archive",
    _("Empty the Archive…"),
    _empty_archive,
    lambda target: target.library.browse.archived_count(),
    "delete-sweep-outline",
)
