import json
from datetime import datetime

import pytest
from PIL import Image, PngImagePlugin

from famgui.domain.box import Box
from famgui.domain.picture import DateSource
from famgui.media.limits import MAX_NAMES, MAX_SIDECAR_BYTES, MAX_XML_ELEMENTS
from famgui.media.moments import moment_in_name, parse_moment
from tests.support.pictures import (
    CONTACTS,
    FACE,
    FULL_XMP,
    PICASA,
    TAKEOUT,
    bag,
    exiftool,
    iptc_region,
    microsoft,
    mwg,
    picture_bytes,
    read,
    red_box,
    region,
    stored_scene,
    xmp,
)


@pytest.fixture
def photo(tmp_path):
    """Writes a picture with files beside it, and reads its metadata and warnings."""

    def make(beside=None, name="a.jpg", **options):
        for file, data in {name: picture_bytes(name.rpartition(".")[2], **options), **(beside or {})}.items():
            (tmp_path / file).parent.mkdir(exist_ok=True)
            (tmp_path / file).write_bytes(data)
        return read(tmp_path / name)

    return make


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
    }
    assert (metadata.caption, metadata.rating, warnings) == ("Bob swims", 4, [])
    assert metadata.keywords == ("beach", "Bob", "Oslo")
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


def test_dates_rank_exif_xmp_takeout_and_file_name(photo):
    name = "IMG_20010203_040506.jpg"
    assert photo(name="a.jpg")[0].taken is None
    assert photo(name=name)[0].taken == datetime(2001, 2, 3, 4, 5, 6)
    assert photo({f"{name}.json": TAKEOUT}, name)[0].date_source is DateSource.TAKEOUT
    assert photo({}, name, xmp=FULL_XMP)[0].date_source is DateSource.XMP
    assert photo({}, name, xmp=FULL_XMP, taken="1999:12:31 23:59:59")[0].taken.year == 1999
    assert photo({}, name, xmp=FULL_XMP, taken="0000:00:00 00:00:00")[0].taken.year == 2019


@pytest.mark.parametrize("text", ["2018:12:14 00:42:19", "Fri, 14 Dec 2018 00:42:19 +0100"])
def test_a_png_is_dated_by_its_creation_time(photo, text):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Creation Time", text)
    assert photo(name="a.png", pnginfo=chunks)[0].taken == datetime(2018, 12, 14, 0, 42, 19)


@pytest.mark.parametrize(
    ("name", "moment"),
    [
        ("PXL_20231006_063000139.jpg", "2023-10-06 06:30:00"),
        ("IMG-20190517-WA0001.jpg", "2019-05-17 00:00:00"),
        ("Screenshot 2019-05-17 at 2.03.22 PM.png", "2019-05-17 14:03:22"),
        ("DSC_0238.jpg", "None"),
        ("20191340.jpg", "None"),
        ("3f20190517ab34cd9e.jpg", "None"),
    ],
)
def test_dates_in_file_names(name, moment):
    assert str(moment_in_name(name)) == moment


def test_an_ambiguous_date_is_not_guessed_and_an_unset_clock_is_no_date():
    assert parse_moment("1970:01:01 00:00:00") is None
    with pytest.raises(ValueError, match="01/02/2024"):
        parse_moment("01/02/2024")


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
    "line 2 is not UTF-8": (".picasa.ini", PICASA.decode().encode("cp1252")),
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
