"""The review queue, and the hints that make a correction quick.

This is a door: the hints import NumPy when they are first asked for, so that listing questions does not.
"""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from famgui.catalog import assignments, corrections, meta, people
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.domain.agenda import MIN_WORTH, SHEET_FACES, SURE, Agenda, Ask, Division, arrange, identity
from famgui.domain.dates import span, to_seconds
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.people import ModelKind, Person, humans
from famgui.domain.reports import Outcome
from famgui.domain.roles import Tie
from famgui.i18n import _, ngettext
from famgui.library.browse.browse import Browse
from famgui.library.correct import Corrections
from famgui.library.correct.common import existing_people
from famgui.library.correct.merging import keep_apart, merge_into
from famgui.library.correct.sheets import check_faces
from famgui.library.family_file.disagreements import Disagreements
from famgui.library.history.history import Step, undoable
from famgui.library.social.social import Social

# Each likely person is judged by this many of their faces.
FACES_A_PERSON, MOST_CANDIDATES = 40, 300
UNLIKE = -9.0  # log-odds for someone whom a face does not resemble
# Beside the family's, what a face is worth if its person has neither name nor role. A judgement.
OUTSIDERS_WORTH = 0.2
# Two people who may be one get a screen of their own once this many faces are at stake. A judgement.
OWN_SCREEN_FACES = 5
CERTAIN = 0.98  # a held face with this confidence is not worth a look


class SureGuesses(NamedTuple):
    faces: list[int]
    errors: float  # how many of them are expected to be wrong

    @property
    def warning(self) -> str:
        count = round(self.errors)
        text = ngettext(
            "Expect about {count} of them to be wrong.", "Expect about {count} of them to be wrong.", count
        )
        return text.format(count=count) if count else _("Most likely none of them is wrong.")


def _kind(db: Db) -> ModelKind:
    return ModelKind(meta.get(db, meta.Key.MODELS, ModelKind.FULL))


def _unborn(person: Person, moment: float) -> bool:
    return bool(person.birth_given) and moment < to_seconds(span(person.birth_given or "")[0])


def _tie(question: Question) -> Tie:
    assert question.tie and question.other
    return Tie.between(question.tie, question.person, question.other)


def _pairs(question: Question) -> tuple[tuple[int, int], ...]:
    return question.pairs or ((question.person, question.other or question.person),)


def _merge_rank(person: Person) -> tuple[bool, bool, int]:
    """Of two who are merged, the one of higher rank stays."""
    return bool(person.name), person.role_confirmed, person.photos


def _settle_pairs(step: Step, same: Mapping[tuple[int, int], bool]) -> None:
    """Joins or keeps apart each pair of people. Someone may be in several pairs."""
    for pair in (pair for pair, is_one in same.items() if not is_one):
        keep_apart(step.db, *pair)
    now = {person: person for person in chain(*same)}
    for first, second in (pair for pair, is_one in same.items() if is_one):
        if now[first] != now[second]:
            lesser, greater = sorted(existing_people(step.db, (now[first], now[second])), key=_merge_rank)
            merge_into(step, lesser, greater.id)
            now = {was: greater.id if who == lesser.id else who for was, who in now.items()}


def _about_held(db: Db, shown: Mapping[int, Person]) -> list[Question]:
    """Inference takes a held portrait as given and so never asks about it, though it is only a guess."""
    covers = [who.cover for who in shown.values() if who.cover and who.photos > 1]
    held = [row[0] for row in corrections.rows(db, Correction.FACE_LABEL, covers) if row[1] == Label.HELD]
    return [
        Question(QuestionKind.IS_PERSON, person, face=face, settles=min(1 - confidence, 0.5))
        for face, person, confidence in assignments.guessed(db, held)
        if confidence < CERTAIN
    ]


def _greater_first(shown: Mapping[int, Person], question: Question) -> Question:
    if question.kind is not QuestionKind.SAME_PERSON or not question.people <= shown.keys():
        return question
    other, person = sorted((question.other or 0, question.person), key=lambda who: _merge_rank(shown[who]))
    return replace(question, person=person, other=other)


def _is_long_shot(shown: Mapping[int, Person], question: Question) -> bool:
    """Whether it offers someone nameless, who is more likely another person, with little at stake."""
    if question.kind is not QuestionKind.SAME_PERSON or (other := shown[question.other or 0]).name:
        return False
    return MIN_WORTH <= question.settles < min(other.photos / 2, OWN_SCREEN_FACES)


def _worth(shown: Mapping[int, Person], question: Question) -> float:
    known = any(
        shown[who].name or shown[who].role or shown[who].is_pet for who in question.people & shown.keys()
    )
    return question.settles * (1 if known else OUTSIDERS_WORTH)


