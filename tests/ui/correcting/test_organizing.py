"""Albums, the archive, captions, keywords, versions and bursts, through the window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from famgui.catalog import stacks
from famgui.domain.photos import Timeline
from famgui.domain.query import InAlbum
from famgui.ui.grids.arrangement import Arrangement
from famgui.ui.grids.badges import pill_area
from famgui.ui.routes import AlbumRoute, Section
from famgui.ui.widgets.drags import pack
from famgui.ui.widgets.portraits import crop_start
from tests.ui.browse.hands import LEFT, PLAIN, choose, drop, right_click, sidebar_row, visit


@pytest.fixture
def photos(user):
    user.open(Section.PHOTOS)
    return list(user.page.grid.ids)


def test_an_album_is_filled_by_key_and_by_drag_and_ordered(user, photos):
    def order():
        return user.browse.timeline(InAlbum(album.id)).ids

    a, b, c, d = photos[:4]
    user.select(a, b)
    user.press("Ctrl+L")
    user.type("<i>Best</i> & co")
    user.press("Return")
    [album] = user.browse.albums()
    user.select(c)
    user.press("Ctrl+L", "Return")
    user.select(d)
    row = sidebar_row(user.window, album.title)
    drop(pack(user.session.selection.current), user.window.sidebar.viewport(), row.center())
    user.wait_idle()
    assert order() == [b, a, c, d]

    visit(user.window, album.title)
    user.wait_idle()
    grid = user.page.grid
    user.select(d)
    drop(pack(user.session.selection.current), grid.viewport(), grid.area_of(1).topLeft() + QPoint(5, 20))
    user.wait_idle()
    assert grid.ids == order() == [b, d, a, c]
    user.press("Ctrl+Shift+Right")
    assert grid.ids == [b, a, d, c]
    user.press("Ctrl+Shift+Left", "Ctrl+Shift+Left", "Ctrl+Shift+Left")
    assert grid.ids == [d, b, a, c]

    user.select(a)
    user.choose(user.open_menu("Photo"), "Use as the Album’s Cover")
    assert user.browse.albums()[0].cover == a
    user.press("Shift+Del")
    assert grid.ids == [d, b, c] and a in user.browse.timeline().ids
    choose("Sort by Date", right_click(user.window.sidebar, sidebar_row(user.window, album.title).center()))
    user.wait_idle()
    assert grid.ids == [d, c, b]


def test_a_new_album_opens_is_renamed_and_gives_way_when_deleted(user):
    user.press("Ctrl+N")
    user.type("Trip")
    user.press("Return")
    [album] = user.browse.albums()
    assert user.window.navigator.route == AlbumRoute(album.id)
    choose("Rename…", right_click(user.window.sidebar, sidebar_row(user.window, "Trip").center()))
    user.type("Rome")
    user.press("Return")
    assert user.page.header.title.text() == "Rome"
    choose("Delete Album", right_click(user.window.sidebar, sidebar_row(user.window, "Rome").center()))
    user.wait_idle()
    assert user.window.navigator.route is Section.PHOTOS


def test_the_archive_takes_photos_out_of_sight_and_gives_them_back(user, photos):
    user.select(*photos[:2])
    user.press("Shift+A")
    assert user.page.grid.ids == photos[2:]
    assert user.toast.text == "Moved 2 photos to the Archive"
    visit(user.window, "Archive")
    user.wait_idle()
    assert user.page.grid.ids == photos[:2]
    user.press("Ctrl+A", "Shift+A")
    assert user.browse.timeline().ids == photos


def test_a_toast_covers_neither_the_page_nor_the_search_box(user, photos):
    user.select(photos[0])
    user.press(".")
    toast = user.window.toasts
    for part in (user.page, user.window.search, user.window.sidebar):
        assert not toast.geometry().intersects(part.rect().translated(part.mapTo(user.window, QPoint())))


def test_captions_and_keywords_for_several(user, photos):
    first, second = photos[:2]
    user.prepare(user.library.correct.keywords, [first], ["own", "wrong"])
    user.select(first, second)
    user.press("T")
    user.type("At the lake")
    user.press("Return", "Ctrl+K")
    user.dialog.boxes["wrong"].setCheckState(Qt.CheckState.Unchecked)
    user.type("lake, summer")
    user.press("Return")
    assert [user.photo(each).caption for each in (first, second)] == ["At the lake"] * 2
    assert set(user.photo(first).keywords) == {"own", "lake", "summer"}
    assert set(user.photo(second).keywords) == {"lake", "summer"}


def test_a_subfolder_is_left_out_and_included_again(user, monkeypatch):
    monkeypatch.setattr("famgui.ui.shell.scanning.Background", lambda *_: None)
    sidebar = user.window.sidebar
    sidebar.setCurrentRow(sidebar.count() - 1)
    QTest.keyClick(sidebar, Qt.Key.Key_Right)
    inner = next(entry for entry in sidebar.entries if entry.depth == 1)
    for command, excluded in (("Leave Out of famgui", [inner.path]), ("Include Again", [])):
        choose(command, right_click(sidebar, sidebar_row(user.window, inner.text).center()))
        user.wait_idle()
        assert user.browse.excluded_folders() == excluded


def test_the_best_version_is_chosen_and_a_stack_undone(user, photos):
    best, lesser = photos[:2]
    with user.library.catalog.writing() as db:
        stacks.join(db, [{best: 2.0, lesser: 1.0}], [])
    user.prepare(user.library.correct.favourite, [best])
    assert lesser not in user.page.grid.ids
    user.select(best)
    user.press("V")
    assert user.dialog.grid.ids == [best, lesser]
    user.select(lesser, grid=user.dialog.grid)
    user.push("Use as the Best")
    assert lesser in user.page.grid.ids and best not in user.page.grid.ids
    user.select(lesser)
    user.choose(user.open_menu("Photo"), "Unstack")
    assert set(user.page.grid.ids) == set(photos)


def test_a_folded_burst_stands_for_its_photos_until_it_is_opened(user, photos):
    grid, timeline = user.page.grid, user.browse.timeline()
    grid.arrange(Arrangement(timeline._replace(bursts=dict.fromkeys(photos[1:4], 7)), unfolded=()))
    assert grid.ids == [photos[0], *photos[3:]]
    user.select(photos[3])
    assert user.session.selection.current.photos == tuple(photos[1:4])
    QTest.mouseClick(grid.viewport(), LEFT, PLAIN, pill_area(grid.area_of(1), "3", top=True).center())
    assert grid.ids == photos
    user.press("E")
    assert len(grid.ids) == len(photos) - 2
    for count in (len(photos), len(photos) - 2):  # the same tile's sign opens and closes it
        QTest.mouseClick(grid.viewport(), LEFT, PLAIN, pill_area(grid.area_of(1), "3", top=True).center())
        assert len(grid.ids) == count


def test_photos_in_an_own_order_get_no_headings():
    [group] = Arrangement(Timeline([3, 1, 2], [0.0, None, 9e8], by_date=False)).groups
    assert (group.count, group.title) == (3, "")


@pytest.mark.parametrize("faces", [[(0.85, 0.1)], [(0.0, 0.1), (0.35, 0.1)], [(0.6, 0.1), (0.9, 0.1)]])
def test_a_crop_keeps_the_faces(faces):
    start = crop_start(0.5, faces, 0.5)
    assert 0 <= start <= 0.5
    assert all(start <= at and at + size <= start + 0.5 for at, size in faces)
