"""Gathers photos into shots, one pair at a time, so that no chain of likenesses links different pictures."""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from famgui.catalog.versions import Candidate
from famgui.library.stacking.matching import Match, Matcher
from famgui.library.stacking.rules import may_be_one_shot
from famgui.media.versions.alignment import Alignment

MOST_FAILURES = 6  # for each photo, or the frames of a fixed camera would be compared all with all
MOST_VERSIONS = 50
LEAST_OVERLAP = 0.5  # of the smaller of any two versions
WIDER = 1.1  # a version that shows this many times what the best does is compared too
IDENTITY = Alignment.of_turns(0)


@dataclass
class Version:
    photo: Candidate
    merit: float
    frame: Alignment | None  # onto the shot's best version; None where a stored one cannot be laid on it

    @property
    def area(self) -> float:
        return abs(np.linalg.det(self.frame.matrix)) if self.frame else 0.0


Shot = list[Version]  # the best first


class Shots:
    def __init__(self, photos: Mapping[int, Candidate], matcher: Matcher) -> None:
        self._matcher = matcher
        self._shots: dict[int, Shot] = {}  # each photo's; its versions share the list
        stored: dict[int, Shot] = {}
        for photo in photos.values():
            self._shots[photo.id] = stored.setdefault(photo.shot, []) if photo.shot else []
            self._shots[photo.id].append(Version(photo, photo.merit or 0.0, IDENTITY))
        for shot in stored.values():
            shot.sort(key=_rank)
            for version in shot[1:]:
                version.frame = matcher.rough(version.photo.id, shot[0].photo.id)
        self._matches: dict[tuple[int, int], Match | None] = {}
        self._failures: Counter[int] = Counter()
        self._grown: set[int] = set()

    def grown(self) -> list[Shot]:
        return list({id(shot): shot for shot in map(self._shots.__getitem__, sorted(self._grown))}.values())

    def try_pairs(self, pairs: list[list[int]], threads: Executor) -> None:
        """A pair that looks alike has the best versions of its two shots compared."""
        bests = dict.fromkeys(self._bests(*pair) for pair in pairs if self._may_join(*pair))
        wanted = [pair for pair in bests if pair not in self._matches]
        list(threads.map(lambda pair: self._match(*pair), wanted))
        for first, second in pairs:
            if self._may_join(first, second):  # an earlier pair of this round may have changed their shots
                self._try(*self._bests(first, second))
        self._failures.update(photo for pair in wanted if not self._matches[pair] for photo in pair)

    def _bests(self, first: int, second: int) -> tuple[int, int]:
        one, other = sorted(self._shots[photo][0].photo.id for photo in (first, second))
        return one, other

    def _may_join(self, first: int, second: int) -> bool:
        ours, theirs = self._shots.get(first), self._shots.get(second)
        if not ours or not theirs or ours is theirs or len(ours) + len(theirs) > MOST_VERSIONS:
            return False
        if min(self._failures[photo] for photo in self._bests(first, second)) >= MOST_FAILURES:
            return False
        # All against all: an undated copy may pass for two frames of a burst, and must not join them.
        return all(may_be_one_shot(one.photo, other.photo) for one in ours for other in theirs)

    def _match(self, first: int, second: int) -> Match | None:
        if (first, second) not in self._matches:
            self._matches[first, second] = self._matcher.match(first, second)
        return self._matches[first, second]

    def _try(self, first: int, second: int) -> None:
        if not (match := self._match(first, second)):
            return
        ours, theirs, back = self._shots[first], self._shots[second], match.alignment.inverse()
        shift = ours[0].merit - match.lead - theirs[0].merit
        moved = [Version(it.photo, it.merit + shift, it.frame and it.frame.then(back)) for it in theirs]
        if not all(_overlap(one, other) for one in ours for other in moved):
            return
        # Two different pages may contain the same photo, so the widest versions must match too.
        one, other = _widest(ours), _widest(moved)
        both_show_more = min(one.area, other.area) > WIDER * min(ours[0].area, moved[0].area)
        if both_show_more and not self._match(*sorted((one.photo.id, other.photo.id))):
            return
        ours += moved
        ours.sort(key=_rank)
        onto_best = (ours[0].frame or IDENTITY).inverse()
        for version in ours:
            version.frame = version.frame and version.frame.then(onto_best)
            self._shots[version.photo.id] = ours
        self._grown.add(first)


def _rank(version: Version) -> tuple[bool, float, int]:
    return not version.photo.path, -version.merit, version.photo.id


def _widest(shot: Shot) -> Version:
    widest = max(shot, key=lambda version: version.area)
    return widest if widest.area > WIDER * shot[0].area else shot[0]


def _overlap(one: Version, other: Version) -> bool:
    if not one.frame or not other.frame:
        return True
    between = one.frame.then(other.frame.inverse())
    return max(between.coverage, between.inverse().coverage) >= LEAST_OVERLAP
