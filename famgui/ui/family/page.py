"""The family by generation, then relatives and friends, with everyone else folded away."""

import time
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from famgui.domain.people import Person, humans
from famgui.domain.person_words import own_role
from famgui.domain.reports import Change
from famgui.domain.roles import GENERATION, Role
from famgui.i18n import _, ngettext, pgettext
from famgui.library.family.households import HouseholdChoice, households
from famgui.ui.family.meet import to_meet
from famgui.ui.grids.controls import GridOrEmpty, SelectionBar
from famgui.ui.grids.family import FamilyGrid
from famgui.ui.grids.geometry import Group
from famgui.ui.routes import MeetRoute, Section
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.appearance import restyle
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.page import MARGIN, Page
from famgui.ui.widgets.portraits import PersonChip
from famgui.ui.widgets.strip import Strip
from famgui.ui.widgets.text import label, number, photo_count, tooltip

GENERATIONS = _("Grandparents"), _("Parents"), _("Children")
# By the owner's own generation. "Grandparents" would be a second word for their mother.
OWNERS_GENERATIONS = {
    0: (_("Your generation"), _("Your children’s generation"), _("Your grandchildren’s generation")),
    1: (_("Your parents’ generation"), _("Your generation"), _("Your children’s generation")),
}
CIRCLES = {Role.RELATIVE: _("Relatives"), Role.FRIEND: _("Friends")}
NEW, NAMED, OTHERS, HIDDEN = _("New"), _("More people"), _("Others"), _("Hidden")
PETS = _("Pets")
LARGEST_SIDE, AROUND_PORTRAIT = 156, 102  # a generation takes its portraits' height and this
FIRST_SCAN = "first_scan_ended"  # people found after it are new for a while
NEW_SECONDS = 14 * 86400
MOST_HOUSEHOLDS = 8


def rows_of(people: Iterable[Person], new_since: float) -> dict[str, list[Person]]:
    rows: dict[str, list[Person]] = {
        title: [] for title in (*GENERATIONS, PETS, NEW, *CIRCLES.values(), NAMED, OTHERS, HIDDEN)
    }
    for person in people:
        if person.hidden:
            title = HIDDEN
        elif not person.photos and person.role not in GENERATION:
            continue  # the family tree has them
        elif person.is_pet:
            title = PETS
        elif person.added > new_since and not (
            person.name or person.role_confirmed or person.role in GENERATION
        ):
            title = NEW
        elif person.role:
            title = CIRCLES.get(person.role) or GENERATIONS[GENERATION[person.role]]
        else:
            title = NAMED if person.name else OTHERS
        rows[title].append(person)
    return {title: row for title, row in rows.items() if row}


