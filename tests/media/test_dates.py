import json
import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from PIL import Image, PngImagePlugin

from famgui.domain.picture import DateSource, Metadata
from famgui.media import walk
from famgui.media.file_names import date_in_name
from famgui.media.metadata import read_video_metadata
from famgui.media.moments import parse_date
from tests.support.exiftool import exiftool
from tests.support.pictures import FULL_XMP, TAKEOUT, read, xmp

SCANNED = "2019:03:02 10:00:00"
LENGTHS = {"second": 19, "day": 10, "month": 7, "season": 7, "year": 4, "about": 4}


def shown(moment, precision):
    return moment and str(moment)[: LENGTHS[precision]] + {"about": "~", "season": "*"}.get(precision, "")


def date_of(reading):
    return shown(reading[0].taken, reading[0].precision)


def takeout(taken, uploaded="2024-01-01", **more):
    stamps = [
        str(int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())) for text in (taken, uploaded)
    ]
    times = {"photoTakenTime": {"timestamp": stamps[0]}, "creationTime": {"timestamp": stamps[1]}}
    return json.dumps(times | more).encode()


def test_without_exif_dates_rank_xmp_takeout_and_file_name(photo):
    name = "IMG_20010203_040506.jpg"
    assert photo(name="a.jpg")[0].taken is None
    assert photo(name=name)[0].taken == datetime(2001, 2, 3, 4, 5, 6)
    assert photo({f"{name}.json": TAKEOUT}, name)[0].date_source is DateSource.TAKEOUT
    assert (
        photo({f"{name}.json": takeout("2019-05-17 12:03")}, name, xmp=FULL_XMP)[0].date_source
        is DateSource.XMP
    )


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ('exif:DateTimeOriginal="1987-06-14T12:00:00"', "1987-06-14 12:00:00"),
        ('exif:DateTimeOriginal="2019-03-02T11:00:00+01:00"', "2019-03-02 11:00:00"),
        ('exif:DateTimeOriginal="2019-03-02T10:00:00" photoshop:DateCreated="1987-06-14"', "1987-06-14"),
        ('xmp:CreateDate="1987-06-14T12:00:00"', "1987-06-14 12:00:00"),
        ('photoshop:DateCreated="1987-06"', "1987-06"),
        ('photoshop:DateCreated="2019"', "2019"),
        ('photoshop:DateCreated="1990" ext:CircaDateCreated="1990~"', "1990~"),
        ('ext:CircaDateCreated="ca. 1990"', "1990~"),
        ('ext:CircaDateCreated="1993-22"', "1993-07*"),
        ('photoshop:DateCreated="1995-02-03" ext:CircaDateCreated="1990~"', "1995-02-03"),
        ('ext:CircaDateCreated="XXXX"', None),
        ('photoshop:DateCreated="2019-03-02"', "2019-03-02 10:00:00"),
        ('xmp:CreateDate="2023-01-02T03:04:05" xmp:ModifyDate="1999-01-02T03:04:05"', "2019-03-02 10:00:00"),
    ],
)
def test_a_date_corrected_in_a_sidecar(photo, stated, expected):
    assert date_of(photo({"a.jpg.xmp": xmp(attributes=stated)}, taken=SCANNED)) == expected


@pytest.mark.parametrize(
    ("exif", "stated", "expected"),
    [
        (SCANNED, 'photoshop:DateCreated="1987-06-14"', "1987-06-14"),
        ("2000:01:01 00:03:12", 'photoshop:DateCreated="2014-06-14T10:00:00"', "2014-06-14 10:00:00"),
        ("1985:01:01 00:00:00", 'photoshop:DateCreated="1985"', "1985"),
        ("1987:06:14 10:00:00", 'photoshop:DateCreated="2019-03-02T10:00:00"', "1987-06-14 10:00:00"),
        (SCANNED, 'photoshop:DateCreated="2019-03-02T02:00:00Z"', "2019-03-02 10:00:00"),
        (None, 'ext:CircaDateCreated="XXXX"', None),
    ],
)
def test_a_date_corrected_inside_the_file(photo, exif, stated, expected):
    assert date_of(photo(name="IMG_20200101.jpg", xmp=xmp(attributes=stated), taken=exif)) == expected


def test_a_date_corrected_in_iptc(photo, tmp_path):
    photo(taken=SCANNED)
    exiftool("-IPTC:DateCreated=1987:06:14", tmp_path / "a.jpg")
    assert date_of(read(tmp_path / "a.jpg")) == "1987-06-14"


def test_a_date_corrected_in_exif_beats_a_sidecar_that_still_has_the_scanners(photo):
    exif = Image.Exif()
    exif.get_ifd(0x8769).update({0x9003: "1987:06:14 12:00:00", 0x9004: SCANNED})
    stale = xmp(attributes='exif:DateTimeOriginal="2019-03-02T10:00:00"')
    assert date_of(photo({"a.xmp": stale}, exif=exif)) == "1987-06-14 12:00:00"


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (takeout("1987-06-14 12:00"), "1987-06-14 12:00:00"),
        (takeout("2019-03-02 18:00"), "2019-03-02 10:00:00"),
        (takeout("2024-01-01"), "2019-03-02 10:00:00"),
    ],
    ids=["corrected", "in UTC", "the upload"],
)
def test_a_date_corrected_in_google_photos(photo, record, expected):
    assert date_of(photo({"a.json": record}, taken=SCANNED)) == expected


