"""What another library states otherwise than this one's owner: storing, wording and settling it."""

import json
from collections.abc import Collection, Hashable, Mapping
from functools import cache
from typing import Any, NamedTuple

from famgui.catalog import assignments, corrections, exchange, people, photos
from famgui.catalog.corrections import Correction
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.catalog.tables import table
from famgui.domain.dates import PhotoDate, Precision, from_seconds, parse_date
from famgui.domain.errors import Refused
from famgui.domain.family_file import FamilyFile, Row
from famgui.domain.people import Person
from famgui.domain.relatives import Disagreement
from famgui.domain.reports import Outcome
from famgui.domain.roles import Role, Tie, TieKind
from famgui.i18n import _, pgettext
from famgui.library.correct.common import Corrector, existing_people, existing_person, label_faces
from famgui.library.correct.faces import give_faces, reject_faces
from famgui.library.correct.merging import keep_apart, merge_into
from famgui.library.correct.statements import state_role, state_ties
from famgui.library.family_file.statements import digest
from famgui.library.history.history import Step
from famgui.library.places import gazetteer

SAME_PERSON = "same person"  # in place of a kind of correction
_KINDS = {kind.value: kind for kind in Correction}


class _Stored(NamedTuple):
    id: int
    topic: int  # the same for all that one library states about one thing
    kind: str
    person: int | None
    other: int | None
    face: int | None
    photo: int | None
    stated: str
    sender: str

    def row(self, db: Db) -> Row:
        if self.kind == SAME_PERSON:
            return self.person, self.other
        shape, values = table(db, self.kind), json.loads(self.stated)
        ids: dict[str, list[Any]] = {
            "people": [self.person, self.other],
            "faces": [self.face],
            "photos": [self.photo],
        }
        row = [
            ids[shape.parents[it]].pop(0) if it in shape.parents else values.pop(0) for it in shape.columns
        ]
        if self.kind == Correction.TIE:  # merging people may have changed their order
            row[:2] = Tie.between(TieKind(row[2]), *row[:2])[1:]
        return tuple(row)


class Questions:
    """Collects those that one file raises. A later file of the same sender replaces or ends them."""

    def __init__(self, db: Db, family: FamilyFile, maybe_same: Collection[tuple[int, int]]) -> None:
        self._db, self._family = db, family
        self._open = {row[1]: row[0] for row in corrections.rows(db, Correction.DISAGREEMENT)}
        self._ended: set[int] = set()
        self._new: dict[int, Row] = {}
        apart = set(corrections.rows(db, Correction.DIFFERENT))
        for pair in sorted(maybe_same):
            if tuple(sorted(pair)) not in apart and (topic := digest(*sorted(pair))) not in self._open:
                self._new[topic] = SAME_PERSON, *pair, None, None, "[]"

    def _topic(self, kind: Correction, key: tuple[Hashable, ...]) -> int:
        return digest(self._family.library, kind, *key)

    def ask(self, kind: Correction, key: tuple[Hashable, ...], row: Row) -> None:
        shape = table(self._db, kind)
        by_parent: dict[str | None, list[Any]] = {
            parent: [] for parent in ("people", "faces", "photos", None)
        }
        for name, value in zip(shape.columns, row, strict=True):
            by_parent[shape.parents.get(name)].append(value)
        person, other = [*by_parent["people"], None, None][:2]
        face, photo = (next(iter(by_parent[parent]), None) for parent in ("faces", "photos"))
        self.close(kind, key)
        self._new[self._topic(kind, key)] = kind, person, other, face, photo, json.dumps(by_parent[None])

    def is_asked(self, kind: Correction, key: tuple[Hashable, ...]) -> bool:
        return self._topic(kind, key) in self._new

    def close(self, kind: Correction, key: tuple[Hashable, ...]) -> None:
        if self._open and (topic := self._topic(kind, key)) in self._open:
            self._ended.add(self._open[topic])

    def store(self) -> int:
        """Returns how many are new, but for those about hidden people, which Review does not ask."""
        corrections.remove(self._db, Correction.DISAGREEMENT, self._ended)
        rows = ((None, topic, *row, self._family.sender) for topic, row in self._new.items())
        corrections.put_all(self._db, Correction.DISAGREEMENT, rows)
        hidden = corrections.values(self._db, Correction.HIDDEN).keys()
        return sum(hidden.isdisjoint(row[1:3]) for row in self._new.values())


class Disagreements(Corrector):
    def open(self) -> list[Disagreement]:
        """Those about who is who come first. None is about someone hidden, or has become moot."""
        with self._catalog.reading() as db:
            if not (stored := [_Stored(*row) for row in corrections.rows(db, Correction.DISAGREEMENT)]):
                return []
            words = _Words(db, stored)
            found = (
                words.of(each) for each in sorted(stored, key=lambda it: (it.kind != SAME_PERSON, it.id))
            )
            return [each for each in found if each]

    def settle(self, ids: Collection[int], take_theirs: bool) -> Outcome:
        with self._step() as step:
            for each in ids:
                # Read one by one, as merging two people changes the others.
                if not (rows := corrections.rows(step.db, Correction.DISAGREEMENT, [each])):
                    raise Refused(_("That question is no longer open."))
                corrections.remove(step.db, Correction.DISAGREEMENT, [each])
                stored = _Stored(*rows[0])
                if stored.kind == SAME_PERSON:
                    _settle_pair(step, stored.row(step.db), take_theirs)
                elif take_theirs:
                    _take(step, _KINDS[stored.kind], stored.row(step.db))
            return step.done(_("Take a relative’s answer") if take_theirs else _("Keep your own answer"))


