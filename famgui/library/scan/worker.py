"""The work on one file, in a process of its own so that a decoder that crashes or hangs costs only that."""

from pathlib import Path

import numpy as np

from famgui.catalog import contents, files, folders
from famgui.catalog.contents import Content, FaceState
from famgui.catalog.database import Catalog
from famgui.domain.box import Box
from famgui.domain.dates import to_seconds
from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import AnalysedFace, Metadata
from famgui.library.scan.jobs import Analysis, Describe, Examine, Failure, Job, Reading, Result
from famgui.media import thumbnails
from famgui.media.metadata import read_metadata
from famgui.media.pictures import OpenPicture, open_picture, pixel_digest, read_file
from famgui.vision.analyser import load_analyser

# The two halves of a RAW and JPEG pair are dated at most this many seconds apart.
SAME_SHOT = 2


class _Turned:
    """A picture as the library shows it."""

    def __init__(self, picture: OpenPicture, turns: int) -> None:
        self._picture, self._turns = picture, turns

    @property
    def size(self) -> tuple[int, int]:
        width, height = self._picture.size
        return (height, width) if self._turns % 2 else (width, height)

    def pixels(self, longest_side: int) -> np.ndarray:
        return thumbnails.turned(self._picture.pixels(longest_side), self._turns)

    def reduced(self, longest_side: float) -> np.ndarray:
        return thumbnails.turned(self._picture.reduced(longest_side), self._turns)


class Worker:
    def __init__(self, library: Path, models: Path | None) -> None:
        self._reading = Catalog(library).reading
        self._analyser = load_analyser(models)

    def do(self, job: Job) -> Result:
        try:
            return self._examine(job) if isinstance(job, Examine) else self._describe(job)
        except UnreadableFile as error:
            return Failure(str(error))
        except OSError as error:
            return Failure(error.strerror or str(error), may_pass=True)

    def _examine(self, job: Examine) -> Reading:
        path = Path(job.found.path)
        data = read_file(path)
        picture = open_picture(data, path.name)
        metadata, warnings = read_metadata(job.found, data, picture)
        digest, analysis = pixel_digest(data, picture), None
        with self._reading() as db:
            album = folders.paths(db).get(job.folder, path)
            known = contents.recognise(db, digest, picture.orientation or 1)
            twin = files.twin(db, job.found.path, is_raw=True) if job.found.is_raw else None
        if twin and _same_shot(metadata, twin[1]):
            known = twin[0], 0
        if known is None:
            boxes = [tag.box for tag in metadata.names if tag.box]
            turns, faces = self._analyser.analyse(picture, boxes, picture.orientation is None)
            analysis = self._analysis(picture, digest, turns, faces, {})
        return Reading(metadata, warnings, path.stat().st_dev != album.stat().st_dev, known, analysis)

    def _describe(self, job: Describe) -> Analysis:
        with self._reading() as db:
            stored = contents.faces(db, job.photo)
        given = {face.id: face.box for face in stored if face.spoken_of and face.state == FaceState.HERE}
        picture = open_picture(read_file(job.path), job.path)
        _turns, faces = self._analyser.analyse(_Turned(picture, job.turns), list(given.values()))
        return self._analysis(picture, b"", job.turns, faces, given)

    def _analysis(
        self,
        picture: OpenPicture,
        digest: bytes,
        turns: int,
        faces: list[AnalysedFace],
        given: dict[int, Box],
    ) -> Analysis:
        shown = _Turned(picture, turns)
        small = thumbnails.fitted(shown.reduced(thumbnails.THUMBNAIL_SIZE), thumbnails.THUMBNAIL_SIZE)
        content = Content(digest, picture.orientation or 1, turns, thumbnails.fingerprint(small), *shown.size)
        portraits = [
            thumbnails.portrait(shown.reduced(thumbnails.PORTRAIT_SIZE / max(*box[2:], 1e-3)), box)
            for box in (face.box for face in faces)
        ]
        return Analysis(self._analyser.kind, content, thumbnails.thumbnail(small), faces, portraits, given)


def _same_shot(metadata: Metadata, other: float | None) -> bool:
    return not metadata.taken or other is None or abs(to_seconds(metadata.taken) - other) <= SAME_SHOT
