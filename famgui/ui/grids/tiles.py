"""A grid whose tiles are chosen, opened and dragged with the mouse and the keyboard."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QAccessible,
    QAccessibleEvent,
    QContextMenuEvent,
    QDrag,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
)
from PySide6.QtWidgets import QAbstractItemView

from famgui.ui.grids.badges import BADGE, paint_badge
from famgui.ui.grids.geometry import Group, Spacing
from famgui.ui.grids.model import Index
from famgui.ui.grids.view import TileView
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, faded
from famgui.ui.widgets.drags import pack

Flag = QItemSelectionModel.SelectionFlag
Move = QAbstractItemView.CursorAction
Key = Qt.Key
ARROWS = Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down
DRAGGED_SIDE = 72


class TileGrid(TileView):
    opened = Signal(int)  # an index
    selection_changed = Signal()
    turn_wanted = Signal()  # its page knows how its order is kept
    _in_order: tuple[int, ...] = ()  # here, as Qt calls `selectionChanged` during construction

    def __init__(self, session: Session, spacing: Spacing, name: str) -> None:
        super().__init__(spacing)
        self.session = session
        self.chosen: set[int] = set()  # the selection model's rows, as ids
        self.hovered: int | None = None  # an index
        self._band = QRect()
        self._replacing = False
        self.setAccessibleName(name)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setDragEnabled(True)
        self.setSelectionRectVisible(True)  # or a band would not grow over empty space
        self.setMouseTracking(True)
        self.verticalScrollBar().valueChanged.connect(self._leave)
        self.selection_changed.connect(session.selection.changed)

    def tick_area(self, area: QRect) -> QRect:
        """The circle that adds a tile to the selection."""
        return QRect(area.left() + 6, area.top() + 6, BADGE, BADGE)

    def set_items(self, ids: Sequence[int], groups: Sequence[Group] | None = None) -> None:
        """The selection and the current tile stay with their ids."""
        was, chosen, same = self.current, self.chosen, ids == self.ids
        current = None if was is None else self.ids[was]
        self._replace(ids, groups, moved=chosen)
        if same:
            return
        self.hovered, self._replacing = None, True
        if was is not None and ids:
            index = self.index_of(current)
            row = min(was, len(ids) - 1) if index is None else index  # carry on from where a tile left
            self.selectionModel().setCurrentIndex(self.items.index(row), Flag.NoUpdate)
        self._replacing = False
        self.select(chosen)
        self._read_selection()

    def clear(self) -> None:
        self.set_items(())

    # The selection

    @property
    def current(self) -> int | None:
        """The index of the tile where the keys are."""
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    def selected(self) -> tuple[int, ...]:
        return self._in_order

    def select(self, ids: Iterable[int]) -> None:
        wanted = set(ids)
        rows = [row for row, item in enumerate(self.ids) if item in wanted] if wanted else []
        self.selectionModel().select(self.items.selection_of(rows), Flag.ClearAndSelect)

    def selectAll(self) -> None:
        """As one range. QListView would ask the model about every row."""
        if self.ids and self.selectionMode() != QAbstractItemView.SelectionMode.SingleSelection:
            everything = QItemSelection(self.items.index(0), self.items.index(len(self.ids) - 1))
            self.selectionModel().select(everything, Flag.ClearAndSelect)

    def go_to(self, item: int) -> None:
        if (index := self.index_of(item)) is not None:
            self.setCurrentIndex(self.items.index(index))
            self.selectionModel().select(self.currentIndex(), Flag.ClearAndSelect)
            self.reveal(index)

    def _read_selection(self) -> None:
        selected = self.items.ids_in(self.selectionModel().selection())
        if selected != self._in_order:
            self._in_order, self.chosen = selected, set(selected)
            self.selection_changed.emit()
        self.viewport().update()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self._read_selection()
        self._tell_screen_reader(QAccessible.Event.SelectionWithin)

    def currentChanged(self, current: Index, previous: Index) -> None:
        if current.isValid() and not self._replacing:
            QAbstractItemView.currentChanged(self, current, previous)
            if self.hasFocus():
                self._tell_screen_reader(QAccessible.Event.Focus, current.row())

    def _tell_screen_reader(self, what: QAccessible.Event, child: int = -1) -> None:
        """QListView would look the child up in its own layout, which is empty."""
        if QAccessible.isActive():
            event = QAccessibleEvent(self, what)
            event.setChild(child)
            QAccessible.updateAccessibility(event)

    def selectedIndexes(self) -> list[QModelIndex]:
        """Only those on screen: Qt asks before every drag, and 100,000 would stall it."""
        return [self.items.index(index) for index in self.on_screen() if self.ids[index] in self.chosen]

    def setSelection(self, area: QRect, command: Flag) -> None:
        """A band takes what it touches. Otherwise the corners are on the two ends of a range."""
        if self.state() == QAbstractItemView.State.DragSelectingState:
            self._band = area.normalized().translated(0, self.offset)
            selection = self.items.selection_of(self.tiles.within(self._band))
            self.viewport().update()
        else:
            ends = sorted((self.indexAt(area.topLeft()), self.indexAt(area.bottomRight())))
            selection = QItemSelection(ends[0] if ends[0].isValid() else ends[1], ends[1])
        self.selectionModel().select(selection, command)

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, current = event.key(), self.current
        if key == Key.Key_Escape and self.chosen:
            self.clearSelection()
        elif key in (Key.Key_Return, Key.Key_Enter) and current is not None:
            self.opened.emit(current)
        elif key == Key.Key_Space and current is not None:
            self.selectionModel().select(self.currentIndex(), Flag.Toggle)
        elif key == Key.Key_O and not event.modifiers():
            self.turn_wanted.emit()
        elif key in ARROWS and not self.chosen and (shown := self.on_screen()):
            self.go_to(self.ids[current if current is not None and current in shown else shown[0]])
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, text: str) -> None:
        """Letters are shortcuts here."""

    def moveCursor(self, move: Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        index, last = self.current, len(self.ids) - 1
        if move in (Move.MoveHome, Move.MoveEnd):
            return self.items.index(0 if move == Move.MoveHome else last)
        if move in (Move.MoveNext, Move.MovePrevious):  # Qt asks on gaining focus, and would scroll there
            return self.currentIndex()
        if index is None:
            return self.items.index(next(iter(self.on_screen()), 0))
        if move in (Move.MoveLeft, Move.MoveRight):
            return self.items.index(max(0, index - 1) if move == Move.MoveLeft else min(last, index + 1))
        paging = move in (Move.MovePageUp, Move.MovePageDown)
        for _row in range(max(1, self.viewport().height() // self.tiles.tile(index).height() * paging)):
            index = self.tiles.beside(index, down=move in (Move.MoveDown, Move.MovePageDown))
        return self.items.index(index)

    # The mouse

    def _on_tick(self, position: QPoint) -> bool:
        index = self.index_at(position)
        return index is not None and self.tick_area(self.area_of(index)).contains(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            if self._on_tick(event.position().toPoint()) and not event.modifiers():
                event.setModifiers(Qt.KeyboardModifier.ControlModifier)
            super().mousePressEvent(event)
        else:
            event.ignore()  # the window takes Back and Forward

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.index_at(event.position().toPoint()))
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._band = QRect()
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if (index := self.index_at(position)) is not None and plain and not self._on_tick(position):
            self.opened.emit(index)
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.index_at(event.pos()) if by_mouse else self.current
        if index is not None:
            if self.ids[index] not in self.chosen:
                self.go_to(self.ids[index])
            position = event.pos() if by_mouse else self.area_of(index).center()
            self.show_menu(self.viewport().mapToGlobal(position))

    def show_menu(self, position: QPoint) -> None:
        """For what is selected. A grid of things other than people, faces and photos has its own."""
        self.session.commands.show_menu(position)

    def leaveEvent(self, event: QEvent) -> None:
        self._leave()

    def _leave(self) -> None:
        self._hover(None)

    def _hover(self, index: int | None) -> None:
        if index != self.hovered:
            self.hovered = index
            self.viewport().update()

    def startDrag(self, actions: Qt.DropAction) -> None:
        if self.current is None:
            return
        drag = QDrag(self)
        library = self.session.library
        data = pack(self.session.selection.current, lambda photos: library.exports.files_to_hand_over(photos))
        drag.setMimeData(data)
        picture = self.viewport().grab(self.area_of(self.current))
        width = round(DRAGGED_SIDE * self.devicePixelRatioF())
        drag.setPixmap(picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation))
        drag.setHotSpot(QPoint(-8, -8))
        # A file manager that may move a file takes the original out of its folder.
        drag.exec(Qt.DropAction.CopyAction if data.hasUrls() else Qt.DropAction.MoveAction)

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
        if self._band.isValid():
            painter.setPen(colours.accent)
            painter.setBrush(faded(colours.accent, 0.12))
            painter.drawRect(self._band.translated(0, -self.offset))
