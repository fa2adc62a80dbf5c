"""People who may be two: the likeliest division of each one's faces, and the chance that it is real."""

from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.domain.guesses import Question, QuestionKind
from famgui.inference import energy, moves
from famgui.inference.arrays import dense, sigmoid, spaced
from famgui.inference.features import FaceFeatures
from famgui.inference.groups import Groups, Pairs

SAMPLE = 60  # faces that stand for a person
DIVISION_STEPS = 12
LARGE_HALF = 10  # faces, beyond which a half's size says no more
# Log-odds of two people, for each column of `Halves.evidence`. benchmarks/mixtures.py fits them.
WEIGHTS = np.array([0.16, -0.35, -0.09, 1.46])
MIN_CHANCE = 0.1


class Halves(NamedTuple):
    """Each pair is one person's smaller half and their larger. Both have at least two faces."""

    pairs: Pairs
    rows: np.ndarray  # (sampled faces,) in the table that was divided

    @classmethod
    def of(cls, faces: FaceTable, persons: np.ndarray) -> "Halves":
        """`persons` is (faces,), and has someone."""
        rows = np.flatnonzero(persons != NOBODY)
        rows = rows[spaced(dense(persons[rows]), SAMPLE)]
        groups = Groups.singles(FaceFeatures(faces.take(rows), Constraints())).regrouped(persons[rows])
        side = moves.divisions(groups, DIVISION_STEPS)
        smaller = side != (2 * groups.total(side) > groups.sizes)[groups.labels]
        divided = np.flatnonzero(groups.total(smaller) > 1)
        smaller &= np.isin(groups.labels, divided)
        halves = groups.regrouped(groups.labels + len(groups) * smaller)
        return cls(Pairs(halves, len(groups) + np.arange(len(divided)), halves, divided), rows)

    def evidence(self) -> np.ndarray:
        """(pairs, 4): a constant, the odds of one person, the smaller half's size, and its share."""
        pairs = self.pairs
        odds, small = np.clip(energy.odds(pairs), -20, 20), pairs.one.size
        size, share = np.log(np.minimum(small, LARGE_HALF)), np.log(small / pairs.two.size)
        return np.column_stack([np.ones(len(pairs)), odds, size, share])


def about_mixtures(
    faces: FaceTable, persons: np.ndarray, bound: np.ndarray, sizes: np.ndarray
) -> list[Question]:
    """The arrays are (faces,): each one's person, whether the user bound it to them, and their faces in all.

    Someone with a bound face in each half is not asked about, since the user has said that both are them.
    """
    if not (persons != NOBODY).any():
        return []
    pairs, rows = halves = Halves.of(faces, persons)
    if not len(pairs):
        return []
    groups, chances = pairs.first, sigmoid(halves.evidence() @ WEIGHTS)
    is_bound = groups.total(bound[rows]) > 0
    asked = rows[groups.most_typical()[np.where(is_bound[pairs.a], pairs.b, pairs.a)]]
    settles = chances * sizes[asked] * pairs.one.size / (pairs.one.size + pairs.two.size)
    keep = (chances > MIN_CHANCE) & ~(is_bound[pairs.a] & is_bound[pairs.b])
    return [
        Question(QuestionKind.ONE_PERSON, int(persons[row]), face=int(faces.ids[row]), settles=gain)
        for row, gain in zip(asked[keep].tolist(), settles[keep].tolist(), strict=True)
    ]


def division(faces: FaceTable, face: int) -> tuple[list[int], list[int]]:
    """One person's face ids in two: those unlike `face`, and those like it. The plainest come first."""
    groups = Groups.singles(FaceFeatures(faces, Constraints())).regrouped(np.zeros(len(faces), int))
    side = moves.divisions(groups, DIVISION_STEPS)
    side = side == side[faces.ids == face]
    if side.all():
        side = faces.ids == face
    halves = groups.regrouped(side)
    leaning = groups.features.embeddings @ (halves.directions[-1] - halves.directions[0])
    leaning[faces.ids == face] = np.inf
    order = np.argsort(leaning, kind="stable")
    return faces.ids[order[~side[order]]].tolist(), faces.ids[order[side[order]][::-1]].tolist()
