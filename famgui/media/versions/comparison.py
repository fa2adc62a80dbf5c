"""Whether two thumbnails show one shot.

One is laid on the other and given its tones. They are one shot if the frame of one lies inside the other's,
borders aside, and no small patch still differs: between two shots of a burst, something has always moved.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from famgui.media.thumbnails import resized, turned
from famgui.media.versions.alignment import Alignment, align
from famgui.media.versions.fingerprints import fingerprint
from famgui.media.versions.patches import (
    BLUR,
    NOISE,
    STEP,
    aligning_step,
    greys,
    grid_size,
    shared_area,
    size_of,
    toned,
    with_shading_of,
    worst_patch,
    zoom,
)

SAME_SHOT = 0.45  # the most that a patch may differ: any more, and a still camera's frames join
LEAST_COVERAGE = 0.2  # a smaller piece of a picture is a picture of its own, as in a collage
CONTAINED = 0.993  # the coverage of a frame that lies inside the other, within the alignment's error
SIDE = 256  # pixels at which they are compared, at most
VIGNETTE = 0.1  # the share by which it darkens a corner, at least
BORDER_SPREAD = 6.0  # grey levels within which a border counts as plain


def compare(
    first: np.ndarray, second: np.ndarray, rough: Alignment | None = None, limit: float = SAME_SHOT
) -> Alignment | None:
    """How the first lies on the second if they are one shot, else None.

    Both are RGB (height, width, 3). Giving what `align` made of their fingerprints saves making those again.
    """
    found = attempts(first, second, rough)
    return next((alignment for difference, alignment in found if difference <= limit), None)


def attempts(
    first: np.ndarray, second: np.ndarray, rough: Alignment | None
) -> Iterator[tuple[float, Alignment]]:
    """Ways to lay one on the other, cheapest first, each with how much its worst patch differs.

    0 is not at all, and 1 or more is wholly.
    """
    rough = rough or align(fingerprint(first), fingerprint(second), size_of(first), size_of(second))
    for alignment in [rough] if rough else same_frames(first, second):
        if not _frames_agree(first, second, alignment):
            continue
        if zoom(alignment.in_pixels(size_of(first), size_of(second))) <= 1:
            yield from _overlays(first, second, alignment)
        else:
            for difference, back in _overlays(second, first, alignment.inverse()):
                yield difference, back.inverse()


def same_frames(first: np.ndarray, second: np.ndarray) -> list[Alignment]:
    """Pictures too plain for keypoints match only with the same frame and the same colours."""
    ours, theirs = (resized(pixels, 8, 8) for pixels in (first, second))
    shape, other = (pixels.shape[1] / pixels.shape[0] for pixels in (first, second))
    return [
        Alignment.of_turns(turns)
        for turns, turned_shape in enumerate([shape, 1 / shape] * 2)
        if abs(turned_shape / other - 1) < 0.02 and cv2.absdiff(turned(ours, turns), theirs).max() <= NOISE
    ]


def _frames_agree(first: np.ndarray, second: np.ndarray, alignment: Alignment) -> bool:
    """Two hand-held shots each show a strip that the other lacks."""
    back = alignment.inverse()
    least, most = sorted((alignment.coverage, back.coverage))
    return least >= LEAST_COVERAGE and (
        most > CONTAINED or _adds_nothing(second, back) or _adds_nothing(first, alignment)
    )


def _adds_nothing(picture: np.ndarray, onto_other: Alignment) -> bool:
    """Whether all that it shows beyond the other picture is a plain border."""
    matrix = onto_other.in_pixels(size_of(picture), (SIDE, SIDE))
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST
    inside = cv2.warpAffine(np.ones((SIDE, SIDE), np.uint8), matrix, size_of(picture), flags=flags)
    outside = 1 - cv2.dilate(inside, np.ones((7, 7), np.uint8))
    return not outside.any() or cv2.meanStdDev(picture, mask=outside)[1].max() <= BORDER_SPREAD


def _overlays(
    fine: np.ndarray, coarse: np.ndarray, alignment: Alignment
) -> Iterator[tuple[float, Alignment]]:
    """As `attempts`, in the frame of the picture that shows less detail."""
    scale = min(1, SIDE / max(size_of(coarse)))
    size = grid_size(coarse, scale)
    matrix = alignment.in_pixels(size_of(fine), size)
    shared = shared_area(fine, matrix, size)
    if not shared[1::STEP, 1::STEP].any():
        return

    def overlaid(source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        source = cv2.GaussianBlur(source, (0, 0), BLUR / zoom(matrix)).astype(np.float32)
        target = cv2.resize(cv2.GaussianBlur(target, (0, 0), BLUR / scale), size).astype(np.float32)
        return cv2.warpAffine(source, matrix, size, borderMode=cv2.BORDER_REPLICATE), target

    laid, target = overlaid(*(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in (fine, coarse)))
    yield worst_patch(laid, target, shared), alignment

    matrix = aligning_step(toned(laid, target, shared), target, shared) @ np.vstack([matrix, (0, 0, 1)])
    if not np.linalg.det(matrix[:, :2]) > 1e-3:
        return
    alignment = Alignment.from_pixels(matrix, size_of(fine), size)
    laid, target = overlaid(*greys(fine, coarse, alignment))
    yield worst_patch(laid, target, shared), alignment
    yield worst_patch(toned(laid, target, shared), target, shared), alignment
    # Highlights that one has lost can be made from the other, but not the other way round.
    yield worst_patch(toned(target, laid, shared), laid, shared), alignment
    relit = toned(with_shading_of(laid, target), target, shared)
    yield worst_patch(relit, target, shared), alignment
    # A filter that darkens the corners mostly sharpens too. No camera does that between two shots.
    if _light_varies(laid, target, shared):
        relit, target = (cv2.GaussianBlur(pixels, (0, 0), 1.5 * BLUR) for pixels in (relit, target))
        yield worst_patch(relit, target, shared), alignment


def _light_varies(laid: np.ndarray, target: np.ndarray, shared: np.ndarray) -> bool:
    """Whether one is darker than the other at all four corners, against the middle."""
    ours, theirs = (
        cv2.resize(each * shared, (3, 3), interpolation=cv2.INTER_AREA) + 1 for each in (laid, target)
    )
    gains = np.log(theirs / ours)
    corners = gains[::2, ::2] - gains[1, 1]
    return bool(corners.min() > VIGNETTE or corners.max() < -VIGNETTE)
