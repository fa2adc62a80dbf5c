"""What all corrections share: checking their subjects, and binding a person to their face."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from famgui.catalog import assignments, corrections, indexed, journal, labels, meta, people, photos
from famgui.catalog.corrections import Effect
from famgui.catalog.database import Catalog
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.catalog.tables import table
from famgui.domain.dates import from_seconds, span, to_seconds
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

    @contextmanager
    def _step(self) -> Iterator[Step]:
        """One undo step, which ends with the effects that its kinds of correction declare."""
        with undoable(self._catalog) as step:
            yield step
            _infer_where_due(step)
            _anchor_where_due(step)


def _infer_where_due(step: Step) -> None:
    db = step.db
    for kind in corrections.having(Effect.INFER):
        subjects, about = journal.touched(db, step.id, kind), table(db, kind).about
        if about == "faces":  # one that is merely held or accepted stays whose it was, and teaches nothing
            subjects = labels.without_bulk(db, subjects)
        if subjects and about == "photos":
            infer_again(db, indexed.faces_in(db, subjects))
        elif subjects:
            infer_again(db, subjects if about == "faces" else ())


def _anchor_where_due(step: Step) -> None:
    db, corrected = step.db, set[int]()
    for kind in corrections.having(Effect.ANCHOR):
        for column in table(db, kind).referring_to("people"):
            corrected.update(journal.written(db, step.id, kind, column))
    for person in sorted(corrected):
        anchor(db, person)


def existing_people(db: Db, ids: Iterable[int]) -> list[Person]:
    ids = list(dict.fromkeys(ids))
    found = {person.id: person for person in people.read(db, ids)}
    if not ids or len(found) < len(ids):
        raise Refused(_("That person is no longer in the library."))
    return [found[person] for person in ids]


def existing_person(db: Db, person: int) -> Person:
    return existing_people(db, [person])[0]


def refuse_pets(db: Db, ids: Iterable[int]) -> None:
    """For what makes someone part of the family tree."""
    if pets := sorted(people.pets(db).keys() & set(ids)):
        message = _("{name} is a pet, and so has no family role and no place in the family tree.")
        raise Refused(message.format(name=existing_person(db, pets[0]).label))


def scan_for_pets(db: Db) -> None:
    """So that the models see an animal that the user marked, and can find it in other photos."""
    if meta.get(db, meta.Key.PETS):
        meta.put(db, meta.Key.SCAN_DUE, 1)


def existing_photos(db: Db, ids: Iterable[int]) -> list[int]:
    """Those that are still there, in the same order."""
    if not (found := photos.with_a_file(db, ids)):
        raise Refused(_("That photo is no longer in the library."))
    return found


def whom(persons: Sequence[Person]) -> str:
    many = ngettext("{count} person", "{count} people", len(persons)).format(count=len(persons))
    return persons[0].label if len(persons) == 1 else many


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
    if assignments.is_anchored(db, person) or not (guessed := assignments.guessed_as(db, person)):
        return
    who = existing_person(db, person)
    avoided = {*avoiding, *after_death(db, who)}
    for face in assignments.undecided(db, [who.cover] if who.cover else []) + guessed:
        too_early = who.birth_given and before_birth(db, people.earliest_moment(db, [face]), who)
        if face not in avoided and not too_early:
            label_faces(db, [face], Label.HELD, person)
            return


def infer_again(db: Db, faces: Iterable[int] = ()) -> None:
    """For what a step changes beyond the rows that it writes."""
    assignments.mark_pending(db, [assignments.NO_FACE, *faces], corrected=True)


def after_death(db: Db, who: Person) -> list[int]:
    """The faces that a pet has in later photos. A look-alike there is another animal."""
    if not who.is_pet or not who.death_given:
        return []
    return assignments.since(db, who.id, to_seconds(span(who.death_given)[1]))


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
