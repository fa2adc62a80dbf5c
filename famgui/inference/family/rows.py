"""Finds a row of siblings who appear twice, as children and grown up, with the years between missing.

A row is all the siblings of one household, in order of birth.
"""

import numpy as np

from famgui.inference.family.households import Households
from famgui.inference.family.joins import Joins
from famgui.inference.family.likeness import cosines_at_like_ages

# Set by judgement. The children look this many years younger than the adults.
MIN_ROW_GAP = 8.0
# What a pair loses in cosine for being at opposite ends of their rows.
BIRTH_ORDER = 0.2
ROW_CHANCE = 0.5  # that two rows which match are one
MIN_CHANCE = 0.1  # of being siblings, for two to be in one row


def row_of_siblings(households: Households, joins: Joins) -> list[tuple[int, int]]:
    """Members as (child, adult), eldest first, matched by likeness and birth order. Empty if there is none.

    The two rows never meet, and the pairs are on average more alike than a parent and a child.
    """
    members, trees = households.members, households.trees
    met = members.frames_together > 0
    beside = (
        (trees.mean(trees.are_siblings) > MIN_CHANCE) & met & ~members.seen_once & ~members.seen_once[:, None]
    )
    rows = sorted({(*np.flatnonzero(row).tolist(),) for row in beside | np.diag(beside.any(1)) if row.any()})
    possible = np.zeros(met.shape, bool)
    possible[joins.smaller, joins.larger] = possible[joins.larger, joins.smaller] = True
    inside = np.array([np.isin(np.arange(len(members)), row) for row in rows], float).reshape(
        -1, len(members)
    )
    ages = inside @ members.age / inside.sum(1)
    # (rows, rows), with the children as the row.
    fits = (ages - ages[:, None] >= MIN_ROW_GAP) & (inside @ met @ inside.T == 0)
    fits &= inside @ (possible @ inside.T > 0) > 1
    candidates = [(np.array(rows[young]), np.array(rows[grown])) for young, grown in np.argwhere(fits)]
    if not candidates:
        return []
    cosines = np.where(possible, cosines_at_like_ages(members), -1)
    best, most = [], 0.0
    for young, grown in candidates:
        # Members are in order of birth already.
        ranks = np.subtract.outer(np.linspace(0, 1, len(young)), np.linspace(0, 1, len(grown)))
        fit = cosines[np.ix_(young, grown)] - BIRTH_ORDER * np.abs(ranks)
        pairs = [(young[a], grown[b]) for a, b in zip(*_best_pairing(fit), strict=True)]
        pairs = [(int(a), int(b)) for a, b in pairs if possible[a, b]]
        evidence = sum(cosines[pair] - members.people.calibration.parent for pair in pairs)
        if len(pairs) > 1 and evidence > most:
            best, most = pairs, evidence
    return best


def _best_pairing(fit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from scipy.optimize import linear_sum_assignment  # door: it would add a quarter second to every command

    return linear_sum_assignment(fit, maximize=True)
