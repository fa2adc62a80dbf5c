"""Pictures for the fronts: thumbnails, portraits and the large picture.

This is a door: the decoders are imported only for what the cache does not hold.
"""

from contextlib import suppress
from typing import TYPE_CHECKING

from famgui.catalog import assignments, edits, photos
from famgui.catalog.database import Catalog
from famgui.domain.edits import UNEDITED, Edit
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

    def picture(
        self, photo: int, longest_side: int, time: float | None = None, edited: bool = True
    ) -> "np.ndarray":
        """Upright RGB pixels, no larger than asked. Of a video, the frame at that time or else the poster."""
        from famgui.media import pictures, rendering, walk

        with self._reading() as db:
            found = photos.read(db, [photo]).get(photo)
        if found is None:
            raise UnreadableFile(_("This photo is no longer in the library"))
        try:
            if found.is_in_icloud and (preview := walk.apple_preview(found.path)):
                picture: Picture = pictures.open_picture(pictures.read_file(preview), preview.name)
            elif found.kind == "video":
                picture = _frame(found, time)
            else:
                picture = pictures.open_picture(pictures.read_file(found.path), found.path.name)
        except OSError as error:
            raise UnreadableFile(_("The original is out of reach")) from error
        edit = found.edit if edited else UNEDITED
        return rendering.rendered(picture, longest_side, found.turns, found.corners, edit)

    def toned(self, pixels: "np.ndarray", edit: Edit) -> "np.ndarray":
        """For an editor: the whole unedited picture, in the tone that this edit gives what it keeps."""
        from famgui.media import rendering

        return rendering.toned(pixels, edit)

    def thumbnail(self, photo: int) -> bytes | None:
        turns, edit = self._changes(photo)
        if edit:
            return self._edited_thumbnail(photo, turns, edit)
        data = self._thumbnails.read(photo) or self._preview(photo) or self.stored_thumbnail(photo)
        return data and _turned(data, turns)

    def _edited_thumbnail(self, photo: int, turns: int, edit: Edit) -> bytes | None:
        if data := self._thumbnails.read_edited(photo, repr(edit)):
            return _turned(data, turns)
        from famgui.media import rendering, thumbnails

        if edit.crops:
            with suppress(UnreadableFile):
                data = thumbnails.encoded(
                    thumbnails.turned(self.picture(photo, thumbnails.THUMBNAIL_SIZE), -turns)
                )
        if not data and (whole := self.stored_thumbnail(photo)):
            small = rendering.Decoded(_decoded(whole))
            data = thumbnails.encoded(rendering.rendered(small, thumbnails.THUMBNAIL_SIZE, edit=edit))
            if edit.crops:  # the original is offline, and this is too blurry to keep
                return _turned(data, turns)
        if data and self._changes(photo) == (turns, edit):
            with suppress(OSError):
                self._thumbnails.write_edited(photo, repr(edit), data)
        return data and _turned(data, turns)

    def _preview(self, photo: int) -> bytes | None:
        """The camera's own small picture, of a photo that the scan has yet to read."""
        from famgui.media import glance, walk, zips

        with self._reading() as db:
            found = photos.read(db, [photo] if photos.is_unread(db, photo) else []).get(photo)
        if found and not found.offline:
            with suppress(OSError):
                status = zips.stat(found.path)
                seen = glance.glance(walk.FoundFile(str(found.path), status.st_size, 0, (), 0, False))
                return seen and seen.thumbnail
        return None

    def stored_thumbnail(self, photo: int) -> bytes | None:
        """Without the turns and the edit that the user gave."""
        if (data := self._thumbnails.read(photo)) is None:
            from famgui.media import thumbnails

            with suppress(UnreadableFile, OSError):
                pixels = self.picture(photo, thumbnails.THUMBNAIL_SIZE, edited=False)
                data = thumbnails.thumbnail(thumbnails.turned(pixels, -self._changes(photo)[0]))
                self._thumbnails.write(photo, data)
        return data

    def _changes(self, photo: int) -> tuple[int, Edit]:
        """The user's turns, and the edit of the picture without them."""
        with self._reading() as db:
            return photos.extra_turns(db, photo), edits.of_photos(db, [photo]).get(photo, UNEDITED)

    def close_up(self, face: int, side: int) -> bytes | None:
        """A portrait of any size, straight from the original."""
        from famgui.media import thumbnails

        found = self._face(face)
        with suppress(UnreadableFile):
            if found:
                pixels = self.picture(
                    found.photo, round(side / max(found.box.width, found.box.height)), found.time
                )
                return thumbnails.portrait(pixels, found.box, side, found.kind.is_animal)
        return None

    def portrait(self, face: int) -> bytes | None:
        found, cache = self._face(face), self._portraits
        turns, edit = self._changes(found.photo) if found else (0, UNEDITED)
        if data := cache.read_edited(face, repr(edit)) if edit else cache.read(face):
            return _turned(data, turns)
        from famgui.media import thumbnails

        if data := self.close_up(face, thumbnails.PORTRAIT_SIZE):
            with suppress(OSError):
                if edit:
                    cache.write_edited(face, repr(edit), _turned(data, -turns))
                else:
                    cache.write(face, _turned(data, -turns))
        elif found and found.time is None and (small := self.thumbnail(found.photo)):
            # The original is offline, and this is too blurry to keep.
            data = thumbnails.portrait(_decoded(small), found.box, is_animal=found.kind.is_animal)
        return data

    def _face(self, face: int) -> Face | None:
        with self._reading() as db:
            return next(iter(assignments.by_id(db, [face])), None)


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
