from datetime import datetime
from fractions import Fraction

import av
import pytest

from famgui.domain.picture import Metadata
from famgui.media.video.browser import browser_video
from famgui.media.video.reader import open_video
from famgui.media.video.writer import copy_video
from tests.support.pictures import xmp
from tests.support.videos import red_corner, time_shown, write_video
from tests.video.test_reading import KINDS

PRIVATE = {"location": "+48.8577+002.2950/", "title": "Secret Sam"}
TAKEN = datetime(2019, 5, 17, 14, 3, 22)


def decoded_planes(path):
    with av.open(str(path)) as container:
        return [frame.to_ndarray(format="gray").tobytes() for frame in container.decode(video=0)]


def codecs(path):
    with av.open(str(path)) as container:
        return [stream.codec_context.codec.canonical_name for stream in container.streams]


@pytest.mark.parametrize("name", KINDS)
def test_a_copy_has_the_same_frames_and_no_tags(tmp_path, name):
    source, copy = write_video(tmp_path / name, 2, tags=PRIVATE, **KINDS[name]), tmp_path / "copy"
    copy_video(source, copy, Metadata(TAKEN))
    assert decoded_planes(copy) == decoded_planes(source)
    assert codecs(copy) == codecs(source)
    for secret in ("48.857", "Secret"):
        assert (
            secret.encode() not in copy.read_bytes() and secret.encode("utf-16-le") not in copy.read_bytes()
        )
    with open_video(copy) as video:
        assert video.metadata.position is None and video.seconds == pytest.approx(2, abs=0.4)


@pytest.mark.parametrize("name", ["a.mp4", "a.mov"])
def test_a_copy_carries_what_is_asked_for(tmp_path, name):
    source = write_video(tmp_path / name, 2, rotation=-90, sample_aspect_ratio=Fraction(3, 2))
    assert copy_video(source, tmp_path / "copy", Metadata(TAKEN, position=(-33.86, 1.2)), xmp(), turns=1)
    with open_video(tmp_path / "copy") as video, open_video(source) as original:
        assert (video.metadata.taken, video.xmp, video.size) == (TAKEN, xmp(), (240, 96))
        assert video.metadata.position == pytest.approx((-33.86, 1.2))
        assert red_corner(video.frame_at(0).pixels(999)) == ["bottom right"]
        assert video.digest() == original.digest()


@pytest.mark.parametrize(
    "records",
    [
        bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM\1\xb2HERE",
        b"$GPRMC,123519,A,HERE",
        b"a maker's layout" + b"\1" * 600 + b"HERE",
    ],
    ids=["camcorder", "GPS receiver", "unknown"],
)
def test_a_position_inside_the_picture_stream_is_withheld(tmp_path, records):
    plain, source = write_video(tmp_path / "a.mts", 1, muxer="mpegts"), tmp_path / "b.mts"
    size, captions = b"\xff" * (len(records) // 255) + bytes([len(records) % 255]), b"\4\x08\xb5\0\0\3\1GA94"
    unit = b"\0\0\0\1\6\5" + size + records + captions + b"\x80"
    with av.open(str(plain)) as container, av.open(str(source), "w", "mpegts") as output:
        stream = output.add_stream_from_template(container.streams.video[0])
        for old in filter(lambda packet: packet.size, container.demux()):
            new = av.Packet(bytes(old)[:6] + unit + bytes(old)[6:])
            new.pts, new.dts, new.time_base, new.stream = old.pts, old.dts, old.time_base, stream
            output.mux(new)
    copy_video(source, tmp_path / "copy", Metadata())
    assert b"HERE" in source.read_bytes() and b"HERE" not in (tmp_path / "copy").read_bytes()
    assert captions in (tmp_path / "copy").read_bytes()
    assert decoded_planes(tmp_path / "copy") == decoded_planes(plain)


@pytest.mark.parametrize("name", KINDS)
def test_browsers_get_h264_and_aac(tmp_path, name):
    source, copy = write_video(tmp_path / name, 2, tags=PRIVATE, **KINDS[name]), tmp_path / "copy"
    browser_video(source, copy, turns=1)
    assert codecs(copy) == ["h264", "aac"][: len(codecs(source))]
    data = copy.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat") and b"48.857" not in data
    with open_video(copy) as video:
        pixels = video.frame_at(1).pixels(999)
        assert red_corner(pixels) == ["top right"]
        assert time_shown(pixels) == pytest.approx(1, abs=0.45) and video.seconds == pytest.approx(2, abs=0.4)


def test_a_large_video_is_shrunk_for_browsers(tmp_path):
    browser_video(write_video(tmp_path / "a.mp4", 1), tmp_path / "copy", longest_side=75)
    with open_video(tmp_path / "copy") as video:
        assert video.size == (74, 44)
