"""Whether two videos show and sound the same from start to end."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from famgui.media.thumbnails import THUMBNAIL_SIZE, fitted
from famgui.media.versions.alignment import Alignment
from famgui.media.versions.comparison import compare, same_frames
from famgui.media.video.container import decoded, open_container, origin, packets, picture_stream, seek
from famgui.media.video.frames import DecodedFrame, Display
from famgui.media.video.reader import open_video

MOMENTS, CLOSEST = 60, 0.5  # at most MOMENTS frames are compared, at least CLOSEST seconds apart
SLACK = 0.11  # seconds by which another frame rate or container may move a frame
SEEK_FROM = 3  # seconds to the next moment, from which seeking is quicker than decoding all between
SAME_FRAME = 0.6  # the limit for `compare`: video codecs smear more than JPEG does
SOUND_RATE = 3000  # samples a second. Codecs keep the shape of a wave at least this far up
MOST_DELAY = 0.15  # seconds that an encoder may put before the sound
ALIGNED_SECONDS = 30
SAME_SOUND = 0.4  # the share of one second's wave that the other video's may fail to explain
SILENT = 1e-3  # of full scale
QUIET = 0.1  # of the video's usual loudness: codecs spend little on what is below


class Footage(NamedTuple):
    alignment: Alignment
    tracks: tuple[int, int]  # of sound that is not silent, in each


def compare_videos(first: Path, second: Path) -> Footage | None:
    """None unless they are one recording. A muted copy counts as that."""
    if not (alignment := _same_pictures(first, second)):
        return None
    ours, theirs = _sounds(first), _sounds(second)
    fewer, more = sorted((ours, theirs), key=len)
    if not all(any(_same_sound(track, other) for other in more) for track in fewer):
        return None
    return Footage(alignment, (len(ours), len(theirs)))


def _same_pictures(first: Path, second: Path) -> Alignment | None:
    with open_video(first) as one, open_video(second) as other:
        seconds = min(one.seconds, other.seconds)
    count = int(np.clip(seconds / CLOSEST, 1, MOMENTS))
    moments = ((np.arange(count) + 0.5) * seconds / count).tolist()
    alignment = None
    for ours, theirs in zip(_frames(first, moments), _frames(second, moments), strict=True):
        if not ours and not theirs:  # the sound outlasts the picture
            continue
        # The video with fewer frames has none that the other lacks.
        pairs = [(one, other) for one in ours[:1] for other in theirs]
        pairs += [(one, other) for other in theirs[:1] for one in ours[1:]]
        if not (found := next(filter(None, (_same_frame(*pair, alignment) for pair in pairs)), None)):
            return None
        alignment = alignment or found
    return alignment


def _same_frame(one: DecodedFrame, other: DecodedFrame, known: Alignment | None) -> Alignment | None:
    ours, theirs = (fitted(frame.pixels(THUMBNAIL_SIZE), THUMBNAIL_SIZE) for frame in (one, other))
    roughs = [known] if known else [*same_frames(ours, theirs), None]
    return next(filter(None, (compare(ours, theirs, rough, SAME_FRAME) for rough in roughs)), None)


def _frames(path: Path, moments: list[float]) -> Iterator[list[DecodedFrame]]:
    """For each moment, the frames that show within SLACK of it, the nearest first."""
    with open_container(path) as container:
        stream, start = picture_stream(container), origin(container)
        assert stream.time_base
        unit, display = float(stream.time_base), None

        def onwards() -> Iterator[av.VideoFrame]:
            for packet in chain(packets(container, stream), [None]):
                yield from decoded(stream, packet)

        frames, reached = onwards(), 0.0
        near: list[DecodedFrame] = []
        for moment in moments:
            if moment - reached > SEEK_FROM and container.format.name.startswith(("mov", "matroska")):
                seek(container, stream, moment - SLACK)
                frames, near = onwards(), []
            while not near or reached <= moment + SLACK:
                if (frame := next(frames, None)) is None:
                    break
                display = display or Display(stream, frame)
                reached = reached if frame.pts is None else frame.pts * unit - start
                near = near if reached > moment - SLACK else []
                near.append(DecodedFrame(frame, display, reached))
            yield sorted(near, key=lambda each: abs(each.time - moment))
            near = near[-2:]


def _sounds(path: Path) -> list[np.ndarray]:
    """(samples,) for each track that can be heard."""
    with open_container(path) as container:
        streams = [stream for stream in container.streams.audio if stream.codec_context]
        resamplers = {stream.index: av.AudioResampler("flt", "mono", SOUND_RATE) for stream in streams}
        pieces: dict[int, list[np.ndarray]] = {stream.index: [] for stream in streams}
        for packet in packets(container, *streams) if streams else ():
            for frame in decoded(packet.stream, packet):
                mono = resamplers[packet.stream_index].resample(frame)
                pieces[packet.stream_index] += (each.to_ndarray()[0] for each in mono)
    waves = (np.concatenate(each) for each in pieces.values() if each)
    return [wave for wave in waves if np.abs(wave).max() > SILENT]


def _same_sound(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Second by second, at one volume throughout, so that a voice-over or a silenced stretch shows."""
    delay = _delay(ours, theirs)
    ours, theirs = ours[max(0, delay) :], theirs[max(0, -delay) :]
    if not (length := min(len(ours), len(theirs))) or abs(len(ours) - len(theirs)) > SOUND_RATE:
        return False
    ours, theirs = (wave[:length] / (wave[:length].std() + 1e-9) for wave in (ours, theirs))
    starts = np.arange(0, max(1, length - SOUND_RATE // 2), SOUND_RATE)
    unexplained, total = (
        np.add.reduceat(each, starts) for each in ((ours - theirs) ** 2, ours**2 + theirs**2)
    )
    return bool((unexplained <= SAME_SOUND**2 * (total + 2 * SOUND_RATE * QUIET**2)).all())


def _delay(ours: np.ndarray, theirs: np.ndarray) -> int:
    """Samples by which ours is later, judged where theirs is loudest."""
    reach, length = round(MOST_DELAY * SOUND_RATE), ALIGNED_SECONDS * SOUND_RATE
    start = max(0, int(np.abs(theirs).argmax()) - length // 2)
    piece = theirs[start : start + length]
    around = np.pad(ours, (reach, reach + len(theirs)))[start : start + len(piece) + 2 * reach]
    return int(cv2.matchTemplate(around[None], piece[None], cv2.TM_CCORR).argmax()) - reach
