"""Videos, Live Photos, the information panel and sharing, through the window on a scanned library."""

import shutil
import sys

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QApplication, QPushButton

from famgui.library.library import Library
from famgui.ui import system
from famgui.ui.viewer.printing import print_photos
from famgui.ui.viewer.programs import Program, programs_for
from tests.support.pictures import picture_bytes
from tests.support.scans import index, scan_in_this_process
from tests.support.videos import write_scene, write_video
from tests.vision.scenes import Studio

PATIENCE_MS = 30_000


@pytest.fixture(scope="module")
def _first_library(tmp_path_factory, portraits, model_dir):
    album = tmp_path_factory.mktemp("album")
    for name in ("obama", "obama3", "biden"):
        shutil.copy(portraits[name], album / f"{name}.jpg")
    write_scene(album / "scene.mp4", Studio(portraits), sound="aac")
    short = write_video(album / "turned.mp4", 1, rotation=-90)
    (album / "motion.jpg").write_bytes(picture_bytes() + short.read_bytes())
    with pytest.MonkeyPatch.context() as patch, Library(tmp_path_factory.mktemp("library")) as library:
        scan_in_this_process(patch)
        index(library, album, models=model_dir)
        return library.folder, album


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


def _id(user, name):
    return user.browse.photo_at(user.library.truth / name)


def _open(user, *names):
    user.session.router.open_viewer([_id(user, name) for name in names], 0)
    user.wait_idle()
    return user.window.viewer


def _tracks(user):
    return sorted(user.browse.faces_in([_id(user, "scene.mp4")]), key=lambda face: face.start)


