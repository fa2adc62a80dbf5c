import os
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from watchdog import events

from famgui.media import watch
from famgui.media.cloud import is_placeholder
from famgui.media.walk import describe, walk
from famgui.media.watch import FolderWatcher, _Watch


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def found(root):
    return [Path(file.path).relative_to(root).as_posix() for file in walk(root).files]


def test_pictures_are_listed_and_other_files_counted(tmp_path):
    touch(tmp_path, "a.JPG", "家族/صورة.heic", "b.NEF", "b.xmp", "film.srt", "notes.txt", "Thumbs.db")
    touch(tmp_path, "._a.JPG", ".thumbnails/c.jpg", "@eaDir/c.jpg", "x.photoslibrary/resources/c.jpg")
    touch(tmp_path, "x.photoslibrary/originals/d.jpg")
    listing = walk(tmp_path)
    assert found(tmp_path) == ["a.JPG", "b.NEF", "x.photoslibrary/originals/d.jpg", "家族/صورة.heic"]
    assert (listing.left_out, listing.unreadable) == (2, {})
    assert listing.files[1] == describe(tmp_path / "b.NEF")
    assert listing.files[1].is_raw


def test_videos_are_listed_with_their_sidecars(tmp_path):
    touch(tmp_path, "a.HEIC", "a.MP4", "a.HEIC.json", "b.mov", "b.mov.xmp")
    listed = [(file.is_video, Path(*file.sidecars).name) for file in walk(tmp_path).files]
    assert listed == [(False, "a.HEIC.json"), (True, "a.HEIC.json"), (True, "b.mov.xmp")]


def test_a_folder_that_is_left_out_is_not_reached_through_a_link_either(tmp_path):
    touch(tmp_path, "a.jpg", "work/deep/b.jpg")
    (tmp_path / "link").symlink_to(tmp_path / "work/deep")
    assert [Path(file.path).name for file in walk(tmp_path, [tmp_path / "work"]).files] == ["a.jpg"]


def test_cloud_placeholders_are_marked(tmp_path):
    touch(tmp_path, ".a.jpg.icloud", "b.jpg", ".b.jpg.icloud")
    listed = [(Path(file.path).name, file.is_placeholder) for file in walk(tmp_path).files]
    assert listed == [("a.jpg", True), ("b.jpg", False)]
    assert is_placeholder(SimpleNamespace(st_file_attributes=0x400020))  # OneDrive, online only
    assert not is_placeholder(SimpleNamespace(st_file_attributes=0x80020))  # always kept on this device
    assert is_placeholder(SimpleNamespace(st_flags=0x40000000))


def test_links_are_followed_once_and_never_upwards(tmp_path):
    touch(tmp_path, "album/z/a.jpg", "elsewhere/b.jpg", "private.jpg")
    album = tmp_path / "album"
    links = {"again": album / "z", "z/loop": album, "up": tmp_path, "more": tmp_path / "elsewhere"}
    for name, target in links.items():
        (album / name).symlink_to(target)
    assert found(album) == ["z/a.jpg", "more/b.jpg"]


def test_a_link_that_leads_nowhere_is_unreadable_and_costs_nothing_else(tmp_path):
    touch(tmp_path, "a.jpg")
    (tmp_path / "drive").symlink_to(tmp_path / "unplugged")
    (tmp_path / "self").symlink_to(tmp_path / "self")
    assert found(tmp_path) == ["a.jpg"]
    assert set(walk(tmp_path).unreadable) == {str(tmp_path / "drive"), str(tmp_path / "self")}


def test_an_unreadable_folder_is_reported_and_the_rest_listed(tmp_path, monkeypatch):
    touch(tmp_path, "locked/a.jpg", "open/b.jpg")
    scandir = os.scandir

    def refusing(folder):  # permissions do not stop an administrator, who may be running the tests
        if Path(folder).name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    assert found(tmp_path) == ["open/b.jpg"]
    assert walk(tmp_path).unreadable == {str(tmp_path / "locked"): "Permission denied"}
    assert list(walk(tmp_path / "absent").unreadable) == [str(tmp_path / "absent")]


@pytest.mark.parametrize("sidecar", ["a.xmp", "a.jpg.json", ".picasa.ini"])
def test_the_stamp_follows_a_sidecar(tmp_path, sidecar):
    touch(tmp_path, "a.jpg")
    stamps = [describe(tmp_path / "a.jpg").sidecar_stamp]
    for text in ("one", "longer"):
        (tmp_path / sidecar).write_text(text)
        stamps.append(describe(tmp_path / "a.jpg").sidecar_stamp)
    assert len(set(stamps)) == 3


@pytest.fixture
def watching():
    changed = threading.Event()
    watcher = FolderWatcher(changed.set, quiet=0.05)

    def start(folder):
        watcher.watch([folder])
        assert watcher.ready.wait(10)
        return changed

    yield start
    watcher.stop()


def test_the_watcher_notices_photos_but_not_reading_or_other_files(tmp_path, watching):
    touch(tmp_path, "trip/a.jpg")
    changed = watching(tmp_path)
    touch(tmp_path, "notes.txt", ".thumbnails/a.jpg")
    (tmp_path / "trip/a.jpg").read_bytes()
    assert not changed.wait(0.4)
    touch(tmp_path, "trip/b.jpg")
    assert changed.wait(10)


def test_a_drive_that_could_not_be_ejected_is_rescanned_and_not_watched(tmp_path, watching, monkeypatch):
    monkeypatch.setattr(watch, "watching_blocks_ejecting", lambda _folder: True)
    changed = watching(tmp_path)
    touch(tmp_path, "a.jpg")
    assert not changed.wait(0.3)
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    assert changed.wait(10)


def test_the_watcher_notices_a_drive_that_comes_back(tmp_path, watching):
    changed = watching(tmp_path / "drive")
    touch(tmp_path, "drive/a.jpg")
    assert changed.wait(10)


@pytest.mark.parametrize(
    ("kind", "name"), [(events.FileDeletedEvent, "Trip 2019.05"), (events.EventsLostEvent, "")]
)
def test_the_watcher_notices_a_folder_removed_on_windows_and_lost_events(tmp_path, kind, name):
    changed = threading.Event()
    handler = _Watch(tmp_path, lambda _paths: changed.set())
    handler.close()
    handler.dispatch(kind(str(tmp_path / name)))
    assert changed.is_set()