class FamilyPage(Page):
    watches = Change.PEOPLE | Change.PHOTOS

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Family"))
        self._folded: dict[str, bool] = {}  # as the user left them
        self._photos: int | None = None
        self._row_of: dict[int, str] = {}
        self.grid = FamilyGrid(session)
        self.grid.opened.connect(self._open)
        self.grid.heading_clicked.connect(self._fold)
        self.grid.selection_changed.connect(self._update_controls)
        self._unfold = button("", self._fold_all, "quiet")
        bar = SelectionBar(self.grid)
        bar.add(
            pgettext("verb", "Open"),
            "account-outline",
            lambda: session.router.open_person(*self.grid.chosen),
            lambda count: count == 1,
        )
        bar.add(_("Photos Together"), "image-multiple-outline", self._show_together, lambda count: count > 1)
        bar.add(pgettext("verb", "Name"), "pencil-outline", "name", lambda count: count == 1)
        bar.add(_("Merge"), "call-merge", "merge")
        self.meet = button("", partial(session.router.go, MeetRoute()))
        self.households, self._choices = Strip(PersonChip.HEIGHT), list[HouseholdChoice]()
        self._household_row = QWidget(visible=False)
        row = QHBoxLayout(self._household_row)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(label(_("Household"), "muted"))
        row.addWidget(self.households, 1)
        self.header.add(self._household_row, 2)
        self.header.add(self._unfold)
        self.header.add(self.meet)
        self.header.add(bar)
        self.content = GridOrEmpty(self.grid)
        self._see_faces = button(_("See the Faces Found"), lambda: session.router.go(Section.UNGROUPED))
        self.content.empty.add_button(self._see_faces)
        hint = _("No family stands out yet. Right-click someone in yours, and choose their role.")
        self._hint = label(hint, "muted", wrap=True)
        self._hint.setContentsMargins(MARGIN, 0, MARGIN, 0)
        self.body.addWidget(self._hint)
        self.body.addWidget(self.content, 1)
        self.setFocusProxy(self.grid)
        session.state.scanning_changed.connect(self.invalidate)

    def selection(self) -> Selection:
        return Selection(people=self.grid.selected())

    def refresh(self) -> None:
        self._arrange()
        library = self.session.library

        def read_households() -> list[HouseholdChoice]:
            return households(library.kin.view())[:MOST_HOUSEHOLDS]

        self.session.reader.read(self, library.browse.photo_count, self._counted)
        self.session.reader.read_in_turn(self, read_households, self._offer_households, "kin")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _counted(self, photos: int) -> None:
        self._photos = photos
        self._arrange()

    def _offer_households(self, choices: Sequence[HouseholdChoice]) -> None:
        if choices != self._choices:
            self._choices = list(choices)
            self.households.fill([self._household_chip(choice) for choice in choices])
            self._update_controls()

    def _household_chip(self, choice: HouseholdChoice) -> PersonChip:
        chip = PersonChip(self.session, choice.parents[0], title=choice.title)
        chip.setCheckable(True)
        chip.setAutoExclusive(True)
        chip.setChecked(choice.in_view)
        chip.setToolTip(tooltip(_("See the family from this household")))
        chip.clicked.connect(
            lambda: self.session.commands.do("household", Selection(people=(choice.parents[0].id,)))
        )
        return chip

    def _arrange(self) -> None:
        people, first_scan = self.session.state.people.values(), self.session.remembered(FIRST_SCAN)
        rows = rows_of(people, max(float(str(first_scan or "inf")), time.time() - NEW_SECONDS))
        generations = max(1, sum(title in rows for title in (*GENERATIONS, PETS)))
        room = self.height() - self.header.sizeHint().height()
        side = min(
            LARGEST_SIDE, (room // generations - AROUND_PORTRAIT) // 8 * 8
        )  # all of them on one screen
        mine = GENERATION.get(own_role(people) or Role.CHILD, -1)
        headings = dict(zip(GENERATIONS, OWNERS_GENERATIONS.get(mine, GENERATIONS), strict=True))
        shown, groups = [], []
        for title, row in rows.items():
            folded = None
            if title in (OTHERS, HIDDEN):
                # Until there is a family to show, the others are all there is to see.
                folded = self._folded.get(title, title == HIDDEN or any(each in rows for each in GENERATIONS))
            shown += [] if folded else row
            is_household = title in (*GENERATIONS, PETS)
            note = "" if is_household else number(len(row))
            groups.append(
                Group(
                    0 if folded else len(row),
                    headings.get(title, title),
                    note,
                    side if is_household else None,
                    folded,
                )
            )
        self.grid.set_people(shown, groups)
        self._follow_selection({person.id: title for title, row in rows.items() for person in row})
        self._hint.setVisible(
            bool(rows) and not self.session.state.scanning and rows.keys().isdisjoint(GENERATIONS)
        )
        self._update_controls()
        if self._photos is not None:
            self._sum_up(self._photos)

    def _follow_selection(self, row_of: dict[int, str]) -> None:
        """A person who was just given a role moves to another row, which may be out of sight."""
        moved = (person for person in self.grid.selected() if row_of[person] != self._row_of.get(person))
        if (index := self.grid.index_of(next(moved, None))) is not None:
            self.grid.reveal(index)
        self._row_of = row_of

    def _sum_up(self, photos: int) -> None:
        count = sum(bool(person.photos) for person in humans(self.session.state.visible.values()))
        summary = ngettext("{count} person in {photos}", "{count} people in {photos}", count)
        self.header.set_title(
            _("Family"), summary.format(count=number(count), photos=photo_count(photos)) if count else ""
        )
        self._see_faces.setVisible(bool(photos) and not self.session.state.scanning)
        if self.session.state.scanning:
            words = _("Looking for your family"), _("People appear here as their photos are read.")
        elif not photos:
            words = _("No photos yet"), _("Add a folder that holds some, with File ▸ Add Photo Folder.")
        else:
            words = (
                _("Nobody to show yet"),
                _("People appear once they are in a few photos, or when you name a face."),
            )
        self.content.unless_empty("account-group-outline", *words)

    def _foldable(self) -> list[Group]:
        return [block.group for block in self.grid.tiles.blocks if block.group.folded is not None]

    def _update_controls(self) -> None:
        groups = self._foldable()
        self._unfold.setText(_("Show Everyone") if any(group.folded for group in groups) else _("Show Fewer"))
        people = self.session.state.people.values()
        waiting, has_begun = len(to_meet(people)), any(person.name for person in people)
        self.meet.setText(
            _("Name {count} More").format(count=waiting) if has_begun else _("Meet Your Family")
        )
        restyle(self.meet, "kind", "quiet" if has_begun else "primary")
        self.meet.setVisible(bool(waiting) and not self.session.state.scanning and not self.grid.chosen)
        self._household_row.setVisible(len(self._choices) > 1 and not self.grid.chosen)
        self._unfold.setVisible(bool(groups) and not self.grid.chosen)

    def _fold(self, title: str) -> None:
        self._set_folded(
            {group.title: not group.folded for group in self._foldable() if group.title == title}
        )

    def _fold_all(self) -> None:
        fold = not any(group.folded for group in self._foldable())
        self._set_folded({group.title: fold for group in self._foldable()})

    def _set_folded(self, folded: Mapping[str, bool]) -> None:
        self._folded.update(folded)
        self._arrange()
        opened = [block for block in self.grid.tiles.blocks if folded.get(block.group.title) is False]
        if opened:
            wanted = opened[0].top - self.grid.viewport().height() // 3
            self.grid.verticalScrollBar().setValue(max(self.grid.offset, wanted))

    def _open(self, index: int) -> None:
        self.session.router.open_person(self.grid.ids[index])

    def _show_together(self) -> None:
        search, people = self.session.library.search, self.grid.selected()
        self.session.reader.read(
            self, partial(search.compose, people), self.session.router.open_search, "terms"
        )
