"""Small videos, encoded on the spot."""

from fractions import Fraction

import av
import numpy as np

RATE = 10
SIZE = (160, 96)


def clock_frame(time, size=SIZE):
    """Red at the top left, and a grey that tells the time."""
    pixels = np.full((size[1], size[0], 3), round(20 + 10 * time) % 256, np.uint8)
    pixels[: size[1] // 3, : size[0] // 3] = (255, 0, 0)
    return pixels


def time_shown(pixels):
    height, width = pixels.shape[:2]
    return (pixels[height // 2, width // 2].mean() - 20) / 10


def red_corner(pixels):
    corners = {"top left": (4, 4), "top right": (4, -5), "bottom left": (-5, 4), "bottom right": (-5, -5)}
    return [name for name, at in corners.items() if pixels[at][0] > 200 and pixels[at][1] < 80]


def write_video(
    path, seconds=4, draw=clock_frame, codec="libx264", keyframes=RATE, *,
    rate=RATE, sound=None, tags=None, rotation=0, muxer=None, options=None, **settings,
):  # fmt: skip
    """`draw` gives the pixels at a time. `rotation` is anticlockwise, and `settings` go to the encoder."""
    flags = {"movflags": "use_metadata_tags"} if tags and str(path).lower().endswith(("mov", "mp4")) else {}
    with av.open(str(path), "w", muxer, container_options=flags) as output:
        output.metadata.update(tags or {})
        fast = {"preset": "veryfast", "sc_threshold": "0"} if codec == "libx264" else {}
        stream = output.add_stream(codec, rate, fast | (options or {}))
        stream.height, stream.width = draw(0).shape[:2]
        for name, value in {"gop_size": keyframes, "thread_count": 1, **settings}.items():
            setattr(stream.codec_context, name, value)
        if rotation:
            stream.set_display_rotation(rotation)
        audio = output.add_stream(sound, 48000, layout="stereo") if sound else None
        if audio:
            audio.bit_rate = 64000
        for index in range(round(seconds * rate)):
            frame = av.VideoFrame.from_ndarray(draw(index / rate), "rgb24")
            frame.pts, frame.time_base = index, 1 / Fraction(rate)
            output.mux(stream.encode(frame))
            if audio:
                output.mux(audio.encode(_tone(index * 48000 // rate, 48000 // rate)))
        for each in output.streams:
            output.mux(each.encode(None))
    return path


def _tone(start, count):
    wave = np.sin(np.arange(start, start + count) * 0.06).astype(np.float32) / 4
    frame = av.AudioFrame.from_ndarray(np.array([wave, wave]), "fltp", "stereo")
    frame.sample_rate, frame.pts, frame.time_base = 48000, start, Fraction(1, 48000)
    return frame


# Whose portrait, whether on the left, from when and until when. At 4 s a cut puts one man in another's place.
SCRIPT = (("obama", True, 1, 4), ("astronaut", False, 2, 6), ("biden", True, 4, 7), ("obama2", False, 8, 10))


def write_scene(path, studio, **options):
    """Ten seconds that start black, in which the people of SCRIPT come, move and go."""

    def draw(time):
        heads = [
            (name, (round((110 if left else 330) + 8 * (time - start)), 130), 80)
            for name, left, start, end in SCRIPT
            if start <= time < end
        ]
        return studio.scene((480, 272), *heads)[0] * np.uint8(time >= 0.5)

    return write_video(path, 10, draw, keyframes=4, rate=4, **options)
