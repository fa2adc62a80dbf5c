"""What must be in no byte and no name of an export."""

import io
import json
import shutil
import struct
import subprocess
import zlib
from pathlib import PurePath

import numpy as np
import pillow_jxl  # noqa: F401 (registers the format)
import pytest
from PIL import Image

from famgui.domain.exports import ExportFormat, ExportTag, Layout
from famgui.domain.withheld import Withheld, name_digests
from famgui.media import jpeg
from famgui.media.video.reader import open_video
from tests.support.exiftool import exiftool
from tests.support.pictures import FACE, FULL_XMP, TAKEOUT, opened, picture_bytes, read, red_box, scene
from tests.support.videos import clock_frame, red_corner, write_video

SUFFIXES = ["jpg", "png", "webp", "tif", "heic", "avif", "dng"]
SECRETS = [
    "-GPSLatitude=48.8577",
    "-GPSLatitudeRef=N",
    "-GPSLongitude=2.295",
    "-GPSLongitudeRef=E",
    "-GPSAreaInformation=SECRET",
    "-EXIF:SerialNumber=SECRET",
    "-LensSerialNumber=SECRET",
    "-ImageUniqueID=SECRET",
    "-XMP-aux:SerialNumber=SECRET",
    "-XMP:Location=SECRET",
    "-XMP:DerivedFromFilePath=/home/SECRET/a.psd",
    "-IPTC:Sub-location=SECRET",
    "-Comment=SECRET",
]


def every_byte(folder):
    names = " ".join(str(path.relative_to(folder)) for path in folder.rglob("*"))
    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    if shutil.which("pdftotext"):  # a PDF's words are compressed
        contents += [subprocess.check_output(["pdftotext", path, "-"]) for path in folder.rglob("*.pdf")]
    return names.encode() + b"".join(contents)


def holds(folder, word):
    return any(word.encode(each) in every_byte(folder) for each in ("utf-8", "utf-16-le", "utf-16-be"))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_only_a_complete_copy_has_the_location_serial_numbers_and_trailer(
    item, export, out, tmp_path, suffix
):
    def prepare(path):
        exiftool("-m", "-overwrite_original", *SECRETS, "-Model=Kept", path)
        path.write_bytes(path.read_bytes() + b"\0\0\0\x16sefdSECRET trailer")

    original = item(f"a.{suffix}", beside={f"a.{suffix}.json": TAKEOUT}, prepare=prepare)
    export(original)
    [copy] = out.glob("a.*")
    assert not holds(out, "SECRET")
    assert b"GPS" not in exiftool("-a", "-u", "-ee", "-G", "-s", "--File:all", copy)
    assert exiftool("-s3", "-Model", copy) == b"Kept\n"
    assert red_box(opened(copy).pixels(500)).overlap(FACE) > 0.85

    export(original, dest=tmp_path / "all", complete=True)
    copy = tmp_path / "all" / original.relative
    assert read(copy)[0].position == pytest.approx((48.8577, 2.295))
    assert exiftool("-s3", "-EXIF:SerialNumber", copy) == b"SECRET\n"
    assert b"SECRET trailer" in copy.read_bytes()


def test_a_jpeg_loses_its_thumbnails_maker_note_and_whatever_lies_between_its_scans(
    item, export, out, tmp_path
):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x927C] = b"SECRET maker note"
    data = picture_bytes(exif=exif.tobytes(), progressive=True)
    last_scan = data.rindex(b"\xff\xda")
    data = data[:last_scan] + jpeg.Segment(0xE5, b"SECRET \xff\xd9").encoded() + data[last_scan:]
    data = data[:2] + jpeg.Segment(jpeg.APP0, b"JFXX\0\x10SECRET").encoded() + data[2:]
    (tmp_path / "uncropped.jpg").write_bytes(picture_bytes(comment="SECRET thumbnail"))
    original = item(
        data=data, prepare=lambda path: exiftool("-m", f"-ThumbnailImage<={tmp_path}/uncropped.jpg", path)
    )
    assert b"SECRET thumbnail" in original.source.read_bytes()
    export(original)
    assert not holds(out, "SECRET")
    assert (out / "a.jpg").read_bytes().count(jpeg.START) == 1
    assert np.array_equal(opened(out / "a.jpg").pixels(500), opened(original.source).pixels(500))


def test_a_complete_copy_keeps_its_maker_note_but_for_a_hidden_owner(item, export, out):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x927C] = b"\1\2Firmware 1.0\0Bob Quill\0\3"
    export(item(data=picture_bytes(exif=exif.tobytes())), complete=True, hidden=["Bob Quill"])
    assert b"\1\2Firmware 1.0" + bytes(11) + b"\3" in (out / "a.jpg").read_bytes()


