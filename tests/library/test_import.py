import errno
import os
import shutil
import signal
import subprocess
import sys

import pytest

from famgui.domain.errors import Refused, StorageError
from famgui.library.importing import copying
from famgui.library.importing.importer import Importer
from famgui.media.cards import card_of
from tests.support.exiftool import exiftool
from tests.support.layered import write_clip
from tests.support.pictures import picture_bytes, scene, xmp
from tests.support.scans import index
from tests.support.videos import write_video

MAY = "2019:05:17 10:00:00"


def picture(number, taken=MAY):
    return picture_bytes(taken=taken, image=scene((192 + number, 128)))


def put(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def run(library, source, destination):
    *_earlier, report = Importer(library.catalog).run(source, destination)
    return report


@pytest.fixture
def card(tmp_path):
    return put(tmp_path / "card", {f"DCIM/100CAM/IMG_{n}.JPG": picture(n) for n in range(4)})


@pytest.fixture
def photos(tmp_path):
    return tmp_path / "Photos"


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(copying, "BLOCK", 500)


def test_files_keep_their_names_and_companions_in_dated_folders(library, tmp_path, photos):
    files = {"1/a.jpg": picture(1), "1/a.dng": picture_bytes("dng"), "1/a.xmp": xmp(), "2/a.jpg": picture(2)}
    files |= {
        "2/again.jpg": picture(2),
        "b.jpg": picture(3, None),
        "broken.jpg": b"\xff\xd8\xff",
        "notes.txt": b"",
    }
    card = put(tmp_path / "card", files)
    write_video(card / "VID_20200102_030405.mp4")
    before = contents(card), [path.stat().st_mtime_ns for path in card.rglob("*")]
    report = run(library, card, photos)
    assert contents(photos) == {
        **{f"2019/2019-05-17/a.{suffix}": files[f"1/a.{suffix}"] for suffix in ("jpg", "dng", "xmp")},
        "2019/2019-05-17 (2)/a.jpg": files["2/a.jpg"],
        "2020/2020-01-02/VID_20200102_030405.mp4": before[0]["VID_20200102_030405.mp4"],
        **{f"Undated/{name}": files[name] for name in ("b.jpg", "broken.jpg")},
    }
    assert (report.copied, report.known, report.problems, report.done_size) == (6, 1, [], report.total_size)
    assert (photos / "Undated/b.jpg").stat().st_mtime_ns == (card / "b.jpg").stat().st_mtime_ns
    assert (contents(card), [path.stat().st_mtime_ns for path in card.rglob("*")]) == before
    assert [folder.path for folder in library.browse.folders()] == [photos]
    copies = contents(photos)
    assert (run(library, card, photos).copied, contents(photos)) == (0, copies)


def test_what_the_library_has_is_skipped_though_renamed_or_tagged(library, card, photos, tmp_path):
    old = put(
        tmp_path / "Old", {"renamed.jpg": picture(0), "tagged.jpg": picture(1), "deleted.jpg": picture(2)}
    )
    exiftool("-overwrite_original", "-Title=Lake", old / "tagged.jpg")
    index(library, old, card)
    (old / "deleted.jpg").unlink()
    assert run(library, card, photos).known == 2
    assert sorted(contents(photos)) == ["2019/2019-05-17/IMG_2.JPG", "2019/2019-05-17/IMG_3.JPG"]


@pytest.mark.parametrize(
    "fault", ["deleted", "unplugged", "shrunk", "only the still", "link", "stripped", "redated"]
)
def test_a_file_is_copied_unless_a_real_one_holds_all_of_it(library, tmp_path, photos, fault):
    clip = write_clip(tmp_path / "clip.mp4", 1).read_bytes()
    card = put(tmp_path / "card", {"a.jpg": picture(1) + clip})
    taken = {"stripped": None, "redated": "2001:01:01 10:00:00"}.get(fault, MAY)
    had = picture(1, taken) + (b"" if fault == "only the still" else clip)
    old = put(tmp_path / "Old", {"a.jpg": had})
    if fault == "link":
        (old / "a.jpg").unlink()
        (old / "camera").symlink_to(card)
    index(library, old)
    if fault == "shrunk":
        put(old, {"a.jpg": picture_bytes(image=scene((40, 30)))})
    elif fault in ("deleted", "unplugged"):
        shutil.rmtree(old)
        if fault == "unplugged":
            index(library)
    report = run(library, card, photos)
    assert (report.known, report.is_safe_to_erase) == (0, True)
    assert contents(photos) == {"2019/2019-05-17/a.jpg": picture(1) + clip}


def test_every_file_on_the_card_is_brought_or_named(library, card, photos, monkeypatch):
    brought = ["DCIM/100CAM/IMG_1.WAV", "DCIM/100CAM/G1.GPR", "DCIM/100CAM/V.new", "CLIPS/A001.MXF"]
    put(card, {name: name.encode() for name in (*brought, "DCIM/CANONMSC/M0100.CTG", "will.pdf")})
    put(card, {".hidden/a.jpg": picture(9), "PRIVATE/b.jpg": picture(8)})
    monkeypatch.setattr(os.path, "ismount", lambda path: path == card)
    report = run(library, card / "DCIM", photos)
    assert {path.name for path, _why in report.left} == {"A001.MXF", "will.pdf", "a.jpg", "b.jpg"}
    report = run(library, card, photos)
    assert {name.encode() for name in brought} < set(contents(photos).values())
    assert (report.copied, "2019/2019-05-17/IMG_1.WAV" in contents(photos)) == (2, True)
    assert [path.name for path in (*report.housekeeping, *dict(report.left))] == [
        "M0100.CTG",
        "will.pdf",
        "a.jpg",
    ]
    assert not report.is_safe_to_erase
    for path, _why in report.left:
        path.unlink()
    report = run(library, card, photos)
    assert (report.copied, report.is_safe_to_erase) == (0, True)


@pytest.mark.parametrize("folder", ["Photos/From Ann", "Elsewhere"])
def test_a_live_photos_video_joins_the_still_that_the_library_has(library, tmp_path, photos, folder):
    old = put(tmp_path / folder, {"lake.jpg": picture(1)})
    index(library, tmp_path / folder.split("/")[0])
    card = put(tmp_path / "card", {"IMG_1.JPG": picture(1)})
    write_clip(card / "IMG_1.MOV", 1)
    run(library, card, photos)
    index(library)
    [video] = photos.rglob("*.MOV")
    assert library.browse.photo_at(video) == library.browse.photo_at(old / "lake.jpg")
    assert sorted(contents(old)) == (["lake.jpg"] if folder == "Elsewhere" else ["lake.MOV", "lake.jpg"])
    assert run(library, card, photos).copied == 0


def test_the_card_is_no_destination(library, card, monkeypatch):
    monkeypatch.setattr(os.path, "ismount", lambda path: path == card)
    assert (card_of(card / "DCIM/100CAM"), card_of(card.parent)) == (card, None)
    for destination in (card / "DCIM", card / "Imported", card.parent):
        with pytest.raises(Refused):
            run(library, card / "DCIM", destination)
    assert not (card / "Imported").exists()


def test_no_copy_goes_back_to_the_card_through_a_link(library, card, photos):
    photos.mkdir()
    (photos / "2019").symlink_to(card / "DCIM")
    before = contents(card)
    with pytest.raises(Refused, match="leads to the card"):
        run(library, card, photos)
    assert contents(card) == before


def test_one_folder_of_a_card_does_not_speak_for_the_card(library, card, photos):
    report = run(library, put(card / "Pictures", {"a.jpg": picture(9)}), photos)
    assert report.verdict.startswith(f"It is safe to erase the folder {card / 'Pictures'}.")
    assert run(library, card, photos).verdict == "It is safe to erase the card."


def test_what_comes_or_changes_during_the_import_is_named(library, card, photos):
    for report in Importer(library.catalog).run(card, photos):
        if report.copied == 2 and not (card / "DCIM/new.jpg").exists():
            put(card, {"DCIM/new.jpg": picture(8), "DCIM/100CAM/IMG_0.JPG": picture(90)})
    assert {path.name for path, _why in report.left} == {"new.jpg", "IMG_0.JPG"}
    assert run(library, card, photos).is_safe_to_erase


def test_a_caption_is_not_held_by_one_that_only_starts_alike(library, card, photos):
    put(photos, {"a.jpg": picture(0), "a.xmp": xmp(attributes='dc:description="Flat 12"')})
    put(card, {"DCIM/100CAM/IMG_0.xmp": xmp(attributes='dc:description="Flat 1"')})
    index(library, photos)
    assert run(library, card, photos).known == 0


def assert_carries_on(library, card, photos):
    originals = set(contents(card).values())
    assert 0 < len(contents(photos)) < len(originals)
    assert set(contents(photos).values()) < originals
    assert run(library, card, photos).problems == []
    assert sorted(contents(photos).values()) == sorted(originals)


def until_two_are_copied(library, card, photos, then):
    for report in Importer(library.catalog).run(card, photos):
        if report.copied == 2 and then:
            then = then() and None


def test_a_lost_card_leaves_whole_files(library, card, photos, tmp_path):
    with pytest.raises(StorageError, match="was removed"):
        until_two_are_copied(library, card, photos, lambda: card.rename(tmp_path / "pocket"))
    (tmp_path / "pocket").rename(card)
    assert_carries_on(library, card, photos)


@pytest.mark.parametrize("fault", ["is full", "differs"])
def test_a_full_or_failing_disk_leaves_whole_files(library, card, photos, monkeypatch, fault):
    def read_back(file):
        if fault == "is full":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return b"other bytes"

    with monkeypatch.context() as patch, pytest.raises(StorageError, match=fault):
        until_two_are_copied(library, card, photos, lambda: patch.setattr(copying, "_read_back", read_back))
    assert_carries_on(library, card, photos)


KILLED = """
import os, signal, sys
from pathlib import Path
from famgui.library.importing import copying, importer
from famgui.library.library import Library

library, card, photos = map(Path, sys.argv[1:])
copying.BLOCK, blocks = 500, 0
for report in importer.Importer(Library(library).catalog).run(card, photos):
    if (blocks := blocks + (report.copied == 2)) == 3:
        os.kill(os.getpid(), signal.SIGTERM)
"""


def test_a_killed_import_carries_on(library, card, photos):
    ended = subprocess.run([sys.executable, "-c", KILLED, library.folder, card, photos], check=False)
    assert abs(ended.returncode) == signal.SIGTERM
    next(Importer(library.catalog).run(card, photos))  # which removes the hidden draft
    assert_carries_on(library, card, photos)


def test_an_offline_folder_is_not_filled_in_its_drives_place(library, card, photos):
    index(library, put(photos, {"a.jpg": picture(9)}))
    shutil.rmtree(photos)
    index(library)
    with pytest.raises(Refused, match="offline"):
        run(library, card, photos)
