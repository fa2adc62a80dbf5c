"""The viewer, through the window."""

import shutil
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from famgui.domain.box import Box
from famgui.domain.roles import Role
from famgui.ui.routes import Section
from famgui.ui.viewer import label_layout

EMPTY_CORNER = Box(0.02, 0.8, 0.12, 0.16)


@pytest.fixture
def viewer(user):
    """Open on a photo of several people."""
    user.open(Section.PHOTOS)
    grid = user.page.grid
    present = user.browse.present(grid.ids)
    user.select(next(photo for photo in grid.ids[1:] if len(present.get(photo, ())) >= 3))
    user.press("Return", "L")
    return user.window.viewer


def _known(viewer):
    return next(placed for placed in viewer.view.placed if placed.label.person and placed.area)


def _draw(user, viewer, box, modifiers=Qt.KeyboardModifier.NoModifier):
    area = viewer.view.rect_of(box)
    user.drag(viewer.view, area.bottomRight().toPoint(), area.topLeft().toPoint(), modifiers)


def test_keys_step_through_photos_and_escape_returns_to_the_last_one(user, viewer):
    ids, start = user.page.grid.ids, viewer.index
    assert viewer.view.pictures.best(ids[start + 1], 1) is not None
    user.press("Right", "Right", "Left")
    assert viewer.view.photo.id == ids[start + 1]
    user.press("End", "Right")
    assert viewer.view.photo.id == ids[-1]
    assert viewer.view.pictures.best(ids[start], 1) is None
    user.press("Esc")
    assert not user.window.viewing
    assert user.page.grid.selected() == (ids[-1],)


def test_clicking_a_label_corrects_that_face(user, viewer):
    placed = _known(viewer)
    face, person = placed.label.face, placed.label.person
    assert "A guess" in placed.label.tooltip
    user.click(viewer.view, placed.area.center().toPoint())
    user.choose(QApplication.activePopupWidget(), f"Yes, This Is {person.label}")
    assert user.face(face.id).confirmed
    assert "You confirmed" in viewer.view.current.label.tooltip

    user.press("Return")
    user.choose(QApplication.activePopupWidget(), "Role", "Grandfather")
    assert user.browse.person(person.id).role is Role.GRANDFATHER
    user.press("Return")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_N, Qt.KeyboardModifier.ShiftModifier)
    user.wait_idle()
    assert QApplication.activePopupWidget() is None
    assert viewer.view.current.label.name == "Who is this?"

    user.click(viewer.view, viewer.view.current.box.center().toPoint())
    assert user.dialog is None
    user.click(viewer.view, viewer.view.area_of(viewer.view.current).center().toPoint())
    user.type("<i>Ann</i>")
    user.press("Return")
    assert viewer.view.current.label.name == "<i>Ann</i>"
    assert "<i>" not in viewer.view.current.label.tooltip


def test_tab_reaches_faces_and_the_next_photo_lets_go_of_them(user, viewer):
    second = viewer.view.labels[1].face.id
    user.press("Tab", "Tab", "Shift+X")
    assert user.browse.not_faces() == [second]
    assert second not in [label.face.id for label in viewer.view.labels]
    user.press("Tab", "Right")
    assert user.session.selection.current.faces == ()


def test_dragging_draws_a_missed_face(user, viewer):
    count = len(viewer.view.labels)
    _draw(user, viewer, EMPTY_CORNER)
    user.press("Esc")
    assert (len(viewer.view.labels), viewer.view.sketch) == (count, None)

    _draw(user, viewer, EMPTY_CORNER)
    user.type("Gran")
    user.press("Return")
    [drawn] = [label.face for label in viewer.view.labels if label.name == "Gran"]
    assert drawn.box == pytest.approx(EMPTY_CORNER, abs=0.005)
    user.press("Ctrl+Z")
    assert len(viewer.view.labels) == count


def test_when_zoomed_a_drag_pans_unless_it_is_asked_to_draw(user, viewer):
    view = viewer.view
    user.press("Z")
    before, middle = view.picture_area, view.rect().center()
    user.drag(view, middle, middle + QPoint(60, 40))
    assert (view.picture_area.topLeft() - before.topLeft()).toPoint() == QPoint(60, 40)
    assert user.dialog is None

    user.press(".")
    assert view.is_zoomed
    user.press("A")
    user.drag(view, middle, middle + QPoint(60, 40))
    assert user.dialog is not None
    user.press("Esc", "Right")
    assert not view.is_zoomed


