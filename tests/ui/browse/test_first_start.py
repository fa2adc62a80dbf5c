"""From an empty library, with the real background process and models."""

import shutil
import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl

from famgui.domain.query import EVERYTHING
from famgui.library.library import Library
from famgui.ui.routes import MeetRoute
from famgui.ui.shell.window import MainWindow
from tests.support.libraries import family_album, write_scenery
from tests.support.scans import index
from tests.ui.browse.hands import (
    choose,
    dialog_of,
    drop,
    menu_bar,
    press,
    right_click,
    sidebar_row,
    visit,
)

PATIENCE_MS = 90_000


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as library:
        yield library


def test_a_dropped_folder_becomes_people_goes_offline_and_is_removed(
    qtbot, session, wait_idle, model_dir, portraits, tmp_path
):
    album = family_album(portraits, tmp_path / "Our album")
    (album / "broken.jpg").write_bytes(b"not a picture")
    window = MainWindow(session, model_dir)
    qtbot.addWidget(window, before_close_func=lambda window: window.scanning.stop())
    window.show()
    assert window.welcome.isVisible() and not window.sidebar.isVisible()

    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(album)])
    dropped = drop(data, window, QPoint(400, 300), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction)
    assert dropped.dropAction() == Qt.DropAction.CopyAction
    status = window.status
    qtbot.waitUntil(lambda: status.pause.isVisible(), timeout=PATIENCE_MS)
    press("Pause", status)
    qtbot.waitUntil(status.resume.isVisible, timeout=PATIENCE_MS)
    press("Resume", status)
    qtbot.waitUntil(lambda: window.navigator.route == MeetRoute(), timeout=PATIENCE_MS)
    press("Finish Later", window)
    qtbot.waitUntil(
        lambda: window.navigator.page.header.subtitle.text() == "3 people in 6 photos", timeout=PATIENCE_MS
    )
    assert not window.welcome.isVisible()

    choose("Skipped Files…", menu_bar(window, "File"))
    wait_idle()
    row = dialog_of(window).table.topLevelItem(0)
    assert row.text(0) == "broken.jpg" and row.text(2)
    press("Close", dialog_of(window))

    shutil.move(album, tmp_path / "unplugged")
    choose("Look for New Photos", menu_bar(window, "File"))
    qtbot.waitUntil(
        lambda: any(entry.note == "Offline" for entry in window.sidebar.entries), timeout=PATIENCE_MS
    )
    visit(window, "Our album")
    wait_idle()
    assert len(window.grid.ids) == 6

    choose("Remove from famgui…", right_click(window.sidebar, sidebar_row(window, "Our album").center()))
    press("Remove", dialog_of(window))
    qtbot.waitUntil(window.welcome.isVisible, timeout=PATIENCE_MS)


def test_a_second_start_hands_its_folder_to_the_first_which_then_ends_cleanly(library, qtbot, tmp_path):
    albums = [tmp_path / "one", tmp_path / "two"]
    commands = []
    for album in albums:
        album.mkdir()
        commands.append(
            [sys.executable, "-m", "famgui", album, "--library", library.folder, "--models", "builtin"]
        )
    with subprocess.Popen(commands[0], stderr=subprocess.PIPE, text=True) as first:
        try:
            qtbot.waitUntil(lambda: len(library.browse.folders()) == 1, timeout=PATIENCE_MS)
            assert subprocess.run(commands[1], timeout=60).returncode == 0
            qtbot.waitUntil(
                lambda: [each.path for each in library.browse.folders()] == albums, timeout=PATIENCE_MS
            )
            assert first.poll() is None
        finally:
            first.send_signal(signal.SIGTERM)
        assert "Traceback" not in first.communicate(timeout=60)[1]
    if sys.platform != "win32":  # where that signal ends a process at once
        assert first.returncode == 0
        assert not (library.folder / "window.lock").exists()


def test_a_relatives_file_on_the_first_screen_starts_the_scan(window, wait_idle, tmp_path, monkeypatch):
    scans = []
    monkeypatch.setattr(window.scanning, "scan", lambda: scans.append(window.sidebar.contents.folders))
    with Library(tmp_path / "hers") as hers:
        index(hers, write_scenery(tmp_path / "Hers/lake.jpg", 0).parent, models="builtin")
        hers.relatives.share(EVERYTHING, file := tmp_path / "hers.famshare")
    window.add_folders([file])
    wait_idle()
    dialog_of(window).destination.setText(str(tmp_path / "Pictures"))
    press("Add to Library", dialog_of(window))
    wait_idle()
    assert [[folder.path.name for folder in folders] for folders in scans] == [["Pictures"]]
    assert not window.welcome.isVisible()
