"""Memories and their pictures. Hidden people, archived photos and screenshots are in none.

This is a door: OpenCV, the face models and the video encoder load only when a picture is asked for.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from famgui.catalog import assignments, events, memories, people
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.dates import birthday, to_seconds
from famgui.domain.errors import FamguiError, UnreadableFile
from famgui.domain.kinship import Kinship
from famgui.domain.memories import Memory, MemoryKind, SlidePicture
from famgui.domain.people import visible
from famgui.domain.roles import GENERATION
from famgui.i18n import _
from famgui.library.images.images import Images
from famgui.library.memories.choosing import (
    DatedFace,
    DatedPhoto,
    birthdays,
    growing_up,
    on_this_day,
    same_ages,
)

if TYPE_CHECKING:
    import numpy as np

    from famgui.vision.models import FaceModels

MOST_PEOPLE = 40  # of the family and the named, those photographed most
YEARS_BACK = 120
FEW_YEARS, DAYS_AROUND = 3, 3  # with photos of this very day in fewer years, the days around it count too
FILM_SIDE = 720


class Memories:
    def __init__(self, catalog: Catalog, images: Images) -> None:
        self._catalog, self._images = catalog, images
        self._models_lock = threading.Lock()

    def all(self, today: date | None = None) -> list[Memory]:
        """In the order of MemoryKind."""
        with self._catalog.reading() as db:
            found = list(_on_this_day(db, today or date.today()))
            known = [who for who in visible(people.read(db)).values() if who.name or who.role in GENERATION]
            known.sort(key=lambda person: (person.role not in GENERATION, -person.photos, person.id))
            chosen = {person.id: person for person in known[:MOST_PEOPLE]}
            dated_faces = _dated_faces(db, list(chosen))
            kinship = Kinship(people.ties(db))
        # The named come first, and among them the youngest.
        in_order = sorted(chosen.values(), key=lambda person: (not person.name, -(person.birth_year or 0)))
        found += filter(None, (growing_up(person, dated_faces[person.id]) for person in in_order))
        found += same_ages(chosen, dated_faces, kinship)
        found += filter(None, (birthdays(person, dated_faces[person.id]) for person in in_order))
        return found

    def growing_up(self, person: int) -> Memory:
        with self._catalog.reading() as db:
            who = visible(people.read(db, [person])).get(person)
            memory = growing_up(who, _dated_faces(db, [person])[person]) if who else None
        if memory is None:
            raise FamguiError(_("A film needs a few clear, dated photos of someone over at least two years."))
        return memory

    def picture(self, kind: MemoryKind, shown: SlidePicture, side: int) -> "np.ndarray | None":
        """RGB pixels, or None where the original is out of reach or the face does not suit a film."""
        from simplejpeg import decode_jpeg

        with suppress(UnreadableFile):
            if shown.face is None:
                return self._images.picture(shown.photo, side)
            if kind is MemoryKind.GROWING_UP:
                return self._film_frame(shown.face, side)
            if jpeg := self._images.close_up(shown.face, side) or self._images.portrait(shown.face):
                return decode_jpeg(jpeg)
        return None

    def film(self, memory: Memory) -> bytes:
        """A growing-up memory as an MP4, which holds nothing but the pictures and their years."""
        from famgui.media.film import captioned, film

        frames = ((self.picture(memory.kind, each[0], FILM_SIDE), caption) for each, caption in memory.slides)
        stills = [captioned(frame, caption) for frame, caption in frames if frame is not None]
        if len(stills) < 2:
            raise FamguiError(_("The photos for this film are out of reach. Is their drive connected?"))
        return film(stills)

    def _film_frame(self, face: int, side: int) -> "np.ndarray | None":
        from simplejpeg import decode_jpeg

        from famgui.vision.eyes import FACE_SHARE, eyes_aligned

        with self._catalog.reading() as db:
            found, pets = assignments.by_id(db, [face]), people.pets(db)
        if not found:
            return None
        if found[0].kind.is_animal or found[0].person in pets:  # there are no eyes to line up
            jpeg = self._images.close_up(face, side)
            return decode_jpeg(jpeg) if jpeg else None
        box = found[0].box
        pixels = self._images.picture(found[0].photo, round(FACE_SHARE * side / min(box.width, box.height)))
        with self._models_lock:
            return eyes_aligned(self._models, pixels, box, side)

    @cached_property
    def _models(self) -> "FaceModels":
        """Those that are at hand: a film downloads nothing."""
        from famgui.library.scan.models import models_at_hand
        from famgui.vision.analyser import load_analyser

        return load_analyser(models_at_hand(self._catalog)).models


def _dated_faces(db: Db, ids: list[int]) -> dict[int, list[DatedFace]]:
    found = defaultdict(list)
    for row in memories.best_face_each_day(db, ids):
        found[row[0]].append(DatedFace(*row[1:]))
    return found


def _on_this_day(db: Db, today: date) -> Iterator[Memory]:
    """The latest year first."""

    def photos(year: int, days_around: int) -> list[DatedPhoto]:
        day = birthday(datetime(today.year, today.month, today.day), year - today.year)
        start, end = (to_seconds(day + timedelta(days)) for days in (-days_around, days_around + 1))
        return [DatedPhoto(*row) for row in memories.photos_between(db, start, end)]

    years = range(today.year - 1, today.year - YEARS_BACK, -1)
    by_year = {year: photos(year, 0) for year in years}
    if sum(map(bool, by_year.values())) < FEW_YEARS:
        by_year = {year: by_year[year] or photos(year, DAYS_AROUND) for year in years}
    titles = people.naming_nobody_hidden(db, events.titles(db))
    return (on_this_day(found, today, year, titles) for year, found in by_year.items() if found)
