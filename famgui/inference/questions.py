"""The review queue: yes-or-no questions, ordered by how many faces an answer is expected to put right."""

from collections.abc import Iterable

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.people import FaceReason
from famgui.domain.roles import Tie
from famgui.inference import energy
from famgui.inference.ages import maturity
from famgui.inference.arrays import best_rows, ratio
from famgui.inference.assignments import Assignments
from famgui.inference.continuity import rows_of
from famgui.inference.groups import Groups, Pairs
from famgui.inference.mixtures import about_mixtures
from famgui.inference.moves import Candidates, merge_chances
from famgui.inference.neighbours import person_candidates

MAX_QUESTIONS = 300
# A question must have this chance of changing something. A face needs little, as it only fills a sheet.
MIN_CHANCE, MIN_MERGE_CHANCE = 0.005, 0.01
# What is left of a merge's chance once the user has dealt with both, and has not merged them. A judgement.
BOTH_CORRECTED = 0.15
# The share of a regular's faces that cannot be recognised, and how little the odds then say of who it is.
UNRECOGNISED, UNRECOGNISED_POWER = 0.03, 0.3
# Standard deviations by which photos must precede an estimated birth to rule a person out.
BIRTH_MARGIN = 2.5
# Standard deviations between two estimated births that make a question absurd.
BIRTH_GAP = 3.0
# From this apparent age on, these mean log-odds of gender are plain to see.
GROWN, PLAIN_GENDER = 16.0, 1.0


def implausible(pairs: Pairs) -> np.ndarray:
    """(pairs,) whether anyone would see at a glance that the two sides are not one person."""
    sides, error = (pairs.one, pairs.two), pairs.features.calibration.age_error
    ours, theirs = (ratio(side.gender, side.size) * (side.mean_maturity > maturity(GROWN)) for side in sides)
    man_and_woman = (ours * theirs < 0) & (np.minimum(np.abs(ours), np.abs(theirs)) > PLAIN_GENDER)
    (born, variance), (other_born, other_variance) = (side.births.estimate(error) for side in sides)
    generations_apart = (born - other_born) ** 2 > BIRTH_GAP**2 * (variance + other_variance)
    return man_and_woman | generations_apart | _before_birth(pairs)


def _before_birth(pairs: Pairs) -> np.ndarray:
    """Whether either side's photos were taken before the other side was born."""
    early = np.zeros(len(pairs), bool)
    sides = (pairs.first, pairs.a, pairs.one), (pairs.second, pairs.b, pairs.two)
    for (groups, seen, _), (others, person, sums) in (sides, sides[::-1]):
        born, variance = sums.births.estimate(pairs.features.calibration.age_error)
        given = others.given_births[person]
        earliest = np.where(
            np.isfinite(given), given - energy.BIRTH_SLACK, born - BIRTH_MARGIN * variance**0.5
        )
        early |= groups.middle_years[seen] < earliest
    return early


def _unrecognised(candidates: Candidates, assigned: Assignments, keep: np.ndarray) -> np.ndarray:
    """The chance of each of those candidates if its face is a regular's, in a photo that is unlike them."""
    rows, posing, out = candidates.pairs.a[keep], candidates.pairs.features.prominence, assigned.labels < 0
    share = min(UNRECOGNISED * posing[~out].sum() / (posing[out].sum() + 1), 0.5)
    weights = candidates.chances[keep] ** UNRECOGNISED_POWER
    return share * ratio(weights, np.bincount(rows, weights)[rows])


