"""Lays out, scrolls and paints the tiles of a list view under headings."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from PySide6.QtCore import QItemSelection, QModelIndex, QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QListView

from famgui.ui.grids.geometry import HEADING_HEIGHT, HEADING_WIDTH, Geometry, Group, Spacing
from famgui.ui.grids.model import Index, TileModel
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font

SCROLL_STEP = 40
SCROLL_ZONE = 36  # a drag this near the top or the foot scrolls


class TileView(QListView):
    """Qt's own layout has no headings and visits every item at each change, so `Geometry` replaces it.

    It is a QListView because Qt shows a screen reader the items of its own kinds of view only.
    """

    spacing: Spacing  # type: ignore[assignment]

    def __init__(self, spacing: Spacing) -> None:
        super().__init__()
        self.spacing, self.tiles, self.items = (
            spacing,
            Geometry((), spacing, 0),
            TileModel(self, self.describe),
        )
        self._groups: Sequence[Group] = ()
        self._width = 0  # that `tiles` was laid out for
        self.setModel(self.items)
        self.setProperty("kind", "tiles")
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the width, and with it whether a bar is needed.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(SCROLL_STEP)

    def describe(self, item: int) -> Sequence[str]:
        """Lines for the tooltip. To a screen reader the first is the tile's name."""
        return ()

    def geometry_for(self, groups: Sequence[Group], width: int) -> Geometry:
        return Geometry(groups, self.spacing, width)

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        raise NotImplementedError

    def prepare(self, ids: list[int]) -> None:
        """Called with the tiles that are about to be painted."""

    @property
    def offset(self) -> int:
        return self.verticalScrollBar().value()

    @property
    def ids(self) -> Sequence[int]:
        return self.items.ids

    def _replace(self, ids: Sequence[int], groups: Sequence[Group] | None, moved: Collection[int]) -> None:
        """Keeps the same tiles on screen, apart from the `moved`, which may have gone far away."""
        anchor = self._anchor(but=moved)
        self._groups = [Group(len(ids))] if groups is None else groups
        if ids != self.ids:
            self.items.set_ids(ids)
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

    def scroll_for_drag(self, pointer: QPoint) -> None:
        y, height = pointer.y(), self.viewport().height()
        self.verticalScrollBar().setValue(
            self.offset + min(0, y - SCROLL_ZONE) + max(0, y + SCROLL_ZONE - height)
        )

    def _anchor(self, but: Collection[int] = ()) -> tuple[int, int] | None:
        """The first tile on screen and its height there, which a new layout keeps."""
        shown = [index for index in self.on_screen() if self.ids[index] not in but] if self.offset else []
        return (self.ids[shown[0]], self.area_of(shown[0]).top()) if shown else None

    def _lay_out(self, anchor: tuple[int, int] | None) -> None:
        self._width = self.viewport().width()
        self.tiles = self.geometry_for(self._groups, self._width)
        self.updateGeometries()
        if anchor and (index := self.index_of(anchor[0])) is not None:
            self.verticalScrollBar().setValue(self.tiles.tile(index).top() - anchor[1])
        self.viewport().update()

    def index_at(self, position: QPoint) -> int | None:
        return self.tiles.index_at(position + QPoint(0, self.offset))

    # What Qt asks of a view's layout

    def doItemsLayout(self) -> None:
        """`_lay_out` has done it."""

    def updateGeometries(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, self.tiles.height - height))
        bar.setPageStep(height)
        bar.setEnabled(bar.maximum() > 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.viewport().width() != self._width:
            self._lay_out(self._anchor())
        self.updateGeometries()

    def visualRect(self, index: Index) -> QRect:
        return self.area_of(index.row()) if 0 <= index.row() < self.tiles.count else QRect()

    def indexAt(self, position: QPoint) -> QModelIndex:
        index = self.index_at(position)
        return QModelIndex() if index is None else self.items.index(index)

    def scrollTo(self, index: Index, hint: QAbstractItemView.ScrollHint | None = None) -> None:
        if index.isValid():
            self.reveal(index.row())

    def verticalOffset(self) -> int:
        return self.offset

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        return QRegion(self.viewport().rect())

    def scrollContentsBy(self, across: int, down: int) -> None:
        self.viewport().update()

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        shown, view = self.on_screen(), self.viewport().rect()
        self.prepare([self.ids[index] for index in shown])
        with QPainter(self.viewport()) as painter:
            painter.fillRect(view, colours.window)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in reversed(shown):  # the latest request for a picture is served first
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
                area = QRect(block.left, top, max(HEADING_WIDTH, block.row_width), HEADING_HEIGHT)
                self.paint_heading(painter, block.group, area)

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