class Review:
    def __init__(self, catalog: Catalog, browse: Browse, correct: Corrections, social: Social) -> None:
        self._catalog, self._reading = catalog, catalog.reading
        self._browse, self._correct, self._social = browse, correct, social

    def questions(self, first: Sequence[Question] = ()) -> list[Question]:
        """One by one, those that are open, most useful first, after any of `first` that are."""
        shown = {person.id: person for person in self._browse.people()}
        with self._reading() as db:
            stored = [question for question in people.questions(db) if question.settles >= MIN_WORTH]
        return self._open([*first, *sorted(stored, key=partial(_worth, shown), reverse=True)], shown)

    def agenda(
        self, first: Sequence[Ask] = (), skipped: Callable[[Question], bool] = lambda question: False
    ) -> Agenda:
        """The open questions, with those about faces on sheets, after what is still open of `first`."""
        shown = {person.id: person for person in self._browse.people()}
        with self._reading() as db:
            stored = [_greater_first(shown, question) for question in people.questions(db)]
            stored += _about_held(db, shown)
            now = assignments.guessed(db, [question.face for question in stored if question.face])
        earlier = [question for ask in first for question in ask.questions]
        is_open = {question for question in self._open(earlier + stored, shown) if not skipped(question)}
        kept: list[Ask] = []
        asked: set[Hashable] = set()
        for ask in first:
            if left := tuple(q for q in ask.questions if q in is_open and identity(q) not in asked):
                kept.append(replace(ask, questions=left))
                asked.update(identity(question) for question in left)
        fresh = [question for question in stored if question in is_open and identity(question) not in asked]
        faces = sum(person.photos for person in shown.values())
        doubles = {question for question in fresh if _is_long_shot(shown, question)}
        theirs, pets = {row[:2] for row in now}, {who.id for who in shown.values() if who.is_pet}
        pressing, rest = arrange(fresh, partial(_worth, shown), theirs, doubles, faces, pets)
        return Agenda(kept + pressing, rest)

    def _open(self, asked: list[Question], shown: Mapping[int, Person]) -> list[Question]:
        """An answered question is gone at once, before inference has run again."""
        with self._reading() as db:
            faces = [question.face for question in asked if question.face is not None]
            undecided = set(assignments.undecided(db, faces))
            theirs = {row[:2] for row in assignments.guessed(db, faces)}
            denied = {row[:2] for row in corrections.rows(db, Correction.REJECTION, faces)}
            apart = {frozenset(row[:2]) for row in corrections.rows(db, Correction.DIFFERENT)}
            not_roles = {row[:2] for row in corrections.rows(db, Correction.DENIED_ROLE)}
            ties = people.stated_ties(db)

        def is_open(question: Question) -> bool:
            person = question.person
            if question.kind is QuestionKind.ONE_PERSON:
                return (question.face, person) in theirs
            if question.face is not None:
                return question.face in undecided and (question.face, person) not in denied
            if question.role:
                return not shown[person].role_confirmed and (person, question.role) not in not_roles
            if question.tie:
                return _tie(question) not in ties
            return not any(frozenset(pair) in apart for pair in _pairs(question))

        return [question for question in asked if question.people <= shown.keys() and is_open(question)]

    def count(self) -> int:
        """Of the questions and sheets that matter, and of where a relative says otherwise."""
        return len(self.agenda().pressing) + len(Disagreements(self._catalog).open())

    def answer(self, question: Question, yes: bool) -> Outcome:
        """For a row of siblings, yes joins every pair and no keeps every pair apart."""
        correct, person = self._correct, question.person
        if question.kind is QuestionKind.ONE_PERSON:
            rows = self.division(question).shown()
            return self.answer_division(question, yes, rows, rows.staying + rows.leaving)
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
            lesser, greater = sorted(existing_people(step.db, pairs[0]), key=_merge_rank)
            _settle_pairs(step, {pair: pair in same for pair in pairs})
            if len(pairs) > 1:
                return step.done(_("Match the children with the adults"))
            if pairs[0] in same:
                return step.done(
                    _("Merge {person} into {other}").format(person=lesser.label, other=greater.label)
                )
            return step.done(
                _("Keep {first} and {second} apart").format(first=greater.label, second=lesser.label)
            )

    def answer_sheet(
        self,
        faces: Mapping[int, Collection[int]],
        ticked: Collection[int],
        doubles: Mapping[tuple[int, int], bool],
    ) -> Outcome:
        """As `Corrections.check`. `doubles` says of each pair of people whether they are one."""
        if not doubles:
            return self._correct.check(faces, ticked)
        with undoable(self._catalog) as step:
            existing_people(step.db, chain(faces, *doubles))
            for person, theirs in faces.items():
                check_faces(step, person, theirs, ticked)
            _settle_pairs(step, doubles)
            return step.done(_("Check a sheet of faces"))

    def answer_division(
        self, question: Question, same: bool, rows: Division, ticked: Collection[int]
    ) -> Outcome:
        """`rows` are the faces that the user saw. One that is not `ticked` is not its row's person."""
        if same:
            return self._correct.check({question.person: rows.staying + rows.leaving}, ticked)
        unseen = [face for face in self.division(question).leaving if face not in rows.staying + rows.leaving]
        return self._correct.divide(question.person, rows, ticked, unseen)

    def division(self, question: Question) -> Division:
        """The two people whom the question's person may be. A face that the user bound to them stays."""
        from famgui.catalog.embeddings import table_of
        from famgui.inference.mixtures import division

        with self._reading() as db:
            faces = table_of(db, assignments.of_person(db, question.person), _kind(db))
            free = set(assignments.guessed_as(db, question.person))
        if question.face is None or question.face not in faces.ids:
            return Division(faces.ids.tolist(), [])
        unlike, like = division(faces, question.face)
        return Division(
            unlike + [face for face in like if face not in free], [face for face in like if face in free]
        )

    def going_with(self, moved: Collection[int], former: int) -> list[int]:
        """The guessed faces of `former` that seem to belong with those that the user moved away from them."""
        import numpy as np

        from famgui.catalog.embeddings import table_of
        from famgui.inference.teaching import followers
        from famgui.library.pets import hints

        with self._reading() as db:
            if former in people.pets(db):
                is_theirs = any(face.person == former for face in assignments.by_id(db, moved))
                return [] if is_theirs else hints.going_with(db, moved, former)[:SHEET_FACES]
            theirs = assignments.of_person(db, former)
            guessed = set(assignments.undecided(db, theirs))
            now = people.read(db, {face.person for face in assignments.by_id(db, moved) if face.person})
            joined = assignments.sample(db, {who.id: who.photos for who in now}, FACES_A_PERSON)
            faces = table_of(db, {*moved, *theirs, *joined}, _kind(db))
        if any(who.id == former for who in now):
            return []
        sets = moved, joined.keys() - moved, guessed, set(theirs) - guessed
        rows = followers(faces, *(np.flatnonzero(np.isin(faces.ids, list(ids))) for ids in sets))
        likeness = faces.embeddings[rows] @ faces.embeddings[np.isin(faces.ids, list(moved))].sum(0)
        return faces.ids[rows[np.argsort(-likeness, kind="stable")[:SHEET_FACES]]].tolist()

    def sure_among(self, faces: Iterable[int]) -> SureGuesses:
        with self._reading() as db:
            sure = {face: chance for face, _who, chance in assignments.guessed(db, faces) if chance > SURE}
        return SureGuesses(list(sure), len(sure) - sum(sure.values()))

    def faces_for(self, question: Question) -> dict[int, list[int]]:
        """Each person's faces to show, best first: where faces are compared, those of a like age."""
        from famgui.catalog.embeddings import table_of
        from famgui.inference.teaching import faces_to_show
        from famgui.library.pets import hints

        asked = [] if question.face is None else [question.face]
        with self._reading() as db:
            concerned = people.read(db, question.people)
            if any(who.is_pet for who in concerned):
                return {who.id: hints.typical_faces(db, who, asked) for who in concerned}
            counts = {who.id: who.photos for who in concerned if who.photos}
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
        from famgui.library.pets import hints

        with self._reading() as db:
            if person in people.pets(db):
                return hints.likely_division(db, person)
            faces = table_of(db, assignments.of_person(db, person), _kind(db))
        return faces.ids[likely_division(faces)].tolist()

    def suggestions(self, face: int) -> list[Person]:
        """Everyone born by then, by likeness and by who is usually there. Those in the photo come last."""
        import numpy as np

        from famgui.catalog.embeddings import table_of
        from famgui.inference.teaching import resemblance
        from famgui.library.pets import hints

        everyone = self._browse.people()
        with self._reading() as db:
            if not (found := assignments.by_id(db, [face])):
                return everyone
            beside = assignments.in_photos(db, [found[0].photo])
            if (moment := people.earliest_moment(db, [face])) is not None:
                everyone = [who for who in everyone if not _unborn(who, moment)]
            taken = {other.person for other in beside if other.id != face}
            if found[0].kind.is_animal:
                pets = hints.likely_pets(db, face, (who for who in everyone if who.is_pet))
                return sorted(pets, key=lambda pet: pet.id in taken) + humans(everyone)
            likely = sorted(everyone, key=lambda who: (not who.name, -who.photos))[:MOST_CANDIDATES]
            owners = assignments.sample(db, {who.id: who.photos for who in likely}, FACES_A_PERSON)
            faces = table_of(db, [face, *owners], _kind(db))
        persons = np.array([owners.get(other, 0) for other in faces.ids.tolist()], np.int64)
        rows = np.flatnonzero(faces.ids == face)
        odds = resemblance(faces, persons, int(rows[0])) if len(rows) else {}
        there = self._social.likely_in(found[0].photo)

        def merit(who: Person) -> float:
            return odds.get(who.id, UNLIKE) + math.log(there.get(who.id, 0) + 0.05)

        return sorted(everyone, key=lambda who: (who.is_pet, who.id in taken, -merit(who)))
