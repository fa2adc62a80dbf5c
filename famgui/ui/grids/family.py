"""The grid of the Family page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
)

from famgui.domain.roles import GENERATION
from famgui.i18n import _
from famgui.ui.grids.geometry import Group, Spacing
from famgui.ui.grids.people import ABOVE, DOT, RADIUS, PortraitGrid, paint_words
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, role_colour
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.text import number, photo_count


class FamilyGrid(PortraitGrid):
    """Each portrait has a name, a role and a count beneath it, and rows are centred as in a family tree."""

    heading_clicked = Signal(str)

    def __init__(self, session: Session) -> None:
        self._line = round(font().pointSizeF() * 1.9)
        spacing = Spacing(84, gap=2, margin=20, caption=ABOVE + 2 * self._line + 12, wider=72, stretch=False)
        super().__init__(session, spacing, _("People"))

    def name_area(self, index: int) -> QRect:
        area = self.area_of(index)
        top = area.top() + ABOVE + area.width() - self.spacing.wider + 5
        return QRect(area.left() + 4, top, area.width() - 8, self._line)

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        person, words = self.people[self.ids[index]], self.name_area(index)
        self.paint_person(painter, index, area)
        if person.name:
            painter.setFont(font(1.05, bold=True))
            paint_words(painter, words, (person.name, colours.text))
        else:
            painter.setFont(font(1.05))
            invited = index == self.hovered or person.role in GENERATION or person.is_pet
            paint_words(
                painter,
                words,
                (_("Add a name"), colours.accent) if invited else (person.label, colours.muted),
            )
        painter.setFont(font(0.9))
        role, count = person.word_text, photo_count(person.photos)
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

    def _link_at(self, position: QPoint) -> Callable[[], object] | None:
        """What a click there does, on a heading that folds, a missing name or a guessed role."""
        if (block := self.tiles.heading_at(position.y() + self.offset)) and block.group.folded is not None:
            return partial(self.heading_clicked.emit, block.group.title)
        if (index := self.index_at(position)) is None:
            return None
        person, name, commands = self.people[self.ids[index]], self.name_area(index), self.session.commands
        if name.contains(position) and not person.name:
            return partial(commands.do, "name", Selection(people=(person.id,)))
        if (
            (role := name.translated(0, self._line)).contains(position)
            and person.role
            and not person.role_confirmed
        ):
            return lambda: commands.role_menu([person.id]).popup(
                self.viewport().mapToGlobal(role.bottomLeft())
            )
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        link = self._link_at(event.position().toPoint())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if link else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if plain and (link := self._link_at(event.position().toPoint())):
            link()
        else:
            super().mousePressEvent(event)
