"""Where the tiles of a grid lie. The cost of laying out grows with the headings, not with the tiles."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect

HEADING_HEIGHT = 40
HEADING_WIDTH = 150  # the least that a date needs
BETWEEN_GROUPS = 20  # that share a row
WIDE_GAP = 12  # tiles this far apart need no more between groups, and so stay in their columns
FOOT = 24


@dataclass(frozen=True)
class Group:
    """The next `count` tiles, under a heading if there is a title."""

    count: int
    title: str = ""
    note: str = ""
    side: int | None = None  # of its pictures, where not the grid's own
    folded: bool | None = None  # None where it cannot be folded


@dataclass(frozen=True)
class Spacing:
    side: int
    gap: int = 4
    margin: int = 28
    caption: int = 0  # height of the words under a picture
    wider: int = 0  # by how much a tile is wider than its picture, to fit those words
    stretch: bool = True  # pictures grow to fill the row; otherwise the row is centred


class Block(NamedTuple):
    group: Group
    first: int
    top: int  # of the heading
    tiles_top: int
    bottom: int
    left: int
    row_width: int  # of the widest
    columns: int = 0  # these three are for tiles of one size
    width: int = 0
    height: int = 0


class Geometry:
    def __init__(self, groups: Sequence[Group], spacing: Spacing, width: int) -> None:
        self.blocks: list[Block] = []
        self._spacing, self._gap, self._room = spacing, spacing.gap, max(1, width - 2 * spacing.margin)
        self.count = bottom = 0
        for group in groups:
            self.blocks.append(self._lay_out(group, bottom))
            self.count += group.count
            bottom = max(bottom, self.blocks[-1].bottom)
        self.height = bottom + FOOT

    def _lay_out(self, group: Group, top: int) -> Block:
        spacing, gap, room = self._spacing, self._gap, self._room + self._gap
        if spacing.stretch:
            columns = max(1, round(room / (spacing.side + gap)))
            side = max(1, room // columns - gap)
        else:  # large pictures shrink towards the usual size before they take a second row
            around = spacing.wider + gap
            side = max(spacing.side, min(group.side or 0, room // max(1, group.count) - around))
            columns = max(1, min(group.count, room // (side + around)))
        width, height, rows = side + spacing.wider, side + spacing.caption, -(-group.count // columns)
        row_width = min(group.count, columns) * (width + gap) - gap
        if spacing.stretch:
            left, top = self._beside_last(group, top, row_width)
        else:
            left = spacing.margin + (self._room - row_width) // 2
        tiles_top = top + (HEADING_HEIGHT if group.title else gap)
        bottom = tiles_top + rows * (height + gap)
        return Block(group, self.count, top, tiles_top, bottom, left, row_width, columns, width, height)

    def _beside_last(self, group: Group, top: int, row_width: int) -> tuple[int, int]:
        """(left, top). Short groups stand side by side, or a few photos a month would leave the page bare."""
        margin = self._spacing.margin
        if group.title and self.blocks and (last := self.blocks[-1]).group.title:
            left = (
                last.left
                + max(HEADING_WIDTH, last.row_width)
                + (self._gap if self._gap >= WIDE_GAP else BETWEEN_GROUPS)
            )
            if left + max(HEADING_WIDTH, row_width) <= margin + self._room:
                return left, last.top
        return margin, top

    def block_of(self, index: int) -> Block:
        return self.blocks[bisect_right(self.blocks, index, key=lambda block: block.first) - 1]

    def blocks_between(self, top: int, bottom: int) -> list[Block]:
        tops = attrgetter("top")
        start, end = (bisect_right(self.blocks, max(0, y), key=tops) for y in (top, bottom))
        return self.blocks[start and bisect_left(self.blocks, self.blocks[start - 1].top, key=tops) : end]

    def tile(self, index: int) -> QRect:
        block = self.block_of(index)
        row, column = divmod(index - block.first, block.columns)
        left = block.left + column * (block.width + self._gap)
        return QRect(left, block.tiles_top + row * (block.height + self._gap), block.width, block.height)

    def within(self, area: QRect) -> Iterator[int]:
        """The tiles that touch an area, in order."""
        for block in self.blocks_between(area.top(), area.bottom()):
            count, columns = block.group.count, block.columns
            rows = self._touched(
                area.top(), area.bottom(), block.tiles_top, block.height, -(-count // columns)
            )
            across = self._touched(area.left(), area.right(), block.left, block.width, columns)
            for row in rows:
                start = block.first + row * columns
                yield from range(start + across.start, min(start + across.stop, block.first + count))

    def _touched(self, low: int, high: int, origin: int, size: int, count: int) -> range:
        pitch = size + self._gap
        return range(max(0, (low - origin + self._gap) // pitch), min(count, (high - origin) // pitch + 1))

    def index_at(self, point: QPoint) -> int | None:
        return next(self.within(QRect(point, point)), None)

    def heading_at(self, y: int) -> Block | None:
        blocks = self.blocks_between(y, y)
        return next(
            (block for block in blocks if block.group.title and block.top <= y < block.tiles_top), None
        )

    def beside(self, index: int, down: bool) -> int:
        """The nearest tile of the next row down or up, across headings."""
        here = self.tile(index)
        onward = range(index + 1, self.count) if down else range(index - 1, -1, -1)
        top = next((tile.top() for tile in map(self.tile, onward) if tile.top() != here.top()), here.top())
        row = self.within(QRect(0, top, self._room + 2 * self._spacing.margin, 1))
        return min(
            row, key=lambda other: abs(self.tile(other).center().x() - here.center().x()), default=index
        )
