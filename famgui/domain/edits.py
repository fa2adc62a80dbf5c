"""Edits and prints: which part of a file a photo shows, and where a face lies in it.

A photo's pixels are its file's, turned; then its print is cut out; then its edit is applied.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from famgui.domain.box import Box
from famgui.domain.people import PersonKind

WHOLE = Box(0.0, 0.0, 1.0, 1.0)
LARGEST_ANGLE = 45.0  # degrees; beyond that a quarter turn comes first
SMALLEST_SIDE = 16  # pixels, of a crop or a print
MOSTLY_INSIDE = 0.5  # of a face's box, for the face to count as in the picture

Size = tuple[int, int]
Point = tuple[float, float]
Corners = tuple[Point, ...]  # four, in fractions of a sheet, clockwise from the print's top left


@dataclass(frozen=True)
class Edit:
    """False where it changes nothing. Each `size` is that of the picture before the edit."""

    box: Box = WHOLE  # what stays, in fractions of the picture
    angle: float = 0.0  # degrees by which the picture turns clockwise around the centre of the box
    strength: float = 0.0  # of Enhance, from 0 to 1

    def __bool__(self) -> bool:
        return self.crops or bool(self.strength)

    @property
    def crops(self) -> bool:
        return self.box != WHOLE or bool(self.angle)

    def turned(self, turns: int) -> "Edit":
        """The same edit of the picture turned clockwise by that many quarters."""
        return replace(self, box=self.box.turned(turns)) if turns % 4 and self.box != WHOLE else self

    def size_of(self, size: Size) -> Size:
        return max(1, round(self.box.width * size[0])), max(1, round(self.box.height * size[1]))

    def fitted(self, size: Size) -> "Edit":
        """With the box shrunk around its centre until it holds nothing but picture."""
        cos, sin = (abs(ratio(math.radians(self.angle))) for ratio in (math.cos, math.sin))
        width, height = self.box.width * size[0], self.box.height * size[1]
        x, y = self.box.centre
        scale = min(
            2 * min(x, 1 - x) * size[0] / (width * cos + height * sin),
            2 * min(y, 1 - y) * size[1] / (width * sin + height * cos),
        )
        if scale >= 1 - 1e-9:
            return self
        return replace(self, box=box_around((x, y), self.box.width * scale, self.box.height * scale))

    def edited_box(self, box: Box, size: Size) -> Box:
        """Where a box of the picture lies after the edit, which may be outside."""
        offset = _in_pixels(box.centre, size) - _in_pixels(self.box.centre, size)
        offset *= _rotation(self.angle)
        centre = 0.5 + offset.real / size[0] / self.box.width, 0.5 + offset.imag / size[1] / self.box.height
        return box_around(centre, box.width / self.box.width, box.height / self.box.height)

    def original_box(self, box: Box, size: Size) -> Box:
        """The inverse of `edited_box`."""
        x, y = box.centre
        offset = _in_pixels(((x - 0.5) * self.box.width, (y - 0.5) * self.box.height), size)
        centre = _in_pixels(self.box.centre, size) + offset / _rotation(self.angle)
        return box_around(
            (centre.real / size[0], centre.imag / size[1]),
            box.width * self.box.width,
            box.height * self.box.height,
        )


UNEDITED = Edit()


class Outline(NamedTuple):
    """Where a print lies on its sheet, as the sheet is shown."""

    corners: Corners
    photo: int | None = None  # the print that it is already, whose corrections stay with it


def box_around(centre: Point, width: float, height: float) -> Box:
    return Box(centre[0] - width / 2, centre[1] - height / 2, width, height)


def is_mostly_inside(box: Box) -> bool:
    return box.clipped().area > MOSTLY_INSIDE * box.area


def is_in_picture(box: Box, kind: PersonKind) -> bool:
    """An animal's box holds its whole body, most of which lies outside a picture that its head fills."""
    return is_mostly_inside(box) or (kind.is_animal and box.clipped().area > MOSTLY_INSIDE)


def turned_points(corners: Corners, turns: int) -> Corners:
    """Where they lie once the sheet is turned clockwise by that many quarters."""
    return tuple(Box(x, y, 0, 0).turned(turns).centre for x, y in corners)


def turned_print(corners: Corners, turns: int) -> Corners:
    """The same corners, in the order that turns the print clockwise by that many quarters."""
    return corners[-turns % 4 :] + corners[: -turns % 4]


def turned_like(corners: Corners, other: Corners) -> Corners:
    """The same corners, in the order that has the print the same way up as the other."""
    orders = (turned_print(corners, turns) for turns in range(4))
    return min(orders, key=lambda order: sum(map(math.dist, order, other)))


def bounds(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def is_convex(corners: Sequence[Point]) -> bool:
    """And clockwise."""
    points = [complex(*corner) for corner in corners]
    sides = [points[at] - points[at - 1] for at in range(len(points))]
    return all((sides[at - 1].conjugate() * sides[at]).imag > 0 for at in range(len(sides)))


def box_on_sheet(box: Box, corners: Corners) -> Box:
    """Where a box of the print lies on its sheet."""
    return _projected(box, _projection(corners))


def box_in_print(box: Box, corners: Corners) -> Box:
    """Where a box of the sheet lies in the print, which may be outside."""
    (a, b, c), (d, e, f), (g, h, i) = _projection(corners)
    inverse = (
        (e * i - f * h, c * h - b * i, b * f - c * e),
        (f * g - d * i, a * i - c * g, c * d - a * f),
        (d * h - e * g, b * g - a * h, a * e - b * d),
    )
    return _projected(box, inverse)


def _projection(corners: Corners) -> Sequence[Sequence[float]]:
    """The (3, 3) homography from the unit square to the corners."""
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = corners
    skew_x, skew_y = x0 - x1 + x2 - x3, y0 - y1 + y2 - y3
    determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2)
    g = (skew_x * (y3 - y2) - (x3 - x2) * skew_y) / determinant
    h = ((x1 - x2) * skew_y - skew_x * (y1 - y2)) / determinant
    return (x1 - x0 + g * x1, x3 - x0 + h * x3, x0), (y1 - y0 + g * y1, y3 - y0 + h * y3, y0), (g, h, 1)


def _projected(box: Box, matrix: Sequence[Sequence[float]]) -> Box:
    """By the middles of its sides, so that a tilt does not make it grow."""

    def point(x: float, y: float) -> Point:
        across, down, weight = (a * x + b * y + c for a, b, c in matrix)
        weight = weight or 1e-12
        return across / weight, down / weight

    x, y = box.centre
    middles = (box.left, y), (box.left + box.width, y), (x, box.top), (x, box.top + box.height)
    around = bounds(point(*middle) for middle in middles)
    return box_around(point(x, y), around.width, around.height)


def _in_pixels(point: Point, size: Size) -> complex:
    return complex(point[0] * size[0], point[1] * size[1])


def _rotation(degrees: float) -> complex:
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
