"""What only the originals can tell of two pictures whose thumbnails agree."""

from collections.abc import Iterator

import cv2
import numpy as np

from famgui.media.versions.alignment import WHOLE, Alignment
from famgui.media.versions.patches import (
    BLUR,
    correction,
    grid_size,
    lit,
    patch_differences,
    shared_area,
    size_of,
    toned,
    zoom,
)

SIDE = 1700  # pixels at which they are compared, at most: small print on a page is then 15 high
ALIGNING_SIDES, MOST_STEPS = (200, 400, 800), 4  # each step can make up for a pixel or so
SETTLED = 0.3  # pixels; a smaller step is the last at its size
NOISE = 4.0  # grey levels; lower than for thumbnails, so that faint pencil counts
BUSY = 2 * NOISE  # the variation from which a patch shows something
# The worst patch may differ by so much, and by so many times the typical busy patch, since compression
# and resizing touch every edge while another word touches few. benchmarks/versions.py fits them.
SAME_DETAIL, TIMES_TYPICAL = 0.4, 2.0
MOST_TYPICAL = 0.15  # on a blank page the busy patches are the very ones that differ
SPECTRUM_SIDE = 512  # pixels of the smaller picture in which fine detail is measured
# Of the smaller picture's highest frequency: broad shapes, edges, finest detail, and what it cannot hold.
BROAD, EDGES, FINE, BEYOND = (0.05, 0.15), (0.3, 0.5), (0.7, 1.0), (1.05, 1.4)
# The least `edges` and the most `beyond` of a soft enlargement and of a crisp one, from the same benchmark.
ENLARGEMENTS = ((0.7, 0.3), (0.9, 0.5))
BLURRED = 0.15  # no sharpening leaves `fine` below this: the large one was made from a still smaller copy


def show_the_same(first: np.ndarray, second: np.ndarray, alignment: Alignment) -> bool:
    """Whether not even a digit differs. Both are RGB (height, width, 3)."""
    found = close_differences(first, second, alignment)
    return any(worst <= SAME_DETAIL + TIMES_TYPICAL * typical for worst, typical in found)


def close_differences(
    first: np.ndarray, second: np.ndarray, alignment: Alignment
) -> Iterator[tuple[float, float]]:
    """How much the worst patch differs, and how much a typical one, for each way to match their tones."""
    if zoom(alignment.in_pixels(size_of(first), size_of(second))) > 1:
        first, second, alignment = second, first, alignment.inverse()
    fine, coarse = (cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in (first, second))
    for side in ALIGNING_SIDES:
        for _step in range(MOST_STEPS):
            laid, target, shared = _overlaid(fine, coarse, alignment, side)
            step = correction(toned(laid, target, shared), target, shared)
            moved = Alignment.from_pixels(step, size_of(target), size_of(target))
            alignment = alignment.then(moved)
            if not np.linalg.det(alignment.matrix) > 1e-3:
                return
            if side * np.abs(moved.matrix - np.eye(3)).max() < SETTLED:
                break
    laid, target, shared = _overlaid(fine, coarse, alignment, SIDE)

    def measured(expected: np.ndarray, found: np.ndarray) -> tuple[float, float]:
        differences, variations = patch_differences(expected, found, shared, NOISE)
        busy = differences[variations >= BUSY]
        typical = min(float(np.median(busy)), MOST_TYPICAL) if len(busy) else 0.0
        return float(differences.max()) if len(differences) else 1.0, typical

    yield measured(laid, target)
    if np.abs(cv2.resize((laid - target) * shared, (8, 8), interpolation=cv2.INTER_AREA)).max() > NOISE:
        yield measured(toned(laid, target, shared), target)
        yield measured(toned(target, laid, shared), laid)
        yield measured(toned(lit(laid, target), target, shared), target)


def _overlaid(
    fine: np.ndarray, coarse: np.ndarray, alignment: Alignment, side: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Both in the frame of the coarse one at that length, and the mask of what they share."""
    size = grid_size(coarse, min(1, side / max(size_of(coarse))))
    fine, coarse = (
        _within_twice(fine, zoom(alignment.in_pixels(size_of(fine), size))),
        _within_twice(coarse, size[0] / coarse.shape[1]),
    )

    def warped(pixels: np.ndarray, onto: Alignment) -> np.ndarray:
        matrix = onto.in_pixels(size_of(pixels), size)
        blurred = cv2.GaussianBlur(pixels, (0, 0), BLUR / zoom(matrix))
        return cv2.warpAffine(blurred, matrix, size, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)

    shared = shared_area(fine, alignment.in_pixels(size_of(fine), size), size)
    return warped(fine, alignment), warped(coarse, Alignment.of_turns(0)), shared


def _within_twice(pixels: np.ndarray, scale: float) -> np.ndarray:
    """Halved until it is less than twice that scale. Unlike `halved`, it keeps the last row and column."""
    while (scale := 2 * scale) <= 1 and min(pixels.shape) >= 2:
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2))
    return pixels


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
