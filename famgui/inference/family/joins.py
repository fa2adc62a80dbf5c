"""The feedback from the tree into identity: two groups with one place in it who never meet are one person.

That joins a child to their adult self where the years between are missing, and a face seen once to its owner.
"""

from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import NOBODY
from famgui.inference import energy
from famgui.inference.ages import maturity
from famgui.inference.anchors import corrected_people
from famgui.inference.arrays import sigmoid, totals, unit
from famgui.inference.family.households import Households
from famgui.inference.family.members import Members
from famgui.inference.family.scores import Features
from famgui.inference.family.sightings import min_chance
from famgui.inference.family.weights import Weights
from famgui.inference.groups import Pairs
from famgui.inference.questions import implausible

# Log-odds, by judgement: a stranger among someone's faces is worse than one beside the family.
JOIN_CAUTION = 0.7
LIKE_AGE = 0.7  # on the scale of `maturity`


class Joins(NamedTuple):
    """Proposals that two members are one person. Each array is (proposals,); `larger` has more faces."""

    smaller: np.ndarray
    larger: np.ndarray
    chances: np.ndarray


def proposals(members: Members) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of members who are never on screen together, and whom neither age nor gender rules out."""
    people = members.people
    rank = np.lexsort((members.indices, people.sizes[members.indices])).argsort()
    smaller, larger = np.nonzero((rank[:, None] < rank) & (members.frames_together == 0))
    keep = ~implausible(_pairs(members, smaller, larger))
    given = np.isin(members.ids, list(people.constraints.births))
    born = people.births[0][members.indices]
    for one, other in ((smaller, larger), (larger, smaller)):
        keep &= ~(given[one] & (people.sampled.middle_years[members.indices[other]] < born[one] - 1))
    return smaller[keep], larger[keep]


def _pairs(members: Members, smaller: np.ndarray, larger: np.ndarray) -> Pairs:
    groups = members.people.sampled
    return Pairs(groups, members.indices[smaller], groups, members.indices[larger])


def join_features(households: Households, smaller: np.ndarray, larger: np.ndarray) -> Features:
    """Each is (proposals,)."""
    members, trees, pair = households.members, households.trees, (smaller, larger)
    known = members.people.calibration
    others = ~np.eye(len(members), dtype=bool)
    cosines = np.where(others, cosines_at_like_ages(members), -1) / known.stranger_spread

    def lead(of: np.ndarray, over: np.ndarray, among: np.ndarray) -> np.ndarray:
        """How much more `of` resembles `over` than it does anyone else in the mask (proposals, members)."""
        among = among & others[over] & ~members.seen_once
        return np.clip(cosines[of, over] - np.where(among, cosines[of], -1).max(1, initial=0), -2, 2)

    met = members.frames_together > 0
    stage = maturity(members.age)
    male = members.male
    gaps, variances = members.line.gaps[pair], members.line.gap_variances[pair] + 4
    siblings = trees.mean(trees.are_siblings)
    # Two groups of one parent look like two partners of the other.
    partners = trees.mean(trees.are_partners)
    unattached = others * (1 - trees.mean(np.max(trees.is_parent, axis=1)))
    same_gender = np.outer(male, male) + np.outer(1 - male, 1 - male)
    rivals = np.minimum(partners @ (met * unattached), 1) * same_gender
    regulars = others & ~members.seen_once & ~members.seen_once[:, None]
    usual = (cosines[regulars].sum() + 2) / (regulars.sum() + 1)
    own = {
        "bias": 1.0,
        "identity odds": np.clip(energy.odds(_pairs(members, *pair)), -10, 3) / 3,
        "lead over others": lead(smaller, larger, ~met[smaller]),
        "gap in age": np.minimum(np.abs(stage[smaller] - stage[larger]), 1.5),
        "same gender": same_gender[pair],
        "seen once among strangers": members.seen_once[smaller] * np.log1p(members.strangers),
        "seen once": members.seen_once[smaller],
    }
    from_the_tree = {
        "gap in birth": np.minimum(np.abs(gaps) / np.sqrt(variances), 4),
        "same parents": siblings[pair],
        "same partner": np.maximum(rivals, rivals.T)[pair],
    }
    # Where everyone is photographed alone there is no tree to go by, only how alike they all are.
    alone = not (met & others).any()
    among_portraits = own | {"usual cosine": np.clip(usual, 0, 3)}
    features = {name: values * (not alone) for name, values in (own | from_the_tree).items()}
    return features | {f"{name}, all alone": values * alone for name, values in among_portraits.items()}


def cosines_at_like_ages(members: Members) -> np.ndarray:
    """(members, members) between mean embeddings in which each side's faces nearest the other's age lead."""
    groups = members.people.sampled
    features, member = groups.features, np.full(len(groups), -1)
    member[members.indices] = np.arange(len(members))
    rows = np.flatnonzero(member[groups.labels] >= 0)
    gaps = np.abs(features.maturity[rows, None] - maturity(members.age))
    # (members, members, size): each one's mean embedding at about the age of each other.
    means = np.stack(
        [
            totals(member[groups.labels[rows]], features.embeddings[rows], len(members), weights)
            for weights in np.exp(-gaps / LIKE_AGE).T
        ],
        axis=1,
    )
    means = unit(means)
    return np.einsum("abi,bai->ab", means, means)


def likely_joins(households: Households, weights: Weights) -> Joins:
    """Without those that a correction rules out."""
    members = households.members
    smaller, larger = proposals(members)
    features = join_features(households, smaller, larger)
    odds = np.zeros(len(smaller)) + sum(weights["join"][name] * value for name, value in features.items())
    keep = ~_ruled_out(members)[smaller, larger]
    return Joins(smaller[keep], larger[keep], sigmoid(odds)[keep])


def _ruled_out(members: Members) -> np.ndarray:
    """(members, members): called different, tied to each other, or one has a face refused for the other."""
    people, constraints = members.people, members.people.constraints
    apart = {*constraints.different, *(tie[1:] for tie in constraints.ties)}
    faces = [face for face, _ in constraints.not_person]
    rows = np.flatnonzero(np.isin(people.faces.ids, faces))
    person_of = dict(zip(people.faces.ids[rows].tolist(), people.persons[rows].tolist(), strict=True))
    apart |= {(person_of.get(face, NOBODY), person) for face, person in constraints.not_person}
    table = np.zeros((len(members), len(members)), bool)
    for first, second in apart:
        if first in members.index and second in members.index:
            table[members.index[first], members.index[second]] = True
    return table | table.T


def accepted(joins: Joins, members: Members, weights: Weights) -> list[tuple[int, int, int, float]]:
    """The joins to make now, likeliest first: the two people, the id that they keep, and the chance.

    Only the user may join two people of whom they have said something.
    """
    constraints, met = members.people.constraints, members.frames_together > 0
    fixed = corrected_people(constraints) | {person for _, person in constraints.present}
    fixed |= set(constraints.person_of.values())
    taken_in: dict[int, list[int]] = {}
    moved: set[int] = set()
    merges = []
    for k in np.argsort(-joins.chances, kind="stable").tolist():
        smaller, larger, chance = int(joins.smaller[k]), int(joins.larger[k]), float(joins.chances[k])
        if chance < weights["thresholds"]["join"]:
            break
        moving, staying = members.ids[smaller], members.ids[larger]
        busy = (
            {smaller, larger} & moved or smaller in taken_in or met[smaller, taken_in.get(larger, [])].any()
        )
        may_be_a_stranger = members.seen_once[smaller] and chance < min_chance(
            members, weights, -JOIN_CAUTION
        )
        if busy or may_be_a_stranger or {moving, staying} <= fixed:
            continue
        # An id that the user knows outlives a new one.
        kept_id = max(staying, moving, key=lambda person: (person in fixed, person > 0))
        moved |= {smaller} if kept_id == staying else {smaller, larger}
        taken_in.setdefault(larger, []).append(smaller)
        merges.append((moving, staying, kept_id, chance))
    return merges
