"""Hand-made features of an aligned face, for the built-in models."""

import cv2
import numpy as np

TEXTURE_SIDE = 80
CELL = 10
OUTLINE_SIDE = 64
# Inner and outer radius of the rings, for fine and for coarse texture.
RINGS = ((2, 3), (4, 6))
PATCH = (3, 3)
FLAT_MARGIN = 1.0  # mean squared grey levels: keeps noise on plain skin from setting bits

_CELL_OF_ROW = np.arange(TEXTURE_SIDE) // CELL
_FIRST_BIN = 16 * (_CELL_OF_ROW[:, None] * (TEXTURE_SIDE // CELL) + _CELL_OF_ROW)


def fplbp_codes(grey: np.ndarray, inner: int, outer: int) -> np.ndarray:
    """Four-Patch LBP (Wolf, Hassner and Taigman, 2008) with eight patches a ring: four bits a pixel.

    Each inner patch is compared with the next outer one. A bit tells whether that pair differs more than
    the pair opposite it. `grey` and the codes are (height, width).
    """
    height, width = grey.shape
    padded = cv2.copyMakeBorder(grey.astype(np.float32), outer, outer, outer, outer, cv2.BORDER_REPLICATE)

    def ring(radius: int, step: int) -> np.ndarray:
        offset = radius * 1j ** (step / 2)
        top, left = outer + round(offset.imag), outer + round(offset.real)
        return padded[top : top + height, left : left + width]

    differences = [np.square(ring(inner, step) - ring(outer, step + 1)) for step in range(8)]
    codes = np.zeros(grey.shape, np.uint8)
    for bit in range(4):
        codes += (cv2.blur(differences[bit] - differences[bit + 4], PATCH) > FLAT_MARGIN) * np.uint8(1 << bit)
    return codes


def _fplbp_histograms(grey: np.ndarray, inner: int, outer: int) -> np.ndarray:
    bins = _FIRST_BIN + fplbp_codes(grey, inner, outer)
    return np.sqrt(np.bincount(bins.ravel(), minlength=_FIRST_BIN.max() + 16)) / CELL


def _gradient_histograms(grey: np.ndarray) -> np.ndarray:
    """HOG with 12 signed directions, cells of 8 pixels and blocks that do not overlap."""
    hog = cv2.HOGDescriptor(grey.shape, (16, 16), (16, 16), (8, 8), 12, 1, 8, 0, 0.2, True, 64, True)
    return np.sqrt(hog.compute(grey))


def outline(face: np.ndarray) -> np.ndarray:
    """What locates the landmarks, (features,), from a square of OUTLINE_SIDE."""
    grey = cv2.cvtColor(face, cv2.COLOR_RGB2GRAY)
    shades = cv2.resize(grey, (16, 16), interpolation=cv2.INTER_AREA).ravel()
    return np.concatenate([_gradient_histograms(grey), (shades - shades.mean()) / (shades.std() + 4)])


def texture(face: np.ndarray) -> np.ndarray:
    """FPLBP, gradients and coarse colour, (features,), from a square of TEXTURE_SIDE."""
    grey = cv2.cvtColor(face, cv2.COLOR_RGB2GRAY)
    colours = np.log(cv2.resize(face, (10, 10), interpolation=cv2.INTER_AREA) + 16.0)
    colours -= colours[3:8, 3:7].mean((0, 1))  # relative to the skin, so that the light's colour cancels
    patterns = [_fplbp_histograms(grey, *radii) for radii in RINGS]
    return np.concatenate([*patterns, _gradient_histograms(grey), colours.ravel()])
