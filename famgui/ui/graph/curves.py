"""The way that a line takes between two portraits, so that it never seems to join a third.

It bends round the portraits in its way. Where no bend is clear, it stops short of them and goes on beyond.
Points are complex numbers, in widths of an ordinary portrait.
"""

from typing import NamedTuple

import numpy as np

CLEARANCE = 0.2  # between a line and the rim of a portrait that is not its own
# How far the middle of a line may move sideways, the least first.
_BENDS = np.array([0, *(side * bend for bend in np.arange(0.25, 2.6, 0.25) for side in (1, -1))])
MOST_BEND = 0.4  # of a line's length


class Curve(NamedTuple):
    """A parabola, of which only the `spans` are drawn."""

    start: complex
    end: complex
    bend: float = 0.0
    spans: tuple[tuple[float, float], ...] = ((0.0, 1.0),)  # from 0 at the start to 1 at the end

    @property
    def _sideways(self) -> complex:
        chord = self.end - self.start
        return 4j * self.bend * chord / (abs(chord) or 1)

    def at(self, share: float) -> complex:
        return self.start + share * (self.end - self.start) + share * (1 - share) * self._sideways

    def pieces(self) -> list[tuple[complex, complex, complex]]:
        """Each span as the start, control point and end of a quadratic Bézier curve."""
        ends = ((self.at(a), self.at((a + b) / 2), self.at(b)) for a, b in self.spans)
        return [(first, 2 * middle - (first + last) / 2, last) for first, middle, last in ends]

    def distance(self, point: complex) -> float:
        """Near enough for a pointer that is close to the line."""
        share = min(max(((point - self.start) / (self.end - self.start or 1)).real, 0), 1)
        return abs(self.at(share) - point)


def curve_between(start: complex, end: complex, centres: np.ndarray, radii: np.ndarray) -> Curve:
    """`centres` and `radii` are (portraits,), and may include the line's own two."""
    if not (length := abs(end - start)):
        return Curve(start, end)
    relative = (centres - start) / (end - start)
    near = (
        (relative.real > 1e-6)
        & (relative.real < 1 - 1e-6)
        & (abs(relative.imag) * length < _BENDS.max() + 1.5)
    )
    share, aside, room = relative.real[near], relative.imag[near] * length, radii[near] + CLEARANCE
    bends = _BENDS[abs(_BENDS) <= MOST_BEND * length][:, None]
    steepness = np.hypot(1, 4 * bends * (1 - 2 * share) / length)
    gaps = abs(aside - 4 * bends * share * (1 - share)) / steepness  # (bends, near)
    best = int((gaps < room).sum(axis=1).argmin())
    # In a crowd every bend meets someone, and straight lines are easier to follow.
    best = 0 if (gaps[best] < room).any() else best
    blocked = gaps[best] < room
    halves = np.sqrt(room[blocked] ** 2 - gaps[best][blocked] ** 2) / length
    spans, reached = [], 0.0
    for first, last in sorted(
        zip((share[blocked] - halves).tolist(), (share[blocked] + halves).tolist(), strict=True)
    ):
        spans += [(reached, first)] if first > reached else []
        reached = max(reached, last)
    spans += [(reached, 1.0)] if reached < 1 else []
    return Curve(start, end, float(bends[best, 0]), tuple(spans))
