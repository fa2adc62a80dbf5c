"""Files that are not quite as the standard says, JPEG XL, and the fast ways to decode HEIC and colour."""

import io
import struct

import cv2
import numpy as np
import pillow_heif
import pillow_jxl
import pytest
from PIL import Image, ImageCms

from famgui.domain.errors import UnreadableFile
from famgui.media import colour, hevc, jxl
from famgui.media.pictures import open_picture, pixel_digest
from tests.support.pictures import FACE, SIZE, picture_bytes, red_box, scene, stored_scene


def texture(size=SIZE):
    """Smooth enough to survive shrinking, and with no two rows alike."""
    coarse = np.random.default_rng(0).integers(256, size=(size[1] // 16, size[0] // 16, 3), dtype=np.uint8)
    return Image.fromarray(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC))


def pixels_of(data, side=9999):
    return open_picture(data, "a").pixels(side).astype(int)


FLAWS = {
    "no end marker": lambda data: data[:-2],
    "half an end marker": lambda data: data[:-1],
    "zeros for an end marker": lambda data: data[:-2] + bytes(5000),
    "a trailer for an end marker": lambda data: data[:-2] + b"Image_UTC_Data1558000000000SEFT",
    "a trailer after the end": lambda data: data + b"SEFH" * 500,
    "stray bytes before the end": lambda data: data[:-2] + b"stray bytes" + data[-2:],
    "stray bytes in the header": lambda data: data.replace(b"\xff\xdb", b"\0\0\0\xff\xdb", 1),
}


@pytest.mark.parametrize("flaw", FLAWS.values(), ids=FLAWS)
@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("RGB", {}),
        ("RGB", {"progressive": True}),
        ("RGB", {"restart_marker_rows": 1}),
        ("L", {}),
        ("CMYK", {}),
    ],
)
def test_a_jpeg_whose_pixels_are_all_there_is_read_whole(flaw, mode, options):
    data = picture_bytes(image=texture().convert(mode), **options)
    assert np.abs(pixels_of(flaw(data)) - pixels_of(data)).max() <= 3
    assert not open_picture(flaw(data), "a").is_cut_short


@pytest.mark.parametrize(
    ("suffix", "options", "filler"),
    [
        ("jpg", {}, b""),
        ("jpg", {}, b"\0"),
        ("png", {}, b""),
        ("heic", {"tile_size": 64}, b""),
        ("heic", {"tile_size": 64}, b"\0"),
    ],
)
def test_a_file_that_is_cut_short_shows_what_it_has_and_says_so(suffix, options, filler):
    data = picture_bytes(suffix, image=texture((256, 256)), **options)
    kept = len(data) * 2 // 3
    short, whole = (open_picture(each, "a") for each in (data[:kept] + filler * (len(data) - kept), data))
    assert np.abs(short.pixels(256)[:64].astype(int) - whole.pixels(256)[:64]).max() <= 3
    assert short.pixels(256)[-16:].std() == 0
    assert short.is_cut_short and not whole.is_cut_short
    assert pixel_digest(b"", short) != pixel_digest(b"", whole)


@pytest.mark.parametrize(("suffix", "kept"), [("jpg", 700), ("png", 60), ("heic", 900)])
def test_a_file_with_nothing_to_show_yet_is_refused(suffix, kept):
    with pytest.raises(UnreadableFile, match="cut short"):
        pixels_of(picture_bytes(suffix, image=texture())[:kept])


def jxl_bytes(image, **options):
    file = io.BytesIO()
    image.save(file, "JXL", effort=1, **options)
    return file.getvalue()


@pytest.mark.parametrize("options", [{}, {"lossless": True}, {"use_container": True}])
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_jpeg_xl_is_read(mode, options):
    assert red_box(pixels_of(jxl_bytes(scene().convert(mode), **options))).overlap(FACE) > 0.85


@pytest.mark.parametrize("size", [(8, 8), (256, 192), (257, 31), (600, 400), (1920, 1080), (9000, 3)])
def test_a_jpeg_xl_header_gives_the_size(size):
    assert open_picture(jxl_bytes(Image.new("L", size)), "a").size == size


@pytest.mark.parametrize("rebuildable", [True, False])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_jpeg_xl_made_from_a_turned_jpeg_comes_upright(orientation, rebuildable):
    encoder = pillow_jxl.Encoder(mode="RGB", quality=90, use_container=True)
    data = encoder(picture_bytes("jpg", orientation), *stored_scene(orientation).size, jpeg_encode=True)
    picture = open_picture(data if rebuildable else jxl.codestream(data), "a")
    assert (picture.size, picture.orientation) == (SIZE, orientation)
    assert red_box(picture.pixels(500)).overlap(FACE) > 0.85


def test_a_huge_jpeg_xl_is_refused_by_its_header():
    bits = 2 << 1 | 59_999 << 3 | 1 << 21  # a height in 18 bits, and a square shape
    with pytest.raises(UnreadableFile, match="60000 × 60000"):
        open_picture(b"\xff\x0a" + bits.to_bytes(8, "little"), "a")


@pytest.mark.parametrize("size", [(256, 192), (201, 133)])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"tile_size": 64},
        {"chroma": 444},
        {"chroma": 422},
        {"matrix_coefficients": 1, "full_range_flag": 0},
        {"matrix_coefficients": 9, "tile_size": 64},
    ],
)
def test_ffmpeg_decodes_heic_as_libheif_does(size, options):
    data = picture_bytes("heic", image=texture(size), quality=90, **options)
    expected = np.asarray(pillow_heif.open_heif(io.BytesIO(data)))[:, : size[0]]
    assert hevc.layout_of(data)
    assert np.abs(pixels_of(data) - expected).mean() < 4  # libheif repeats chroma, where this interpolates
    half = pixels_of(data, size[0] // 2)
    even = expected[: 2 * len(half), : 2 * half.shape[1]]
    assert np.abs(half - cv2.resize(even, half.shape[1::-1], interpolation=cv2.INTER_AREA)).mean() < 1.5


def test_heic_of_ten_bits_is_read():
    file, levels = io.BytesIO(), np.asarray(scene()).astype(np.uint16) * 257
    pillow_heif.from_bytes("RGB;16", SIZE, levels.tobytes()).save(file, quality=90)
    assert np.median(np.abs(pixels_of(file.getvalue()) - np.asarray(scene()))) <= 2


@pytest.mark.parametrize(("image", "level"), [(Image.new("RGBA", SIZE), 255), (Image.new("L", SIZE, 90), 90)])
def test_heic_that_is_transparent_or_grey_is_read(image, level):
    assert np.allclose(pixels_of(picture_bytes("heic", image=image)), level, atol=2)


def display_p3():
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {
        b"rXYZ": (0.5151, 0.2412, -0.001),
        b"gXYZ": (0.292, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }
    for tag, values in primaries.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 65536) for value in values))
    return bytes(profile)


def test_an_iphones_colours_are_converted_as_littlecms_converts_them():
    image = Image.frombytes("RGB", (300, 200), np.random.default_rng(1).bytes(180_000))
    expected = ImageCms.profileToProfile(image, io.BytesIO(display_p3()), ImageCms.createProfile("sRGB"))
    converted = colour.rgb_to_srgb(np.asarray(image), display_p3()).astype(int)
    assert colour._shortcut(display_p3())
    assert np.abs(converted - np.asarray(expected)).max() <= 2 < np.abs(converted - np.asarray(image)).mean()
