"""The Family Tree page, worked with the mouse and the keys."""

import pytest
from lxml import etree
from PySide6.QtWidgets import QApplication

from famgui.domain.roles import Tie, Wording
from famgui.ui.routes import PersonRoute, Section, TreeRoute
from famgui.ui.tree.drawing import years_text
from tests.support.families import FORMER, PARENT, PARTNER, ged
from tests.ui.social.driving import AtAPage, answer, choose_file, push


class AtTheTree(AtAPage):
    def __init__(self, user):
        user.open(Section.TREE)
        self.user, self.page, self.canvas = user, user.page, user.page.canvas

    def id(self, name):
        return self.user.browse.find_person(name).id

    def at(self, name):
        return self.canvas.position(self.canvas.drawing.cards_of[self.id(name)][0]).toPoint()

    def stated(self, kind, first, second):
        return self.user.browse.ties().get(Tie.between(kind, self.id(first), self.id(second)))

    def add(self, relative, of, name):
        self.user.choose(self.user.right_click(self.canvas, self.at(of)), "Add a Relative", relative)
        self.pick(name)


@pytest.fixture
def tree(user):
    return AtTheTree(user)


def test_a_guess_is_confirmed_or_removed_for_good(tree, user):
    assert tree.id("Coach") not in tree.canvas.drawing.cards_of
    assert tree.at("Mum").y() == tree.at("Dad").y() < tree.at("Mia").y()
    user.click(tree.canvas, tree.at("Mum"))
    tree.push("Confirm this tie: Gran")
    tree.push("Remove this tie: Dad")
    user.library.infer()
    assert tree.stated(PARENT, "Gran", "Mum")
    assert tree.stated(PARTNER, "Mum", "Dad") is None


def test_a_child_in_no_photo_is_added_to_both_parents_and_a_former_partner_to_one(tree, user):
    tree.add("Child…", "Mum", "Baby")
    assert tree.stated(PARENT, "Mum", "Baby") is tree.stated(PARENT, "Dad", "Baby") is True
    assert tree.at("Baby").y() == tree.at("Mia").y()
    tree.add("Former Partner…", "Dad", "Eve")
    assert tree.stated(FORMER, "Dad", "Eve")
    assert tree.stated(PARENT, "Eve", "Mia") is None


def test_a_card_dropped_on_another_asks_and_a_refusal_keeps_the_question_open(tree, user):
    user.prepare(user.library.correct.tie, Tie(PARENT, tree.id("Mum"), tree.id("Mia")))
    user.prepare(user.library.correct.wording, [tree.id("Mia")], Wording.FEMININE)
    user.drag(tree.canvas, tree.at("Mia"), tree.at("Mum"))
    assert user.dialog.note.text() == "In the tree, Mia is now Mum’s daughter."
    answer(user, "Mia is a parent of Mum")
    assert "own ancestor" in user.dialog.error.text()
    user.dialog.reject()
    user.drag(tree.canvas, tree.at("Dad"), tree.at("Mum"))
    answer(user, "Former partners")
    assert tree.stated(FORMER, "Mum", "Dad")


def test_someone_without_ties_is_drawn_when_asked_for_and_the_keys_reach_everyone(tree, user):
    user.open(TreeRoute(tree.id("Coach")))
    assert tree.canvas.chosen.name == "Coach"
    user.open(TreeRoute(tree.id("Mia")))
    user.press("Right", "Return")
    assert user.window.navigator.route == PersonRoute(tree.id("Tom"))


def test_one_click_views_another_household(tree, user):
    tree.add("Child…", "Mia", "Baby")
    tree.push("View Their Household")
    user.prepare(user.library.infer)
    assert user.browse.household() == tree.id("Mia")


def test_an_import_offers_its_matches_and_exports_whole_names(tree, user, tmp_path):
    name = "Margaret Thompson-Featherstonehaugh"
    (tmp_path / "in.ged").write_text(ged(f"0 @1@ INDI|1 NAME Gran {name}|1 SEX F|1 BIRT|2 DATE 1950"))
    tree.push("Import a family tree")
    choose_file(user, tmp_path / "in.ged")
    tree.export("SVG Drawing…", tmp_path / "tree.svg")
    drawn = "".join(text.text for text in etree.parse(tmp_path / "tree.svg").iter("{*}text"))
    assert name.replace(" ", "") in drawn.replace(" ", "")
    tree.push("Match 1 Face")
    push(user, user.dialog, "Yes")
    user.push("Done")
    assert user.browse.find_person("Gran").birth_given == "1950"
    tree.export("GEDCOM Family Tree…", tmp_path / "out")
    assert (tmp_path / "out.ged").read_text("utf-8").count(" INDI") == 5


def test_a_date_of_death_is_checked_and_shown(tree, user):
    user.prepare(user.library.correct.birth, tree.id("Gran"), "1950")
    user.click(tree.canvas, tree.at("Gran"))
    tree.push("Edit")
    user.choose(QApplication.activePopupWidget(), "Date of Death…")
    tree.pick("1949")
    assert "before Gran was born" in user.dialog.error.text()
    user.dialog.field.clear()
    tree.pick("May 2021")
    assert years_text(tree.canvas.chosen) == "1950–2021"
