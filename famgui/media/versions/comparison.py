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

SAME_SHOT = 0.45  # the most that a patch may differ; tests/benchmarks/versions.py fits it
UNEDITED = 0.25  # the same, where the two were at most resized or compressed again
LEAST_COVERAGE = 0.2  # a smaller piece of a picture is a picture of its own, as in a collage
CONTAINED = 0.993  # the coverage of a frame that lies inside the other, within the alignment's error
SIDE = 256  # pixels at which they are compared, at most
BLUR = 1.0  # pixels; hides differences of sharpening and compression
PATCH, STEP = 9, 3  # pixels along a patch, and from one to the next
NOISE = 8.0  # grey levels by which a flat patch may vary
SHADING = 25  # pixels over which light changes slowly
MOST_GAIN = 2.2  # by which a vignette or a local filter changes a patch's contrast
RIM = 4  # pixels at the edge of the frame, which blurring mixes with what lies outside
BORDER_SPREAD = 6.0  # grey levels within which a border counts as plain
SAMPLES = 40  # along each side, for the mix of colours
LUMA = np.array([0.299, 0.587, 0.114])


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
    rough = rough or align(fingerprint(first), fingerprint(second), _size(first), _size(second))
    for alignment in [rough] if rough else _same_frames(first, second):
        if not _frames_agree(first, second, alignment):
            continue
        if _zoom(alignment.in_pixels(_size(first), _size(second))) <= 1:
            yield from _overlays(first, second, alignment)
        else:
            for difference, back in _overlays(second, first, alignment.inverse()):
                yield difference, back.inverse()


def _same_frames(first: np.ndarray, second: np.ndarray) -> list[Alignment]:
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
    matrix = onto_other.in_pixels(_size(picture), (SIDE, SIDE))
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST
    inside = cv2.warpAffine(np.ones((SIDE, SIDE), np.uint8), matrix, _size(picture), flags=flags)
    outside = 1 - cv2.dilate(inside, np.ones((7, 7), np.uint8))
    return not outside.any() or cv2.meanStdDev(picture, mask=outside)[1].max() <= BORDER_SPREAD


