"""Round portraits of people, onto which faces and other people can be dropped."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QMouseEvent,
    QPainter,
)

from famgui.domain.people import Person
from famgui.domain.roles import GENERATION
from famgui.i18n import _
from famgui.ui.grids.geometry import Group, Spacing
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, faded, role_colour
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.drags import unpack
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.portraits import paint_portrait
from famgui.ui.widgets.text import number, photo_count, role_explanation, role_text

RADIUS = 14
ABOVE = 8  # between the top of a tile and its portrait
SCROLL_ZONE = 36  # a drag this near the top or the foot scrolls
DOT = " · "


class PortraitGrid(TileGrid):
    def __init__(self, session: Session, spacing: Spacing, name: str) -> None:
        super().__init__(session, spacing, name)
        self.people: dict[int, Person] = {}
        self._target: int | None = None  # the person under a drag
        self.setAcceptDrops(True)

    def set_people(self, people: Sequence[Person], groups: Sequence[Group] | None = None) -> None:
        self.people = {person.id: person for person in people}
        self.set_items(list(self.people), groups)

    def describe(self, item: int) -> Sequence[str]:
        person = self.people[item]
        return person.label + DOT + photo_count(person.photos), role_explanation(person)

    def paint_person(self, painter: QPainter, index: int, area: QRect) -> int:
        """Paints the portrait, and returns the height below it."""
        person, side = self.people[self.ids[index]], area.width() - self.spacing.wider
        if person.id == self._target or index == self.hovered:
            aimed = person.id == self._target
            painter.setPen(colours.accent if aimed else colours.panel)
            painter.setBrush(faded(colours.accent, 0.25) if aimed else colours.panel)
            painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)
        pixmap = self.session.portraits.get(person.cover, self.viewport(), side)
        circle = QRectF(area.left() + self.spacing.wider / 2, area.top() + ABOVE, side, side)
        paint_portrait(painter, circle, pixmap, person)
        return area.top() + ABOVE + side

    def _aim(self, event: QDropEvent) -> int | None:
        index, dragged = self.index_at(event.position().toPoint()), unpack(event.mimeData())
        if index is None or dragged is None or self.ids[index] in dragged.people:
            return None
        return self.ids[index]

    def _mark(self, target: int | None) -> None:
        self._target = target
        self.viewport().update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = unpack(event.mimeData())
        event.setAccepted(dragged is not None and bool(dragged.people or dragged.faces))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        y = round(event.position().y())
        nudge = min(0, y - SCROLL_ZONE) + max(0, y + SCROLL_ZONE - self.viewport().height())
        self.verticalScrollBar().setValue(self.offset + nudge)
        self._mark(self._aim(event))
        event.setAccepted(self._target is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._mark(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark(None)
        if (person := self._aim(event)) is not None and (dragged := unpack(event.mimeData())):
            event.acceptProposedAction()
            self.session.drop_on_person(dragged, person)


class FamilyGrid(PortraitGrid):
    """Each portrait has a name, a role and a count beneath it, and rows are centred as in a family tree."""

    heading_clicked = Signal(str)

    def __init__(self, session: Session) -> None:
        self._line = round(font().pointSizeF() * 1.9)
        spacing = Spacing(84, gap=2, margin=20, caption=ABOVE + 2 * self._line + 12, wider=72, stretch=False)
        super().__init__(session, spacing, _("People"))
        self.kin_words: Mapping[int, str] = {}

    def describe(self, item: int) -> Sequence[str]:
        return (*super().describe(item), self.kin_words.get(item, ""))

    def name_area(self, index: int) -> QRect:
        area = self.area_of(index)
        top = area.top() + ABOVE + area.width() - self.spacing.wider + 5
        return QRect(area.left() + 4, top, area.width() - 8, self._line)

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        person, words = self.people[self.ids[index]], self.name_area(index)
        self.paint_person(painter, index, area)
        if person.name:
            name = _("{name} (you)").format(name=person.name) if person.is_me else person.name
            painter.setFont(font(1.05, bold=True))
            paint_words(painter, words, (name, colours.text))
        else:
            painter.setFont(font(1.05))
            invited = index == self.hovered or person.role in GENERATION
            paint_words(
                painter,
                words,
                (_("Add a name"), colours.accent) if invited else (person.label, colours.muted),
            )
        painter.setFont(font(0.9))
        role, count = role_text(person), photo_count(person.photos)
        if painter.fontMetrics().horizontalAdvance(role + DOT + count) > words.width() - 2:
            count = number(person.photos)
        parts = (role, role_colour(person.role)), (DOT + count if role else count, colours.muted)
        paint_words(painter, words.translated(0, self._line), *parts)
        self.paint_choice(painter, index, area, RADIUS)

    def paint_heading(self, painter: QPainter, group: Group, area: QRect) -> None:
        painter.setFont(font(0.95, bold=True))
        area = QRect(MARGIN, area.top() + 6, self.viewport().width() - 2 * MARGIN, area.height() - 6)
        words = paint_words(
            painter, area, (group.title, colours.text), (group.note and f"  {group.note}", colours.muted)
        )
        middle, after = area.center().y(), words.right() + 14
        if group.folded is not None:
            chevron = icon("chevron-right" if group.folded else "chevron-down", colours.accent)
            chevron.paint(painter, QRect(words.right() + 4, middle - 9, 20, 20))
            after += 16
        painter.fillRect(QRect(QPoint(area.left(), middle), QPoint(words.left() - 14, middle)), colours.tile)
        painter.fillRect(QRect(QPoint(after, middle), QPoint(area.right(), middle)), colours.tile)

    def _link_at(self, position: QPoint) -> Group | Person | None:
        """A heading that folds, or someone whose missing name is under the mouse."""
        if (block := self.tiles.heading_at(position.y() + self.offset)) and block.group.folded is not None:
            return block.group
        if (index := self.index_at(position)) is not None and self.name_area(index).contains(position):
            person = self.people[self.ids[index]]
            return None if person.name else person
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        link = self._link_at(event.position().toPoint())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if link else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        match self._link_at(event.position().toPoint()) if plain else None:
            case Group(title=title):
                self.heading_clicked.emit(title)
            case Person(id=person):
                self.session.actions.rename(person)
            case _:
                super().mousePressEvent(event)


class PeopleShelf(PortraitGrid):
    """A narrow column of people. A click on one does what a drop would, with the chosen faces."""

    WIDTH = 112

    def __init__(self, session: Session) -> None:
        spacing = Spacing(52, gap=0, margin=2, caption=32, wider=40, stretch=False)
        super().__init__(session, spacing, _("People to drop faces on"))
        self.setFixedWidth(self.WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def offer(self, but: int | None = None) -> None:
        everyone = self.session.people.values()
        people = [person for person in everyone if not person.hidden and person.id != but]
        self.set_people(people, [Group(len(people), _("Move to"))])

    def paint_heading(self, painter: QPainter, group: Group, area: QRect) -> None:
        painter.setFont(font(0.88, bold=True))
        paint_words(
            painter,
            QRect(0, area.top(), self.viewport().width(), area.height()),
            (group.title, colours.muted),
        )

    def paint_over(self, painter: QPainter) -> None:
        painter.fillRect(0, 4, 1, self.height(), colours.tile)

    def describe(self, item: int) -> Sequence[str]:
        return (_("Drop faces here to give them to {name}").format(name=self.people[item].label),)

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        top = self.paint_person(painter, index, area)
        painter.setFont(font(0.85))
        words = QRect(area.left() + 3, top, area.width() - 6, area.bottom() - top - 2)
        paint_words(painter, words, (self.people[self.ids[index]].label, colours.text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, selection = self.index_at(event.position().toPoint()), self.session.selection
        if index is not None and selection.faces and event.button() == Qt.MouseButton.LeftButton:
            self.session.drop_on_person(selection, self.ids[index])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has already acted."""


def paint_words(painter: QPainter, area: QRect, *parts: tuple[str, QColor]) -> QRect:
    """Centres one line of several colours, shortening its end to fit. Returns where it went."""
    metrics = painter.fontMetrics()
    width = min(area.width(), sum(metrics.horizontalAdvance(text) for text, _colour in parts) + 2)
    line = QRect(area.left() + (area.width() - width) // 2, area.top(), width, area.height())
    rest = QRect(line)
    for text, colour in parts:
        painter.setPen(colour)
        shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rest.width())
        painter.drawText(rest, Qt.AlignmentFlag.AlignVCenter, shown)
        rest.setLeft(rest.left() + metrics.horizontalAdvance(shown))
    return line
