"""Array steps that keep inference linear in the number of faces."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array

# Rows handled at once, so that gathered copies stay in the processor's cache.
CHUNK = 1024


def dense(values: np.ndarray) -> np.ndarray:
    """The values (rows,) renumbered 0, 1, 2... in their order."""
    return np.unique(values, return_inverse=True)[1]


def distinct(values: np.ndarray) -> np.ndarray:
    """As `np.unique`, whose hashing is many times slower than sorting when most values differ."""
    values = np.sort(values)
    return values[np.diff(values, prepend=values[:1] - 1) > 0]


def totals(
    labels: np.ndarray, values: np.ndarray, count: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """The sum for each label, as (count,) or (count, size).

    `labels` is (rows,), and `values` (rows,) or (rows, size). `weights` (rows,) applies to the latter only.
    """
    if values.ndim == 1:
        return np.bincount(labels, values, count).astype(np.float64, copy=False)
    weights = np.ones(len(labels), values.dtype) if weights is None else weights.astype(values.dtype)
    return csc_array((weights, labels, np.arange(len(labels) + 1)), (count, len(labels))) @ values


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Zero where there is nothing to divide by."""
    return np.where(bottom > 1e-6, top / np.maximum(bottom, 1e-6), 0)


def unit(vectors: np.ndarray) -> np.ndarray:
    """(..., size) vectors scaled to length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1e-6)[..., None]


def row_dots(left: np.ndarray, i: np.ndarray, right: np.ndarray, j: np.ndarray) -> np.ndarray:
    """(pairs,) `left[i[k]] @ right[j[k]]` for each k, where `left` and `right` hold a vector a row."""
    dots = np.empty(len(i), np.float32)
    for start in range(0, len(i), CHUNK):
        part = slice(start, start + CHUNK)
        dots[part] = np.einsum("ij,ij->i", left.take(i[part], 0), right.take(j[part], 0))
    return dots


def sigmoid(odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(odds / 2)) / 2


def log_normal(deviation: np.ndarray, variance: np.ndarray | float) -> np.ndarray:
    """The log of the normal density at each deviation from the mean."""
    return -(deviation**2 / variance + np.log(2 * np.pi * variance)) / 2


def log_heavy(deviation: np.ndarray, variance: np.ndarray, freedom: float) -> np.ndarray:
    """As `log_normal`, with the tails of Student's t."""
    return -((freedom + 1) * np.log1p(deviation**2 / variance / freedom) + np.log(2 * np.pi * variance)) / 2


def best_rows(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The first row with the highest score of each label that occurs, by label. Both inputs are (rows,)."""
    highest = np.full(labels.max(initial=0) + 1, -np.inf)
    np.maximum.at(highest, labels, scores.astype(np.float64))
    rows = np.flatnonzero(scores == highest[labels])
    return rows[np.unique(labels[rows], return_index=True)[1]]


def spaced(labels: np.ndarray, most: int) -> np.ndarray:
    """(rows,) a mask of at most that many rows of each label (from 0), at even steps through its rows."""
    order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    size = sizes[labels[order]]
    rank = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[labels[order]]
    mask = np.zeros(len(labels), bool)
    mask[order] = rank * most % size < most
    return mask


def nearest(
    queries: np.ndarray, pool: np.ndarray, count: int, which: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the rows of `pool` with the highest dot product, and those products: (queries, count).

    `queries` and `pool` hold a vector a row. `which` picks rows of `queries` without copying them all.
    """
    count, which = min(count, len(pool)), np.arange(len(queries)) if which is None else which
    found, dots = np.empty((len(which), count), np.int64), np.empty((len(which), count), np.float32)
    for start in range(0, len(which), CHUNK // 2):
        part = slice(start, start + CHUNK // 2)
        table = queries[which[part]] @ pool.T
        rows = np.arange(len(table))
        for rank in range(count):  # for a few neighbours this beats a partition several times over
            best = found[part, rank] = table.argmax(1)
            dots[part, rank] = table[rows, best]
            table[rows, best] = -np.inf
    return found, dots


@dataclass(frozen=True, eq=False)
class Cells:
    """The pairs of group and key (a photo, say) that occur, sorted by group and then by key."""

    groups: np.ndarray  # (cells,)
    keys: np.ndarray  # (cells,)
    of_row: np.ndarray  # (rows,) each row's cell
    starts: np.ndarray  # (groups + 1,) each group's first cell, and the number of cells at the end

    @classmethod
    def of(cls, groups: np.ndarray, keys: np.ndarray, count: int) -> "Cells":
        """`groups` and `keys` are (rows,), and `count` is the number of groups."""
        codes, of_row = np.unique(groups.astype(np.int64) << 32 | keys, return_inverse=True)
        return cls(
            codes >> 32, codes & 0xFFFFFFFF, of_row, np.searchsorted(codes >> 32, np.arange(count + 1))
        )

    @cached_property
    def _codes(self) -> np.ndarray:
        return np.append(self.groups << 32 | self.keys, -1)

    @cached_property
    def sizes(self) -> np.ndarray:
        """(cells,) how many rows each has."""
        return np.bincount(self.of_row)

    @cached_property
    def counts(self) -> np.ndarray:
        """(groups,) how many keys each has."""
        return np.diff(self.starts)

    def total(self, values: np.ndarray) -> np.ndarray:
        """From (rows, ...) values to their (cells, ...) sums."""
        return totals(self.of_row, values, len(self.keys))

    def of_groups(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every cell of those groups: the index into `groups`, and the cell."""
        counts = self.counts[groups]
        index = np.repeat(np.arange(len(groups)), counts)
        return index, np.arange(len(index)) + (self.starts[groups] - np.cumsum(counts) + counts)[index]

    def shared(self, a: np.ndarray, other: "Cells", b: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each key that groups `a[k]` here and `b[k]` there both have: k, and the cell on each side."""
        pair, mine = self.of_groups(a)
        wanted, codes = b[pair] << 32 | self.keys[mine], other._codes
        theirs = np.searchsorted(codes[:-1], wanted)
        hit = codes[theirs] == wanted
        return pair[hit], mine[hit], theirs[hit]
