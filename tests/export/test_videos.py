"""What a video's copy must hold, and what it must not."""

import io
import json
from datetime import datetime
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from famgui.domain.picture import Metadata
from famgui.domain.withheld import Withheld
from famgui.media.film import film
from famgui.media.video.browser import browser_video
from famgui.media.video.reader import open_video
from famgui.media.video.writer import copy_video
from famgui.media.walk import describe_among, sidecars_in
from famgui.media.writing.videos import tagged_video
from tests.support.exiftool import exiftool
from tests.support.videos import RATE, clock_frame, red_corner, time_shown, write_video

APPLE = {
    f"com.apple.quicktime.{name}": text
    for name, text in {
        "creationdate": "2019-05-17T14:03:22+0530",
        "make": "Apple",
        "model": "iPhone 8",
        "content.identifier": "PAIR",
    }.items()
}
HEVC = {"codec": "libx265", "options": {"x265-params": "log-level=none:pools=none"}}


def trim(path, start, seconds):
    """As QuickTime Player does: only the edit lists change."""
    data = bytearray(path.read_bytes())
    at = data.rindex(b"moov")
    while (at := data.find(b"elst", at + 1)) > 0:
        scale = int.from_bytes(data[data.index(b"mdhd", at) + 16 :][:4])
        first = int.from_bytes(data[at + 16 : at + 20]) + round(start * scale)
        data[at + 12 : at + 20] = round(seconds * 1000).to_bytes(4) + first.to_bytes(4)
    path.write_bytes(data)


def all_that_is_stored(path):
    """The time that each frame shows, and the seconds of sound, whatever an edit list says."""
    with av.open(str(path), options={"ignore_editlist": "1"}) as container:
        frames = list(container.decode())
    pictures = [each.to_ndarray(format="rgb24") for each in frames if isinstance(each, av.VideoFrame)]
    sound = sum(each.samples / each.sample_rate for each in frames if isinstance(each, av.AudioFrame))
    return [time_shown(pixels) for pixels in pictures], sound


@pytest.fixture
def complete_copy(item, tmp_path):
    def make(source, hidden=(), **fields):
        described = item(source.name, source.read_bytes(), seconds=1, **fields)
        found = describe_among(described.source, sidecars_in(described.source.parent))
        copy = tmp_path / f"copy{source.suffix}"
        tagged_video(found, described, True, Withheld(hidden), copy)
        return copy

    return make


@pytest.mark.parametrize("write", [browser_video, lambda *paths: copy_video(*paths, Metadata())])
@pytest.mark.parametrize(("start", "seconds"), [(1.5, 1), (0, 1.3), (1, 1)])
@pytest.mark.parametrize(("name", "settings"), [("a.mp4", {}), ("a.mov", HEVC)])
def test_footage_that_was_trimmed_away_is_in_no_copy(tmp_path, write, start, seconds, name, settings):
    source = write_video(tmp_path / name, 4, sound="aac", **settings)
    trim(source, start, seconds)
    write(source, tmp_path / "copy")
    times, sound = all_that_is_stored(tmp_path / "copy")
    assert len(times) == round(seconds * RATE)
    assert (times[0], times[-1]) == pytest.approx((start, start + seconds - 0.1), abs=0.25)
    assert sound == pytest.approx(seconds, abs=0.16)


def test_a_trimmed_copy_keeps_its_turn_depth_and_colours(tmp_path):
    colours = {"pix_fmt": "yuv420p10le", "color_trc": 18, "color_primaries": 9, "colorspace": 9}
    source = write_video(tmp_path / "a.mov", 2, rotation=-90, **HEVC, **colours)
    trim(source, 0.5, 1)
    copy_video(source, tmp_path / "copy", Metadata())
    with av.open(str(tmp_path / "copy")) as container:
        frame = next(container.decode(video=0))
    assert (frame.format.name, frame.color_trc, frame.color_primaries, frame.colorspace) == (
        *colours.values(),
    )
    assert frame.rotation == -90


def test_sound_that_was_switched_off_does_not_come_back(tmp_path):
    source = write_video(tmp_path / "a.mov", 1, sound="aac")
    data = bytearray(source.read_bytes())
    data[data.rindex(b"tkhd") + 7] &= ~1
    source.write_bytes(data)
    copy_video(source, tmp_path / "copy", Metadata())
    assert all_that_is_stored(tmp_path / "copy")[1] == 0


def time_lapse(path, codec, format_, artist):
    exif = Image.Exif()
    exif[0x013B], exif.get_ifd(0x8769)[0xA431] = artist, "SER12345"
    with av.open(str(path), "w") as output:
        stream = output.add_stream(codec, RATE, width=160, height=96)
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "rgb24"
        for index in range(5):
            Image.fromarray(clock_frame(index)).save(file := io.BytesIO(), format_, exif=exif, comment=artist)
            packet = av.Packet(file.getvalue() + b"SER12345" * (codec == "mjpeg"))
            packet.pts = packet.dts = index
            packet.time_base, packet.duration, packet.is_keyframe = Fraction(1, RATE), 1, True
            packet.stream = stream
            output.mux(packet)
    return path


