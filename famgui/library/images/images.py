"""Pictures for the fronts: thumbnails, portraits and the large picture.

This is a door: the decoders are imported only for what the cache does not hold.
"""

from contextlib import suppress
from typing import TYPE_CHECKING

from famgui.catalog import assignments, photos
from famgui.catalog.database import Catalog
from famgui.domain.errors import UnreadableFile
from famgui.domain.people import Face
from famgui.domain.photos import Photo
from famgui.i18n import _
from famgui.library.images.renditions import portraits_in, thumbnails_in

if TYPE_CHECKING:
    import numpy as np

    from famgui.domain.picture import Picture


class Images:
    """What is not in the cache is made from the original, so call these from a worker thread."""

    def __init__(self, catalog: Catalog) -> None:
        self._reading = catalog.reading
        self._thumbnails, self._portraits = thumbnails_in(catalog.folder), portraits_in(catalog.folder)

    def picture(self, photo: int, longest_side: int, time: float | None = None) -> "np.ndarray":
        """Upright RGB pixels, no larger than asked. Of a video, the frame at that time or else the poster."""
        from famgui.media import pictures, thumbnails

        with self._reading() as db:
            found = photos.read(db, [photo]).get(photo)
        if found is None:
            raise UnreadableFile(_("This photo is no longer in the library"))
        try:
            if found.kind == "video":
                pixels = _frame(found, time).pixels(longest_side)
            else:
                pixels = pictures.open_picture(pictures.read_file(found.path), found.path.name).pixels(
                    longest_side
                )
        except OSError as error:
            raise UnreadableFile(_("The original is out of reach")) from error
        return thumbnails.turned(thumbnails.fitted(pixels, longest_side), found.turns)

    def thumbnail(self, photo: int) -> bytes | None:
        data = self._thumbnails.read(photo) or self._preview(photo) or self.stored_thumbnail(photo)
        return data and _turned(data, self._extra_turns(photo))

    def _preview(self, photo: int) -> bytes | None:
        """The camera's own small picture, of a photo that the scan has yet to read."""
        from famgui.media import glance, walk

        with self._reading() as db:
            found = photos.read(db, [photo] if photos.is_unread(db, photo) else []).get(photo)
        if found and not found.offline:
            with suppress(OSError):
                status = found.path.stat()
                seen = glance.glance(walk.FoundFile(str(found.path), status.st_size, 0, (), 0, False))
                return seen and seen.thumbnail
        return None

    def stored_thumbnail(self, photo: int) -> bytes | None:
        """Without the turns that the user gave."""
        if (data := self._thumbnails.read(photo)) is None:
            from famgui.media import thumbnails

            with suppress(UnreadableFile, OSError):
                pixels = self.picture(photo, thumbnails.THUMBNAIL_SIZE)
                data = thumbnails.thumbnail(thumbnails.turned(pixels, -self._extra_turns(photo)))
                self._thumbnails.write(photo, data)
        return data

    def _extra_turns(self, photo: int) -> int:
        with self._reading() as db:
            return photos.extra_turns(db, photo)

    def close_up(self, face: int, side: int) -> bytes | None:
        """A portrait of any size, straight from the original."""
        from famgui.media import thumbnails

        found, _turns = self._face(face)
        with suppress(UnreadableFile):
            if found:
                pixels = self.picture(
                    found.photo, round(side / max(found.box.width, found.box.height)), found.time
                )
                return thumbnails.portrait(pixels, found.box, side)
        return None

    def portrait(self, face: int) -> bytes | None:
        found, turns = self._face(face)
        if data := self._portraits.read(face):
            return _turned(data, turns)
        from famgui.media import thumbnails

        if data := self.close_up(face, thumbnails.PORTRAIT_SIZE):
            with suppress(OSError):
                self._portraits.write(face, _turned(data, -turns))
        elif found and found.time is None and (small := self.thumbnail(found.photo)):
            # The original is offline, and this is too blurry to keep.
            data = thumbnails.portrait(_decoded(small), found.box)
        return data

    def _face(self, face: int) -> tuple[Face | None, int]:
        """With the turns that the user gave its photo."""
        with self._reading() as db:
            found = next(iter(assignments.by_id(db, [face])), None)
            return found, photos.extra_turns(db, found.photo) if found else 0


def _frame(video: Photo, time: float | None) -> "Picture":
    from famgui.media.video.reader import open_video

    with open_video(video.path) as opened:
        return opened.frame_at((video.poster_time or 0) if time is None else time)


def _decoded(jpeg: bytes) -> "np.ndarray":
    from simplejpeg import decode_jpeg

    return decode_jpeg(jpeg)


def _turned(jpeg: bytes, turns: int) -> bytes:
    """The cache holds pictures without the user's turns, so that undo need not touch it."""
    if not turns:
        return jpeg
    from famgui.media import thumbnails

    return thumbnails.encoded(thumbnails.turned(_decoded(jpeg), turns))
