"""What a screen reader finds in the grids."""

import pytest
from PySide6.QtGui import QAccessible

from famgui.ui.routes import Section
from tests.ui.browse.hands import CONTROL, click


def tiles_of(grid):
    view = QAccessible.queryAccessibleInterface(grid)
    return [view.child(index) for index in range(view.childCount())]


@pytest.mark.parametrize("section", [Section.FAMILY, Section.PHOTOS, Section.UNGROUPED])
def test_every_tile_has_a_name_a_position_and_its_selection(window, wait_idle, section):
    window.session.router.go(section)
    wait_idle()
    grid = window.grid
    click(grid, 0)
    click(grid, 2, CONTROL)
    tiles = tiles_of(grid)
    assert len(tiles) == len(grid.ids) > 3
    assert all(tile.text(QAccessible.Text.Name) for tile in tiles)
    assert [index for index, tile in enumerate(tiles) if tile.state().selected] == [0, 2]
    assert tiles[2].state().focused
    assert tiles[2].rect().topLeft() == grid.viewport().mapToGlobal(grid.area_of(2).topLeft())


def test_people_are_named_and_photos_dated(window, library, wait_idle):
    person = window.grid.ids[0]
    window.session.editor.correct(lambda: library.correct.name(person, "Ann"))
    wait_idle()
    assert tiles_of(window.grid)[window.grid.index_of(person)].text(QAccessible.Text.Name).startswith("Ann")
    window.session.router.go(Section.PHOTOS)
    wait_idle()
    photo = library.browse.photos([window.grid.ids[40]])[window.grid.ids[40]]  # off screen
    tile = tiles_of(window.grid)[40]
    spoken = tile.text(QAccessible.Text.Name) + tile.text(QAccessible.Text.Description)
    assert str(photo.taken.year) in spoken and photo.path.name in spoken
