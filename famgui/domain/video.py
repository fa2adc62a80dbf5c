"""A face followed through a video, and its box over time. Times are seconds from the video's start."""

import struct
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from famgui.domain.box import Box

if TYPE_CHECKING:
    from famgui.domain.picture import AnalysedFace

# Frames are sampled about once a second, so a face was probably there this long before and after.
SAMPLE_REACH = 0.5
SAME_TRACK_OVERLAP = 0.3

_SIGHTING = struct.Struct("<I4e")  # milliseconds, then the box in half precision


class Sighting(NamedTuple):
    time: float
    box: Box


@dataclass(frozen=True, eq=False)
class Track:
    """Tracks whose spans meet were seen in one frame, so they are different people."""

    face: "AnalysedFace"  # the box is that of the best frame; the embedding is the mean of the best few
    time: float  # of the best frame
    start: float
    end: float
    path: bytes  # from `pack_path`


def pack_path(sightings: Iterable[Sighting]) -> bytes:
    return b"".join(_SIGHTING.pack(round(time * 1000), *box) for time, box in sightings)


def unpack_path(path: bytes) -> list[Sighting]:
    return [Sighting(moment / 1000, Box(*box)) for moment, *box in _SIGHTING.iter_unpack(path)]


def box_at(sightings: Sequence[Sighting], time: float) -> Box | None:
    """Interpolated between sightings, or None while the face is not on screen."""
    if not sightings or not sightings[0].time - SAMPLE_REACH <= time <= sightings[-1].time + SAMPLE_REACH:
        return None
    index = bisect_left(sightings, time, key=lambda sighting: sighting.time)
    before, after = sightings[max(0, index - 1)], sightings[min(index, len(sightings) - 1)]
    share = (time - before.time) / (after.time - before.time) if after.time > before.time else 0
    return Box(*(old + share * (new - old) for old, new in zip(before.box, after.box, strict=True)))


def shared_sightings(first: Sequence[Sighting], second: Sequence[Sighting]) -> int:
    """In how many samples two paths, as from different models, are on one face."""
    if not first or not second or first[0].time > second[-1].time or second[0].time > first[-1].time:
        return 0
    within = (each for each in first if second[0].time <= each.time <= second[-1].time)
    return sum(box.overlap(box_at(second, time) or box) >= SAME_TRACK_OVERLAP for time, box in within)


def clock_text(seconds: float) -> str:
    """Such as "0:07" or "1:02:03"."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
