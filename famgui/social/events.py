"""Photos to events, from gaps in time, changes of place and folders.

This runs in every index, so it imports nothing heavier than NumPy.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from famgui.domain.earth import EARTH_RADIUS_KM, in_space
from famgui.domain.shots import Shots
from famgui.domain.topics import Topic
from famgui.social.titles import folder_title, naming_folder, shared_caption, shared_topic, trip_title

HOUR = 3600.0
DAY = 24 * HOUR

# These follow how a family spends a day; there is no labelled set of events to tune them on.
LONG_GAP = 6 * HOUR  # a night, or morning to evening: always a new event unless something bridges it
SHORT_GAP = 1.5 * HOUR  # a new event if the place or the folder changes too
BRIDGED_GAP = 2 * DAY  # a holiday survives one day without photos
LONGEST_OCCASION = 23 * DAY  # a folder that spans more than three weeks is a collection
LONGEST_SEASON = 120 * DAY  # "Summer 2019" still titles its events; "Kids" does not
STRAYS = 0.2  # the share of a folder's photos that may be dated far from the rest of one occasion
ELSEWHERE_KM = 10.0
AWAY_KM = 100.0
HOME_CELL_DEGREES = 0.5
HOME_PERIOD = 365 * DAY  # families move house


PlaceNamer = Callable[[Counter[int]], str]  # one name for the places of a trip, given their photo counts


class FoundEvent(NamedTuple):
    photos: tuple[int, ...]  # in order of time, undated ones last
    title: str  # empty where nothing says what it was
    key: int | None  # set for an event that the user shaped


class _Folders(NamedTuple):
    of_shot: np.ndarray  # (shots,) index of each one's folder
    titles: list[str]
    spans: np.ndarray  # (folders,) seconds from first to last dated photo, leaving out strays

    @property
    def is_occasion(self) -> np.ndarray:
        return (self.spans <= LONGEST_OCCASION) & np.array([bool(title) for title in self.titles])


def find_events(
    shots: Shots, pinned: Mapping[int, int], name_of: PlaceNamer = lambda _places: ""
) -> list[FoundEvent]:
    """Every shot in exactly one event, oldest event first and undated events last.

    `pinned` maps a photo to the key of an event that the user shaped. Photos of one key stay together,
    two keys never join, and other photos of the same occasion join the pinned photo nearest in time.
    """
    if not len(shots.photos):
        return []
    shots = shots.take(np.lexsort((shots.photos, shots.times)))
    photos, times = shots.photos, shots.times
    dated = int(np.isfinite(times).sum())
    folders = _read_folders(shots.folders.tolist(), times)

    groups, away = np.zeros(len(photos), dtype=int), np.zeros(len(photos), dtype=bool)
    if dated:
        points = in_space(*shots.positions[:dated].T)
        if len(located := np.flatnonzero(np.isfinite(points[:, 0]))):
            away[located] = _is_away(times[located], points[located])
        groups[1:dated] = np.cumsum(_cuts(times[:dated], points, away, folders))
    groups[dated:] = _groups_of_undated(groups[:dated], folders)
    keys = _apply_pins(groups, times, photos, pinned)

    by_group = np.argsort(groups, kind="stable")
    members = sorted(np.split(by_group, np.flatnonzero(np.diff(groups[by_group])) + 1), key=lambda r: r[0])
    labels = {topic.value: topic.label for topic in Topic}
    return [
        FoundEvent(
            tuple(photos[rows].tolist()),
            _title(rows, shots, folders, away, name_of, labels),
            keys.get(groups[rows[0]]),
        )
        for rows in members
    ]


def _read_folders(paths: list[str], times: np.ndarray) -> _Folders:
    naming = {folder: naming_folder(folder) for folder in dict.fromkeys(paths)}
    numbers = {path: number for number, path in enumerate(dict.fromkeys(naming.values()))}
    number_of = {folder: numbers[path] for folder, path in naming.items()}
    of_shot = np.fromiter(map(number_of.__getitem__, paths), int, len(paths))
    times = _without_strays(times, of_shot, len(numbers))
    first, last = np.full((2, len(numbers)), np.nan)
    np.fmin.at(first, of_shot, times)
    np.fmax.at(last, of_shot, times)
    return _Folders(of_shot, [folder_title(path) for path in numbers], np.nan_to_num(last - first))


def _without_strays(times: np.ndarray, folder_of: np.ndarray, folders: int) -> np.ndarray:
    """NaN for the few photos that lie far from the rest of their folder, as with a camera's wrong clock."""
    dated = np.flatnonzero(np.isfinite(times))
    counts = np.bincount(folder_of[dated], minlength=folders)
    in_order = np.append(times[dated][np.argsort(folder_of[dated], kind="stable")], np.nan)
    medians = in_order[np.cumsum(counts) - counts + counts // 2]
    is_far = np.abs(times - medians[folder_of]) > LONGEST_OCCASION
    are_few = np.bincount(folder_of, is_far, folders) <= STRAYS * counts
    return np.where(is_far & are_few[folder_of], np.nan, times)


def _cuts(times: np.ndarray, points: np.ndarray, away: np.ndarray, folders: _Folders) -> np.ndarray:
    """(dated - 1,): whether an event ends after each photo. `points` is (dated, 3), the rest (dated,)."""
    gaps = np.diff(times)
    folder = folders.of_shot[: len(times)]
    occasion = np.where(folders.is_occasion[folder], folder, -1)
    located = np.flatnonzero(np.isfinite(points[:, 0]))
    moved = np.zeros(len(gaps), dtype=bool)
    trip = np.full(len(times), -1)
    if len(located):
        steps = np.linalg.norm(np.diff(points[located], axis=0), axis=1)
        moved[located[1:] - 1] = (steps > ELSEWHERE_KM) & (np.diff(times[located]) < LONG_GAP)
        trip[located] = np.where(away[located], np.cumsum(~away[located]), -1)
    cut = (gaps > LONG_GAP) | ((gaps > SHORT_GAP) & (moved | (np.diff(occasion) != 0)))
    return cut & ~_bridged(times, occasion) & ~_bridged(times, trip)


def _bridged(times: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(n - 1,): which gaps lie between two photos of one label. `labels` is (n,), with -1 for none."""
    rows = np.flatnonzero(labels >= 0)
    rows = rows[np.argsort(labels[rows], kind="stable")]
    before, after = rows[:-1], rows[1:]
    linked = (labels[before] == labels[after]) & (times[after] - times[before] <= BRIDGED_GAP)
    runs = np.cumsum(~linked)[linked]
    before, after = before[linked], after[linked]
    # A term abroad is no single event.
    brief = np.bincount(runs, times[after] - times[before])[runs] <= LONGEST_OCCASION
    starts, ends = (np.bincount(side[brief], minlength=len(times)) for side in (before, after))
    return np.cumsum(starts - ends)[:-1] > 0


def _is_away(times: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(n,), of (n, 3) `points`. Home is where photos were taken in the most different weeks of a year."""
    cells = np.round(points / (EARTH_RADIUS_KM * np.radians(HOME_CELL_DEGREES))).astype(int) + 500
    cell = cells @ (1, 1000, 1000**2)
    week = ((times - times[0]) // (7 * DAY)).astype(int)
    period = (times - times[0]) // HOME_PERIOD
    away = np.zeros(len(times), dtype=bool)
    for rows in np.split(np.arange(len(times)), np.flatnonzero(np.diff(period)) + 1):
        visits = np.unique(week[rows] * 1000**3 + cell[rows]) % 1000**3
        visited, weeks = np.unique(visits, return_counts=True)
        home = points[rows[cell[rows] == visited[weeks.argmax()]][0]]
        away[rows] = np.linalg.norm(points[rows] - home, axis=1) > AWAY_KM
    return away


def _groups_of_undated(dated_groups: np.ndarray, folders: _Folders) -> np.ndarray:
    """(undated,): one group a folder, or the dated event that most of that folder is."""
    dated, undated = np.split(folders.of_shot, [len(dated_groups)])
    count = len(folders.titles)
    first, last = np.full(count, len(folders.of_shot)), np.full(count, -1)
    np.minimum.at(first, dated, dated_groups)
    np.maximum.at(last, dated, dated_groups)
    mostly_dated = np.bincount(dated, minlength=count) >= np.bincount(undated, minlength=count)
    joins = (first == last) & mostly_dated & folders.is_occasion
    return np.where(joins, first, len(dated) + np.arange(count))[undated]


def _apply_pins(
    groups: np.ndarray, times: np.ndarray, photos: np.ndarray, pinned: Mapping[int, int]
) -> dict[int, int]:
    """Moves photos to one new group for each key, in place. Returns the keys of those groups."""
    base = int(groups.max()) + 1
    pinned_rows = np.flatnonzero(np.isin(photos, list(pinned)))
    pins = [pinned[photo] for photo in photos[pinned_rows].tolist()]
    group_of = {key: base + n for n, key in enumerate(sorted(set(pins)))}
    wanted = np.full(len(photos), -1)
    wanted[pinned_rows] = [group_of[key] for key in pins]
    unpinned = np.isin(groups, groups[wanted >= 0]) & (wanted < 0)
    moments = np.nan_to_num(times)
    for group in np.unique(groups[unpinned]):
        rows = np.flatnonzero(groups == group)
        rows = rows[np.argsort(moments[rows], kind="stable")]
        anchors, others = rows[wanted[rows] >= 0], rows[wanted[rows] < 0]
        halfway = (moments[anchors][:-1] + moments[anchors][1:]) / 2
        wanted[others] = wanted[anchors[np.searchsorted(halfway, moments[others])]]
    groups[wanted >= 0] = wanted[wanted >= 0]
    return {group: key for key, group in group_of.items()}


def _title(
    rows: np.ndarray,
    shots: Shots,
    folders: _Folders,
    away: np.ndarray,
    name_of: PlaceNamer,
    labels: Mapping[int, str],
) -> str:
    """From an occasion's folder, a shared caption, a trip's place, a season's folder, or else a topic."""
    named = Counter(folder for folder in folders.of_shot[rows].tolist() if folders.titles[folder])
    folder = max(named, key=lambda f: (folders.spans[f] <= LONGEST_OCCASION, named[f]), default=None)
    if folder is not None and folders.spans[folder] <= LONGEST_OCCASION:
        return folders.titles[folder]
    start = float(shots.times[rows[0]])
    is_dated = not math.isnan(start)
    if title := shared_caption(shots.captions[rows].tolist(), is_dated):
        return title
    places = shots.places[rows[away[rows]]].tolist()
    if places and 2 * len(places) > np.isfinite(shots.positions[rows, 0]).sum():
        place = name_of(Counter(filter(None, places)))
        title = place and trip_title(place, start)
    if not title and folder is not None and folders.spans[folder] <= LONGEST_SEASON:
        title = folders.titles[folder]
    return title or (
        shared_topic([labels[topic] for topic in shots.topics[rows].tolist()]) if is_dated else ""
    )
