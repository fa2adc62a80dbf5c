import shutil
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image, ImageEnhance, ImageOps

from famgui.catalog import assignments
from famgui.library import duplicates
from famgui.library.duplicates import Duplicates
from tests.support.pictures import xmp
from tests.support.scans import faces_at, index, names_at

NOON = "2012:01:01 12:00:00"


@pytest.fixture
def shot(portraits):
    return Image.open(portraits["astronaut"]).convert("RGB")


@pytest.fixture
def save(tmp_path):
    def write(picture, name, taken=None, camera=None, **options):
        exif, path = Image.Exif(), tmp_path / "Photos" / name
        exif.get_ifd(0x8769).update({0x9003: taken} if taken else {})
        exif.update({0x0110: camera} if camera else {})
        path.parent.mkdir(parents=True, exist_ok=True)
        picture.save(path, quality=90, exif=exif, **options)
        return path

    return write


@pytest.fixture
def bin_folder(tmp_path, monkeypatch):
    """The system's bin is the user's own, and no place for a test."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setattr(duplicates, "send2trash", lambda path: path.rename(folder / path.name))
    return folder


def photo_at(library, path):
    photo = library.browse.photo_at(path)
    return library.browse.photos([photo])[photo]


def names_in(folder):
    return sorted(path.name for path in folder.rglob("*.*"))


def test_one_shot_in_three_versions_counts_once(library, shot, save):
    paths = [
        save(ImageOps.scale(shot, 0.8), "IMG-20200102-WA0001.jpg"),
        save(ImageEnhance.Contrast(shot).enhance(1.2), "IMG_7-edited.jpg", NOON),
        original := save(shot, "IMG_7.jpg", NOON),
    ]
    index(library, original.parent)
    assert {photo_at(library, path).stack for path in paths} == {library.browse.photo_at(original)}
    assert library.browse.photo_count() == 1
    assert all(person.photos <= 1 for person in library.browse.people())
    assert photo_at(library, paths[0]).taken == datetime(2012, 1, 1, 12)


def test_a_later_and_better_version_takes_over_with_the_corrections(library, shot, save):
    small = save(shot.crop((80, 0, 450, 400)).rotate(90, expand=True), "mail.jpg")
    index(library, small.parent)
    library.correct.caption([library.browse.photo_at(small)], "In orange")
    library.correct.assign_name([faces_at(library, small)[0].id], "Eileen")
    original, framed = save(shot, "a.jpg"), save(ImageOps.expand(shot, 40, "white"), "b.jpg")
    index(library)
    assert photo_at(library, framed).stack == photo_at(library, original).id
    assert (photo_at(library, original).caption, names_at(library, original)) == ("In orange", ["Eileen"])


def test_a_burst_is_folded_and_not_stacked_even_through_an_undated_copy(library, shot, save, portraits):
    seconds = (0, 0, 1, 30)
    frames = [
        save(
            ImageEnhance.Brightness(shot).enhance(1 + n / 50),
            f"IMG_{n}.jpg",
            f"{NOON[:-2]}{second:02}",
            "Cam",
        )
        for n, second in enumerate(seconds)
    ]
    save(ImageOps.scale(shot, 0.7), "copy.jpg")
    save(Image.open(portraits["grace_hopper"]), "IMG_9.jpg", f"{NOON[:-2]}02", "Cam")
    index(library, frames[0].parent)
    timeline = library.search.find("")
    assert len(timeline.ids) == 5
    assert set(timeline.bursts) == {library.browse.photo_at(path) for path in frames[:3]}
    assert len(set(timeline.bursts.values())) == 1


def test_two_pages_that_share_one_small_picture_are_not_stacked(library, shot, save, portraits):
    small, other = shot.resize((150, 150)), Image.open(portraits["grace_hopper"]).resize((150, 150))
    for name, pictures in {"a.jpg": (other, small), "b.jpg": (small,)}.items():
        page = Image.new("RGB", (900, 500), "grey")
        for number, picture in enumerate(pictures):
            page.paste(picture, (50 + 250 * number, 40))
        path = save(page, name)
    index(library, path.parent)
    assert library.browse.photo_count() == 2


def test_keeping_the_best_bins_the_rest_and_loses_nothing_that_they_stated(library, shot, save, bin_folder):
    best = save(shot, "a.jpg")
    shutil.copy(best, best.with_name("a - Copy.jpg"))
    save(
        ImageOps.scale(shot, 0.4),
        "Mail/b.jpg",
        NOON,
        xmp=xmp(attributes='dc:description="Hi" dc:subject="space"'),
    )
    index(library, best.parent)
    [found] = Duplicates(library.catalog).sets()
    assert [(copy.path.name, copy.is_spare) for copy in found.copies] == [
        ("a.jpg", False),
        ("a - Copy.jpg", True),
        ("b.jpg", True),
    ]
    assert [len(each.copies) for each in Duplicates(library.catalog).sets(exact=True)] == [2]
    assert Duplicates(library.catalog).keep_best([found]).files == 2
    index(library)
    assert (names_in(best.parent), names_in(bin_folder)) == (["a.jpg"], ["a - Copy.jpg", "b.jpg"])
    kept = photo_at(library, best)
    assert (kept.taken, kept.caption, kept.keywords) == (datetime(2012, 1, 1, 12), "Hi", ("space",))
    assert Duplicates(library.catalog).sets() == []


@pytest.mark.parametrize(
    "change",
    [
        lambda best, spare: best.unlink(),
        lambda best, spare: best.write_bytes(b"damaged"),
        lambda best, spare: spare.write_bytes(b"another picture"),
        lambda best, spare: (best.unlink(), best.symlink_to(spare)),
    ],
    ids=["best deleted", "best overwritten", "spare overwritten", "best is a link to the spare"],
)
def test_the_last_copy_never_goes_to_the_bin(library, shot, save, bin_folder, change):
    best = save(shot, "a.jpg")
    spare = Path(shutil.copy2(best, best.with_name("b.jpg")))
    index(library, best.parent)
    sets = Duplicates(library.catalog).sets()
    change(best, spare)
    assert [path for path, _why in Duplicates(library.catalog).keep_best(sets).problems] == [spare]
    assert names_in(bin_folder) == []


def test_files_of_apple_photos_are_never_spare_and_the_user_may_prefer_a_copy(library, shot, save):
    first, second = save(shot, "a.jpg"), save(shot, "b.jpg")
    save(shot, "Photos.photoslibrary/originals/c.jpg")
    index(library, first.parent)
    for preferred, spare in ((set(), second), ({second}, first)):
        [found] = Duplicates(library.catalog).sets(preferred=preferred)
        assert [copy.path for copy in found.spares] == [spare]


def test_guesses_reach_versions_without_a_pass_over_every_face(family):
    with family.catalog.writing() as db:
        db.set_trace_callback((statements := []).append)
        assignments.copy_guesses_to_versions(db)
        db.set_trace_callback(None)
        plan = [step for *_, step in db.execute(f"EXPLAIN QUERY PLAN {statements[0]}")]
    assert not [step for step in plan if step.startswith("SCAN assignments")]
