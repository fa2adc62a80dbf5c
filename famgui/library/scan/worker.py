"""The work on one file, in a process of its own so that a decoder that crashes or hangs costs only that."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from simplejpeg import decode_jpeg

from famgui.catalog import files, folders, indexed, photos, prints
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import Content, FaceState
from famgui.domain.box import Box
from famgui.domain.dates import to_seconds
from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import AnalysedFace, Metadata
from famgui.library.images.images import Images
from famgui.library.scan.jobs import (
    Analyse,
    Examine,
    FaceAnalysis,
    Failure,
    FindFaces,
    Job,
    LookAt,
    Reading,
    Result,
    StartModels,
)
from famgui.media import sharpness, thumbnails, zips
from famgui.media.glance import Glance, glance
from famgui.media.metadata import read_metadata
from famgui.media.pictures import OpenPicture, open_picture, pixel_digest, read_file
from famgui.media.rendering import Print
from famgui.media.versions.comparison import SAME_SHOT, compare
from famgui.media.versions.fingerprints import fingerprint
from famgui.media.walk import FoundFile
from famgui.vision.analyser import FaceAnalyser, load_analyser

if TYPE_CHECKING:
    from famgui.library.scan.video_worker import VideoWorker

# The two halves of a RAW and JPEG pair are dated at most this many seconds apart.
PAIR_SECONDS = 2


class _Turned:
    """A picture as the library shows it."""

    def __init__(self, picture: OpenPicture | Print, turns: int) -> None:
        self._picture, self._turns = picture, turns

    @property
    def size(self) -> tuple[int, int]:
        width, height = self._picture.size
        return (height, width) if self._turns % 2 else (width, height)

    def pixels(self, longest_side: int) -> np.ndarray:
        return thumbnails.turned(self._picture.pixels(longest_side), self._turns)

    def reduced(self, longest_side: float) -> np.ndarray:
        return thumbnails.turned(self._picture.reduced(longest_side), self._turns)


def _header(found: FoundFile) -> Glance | None:
    """Without its thumbnail, which is read when it is wanted."""
    return (seen := glance(found)) and seen._replace(thumbnail=None)


class Worker:
    def __init__(self, library: Path, models: Path | None) -> None:
        self._catalog, self._models = Catalog(library), models
        self._reading, self._images = self._catalog.reading, Images(self._catalog)

    @cached_property
    def _analyser(self) -> FaceAnalyser:
        return load_analyser(self._models)

    @cached_property
    def _videos(self) -> "VideoWorker":
        from famgui.library.scan.video_worker import VideoWorker  # door: most files are not videos

        return VideoWorker(self._catalog, lambda: self._analyser)

    def do(self, job: Job) -> Result:
        if isinstance(job, StartModels):
            return self._analyser.kind
        if isinstance(job, LookAt):
            return {each.found.path: _header(each.found) for each in job.jobs}
        if isinstance(job, Analyse):
            found = map(self._images.stored_thumbnail, job.photos)
            return [job.analyser.analyse(decode_jpeg(data)) if data else None for data in found]
        try:
            if isinstance(job, Examine):
                return self._videos.examine(job) if job.found.is_video else self._examine(job)
            return self._videos.find_faces(job) if job.is_video else self._find_faces(job)
        except UnreadableFile as error:
            return Failure(str(error))
        except OSError as error:
            return Failure(error.strerror or str(error), is_transient=True)

    def _examine(self, job: Examine) -> Reading:
        path = Path(job.found.path)
        data = read_file(path)
        picture = open_picture(data, path.name)
        metadata, warnings = read_metadata(job.found, data, picture)
        digest, orientation, analysis = pixel_digest(data, picture), picture.orientation or 1, None
        with self._reading() as db:
            root = folders.paths(db).get(job.folder, path)
            known = indexed.recognise(db, digest, orientation)
            known = known or indexed.known_by_start(db, digest, orientation, job.found.path)
        pair = self._jpeg_taken_with(job.found.path, picture, metadata) if job.found.is_raw else None
        if not known and not pair:
            boxes = [
                tag.box for tag in metadata.names if tag.box and not tag.doubtful and not tag.kind.is_animal
            ]
            may_lie_sideways = picture.orientation is None or bool(metadata.extra_turns)
            turns, faces = self._analyser.analyse(picture, boxes, may_lie_sideways)
            analysis = self._analysis(picture, digest, turns, faces, {})
        on_other_drive = zips.stat(path).st_dev != root.stat().st_dev
        return Reading(metadata, warnings, on_other_drive, digest, orientation, pair, analysis)

    def _jpeg_taken_with(self, path: str, raw: OpenPicture, metadata: Metadata) -> int | None:
        """The photo of the same stem, if it shows the same picture."""
        with self._reading() as db:
            photo = files.other_half(db, path, is_raw=True)
            dates = files.dates_of(db, photo) if photo else []
        if not photo or not (jpeg := self._images.stored_thumbnail(photo)):
            return None
        # With the same moment too, the frames need only agree: a camera may style its JPEGs heavily.
        same_moment = metadata.taken and any(
            abs(to_seconds(metadata.taken) - at) <= PAIR_SECONDS for at in dates
        )
        small = thumbnails.fitted(raw.pixels(thumbnails.THUMBNAIL_SIZE), thumbnails.THUMBNAIL_SIZE)
        return (
            photo if compare(small, decode_jpeg(jpeg), limit=np.inf if same_moment else SAME_SHOT) else None
        )

    def _find_faces(self, job: FindFaces) -> FaceAnalysis | Failure:
        with self._reading() as db:
            if not photos.with_a_file(db, [job.photo]):  # a print whose splitting was undone meanwhile
                return Failure("", is_transient=True)
            stored, cut = indexed.faces(db, job.photo), prints.read(db, [job.photo]).get(job.photo)
        given = {face.id: face.box for face in stored if face.is_marked and face.state == FaceState.HERE}
        opened = open_picture(read_file(job.path), job.path)
        picture, turns = (Print(opened, job.turns, cut.corners), 0) if cut else (opened, job.turns)
        _turns, faces = self._analyser.analyse(_Turned(picture, turns), list(given.values()))
        return self._analysis(picture, b"", turns, faces, given)

    def _analysis(
        self,
        picture: OpenPicture | Print,
        digest: bytes,
        turns: int,
        faces: list[AnalysedFace],
        given: dict[int, Box],
    ) -> FaceAnalysis:
        shown = _Turned(picture, turns)
        small = thumbnails.fitted(shown.reduced(thumbnails.THUMBNAIL_SIZE), thumbnails.THUMBNAIL_SIZE)
        content = Content(digest, picture.orientation or 1, turns, *shown.size)
        portraits = [
            thumbnails.portrait(shown.reduced(thumbnails.PORTRAIT_SIZE / max(*box[2:], 1e-3)), box)
            for box in (face.box for face in faces)
        ]
        thumbnail = thumbnails.thumbnail(small)
        decoded = decode_jpeg(thumbnail)
        return FaceAnalysis(
            self._analyser.kind,
            content,
            thumbnail,
            fingerprint(decoded),
            faces,
            portraits,
            given,
            sharpness=sharpness.analysed(decoded),
        )
