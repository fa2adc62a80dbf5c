"""What only the originals can tell of two pictures whose thumbnails agree."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from famgui.media.versions.alignment import WHOLE, Alignment
from famgui.media.versions.marks import strongest_mark
from famgui.media.versions.patches import (
    aligning_step,
    grid_size,
    patch_errors,
    shared_area,
    size_of,
    toned,
    warped,
    with_shading_of,
    zoom,
)


class Limit(NamedTuple):
    """The worst patch may differ by `most`, and by so many times the typical busy patch besides.

    Compression and resizing touch every edge, while another word touches few.
    """

    noise: float  # grey levels
    most: float
    times_typical: float


SIDE = 1700  # pixels at which they are compared, at most: small print on a page is then 15 high
MARKS_SIDE = 850  # JPEG keeps colours at half the size
FAINTEST_MARK = 25.0  # levels; higher than for thumbnails, as small print shimmers at this size
COARSEST = 0.25  # of the finer picture: a smaller copy cannot show which digit it has
ALIGNING_SIDES, MOST_STEPS = (200, 400, 800), 4  # each step can make up for a pixel or so
SETTLED = 0.3  # pixels; a smaller step is the last at its size
NOISE = 4.0  # grey levels; lower than for thumbnails, so that faint pencil counts
BUSY = 2 * NOISE  # the variation from which a patch shows something
# Both must hold. The first sees faint writing, but must allow for JPEG's ripples on blank paper. The second
# ignores those, and so sees a digit that shrinking has blurred. benchmarks/versions.py fits them.
LIMITS = Limit(NOISE, 0.4, 2.0), Limit(10.0, 0.15, 3.0)
MOST_TYPICAL = 0.15  # on a blank page the busy patches are the very ones that differ
SPECTRUM_SIDE = 512  # pixels of the smaller picture in which fine detail is measured
# Of the smaller picture's highest frequency: broad shapes, edges, finest detail, and what it cannot hold.
BROAD, EDGES, FINE, BEYOND = (0.05, 0.15), (0.3, 0.5), (0.7, 1.0), (1.05, 1.4)
# The least `edges` and the most `beyond` of a soft enlargement and of a crisp one, from the same benchmark.
ENLARGEMENTS = ((0.7, 0.3), (0.9, 0.5))
BLURRED = 0.15  # no sharpening leaves `fine` below this: the large one was made from a still smaller copy


def show_the_same(first: np.ndarray, second: np.ndarray, rough: Alignment) -> bool:
    """Whether not even a digit differs. Both are RGB (height, width, 3)."""
    alignment = refined(first, second, rough)
    if not alignment or strongest_mark(first, second, alignment, MARKS_SIDE) > FAINTEST_MARK:
        return False
    return any(
        all(
            worst <= limit.most + limit.times_typical * typical
            for limit, (worst, typical) in zip(LIMITS, found, strict=True)
        )
        for found in close_differences(first, second, alignment)
    )


def refined(first: np.ndarray, second: np.ndarray, alignment: Alignment) -> Alignment | None:
    """To a fraction of a pixel. None if that fails, or if one of them is too coarse to be compared."""
    if (scale := zoom(alignment.in_pixels(size_of(first), size_of(second)))) > 1 + 1e-6:
        back = refined(second, first, alignment.inverse())
        return back and back.inverse()
    if scale < COARSEST * min(1, SIDE / max(size_of(first))):
        return None
    fine, coarse = (cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in (first, second))
    for side in ALIGNING_SIDES:
        for _step in range(MOST_STEPS):
            laid, target, shared = _overlaid(fine, coarse, alignment, side)
            step = aligning_step(toned(laid, target, shared), target, shared)
            moved = Alignment.from_pixels(step, size_of(target), size_of(target))
            alignment = alignment.then(moved)
            if not np.linalg.det(alignment.matrix) > 1e-3:
                return None
            if side * np.abs(moved.matrix - np.eye(3)).max() < SETTLED:
                break
    return alignment


def close_differences(
    first: np.ndarray, second: np.ndarray, alignment: Alignment
) -> Iterator[list[tuple[float, float]]]:
    """For each way to match their tones: how the worst patch and a typical one differ, by each limit."""
    if zoom(alignment.in_pixels(size_of(first), size_of(second))) > 1:
        first, second, alignment = second, first, alignment.inverse()
    fine, coarse = (cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in (first, second))
    laid, target, shared = _overlaid(fine, coarse, alignment, SIDE)

    def measured(expected: np.ndarray, found: np.ndarray) -> list[tuple[float, float]]:
        errors, variations = patch_errors(expected, found, shared)
        return [_worst_and_typical(errors, variations, limit.noise) for limit in LIMITS]

    yield measured(laid, target)
    if np.abs(cv2.resize((laid - target) * shared, (8, 8), interpolation=cv2.INTER_AREA)).max() > NOISE:
        yield measured(toned(laid, target, shared), target)
        yield measured(toned(target, laid, shared), laid)
        yield measured(toned(with_shading_of(laid, target), target, shared), target)


def _worst_and_typical(errors: np.ndarray, variations: np.ndarray, noise: float) -> tuple[float, float]:
    differences = errors / np.hypot(variations, noise)
    busy = differences[variations >= BUSY]
    typical = min(float(np.median(busy)), MOST_TYPICAL) if len(busy) else 0.0
    return float(differences.max()) if len(differences) else 1.0, typical


def _overlaid(
    fine: np.ndarray, coarse: np.ndarray, alignment: Alignment, side: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Both in the frame of the coarse one at that length, and the mask of what they share."""
    size = grid_size(coarse, min(1, side / max(size_of(coarse))))
    laid, target = warped(fine, alignment, size), warped(coarse, Alignment.of_turns(0), size)
    shared = shared_area(fine, alignment.in_pixels(size_of(fine), size), size)
    return laid.astype(np.float32), target.astype(np.float32), shared


