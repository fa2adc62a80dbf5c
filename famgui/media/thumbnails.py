"""Small renditions of a picture: its thumbnail, and a face's portrait. Pixels are (height, width, 3)."""

import cv2
import numpy as np
import simplejpeg

from famgui.domain.box import ORIENTATION_OF_TURNS, Box
from famgui.media.orientation import oriented

THUMBNAIL_SIZE = 400
PORTRAIT_SIZE = 192
QUALITY = 82
HEAD_MARGIN = 1.6  # of the face's longer side: room for hair and chin inside a round frame
HEAD_LIFT = 0.05  # of the face's height: there is more hair above a face than neck below it
BODY_MARGIN = 1.2  # of an animal's longer side, so that a round frame cuts little of it


def thumbnail(pixels: np.ndarray) -> bytes:
    return encoded(fitted(pixels, THUMBNAIL_SIZE))


def portrait(pixels: np.ndarray, box: Box, size: int = PORTRAIT_SIZE, is_animal: bool = False) -> bytes:
    """A square around the head, moved or shrunk where it would leave the picture."""
    if is_animal:
        return encoded(_whole_animal(pixels, box, size))
    height, width = pixels.shape[:2]
    side = max(1, min(round(HEAD_MARGIN * max(box.width * width, box.height * height)), width, height))
    across, down = box.centre
    left = min(max(0, round(across * width - side / 2)), width - side)
    top = min(max(0, round((down - HEAD_LIFT * box.height) * height - side / 2)), height - side)
    return encoded(resized(pixels[top : top + side, left : left + side], size, size))


def _whole_animal(pixels: np.ndarray, box: Box, size: int) -> np.ndarray:
    """Its head may be at any edge of the box, so a picture too narrow for the square gets blurred bands."""
    height, width = pixels.shape[:2]
    extent, (across, down) = (box.width * width, box.height * height), box.centre
    side = round(max(1, *extent, min(BODY_MARGIN * max(extent), width, height)))
    left, top = (
        max(0, min(round(middle * length - side / 2), length - side))
        for middle, length in ((across, width), (down, height))
    )
    part = pixels[top : top + side, left : left + side]
    rows, columns = (max(1, round(size * length / side)) for length in part.shape[:2])
    square = cv2.resize(cv2.GaussianBlur(resized(part, 24, 24), (0, 0), 3), (size, size))
    top, left = (size - rows) // 2, (size - columns) // 2
    square[top : top + rows, left : left + columns] = resized(part, columns, rows)
    return square


def turned(pixels: np.ndarray, turns: int) -> np.ndarray:
    """Clockwise by that many quarters."""
    return oriented(pixels, ORIENTATION_OF_TURNS[turns % 4])


def fitted(pixels: np.ndarray, longest_side: int) -> np.ndarray:
    """Shrinks a picture to that length, and leaves a smaller one as it is."""
    height, width = pixels.shape[:2]
    scale = longest_side / max(width, height)
    if scale >= 1:
        return pixels
    return resized(pixels, max(1, round(width * scale)), max(1, round(height * scale)))


def encoded(pixels: np.ndarray) -> bytes:
    """A JPEG with no metadata at all."""
    return simplejpeg.encode_jpeg(np.ascontiguousarray(pixels), QUALITY, colorsubsampling="420")


def resized(pixels: np.ndarray, width: int, height: int) -> np.ndarray:
    """Exact halvings, then one linear step: as smooth as averaging by area, at a fraction of its cost."""
    while pixels.shape[1] >= 2 * width and pixels.shape[0] >= 2 * height:
        pixels = halved(pixels)
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_LINEAR)


def smallest_halving(halvings: list[np.ndarray], longest_side: float) -> np.ndarray:
    """The smallest that is still that long, or else the first. Adds to the list as many as that takes."""
    while max(halvings[-1].shape[:2]) >= 2 * longest_side and min(halvings[-1].shape[:2]) >= 2:
        halvings.append(halved(halvings[-1]))
    return next((each for each in reversed(halvings) if max(each.shape[:2]) >= longest_side), halvings[0])


def halved(pixels: np.ndarray) -> np.ndarray:
    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    return cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
