"""Opens one local file with FFmpeg, which is given its bytes and no way to reach anything else."""

import stat
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream

from famgui.domain.errors import UnreadableFile
from famgui.i18n import _
from famgui.media import zips

# Formats that hold their own pictures. Playlists and scripts such as HLS, DASH and concat are left out.
FORMATS = "mov,avi,matroska,mpegts,mpeg,mpegvideo,asf,dv,flv"
MAX_FRAME_PIXELS = 8192 * 4352  # 8K
MAX_HOURS = 12  # a long-play VHS tape holds 10
READ_BYTES = 1 << 18
CLOCK_MAY_JUMP = ("mpeg", "mpegts")
JUMP_SECONDS = (-0.5, 10)  # a step outside these is a jump

_OPTIONS = {
    "format_whitelist": FORMATS,
    "protocol_whitelist": "none",
    "enable_drefs": "0",  # a QuickTime file can name other files as its tracks
    "export_xmp": "1",
    "max_pixels": str(MAX_FRAME_PIXELS),
}


@contextmanager
def refusing_damage() -> Iterator[None]:
    """The operating system's own errors pass, since they say nothing about the file."""
    try:
        yield
    except av.FFmpegError as error:
        raise UnreadableFile(_("The video is damaged, or is not a video of a known kind")) from error


@contextmanager
def open_container(source: Path | str | BinaryIO) -> Iterator[InputContainer]:
    with _bytes_of(source) as file:
        with refusing_damage():
            container = av.open(
                file, "r", options=_OPTIONS, metadata_errors="replace", buffer_size=READ_BYTES
            )
        with container:
            for stream in container.streams.video:
                if stream.codec_context:
                    stream.codec_context.thread_count = 1  # there is already one worker a core
            yield container


@contextmanager
def _bytes_of(source: Path | str | BinaryIO) -> Iterator[BinaryIO]:
    if not isinstance(source, Path | str):
        source.seek(0)
        yield source
        return
    path = zips.local(source)
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # a pipe or a device would never end
        raise UnreadableFile(_("It is not an ordinary file"))
    if not status.st_size:
        raise UnreadableFile(_("The file is empty"))
    with path.open("rb", buffering=0) as file:
        yield file


def picture_stream(container: InputContainer) -> av.VideoStream:
    """The largest one that is not cover art."""
    streams = [each for each in container.streams.video if not each.disposition & Disposition.attached_pic]
    if not streams:
        raise UnreadableFile(_("The file holds no moving picture"))
    if not (known := [each for each in streams if each.codec_context]):
        raise UnreadableFile(_("The video is encoded in a way that cannot be read"))
    return max(known, key=lambda each: each.width * each.height)


def packets(container: InputContainer, *streams: Stream) -> Iterator[av.Packet]:
    """From the present position to the end, or to where the file is cut off."""
    for stream in container.streams:
        stream.discard = Discard.default if stream in streams else Discard.all
    found = (packet for packet in container.demux(*streams) if packet.size)
    try:
        yield from _without_jumps(found) if container.format.name in CLOCK_MAY_JUMP else found
    # PyAV raises IndexError at the end of a file in which damage looked like a new stream.
    except (av.InvalidDataError, av.EOFError, IndexError):
        return


def _without_jumps(source: Iterator[av.Packet]) -> Iterator[av.Packet]:
    """Closes each jump of the clock, as between the recordings on a DVD or in files that were joined."""
    shifts: dict[int, int] = defaultdict(int)
    expected: dict[int, int] = {}
    for packet in source:
        if packet.dts is not None:
            stream = packet.stream_index
            jump = packet.dts + shifts[stream] - expected.get(stream, packet.dts)
            if not JUMP_SECONDS[0] < jump * packet.time_base < JUMP_SECONDS[1]:
                shifts[stream] -= jump
            packet.dts += shifts[stream]
            packet.pts = None if packet.pts is None else packet.pts + shifts[stream]
            expected[stream] = packet.dts + (packet.duration or 0)
        yield packet


def decoded(stream: Any, packet: av.Packet | None) -> list[Any]:
    """Frames of picture or sound. A damaged packet costs only its own; None drains the decoder."""
    try:
        return stream.codec_context.decode(packet)
    except av.FFmpegError:
        return []


def origin(container: InputContainer) -> float:
    """The timestamp, in seconds, that players show as zero."""
    return (container.start_time or 0) / av.time_base


def packet_time(packet: av.Packet) -> float | None:
    stamp = packet.dts if packet.pts is None else packet.pts
    return None if stamp is None else float(stamp * packet.time_base)


def seek(container: InputContainer, stream: av.VideoStream, time: float) -> None:
    """To a keyframe at or before that time. MPEG streams have no index, and land only near it."""
    assert stream.time_base
    for each in container.streams:
        each.discard = Discard.default  # or the others would stay where they were
    with refusing_damage():
        container.seek(round((origin(container) + time) / stream.time_base), stream=stream)
