"""Rectangles in fractions of a picture, and how they move when the picture turns."""

from typing import NamedTuple

# The EXIF orientation that turns a picture clockwise by 0, 1, 2 and 3 quarters.
ORIENTATION_OF_TURNS = (1, 6, 3, 8)

MOSTLY = 0.7  # of a box, for it to count as inside another


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    def intersection(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right = min(self.left + self.width, other.left + other.width)
        bottom = min(self.top + self.height, other.top + other.height)
        return Box(left, top, max(0.0, right - left), max(0.0, bottom - top))

    def clipped(self) -> "Box":
        return self.intersection(Box(0.0, 0.0, 1.0, 1.0))

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.intersection(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0

    def is_mostly_in(self, other: "Box") -> bool:
        return self.intersection(other).area >= MOSTLY * self.area > 0

    def is_same_animal(self, other: "Box") -> bool:
        """Tools and users box anything from the head to the whole body."""
        return self.is_mostly_in(other) or other.is_mostly_in(self)

    def upright(self, orientation: int) -> "Box":
        """Where a box of the stored picture lies once its EXIF orientation is applied."""
        left, top, width, height = self
        if orientation in (5, 6, 7, 8):
            left, top, width, height = top, left, height, width
        if orientation in (2, 3, 6, 7):
            left = 1 - left - width
        if orientation in (3, 4, 7, 8):
            top = 1 - top - height
        return Box(left, top, width, height)

    def stored(self, orientation: int) -> "Box":
        """The inverse of `upright`."""
        return self.upright({6: 8, 8: 6}.get(orientation, orientation))

    def turned(self, turns: int) -> "Box":
        """Where the box lies once the picture is turned clockwise by that many quarters."""
        return self.upright(ORIENTATION_OF_TURNS[turns % 4])
