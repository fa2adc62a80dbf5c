"""An open video: its length, size and metadata, and its frames as pictures."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import av
import xxhash
from av.container import InputContainer

from famgui.domain.errors import UnreadableFile
from famgui.i18n import _
from famgui.media.video import tags
from famgui.media.video.container import (
    MAX_FRAME_PIXELS,
    MAX_HOURS,
    decoded,
    open_container,
    origin,
    packet_time,
    packets,
    picture_stream,
    seek,
)
from famgui.media.video.digest import later_sound_digest, picture_digest, sound_digest
from famgui.media.video.frames import DecodedFrame, Display
from famgui.media.video.sampling import sample

MOST_PACKETS_TO_A_FRAME = 3000  # a hundred seconds without a keyframe
SEEK_LEADS = (0, 2, 15)  # seconds early, tried in turn where seeking lands past the keyframe
SHORTEST = 0.04  # seconds: one frame


class Video:
    """Must not be shared between threads, and only one of its methods may be reading at a time."""

    def __init__(self, source: Path | str | BinaryIO, container: InputContainer) -> None:
        self._source, self._container = source, container
        self._stream = stream = picture_stream(container)
        self._origin = origin(container)
        self._digest: bytes | None = None
        if stream.width * stream.height > MAX_FRAME_PIXELS:
            raise UnreadableFile(_("Its picture is larger than 8K"))
        _check_length((container.duration or 0) / av.time_base)

        first_packet, first_frame = self._first_frame()
        self.display = Display(stream, first_frame)
        self.size, self.orientation = self.display.size, self.display.orientation
        self.seconds = max(SHORTEST, (container.duration or 0) / av.time_base or self._measure())

        stated = {name.lower(): text for name, text in (stream.metadata | container.metadata).items()}
        self.metadata = tags.stated_metadata(stated, stream.codec_context.name, bytes(first_packet))
        self.utc = tags.creation_time(stated)
        self.xmp = stated["xmp"].encode() if "xmp" in stated else None

    def digest(self) -> bytes:
        """Equal for files that differ only in metadata or rotation: 16 bytes, and 16 for later sound."""
        if self._digest is None:
            with self._rewound() as container:
                picture, is_long = picture_digest(container, picture_stream(container), self.seconds)
            with self._rewound() as container:
                start = xxhash.xxh3_128_digest(picture + sound_digest(container))
            with self._rewound() as container:
                self._digest = start + later_sound_digest(container, self.seconds, is_long)
        return self._digest

    def samples(self, after: float | None = None) -> Iterator[DecodedFrame | float]:
        """About one frame a second. Between frames it yields the time reached, so the caller can pause."""
        with self._rewound() as container:
            stream = picture_stream(container)
            if after is not None:
                seek(container, stream, max(0, after - SEEK_LEADS[1]))
            last = self._origin + (-self.seconds if after is None else after)
            for stamp, frame in sample(stream, packets(container, stream), self.seconds, last):
                time = max(0.0, stamp - self._origin)
                _check_length(time)
                yield time if frame is None else DecodedFrame(frame, self.display, time)

    def frame_at(self, time: float) -> DecodedFrame:
        """The frame that shows at that time, or the nearest that can be decoded."""
        time, found = min(time, self.seconds), None
        for lead in SEEK_LEADS:
            found = self._decode_until(time, lead) or found
            if found and (found.time <= time + SHORTEST or lead >= time):
                break
        if found is None:
            raise _undecodable()
        return found

    def _decode_until(self, time: float, lead: float) -> DecodedFrame | None:
        with self._rewound() as container:
            stream, found = picture_stream(container), None
            if time > lead:
                seek(container, stream, time - lead)
            for packet in chain(islice(packets(container, stream), MOST_PACKETS_TO_A_FRAME), [None]):
                for frame in decoded(stream, packet):
                    if found or frame.key_frame or time <= lead:  # earlier ones lack what they refer to
                        shown = (
                            time if frame.pts is None else float(frame.pts * stream.time_base) - self._origin
                        )
                        found = DecodedFrame(frame, self.display, shown)
                        if shown >= time - 0.002:  # times are stored to the millisecond
                            return found
            return found

    @contextmanager
    def _rewound(self) -> Iterator[InputContainer]:
        """Opening decodes a frame, so MP4, whose index makes seeking exact, is not opened again."""
        if self._container.format.name.startswith("mov"):
            seek(self._container, self._stream, 0)
            self._stream.codec_context.skip_frame = "DEFAULT"
            yield self._container
        else:
            with open_container(self._source) as container:
                yield container

    def _first_frame(self) -> tuple[av.Packet, av.VideoFrame]:
        first = None
        for packet in chain(islice(packets(self._container, self._stream), MOST_PACKETS_TO_A_FRAME), [None]):
            first = first or packet
            if first and (frames := decoded(self._stream, packet)):
                return first, frames[0]
        raise _undecodable()

    def _measure(self) -> float:
        """A recording that was cut off, or made by a browser, does not state its length."""
        end = 0.0
        with self._rewound() as container:
            for packet in packets(container, picture_stream(container)):
                length = float((packet.duration or 0) * packet.time_base)
                end = max(end, (packet_time(packet) or 0) + length - self._origin)
                _check_length(end)
        return end


@contextmanager
def open_video(source: Path | str | BinaryIO) -> Iterator[Video]:
    with open_container(source) as container:
        yield Video(source, container)


def _check_length(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise UnreadableFile(_("The video is longer than the limit of {limit} hours").format(limit=MAX_HOURS))


def _undecodable() -> UnreadableFile:
    return UnreadableFile(_("The video is damaged: no picture in it could be decoded"))
