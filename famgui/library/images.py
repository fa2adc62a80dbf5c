"""Pictures for the fronts: thumbnails, portraits and the large picture."""

from contextlib import suppress
from typing import TYPE_CHECKING

from famgui.catalog import photos, placements
from famgui.catalog.database import Catalog
from famgui.domain.errors import UnreadableFile
from famgui.domain.people import Face
from famgui.i18n import _
from famgui.library.renditions import portraits_in, thumbnails_in

if TYPE_CHECKING:
    import numpy as np


class Images:
    """What is not in the cache is made from the original, so call these from a worker thread."""

    def __init__(self, catalog: Catalog) -> None:
        self._reading = catalog.reading
        self._thumbnails, self._portraits = thumbnails_in(catalog.folder), portraits_in(catalog.folder)

    def picture(self, photo: int, longest_side: int) -> "np.ndarray":
        """Upright RGB pixels, no larger than asked."""
        from famgui.media import pictures, thumbnails

        with self._reading() as db:
            found = photos.read(db, [photo]).get(photo)
        if found is None:
            raise UnreadableFile(_("This photo is no longer in the library"))
        try:
            picture = pictures.open_picture(pictures.read_file(found.path), found.path.name)
        except OSError as error:
            raise UnreadableFile(_("The original is out of reach")) from error
        return thumbnails.turned(thumbnails.fitted(picture.pixels(longest_side), longest_side), found.turns)

    def thumbnail(self, photo: int) -> bytes | None:
        if (data := self._thumbnails.read(photo)) is None:
            from famgui.media import thumbnails

            with suppress(UnreadableFile, OSError):
                data = thumbnails.thumbnail(self.picture(photo, thumbnails.THUMBNAIL_SIZE))
                self._thumbnails.write(photo, data)
        return data

    def close_up(self, face: int, side: int) -> bytes | None:
        """A portrait of any size, straight from the original."""
        from famgui.media import thumbnails

        with suppress(UnreadableFile):
            for found in self._faces(face):
                pixels = self.picture(found.photo, round(side / max(found.box.width, found.box.height)))
                return thumbnails.portrait(pixels, found.box, side)
        return None

    def portrait(self, face: int) -> bytes | None:
        if (data := self._portraits.read(face)) is None:
            from famgui.media.thumbnails import PORTRAIT_SIZE

            if (data := self.close_up(face, PORTRAIT_SIZE)) is None:
                return self._from_thumbnail(face)
            with suppress(OSError):
                self._portraits.write(face, data)
        return data

    def _faces(self, face: int) -> list[Face]:
        with self._reading() as db:
            return placements.by_id(db, [face])

    def _from_thumbnail(self, face: int) -> bytes | None:
        """For an offline photo. It is blurry, so it is not kept."""
        from famgui.media import pictures, thumbnails

        for found in self._faces(face):
            if small := self._thumbnails.read(found.photo):
                pixels = pictures.open_picture(small, "thumbnail.jpg").pixels(thumbnails.THUMBNAIL_SIZE)
                return thumbnails.portrait(pixels, found.box)
        return None