def test_a_video_plays_pauses_seeks_and_stops_on_leaving(user, wait):
    viewer = _open(user, "scene.mp4")
    playback, slider = viewer.playback, viewer.video_bar.slider
    wait(lambda: playback.time > 0.2)
    user.press("Space")
    assert not playback.playing
    user.click(slider, QPoint(slider.width() * 9 // 10, slider.height() // 2))
    wait(lambda: [label.face.id for label in viewer.view.labels] == [_tracks(user)[3].id])
    assert playback.time == pytest.approx(9, abs=0.4) and not playback.playing
    user.press("Shift+Left")
    wait(lambda: len(viewer.view.labels) == 2)
    user.press("U", "Space")
    assert playback.muted and playback.playing
    user.press("Esc")
    assert not playback.playing and viewer.view.moving is None


def test_a_track_is_corrected_from_the_strip(user, wait):
    viewer, track = _open(user, "scene.mp4"), _tracks(user)[1]
    user.press("Space")
    strip = viewer.video_bar.appearances
    [lane] = [at for at, lane in enumerate(strip.lanes) if track.id in (each.face.id for each in lane.labels)]
    user.click(strip, strip.bar_of(track, lane).center().toPoint())
    wait(lambda: viewer.view.current and viewer.view.moving is not None)
    assert viewer.playback.time == pytest.approx(track.start, abs=0.3)
    user.press("M")
    user.type("Eileen")
    user.press("Return")
    assert user.face(track.id).confirmed and "Eileen" in [lane.title for lane in strip.lanes]
    assert viewer.playback.time == pytest.approx(track.start, abs=0.3)
    user.press("J")
    assert viewer.view.chosen == _tracks(user)[2].id


def test_it_opens_where_the_person_appears(user, wait):
    track = _tracks(user)[2]
    viewer = _open(user, "biden.jpg")
    user.prepare(user.library.correct.assign_name, [track.id], "Joe")
    viewer.open([track.photo], person=user.face(track.id).person)
    times = []
    viewer.playback.moved.connect(lambda: times.append(viewer.playback.time))
    wait(lambda: times)
    assert times[0] >= track.start - 0.3


def test_a_turned_video_plays_upright(user, wait):
    viewer = _open(user, "turned.mp4")

    def red_corners():
        if (frame := viewer.view.moving) is None:
            return None
        across, down = (5, frame.width() - 6), (5, frame.height() - 6)
        return [(x > 5, y > 5) for x in across for y in down if frame.pixelColor(x, y).red() > 200]

    wait(lambda: red_corners() == [(True, False)])
    user.press("]")
    wait(lambda: red_corners() == [(True, True)])


def test_a_motion_photo_plays_when_asked_and_returns_to_its_still(user, wait):
    viewer = _open(user, "motion.jpg", "biden.jpg")
    assert viewer.controls.live.isVisible() and not viewer.playback.playing
    frames = []
    viewer.playback.moved.connect(lambda: frames.append(viewer.view.moving))
    user.press("Space")
    wait(lambda: frames and viewer.view.moving is None)
    user.press("Right")
    assert not viewer.controls.live.isVisible()


def test_a_file_that_became_a_playlist_is_not_played(user):
    path = user.library.truth / "turned.mp4"
    whole = path.read_bytes()
    path.write_text("ffconcat version 1.0\nfile scene.mp4\n")
    try:
        viewer = _open(user, "turned.mp4")
    finally:
        path.write_bytes(whole)
    assert "cannot be played" in viewer.foot.notice.text() and not viewer.playback.playing


def test_captions_and_keywords_are_edited_in_place(user):
    viewer, first = _open(user, "motion.jpg", "turned.mp4"), _id(user, "motion.jpg")
    user.press("I")
    panel = viewer.information
    user.click(panel.caption.viewport())
    user.type("A speech, <b>x</b>.")
    user.press("Return")
    assert user.photo(first).caption == "A speech, <b>x</b>." and not user.photo(first).favourite
    user.click(panel.keywords.entry)
    user.type("flag, suit")
    user.press("Return")
    user.click(next(chip for chip in panel.keywords.findChildren(QPushButton) if "flag" in chip.text()))
    assert user.photo(first).keywords == ("suit",)

    user.click(panel.caption.viewport())
    user.type("never mind")
    user.press("Esc")
    assert user.window.viewing and user.photo(first).caption == panel.caption.toPlainText()
    user.click(panel.caption.viewport())
    panel.caption.selectAll()
    user.type("Kept")
    viewer.controls.next.trigger()
    user.wait_idle()
    assert (user.photo(first).caption, user.photo(_id(user, "turned.mp4")).caption) == ("Kept", None)


def test_copy_gives_the_file_and_the_picture(user):
    viewer = _open(user, "biden.jpg")
    user.press("Ctrl+C")
    copied, photo = QApplication.clipboard().mimeData(), viewer.view.photo
    assert [url.toLocalFile() for url in copied.urls()] == [photo.path.as_posix()]
    assert QApplication.clipboard().image().size().toTuple() == (photo.width, photo.height)
    QApplication.clipboard().clear()


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems need no packages")
def test_where_qt_cannot_play_at_all_a_dialog_names_what_to_install(user, wait, monkeypatch):
    monkeypatch.setitem(sys.modules, "famgui.ui.viewer.player", None)
    monkeypatch.setattr(system, "NEEDS", [system.Need("libabsent.so.1", "absent", "absent", "absent")])
    viewer = _open(user, "scene.mp4")
    wait(lambda: viewer.playback.failure)
    assert "This computer lacks libabsent.so.1." in user.dialog.text()
    user.dialog.accept()


@pytest.mark.skipif(sys.platform == "linux", reason="Qt's own dialog can print to a file")
def test_print_says_so_when_there_is_no_printer(user):
    if QPrinter().outputFormat() == QPrinter.OutputFormat.NativeFormat:
        pytest.skip("There is a printer")
    _open(user, "biden.jpg")
    user.press("Ctrl+P")
    assert user.toast.text == "The printer could not be reached."


@pytest.mark.skipif(sys.platform != "linux", reason="the system's own dialog waits for a person")
def test_print_asks_first(user):
    _open(user, "biden.jpg")
    user.press("Ctrl+P")
    assert isinstance(user.dialog, QPrintDialog)
    user.dialog.reject()


def test_printing_gives_each_photo_a_page(user, tmp_path):
    printer = QPrinter()
    printer.setOutputFileName(str(tmp_path / "out.pdf"))
    print_photos(user.library, printer, [user.photo(_id(user, name)) for name in ("scene.mp4", "motion.jpg")])
    written = (tmp_path / "out.pdf").read_bytes()
    assert written.count(b"/Type /Page\n") == written.count(b"/Subtype /Image") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries")
def test_open_with_offers_the_programs_for_that_kind_of_file(qapp, tmp_path, monkeypatch):
    for variable in ("XDG_DATA_HOME", "XDG_DATA_DIRS"):
        monkeypatch.setenv(variable, str(tmp_path))
    (folder := tmp_path / "applications").mkdir()
    entry = '[Desktop Entry]\nName={0}\nExec="my {0}" --new %i %U\nMimeType={1};\n'
    for name, kind in (("paint", "image/jpeg"), ("write", "text/plain")):
        (folder / f"{name}.desktop").write_text(entry.format(name, kind))
    (folder / "broken.desktop").write_text("nonsense")
    photo = tmp_path / "a; b %f.jpg"
    [program] = programs_for(photo)
    assert program.opening(photo) == ["my paint", "--new", str(photo)]
    assert Program("", ["gimp"]).opening(photo) == ["gimp", str(photo)]
