"""Crops, Enhance and prints as they leave the library, with ExifTool as the judge."""

import json

import numpy as np
import pytest
from PIL import Image

from famgui.domain.box import Box
from famgui.library.library import Library
from tests.support.exiftool import exiftool
from tests.support.layered import page
from tests.support.pictures import FACE, TO_STORED, bag, mwg, picture_bytes, red_box, region, scene, xmp

SIZE = (480, 320)
GONE = Box(0.8, 0.6, 0.15, 0.25)
CROP = (0.05, 0.1, 0.6, 0.7, "--angle", 7)


def tagged(path, orientation=1):
    """Annabelle is the red patch, and Bobsworth a green one."""
    image = scene(SIZE)
    image.paste((10, 240, 10), (384, 192, 456, 272))
    image.paste((orientation * 20,) * 3, (0, 0, 12, 12))
    regions = (
        region("Annabelle", FACE.stored(orientation)),
        region("Bobsworth Quill", GONE.stored(orientation)),
    )
    caption = '<dc:description><rdf:Alt><rdf:li xml:lang="x-default">Bobsworth swims</rdf:li></rdf:Alt>'
    packet = xmp(mwg(*regions) + bag("dc:subject", "beach", "Bobsworth") + caption + "</dc:description>")
    image = image.transpose(TO_STORED[orientation]) if orientation in TO_STORED else image
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(picture_bytes("jpg", orientation, image=image, xmp=packet, quality=95))
    return path


def regions(path):
    found = json.loads(exiftool("-json", "-struct", "-n", "-RegionInfo", "-Orientation", path))[0]
    boxes = {}
    for each in found["RegionInfo"]["RegionList"]:
        x, y, width, height = (float(each["Area"][key]) for key in "XYWH")
        boxes[each["Name"]] = Box(x - width / 2, y - height / 2, width, height).upright(
            found.get("Orientation", 1)
        )
    return boxes


def has_green(path):
    pixels = np.asarray(Image.open(path).convert("RGB")).astype(int)
    return (pixels[..., 1] > pixels[..., 2] + 100).any()


