import io
import os
from datetime import UTC, datetime
from fractions import Fraction

import av
import numpy as np
import pytest

from famgui.domain.errors import UnreadableFile
from famgui.media.motion import embedded_video
from famgui.media.tone import HLG, PQ, tone_mapped
from famgui.media.video import digest, reader, tags
from famgui.media.video.frames import DecodedFrame
from famgui.media.video.reader import open_video
from tests.support.pictures import picture_bytes
from tests.support.videos import SIZE, clock_frame, red_corner, time_shown, write_video

KINDS = {
    "a.mp4": {"sound": "aac"},
    "a.mov": {"codec": "libx265", "options": {"x265-params": "log-level=none:pools=none"}},
    "a.m4v": {"muxer": "mp4", "keyframes": 250},
    "a.avi": {"codec": "mjpeg", "pix_fmt": "yuvj420p", "sound": "adpcm_ima_wav"},
    "b.avi": {"codec": "mpeg4", "rate": 25, "max_b_frames": 2, "sound": "mp3"},
    "a.mkv": {"keyframes": 35},
    "a.mts": {"muxer": "mpegts", "sound": "ac3", "options": {"flags": "+ildct"}},
    "a.3gp": {"codec": "h263", "draw": lambda time: clock_frame(time, (176, 144))},
    "a.webm": {"codec": "libvpx-vp9", "sound": "libopus", "options": {"deadline": "realtime"}},
    "a.wmv": {"codec": "wmv2", "sound": "wmav2"},
    "a.mpg": {"codec": "mpeg2video", "rate": 25, "max_b_frames": 2, "sound": "mp2"},
}


def frames(video, after=None):
    return [frame for frame in video.samples(after) if isinstance(frame, DecodedFrame)]


def digest_of(path):
    with open_video(path) as video:
        return video.digest()


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_is_sampled_and_sought(tmp_path, name):
    with open_video(write_video(tmp_path / name, 8, **KINDS[name])) as video:
        assert video.seconds == pytest.approx(8, abs=0.5)
        sampled = frames(video)
        times = [frame.time for frame in sampled]
        assert np.diff([0, *times, 8]).max() < 1.7 and len(times) <= 12
        for frame in sampled:
            assert time_shown(frame.pixels(100)) == pytest.approx(frame.time, abs=0.45)
            assert np.abs(video.frame_at(frame.time).pixels(100) - frame.pixels(100).astype(int)).mean() < 1.1
        assert time_shown(video.frame_at(99).pixels(100)) == pytest.approx(7.9, abs=0.4)
        later = [frame.time for frame in frames(video, times[4])]
        assert times[4] < later[0] < times[4] + 1.7 and later[-1] > 6.3


def test_recordings_that_were_joined_are_read_throughout(tmp_path):
    first = write_video(tmp_path / "a.mts", 4, muxer="mpegts")
    second = write_video(tmp_path / "b.mts", 4, lambda time: clock_frame(time + 4), muxer="mpegts")
    first.write_bytes(first.read_bytes() + second.read_bytes())
    with open_video(first) as video:
        shown = [(frame.time, time_shown(frame.pixels(100))) for frame in frames(video)]
    assert np.allclose(shown, [(second, second) for second in range(8)], atol=0.3)


def test_a_clip_of_one_second_is_seen_beyond_its_first_frame(tmp_path):
    with open_video(write_video(tmp_path / "a.mp4", 1)) as video:
        assert frames(video)[-1].time > 0.3


@pytest.mark.parametrize(
    ("rotation", "corner"), [(0, "top left"), (-90, "top right"), (180, "bottom right"), (90, "bottom left")]
)
def test_frames_are_upright(tmp_path, rotation, corner):
    with open_video(write_video(tmp_path / "a.mp4", 1, rotation=rotation)) as video:
        pixels = video.frame_at(0).pixels(999)
        assert red_corner(pixels) == [corner]
        assert video.size == pixels.shape[1::-1] == (SIZE[::-1] if rotation % 180 else SIZE)


def test_anamorphic_pixels_become_square(tmp_path):
    with open_video(write_video(tmp_path / "a.mp4", 1, sample_aspect_ratio=Fraction(3, 2))) as video:
        assert video.size == video.frame_at(0).pixels(999).shape[1::-1] == (240, 96)


def test_interlaced_frames_are_not_combed(tmp_path):
    combed = np.zeros((96, 160, 3), np.uint8)
    combed[::2] = 200
    path = write_video(tmp_path / "a.mkv", 1, lambda _time: combed, options={"flags": "+ildct"})
    with open_video(path) as video:
        assert video.frame_at(0).pixels(999).std() < 10


@pytest.mark.parametrize(("transfer", "grey_card", "white"), [(HLG, 0.38, 0.75), (PQ, 0.38, 0.58)])
def test_hdr_looks_as_the_scene_did(tmp_path, transfer, grey_card, white):
    """The levels are the reference ones of ITU-R BT.2408."""
    levels = np.round(255 * np.array([0, grey_card, white, 1])).astype(np.uint8)
    greys = np.dstack([levels] * 3)
    black, grey, paper, peak = tone_mapped(greys, transfer)[0, :, 1]
    assert black == 0 and 95 < grey < 120 and 215 < paper < 240 and peak == 255
    flat = np.full((96, 160, 3), levels[2])
    path = write_video(tmp_path / "a.mp4", 1, lambda _time: flat, color_trc=transfer)
    with open_video(path) as video:
        assert video.frame_at(0).pixels(999).mean() == pytest.approx(paper, abs=5)


