"""Maps HDR frames and photos (HLG or PQ) to sRGB, after ITU-R BT.2100 and BT.2408."""

from functools import cache

import cv2
import numpy as np

PQ, HLG = 16, 18  # transfer characteristics, as ITU-T H.273 numbers them
WHITE_NITS = 203  # of paper white in an HDR picture
PEAK = 1000 / WHITE_NITS  # the brightest light that keeps detail, with paper white as 1
KNEE = 0.5  # light below this is shown as it is
HLG_GAMMA = 1.2

BT2020, DISPLAY_P3 = 9, 12  # primaries, numbered likewise
# From linear light in those primaries to sRGB's.
TO_SRGB = {
    BT2020: np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]),
    DISPLAY_P3: np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0982]]),
}
_LEVELS = np.linspace(0, 1, 256)


def tone_mapped(pixels: np.ndarray, transfer: int, primaries: int = BT2020) -> np.ndarray:
    """(height, width, 3) bytes, in and out."""
    light = cv2.transform(cv2.LUT(pixels, _light_of_level(transfer)), TO_SRGB.get(primaries, np.eye(3)))
    # Square roots fit in a byte without banding, so that the remaining curve is a table too.
    roots = cv2.sqrt(np.maximum(light, 0, out=light), light)
    return cv2.LUT(cv2.convertScaleAbs(roots, alpha=255), _srgb_of_root())


@cache
def _light_of_level(transfer: int) -> np.ndarray:
    """Highlights are rolled off, so that PEAK becomes 1."""
    light = (_pq_nits(_LEVELS) if transfer == PQ else _hlg_nits(_LEVELS)) / WHITE_NITS
    over, room = np.maximum(0, light - KNEE) / (1 - KNEE), (PEAK - KNEE) / (1 - KNEE)
    rolled = over * (1 + over / room**2) / (1 + over)  # Reinhard's curve with a white point
    return np.minimum(1, np.minimum(light, KNEE) + (1 - KNEE) * rolled).astype(np.float32)


def _pq_nits(signal: np.ndarray) -> np.ndarray:
    power = signal ** (1 / 78.84375)
    return 10000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (
        1 / 0.1593017578125
    )


def _hlg_nits(signal: np.ndarray) -> np.ndarray:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return 1000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** HLG_GAMMA


@cache
def _srgb_of_root() -> np.ndarray:
    light = _LEVELS**2
    srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.round(255 * srgb).astype(np.uint8)
