"""Picks about one frame a second, decoding as little as possible.

Cameras write a keyframe every second or so, and a keyframe decodes alone. The frames between are decoded
only where keyframes lie too far apart.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import av

from famgui.media.video.container import decoded, packet_time

STEP = 1.0  # seconds
STEP_SLACK = 0.1  # of a step: a keyframe that comes this much early is taken
# The longest wait for a keyframe. Someone on screen for two seconds is in a sample either way.
LONGEST_GAP_SMALL, LONGEST_GAP_LARGE = 1.3, 2.01
LARGE_FRAME = 1_000_000  # pixels
FEWEST_SAMPLES = 3
MOST_HELD_PACKETS, MOST_HELD_BYTES = 600, 100_000_000  # whatever their timestamps claim
PROGRESSIVE_OR_UNKNOWN = (0, 1)  # FFmpeg's field orders


class Run(NamedTuple):
    """Packets from one keyframe to the next or, where those are far apart, a part of them."""

    packets: Sequence[av.Packet | None]  # None, at the very end, drains the decoder
    start: float
    end: float
    is_whole: bool  # from one keyframe to the next, so that only its keyframe need be decoded


def sample(
    stream: av.VideoStream, packets: Iterable[av.Packet], seconds: float, after: float
) -> Iterator[tuple[float, av.VideoFrame | None]]:
    """Frames later than `after`, with their timestamps in seconds.

    A None tells how far reading has come without a new frame, so that the caller can keep to its time limit.
    """
    gap = LONGEST_GAP_LARGE if stream.width * stream.height > LARGE_FRAME else LONGEST_GAP_SMALL
    step, gap = min(STEP, seconds / FEWEST_SAMPLES), min(gap, seconds / 2)
    last, context = after, stream.codec_context
    for run in _runs(packets, gap):
        if run.is_whole:
            is_due = run.start >= last + step * (1 - STEP_SLACK) or run.end > last + gap
            frames: Iterable[av.VideoFrame] = _keyframe(stream, run) if is_due and run.start > last else ()
        else:
            context.skip_frame = "NONREF"  # no other frame depends on those
            frames = (frame for packet in run.packets for frame in decoded(stream, packet))
        for frame in frames:
            time = run.start if run.is_whole or frame.pts is None else _time(stream, frame.pts)
            if run.is_whole or time >= last + step * (1 - STEP_SLACK / 10):
                last = time
                yield time, frame
        yield run.start, None


def _time(stream: av.VideoStream, stamp: int) -> float:
    return float(stamp * (stream.time_base or 0))


def _keyframe(stream: av.VideoStream, run: Run) -> list[av.VideoFrame]:
    context = stream.codec_context
    context.flush_buffers()
    context.skip_frame = "DEFAULT"
    # In interlaced H.264 each field can be a packet of its own.
    needed = run.packets[: 1 if context.field_order in PROGRESSIVE_OR_UNKNOWN else 2]
    frames = [frame for packet in (*needed, None) for frame in decoded(stream, packet)]
    context.flush_buffers()
    return [frame for frame in frames if frame.key_frame][:1] or frames[:1]


def _runs(packets: Iterable[av.Packet], gap: float) -> Iterator[Run]:
    held: list[av.Packet] = []
    start = time = 0.0
    size = 0
    for packet in packets:
        stamp = packet_time(packet)
        time = time if stamp is None else stamp
        is_long = time - start > gap or len(held) >= MOST_HELD_PACKETS or size > MOST_HELD_BYTES
        if held and (packet.is_keyframe or is_long):
            yield Run(held, start, time, _stands_alone(held[0]) and packet.is_keyframe)
            held, size = [], 0
        if not held:
            start = time
        held.append(packet)
        size += packet.size
    if held:
        yield Run([*held, None], start, time, _stands_alone(held[0]))


def _stands_alone(packet: av.Packet) -> bool:
    """A clip that was trimmed without encoding begins with a keyframe that is not shown."""
    return packet.is_keyframe and not packet.is_discard
