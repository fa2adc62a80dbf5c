"""Follows each face through the sampled frames of a video, and analyses its best frames.

Samples are a second apart and a cut can put one person where another stood, so position alone never links
two faces. A wrong link would hide a person, while a missed one only leaves inference two tracks to join.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.domain.people import ModelKind
from famgui.domain.picture import AnalysedFace, Picture
from famgui.domain.video import Sighting, Track, pack_path, unpack_path
from famgui.vision.analyser import FaceAnalyser
from famgui.vision.geometry import Detection, aligned
from famgui.vision.pyramid import Pyramid
from famgui.vision.search import find_faces

# The cosine that links two faces: a clear one anywhere in the frame, and a poor one that stayed in place.
# This and UNCHANGED are read off benchmarks/video_linking.py.
LINKING = {ModelKind.FULL: (0.67, 0.35), ModelKind.BUILTIN: (0.85, 0.6)}
CLEAR_QUALITY = 0.6
LONGEST_ABSENCE = 4.5  # seconds
NEAR = 1.0  # face widths between two samples

PATCH_SIDE = 32
UNCHANGED = 0.85  # correlation of two patches above which a face is not embedded again
EMBED_EVERY = 4.5  # seconds after which an unchanged face is embedded anyway: the light may be better
BEST_FRAMES = 3

MOST_FACES = 24  # of a frame, largest first
MOST_TRACKS = 2000
LEAST_LONE_QUALITY = 0.1  # for a face seen in one sample only


class PortrayedTrack(NamedTuple):
    track: Track
    portrait: bytes


@dataclass(eq=False)
class _OpenTrack:
    sightings: list[Sighting] = field(default_factory=list)
    best: list[tuple[float, AnalysedFace]] = field(default_factory=list)  # with their times, best first
    portrait: bytes = b""
    patch: np.ndarray | None = None  # from when it was last embedded
    embedded: float = -math.inf

    def face(self) -> AnalysedFace:
        """The best frame, with what the best few agree on."""
        faces = [face for _time, face in self.best]
        weights = np.array([face.quality + 0.01 for face in faces], np.float32)
        weights /= weights.sum()
        embedding = weights @ np.array([face.embedding for face in faces])
        return replace(
            faces[0],
            embedding=embedding / np.linalg.norm(embedding),
            ages=weights @ np.array([face.ages for face in faces]),
            male=float(weights @ np.array([face.male for face in faces])),
        )

    def is_near(self, box: Box) -> bool:
        last = self.sightings[-1].box
        across, down = np.subtract(box.centre, last.centre) / np.maximum(box[2:], last[2:])
        return math.hypot(across, down) < NEAR

    def closed(self) -> PortrayedTrack:
        start, end = self.sightings[0].time, self.sightings[-1].time
        track = Track(self.face(), self.best[0][0], start, end, pack_path(self.sightings))
        return PortrayedTrack(track, self.portrait)


@dataclass(eq=False)
class _Seen:
    """A face in the present frame."""

    box: Box
    patch: np.ndarray
    face: AnalysedFace | None = None
    track: _OpenTrack | None = None


class Tracker:
    def __init__(self, analyser: FaceAnalyser, portray: Callable[[Picture, Box], bytes]) -> None:
        self._analyser, self._portray = analyser, portray
        self._open: list[_OpenTrack] = []
        self._closed: list[PortrayedTrack] = []

    def resume(self, tracks: Iterable[PortrayedTrack], time: float) -> None:
        """Carries on from the `tracks` of an earlier tracker, whose last frame was at that time."""
        for track, portrait in tracks:
            if track.end < time:
                self._closed.append(PortrayedTrack(track, portrait))
            else:
                self._open.append(_OpenTrack(unpack_path(track.path), [(track.time, track.face)], portrait))

    def see(self, picture: Picture, time: float) -> list[tuple[Box, float]]:
        """Takes the next frame. Returns the box and the quality of each face in it."""
        self._close(lambda track: time - track.sightings[-1].time > LONGEST_ABSENCE)
        pyramid = Pyramid(picture)
        found = sorted(find_faces(self._analyser.models, pyramid), key=lambda face: -face.size)[:MOST_FACES]
        seen = [_Seen(pyramid.to_fractions(face.box), face_patch(pyramid, face)) for face in found]
        for each, detection in zip(seen, found, strict=True):
            each.track = self._unchanged(each, time, seen)
            if each.track is None:
                each.face = self._analyser.analyse_face(pyramid, detection, each.box, found)
        self._link(seen)
        if any(each.track is None for each in seen):
            # The newcomer may be someone who is missing. Ending those tracks keeps overlapping ones distinct.
            self._close(lambda track: all(each.track is not track for each in seen))
        tracks = [self._extend(each, picture, time) for each in seen]
        return [
            (each.box, (each.face or track.best[0][1]).quality)
            for each, track in zip(seen, tracks, strict=True)
        ]

    def tracks(self, finished: bool) -> list[PortrayedTrack]:
        """In order of their start."""
        if finished:
            self._close(lambda _track: True)
        return sorted(
            [*self._closed, *(track.closed() for track in self._open)], key=lambda each: each.track.start
        )

    def _unchanged(self, face: _Seen, time: float, seen: list[_Seen]) -> _OpenTrack | None:
        for track in self._open:
            is_fresh = track.patch is not None and time - track.embedded < EMBED_EVERY
            is_free = all(other.track is not track for other in seen)
            if is_fresh and is_free and track.is_near(face.box) and face.patch @ track.patch > UNCHANGED:
                return track
        return None

    def _link(self, seen: list[_Seen]) -> None:
        """Gives embedded faces their tracks, the most alike first."""
        clear, poor = LINKING[self._analyser.kind]
        pairs = []
        for track in self._open:
            known = track.face()
            for each in seen:
                if each.face:
                    quality = min(each.face.quality, known.quality) if track.is_near(each.box) else 1
                    cosine = float(each.face.embedding @ known.embedding)
                    if cosine >= np.interp(quality, (0, CLEAR_QUALITY), (poor, clear)):
                        pairs.append((cosine, each, track))
        for _cosine, each, track in sorted(pairs, key=lambda pair: -pair[0]):
            if each.track is None and all(other.track is not track for other in seen):
                each.track = track

    def _extend(self, seen: _Seen, picture: Picture, time: float) -> _OpenTrack:
        if (track := seen.track) is None:
            self._open.append(track := _OpenTrack())
        track.sightings.append(Sighting(time, seen.box))
        if seen.face:
            track.patch, track.embedded = seen.patch, time
            track.best = sorted([*track.best, (time, seen.face)], key=lambda each: -each[1].quality)[
                :BEST_FRAMES
            ]
            if track.best[0][1] is seen.face:
                track.portrait = self._portray(picture, seen.box)
        return track

    def _close(self, has_ended: Callable[[_OpenTrack], bool]) -> None:
        for track in list(filter(has_ended, self._open)):
            self._open.remove(track)
            if len(track.sightings) > 1 or track.best[0][1].quality >= LEAST_LONE_QUALITY:
                self._closed.append(track.closed())
        if len(self._closed) > MOST_TRACKS:
            self._closed = best_tracks(self._closed, MOST_TRACKS * 9 // 10, LINKING[self._analyser.kind][0])


def best_tracks(tracks: list[PortrayedTrack], count: int, same_person: float) -> list[PortrayedTrack]:
    """The best track of each person who is seen clearly, then the longest and clearest of the rest."""
    tracks = sorted(
        tracks, key=lambda each: -each.track.face.quality * (1 + each.track.end - each.track.start)
    )
    embeddings = np.array([each.track.face.embedding for each in tracks])
    is_repeat = np.tril(embeddings @ embeddings.T >= same_person, -1).any(1)
    is_poor = np.array([each.track.face.quality < CLEAR_QUALITY / 2 for each in tracks])
    return [tracks[index] for index in np.argsort(is_repeat | is_poor, kind="stable")[:count]]


def face_patch(pyramid: Pyramid, face: Detection) -> np.ndarray:
    """(PATCH_SIDE ** 2,), unit length: the fine pattern of the aligned face, without its broad shading."""
    pixels, there = pyramid.around(face, PATCH_SIDE)
    grey = cv2.cvtColor(aligned(pixels, there.landmarks, PATCH_SIDE), cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = (cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 3)).ravel()
    return detail / (np.linalg.norm(detail) + 1e-6)
