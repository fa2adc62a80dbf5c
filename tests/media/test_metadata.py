import io
import json
import struct
from datetime import datetime

import pytest
from PIL import Image, ImageOps

from famgui.domain.box import Box
from famgui.media import walk
from famgui.media.glance import glance
from famgui.media.limits import MAX_NAMES, MAX_SIDECAR_BYTES, MAX_XML_ELEMENTS
from famgui.media.regions import checked
from tests.support.exiftool import exiftool
from tests.support.pictures import (
    CONTACTS,
    FACE,
    FULL_XMP,
    PICASA,
    TAKEOUT,
    bag,
    iptc_region,
    microsoft,
    mwg,
    opened,
    picture_bytes,
    read,
    red_box,
    region,
    stored_scene,
    xmp,
)


def names(metadata):
    return {tag.name: tag.box and pytest.approx(tag.box, abs=0.001) for tag in metadata.names}


@pytest.mark.parametrize("name", ["a.jpg", "a.webp", "a.heic", "a.avif"])
def test_all_that_embedded_xmp_holds_is_read(photo, name):
    metadata, warnings = photo(name=name, xmp=FULL_XMP)
    assert names(metadata) == {
        "Ann": FACE,
        "Bob": (0.5, 0.5, 0.25, 0.25),
        "Cy": (0.8, 0.8, 0.1, 0.1),
        "Di": None,
        "Rex": (0.7, 0.1, 0.2, 0.2),
    }
    assert [tag.name for tag in metadata.names if tag.kind.is_animal] == ["Rex"]
    assert (metadata.caption, metadata.rating, warnings) == ("Bob swims", 4, [])
    assert metadata.keywords == ("beach", "Bob", "Oslo", "Places")
    assert metadata.taken == datetime(2019, 5, 17, 14, 3, 22)
    assert metadata.position == pytest.approx((59.90833, -10.75))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("sidecar", ["a.jpg.xmp", "a.XMP"])
def test_a_region_of_the_stored_picture_lands_on_the_upright_face(photo, orientation, sidecar):
    packet = xmp(mwg(region("Ann", red_box(stored_scene(orientation)))))
    assert names(photo({sidecar: packet}, orientation=orientation)[0]) == {"Ann": FACE}


def test_one_face_that_several_tools_marked_counts_once_and_the_sidecar_wins(photo):
    inside = xmp(mwg(region("Ann")) + microsoft("Ann", "0.6, 0.6, 0.2, 0.2"))
    assert names(photo(xmp=inside)[0]) == {"Ann": FACE}
    assert names(photo({"a.xmp": xmp(mwg(region("Anna")))}, xmp=inside)[0]) == {"Anna": FACE}


@pytest.mark.parametrize(
    "body",
    [iptc_region("Ann", "pixel", (24, 32, 48, 32)), microsoft("Ann", "0,125, 0,25, 0,25, 0,25")],
    ids=["pixels", "decimal commas"],
)
def test_other_spellings_of_a_box(photo, body):
    assert names(photo(xmp=xmp(body))[0]) == {"Ann": FACE}


def test_a_box_outside_the_picture_leaves_the_name_and_a_warning(photo):
    metadata, warnings = photo(xmp=xmp(mwg(region("Ann", Box(3, 3, 1, 1)))))
    assert names(metadata) == {"Ann": None}
    assert "outside the picture" in warnings[0]


@pytest.mark.parametrize("charset", ["Latin", "UTF8"])
def test_iptc_and_windows_fields(tmp_path, charset):
    path = tmp_path / "a.jpg"
    path.write_bytes(picture_bytes())
    fields = ("-IPTC:Caption-Abstract=Café", "-IPTC:Keywords=Søren", "-XPKeywords=花;sea")
    fields += ("-IPTC:DateCreated=2001:02:03", "-IPTC:TimeCreated=04:05:06+01:00")
    exiftool("-charset", f"iptc={charset}", *fields, path)
    metadata, _warnings = read(path)
    assert (metadata.caption, metadata.keywords) == ("Café", ("Søren", "花", "sea"))
    assert metadata.taken == datetime(2001, 2, 3, 4, 5, 6)