def about_faces(candidates: Candidates, assigned: Assignments, person_of: np.ndarray) -> list[Question]:
    """Each doubtful face with its person, or else with its likeliest one. `person_of` follows the groups."""
    pairs = candidates.pairs
    closed = np.isin(
        assigned.reasons, (FaceReason.CONFIRMED, FaceReason.LIKE_STRANGER, FaceReason.LIKE_NOT_A_FACE)
    )
    keep = np.flatnonzero(
        (person_of[pairs.b] != NOBODY) & ~closed[pairs.a] & (pairs.inside | ~implausible(pairs))
    )
    keep = keep[pairs.inside[keep] | (assigned.labels[pairs.a[keep]] < 0)]
    unrecognised = _unrecognised(candidates, assigned, keep)
    best = best_rows(pairs.a[keep], candidates.chances[keep])
    keep, confidence = keep[best], candidates.confidences[keep[best]]
    chance = np.where(pairs.inside[keep], 1 - confidence, np.maximum(confidence, unrecognised[best]))
    # Who a passer-by is matters less to the user.
    settles = chance * (0.3 + 0.7 * pairs.features.prominence[pairs.a[keep]])
    most = np.argsort(-settles, kind="stable")[:MAX_QUESTIONS]
    return [
        Question(
            QuestionKind.IS_PERSON,
            int(person_of[pairs.b[keep[k]]]),
            face=int(pairs.features.faces.ids[pairs.a[keep[k]]]),
            settles=float(settles[k]),
        )
        for k in most[chance[most] > MIN_CHANCE].tolist()
    ]


def about_people(groups: Groups, person_of: np.ndarray, sizes: np.ndarray) -> list[Question]:
    """Pairs of people who may be one. `sizes` counts each group's faces in the whole library."""
    pairs = person_candidates(groups, np.flatnonzero(person_of != NOBODY))
    terms = energy.terms(pairs)
    del terms["corrections"]  # inference may not join two confirmed people, but the user may
    chance = merge_chances(pairs, np.sum(list(terms.values()), axis=0))
    chance *= np.where(groups.owners[pairs.a] != NOBODY, BOTH_CORRECTED, 1)
    keep = (chance > MIN_MERGE_CHANCE) & ~implausible(pairs)
    keep &= energy.refusals(groups, pairs.a, person_of[pairs.b]) < groups.sizes[pairs.a] / 4
    keep &= energy.refusals(groups, pairs.b, person_of[pairs.a]) < groups.sizes[pairs.b] / 4
    settles = chance * np.minimum(sizes[pairs.a], sizes[pairs.b])
    columns = (column[keep].tolist() for column in (person_of[pairs.b], person_of[pairs.a], settles))
    return [
        Question(QuestionKind.SAME_PERSON, person, other, settles=faces)
        for person, other, faces in zip(*columns, strict=True)
    ]


def about_identities(
    candidates: Candidates, assigned: Assignments, persons: np.ndarray, everyone: np.ndarray
) -> list[Question]:
    """`persons` follows the faces that were scored, and `everyone` the whole library."""
    groups = candidates.pairs.second
    person_of, sizes = np.full(len(groups), NOBODY), np.zeros(len(groups))
    person_of[groups.labels[persons != NOBODY]] = persons[persons != NOBODY]
    ids, counts = np.unique(everyone, return_counts=True)
    rows, found = rows_of(ids, person_of)
    sizes[found] = counts[rows]
    mixed = about_mixtures(groups.features.faces, persons, groups.pinned != NOBODY, sizes[groups.labels])
    return about_faces(candidates, assigned, person_of) + about_people(groups, person_of, sizes) + mixed


def queue(questions: Iterable[Question], constraints: Constraints, people: set[int]) -> tuple[Question, ...]:
    """Those that are still open and concern people who exist, most useful first."""
    apart = {frozenset(pair) for pair in constraints.different} | {
        frozenset(tie[1:]) for tie in constraints.ties
    }

    def is_open(question: Question) -> bool:
        person, other, face = question.person, question.other, question.face
        if question.kind is QuestionKind.HAS_ROLE:
            return person not in constraints.roles and (person, question.role) not in constraints.not_roles
        if question.tie and other:
            tie = Tie.between(question.tie, person, other)
            return tie not in constraints.ties and tie not in constraints.not_ties
        if face is None:
            return not any(frozenset(pair) in apart for pair in question.pairs or [(person, other)])
        decided = (
            face in constraints.person_of or face in constraints.strangers or face in constraints.not_faces
        )
        return not decided and (face, person) not in constraints.not_person

    best: dict[tuple[object, ...], Question] = {}
    for question in sorted(questions, key=lambda question: -question.settles):
        if question.people <= people and is_open(question):
            face = None if question.kind is QuestionKind.ONE_PERSON else question.face
            best.setdefault((question.kind, frozenset(question.people), face), question)
    return tuple(best.values())[:MAX_QUESTIONS]
