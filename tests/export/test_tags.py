import io
import json
import subprocess
from datetime import datetime

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from famgui.domain.box import Box
from famgui.domain.dates import Precision
from famgui.domain.exports import ExportTag
from famgui.domain.roles import Role
from famgui.media import jpeg
from tests.support.exiftool import exiftool
from tests.support.pictures import (
    FACE,
    FULL_XMP,
    PICASA,
    TAKEOUT,
    bag,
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


@pytest.mark.parametrize(("suffix", "complete"), [(each, each == "dng") for each in SUFFIXES])
def test_exiftool_finds_the_face_in_all_eight_orientations(item, export, out, suffix, complete):
    items = [item(f"{way}.{suffix}", picture_bytes(suffix, way)) for way in range(1, 9)]
    assert export(*items, complete=complete).written == 8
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
@pytest.mark.parametrize(("exif", "complete"), [({}, False), ({"taken": "2019:05:17 10:00:00"}, True)])
def test_a_scan_that_was_set_upright_goes_out_upright(item, export, out, suffix, exif, complete):
    scans = [
        item(
            f"{turns}.{suffix}",
            picture_bytes(suffix, image=scene().rotate(90 * turns, expand=True), **exif),
            turns=turns,
        )
        for turns in (1, 2, 3)
    ]
    export(*scans, complete=complete)
    copies = [out / scan.relative for scan in scans]
    for scan, copy in zip(scans, copies, strict=True):
        assert read(copy)[0].names[0].box == pytest.approx(FACE)
        assert read(copy)[0].taken == read(scan.source)[0].taken
        assert np.array_equal(
            opened(copy).pixels(500), np.rot90(opened(scan.source).pixels(500), -scan.turns)
        )
    found = tags_by_exiftool(*copies)
    assert [(each["Orientation"], each.get("Warning")) for each in found] == [(6, None), (3, None), (8, None)]


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize("suffix", ["heic", "avif"])
def test_a_rotated_heic_goes_out_rotated_with_the_same_pixels(item, export, out, suffix, complete):
    cases = [(1, 1), (6, 1), (8, 1), (2, 3), (5, 2), (7, 1)]
    turned = [
        item(
            f"{way}.{suffix}",
            picture_bytes(suffix, way),
            turns=turns,
            tags=(ExportTag("Ann", None, FACE.turned(turns)),),
        )
        for way, turns in cases
    ]
    export(*turned, complete=complete)
    for each in turned:
        expected = np.rot90(opened(each.source).pixels(500), -each.turns)
        assert np.abs(opened(out / each.relative).pixels(500).astype(int) - expected).mean() < 1
        assert read(out / each.relative)[0].names[0].box == pytest.approx(FACE.turned(each.turns))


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
    export(original, complete=True)
    before, (after, warnings) = read(original.source)[0], read(out / original.relative)
    assert ([tag.name for tag in after.names], warnings) == (["Ann"], [])
    assert set(after.keywords) == {"beach", "Places", "Oslo", "Ann"}
    assert (after.taken, after.caption, after.rating, after.position) == (
        before.taken,
        "Bob swims",
        4,
        before.position,
    )
    assert b"Rex" not in (out / original.relative).read_bytes()


@pytest.mark.parametrize("complete", [False, True])
def test_every_reader_finds_the_earlier_keywords_and_no_former_name(item, export, out, complete):
    older = "-IPTC:Keywords=Bob", "-IPTC:Keywords=Bobsleigh", "-XPKeywords=sea;Bob;Østen"
    export(
        item(data=with_xmp("jpg", FULL_XMP), prepare=lambda path: exiftool(*older, path)), complete=complete
    )
    expected = {"beach", "Oslo", "Ann", "Mother", "Bobsleigh", "sea", "Østen"}
    [found], [preferred] = (
        tags_by_exiftool(out / "a.jpg"),
        json.loads(subprocess.check_output(["exiftool", "-json", "-use", "MWG", out / "a.jpg"])),
    )
    assert set(preferred["Keywords"]) == set(found["Subject"]) == expected
    assert {path.rpartition("/")[2] for path in found["TagsList"]} == expected
    assert {path.rpartition("|")[2] for path in found["HierarchicalSubject"]} == expected
    assert "Places/Oslo" in found["TagsList"]
    assert "Warning" not in found


def test_a_corrected_role_replaces_that_of_an_earlier_export(item, export, out, tmp_path):
    export(item(), dest=tmp_path / "first")
    export(item(data=(tmp_path / "first/a.jpg").read_bytes(), tags=(ExportTag("Ann", Role.FRIEND, FACE),)))
    written = (out / "a.jpg").read_bytes()
    assert b"Family roles|Friend" in written and b"Mother" not in written


def test_a_complete_motion_photo_keeps_its_video_and_the_marks_that_phones_look_for(item, export, out):
    video = b"\0\0\0\x18ftypmp42" + np.random.default_rng(0).bytes(600_000)
    marks = f'GCamera:MicroVideo="1" GCamera:MicroVideoOffset="{len(video)}"'
    data = picture_bytes(xmp=xmp(attributes=marks)) + video
    export(item(data=data), complete=True)
    copy = (out / "a.jpg").read_bytes()
    assert copy.endswith(data[jpeg.read_header(data).end :])
    assert marks.encode() in copy


@pytest.mark.parametrize("suffix", ["mpo", "tif", "png", "webp"])
def test_further_pages_and_frames_stay(item, export, out, suffix):
    more = [Image.new("RGB", scene().size, (0, 50 * shade, 0)) for shade in range(1, 6)][
        : 2 if suffix == "mpo" else 5
    ]
    export(
        item(f"a.{suffix}", picture_bytes(suffix, save_all=True, append_images=more)),
        complete=suffix == "mpo",
    )
    with Image.open(out / f"a.{suffix}") as copy:
        copy.seek(len(more))
        assert np.allclose(copy.convert("RGB").getpixel((9, 9)), (0, 50 * len(more), 0), atol=6)


def test_a_complete_heic_with_a_video_keeps_its_layout_and_gets_a_sidecar(item, export, out):
    video = b"\0\0\0\x10mpvdthe film"
    original = item("a.heic", picture_bytes("heic", 6, xmp=FULL_XMP) + video)
    export(original, complete=True)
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
def test_what_sidecars_held_moves_into_the_copy(item, export, listed, out, beside):
    original = item(beside=beside)
    before = read(original.source)[0]
    export(original, complete=True)
    after = read(out / "a.jpg")[0]
    assert listed(out) == ["a.jpg"]
    assert (after.taken, after.caption, after.position, after.rating) == (
        before.taken,
        before.caption,
        before.position,
        before.rating,
    )
    assert set(after.keywords) >= set(before.keywords) - {"Bob"}


def stamp_every_date(path):
    fields = [
        "AllDates",
        "XMP:DateCreated",
        "XMP:CreateDate",
        "XMP:DateTimeDigitized",
        "XMP-exif:DateTimeOriginal",
    ]
    fields += [
        "IPTC:DateCreated",
        "IPTC:TimeCreated",
        "IPTC:DigitalCreationDate",
        "GPSDateStamp",
        "PNG:CreationTime",
    ]
    fractions = ["-SubSecTimeOriginal=777", "-SubSecTimeDigitized=777", "-OffsetTimeOriginal=+09:00"]
    exiftool(
        "-m", "-overwrite_original", *(f"-{field}=2020:01:02 10:11:12" for field in fields), *fractions, path
    )


def dates_in(folder):
    found = tags_by_exiftool(
        "-a", "-G1", "-time:all", "--File:all", "--ICC_Profile:all", *folder.glob("[!.]*")
    )
    return {name: str(value) for file in found for name, value in file.items() if name != "SourceFile"}


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_corrected_date_reaches_every_date_field(item, export, out, suffix, complete):
    taken = datetime(1975, 6, 7, 8, 9)
    export(item(f"a.{suffix}", prepare=stamp_every_date, taken=taken, date_corrected=True), complete=complete)
    dates = dates_in(out)
    assert dates["ExifIFD:DateTimeOriginal"] == dates["XMP-photoshop:DateCreated"] == "1975:06:07 08:09:00"
    assert set(dates.values()) <= {"1975:06:07 08:09:00", "1975:06:07", "08:09:00"}


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize(
    ("taken", "precision", "expected"),
    [
        (datetime(1985, 7, 2, 12), Precision.YEAR, {"1985"}),
        (datetime(1985, 6, 16), Precision.MONTH, {"1985:06"}),
        (datetime(1985, 7, 16), Precision.SEASON, {"1985", "1985-22"}),
        (datetime(1985, 7, 2, 12), Precision.ABOUT, {"1985", "1985~"}),
        (None, Precision.SECOND, {"XXXX"}),
    ],
)
def test_a_vague_date_goes_out_vague_and_a_rejected_one_not_at_all(
    item, export, out, taken, precision, expected, complete
):
    original = item(prepare=stamp_every_date, taken=taken, precision=precision, date_corrected=True)
    export(original, complete=complete)
    assert set(dates_in(out).values()) == expected


def test_a_rejected_date_does_not_go_out_in_the_files_name(item, export, listed, out):
    export(item("IMG_20190302_101010.jpg", taken=None, date_corrected=True))
    assert listed(out) == ["Photo 1.jpg"]


def test_the_cameras_date_keeps_its_zone_and_fraction(item, export, out):
    export(item(prepare=stamp_every_date))
    assert dates_in(out)["Composite:SubSecDateTimeOriginal"] == "2020:01:02 10:11:12.777+09:00"


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize("caption", ["Zoë’s day", None])
def test_a_corrected_caption_replaces_the_old_one_everywhere(item, export, out, caption, complete):
    fields = "XMP:Description", "IPTC:Caption-Abstract", "EXIF:ImageDescription"
    original = item(
        prepare=lambda path: exiftool(*(f"-{field}=Outdated" for field in fields), path), caption=caption
    )
    export(original, complete=complete)
    assert b"Outdated" not in (out / "a.jpg").read_bytes()
    assert read(out / "a.jpg")[0].caption == caption


@pytest.mark.parametrize(
    ("name", "options", "expected", "size"),
    [
        ("a.JPG", {"size": 96}, "a.JPG", (96, 64)),
        ("a.png", {"size": 96}, "a.jpg", (96, 64)),
        ("a.png", {"size": 500, "jpeg": True}, "a.png", (192, 128)),
        ("a.heic", {"jpeg": True}, "a.jpg", (192, 128)),
        ("a.dng", {}, "a.jpg", (192, 128)),
    ],
)
def test_a_smaller_or_converted_copy_is_upright_with_its_names_and_date(
    item, export, out, name, options, expected, size
):
    taken = datetime(2019, 5, 17, 10)
    export(item(name, picture_bytes(name[2:].lower(), 6, "2019:05:17 10:00:00"), taken=taken), **options)
    with Image.open(out / expected) as copy:
        assert opened(out / expected).size == size
        assert copy.format == {"jpg": "JPEG", "png": "PNG"}[expected[2:].lower()]
    assert red_box(opened(out / expected).pixels(500)).overlap(FACE) > 0.85
    metadata = read(out / expected)[0]
    assert (metadata.names[0].box, metadata.taken) == (pytest.approx(FACE), taken)