def test_a_jpeg_xl_keeps_its_pixels_and_loses_its_location(item, export, out):
    file = io.BytesIO()
    scene().save(file, "JXL", xmp=FULL_XMP, use_container=True)
    original = item("a.jxl", file.getvalue())
    export(original)
    assert not holds(out, "GPS")
    assert exiftool("-s3", "-PersonInImage", out / "a.jxl") == b"Ann\n"
    assert [tag.name for tag in read(out / "a.jxl")[0].names] == ["Ann"]
    assert np.array_equal(opened(out / "a.jxl").pixels(500), opened(original.source).pixels(500))


def test_a_heic_loses_its_thumbnail_and_further_pictures_and_keeps_its_transparency(item, export, out):
    clear = scene().convert("RGBA")
    clear.paste((0, 0, 0, 0), (150, 100, 192, 128))
    more = {"save_all": True, "append_images": [scene()], "thumbnails": [64]}
    export(item("a.heic", picture_bytes("heic", image=clear, **more)))
    with Image.open(out / "a.heic") as copy:
        assert (copy.n_frames, copy.info["thumbnails"], copy.getpixel((180, 120))[3]) == (1, [], 0)


def test_private_chunks_and_comments_stay_behind(item, export, out):
    png, gif, bmp = picture_bytes("png"), io.BytesIO(), io.BytesIO()
    chunk = struct.pack(">I", 6) + b"prVtSECRET" + struct.pack(">I", zlib.crc32(b"prVtSECRET"))
    webp = picture_bytes("webp", xmp=FULL_XMP) + b"PRIV\6\0\0\0SECRET"
    scene().save(gif, "GIF", comment="SECRET", save_all=True, append_images=[scene().rotate(180)])
    scene().save(bmp, "BMP")
    originals = [
        item("a.png", png[:33] + chunk + png[33:]),
        item("b.webp", webp[:4] + struct.pack("<I", len(webp) - 8) + webp[8:]),
        item("c.gif", gif.getvalue() + b"SECRET"),
        item("d.bmp", bmp.getvalue() + b"SECRET"),
    ]
    assert export(*originals).written == 4
    assert not holds(out, "SECRET")
    for each in originals:
        assert np.array_equal(opened(out / each.relative).pixels(500), opened(each.source).pixels(500))
        assert read(out / each.relative)[0].names[0].name == "Ann"
    assert Image.open(io.BytesIO((out / "c.gif").read_bytes())).n_frames == 2


def test_a_smaller_copy_has_a_location_only_if_complete(item, export, out, tmp_path):
    original = item(beside={"a.jpg.json": TAKEOUT})
    export(original, size=96)
    export(original, size=96, complete=True, dest=tmp_path / "all")
    assert read(out / "a.jpg")[0].position is None
    assert exiftool("-n", "-s3", "-Composite:GPSPosition", tmp_path / "all/a.jpg") == b"52.5 -13.25\n"


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize("suffix", [*SUFFIXES, "nef"])
def test_a_hidden_name_is_in_no_field_of_a_copy(item, export, out, suffix, complete):
    fields = [
        "XMP:Subject",
        "XMP:PersonInImage",
        "XMP-mediapro:People",
        "RegionName",
        "XMP:Title",
        "XPKeywords",
    ]
    fields += [
        "Comment",
        "IPTC:Keywords",
        "IPTC:Caption-Abstract",
        "ImageDescription",
        "UserComment",
        "EXIF:Artist",
    ]

    def prepare(path):
        texts = (f"-{field}=Quill, Zoë: farewell" for field in fields)
        path = path.rename(path.with_suffix(".dng")) if suffix == "nef" else path
        exiftool("-m", "-overwrite_original", *texts, "-Make=Kept", "-IPTCDigest=new", path)
        path.rename(path.with_suffix(f".{suffix}"))

    beside = {"a.xmp": FULL_XMP.replace(b"Bob", "Zoë’s farewell".encode())}
    original = item(f"a.{suffix}", picture_bytes(suffix.replace("nef", "dng")), beside, prepare)
    assert export(original, hidden=["Zoë Quill"], complete=complete).skipped == ()
    assert not holds(out, "Quill")
    assert not holds(out, "farewell")
    found = exiftool("-m", "-a", "-u", *out.glob("a.*"))
    assert b"farewell" not in found
    assert b"Kept" in found
    assert b"IPTCDigest is not current" not in found
    [copy] = (path for path in out.glob("a.*") if path.suffix != ".xmp")
    assert [tag.name for tag in read(copy)[0].names] == ["Ann"]
    assert red_box(opened(copy).pixels(500)).overlap(FACE) > 0.85


@pytest.mark.parametrize("suffix", ["jpg", "heic"])
def test_damaged_xmp_cannot_carry_a_hidden_name_out(item, export, out, suffix):
    data = picture_bytes(suffix, xmp=FULL_XMP.replace(b"beach", b"sand & sea"))
    export(item(f"a.{suffix}", data), hidden=["Bob"], complete=True)
    assert not holds(out, "Bob")


