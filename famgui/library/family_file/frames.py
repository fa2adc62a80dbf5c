"""Where a point of one picture of a photo lies in another, when the two are turned or cropped differently."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from famgui.domain.box import ORIENTATION_OF_TURNS, Box
from famgui.domain.edits import Edit, Point, Size, box_around
from famgui.domain.family_file import SAME_FRAME, Matrix

LARGEST_ZOOM = 1e4
SLACK = 0.02  # by which the corners of two pictures with the same frame may lie apart


class Placement(NamedTuple):
    matrix: Matrix = SAME_FRAME
    edited: bool = False  # one of the two has an edit in its pixels

    @classmethod
    def of(cls, move: Callable[[Box], Box], edited: bool = False) -> "Placement":
        """From a function that moves boxes in that way."""
        (c, f), (a, d), (b, e) = (move(Box(x, y, 0, 0)).centre for x, y in ((0, 0), (1, 0), (0, 1)))
        return cls(tuple(round(number, 9) for number in (a - c, b - c, c, d - f, e - f, f)), edited)

    @property
    def turns(self) -> int:
        """Clockwise quarters."""
        across, down = self.matrix[0], self.matrix[3]
        stretch = abs(across * self.matrix[4]), abs(down * self.matrix[1])
        return (0 if across > 0 else 2) if stretch[0] >= stretch[1] else (1 if down > 0 else 3)

    @property
    def is_only_turned(self) -> bool:
        turned = turning(self.turns).matrix
        return not self.edited and all(abs(a - b) <= SLACK for a, b in zip(self.matrix, turned, strict=True))

    @property
    def is_sound(self) -> bool:
        """False for one that shrinks a picture to nothing, or blows it up beyond any real crop."""
        a, b, _c, d, e, _f = self.matrix
        return (
            all(abs(number) <= LARGEST_ZOOM for number in self.matrix)
            and abs(a * e - b * d) > LARGEST_ZOOM**-2
        )

    def point(self, x: float, y: float) -> Point:
        a, b, c, d, e, f = self.matrix
        return a * x + b * y + c, d * x + e * y + f

    def box(self, box: Box) -> Box:
        """Only whole quarters turn a box, so that straightening does not make it grow."""
        if self.matrix == SAME_FRAME:
            return box
        a, b, _c, d, e, _f = map(abs, self.matrix)
        size = (b * box.height, d * box.width) if self.turns % 2 else (a * box.width, e * box.height)
        return box_around(self.point(*box.centre), *size)

    def then(self, following: "Placement") -> "Placement":
        edited = self.edited or following.edited
        if SAME_FRAME in (self.matrix, following.matrix):
            return Placement(self.matrix if following.matrix == SAME_FRAME else following.matrix, edited)
        return Placement.of(lambda box: following.box(self.box(box)), edited)

    def inverse(self) -> "Placement":
        a, b, c, d, e, f = self.matrix
        area = (a * e - b * d) or LARGEST_ZOOM**-4
        return self._replace(matrix=tuple(n / area for n in (e, -b, b * f - c * e, -d, a, c * d - a * f)))


@cache
def turning(turns: int) -> Placement:
    return Placement.of(lambda box: box.turned(turns))


@cache
def upright(orientation: int, turns: int) -> int:
    """The one EXIF orientation that does what that orientation and then those turns do."""
    from famgui.media.orientation import combined  # door: OpenCV

    return combined(orientation, ORIENTATION_OF_TURNS[turns]) if turns else orientation


@cache
def between(first: int, second: int) -> Placement:
    """The same pixels, set upright by the first orientation and by the second."""
    return Placement.of(lambda box: box.stored(first).upright(second))


def as_shown(edit: Edit | None, size: Size, turns: int) -> Placement:
    """From a photo as it is stored to the photo with its edit and its turns."""
    if not edit:
        return turning(turns)
    return Placement.of(lambda box: edit.edited_box(box, size).turned(turns), edited=True)
