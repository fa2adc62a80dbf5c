"""A video as every browser plays it: H.264 and AAC in an MP4, with no metadata."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer

from famgui.domain.box import ORIENTATION_OF_TURNS
from famgui.media.orientation import combined
from famgui.media.thumbnails import turned
from famgui.media.video.bt709 import bt709_frame, state_bt709
from famgui.media.video.container import decoded, open_container, origin, packets, picture_stream
from famgui.media.video.reader import Video, open_video
from famgui.media.video.sampling import PROGRESSIVE_OR_UNKNOWN
from famgui.media.video.writer import must_encode, remux, sounds, writing

ENCODER_OPTIONS = {"preset": "veryfast", "crf": "23"}
TICK = Fraction(1, 90_000)
SAMPLE_RATE = 48_000


def browser_video(
    source: Path,
    dest: Path,
    longest_side: int = 1920,
    turns: int = 0,
    cancelled: Callable[[], bool] = lambda: False,
) -> None:
    """Encodes again only where it must. Once `cancelled`, it leaves a shorter video."""
    with open_video(source) as video, open_container(source) as container:
        if _plays_as_it_is(container, video) and max(video.size) <= longest_side and not must_encode(source):
            remux(container, dest, "mp4", {}, combined(video.orientation, ORIENTATION_OF_TURNS[turns % 4]))
            return
        with writing(dest, "mp4") as output:
            scale = min(1, longest_side / max(video.size))
            for packet in _encoded(container, output, video, scale, turns):
                output.mux(packet)
                if cancelled():
                    return


def _plays_as_it_is(container: InputContainer, video: Video) -> bool:
    picture = picture_stream(container).codec_context
    return (
        container.format.name.startswith(("mov", "matroska"))  # others lack the timestamps that MP4 needs
        and picture.name == "h264"
        and picture.pix_fmt in ("yuv420p", "yuvj420p")
        and picture.field_order in PROGRESSIVE_OR_UNKNOWN
        and not video.display.is_hdr
        and all(sound.codec_context.name == "aac" for sound in sounds(container))
    )


def _encoded(
    container: InputContainer, output: OutputContainer, video: Video, scale: float, turns: int
) -> Iterator[av.Packet]:
    picture, sound = picture_stream(container), sounds(container)[:1]
    picture.codec_context.thread_count, picture.codec_context.thread_type = 0, "AUTO"
    new_picture = output.add_stream("libx264", picture.guessed_rate or 30, ENCODER_OPTIONS)
    assert isinstance(new_picture, av.VideoStream)
    size = video.size[::-1] if turns % 2 else video.size
    width, height = (max(2, round(side * scale) // 2 * 2) for side in size)
    context = new_picture.codec_context
    context.width, context.height, context.time_base, context.thread_type = width, height, TICK, "AUTO"
    state_bt709(new_picture)
    new_sound = output.add_stream("aac", SAMPLE_RATE, layout="stereo") if sound else None

    start, last_tick, next_sample = origin(container), -1, None
    resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
    sound_format = None
    for frame in _frames(container, [picture, *sound]):
        time = max(0.0, (frame.time or 0) - start)
        if isinstance(frame, av.VideoFrame):
            pixels = turned(video.display.pixels(frame, scale), turns)[:height, :width]
            shown = bt709_frame(pixels, new_picture)
            tick = round(time / TICK)
            last_tick = (
                tick if tick > last_tick else last_tick + round(1 / TICK / (picture.guessed_rate or 30))
            )
            shown.pts, shown.time_base = last_tick, TICK
            yield from new_picture.encode(shown)
        elif new_sound:
            if sound_format != (sound_format := (frame.format.name, frame.layout.name, frame.sample_rate)):
                # Tapes change their sound format midway.
                resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
            next_sample = round(time * SAMPLE_RATE) if next_sample is None else next_sample
            for part in resampler.resample(frame):
                part.pts, part.time_base = next_sample, Fraction(1, SAMPLE_RATE)
                next_sample += part.samples
                yield from new_sound.encode(part)
    yield from new_picture.encode(None)
    if new_sound:
        yield from new_sound.encode(None)


def _frames(
    container: InputContainer, streams: list[av.VideoStream | av.AudioStream]
) -> Iterator[av.VideoFrame | av.AudioFrame]:
    for packet in packets(container, *streams):
        yield from decoded(packet.stream, packet)
    for stream in streams:
        for frame in decoded(stream, None):
            frame.time_base = stream.time_base
            yield frame
