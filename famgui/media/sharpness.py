"""How sharp a small picture is where it is sharpest, whatever its contrast."""

import cv2
import numpy as np

TILE = 40  # pixels
SHARP_TILES = 0.05  # the share that must be sharp: a face before a soft background, but not a date stamp
LEAST_EDGE = 2.0  # grey levels a pixel, which JPEG's noise in a thumbnail stays under
LEAST_EDGE_PIXELS = 40  # of a tile that is judged
REBLUR = 1.5  # pixels of deviation
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def sharpness(pixels: np.ndarray) -> float | None:
    """The share of the edges' steepness that a further blur takes away, in the direction where that is least.

    From 0 for a picture that is blurred already, by focus or by movement, to nearly 1. None without edges.
    `pixels` are RGB, (height, width, 3).
    """
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    tiles = (grey.shape[1] - 2) // TILE, (grey.shape[0] - 2) // TILE
    if not all(tiles):
        return None
    soft = cv2.GaussianBlur(grey, (0, 0), REBLUR)

    def slopes(image: np.ndarray, down: int, across: int) -> np.ndarray:
        height, width = TILE * tiles[1], TILE * tiles[0]
        moved = image[1 + down : 1 + down + height, 1 + across : 1 + across + width]
        return cv2.absdiff(moved, image[1 : 1 + height, 1 : 1 + width])

    def tile_means(values: np.ndarray) -> np.ndarray:
        return cv2.resize(values, tiles, interpolation=cv2.INTER_AREA).ravel()

    found = []
    for direction in _DIRECTIONS:
        before, after = slopes(grey, *direction), slopes(soft, *direction)
        is_edge = (after > LEAST_EDGE).astype(np.float32)
        judged = tile_means(is_edge) * TILE**2 >= LEAST_EDGE_PIXELS
        if judged.any():
            kept, whole = (tile_means(is_edge * each * each)[judged] for each in (after, before))
            shares = np.sort(1 - kept / np.maximum(whole, kept))
            found.append(float(shares[-min(len(shares), max(1, round(SHARP_TILES * judged.size)))]))
    return min(found, default=None)


def analysed(pixels: np.ndarray) -> bytes:
    """One byte, so that SQL can compare it. Empty where there is nothing to judge by."""
    found = sharpness(pixels)
    return b"" if found is None else bytes([round(255 * found)])
