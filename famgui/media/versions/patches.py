"""Gives one grey picture the tones of another on which it lies, and measures how their patches differ.

Grey pictures are (height, width), as is `shared`, which is 1 where both show something.
"""

import cv2
import numpy as np

from famgui.media.versions.alignment import Alignment

BLUR = 1.0  # pixels; hides differences of sharpening and compression
PATCH, STEP = 9, 3  # pixels along a patch, and from one to the next
NOISE = 8.0  # grey levels by which a flat patch may vary
SHADING = 25  # pixels over which light changes slowly
MOST_GAIN = 2.2  # by which a vignette or a local filter changes a patch's contrast
RIM = 4  # pixels at the edge of the frame, which blurring mixes with what lies outside
SAMPLES = 40  # along each side, for the mix of colours
LUMA = np.array([0.299, 0.587, 0.114])


def greys(first: np.ndarray, second: np.ndarray, alignment: Alignment) -> tuple[np.ndarray, np.ndarray]:
    """The more colourful one is made grey by the mix of its colours that fits the other best."""
    grid = (SAMPLES, SAMPLES)
    samples = [
        cv2.warpAffine(pixels, onto.in_pixels(size_of(pixels), grid), grid).reshape(-1, 3).astype(np.float32)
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


def toned(source: np.ndarray, target: np.ndarray, shared: np.ndarray) -> np.ndarray:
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


def with_shading_of(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The source under the target's broad light and shade, such as a vignette."""
    ours, theirs = (cv2.blur(pixels, (SHADING, SHADING)) + NOISE for pixels in (source, target))
    return source * cv2.blur(theirs / ours, (SHADING, SHADING))


def worst_patch(expected: np.ndarray, found: np.ndarray, shared: np.ndarray) -> float:
    """Its error, as a share of its own variation."""
    errors, variations = patch_errors(expected, found, shared)
    return float((errors / np.hypot(variations, NOISE)).max(initial=0))


def patch_errors(
    expected: np.ndarray, found: np.ndarray, shared: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What a change of brightness and contrast cannot explain in each patch, and the patch's own variation.

    Both are (patches,), in grey levels.
    """
    mean, found_mean = _patch_means(expected), _patch_means(found)
    variance = _patch_means(expected * expected) - mean * mean
    found_variance = _patch_means(found * found) - found_mean * found_mean
    covariance = _patch_means(expected * found) - mean * found_mean
    gain = np.clip(covariance / (variance + 1), 1 / MOST_GAIN, MOST_GAIN)
    total = found_variance + gain * gain * variance
    unexplained = total - 2 * gain * covariance
    inside = shared[1::STEP, 1::STEP] > 0
    return np.sqrt(unexplained[inside].clip(0) / 2), np.sqrt(total[inside].clip(0) / 2)


def shared_area(source: np.ndarray, matrix: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """(height, width): 1 where a whole patch lies in both pictures."""
    shared = cv2.warpAffine(np.ones(source.shape[:2], np.uint8), matrix, size, flags=cv2.INTER_NEAREST)
    return cv2.erode(shared, np.ones((2 * RIM + PATCH,) * 2, np.uint8), borderValue=(0,))


def warped(pixels: np.ndarray, onto: Alignment, size: tuple[int, int], blur: float = BLUR) -> np.ndarray:
    """Laid on a grid of that width and height, and blurred by so many of the grid's pixels."""
    while zoom(onto.in_pixels(size_of(pixels), size)) <= 0.5 and min(size_of(pixels)) >= 2:
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2))  # keeps an odd last row
    matrix = onto.in_pixels(size_of(pixels), size)
    blurred = cv2.GaussianBlur(pixels, (0, 0), blur / zoom(matrix))
    return cv2.warpAffine(blurred, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def grid_size(pixels: np.ndarray, scale: float) -> tuple[int, int]:
    """Its width and height at that scale, in whole steps."""
    width, height = (STEP * max(1, round(side * scale / STEP)) for side in size_of(pixels))
    return width, height


def _patch_means(values: np.ndarray) -> np.ndarray:
    steps = cv2.resize(values, None, fx=1 / STEP, fy=1 / STEP, interpolation=cv2.INTER_AREA)
    return cv2.blur(steps, (PATCH // STEP, PATCH // STEP))


def aligning_step(laid: np.ndarray, target: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """(2, 3): the small affine step that lays them closer (Lucas and Kanade 1981)."""
    residual = laid - target
    residual -= cv2.blur(residual, (PATCH, PATCH))
    stride = max(2, max(shared.shape) // 250)
    rows, columns = (stride * index for index in np.nonzero(shared[::stride, ::stride]))
    across = (laid[rows, columns + 1] - laid[rows, columns - 1]) / 2
    down = (laid[rows + 1, columns] - laid[rows - 1, columns]) / 2
    slopes = np.array([across * columns, across * rows, across, down * columns, down * rows, down])
    step = np.linalg.solve(slopes @ slopes.T + np.eye(6), slopes @ residual[rows, columns])
    return np.eye(2, 3) + step.reshape(2, 3)


def zoom(matrix: np.ndarray) -> float:
    """The scale of a (2, 3) transform."""
    return float(np.sqrt(np.linalg.det(matrix[:, :2])))


def size_of(pixels: np.ndarray) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]
