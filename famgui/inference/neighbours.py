"""Which pairs are worth scoring. Nothing here compares every group with every other."""

import numpy as np

from famgui.domain.evidence import NOBODY
from famgui.inference.arrays import distinct, nearest
from famgui.inference.groups import Groups, Pairs

NEIGHBOURS = 3
# Everything is compared with this many regulars at most, and otherwise only within a block.
MAX_REGULARS = 1500
BLOCK = 512
# A neighbour is dropped if this many strangers in the pool would be as near by chance.
CHANCE_NEIGHBOURS = 16


def merge_candidates(groups: Groups, turn: int, unsettled: np.ndarray) -> Pairs:
    """Each group with its nearest regulars, and with its neighbours in time or, by turns, by embedding.

    Of many groups, only those that the mask `unsettled` (groups,) picks are compared with the regulars.
    """
    everyone = np.arange(len(groups))
    seekers = everyone if len(groups) <= BLOCK else everyone[unsettled]
    found = [_among(groups, seekers, groups, _regulars(groups, everyone)), _by_exemplars(groups, groups)]
    found.append(_by_links(groups, groups))
    for block in _blocks_by_embedding(groups, turn) if turn % 2 else _blocks_in_time(groups):
        found.append(_among(groups, block, groups, block))
    return _oriented(groups, *np.hstack(found))


def person_candidates(groups: Groups, people: np.ndarray) -> Pairs:
    """Each of the groups numbered in `people` with the nearest others."""
    return _oriented(groups, *_among(groups, people, groups, _regulars(groups, people)))


def _oriented(groups: Groups, a: np.ndarray, b: np.ndarray) -> Pairs:
    """The second side is the one that is pinned to a person, or else the larger."""
    rank = np.lexsort((groups.sizes, groups.owners != NOBODY)).argsort()
    a, b = np.where(rank[a] < rank[b], (a, b), (b, a))[:, a != b]
    return _pairs(groups, a, groups, b)


def face_candidates(singles: Groups, groups: Groups, rows: np.ndarray) -> Pairs:
    """Those faces with their own group, the nearest regulars, the nearest groups in time, and the named."""
    features = groups.features
    established = (groups.sizes > 1) | (groups.owners != NOBODY)
    established[groups.labels[features.refusals[0]]] = True  # a refused face may draw its look-alikes away
    regulars = _regulars(groups, np.flatnonzero(established))
    found = [np.stack([rows, groups.labels[rows]]), _among(singles, rows, groups, regulars)]
    found += [_by_exemplars(singles, groups), _by_links(singles, groups), _by_tags(groups)]
    established[regulars] = False
    for block in _pieces(rows[np.argsort(features.events[rows], kind="stable")]):
        nearby = np.unique(groups.labels[block][established[groups.labels[block]]])
        found.append(_among(singles, block, groups, nearby, len(regulars)))
    a, b = np.hstack(found)
    keep = np.isin(a, rows) & ((groups.labels[a] != b) | (groups.sizes[b] > 1))
    return _pairs(singles, a[keep], groups, b[keep])


def _regulars(groups: Groups, among: np.ndarray) -> np.ndarray:
    """All of a few groups; of many, those that are pinned to a person or seen at several events."""
    if len(among) <= BLOCK:
        return among
    rank = (groups.events.counts + MAX_REGULARS * (groups.owners != NOBODY))[among]
    most = np.argsort(-rank * len(groups.features) - groups.sizes[among], kind="stable")[:MAX_REGULARS]
    return among[most[(rank[most] > 1) | (np.arange(len(most)) < BLOCK // 2)]]


def _among(first: Groups, a: np.ndarray, second: Groups, b: np.ndarray, rivals: int = 0) -> np.ndarray:
    """(2, pairs) each of `a` with its nearest of `b`. `rivals` counts others that it is compared with."""
    found, cosines = nearest(first.directions, second.directions[b], NEIGHBOURS + 1, a)
    pool = (len(b) + rivals) / CHANCE_NEIGHBOURS
    deviations = np.sqrt(2 * np.log(pool)) if pool > 1 else -np.inf
    query, rank = np.nonzero(cosines > deviations * first.features.calibration.stranger_spread)
    return np.stack([a[query], b[found[query, rank]]])


def _by_exemplars(first: Groups, second: Groups) -> np.ndarray:
    if not len(second.exemplars):
        return np.empty((2, 0), np.int64)
    return np.stack([np.arange(len(first)), second.labels[second.nearest_exemplars(first.embeddings)]])


def _by_links(first: Groups, second: Groups) -> np.ndarray:
    """Each with whoever is in its place in the photo before or after, however unlike it they look."""
    ours, theirs, _ = first.features.links
    return np.stack([first.labels[ours], second.labels[theirs]])


def _by_tags(groups: Groups) -> np.ndarray:
    """Each face with everyone whom its photo names."""
    group_of = {int(groups.owners[group]): group for group in np.flatnonzero(groups.owners).tolist()}
    photos, persons = groups.features.tags
    named = np.array([group_of.get(person, -1) for person in persons.tolist()], np.int64)
    tag, rows = groups.features.rows_in(photos[named >= 0])
    return np.stack([rows, named[named >= 0][tag]])


def _pieces(order: np.ndarray, size: int = BLOCK) -> list[np.ndarray]:
    return np.array_split(order, len(order) // size + 1)


def _blocks_in_time(groups: Groups) -> list[np.ndarray]:
    first_events = groups.events.keys[groups.events.starts[:-1]]
    return _pieces(np.lexsort((first_events, np.nan_to_num(groups.middle_years))))


def _blocks_by_embedding(groups: Groups, seed: int) -> list[np.ndarray]:
    """Groups that lie nearest to the same few landmarks, which differ from turn to turn."""
    rng, directions = np.random.default_rng(seed), groups.directions
    landmarks = directions[rng.permutation(len(groups))[: len(groups) // (2 * BLOCK) + 1]]
    cells = nearest(directions, landmarks, 1)[0][:, 0]
    order = np.argsort(cells, kind="stable")
    return [
        piece
        for cell in np.split(order, np.cumsum(np.bincount(cells))[:-1])
        for piece in _pieces(cell, 4 * BLOCK)
    ]


def _pairs(first: Groups, a: np.ndarray, second: Groups, b: np.ndarray) -> Pairs:
    a, b = np.divmod(distinct(a * len(second) + b), len(second))
    return Pairs(first, a, second, b)
