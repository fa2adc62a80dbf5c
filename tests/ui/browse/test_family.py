from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from famgui.domain.query import AllOf, Shows
from famgui.domain.roles import Role, Tie, TieKind, Wording
from famgui.ui.routes import PersonRoute, Section
from famgui.ui.widgets.text import tooltip
from tests.ui.browse.hands import (
    CONTROL,
    LEFT,
    PLAIN,
    SHIFT,
    choose,
    click,
    dialog_of,
    double_click,
    drag,
    key,
    middle,
    press,
    right_click,
)


def rows(grid):
    return {
        block.group.title: list(grid.ids[block.first : block.first + block.group.count])
        for block in grid.tiles.blocks
    }


def test_people_stand_in_rows_by_generation_with_others_and_the_hidden_folded(window, library, wait_idle):
    granny, mother, child, friend, other, hidden = list(window.session.state.people)[:6]
    library.correct.role(list(window.session.state.people), None)
    roles = {granny: Role.GRANDMOTHER, mother: Role.MOTHER, child: Role.CHILD, friend: Role.FRIEND}
    for person, role in roles.items():
        library.correct.role([person], role)
    library.correct.hide([hidden])
    window.session.state.refresh()
    wait_idle()
    grid = window.grid
    assert list(rows(grid).items()) == [
        ("Grandparents", [granny]),
        ("Parents", [mother]),
        ("Children", [child]),
        ("Friends", [friend]),
        ("Others", []),
        ("Hidden", []),
    ]

    grid.verticalScrollBar().setValue(10_000)
    QTest.mouseClick(grid.viewport(), LEFT, PLAIN, QPoint(400, grid.tiles.blocks[-1].top + 20 - grid.offset))
    assert (rows(grid)["Hidden"], rows(grid)["Others"]) == ([hidden], [])
    press("Show Everyone", window)
    assert other in rows(grid)["Others"]


def test_with_no_roles_known_everyone_is_in_sight(window, library, wait_idle):
    library.correct.role(list(window.session.state.people), None)
    window.session.state.refresh()
    wait_idle()
    assert set(window.grid.ids) == set(window.session.state.people)


def test_a_guess_says_why_and_looks_different_from_a_fact(window, wait_idle):
    grid = window.grid
    person = grid.people[grid.ids[0]]
    assert person.role_reason and person.role_reason in " ".join(grid.describe(person.id))
    guessed = grid.viewport().grab(grid.area_of(0)).toImage()
    window.session.editor.correct(lambda: window.session.library.correct.role([person.id], person.role))
    wait_idle()
    assert "as you said" in " ".join(grid.describe(person.id))
    assert grid.viewport().grab(grid.area_of(grid.index_of(person.id))).toImage() != guessed


def test_a_missing_name_is_a_link_and_a_name_stays_plain_text(window, library, wait_idle):
    grid, name = window.grid, "<b>Tom</b> & Co"
    person = grid.ids[0]
    QTest.mouseClick(grid.viewport(), LEFT, PLAIN, grid.name_area(0).center())
    field = dialog_of(window).findChild(QLineEdit)
    QTest.keyClicks(field, name + "\r")
    wait_idle()
    assert library.browse.person(person).name == name
    assert name in QTextDocumentFragment.fromHtml(tooltip(*grid.describe(person))).toPlainText()
    assert "<b>Tom</b> && Co" in window.menus.undo.text()
    assert name in window.toasts.accessibleName()


def test_dragging_portraits_onto_another_merges_them_and_the_toast_undoes_it(window, wait_idle, monkeypatch):
    grid = window.grid
    before = list(grid.ids)
    click(grid, 0)
    click(grid, 1, CONTROL)
    drag(monkeypatch, grid, 0, grid, 2)
    press("Merge", dialog_of(window))
    wait_idle()
    assert set(before) - set(window.session.state.people) == set(before[:2])
    press("Undo", window.toasts)
    wait_idle()
    assert set(before) <= set(window.session.state.people)


def test_a_portrait_dropped_on_itself_changes_nothing(window, library, wait_idle, monkeypatch):
    stamp = library.browse.stamp()
    drag(monkeypatch, window.grid, 0, window.grid, 0)
    wait_idle()
    assert library.browse.stamp() == stamp


def test_a_double_click_opens_a_person_and_back_returns(window, wait_idle):
    person = window.grid.ids[1]
    double_click(window.grid, 1)
    wait_idle()
    assert window.navigator.route == PersonRoute(person)
    key("Left", Qt.KeyboardModifier.AltModifier)
    assert window.navigator.route is Section.FAMILY
    press("Forward", window)
    assert window.navigator.route == PersonRoute(person)


def test_chosen_portraits_lead_to_their_photos_together(window, library, wait_idle):
    pair = window.grid.ids[-2:]
    click(window.grid, len(window.grid.ids) - 2)
    key("Right", SHIFT)
    press("Photos Together", window)
    wait_idle()
    assert window.grid.ids == library.browse.timeline(AllOf(tuple(map(Shows, pair)))).ids


def test_a_right_click_offers_corrections_for_the_person_under_it(window, library, wait_idle):
    person = window.grid.ids[2]
    choose("Hide", right_click(window.grid, middle(window.grid, 2)))
    wait_idle()
    assert library.browse.person(person).hidden
    assert person not in window.grid.ids


def test_without_a_family_the_page_says_how_to_point_to_one(window, library, wait_idle):
    def hint_shows():
        window.session.state.refresh()
        wait_idle()
        return any("No family" in each.text() and each.isVisible() for each in window.findChildren(QLabel))

    assert not hint_shows()
    library.correct.role(list(window.session.state.people), None)
    assert hint_shows()


def test_one_click_changes_the_household_and_the_words_follow(window, library, wait_idle):
    people = sorted(window.session.state.people.values(), key=lambda person: person.birth_year or 0)
    granny, mother, child = people[0].id, people[len(people) // 2].id, people[-1].id
    for person, name in ((granny, "Gran"), (mother, "Mum")):
        library.correct.name(person, name)
    for guess in library.browse.ties():
        library.correct.tie(guess, False)
    for parent, theirs in ((granny, mother), (mother, child)):
        library.correct.tie(Tie(TieKind.PARENT, parent, theirs))
    library.correct.wording([granny], Wording.FEMININE)
    library.correct.household(mother)
    window.session.state.refresh()
    wait_idle()
    assert window.grid.people[granny].word.startswith("Grandmother")
    [hers] = [chip for chip in window.navigator.page.households.parts if "Gran" in chip.accessibleName()]
    hers.click()
    wait_idle()
    assert window.grid.people[granny].word.startswith("Mother")


def test_a_guessed_role_is_a_link_to_the_roles(window, library, wait_idle):
    grid = window.grid
    person, name = grid.people[grid.ids[0]], grid.name_area(0)
    QTest.mouseClick(grid.viewport(), LEFT, PLAIN, name.center() + QPoint(0, name.height()))
    choose(f"{person.role.label} (Confirm the Guess)", QApplication.activePopupWidget())
    wait_idle()
    assert library.browse.person(person.id).role_confirmed
