"""The three ways to lower the energy: merge groups, split them, and assign each photo's faces to them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famgui.domain.evidence import NOBODY
from famgui.inference import energy
from famgui.inference.arrays import best_rows, row_dots, sigmoid, totals, unit
from famgui.inference.groups import Groups, Pairs
from famgui.inference.matching import LARGEST_ODDS, match
from famgui.inference.neighbours import face_candidates, merge_candidates

# Above these log-odds a merge need not wait until the two are each other's best.
SURE = 5.0
# A group this many times as large as another hardly changes by taking it in.
HOST_SIZE = 4
MERGE_TURNS = 10
# Merging stops for now once no more than this share of the faces is in groups that would merge.
MERGE_TOLERANCE = 0.002
DIVISION_STEPS = 4
# From this many faces of someone else on, a person is mixed and the user must search through them.
MIXED_FACES = 3
# The mean quality of dim snapshots, and of studio portraits.
POOR_AND_CLEAR = np.array([0.6, 0.85])
# The terms overlap, so a face that is not assigned gets this share of its log-odds. Set by judgement.
UNASSIGNED_SLOPE = 0.6


def caution(pairs: Pairs) -> np.ndarray:
    """(pairs,) the further log-odds that each merge needs, since a mixed person costs more than a split one.

    It grows with the faces at stake and with how poor they are. It is highest where one side never poses
    with anyone, as nothing could then have shown the two to be different people.
    """
    calibration, one, two = pairs.features.calibration, pairs.one, pairs.two
    stake = np.interp(np.minimum(one.size, two.size), (1, MIXED_FACES), (0, 1))
    alone = np.exp(-np.minimum(one.in_company, two.in_company))
    poor = np.interp((one.clarity + two.clarity) / 2, calibration.clarity(POOR_AND_CLEAR), (1, 0))
    return (
        stake * poor * (calibration.poor_caution + calibration.alone_caution * alone) * ~pairs.like_exemplar
    )


def merge_chances(pairs: Pairs, odds: np.ndarray) -> np.ndarray:
    """(pairs,) how often two people who were left apart with those `odds` by the energy are one."""
    calibration = pairs.features.calibration
    return sigmoid(
        calibration.apart_bias + calibration.apart_slope * odds + calibration.apart_caution * caution(pairs)
    )


def merge(
    groups: Groups, turn: int = 0, active: np.ndarray | None = None, shown: np.ndarray | None = None
) -> Groups:
    """Joins groups two at a time, best first.

    With `active`, only those that hold one of these rows. `shown` (faces,) masks those that the user
    already sees as someone's: two such people are joined only on clear evidence.
    """
    least, unsettled = groups.features.calibration.min_merge_odds, np.ones(len(groups.features), bool)
    for step in range(MERGE_TURNS):
        pairs = merge_candidates(groups, turn + step, groups.total(unsettled) > 0)
        if active is not None:
            touched = groups.labels[active]
            pairs = pairs.chosen(np.isin(pairs.a, touched) | np.isin(pairs.b, touched))
        odds = energy.odds(pairs)
        odds[odds > least] -= caution(pairs.chosen(odds > least))
        if shown is not None:
            is_person = groups.total(shown) > 0
            odds[is_person[pairs.a] & is_person[pairs.b] & (odds < SURE / 2)] = -np.inf
        a, b = _best_first(pairs, odds)
        good = pairs.chosen(odds > least)
        unsettled = np.isin(groups.labels, np.append(good.a, good.b))
        merging_faces = groups.sizes[good.a].sum()
        if merging_faces:
            into = np.arange(len(groups))
            into[a] = b
            groups = groups.regrouped(into[groups.labels])
        if merging_faces <= MERGE_TOLERANCE * len(groups.features):
            break
    return groups


def _best_first(pairs: Pairs, odds: np.ndarray) -> np.ndarray:
    """Each group takes part in one merge, except that a large one may take in several small ones at once."""
    good = np.flatnonzero(odds > pairs.features.calibration.min_merge_odds)
    good = good[np.argsort(-odds[good], kind="stable")]
    small = pairs.first.sizes[pairs.a] * HOST_SIZE <= pairs.first.sizes[pairs.b]
    guests: set[int] = set()
    hosts: set[int] = set()
    considered: set[int] = set()
    chosen = []
    columns = (column[good].tolist() for column in (pairs.a, pairs.b, odds > SURE, small))
    for a, b, sure, is_small in zip(*columns, strict=True):
        free = a not in guests and b not in guests and a not in hosts and (is_small or b not in hosts)
        best = a not in considered and (is_small or b not in considered)
        if free and (sure or best):
            guests.add(a)
            hosts.add(b)
            chosen.append((a, b))
        considered.update((a, b))
    return np.array(chosen, np.int64).reshape(-1, 2).T


def divisions(groups: Groups, steps: int = DIVISION_STEPS) -> np.ndarray:
    """(faces,) a mask of one side of the likeliest division of each group in two, by 2-means."""
    embeddings, labels, rows = groups.features.embeddings, groups.labels, np.arange(len(groups.features))
    weight = groups.features.clarity
    means = groups.embeddings / groups.total(weight).astype(np.float32)[:, None]
    # Each group's first principal axis, by power iteration from its most typical face.
    axes = embeddings[groups.most_typical()]
    for _ in range(steps):
        along = row_dots(embeddings, rows, axes, labels) - weight * np.einsum("ij,ij->i", means, axes)[labels]
        axes = unit(totals(labels, embeddings, len(groups), along))
    side = along > 0
    for _ in range(steps // 2):
        halves = unit(totals(2 * labels + side, embeddings, 2 * len(groups)))
        side = row_dots(embeddings, rows, halves[1::2] - halves[::2], labels) > 0
    return side


def split(groups: Groups) -> Groups:
    """Divides each group whose halves would not be merged. Confirmed faces stay together."""
    side, pinned = divisions(groups), groups.pinned != NOBODY
    # The side with most of the confirmed faces stays, or else the larger.
    votes = np.where(side, 1, -1) * np.where(pinned, len(pinned), 1)
    leaving = (side != (groups.total(votes) > 0)[groups.labels]) & ~pinned
    divided = np.flatnonzero(groups.total(leaving) > 1)
    leaving &= np.isin(groups.labels, divided)
    halves = groups.regrouped(np.where(leaving, groups.labels + len(groups), groups.labels))
    pairs = Pairs(halves, len(groups) + np.arange(len(divided)), halves, divided)
    calibration = groups.features.calibration
    parted = energy.odds(pairs) - caution(pairs) < calibration.min_merge_odds - calibration.split_margin
    if not parted.any():
        return groups
    return groups.regrouped(np.where(np.isin(groups.labels, divided[parted]), halves.labels, groups.labels))


@dataclass(frozen=True, eq=False)
class Candidates:
    """The groups that faces might belong to. `pairs.a` are rows, and each array is (pairs,)."""

    pairs: Pairs
    terms: dict[str, np.ndarray]
    odds: np.ndarray  # for each face on its own
    chances: np.ndarray  # given the other faces in its photo

    @cached_property
    def matched_odds(self) -> np.ndarray:
        chances = np.clip(self.chances, 1e-6, 1 - 1e-6)
        return np.log(chances / (1 - chances))

    @cached_property
    def leads(self) -> np.ndarray:
        """By how much the face is more like the candidate than like any group but its own."""
        pairs, rival = self.pairs, np.zeros(len(self.pairs.features))
        np.maximum.at(rival, pairs.a, np.where(pairs.inside, 0, pairs.similarity))
        return (pairs.similarity - rival[pairs.a]) / pairs.features.calibration.same

    @cached_property
    def confidences(self) -> np.ndarray:
        """How often such a candidate is right. The terms overlap, so `chances` are too extreme."""
        calibration, odds = self.pairs.features.calibration, self.matched_odds
        inside = (
            calibration.assigned_bias
            + calibration.assigned_slope * odds
            + calibration.assigned_lead * self.leads
        )
        inside += calibration.assigned_quality * self.pairs.features.faces.quality[self.pairs.a]
        assigned = self.pairs.inside & (odds > 0)
        return sigmoid(np.where(assigned, np.maximum(inside, 0), UNASSIGNED_SLOPE * odds))

    @property
    def best(self) -> np.ndarray:
        """The likeliest candidate of each face that has any."""
        return best_rows(self.pairs.a, self.chances)


def score_faces(singles: Groups, groups: Groups, which: np.ndarray) -> Candidates:
    """Matches each frame's faces to groups. The mask `which` (faces,) must cover whole photos."""
    features, pairs = groups.features, face_candidates(singles, groups, np.flatnonzero(which))
    terms = energy.terms(pairs)
    odds = np.sum(list(terms.values()), axis=0)
    # `match` caps large odds. Lowering all of a face's odds together keeps their differences.
    excess = np.zeros(len(features))
    np.maximum.at(excess, pairs.a, odds - LARGEST_ODDS / 2)
    moderate = odds - excess[pairs.a]
    # A person has one slot in a frame. It is gone if a confirmed face has it, and a face that plainly
    # matches another (a mirror, a collage) may take an extra one at a cost.
    pinned = groups.pinned != NOBODY
    slots = features.frames[pairs.a] * len(groups) + pairs.b
    taken = np.isin(slots, (features.frames * len(groups) + groups.labels)[pinned])
    own_slot = -1 - np.arange(len(pairs))
    extra = np.flatnonzero(~pinned[pairs.a] & (features.mate_cosine[pairs.a] > features.calibration.closest))
    chances = match(
        np.concatenate([pairs.a, pairs.a[extra]]),
        np.concatenate([np.where(pinned[pairs.a], own_slot, slots), own_slot[extra] - len(pairs)]),
        np.concatenate(
            [
                np.where(taken & ~pinned[pairs.a], -np.inf, moderate),
                moderate[extra] - features.meeting_costs[pairs.a[extra]],
            ]
        ),
    )
    return Candidates(pairs, terms, odds, pairs.total(np.append(np.arange(len(pairs)), extra), chances))


def assign(candidates: Candidates, movable: np.ndarray, least: float) -> Groups:
    """Puts each face of the mask `movable` (faces,) in its likeliest group if its chance exceeds `least`.

    Any other of them becomes a group of one.
    """
    groups, best = candidates.pairs.second, candidates.best
    best = best[candidates.chances[best] > least]
    labels = len(groups) + np.arange(len(groups.features))
    alone = groups.sizes[groups.labels] == 1
    labels[alone] = groups.labels[alone]
    labels[candidates.pairs.a[best]] = candidates.pairs.b[best]
    return groups.regrouped(np.where(movable & (groups.pinned == NOBODY), labels, groups.labels))
