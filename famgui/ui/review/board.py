"""A sheet about several people: each one's portrait, and beside it the faces that may be them."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.grids.sheet import Sightings, paint_ticked_face
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.portraits import SMOOTH, paint_portrait

SIDES = range(184, 39, -8)
GAP, PADDING, BETWEEN = 6, 10, 10
PORTRAIT_SHARE = 0.72  # of a cell, which leaves room for the name


class Line(NamedTuple):
    title: str
    person: Person | None
    portrait: int | None
    faces: Sequence[int]


class TickFace(QAbstractButton):
    focused = Signal()

    def __init__(self, session: Session, board: "Board", face: int, title: str) -> None:
        super().__init__(board)
        self._session, self._sightings, self.face = session, board.sightings, face
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(_("This is {name}").format(name=title))

    def paintEvent(self, event: QPaintEvent) -> None:
        if pixmap := self._session.portraits.get(self.face, self, self.width()):
            self._sightings.painted(self.face)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            paint_ticked_face(painter, self.rect(), pixmap, self.isChecked(), self.hasFocus())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.setFocus()
        self._session.commands.show_menu(event.globalPos(), Selection(faces=(self.face,)))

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
        self.ticks: dict[int, TickFace] = {}
        self.sightings = Sightings()
        self.current: int | None = None  # the face that was last in focus
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def present(self, lines: Sequence[Line], ticked: Set[int], stacked: bool = False) -> None:
        """A face that stays in its line keeps its tick. `stacked` gives each line one row of its own."""

        def places(lines: Sequence[Line]) -> set[tuple[int, int | None]]:
            return {(face, line.person.id if line.person else None) for line in lines for face in line.faces}

        for face, _person in places(self._lines) - places(lines):
            gone = self.ticks.pop(face)
            self.sightings.forget(face)
            gone.hide()
            gone.deleteLater()
        self._lines, self._stacked = lines, stacked
        for line in lines:
            for face in (face for face in line.faces if face not in self.ticks):
                self.ticks[face] = tick = TickFace(self._session, self, face, line.title)
                tick.setChecked(face in ticked)
                tick.focused.connect(lambda face=face: self._set_current(face))
                tick.show()
        if self.current not in self.ticks:
            self._set_current(None)
        self._arrange()

    def _set_current(self, face: int | None) -> None:
        self.current = face
        self.current_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """At the largest size at which nothing is out of sight."""
        if not self._lines:
            return
        longest = max(len(line.faces) for line in self._lines)
        sides = (side for side in SIDES if not self._stacked or self._columns(side) >= longest)
        fitting = (side for side in sides if self._cards_at(side)[-1].bottom() < self.height())
        self._side = side = next(fitting, SIDES[-1])
        self._cards = self._cards_at(side)
        margin = (self.width() - max(card.right() + 1 for card in self._cards)) // 2
        for card, line in zip(self._cards, self._lines, strict=True):
            card.translate(margin, 0)
            for index, face in enumerate(line.faces):
                row, column = divmod(index, self._columns(side))
                left, top = (cell * (side + GAP) + PADDING for cell in (column + 1, row))
                self.ticks[face].setGeometry(card.left() + left, card.top() + top, side, side)
        self.update()

    def _columns(self, side: int) -> int:
        return max(1, (self.width() - 2 * PADDING + GAP) // (side + GAP) - 1)

    def _cards_at(self, side: int) -> list[QRect]:
        cards: list[QRect] = []
        for line in self._lines:
            columns, rows = (
                min(len(line.faces), self._columns(side)),
                -(-len(line.faces) // self._columns(side)),
            )
            card = QRect(0, 0, *(cells * (side + GAP) - GAP + 2 * PADDING for cells in (columns + 1, rows)))
            if cards:
                card.moveTo(cards[-1].right() + 1 + BETWEEN, cards[-1].top())
                if self._stacked or card.right() >= self.width():
                    card.moveTo(0, cards[-1].bottom() + 1 + BETWEEN)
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
