"""Finds writing, arrows and the like that one of two versions has and the other lacks.

Patches of grey miss a thin stroke on a busy ground, one in a colour as light as its ground, and one at the
very edge. Here each pixel's colour is predicted from the other picture's, whatever filter lies between them.
"""

import cv2
import numpy as np

from famgui.media.versions.alignment import Alignment
from famgui.media.versions.comparison import CONTAINED, SIDE
from famgui.media.versions.patches import SHADING, grid_size, size_of, warped, zoom

BLUR = 0.8  # pixels; less than for patches, as strokes are thin
FAINTEST_MARK = 10.0  # levels. benchmarks/versions.py fits it
EDGE_ALLOWANCE = 0.5  # of the contrast nearby: edges move and soften a little in any copy
# A filter leaves errors all over the picture, and a mark in few places.
USUAL_QUANTILE, TIMES_USUAL = 0.95, 5.0
NEARBY = np.ones((5, 5), np.uint8)
SAMPLES = 40  # along the longer side, for the mix of colours and the usual error


def has_marks(first: np.ndarray, second: np.ndarray, alignment: Alignment) -> bool:
    """Of two thumbnails, RGB (height, width, 3)."""
    return strongest_mark(first, second, alignment) > FAINTEST_MARK


def strongest_mark(first: np.ndarray, second: np.ndarray, alignment: Alignment, side: int = SIDE) -> float:
    """In levels of brightness or colour, beyond what resizing, compression and filters explain.

    They are compared at `side` pixels, at most.
    """
    if zoom(alignment.in_pixels(size_of(first), size_of(second))) > 1:
        first, second, alignment = second, first, alignment.inverse()
    size = grid_size(second, min(1, side / max(size_of(second))))
    matrix = alignment.in_pixels(size_of(first), size)
    inside = cv2.warpAffine(np.ones(first.shape[:2], np.uint8), matrix, size, flags=cv2.INTER_NEAREST)
    # What lies beyond a crop's edge bleeds into it. Whole frames are compared to their last pixel.
    inside = cv2.erode(inside, NEARBY, borderValue=(int(alignment.coverage > CONTAINED),))
    ours, theirs = (
        cv2.cvtColor(warped(pixels, onto, size, BLUR), cv2.COLOR_RGB2YCrCb)
        for pixels, onto in ((first, alignment), (second, Alignment.of_turns(0)))
    )
    return max(_unexplained(ours, theirs, inside), _unexplained(theirs, ours, inside))


def _unexplained(source: np.ndarray, target: np.ndarray, inside: np.ndarray) -> float:
    """The most that the target shows and the source does not. `inside`, (height, width), is 1 in both."""
    step = max(1, max(inside.shape) // SAMPLES)
    sampled = inside[::step, ::step] > 0
    if not sampled.any():
        return 0.0
    given, wanted = (each[::step, ::step][sampled].astype(np.float32) for each in (source, target))
    mean, wanted_mean = given.mean(axis=0), wanted.mean(axis=0)
    given, wanted = given - mean, wanted - wanted_mean
    ridge = len(given) * np.eye(3)  # or the noise in a grey picture's colours would be amplified
    mix = np.linalg.solve(given.T @ given + ridge, given.T @ wanted).T
    expected = cv2.transform(source, np.column_stack([mix, wanted_mean - mix @ mean]))
    error = cv2.subtract(target, expected, mask=inside, dtype=cv2.CV_16S)
    error = cv2.convertScaleAbs(error - cv2.blur(error, (SHADING, SHADING)))
    contrast = cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, NEARBY)
    beyond = cv2.addWeighted(error, 1, contrast, -EDGE_ALLOWANCE, 0)
    worst = [cv2.minMaxLoc(channel, inside)[1] for channel in cv2.split(beyond)]
    usual = np.sort(error[::step, ::step][sampled], axis=0, kind="stable")[int(USUAL_QUANTILE * len(given))]
    return float(np.max(worst - TIMES_USUAL * usual))