@pytest.mark.parametrize("zone", ["JST-9", "PST8"])
def test_takeout_dates_follow_the_position_and_not_the_computer(photo, monkeypatch, request, zone):
    request.addfinalizer(getattr(time, "tzset", tuple))
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        getattr(time, "tzset", tuple)()
        in_new_york = takeout("2019-07-01 02:00", geoData={"latitude": 40.7, "longitude": -74.0})
        assert date_of(photo({"a.json": in_new_york})) == "2019-06-30 22:00:00"
        assert date_of(photo({"a.json": takeout("2019-07-01 02:00")})) == "2019-07-01 02:00:00"
        name = "20190630_220000.jpg"
        assert date_of(photo({name + ".json": takeout("2019-07-01 02:00")}, name)) == "2019-06-30 22:00:00"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a.mp4", "2019-06-30 22:00:00"),
        ("VID-20190630-WA0001.mp4", "2019-06-30 22:00:00"),
        ("VID_20100203_040506.mp4", "2010-02-03 04:05:06"),
        ("Christmas 1994.mp4", "1994"),
    ],
)
def test_a_videos_utc_time_is_made_local_and_yields_to_its_name(tmp_path, name, expected):
    (tmp_path / name).touch()
    (tmp_path / "a.xmp").write_bytes(
        xmp(attributes='exif:DateTimeOriginal="2019-07-01T02:00:00"')
    )  # UTC, copied
    video = SimpleNamespace(
        metadata=Metadata(position=(40.7, -74.0)), utc=datetime(2019, 7, 1, 2, tzinfo=UTC), xmp=None
    )
    assert date_of(read_video_metadata(walk.describe(tmp_path / name), video)) == expected


@pytest.mark.parametrize("text", ["2018:12:14 00:42:19", "Fri, 14 Dec 2018 00:42:19 +0100"])
def test_a_png_is_dated_by_its_creation_time(photo, text):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Creation Time", text)
    assert photo(name="a.png", pnginfo=chunks)[0].taken == datetime(2018, 12, 14, 0, 42, 19)


NAMES = {
    "2019-05-17 14:03:22": [
        *("PXL_20190517_140322139", "IMG20190517140322", "00000IMG_00000_BURST20190517140322123_COVER"),
        *("Screenshot 2019-05-17 at 2.03.22 PM", "signal-2019-05-17-140322", "WP_20190517_14_03_22_Pro"),
        *("photo_1@17-05-2019_14-03-22", "Photo May 17, 2019, 2.03.22 PM", "20190517_140322_001"),
        "Screenshot_20190517-140322_Chrome",
    ],
    "2019-05-17 14:03:00": ["2019-05-17 14.03"],
    "2019-05-17": [
        *(
            "IMG-20190517-WA0001",
            "2019-05-17 trip 1",
            "2019 05 17",
            "2019-5-17",
            "2019年5月17日",
            "20190517_0042",
        ),
        *(
            "17.05.2019",
            "5-17-2019",
            "17 May 2019",
            "May 17th, 2019",
            "17. Mai 2019",
            "2019-May-17",
            "17May2019",
        ),
    ],
    "2019-06-05": ["05.06.2019"],
    "1987-06": ["June 1987", "1987-06 Lake", "1987-06-00 Lake", "Lake, juin 1987 (2)"],
    "1987": ["Christmas 1987", "1987 Lake 3", "1987_lake", "Lake (1987)", "05-06-1987"],
    None: [
        *(
            "DSC_0238",
            "IMG_1987",
            "IMG 1987",
            "Scan 2003",
            "wedding-2011",
            "1987",
            "20191340",
            "wallpaper 1920x1080",
        ),
        *("3f20190517ab34cd9e", "19961204_10155344556677889_1234567890123456789_n", "20190517_ef7d55f39d_o"),
        *(
            "123456_20190517_998877_n",
            "shutterstock_20190517",
            "20990517",
            "19960012",
            "Omar 12",
            "2010-0042",
        ),
    ],
}


@pytest.mark.parametrize("expected", NAMES)
def test_dates_in_file_names(expected):
    found = {name: date_in_name(name + ".jpg") for name in NAMES[expected]}
    assert {name: date and shown(*date) for name, date in found.items()} == dict.fromkeys(found, expected)


def test_an_ambiguous_date_is_not_guessed_and_an_unset_clock_is_no_date():
    assert parse_date("1970:01:01 00:00:00") is None
    with pytest.raises(ValueError, match="01/02/2024"):
        parse_date("01/02/2024")
