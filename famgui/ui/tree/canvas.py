"""The surface of the family tree: choose a card, or drag it onto another."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from famgui.domain.people import Person
from famgui.domain.tree import Tree
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.tree.drawing import FAR, HEIGHT, TreeDrawing, years_text
from famgui.ui.widgets.canvas import PortraitCanvas, nearest_towards
from famgui.ui.widgets.portraits import inset, paint_portrait
from famgui.ui.widgets.text import photo_count, tooltip
from famgui.ui.widgets.zooming import ARROWS

SMALLEST, READABLE, LARGEST_FITTED, LARGEST = 0.005, 0.8, 1.15, 2.2
SMALLEST_FITTED = 0.6  # below this, names are a strain to read
FIT_MARGIN = 12


def _within(wanted: float, low: float, high: float) -> float:
    return min(max(wanted, low), high) if low < high else (low + high) / 2


class TreeCanvas(PortraitCanvas):
    opened = Signal(int)  # a person
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.drawing = TreeDrawing(Tree({}, {}, (), (), None), {})
        self.card: int | None = None  # the chosen one
        self._hovered: int | None = None
        self._held: int | None = None  # the person under the button
        self._dragged_to = QPointF()
        self.setAccessibleName(_("Family tree"))

    @property
    def chosen(self) -> Person | None:
        return None if self.card is None else self.drawing.person(self.card)

    def show_drawing(self, drawing: TreeDrawing) -> None:
        """Whoever is chosen, or else in the middle, stays where they are on the screen."""
        old, chosen = self.drawing, self.chosen
        anchor = self.card
        if anchor is None and len(old.centres):
            anchor = int(abs(old.centres - self.view.to_scene(self.middle)).argmin())
        cards = [] if anchor is None else drawing.cards_of.get(old.person(anchor).id, [])
        self.drawing, self._hovered, self.card = drawing, None, cards[0] if chosen and cards else None
        if self.follows_window or anchor is None or not cards:
            self.reset_view()
        else:
            self.look(drawing.centres[cards[0]], self.view.to_screen(old.centres[anchor]), self.view.scale)
        self.chosen_changed.emit()

    def choose(self, card: int | None) -> None:
        if card != self.card:
            self.card = card
            self.setAccessibleDescription("" if card is None else ", ".join(self._facts(card)))
            self.update()
            self.chosen_changed.emit()

    def position(self, card: int) -> QPointF:
        return self.view.to_screen(self.drawing.centres[card])

    # Looking

    def scale_limits(self) -> tuple[float, float]:
        return SMALLEST, LARGEST

    def fit(self) -> None:
        bounds, room = self.drawing.bounds(), inset(QRectF(self.rect()), FIT_MARGIN)
        scale = min(room.width() / bounds.width(), room.height() / bounds.height(), LARGEST_FITTED)
        self.look(complex(bounds.center().x(), bounds.center().y()), room.center(), scale)

    def reset_view(self) -> None:
        """All of the tree if its names can then be read, or else as much as fits around the household."""
        self.fit()
        if self.view.scale < SMALLEST_FITTED and (centre := self.drawing.tree.centre) is not None:
            point, bounds = self.drawing.centres[self.drawing.cards_of[centre][0]], self.drawing.bounds()
            across, down = ((side / 2 - FIT_MARGIN) / READABLE for side in (self.width(), self.height()))
            x = _within(point.real, bounds.left() + across, bounds.right() - across)
            y = _within(point.imag, bounds.top() + down, bounds.bottom() - down)
            self.look(complex(x, y), self.middle, READABLE)
        self.follows_window = True

    def go_to(self, person: int) -> None:
        """Chooses their card, or their next one if they have several."""
        if cards := self.drawing.cards_of.get(person):
            card = cards[(cards.index(self.card) + 1) % len(cards)] if self.card in cards else cards[0]
            self._reveal(card)
            self.choose(card)

    def _reveal(self, card: int) -> None:
        room = inset(QRectF(self.rect()), HEIGHT * self.view.scale / 2)
        if self.view.scale < FAR or not room.contains(self.position(card)):
            self.look(self.drawing.centres[card], self.middle, max(self.view.scale, READABLE))

    def paintEvent(self, event: QPaintEvent) -> None:
        drawing, (scale, origin) = self.drawing, self.view
        marked = {
            drawing.person(card).id: strength
            for card, strength in ((self._hovered, 0.5), (self.card, 1))
            if card is not None
        }
        with QPainter(self) as painter:
            painter.translate(origin.real, origin.imag)
            painter.scale(scale, scale)
            window = painter.worldTransform().inverted()[0].mapRect(inset(QRectF(self.rect()), -2))
            drawing.paint(painter, window, scale, self._paint_portrait, marked)
            painter.resetTransform()
            painter.fillRect(0, 0, self.width(), 1, colours.border)
            if self.is_dragging and (person := drawing.tree.people.get(self._held or 0)):
                painter.setOpacity(0.85)
                self._paint_portrait(painter, QRectF(-32, -32, 64, 64).translated(self._dragged_to), person)

    def _paint_portrait(self, painter: QPainter, area: QRectF, person: Person) -> None:
        paint_portrait(
            painter, area, self.portrait_of(person, area.width() * painter.worldTransform().m11()), person
        )

    # The mouse

    def _card_at(self, position: QPointF) -> int | None:
        point = self.view.to_scene(position)
        return next(iter(self.drawing.cards_in(QRectF(point.real, point.imag, 0, 0))), None)

    def _person_at(self, position: QPointF) -> int | None:
        return None if (card := self._card_at(position)) is None else self.drawing.person(card).id

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self._person_at(event.position())

    def point_at(self, event: QMouseEvent) -> None:
        self._hover(self._card_at(event.position()))

    def click(self, event: QMouseEvent) -> None:
        card, point = self._card_at(event.position()), self.view.to_scene(event.position())
        self.choose(card)
        if (
            card is not None
            and (badge := self.drawing.badge_area(card))
            and badge.contains(point.real, point.imag)
        ):
            self.go_to(self.drawing.person(card).id)

    def drag(self, event: QMouseEvent) -> None:
        if self._held is None:
            super().drag(event)
        else:
            self._dragged_to = event.position()
            self.point_at(event)
            self.update()

    def drop(self, event: QMouseEvent) -> None:
        if self._held and (target := self._person_at(event.position())) and target != self._held:
            self.dropped.emit(self._held, target)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (person := self._person_at(event.position())):
            self.opened.emit(person)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, card: int | None) -> None:
        if card != self._hovered:
            self._hovered = card
            self.setCursor(Qt.CursorShape.ArrowCursor if card is None else Qt.CursorShape.PointingHandCursor)
            self.setToolTip("" if card is None else tooltip(*self._facts(card)))
            self.update()

    def _facts(self, card: int) -> list[str]:
        person = self.drawing.person(card)
        facts = [person.label, self.drawing.labels.get(person.id, ""), years_text(person)]
        facts.append(photo_count(person.photos) if person.photos else _("In no photo"))
        if self.drawing.badge_area(card):
            facts.append(_("Also appears elsewhere in the tree. Click the link to go there."))
        return list(filter(None, facts))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        position = QPointF(event.pos())
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self.choose(self._card_at(position))
        elif self.card is not None:
            position = self.position(self.card)
        self.menu_wanted.emit(self.mapToGlobal(position.toPoint()))

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match key := Qt.Key(event.key()):
            case Qt.Key.Key_Escape if self.pressed is not None:
                self.let_go()
            case Qt.Key.Key_Escape if self.chosen:
                self.choose(None)
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if self.chosen:
                self.opened.emit(self.chosen.id)
            case _ if key in ARROWS and self.card is not None:
                offsets = (self.drawing.centres - self.drawing.centres[self.card]).tolist()
                if (card := nearest_towards(dict(enumerate(offsets)), ARROWS[key])) is not None:
                    self._reveal(card)
                    self.choose(card)
            case _ if key in ARROWS and (centre := self.drawing.tree.centre) is not None:
                self.go_to(centre)
            case _:
                super().keyPressEvent(event)
