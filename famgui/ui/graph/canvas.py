"""The surface of the graph: zoom, pan, choose, drag and drop."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTransform,
)

from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.graph.painting import SMALLEST_RINGED, Drawing, extra_width
from famgui.ui.graph.scene import Scene
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.canvas import PortraitCanvas
from famgui.ui.widgets.portraits import inset, paint_portrait
from famgui.ui.widgets.zooming import ARROWS

# In pixels for an ordinary portrait's width.
SMALLEST, READABLE, LARGEST_FITTED, LARGEST = 6.0, 56.0, 84.0, 180.0
LINE_REACH = 7  # pixels


class GraphCanvas(PortraitCanvas):
    opened = Signal(object)  # one person or a pair
    moved = Signal(int)
    joined = Signal(int, object)  # a person dropped in another's Circle
    menu_wanted = Signal(QPoint, object)  # with the Circle under it, if any

    def __init__(self, session: Session, explain: Callable[[tuple[int, ...]], str]) -> None:
        """`explain` gives the tooltip of a person or a pair."""
        super().__init__(session)
        self._explain = explain
        self.drawing = Drawing(Scene(), {})
        self._held: tuple[int, complex] | None = None  # who is under the button, and where they were
        self._clicked: QPointF | None = None
        self._grip = 0j  # from the pointer to the middle of their portrait
        self._waiting: Scene | None = None  # to be shown once they are let go
        self.setAccessibleName(_("People and the lines between them"))

    @property
    def scene(self) -> Scene:
        return self.drawing.scene

    @property
    def chosen(self) -> tuple[int, ...]:
        return self.drawing.chosen

    def show_scene(self, scene: Scene, captions: Mapping[int, str]) -> None:
        self.drawing.captions = captions
        if self._held:  # a scan must not snatch a portrait from under the pointer
            self._waiting = scene
            return
        self.drawing.scene, self.drawing.hovered = scene, ()
        self.choose(tuple(person for person in self.chosen if person in scene.nodes))
        if self.follows_window:
            self.fit()

    def expect(self, people: Iterable[Person]) -> None:
        """Loads small portraits while the graph is being worked out, so that it appears whole."""
        for person in people:
            self.portrait_of(person, width=0)

    def choose(self, people: tuple[int, ...]) -> None:
        self.update()
        if people != self.chosen:
            self.drawing.chosen = people
            self.setAccessibleDescription(", ".join(self.scene.nodes[id_].person.label for id_ in people))
            self.chosen_changed.emit()

    def position(self, person: int) -> QPointF:
        return self.view.to_screen(self.scene.nodes[person].point)

    def chosen_position(self) -> QPointF:
        """Where the chosen person is, or where the chosen line was clicked."""
        return self._clicked if len(self.chosen) == 2 and self._clicked else self.position(self.chosen[-1])

    # Looking

    def scale_limits(self) -> tuple[float, float]:
        return SMALLEST, LARGEST

    def fit(self) -> None:
        self.frame(self.scene.nodes)
        self.follows_window = True

    def frame(self, people: Iterable[int]) -> None:
        low, high = self.scene.corners(people)
        room = QRectF(self.rect()).adjusted(40, 24, -40, -44)  # names hang below
        scale = min(room.width() / (high - low).real, room.height() / (high - low).imag, LARGEST_FITTED)
        self.look((low + high) / 2, room.center(), scale)

    def go_to(self, person: int) -> None:
        """Chooses them, in the middle and near enough to read."""
        if person in self.scene.nodes:
            scale = max(self.view.scale, READABLE)
            self.look(self.scene.nodes[person].point, self.middle, scale)
            self.choose((person,))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.drawing.paint(painter, self.view, QRectF(self.rect()), self._paint_portrait)
            if not self.follows_window:  # an edge for the portraits to slide under
                painter.fillRect(0, 0, self.width(), 1, colours.border)

    def _paint_portrait(self, painter: QPainter, area: QRectF, person: Person) -> None:
        pixmap = self.portrait_of(person, area.width())
        if area.width() >= SMALLEST_RINGED:
            paint_portrait(painter, area, pixmap, person)
            return
        # Hundreds of small ones must be quick, so they go without an edge or a stand-in icon.
        brush = QBrush(pixmap or colours.tile)
        if pixmap:
            scale = area.width() / pixmap.width()
            brush.setTransform(QTransform(scale, 0, 0, scale, area.left(), area.top()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.drawEllipse(area)

    # The mouse

    def _under(self, position: QPointF) -> tuple[int, ...]:
        view = self.view
        point = view.to_scene(position)
        if (person := self.scene.person_at(point, extra_width(view))) is not None:
            return (person,)
        link = self.scene.link_at(point, LINE_REACH / view.scale, self.chosen)
        return link.people if link else ()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and len(under := self._under(event.position())) == 1:
            home = self.scene.nodes[under[0]].point
            self._held, self._grip = (under[0], home), home - self.view.to_scene(event.position())

    def point_at(self, event: QMouseEvent) -> None:
        self._hover(self._under(event.position()))

    def click(self, event: QMouseEvent) -> None:
        self._clicked, under = event.position(), self._under(event.position())
        adding = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        if adding and len(under) == 1:
            others = tuple(person for person in self.chosen if person not in under)
            under = others if under[0] in self.chosen else others + under
        self.choose(under)

    def drag(self, event: QMouseEvent) -> None:
        if self._held is None:
            super().drag(event)
            return
        person, point = self._held[0], self.view.to_scene(event.position())
        self.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.scene.move(person, point + self._grip)
        self.drawing.dragged, self.drawing.target = person, self.scene.person_at(point, 0, other_than=person)
        self.drawing.target_circle = None if self.drawing.target else self.scene.circle_at(point, person)
        self.update()

    def drop(self, event: QMouseEvent) -> None:
        if (person := self.drawing.dragged) is None:
            return
        if self.drawing.target is not None:
            self.dropped.emit(person, self.drawing.target)
        elif self.rect().contains(event.position().toPoint()):
            self._held, self.follows_window = None, False
            if self._waiting and person in self._waiting.nodes:
                self._waiting.nodes[person].point = self.scene.nodes[person].point
            self.moved.emit(person)
            if self.drawing.target_circle:
                self.joined.emit(person, self.drawing.target_circle)

    def let_go(self) -> None:
        """Whoever is still held goes back to where they were."""
        super().let_go()
        if self._held:
            self.scene.move(*self._held)
        if self.drawing.dragged is not None:
            self.scene.settle()
        self._held = self.drawing.dragged = self.drawing.target = self.drawing.target_circle = None
        if waiting := self._waiting:
            self._waiting = None
            self.show_scene(waiting, self.drawing.captions)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (under := self._under(event.position())):
            self.opened.emit(under)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(())

    def _hover(self, under: tuple[int, ...]) -> None:
        if under != self.drawing.hovered:
            self.drawing.hovered = under
            self.setCursor(Qt.CursorShape.PointingHandCursor if under else Qt.CursorShape.ArrowCursor)
            self.setToolTip(self._explain(under) if under else "")
            self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        position = QPointF(event.pos())
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            position = self.position(self.chosen[0]) if self.chosen else position
        elif len(under := self._under(position)) != 1 or under[0] not in self.chosen:
            self.choose(under)
        self.menu_wanted.emit(
            self.mapToGlobal(position.toPoint()), self.scene.circle_at(self.view.to_scene(position))
        )

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match key := Qt.Key(event.key()):
            case Qt.Key.Key_Escape if self.pressed is not None:
                self.let_go()
            case Qt.Key.Key_Escape if self.chosen:
                self.choose(())
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if len(self.chosen) in (1, 2):
                self.opened.emit(self.chosen)
            case _ if key in ARROWS and self.scene.nodes:
                self._step(ARROWS[key], pairing=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            case _:
                super().keyPressEvent(event)

    def _step(self, direction: complex, pairing: bool) -> None:
        """With Shift the first person stays chosen, and the arrows move the second."""
        person = (
            self.scene.neighbour(self.chosen[-1], direction) if self.chosen else next(iter(self.scene.nodes))
        )
        if not inset(QRectF(self.rect()), 40).contains(self.position(person)):
            self.look(self.scene.nodes[person].point, self.middle, self.view.scale)
        self.choose(tuple(dict.fromkeys((*self.chosen[: int(pairing)], person))))