def test_a_cameras_own_caption_is_none(photo):
    exif = Image.Exif()
    exif[270] = "OLYMPUS DIGITAL CAMERA    "
    assert photo(exif=exif)[0].caption is None


@pytest.mark.parametrize(
    ("name", "sidecar"),
    [
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-bearbeitet(2).jpg", "a.jpg(2).json"),
        ("x" * 30 + ".jpg", "x" * 30 + ".jpg.supplementa.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.supplemental-metadata.json"),
        ("x" * 44 + "-ha.jpg", "x" * 44 + ".j.json"),
        ("😀" * 10 + "x" * 10 + ".jpg", "😀" * 10 + "x" * 10 + ".jpg.supplementa.json"),
        ("x" + "😀" * 23 + ".jpg", "x" + "😀" * 22 + ".json"),
        ("x" * 47 + ".jpg", "x" * 46 + ".json"),
    ],
)
def test_takeout_files_are_paired(photo, name, sidecar):
    metadata, warnings = photo({sidecar: TAKEOUT}, name)
    assert (names(metadata), warnings) == ({"Ann": None, "Béla": None}, [])
    assert (metadata.caption, metadata.position) == ("At the lake", (52.5, -13.25))


def test_json_of_another_photo_or_another_tool_is_not_used(photo):
    assert photo({"a.jpg.json": TAKEOUT}, "a(1).jpg")[0].names == ()
    assert photo({"b.json": b'{"description": "not from Google"}'}, "b.jpg")[0].caption is None


def test_picasa_boxes_are_in_the_stored_frame_and_upright_for_raw(photo):
    metadata, warnings = photo({".picasa.ini": PICASA}, orientation=3)
    assert (names(metadata), warnings) == ({"Béla": (0.625, 0.5, 0.25, 0.25)}, [])
    assert (metadata.caption, metadata.keywords) == ("At the lake", ("lake", "summer"))
    raw = photo({".picasa.ini": PICASA.replace(b"a.jpg", b"a.dng")}, "a.dng", orientation=6)[0]
    assert names(raw) == {"Béla": FACE}


def test_picasa_names_come_from_a_parent_folder_or_the_address_book(photo):
    ini = b"[a.jpg]\r\nfaces=rect64(40004000),1111111111111111;rect64(2000400060008000),3333333333333333"
    metadata, warnings = photo({"trip/Picasa.ini": ini, ".picasa.ini": PICASA}, "trip/a.jpg")
    assert names(metadata) == {"Béla": (0, 0, 0.25, 0.25)}
    assert "contacts.xml" in warnings[0]
    assert names(photo({"contacts.xml": CONTACTS}, "trip/a.jpg")[0])["Cy"] == FACE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("file", "data"), [("a.xmp", FULL_XMP), ("a.json", TAKEOUT), (".picasa.ini", PICASA)]
)
def test_sidecars_that_notepad_saved_read_the_same(photo, file, data, encoding):
    assert photo({file: data.decode().replace("\n", "\r\n").encode(encoding)}) == photo({file: data})


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BAD_SIDECARS = {
    "document type": (
        "a.xmp",
        f'<!DOCTYPE x [<!ENTITY e0 "ha">{LAUGHS}]>'.encode() + xmp(bag("dc:subject", "&e9;")),
    ),
    "not valid XML": ("a.xmp", xmp("<dc:a>" * 300 + "</dc:a>" * 300)),
    "elements": ("a.xmp", xmp("<a/>" * MAX_XML_ELEMENTS)),
    "properties": ("a.xmp", xmp("<dc:a/>" * 5001)),
    "lines": (".picasa.ini", b"\n" * 300_001),
    "limit of 1 MB": ("a.json", TAKEOUT + b" " * 1_000_000),
    "nested too deeply": ("a.json", b"[" * 100_000),
    "not valid JSON": ("a.json", TAKEOUT[:-5]),
    "line 2 is not UTF-8": (".picasa.ini", PICASA.decode().replace("Béla", "Борис").encode("cp1251")),
    "“klingon” is unknown": ("a.xmp", b'<?xml version="1.0" encoding="klingon"?>' + FULL_XMP),
}


