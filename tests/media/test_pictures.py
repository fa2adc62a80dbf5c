import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from famgui.domain.box import Box
from famgui.domain.errors import UnreadableFile
from famgui.media import pictures, thumbnails
from famgui.media.pictures import open_picture, pixel_digest
from tests.support.pictures import FACE, FORMATS, FULL_XMP, SIZE, picture_bytes, red_box, scene

SUFFIXES = [*FORMATS, "dng"]


def digest(data, name="a"):
    return pixel_digest(data, open_picture(data, name))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_and_orientation_comes_upright(suffix, orientation):
    picture = open_picture(picture_bytes(suffix, orientation), f"a.{suffix}")
    assert picture.size == SIZE
    assert (picture.orientation or 1) == orientation
    assert red_box(picture.pixels(500)).overlap(FACE) > 0.85


@pytest.mark.parametrize("name", ["a.JPG", "a.png", "a.NEF"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_content_decides_and_not_the_name(suffix, name):
    assert red_box(open_picture(picture_bytes(suffix), name).pixels(500)).overlap(FACE) > 0.85


@pytest.mark.parametrize(
    ("suffix", "image", "colour"),
    [
        ("jpg", Image.new("CMYK", (16, 16), (0, 255, 255, 0)), (255, 0, 0)),
        ("tif", Image.new("CMYK", (16, 16), (255, 0, 255, 0)), (0, 255, 0)),
        ("jpg", Image.new("L", (16, 16), 100), (100, 100, 100)),
        ("png", Image.new("I;16", (16, 16), 49152), (191, 191, 191)),
        ("png", Image.new("RGBA", (16, 16), (0, 0, 0, 0)), (255, 255, 255)),
        ("png", Image.new("RGB", (16, 16), (0, 0, 255)).convert("P"), (0, 0, 255)),
    ],
)
def test_any_mode_becomes_eight_bit_rgb(suffix, image, colour):
    pixels = open_picture(picture_bytes(suffix, image=image), "a").pixels(16)
    assert pixels.dtype == np.uint8
    assert np.allclose(pixels[8, 8], colour, atol=4)


@pytest.mark.parametrize("suffix", ["jpg", "png", "heic"])
def test_a_colour_profile_is_applied(suffix):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    data = picture_bytes(suffix, image=Image.new("RGB", (64, 64), (200, 0, 0)), icc_profile=swapped)
    assert np.allclose(open_picture(data, "a").pixels(64)[8, 8], (0, 0, 200), atol=12)


def test_a_jpeg_is_decoded_no_larger_than_needed():
    picture = open_picture(picture_bytes(image=scene((4000, 3000))), "a.jpg")
    assert [picture.pixels(side).shape[1] for side in (400, 640, 300, 9000)] == [500, 1000, 1000, 4000]


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic"])
def test_the_digest_follows_pixels_and_not_metadata(suffix):
    plain = digest(picture_bytes(suffix))
    assert digest(picture_bytes(suffix, xmp=FULL_XMP, taken="2019:05:17 10:00:00")) == plain
    assert digest(picture_bytes(suffix, image=scene().rotate(180))) != plain


@pytest.mark.parametrize(("data", "reason"), [(b"", "empty"), (b"<html>Not found</html>", "not a picture")])
def test_what_is_no_picture_is_refused_with_the_reason(data, reason):
    with pytest.raises(UnreadableFile, match=reason):
        open_picture(data, "a.jpg")


def claiming(suffix, width, height):
    data = bytearray(picture_bytes(suffix))
    if suffix == "jpg":
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, height, width)
    else:
        struct.pack_into(">II", data, 16, width, height)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    return bytes(data)


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_the_pixel_limit_is_checked_before_decoding_and_admits_200_megapixels(suffix):
    assert open_picture(claiming(suffix, 16320, 12240), "a").size == (16320, 12240)
    with pytest.raises(UnreadableFile, match="limit is 300 megapixels"):
        open_picture(claiming(suffix, 60000, 60000), "a")


def test_a_file_past_the_size_limit_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_FILE_BYTES", 100)
    (tmp_path / "a.jpg").write_bytes(picture_bytes())
    with pytest.raises(UnreadableFile, match="larger than the limit"):
        pictures.read_file(tmp_path / "a.jpg")


def test_a_portrait_is_square_and_centred_and_a_thumbnail_keeps_its_shape():
    pixels = np.asarray(scene((1200, 800)))
    portrait = Image.open(io.BytesIO(thumbnails.portrait(pixels, FACE)))
    assert portrait.width == portrait.height
    assert np.allclose(red_box(portrait).centre, 0.5, atol=0.06)
    assert Image.open(io.BytesIO(thumbnails.thumbnail(pixels))).size == (400, 267)


@pytest.mark.parametrize("turns", range(4))
def test_an_animal_that_fills_the_picture_keeps_its_head_in_its_portrait(turns):
    pixels = np.zeros((200, 400, 3), np.uint8)
    pixels[60:140, 10:70] = 255, 0, 0
    jpeg = thumbnails.portrait(thumbnails.turned(pixels, turns), Box(0, 0, 1, 1), is_animal=True)
    across, down = Box(10 / 400, 160 / 400, 60 / 400, 80 / 400).turned(turns).centre
    portrait = Image.open(io.BytesIO(jpeg))
    assert portrait.getpixel((across * portrait.width, down * portrait.height))[0] > 240
