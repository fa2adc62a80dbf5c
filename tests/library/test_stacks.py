from datetime import datetime

import pytest
from PIL import Image, ImageEnhance, ImageOps

from famgui.catalog import assignments
from tests.support.libraries import write_scenery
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


def photo_at(library, path):
    photo = library.browse.photo_at(path)
    return library.browse.photos([photo])[photo]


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


def test_a_turned_photo_stays_upright_when_a_better_version_comes(library, save, tmp_path):
    view = Image.open(write_scenery(tmp_path / "view.jpg", 0))
    small = save(ImageOps.scale(view, 0.7).rotate(180), "mail.jpg")
    index(library, small.parent, models="builtin")
    library.correct.rotate([library.browse.photo_at(small)], 2)
    large = save(view.rotate(90, expand=True), "scan.jpg")
    index(library, models="builtin")
    best = photo_at(library, large)
    assert (photo_at(library, small).stack, best.turns) == (best.id, 1)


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
    assert len(timeline.ids) == 6  # the copy passes for several frames, so it joins none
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


def test_guesses_reach_versions_without_a_pass_over_every_face(family):
    with family.catalog.writing() as db:
        db.set_trace_callback((statements := []).append)
        assignments.copy_guesses_to_versions(db)
        db.set_trace_callback(None)
        plan = [step for *_, step in db.execute(f"EXPLAIN QUERY PLAN {statements[0]}")]
    assert not [step for step in plan if step.startswith("SCAN assignments")]
