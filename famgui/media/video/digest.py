"""What a video is known by: its encoded picture and sound, whatever the tags and the container's layout."""

from collections.abc import Iterable
from itertools import islice

import av
import xxhash
from av.container import InputContainer

from famgui.media.video.container import packet_time, packets, picture_stream, seek

HEAD_BYTES = 16_000_000  # a video with less is read whole
SOUND_PACKETS = 200
PROBE_SECONDS = 0.5  # of sound at each probe
INTERLEAVED_SECONDS = 0.5  # by which one track may run ahead of another
PROBES, PROBE_BYTES = 24, 250_000
TAIL_BYTES = 8_000_000


def picture_digest(container: InputContainer, stream: av.VideoStream, seconds: float) -> tuple[bytes, bool]:
    """Of the start and, in a long video, of evenly spread probes and the end. Also whether it is long."""
    digest = xxhash.xxh3_128()
    if is_long := _feed(digest, packets(container, stream), HEAD_BYTES):
        for time in _probes(seconds):
            seek(container, stream, time)
            _feed(digest, packets(container, stream), PROBE_BYTES)
        seek(container, stream, round(seconds) - 1.5)
        _feed(digest, packets(container, stream), TAIL_BYTES)
    return digest.digest(), is_long


def sound_digest(container: InputContainer) -> bytes:
    digest = xxhash.xxh3_128()
    for stream in container.streams.audio[:1]:
        _feed(digest, islice(packets(container, stream), SOUND_PACKETS), HEAD_BYTES)
    return digest.digest()


def later_sound_digest(container: InputContainer, seconds: float, is_long: bool) -> bytes:
    """Of every track: whole, or in a long video at the probes. Empty without sound."""
    tracks = {stream.index: xxhash.xxh3_128() for stream in container.streams.audio}
    for time in _probes(seconds) if is_long and tracks else [None] * bool(tracks):
        if time is not None:
            seek(container, picture_stream(container), max(0, time - 1))
        for packet in packets(container, *container.streams.audio):
            # By the track's own clock, since each container lands elsewhere and interleaves differently.
            at = (packet_time(packet) or 0) - float((packet.stream.start_time or 0) * packet.time_base)
            if time is not None and at > time + PROBE_SECONDS + INTERLEAVED_SECONDS:
                break
            if time is None or time <= at < time + PROBE_SECONDS:
                tracks[packet.stream_index].update(memoryview(packet))
    return xxhash.xxh3_128_digest(b"".join(track.digest() for track in tracks.values())) if tracks else b""


def _probes(seconds: float) -> list[float]:
    """From whole seconds, since rewriting a container can move its length by a few milliseconds."""
    return [round(seconds) * probe // PROBES + 0.5 for probe in range(1, PROBES)]


def _feed(digest: xxhash.xxh3_128, source: Iterable[av.Packet], limit: int) -> bool:
    """Whether the limit was reached."""
    for packet in source:
        digest.update(memoryview(packet))
        if (limit := limit - packet.size) <= 0:
            return True
    return False