@pytest.mark.parametrize(
    ("format", "layout"),
    [*((each, Layout.ORIGINALS) for each in ExportFormat), (ExportFormat.COPIES, Layout.EVENT)],
)
def test_no_text_or_name_that_mentions_a_hidden_person_goes_out_nor_any_path(
    item, export, out, tmp_path, format, layout
):
    texts = {
        "caption": "Bobby's last summer",
        "keywords": ("Smithers, Bobby", "beach"),
        "event": "Bobby at Legoland",
    }
    originals = [item(f"Bobby birthday/2019/{number} bobby_cake.jpg", **texts) for number in range(4)]
    export(*originals, hidden=["Bobby Smithers"], format=format, layout=layout, title="For Bobby")
    for word in ("Bobby", "bobby", "Smithers", "summer", "birthday", "cake", "Legoland", tmp_path.name):
        assert not holds(out, word)
    assert holds(out, "%PDF" if format is ExportFormat.BOOK else "Photo 4")


@pytest.mark.parametrize("is_forgotten", [False, True])
@pytest.mark.parametrize(
    ("text", "names_someone"),
    [
        *(
            (text, True)
            for text in ["Bob's last summer", "Smith, Bob", "Bob birthday", "IMG_BOB2019", "BobsParty"]
        ),
        *((text, True) for text in ["Bobs Geburtstag", "bob-smith", "Ann Smith and Bob", "zoe", "Zoe\u0308"]),
        *((text, True) for text in ["With Mrs O’Neil", "太郎と海へ", "Bob Jones and Bob", "Juergen_80"]),
        *(
            (text, False)
            for text in ["Bobsleigh", "Ann Smith", "Smith family", "Bob Jones at 70", "5 o'clock"]
        ),
        *((text, False) for text in ["The van", "花子と海へ", ""]),
    ],
)
def test_a_name_is_found_in_any_form(text, names_someone, is_forgotten):
    names, shown = (
        ["Bob Smith", "Zoë O'Neil", "山田太郎", "Piet van Dam", "Jürgen"],
        ["Ann Smith", "Bob Jones", "花子"],
    )
    digests = [digest for name in names for digest in name_digests(name)]
    withheld = Withheld(forgotten=digests, shown=shown) if is_forgotten else Withheld(names, shown=shown)
    assert withheld.is_in(text) is names_someone


def test_a_namesake_of_a_hidden_person_keeps_their_own_tag(item, export, out):
    export(item(tags=(ExportTag("Bob Jones", None, FACE),), caption="Bob swims"), hidden=["Bob Smith"])
    metadata = read(out / "a.jpg")[0]
    assert ([tag.name for tag in metadata.names], metadata.caption) == (["Bob Jones"], None)


@pytest.fixture
def video(item, tmp_path):
    def make(name, **fields):
        tags = {"location": "+48.8577+002.2950/", "title": "Bobby's first steps"}
        return item(name, write_video(tmp_path / name, 1, tags=tags).read_bytes(), seconds=1, **fields)

    return make


def test_a_video_goes_out_unencoded_with_names_and_without_its_location(video, export, listed, out):
    film, tape = video("a.mp4", turns=1), video("b.mkv")
    export(film, tape, hidden=["Bobby"])
    assert listed(out) == ["a.mp4", "b.mkv", "b.mkv.xmp"]
    assert not holds(out, "48.8577")
    assert not holds(out, "Bobby")
    found = json.loads(exiftool("-json", "-struct", out / "a.mp4", out / "b.mkv.xmp"))
    assert [each["PersonInImage"] for each in found] == [["Ann"], ["Ann"]]
    with open_video(film.source) as original, open_video(out / "a.mp4") as copy:
        assert copy.digest() == original.digest()
        assert red_corner(copy.frame_at(0).pixels(200)) == red_corner(np.rot90(clock_frame(0), -1))


def test_only_a_complete_export_takes_the_raw_file_and_a_live_photos_video_along(
    item, video, export, listed, out
):
    photo = item(raw=item("a.dng").source, motion=video("a.MOV").source)
    export(photo, dest=out / "send")
    export(photo, dest=out / "all", complete=True)
    assert listed(out) == ["all/a.MOV", "all/a.dng", "all/a.jpg", "send/a.jpg"]
    assert (out / "all/a.MOV").read_bytes() == photo.motion.read_bytes()
    assert read(out / "all/a.dng")[0].names[0].name == "Ann"


def test_a_complete_video_keeps_its_location_but_no_hidden_name(video, export, out, tmp_path):
    original = video("a.mp4", relative=PurePath("a.mp4"))
    export(original, complete=True, dest=tmp_path / "all")
    assert (tmp_path / "all/a.mp4").read_bytes() == original.source.read_bytes()
    export(original, complete=True, hidden=["Bobby"])
    assert holds(out, "48.8577")
    assert not holds(out, "Bobby")
