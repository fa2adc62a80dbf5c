"""What all corrections share: checking their subjects, and tying a person to their faces."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

from famgui.catalog import people, placements, said
from famgui.catalog.database import Catalog
from famgui.catalog.said import Verdict
from famgui.catalog.sql import Db
from famgui.domain.dates import from_seconds, span
from famgui.domain.errors import Refused
from famgui.domain.people import Person
from famgui.domain.text import tidy
from famgui.i18n import _, ngettext
from famgui.library.history import Step, undoable

# Naming a group vouches for the faces that inference is at least this sure of.
SURE = 0.6
# A fact about a person holds on to this many of their faces, so that it cannot drift to someone else.
ANCHORS = 3
LONGEST_NAME = 200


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


def whom(persons: Sequence[Person]) -> str:
    many = ngettext("{count} person", "{count} people", len(persons)).format(count=len(persons))
    return persons[0].label if len(persons) == 1 else many


def checked_text(text: str) -> str:
    if len(text := tidy(text)) > LONGEST_NAME:
        raise Refused(_("A name or title can have at most {limit} characters.").format(limit=LONGEST_NAME))
    return text


def rule(db: Db, faces: list[int], verdict: Verdict, person: int | None = None) -> None:
    said.give_verdict(db, faces, verdict, person)
    placements.obey(db, faces)


def anchor(db: Db, person: int) -> None:
    if not placements.has_confirmed(db, person):
        rule(db, placements.guessed_as(db, person)[:ANCHORS], Verdict.ACCEPTED, person)


def vouch(db: Db, person: int) -> None:
    placements.accept_sure(db, person, SURE)
    anchor(db, person)


def rethink(db: Db, faces: Iterable[int] = ()) -> None:
    placements.mark_pending(db, [placements.NO_FACE, *faces], said=True)


def before_birth(db: Db, faces: Iterable[int], person: Person) -> list[str]:
    """A doubt, if a face is in a photo from before that person was born."""
    if person.birth_year is None or (moment := people.earliest_moment(db, faces)) is None:
        return []
    taken = from_seconds(moment)
    if person.birth_given:
        early, born = taken < span(person.birth_given)[0], person.birth_given
        message = _("{name} was born in {born}, but one of these photos is dated {year}.")
    else:
        # An estimate is only this good for someone seen as a small child.
        first_seen = people.earliest_moment(db, placements.all_of(db, person.id))
        young = first_seen is not None and from_seconds(first_seen).year - person.birth_year < 6
        early, born = young and taken.year + 1.5 < person.birth_year, str(int(person.birth_year))
        message = _("{name} seems to have been born around {born}, but one of these photos is dated {year}.")
    return [message.format(name=person.label, born=born[:4], year=taken.year)] if early else []
