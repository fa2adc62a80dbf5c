"""A grid whose tiles are chosen, opened and dragged with the mouse and the keyboard."""

from collections.abc import Iterable, Sequence
from typing import cast

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDrag,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPen,
)
from PySide6.QtWidgets import QApplication, QToolTip

from famgui.ui.grids.badges import BADGE, paint_badge
from famgui.ui.grids.canvas import TileCanvas
from famgui.ui.grids.geometry import Group, Spacing
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, faded
from famgui.ui.widgets.drags import pack
from famgui.ui.widgets.text import tooltip

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
PAGE_KEYS = Qt.Key.Key_PageUp, Qt.Key.Key_PageDown
DRAGGED_SIDE = 72


class TileGrid(TileCanvas):
    opened = Signal(int)  # an index
    selection_changed = Signal()

    def __init__(self, session: Session, spacing: Spacing, name: str) -> None:
        super().__init__(spacing)
        self.session = session
        self.current: int | None = None  # indices: where the keys are, and what the mouse is over
        self.hovered: int | None = None
        self._in_order: tuple[int, ...] | None = ()
        self._range_start = 0
        self._pressed: QPoint | None = None  # positions count from the top of the content
        self._pointer = QPoint()  # in the viewport
        self._band_base: set[int] | None = None  # what was chosen when a band began
        self._band_scroller = QTimer(self, interval=30)
        self._band_scroller.timeout.connect(self._stretch_band)
        self.setAccessibleName(name)
        self.viewport().setMouseTracking(True)
        self.selection_changed.connect(session.selection.changed)

    def describe(self, item: int) -> Sequence[str]:
        """Lines for the tooltip and for screen readers."""
        return ()

    def tick_area(self, area: QRect) -> QRect:
        """The circle that adds a tile to the selection."""
        return QRect(area.left() + 6, area.top() + 6, BADGE, BADGE)

    # The selection

    def selected(self) -> tuple[int, ...]:
        if self._in_order is None:
            few = len(self.chosen) < 2
            self._in_order = tuple(self.chosen if few else filter(self.chosen.__contains__, self.ids))
        return self._in_order

    def select(self, ids: Iterable[int]) -> None:
        chosen = set(ids)
        if chosen != self.chosen:
            self.chosen, self._in_order = chosen, None
            self.selection_changed.emit()
        self.viewport().update()

    def select_all(self) -> None:
        self.select(self.ids)

    def go_to(self, item: int) -> None:
        if (index := self.index_of(item)) is not None:
            self._move(index, Qt.KeyboardModifier.NoModifier)

    def reset(self) -> None:
        self.set_items(())

    def set_items(self, ids: Sequence[int], groups: Sequence[Group] | None = None) -> None:
        was = self.current
        current = None if was is None else self.ids[was]
        super().set_items(ids, groups)
        self.current, self.hovered, self._in_order = self.index_of(current), None, None
        if self.current is None and was is not None and ids:
            self.current = min(was, len(ids) - 1)  # the keys carry on from where a tile left
        self._range_start = self.current or 0
        self.select(self.chosen.intersection(ids) if self.chosen else ())

    def _move(self, index: int, modifiers: Qt.KeyboardModifier, reveal: bool = True) -> None:
        self.current = index
        if modifiers & SHIFT:
            low, high = sorted((self._range_start, index))
            self.select({*self.ids[low : high + 1], *(self.chosen if modifiers & CONTROL else ())})
        else:
            self._range_start = index
            self.select(self.chosen if modifiers & CONTROL else [self.ids[index]])
        if reveal:
            self.reveal(index)
        self.setAccessibleDescription(". ".join(self.describe(self.ids[index])))

    def _toggle(self, index: int) -> None:
        self.current = self._range_start = index
        self.select(self.chosen ^ {self.ids[index]})

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif event.key() == Qt.Key.Key_Escape and self.chosen:
            self.select(())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current is not None:
            self.opened.emit(self.current)
        elif event.key() == Qt.Key.Key_Space and self.current is not None:
            self._toggle(self.current)
        elif self.ids and (index := self._reached_by(event.key())) is not None:
            self._move(index, event.modifiers())
        else:
            event.ignore()

    def _reached_by(self, key: int) -> int | None:
        keys, last = Qt.Key, len(self.ids) - 1
        if key in (keys.Key_Home, keys.Key_End):
            return 0 if key == keys.Key_Home else last
        if key not in (keys.Key_Left, keys.Key_Right, keys.Key_Up, keys.Key_Down, *PAGE_KEYS):
            return None
        if (index := self.current) is None or not self.chosen:
            shown = self.on_screen()
            return index if index in shown else next(iter(shown), 0)
        if key in (keys.Key_Left, keys.Key_Right):
            return max(0, index - 1) if key == keys.Key_Left else min(last, index + 1)
        rows = self.viewport().height() // self.tiles.tile(index).height() if key in PAGE_KEYS else 1
        for _row in range(max(1, rows)):
            index = self.tiles.beside(index, down=key in (keys.Key_Down, keys.Key_PageDown))
        return index

    # The mouse

    def index_at(self, position: QPoint) -> int | None:
        return self.tiles.index_at(position + QPoint(0, self.offset))

    def _on_tick(self, index: int, position: QPoint) -> bool:
        return self.tick_area(self.area_of(index)).contains(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        position, modifiers = event.position().toPoint(), event.modifiers()
        index, self._pointer = self.index_at(position), position
        self._pressed = position + QPoint(0, self.offset)
        if index is None:
            self._band_base = set(self.chosen) if modifiers & (SHIFT | CONTROL) else set()
            self.select(self._band_base)
        elif not modifiers & SHIFT and (modifiers & CONTROL or self._on_tick(index, position)):
            self._toggle(index)
            self._pressed = None
        elif modifiers & SHIFT or self.ids[index] not in self.chosen:
            self._move(index, modifiers, reveal=False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        if self._pressed is None:
            self._hover(self.index_at(self._pointer))
        elif self._band_base is not None:
            self._band_scroller.start()
            self._stretch_band()
        elif max(self._band().width(), self._band().height()) > QApplication.startDragDistance():
            self._drag()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        # A press on a chosen tile keeps the others, in case it starts a drag.
        index = self.index_at(event.position().toPoint())
        if self._pressed is not None and self._band_base is None and index is not None:
            self._move(index, event.modifiers(), reveal=False)
        self._pressed = self._band_base = None
        self._band_scroller.stop()
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        index = self.index_at(position)
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if index is not None and plain and not self._on_tick(index, position):
            self.opened.emit(index)
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.index_at(event.pos()) if by_mouse else self.current
        if index is not None:
            if self.ids[index] not in self.chosen:
                self._move(index, Qt.KeyboardModifier.NoModifier, reveal=False)
            position = event.pos() if by_mouse else self.area_of(index).center()
            self.session.commands.show_menu(self.viewport().mapToGlobal(position))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        elif event.type() == QEvent.Type.ToolTip:
            asked = cast(QHelpEvent, event)
            if (index := self.index_at(asked.pos())) is not None:
                text = tooltip(*self.describe(self.ids[index]))
                QToolTip.showText(asked.globalPos(), text, self.viewport(), self.area_of(index))
            return True
        return super().viewportEvent(event)

    def scrollContentsBy(self, across: int, down: int) -> None:
        self.hovered = None
        self.viewport().update()

    def _hover(self, index: int | None) -> None:
        if index != self.hovered:
            self.hovered = index
            self.viewport().update()

    def _band(self) -> QRect:
        return QRect.span(self._pressed or QPoint(), self._pointer + QPoint(0, self.offset))

    def _stretch_band(self) -> None:
        y = self._pointer.y()
        beyond = min(0, y) + max(0, y - self.viewport().height())
        self.verticalScrollBar().setValue(self.offset + beyond)
        self.select({*(self._band_base or ()), *(self.ids[i] for i in self.tiles.within(self._band()))})

    def _drag(self) -> None:
        self._pressed = None
        if self.current is None or not self.chosen:
            return
        drag = QDrag(self)
        drag.setMimeData(pack(self.session.selection.current))
        picture = self.viewport().grab(self.area_of(self.current if self.hovered is None else self.hovered))
        width = round(DRAGGED_SIDE * self.devicePixelRatioF())
        drag.setPixmap(picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation))
        drag.setHotSpot(QPoint(-8, -8))
        drag.exec(Qt.DropAction.MoveAction)

    # Painting

    def paint_choice(self, painter: QPainter, index: int, area: QRect, radius: float) -> None:
        """Marks a tile that is chosen, under the mouse or where the keys are."""
        chosen = self.ids[index] in self.chosen
        if chosen or (index == self.current and self.hasFocus() and self.chosen):
            width = 3 if chosen else 2
            painter.setPen(
                QPen(colours.accent, width, Qt.PenStyle.SolidLine if chosen else Qt.PenStyle.DotLine)
            )
            painter.setBrush(faded(colours.accent, 0.14 if chosen else 0))
            painter.drawRoundedRect(QRectF(area).adjusted(1, 1, -1, -1), radius, radius)
        if chosen:
            paint_badge(painter, self.tick_area(area), "check-bold", colours.on_accent, colours.accent)
        elif index == self.hovered:
            paint_badge(painter, self.tick_area(area), "check")

    def paint_over(self, painter: QPainter) -> None:
        if self._band_scroller.isActive():
            painter.setPen(colours.accent)
            painter.setBrush(faded(colours.accent, 0.12))
            painter.drawRect(self._band().translated(0, -self.offset))
