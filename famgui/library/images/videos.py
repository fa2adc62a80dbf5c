"""What a player needs: a file that is safe to hand to it, and where the faces are over time."""

import io
from pathlib import Path
from typing import NamedTuple

from famgui.catalog import indexed, photos
from famgui.catalog.database import Catalog
from famgui.domain.photos import Photo
from famgui.domain.video import Sighting, pack_path, unpack_path
from famgui.media import zips
from famgui.media.motion import embedded_video
from famgui.media.pictures import read_file, reading_file
from famgui.media.video.reader import open_video

MOTION_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".heic", ".heif", ".avif")


class Playable(NamedTuple):
    source: Path | bytes  # the bytes of a video that lies inside a picture
    is_interlaced: bool


class VideoSources:
    """These read files, so call them from a worker thread."""

    def __init__(self, catalog: Catalog) -> None:
        self._reading = catalog.reading

    def playable(self, photo: Photo) -> Playable | None:
        """A video, or the moving part of a Live Photo or a motion photo.

        Players follow playlists, and the file may have changed since the scan, so it is checked afresh.
        """
        if photo.edit.crops or photo.corners:  # the clip shows what was cropped away
            return None
        with reading_file():
            source = photo.path if photo.kind == "video" else photo.motion or _inside(photo.path)
            if source is None:
                return None
            source = source if isinstance(source, bytes) else zips.local(source)
            with open_video(io.BytesIO(source) if isinstance(source, bytes) else source) as video:
                return Playable(source, video.display.is_interlaced)

    def paths(self, photo: int) -> dict[int, bytes]:
        """Each face's packed path in the video as it is shown."""
        with self._reading() as db:
            paths, turns = indexed.face_paths(db, photo), photos.extra_turns(db, photo)
        return {face: _turned(path, turns) if turns else path for face, path in paths.items()}


def _inside(picture: Path) -> bytes | None:
    data = read_file(picture) if picture.suffix.lower() in MOTION_PHOTO_SUFFIXES else b""
    return None if (start := embedded_video(data)) is None else data[start:]


def _turned(path: bytes, turns: int) -> bytes:
    return pack_path(Sighting(time, box.turned(turns)) for time, box in unpack_path(path))
