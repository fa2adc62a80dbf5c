"""Round portraits of people, onto which faces and other people can be dropped."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QPainter,
)

from famgui.domain.people import Person
from famgui.ui.grids.geometry import Group, Spacing
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, faded
from famgui.ui.widgets.drags import unpack
from famgui.ui.widgets.portraits import paint_portrait
from famgui.ui.widgets.text import photo_count, role_explanation

RADIUS = 14
ABOVE = 8  # between the top of a tile and its portrait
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
        self.scroll_for_drag(event.position().toPoint())
        self._mark(self._aim(event))
        event.setAccepted(self._target is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._mark(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark(None)
        if (person := self._aim(event)) is not None and (dragged := unpack(event.mimeData())):
            event.acceptProposedAction()
            self.session.commands.drop_on_person(dragged, person)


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
