"""The Graph page, worked with the mouse and the keys."""

from functools import partial

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from famgui.domain.errors import FamguiError
from famgui.domain.people import Person
from famgui.domain.roles import Role, Tie, TieKind
from famgui.social.tree import family_tree
from famgui.ui.graph.page import GraphPage
from famgui.ui.graph.scene import tree_scene
from famgui.ui.routes import PersonRoute, Section

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class AtTheGraph:
    def __init__(self, user):
        user.open(Section.GRAPH)
        self.user, self.page, self.canvas, self.ids = user, user.page, user.page.canvas, user.library.ids

    def at(self, name):
        return self.canvas.position(self.ids[name]).toPoint()

    def pair(self, *names):
        return tuple(sorted(self.ids[name] for name in names))

    def on_line(self, *names):
        """A point where that line, and nothing else, is under the mouse."""
        drawing, pair = self.canvas.drawing, self.pair(*names)
        [link] = [link for link in drawing.scene.links if tuple(sorted(link.people)) == pair]
        *_before, start, end = drawing.scene.route(link)
        for step in sorted(range(1, 40), key=lambda step: abs(step - 20)):
            point = drawing.view.to_screen(start + (end - start) * step / 40).toPoint()
            QTest.mouseMove(self.canvas, point)
            if drawing.hovered == link.people:
                return point
        raise AssertionError("the line cannot be reached")

    def choose(self, *names):
        for number, name in enumerate(names):
            self.user.click(
                self.canvas, self.at(name), Qt.KeyboardModifier.ControlModifier if number else PLAIN
            )

    def push(self, text):
        buttons = [
            each for each in self.page.findChildren(QAbstractButton) if each.isVisible() and each.isEnabled()
        ]
        [found] = [each for each in buttons if text in (each.text(), each.accessibleName())]
        self.user.click(found)

    def pick(self, name):
        self.user.type(name)
        self.user.press("Return")

    def lines(self):
        return {link.people: link.weight for link in self.canvas.scene.links}

    def places(self):
        return {person: node.place for person, node in self.canvas.scene.nodes.items()}

    def export(self, entry, path):
        self.page.export.menu().popup(QPoint())
        self.user.choose(self.page.export.menu(), entry)
        self.user.dialog.findChild(QLineEdit).setText(str(path))
        self.user.dialog.accept()
        self.user.wait_idle()


@pytest.fixture
def graph(user):
    return AtTheGraph(user)


def test_a_person_opens_their_gallery_and_a_line_their_shared_photos(graph, user):
    QTest.mouseDClick(graph.canvas, LEFT, PLAIN, graph.at("Gran"))
    assert user.window.navigator.route == PersonRoute(graph.ids["Gran"])
    user.open(Section.GRAPH)
    QTest.mouseDClick(graph.canvas, LEFT, PLAIN, graph.on_line("Mia", "Tom"))
    user.wait_idle()
    assert len(user.page.grid.ids) == 18


def test_dropping_a_portrait_on_another_merges_them_and_undo_parts_them(graph, user):
    before = graph.places()
    user.drag(graph.canvas, graph.at("Pal"), graph.at("Mia"))
    assert graph.ids["Pal"] not in graph.places()
    assert user.browse.person(graph.ids["Mia"]).photos == 42
    user.press("Ctrl+Z")
    assert graph.places() == before


def test_escape_takes_back_a_drag(graph, user):
    before, target = graph.places(), graph.at("Mia")
    QTest.mousePress(graph.canvas, LEFT, PLAIN, graph.at("Pal"))
    QTest.mouseMove(graph.canvas, target)
    assert graph.canvas.drawing.target == graph.ids["Mia"]
    user.press("Esc")
    QTest.mouseRelease(graph.canvas, LEFT, PLAIN, target)
    user.wait_idle()
    assert graph.places() == before


def test_a_dragged_portrait_stays_through_changes_and_a_restart_until_tidied(graph, user):
    tidy, corner = graph.places(), QPoint(20, 20)
    QTest.mousePress(graph.canvas, LEFT, PLAIN, graph.at("Pal"))
    QTest.mouseMove(graph.canvas, corner * 2)
    user.prepare(user.library.correct.name, graph.ids["Mia"], "Amelia")
    QTest.mouseMove(graph.canvas, corner)
    QTest.mouseRelease(graph.canvas, LEFT, PLAIN, corner)
    user.prepare(user.library.correct.role, [graph.ids["Coach"]], Role.RELATIVE)
    assert (graph.at("Pal") - corner).manhattanLength() <= 2
    again = GraphPage(user.session)
    again.refresh()
    user.wait_idle()
    assert {person: node.place for person, node in again.canvas.scene.nodes.items()} == graph.places()
    again.deleteLater()
    user.press("Ctrl+Z")
    graph.push("Tidy up")
    assert graph.places() == tidy


