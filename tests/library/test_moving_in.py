"""Apple Photos libraries and digiKam databases."""

import random
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from PIL import Image

from famgui.domain.errors import Refused
from famgui.domain.exports import ExportOptions
from famgui.domain.people import PersonKind
from famgui.domain.query import EVERYTHING
from famgui.domain.reports import MovedIn, Phase, Progress
from famgui.domain.roles import Role
from famgui.library.library import Library
from famgui.library.moving_in import reading
from famgui.media.bin import Bin
from tests.support.bins import use_bin
from tests.support.libraries import write_scenery
from tests.support.other_programs import Listed, original, write_apple, write_digikam, write_iphoto
from tests.support.pictures import FACE, SIZE, TO_STORED, bag, picture_bytes, xmp
from tests.support.scans import corrections_of, faces_at, index, names_at, rows_of

SCENERY = 640, 480
SQUARE = 0.3, 0.2, 0.15, 0.2  # in that size


@pytest.fixture
def apple(tmp_path):
    return tmp_path / "Pictures" / "Photos Library.photoslibrary"


def fill(apple, photos, **options):
    write_apple(apple, photos, **options)
    for photo in photos:
        if not (path := original(apple, photo)).exists():
            write_scenery(path, ord(photo.file[0]))
    return [original(apple, photo) for photo in photos]


def photo_at(library, path):
    photo = library.browse.photo_at(path)
    return library.browse.photos([photo])[photo]


def albums_of(library):
    return {album.title: album.photos for album in library.browse.albums()}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("model", [13703, 19320])
def test_all_that_an_apple_library_knows_arrives_and_nothing_in_it_is_written(library, apple, model):
    wedding = Listed(
        *("A1.jpeg", SCENERY),
        faces={"Ann Lee": SQUARE},
        albums=("Best", "Deleted"),
        keywords=("Église",),
        favourite=True,
        title="Our wedding",
        caption="On the steps",
        taken=datetime(1984, 6, 2, 15, 30),
        position=(48.8566, 2.3522),
        name="scan 12.jpg",
    )
    others = [
        Listed("B2.jpeg", hidden=True),
        Listed("C3.jpeg", trashed=True),
        Listed("D4.jpeg", albums=("Best",)),
    ]
    first, *_out_of_sight, last = fill(apple, [wedding, *others], model=model)
    before = contents(apple)
    library.upkeep.add_folders([apple.parent])
    library.sidecars.switch(True)
    [told] = [report.arrived.text for report in library.scan() if isinstance(report, MovedIn)]
    assert told.startswith("From Apple Photos: 4 photos, 1 person, 1 album and 1 favourite. 2 hidden")
    photo = photo_at(library, first)
    assert (photo.title, photo.caption, photo.keywords) == ("Our wedding", "On the steps", ("Église",))
    assert (photo.taken, photo.favourite, photo.file_name) == (wedding.taken, True, "scan 12.jpg")
    assert names_at(library, first) == ["Ann Lee"]
    assert faces_at(library, first)[0].box == pytest.approx(SQUARE, abs=0.01)
    assert set(library.browse.timeline().ids) == {photo.id, photo_at(library, last).id}
    assert albums_of(library) == {"Best": 2}
    for words in ("wedding", '"scan 12"', "Paris"):
        assert library.search.find(words).ids == [photo.id]
    assert library.sidecars.sync() == []
    assert contents(apple) == before


def test_boxes_are_right_in_each_orientation_and_after_a_crop(library, apple, tmp_path):
    side = FACE.width * SIZE[0] / SIZE[1]
    square = FACE._replace(height=side)
    listed = [
        Listed(f"{turn}.jpeg", SIZE[::-1] if turn > 4 else SIZE, turn, {f"Ann {turn}": square})
        for turn in range(1, 9)
    ]
    # The left half without its lowest quarter.
    cropped = Listed("9.jpeg", SIZE, 1, {"Ann 9": (0.25, 1 / 3, 0.5, 0.5)}, crop=(0, 32, 96, 96))
    write_apple(apple, [*listed, cropped])
    write_digikam(tmp_path / "Pictures/digikam4.db", listed)
    paths = []
    for photo in [*listed, cropped]:
        for path in (original(apple, photo), tmp_path / "Pictures" / photo.file)[: 1 if photo.crop else 2]:
            with Image.open(write_scenery(path, len(paths))) as scenery:
                image = scenery.resize(SIZE)
            image = image.transpose(TO_STORED[photo.orientation]) if photo.orientation > 1 else image
            path.write_bytes(picture_bytes(orientation=photo.orientation, image=image))
            paths.append(path)
    index(library, apple.parent)
    for path in paths:
        [face] = faces_at(library, path)
        assert face.box == pytest.approx(square, abs=0.01), path
        assert names_at(library, path) == [f"Ann {path.stem}"]


