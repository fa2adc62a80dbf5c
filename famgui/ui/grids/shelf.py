"""The column of people beside a grid of faces."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
)

from famgui.i18n import _
from famgui.ui.grids.geometry import Group, Spacing
from famgui.ui.grids.people import PortraitGrid, paint_words
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font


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
        people = [person for person in self.session.state.visible.values() if person.id != but]
        if (owner := self.session.state.people.get(but or 0)) and owner.is_pet:
            people.sort(key=lambda person: not person.is_pet)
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
        index, selection = self.index_at(event.position().toPoint()), self.session.selection.current
        if index is not None and selection.faces and event.button() == Qt.MouseButton.LeftButton:
            self.session.commands.drop_on_person(selection, self.ids[index])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has already acted."""
