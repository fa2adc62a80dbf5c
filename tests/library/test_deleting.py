import os
import shutil
from dataclasses import replace
from zipfile import ZipFile

import pytest
from PIL import ExifTags, Image

from famgui.domain.box import Box
from famgui.domain.deletion import FileKind
from famgui.domain.edits import Outline
from famgui.domain.errors import NotAllMoved, Refused
from tests.support.bins import use_system_bin
from tests.support.layered import page, write_clip, write_pages
from tests.support.scans import index

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="{}"/></rdf:RDF></x:xmpmeta>"""


@pytest.fixture
def folder(tmp_path):
    write_pages(tmp_path / "Photos/other.jpg", 99)
    return tmp_path / "Photos"


@pytest.fixture
def binned(monkeypatch, tmp_path):
    return use_system_bin(monkeypatch, tmp_path / "bin")


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*.*")
        if path.is_file()
    }


def delete(library, *paths):
    plan = library.deleting.plan(map(library.browse.photo_at, paths))
    return plan, library.deleting.delete(plan)


@pytest.mark.parametrize("system", ["linux", "windows", "macos"])
def test_a_photo_goes_with_all_its_files_and_undo_brings_them_back(
    library, folder, monkeypatch, tmp_path, system
):
    binned = use_system_bin(monkeypatch, tmp_path / "bin", system)
    still = write_pages(folder / "Añejo 100%.jpg", (2, 0))
    write_clip(still.with_suffix(".mov"), 2)
    still.with_suffix(".jpg.xmp").write_text(XMP.format(3))
    still.with_suffix(".AAE").write_text("edits")
    still.with_suffix(".docx").write_text("a letter")
    (folder / "Backup").mkdir()
    shutil.copy2(still, folder / "Backup")
    index(library, folder)
    photo, before = library.browse.photo_at(still), contents(folder)
    library.correct.caption([photo], "Rum")
    shown = replace(library.browse.photos([photo])[photo], event=None)

    plan, deleted = delete(library, still)
    assert [file.kind.name for file in plan.going] == ["ORIGINAL", "COPY", "PARTNER", "SIDECAR", "SIDECAR"]
    assert deleted == (1, 5, ())
    assert set(contents(folder)) == {"other.jpg", "Añejo 100%.docx"}
    assert not library.browse.photos([photo])
    index(library)

    assert library.history.undo() == "Delete 1 photo"
    assert contents(folder) == before
    assert replace(library.browse.photos([photo])[photo], event=None) == shown
    assert not [*binned.iterdir(), *(tmp_path / "bin/info").iterdir()]
    assert index(library).read == 0
    library.history.redo()
    assert len(contents(folder)) == 2
    library.history.undo()
    assert contents(folder) == before


def test_what_another_photo_needs_stays_until_that_goes_too(library, folder, binned):
    jpeg, png = write_pages(folder / "IMG_1.jpg", (3, 0)), write_pages(folder / "IMG_1.png", 2)
    clip = write_clip(folder / "IMG_1.mov", 3)
    (folder / "IMG_1.xmp").write_text(XMP.format(2))
    index(library, folder)
    photos = library.browse.photos(map(library.browse.photo_at, (jpeg, png))).values()
    [live] = [photo.path for photo in photos if photo.motion == clip]
    plan, _deleted = delete(library, live)
    assert {file.path.name for file in plan.files if "needs it too" in file.reason} == {
        "IMG_1.mov",
        "IMG_1.xmp",
    }
    assert len(list(binned.iterdir())) == 1
    library.history.undo()
    delete(library, jpeg, png)
    assert set(contents(folder)) == {"other.jpg"}


def test_a_name_alone_sends_no_video_and_no_other_files_sidecar_to_the_bin(library, folder, binned):
    still, clip = write_pages(folder / "1.jpg", 1), write_clip(folder / "1.mp4", 2)
    (folder / "1.x3f").write_text("a RAW file that famgui cannot show")
    (folder / "1.xmp").write_text(XMP.format(2))
    index(library, folder)
    delete(library, still)
    assert set(contents(folder)) == {"other.jpg", "1.mp4", "1.x3f", "1.xmp"}
    index(library)
    assert library.browse.photo_at(clip) in library.browse.timeline().ids


def test_a_live_photos_video_goes_where_the_camera_tied_it_to_the_still(library, folder, binned):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2020:07:01 12:00:01"
    still = write_pages(folder / "1.jpg", 1, exif=exif)
    write_clip(folder / "1.mov", 2, tags={"com.apple.quicktime.creationdate": "2020-07-01T12:00:00+0200"})
    index(library, folder)
    delete(library, still)
    assert set(contents(folder)) == {"other.jpg"}


def test_a_sidecar_in_another_part_of_a_takeout_stays(library, folder, binned):
    photo = write_pages(folder / "takeout-001/Takeout/Google Photos/Trip/a.jpg", 1)
    with ZipFile(folder / "takeout-002.zip", "w") as part:
        part.writestr("Takeout/Google Photos/Trip/a.jpg.json", '{"description": "Rum"}')
    index(library, folder)
    assert delete(library, photo)[1] == (1, 1, ())


def shrunk(source, path):
    with Image.open(source) as image:
        image.resize((image.width * 2 // 3, image.height * 2 // 3)).save(path)
    return path


def test_emptying_the_archive_takes_only_what_the_user_put_there(library, folder, binned, portraits):
    small = shrunk(portraits["grace_hopper"], folder / "small.jpg")
    passport = write_pages(folder / "passport.jpg", 1)
    passport.with_suffix(".jpg.json").write_text('{"archived": true, "photoTakenTime": {"timestamp": "9"}}')
    index(library, folder)
    library.correct.archive([rejected := library.browse.photo_at(small)])
    original = shutil.copy(portraits["grace_hopper"], folder / "original.jpg")
    index(library)
    spared = {library.browse.photo_at(path) for path in (passport, original)}
    own, rest = library.deleting.archived()
    assert (own, set(rest)) == ([rejected], spared)

    library.deleting.delete(library.deleting.plan(own))
    own, rest = library.deleting.archived()
    assert (own, set(rest)) == ([], spared)

    library.history.undo()
    library.correct.archive([seen := library.browse.photo_at(original)], on=False)
    library.correct.archive([seen])
    assert library.deleting.archived()[0] == [seen]


@pytest.mark.parametrize("how", ["delete", "duplicates", "file manager"])
def test_the_version_that_stays_keeps_the_crop(library, folder, binned, portraits, how):
    part = folder / "part.jpg"
    with Image.open(whole := shutil.copy(portraits["astronaut"], folder / "whole.png")) as image:
        image.convert("RGB").crop((0, 0, image.width * 3 // 4, image.height)).save(part)
    index(library, folder)
    cropped, heir = map(library.browse.photo_at, (part, whole))
    library.correct.crop(cropped, Box(0.2, 0, 0.8, 0.6))
    if how == "delete":
        delete(library, part)
    elif how == "duplicates":
        [group] = library.duplicates.sets()
        library.duplicates.discard(group, [copy.file for copy in group.copies if copy.path == part])
    else:
        part.unlink()
        index(library)
    assert library.browse.photos([heir])[heir].edit.box == pytest.approx((0.15, 0, 0.6, 0.6), abs=0.01)
    if how == "delete":
        library.history.undo()
        assert not library.browse.photos([heir])[heir].edit
        assert cropped in library.browse.timeline().ids


def test_an_exported_edit_that_stays_is_not_straightened_again(library, folder, binned, portraits):
    original = shutil.copy(portraits["grace_hopper"], folder / "a.jpg")
    index(library, folder)
    library.correct.crop(photo := library.browse.photo_at(original), Box(0.05, 0.05, 0.9, 0.85), 3)
    copy = shutil.copy(library.exports.files_to_hand_over([photo])[0], folder / "edited.jpg")
    index(library)
    plan, _deleted = delete(library, original)
    assert plan.versions == (heir := library.browse.photo_at(copy),)
    assert not library.browse.photos([heir])[heir].edit


def test_a_version_is_offered_and_stays(library, folder, binned, portraits):
    original = shutil.copy(portraits["grace_hopper"], folder / "2001-02-03 Grace.jpg")
    shrunk(original, folder / "small.jpg")
    index(library, folder)
    small = library.browse.photo_at(folder / "small.jpg")
    plan, _deleted = delete(library, original)
    assert plan.versions == (small,)
    assert small in library.browse.timeline().ids
    assert library.browse.photos([small])[small].taken.year == 2001


def test_undo_never_replaces_a_file(library, folder, binned):
    still = write_pages(folder / "IMG_1.jpg", 1)
    still.with_suffix(".jpg.xmp").write_text(XMP.format(4))
    index(library, folder)
    photo, ours = library.browse.photo_at(still), still.read_bytes()
    delete(library, still)
    newcomer = write_pages(still, 2).read_bytes()
    with pytest.raises(NotAllMoved, match=r"came back as IMG_1 \(2\).jpg and IMG_1 \(2\).jpg.xmp"):
        library.history.undo()
    assert (still.read_bytes(), (folder / "IMG_1 (2).jpg").read_bytes()) == (newcomer, ours)
    assert library.browse.photo_at(folder / "IMG_1 (2).jpg") == photo
    library.history.redo()
    assert set(contents(folder)) == {"other.jpg", "IMG_1.jpg"}


def test_an_emptied_bin_is_told_and_does_not_block_earlier_steps(library, folder, binned):
    paths = [write_pages(folder / f"{number}.jpg", number) for number in range(2)]
    index(library, folder)
    library.correct.favourite([library.browse.photo_at(folder / "other.jpg")])
    delete(library, *paths)
    (binned / "0.jpg").unlink()
    with pytest.raises(
        NotAllMoved, match=r"0\.jpg cannot be brought back: the bin was emptied.* 1 file is back"
    ):
        library.history.undo()
    assert library.browse.photo_count() == 2
    assert "favourites" in library.history.undo()


@pytest.mark.parametrize(("takes_bin", "leaves_folder"), [(True, False), (True, True), (False, False)])
def test_undo_waits_for_an_unplugged_drive(library, folder, binned, tmp_path, takes_bin, leaves_folder):
    write_pages(folder / "stays.jpg", 1)
    index(library, folder)
    delete(library, folder / "other.jpg")
    moves = {folder: tmp_path / "away"} | ({binned: tmp_path / "away too"} if takes_bin else {})
    for there, away in moves.items():
        there.rename(away)
    if leaves_folder:
        folder.mkdir()
    with pytest.raises(Refused, match="not connected"):
        library.history.undo()
    if leaves_folder:
        folder.rmdir()
    for there, away in moves.items():
        away.rename(there)
    assert library.history.undo() == "Delete 1 photo"
    assert (folder / "other.jpg").exists()


def test_only_what_was_listed_and_is_ours_goes(library, folder, binned):
    theirs = write_pages(folder / "Lightroom.lrlibrary/a.jpg", 1)
    changing, plain = write_pages(folder / "b.jpg", 2), write_pages(folder / "c.jpg", 3)
    index(library, folder)
    plan = library.deleting.plan(map(library.browse.photo_at, (theirs, changing, plain)))
    assert plan.staying_photos == {library.browse.photo_at(theirs)}
    shutil.copy(plain, folder / "unseen copy.jpg")
    index(library)
    write_pages(changing, 4)
    os.utime(changing, (0, 0))
    deleted = library.deleting.delete(plan)
    assert [path for path, _reason in deleted.problems] == [changing]
    assert set(contents(folder)) == {"other.jpg", "Lightroom.lrlibrary/a.jpg", "b.jpg", "unseen copy.jpg"}


def test_cancelling_stops_between_photos(library, folder, binned):
    paths = [write_pages(folder / f"{number}.jpg", number) for number in range(3)]
    index(library, folder)
    plan = library.deleting.plan(map(library.browse.photo_at, paths))
    assert library.deleting.delete(plan, lambda _done: False) == (0, 0, ())
    assert library.history.labels() == (None, None)
    assert library.deleting.delete(plan, lambda done: done < 2) == (2, 2, ())
    assert library.history.undo() == "Delete 2 photos"


def test_deleting_a_print_leaves_its_sheet(library, folder, binned):
    page(1, (800, 600)).save(path := folder / "sheet.jpg")
    index(library, folder)
    sheet = library.browse.photo_at(path)
    halves = [((left, 0.1), (left + 0.4, 0.1), (left + 0.4, 0.9), (left, 0.9)) for left in (0.05, 0.55)]
    library.correct.split_sheets({sheet: [Outline(corners) for corners in halves]})
    first, second = library.browse.in_place_of_sheets([sheet])
    plan = library.deleting.plan([first])
    assert [file.kind for file in plan.files] == [FileKind.SHEET]
    assert library.deleting.delete(plan) == (1, 0, ())
    assert path.exists()
    assert library.browse.in_place_of_sheets([sheet]) == [second]
    library.history.undo()
    assert library.deleting.plan([sheet]).prints_on_sheets == 2
    delete(library, path)
    assert library.browse.photo_count() == 1
    library.history.undo()
    assert {first, second} < set(library.browse.timeline().ids)
