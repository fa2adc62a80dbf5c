"""From the trees to the ties that are shown, each with its chance."""

from collections.abc import Iterable, Set

import numpy as np

from famgui.domain.roles import Tie, TieKind
from famgui.inference.arrays import sigmoid
from famgui.inference.family.households import Households
from famgui.inference.family.members import Members

# Weights in choosing the tree: of each kind of tie, and of the main person's role. Parents imply the rest.
WORTH = {TieKind.PARENT: 1.0, TieKind.PARTNER: 0.05, TieKind.SIBLING: 0.05}
ROLES_WORTH = 4.0
# How far from its threshold a tie's chance may lie for the best tree still to decide it.
LEEWAY = 0.4
CAUTIOUS = 0.5  # the threshold of ties and roles where outsiders are to be expected
# Below this `coverage`, the photos are not about any one group of people.
MIN_COVERAGE = 0.25
MIN_PHOTOS = 4  # and if nobody is in this many either, they are unrelated pictures
# Between these, a library goes from a small family album to one where outsiders are to be expected.
WELL_RECORDED, STRANGERS = (0.1, 0.55), (3, 8)
# Set by judgement, as no labelled album has a childless couple. Each must be seen this many times as much as
# anyone else, and with the other in this share of their own.
COUPLE_LEAD, COUPLE_TOGETHER = 1.5, 0.3
MIN_COUPLE_AGE, MAX_COUPLE_GAP = 20.0, 16.0


def likely_ties(
    households: Households, min_tie: float, min_role: float, unsure: Set[int]
) -> dict[Tie, float]:
    """With their chances over all trees: parents, then partners, then siblings, each likeliest first.

    They are those of the tree with the most ties and roles that other trees agree with, so that no near tie
    decides. Among a few photos of one group of people, a tie or a role counts from those chances up, and
    elsewhere it needs more. The people `unsure` get no ties.
    """
    trees, members, ids = households.trees, households.members, households.members.ids
    if members.coverage < MIN_COVERAGE and members.people.photo_counts.max() < MIN_PHOTOS:
        return {}
    caution = _caution(members)
    min_tie, min_role = (max(least, least + (CAUTIOUS - least) * caution) for least in (min_tie, min_role))
    holds = {
        TieKind.PARENT: trees.is_parent,
        TieKind.PARTNER: np.triu(trees.are_partners),
        TieKind.SIBLING: np.triu(trees.are_siblings),
    }
    chances = {kind: trees.mean(table) for kind, table in holds.items()}
    left_out = np.isin(ids, list(unsure))
    margins = {
        kind: np.where(left_out | left_out[:, None], -1, table - min_tie) for kind, table in chances.items()
    }
    for_roles = households.chances - min_role
    for_roles *= ROLES_WORTH * members.presence / members.presence.max()
    agreement = sum(WORTH[kind] * np.tensordot(holds[kind], margins[kind], 2) for kind in holds)
    tree = int(np.argmax(agreement + np.tensordot(households.generations, for_roles, 2)))

    ties = {}
    for kind, table in chances.items():
        # Among many people no sampled tree is right throughout, so there a tie's own chance decides.
        leeway = LEEWAY * (1 - caution)
        pairs = np.argwhere(np.where(holds[kind][tree], margins[kind] > -leeway, margins[kind] > leeway))
        for first, second in sorted(pairs.tolist(), key=lambda pair: -table[*pair]):
            ties[Tie.between(kind, ids[first], ids[second])] = min(float(table[first, second]), 0.99)
    return ties


def _caution(members: Members) -> float:
    # Weak models cannot tell a stranger from a poor picture of the family.
    strangers = members.strangers * members.people.calibration.shows_kinship
    return max(
        float(members.coverage < MIN_COVERAGE),
        float(np.interp(members.well_recorded, WELL_RECORDED, (0, 1))),
        float(np.interp(strangers, STRANGERS, (0, 1))),
    )


def childless_couple(members: Members, ties: Iterable[Tie]) -> dict[Tie, float]:
    """The two adults whom a library is about, if they have no other tie."""
    presence = np.append(members.presence, [0, 0, 0])
    first, second, third = np.argsort(-presence, kind="stable")[:3].tolist()
    if presence[second] <= COUPLE_LEAD * presence[third]:
        return {}
    couple = members.ids[first], members.ids[second]
    calibration = members.people.calibration
    fits = (
        not any(set(couple) & set(tie[1:]) for tie in ties)
        and members.coverage > MIN_COVERAGE
        and members.together[first, second] > max(COUPLE_TOGETHER * presence[second], 1)
        and members.age[[first, second]].min() > MIN_COUPLE_AGE
        and abs(members.line.gaps[first, second]) < MAX_COUPLE_GAP
    )
    unlike = sigmoid((calibration.sibling - members.resemblance[first, second]) / calibration.parent_spread)
    return {Tie.between(TieKind.PARTNER, *couple): float(0.9 * unlike)} if fits else {}
