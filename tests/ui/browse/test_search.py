import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from famgui.domain.dates import span
from famgui.domain.query import AllOf, AnyOf, Between, NobodyBut, Shows
from famgui.ui.routes import SearchRoute, Section
from tests.ui.browse.hands import (
    CONTROL,
    choose,
    dialog_of,
    key,
    press,
    right_click,
    search,
    sidebar_row,
    visit,
)


@pytest.fixture
def named(window, library, wait_idle):
    """Ann and Bob: two of the first portraits, who share photos."""
    first = list(window.session.state.people)[:5]
    ann = max(first, key=lambda person: window.session.state.people[person].photos)
    bob = next(other.id for other, _shared in library.browse.companions(ann, 20) if other.id in first)
    library.correct.name(ann, "Ann")
    library.correct.name(bob, "Bob")
    window.session.state.refresh()
    wait_idle()
    return ann, bob


def test_a_typed_search_shows_its_photos(window, named, library, wait_idle):
    search(window, "ann and bob")
    wait_idle()
    assert window.grid.ids == library.browse.timeline(AllOf(tuple(map(Shows, named)))).ids != []
    chips = window.navigator.page.filter.chips.parts
    assert {chip.person.id for chip in chips if chip.isChecked()} == set(named)


@pytest.mark.parametrize("coming_from", ["Photos", "Favourites"])
def test_the_chosen_portraits_stay_in_sight_beside_the_buttons_that_appear(window, wait_idle, coming_from):
    visit(window, "Photos")
    wait_idle()
    strip = window.navigator.page.filter.chips
    person = [chip.person.id for chip in strip.parts if chip.isVisible()][-1]
    visit(window, coming_from)
    wait_idle()
    search(window, f"#{person}")
    wait_idle()
    assert [chip.person.id for chip in strip.parts if chip.isVisible() and chip.isChecked()] == [person]


def test_completion_by_tab_and_by_choosing(window, named, wait_idle):
    key("F", CONTROL)
    QTest.keyClicks(window.search, "Bob or An")
    wait_idle()
    QTest.keyClick(window.search.choices, Qt.Key.Key_Tab)
    assert window.search.text() == "Bob or Ann "
    QTest.keyClicks(window.search, "or favo")
    wait_idle()
    QTest.keyClick(window.search.choices, Qt.Key.Key_Down)
    QTest.keyClick(window.search.choices, Qt.Key.Key_Return)
    wait_idle()
    assert window.navigator.route == SearchRoute("Bob or Ann or favourites")


def test_enter_searches_for_what_was_typed_and_not_for_an_offer(window, named, wait_idle):
    key("F", CONTROL)
    QTest.keyClicks(window.search, "b")
    wait_idle()
    QTest.keyClick(window.search.choices, Qt.Key.Key_Return)
    assert window.navigator.route == SearchRoute("b")


@pytest.mark.parametrize(("text", "marked"), [("Ann and Bobb", "Bobb"), ("caption:😀 (Ann or Bob", "(")])
def test_a_slip_is_marked_where_it_is(window, named, wait_idle, text, marked):
    window.session.router.open_search(text)
    wait_idle()
    assert window.search.selectedText() == marked
    assert window.navigator.page.content.empty.isVisible()


def test_portraits_build_the_same_searches(window, named, library, wait_idle):
    ann, bob = shows = tuple(map(Shows, named))
    visit(window, "Photos")
    wait_idle()
    for pressed, text, query in (
        ("Ann", "Ann", ann),
        ("Bob", "Ann and Bob", AllOf(shows)),
        ("Any of Them", "Ann or Bob", AnyOf(shows)),
        ("Nobody Else", "only Ann and Bob", AllOf((*shows, NobodyBut(shows)))),
        ("Ann", "only Bob", AllOf((bob, NobodyBut((bob,))))),
        ("Bob", "", AllOf()),
    ):
        press(pressed, window)
        wait_idle()
        assert (window.search.text(), window.grid.ids) == (text, library.browse.timeline(query).ids)


def test_portraits_narrow_what_was_typed(window, named, library, wait_idle):
    search(window, "before 2012 or after 2018")
    wait_idle()
    for pressed in ("Ann", "Bob", "Any of Them"):
        press(pressed, window)
        wait_idle()
    years = AnyOf((Between(None, span("2012")[0]), Between(span("2018")[1], None)))
    assert window.grid.ids == library.browse.timeline(AllOf((AnyOf(tuple(map(Shows, named))), years))).ids


def test_a_saved_search_is_an_album_that_follows_a_new_name(window, named, library, wait_idle):
    search(window, "Ann")
    wait_idle()
    photos = window.grid.ids
    press("Save Search", window)
    QTest.keyClicks(dialog_of(window).field, "Hers\r")
    wait_idle()
    window.session.editor.correct(lambda: library.correct.name(named[0], "Zoe"))
    wait_idle()
    assert (window.navigator.route, window.grid.ids) == (SearchRoute("Zoe", "Hers"), photos)
    visit(window, "Family")
    visit(window, "Hers")
    wait_idle()
    assert window.grid.ids == photos
    choose("Remove Saved Search", right_click(window.sidebar, sidebar_row(window, "Hers").center()))
    wait_idle()
    assert library.search.saved() == {}
    assert window.navigator.route == SearchRoute("Zoe")


def test_emptying_the_box_shows_every_photo(window, named, wait_idle):
    search(window, "Ann")
    wait_idle()
    window.find_photos()
    key("Backspace")
    assert window.navigator.route is Section.PHOTOS
    assert window.search.hasFocus()
