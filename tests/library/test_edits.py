"""Edits and prints in the library: what views show, and what outlives undo, scans and restoring."""

import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from simplejpeg import decode_jpeg

from famgui.domain.box import Box
from famgui.domain.edits import Edit, Outline, box_in_print, box_on_sheet, turned_print
from famgui.domain.errors import Refused
from famgui.domain.exports import ExportOptions
from famgui.domain.query import EVERYTHING, InFolder
from famgui.library.library import Library
from famgui.library.scan.options import ScanOptions
from famgui.media.rendering import Decoded, rendered
from tests.support.pictures import FACE, red_box, scene
from tests.support.scans import scan_in_this_process

shares = st.floats(0.1, 0.45)


@settings(max_examples=40)
@given(shares, shares, shares, shares, st.floats(-45, 45), st.integers(0, 3))
def test_a_fitted_crop_holds_only_picture_and_boxes_come_back(left, top, width, height, angle, turns):
    size = (300, 200)
    edit = Edit(Box(left, top, 1 - left - width / 4, 1 - top - height / 4), angle).fitted(size)
    for corner in ((0, 0), (1, 0), (1, 1), (0, 1)):
        assert all(-1e-6 <= side <= 1 + 1e-6 for side in edit.original_box(Box(*corner, 0, 0), size).centre)
    moved = edit.edited_box(FACE, size)
    assert edit.original_box(moved, size) == pytest.approx(FACE)
    turned = edit.turned(turns).edited_box(FACE.turned(turns), size[::-1] if turns % 2 else size)
    assert turned == pytest.approx(moved.turned(turns))


def test_boxes_follow_the_pixels_into_a_print():
    corners = ((0.05, 0.9), (0.08, 0.1), (0.6, 0.14), (0.62, 0.85))  # it lies on its side, and is skewed
    box = box_in_print(FACE, corners)
    assert box.overlap(red_box(rendered(Decoded(np.asarray(scene((600, 400)))), 400, 0, corners))) > 0.8
    assert box_on_sheet(box, corners).overlap(FACE) > 0.9


@pytest.fixture
def album(tmp_path, portraits, monkeypatch):
    """A sheet with three prints, of which the second lies on its side and the third upside down."""
    scan_in_this_process(monkeypatch)
    sheet = Image.new("RGB", (1240, 900), (245, 245, 242))
    for name, angle, at in (("obama", 3, (60, 50)), ("biden", 88, (680, 70)), ("astronaut", 180, (520, 470))):
        picture = ImageOps.fit(Image.open(portraits[name]).convert("RGB"), (300, 380), centering=(0.5, 0.2))
        turned = picture.convert("RGBA").rotate(angle, Image.Resampling.BICUBIC, expand=True)
        sheet.paste(turned, at, turned)
    (folder := tmp_path / "Photos").mkdir()
    exif = Image.Exif()
    exif[0x0112] = 1
    exif.get_ifd(0x8769)[0x9003] = "2020:05:01 10:00:00"
    sheet.save(folder / "sheet.jpg", quality=92, exif=exif)
    return folder


@pytest.fixture
def scan(model_dir):
    return lambda library, **options: list(library.scan_with(ScanOptions(model_dir, **options)))


@pytest.fixture
def opened(album, tmp_path, scan):
    with Library(tmp_path / "library") as library:
        library.upkeep.add_folders([album])
        scan(library)
        yield library


def shown(library, query=EVERYTHING):
    return sorted(library.browse.timeline(query).ids)


def names(library, photo):
    return [
        library.browse.person(face.person).name for face in library.browse.faces_in([photo]) if face.confirmed
    ]


def first_face(library, photo):
    return min(library.browse.faces_in([photo]), key=lambda face: face.box.left)


def split(library, sheet):
    library.correct.split_sheets({sheet: library.prints.upright(sheet, library.prints.find(sheet))})
    return [outline.photo for outline in library.prints.outlines(sheet)]


