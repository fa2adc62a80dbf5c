"""The work on one video. A long one is done in turns, so that a scan can be paused, killed and resumed."""

import json
import os
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from famgui.domain.box import Box
from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import AnalysedFace, Picture
from famgui.domain.video import Track
from famgui.i18n import _
from famgui.library.scan.jobs import Unfinished
from famgui.media import thumbnails
from famgui.media.video.frames import DecodedFrame
from famgui.media.video.reader import Video
from famgui.vision.analyser import FaceAnalyser
from famgui.vision.poster import poster_score
from famgui.vision.tracks import PortrayedTrack, Tracker

TURN_SECONDS = 20.0
STALLED_SECONDS = 60.0  # of work that gets no further into the video


@dataclass(frozen=True)
class VideoAnalysis:
    seconds: float
    poster_time: float
    poster: Picture
    tracks: list[PortrayedTrack]


@dataclass
class _Checkpoint:
    reached: float | None = None  # the time up to which the video has been read
    poster_time: float = 0.0
    poster_score: float = -1.0
    tracks: list[PortrayedTrack] = field(default_factory=list)


def analyse_video(
    video: Video, analyser: FaceAnalyser, folder: Path, turn_seconds: float = TURN_SECONDS
) -> VideoAnalysis | Unfinished:
    """`folder` keeps the work on unfinished videos."""
    began = time.monotonic()
    file = folder / f"{video.digest().hex()}-{video.orientation}-{analyser.kind}.jsonl"
    state = _load(file)
    tracker = Tracker(analyser, portrait_of)
    tracker.resume(state.tracks, state.reached or 0)
    resumed, poster = state.reached or 0, None
    for frame in video.samples(state.reached):
        if isinstance(frame, DecodedFrame):
            state.reached = frame.time
            score = poster_score(frame, tracker.see(frame, frame.time))
            if score > state.poster_score:
                poster, state.poster_time, state.poster_score = frame, frame.time, score
        spent = time.monotonic() - began
        if spent > turn_seconds and (state.reached or 0) > resumed:
            state.tracks = tracker.tracks(finished=False)
            _save(file, state)
            return Unfinished(min(1.0, (state.reached or 0) / video.seconds))
        if spent > STALLED_SECONDS:
            raise UnreadableFile(_("The video is damaged: reading it gets no further"))
    file.unlink(missing_ok=True)
    return VideoAnalysis(
        max(video.seconds, state.reached or 0),
        state.poster_time,
        poster or video.frame_at(state.poster_time),
        tracker.tracks(finished=True),
    )


def portrait_of(picture: Picture, box: Box) -> bytes:
    return thumbnails.portrait(picture.reduced(thumbnails.PORTRAIT_SIZE / max(*box[2:], 1e-3)), box)


def _save(file: Path, state: _Checkpoint) -> None:
    """One line of JSON for the state and one a track, so that the text is never in memory whole."""
    file.parent.mkdir(mode=0o700, exist_ok=True)
    partial = file.with_suffix(f".{os.getpid()}")  # another worker may have a copy of the same video
    with partial.open("w") as lines:
        print(json.dumps({**vars(state), "tracks": len(state.tracks)}), file=lines)
        for track, portrait in state.tracks:
            record = {**vars(track), "face": vars(track.face), "portrait": portrait}
            print(json.dumps(record, default=_plain), file=lines)
    partial.replace(file)


def _plain(value: bytes | np.ndarray) -> object:
    return b64encode(value).decode() if isinstance(value, bytes) else value.tolist()


def _load(file: Path) -> _Checkpoint:
    with suppress(OSError, ValueError), file.open() as lines:
        saved = json.loads(lines.readline())
        tracks = [_track(**json.loads(lines.readline())) for _number in range(saved["tracks"])]
        return _Checkpoint(**{**saved, "tracks": tracks})
    return _Checkpoint()


def _track(face: dict[str, Any], path: str, portrait: str, **times: float) -> PortrayedTrack:
    arrays = {name: np.array(value, np.float32) for name, value in face.items() if isinstance(value, list)}
    analysed = AnalysedFace(**{**face, **arrays, "box": Box(*face["box"])})
    return PortrayedTrack(Track(analysed, path=b64decode(path), **times), b64decode(portrait))
