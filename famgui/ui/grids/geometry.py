"""Where the tiles of a grid lie. The cost of laying out grows with the headings, not with the tiles."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect

HEADING_HEIGHT = 40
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
    wider: int = 0  # than its picture, for those words
    stretch: bool = True  # pictures grow to fill the row; otherwise the row is centred


class Block(NamedTuple):
    group: Group
    first: int
    top: int  # of the heading
    tiles_top: int
    left: int
    columns: int
    width: int  # of a tile
    height: int
    side: int


class Geometry:
    def __init__(self, groups: Sequence[Group], spacing: Spacing, width: int) -> None:
        self.blocks: list[Block] = []
        self._gap = gap = spacing.gap
        room, first, top = max(1, width - 2 * spacing.margin), 0, 0
        for group in groups:
            side, left = group.side or spacing.side, spacing.margin
            if spacing.stretch:
                columns = max(1, round((room + gap) / (side + gap)))
                side = (room + gap) // columns - gap
            else:
                columns = max(1, min(group.count, (room + gap) // (side + spacing.wider + gap)))
                left += (room + gap - columns * (side + spacing.wider + gap)) // 2
            tiles_top = top + (HEADING_HEIGHT if group.title else gap)
            size = side + spacing.wider, side + spacing.caption
            self.blocks.append(Block(group, first, top, tiles_top, left, columns, *size, side))
            first += group.count
            top = tiles_top + -(-group.count // columns) * (size[1] + gap)
        self.count, self.height = first, top + FOOT

    def block_of(self, index: int) -> Block:
        return self.blocks[bisect_right(self.blocks, index, key=lambda block: block.first) - 1]

    def blocks_between(self, top: int, bottom: int) -> list[Block]:
        start, end = (bisect_right(self.blocks, y, key=lambda block: block.top) for y in (top, bottom))
        return self.blocks[max(0, start - 1) : max(1, end)]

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
        block = self.block_of(index)
        row_start = index - (index - block.first) % block.columns
        edge = min(row_start + block.columns, block.first + block.group.count) if down else row_start - 1
        if not 0 <= edge < self.count:
            return index
        row = self.within(QRect(0, self.tile(edge).top(), 1 << 20, 1))
        middle = self.tile(index).center().x()
        return min(row, key=lambda other: abs(self.tile(other).center().x() - middle), default=edge)
