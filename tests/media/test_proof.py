import random
import shutil

import pytest

from famgui.media.proof import holder_of
from tests.support.exiftool import exiftool
from tests.support.layered import with_sound, write_clip, write_pages
from tests.support.pictures import dng_bytes, picture_bytes


def tagged(path):
    copy = shutil.copyfile(path, path.with_stem("tagged"))
    exiftool("-overwrite_original", "-XMP:Subject=lake", copy)
    return copy


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "gif", "heic", "avif", "mp4"])
def test_tags_do_not_count_but_anything_appended_does(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    if suffix in ("heic", "avif"):
        path.write_bytes(picture_bytes(suffix))
    else:
        (write_clip if suffix == "mp4" else write_pages)(path, 1)
    copy = tagged(path)
    assert (holder_of(path, [copy]), holder_of(copy, [path])) == (copy, path)

    longer = tmp_path / f"longer.{suffix}"
    longer.write_bytes(path.read_bytes() + random.Random(0).randbytes(200_000 if suffix == "tif" else 100))
    assert holder_of(longer, [path, copy]) is None


@pytest.mark.parametrize("suffix", ["tif", "gif", "png", "webp", "mpo"])
def test_later_pages_and_frames_count(tmp_path, suffix):
    one, other = (write_pages(tmp_path / f"{last}.{suffix}", 1, 2, last) for last in (3, 4))
    first = write_pages(tmp_path / f"first.{suffix}", 1)
    assert holder_of(one, [other, first]) is None
    assert holder_of(one, [other, copy := tagged(one)]) == copy


def test_a_motion_photo_holds_its_still_and_not_the_reverse(tmp_path):
    still, motion = write_pages(tmp_path / "still.jpg", 1), tmp_path / "motion.jpg"
    motion.write_bytes(still.read_bytes() + write_clip(tmp_path / "clip.mp4", 1).read_bytes())
    assert (holder_of(still, [motion]), holder_of(motion, [still])) == (motion, None)


def test_all_of_the_sound_counts(tmp_path):
    muted = write_clip(tmp_path / "muted.mp4", 1)
    plain, narrated = (with_sound(muted, tmp_path / f"{late}.mp4", 5, late) for late in (5, 9))
    assert holder_of(plain, [muted, narrated]) is None
    assert holder_of(muted, [plain]) == plain


def test_a_file_that_is_cut_short_or_of_unknown_structure_needs_the_same_bytes(tmp_path):
    whole, cut = write_pages(tmp_path / "whole.jpg", 1), tmp_path / "cut.jpg"
    cut.write_bytes(whole.read_bytes()[:-20])
    assert holder_of(whole, [cut]) is None
    for name, data in {"a.dng": dng_bytes(), "a.mp4": b"no video", "a.wav": b"RIFF"}.items():
        files = [tmp_path / f"{number}{name}" for number in range(3)]
        for path, content in zip(files, (data, data + b"!", data), strict=True):
            path.write_bytes(content)
        assert holder_of(files[0], files[1:]) == files[2]


def test_only_a_real_file_that_stays_is_a_holder(tmp_path):
    path, on_card, binned = (
        write_pages(tmp_path / folder / "a.jpg", 1) for folder in ("photos", "card", ".Trash-1000")
    )
    (link := tmp_path / "link.jpg").symlink_to(on_card)
    (tmp_path / "camera").symlink_to(on_card.parent)
    (tmp_path / "again").symlink_to(path.parent)
    assert holder_of(path, [path, tmp_path / "again/a.jpg", link, binned, tmp_path / "gone.jpg"]) is None
    assert holder_of(path, [on_card, tmp_path / "camera/a.jpg"], leaving=[on_card.parent]) is None
    assert holder_of(path, [on_card]) == on_card
