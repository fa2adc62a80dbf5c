"""The Places page, setting a place, and the offer of search by content."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from famgui.domain.reports import Finished
from famgui.ui.places.page import PlacesPage
from tests.support.travels import FLORENCE, LONDON, SIENA, locate, photos_by_event
from tests.ui.browse.hands import click, dialog_of, press, visit


@pytest.fixture
def trips(library):
    """The photos of one event in London, one in Siena and one in Florence."""
    events = photos_by_event(library, 3)[:3]
    towns = zip(events, (LONDON, SIENA, FLORENCE), strict=True)
    locate(library, {photo: position for photos, position in towns for photo in photos[1:]})
    return events


@pytest.fixture
def page(trips, window, wait_idle):
    visit(window, "Places")
    wait_idle()
    return window.findChild(PlacesPage)


def row(page, name):
    (item,) = page.list.findItems(name, Qt.MatchFlag.MatchRecursive)
    return item


def test_the_list_leads_to_a_countrys_photos(page, trips, window, wait_idle):
    _london, siena, florence = trips
    assert row(page, "Siena").parent() is row(page, "Italy")
    assert row(page, "Siena").text(1) == str(len(siena))
    page.list.setCurrentItem(row(page, "Italy"))
    press(f"Show {len(siena + florence)} photos", page)
    wait_idle()
    assert set(window.grid.ids) == {*siena, *florence}
    assert window.navigator.route.title == "Tuscany"
    assert "2 by a guess" in window.navigator.route.subtitle


def test_markers_part_on_zooming_in_and_open_their_photos(page, trips, window, wait_idle):
    assert len(page.map.marker_areas()) == 2
    south = max(page.map.marker_areas().values(), key=lambda area: area.y())
    page.map.zoom(16, south.center())
    wait_idle()
    _florence, siena = sorted(page.map.marker_areas().values(), key=lambda area: area.y())
    start = siena.center().toPoint()
    QTest.mousePress(page.map, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(page.map, moved := start - QPoint(90, 40))
    QTest.mouseRelease(page.map, Qt.MouseButton.LeftButton, pos=moved)
    assert page.isVisible()
    QTest.mouseClick(page.map, Qt.MouseButton.LeftButton, pos=moved)
    wait_idle()
    assert set(window.grid.ids) == set(trips[1])


def test_the_page_narrows_to_a_person_and_a_year(page, library, wait_idle):
    for box in (page.person, page.year):
        QTest.keyClick(box, Qt.Key.Key_Down)
        wait_idle()
    expected = library.search.find(f"#{page.person.currentData()} {page.year.currentText()} not no place").ids
    counts = [int(page.list.topLevelItem(row).text(1)) for row in range(page.list.topLevelItemCount())]
    assert sum(counts) == len(expected)


def test_a_place_is_set_by_typing_its_name_and_then_offered(window, library, wait_idle):
    visit(window, "Photos")
    wait_idle()
    click(window.grid, 0)
    window.session.commands.do("place")
    QTest.keyClicks(dialog_of(window).field, "Muenchen\r")
    wait_idle()
    photo = window.grid.ids[0]
    assert library.places.of([photo])[photo].place.label == "Munich, Bavaria, Germany"

    click(window.grid, 1)
    window.session.commands.do("place")
    wait_idle()
    for pressed in (Qt.Key.Key_Return, Qt.Key.Key_Down, Qt.Key.Key_Return):  # Enter alone chooses none
        QTest.keyClick(dialog_of(window).field, pressed)
        wait_idle()
    other = window.grid.ids[1]
    assert library.places.of([other])[other] == library.places.of([photo])[photo]


def test_search_by_content_is_offered_once_with_its_size(window, library, wait_idle):
    offer = window.content_offer
    window.scanning.take(Finished(1, 0, 0))
    wait_idle()
    visit(window, "Photos")  # the first scan ends by introducing the family
    assert offer.isVisible() and "813 MB" in offer.text.text()
    press("No Thanks", offer)
    window.scanning.take(Finished(1, 0, 0))
    wait_idle()
    assert not offer.isVisible()
    assert library.search.content.choice() is False


def test_a_library_without_places_says_how_to_add_them(window, wait_idle):
    visit(window, "Places")
    wait_idle()
    page = window.findChild(PlacesPage)
    assert page.empty.isVisible()
    press(page.unplaced.text(), page)
    wait_idle()
    assert window.grid.ids == window.session.library.browse.timeline().ids