def test_face_boxes_follow_a_crop_and_an_angle_in_every_orientation(famgui, tmp_path, out):
    paths = [tagged(tmp_path / f"Photos/{orientation}.jpg", orientation) for orientation in range(1, 9)]
    famgui("index", tmp_path / "Photos")
    with Library(tmp_path / "library") as library:
        ids = [library.browse.photo_at(path) for path in paths]
        if any(photo.versions > 1 for photo in library.browse.photos(ids).values()):
            library.correct.unstack(ids)
        for number, photo in enumerate(ids):
            library.correct.crop(photo, Box(*CROP[:4]), 7 if number % 2 else -7)
            library.correct.rotate([photo], number // 2)
        shown = library.browse.photos(ids)
    famgui("export", out)
    for path, photo in zip(paths, ids, strict=True):
        boxes, copy = regions(out / path.name), Image.open(out / path.name)
        assert list(boxes) == ["Annabelle"]
        assert copy.size == (shown[photo].width, shown[photo].height)
        assert boxes["Annabelle"].centre == pytest.approx(red_box(copy).centre, abs=0.006)
        assert boxes["Annabelle"].overlap(red_box(copy)) > 0.75  # the tilted patch has larger bounds


@pytest.mark.parametrize("format_", ["copies", "web", "csv", "json"])
def test_nothing_of_what_was_cropped_away_goes_out(famgui, tmp_path, out, format_):
    path = tagged(tmp_path / "Photos/Bobsworth's day/Annabelle and Bobsworth.jpg")
    Image.open(path).resize((160, 107)).save(small := tmp_path / "small.jpg")
    exiftool("-overwrite_original", f"-ThumbnailImage<={small}", "-ImageDescription=Bobsworth swims", path)
    path.write_bytes(path.read_bytes() + b"a motion clip")
    famgui("index", tmp_path / "Photos")
    famgui("export", out, "--format", format_)  # an earlier export is brought up to date
    famgui("crop", path, *CROP)
    famgui("export", out, "--format", format_)
    files = [file for file in out.rglob("*") if file.is_file()]
    data = b"".join(file.read_bytes() + str(file.relative_to(out)).encode() for file in files)
    assert b"Annabelle" in data
    assert not any(word in data for word in (b"Bobsworth", b"Quill", b"a motion clip"))
    for picture in (file for file in files if file.suffix == ".jpg"):
        assert not has_green(picture)
        assert picture.read_bytes().count(b"\xff\xd8\xff") == 1


def test_a_web_albums_tree_leaves_out_who_was_cropped_away(famgui, tmp_path, out):
    path = tagged(tmp_path / "Photos/a.jpg")
    child = xmp(mwg(region("Cecily", FACE)))
    path.with_name("b.jpg").write_bytes(picture_bytes("jpg", 1, image=page(1, SIZE), xmp=child))
    famgui("index", tmp_path / "Photos")
    famgui("tie", "Bobsworth Quill", "partner", "Annabelle")
    famgui("tie", "Bobsworth Quill", "parent", "Cecily")
    famgui("crop", path, *CROP)
    famgui("export", out, "--format", "web")
    assert "Cecily" in (text := (out / "index.html").read_text(encoding="utf-8"))
    assert "Bobsworth" not in text


def test_a_complete_export_and_a_sidecar_keep_the_whole_original(famgui, tmp_path, out, listed):
    path = tagged(tmp_path / "Photos/a.jpg", 6)
    famgui("index", tmp_path / "Photos")
    famgui("crop", path, *CROP)
    famgui("export", out, "--complete")
    assert listed(out) == ["a-edited.jpg", "a.jpg", "famgui-family.json"]
    assert has_green(out / "a.jpg")
    assert regions(out / "a.jpg")["Bobsworth Quill"] == pytest.approx(GONE, abs=0.001)
    assert not has_green(out / "a-edited.jpg")
    assert b"Bobsworth" not in (out / "a-edited.jpg").read_bytes()

    famgui("name", "Annabelle", "Anna")
    famgui("sidecars", "on")
    (sidecar,) = path.parent.glob("*.xmp")
    boxes = {name: box.upright(6) for name, box in regions(sidecar).items()}
    assert boxes == {
        "Anna": pytest.approx(FACE, abs=0.001),
        "Bobsworth Quill": pytest.approx(GONE, abs=0.001),
    }


def test_other_programs_are_handed_the_edited_picture(famgui, tmp_path):
    path = tagged(tmp_path / "Photos/Bobsworth.jpg")
    famgui("index", tmp_path / "Photos")
    with Library(tmp_path / "library") as library:
        photo = library.browse.photo_at(path)
        assert library.exports.files_to_hand_over([photo]) == [path]
        library.correct.crop(photo, Box(*CROP[:4]))
        (copy,) = library.exports.files_to_hand_over([photo])
        assert "Bobsworth" not in str(copy)
        assert not has_green(copy)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ((0.5, 0, 0.8, 1), "inside the picture"),
        ((10, 10, 300, 200), "fractions"),
        ((0, 0, "nan", 1), "inside the picture"),
        ((0.2, 0.2, 0, 0.5), "at least 16 pixels"),
        ((0, 0, 1, 1, "--angle", 90), "between -45 and 45"),
        ((0, 0, 1, 1, "--angle", "nan"), "between -45 and 45"),
    ],
)
def test_a_crop_that_cannot_be_is_refused(famgui, tmp_path, arguments, reason):
    path = tagged(tmp_path / "Photos/a.jpg")
    famgui("index", tmp_path / "Photos")
    famgui("crop", path, *arguments, status=1)
    assert reason in famgui.errors
    assert famgui("photos", "--json")[0]["crop"] is None