@pytest.mark.parametrize("name", ["a.avi", "a.mov"])
@pytest.mark.parametrize(("codec", "format_"), [("mjpeg", "JPEG"), ("png", "PNG")])
def test_frames_that_are_picture_files_lose_their_tags(tmp_path, name, codec, format_):
    source = time_lapse(tmp_path / name, codec, format_, "Secret Sam")
    copy_video(source, tmp_path / "copy", Metadata())
    for secret in (b"SER12345", b"Secret Sam"):
        assert secret in source.read_bytes() and secret not in (tmp_path / "copy").read_bytes()
    assert all_that_is_stored(tmp_path / "copy")[0] == pytest.approx(range(5), abs=0.25)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.m2ts", {"sound": "pcm_bluray"}),
        ("a.vob", {"sound": "pcm_dvd", "codec": "mpeg2video", "rate": 25}),
        ("a.mov", {"sound": "pcm_s16be"}),
        ("a.avi", {"sound": "pcm_s16le", "codec": "mpeg4"}),
    ],
)
def test_uncompressed_sound_goes_out(tmp_path, name, settings):
    source = write_video(tmp_path / name, 1, **settings)
    copy_video(source, tmp_path / "copy", Metadata())
    browser_video(source, tmp_path / "web")
    for copy in ("copy", "web"):
        assert all_that_is_stored(tmp_path / copy)[1] == pytest.approx(1, abs=0.1)


def with_subtitle(path, text):
    plain = write_video(path.with_stem("plain"), 1)
    with (
        av.open(str(plain)) as source,
        av.open(io.BytesIO(f"1\n00:00:00,000 --> 00:00:01,000\n{text}\n".encode()), format="srt") as words,
        av.open(str(path), "w") as output,
    ):
        streams = [output.add_stream_from_template(each.streams[0]) for each in (source, words)]
        for each, stream in zip((source, words), streams, strict=True):
            for packet in filter(lambda packet: packet.size, each.demux()):
                packet.stream = stream
                output.mux(packet)
    return path


def tagged(*tags, **settings):
    def make(path, name):
        exiftool("-overwrite_original", *(f"-{tag}={name}" for tag in tags), write_video(path, 1, **settings))
        return path

    return make


def titled(**settings):
    return lambda path, name: write_video(path, 1, tags={"title": f"{name} swims"}, **settings)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.3gp", titled()),
        ("a.mkv", titled()),
        ("a.wmv", titled(codec="wmv2")),
        ("a.mp4", tagged("Microsoft:Category")),
        ("a.mp4", tagged("XMP:PersonInImage", "ItemList:Comment")),
        ("a.mov", tagged("Keys:Keywords", "UserData:Author")),
        ("a.mkv", with_subtitle),
        ("a.avi", lambda path, name: time_lapse(path, "mjpeg", "JPEG", name)),
    ],
)
def test_a_complete_copy_loses_a_hidden_name_and_nothing_for_another(complete_copy, tmp_path, name, make):
    source = make(tmp_path / name, "Zebulon")
    assert complete_copy(source, hidden=["Quentin"]).read_bytes() == source.read_bytes()
    copy = complete_copy(source, hidden=["Zebulon"])
    assert b"Zebulon" in source.read_bytes().replace(b"\0", b"")
    assert b"Zebulon" not in copy.read_bytes().replace(b"\0", b"")
    assert all_that_is_stored(copy) == all_that_is_stored(source)


@pytest.mark.parametrize(
    ("fields", "taken", "corner"),
    [
        ({"turns": 1}, "2019:05:17 14:03:22", "top right"),
        ({"hidden": ["Zebulon"]}, "2019:05:17 14:03:22", "top left"),
        ({"date_corrected": True, "taken": datetime(2001, 2, 3, 9, 30)}, "2001:02:03 09:30:00", "top left"),
    ],
)
def test_a_changed_complete_copy_keeps_its_zone_and_camera(complete_copy, tmp_path, fields, taken, corner):
    source = write_video(tmp_path / "a.mov", 1, sound="aac", tags=APPLE | {"title": "Zebulon"})
    copy = complete_copy(source, **fields)
    [found] = json.loads(exiftool("-json", copy))
    assert [found[key] for key in ("CreationDate", "Make", "Model", "ContentIdentifier")] == [
        f"{taken}+05:30",
        "Apple",
        "iPhone 8",
        "PAIR",
    ]
    assert found["CreateDate"] == "2001:02:03 04:00:00" or "taken" not in fields
    with open_video(copy) as video, open_video(source) as original:
        assert red_corner(video.frame_at(0).pixels(999)) == [corner]
        assert video.digest() == original.digest()


def test_a_turned_matroska_video_keeps_its_tags(complete_copy, tmp_path):
    source = write_video(tmp_path / "a.mkv", 1, tags={"make": "Sony", "date": "2019-05-17T14:03:22+02:00"})
    with av.open(str(complete_copy(source, turns=1, taken=datetime(2019, 5, 17, 14, 3, 22)))) as container:
        assert (container.metadata["MAKE"], container.metadata["DATE"][-6:]) == ("Sony", "+02:00")


def test_a_film_states_its_colours_and_has_them():
    with av.open(io.BytesIO(film([np.full((64, 64, 3), (30, 200, 60), np.uint8)]))) as container:
        frame = next(container.decode(video=0))
    assert (frame.colorspace, frame.color_primaries, frame.color_trc, frame.color_range) == (1, 1, 1, 1)
    assert frame.to_ndarray(format="rgb24")[32, 32].tolist() == pytest.approx([30, 200, 60], abs=4)