@pytest.mark.parametrize("reason", BAD_SIDECARS)
def test_a_bad_sidecar_costs_only_itself_and_says_why(photo, reason):
    file, data = BAD_SIDECARS[reason]
    metadata, [warning] = photo({file: data}, xmp=xmp(mwg(region("Ann"))))
    assert names(metadata) == {"Ann": FACE}
    assert reason in warning
    assert file in warning


def test_limits_on_size_and_names(photo):
    assert "limit of 20 MB" in photo({"b.xmp": b" " * (MAX_SIDECAR_BYTES + 1)}, "b.jpg")[1][0]
    crowd = json.dumps({"people": [{"name": f"P{number}"} for number in range(MAX_NAMES + 1)]})
    metadata, [warning] = photo({"a.json": crowd.encode()})
    assert len(metadata.names) == MAX_NAMES
    assert "limit" in warning


@pytest.mark.parametrize("size", [(192, 128), (6000, 4000), (601, 400)])
def test_regions_outlast_resizing(photo, size):
    assert names(photo(xmp=xmp(mwg(region("Ann"), size=size)))[0]) == {"Ann": FACE}


@pytest.mark.parametrize("size", [(240, 128), (128, 192)], ids=["cropped", "turned"])
def test_regions_from_before_an_edit_give_only_their_names(photo, size):
    stale = mwg(region("Ann"), size=size) + microsoft("Ann", "0.125, 0.25, 0.25, 0.25")
    assert names(photo(xmp=xmp(stale))[0]) == {"Ann": None}


def test_regions_of_another_size_hold_only_where_they_lie_on_faces(photo):
    tags = photo(xmp=xmp(mwg(region("Ann"), size=(384, 256))))[0].names
    elsewhere = Box(0.3, 0.4, 0.4, 0.4)
    assert [checked(tags, faces)[0].box for faces in ([FACE], [], [elsewhere])] == [FACE, FACE, None]
    assert checked(photo(xmp=xmp(mwg(region("Ann"), size=(192, 128))))[0].names, [elsewhere])[0].box == FACE


def test_acdsee_regions_are_read_without_its_guesses(photo):
    sides = (
        f'acdsee-stArea:{key}="{value}"' for key, value in zip("xywh", (*FACE.centre, *FACE[2:]), strict=True)
    )
    area = f"<acdsee-rs:DLYArea {' '.join(sides)}/>"
    regions = [
        f'<rdf:Description acdsee-rs:Name="{name}" acdsee-rs:NameAssignType="{how}">{area}</rdf:Description>'
        for name, how in (("Ann", "manual"), ("Bob", "auto"))
    ]
    listed = bag("acdsee-rs:RegionList", *regions)
    body = f'<acdsee-rs:Regions rdf:parseType="Resource">{listed}</acdsee-rs:Regions>'
    assert names(photo(xmp=xmp(body))[0]) == {"Ann": FACE}


@pytest.mark.parametrize(
    "body",
    [
        bag("mediapro:People", "Ann"),
        bag(
            "lr:hierarchicalSubject",
            "People|Ash",
            "People|Ash|Ann",
            "People|Friends",
            "People|bride",
            "Places|Oslo",
        ),
        bag("digiKam:TagsList", "Personen/Ann"),
    ],
)
def test_names_in_lists_and_keywords(photo, body):
    assert names(photo(xmp=xmp(body))[0]) == {"Ann": None}


