"""The review queue, and the hints that make a correction quick."""

import math
from collections.abc import Sequence

from famgui.catalog import assignments, corrections, meta, people
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.dates import span, to_seconds
from famgui.domain.errors import Refused
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.people import ModelKind, Person
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.browse import Browse
from famgui.library.correct import Corrections
from famgui.library.social import Social

# Each likely person is judged by this many of their faces.
FACES_A_PERSON, MOST_CANDIDATES = 40, 300
UNLIKE = -9.0  # log-odds for someone whom a face does not resemble
# Beside the family's, what a face is worth if its person has neither name nor role. A judgement.
OUTSIDERS_WORTH = 0.2


def _kind(db: Db) -> ModelKind:
    return ModelKind(meta.get(db, meta.Key.MODELS, ModelKind.FULL))


def _unborn(person: Person, moment: float) -> bool:
    return bool(person.birth_given) and moment < to_seconds(span(person.birth_given or "")[0])


class Review:
    def __init__(self, catalog: Catalog, browse: Browse, correct: Corrections, social: Social) -> None:
        self._reading, self._browse, self._correct, self._social = catalog.reading, browse, correct, social

    def questions(self, first: Sequence[Question] = ()) -> list[Question]:
        """Those that are open, most useful first, after any of `first` that are.

        An answered question is gone at once, before inference has run again.
        """
        shown = {person.id: person for person in self._browse.people()}
        known = {person.id for person in shown.values() if person.name or person.role}

        def worth(question: Question) -> float:
            return question.settles * (1 if {question.person, question.other} & known else OUTSIDERS_WORTH)

        with self._reading() as db:
            asked = [*first, *sorted(people.questions(db), key=worth, reverse=True)]
            faces = [question.face for question in asked if question.face is not None]
            undecided = set(assignments.undecided(db, faces))
            denied = {row[:2] for row in corrections.rows(db, Correction.REJECTION, faces)}
            apart = {frozenset(row[:2]) for row in corrections.rows(db, Correction.DIFFERENT)}
            not_roles = {row[:2] for row in corrections.rows(db, Correction.DENIED_ROLE)}

        def is_open(question: Question) -> bool:
            person = question.person
            if question.kind is QuestionKind.SAME_PERSON:
                return question.other in shown and frozenset((person, question.other)) not in apart
            if question.kind is QuestionKind.HAS_ROLE:
                return not shown[person].role_confirmed and (person, question.role) not in not_roles
            return question.face in undecided and (question.face, person) not in denied

        return [question for question in asked if question.person in shown and is_open(question)]

    def answer(self, question: Question, yes: bool) -> Outcome:
        correct, person = self._correct, question.person
        if (face := question.face) is not None:
            return correct.assign([face], person) if yes else correct.reject([face], person)
        if (role := question.role) is not None:
            return correct.role([person], role) if yes else correct.deny_role(person, role)
        if not yes:
            return correct.different(person, question.other or person)
        with self._reading() as db:
            pair = people.read(db, [person, question.other or person])
        if len(pair) < 2:
            raise Refused(_("That person is no longer in the library."))
        lesser, greater = sorted(pair, key=lambda who: (bool(who.name), who.role_confirmed, who.photos))
        return correct.merge([lesser.id], greater.id)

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
