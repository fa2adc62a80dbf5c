"""Stacks the photos whose fingerprints are new since the last time."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import lru_cache

import numpy as np
from simplejpeg import decode_jpeg

from famgui.catalog import analyses, contents, meta, stacks, versions
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.reports import Phase, Progress
from famgui.library.processes import cores
from famgui.library.renditions import portraits_in, thumbnails_in
from famgui.library.stacking.bursts import find_bursts
from famgui.library.stacking.rules import allowed_difference, are_two_exposures, is_cut_out, merit
from famgui.media.versions.alignment import Alignment, align
from famgui.media.versions.candidates import candidate_pairs
from famgui.media.versions.comparison import compare
from famgui.media.versions.fingerprints import VERSION

STACKED_UP_TO = "stacked up to"  # in `meta`: the serial number of the last fingerprint that was searched
SAME_FACE = 0.4  # overlap from which two versions' boxes hold one face
SAME_START = 1.5  # seconds between the starts of one track in two versions of a video
PAIRS_A_ROUND = 50
MOST_THREADS = 4  # only OpenCV's part of a comparison runs in parallel


def update_stacks(catalog: Catalog) -> Iterator[Progress]:
    """Stores all at the end, so one that is paused starts again."""
    with catalog.reading() as db:
        searched = meta.get(db, STACKED_UP_TO)
        new = list(analyses.results(db, versions.FINGERPRINT, VERSION, searched))
    if not new:
        return
    yield Progress(Phase.COMPARING)
    last, new_prints = new[-1][0], {photo: data for _serial, photo, data in new}
    with catalog.reading() as db:
        pairs = candidate_pairs(new_prints, versions.fingerprints(db, VERSION, searched)).tolist()
    stacker = _Stacker(catalog, {photo for pair in pairs for photo in pair})
    with ThreadPoolExecutor(min(cores(), MOST_THREADS)) as threads:
        for done in range(0, len(pairs), PAIRS_A_ROUND):
            yield Progress(Phase.COMPARING, done, len(pairs))
            stacker.try_pairs(pairs[done : done + PAIRS_A_ROUND], threads)
    with catalog.writing() as db:
        portraits_in(catalog.folder).erase(stacker.store(db))
        versions.set_bursts(db, find_bursts(db, new_prints.keys()))
        meta.put(db, STACKED_UP_TO, last)


class _Stacker:
    def __init__(self, catalog: Catalog, photos: set[int]) -> None:
        self._thumbnails = thumbnails_in(catalog.folder)
        self._pixels = lru_cache(maxsize=64)(self._decode)
        with catalog.reading() as db:
            self._photos = versions.candidates(db, photos)
            self._fingerprints = versions.fingerprints_of(db, VERSION, photos)
            shots = {photo.shot for photo in self._photos.values() if photo.shot}
            self._photos |= versions.candidates(db, versions.in_shots(db, shots))
        self._shots: dict[int, list[versions.Candidate]] = {}  # each photo's; its versions share the list
        stored: dict[int, list[versions.Candidate]] = {}
        for photo in self._photos.values():
            self._shots[photo.id] = stored.setdefault(photo.shot, []) if photo.shot else []
            self._shots[photo.id].append(photo)
        self._links: list[tuple[int, int, Alignment]] = []
        self._merits: dict[int, float] = {}

    def try_pairs(self, pairs: list[list[int]], threads: Executor) -> None:
        open_pairs = [pair for pair in pairs if self._may_join(*pair)]
        matches = list(threads.map(lambda pair: self._match(*pair), open_pairs))
        for (first, second), match in zip(open_pairs, matches, strict=True):
            if match and self._may_join(first, second):  # an earlier pair of this round may have joined them
                alignment, merits = match
                self._links.append((first, second, alignment))
                self._merits |= merits
                ours, theirs = self._shots[first], self._shots[second]
                ours += theirs
                self._shots |= {photo.id: ours for photo in theirs}

    def _may_join(self, first: int, second: int) -> bool:
        ours, theirs = self._shots.get(first), self._shots.get(second)
        if not ours or not theirs or ours is theirs:
            return False
        # All against all: an undated copy may pass for two frames of a burst, and must not join them.
        return not any(are_two_exposures(one, other) for one in ours for other in theirs)

    def _match(self, first: int, second: int) -> tuple[Alignment, dict[int, float]] | None:
        """With the merit of each, if they are one shot. The checks go from the cheapest to the dearest."""
        one, other = self._photos[first], self._photos[second]
        prints = self._fingerprints.get(first, b""), self._fingerprints.get(second, b"")
        rough = align(*prints, (one.width, one.height), (other.width, other.height))
        if not rough or not (limit := allowed_difference(one, other, rough)):
            return None
        pixels, other_pixels = self._pixels(first), self._pixels(second)
        if pixels is None or other_pixels is None or is_cut_out(rough, pixels, other_pixels):
            return None
        if not (alignment := compare(pixels, other_pixels, rough, limit)):
            return None
        return alignment, {first: merit(one, pixels), second: merit(other, other_pixels)}

    def store(self, db: Db) -> list[int]:
        """Returns the faces that are forgotten, because they were in another version."""
        present = set(contents.existing(db, self._merits))  # their folder may have been removed meanwhile
        links = [link for link in self._links if present.issuperset(link[:2])]
        shots = [{photo: self._merits[photo] for photo in link[:2]} for link in links]
        return stacks.join(db, shots, [pair for link in links for pair in _same_faces(db, *link)])

    def _decode(self, photo: int) -> np.ndarray | None:
        data = self._thumbnails.read(photo)
        return decode_jpeg(data) if data else None


def _same_faces(db: Db, first: int, second: int, alignment: Alignment) -> list[tuple[int, int]]:
    theirs = contents.faces(db, second)
    overlaps = {
        (one.id, other.id): alignment.box(one.box).clipped().overlap(other.box)
        for one in contents.faces(db, first)
        for other in theirs
        if abs((one.timing.start_time or 0) - (other.timing.start_time or 0)) <= SAME_START
    }
    pairs: dict[int, int] = {}
    for one, other in sorted(overlaps, key=lambda pair: -overlaps[pair]):
        if overlaps[one, other] >= SAME_FACE and one not in pairs and other not in pairs.values():
            pairs[one] = other
    return list(pairs.items())
