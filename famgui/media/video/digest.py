"""What a video is known by: its encoded picture and sound, whatever the tags and the container's layout."""

from collections.abc import Iterable
from itertools import islice

import av
import xxhash
from av.container import InputContainer

from famgui.media.video.container import packets, seek

HEAD_BYTES = 16_000_000  # a video with less is read whole
SOUND_PACKETS = 200  # enough to tell a muted or dubbed copy
PROBES, PROBE_BYTES = 24, 250_000
TAIL_BYTES = 8_000_000


def picture_digest(container: InputContainer, stream: av.VideoStream, seconds: float) -> bytes:
    """Of the start and, in a long video, of evenly spread probes and the end."""
    digest = xxhash.xxh3_128()
    if _feed(digest, packets(container, stream), HEAD_BYTES):
        # Whole seconds, since rewriting a container can move its length by a few milliseconds.
        for probe in range(1, PROBES):
            seek(container, stream, round(seconds) * probe // PROBES + 0.5)
            _feed(digest, packets(container, stream), PROBE_BYTES)
        seek(container, stream, round(seconds) - 1.5)
        _feed(digest, packets(container, stream), TAIL_BYTES)
    return digest.digest()


def sound_digest(container: InputContainer) -> bytes:
    digest = xxhash.xxh3_128()
    for stream in container.streams.audio[:1]:
        _feed(digest, islice(packets(container, stream), SOUND_PACKETS), HEAD_BYTES)
    return digest.digest()


def _feed(digest: xxhash.xxh3_128, source: Iterable[av.Packet], limit: int) -> bool:
    """Whether the limit was reached."""
    for packet in source:
        digest.update(memoryview(packet))
        if (limit := limit - packet.size) <= 0:
            return True
    return False
