"""Decides whether two photos are versions of one shot, by their thumbnails and, if need be, their files."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
from pebble import ProcessPool
from simplejpeg import decode_jpeg

from famgui.catalog.versions import Candidate
from famgui.library.images.renditions import thumbnails_in
from famgui.library.processes import SCAN_IMPORTS, start_picture_worker, worker_context
from famgui.library.stacking import merit, rules
from famgui.media import zips
from famgui.media.cloud import is_placeholder
from famgui.media.versions.alignment import Alignment, align
from famgui.media.versions.comparison import SAME_SHOT, compare, same_frames
from famgui.media.versions.fingerprints import is_sparse
from famgui.media.versions.layout import is_plain
from famgui.media.versions.marks import has_marks
from famgui.media.versions.originals import (
    Findings,
    Original,
    examine_pictures,
    examine_videos,
)

SECONDS_A_PAIR = 300
MOST_LOOK_ALIKES = 8  # the likeliest ones
SAME_PAGE = 0.6  # the limit for `compare`: small print shimmers in thumbnails, and the originals decide
LARGER = 1.4  # times the pixels, from which a version may be an enlargement


class Match(NamedTuple):
    alignment: Alignment
    lead: float  # the first's merit less the second's


def is_within_reach(photo: Candidate) -> bool:
    """Whether its file can be read now, without a download."""
    with suppress(OSError):
        return bool(photo.path and not photo.offline and not is_placeholder(zips.stat(photo.path)))
    return False


class Matcher:
    """Safe for several threads. Files are opened in other processes, as a decoder may crash or hang."""

    def __init__(
        self,
        library: Path,
        photos: Mapping[int, Candidate],
        fingerprints: Mapping[int, bytes],
        pairs: list[list[int]],
        workers: int,
    ) -> None:
        """`pairs` are the photos that look alike."""
        self._photos, self._fingerprints = photos, fingerprints
        self._of_same_size: dict[int, list[int]] = {}
        for pair in pairs:
            if all(photo in photos for photo in pair) and rules.have_one_size(*map(photos.__getitem__, pair)):
                for one, other in (pair, pair[::-1]):
                    self._of_same_size.setdefault(one, []).append(other)
        self._has_look_alike = cache(self._find_look_alike)
        self._compared = cache(self._compare)
        self._thumbnails = thumbnails_in(library)
        self._pixels = lru_cache(maxsize=64)(self._decode)
        self._workers, self._starting = workers, Lock()
        self._pool: ProcessPool | None = None
        self.missed: set[int] = set()  # photos to judge again once their files are within reach

    def close(self) -> None:
        if self._pool:
            self._pool.stop()
            self._pool.join()

    def rough(self, first: int, second: int) -> Alignment | None:
        """By their fingerprints alone."""
        one, other = self._photos[first], self._photos[second]
        prints = self._fingerprints.get(first, b""), self._fingerprints.get(second, b"")
        return align(*prints, (one.width, one.height), (other.width, other.height))

    def match(self, first: int, second: int) -> Match | None:
        found = self._compared(first, second)
        return None if not found or self._is_ambiguous(first, second, found.alignment) else found

    def _is_ambiguous(self, first: int, second: int, alignment: Alignment) -> bool:
        """A small copy that passes for two different pictures has lost what tells them apart."""
        density = merit.density(self._photos[first], self._photos[second], alignment)
        if max(density, 1 / density) < LARGER or self._photos[first].seconds is not None:
            return False
        large, small = (first, second) if density > 1 else (second, first)

        def agree(*pair: int) -> bool:
            one, other = (self._photos[photo] for photo in sorted(pair))
            return rules.may_be_one_shot(one, other) and bool(self._compared(one.id, other.id))

        rivals = (each for each in self._of_same_size.get(large, [])[:MOST_LOOK_ALIKES] if each != small)
        return any(agree(small, rival) and not agree(large, rival) for rival in rivals)

    def _compare(self, first: int, second: int) -> Match | None:
        """The checks go from the cheapest to the dearest."""
        one, other = self._photos[first], self._photos[second]
        if outdated := [photo.id for photo in (one, other) if photo.is_outdated]:  # it may have more pages
            self.missed.update(outdated)
            return None
        rough = self.rough(first, second)
        if not rough and not is_sparse(self._fingerprints.get(first, b"")):
            return None
        ours, theirs = self._pixels(first), self._pixels(second)
        if ours is None or theirs is None:
            return None
        if not (rough := rough or next(iter(same_frames(ours, theirs)), None)):
            return None
        judge = self._pictures if one.seconds is None else self._videos
        if not (found := judge(one, other, ours, theirs, rough)):
            return None
        self.missed.update(photo.id for photo in (one, other) if not photo.path)  # its merit is unknown
        return Match(found.alignment, merit.lead(one, other, ours, theirs, found))

    def _pictures(
        self, one: Candidate, other: Candidate, ours: np.ndarray, theirs: np.ndarray, rough: Alignment
    ) -> Findings | None:
        if rules.is_moved_object(one, other, rough) or rules.are_of_one_series(one, other, ours, theirs):
            return None
        is_page = one.is_screenshot or other.is_screenshot or (is_plain(ours) and is_plain(theirs))
        # The keypoints of a page repeat, so they may align it one line off.
        roughs = [*(same_frames(ours, theirs) if is_page else ()), rough]
        limit = SAME_PAGE if is_page else SAME_SHOT
        alignment = next(filter(None, (compare(ours, theirs, each, limit) for each in roughs)), None)
        if not alignment or rules.is_one_of_several(alignment, ours, theirs):
            return None
        if has_marks(ours, theirs, alignment):
            return None
        closely = is_page or self._has_look_alike(one.id) or self._has_look_alike(other.id)
        back = alignment.inverse()
        for_detail = _may_be_enlarged(one, other, alignment) or _may_be_enlarged(other, one, back)
        if not (closely or for_detail or one.has_problem or other.has_problem):
            return Findings(alignment)
        if self._within_reach(one, other):
            return self._examine(examine_pictures, one, other, alignment, closely, for_detail)
        # A deleted photo hides nothing, and its corrections should pass to the one that took its place.
        return None if is_page or (closely and one.path and other.path) else Findings(alignment)

    def _videos(
        self, one: Candidate, other: Candidate, ours: np.ndarray, theirs: np.ndarray, rough: Alignment
    ) -> Findings | None:
        if self._within_reach(one, other):
            return self._examine(examine_videos, one, other)
        alignment = None if one.path and other.path else compare(ours, theirs, rough)
        return Findings(alignment) if alignment else None

    def _find_look_alike(self, photo: int) -> bool:
        """One screen, scanner or fixed camera gives pictures of one size and tone that differ by little.

        A smaller copy of one would pass for a copy of the other too.
        """
        ours = self._pixels(photo)
        others = map(self._pixels, self._of_same_size.get(photo, [])[:MOST_LOOK_ALIKES])
        return ours is not None and any(it is not None and rules.have_same_tones(ours, it) for it in others)

    def _within_reach(self, *photos: Candidate) -> bool:
        away = [photo.id for photo in photos if not is_within_reach(photo)]
        self.missed.update(away)
        return not away

    def _examine(
        self, examine: Callable[..., Findings | None], one: Candidate, other: Candidate, *more: object
    ) -> Findings | None:
        assert one.path
        assert other.path
        arguments = Original(one.path, one.turns), Original(other.path, other.turns), *more
        with self._starting:
            self._pool = self._pool or ProcessPool(
                self._workers, initializer=start_picture_worker, context=worker_context(SCAN_IMPORTS)
            )
            future = self._pool.schedule(examine, arguments, timeout=SECONDS_A_PAIR)
        if future.exception():  # what cannot be compared stays apart
            self._within_reach(one, other)  # its drive may have been unplugged just now
            return None
        return future.result()

    def _decode(self, photo: int) -> np.ndarray | None:
        data = self._thumbnails.read(photo)
        return decode_jpeg(data) if data else None


def _may_be_enlarged(one: Candidate, other: Candidate, alignment: Alignment) -> bool:
    """Whether the first may be an enlargement. It is not if only it has the camera's tags."""
    is_source = one.is_raw or (one.camera is not None and other.camera is None)
    return not is_source and merit.density(one, other, alignment) >= LARGER
