from collections import Counter

import pytest
from PySide6.QtGui import QAction

from famgui.catalog.versions import set_bursts
from famgui.domain.query import InEvent
from famgui.library.library import Library
from famgui.ui.grids.arrangement import Arrangement
from famgui.ui.routes import Section
from tests.support.bins import use_system_bin
from tests.support.libraries import make_library


@pytest.fixture
def library(tmp_path):
    """With files of its own, as they are deleted."""
    with make_library(tmp_path / "own", 60) as made:
        folder = made.folder
    with Library(folder) as library:
        yield library


def view_all(user):
    user.open(Section.PHOTOS)
    user.press("Right", "Return")
    return user.page.grid.arrangement.timeline.ids, user.window.viewer


def test_culling_by_keyboard_down_to_an_empty_archive(user, monkeypatch, tmp_path):
    use_system_bin(monkeypatch, tmp_path / "bin")
    photos, viewer = view_all(user)
    paths = [user.photo(photo).path for photo in photos[:5]]
    user.press("4", "K", "R", "R", "Ctrl+Z")
    assert viewer.view.photo.id == photos[2]
    user.press("K", "R", "Left", "K")
    assert [user.photo(photo).archived for photo in photos[:4]] == [False, True, False, False]
    assert user.photo(photos[0]).rating == 4

    user.press("Del")
    assert user.dialog.files.rows.rowCount() == 1
    user.press("Return")
    assert not paths[4].exists()
    assert viewer.view.photo.id == photos[5]
    user.press("Ctrl+Z")
    assert paths[4].exists()
    assert viewer.view.photo.id == photos[4]

    user.open(Section.ARCHIVE)
    user.click(user.page.empty_archive)
    user.press("Return")
    assert [path.exists() for path in paths] == [True, False, True, True, True]
    assert not user.page.grid.ids


def test_culling_goes_on_after_a_burst_of_which_one_was_kept(user):
    photos = user.browse.timeline().ids
    with user.library.catalog.writing() as db:
        set_bursts(db, [(photos[0], frame) for frame in photos[:3]])
    user.session.router.open_viewer(photos, 0)
    user.wait_idle()
    user.press("Shift+K", "K")
    assert user.window.viewer.view.photo.id == photos[3]
    assert [user.photo(frame).archived for frame in photos[:3]] == [False, True, True]


def test_the_viewer_goes_to_the_frame_that_was_kept_in_comparing(user):
    photos = user.browse.timeline().ids
    with user.library.catalog.writing() as db:
        set_bursts(db, [(photos[0], frame) for frame in photos[:3]])
    user.session.router.open_viewer(photos, 1)
    user.wait_idle()
    user.press("Shift+C")
    user.dialog.choose(list(user.dialog.photos).index(photos[0]))
    user.press("Return")
    assert user.window.viewer.view.photo.id == photos[0]
    user.press("K")
    assert user.window.viewer.view.photo.id == photos[3]
    assert [user.photo(frame).archived for frame in photos[:3]] == [False, True, True]


def test_faces_turn_round_too(user):
    faces = user.open_faces(user.people[0])
    user.press("O")
    assert list(user.page.grid.ids) == faces[::-1]


def test_frames_that_a_closed_burst_hides_are_only_offered_for_deleting(user, monkeypatch, tmp_path):
    use_system_bin(monkeypatch, tmp_path / "bin")
    user.open(Section.PHOTOS)
    grid = user.page.grid
    frames = (timeline := grid.arrangement.timeline).ids[1:4]
    paths = [user.photo(frame).path for frame in frames]
    grid.arrange(Arrangement(timeline._replace(bursts=dict.fromkeys(frames, 7)), unfolded=()))
    user.select(frames[-1])
    user.press("Del")
    assert [part.rows.rowCount() for part in (user.dialog.files, user.dialog.versions)] == [1, 2]
    user.dialog.tick_all.setFocus()
    user.press("Space")
    assert user.dialog.files.rows.rowCount() == 3
    user.press("Space")
    user.click(user.dialog.accept_button)
    assert [path.exists() for path in paths] == [True, True, False]


def test_events_and_slideshows_run_forward_and_a_grid_turns_round(user):
    event = max(user.browse.events(), key=lambda event: event.photos)
    newest_first = user.browse.timeline(InEvent(event.id)).ids
    user.session.router.open_photos(InEvent(event.id), "Holiday")
    user.wait_idle()
    assert user.page.grid.arrangement.timeline.ids == newest_first[::-1]
    user.press("O")
    assert user.page.grid.arrangement.timeline.ids == newest_first
    user.page.grid.view(len(user.page.grid.ids) - 1)
    user.wait_idle()
    user.press("Shift+S")
    user.window.viewer.slides.timeout.emit()
    user.wait_idle()
    assert user.window.viewer.view.photo.id == newest_first[-2]


def test_photos_side_by_side_zoom_onto_one_person(user):
    person = user.people[0]
    user.session.router.open_person(person.id)
    user.wait_idle()
    user.select(*(chosen := user.page.grid.ids[:3]))
    user.press("Shift+C")
    dialog = user.dialog

    def centred():
        theirs = [next(face for face in pane.faces if face.person == person.id) for pane in dialog.panes]
        return all(pane.subject == face.box for pane, face in zip(dialog.panes, theirs, strict=True))

    for _face in dialog.current.faces:
        if not centred():
            user.press("J")
    assert centred()
    before = [pane.view.scale for pane in dialog.panes]
    user.press("-")
    assert all(pane.view.scale < scale for pane, scale in zip(dialog.panes, before, strict=True))
    user.press("Z")
    assert not any(pane.is_zoomed for pane in dialog.panes)
    user.press("Right", "Return")
    assert [user.photo(photo).archived for photo in chosen] == [True, False, True]


def test_no_key_has_two_meanings(user):
    for section in (Section.REVIEW, Section.EVENTS):
        user.open(section)
    view_all(user)
    meanings = {
        (key.toString(), action.text().partition("(")[0].strip())  # some names end with their key
        for action in user.window.findChildren(QAction)
        for key in action.shortcuts()
    }
    repeated = {key for key, count in Counter(key for key, _text in meanings).items() if count > 1}
    assert repeated <= {"", "Right", "Return", "Enter", "Space"}  # which go on, and act on what has the focus
