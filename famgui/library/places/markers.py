"""Gathers photos into markers that do not overlap on the map."""

from dataclasses import dataclass

import numpy as np

COLUMN = 1 << 31  # a cell's number is its column times this, plus its row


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


def _neighbours(cells: np.ndarray) -> np.ndarray:
    """(pairs, 2) indices into the sorted (n,) cells. A k-d tree would stall the window to import SciPy."""
    wanted = cells[:, None] + (1, COLUMN - 1, COLUMN, COLUMN + 1)
    found = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
    rows, steps = np.nonzero(cells[found] == wanted)
    return np.c_[rows, found[rows, steps]]


def gather(mapped: MappedPhotos, spacing: float) -> Markers:
    """No two markers are within `spacing` of each other both ways. Each stands where a photo was taken."""
    cells = (mapped.points / spacing).astype(np.int64) @ (COLUMN, 1)
    cells, firsts, cell_of, sizes = np.unique(cells, True, True, True)
    leader = np.arange(len(firsts))
    # The fuller of two neighbouring cells takes in the other, fullest first.
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    pairs = _neighbours(cells)
    pairs = pairs[np.ptp(mapped.points[firsts[pairs]], axis=1).max(1) <= spacing]
    pairs = np.where((rank[pairs[:, 0]] < rank[pairs[:, 1]])[:, None], pairs, pairs[:, ::-1])
    for fuller, other in pairs[np.argsort(rank[pairs[:, 0]])]:
        if leader[fuller] == fuller and leader[other] == other:
            leader[other] = fuller
    leaders, newest, of_photo, counts = np.unique(leader[cell_of], True, True, True)
    return Markers(mapped.points[firsts[leaders]], counts, mapped.photos[newest], of_photo)
