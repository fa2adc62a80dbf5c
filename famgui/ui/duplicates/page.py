"""The Duplicates page: exact copies and versions of one shot, and the way to be rid of the spare ones."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QDesktopServices

from famgui.domain.duplicates import Copy, DuplicateSet
from famgui.domain.reports import Change
from famgui.i18n import _
from famgui.ui.duplicates.compare import CompareDialog
from famgui.ui.duplicates.dialog import KeepBestDialog, file_count
from famgui.ui.duplicates.grid import CopiesGrid
from famgui.ui.grids.controls import GridOrEmpty
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import MenuEntry, Segments, button, popup_menu
from famgui.ui.widgets.page import Page
from famgui.ui.widgets.text import number, photo_count, size_text

MOST_SHOWN = 1000  # sets; each has a heading, and laying out many more would stall the window


class _Overview(NamedTuple):
    sets: list[DuplicateSet]
    spare_files: int
    spare_size: int
    photo_folders: list[Path]


class DuplicatesPage(Page):
    watches = Change.PHOTOS | Change.FOLDERS

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Duplicates"))
        self._found = _Overview([], 0, 0, [])
        self._preferred: frozenset[Path] = frozenset()
        self.grid = CopiesGrid(session)
        self._screens = GridOrEmpty(self.grid)
        self.kinds = Segments([_("All"), _("Exact Copies")])
        self.make_best = button(_("Make This the Best"), self._make_best, icon_name="star-outline")
        self.separate = button(_("Not the Same"), self._separate, icon_name="call-split")
        self.compare = button(_("Compare…"), self._compare)
        self.keep = button(_("Clear Spare Copies…"), self._ask, "primary")
        for control in (self.make_best, self.separate, self.kinds, self.compare, self.keep):
            self.header.add(control)
        self.body.addWidget(self._screens, 1)
        self.setFocusProxy(self._screens)
        self.kinds.chosen.connect(self.refresh)
        self.grid.selection_changed.connect(self._follow_selection)
        self.grid.opened.connect(self._view)
        self.grid.menu_wanted.connect(self._show_menu)
        self._follow_selection()

    def refresh(self) -> None:
        library, exact, preferred = self.session.library, bool(self.kinds.index), self._preferred

        def find() -> _Overview:
            sets = library.duplicates.sets(exact, preferred)
            sizes = [copy.size for each in sets for copy in each.spares]
            return _Overview(
                sets, len(sizes), sum(sizes), [folder.path for folder in library.browse.folders()]
            )

        self.session.reader.read_in_turn(self, find, self._show)

    def _show(self, found: _Overview) -> None:
        self._found = found
        self.grid.set_sets(found.sets[:MOST_SHOWN], found.photo_folders)
        facts = [photo_count(len(found.sets))]
        if found.spare_files:
            spare = _("up to {files} to clear, with {size}")
            facts.append(spare.format(files=file_count(found.spare_files), size=size_text(found.spare_size)))
        if len(found.sets) > MOST_SHOWN:
            facts.append(_("the newest {count} are shown").format(count=number(MOST_SHOWN)))
        self.header.set_title(_("Duplicates"), " · ".join(facts) if found.sets else "")
        advice = _("Copies of a photo show up here, also those that were made smaller, cropped or edited.")
        self._screens.unless_empty("check-circle-outline", _("No duplicates"), advice)
        self._follow_selection()

    def _chosen(self) -> list[tuple[DuplicateSet, Copy]]:
        return [self.grid.copies[file] for file in self.grid.selected() if file in self.grid.copies]

    def _chosen_sets(self) -> list[DuplicateSet]:
        return list({each.copies[0].file: each for each, _copy in self._chosen()}.values())

    def _follow_selection(self) -> None:
        chosen, sets = self._chosen(), self._chosen_sets()
        self.make_best.setVisible(len(chosen) == 1 and chosen[0][1] is not chosen[0][0].copies[0])
        self.separate.setVisible(not all(each.is_exact for each in sets))
        self.kinds.setVisible(not chosen)
        self.compare.setEnabled(bool(self._found.sets))
        self.keep.setEnabled(any(each.spares for each in sets) if chosen else self._found.spare_files > 0)

    def _make_best(self) -> None:
        [(group, copy)] = self._chosen()
        self._preferred = self._preferred - {each.path for each in group.copies} | {copy.path}
        if copy.photo == group.copies[0].photo:
            self.refresh()
        else:
            self.session.editor.correct(partial(self.session.library.correct.choose_best, copy.photo))

    def _separate(self) -> None:
        photos = [copy.photo for group, copy in self._chosen() if not group.is_exact]
        self.session.editor.correct(partial(self.session.library.correct.unstack, photos, whole=False))

    def _ask(self) -> None:
        sets = [each for each in self._chosen_sets() or self._found.sets if each.spares]
        KeepBestDialog(self.session, self, sets, self._preferred).open()

    def _compare(self) -> None:
        """The chosen sets, or else all that have versions."""
        versions = [each for each in self._found.sets if not each.is_exact]
        CompareDialog(self.session, self, self._chosen_sets() or versions or self._found.sets).open()

    def _view(self, index: int) -> None:
        group, copy = self.grid.copies[self.grid.ids[index]]
        versions = list(dict.fromkeys(each.photo for each in group.copies))
        self.session.router.open_viewer(versions, versions.index(copy.photo))

    def _show_menu(self, position: QPoint) -> None:
        if not self._chosen():
            return
        controls = self.make_best, self.separate, self.compare, self.keep
        entries: list[MenuEntry] = [
            (each.text(), "", each.click) for each in controls if not each.isHidden() and each.isEnabled()
        ]
        folder = QUrl.fromLocalFile(self._chosen()[0][1].path.parent)
        entries.append((_("Show in Folder"), "", partial(QDesktopServices.openUrl, folder)))
        popup_menu(self, entries).popup(position)
