"""The card over the graph: one person, two people, or the whole network."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget
from shiboken6 import isValid

from famgui.domain.people import Person
from famgui.domain.query import Query
from famgui.domain.roles import Tie
from famgui.domain.social import Basis, Graph
from famgui.domain.tree import Relative
from famgui.i18n import _
from famgui.i18n.formats import with_separators
from famgui.ui.editing.ties import (
    add_tie_menu,
    list_relatives,
    menu_button,
    possible_ties,
    remove_button,
    set_tie,
    tie_text,
)
from famgui.ui.graph.circles import circle_menu, circle_text, rename_circle
from famgui.ui.graph.controls import shared_text
from famgui.ui.graph.line_photos import LinePhotos
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button, tool_button
from famgui.ui.widgets.floating import add_head
from famgui.ui.widgets.panel import Panel, PersonRow
from famgui.ui.widgets.text import (
    company_count,
    label,
    number,
    photo_count,
    role_explanation,
    tooltip,
)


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
    grown = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._photos: LinePhotos | None = None
        self.hide()

    def show_person(self, graph: Graph, person: Person, relatives: list[Relative]) -> None:
        column, actions = self.column, self._session.commands
        if not column.begin((person, relatives, graph.circles)):
            return
        self._add_head(person.label, photo_count(person.photos), person)
        column.add(button(_("Show Photos"), partial(self.opened.emit, (person.id,)), "primary"), gap=6)
        role = menu_button(person.word_text or _("Role"), partial(actions.role_menu, [person.id]))
        role.setAccessibleName(_("Role"))
        role.setToolTip(tooltip(role_explanation(person)))
        column.add(role, *([] if person.is_pet else [self._me_button(person)]), gap=2)
        circle = graph.circle_of(person.id)
        text = _("Circle: {title}").format(title=circle_text(graph, circle)) if circle else _("In no circle")
        circles = menu_button(text, partial(circle_menu, self._session, self.window(), graph, [person.id]))
        circles.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        circles.setAccessibleName(_("Circle"))
        column.add(circles)
        if person.is_pet:
            return
        column.add_heading(_("Family"))
        list_relatives(self._session, column, relatives, self._want)
        make_menu = partial(add_tie_menu, self._session, self.window(), self, person)
        column.add(menu_button(_("Add a Relative"), make_menu, "plus"))

    def show_pair(self, graph: Graph, pair: tuple[int, ...]) -> None:
        people = [graph.people[person] for person in pair]
        ties = {tie: graph.ties.get(tie) for tie in possible_ties(*pair)}
        column, together = self.column, together_text(graph, pair)
        if not column.begin((people, ties, together)):
            return
        self._add_head(together)
        for person in people:  # side by side, long names and roles would be cut short
            row = PersonRow(self._session, person, person.word_text)
            row.clicked.connect(partial(self._want, person.id))
            column.add(row)
        if any({line.first, line.second} == set(pair) for line in graph.lines):
            self._photos = LinePhotos(self._session)
            self._photos.shown.connect(self.grown)
            column.add(self._photos, gap=4)
            column.add(
                button(_("Show Photos"), partial(self.opened.emit, pair), "primary"),
                button(_("Check Faces"), partial(self.check_wanted.emit, pair)),
                gap=4,
            )
        if any(person.is_pet for person in people):
            return
        column.add_heading(_("What are they to each other?"))
        for tie, given in ties.items():
            text = tie_text(tie, graph.people)
            choice = button(_("{role}?").format(role=text) if given is False else text, kind="chip")
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.setCheckable(True)
            choice.setChecked(bool(given))
            choice.clicked.connect(partial(self._toggle, choice, tie, bool(given)))
            column.add(choice, *([remove_button(self._session, tie, text)] if given is False else []))

    def show_photos(self, pair: tuple[int, ...], photos: Query) -> None:
        if self._photos and isValid(self._photos):
            self._photos.load(pair, photos)

    def show_network(self, graph: Graph) -> None:
        if not self.column.begin((graph.statistics, graph.circles, graph.people)):
            return
        self._add_head(_("About This Graph"))
        self.column.add(_statistics(graph), gap=4)
        if graph.circles:
            self.column.add_heading(_("People who go together"))
        for circle in graph.circles:
            first, text = graph.people[circle.people[0]], circle_text(graph, circle)
            count = company_count([graph.people[person] for person in circle.people])
            row = PersonRow(self._session, first, count, title=text)
            row.setToolTip(tooltip(circle_text(graph, circle._replace(title=""))))
            row.clicked.connect(lambda _checked, people=circle.people: self.circle_wanted.emit(people))
            rename = partial(rename_circle, self._session, self.window(), circle)
            self.column.add(row, tool_button("pencil-outline", _("Rename {name}").format(name=text), rename))

    def _add_head(self, title: str, note: str = "", person: Person | None = None) -> None:
        add_head(self._session, self.column, title, note, self.dismissed.emit, person)

    def _me_button(self, person: Person) -> QPushButton:
        me = button(_("This Is Me"), partial(self._session.commands.do, "me", Selection(people=(person.id,))))
        me.setCheckable(True)
        me.setChecked(person.is_me)
        return me

    def _want(self, person: int) -> None:
        self.person_wanted.emit(person)

    def _toggle(self, choice: QPushButton, tie: Tie, given: bool) -> None:
        choice.setChecked(given)  # until the library agrees, as it may refuse
        set_tie(self._session, tie, not given)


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
        paired = with_separators(f"{density:.1%}")
        values = (title, number(nodes), number(edges), paired, number(degree, 1), number(weight, 1))
        for row, text in enumerate(values):
            cells.addWidget(label(text, None if row else "muted"), row, place, Qt.AlignmentFlag.AlignRight)
    return table