def test_reading_again_adds_nothing_twice_and_brings_back_nothing(library, apple):
    listed = [
        Listed(
            f"{n}.jpeg",
            SCENERY,
            1,
            {"Ann": SQUARE} if n == 1 else {},
            ("Lake", "Gran", "Old"),
            favourite=True,
        )
        for n in range(1, 4)
    ]
    first, second, _third = fill(apple, listed)
    index(library, apple)
    album, correct = {each.title: each.id for each in library.browse.albums()}, library.correct
    correct.delete_album(album["Old"])
    correct.rename_album(album["Gran"], "Nan")
    correct.remove_from_album(album["Lake"], [photo_at(library, second).id])
    correct.favourite([photo_at(library, first).id], False)
    correct.name(faces_at(library, first)[0].person, "Annie")
    correct.title([photo_at(library, first).id], "Mine")
    before = corrections_of(library)
    library.upkeep.read_again()
    assert not [report for report in library.scan() if isinstance(report, MovedIn)]
    assert corrections_of(library) == before

    listed[0].title = listed[1].title = "Theirs"
    fill(
        apple,
        [*listed, Listed("4.jpeg", albums=("Lake", "Gran", "Old"))],
        titles={"Lake": "Tarn", "Gran": "G"},
    )
    assert index(library).read == 4
    assert albums_of(library) == {"Nan": 4, "Tarn": 3}
    assert [photo_at(library, path).title for path in (first, second)] == ["Mine", "Theirs"]
    assert not photo_at(library, first).favourite and names_at(library, first) == ["Annie"]
    assert index(library).read == 0


def test_whatever_the_user_does_to_albums_between_readings_stays(library, apple):
    rng = random.Random(3)
    listed = [Listed(f"{n:X}.jpeg", name=f"{n}.jpg") for n in range(10)]
    removed, deleted = set(), set()
    library.upkeep.add_folders([apple.mkdir(parents=True) or apple])
    for _round in range(12):
        for photo in listed:
            photo.albums += tuple({rng.choice("ABCD")} - set(photo.albums)) * (rng.random() < 0.3)
        write_apple(apple, listed)
        index(library)
        held = {
            album.title: {each.file_name for each in library.browse.photos(ids).values()}
            for album in library.browse.albums()
            for ids in [library.search.find(f"album:{album.title}").ids]
        }
        wanted = {(title, photo.name) for photo in listed for title in photo.albums if title not in deleted}
        assert {(title, name) for title, names in held.items() for name in names} == wanted - removed
        for album in library.browse.albums():
            if rng.random() < 0.05:
                library.correct.delete_album(album.id)
                deleted.add(album.title)
            elif album.cover and rng.random() < 0.4:
                removed.add((album.title, library.browse.photos([album.cover])[album.cover].file_name))
                library.correct.remove_from_album(album.id, [album.cover])
    assert removed and deleted


def test_an_original_in_icloud_is_offline_until_it_comes_and_goes_with_its_record(library, apple):
    listed = [
        Listed(f"{n}.jpeg", SCENERY, 1, {"Ann": SQUARE}, ("Lake",), taken=datetime(2020, 5, n))
        for n in (1, 2)
    ]
    write_apple(apple, listed)
    write_scenery(apple / "resources/derivatives/1/1_1_105_c.jpeg", 1)
    index(library, apple)
    photo = photo_at(library, original(apple, listed[0]))
    assert photo.offline and photo.taken == listed[0].taken and library.images.thumbnail(photo.id)
    assert not library.browse.problems() and not library.browse.folders()[0].offline
    library.correct.caption([photo.id], "Mine")

    apple = apple.rename(apple.with_name("Moved.photoslibrary"))
    index(library, apple)
    assert library.browse.photo_count() == 2 and len(library.browse.folders()) == 1
    [path] = fill(apple, listed[:1])
    index(library)
    now = photo_at(library, path)
    assert (now.id, now.offline, now.caption, names_at(library, path)) == (photo.id, False, "Mine", ["Ann"])
    assert albums_of(library) == {"Lake": 1}

    path.unlink()
    index(library)
    assert photo_at(library, path).offline and names_at(library, path) == ["Ann"]


def test_a_named_dog_comes_as_a_pet(library, apple):
    fill(apple, [Listed("A.jpeg", SCENERY, faces={"Rex": SQUARE}, dogs=("Rex",))])
    index(library, apple)
    assert [(each.name, each.kind, each.role) for each in library.browse.people()] == [("Rex", "pet", None)]


