"""A user who answers Review's questions from an album's labels."""

from dataclasses import replace

import numpy as np

from famgui.domain.evidence import Constraints, FaceTable, Guesses
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.roles import Tie
from famgui.inference import joint
from famgui.inference.family.weights import Weights
from famgui.inference.mixtures import division
from famgui.inference.updating import update
from resources.training.family_examples import Example
from tests.support.scoring import numbered


def is_true(question: Question, example: Example, persons: np.ndarray) -> bool | None:
    """None where the labels do not say."""
    who = {person: example.true_person(persons, person) for person in question.people}
    if question.kind is QuestionKind.ONE_PERSON:
        halves = (
            np.isin(example.album.faces.ids, half) for half in _halves(question, example.album.faces, persons)
        )
        return len({example.true_person(half, True) for half in halves}) == 1
    if question.face is not None:
        return example.who[example.album.faces.ids == question.face][0] == who[question.person]
    if question.role:
        role = dict(zip(example.album.who, example.album.roles, strict=True)).get(who[question.person])
        return role == question.role if role else None
    if question.tie:
        return who[question.person] in example.parents.get(who[question.other], ())
    return None if question.pairs else who[question.person] == who[question.other]


def _halves(question: Question, faces: FaceTable, persons: np.ndarray) -> tuple[list[int], list[int]]:
    return division(faces.take(np.flatnonzero(persons == question.person)), question.face)


def answered(example: Example, weights: Weights, guesses: Guesses, answers: int) -> Guesses:
    """After a user answers Review's first questions from the truth."""
    faces, constraints, guesses = example.album.faces, Constraints(), numbered(guesses)
    for _ in range(answers):
        truths = ((question, is_true(question, example, guesses.persons)) for question in guesses.questions)
        question, yes = next((pair for pair in truths if pair[1] is not None), (None, None))
        if question is None:
            break
        constraints, changed = _with_answer(constraints, guesses, faces, question, yes)
        identities = update(faces, constraints, guesses, changed)
        found = joint.with_family(faces, constraints, identities, guesses.persons, weights, shown=guesses)
        guesses = numbered(found, max([*guesses.people, *constraints.person_of.values()]))
    return replace(guesses, ties=dict.fromkeys(constraints.ties, 1.0) | guesses.ties)


def _with_answer(
    old: Constraints, guesses: Guesses, faces: FaceTable, question: Question, yes: bool
) -> tuple[Constraints, np.ndarray]:
    """What the library would store, and the rows that it would mark as changed."""
    person, other, face, ids = question.person, question.other, question.face, faces.ids
    anchors = {guesses.people[who].cover: who for who in question.people if guesses.people[who].cover != face}
    new = replace(old, person_of={**anchors, **old.person_of})
    changed = np.flatnonzero(ids == face)
    if question.kind is QuestionKind.ONE_PERSON:
        staying, leaving = _halves(question, faces, guesses.persons)
        theirs = person if yes else max(*guesses.people, *new.person_of.values()) + 1
        change = {"person_of": dict.fromkeys(staying, person) | dict.fromkeys(leaving, theirs)}
        changed = np.flatnonzero(guesses.persons == person)
    elif face is not None:
        change = {"person_of": {**new.person_of, face: person}} if yes else {"not_person": {(face, person)}}
    elif question.role:
        change = {"roles": {person: question.role}} if yes else {"not_roles": {(person, question.role)}}
    elif question.tie:
        change = {"ties" if yes else "not_ties": {Tie.between(question.tie, person, other)}}
    elif yes:
        changed = np.flatnonzero(guesses.persons == other)
        change = {"person_of": dict.fromkeys(ids[changed].tolist(), person)}
        ties = {Tie.between(t.kind, *(person if who == other else who for who in t[1:])) for t in new.ties}
        new = replace(new, ties={tie for tie in ties if tie.first != tie.second})
    else:
        change = {"different": {(person, other)}}
    return replace(new, **{name: getattr(new, name) | value for name, value in change.items()}), changed
