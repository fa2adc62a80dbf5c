"""Bipartite matching with probabilities, for every photo at once."""

import numpy as np

from famgui.inference.arrays import dense

ROUNDS = 12
LARGEST_ODDS = 25.0  # keeps sums of odds exact enough to subtract from


def match(rows: np.ndarray, columns: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """The probability of each edge, where a row and a column each take at most one edge.

    All arrays are (edges,). `odds` are the log-odds of an edge against leaving its row unmatched. This is
    belief propagation on the matching polytope, so the edges with a probability above one half always form
    a matching.
    """
    weights = np.exp(np.minimum(odds, LARGEST_ODDS))
    columns, free = dense(columns), np.ones(len(rows))
    for _ in range(ROUNDS):
        offers = weights * free
        wanted = weights / (1 + np.bincount(rows, offers)[rows] - offers)
        free = 1 / (1 + np.bincount(columns, wanted)[columns] - wanted)
    offers = weights * free
    return offers / (1 + np.bincount(rows, offers)[rows])
