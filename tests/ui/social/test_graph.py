"""The Graph page, worked with the mouse and the keys."""

import threading
from functools import partial
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from lxml import etree
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from famgui.domain.errors import FamguiError
from famgui.domain.query import AllOf, Shows
from famgui.domain.roles import Role, Tie, TieKind
from famgui.ui.graph import painting
from famgui.ui.graph.curves import curve_between
from famgui.ui.graph.page import GraphPage
from famgui.ui.routes import PersonRoute, Section
from famgui.ui.widgets.whole_photo import WholePhoto
from tests.ui.social.driving import AtAPage, answer

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class AtTheGraph(AtAPage):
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
        curve = drawing.scene.curves(())[link]
        for step in sorted(range(1, 40), key=lambda step: abs(step - 20)):
            point = self.canvas.view.to_screen(curve.at(step / 40)).toPoint()
            QTest.mouseMove(self.canvas, point)
            if drawing.hovered == link.people:
                return point
        raise AssertionError("the line cannot be reached")

    def choose(self, *names):
        for number, name in enumerate(names):
            self.user.click(
                self.canvas, self.at(name), Qt.KeyboardModifier.ControlModifier if number else PLAIN
            )

    def lines(self):
        return {link.people: link.weight for link in self.canvas.scene.links}

    def points(self):
        return {person: node.point for person, node in self.canvas.scene.nodes.items()}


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
    before = graph.points()
    user.drag(graph.canvas, graph.at("Pal"), graph.at("Mia"))
    answer(user, "They are the same person")
    assert graph.ids["Pal"] not in graph.points()
    assert user.browse.person(graph.ids["Mia"]).photos == 42
    user.press("Ctrl+Z")
    assert graph.points() == before


def test_escape_takes_back_a_drag(graph, user):
    before, target = graph.points(), graph.at("Mia")
    QTest.mousePress(graph.canvas, LEFT, PLAIN, graph.at("Pal"))
    QTest.mouseMove(graph.canvas, target)
    assert graph.canvas.drawing.target == graph.ids["Mia"]
    user.press("Esc")
    QTest.mouseRelease(graph.canvas, LEFT, PLAIN, target)
    user.wait_idle()
    assert graph.points() == before


def test_a_dragged_portrait_stays_through_changes_and_a_restart_until_tidied(graph, user):
    tidy, corner = graph.points(), QPoint(20, 20)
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
    assert {person: node.point for person, node in again.canvas.scene.nodes.items()} == graph.points()
    again.deleteLater()
    user.press("Ctrl+Z")
    graph.push("Tidy up")
    assert graph.points() == tidy


def test_a_role_is_set_on_the_card_in_the_menu_or_with_a_key(graph, user):
    def role():
        return graph.canvas.scene.nodes[graph.ids["Coach"]].person.role

    graph.choose("Coach")
    graph.push("Role")
    user.choose(QApplication.activePopupWidget(), "Relative")
    assert role() is Role.RELATIVE
    user.choose(user.right_click(graph.canvas, graph.at("Coach")), "Role", "Grandfather")
    assert role() is Role.GRANDFATHER
    user.press("Alt+7")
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
    user.library.infer()
    assert user.browse.ties()[tie] is True
    graph.push(text)
    assert tie not in user.browse.ties()
    user.press("Ctrl+Z")
    assert user.browse.ties()[tie] is True


def test_a_tie_to_someone_never_photographed_with_gets_a_line_of_its_own(graph, user):
    user.choose(user.right_click(graph.canvas, graph.at("Dad")), "Add a Relative", "Parent…")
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
    graph.push("Add a Relative")
    user.choose(QApplication.activePopupWidget(), "Child…")
    graph.pick("Gran")
    assert user.toast.error
    assert "their own ancestor" in user.toast.text
    assert user.browse.ties() == before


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


def test_a_click_on_a_line_shows_its_photos_and_a_wrong_face_is_put_right_on_the_card(graph, user):
    user.click(graph.canvas, graph.on_line("Gran", "Coach"))
    [photo] = graph.page.inspector.findChildren(WholePhoto)
    assert [photo.face.photo] == user.browse.timeline(AllOf(tuple(map(Shows, graph.canvas.chosen)))).ids
    graph.push("Is this Gran?")
    user.choose(QApplication.activePopupWidget(), "Not Gran")
    assert graph.pair("Gran", "Coach") not in graph.lines()


@pytest.mark.parametrize("crowd", [3, 60])
def test_no_line_touches_a_portrait_that_it_does_not_join(crowd):
    centres = np.random.default_rng(crowd).uniform(0, 12, (crowd, 2)) @ (1, 1j)
    centres[2] = centres[:2].mean()
    for first, second in list(combinations(range(crowd), 2))[:150]:
        curve = curve_between(centres[first], centres[second], centres, np.full(crowd, 0.5))
        drawn = np.array([curve.at(share) for span in curve.spans for share in np.linspace(*span, 40)])
        ends = centres[[first, second]]
        others = centres[(abs(centres[:, None] - ends) > 1.3).all(axis=1)]  # portraits never overlap
        assert (abs(drawn[:, None] - others) > 0.5).all()


