"""Bursts, and the frame of each that famgui suggests. A door: only suggesting needs the pixels."""

from collections.abc import Sequence

from famgui.catalog import culling
from famgui.catalog.database import Catalog
from famgui.domain.query import Query
from famgui.library.browse.browse import Browse
from famgui.library.images.images import Images


class Bursts:
    def __init__(self, catalog: Catalog, browse: Browse, images: Images) -> None:
        self._reading, self._browse, self._images = catalog.reading, browse, images

    def of(self, photo: int) -> list[int]:
        """The photo with the other frames of its burst that are not archived, oldest first."""
        with self._reading() as db:
            return culling.burst_of(db, photo)

    def among(self, query: Query) -> list[list[int]]:
        """The newest burst first, and the oldest frame first in each."""
        timeline, found = self._browse.timeline(query), dict[int, list[int]]()
        for photo in timeline.ids:
            if burst := timeline.bursts.get(photo):
                found.setdefault(burst, []).insert(0, photo)
        return [frames for frames in found.values() if len(frames) > 1]

    def suggest(self, frames: Sequence[int]) -> int:
        """The one in which the family is sharpest and faces the camera, unless the user marked another."""
        from famgui.library.culling.frames import scores

        photos, score = self._browse.photos(frames), scores(frames, self._browse, self._images)

        def merit(frame: int) -> tuple[float, ...]:
            photo = photos.get(frame)
            return (photo.favourite, photo.rating or 0, score[frame]) if photo else (-1,)

        return max(frames, key=merit)
