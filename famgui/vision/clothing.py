"""What someone wears: a L*a*b* histogram of the torso below a face, cut out with GrabCut."""

from collections.abc import Sequence

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.domain.picture import CLOTHING_SIZE
from famgui.vision.geometry import part_of, shrunk

PATCH = 24  # GrabCut's time grows with the area. At 16, the wall leaks into the colours
# Left, top, width and height in face boxes, from the face's top left corner.
SURROUNDINGS = (-1.0, 1.1, 3.0, 1.9)
TORSO = (-0.45, 1.2, 1.9, 1.8)
CHEST = (0.1, 1.5, 0.8, 0.9)
LEAST_CHEST_SHOWN = 0.25
# Four bins an axis. Those of a* and b* crowd around grey, as clothes do.
BIN_CENTRES = ((12, 37, 62, 87), (-24, 0, 18, 48), (-36, -12, 4, 36))
BINS = np.arange(4)
# What red, green and blue add to white's X, Y and Z.
SHARES_OF_XYZ = np.array([[0.4340, 0.3762, 0.1898], [0.2127, 0.7151, 0.0722], [0.0177, 0.1095, 0.8728]])
PLAIN_SPREAD = 2  # grey levels within which surroundings are a blank mount, not a body


def clothing(pixels: np.ndarray, face: Box, others: Sequence[Box]) -> np.ndarray:
    """(CLOTHING_SIZE,). Sums to 1, or is all zeros where no torso shows. Boxes are in pixels."""
    nothing = np.zeros(CLOTHING_SIZE, np.float32)
    frame = Box(0, 0, pixels.shape[1], pixels.shape[0])
    area, chest = part_of(face, SURROUNDINGS).intersection(frame), part_of(face, CHEST)
    others = [other for other in others if other.intersection(area).area]
    shown = chest.intersection(frame).area - sum(chest.intersection(other).area for other in others)
    if shown < LEAST_CHEST_SHOWN * chest.area or min(area[2:]) < 4:
        return nothing
    patch = shrunk(pixels[_slices(area)], (PATCH, PATCH))

    def cells(box: Box) -> tuple[slice, slice]:
        left, top, width, height = box.intersection(area)
        across, down = PATCH / area.width, PATCH / area.height
        return _slices(
            Box((left - area.left) * across, (top - area.top) * down, width * across, height * down)
        )

    mask = np.full((PATCH, PATCH), cv2.GC_BGD, np.uint8)
    mask[cells(part_of(face, TORSO))] = cv2.GC_PR_FGD
    mask[cells(chest)] = cv2.GC_FGD
    for other in others:
        mask[cells(other)] = cv2.GC_BGD
    sure = mask == cv2.GC_FGD
    if not sure.any() or _is_blank(patch):
        return nothing
    if (mask == cv2.GC_BGD).any():
        cv2.setRNGSeed(0)  # GrabCut starts from k-means
        cv2.grabCut(patch, mask, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    return _histogram(patch[sure | (mask == cv2.GC_PR_FGD)])


def _is_blank(patch: np.ndarray) -> bool:
    levels = np.sort(patch.reshape(-1, 3), axis=0)
    return (levels[-len(levels) // 5] - levels[len(levels) // 5]).max() < PLAIN_SPREAD


def _slices(box: Box) -> tuple[slice, slice]:
    left, top, width, height = box
    return slice(round(top), round(top + height)), slice(round(left), round(left + width))


def _histogram(colours: np.ndarray) -> np.ndarray:
    """From (pixels, 3). A colour is shared between its nearest bins, so a change of light moves little."""
    light, a, b = (
        np.maximum(0, 1 - np.abs(np.interp(values, centres, BINS)[:, None] - BINS))
        for values, centres in zip(_lab(colours), BIN_CENTRES, strict=True)
    )
    counts = light.T @ (a[:, :, None] * b[:, None]).reshape(len(colours), -1)
    return (counts.ravel() / len(colours)).astype(np.float32)


def _lab(colours: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """OpenCV's conversion builds tables on its first call, which costs each worker 60 ms."""
    shares = colours / 255
    light = np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92) @ SHARES_OF_XYZ.T
    x, y, z = np.where(light > 0.008856, np.cbrt(light), 7.787 * light + 16 / 116).T
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)