def test_views_show_an_edit_and_undo_brings_back_who_was_cropped_away(opened, album, scan):
    (photo,) = shown(opened)
    face = first_face(opened, photo)
    opened.correct.assign_name([face.id], "Barack")
    before, portrait = opened.images.thumbnail(photo), opened.images.portrait(face.id)

    opened.correct.crop(photo, Box(0, 0, 0.4, 0.6), 3)
    opened.correct.rotate([photo])
    found, small = opened.browse.photos([photo])[photo], decode_jpeg(opened.images.thumbnail(photo))
    assert small.shape[1] / small.shape[0] == pytest.approx(found.width / found.height, abs=0.01)
    assert opened.browse.timeline().aspects == [round(100 * found.width / found.height)]
    assert opened.images.picture(photo, 9999).shape[:2] == (found.height, found.width)
    assert opened.images.portrait(face.id) != portrait
    drawn = opened.correct.draw(photo, box := Box(0.05, 0.7, 0.15, 0.2)).face
    assert opened.browse.faces([drawn])[0].box == pytest.approx(box)

    opened.correct.rotate([photo], -1)
    opened.correct.crop(photo, Box(0.5, 0, 0.5, 1))
    scan(opened)
    assert names(opened, photo) == []
    assert "Barack" not in [person.name for person in opened.browse.people()]
    for _step in range(5):
        opened.history.undo()
    assert names(opened, photo) == ["Barack"]
    assert opened.images.thumbnail(photo) == before


def test_an_edited_photo_is_not_displaced_by_a_larger_copy(opened, album, scan):
    (photo,) = shown(opened)
    opened.correct.enhance([photo])
    Image.open(album / "sheet.jpg").resize((1860, 1350)).save(album / "large.jpg", quality=95)
    scan(opened)
    assert shown(opened) == [photo]
    assert opened.browse.photos([photo])[photo].versions == 2


def test_a_sheet_is_offered_and_its_prints_are_upright_photos(opened, album, scan, tmp_path, monkeypatch):
    monkeypatch.setattr("famgui.library.scan.scan.find_lying_faces", lambda *_arguments: ())
    (sheet,) = shown(opened)
    scan(opened, thorough=True)
    assert opened.prints.likely_sheets() == shown(opened) == [sheet]
    opened.correct.assign_name([first_face(opened, sheet).id], "Barack")
    cut = split(opened, sheet)
    assert names(opened, cut[0]) == ["Barack"]
    scan(opened)
    assert shown(opened) == shown(opened, InFolder(album)) == cut
    assert opened.prints.likely_sheets() == []
    for photo in opened.browse.photos(cut).values():
        (face,) = opened.browse.faces_in([photo.id])
        assert photo.width / photo.height == pytest.approx(300 / 380, abs=0.04)
        assert face.box.centre[1] < 0.5
        assert photo.taken is None  # the file's date is that of the scan
    assert opened.duplicates.sets() == []
    with pytest.raises(Refused):
        opened.correct.enhance([sheet])
    with pytest.raises(Refused):
        opened.correct.draw(sheet, Box(0.1, 0.1, 0.2, 0.2), "Ann")

    list(opened.exports.write(EVERYTHING, tmp_path / "out"))
    copies = sorted((tmp_path / "out").glob("*.jpg"))
    assert [file.name for file in copies] == ["sheet-1.jpg", "sheet-2.jpg", "sheet-3.jpg"]
    assert [b"Barack" in file.read_bytes() for file in copies] == [True, False, False]
    assert b"2020:05:01" not in copies[0].read_bytes()

    opened.history.undo()
    assert shown(opened) == [sheet]
    assert names(opened, sheet) == ["Barack"]
    opened.history.redo()
    assert shown(opened) == cut


def test_prints_keep_their_corrections_when_corners_and_files_move(opened, album, scan, tmp_path):
    (sheet,) = shown(opened)
    cut = split(opened, sheet)
    scan(opened)
    opened.correct.caption([cut[1]], "On his side")
    opened.correct.assign_name([first_face(opened, cut[1]).id], "Joe")
    first, second, _third = opened.prints.outlines(sheet)
    moved = Outline(tuple((x + 0.01, y) for x, y in second.corners), second.photo)
    opened.correct.split_sheets({sheet: [first, moved]})

    def check(library):
        scan(library)
        found = library.browse.photos(shown(library)).values()
        told = sorted((photo.caption or "", names(library, photo.id)) for photo in found)
        assert told == [("", []), ("On his side", ["Joe"])]
        assert all(library.images.picture(photo.id, 100).shape[0] == 100 for photo in found)

    check(opened)
    shutil.copy(album / "sheet.jpg", album / "copy.jpg")
    (album / "sheet.jpg").unlink()
    check(opened)
    backup = opened.upkeep.backup(tmp_path / "backup")
    with Library(tmp_path / "another") as another:
        another.upkeep.restore(backup)
        check(another)

    (joe,) = (person for person in opened.browse.people() if person.name == "Joe")
    opened.upkeep.forget(joe.id)
    opened.correct.split_sheets({sheet: []})
    assert shown(opened) == [sheet]
    assert [len(opened.browse.faces_in([photo])) for photo in split(opened, sheet)][1] == 0


