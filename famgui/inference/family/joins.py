"""The feedback from the tree into identity: two groups with one place in it who never meet are one person.

That joins a child to their adult self where the years between are missing, and a face seen once to its owner.
"""

from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import NOBODY
from famgui.inference import energy
from famgui.inference.ages import maturity
from famgui.inference.anchors import corrected_people
from famgui.inference.arrays import sigmoid
from famgui.inference.family.belonging import min_chance
from famgui.inference.family.households import Households
from famgui.inference.family.likeness import closest_cosines
from famgui.inference.family.members import Members
from famgui.inference.family.scores import MANY_PEOPLE, Features
from famgui.inference.family.weights import Weights
from famgui.inference.groups import Pairs
from famgui.inference.moves import caution
from famgui.inference.questions import implausible

# Log-odds, by judgement: a stranger among someone's faces is worse than one beside the family.
JOIN_CAUTION = 0.7
# A join's log-odds must reach this share of `caution`, for the cost of mixing two people up.
MIX_COST = 0.4
# The middle and the rough spread of the albums' "usual span of ages". They only scale features for the fit.
USUAL_SPAN, SPAN_UNIT = 0.3, 0.2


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
    members = households.members
    own, from_the_tree = _by_faces(members, smaller, larger), _by_the_tree(households, smaller, larger)
    # Where everyone is photographed alone there is no tree to go by.
    alone = not np.triu(members.frames_together, 1).any()
    features = {name: values * (not alone) for name, values in (own | from_the_tree).items()}
    features |= {f"{name}, all alone": values * alone for name, values in own.items()}
    # Among portraits from whole lifetimes, a second group is often someone's childhood, and the same
    # evidence means something else than among those of a few years.
    longer = (own["usual span of ages"] - USUAL_SPAN) / SPAN_UNIT
    return features | {f"{name}, all alone, by span": values * alone * longer for name, values in own.items()}


def _by_faces(members: Members, smaller: np.ndarray, larger: np.ndarray) -> Features:
    calibration, pairs, regulars = (
        members.people.calibration,
        _pairs(members, smaller, larger),
        ~members.seen_once,
    )
    terms, stage = energy.terms(pairs), maturity(members.age)
    # (proposals, members): third people, whom two groups of one person resemble to the same degree.
    everyone = np.arange(len(members))
    third = regulars & (everyone != smaller[:, None]) & (everyone != larger[:, None])
    resemblance = (members.resemblance - calibration.unrelated) / calibration.parent_spread

    def over_third(values: np.ndarray, usual: float) -> np.ndarray:
        return ((values * third).sum(1) + usual) / (third.sum(1) + 1)

    sums = members.people.sampled.sums
    sizes, spans = (column[members.indices] for column in (sums.size, np.sqrt(sums.maturity_variance)))
    return {
        "bias": 1.0,
        "identity odds": np.clip(sum(terms.values()), -10, 3) / 3,
        "odds by apparent age": terms["apparent_age"] / 3,
        "caution": caution(pairs) / 3,
        "closest faces": closest_cosines(members)[smaller, larger] / calibration.stranger_spread,
        "resemblance to others": over_third(resemblance[smaller], 1),
        "difference in resemblance to others": over_third(
            np.abs(resemblance[smaller] - resemblance[larger]), 1
        ),
        "gap in age": np.minimum(np.abs(stage[smaller] - stage[larger]), 1.5),
        "span of ages": spans[larger],
        "usual span of ages": np.sqrt(np.average(spans**2, weights=sizes)),
        "faces": np.log(sizes[smaller]),
        "number of people": np.log1p(min(regulars.sum(), MANY_PEOPLE)),
        "seen once among strangers": members.seen_once[smaller] * np.log1p(members.strangers),
    }


def _by_the_tree(households: Households, smaller: np.ndarray, larger: np.ndarray) -> Features:
    members, trees, pair = households.members, households.trees, (smaller, larger)
    met = (members.frames_together > 0) & ~np.eye(len(members), dtype=bool)
    gaps, variances = members.line.gaps[pair], members.line.gap_variances[pair] + 4
    return {
        "gap in birth": np.minimum(np.abs(gaps) / np.sqrt(variances), 4),
        "same parents": trees.mean(trees.are_siblings)[pair],
        "meets nobody": met[smaller].sum(1) == 0,
    }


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
    least = sigmoid(MIX_COST * caution(_pairs(members, joins.smaller, joins.larger)))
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
        if busy or chance < least[k] or may_be_a_stranger or {moving, staying} <= fixed:
            continue
        # An id that the user knows outlives a new one.
        kept_id = max(staying, moving, key=lambda person: (person in fixed, person > 0))
        moved |= {smaller} if kept_id == staying else {smaller, larger}
        taken_in.setdefault(larger, []).append(smaller)
        merges.append((moving, staying, kept_id, chance))
    return merges
