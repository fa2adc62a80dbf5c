"""Proposes where the prints of a sheet are, and which way up. Only the user splits a sheet.

This is a door: the decoders and the face models load only when a sheet is looked at.
"""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from famgui.catalog import photos, prints
from famgui.catalog.database import Catalog
from famgui.domain.edits import Outline, is_convex, turned_points, turned_print
from famgui.domain.photos import Photo
from famgui.library.correct.prints import splittable
from famgui.library.images.images import Images

if TYPE_CHECKING:
    from famgui.vision.models import FaceModels

FINDING_SIDE = 1280
UPRIGHT_SIDE = 3000  # of the sheet, at which the faces in a small print can still be seen


class Prints:
    """But for `likely_sheets`, these may read files, so call them from a worker thread."""

    def __init__(self, catalog: Catalog, images: Images) -> None:
        self._catalog, self._images = catalog, images
        self._models_lock = threading.Lock()

    def likely_sheets(self) -> list[int]:
        """Those that the window offers to split."""
        with self._catalog.reading() as db:
            return prints.likely_sheets(db)

    def sheet(self, photo: int) -> Photo:
        """The photo, or its sheet if it is a print. Refuses what cannot be split."""
        with self._catalog.reading() as db:
            return splittable(db, photo)

    def outlines(self, sheet: int) -> list[Outline]:
        """Of the prints that it is split into."""
        with self._catalog.reading() as db:
            turns, stored = photos.extra_turns(db, sheet), prints.of_sheets(db, [sheet])
        return [Outline(turned_points(each.corners, turns), each.photo) for each in stored]

    def find(self, sheet: int) -> list[Outline]:
        """In reading order. One print alone counts too, since the user said that this is a sheet."""
        from famgui.media.prints import find_prints

        pixels = self._images.picture(sheet, FINDING_SIDE, edited=False)
        return [Outline(corners) for corners in find_prints(pixels) or find_prints(pixels, fewest=1)]

    def upright(self, sheet: int, outlines: Sequence[Outline]) -> list[Outline]:
        """Turns each new print as its faces ask. The others stay as the user knows them."""
        from famgui.media.rendering import Decoded, Print
        from famgui.vision.pyramid import Pyramid
        from famgui.vision.upright import find_upright

        if all(outline.photo for outline in outlines):
            return list(outlines)
        picture = Decoded(self._images.picture(sheet, UPRIGHT_SIDE, edited=False))

        def turned(outline: Outline) -> Outline:
            if outline.photo or not is_convex(outline.corners):
                return outline
            turns = find_upright(self._models, Pyramid(Print(picture, 0, outline.corners)))[0]
            return Outline(turned_print(outline.corners, turns))

        with self._models_lock:
            return list(map(turned, outlines))

    @cached_property
    def _models(self) -> "FaceModels":
        """Those that are at hand: splitting downloads nothing."""
        from famgui.library.scan.models import models_at_hand
        from famgui.vision.analyser import load_analyser

        return load_analyser(models_at_hand(self._catalog)).models