def is_enlargement(large: np.ndarray, small: np.ndarray, alignment: Alignment) -> bool:
    """Whether the picture with more pixels shows no more for them.

    Enlarging softens the finest detail and adds none, while shrinking loses some. A small copy that was
    sharpened afterwards gives itself away by its edges.
    """
    edges, fine, beyond = detail(large, small, alignment)
    if fine < BLURRED:
        return True
    return bool(fine < 1) and any(edges > least and beyond < most for least, most in ENLARGEMENTS)


def detail(large: np.ndarray, small: np.ndarray, alignment: Alignment) -> np.ndarray:
    """(3,): the large one's power in EDGES and FINE over the small one's, and in BEYOND over its own FINE."""
    shared = alignment.box(WHOLE).clipped()
    across, down = shared.centre
    side = min(SPECTRUM_SIDE, shared.width * small.shape[1], shared.height * small.shape[0])
    x, y, _one = alignment.inverse().matrix @ (across, down, 1)
    scale = 1 / zoom(alignment.in_pixels(size_of(large), size_of(small)))
    ours = _powers(large, x, y, side * scale, side / 2)
    theirs = _powers(small, across, down, side, side / 2)
    return ours / (theirs[0], theirs[1], ours[1])


def _powers(pixels: np.ndarray, x: float, y: float, side: float, highest: float) -> np.ndarray:
    """(3,): in the bands EDGES, FINE and BEYOND, relative to BROAD, of the square around that point."""
    length = max(4, round(side))
    centre = x * pixels.shape[1], y * pixels.shape[0]
    # Whole pixels, since interpolating would soften it.
    left, top = (max(0, round(middle - length / 2)) for middle in centre)
    square = cv2.cvtColor(pixels[top : top + length, left : left + length], cv2.COLOR_RGB2GRAY)
    window = np.outer(*map(np.hanning, square.shape)).astype(np.float32)
    power = np.abs(np.fft.rfft2((square - np.float32(square.mean())) * window)) ** 2
    cycles = length * np.hypot(np.fft.fftfreq(len(square))[:, None], np.fft.rfftfreq(square.shape[1]))
    broad, *others = (
        float(power[(cycles >= low * highest) & (cycles < high * highest)].sum()) + 1e-6
        for low, high in (BROAD, EDGES, FINE, BEYOND)
    )
    return np.array(others) / broad
