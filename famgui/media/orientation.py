"""The eight EXIF orientations, applied to pixels and to one another."""

import cv2
import numpy as np

from famgui.domain.box import Box

_PROBE = Box(0.0, 0.125, 0.25, 0.5)  # lands somewhere else under each orientation, in exact arithmetic
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # OpenCV's codes, for after any transposition


def swaps_sides(orientation: int | None) -> bool:
    return orientation in (5, 6, 7, 8)


def oriented(pixels: np.ndarray, orientation: int) -> np.ndarray:
    if swaps_sides(orientation):
        pixels = cv2.transpose(pixels)
    return cv2.flip(pixels, _FLIPS[orientation]) if orientation in _FLIPS else pixels


def combined(*orientations: int) -> int:
    """The one orientation that does what these do in turn."""
    probe = _PROBE
    for orientation in orientations:
        probe = probe.upright(orientation)
    return next(orientation for orientation in range(1, 9) if _PROBE.upright(orientation) == probe)
