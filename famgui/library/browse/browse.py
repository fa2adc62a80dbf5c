"""Reading the library: people, photos, faces, folders and events."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from famgui.catalog import (
    albums,
    assignments,
    changes,
    corrections,
    events,
    folders,
    keywords,
    meta,
    people,
    photos,
    prints,
    search,
    stacks,
    words,
)
from famgui.catalog.assignments import Status
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.domain.errors import FamguiError, NobodyFound
from famgui.domain.people import Face, FaceReason, ModelKind, Person, visible
from famgui.domain.photos import Album, Event, Folder, Keyword, Photo, PhotoFile, Problem, Timeline
from famgui.domain.query import EVERYTHING, Query
from famgui.domain.reports import Change
from famgui.domain.roles import GENERATION, Role, Tie
from famgui.domain.text import fold, name_key, tidy
from famgui.i18n import _

_RANK: dict[Role | None, int] = {Role.RELATIVE: 3, Role.FRIEND: 4, None: 5}
_RANK.update(GENERATION.items())


def _family_order(person: Person) -> tuple[float, ...]:
    eldest_first = person.birth_year or 0 if person.role is Role.CHILD else 0
    return _RANK[person.role], eldest_first, not person.role and not person.name, -person.photos, person.id


def _match(everyone: list[Person], text: str) -> Person | None:
    key, folded = name_key(text), fold(text)
    for matches in (
        lambda person: key in (str(person.id), f"#{person.id}"),
        lambda person: key == name_key(person.label),
        lambda person: folded == fold(person.label),
        lambda person: folded in map(fold, person.names),
        lambda person: person.name and folded == fold(person.name).split()[0],
    ):
        match [person for person in everyone if matches(person)]:
            case [person]:
                return person
            case [*several] if several:
                choices = ", ".join(f"{person.label} ({person.id})" for person in several)
                message = _("“{name}” could be {choices}. Give the id.")
                raise FamguiError(message.format(name=tidy(text), choices=choices))
    return None


class Browse:
    def __init__(self, catalog: Catalog) -> None:
        self._reading = catalog.reading
        self._everyone: tuple[int, list[Person]] = (-1, [])

    def stamp(self) -> int:
        """Changes with every write, by this process or another."""
        with self._reading() as db:
            return meta.get(db, meta.Key.WRITES)

    def stamps(self) -> dict[Change, int]:
        """Each changes when its part of the library does."""
        with self._reading() as db:
            return changes.stamps(db)

    def models(self) -> ModelKind | None:
        with self._reading() as db:
            kind = meta.get(db, meta.Key.MODELS, None)
        return kind and ModelKind(kind)

    def people(self, hidden: bool = False) -> list[Person]:
        """The family by generation, then relatives, friends and the rest."""
        stamp, everyone = self._everyone
        with self._reading() as db:
            if stamp != (now := meta.get(db, meta.Key.WRITES)):
                everyone = sorted(words.everyone(db), key=_family_order)
                self._everyone = now, everyone
        return list(everyone if hidden else visible(everyone).values())

    def person(self, person: int) -> Person | None:
        """Also someone whose photos are all deleted or archived."""
        if listed := next((each for each in self.people(hidden=True) if each.id == person), None):
            return listed
        with self._reading() as db:
            return next(iter(people.read(db, [person])), None)

    def find_person(self, text: str) -> Person:
        """By id, by name, or by a first name that only one person has."""
        if person := _match(self.people(hidden=True), text):
            return person
        with self._reading() as db:  # someone whose photos are all deleted or archived
            numbered = (
                [int(number)] if (number := text.strip().lstrip("#")).isdecimal() and len(number) < 18 else []
            )
            absent = people.read(db, [*people.names(db), *numbered])
        if person := _match(absent, text):
            return person
        raise NobodyFound(_("Nobody has the name or id “{name}”.").format(name=tidy(text)))

    def companions(self, person: int, most: int = 6) -> list[tuple[Person, int]]:
        """With the number of photos that they share."""
        with self._reading() as db:
            shared = dict(people.companions(db, person, most))
        found = {other.id: other for other in self.people()}
        return [(found[other], count) for other, count in shared.items() if other in found]

    def ties(self) -> dict[Tie, bool]:
        """True where the user set the tie."""
        with self._reading() as db:
            return people.ties(db)

    def household(self) -> int | None:
        """The person whose household the roles are seen from."""
        with self._reading() as db:
            return people.household(db)

    def timeline(self, query: Query = EVERYTHING) -> Timeline:
        with self._reading() as db:
            return search.timeline(db, query)

    def photo_count(self) -> int:
        with self._reading() as db:
            return photos.count(db)

    def photos(self, ids: Iterable[int]) -> dict[int, Photo]:
        with self._reading() as db:
            return photos.read(db, ids)

    def photo_at(self, path: Path) -> int:
        with self._reading() as db:
            found = photos.at_path(db, path.absolute()) or photos.at_path(db, path.resolve())
        if found is None:
            raise FamguiError(_("{path} is not a photo in the library.").format(path=path))
        return found

    def archived_count(self) -> int:
        with self._reading() as db:
            return photos.count_archived(db)

    def versions(self, ids: Iterable[int]) -> dict[int, list[int]]:
        """Each photo's stack, the best version first."""
        with self._reading() as db:
            return stacks.versions(db, ids)

    def files(self, ids: Iterable[int]) -> list[PhotoFile]:
        """To show. A print has those of its sheet, which hold other prints too."""
        with self._reading() as db:
            found = photos.files_of(db, ids := list(ids))
            for each in prints.read(db, ids).values():
                found += (file._replace(photo=each.photo) for file in photos.files_of(db, [each.sheet]))
        return found

    def in_place_of_sheets(self, ids: Iterable[int]) -> list[int]:
        """The same photos, with the prints of any sheet that is split in its place."""
        ids, cut = list(ids), defaultdict(list)
        with self._reading() as db:
            for each in prints.of_sheets(db, ids):
                cut[each.sheet].append(each.photo)
        return [each for photo in ids for each in cut.get(photo, [photo])]

    def present(self, ids: Iterable[int]) -> dict[int, list[int]]:
        """The people in each of these photos."""
        found = defaultdict(list)
        with self._reading() as db:
            for photo, person in people.appearances(db, ids):
                found[photo].append(person)
        return found

    def faces(self, ids: Iterable[int]) -> list[Face]:
        """In the order asked for."""
        ids = list(ids)
        with self._reading() as db:
            found = {face.id: face for face in assignments.by_id(db, ids)}
        return [found[face] for face in ids if face in found]

    def faces_in(self, ids: Iterable[int], hidden: bool = False) -> list[Face]:
        with self._reading() as db:
            left_out = {} if hidden else corrections.values(db, Correction.HIDDEN)
            return [face for face in assignments.in_photos(db, ids) if face.person not in left_out]

    def faces_of(self, person: int) -> list[int]:
        """Least sure first."""
        with self._reading() as db:
            return assignments.of_person(db, person)

    def ungrouped(self) -> list[int]:
        with self._reading() as db:
            return assignments.ungrouped(db)

    def strangers(self) -> list[int]:
        with self._reading() as db:
            return assignments.dismissed(db, Status.STRANGER, FaceReason.LIKE_STRANGER)

    def not_faces(self) -> list[int]:
        with self._reading() as db:
            return assignments.dismissed(db, Status.NOT_A_FACE, FaceReason.LIKE_NOT_A_FACE)

    def growing_up(self, person: int) -> list[tuple[int, int]]:
        """(year, face), oldest first."""
        with self._reading() as db:
            return assignments.best_each_year(db, person)

    def folders(self) -> list[Folder]:
        with self._reading() as db:
            return folders.read(db)

    def directories(self) -> list[Path]:
        """All that hold photos."""
        with self._reading() as db:
            return [Path(path) for path in folders.directories(db)]

    def excluded_folders(self) -> list[Path]:
        with self._reading() as db:
            return folders.excluded(db)

    def albums(self) -> list[Album]:
        with self._reading() as db:
            return albums.read(db)

    def find_album(self, title: str) -> Album | None:
        return next((album for album in self.albums() if name_key(album.title) == name_key(title)), None)

    def keywords(self) -> list[str]:
        """The commonest first."""
        with self._reading() as db:
            return photos.keywords(db)

    def keyword_list(self) -> list[Keyword]:
        """In alphabetical order."""
        with self._reading() as db:
            return keywords.read(db)

    def problems(self) -> list[Problem]:
        with self._reading() as db:
            return folders.problems(db)

    def events(self) -> list[Event]:
        with self._reading() as db:
            return events.read(db)
