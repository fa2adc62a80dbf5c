"""Gathers photos into markers that do not overlap on the map."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree


@dataclass(frozen=True, eq=False)
class MappedPhotos:
    """Newest first."""

    photos: np.ndarray  # (n,)
    places: np.ndarray  # (n,)
    points: np.ndarray  # (n, 2) map coordinates
    guessed: np.ndarray  # (n,) whether the place is borrowed from the event


@dataclass(frozen=True, eq=False)
class Markers:
    points: np.ndarray  # (markers, 2) map coordinates
    counts: np.ndarray  # (markers,)
    covers: np.ndarray  # (markers,) the newest photo of each
    of_photo: np.ndarray  # (photos,) the marker that each photo is in


def gather(mapped: MappedPhotos, spacing: float) -> Markers:
    """No two markers are within `spacing` of each other both ways. Each stands where a photo was taken."""
    cells = (mapped.points / spacing).astype(np.int64) @ (1 << 31, 1)
    _cells, firsts, cell_of, sizes = np.unique(cells, True, True, True)
    tree = KDTree(mapped.points[firsts])
    leader = np.arange(len(firsts))
    # The fuller of two neighbouring cells takes in the other, fullest first.
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    pairs = tree.query_pairs(spacing, np.inf, output_type="ndarray")
    pairs = np.where((rank[pairs[:, 0]] < rank[pairs[:, 1]])[:, None], pairs, pairs[:, ::-1])
    for fuller, other in pairs[np.argsort(rank[pairs[:, 0]])]:
        if leader[fuller] == fuller and leader[other] == other:
            leader[other] = fuller
    leaders, newest, of_photo, counts = np.unique(leader[cell_of], True, True, True)
    return Markers(mapped.points[firsts[leaders]], counts, mapped.photos[newest], of_photo)