def test_a_role_is_set_on_the_card_in_the_menu_or_with_a_key(graph, user):
    def role():
        return graph.canvas.scene.nodes[graph.ids["Coach"]].person.role

    graph.choose("Coach")
    graph.push("Role")
    user.choose(QApplication.activePopupWidget(), "Relative")
    assert role() is Role.RELATIVE
    user.choose(user.right_click(graph.canvas, graph.at("Coach")), "Role", "Grandfather")
    assert role() is Role.GRANDFATHER
    user.press("7")
    assert role() is Role.FRIEND


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Partners", TieKind.PARTNER),
        ("Coach is the parent", TieKind.PARENT),
        ("Siblings", TieKind.SIBLING),
        ("Friends", TieKind.FRIEND),
    ],
)
def test_each_tie_is_set_and_removed_on_its_line(graph, user, text, kind):
    tie = Tie.between(kind, graph.ids["Coach"], graph.ids["Pal"])
    user.click(graph.canvas, graph.on_line("Coach", "Pal"))
    graph.push(text)
    user.library.think()
    assert user.browse.ties()[tie] is True
    graph.push(text)
    assert tie not in user.browse.ties()
    user.press("Ctrl+Z")
    assert user.browse.ties()[tie] is True


def test_a_tie_to_someone_never_photographed_with_gets_a_line_of_its_own(graph, user):
    user.choose(user.right_click(graph.canvas, graph.at("Dad")), "Add a Tie", "Parent…")
    graph.pick("Gran")
    assert user.browse.ties()[Tie(TieKind.PARENT, graph.ids["Gran"], graph.ids["Dad"])] is True
    assert graph.lines()[graph.pair("Dad", "Gran")] == 0
    graph.push("Remove this tie: Gran")
    assert graph.pair("Dad", "Gran") not in graph.lines()


def test_being_ones_own_ancestor_is_refused_with_the_reason(graph, user):
    for parent, child in (("Gran", "Mum"), ("Mum", "Mia")):
        user.prepare(user.library.correct.tie, Tie(TieKind.PARENT, graph.ids[parent], graph.ids[child]))
    before = user.browse.ties()
    graph.choose("Mia")
    graph.push("Add a Tie")
    user.choose(QApplication.activePopupWidget(), "Child…")
    graph.pick("Gran")
    assert user.toast.error
    assert "their own ancestor" in user.toast.text
    assert user.browse.ties() == before


def test_a_guess_in_the_tree_is_confirmed_or_removed_for_good(graph, user):
    partners = Tie.between(TieKind.PARTNER, graph.ids["Mum"], graph.ids["Dad"])
    graph.push("Family Tree")
    assert graph.ids["Coach"] not in graph.places()
    assert graph.at("Gran").y() < graph.at("Mum").y() == graph.at("Dad").y() < graph.at("Mia").y()
    graph.choose("Mum")
    graph.push("Confirm this tie: Mia")
    assert user.browse.ties()[Tie(TieKind.PARENT, graph.ids["Mum"], graph.ids["Mia"])] is True
    user.click(graph.canvas, graph.on_line("Mum", "Dad"))
    graph.push("Remove this tie: Partners")
    user.library.thinker.settle()
    assert partners not in user.browse.ties()


def test_a_false_line_is_opened_and_the_face_behind_it_put_right(graph, user):
    user.click(graph.canvas, graph.on_line("Gran", "Coach"))
    graph.push("Check Faces")
    [side] = [side for side in graph.page.faces.sides if side.portrait.person.name == "Gran"]
    [face] = side.grid.ids
    user.select(face, grid=side.grid)
    graph.push("Not Them")
    assert user.face(face).person is None
    assert not side.grid.ids
    graph.push("Back to the Graph")
    assert graph.pair("Gran", "Coach") not in graph.lines()
    user.press("Ctrl+Z")
    assert graph.lines()[graph.pair("Gran", "Coach")] == 1