def test_an_iphones_tags(tmp_path):
    stated = {
        "creationdate": "2019-05-17T23:03:22-0700",
        "location.ISO6709": "+37.3349-122.0090+031.000/",
        "content.identifier": "9B53",
        "make": "Apple",
        "model": "iPhone 13",
    }
    written = {tags.APPLE + name: text for name, text in stated.items()} | {
        "creation_time": "2021-01-01T00:00:01Z"
    }
    with open_video(write_video(tmp_path / "a.mov", 1, tags=written)) as video:
        assert video.metadata.taken == datetime(2019, 5, 17, 23, 3, 22)
        assert video.metadata.position == pytest.approx((37.3349, -122.009))
        assert (video.metadata.live_id, video.metadata.camera) == ("9B53", "Apple iPhone 13")
        assert video.utc == datetime(2021, 1, 1, 0, 0, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("+48.8577+002.2950/", (48.8577, 2.295)),
        ("-3351.6+15112.6/", (-33.86, 151.21)),
        ("+5.5-0.2/", (5.5, -0.2)),
        ("+00.0000+000.0000/", None),
        ("Paris", None),
    ],
)
def test_positions(text, position):
    assert tags.stated_metadata({"location": text}, "h264", b"").position == pytest.approx(position)


def test_local_clocks_of_samsung_avchd_and_dv():
    samsung = {"creation_time": "2009-12-24T16:00:05.000000Z", "com.samsung.android.utc_offset": "+0200"}
    avchd = b"\0\0\1\6MDPM\3\x70\xff\xff\xff\xff\x18\x02\x20\x09\x12\x19\x24\x18\0\x05"
    dv = bytearray(b"\xff" * 480)
    dv[253:263] = b"\x62\xff\xe4\xf2\x09\x63\xff\x85\x80\xd8"
    for stated in ((samsung, "h264", b""), ({}, "h264", avchd), ({}, "dvvideo", bytes(dv))):
        assert tags.stated_metadata(*stated).taken == datetime(2009, 12, 24, 18, 0, 5)
    assert tags.creation_time({"creation_time": "1970-01-01T00:00:09.000000Z"}) is None


@pytest.mark.parametrize("head", [digest.HEAD_BYTES, 1])
def test_the_digest_follows_content_alone(tmp_path, monkeypatch, head):
    monkeypatch.setattr(digest, "HEAD_BYTES", head)
    plain = digest_of(write_video(tmp_path / "a.mp4"))
    assert digest_of(write_video(tmp_path / "b.mov", tags={"title": "x" * 999}, rotation=90)) == plain
    others = [
        write_video(tmp_path / "c.mp4", 3),
        write_video(tmp_path / "d.mp4", sound="aac"),
        write_video(tmp_path / "e.mp4", draw=lambda time: clock_frame(9 if time == 2 else time)),
    ]
    assert plain not in map(digest_of, others)


@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile 'real.mts'\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{folder}/real.mts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_is_not_followed(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "real.mts", muxer="mpegts")
    (tmp_path / "list.mp4").write_text(text.format(folder=tmp_path))
    with pytest.raises(UnreadableFile, match="not a video"):
        digest_of(tmp_path / "list.mp4")


def test_reasons(tmp_path, monkeypatch):
    whole = write_video(tmp_path / "whole.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "empty.mp4").touch()
    with av.open(str(tmp_path / "whole.mp4")) as container:
        spans = [(packet.pos, packet.size) for packet in container.demux() if packet.size]
    (tmp_path / "blank.mp4").write_bytes(
        whole[: spans[0][0]].ljust(sum(spans[-1]), b"\0") + whole[sum(spans[-1]) :]
    )
    reasons = {"cut.mp4": "damaged", "empty.mp4": "empty", "blank.mp4": "no picture"}
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.mp4")
        reasons["pipe.mp4"] = "ordinary file"
    for name, reason in reasons.items():
        with pytest.raises(UnreadableFile, match=reason):
            digest_of(tmp_path / name)
    monkeypatch.setattr(reader, "MAX_HOURS", 0.001)
    with pytest.raises(UnreadableFile, match="longer than"):
        digest_of(tmp_path / "whole.mp4")


@pytest.mark.parametrize("name", ["a.mp4", "b.avi", "a.mkv", "a.mts", "a.mpg", "a.wmv"])
def test_random_damage_is_read_or_refused(tmp_path, name):
    whole = np.frombuffer(write_video(tmp_path / name, 3, **KINDS[name]).read_bytes(), np.uint8)
    rng, read = np.random.default_rng(0), 0
    for _try in range(25):
        data = whole[: rng.choice([len(whole), rng.integers(1, len(whole))])].copy()
        data[rng.integers(len(data), size=12)] = rng.integers(256, size=12)
        (tmp_path / name).write_bytes(data.tobytes())
        try:
            with open_video(tmp_path / name) as video:
                video.digest()
                read += bool([frame.pixels(50) for frame in frames(video)])
        except UnreadableFile:
            pass
    assert read


def test_a_motion_photo_holds_a_video(tmp_path):
    still, clip = picture_bytes(), write_video(tmp_path / "a.mp4", 2).read_bytes()
    assert embedded_video(still) is embedded_video(clip) is embedded_video(still + clip[:200]) is None
    data = still + b"MotionPhoto_Data" + clip + b"SEFT"
    with open_video(io.BytesIO(data[embedded_video(data) :])) as video:
        assert video.seconds == pytest.approx(2)
