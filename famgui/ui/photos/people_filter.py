"""A row of portraits that writes a search when they are clicked."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from famgui.domain.people import Person
from famgui.domain.query import AllOf, AnyOf, PeopleMatch, Query, Shows
from famgui.i18n import _
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import Segments, tool_button
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.portraits import PersonChip
from famgui.ui.widgets.strip import Strip

MATCHES = PeopleMatch.ALL, PeopleMatch.ANY, PeopleMatch.ONLY  # as the buttons stand
ENOUGH_NAMED = 5  # with so many, the unnamed are left to the picker
MOST_OFFERED = 14  # more than a wide window has room for


@dataclass(frozen=True)
class Choice:
    people: tuple[int, ...] = ()
    match: PeopleMatch = PeopleMatch.ALL
    rest: str = ""  # what was typed, which the people narrow

    @classmethod
    def of(cls, text: str, query: Query | None) -> "Choice":
        parts = query.parts if isinstance(query, AllOf | AnyOf) else (query,)
        people = tuple(dict.fromkeys(part.person for part in parts if isinstance(part, Shows)))
        if len(people) < len(parts):
            return cls(rest=text)
        return cls(people, PeopleMatch.ANY if isinstance(query, AnyOf) else PeopleMatch.ALL)


class PeopleFilter(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.choice = session, Choice()
        self._written: dict[str, Choice] = {}
        self._offered: list[Person] = []
        self.chips = Strip(PersonChip.HEIGHT)
        self.match = Segments([_("Together"), _("Any of Them"), _("Nobody Else")])
        self.match.chosen.connect(self._set_match)
        self._row = row = QHBoxLayout(self)
        row.setContentsMargins(MARGIN, 0, MARGIN, 2)
        row.addWidget(self.chips, 1)
        row.addWidget(tool_button("account-search-outline", _("Find someone else"), self._pick))
        row.addWidget(self.match)

    def follow(self, text: str, query: Query | None) -> None:
        """Shows which portraits a search stands for."""
        self.choice = self._written.get(text) or Choice.of(text, query)
        known = self._session.state.people
        shown = [person for person in self._session.state.visible.values() if person.photos]
        named = [person for person in shown if person.name]
        offered = (named if len(named) >= ENOUGH_NAMED else shown)[:MOST_OFFERED]
        self.match.choose(MATCHES.index(self.choice.match))
        self.match.setVisible(bool(self.choice.people))
        self.show()
        self._row.activate()  # those buttons take room from the portraits
        in_sight = {
            person.id
            for person, chip in zip(self._offered, self.chips.parts, strict=True)
            if not chip.isHidden()
        }
        if in_sight.issuperset(self.choice.people):
            first = [person.id for person in self._offered] if self.choice.people else []
        else:
            first = list(self.choice.people)
        offered = [known[each] for each in dict.fromkeys([*first, *(p.id for p in offered)]) if each in known]
        if offered != self._offered:
            self._offered = offered
            self.chips.fill([self._chip(person) for person in offered])
        for chip in self.chips.findChildren(PersonChip):
            chip.setChecked(chip.person.id in self.choice.people)
        self.setVisible(bool(offered))

    def _chip(self, person: Person) -> PersonChip:
        chip = PersonChip(self._session, person)
        chip.setCheckable(True)
        chip.clicked.connect(partial(self._toggle, person.id))
        return chip

    def _pick(self) -> None:
        picker = PersonPicker(
            self._session, self.window(), _("Find photos of"), self.choice.people, with_hidden=False
        )
        picker.person_chosen.connect(self._toggle)
        picker.open()

    def _toggle(self, person: int) -> None:
        people = self.choice.people
        people = tuple(each for each in people if each != person) if person in people else (*people, person)
        self._search(
            replace(self.choice, people=people, match=self.choice.match if people else PeopleMatch.ALL)
        )

    def _set_match(self, index: int) -> None:
        self._search(replace(self.choice, match=MATCHES[index]))

    def _search(self, choice: Choice) -> None:
        def written(text: str) -> None:
            self._written[text] = choice
            self._session.router.open_search(text)

        self.choice, search = choice, self._session.library.search
        self._session.reader.read(
            self, partial(search.compose, choice.people, choice.match, choice.rest), written
        )