def test_it_opens_clean_and_the_pointer_brings_up_a_label(user, viewer):
    assert type(viewer)(user.session).controls.labels.isChecked()
    user.press("L")
    user.session.settings.clear()
    assert not type(viewer)(user.session).controls.labels.isChecked()
    view, placed = viewer.view, _known(viewer)
    user.click(view, placed.area.center().toPoint())
    assert QApplication.activePopupWidget() is None
    clean = view.grab().toImage()
    for share in range(11):
        on_the_way = placed.box.center() + (placed.area.center() - placed.box.center()) * share / 10
        QTest.mouseMove(view, on_the_way.toPoint())
        assert placed.label.face.id in view.lit
    assert view.grab().toImage() != clean
    user.click(view, placed.area.center().toPoint())
    QApplication.activePopupWidget().close()


def test_the_slideshow_fills_the_screen_and_escape_ends_it(qtbot, user, viewer):
    start = viewer.index
    user.press("Shift+S")
    viewer.slides.setInterval(30)
    assert user.window.isFullScreen()
    qtbot.waitUntil(lambda: viewer.index > start)
    viewer.slides.setInterval(60_000)
    assert not viewer.view.labelled
    user.press("Esc")
    assert user.window.viewing and viewer.view.labelled
    assert not user.window.isFullScreen() and not viewer.slides.isActive()


def test_the_foot_gives_ages_and_leads_to_the_person(user, viewer):
    person, year = viewer.foot.chips[0].person, viewer.view.photo.taken.year
    user.prepare(user.library.correct.birth, person.id, f"{year - 40}-01-01")
    assert "age 40" in viewer.foot.chips[0].accessibleName()
    user.click(viewer.foot.chips[0])
    assert not user.window.viewing
    assert user.page.person == person.id


def test_a_photo_out_of_reach_is_shown_from_its_thumbnail(user):
    photo = user.photo(user.browse.timeline().ids[0])
    away = shutil.move(photo.path, photo.path.with_suffix(".away"))
    try:
        user.session.router.open_viewer([photo.id], 0)
        user.wait_idle()
    finally:
        shutil.move(away, photo.path)
    view = user.window.viewer.view
    assert "preview" in user.window.viewer.foot.notice.text()
    thumbnail = QImage.fromData(user.library.images.thumbnail(photo.id))
    corner = view.picture_area.topLeft().toPoint() + QPoint(3, 3)
    shown = view.grab().toImage().pixelColor(corner)
    assert shown.getRgb() == pytest.approx(thumbnail.pixelColor(1, 1).getRgb(), abs=6)


faces = st.builds(QRectF, *(st.integers(-50, most) for most in (800, 600)), *[st.integers(10, 200)] * 2)


@given(st.lists(st.tuples(faces, st.integers(40, 220)), max_size=25))
def test_labels_cover_no_face_and_no_other_label(crowd):
    boxes, bounds = [box for box, _width in crowd], QRectF(0, 0, 800, 600)
    labels = label_layout.arrange(boxes, [QSizeF(width, 24) for _box, width in crowd], bounds)
    shown = [label for label in labels if label is not None]
    assert all(bounds.contains(label) for label in shown)
    assert not any(label.intersects(box) for label in shown for box in boxes)
    assert not any(first.intersects(second) for first, second in combinations(shown, 2))


def test_a_tight_row_of_faces_is_labelled_in_full():
    boxes = [QRectF(150 + 55 * place, 300, 50, 60) for place in range(9)]
    assert None not in label_layout.arrange(boxes, [QSizeF(130, 24)] * 9, QRectF(0, 0, 800, 600))


def test_a_rotation_shows_at_once_and_is_undone(user, viewer):
    def is_wide():
        picture = viewer.view.pictures.best(viewer.view.photo.id, 1)
        return picture.width() > picture.height(), viewer.view.photo.width > viewer.view.photo.height

    assert is_wide() == (True, True)
    user.press("]")
    assert is_wide() == (False, False)
    user.press("Ctrl+Z")
    assert is_wide() == (True, True)
