"""The editor, the dialog of a sheet's corners, and handing edited photos to other programs."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

from famgui.domain.box import Box
from famgui.ui.fixing.editor import EditDialog
from famgui.ui.fixing.prints import PrintsDialog
from famgui.ui.selection import Selection
from famgui.ui.widgets.drags import dropped_paths, pack

LEFT = Qt.MouseButton.LeftButton


def drag(widget, start, end):
    QTest.mousePress(widget, LEFT, pos=start)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, LEFT, pos=end)


@pytest.fixture
def photo(library):
    return library.browse.timeline().ids[0]


@pytest.fixture
def do(session, window, wait_idle):
    def run(key, photo, dialog=None):
        session.commands.do(key, Selection(photos=(photo,)))
        wait_idle()
        return dialog and window.findChild(dialog)

    return run


def test_the_editor_stores_one_step_that_stays_on_the_picture(library, photo, do, wait_idle):
    dialog = do("edit", photo, EditDialog)
    view = dialog.view
    dialog.shape.setCurrentText("Square")
    corner = view.frame_on_screen.topLeft().toPoint()
    drag(view, corner, corner + QPoint(60, 60))
    dialog.angle.setValue(65)
    middle = view.frame_on_screen.center().toPoint()
    drag(view, middle, middle + QPoint(2000, 0))
    dialog.enhance.setChecked(True)
    dialog.strength.setValue(60)
    dialog.compare.setChecked(True)
    wait_idle()
    shown = view.edit
    assert not dialog.grab().isNull()
    dialog.accept_button.click()
    wait_idle()

    found = library.browse.photos([photo])[photo]
    assert (found.edit.angle, found.edit.strength) == (6.5, 0.6)
    assert found.edit.box == pytest.approx(shown.box)
    assert found.width == pytest.approx(found.height, abs=1)
    assert found.width < min(found.whole_size)
    right = max(found.edit.original_box(Box(1, y, 0, 0), found.whole_size).left for y in (0, 1))
    assert 0.9 < right <= 1 + 1e-6
    library.history.undo()
    assert not library.browse.photos([photo])[photo].edit


def test_prints_are_drawn_adjusted_and_taken_back(library, photo, do, wait_idle):
    dialog = do("split_prints", photo, PrintsDialog)
    view = dialog.view
    view.present(view.image, [])
    for start, end in (((0.05, 0.1), (0.45, 0.9)), ((0.55, 0.1), (0.95, 0.9))):
        drag(view, view.on_screen(start).toPoint(), view.on_screen(end).toPoint())
    assert dialog.accept_button.text() == "Split into 2 Prints"
    dialog.accept_button.click()
    wait_idle()
    first, second = library.prints.outlines(photo)
    assert photo not in library.browse.timeline().ids

    dialog = do("split_prints", first.photo, PrintsDialog)
    view = dialog.view
    drag(view, view.on_screen((0.45, 0.9)).toPoint(), view.on_screen((0.4, 0.8)).toPoint())
    QTest.mouseClick(view, LEFT, pos=view.on_screen((0.75, 0.5)).toPoint())
    QTest.keyClick(view, Qt.Key.Key_Delete)
    dialog.accept_button.click()
    wait_idle()
    (only,) = library.prints.outlines(photo)
    assert pytest.approx((0.4, 0.8), abs=0.01) in only.corners
    assert second.photo not in library.browse.timeline().ids

    do("split_prints", only.photo, PrintsDialog).keep_whole.click()
    wait_idle()
    assert photo in library.browse.timeline().ids


def test_copying_and_dragging_hand_over_the_crop(library, photo, do):
    library.correct.crop(photo, Box(0, 0, 0.5, 0.5))
    found = library.browse.photos([photo])[photo]
    do("copy", photo)
    dragged = pack(Selection(photos=(photo,)), library.exports.files_to_hand_over)
    for data in (QGuiApplication.clipboard().mimeData(), dragged):
        (url,) = data.urls()
        assert QImage(url.toLocalFile()).size().toTuple() == (found.width, found.height)
    assert url.toEncoded().data() in dragged.data("text/uri-list").data()
    assert dropped_paths(dragged) == []  # the window does not take its own photos for new ones
    QGuiApplication.clipboard().clear()
