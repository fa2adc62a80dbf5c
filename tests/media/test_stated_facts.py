"""Positions, keywords, dates and colours in the forms that particular programs and cameras give them."""

import io
from datetime import datetime

import numpy as np
import pytest
from PIL import Image

from famgui.media import jpeg
from famgui.media.file_names import date_in_name
from famgui.media.metadata import read_video_metadata
from famgui.media.pictures import open_picture
from famgui.media.video.reader import open_video
from famgui.media.video.tags import stated_metadata
from famgui.media.walk import describe
from tests.support.pictures import bag, picture_bytes, xmp
from tests.support.videos import write_video

CHICAGO = "+41.8800-087.6300/"


@pytest.mark.parametrize(
    ("stated", "position"),
    [
        (("41.88", "N", "87.63", "W"), (41.88, -87.63)),
        (("33.87", "S", "151.21", "E"), (-33.87, 151.21)),
        (("-33.87", "S", "-70.5", "W"), (-33.87, -70.5)),
        (("33,30S", "N", "70,30E", "W"), (-33.5, 70.5)),
    ],
)
def test_a_hemisphere_may_have_a_field_of_its_own(photo, stated, position):
    names = ("Latitude", "LatitudeRef", "Longitude", "LongitudeRef")
    fields = "".join(f"<exif:GPS{k}>{v}</exif:GPS{k}>" for k, v in zip(names, stated, strict=True))
    assert photo({"a.xmp": xmp(fields)})[0].position == pytest.approx(position)


def test_darktables_own_tags_are_no_keywords(photo):
    plain = bag("dc:subject", "darktable", "format", "cr2", "changed", "darktable|exported", "Lake")
    paths = bag("lr:hierarchicalSubject", "darktable|format|cr2", "darktable|changed", "Lake", "Hair|changed")
    assert photo({"a.jpg.xmp": xmp(plain + paths)})[0].keywords == ("changed", "Lake", "Hair")


@pytest.mark.parametrize(
    ("name", "start"),
    {
        "22-04-06 15-21-03 2160.jpg": "2022-04-06 15:21:03",
        "19-05-17 09-00-59 1987.jpg": "2019-05-17 09:00:59",
        "Foto 17.05.19, 14 03 22.jpg": None,
        "Foto 17.05.19 14.03.22.jpg": "2019-05-17 14:03:22",
        "05-17-09 14.03.jpg": "2009-05-17 14:03",
        "Urlaub 17.05.98.jpg": "1998-05-17",
        "12-25-85 Grandma.jpg": "1985-12-25",
        "05-06-87.jpg": None,  # May or June
        "Photo at 10.11.12.jpg": None,
        "IMG_170519_140322.jpg": None,  # 2017 or 2019
        "1-12-25-85.jpg": None,
        "251285.jpg": None,
    }.items(),
)
def test_a_year_of_two_digits_counts_where_the_order_is_plain(name, start):
    date = date_in_name(name)
    assert str(date.moment).startswith(start) if start else date is None


def video_metadata(path, **tags):
    with open_video(write_video(path, 0.2, tags=tags)) as video:
        return read_video_metadata(describe(path), video)[0]


def test_a_pixels_name_is_in_utc_and_other_phones_names_are_local(tmp_path):
    tags = {"creation_time": "2022-07-04T01:30:08Z"}
    placed = video_metadata(tmp_path / "PXL_20220704_013000123.mp4", **tags, location=CHICAGO)
    assert (placed.taken, placed.is_utc) == (datetime(2022, 7, 3, 20, 30), False)
    assert video_metadata(tmp_path / "PXL_20220704_013000124.mp4", **tags).is_utc
    assert not video_metadata(tmp_path / "VID_20220703_203000.mp4", **tags).is_utc


@pytest.mark.parametrize(
    ("firmware", "timecode", "is_local"),
    [
        ("HD7.01.01.90.00", "", True),
        ("H23.01.02.20.00", "15:30:00:00", False),
        ("H22.01", "20:29:10:00", True),
    ],
)
def test_a_gopro_writes_its_own_clock_unless_it_knows_its_zone(firmware, timecode, is_local):
    tags = {"creation_time": "2019-07-03T20:30:00Z", "handler_name": "\tGoPro AVC"}
    taken = stated_metadata(tags | {"firmware": firmware, "timecode": timecode}, "h264", b"").taken
    assert taken == (datetime(2019, 7, 3, 20, 30) if is_local else None)


def test_a_thm_file_dates_its_clip(tmp_path):
    (tmp_path / "MVI_0101.THM").write_bytes(picture_bytes(taken="2006:08:12 15:04:05"))
    assert video_metadata(tmp_path / "MVI_0101.MOV").taken == datetime(2006, 8, 12, 15, 4, 5)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_picture_without_an_end_marker_stops_before_its_video(tmp_path, progressive):
    whole = picture_bytes(progressive=progressive)
    data = whole[:-2] + write_video(tmp_path / "clip.mp4", 1).read_bytes()
    picture = open_picture(data, "a.jpg")
    assert not picture.is_cut_short
    assert np.array_equal(picture.pixels(9999), open_picture(whole, "a.jpg").pixels(9999))
    assert jpeg.picture_end(data, jpeg.read_header(data)) == len(whole) - 2


@pytest.mark.parametrize(("kind", "mode"), [("HEIF", "RGB"), ("HEIF", "RGBA"), ("AVIF", "RGB")])
@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [
        (1, 13, (200, 80, 60), (200, 80, 60)),
        (12, 13, (217, 96, 73), (234, 87, 64)),  # Display P3
        (9, 16, (148, 148, 148), (223, 223, 223)),  # paper white in PQ
    ],
)
def test_colours_that_are_stated_by_number(kind, mode, primaries, transfer, stored, shown):
    file = io.BytesIO()
    Image.new(mode, (64, 64), stored).save(file, kind, quality=95)
    data = bytearray(file.getvalue())
    at = data.index(b"colrnclx") + 8
    data[at : at + 4] = bytes([0, primaries, 0, transfer])
    assert open_picture(bytes(data), "a").pixels(64)[32, 32].tolist() == pytest.approx(shown, abs=5)
