"""What all corrections share: checking their subjects, and binding a person to their face."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager

from famgui.catalog import assignments, labels, people, photos
from famgui.catalog.database import Catalog
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.domain.dates import from_seconds, span
from famgui.domain.errors import Refused
from famgui.domain.people import Person
from famgui.domain.text import tidy
from famgui.i18n import _, ngettext
from famgui.library.history.history import Step, undoable

LONGEST_NAME = 200
# An estimated birth is good to this many years, but only for someone first seen as a small child.
ESTIMATE_ERROR, SMALL_CHILD = 1.5, 6


class Corrector:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def _step(self) -> AbstractContextManager[Step]:
        return undoable(self._catalog)


def existing(db: Db, ids: Iterable[int]) -> list[Person]:
    ids = list(dict.fromkeys(ids))
    found = {person.id: person for person in people.read(db, ids)}
    if not ids or len(found) < len(ids):
        raise Refused(_("That person is no longer in the library."))
    return [found[person] for person in ids]


def one(db: Db, person: int) -> Person:
    return existing(db, [person])[0]


def existing_photos(db: Db, ids: Iterable[int]) -> list[int]:
    """Those that are still there, in the same order."""
    if not (found := photos.with_a_file(db, ids)):
        raise Refused(_("That photo is no longer in the library."))
    return found


def whom(persons: Sequence[Person]) -> str:
    many = ngettext("{count} person", "{count} people", len(persons)).format(count=len(persons))
    return persons[0].label if len(persons) == 1 else many


def photo_count(ids: Sized) -> str:
    return ngettext("{count} photo", "{count} photos", len(ids)).format(count=len(ids))


def checked_text(text: str) -> str:
    if len(text := tidy(text)) > LONGEST_NAME:
        raise Refused(_("A name or title can have at most {limit} characters.").format(limit=LONGEST_NAME))
    return text


def required_text(text: str) -> str:
    if not (text := checked_text(text)):
        raise Refused(_("Type a name."))
    return text


def label_faces(db: Db, faces: list[int], label: Label, person: int | None = None) -> None:
    labels.give(db, faces, label, person)
    assignments.apply_corrections(db, faces)


def anchor(db: Db, person: int, avoiding: Iterable[int] = ()) -> None:
    """Holds one face to a person who has none bound, so that a correction cannot drift to someone else.

    It is their portrait, which is the face that the user had in mind, or else their surest face.
    """
    if assignments.is_anchored(db, person) or not (found := people.read(db, [person])):
        return
    who, avoided = found[0], set(avoiding)

    def candidates() -> Iterator[int]:
        yield from assignments.undecided(db, [who.cover] if who.cover else [])
        yield from assignments.guessed_as(db, person)

    for face in candidates():
        too_early = who.birth_given and before_birth(db, people.earliest_moment(db, [face]), who)
        if face not in avoided and not too_early:
            label_faces(db, [face], Label.HELD, person)
            return


def infer_again(db: Db, faces: Iterable[int] = ()) -> None:
    assignments.mark_pending(db, [assignments.NO_FACE, *faces], corrected=True)


def before_birth(db: Db, moment: float | None, person: Person) -> list[str]:
    """A doubt, if a photo of that moment is from before the person was born."""
    if person.birth_year is None or moment is None:
        return []
    taken = from_seconds(moment)
    if person.birth_given:
        early, born = taken < span(person.birth_given)[0], person.birth_given
        message = _("{name} was born in {born}, but one of these photos is dated {year}.")
    elif taken.year + ESTIMATE_ERROR >= person.birth_year:
        return []
    else:
        first_seen = people.first_seen(db, person.id)
        early = first_seen is not None and from_seconds(first_seen).year - person.birth_year < SMALL_CHILD
        born = str(int(person.birth_year))
        message = _("{name} seems to have been born around {born}, but one of these photos is dated {year}.")
    return [message.format(name=person.label, born=born[:4], year=taken.year)] if early else []
