"""A sheet about several people: each one's portrait, and beside it the faces that may be them."""

from collections.abc import Sequence, Set
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from famgui.domain.agenda import DOUBLE_FACES
from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.grids.badges import paint_pill
from famgui.ui.grids.sheet import Sightings, paint_ticked_face
from famgui.ui.review.cards import Double
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.portraits import SMOOTH, paint_portrait
from famgui.ui.widgets.text import photo_count

SIDES = range(184, 39, -8)
GAP, PADDING, BETWEEN = 6, 10, 10
PORTRAIT_SHARE = 0.72  # of a cell, which leaves room for the name


Tile = int | Double  # a face, or a few of one person's under one tick


class Line(NamedTuple):
    title: str
    person: Person | None
    portrait: int | None
    tiles: Sequence[Tile]


def _faces(tile: Tile) -> Sequence[int]:
    return tile.faces if isinstance(tile, Double) else (tile,)


def _cells(line: Line, columns: int) -> list[tuple[int, int]]:
    """Each tile's row and column. A tile is never broken across two rows."""
    cells, row, column = [], 0, 0
    for tile in line.tiles:
        if column and column + len(_faces(tile)) > columns:
            row, column = row + 1, 0
        cells.append((row, column))
        column += len(_faces(tile))
    return cells


def _side_by_side(pictures: Sequence[QPixmap | None]) -> QPixmap | None:
    """None until all have been read."""
    if len(ready := list(filter(None, pictures))) < len(pictures):
        return None
    side = ready[0].height()
    strip = QPixmap(side * len(ready), side)
    with QPainter(strip) as painter:
        painter.setRenderHints(SMOOTH)
        for index, picture in enumerate(ready):
            painter.drawPixmap(QRect(index * side, 0, side, side), picture)
    return strip


class Tick(QAbstractButton):
    focused = Signal()

    def __init__(self, session: Session, parent: QWidget, tile: Tile, title: str) -> None:
        super().__init__(parent)
        self._session, self._tile, self._sightings = session, tile, Sightings()
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        name = _("This is {name}")
        if isinstance(tile, Double):
            name = _("These are all {name}")
            self.setToolTip(_("Tick these to join all their photos to the person on the left."))
        self.setAccessibleName(name.format(name=title))

    @property
    def was_seen(self) -> bool:
        return bool(self._sightings.among(_faces(self._tile)))

    def paintEvent(self, event: QPaintEvent) -> None:
        side, faces = self.height(), _faces(self._tile)
        pictures = [self._session.portraits.get(face, self, side) for face in faces]
        if strip := _side_by_side(pictures):
            self._sightings.painted(faces[0])
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            paint_ticked_face(painter, self.rect(), strip, self.isChecked(), self.hasFocus())
            if isinstance(self._tile, Double):
                paint_pill(painter, self.rect(), "account-outline", photo_count(self._tile.photos), top=False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.setFocus()
        tile = self._tile
        chosen = Selection(people=tile.pair[1:]) if isinstance(tile, Double) else Selection(faces=(tile,))
        self._session.commands.show_menu(event.globalPos(), chosen)

    def event(self, event: QEvent) -> bool:
        """Here the right arrow goes to the next face, and does not skip the question."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() == Qt.Key.Key_Right)
            return event.isAccepted()
        return super().event(event)


class Board(QWidget):
    current_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._lines: Sequence[Line] = ()
        self._cards: list[QRect] = []
        self._side, self._stacked = SIDES[-1], False
        self.ticks: dict[Tile, Tick] = {}
        self.current: int | None = None  # the face that was last in focus
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def present(self, lines: Sequence[Line], ticked: Set[int], stacked: bool = False) -> None:
        """A face that stays in its line keeps its tick. `stacked` gives each line one row of its own."""

        def places(lines: Sequence[Line]) -> set[tuple[Tile, int | None]]:
            return {(tile, line.person.id if line.person else None) for line in lines for tile in line.tiles}

        for tile, _person in places(self._lines) - places(lines):
            gone = self.ticks.pop(tile)
            gone.hide()
            gone.deleteLater()
        self._lines, self._stacked = lines, stacked
        for line in lines:
            for tile in (tile for tile in line.tiles if tile not in self.ticks):
                self.ticks[tile] = tick = Tick(self._session, self, tile, line.title)
                tick.setChecked(tile in ticked)
                tick.focused.connect(partial(self._set_current, None if isinstance(tile, Double) else tile))
                tick.show()
        if self.current not in self.ticks:
            self._set_current(None)
        self._arrange()

    def _set_current(self, face: int | None) -> None:
        self.current = face
        self.current_changed.emit()

    def seen(self, faces: Sequence[int]) -> list[int]:
        return [face for face in faces if self.ticks[face].was_seen]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """At the largest size at which nothing is out of sight."""
        if not self._lines:
            return
        longest = max(len(line.tiles) for line in self._lines)
        sides = (side for side in SIDES if not self._stacked or self._columns(side) >= longest)
        fitting = (side for side in sides if all(map(self.rect().contains, self._cards_at(side))))
        self._side = side = next(fitting, SIDES[-1])
        self._cards = self._cards_at(side)
        margin = (self.width() - max(card.right() + 1 for card in self._cards)) // 2
        for card, line in zip(self._cards, self._lines, strict=True):
            card.translate(margin, 0)
            for tile, (row, column) in zip(line.tiles, _cells(line, self._columns(side)), strict=True):
                left, top = (cell * (side + GAP) + PADDING for cell in (column + 1, row))
                width = len(_faces(tile)) * (side + GAP) - GAP
                self.ticks[tile].setGeometry(card.left() + left, card.top() + top, width, side)
        self.update()

    def _columns(self, side: int) -> int:
        return max(DOUBLE_FACES, (self.width() - 2 * PADDING + GAP) // (side + GAP) - 1)

    def _cards_at(self, side: int) -> list[QRect]:
        cards: list[QRect] = []
        for line in self._lines:
            places = _cells(line, self._columns(side))
            ends = (
                column + len(_faces(tile)) for tile, (_row, column) in zip(line.tiles, places, strict=True)
            )
            columns, rows = max(ends), places[-1][0] + 1
            card = QRect(0, 0, *(cells * (side + GAP) - GAP + 2 * PADDING for cells in (columns + 1, rows)))
            if cards:
                card.moveTo(cards[-1].right() + 1 + BETWEEN, cards[-1].top())
                if self._stacked or card.right() >= self.width():
                    card.moveTo(0, max(each.bottom() for each in cards) + 1 + BETWEEN)
            cards.append(card)
        return cards

    def paintEvent(self, event: QPaintEvent) -> None:
        side, round_side = self._side, round(self._side * PORTRAIT_SHARE)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setFont(font(bold=True))
            for card, line in zip(self._cards, self._lines, strict=False):
                painter.setPen(colours.border)
                painter.setBrush(colours.raised)
                painter.drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 12, 12)
                cell = QRect(card.left() + PADDING, card.top() + PADDING, side, side)
                area = QRectF(cell.left() + (side - round_side) // 2, cell.top(), round_side, round_side)
                paint_portrait(
                    painter, area, self._session.portraits.get(line.portrait, self, side), line.person
                )
                painter.setPen(colours.text)
                title = painter.fontMetrics().elidedText(line.title, Qt.TextElideMode.ElideRight, side)
                painter.drawText(
                    cell.adjusted(0, round_side, 0, PADDING), Qt.AlignmentFlag.AlignCenter, title
                )
