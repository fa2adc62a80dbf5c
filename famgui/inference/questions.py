"""The review queue: yes-or-no questions, ordered by how many faces an answer is expected to put right."""

from collections.abc import Iterable

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.people import FaceReason, Question, QuestionKind
from famgui.inference import energy
from famgui.inference.arrays import best_rows, ratio, sigmoid
from famgui.inference.groups import Groups, Pairs
from famgui.inference.moves import Options
from famgui.inference.neighbours import person_candidates
from famgui.inference.placement import Placement

MOST_QUESTIONS = 300
# A question must have this chance of changing something.
LEAST_CHANCE, LEAST_MERGE_CHANCE = 0.04, 0.01
# Two groups that were left apart are one person more often than their odds say: the odds are least exact
# where they are extreme. Measured on the even-numbered albums.
MERGE_TEMPER = 0.6
# The share of a regular's faces that cannot be recognised, and how little the odds then say of who it is.
UNRECOGNISED, UNRECOGNISED_TEMPER = 0.03, 0.3
# Standard deviations by which photos must precede an estimated birth to rule a person out.
BIRTH_MARGIN = 2.5


def before_birth(pairs: Pairs) -> np.ndarray:
    """Whether either side's photos were taken before the other side was born."""
    early = np.zeros(len(pairs), bool)
    sides = (pairs.first, pairs.a, pairs.one), (pairs.second, pairs.b, pairs.two)
    for (groups, seen, _), (others, person, tally) in (sides, sides[::-1]):
        born, variance = tally.births.estimate(pairs.cues.calibration.age_error)
        given = others.given_births[person]
        earliest = np.where(
            np.isfinite(given), given - energy.BIRTH_SLACK, born - BIRTH_MARGIN * variance**0.5
        )
        early |= groups.middle_years[seen] < earliest
    return early


def _unrecognised(options: Options, placed: Placement, apt: np.ndarray) -> np.ndarray:
    """The chance of each of those options if its face is a regular's, in a photo that is unlike them."""
    rows, posing, out = options.pairs.a[apt], options.pairs.cues.prominence, placed.labels < 0
    share = min(UNRECOGNISED * posing[~out].sum() / (posing[out].sum() + 1), 0.5)
    weights = options.chances[apt] ** UNRECOGNISED_TEMPER
    return share * ratio(weights, np.bincount(rows, weights)[rows])


def about_faces(options: Options, placed: Placement, person_of: np.ndarray) -> list[Question]:
    """Each doubtful face with its person, or else with its likeliest one. `person_of` follows the groups."""
    pairs = options.pairs
    closed = np.isin(
        placed.reasons, (FaceReason.CONFIRMED, FaceReason.LIKE_STRANGER, FaceReason.LIKE_NOT_A_FACE)
    )
    apt = np.flatnonzero((person_of[pairs.b] != NOBODY) & ~closed[pairs.a] & ~before_birth(pairs))
    apt = apt[pairs.inside[apt] | (placed.labels[pairs.a[apt]] < 0)]
    unrecognised = _unrecognised(options, placed, apt)
    best = best_rows(pairs.a[apt], options.chances[apt])
    apt, confidence = apt[best], options.confidences[apt[best]]
    chance = np.where(pairs.inside[apt], 1 - confidence, np.maximum(confidence, unrecognised[best]))
    # Who a passer-by is matters less to the user.
    settles = chance * (0.3 + 0.7 * pairs.cues.prominence[pairs.a[apt]])
    most = np.argsort(-settles, kind="stable")[:MOST_QUESTIONS]
    return [
        Question(
            QuestionKind.IS_PERSON,
            int(person_of[pairs.b[apt[k]]]),
            face=int(pairs.cues.faces.ids[pairs.a[apt[k]]]),
            settles=float(settles[k]),
        )
        for k in most[chance[most] > LEAST_CHANCE].tolist()
    ]


def about_people(groups: Groups, person_of: np.ndarray, sizes: np.ndarray) -> list[Question]:
    """Pairs of people who may be one. `sizes` counts each group's faces in the whole library."""
    pairs = person_candidates(groups, np.flatnonzero(person_of != NOBODY))
    terms = energy.terms(pairs)
    del terms["corrections"]  # inference may not join two confirmed people, but the user may
    chance = sigmoid(MERGE_TEMPER * np.sum(list(terms.values()), axis=0))
    both_held = groups.owners[pairs.a] != NOBODY
    apt = (chance > np.where(both_held, 0.5, LEAST_MERGE_CHANCE)) & ~before_birth(pairs)
    apt &= energy.refusals(groups, pairs.a, person_of[pairs.b]) < groups.sizes[pairs.a] / 4
    apt &= energy.refusals(groups, pairs.b, person_of[pairs.a]) < groups.sizes[pairs.b] / 4
    settles = chance * np.minimum(sizes[pairs.a], sizes[pairs.b])
    columns = (column[apt].tolist() for column in (person_of[pairs.b], person_of[pairs.a], settles))
    return [
        Question(QuestionKind.SAME_PERSON, person, other, settles=faces)
        for person, other, faces in zip(*columns, strict=True)
    ]


def queue(questions: Iterable[Question], said: Constraints, people: set[int]) -> tuple[Question, ...]:
    """Those that are still open and concern people who exist, most useful first."""
    apart = {frozenset(pair) for pair in said.different} | {frozenset(tie[1:]) for tie in said.ties}

    def is_open(question: Question) -> bool:
        person, face = question.person, question.face
        if question.kind is QuestionKind.SAME_PERSON:
            return question.other in people and frozenset((person, question.other)) not in apart
        if question.kind is QuestionKind.HAS_ROLE:
            return person not in said.roles and (person, question.role) not in said.not_roles
        decided = face in said.person_of or face in said.strangers or face in said.not_faces
        return not decided and (face, person) not in said.not_person

    still_open = (question for question in questions if question.person in people and is_open(question))
    return tuple(sorted(still_open, key=lambda question: -question.settles)[:MOST_QUESTIONS])
