import io
import json
from datetime import datetime

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from famgui.domain.box import Box
from famgui.domain.exports import ExportTag
from famgui.domain.roles import Role
from famgui.media import jpeg
from famgui.media.withheld import Withheld
from tests.support.pictures import (
    FACE,
    FULL_XMP,
    PICASA,
    TAKEOUT,
    bag,
    exiftool,
    opened,
    picture_bytes,
    read,
    red_box,
    scene,
    stored_scene,
    xmp,
)

SUFFIXES = ["jpg", "png", "webp", "tif", "heic", "avif", "dng"]


def tags_by_exiftool(*paths):
    return json.loads(exiftool("-json", "-struct", "-n", *paths))


def with_xmp(suffix, packet, **options):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", packet.decode())
    ways = {"png": {"pnginfo": chunks}, "tif": {"tiffinfo": {700: packet}}}
    return picture_bytes(suffix, **ways.get(suffix, {"xmp": packet}), **options)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_exiftool_finds_the_face_in_all_eight_orientations(item, export, out, suffix):
    items = [item(f"{way}.{suffix}", picture_bytes(suffix, way)) for way in range(1, 9)]
    assert export(*items).written == 8
    holders = [out / each.relative for each in items]
    for orientation, (each, found) in enumerate(zip(items, tags_by_exiftool(*holders), strict=True), 1):
        stored = stored_scene(orientation)
        [region], size = found["RegionInfo"]["RegionList"], found["RegionInfo"]["AppliedToDimensions"]
        face = red_box(stored)
        assert [region["Area"][field] for field in "XYWH"] == pytest.approx([*face.centre, *face[2:]])
        assert (region["Name"], region["Type"], size["W"], size["H"]) == ("Ann", "Face", *stored.size)
        assert (found["PersonInImage"], found["Subject"]) == (["Ann"], ["Ann", "Mother"])
        assert found["HierarchicalSubject"] == ["People|Ann", "Family roles|Mother"]
        assert "Warning" not in found
        copy = out / each.relative
        assert read(copy)[0].names[0].box == pytest.approx(FACE)
        assert np.array_equal(opened(copy).pixels(500), opened(each.source).pixels(500))


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif"])
@pytest.mark.parametrize("exif", [{}, {"orientation": 1}, {"taken": "2019:05:17 10:00:00"}])
def test_a_scan_that_was_set_upright_goes_out_upright(item, export, out, suffix, exif):
    scans = [
        item(
            f"{turns}.{suffix}",
            picture_bytes(suffix, image=scene().rotate(90 * turns, expand=True), **exif),
            turns=turns,
        )
        for turns in (1, 2, 3)
    ]
    export(*scans)
    copies = [out / scan.relative for scan in scans]
    for scan, copy in zip(scans, copies, strict=True):
        assert read(copy)[0].names[0].box == pytest.approx(FACE)
        assert read(copy)[0].taken == read(scan.source)[0].taken
        assert np.array_equal(
            opened(copy).pixels(500), np.rot90(opened(scan.source).pixels(500), -scan.turns)
        )
    found = tags_by_exiftool(*copies)
    assert [(each["Orientation"], each.get("Warning")) for each in found] == [(6, None), (3, None), (8, None)]


def test_only_named_people_get_a_region_and_any_name_survives(item, export, out):
    name = "<b>O'Neil & 花子</b> a/b|c"
    export(
        item(
            tags=(
                ExportTag("", Role.CHILD, Box(0.6, 0.6, 0.2, 0.2)),
                ExportTag(name, None, FACE),
                ExportTag("Di"),
            )
        )
    )
    [found] = tags_by_exiftool(out / "a.jpg")
    assert [region["Name"] for region in found["RegionInfo"]["RegionList"]] == [name]
    assert found["Subject"] == [name, "Di", "Child"]
    assert [path.count("|") for path in found["HierarchicalSubject"]] == [1, 1, 1]
    assert [path.count("/") for path in found["TagsList"]] == [1, 1, 1]


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "heic", "avif"])
def test_former_names_are_replaced_and_other_metadata_stays(item, export, out, suffix):
    original = item(f"a.{suffix}", with_xmp(suffix, FULL_XMP))
    export(original)
    before, (after, warnings) = read(original.source)[0], read(out / original.relative)
    assert ([tag.name for tag in after.names], warnings) == (["Ann"], [])
    assert set(after.keywords) == {"beach", "Oslo", "Ann", "Mother"}
    assert (after.taken, after.caption, after.rating, after.position) == (
        before.taken,
        "Bob swims",
        4,
        before.position,
    )
    assert any(b"Rex" in path.read_bytes() for path in out.iterdir())


