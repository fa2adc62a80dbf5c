"""A correction as menus offer it, and the things that it would act on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from PySide6.QtWidgets import QWidget

from famgui.domain.people import Face, Person
from famgui.domain.photos import Photo
from famgui.domain.reports import Outcome
from famgui.i18n import number
from famgui.library.library import Library
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.session.expected import Expected
from famgui.ui.widgets.dialog import short_name
from famgui.ui.widgets.text import people_count

# Menus are worded from this many of the selected items, which are read in about a millisecond.
SAMPLE = 100


@dataclass(frozen=True)
class Target:
    session: Session
    window: QWidget
    selection: Selection

    @property
    def library(self) -> Library:
        return self.session.library

    @cached_property
    def people(self) -> list[Person]:
        """Those selected, or else the one whose page it is."""
        known = self.session.state.people
        return [known[each] for each in self.selection.people or (self.selection.person,) if each in known]

    @property
    def people_ids(self) -> list[int]:
        return [person.id for person in self.people]

    @cached_property
    def some_faces(self) -> list[Face]:
        if self.selection.faces:
            return self.library.browse.faces(self.selection.faces[:SAMPLE])
        return self._faces_in(self.selection.photos[:SAMPLE])

    @cached_property
    def some_photos(self) -> list[Photo]:
        ids = self.selection.photos[:SAMPLE] or [face.photo for face in self.some_faces]
        return list(self.library.browse.photos(ids).values()) if ids else []

    @property
    def sampled(self) -> bool:
        """Whether more is selected than `some_faces` and `some_photos` show."""
        return self.count > SAMPLE

    @property
    def owner(self) -> Person | None:
        """The one person whom all the faces belong to."""
        owners = {face.person for face in self.some_faces}
        return self.session.state.people.get(owners.pop() or 0) if len(owners) == 1 else None

    def all_faces(self) -> list[int]:
        """On a person's page, a photo stands for their face in it. For a worker thread."""
        return list(self.selection.faces) or [face.id for face in self._faces_in(self.selection.photos)]

    def all_photos(self) -> list[int]:
        """For a worker thread."""
        if self.selection.photos:
            return list(self.selection.photos)
        return list({face.photo: None for face in self.library.browse.faces(self.selection.faces)})

    @property
    def count(self) -> int:
        return len(self.selection.faces or self.selection.photos)

    @property
    def who(self) -> str:
        return short_name(self.people[0]) if len(self.people) == 1 else people_count(len(self.people))

    # Each `text` says what happened, and may hold {count} or, of people, {who}.

    def correct_faces(
        self,
        correction: Callable[[list[int]], Outcome],
        text: str,
        then: Callable[[Outcome], object] | None = None,
    ) -> None:
        text = text.replace("{count}", number(self.count))
        self.session.editor.correct(lambda: correction(self.all_faces()), then, text=text)

    def correct_photos(self, correction: Callable[[list[int]], Outcome], text: str) -> None:
        text = text.replace("{count}", number(self.count))
        self.session.editor.correct(lambda: correction(self.all_photos()), text=text)

    def correct_people(
        self, correction: Callable[[list[int]], Outcome], text: str, expected: Expected | None = None
    ) -> None:
        self.session.editor.correct(
            partial(correction, self.people_ids), text=text.replace("{who}", self.who), expected=expected
        )

    def _faces_in(self, photos: tuple[int, ...]) -> list[Face]:
        if self.selection.person is None or not photos:
            return []
        return [face for face in self.library.browse.faces_in(photos) if face.person == self.selection.person]


@dataclass(frozen=True)
class Command:
    key: str
    text: str
    run: Callable[[Target], object]
    applies: Callable[[Target], object]
    icon: str
    shortcut: str | None = None
    reworded: Callable[[Target], str | None] = lambda target: None  # to suit the target, where it applies
