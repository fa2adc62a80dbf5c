"""The card over the graph: one person, two people, or the whole network."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from famgui.domain.people import Person
from famgui.domain.roles import Tie
from famgui.domain.social import Basis, Graph
from famgui.i18n import _, ngettext
from famgui.ui.graph.controls import shared_text
from famgui.ui.graph.ties import add_tie_menu, possible_ties, set_tie, tie_text, ties_of
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button, tool_button
from famgui.ui.widgets.dialog import short_name
from famgui.ui.widgets.panel import Column, Panel, PersonRow
from famgui.ui.widgets.portraits import Portrait
from famgui.ui.widgets.text import (
    ElidedLabel,
    label,
    number,
    photo_count,
    role_explanation,
    role_text,
    tooltip,
)

NAMES_A_CIRCLE = 4


def people_count(count: int) -> str:
    return ngettext("{count} person", "{count} people", count).format(count=number(count))


def together_text(graph: Graph, pair: tuple[int, ...]) -> str:
    first, second = sorted(pair)
    weight = next((line.weight for line in graph.lines if line.first == first and line.second == second), 0)
    if weight:
        return _("{shared} together").format(shared=shared_text(graph.basis, weight))
    return _("In no photo together") if graph.basis is Basis.PHOTOS else _("At no event together")


class Inspector(Panel):
    opened = Signal(object)  # one person or a pair
    check_wanted = Signal(object)
    person_wanted = Signal(int)
    circle_wanted = Signal(object)
    dismissed = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.hide()

    def show_person(self, graph: Graph, person: Person, kin_word: str) -> None:
        ties = [
            (tie, graph.people[other], word, graph.ties[tie])
            for tie, other, word in ties_of(person.id, graph.ties)
        ]
        column, actions = self.column, self._session.commands
        if not column.begin((person, ties, kin_word)):
            return
        portrait = Portrait(self._session, 56)
        portrait.set_person(person)
        self._add_head(
            person.label, "\n".join(filter(None, (kin_word, photo_count(person.photos)))), portrait
        )
        column.add(button(_("Show Photos"), partial(self.opened.emit, (person.id,)), "primary"), gap=6)
        role = _menu_button(role_text(person) or _("Role"), partial(actions.role_menu, [person.id]))
        role.setAccessibleName(_("Role"))
        role.setToolTip(tooltip(role_explanation(person)))
        me = button(_("This Is Me"), partial(actions.do, "me", Selection(people=(person.id,))))
        me.setCheckable(True)
        me.setChecked(person.is_me)
        column.add(role, me, gap=2)
        column.add_heading(_("Ties"))
        for tie, other, word, given in ties:
            row = PersonRow(self._session, other, word if given else _("{role}?").format(role=word))
            row.clicked.connect(partial(self._want, other.id))
            column.add(row, *self._tie_buttons(tie, given, other))
        column.add(
            _menu_button(
                _("Add a Tie"), partial(add_tie_menu, self._session, self.window(), self, person), "plus"
            )
        )

    def show_pair(self, graph: Graph, pair: tuple[int, ...]) -> None:
        people = [graph.people[person] for person in pair]
        ties = {tie: graph.ties.get(tie) for tie in possible_ties(*pair)}
        column, together = self.column, together_text(graph, pair)
        if not column.begin((people, ties, together)):
            return
        self._add_head(together)
        for person in people:
            row = PersonRow(self._session, person, role_text(person))
            row.clicked.connect(partial(self._want, person.id))
            column.add(row)
        if any({line.first, line.second} == set(pair) for line in graph.lines):
            column.add(
                button(_("Show Photos"), partial(self.opened.emit, pair), "primary"),
                button(_("Check Faces"), partial(self.check_wanted.emit, pair)),
                gap=4,
            )
        column.add_heading(_("What are they to each other?"))
        for tie, given in ties.items():
            text = tie_text(tie, graph.people)
            choice = button(_("{role}?").format(role=text) if given is False else text, kind="chip")
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.setCheckable(True)
            choice.setChecked(bool(given))
            choice.clicked.connect(partial(self._toggle, choice, tie, bool(given)))
            column.add(choice, *([self._remove_button(tie, text)] if given is False else []))

    def show_network(self, graph: Graph) -> None:
        if not self.column.begin((graph.statistics, graph.circles, graph.people)):
            return
        self._add_head(_("About This Graph"))
        self.column.add(_statistics(graph), gap=4)
        if graph.circles:
            self.column.add_heading(_("People who go together"))
        for circle in graph.circles:
            names = ", ".join(graph.people[person].label for person in circle.people[:NAMES_A_CIRCLE])
            first = graph.people[circle.people[0]]
            row = PersonRow(
                self._session, first, people_count(len(circle.people)), title=circle.title or names
            )
            row.setToolTip(tooltip(names))
            row.clicked.connect(lambda _checked, people=circle.people: self.circle_wanted.emit(people))
            self.column.add(row)

    def _add_head(self, title: str, note: str = "", *before: QWidget) -> None:
        words = Column()
        words.rows.setSpacing(0)
        words.rows.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        words.rows.setContentsMargins(6 if before else 0, 0, 0, 0)
        words.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        words.add(ElidedLabel(title, "heading"))
        if note:
            words.add_note(note)
        self.column.add(*before, words, tool_button("close", _("Close"), self.dismissed.emit))

    def _want(self, person: int) -> None:
        self.person_wanted.emit(person)

    def _toggle(self, choice: QPushButton, tie: Tie, given: bool) -> None:
        choice.setChecked(given)  # until the library agrees, as it may refuse
        set_tie(self._session, tie, not given)

    def _tie_buttons(self, tie: Tie, given: bool, other: Person) -> list[QWidget]:
        remove = self._remove_button(tie, short_name(other))
        tip = _("Confirm this tie: {what}").format(what=short_name(other))
        return (
            [remove] if given else [tool_button("check", tip, partial(set_tie, self._session, tie)), remove]
        )

    def _remove_button(self, tie: Tie, what: str) -> QWidget:
        tip = _("Remove this tie: {what}").format(what=what)
        return tool_button("link-variant-off", tip, partial(set_tie, self._session, tie, False))


def _menu_button(text: str, make: Callable[[], QMenu], icon_name: str = "chevron-down") -> QPushButton:
    def pop_up() -> None:
        menu = make()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(made.mapToGlobal(made.rect().bottomLeft()))

    made = button(text, pop_up, icon_name=icon_name)
    return made


def _statistics(graph: Graph) -> QWidget:
    """The published table 1, in plain words."""
    table = QWidget()
    cells = QGridLayout(table)
    cells.setContentsMargins(0, 0, 0, 0)
    cells.setVerticalSpacing(5)
    cells.setHorizontalSpacing(12)
    cells.setColumnStretch(0, 1)
    titles = (_("People joined"), _("Lines"), _("Pairs joined"), _("Lines per person"), _("Shared per line"))
    for row, title in enumerate(titles, 1):
        cells.addWidget(label(title, "muted"), row, 0)
    for place, (basis, title) in enumerate(((Basis.PHOTOS, _("Photos")), (Basis.EVENTS, _("Events"))), 1):
        nodes, edges, density, degree, weight = graph.statistics[basis]
        values = (title, number(nodes), number(edges), f"{density:.1%}", f"{degree:.1f}", f"{weight:.1f}")
        for row, text in enumerate(values):
            cells.addWidget(label(text, None if row else "muted"), row, place, Qt.AlignmentFlag.AlignRight)
    return table