def _settle_pair(step: Step, pair: Row, are_one: bool) -> None:
    if pair[0] != pair[1] and are_one:
        ours, theirs = existing_people(step.db, pair)
        merge_into(step, theirs, ours.id)
    elif pair[0] != pair[1]:
        keep_apart(step.db, *pair)


def _take(step: Step, kind: Correction, row: Row) -> None:
    db = step.db
    if kind is Correction.FACE_LABEL and row[2]:
        if not assignments.by_id(db, row[:1]):
            corrections.put(db, Correction.DRAWN, row[0])
        give_faces(step, [row[0]], row[2])
    elif kind is Correction.FACE_LABEL:
        label_faces(db, [row[0]], Label(row[1]))
    elif kind is Correction.REJECTION:
        reject_faces(db, assignments.by_id(db, row[:1]), row[1])
    elif kind is Correction.ROLE:
        state_role(db, [existing_person(db, row[0])], Role(row[1]) if row[1] else None)
    elif kind is Correction.TIE and row[3]:
        tie = Tie(TieKind(row[2]), *row[:2])
        for other, holds in people.stated_ties(db).items():  # the user's own tie between the two gives way
            if holds and other != tie and {*other[1:]} == {*tie[1:]} and other.kind is not TieKind.FRIEND:
                people.remove_tie(db, other)
        state_ties(db, [tie])
    else:
        corrections.put(db, kind, *row)


class _Words:
    def __init__(self, db: Db, stored: list[_Stored]) -> None:
        self._db = db
        self._stated = cache(lambda kind: exchange.stated(db, kind))
        self._people: Mapping[int, Person] = {
            who.id: who for who in people.read(db, exchange.first_found(db))
        }
        self._photo_of = exchange.photos_of_faces(db, filter(None, (each.face for each in stored)))
        self._present = set(
            photos.with_a_file(db, [*self._photo_of.values(), *(it.photo or 0 for it in stored)])
        )

    def of(self, stored: _Stored) -> Disagreement | None:
        row, photo = stored.row(self._db), stored.photo or self._photo_of.get(stored.face or 0)
        about = tuple(filter(None, (stored.person, stored.other)))
        if (
            (photo and photo not in self._present)
            or len(set(about)) < len(about)
            or not self._are_shown(about)
        ):
            return None
        if stored.kind == SAME_PERSON:
            words = self._about_pair(*row)
        else:
            kind = _KINDS[stored.kind]
            words = self._about(kind, self._stated(kind).get(row[: len(table(self._db, kind).keys)]), row)
        if not words or words[1] == words[2]:
            return None
        values = tuple(json.loads(stored.stated))
        return Disagreement(stored.id, *words, stored.sender, about, stored.face, photo, stored.kind, values)

    def _are_shown(self, persons: Collection[int]) -> bool:
        return all(who in self._people and not self._people[who].hidden for who in persons)

    def _name(self, person: int) -> str:
        return self._people[person].label

    def _about_pair(self, ours: int, theirs: int) -> tuple[str, str, str] | None:
        if (min(ours, theirs), max(ours, theirs)) in self._stated(Correction.DIFFERENT):
            return None
        question = _("Is your {first} the same person as {second}, who came from a relative?")
        return (
            question.format(first=self._name(ours), second=self._name(theirs)),
            _("Two people"),
            _("One person"),
        )

    def _about(self, kind: Correction, ours: Row | None, row: Row) -> tuple[str, str, str] | None:
        """The question, the user's answer and the relative's."""
        yes, no = pgettext("answer", "Yes"), pgettext("answer", "No")
        if kind is Correction.TIE:
            question = TieKind(row[2]).question.format(first=self._name(row[0]), second=self._name(row[1]))
            return None if ours and ours[3] == row[3] else (question, *((no, yes) if row[3] else (yes, no)))
        if kind is Correction.REJECTION:
            return None if ours else (_("Is this {name}?").format(name=self._name(row[1])), yes, no)
        if kind is Correction.FACE_LABEL:
            if ours and ours[2] and (ours[1] == Label.HELD or not self._are_shown(ours[2:])):
                ours = None
            if ours and row[2] and ours[2] == row[2]:
                return None
            if not ours and not row[2]:
                return None
            theirs = self._label(row)
            own = self._label(ours) if ours else _("Not {name}").format(name=theirs)
            return _("Who is this?"), _("Another {name}").format(name=own) if own == theirs else own, theirs
        name = self._name(row[0]) if table(self._db, kind).about == "people" else ""
        question = {
            Correction.BIRTH: _("When was {name} born?"),
            Correction.DEATH: _("When did {name} die?"),
            Correction.ROLE: _("What is the role of {name}?"),
            Correction.DATE: _("When was this photo taken?"),
            Correction.CAPTION: _("Which caption should this photo have?"),
            Correction.TITLE: _("Which title should this photo have?"),
            Correction.PLACE: _("Where was this photo taken?"),
        }.get(kind, _("Which is right?"))
        return question.format(name=name), _value(kind, ours), _value(kind, row)

    def _label(self, row: Row) -> str:
        if row[2]:
            return self._name(row[2])
        return _("A stranger") if row[1] == Label.STRANGER else _("Not a face")


def _value(kind: Correction, row: Row | None) -> str:
    if not row or row[1] in (None, ""):
        return pgettext("no value", "None")
    if kind is Correction.DATE:
        return PhotoDate(from_seconds(row[1]), Precision(row[2])).text
    if kind in (Correction.BIRTH, Correction.DEATH):
        return parse_date(row[1]).text
    if kind is Correction.PLACE:
        return place.label if (place := gazetteer.place(row[1])) else pgettext("no value", "None")
    return Role(row[1]).label if kind is Correction.ROLE else " ".join(map(str, row[1:]))