def titles(graph):
    return {
        name: circle.title
        for circle in graph.canvas.scene.circles
        for name, id_ in graph.ids.items()
        if id_ in circle.people
    }


def test_someone_is_moved_to_another_circle_by_a_drop_or_the_menu_and_a_circle_is_renamed(graph, user):
    user.drag(graph.canvas, graph.at("Gran"), (graph.at("Pal") + graph.at("Coach")) / 2)
    assert titles(graph)["Gran"] == "Hiking"
    scene = graph.canvas.scene
    assert not any(scene.outsiders(circle, scene.outline(circle.people)) for circle in scene.circles)
    user.choose(user.right_click(graph.canvas, graph.at("Pal")), "Move to Circle", "Rename Their Circle…")
    graph.pick("Ramblers")
    user.choose(user.right_click(graph.canvas, graph.at("Pal")), "Move to Circle", "Family")
    assert [titles(graph)[name] for name in ("Gran", "Coach", "Pal")] == ["Ramblers", "Ramblers", "Family"]
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert [titles(graph)[name] for name in ("Gran", "Coach", "Pal")] == ["Family", "Hiking", "Hiking"]


def test_this_is_me_rewords_everyone(graph):
    graph.choose("Tom")
    graph.push("This Is Me")
    captions = graph.canvas.drawing.captions
    assert [captions[graph.ids[name]] for name in ("Tom", "Mum", "Pal")] == ["Me", "Mother", "Friend"]


def test_years_threshold_and_basis_choose_the_lines_but_move_nobody(graph, user):
    points, controls = graph.points(), graph.page.controls
    user.click(controls.range, QPoint(round(controls.range.x_of(2017)), 10))
    assert graph.lines()[graph.pair("Mia", "Tom")] == 12
    assert graph.pair("Gran", "Coach") not in graph.lines()
    graph.push("Events")
    assert graph.lines()[graph.pair("Dad", "Gran")] == 3
    QTest.keyClick(controls.threshold, Qt.Key.Key_End)
    assert set(graph.lines().values()) == {8, 0}  # a stated tie keeps a line of no weight
    assert graph.points() == points


def test_the_wheel_zooms_about_the_pointer_and_the_background_pans(graph, user):
    mia, apart = graph.at("Mia"), (graph.at("Mia") - graph.at("Pal")).manhattanLength()
    no_phase = Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(
        QPointF(mia), QPointF(), QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, PLAIN, no_phase, False
    )
    QApplication.sendEvent(graph.canvas, turn)
    assert (graph.at("Mia") - mia).manhattanLength() <= 2
    assert (graph.at("Mia") - graph.at("Pal")).manhattanLength() > 1.3 * apart
    graph.push("Show Everyone")
    user.drag(graph.canvas, QPoint(3, 3), QPoint(53, 33))
    assert graph.at("Mia") == mia + QPoint(50, 30)


def test_the_keys_alone_reach_a_person_and_a_line(graph, user):
    graph.push("Find someone")
    graph.pick("Mia")
    user.press("Shift+Left" if graph.at("Tom").x() < graph.at("Mia").x() else "Shift+Right")
    first, second = graph.canvas.chosen
    assert first == graph.ids["Mia"]
    user.press("Return")
    assert user.page.grid.ids == user.browse.timeline(AllOf((Shows(first), Shows(second)))).ids


def test_a_chosen_person_who_is_hidden_leaves_the_page(graph, user):
    graph.choose("Pal")
    user.press("H")
    assert graph.ids["Pal"] not in graph.points()
    assert not graph.page.inspector.isVisible()


def test_every_export_is_a_file_that_its_readers_accept(graph, user, tmp_path):
    name = "<b>Zoë</b> & Margaret Thompson-Featherstonehaugh of Glen Affric"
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
    assert user.toast.text == "Saved as graph.graphml"


@pytest.mark.parametrize("scale", [24, 40, 84])
def test_no_label_covers_a_portrait_or_another_label(graph, user, monkeypatch, scale):
    for name, id_ in graph.ids.items():
        user.prepare(user.library.correct.name, id_, f"{name} Margaret Thompson")
    boxes = []
    monkeypatch.setattr(painting, "paint_label", lambda _painter, _lines, box, _backing: boxes.append(box))
    graph.canvas.zoom(scale / graph.canvas.view.scale)
    graph.canvas.grab()
    centres = [graph.canvas.position(person) for person in graph.ids.values()]
    assert len(boxes) >= 4
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert not any(box.contains(centre) for box in boxes for centre in centres)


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


def test_the_arrows_work_as_soon_as_the_page_opens(graph, user):
    user.press("Right")
    assert graph.canvas.chosen == (graph.ids["Tom"],)


def test_a_hidden_person_leaves_before_the_lines_are_worked_out_again(graph, user, qtbot, monkeypatch):
    gate, gran, social = threading.Event(), graph.ids["Gran"], user.library.social
    monkeypatch.setattr(social, "graph", lambda *given, read=social.graph: gate.wait() and read(*given))
    try:
        user.session.editor.correct(partial(user.library.correct.hide, [gran]))
        qtbot.waitUntil(lambda: gran not in graph.points(), timeout=30_000)
        lines = graph.lines()
    finally:
        gate.set()
    user.wait_idle()
    assert graph.lines() == lines != {}