def _overlays(
    fine: np.ndarray, coarse: np.ndarray, alignment: Alignment
) -> Iterator[tuple[float, Alignment]]:
    """As `attempts`, in the frame of the picture that shows less detail."""
    scale = min(1, SIDE / max(_size(coarse)))
    width, height = (STEP * max(1, round(side * scale / STEP)) for side in _size(coarse))
    size = width, height
    matrix = alignment.in_pixels(_size(fine), size)
    shared = cv2.warpAffine(np.ones(fine.shape[:2], np.uint8), matrix, size, flags=cv2.INTER_NEAREST)
    shared = cv2.erode(shared, np.ones((2 * RIM + PATCH,) * 2, np.uint8), borderValue=(0,))
    if not shared[1::STEP, 1::STEP].any():
        return

    def overlaid(source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        source = cv2.GaussianBlur(source, (0, 0), BLUR / _zoom(matrix)).astype(np.float32)
        target = cv2.resize(cv2.GaussianBlur(target, (0, 0), BLUR / scale), size).astype(np.float32)
        return cv2.warpAffine(source, matrix, size, borderMode=cv2.BORDER_REPLICATE), target

    laid, target = overlaid(*(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in (fine, coarse)))
    yield _worst_patch(laid, target, shared), alignment

    matrix = _correction(_toned(laid, target, shared), target, shared) @ np.vstack([matrix, (0, 0, 1)])
    if not np.linalg.det(matrix[:, :2]) > 1e-3:
        return
    alignment = Alignment.from_pixels(matrix, _size(fine), size)
    laid, target = overlaid(*_greys(fine, coarse, alignment))
    yield _worst_patch(laid, target, shared), alignment
    yield _worst_patch(_toned(laid, target, shared), target, shared), alignment
    # Highlights that one has lost can be made from the other, but not the other way round.
    yield _worst_patch(_toned(target, laid, shared), laid, shared), alignment
    yield _worst_patch(_toned(_lit(laid, target), target, shared), target, shared), alignment


def _greys(first: np.ndarray, second: np.ndarray, alignment: Alignment) -> tuple[np.ndarray, np.ndarray]:
    """The more colourful one is made grey by the mix of its colours that fits the other best."""
    grid = (SAMPLES, SAMPLES)
    samples = [
        cv2.warpAffine(pixels, onto.in_pixels(_size(pixels), grid), grid).reshape(-1, 3).astype(np.float32)
        for pixels, onto in ((first, alignment), (second, Alignment.of_turns(0)))
    ]
    inside = samples[0] @ LUMA > 0
    if np.count_nonzero(inside) < 2:
        inside[:] = True
    covariance = np.cov(np.hstack(samples)[inside], rowvar=False)
    blocks = slice(0, 3), slice(3, 6)
    # The second eigenvalue is the colour that is not a mere tint.
    colourful = int(np.argmax([np.linalg.eigvalsh(covariance[block, block])[1] for block in blocks]))
    ours, theirs = blocks[colourful], blocks[1 - colourful]
    ridge = 4.0  # keeps the mix near the usual one where a picture is nearly grey
    mix = np.linalg.solve(
        covariance[ours, ours] + ridge * np.eye(3), covariance[ours, theirs] @ LUMA + ridge * LUMA
    )
    mixes = [LUMA, LUMA]
    mixes[colourful] = (mix.clip(0) + 1e-3) / (mix.clip(0) + 1e-3).sum()
    return cv2.transform(first, mixes[0][None]), cv2.transform(second, mixes[1][None])


def _toned(source: np.ndarray, target: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """The source under the tone curve that brings it nearest to the target."""
    inside = shared[::3, ::3] > 0
    given, wanted = source[::3, ::3][inside], target[::3, ::3][inside]
    bins = (given / 8).astype(int)
    counts = np.bincount(bins)
    seen = counts > 0
    if not seen.any():
        return source
    levels, means = (np.bincount(bins, values)[seen] / counts[seen] for values in (given, wanted))
    curve = np.interp(np.arange(256), levels, means).astype(np.float32)
    return cv2.LUT(cv2.convertScaleAbs(source), curve)


def _lit(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The source under the target's broad light and shade, such as a vignette."""
    ours, theirs = (cv2.blur(pixels, (SHADING, SHADING)) + NOISE for pixels in (source, target))
    return source * cv2.blur(theirs / ours, (SHADING, SHADING))


def _worst_patch(expected: np.ndarray, found: np.ndarray, shared: np.ndarray) -> float:
    """What a change of brightness and contrast cannot explain, as a share of the patch's own variation."""
    mean, found_mean = _patch_means(expected), _patch_means(found)
    variance = _patch_means(expected * expected) - mean * mean
    found_variance = _patch_means(found * found) - found_mean * found_mean
    covariance = _patch_means(expected * found) - mean * found_mean
    gain = np.clip(covariance / (variance + 1), 1 / MOST_GAIN, MOST_GAIN)
    total = found_variance + gain * gain * variance
    unexplained = (total - 2 * gain * covariance) / (total + 2 * NOISE**2)
    return float(np.sqrt(unexplained[shared[1::STEP, 1::STEP] > 0].max(initial=0)))


def _patch_means(values: np.ndarray) -> np.ndarray:
    steps = cv2.resize(values, None, fx=1 / STEP, fy=1 / STEP, interpolation=cv2.INTER_AREA)
    return cv2.blur(steps, (PATCH // STEP, PATCH // STEP))


def _correction(laid: np.ndarray, target: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """(2, 3): the small affine step that lays them closer (Lucas and Kanade 1981)."""
    residual = laid - target
    residual -= cv2.blur(residual, (PATCH, PATCH))
    rows, columns = (2 * index for index in np.nonzero(shared[::2, ::2]))
    across = (laid[rows, columns + 1] - laid[rows, columns - 1]) / 2
    down = (laid[rows + 1, columns] - laid[rows - 1, columns]) / 2
    slopes = np.array([across * columns, across * rows, across, down * columns, down * rows, down])
    step = np.linalg.solve(slopes @ slopes.T + np.eye(6), slopes @ residual[rows, columns])
    return np.eye(2, 3) + step.reshape(2, 3)


def _zoom(matrix: np.ndarray) -> float:
    return float(np.sqrt(np.linalg.det(matrix[:, :2])))


def _size(pixels: np.ndarray) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]
