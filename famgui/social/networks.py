"""The two networks of who appears with whom: their lines, their statistics and their circles."""

from collections.abc import Collection

import networkx as nx
import numpy as np
from scipy import sparse

from famgui.domain.social import Basis, Line, Statistics
from famgui.social.history import History

EVENT_SHARE = 0.5  # the paper finds a shared event a weaker tie than a shared photo
CLOSEST = 8  # companions a person who count towards circles; more only blur them and cost time


def network(history: History, basis: Basis) -> sparse.csr_array:
    return history.photo_network if basis is Basis.PHOTOS else history.event_network


def lines(history: History, basis: Basis, people: Collection[int]) -> tuple[Line, ...]:
    """Strongest first."""
    columns = history.columns(people)
    shared = sparse.triu(network(history, basis)[columns][:, columns], 1, format="coo")
    ids = history.people[columns]
    table = np.c_[ids[shared.row], ids[shared.col], shared.data.astype(int)]
    return tuple(map(Line._make, table[np.lexsort((shared.col, shared.row, -shared.data))].tolist()))


def statistics(history: History, basis: Basis) -> Statistics:
    shared = network(history, basis)
    nodes, ends = int(np.count_nonzero(np.diff(shared.indptr))), shared.nnz
    if not ends:
        return Statistics(0, 0, 0.0, 0.0, 0.0)
    return Statistics(nodes, ends // 2, ends / (nodes * (nodes - 1)), ends / nodes, float(shared.data.mean()))


def closeness(history: History, people: Collection[int]) -> nx.Graph:
    """Joins each person to those they are most with, relative to how much each is photographed.

    Plain counts would put everyone closest to the parents, who are in everything.
    """
    columns = history.columns(people)
    close = _cosine(history.in_photo[:, columns]) + EVENT_SHARE * _cosine(history.at_event[:, columns])
    ids = history.people[columns].tolist()
    graph = nx.empty_graph(ids)
    for person, start, end in zip(ids, close.indptr, close.indptr[1:], strict=False):
        best = start + np.argsort(-close.data[start:end], kind="stable")[: CLOSEST + 1]
        others = ((ids[close.indices[at]], float(close.data[at])) for at in best)
        graph.add_weighted_edges_from((person, *other) for other in others if other[0] != person)
    return graph


def _cosine(presence: sparse.csr_array) -> sparse.csr_array:
    scaled = presence / np.sqrt(np.maximum(presence.sum(axis=0), 1))
    return sparse.csr_array(scaled.T @ scaled).sorted_indices()


def circles(close: nx.Graph, family: Collection[int]) -> tuple[tuple[int, ...], ...]:
    """Louvain communities of two or more. The family is one circle and comes first, then the largest."""
    home = set(family) & set(close)
    others = close.subgraph(set(close) - home).copy()
    found = nx.community.louvain_communities(others, seed=0) if others.number_of_edges() else []
    ordered = sorted((sorted(circle) for circle in found if len(circle) > 1), key=lambda c: (-len(c), c))
    return tuple(tuple(circle) for circle in (sorted(home), *ordered) if circle)