def test_a_print_that_is_marked_afresh_has_what_was_said_of_it(opened, scan):
    (sheet,) = shown(opened)
    cut = split(opened, sheet)
    scan(opened)
    opened.correct.assign_name([first_face(opened, cut[1]).id], "Joe")
    opened.correct.caption([cut[1]], "First words")
    first, second, third = opened.prints.outlines(sheet)
    size = opened.browse.photos(cut)[cut[1]].whole_size

    def second_print():
        photo = opened.prints.outlines(sheet)[1].photo
        found = opened.browse.photos([photo])[photo]
        assert found.whole_size == pytest.approx(size, abs=3)  # still upright
        return found.id, found.caption, names(opened, photo)

    redrawn = Outline(turned_print(tuple((x + 0.01, y) for x, y in second.corners), 1))
    opened.correct.split_sheets({sheet: [first, redrawn, third]})
    photo, *said = second_print()
    assert said == ["First words", ["Joe"]]
    assert opened.dating.undated() == [cut[0], photo, cut[2]]

    opened.correct.caption([photo], "Last words")
    opened.correct.split_sheets({sheet: []})
    assert names(opened, sheet) == ["Joe"]
    (face,) = (face for face in opened.browse.faces_in([sheet]) if face.confirmed)
    opened.correct.assign_name([face.id], "Joseph")
    opened.correct.split_sheets({sheet: [Outline(each.corners) for each in (first, second, third)]})
    assert second_print() == (cut[1], "Last words", ["Joseph"])


def test_prints_and_crops_stay_on_what_they_showed_when_files_are_replaced(opened, album, scan, portraits):
    cut = split(opened, shown(opened)[0])[0]
    Image.open(portraits["grace_hopper"]).save(album / "grace.png")
    scan(opened)
    opened.correct.crop(opened.browse.photo_at(album / "grace.png"), Box(0.2, 0.1, 0.6, 0.6))
    before = opened.images.picture(cut, 48).astype(int)
    Image.open(album / "sheet.jpg").crop((40, 30, 1240, 900)).save(album / "sheet.jpg", quality=92)
    Image.open(album / "grace.png").crop((0, 20, 480, 600)).save(album / "mailed.jpg", quality=92)
    (album / "grace.png").unlink()
    scan(opened)
    assert cut in shown(opened)
    assert np.abs(opened.images.picture(cut, 48)[:, :36] - before[:, :36]).mean() < 6
    (mailed,) = opened.browse.photos([opened.browse.photo_at(album / "mailed.jpg")]).values()
    assert mailed.edit.box == pytest.approx((102.4 / 480, 40 / 580, 307.2 / 480, 360 / 580), abs=0.005)


def test_prints_and_crops_pass_to_a_copy_that_is_moved_over_their_file(opened, album, scan, portraits):
    cut = split(opened, shown(opened)[0])
    Image.open(portraits["grace_hopper"]).save(album / "grace.jpg")
    for name in ("grace", "sheet"):
        Image.open(album / f"{name}.jpg").save(album / f"{name} new.jpg", quality=60)
    scan(opened)
    opened.correct.crop(opened.browse.photo_at(album / "grace.jpg"), box := Box(0.2, 0.1, 0.6, 0.6))
    for name in ("grace", "sheet"):
        (album / f"{name} new.jpg").replace(album / f"{name}.jpg")
    scan(opened)
    (grace,) = opened.browse.photos([opened.browse.photo_at(album / "grace.jpg")]).values()
    assert shown(opened) == sorted([*cut, grace.id])
    assert grace.edit.box == pytest.approx(box)


def test_a_trimmed_sheet_shows_and_exports_the_prints_that_are_left(opened, album, scan, tmp_path):
    first, *_others = cut = split(opened, shown(opened)[0])
    opened.correct.assign_name([first_face(opened, first).id], "Barack")
    opened.correct.birth(first_face(opened, first).person, "1961")
    whole = (album / "sheet.jpg").read_bytes()
    Image.open(album / "sheet.jpg").crop((75, 0, 1240, 580)).save(album / "sheet.jpg", quality=92)
    scan(opened)
    assert shown(opened) == cut[:2]
    list(opened.exports.write(EVERYTHING, tmp_path / "Out", ExportOptions(complete=True)))
    with Library(tmp_path / "other") as other:
        other.upkeep.add_folders([tmp_path / "Out"])
        scan(other)
        assert [bool(photo.sheet) for photo in other.browse.photos(shown(other)).values()] == [True, True]
        assert other.browse.find_person("Barack").birth_given == "1961"
    (album / "sheet.jpg").write_bytes(whole)
    scan(opened)
    assert shown(opened) == cut
