"""A picture at the sizes that the models ask for, each made once."""

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.domain.picture import Picture
from famgui.vision.geometry import Detection, shrunk

# Half of a 12 MP photo takes 6 ms more to decode than a quarter; coming back for it would take 33.
FIRST_DECODE = 1500
LARGEST_DECODE = 3000  # a decoder may give up to twice this, and memory is limited


class Pyramid:
    """Positions are in units of the longest side."""

    def __init__(self, picture: Picture, turns: int = 0) -> None:
        """The picture is seen turned clockwise by that many quarters."""
        self._picture, self._turns = picture, turns % 4
        self.size = picture.size[::-1] if turns % 2 else picture.size
        self._extent = np.array(self.size * 2) / max(self.size)
        self._decode(FIRST_DECODE)

    def _decode(self, side: int) -> None:
        self._decoded = max(side, longest(self._picture.pixels(side)))
        self._turned: dict[int, np.ndarray] = {}

    def turned(self, turns: int) -> "Pyramid":
        return Pyramid(self._picture, self._turns + turns)

    def decode_to(self, side: float) -> None:
        """Goes back to the file if it holds more detail than was decoded."""
        if min(side, LARGEST_DECODE, max(self.size)) > self._decoded:
            self._decode(min(round(side), LARGEST_DECODE))

    def at_least(self, side: float) -> np.ndarray:
        """The smallest halving, (height, width, 3), that is still this long, or else all that was decoded."""
        pixels = self._picture.reduced(side)
        if self._turns and longest(pixels) not in self._turned:
            self._turned[longest(pixels)] = cv2.rotate(pixels, self._turns - 1)
        return self._turned.get(longest(pixels), pixels)

    def resized(self, side: int) -> np.ndarray:
        width, height = (max(1, round(side * share)) for share in self._extent[:2])
        return shrunk(self.at_least(side), (width, height))

    def around(self, face: Detection, size: float) -> tuple[np.ndarray, Detection]:
        """Pixels in which the face has about that size or more, and the face in those pixels."""
        pixels = self.at_least(size / face.size)
        return pixels, face.scaled(longest(pixels))

    def from_fractions(self, box: Box) -> Box:
        return Box(*(box * self._extent).tolist())

    def to_fractions(self, box: Box) -> Box:
        return Box(*(box / self._extent).tolist()).clipped()


def longest(pixels: np.ndarray) -> int:
    return max(pixels.shape[:2])
