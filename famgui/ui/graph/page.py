"""The Graph page, which reads the library and joins the canvas, the card and the controls."""

import json
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QPoint

from famgui.domain.query import Query
from famgui.domain.reports import Change
from famgui.domain.social import Basis, Circle, Graph, Point, Years
from famgui.i18n import _
from famgui.library.family.kin import FamilyView
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.editing.related import ask_how_related
from famgui.ui.editing.ties import possible_ties, tie_text
from famgui.ui.graph.canvas import GraphCanvas
from famgui.ui.graph.circles import circle_menu, move_to_circle, rename_circle
from famgui.ui.graph.controls import GraphControls, years_text
from famgui.ui.graph.faces import LineFaces
from famgui.ui.graph.inspector import Inspector, together_text
from famgui.ui.graph.painting import poster
from famgui.ui.graph.scene import brought_up_to_date, changed_circle, graph_scene
from famgui.ui.routes import TreeRoute
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import action, button, popup_menu, tool_button
from famgui.ui.widgets.empty import EmptyState
from famgui.ui.widgets.floating import float_over
from famgui.ui.widgets.page import Page
from famgui.ui.widgets.saving import export_button
from famgui.ui.widgets.screens import Screens
from famgui.ui.widgets.text import company_count, person_tooltip, tooltip

MOST_PEOPLE = 300  # beyond this the portraits are too small to tell apart


class _GraphReading(NamedTuple):
    graph: Graph
    points_before: dict[int, Point]
    points: dict[int, Point]