def test_a_former_name_also_leaves_the_older_kinds_of_keyword(item, export, out):
    original = item(data=with_xmp("jpg", FULL_XMP))
    exiftool("-IPTC:Keywords=Bob", "-IPTC:Keywords=Bobsleigh", "-XPKeywords=sea;Bob;sun", original.source)
    export(original)
    assert set(read(out / "a.jpg")[0].keywords) == {
        "beach",
        "Oslo",
        "Ann",
        "Mother",
        "Bobsleigh",
        "sea",
        "sun",
    }


def test_a_corrected_role_replaces_that_of_an_earlier_export(item, export, out, tmp_path):
    export(item(), dest=tmp_path / "first")
    export(item(data=(tmp_path / "first/a.jpg").read_bytes(), tags=(ExportTag("Ann", Role.FRIEND, FACE),)))
    assert read(out / "a.jpg")[0].keywords == ("Ann", "Friend")


def test_a_motion_photo_keeps_its_video_and_the_marks_that_phones_look_for(item, export, out):
    video = b"\0\0\0\x18ftypmp42" + np.random.default_rng(0).bytes(600_000)
    marks = f'GCamera:MicroVideo="1" GCamera:MicroVideoOffset="{len(video)}"'
    data = picture_bytes(xmp=xmp(attributes=marks)) + video
    export(item(data=data))
    copy = (out / "a.jpg").read_bytes()
    assert copy.endswith(data[jpeg.read_header(data).end :])
    assert marks.encode() in copy


@pytest.mark.parametrize("suffix", ["mpo", "tif", "png", "webp"])
def test_further_pictures_in_the_file_stay(item, export, out, suffix):
    more = [Image.new("RGB", scene().size, (0, 50 * shade, 0)) for shade in range(1, 6)][
        : 2 if suffix == "mpo" else 5
    ]
    export(item(f"a.{suffix}", picture_bytes(suffix, save_all=True, append_images=more)))
    with Image.open(out / f"a.{suffix}") as copy:
        copy.seek(len(more))
        assert np.allclose(copy.convert("RGB").getpixel((9, 9)), (0, 50 * len(more), 0), atol=6)


def test_a_heic_with_a_video_keeps_its_layout_and_gets_a_sidecar(item, export, out):
    video = b"\0\0\0\x10mpvdthe film"
    original = item("a.heic", picture_bytes("heic", 6, xmp=FULL_XMP) + video)
    export(original)
    assert (out / "a.heic").stat().st_size == original.source.stat().st_size
    assert (out / "a.heic").read_bytes().endswith(video)
    assert tags_by_exiftool(out / "a.heic.xmp")[0]["PersonInImage"] == ["Ann"]
    assert [(tag.name, tag.box) for tag in read(out / "a.heic")[0].names] == [("Ann", FACE)]


@pytest.mark.parametrize("lossless", [False, True])
def test_a_transparent_webp_stays_transparent(item, export, out, lossless):
    export(item("a.webp", picture_bytes("webp", image=Image.new("RGBA", (9, 9)), lossless=lossless)))
    assert Image.open(io.BytesIO((out / "a.webp").read_bytes())).getpixel((4, 4))[3] == 0


