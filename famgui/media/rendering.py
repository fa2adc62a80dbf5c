"""From an opened file to a photo's pixels: its turns, then its print, then its edit. Pixels are RGB."""

import math

import cv2
import numpy as np

from famgui.domain.edits import UNEDITED, Corners, Edit, turned_points
from famgui.domain.picture import Picture
from famgui.media import thumbnails
from famgui.media.enhance import enhance, tone_of

TONE_SIDE = 400  # pixels of a preview from which its tone is worked out


def rendered(
    picture: Picture, longest_side: int, turns: int = 0, corners: Corners = (), edit: Edit = UNEDITED
) -> np.ndarray:
    """No larger than asked. The corners and the edit are those of the turned picture."""
    if corners:
        picture, turns = Print(picture, turns, corners), 0
    edit = edit.turned(-turns)  # so that only what is left has to be turned
    needed = math.ceil(longest_side * max(picture.size) / max(edit.size_of(picture.size)))
    pixels = picture.pixels(needed)
    if edit.crops:
        pixels = cropped(thumbnails.smallest_halving([pixels], needed), edit)
    pixels = thumbnails.turned(thumbnails.fitted(pixels, longest_side), turns)
    return enhance(pixels, edit.strength) if edit.strength else pixels


def cropped(pixels: np.ndarray, edit: Edit) -> np.ndarray:
    """And straightened, at the same resolution."""
    size = pixels.shape[1], pixels.shape[0]
    width, height = edit.size_of(size)
    if not edit.angle:
        left = max(0, min(round(edit.box.left * size[0]), size[0] - width))
        top = max(0, min(round(edit.box.top * size[1]), size[1] - height))
        return np.ascontiguousarray(pixels[top : top + height, left : left + width])
    centre = np.array(edit.box.centre) * size - 0.5
    transform = cv2.getRotationMatrix2D(centre.tolist(), -edit.angle, 1)
    transform[:, 2] += np.array([width - 1, height - 1]) / 2 - centre
    return cv2.warpAffine(
        pixels, transform, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def toned(pixels: np.ndarray, edit: Edit) -> np.ndarray:
    """The whole picture in the tone that the edit gives its crop, for an editor."""
    if not edit.strength:
        return pixels
    kept = max(edit.box.width, edit.box.height)
    small = thumbnails.smallest_halving([pixels], TONE_SIDE / kept)
    return tone_of(cropped(small, edit)).apply(pixels, edit.strength)


class Decoded:
    """A picture that is in memory already."""

    def __init__(self, pixels: np.ndarray) -> None:
        self._halvings = [pixels]
        self.size = pixels.shape[1], pixels.shape[0]

    def pixels(self, longest_side: int) -> np.ndarray:
        return self._halvings[0]

    def reduced(self, longest_side: float) -> np.ndarray:
        return thumbnails.smallest_halving(self._halvings, longest_side)


class Print:
    """One print of a sheet, straight and upright, as a picture of its own."""

    orientation = None

    def __init__(self, sheet: Picture, turns: int, corners: Corners) -> None:
        """The corners are those of the turned sheet."""
        from famgui.media.prints import print_size  # door: SciPy

        self._sheet, self._corners = sheet, turned_points(corners, -turns)
        self.size = print_size(sheet.size, self._corners)
        self._halvings: list[np.ndarray] = []
        self._asked = 0

    def pixels(self, longest_side: int) -> np.ndarray:
        from famgui.media.prints import cut_print  # door: SciPy

        if (wanted := max(1, min(longest_side, max(self.size)))) > self._asked:
            needed = math.ceil(wanted * max(self._sheet.size) / max(self.size))
            sheet = thumbnails.smallest_halving([self._sheet.pixels(needed)], needed)
            self._asked, self._halvings = wanted, [cut_print(sheet, self._corners)]
        return self._halvings[0]

    def reduced(self, longest_side: float) -> np.ndarray:
        return thumbnails.smallest_halving(self._halvings, longest_side)
