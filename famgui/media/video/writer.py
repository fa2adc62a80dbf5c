"""Copies of a video with the same encoded picture and sound, and only the metadata that is asked for."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer
from av.stream import Stream

from famgui.domain.box import ORIENTATION_OF_TURNS
from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import Metadata
from famgui.i18n import _
from famgui.media.orientation import combined
from famgui.media.video.container import open_container, packets, picture_stream
from famgui.media.video.frames import ORIENTATION_OF_MATRIX
from famgui.media.video.reader import open_video
from famgui.media.video.tags import APPLE

XMP_BOX = b"uuid" + bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_MUXER_OF_FORMAT = {"mov": "mp4", "mpeg": "vob", "mpegvideo": "mpeg2video"}
# Other codecs, such as those of early phones and cameras, need QuickTime's own form of MP4.
_MP4_CODECS = frozenset(
    {"h264", "hevc", "mpeg4", "av1", "vp9", "mpeg2video", "aac", "mp3", "ac3", "eac3", "opus", "flac", "alac"}
)
_AVCHD_RECORDS = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
_START_CODE = re.compile(b"\0\0\0?\1")
_FILLER_UNIT = b"\x0c"


def copy_video(
    source: Path, dest: Path, metadata: Metadata, xmp: bytes | None = None, turns: int = 0
) -> bool:
    """In the source's own container, with the date and position of `metadata` and no other tag or track.

    Returns whether the XMP is inside, which only MP4 and its kin allow. They and Matroska record turns.
    """
    with open_video(source) as video, open_container(source) as container:
        muxer = _muxer(container, source.suffix.lower())
        orientation = combined(video.orientation, ORIENTATION_OF_TURNS[turns % 4])
        remux(container, dest, muxer, _tags(metadata, muxer), orientation)
    if xmp is None or muxer not in ("mp4", "mov"):
        return False
    with dest.open("ab") as file:
        file.write((4 + len(XMP_BOX) + len(xmp)).to_bytes(4) + XMP_BOX + xmp)
    return True


def remux(
    container: InputContainer, dest: Path, muxer: str, tags: Mapping[str, str], orientation: int
) -> None:
    picture = picture_stream(container)
    with writing(dest, muxer) as output:
        output.metadata.update(tags)
        copies = {each: output.add_stream_from_template(each, True) for each in (picture, *sounds(container))}
        copy = copies[picture]
        assert isinstance(copy, av.VideoStream)
        _show_as(copy, picture, orientation, muxer)
        output.start_encoding()  # which settles the units of time
        last: dict[Stream, int] = {}
        for packet in packets(container, *copies):
            stream = packet.stream
            packet.rescale_ts(av.AVRational(*(copies[stream].time_base or 1).as_integer_ratio()))
            if packet.dts is not None:
                if stream in last and packet.dts <= last[stream]:  # muxers refuse time that stands still
                    packet.dts = last[stream] + 1
                    packet.pts = max(packet.pts or 0, packet.dts)
                last[stream] = packet.dts
            if stream is picture and picture.codec_context.name == "h264":
                _blank_camcorder_records(packet)
            packet.stream = copies[stream]
            output.mux(packet)


def sounds(container: InputContainer) -> list[av.AudioStream]:
    """Without those that FFmpeg does not know, such as an iPhone's second, spatial track."""
    return [stream for stream in container.streams.audio if stream.codec_context and stream.sample_rate]


@contextmanager
def writing(dest: Path, muxer: str) -> Iterator[OutputContainer]:
    """The disk's errors pass as OSError."""
    options = {"movflags": "+faststart+use_metadata_tags"} if muxer in ("mp4", "mov") else {}
    try:
        with av.open(f"file:{dest}", "w", muxer, container_options=options) as output:
            yield output
    except OSError:
        raise
    except (av.FFmpegError, ValueError) as error:
        raise UnreadableFile(_("The video is damaged, and could not be copied")) from error


def _muxer(container: InputContainer, suffix: str) -> str:
    name = container.format.name.split(",")[0]
    codecs = {
        each.codec_context.codec.canonical_name for each in (picture_stream(container), *sounds(container))
    }
    if name == "mov" and (suffix in (".mov", ".qt") or not codecs <= _MP4_CODECS):
        return "mov"
    if name == "matroska" and suffix == ".webm" and codecs <= {"vp8", "vp9", "av1", "vorbis", "opus"}:
        return "webm"
    return _MUXER_OF_FORMAT.get(name, name)


def _tags(metadata: Metadata, muxer: str) -> dict[str, str]:
    tags = {}
    is_quicktime = muxer in ("mp4", "mov")
    if metadata.taken:
        tags[APPLE + "creationdate" if is_quicktime else "date"] = metadata.taken.isoformat(
            timespec="seconds"
        )
        if is_quicktime:  # the zone is unknown, so the wall clock stands in for UTC, as in many cameras
            tags["creation_time"] = metadata.taken.replace(tzinfo=UTC).isoformat()
    if metadata.position:
        name = APPLE + "location.ISO6709" if is_quicktime else "location"
        tags[name] = "{:+09.5f}{:+010.5f}/".format(*metadata.position)
    return tags


def _show_as(copy: av.VideoStream, original: av.VideoStream, orientation: int, muxer: str) -> None:
    a, b, c, d = next(terms for terms, known in ORIENTATION_OF_MATRIX.items() if known == orientation)
    copy.set_display_matrix([a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30])
    if original.sample_aspect_ratio:
        copy.codec_context.sample_aspect_ratio = original.sample_aspect_ratio
    if original.codec_context.name == "hevc" and muxer in ("mp4", "mov"):
        copy.codec_context.codec_tag = "hvc1"  # the only name under which Apple's players take HEVC


def _blank_camcorder_records(packet: av.Packet) -> None:
    """AVCHD camcorders write their position into the picture's stream. That unit becomes filler."""
    data = bytes(packet)
    if (records := data.find(_AVCHD_RECORDS)) >= 0:
        start, end = next((start, end) for start, end in _units(data) if records < end)
        packet.update(data[:start] + _FILLER_UNIT + b"\xff" * (end - start - 2) + b"\x80" + data[end:])


def _units(data: bytes) -> Iterator[tuple[int, int]]:
    """The start and end of each H.264 unit, whether start codes or lengths divide them."""
    if data.startswith(b"\0\0\0\1"):
        codes = list(_START_CODE.finditer(data))
        yield from zip(
            (code.end() for code in codes), [*(code.start() for code in codes[1:]), len(data)], strict=True
        )
        return
    start = 0
    while start < len(data):
        end = min(len(data), start + 4 + int.from_bytes(data[start : start + 4]))
        yield start + 4, end
        start = end