def test_this_is_me_rewords_everyone(graph):
    graph.choose("Tom")
    graph.push("This Is Me")
    captions = graph.canvas.drawing.captions
    assert [captions[graph.ids[name]] for name in ("Tom", "Mia", "Pal")] == ["You", "Your sister", "Friend"]


def test_years_threshold_and_basis_choose_the_lines_but_move_nobody(graph, user):
    places, controls = graph.places(), graph.page.controls
    user.click(controls.range, QPoint(round(controls.range.x_of(2017)), 10))
    assert graph.lines()[graph.pair("Mia", "Tom")] == 12
    assert graph.pair("Gran", "Coach") not in graph.lines()
    graph.push("Events")
    assert graph.lines()[graph.pair("Dad", "Gran")] == 3
    QTest.keyClick(controls.threshold, Qt.Key.Key_End)
    assert set(graph.lines().values()) == {8}
    assert graph.places() == places


def test_the_wheel_zooms_about_the_pointer_and_the_background_pans(graph, user):
    mia, apart = graph.at("Mia"), (graph.at("Mia") - graph.at("Pal")).manhattanLength()
    no_phase = Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(
        QPointF(mia), QPointF(), QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, PLAIN, no_phase, False
    )
    QApplication.sendEvent(graph.canvas, turn)
    assert (graph.at("Mia") - mia).manhattanLength() <= 2
    assert (graph.at("Mia") - graph.at("Pal")).manhattanLength() > 1.3 * apart
    graph.push("Show everyone")
    user.drag(graph.canvas, QPoint(3, 3), QPoint(53, 33))
    assert graph.at("Mia") == mia + QPoint(50, 30)


def test_the_keys_alone_reach_a_person_and_a_line(graph, user):
    graph.push("Family Tree")
    graph.push("Find someone")
    graph.pick("Mia")
    user.press("Shift+Right")
    assert graph.canvas.chosen == (graph.ids["Mia"], graph.ids["Tom"])
    user.press("Return")
    assert len(user.page.grid.ids) == 18


def test_a_chosen_person_who_is_hidden_leaves_the_page(graph, user):
    graph.choose("Pal")
    user.press("H")
    assert graph.ids["Pal"] not in graph.places()
    assert not graph.page.inspector.isVisible()


def test_every_export_is_a_file_that_its_readers_accept(graph, user, tmp_path):
    name = "<b>Zoë</b> & co"
    user.prepare(user.library.correct.name, graph.ids["Mia"], name)
    graph.export("PNG Picture…", tmp_path / "graph.png")
    with Image.open(tmp_path / "graph.png") as picture:
        assert len(picture.getcolors(1 << 20)) > 500
    graph.export("SVG Drawing…", tmp_path / "graph.svg")
    drawing = etree.parse(tmp_path / "graph.svg")
    assert {name, "Gran"} <= {text.text for text in drawing.iter("{*}text")}
    assert len(list(drawing.iter("{*}image"))) == 7
    graph.export("GraphML Network…", tmp_path / "graph.graphml")
    assert len(nx.read_graphml(tmp_path / "graph.graphml")) == 7
    graph.export("GEDCOM Family Tree…", tmp_path / "tree")
    assert (tmp_path / "tree.ged").read_text("utf-8").count(" INDI") == 5
    assert user.toast.text == "Saved as tree.ged"


def test_slow_reads_take_turns_and_outlive_a_failure(user):
    def fail():
        raise FamguiError("The disk is gone")

    read, shown = partial(user.session.reader.read_in_turn, user.window), []
    for number in range(5):
        read(lambda number=number: number, shown.append)
    user.wait_idle()
    read(fail, shown.append)
    read(lambda: "after", shown.append)
    user.wait_idle()
    assert shown == [0, 4, "after"]
    assert user.toast.text == "The disk is gone"


@given(st.lists(st.tuples(st.sampled_from(TieKind), st.integers(1, 8), st.integers(1, 8)), max_size=12))
def test_any_ties_can_be_drawn_and_each_line_of_the_tree_joins_two_of_its_people(rows):
    people = {id_: Person(id_, None, None, False, 0, "", None, None, None, 1) for id_ in range(1, 9)}
    scene = tree_scene(
        family_tree(people, {Tie.between(*row): row[1] > 4 for row in rows if row[1] != row[2]})
    )
    assert all(len(scene.nodes.keys() & link.people) == 2 for link in scene.links)


def test_the_arrows_work_as_soon_as_the_page_opens(graph, user):
    user.press("Right")
    assert graph.canvas.chosen == (graph.ids["Tom"],)
