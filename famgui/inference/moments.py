"""Faces that stay in one place, in the same clothes, from one photo of a burst or a run to the next."""

from typing import NamedTuple

import numpy as np

from famgui.domain.dates import SECONDS_A_YEAR
from famgui.domain.evidence import FaceTable
from famgui.inference.arrays import row_dots

# All set by judgement: the only labelled runs are composed, so a fit would only give back their recipe.
MAX_SECONDS, MAX_FACES = 300.0, 12
# The seconds after which a place says half as much. Whoever is alone in a photo stands in its middle.
HALF_LIFE, HALF_LIFE_ALONE = 90.0, 10.0
SHIFT, GROWTH = 0.8, 0.3  # standard deviations: in face sizes, and of the log of the size
OUTFIT_OVERLAPS = (0.6, 0.85)  # of two outfits that surely differ, and of two that agree
UNSEEN_OUTFIT = 0.5
MIN_STRENGTH = 0.1


class Links(NamedTuple):
    """Pairs of faces in successive photos, both ways round. Each array is (links,)."""

    ours: np.ndarray
    theirs: np.ndarray
    strengths: np.ndarray  # up to 1, for the same place and outfit an instant later


def links(faces: FaceTable, outfits: np.ndarray) -> Links:
    """`outfits` is (faces, bins), as in `FaceFeatures`."""
    first, second, freshness = _in_successive_photos(faces)
    strengths = freshness * _same_place(faces, first, second)
    first, second, strengths = (column[strengths > MIN_STRENGTH] for column in (first, second, strengths))
    overlap, seen = row_dots(outfits, first, outfits, second), outfits.sum(1) > 0
    strengths *= np.where(
        seen[first] & seen[second], np.interp(overlap, OUTFIT_OVERLAPS, (0, 1)), UNSEEN_OUTFIT
    )
    strengths **= 2  # people change places, so a fair match is often wrong and only a close one says much
    first, second, strengths = (column[strengths > MIN_STRENGTH] for column in (first, second, strengths))
    return Links(np.append(first, second), np.append(second, first), np.tile(strengths, 2))


def _in_successive_photos(faces: FaceTable) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each face of a dated still with each face of the next one, and a weight that falls with time."""
    rows = np.flatnonzero(np.isfinite(faces.years) & np.isnan(faces.spans[:, 0]))
    rows = rows[np.lexsort((faces.photos[rows], faces.years[rows]))]
    starts = np.flatnonzero(np.diff(faces.photos[rows], prepend=-1))
    counts, seconds = np.diff(starts, append=len(rows)), faces.years[rows[starts]] * SECONDS_A_YEAR
    gaps, most = np.diff(seconds), np.maximum(counts[:-1], counts[1:])
    # Photos with the very same time may be scans that were given one date.
    earlier = np.flatnonzero((gaps > 0) & (gaps <= MAX_SECONDS) & (most <= MAX_FACES))
    sizes = counts[earlier] * counts[earlier + 1]
    photo = np.repeat(earlier, sizes)
    ours, theirs = np.divmod(
        np.arange(len(photo)) - np.repeat(np.cumsum(sizes) - sizes, sizes), counts[photo + 1]
    )
    half_life = np.where(np.minimum(counts[photo], counts[photo + 1]) > 1, HALF_LIFE, HALF_LIFE_ALONE)
    return rows[starts[photo] + ours], rows[starts[photo + 1] + theirs], 1 / (1 + gaps[photo] / half_life)


def _same_place(faces: FaceTable, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(pairs,) from 0 to 1. It is 0 where the camera was turned on its side, or is another camera."""
    ours, theirs = faces.boxes[first], faces.boxes[second]
    sides = np.maximum((ours[:, 2:] + theirs[:, 2:]) / 2, 1e-6)
    shift = (ours[:, :2] + ours[:, 2:] / 2 - theirs[:, :2] - theirs[:, 2:] / 2) / sides
    growth = (ours[:, 3] - theirs[:, 3]) / sides[:, 1]
    same_shape = np.isclose(faces.aspects[first], faces.aspects[second], rtol=0.02)
    return same_shape * np.exp(-((shift**2).sum(1) / SHIFT**2 + growth**2 / GROWTH**2) / 2)
