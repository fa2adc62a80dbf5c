"""Rows of uncropped pictures, each row scaled to fill the width. Laying out takes one bisection a row."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from PySide6.QtCore import QRect

from famgui.ui.grids.geometry import HEADING_HEIGHT, Block, Geometry, Group, Spacing

NARROWEST, WIDEST = 0.4, 4.0  # a picture beyond these is shown whole within a tile of that shape
STRAGGLERS = 0.3  # a last row shorter than this share of the width joins the row above
MOST_STRETCH = 1.3  # a last row that would have to grow more than this is left short


class Shapes:
    """Pictures laid end to end at a height of 1: where each starts, and where its middle is."""

    def __init__(self, aspects: Sequence[float]) -> None:
        widths = [NARROWEST if each < NARROWEST else WIDEST if each > WIDEST else each for each in aspects]
        self.starts = list(accumulate(widths, initial=0.0))
        self.middles = [(start + end) / 2 for start, end in pairwise(self.starts)]


class JustifiedGeometry(Geometry):
    """`spacing.side` is the height that rows aim for."""

    def __init__(self, groups: Sequence[Group], spacing: Spacing, width: int, shapes: Shapes) -> None:
        self._shapes = shapes
        self._firsts: list[int] = []  # of each row: its first tile, its top and its exact height
        self._tops: list[int] = []
        self._heights: list[float] = []
        super().__init__(groups, spacing, width)

    def _lay_out(self, group: Group, top: int) -> Block:
        starts, middles = self._shapes.starts, self._shapes.middles
        side, gap, room = self._spacing.side, self._gap, self._room
        first, end, across = self.count, self.count + group.count, room / side
        edges = [first]
        while first < end:
            first = bisect_right(middles, starts[first] + across, first + 1, end)
            edges.append(first)
        if len(edges) > 2 and starts[end] - starts[edges[-2]] < across * STRAGGLERS:
            del edges[-2]
        heights = [(room - gap * (b - a - 1)) / (starts[b] - starts[a]) for a, b in pairwise(edges)]
        row_width = room
        if heights and heights[-1] > side * MOST_STRETCH:
            heights[-1] = side
            if len(heights) == 1:
                row_width = round(side * (starts[end] - starts[self.count])) + gap * (group.count - 1)
        left, top = self._beside_last(group, top, row_width)
        tiles_top = top + (HEADING_HEIGHT if group.title else gap)
        tops = list(accumulate([int(height) + gap for height in heights], initial=tiles_top))
        self._firsts += edges[:-1]
        self._tops += tops[:-1]
        self._heights += heights
        return Block(group, self.count, top, tiles_top, tops[-1], left, row_width)

    def tile(self, index: int) -> QRect:
        row = bisect_right(self._firsts, index) - 1
        first, height, starts = self._firsts[row], self._heights[row], self._shapes.starts
        left, right = (round(height * (starts[edge] - starts[first])) for edge in (index, index + 1))
        origin = self.block_of(index).left + self._gap * (index - first)
        return QRect(origin + left, self._tops[row], right - left, int(height))

    def within(self, area: QRect) -> Iterator[int]:
        for block in self.blocks_between(area.top(), area.bottom()):
            end = block.first + block.group.count
            low, high = bisect_left(self._firsts, block.first), bisect_left(self._firsts, end)
            top_row = max(low, bisect_right(self._tops, area.top(), low, high) - 1)
            after = bisect_right(self._tops, area.bottom(), low, high)
            if top_row < after:
                near = range(self._firsts[top_row], self._firsts[after] if after < high else end)
                yield from (index for index in near if self.tile(index).intersects(area))
