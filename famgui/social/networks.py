"""The two networks of who appears with whom: their lines, their statistics and their circles."""

from collections.abc import Collection

import networkx as nx
import numpy as np
from scipy import sparse

from famgui.domain.social import Basis, Line, Statistics
from famgui.social.presence import Presence

EVENT_SHARE = 0.5  # the paper finds a shared event a weaker tie than a shared photo
CLOSEST = 8  # companions a person who count towards circles; more only blur them and cost time


def network(presence: Presence, basis: Basis) -> sparse.csr_array:
    return presence.photo_network if basis is Basis.PHOTOS else presence.event_network


def lines(presence: Presence, basis: Basis, people: Collection[int]) -> tuple[Line, ...]:
    """Strongest first."""
    columns = presence.columns(people)
    shared = sparse.triu(network(presence, basis)[columns][:, columns], 1, format="coo")
    ids = presence.people[columns]
    table = np.c_[ids[shared.row], ids[shared.col], shared.data.astype(int)]
    return tuple(map(Line._make, table[np.lexsort((shared.col, shared.row, -shared.data))].tolist()))


def statistics(presence: Presence, basis: Basis) -> Statistics:
    shared = network(presence, basis)
    nodes, ends = int(np.count_nonzero(np.diff(shared.indptr))), shared.nnz
    if not ends:
        return Statistics(0, 0, 0.0, 0.0, 0.0)
    return Statistics(nodes, ends // 2, ends / (nodes * (nodes - 1)), ends / nodes, float(shared.data.mean()))


def closeness(presence: Presence, people: Collection[int]) -> nx.Graph:
    """Joins each person to those they are most with, relative to how much each is photographed.

    Plain counts would put everyone closest to the parents, who are in everything.
    """
    columns = presence.columns(people)
    close = _cosine(presence.in_photo[:, columns]) + EVENT_SHARE * _cosine(presence.at_event[:, columns])
    ids = presence.people[columns].tolist()
    graph = nx.empty_graph(ids)
    for person, start, end in zip(ids, close.indptr, close.indptr[1:], strict=False):
        best = start + np.argsort(-close.data[start:end], kind="stable")[: CLOSEST + 1]
        others = ((ids[close.indices[at]], float(close.data[at])) for at in best)
        graph.add_weighted_edges_from((person, *other) for other in others if other[0] != person)
    return graph


def _cosine(matrix: sparse.csr_array) -> sparse.csr_array:
    scaled = matrix / np.sqrt(np.maximum(matrix.sum(axis=0), 1))
    return sparse.csr_array(scaled.T @ scaled).sorted_indices()


def circles(close: nx.Graph, family: Collection[int]) -> tuple[tuple[int, ...], ...]:
    """Louvain communities of two or more. The family is one circle and comes first, then the largest."""
    home = set(family) & set(close)
    others = close.subgraph(set(close) - home).copy()
    found = nx.community.louvain_communities(others, seed=0) if others.number_of_edges() else []
    ordered = sorted((sorted(circle) for circle in found if len(circle) > 1), key=lambda c: (-len(c), c))
    return tuple(tuple(circle) for circle in (sorted(home), *ordered) if circle)