def test_changes_that_are_only_in_the_log_are_read(library, apple):
    [path] = fill(apple, [Listed("A.jpeg")])
    with closing(sqlite3.connect(apple / "database/Photos.sqlite", isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("UPDATE ZASSET SET ZFAVORITE = 1")
        index(library, apple)
    assert photo_at(library, path).favourite


def test_an_unknown_version_is_named_and_damage_takes_nothing_away(library, apple):
    hidden, _shown = fill(apple, [Listed("A.jpeg", hidden=True), Listed("B.jpeg")], model=27001)
    index(library, apple)
    assert "version 27001" in library.browse.problems()[0].reason
    with closing(sqlite3.connect(database := apple / "database/Photos.sqlite")) as db:
        db.execute("ALTER TABLE ZASSET RENAME COLUMN ZHIDDEN TO ZOTHER")
    index(library)
    assert "cannot read its version 27001" in library.browse.problems()[0].reason
    database.write_bytes(b"not a database" * 100)
    library.upkeep.read_again()
    index(library)
    assert "damaged" in library.browse.problems()[0].reason and photo_at(library, hidden).archived


def test_a_scan_that_is_stopped_while_reading_a_catalogue_carries_on(library, apple, monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 2)
    write_apple(apple, [Listed(f"{n}.jpeg", albums=("Lake",)) for n in range(5)])
    library.upkeep.add_folders([apple])
    with closing(library.scan()) as scan:
        assert Progress(Phase.MOVING_IN, 2, 5) in scan
    assert not (library.folder / reading.SCRATCH).exists()
    index(library)
    assert albums_of(library) == {"Lake": 5}


def test_a_forgotten_name_leaves_the_records_and_does_not_return(library, apple):
    listed = [Listed("A.jpeg", SCENERY, faces={"Zebedee": SQUARE})]
    [path] = fill(apple, listed)
    index(library, apple)
    library.upkeep.forget(faces_at(library, path)[0].person)
    assert "Zebedee" not in repr(rows_of(library, "records"))
    fill(apple, [*listed, Listed("B.jpeg")])
    index(library)
    assert "Zebedee" not in repr(rows_of(library, "records", "aliases"))


def test_exports_have_the_original_names_and_nothing_goes_into_or_out_of_a_library(
    library, apple, tmp_path, monkeypatch
):
    [path] = fill(apple, [Listed("A.jpeg", name="../IMG_7.JPG", taken=datetime(2019, 1, 2, 3), title="Tea")])
    index(library, apple)
    list(library.exports.write(EVERYTHING, tmp_path / "out", ExportOptions()))
    assert b"Tea" in (tmp_path / "out/2019/IMG_7.jpeg").read_bytes()
    other = tmp_path / "Other.photoslibrary" / "new"
    with pytest.raises(Refused, match="another program"):
        list(library.exports.write(EVERYTHING, other, ExportOptions()))
    with pytest.raises(Refused, match="another program"):
        list(library.importer.run(tmp_path / "out", other))
    use_bin(monkeypatch, tmp_path / "bin")
    with pytest.raises(PermissionError):
        Bin().put(path)
    assert path.exists() and not other.parent.exists()


def test_what_apple_hid_is_no_version_and_in_no_export_until_it_is_taken_back(library, apple, tmp_path):
    def exported():
        list(library.exports.write(EVERYTHING, tmp_path / "out", ExportOptions(complete=True)))
        return sorted(path.stem for path in (tmp_path / "out").rglob("*.jpeg"))

    listed = [Listed("A1.jpeg"), Listed("A2.jpeg", trashed=True, caption="No"), Listed("B.jpeg", hidden=True)]
    kept, deleted, hidden = fill(apple, listed)
    Image.open(deleted).resize((480, 360)).save(kept)
    shutil.copy(hidden, hidden.with_stem("B2"))
    index(library, apple)
    assert not library.duplicates.sets()
    library.correct.add_person("Gran")
    assert photo_at(library, deleted).archived and photo_at(library, kept).caption is None
    assert library.exports.preview(EVERYTHING).hidden_elsewhere == 2
    assert exported() == ["A1"] and "Gran" in (tmp_path / "out/famgui-family.json").read_text()
    library.correct.archive([photo_at(library, hidden).id], False)
    library.correct.caption([photo_at(library, kept).id], "Mine")
    listed[1].trashed = False
    fill(apple, listed)
    index(library)
    assert photo_at(library, deleted).caption == "Mine"
    assert set(library.browse.timeline().ids) == {photo_at(library, path).id for path in (deleted, hidden)}
    assert exported() == ["A1", "A2", "B"]


def test_what_moved_in_moves_on_to_a_new_library_without_a_question(library, apple, tmp_path):
    listed = [
        Listed("A.jpeg", SCENERY, faces={"Rex": SQUARE}, caption="Two  spaces", keywords=("AC/DC",)),
        Listed("B.jpeg", SCENERY, faces={"Ann": SQUARE}, title="Tea", caption="Wrong"),
    ]
    dog, tea, in_cloud = fill(apple, [*listed, Listed("C.jpeg")])
    in_cloud.unlink()
    Image.open(tea).save(tea, xmp=xmp(bag("dc:title", "Tea")))
    index(library, apple)
    library.correct.kind([faces_at(library, dog)[0].person], PersonKind.DOG)
    library.correct.role([faces_at(library, tea)[0].person], Role.FRIEND)
    library.correct.caption([photo_at(library, tea).id], "")
    *_steps, report = library.exports.write(EVERYTHING, out := tmp_path / "out", ExportOptions(complete=True))
    assert "cloud" in report.skipped[0][1]
    with Library(tmp_path / "new") as new:
        index(new, out)
        dog, tea = (photo_at(new, path) for path in sorted(out.rglob("*.jpeg")))
        assert not rows_of(new, "disagreements")["disagreements"] and tea.caption is None
        assert {*dog.keywords, *tea.keywords} - {"Ann", "Rex", "Pets"} == {"AC/DC"}


@pytest.mark.parametrize("name", ["iPhoto Library", "iPhoto Library.migratedphotolibrary"])
def test_iphotos_library_arrives_without_its_previews_and_what_it_no_longer_lists(library, tmp_path, name):
    old = tmp_path / "Pictures" / name
    church = Listed("2009/Église.JPG", SCENERY, 90, {"Ann": SQUARE}, ("Best",), favourite=True, title="Steps")
    write_iphoto(old, [church, Listed("2009/b.jpg", hidden=True), Listed("2009/c.jpg", trashed=True)])
    files = "E\u0301glise.jpg", "b.jpg", "c.jpg", "left behind.jpg"
    first, *_others = [write_scenery(old / "Masters/2009" / file, seed) for seed, file in enumerate(files)]
    write_scenery(old / "Previews/b.jpg", 9)
    before = contents(old)
    library.sidecars.switch(True)
    index(library, old.parent)
    photo = photo_at(library, first)
    assert library.browse.timeline().ids == [photo.id] and albums_of(library) == {"Best": 1}
    assert (photo.title, photo.favourite, photo.turns, names_at(library, first)) == (
        "Steps",
        True,
        1,
        ["Ann"],
    )
    assert faces_at(library, first)[0].box == pytest.approx((0.6, 0.3, 0.2, 0.15), abs=0.01)
    assert library.sidecars.sync() == [] and contents(old) == before


def test_digikams_collection_is_found_where_it_is_now_and_what_it_stated_outlives_it(library, tmp_path):
    root = tmp_path / "Pictures"
    first, second = write_scenery(root / "Ours/1990/a.jpg", 1), write_scenery(root / "Ours/b.jpg", 2)
    stranger = write_scenery(root / "Theirs/1990/a.jpg", 3)
    listed = Listed(
        *("1990/a.jpg", SCENERY),
        faces={"Ann": SQUARE, "Unknown": (0.7, 0.2, 0.1, 0.1)},
        keywords=("Holidays/Cornwall", "People/Bob", "_Digikam_Internal_Tags_/Scanned for Faces"),
        favourite=True,
        title="Surf",
        taken=datetime(1990, 8, 1, 12),
        file_size=first.stat().st_size,
    )
    write_digikam(root / "Database/digikam4.db", [listed, Listed("b.jpg")], collection="/media/old/Photos")
    index(library, root)
    photo = photo_at(library, first)
    assert (photo.title, photo.taken, photo.favourite) == ("Surf", listed.taken, True)
    assert photo.keywords == ("Cornwall", "Holidays") and names_at(library, first) == ["Ann"]
    assert library.search.find("Bob").ids == [photo.id]
    assert photo_at(library, second).taken is None  # digiKam has only its file's time
    assert not photo_at(library, stranger).title

    shutil.rmtree(root / "Database")
    (root / "Ours").rename(root / "Renamed")
    index(library)
    library.upkeep.read_again()
    index(library)
    assert photo_at(library, root / "Renamed/1990/a.jpg").title == "Surf"


def test_a_collection_that_is_not_in_the_library_is_named_and_read_once_it_is(library, tmp_path):
    path = write_scenery(tmp_path / "Album/a.jpg", 1)
    write_digikam(database := tmp_path / "db/digikam4.db", [Listed("a.jpg", favourite=True)], "/mnt/Album")
    index(library, database)
    assert "Album" in library.browse.problems()[0].reason
    index(library, path.parent)
    assert photo_at(library, path).favourite and not library.browse.problems()
