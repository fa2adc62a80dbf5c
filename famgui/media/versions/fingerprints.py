"""A picture's strongest blobs, each with 128 bits that survive resizing, cropping, filters and turns.

The blobs are extrema of a difference of Gaussians (Lowe 2004). A blob's bits are the signs of the cosine
terms of the patch around it, once the patch is turned by quarters to have its brightest side on top.
"""

import cv2
import numpy as np

from famgui.media.thumbnails import resized

VERSION = "1"  # fingerprints of different versions cannot be compared
KEYPOINTS = 48
AREA = 128 * 96  # pixels in which blobs are sought
SIGMAS = 1.4 * 2 ** (np.arange(9) / 3)
FAINTEST = 0.4  # grey levels; below this a blob is JPEG noise
PATCH = 16  # samples along a patch's side
PATCH_RADIUS = 5.0  # in sigmas
# x and y are fractions of the width and height, times 65535. `turns` made the patch upright.
KEYPOINT = np.dtype([("bits", "<u8", 2), ("x", "<u2"), ("y", "<u2"), ("turns", "u1")])

_OFFSETS = np.linspace(-PATCH_RADIUS, PATCH_RADIUS, PATCH, dtype=np.float32)
_COSINES = np.cos(np.pi * np.outer(np.arange(PATCH), np.arange(PATCH) + 0.5) / PATCH).astype(np.float32)
# The 128 coarsest terms, coarsest first. Two tell nothing: the mean, and the one that turning made positive.
_TERMS = sorted(np.ndindex(PATCH, PATCH), key=lambda term: np.hypot(*term))
_TERMS = [term for term in _TERMS if term not in ((0, 0), (1, 0))][:128]
_BASIS = np.stack([np.outer(_COSINES[row], _COSINES[column]).ravel() for row, column in _TERMS], axis=1)


def fingerprint(pixels: np.ndarray, count: int = KEYPOINTS) -> bytes:
    """About a kilobyte, from RGB pixels (height, width, 3). Empty for a blank picture."""
    height, width = pixels.shape[:2]
    scale = (AREA / (width * height)) ** 0.5
    width, height = (min(max(8, round(side * scale)), AREA // 8) for side in (width, height))
    grey = resized(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), 2 * width, 2 * height).astype(np.float32)
    levels = _blurred(cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA))
    level, y, x = _blobs(levels, count)
    found = np.zeros(len(level), KEYPOINT)
    if len(found):
        found["bits"], found["turns"] = _describe(_patches(levels, level, y, x))
        found["x"], found["y"] = (x + 0.5) / width * 65535, (y + 0.5) / height * 65535
    return found.tobytes()


def keypoints(fingerprint: bytes) -> np.ndarray:
    return np.frombuffer(fingerprint, KEYPOINT)


def is_sparse(fingerprint: bytes) -> bool:
    """As of a nearly blank page."""
    return len(fingerprint) <= KEYPOINTS // 3 * KEYPOINT.itemsize


def _blurred(grey: np.ndarray) -> np.ndarray:
    """(len(SIGMAS), height, width)."""
    levels = np.empty((len(SIGMAS), *grey.shape), np.float32)
    for index, step in enumerate(np.sqrt(np.diff(SIGMAS**2, prepend=0.25))):
        size = 2 * round(3 * step) + 1
        grey = cv2.GaussianBlur(grey, (size, size), step, dst=levels[index])
    return levels


def _blobs(levels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The level, row and column of the strongest, each (blobs,) and with a fraction."""
    response = np.abs(levels[1:] - levels[:-1])
    height, width = response.shape[1:]
    around = cv2.dilate(response.reshape(-1, width), np.ones((3, 3), np.uint8)).reshape(response.shape)
    highest = np.maximum(np.maximum(around[:-2], around[2:]), np.maximum(around[1:-1], FAINTEST))
    peaks = np.flatnonzero(response[1:-1] >= highest) + height * width
    level, y, x = np.unravel_index(peaks, response.shape)
    margin = 2 * SIGMAS[level]  # a patch that lies mostly outside would change with every crop or border
    inside = (np.minimum(x, width - 1 - x) >= margin) & (np.minimum(y, height - 1 - y) >= margin)
    peaks, flat = peaks[inside], response.ravel()

    steps = np.array([[height * width], [width], [1]])
    before, after = flat[peaks - steps], flat[peaks + steps]
    curvature = np.minimum(before + after - 2 * flat[peaks], -1e-6)
    twist = (
        flat[peaks + width + 1] + flat[peaks - width - 1] - flat[peaks + width - 1] - flat[peaks - width + 1]
    ) / 4
    # A blob on an edge can slide along it, so roundness counts as well as contrast.
    roundness = (curvature[1] * curvature[2] - twist**2) / (curvature[1] + curvature[2]) ** 2
    strength = flat[peaks] * np.sqrt(np.maximum(roundness, 0) * SIGMAS[level[inside]])
    best = np.argsort(-strength, kind="stable")[:count]
    best = best[roundness[best] > 0.04]
    exact = np.array(np.unravel_index(peaks, response.shape)) + (before - after) / (2 * curvature)
    return exact[0, best], exact[1, best], exact[2, best]


def _patches(levels: np.ndarray, level: np.ndarray, y: np.ndarray, x: np.ndarray) -> np.ndarray:
    """(blobs, PATCH, PATCH), sampled from a level fine enough to keep detail."""
    height, width = levels.shape[1:]
    reach = (SIGMAS[0] * 2 ** (level / 3))[:, None] * _OFFSETS
    source = np.maximum(np.rint(level) - 4, 0)[:, None]
    columns = np.clip(x[:, None] + reach, 0, width - 1).astype(np.float32)
    rows = (np.clip(y[:, None] + reach, 0, height - 1) + source * height).astype(np.float32)
    across, down = np.tile(columns, PATCH), np.repeat(rows, PATCH, axis=1)
    return cv2.remap(levels.reshape(-1, width), across, down, cv2.INTER_LINEAR).reshape(-1, PATCH, PATCH)


def _describe(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bits (blobs, 2), and the clockwise quarters (blobs,) that put the brightest side on top."""
    top, left = patches.sum(axis=2) @ _COSINES[1], patches.sum(axis=1) @ _COSINES[1]
    turns = np.argmax([top, left, -top, -left], axis=0)
    for quarters in (1, 2, 3):
        patches[turns == quarters] = np.rot90(patches[turns == quarters], -quarters, axes=(1, 2))
    signs = patches.reshape(len(patches), -1) @ _BASIS > 0
    return np.packbits(signs, axis=1, bitorder="little").view("<u8"), turns
