import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from famgui.domain.dates import from_seconds
from famgui.ui.grids.badges import BADGE
from tests.ui.browse.hands import (
    CONTROL,
    LEFT,
    PLAIN,
    SHIFT,
    click,
    key,
    press,
    visit,
)


@pytest.fixture
def grid(window, wait_idle):
    visit(window, "Photos")
    wait_idle()
    return window.grid


def test_clicks_choose_one_several_or_a_range(grid):
    click(grid, 1)
    click(grid, 4, SHIFT)
    assert grid.selected() == tuple(grid.ids[1:5])
    click(grid, 2, CONTROL)
    assert grid.chosen == {grid.ids[index] for index in (1, 3, 4)}
    click(grid, 3)
    assert grid.selected() == (grid.ids[3],)
    QTest.mouseClick(grid.viewport(), LEFT, PLAIN, grid.area_of(4).topLeft() + QPoint(BADGE, BADGE))
    assert grid.selected() == tuple(grid.ids[3:5])


def test_keys_move_extend_choose_all_and_clear(grid):
    key("Right")
    key("Right", SHIFT)
    assert grid.selected() == tuple(grid.ids[:2])
    key("End")
    assert grid.selected() == (grid.ids[-1],)
    assert len(grid.ids) - 1 in grid.on_screen()
    key("A", CONTROL)
    assert grid.selected() == tuple(grid.ids)
    key("Escape")
    assert not grid.selected()


def test_a_band_drawn_from_the_margin_chooses_what_it_touches(grid):
    start, end = QPoint(5, grid.area_of(0).top() + 5), grid.area_of(0).center()
    QTest.mousePress(grid.viewport(), LEFT, PLAIN, start)
    QTest.mouseMove(grid.viewport(), end)
    QTest.mouseRelease(grid.viewport(), LEFT, PLAIN, end)
    assert grid.selected() == (grid.ids[0],)


def test_a_year_on_the_scrubber_leads_to_its_photos(grid, library):
    year, top = grid.scrubber.marks()[3]
    QTest.mouseClick(grid.scrubber, LEFT, PLAIN, QPoint(20, grid.scrubber.height_of(top) + 3))
    moments = library.browse.timeline().moments
    assert year in {from_seconds(moments[index]).year for index in grid.on_screen()[:6]}


def test_the_place_is_kept_through_a_change_of_size_and_new_dates(window, grid, library, wait_idle):
    grid.verticalScrollBar().setValue(grid.tiles.tile(80).top())
    photo, width = grid.ids[grid.on_screen()[0]], grid.area_of(0).width()
    key("Minus", CONTROL)
    assert grid.area_of(0).width() < width
    window.session.editor.correct(lambda: library.correct.date(grid.ids[:30], None))
    wait_idle()
    assert grid.index_of(photo) in grid.on_screen()


def test_back_returns_to_the_same_place(window, grid, wait_idle):
    grid.verticalScrollBar().setValue(1500)
    visit(window, "Favourites")
    wait_idle()
    press("Back", window)
    wait_idle()
    assert grid.offset == 1500


def test_the_viewer_opens_and_returns_to_the_photo_last_seen(window, grid, wait_idle):
    click(grid, 2)
    key("Return")
    wait_idle()
    assert window.viewing
    key("Right")
    wait_idle()
    key("Escape")
    assert not window.viewing
    assert grid.hasFocus()
    assert grid.selected() == (grid.ids[3],)


def test_favourites_gather_what_is_chosen(window, grid, wait_idle):
    loved = grid.ids[:2]
    click(grid, 0)
    click(grid, 1, SHIFT)
    press("Favourite", window)
    wait_idle()
    visit(window, "Favourites")
    wait_idle()
    assert window.grid.ids == loved
    key("Z", CONTROL)
    wait_idle()
    assert window.navigator.page.content.empty.title.text() == "No favourites yet"


def test_a_folder_unfolds_into_its_own(window, library, wait_idle):
    window.sidebar.scrollToBottom()
    row = window.sidebar.visualItemRect(window.sidebar.item(len(window.sidebar.entries) - 1))
    QTest.mouseClick(window.sidebar.viewport(), LEFT, PLAIN, QPoint(row.right() - 8, row.center().y()))
    inner = next(entry for entry in window.sidebar.entries if entry.depth == 1)
    visit(window, inner.text)
    wait_idle()
    paths = [photo.path for photo in library.browse.photos(window.grid.ids).values()]
    assert sorted(paths) == sorted(inner.path.rglob("*.jpg"))