def test_xmp_too_large_for_one_segment_is_extended(item, export, out, tmp_path):
    words = [f"keyword number {number}" for number in range(5000)]
    export(item(beside={"a.xmp": xmp(bag("dc:subject", *words))}), dest=tmp_path / "first")
    export(item("b.jpg", (tmp_path / "first/a.jpg").read_bytes()))
    [found] = tags_by_exiftool("-m", out / "b.jpg")
    assert (found["Subject"], found["PersonInImage"]) == ([*words, "Ann", "Mother"], ["Ann"])
    assert set(read(out / "b.jpg")[0].keywords) > set(words)


@pytest.mark.parametrize("beside", [{"a.jpg.json": TAKEOUT}, {".picasa.ini": PICASA}, {"a.xmp": FULL_XMP}])
def test_what_sidecars_held_moves_into_the_copy(item, export, out, beside):
    before = read(item(beside=beside).source)[0]
    export(item(caption=before.caption, taken=before.taken))
    after = read(out / "a.jpg")[0]
    assert [path.name for path in out.iterdir()] == ["a.jpg"]
    assert (after.taken, after.caption, after.position, after.rating) == (
        before.taken,
        before.caption,
        before.position,
        before.rating,
    )
    assert set(after.keywords) >= set(before.keywords) - {"Bob"}


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic", "avif"])
def test_a_corrected_date_replaces_the_cameras(item, export, out, suffix):
    data = picture_bytes(suffix, taken="2020:01:01 10:00:00")
    export(item(f"a.{suffix}", data, taken=datetime(1975, 6, 7, 8, 9), date_corrected=True))
    assert read(out / f"a.{suffix}")[0].taken == datetime(1975, 6, 7, 8, 9)
    assert tags_by_exiftool(out / f"a.{suffix}")[0]["DateTimeOriginal"].startswith("1975:06:07 08:09")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_withheld_name_is_nowhere_in_what_goes_out(item, export, out, suffix):
    name = "Zoë Quill"
    packet = FULL_XMP.replace(b"Bob", name.encode())
    original = item(
        f"a.{suffix}", beside={"a.xmp": packet}, caption=f"{name} swims", withheld=frozenset({name})
    )
    fields = [
        "XMP:Subject",
        "XMP:PersonInImage",
        "XMP-mediapro:People",
        "RegionName",
        "XPKeywords",
        "Comment",
    ]
    fields += [
        "IPTC:Keywords",
        "IPTC:Caption-Abstract",
        "EXIF:ImageDescription",
        "EXIF:UserComment",
        "EXIF:Artist",
    ]
    exiftool(
        "-m",
        "-overwrite_original",
        *(f"-{field}={name}" for field in fields),
        "-Make=Kept",
        "-IPTCDigest=new",
        original.source,
    )

    assert export(original).skipped == ()
    for path in out.iterdir():
        assert not any(
            "Quill".encode(each) in path.read_bytes() for each in ("utf-8", "utf-16-le", "utf-16-be")
        )
    listed = exiftool("-a", "-u", "-ext", "*", out)
    assert b"Quill" not in listed
    assert b"Kept" in listed
    assert suffix != "jpg" or b"IPTCDigest is not current" not in listed
    assert read(out / original.relative)[0].caption == "… swims"
    assert red_box(opened(out / original.relative).pixels(500)).overlap(FACE) > 0.85


@pytest.mark.parametrize("suffix", ["jpg", "heic"])
def test_damaged_xmp_cannot_carry_a_withheld_name_out(item, export, out, suffix):
    data = picture_bytes(suffix, xmp=FULL_XMP.replace(b"beach", b"sand & sea"))
    export(item(f"a.{suffix}", data, withheld=frozenset({"Bob"})))
    assert b"Bob" not in (out / f"a.{suffix}").read_bytes()


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("ANN and Annie", "… and Annie"),
        ("Ann Lee with Ann’s dog", "Ann Lee with …’s dog"),
        ("Zoe\u0308 O’Neil", "…"),
        ("太郎と花子", "太郎と…"),
    ],
)
def test_names_are_withheld_as_whole_words(text, left):
    assert Withheld({"Ann", "Zoë O'Neil", "花子"}, allowed=["Ann Lee"]).cut_from(text) == left
