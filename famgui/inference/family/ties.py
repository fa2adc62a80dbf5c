"""From the trees to the ties that are shown, each with its chance."""

from collections.abc import Iterable, Mapping, Set

import numpy as np

from famgui.domain.evidence import Constraints
from famgui.domain.kinship import Kinship
from famgui.domain.roles import Tie, TieKind
from famgui.inference.arrays import sigmoid
from famgui.inference.family.households import Households
from famgui.inference.family.members import Members

# Beside one parent's tie: the role of the person seen most, and a pair of siblings.
ROLES_WORTH, SIBLINGS_WORTH = 4.0, 0.05
# Below this `coverage`, the photos are not about any one group of people.
MIN_COVERAGE = 0.25
# Set by judgement, as no labelled album has a childless couple. Each must be seen this many times as much as
# anyone else, and with the other in this share of their own.
COUPLE_LEAD, COUPLE_TOGETHER = 1.5, 0.3
MIN_COUPLE_AGE, MAX_COUPLE_GAP = 20.0, 16.0


def shown_tree(households: Households, min_tie: float, min_role: float, unsure: Set[int]) -> int:
    """The tree with the most ties and roles that other trees agree with, so that no near tie decides.

    Among a few photos of one group of people, a tie or a role is worth showing from those chances up.
    Elsewhere it needs even odds. Trees that need one of the people `unsure` are avoided.
    """
    trees, members = households.trees, households.members
    caution = max(members.well_recorded, members.coverage < MIN_COVERAGE)
    min_tie, min_role = (max(least, least + (0.5 - least) * caution) for least in (min_tie, min_role))
    left_out = np.isin(members.ids, list(unsure))
    links = np.where(left_out | left_out[:, None], -1, trees.mean(trees.is_parent) - min_tie)
    roles = (households.chances - min_role) * ROLES_WORTH * members.presence / members.presence.max()
    siblings = SIBLINGS_WORTH * (trees.mean(trees.are_siblings) - 0.5)
    agreement = np.tensordot(trees.is_parent, links, 2) + np.tensordot(trees.are_siblings, siblings, 2)
    return int((agreement + np.tensordot(households.generations, roles, 2)).argmax())


def ties_of(households: Households, tree: int) -> dict[Tie, float]:
    """With their chances over all trees: parents, then partners, then siblings, each likeliest first."""
    trees, ids, chances = households.trees, households.members.ids, {}
    for kind, holds in (
        (TieKind.PARENT, trees.is_parent),
        (TieKind.PARTNER, np.triu(trees.are_partners)),
        (TieKind.SIBLING, np.triu(trees.are_siblings)),
    ):
        table = trees.mean(holds)
        for first, second in sorted(np.argwhere(holds[tree]).tolist(), key=lambda pair: -table[*pair]):
            chances[Tie.between(kind, ids[first], ids[second])] = min(float(table[first, second]), 0.99)
    return chances


def consistent(chances: Mapping[Tie, float], constraints: Constraints) -> dict[Tie, float]:
    """Those that can be added to the user's own, taken in order, without any that follow from others."""
    kinship, kept = Kinship(constraints.ties), {}
    stated = {frozenset(tie[1:]) for tie in constraints.ties}
    for tie, chance in chances.items():
        kind, first, second = tie
        if kind is TieKind.PARENT:
            has_room = len(kinship.parents[second]) < 2
        elif kind is TieKind.PARTNER:
            has_room = not kinship.partners[first] and not kinship.partners[second]
        else:
            has_room = not kinship.parents[first] and not kinship.parents[second]
        is_open = frozenset(tie[1:]) not in stated and tie not in constraints.not_ties
        if has_room and is_open and not kinship.objection(tie):
            kinship.add(tie)
            kept[tie] = chance
    return kept


def childless_couple(members: Members, ties: Iterable[Tie]) -> dict[Tie, float]:
    """The two adults whom a library is about, if they have no other tie."""
    presence = np.append(members.presence, [0, 0, 0])
    first, second, third = np.argsort(-presence, kind="stable")[:3].tolist()
    if presence[second] <= COUPLE_LEAD * presence[third]:
        return {}
    couple = members.ids[first], members.ids[second]
    known = members.people.calibration
    fits = (
        not any(set(couple) & set(tie[1:]) for tie in ties)
        and members.coverage > MIN_COVERAGE
        and members.together[first, second] > max(COUPLE_TOGETHER * presence[second], 1)
        and members.age[[first, second]].min() > MIN_COUPLE_AGE
        and abs(members.line.gaps[first, second]) < MAX_COUPLE_GAP
    )
    unlike = sigmoid((known.sibling - members.resemblance[first, second]) / known.parent_spread)
    return {Tie.between(TieKind.PARTNER, *couple): float(0.9 * unlike)} if fits else {}
