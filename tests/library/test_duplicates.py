import json
import shutil
from datetime import datetime

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from famgui.catalog import indexed
from famgui.domain.box import Box
from famgui.domain.exports import ExportOptions
from famgui.domain.query import EVERYTHING
from famgui.library.duplicates.judge import Judge
from famgui.media import bin, pictures
from famgui.media.versions.changes import changes
from famgui.media.video import reader
from tests.support.bins import use_bin
from tests.support.exiftool import exiftool
from tests.support.layered import with_sound, write_clip, write_pages
from tests.support.pictures import dng_bytes, picture_bytes, xmp
from tests.support.scans import faces_at, index, names_at

EDITS = 'xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" crs:Exposure2012="+0.8"'


@pytest.fixture(autouse=True)
def _bin(tmp_path, monkeypatch):
    use_bin(monkeypatch, tmp_path / "bin")


@pytest.fixture
def photos(tmp_path):
    return tmp_path / "Photos"


@pytest.fixture
def pair(photos):
    """Two exact copies, of which the second would go."""
    return [write_pages(photos / folder / "a.jpg", 1) for folder in ("Album", "Backup")]


def tag(path, *tags):
    exiftool("-overwrite_original", *tags, path)


def spares(library, **options):
    return list(library.duplicates.checked(library.duplicates.sets(**options), **options))


def cleared(library, photos):
    """The files that are left."""
    index(library, photos)
    assert library.duplicates.keep_best(spares(library)).problems == ()
    index(library)
    return sorted(path.relative_to(photos).as_posix() for path in photos.rglob("*.*"))


def photo_at(library, path):
    photo = library.browse.photo_at(path)
    return library.browse.photos([photo])[photo]


def write_lookalikes(photos):
    """Pairs that start alike."""
    for last in (3, 4):
        write_pages(photos / f"{last}.tif", 1, 2, last)
        write_pages(photos / f"{last}.gif", 5, 6, last)
        with_sound(write_clip(photos.parent / "muted.mp4", 7, 10), photos / f"{last}.mp4", 5, last)
    write_pages(photos / "1.tif", 1)


def test_files_that_only_start_alike_are_different_photos_and_stay(library, photos):
    write_lookalikes(photos)
    assert len(cleared(library, photos)) == 7
    assert library.browse.photo_count() == 7


def test_a_library_that_took_them_for_one_photo_tells_them_apart(library, photos, monkeypatch):
    write_lookalikes(photos)
    for name in ("a.mp4", "b.mp4"):
        write_clip(photos / name, 8, sound="aac")
    with monkeypatch.context() as earlier:
        earlier.setattr(pictures, "page_count", lambda data: 1)
        earlier.setattr(reader, "later_sound_digest", lambda *arguments: b"")
        index(library, photos)
    before = {library.browse.photo_at(path) for path in photos.iterdir()}
    video = library.browse.photo_at(photos / "a.mp4")
    library.correct.caption([video, library.browse.photo_at(photos / "3.tif")], "Sports day")
    with library.catalog.writing() as db:
        start = indexed.content(db, video).digest
        db.execute("UPDATE files SET sidecar_stamp = -1")  # as the upgrade does
    index(library)
    assert {photo_at(library, path).caption for path in photos.glob("*.tif")} == {"Sports day"}
    after = {library.browse.photo_at(path) for path in photos.iterdir()}
    assert (len(before), len(after), before < after) == (4, 8, True)
    assert (photo_at(library, photos / "b.mp4").id, photo_at(library, photos / "b.mp4").caption) == (
        video,
        "Sports day",
    )
    with library.catalog.reading() as db:
        assert indexed.continuing(db, start) == video  # by which an old backup finds it
    assert index(library).read == 0


def test_what_was_said_of_a_first_pages_faces_holds_for_each_file(library, photos, portraits, monkeypatch):
    photos.mkdir()
    first = Image.open(portraits["astronaut"]).convert("RGB")
    for colour in ("red", "blue"):
        first.save(photos / f"{colour}.tif", save_all=True, append_images=[Image.new("RGB", (9, 9), colour)])
    with monkeypatch.context() as earlier:
        earlier.setattr(pictures, "page_count", lambda data: 1)
        index(library, photos)
    library.correct.assign_name([faces_at(library, photos / "red.tif")[0].id], "Eileen")
    library.correct.draw(library.browse.photo_at(photos / "red.tif"), Box(0.7, 0.7, 0.2, 0.2), "Sally")
    with library.catalog.writing() as db:
        db.execute("UPDATE files SET sidecar_stamp = -1")  # as the upgrade does
    index(library)
    assert library.browse.photo_count() == 2
    for path in photos.iterdir():
        assert sorted(names_at(library, path)) == ["Eileen", "Sally"]