def test_stars_hiding_and_rotation_from_picasa_and_google(photo):
    ini = b"[a.jpg]\nstar=yes\nhidden=yes\nrotate=rotate(3)\n"
    metadata = photo({".picasa.ini": ini}, xmp=xmp(attributes='xmp:Rating="0"'))[0]
    assert (metadata.rating, metadata.archived, metadata.extra_turns) == (5, True, 3)
    metadata = photo({"b.json": b'{"imageViews": "1", "favorited": true, "archived": true}'}, "b.jpg")[0]
    assert (metadata.rating, metadata.archived, metadata.extra_turns) == (5, True, 0)


def test_a_raw_file_is_turned_by_its_sidecar(photo):
    sidecar = {"a.xmp": xmp(attributes='tiff:Orientation="3"')}
    assert photo(sidecar, "a.dng", orientation=6)[0].extra_turns == 1
    assert photo(sidecar, "a.jpg", orientation=6)[0].extra_turns == 0


def test_a_caption_that_was_removed_in_the_sidecar_stays_removed(photo):
    assert photo({"a.xmp": xmp(bag("dc:description", ""))}, xmp=FULL_XMP)[0].caption is None
    assert photo({"a.xmp": xmp()}, xmp=FULL_XMP)[0].caption == "Bob swims"


def test_a_stray_windows_byte_costs_nothing(photo):
    mixed = PICASA.replace(b"At the lake", "Grüße, Zoë’s".encode("cp1252"))
    metadata, warnings = photo({".picasa.ini": mixed})
    assert (list(names(metadata)), metadata.caption, warnings) == (["Béla"], "Grüße, Zoë’s", [])


@pytest.mark.parametrize(
    ("encoding", "name"), [("ISO-8859-2", "Łucja"), ("windows-1251", "Борис"), ("Shift_JIS", "太郎")]
)
def test_xmp_in_the_encoding_that_it_declares(photo, encoding, name):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + xmp(mwg(region(name))).decode()
    assert names(photo({"a.xmp": text.encode(encoding)})[0]) == {name: FACE}


def test_camera_and_live_photo(photo):
    exif = Image.Exif()
    exif[0x010F], exif[0x0110] = "Apple", "iPhone 15"
    exif.get_ifd(0x8769)[0x927C] = (
        b"Apple iOS\0\0\1MM" + struct.pack(">HHHIII", 1, 0x11, 2, 6, 32, 0) + b"AB-12\0"
    )
    metadata = photo(exif=exif)[0]
    assert (metadata.camera, metadata.live_id, metadata.is_screenshot) == ("Apple iPhone 15", "AB-12", False)


def test_screenshots_are_known_by_name_or_by_apples_comment(photo):
    assert photo(name="Bildschirmfoto 2020-01-02 um 10.11.12.png")[0].is_screenshot
    assert photo(name="IMG_1.jpg", xmp=xmp(attributes='exif:UserComment="Screenshot"'))[0].is_screenshot
    assert not photo(name="IMG_2.png")[0].is_screenshot


@pytest.mark.parametrize("name", ["a.jpg", "a.heic", "a.png"])
def test_a_glance_agrees_with_the_whole_reading(photo, tmp_path, name):
    metadata = photo(name=name, orientation=6, taken="2001:02:03 04:05:06")[0]
    seen = glance(walk.describe(tmp_path / name))
    assert (seen.metadata, seen.size) == (metadata, opened(tmp_path / name).size)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:20])
    assert glance(walk.describe(tmp_path / name)) is None


def test_a_glance_gives_the_embedded_thumbnail_upright_and_without_bars(photo, tmp_path):
    photo(orientation=3)
    ImageOps.pad(stored_scene(3), (160, 120)).save(tmp_path / "small.jpg")
    exiftool(f"-ThumbnailImage<={tmp_path / 'small.jpg'}", tmp_path / "a.jpg")
    small = Image.open(io.BytesIO(glance(walk.describe(tmp_path / "a.jpg")).thumbnail))
    assert small.size == (160, 107)
    assert red_box(small) == pytest.approx(FACE, abs=0.02)