class GraphPage(Page):
    watches = Change.PEOPLE | Change.FACES | Change.PHOTOS | Change.EVENTS

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Graph"))
        self._read: _GraphReading | None = None
        self._family: FamilyView | None = None
        self._basis_and_years: tuple[Basis, Years | None] = Basis.PHOTOS, None
        self._checked: tuple[int, ...] = ()  # the pair whose faces are shown in place of the graph
        stored = json.loads(str(session.remembered("graph") or "[]"))
        self._points: dict[int, Point] = {person: (x, y) for person, x, y in stored}
        # The circles as they were when those points were found.
        self._circles: list[list[int]] = json.loads(str(session.remembered("circles") or "[]"))

        self.canvas, self.controls = GraphCanvas(session, self._explain), GraphControls()
        self.inspector, self.faces = Inspector(session, self.canvas), LineFaces(session)
        self.empty = EmptyState(
            "graph-outline",
            _("Nobody to draw yet"),
            _("People appear here as they are found in your photos."),
        )
        self._build_header()
        self._build_body()
        self.controls.lines_changed.connect(self._read_graph)
        self.controls.threshold_changed.connect(self._draw)
        self.canvas.chosen_changed.connect(self._chosen)
        self.canvas.resized.connect(self._move_card)
        self.canvas.moved.connect(self._moved)
        self.canvas.dropped.connect(lambda one, other: ask_how_related(session, self.window(), one, other))
        self.canvas.joined.connect(lambda person, circle: move_to_circle(session, [person], circle))
        self.canvas.menu_wanted.connect(self._show_menu)
        self.canvas.opened.connect(self._open)
        self.inspector.opened.connect(self._open)
        self.inspector.check_wanted.connect(self._check)
        self.inspector.person_wanted.connect(self._go_to)
        self.inspector.circle_wanted.connect(self.canvas.frame)
        self.inspector.grown.connect(self._move_card)
        self.inspector.dismissed.connect(self._dismiss)

    def _build_header(self) -> None:
        self.about = tool_button("information-outline", _("About this graph"), self._about, checkable=True)
        self.export = export_button(
            self.session,
            _("Graph"),
            lambda: poster(self.canvas.scene, self.canvas.drawing.captions),
            (_("GraphML Network"), "graphml", self._graphml),
        )
        self.done = button(_("Back to the Graph"), partial(self._check, ()), "primary")
        self.done.hide()
        find = tool_button("account-search-outline", _("Find someone"), self._find)
        self._tools = [find, self.about, self.export]
        for control in (*self._tools, self.done):
            self.header.add(control)

    def _build_body(self) -> None:
        self._picture = self.canvas.with_bar(self.controls, tool_button("auto-fix", _("Tidy up"), self._tidy))
        self._stack = Screens(self._picture, self.faces, self.empty)
        self.body.addWidget(self._stack, 1)
        self.setFocusProxy(self._stack)

    def selection(self) -> Selection:
        return self.faces.selection() if self._checked else Selection(people=self.canvas.chosen)

    # Reading and showing

    def refresh(self) -> None:
        """Names, roles and ties are read and shown first, as the lines take long in a large library."""
        self.session.reader.read_in_turn(self, self.session.library.kin.view, self._show_family, "family")
        if self._read is None:
            self.canvas.expect(islice(self.session.state.visible.values(), MOST_PEOPLE))

    def _show_family(self, family: FamilyView) -> None:
        self._family = family
        if self._read:
            self._present(self._read)
            self.canvas.repaint()  # before the next reading slows it
        self._read_graph()

    def _read_graph(self) -> None:
        library = self.session.library
        self._basis_and_years = basis, years = self.controls.basis, self.controls.range.years

        def read() -> _GraphReading:
            fixed = self._points  # as it is when this read gets its turn; it is replaced, never changed
            graph = library.social.graph(basis, years, MOST_PEOPLE)
            changed = changed_circle(self._circles, graph.circles) if self._circles else set()
            kept = {person: point for person, point in fixed.items() if person not in changed}
            return _GraphReading(graph, fixed, library.social.arrange(graph, kept))

        if self._family:
            self.session.reader.read_in_turn(self, read, self._show)

    def _show(self, reading: _GraphReading) -> None:
        before, points = reading.points_before, reading.points
        if before and not self._points:  # tidied meanwhile, and the next reading is on its way
            return
        dragged_meanwhile = {id_: place for id_, place in self._points.items() if place != before.get(id_)}
        # Someone who left keeps their place for an undo, until a newcomer may have taken it.
        vacant = before if points.keys() <= before.keys() else {}
        self._remember(vacant | points | dragged_meanwhile)
        self._circles = [list(circle.people) for circle in reading.graph.circles]
        self.session.remember("circles", json.dumps(self._circles))
        self._present(reading)

    def _present(self, reading: _GraphReading) -> None:
        assert self._family
        graph = brought_up_to_date(reading.graph, self.session.state.visible, self._family.ties)
        self._read = reading._replace(graph=graph)
        self.controls.describe(graph)
        self._check(self._checked if graph.people.keys() >= set(self._checked) else ())

    def _draw(self) -> None:
        if self._read is None or self._family is None:
            return
        graph = self._read.graph
        scene = graph_scene(graph, self._read.points | self._points, self.controls.least)
        captions = {id_: person.word_text for id_, person in graph.people.items()}
        self.canvas.show_scene(scene, captions)
        self._stack.present(self._picture if scene.nodes else self.empty)
        for tool in self._tools:
            tool.setEnabled(bool(scene.nodes))
        count = company_count([node.person for node in scene.nodes.values()])
        most = _("The {people} you see most").format(people=count)
        self.header.set_title(_("Graph"), most if graph.left_out else count)
        self._inspect()

    def _explain(self, under: tuple[int, ...]) -> str:
        assert self._read
        people = {id_: self.canvas.scene.nodes[id_].person for id_ in under}
        if len(under) == 1:
            return person_tooltip(people[under[0]])
        graph = self._read.graph
        ties = (
            (_("{tie}, as you said") if graph.ties[tie] else _("{tie} (a guess)")).format(
                tie=tie_text(tie, people)
            )
            for tie in possible_ties(*under)
            if tie in graph.ties
        )
        return tooltip(self._names(under), together_text(graph, under), *ties)

    def _names(self, pair: tuple[int, ...]) -> str:
        first, second = (self.canvas.scene.nodes[person].person.label for person in pair)
        return _("{first} and {second}").format(first=first, second=second)

    # The card

    def _chosen(self) -> None:
        self.about.setChecked(self.about.isChecked() and not self.canvas.chosen)
        self._inspect()
        self.session.selection.changed.emit()

    def _about(self) -> None:
        self.canvas.choose(())
        self._inspect()

    def _dismiss(self) -> None:
        self.about.setChecked(False)
        self._about()

    def _inspect(self) -> None:
        if self._read is None or self._family is None:
            return
        graph, family = self._read.graph, self._family
        match chosen := tuple(person for person in self.canvas.chosen if person in graph.people):
            case (person,):
                relatives = family.relatives(person)
                self.inspector.show_person(graph, graph.people[person], relatives)
            case (_first, _second):
                self.inspector.show_pair(graph, chosen)
                self._with_shared(chosen, partial(self.inspector.show_photos, chosen), "card")
            case () if self.about.isChecked():
                self.inspector.show_network(graph)
        self.inspector.setVisible(len(chosen) in (1, 2) or self.about.isChecked())
        self._move_card()

    def _move_card(self) -> None:
        float_over(
            self.inspector, self.canvas, self.canvas.chosen_position().x() if self.canvas.chosen else None
        )

    # Acting

    def _with_shared(
        self, pair: tuple[int, ...], then: Callable[[Query], object], key: str = "shared"
    ) -> None:
        (first, second), basis, years = pair, self.controls.basis, self.controls.range.years
        shared = partial(self.session.library.social.shared, first, second, basis, years)
        self.session.reader.read(self, shared, then, key, slow=True)

    def _open(self, under: tuple[int, ...]) -> None:
        if len(under) == 1:
            self.session.router.open_person(under[0])
            return
        years, title = self.controls.range.years, self._names(under)
        self._with_shared(
            under,
            lambda query: self.session.router.open_photos(query, title, years_text(years) if years else ""),
        )

    def _check(self, pair: tuple[int, ...]) -> None:
        """Shows the faces behind that line, or with no pair the graph again."""
        assert self._read
        if pair != self._checked:
            self.faces.clear()
        self._checked = pair
        self.done.setVisible(bool(pair))
        for tool in self._tools:
            tool.setVisible(not pair)
        if not pair:
            self._draw()
            return
        self._stack.present(self.faces)
        self.header.set_title(
            self._names(pair), _("The faces behind this line, least sure first. Choose any that are wrong.")
        )
        self._with_shared(
            pair, partial(self.faces.load, [self._read.graph.people[person] for person in pair])
        )

    def _find(self) -> None:
        others = self.session.state.people.keys() - self.canvas.scene.nodes.keys()
        picker = PersonPicker(self.session, self.window(), _("Find someone"), others)
        picker.person_chosen.connect(self._go_to)
        picker.open()

    def _go_to(self, person: int) -> None:
        if person not in self.canvas.scene.nodes:  # a relative who is in no photo
            self.session.router.go(TreeRoute(person))
            return
        self.canvas.go_to(person)
        self.canvas.setFocus()

    def _show_menu(self, position: QPoint, circle: Circle | None) -> None:
        if not (chosen := self.canvas.chosen) or self._read is None:
            if circle:
                rename = partial(rename_circle, self.session, self.window(), circle)
                popup_menu(self, [(_("Rename Circle…"), "pencil-outline", rename)]).popup(position)
            return
        menu = self.session.commands.context_menu(self.selection())
        first = menu.actions()[0]
        if len(chosen) <= 2:
            menu.insertAction(
                first,
                action(menu, _("Show Photos"), partial(self._open, chosen), None, "image-multiple-outline"),
            )
        if len(chosen) == 2:
            menu.insertAction(
                first, action(menu, _("Check Faces"), partial(self._check, chosen), None, "face-recognition")
            )
        circles = circle_menu(self.session, self.window(), self._read.graph, chosen)
        menu.destroyed.connect(circles.deleteLater)
        menu.insertMenu(first, circles)
        menu.insertSeparator(first)
        menu.popup(position)

    def _moved(self, person: int) -> None:
        place = self.canvas.scene.nodes[person].point
        self._remember(self._points | {person: (place.real, place.imag)})

    def _tidy(self) -> None:
        self._points = {}
        self.canvas.fit()
        self._read_graph()

    def _remember(self, points: dict[int, Point]) -> None:
        if points != self._points:
            self._points = points
            self.session.remember("graph", json.dumps([(id_, *at) for id_, at in points.items()]))

    def _graphml(self) -> bytes:
        social = self.session.library.social
        return social.graphml(social.graph(*self._basis_and_years))
