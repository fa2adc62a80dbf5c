"""Lays out, scrolls and paints tiles under headings."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from famgui.ui.grids.geometry import HEADING_HEIGHT, Geometry, Group, Spacing
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font

SCROLL_STEP = 40


class TileCanvas(QAbstractScrollArea):
    """Qt's item views have no headings, and lay out every item again at each change."""

    def __init__(self, spacing: Spacing) -> None:
        super().__init__()
        self.ids: Sequence[int] = ()
        self.chosen: set[int] = set()
        self.spacing = spacing
        self.tiles = Geometry((), spacing, 0)
        self._groups: Sequence[Group] = ()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the width, and with it whether a bar is needed.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(SCROLL_STEP)

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        raise NotImplementedError

    def prepare(self, ids: list[int]) -> None:
        """Called with the tiles that are about to be painted."""

    @property
    def offset(self) -> int:
        return self.verticalScrollBar().value()

    def set_items(self, ids: Sequence[int], groups: Sequence[Group] | None = None) -> None:
        anchor = self._anchor(but=self.chosen)  # a correction may have sent those far away
        self.ids, self._groups = ids, [Group(len(ids))] if groups is None else groups
        self._lay_out(anchor)

    def set_side(self, side: int) -> None:
        self.spacing = replace(self.spacing, side=side)
        self._lay_out(self._anchor())

    def index_of(self, item: int | None) -> int | None:
        try:
            return None if item is None else self.ids.index(item)
        except ValueError:
            return None

    def area_of(self, index: int) -> QRect:
        """Where a tile is in the viewport."""
        return self.tiles.tile(index).translated(0, -self.offset)

    def on_screen(self) -> list[int]:
        return list(self.tiles.within(self.viewport().rect().translated(0, self.offset)))

    def reveal(self, index: int) -> None:
        tile = self.tiles.tile(index)
        lowest = tile.bottom() + self.spacing.gap * 2 - self.viewport().height()
        self.verticalScrollBar().setValue(min(max(self.offset, lowest), tile.top() - HEADING_HEIGHT))

    def _anchor(self, but: Collection[int] = ()) -> tuple[int, int] | None:
        """The first tile on screen and its height there, which a new layout keeps."""
        shown = [index for index in self.on_screen() if self.ids[index] not in but] if self.offset else []
        return (self.ids[shown[0]], self.area_of(shown[0]).top()) if shown else None

    def _lay_out(self, anchor: tuple[int, int] | None) -> None:
        self.tiles = Geometry(self._groups, self.spacing, self.viewport().width())
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, self.tiles.height - height))
        bar.setPageStep(height)
        bar.setEnabled(bar.maximum() > 0)
        if anchor and (index := self.index_of(anchor[0])) is not None:
            bar.setValue(self.tiles.tile(index).top() - anchor[1])
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out(self._anchor())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown, view = self.on_screen(), self.viewport().rect()
        self.prepare([self.ids[index] for index in shown])
        with QPainter(self.viewport()) as painter:
            painter.fillRect(view, colours.window)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in reversed(shown):  # the latest wish for a picture is served first
                self.paint_tile(painter, index, self.area_of(index))
            self._paint_headings(painter)
            self.paint_over(painter)

    def _paint_headings(self, painter: QPainter) -> None:
        """Those of the first tiles stay in view until the next ones push them out."""
        blocks = self.tiles.blocks_between(self.offset, self.offset + self.viewport().height())
        pushed = min(
            [0, *(block.top - self.offset - HEADING_HEIGHT for block in blocks if block.top > self.offset)]
        )
        for block in blocks:
            top = max(block.top - self.offset, pushed) if self.spacing.stretch else block.top - self.offset
            if block.group.title:
                if block.left == self.spacing.margin:
                    painter.fillRect(0, top, self.viewport().width(), HEADING_HEIGHT, colours.window)
                self.paint_heading(
                    painter, block.group, QRect(block.left, top, self.tiles.breadth(block), HEADING_HEIGHT)
                )

    def paint_heading(self, painter: QPainter, group: Group, area: QRect) -> None:
        painter.setFont(font(1.12, bold=True))
        painter.setPen(colours.text)
        metrics = painter.fontMetrics()
        baseline = area.bottom() - 8 - metrics.descent()
        painter.drawText(
            area.left(),
            baseline,
            metrics.elidedText(group.title, Qt.TextElideMode.ElideRight, area.width() + 14),
        )
        after = area.left() + metrics.horizontalAdvance(group.title) + 10
        painter.setFont(font())
        painter.setPen(colours.muted)
        if after + painter.fontMetrics().horizontalAdvance(group.note) <= area.right():
            painter.drawText(after, baseline, group.note)

    def paint_over(self, painter: QPainter) -> None:
        """Whatever lies above the tiles."""