def test_the_file_with_the_clip_stays_whatever_its_name(library, photos, pair):
    pair[1].write_bytes(pair[1].read_bytes() + write_clip(photos.parent / "clip.mp4", 1).read_bytes())
    assert cleared(library, photos) == ["Backup/a.jpg"]


@pytest.mark.parametrize(
    ("clips", "left"),
    [
        ({"Backup": 1}, ["Backup/a.jpg", "Backup/a.mov"]),
        ({"Album": 1, "Backup": 1}, ["Album/a.jpg", "Album/a.mov"]),
        ({"Album": 1, "Backup": 2}, ["Album/a.jpg", "Album/a.mov", "Backup/a.jpg", "Backup/a.mov"]),
    ],
)
def test_a_live_photo_stays_or_goes_as_a_pair(library, photos, pair, clips, left):
    for folder, seed in clips.items():
        write_clip(photos / folder / "a.mov", seed)
    assert cleared(library, photos) == left


@pytest.mark.parametrize(("name", "data"), [("a.xmp", xmp(attributes=EDITS)), ("a.dng.pp3", b"[Exposure]")])
def test_the_raw_file_with_the_edits_stays(library, photos, name, data):
    for folder in ("Album", "Backup"):
        (photos / folder).mkdir(parents=True)
        (photos / folder / "a.dng").write_bytes(dng_bytes())
    (photos / "Backup" / name).write_bytes(data)
    assert cleared(library, photos) == sorted(["Backup/a.dng", f"Backup/{name}"])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("XMP:Description", ("Picnic", "By the mill")),
        ("XMP:PersonInImage", ("May", "Joe")),
        ("DateTimeOriginal", ("2001:01:01 10:00:00", "1975:01:01 10:00:00")),
        ("Copyright", ("Ann", "Tom")),
    ],
)
def test_copies_that_state_different_things_both_stay_and_say_why(library, photos, pair, name, values):
    for path, value in zip(pair, values, strict=True):
        tag(path, f"-{name}={value}")
    assert len(cleared(library, photos)) == 2
    assert all(copy.reason for copy in spares(library)[0].copies)


@pytest.mark.parametrize("is_killed", [False, True])
def test_what_only_a_binned_file_stated_is_stored_before_it_moves(
    library, photos, pair, monkeypatch, is_killed
):
    tag(pair[0], "-XMP:PersonInImage=May", "-Copyright=Ann")
    tag(pair[1], "-XMP:Description=Picnic", "-XMP:Subject=lake", "-XMP:Rating=3", "-XMP:GPSLatitude=48.86")
    tag(pair[1], "-XMP:GPSLongitude=2.29", "-DateTimeOriginal=2001:05:06 10:00:00")
    index(library, photos)
    before = photo_at(library, pair[0])
    if is_killed:  # nothing that would follow the move happens
        monkeypatch.setattr("famgui.library.duplicates.binning.Binning.__exit__", lambda *error: None)
    assert cleared(library, photos) == ["Album/a.jpg"]
    tag(pair[0], "-XMP:Label=Red")
    index(library)
    after = photo_at(library, pair[0])
    assert (after.taken, after.caption, after.keywords) == (datetime(2001, 5, 6, 10), "Picnic", ("lake",))
    assert (after.rating, after.position, after.place) == (3, before.position, before.place)
    list(library.exports.write(EVERYTHING, out := photos.with_name("out"), ExportOptions(complete=True)))
    assert exiftool("-n", "-s3", "-Rating", "-GPSLatitude", *out.rglob("*.jpg")).split() == [b"3", b"48.86"]


def test_a_folder_of_takeouts_becomes_its_album(library, photos):
    kept = write_pages(photos / "Photos from 2023/a.jpg", 1)
    write_pages(photos / "Rome/a.jpg", 1)
    only = write_pages(photos / "Rome/b.jpg", 2)
    (photos / "Rome/Metadaten.json").write_text(json.dumps({"title": "Rome!", "access": "protected"}))
    assert cleared(library, photos) == ["Photos from 2023/a.jpg", "Rome/Metadaten.json", "Rome/b.jpg"]
    assert [(album.title, album.photos) for album in library.browse.albums()] == [("Rome!", 2)]
    assert set(library.search.find('album:"Rome!"').ids) == set(map(library.browse.photo_at, (kept, only)))


