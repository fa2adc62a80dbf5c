"""A worker's jobs on videos."""

from collections.abc import Callable
from pathlib import Path

from simplejpeg import decode_jpeg

from famgui.catalog import folders, indexed, live_photos
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import Content, FaceState, StoredFace, Timing
from famgui.domain.dates import to_seconds
from famgui.domain.picture import DateSource
from famgui.domain.video import Track
from famgui.library.images.renditions import UNFINISHED_FOLDER
from famgui.library.scan.jobs import Examine, FaceAnalysis, FindFaces, Reading, Unfinished
from famgui.library.scan.matching import match_paths
from famgui.library.scan.videos import analyse_video, portrait_of
from famgui.media import thumbnails, zips
from famgui.media.metadata import read_video_metadata
from famgui.media.versions.fingerprints import fingerprint
from famgui.media.video.reader import Video, open_video
from famgui.vision.analyser import FaceAnalyser
from famgui.vision.tracks import PortrayedTrack


class VideoWorker:
    def __init__(self, catalog: Catalog, analyser: Callable[[], FaceAnalyser]) -> None:
        self._reading, self._unfinished, self._analyser = (
            catalog.reading,
            catalog.folder / UNFINISHED_FOLDER,
            analyser,
        )

    def examine(self, job: Examine) -> Reading | Unfinished:
        path = Path(job.found.path)
        with open_video(path) as video:
            metadata, warnings = read_video_metadata(job.found, video)
            taken = (
                to_seconds(metadata.taken)
                if metadata.taken and metadata.date_source is DateSource.EXIF
                else None
            )
            digest = video.digest()
            with self._reading() as db:
                root = folders.paths(db).get(job.folder, path)
                known = indexed.recognise(db, digest, video.orientation)
                known = known or indexed.known_by_start(db, digest, video.orientation, job.found.path)
                still = live_photos.still_of(db, job.found.path, metadata.live_id, video.seconds, taken)
            analysis = None if known or still else self._analyse(video, [])
        if isinstance(analysis, Unfinished):
            return analysis
        on_other_drive = zips.stat(path).st_dev != root.stat().st_dev
        return Reading(metadata, warnings, on_other_drive, digest, video.orientation, still, analysis)

    def find_faces(self, job: FindFaces) -> FaceAnalysis | Unfinished:
        with self._reading() as db:
            stored = indexed.faces(db, job.photo)
        with open_video(job.path) as video:
            return self._analyse(
                video, [face for face in stored if face.is_marked and face.state == FaceState.HERE]
            )

    def _analyse(self, video: Video, marked: list[StoredFace]) -> FaceAnalysis | Unfinished:
        """The marked faces come first and keep their own spans, whatever these models make of them."""
        found = analyse_video(video, self._analyser(), self._unfinished)
        if isinstance(found, Unfinished):
            return found
        same = match_paths({index: each.track.path for index, each in enumerate(found.tracks)}, marked)
        tracks = [self._analyse_again(video, face) for face in marked]
        tracks += [each for index, each in enumerate(found.tracks) if index not in same]
        thumbnail = thumbnails.thumbnail(found.poster.reduced(thumbnails.THUMBNAIL_SIZE))
        return FaceAnalysis(
            self._analyser().kind,
            Content(video.digest(), video.orientation, 0, *video.size, found.seconds, found.poster_time),
            thumbnail,
            fingerprint(decode_jpeg(thumbnail)),
            [track.face for track, _portrait in tracks],
            [portrait for _track, portrait in tracks],
            {face.id: face.box for face in marked},
            tuple(Timing(track.time, track.start, track.end, track.path) for track, _portrait in tracks),
        )

    def _analyse_again(self, video: Video, face: StoredFace) -> PortrayedTrack:
        time, start, end, path = face.timing
        frame = video.frame_at(time or 0)
        _turns, (analysed, *_others) = self._analyser().analyse(frame, [face.box])
        return PortrayedTrack(
            Track(analysed, time or 0, start or 0, end or 0, path or b""), portrait_of(frame, face.box)
        )
