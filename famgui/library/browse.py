"""Reading the library: people, photos, faces, folders and events."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from famgui.catalog import events, folders, meta, people, photos, placements, said, search
from famgui.catalog.database import Catalog
from famgui.catalog.placements import Standing
from famgui.domain.errors import FamguiError, NobodyFound
from famgui.domain.people import Face, FaceReason, ModelKind, Person
from famgui.domain.photos import Event, Folder, Photo, PhotoFile, Problem, Timeline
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
        return dict.fromkeys(Change, self.stamp()) | {Change.PICTURES: self.picture_stamp()}

    def picture_stamp(self) -> int:
        """Changes when a photo is retouched or rotated, so that pictures kept in memory are out of date."""
        with self._reading() as db:
            return hash((meta.get(db, meta.Key.RETOUCHED), *said.rows(db, said.Fact.TURNS)))

    def models(self) -> ModelKind | None:
        with self._reading() as db:
            kind = meta.get(db, meta.Key.MODELS, None)
        return kind and ModelKind(kind)

    def people(self, hidden: bool = False) -> list[Person]:
        """The family by generation, then relatives, friends and the rest."""
        stamp, everyone = self._everyone
        with self._reading() as db:
            if stamp != (now := meta.get(db, meta.Key.WRITES)):
                everyone = sorted(people.read(db), key=_family_order)
                self._everyone = now, everyone
        return [person for person in everyone if hidden or not person.hidden]

    def person(self, person: int) -> Person | None:
        with self._reading() as db:
            return next(iter(people.read(db, [person])), None)

    def find_person(self, text: str) -> Person:
        """By id, by name, or by a first name that only one person has."""
        everyone, key, folded = self.people(hidden=True), name_key(text), fold(text)
        for matches in (
            lambda person: key in (str(person.id), f"#{person.id}"),
            lambda person: key == name_key(person.label),
            lambda person: folded == fold(person.label),
            lambda person: person.name and folded == fold(person.name).split()[0],
        ):
            match [person for person in everyone if matches(person)]:
                case [person]:
                    return person
                case [*several] if several:
                    choices = ", ".join(f"{person.label} ({person.id})" for person in several)
                    message = _("“{name}” could be {choices}. Give the id.")
                    raise FamguiError(message.format(name=tidy(text), choices=choices))
        raise NobodyFound(_("Nobody has the name or id “{name}”.").format(name=tidy(text)))

    def companions(self, person: int, most: int = 6) -> list[tuple[Person, int]]:
        """With the number of photos that they share."""
        with self._reading() as db:
            shared = dict(people.companions(db, person, most))
            found = {other.id: other for other in people.read(db, shared)}
        return [(found[other], count) for other, count in shared.items()]

    def ties(self) -> dict[Tie, bool]:
        """True where the user set the tie."""
        with self._reading() as db:
            stated, guessed = people.stated_ties(db), people.guessed_ties(db)
        return {tie: tie in stated for tie in sorted(guessed | stated.keys()) if stated.get(tie, True)}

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

    def files(self, ids: Iterable[int]) -> list[PhotoFile]:
        with self._reading() as db:
            return photos.files_of(db, ids)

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
            found = {face.id: face for face in placements.by_id(db, ids)}
        return [found[face] for face in ids if face in found]

    def faces_in(self, ids: Iterable[int], hidden: bool = False) -> list[Face]:
        with self._reading() as db:
            left_out = {} if hidden else said.values(db, said.Fact.HIDDEN)
            return [face for face in placements.in_photos(db, ids) if face.person not in left_out]

    def faces_of(self, person: int) -> list[int]:
        """Least sure first."""
        with self._reading() as db:
            return placements.of_person(db, person)

    def ungrouped(self) -> list[int]:
        with self._reading() as db:
            return placements.ungrouped(db)

    def strangers(self) -> list[int]:
        with self._reading() as db:
            return placements.dismissed(db, Standing.STRANGER, FaceReason.LIKE_STRANGER)

    def not_faces(self) -> list[int]:
        with self._reading() as db:
            return placements.dismissed(db, Standing.NOT_A_FACE, FaceReason.LIKE_NOT_A_FACE)

    def growing_up(self, person: int) -> list[tuple[int, int]]:
        """(year, face), oldest first."""
        with self._reading() as db:
            return placements.best_each_year(db, person)

    def folders(self) -> list[Folder]:
        with self._reading() as db:
            return folders.read(db)

    def albums(self) -> dict[Path, str]:
        with self._reading() as db:
            return {Path(path): label for path, label in folders.albums(db).items()}

    def problems(self) -> list[Problem]:
        with self._reading() as db:
            return folders.problems(db)

    def events(self) -> list[Event]:
        with self._reading() as db:
            return events.read(db)
