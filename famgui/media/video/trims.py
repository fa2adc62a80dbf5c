"""Trims that are only an edit list: the file still holds the footage, and FFmpeg marks it as discarded."""

from collections.abc import Iterable, Iterator
from itertools import chain

import av
from av.container import InputContainer, OutputContainer

from famgui.media.video.container import decoded, origin, packets, picture_stream

SOUND_LEAD = 0.1  # seconds before the start that a decoder of sound needs to settle
BT601 = 6  # as ITU-T H.273 numbers the matrix by which FFmpeg converts RGB
NEAR_LOSSLESS = {
    "libx264": {"preset": "veryfast", "crf": "16"},
    "libx265": {"preset": "superfast", "crf": "16", "x265-params": "log-level=none"},
}


def needs_trimmed_frames(container: InputContainer) -> bool:
    """Whether a frame that shows may be built on one that was trimmed away."""
    if not container.format.name.startswith("mov"):
        return False
    is_needed = False
    for packet in packets(container, picture_stream(container)):
        is_needed = packet.is_discard or (is_needed and not packet.is_keyframe)
        if is_needed and not packet.is_discard:
            return True
    return False


def is_trimmed_away(packet: av.Packet, container: InputContainer) -> bool:
    if packet.is_discard and packet.stream.type == "audio" and packet.pts is not None:
        return not 0 < origin(container) - packet.pts * packet.time_base <= SOUND_LEAD
    return packet.is_discard


def add_encoder(output: OutputContainer, picture: av.VideoStream) -> av.VideoStream:
    """A stream for the same picture, with its size, depth and colours."""
    old = picture.codec_context
    name = "libx265" if old.name == "hevc" else "libx264"
    stream = output.add_stream(name, picture.guessed_rate or 30, NEAR_LOSSLESS[name])
    assert isinstance(stream, av.VideoStream)
    new = stream.codec_context
    new.width, new.height = (max(2, side // 2 * 2) for side in (old.width, old.height))
    assert picture.time_base
    new.time_base, new.thread_type = picture.time_base, "AUTO"
    is_rgb = bool(old.format and (old.format.is_rgb or old.format.has_palette))
    is_known = old.pix_fmt in {each.name for each in new.codec.video_formats or ()}
    new.pix_fmt = old.pix_fmt if is_known and not is_rgb else "yuv420p"
    new.colorspace, new.color_range = (BT601 if is_rgb else old.colorspace), old.color_range
    new.color_primaries, new.color_trc = old.color_primaries, old.color_trc
    return stream


def encoded_again(
    source: Iterable[av.Packet], picture: av.VideoStream, encoder: av.VideoStream
) -> Iterator[av.Packet]:
    """The picture's packets become the encoder's, and the others pass. Decoders drop the trimmed frames."""
    last = None
    for packet in chain(source, [None]):
        if packet and packet.stream is not picture:
            yield packet
            continue
        for frame in decoded(picture, packet):
            if frame.pts is not None and (last is None or frame.pts > last):
                last, frame.time_base, frame.pict_type = frame.pts, picture.time_base, 0
                yield from encoder.encode(frame)
    yield from encoder.encode(None)
