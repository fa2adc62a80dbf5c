"""Sequential tree-reweighted message passing (TRW-S) for energies with unary and pairwise terms."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

FORBIDDEN = 1e10  # the paper's energy for a broken hard constraint


class PairTerms(Protocol):
    """Energies on edges. Each method takes some edges of one node, and whether it is their first end."""

    @property
    def ends(self) -> np.ndarray:
        """(edges, 2) nodes."""

    def cheapest(self, edges: np.ndarray, first: np.ndarray, costs: np.ndarray) -> np.ndarray:
        """(edges, far end's labels): the least sum of the edge's energy and (edges, labels) `costs` here."""

    def given(self, edges: np.ndarray, first: np.ndarray, far_labels: np.ndarray) -> np.ndarray:
        """(labels,): the summed energy of this node's edges, with their (edges,) far ends fixed."""


@dataclass(frozen=True, eq=False)
class TableTerms:
    """Any energy: `tables[edge, label of first end, label of second end]`."""

    ends: np.ndarray
    tables: np.ndarray

    def _outward(self, edges: np.ndarray, first: np.ndarray) -> np.ndarray:
        tables = self.tables[edges]
        return np.where(first[:, None, None], tables, tables.transpose(0, 2, 1))

    def cheapest(self, edges: np.ndarray, first: np.ndarray, costs: np.ndarray) -> np.ndarray:
        return (costs[:, :, None] + self._outward(edges, first)).min(axis=1)

    def given(self, edges: np.ndarray, first: np.ndarray, far_labels: np.ndarray) -> np.ndarray:
        return self._outward(edges, first)[np.arange(len(edges)), :, far_labels].sum(axis=0)


@dataclass(frozen=True, eq=False)
class SameLabelTerms:
    """An edge costs its weight, of either sign, if its ends share a label other than the last.

    A message then takes time linear in the number of labels, where a table takes quadratic time.
    """

    ends: np.ndarray
    weights: np.ndarray
    label_count: int

    def cheapest(self, edges: np.ndarray, first: np.ndarray, costs: np.ndarray) -> np.ndarray:
        best = np.arange(len(edges)), costs.argmin(axis=1)
        rivals = costs.copy()
        rivals[best] = np.inf
        differing = np.repeat(costs[best][:, None], self.label_count, axis=1)
        differing[best] = rivals.min(axis=1)
        sharing = costs + self.weights[edges, None]
        sharing[:, -1] = costs[:, -1]
        return np.minimum(differing, sharing)

    def given(self, edges: np.ndarray, first: np.ndarray, far_labels: np.ndarray) -> np.ndarray:
        energies = np.bincount(far_labels, self.weights[edges], self.label_count)
        energies[-1] = 0
        return energies


class Solution(NamedTuple):
    labels: np.ndarray
    energy: float
    bounds: list[float]  # a lower bound on the least energy after each sweep


class _Side(NamedTuple):
    """The edges from one node to those before it, or to those after it."""

    edges: np.ndarray
    first: np.ndarray
    neighbours: np.ndarray


def minimise(unary: np.ndarray, terms: PairTerms, sweeps: int = 30, tolerance: float = 1e-4) -> Solution:
    """The best labelling met while raising the bound. `unary` is (nodes, labels).

    Stops once the bound meets the energy or stalls, within `tolerance` for each node. Memory is one number
    of `unary`'s type for each edge and label: an edge holds only the message last sent along it.
    """
    nodes = _in_order(len(unary), terms.ends)
    messages = np.zeros((len(terms.ends), unary.shape[1]), unary.dtype)
    backwards = [(node, after, before) for node, before, after in reversed(nodes)]
    best, least = np.zeros(len(unary), np.intp), np.inf
    bounds: list[float] = []
    slack = tolerance * len(unary)
    for _ in range(sweeps):
        _pass_messages(unary, terms, nodes, messages)
        bounds.append(_pass_messages(unary, terms, backwards, messages))
        labels, energy = _read_labels(unary, terms, nodes, messages)
        if energy < least:
            best, least = labels, energy
        if least - bounds[-1] <= slack or (len(bounds) > 1 and bounds[-1] - bounds[-2] <= slack):
            break
    return Solution(best, least, bounds)


def _in_order(count: int, ends: np.ndarray) -> list[tuple[int, _Side, _Side]]:
    """Breadth first. A tree's node then has one earlier neighbour, so ties are read out consistently."""
    if not count:
        return []
    near, far = ends.T.ravel(), ends[:, ::-1].T.ravel()
    graph = csr_array((np.ones(len(near), bool), (near, far)), shape=(count, count))
    order = reverse_cuthill_mckee(graph, symmetric_mode=True)[::-1]
    rank = np.argsort(order)
    side_of = 2 * near + (rank[far] > rank[near])
    groups = np.split(np.argsort(side_of, kind="stable"), np.bincount(side_of, minlength=2 * count).cumsum())
    sides = [_Side(group % max(len(ends), 1), group < len(ends), far[group]) for group in groups]
    return [(node, sides[2 * node], sides[2 * node + 1]) for node in order.tolist()]


def _pass_messages(
    unary: np.ndarray, terms: PairTerms, nodes: list[tuple[int, _Side, _Side]], messages: np.ndarray
) -> float:
    """One pass in the order given. What it subtracts to keep minima at zero adds up to the bound."""
    bound = 0.0
    for node, behind, ahead in nodes:
        returning = messages[ahead.edges]
        belief = unary[node] + messages[behind.edges].sum(axis=0) + returning.sum(axis=0)
        lowest = belief.min()
        bound += float(lowest)
        if len(ahead.edges):
            chains = max(len(behind.edges), len(ahead.edges))  # monotonic chains through this node
            sent = terms.cheapest(ahead.edges, ahead.first, (belief - lowest) / chains - returning)
            floors = sent.min(axis=1, keepdims=True)
            messages[ahead.edges] = sent - floors
            bound += float(floors.sum())
    return bound


def _read_labels(
    unary: np.ndarray, terms: PairTerms, nodes: list[tuple[int, _Side, _Side]], messages: np.ndarray
) -> tuple[np.ndarray, float]:
    """Fix each node in turn, given the labels before it and the messages from after it."""
    labels, energy = np.zeros(len(unary), np.intp), 0.0
    for node, before, after in nodes:
        settled = unary[node] + terms.given(before.edges, before.first, labels[before.neighbours])
        labels[node] = (settled + messages[after.edges].sum(axis=0)).argmin()
        energy += float(settled[labels[node]])
    return labels, energy
