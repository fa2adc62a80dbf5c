"""The Graph page, which reads the library and joins the canvas, the card and the controls."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from famgui.domain.query import Query
from famgui.domain.reports import Change
from famgui.domain.social import Graph, Point, Tree
from famgui.i18n import _
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.graph import saving
from famgui.ui.graph.canvas import ZOOM_STEP, GraphCanvas
from famgui.ui.graph.controls import Controls, years_text
from famgui.ui.graph.faces import LineFaces
from famgui.ui.graph.inspector import Inspector, people_count, together_text
from famgui.ui.graph.scene import graph_scene, tree_scene
from famgui.ui.graph.ties import add_tie_menu, possible_ties, tie_text
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import Segments, action, button, tool_button
from famgui.ui.widgets.empty import EmptyState
from famgui.ui.widgets.page import MARGIN, Page
from famgui.ui.widgets.screens import Screens
from famgui.ui.widgets.text import ElidedLabel, person_tooltip, role_text, tooltip

MOST_PEOPLE = 400  # beyond this the portraits are too small to tell apart
CARD_MARGIN = 12


class _Reading(NamedTuple):
    graph: Graph
    placed_before: dict[int, Point]
    places: dict[int, Point]
    tree: Tree
    kin_words: Mapping[int, str]


class GraphPage(Page):
    watches = Change.PEOPLE | Change.FACES | Change.PHOTOS | Change.EVENTS

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Graph"))
        self._read: _Reading | None = None
        self._checked: tuple[int, ...] = ()  # the pair whose faces are shown in place of the graph
        self._places_key = "graph/" + hashlib.sha256(os.fsencode(session.library.folder)).hexdigest()[:16]
        stored = json.loads(str(session.settings.value(self._places_key, "[]")))
        self._places: dict[int, Point] = {person: (x, y) for person, x, y in stored}

        self.canvas, self.controls = GraphCanvas(session, self._explain), Controls()
        self.inspector, self.faces = Inspector(session, self.canvas), LineFaces(session)
        self.empty = EmptyState("graph-outline", "")
        self._build_header()
        self._build_body()
        self.controls.question_changed.connect(self.refresh)
        self.controls.threshold_changed.connect(self._draw)
        self.canvas.chosen_changed.connect(self._chosen)
        self.canvas.resized.connect(self._place_card)
        self.canvas.moved.connect(self._moved)
        self.canvas.dropped.connect(
            lambda person, on: session.commands.drop_on_person(Selection(people=(person,)), on)
        )
        self.canvas.menu_wanted.connect(self._show_menu)
        self.canvas.opened.connect(self._open)
        self.inspector.opened.connect(self._open)
        self.inspector.check_wanted.connect(self._check)
        self.inspector.person_wanted.connect(self._go_to)
        self.inspector.circle_wanted.connect(self.canvas.frame)
        self.inspector.dismissed.connect(self._dismiss)

    def _build_header(self) -> None:
        self.views = Segments([_("Who Goes Together"), _("Family Tree")])
        self.views.chosen.connect(self._draw)
        self.about = tool_button("information-outline", _("About this graph"), self._about, checkable=True)
        self.export = tool_button("export-variant", _("Export"))
        self.export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.export.setMenu(self._export_menu())
        self.done = button(_("Back to the Graph"), partial(self._check, ()), "primary")
        self.done.hide()
        find = tool_button("account-search-outline", _("Find someone"), self._find)
        self._tools = [self.views, find, self.about, self.export]
        for control in (*self._tools, self.done):
            self.header.add(control)

    def _build_body(self) -> None:
        self._tree_hint = ElidedLabel(kind="muted")
        self._tidy_button = tool_button("auto-fix", _("Tidy up"), self._tidy)
        foot = QFrame()
        foot.setProperty("kind", "bar")
        bar = QHBoxLayout(foot)
        bar.setContentsMargins(MARGIN, 6, MARGIN, 6)
        bar.setSpacing(2)
        bar.addWidget(self.controls, 1)
        bar.addWidget(self._tree_hint, 1)
        bar.addWidget(self._tidy_button)
        bar.addWidget(tool_button("minus", _("Zoom out"), partial(self.canvas.zoom, 1 / ZOOM_STEP)))
        bar.addWidget(tool_button("fit-to-screen-outline", _("Show everyone"), self.canvas.fit))
        bar.addWidget(tool_button("plus", _("Zoom in"), partial(self.canvas.zoom, ZOOM_STEP)))
        self._picture = QWidget()
        column = QVBoxLayout(self._picture)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.canvas, 1)
        column.addWidget(foot)
        self._picture.setFocusProxy(self.canvas)
        self._stack = Screens(self._picture, self.faces, self.empty)
        self.body.addWidget(self._stack, 1)
        self.setFocusProxy(self._stack)

    def selection(self) -> Selection:
        return self.faces.selection() if self._checked else Selection(people=self.canvas.chosen)

    # Reading and showing

    def refresh(self) -> None:
        social, basis, years = self.session.library.social, self.controls.basis, self.controls.range.years

        def read() -> _Reading:
            placed = self._places  # as it is when this read gets its turn; it is replaced, never changed
            graph = social.graph(basis, years, MOST_PEOPLE)
            return _Reading(graph, placed, social.arrange(graph, placed), social.tree(), social.kin_words())

        self.session.reader.read_in_turn(self, read, self._show)
        if self._read is None:
            self.canvas.expect(islice(self.session.state.people.values(), MOST_PEOPLE))

    def _show(self, reading: _Reading) -> None:
        before, places = reading.placed_before, reading.places
        if before and not self._places:  # tidied meanwhile, and the next reading is on its way
            return
        dragged_meanwhile = {id_: place for id_, place in self._places.items() if place != before.get(id_)}
        # Someone who left keeps their place for an undo, until a newcomer may have taken it.
        vacant = before if places.keys() <= before.keys() else {}
        self._read = reading
        self._remember(vacant | places | dragged_meanwhile)
        self.controls.describe(reading.graph)
        self._check(self._checked if reading.graph.people.keys() >= set(self._checked) else ())

    def _draw(self) -> None:
        if self._read is None:
            return
        graph, places, tree = self._read.graph, self._read.places, self._read.tree
        as_tree = self.views.index == 1
        scene = (
            tree_scene(tree) if as_tree else graph_scene(graph, places | self._places, self.controls.least)
        )
        self.canvas.show_scene(scene, {person: self._caption(person) for person in scene.nodes})
        self._stack.present(self._picture if scene.nodes else self.empty)
        for part in (self.controls, self._tidy_button):
            part.setVisible(not as_tree)
        for tool in self._tools[1:]:
            tool.setEnabled(bool(scene.nodes))
        self._tree_hint.setVisible(as_tree)
        self._tree_hint.setText(_tree_hint(tree))
        count = people_count(len(scene.nodes)) if scene.nodes else ""
        if as_tree:
            self.header.set_title(_("Family Tree"), count)
            advice = _("Choose someone in the graph, then give them a role or a tie.")
            self.empty.say("family-tree", _("No family yet"), advice)
        else:
            most = _("The {people} you see most").format(people=count)
            self.header.set_title(_("Graph"), most if graph.left_out else count)
            advice = _("People appear here as they are found in your photos.")
            self.empty.say("graph-outline", _("Nobody to draw yet"), advice)
        self._inspect()

    def _caption(self, id_: int) -> str:
        """What they are to the user, or else their role. Either is a question while it rests on guesses."""
        assert self._read
        graph, tree = self._read.graph, self._read.tree
        person = graph.people.get(id_) or tree.people[id_]
        if not (word := self._read.kin_words.get(id_)):
            return role_text(person)
        sure = (
            person.is_me
            or person.role_confirmed
            or any(given and id_ in tie[1:] for tie, given in graph.ties.items())
        )
        word = word[0].upper() + word[1:]
        return word if sure else _("{role}?").format(role=word)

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
        if self._read is None:
            return
        graph = self._read.graph
        match chosen := tuple(person for person in self.canvas.chosen if person in graph.people):
            case (person,):
                word = self._caption(person) if person in self._read.kin_words else ""
                self.inspector.show_person(graph, graph.people[person], word)
            case (_first, _second):
                self.inspector.show_pair(graph, chosen)
            case () if self.about.isChecked():
                self.inspector.show_network(graph)
        self.inspector.setVisible(len(chosen) in (1, 2) or self.about.isChecked())
        self._place_card()

    def _place_card(self) -> None:
        """On the right, unless it would cover what was just clicked and so take the second click."""
        card, canvas = self.inspector, self.canvas
        card.resize(card.width(), min(card.needed_height(), canvas.height() - CARD_MARGIN))
        left = canvas.width() - card.width() - MARGIN
        card.move(
            MARGIN if canvas.chosen and canvas.attention().x() > left - 2 * MARGIN else left, CARD_MARGIN // 2
        )

    # Acting

    def _with_shared(self, pair: tuple[int, ...], then: Callable[[Query], object]) -> None:
        (first, second), basis, years = pair, self.controls.basis, self.controls.range.years
        shared = partial(self.session.library.social.shared, first, second, basis, years)
        self.session.reader.read(self, shared, then, "shared", slow=True)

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
        if person not in self.canvas.scene.nodes:  # a friend, who is not in the tree
            self.views.choose(0)
            self._draw()
        self.canvas.go_to(person)
        self.canvas.setFocus()

    def _show_menu(self, position: QPoint) -> None:
        if not (chosen := self.canvas.chosen):
            return
        menu = self.session.commands.context_menu(self.selection())
        first = menu.actions()[0]
        if len(chosen) <= 2:
            menu.insertAction(
                first,
                action(menu, _("Show Photos"), partial(self._open, chosen), None, "image-multiple-outline"),
            )
        if len(chosen) == 1:
            menu.insertMenu(
                first,
                add_tie_menu(self.session, self.window(), menu, self.canvas.scene.nodes[chosen[0]].person),
            )
        elif len(chosen) == 2:
            menu.insertAction(
                first, action(menu, _("Check Faces"), partial(self._check, chosen), None, "face-recognition")
            )
        menu.insertSeparator(first)
        menu.popup(position)

    def _moved(self, person: int) -> None:
        place = self.canvas.scene.nodes[person].place
        self._remember(self._places | {person: (place.real, place.imag)})

    def _tidy(self) -> None:
        self._places = {}
        self.canvas.fit()
        self.refresh()

    def _remember(self, places: dict[int, Point]) -> None:
        if places != self._places:
            self._places = places
            self.session.settings.setValue(
                self._places_key, json.dumps([(id_, *at) for id_, at in places.items()])
            )

    def _export_menu(self) -> QMenu:
        session, social, menu = self.session, self.session.library.social, QMenu(self)

        def picture(as_svg: bool, path: Path) -> None:
            saving.save_picture(session, self.canvas.scene, self.canvas.drawing.captions, as_svg, path)

        def graphml(path: Path) -> None:
            basis, years = self.controls.basis, self.controls.range.years
            saving.save(session, lambda: social.graphml(social.graph(basis, years)), path)

        def ask(kind: str, suffix: str, then: Callable[[Path], object]) -> None:
            saving.ask_where(
                self, _("Family Tree") if suffix == "ged" else self.header.title.text(), kind, suffix, then
            )

        for kind, suffix, then in (
            (_("PNG Picture"), "png", partial(picture, False)),
            (_("SVG Drawing"), "svg", partial(picture, True)),
            (_("GraphML Network"), "graphml", graphml),
            (_("GEDCOM Family Tree"), "ged", partial(saving.save, session, social.gedcom)),
        ):
            menu.addAction(action(menu, kind + "…", partial(ask, kind, suffix, then)))
        return menu


def _tree_hint(tree: Tree) -> str:
    if not all(tree.ties.values()):
        return _("Dashed lines are guesses. Click one to confirm or remove it.")
    if not any(person.is_me for person in tree.people.values()):
        return _("Choose yourself and press This Is Me, to see what everyone is to you.")
    return _("Choose someone to add or remove their ties.")