def test_links_their_targets_and_other_programs_files_stay_and_stand_in_for_nothing(
    library, photos, tmp_path
):
    for seed, name in enumerate(("x.jpg", "y.jpg", "z.jpg")):
        write_pages(photos / name, seed)
    write_pages(photos / "Backup/x.jpg", 0)
    (photos / "favourite.jpg").symlink_to(photos / "Backup/x.jpg")
    (photos / "a.jpg").symlink_to(write_pages(tmp_path / "stick/y.jpg", 1))
    (photos / "apple").symlink_to(write_pages(tmp_path / "My.photoslibrary/originals/z.jpg", 2).parent)
    assert cleared(library, photos) == ["Backup/x.jpg", "a.jpg", "favourite.jpg", "y.jpg", "z.jpg"]
    assert (photos / "apple/z.jpg").exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda best, spare: best.unlink(),
        lambda best, spare: best.write_bytes(b"damaged"),
        lambda best, spare: spare.write_bytes(b"another picture"),
        lambda best, spare: (best.unlink(), best.symlink_to(spare)),
        lambda best, spare: spare.with_suffix(".xmp").write_bytes(xmp(attributes='dc:description="New"')),
    ],
    ids=["best deleted", "best overwritten", "spare overwritten", "best is a link", "new sidecar"],
)
def test_the_proof_is_made_again_at_the_last_moment(library, photos, pair, change):
    index(library, photos)
    sets = spares(library)
    change(*pair)
    assert [path for path, _why in library.duplicates.keep_best(sets).problems] == [pair[1]]
    assert pair[1].exists()


def test_a_keeper_that_goes_while_the_two_are_compared_saves_the_spare(library, photos, pair, monkeypatch):
    index(library, photos)
    sets, loss = spares(library), Judge.loss
    monkeypatch.setattr(Judge, "loss", lambda *given: loss(*given) or pair[0].unlink())
    assert library.duplicates.keep_best(sets).files == 0
    assert pair[1].exists()


def test_hard_links_do_not_prove_each_other(library, photos, pair):
    pair[1].unlink()
    pair[1].hardlink_to(pair[0])
    assert len(cleared(library, photos)) == 2
    assert {copy.reason for copy in spares(library)[0].copies} == {"It is a link, and takes no room"}


def test_a_jpeg_stays_beside_its_raw_file(library, photos, pair):
    for path in pair:
        path.write_bytes(picture_bytes())
    pair[1].with_suffix(".dng").write_bytes(dng_bytes())
    assert cleared(library, photos) == ["Backup/a.dng", "Backup/a.jpg"]


def test_a_file_that_the_bin_refuses_stays_in_the_library(library, photos, pair, monkeypatch):
    monkeypatch.setattr(bin, "windows_drive", lambda path: "\\\\nas\\photos\\")
    monkeypatch.setattr(bin, "_windows_bin", lambda drive: None)
    index(library, photos)
    binned = library.duplicates.keep_best(spares(library, preferred={pair[1]}))
    assert (binned.files, [path for path, _why in binned.problems]) == (0, [pair[0]])
    assert len(library.duplicates.sets()[0].copies) == 2


def test_a_version_goes_only_by_choice_and_leaves_its_names_and_caption(library, photos, portraits):
    photos.mkdir()
    best, small = shutil.copy(portraits["astronaut"], photos / "a.png"), photos / "Eileen at work.jpg"
    ImageOps.scale(Image.open(best).convert("RGB"), 0.7).save(small, quality=90)
    tag(small, "-XMP:Description=In orange", "-XMP:PersonInImage=Eileen")
    assert len(cleared(library, photos)) == 2
    [group] = library.duplicates.sets()
    assert library.duplicates.discard(group, [copy.file for copy in group.copies]).files == 0
    assert library.duplicates.discard(group, [group.copies[1].file]).files == 1
    assert cleared(library, photos) == ["a.png"]
    assert (photo_at(library, best).caption, names_at(library, best)) == ("In orange", ["Eileen"])
    assert len(library.search.find('"at work"').ids) == 1


def test_what_differs_between_two_versions_is_pointed_out(portraits):
    whole = Image.open(portraits["astronaut"]).convert("RGB")
    copy = ImageOps.scale(whole.crop((0, 0, 400, 512)), 0.8).point(lambda level: level * 0.8)
    seen = changes(np.asarray(whole), np.asarray(copy))
    assert (seen.areas, seen.has_other_tones, seen.frame.width) == ((), True, pytest.approx(0.78, abs=0.02))
    ImageDraw.Draw(copy).text((20, 20), "Eileen, 1999", "black")
    [area] = changes(np.asarray(copy), np.asarray(whole)).areas
    assert area.centre == pytest.approx((0.15, 0.06), abs=0.04)
    ImageDraw.Draw(copy := whole.copy()).rectangle(
        (330, 20, 370, 24), (235, 215, 60)
    )  # as bright as the wall
    [area] = changes(np.asarray(whole), np.asarray(copy)).areas
    assert area.centre == pytest.approx((0.68, 0.04), abs=0.03)
