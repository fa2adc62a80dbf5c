"""Files that hold more than their first picture: pages, frames, clips and later sound."""

import io

import av
import numpy as np
from PIL import Image

from tests.support.videos import write_video


def page(seed, size=(64, 48)):
    cells = np.random.default_rng(seed).integers(0, 255, (6, 8, 3), dtype="u1")
    return Image.fromarray(cells).resize(size, Image.BICUBIC)


def write_pages(path, *seeds, **options):
    """A page or a frame for each seed, in the format that the name says."""
    path.parent.mkdir(parents=True, exist_ok=True)
    first, *rest = map(page, seeds)
    first.save(path, **({"save_all": True, "append_images": rest} if rest else {}), **options)
    return path


def write_clip(path, seed, seconds=1, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_video(path, seconds, lambda time: np.asarray(page((seed, int(time)))), rate=5, **options)


def with_sound(video, path, *pitches):
    """The same pictures with five seconds of each pitch."""
    with av.open(io.BytesIO(video.read_bytes())) as source, av.open(str(path), "w") as output:
        picture = output.add_stream_from_template(source.streams.video[0])
        sound = output.add_stream("aac", 48000, layout="mono")
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = picture
                output.mux(packet)
        wave = np.concatenate([np.sin(np.arange(240_000) * pitch / 100) / 4 for pitch in pitches])
        frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
        frame.sample_rate, frame.pts = 48000, 0
        output.mux([*sound.encode(frame), *sound.encode(None)])
    return path
