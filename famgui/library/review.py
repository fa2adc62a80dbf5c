"""The review queue, and the hints that make a correction quick.

This is a door: the hints import NumPy when they are first asked for, so that listing questions does not.
"""

import math
from collections.abc import Collection, Sequence

from famgui.catalog import assignments, corrections, meta, people
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.dates import span, to_seconds
from famgui.domain.guesses import Question
from famgui.domain.people import ModelKind, Person
from famgui.domain.reports import Outcome
from famgui.domain.roles import Tie
from famgui.i18n import _
from famgui.library.browse import Browse
from famgui.library.correct import Corrections
from famgui.library.correct.common import existing
from famgui.library.correct.merging import keep_apart, merge_into
from famgui.library.history import undoable
from famgui.library.social import Social

# Each likely person is judged by this many of their faces.
FACES_A_PERSON, MOST_CANDIDATES = 40, 300
UNLIKE = -9.0  # log-odds for someone whom a face does not resemble
# Beside the family's, what a face is worth if its person has neither name nor role. A judgement.
OUTSIDERS_WORTH = 0.2
# Faces that an answer must be expected to put right. Lesser questions never run out.
MIN_WORTH = 0.25


def _kind(db: Db) -> ModelKind:
    return ModelKind(meta.get(db, meta.Key.MODELS, ModelKind.FULL))


def _unborn(person: Person, moment: float) -> bool:
    return bool(person.birth_given) and moment < to_seconds(span(person.birth_given or "")[0])


def _tie(question: Question) -> Tie:
    assert question.tie and question.other
    return Tie.between(question.tie, question.person, question.other)


def _pairs(question: Question) -> tuple[tuple[int, int], ...]:
    return question.pairs or ((question.person, question.other or question.person),)


def _standing(person: Person) -> tuple[bool, bool, int]:
    """Of two who are merged, the greater stays."""
    return bool(person.name), person.role_confirmed, person.photos


class Review:
    def __init__(self, catalog: Catalog, browse: Browse, correct: Corrections, social: Social) -> None:
        self._catalog, self._reading = catalog, catalog.reading
        self._browse, self._correct, self._social = browse, correct, social

    def questions(self, first: Sequence[Question] = ()) -> list[Question]:
        """Those that are open, most useful first, after any of `first` that are.

        An answered question is gone at once, before inference has run again.
        """
        shown = {person.id: person for person in self._browse.people()}
        known = {person.id for person in shown.values() if person.name or person.role}

        def worth(question: Question) -> float:
            return question.settles * (1 if question.people & known else OUTSIDERS_WORTH)

        with self._reading() as db:
            stored = (question for question in people.questions(db) if question.settles >= MIN_WORTH)
            asked = [*first, *sorted(stored, key=worth, reverse=True)]
            faces = [question.face for question in asked if question.face is not None]
            undecided = set(assignments.undecided(db, faces))
            denied = {row[:2] for row in corrections.rows(db, Correction.REJECTION, faces)}
            apart = {frozenset(row[:2]) for row in corrections.rows(db, Correction.DIFFERENT)}
            not_roles = {row[:2] for row in corrections.rows(db, Correction.DENIED_ROLE)}
            ties = people.stated_ties(db)

        def is_open(question: Question) -> bool:
            person = question.person
            if question.face is not None:
                return question.face in undecided and (question.face, person) not in denied
            if question.role:
                return not shown[person].role_confirmed and (person, question.role) not in not_roles
            if question.tie:
                return _tie(question) not in ties
            return not any(frozenset(pair) in apart for pair in _pairs(question))

        return [question for question in asked if question.people <= shown.keys() and is_open(question)]

    def count(self) -> int:
        return len(self.questions())

    def answer(self, question: Question, yes: bool) -> Outcome:
        """For a row of siblings, yes joins every pair and no keeps every pair apart."""
        correct, person = self._correct, question.person
        if (face := question.face) is not None:
            return correct.assign([face], person) if yes else correct.reject([face], person)
        if (role := question.role) is not None:
            return correct.role([person], role) if yes else correct.deny_role(person, role)
        if question.tie:
            return correct.tie(_tie(question), yes)
        return self.answer_pairs(question, _pairs(question) if yes else ())

    def answer_pairs(self, question: Question, same: Collection[tuple[int, int]]) -> Outcome:
        """Joins the pairs that are in `same` and keeps the question's other pairs apart, as one step."""
        pairs = _pairs(question)
        with undoable(self._catalog) as step:
            for pair in pairs:
                lesser, greater = sorted(existing(step.db, pair), key=_standing)
                if pair in same:
                    merge_into(step, lesser, greater.id)
                    label = _("Merge {person} into {other}").format(person=lesser.label, other=greater.label)
                else:
                    keep_apart(step.db, *pair)
                    label = _("Keep {first} and {second} apart").format(
                        first=greater.label, second=lesser.label
                    )
            return step.done(label if len(pairs) == 1 else _("Match the children with the adults"))

    def faces_for(self, question: Question) -> dict[int, list[int]]:
        """Each person's faces to show, best first: where faces are compared, those of a like age."""
        from famgui.catalog.embeddings import table_of
        from famgui.inference.teaching import faces_to_show

        asked = [] if question.face is None else [question.face]
        with self._reading() as db:
            counts = {who.id: who.photos for who in people.read(db, question.people) if who.photos}
            owners = assignments.sample(db, counts, 3 * FACES_A_PERSON)
            faces = table_of(db, [*asked, *owners], _kind(db), best_only=True)
        theirs = {
            person: [face for face, owner in owners.items() if owner == person and face not in asked]
            for person in question.people
        }
        beside = dict.fromkeys(theirs, asked)
        if not (asked or question.role or question.tie):
            for one, other in _pairs(question):
                beside[one], beside[other] = theirs[other], theirs[one]
        return {person: faces_to_show(faces, own, beside[person]) for person, own in theirs.items()}

    def likely_division(self, person: int) -> list[int]:
        """The faces that would leave, if this person were two."""
        from famgui.catalog.embeddings import table_of
        from famgui.inference.teaching import likely_division

        with self._reading() as db:
            faces = table_of(db, assignments.of_person(db, person), _kind(db))
        return faces.ids[likely_division(faces)].tolist()

    def suggestions(self, face: int) -> list[Person]:
        """Everyone born by then, by likeness and by who is usually there. Those in the photo come last."""
        import numpy as np

        from famgui.catalog.embeddings import table_of
        from famgui.inference.teaching import resemblance

        everyone = self._browse.people()
        with self._reading() as db:
            if not (found := assignments.by_id(db, [face])):
                return everyone
            beside = assignments.in_photos(db, [found[0].photo])
            if (moment := people.earliest_moment(db, [face])) is not None:
                everyone = [who for who in everyone if not _unborn(who, moment)]
            likely = sorted(everyone, key=lambda who: (not who.name, -who.photos))[:MOST_CANDIDATES]
            owners = assignments.sample(db, {who.id: who.photos for who in likely}, FACES_A_PERSON)
            faces = table_of(db, [face, *owners], _kind(db))
        persons = np.array([owners.get(other, 0) for other in faces.ids.tolist()], np.int64)
        rows = np.flatnonzero(faces.ids == face)
        odds = resemblance(faces, persons, int(rows[0])) if len(rows) else {}
        there = self._social.likely_in(found[0].photo)
        taken = {other.person for other in beside if other.id != face}

        def merit(who: Person) -> float:
            return odds.get(who.id, UNLIKE) + math.log(there.get(who.id, 0) + 0.05)

        return sorted(everyone, key=lambda who: (who.id in taken, -merit(who)))
