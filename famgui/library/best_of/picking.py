"""Picks photos so that everyone appears, no moment repeats, and the whole stretch of time is told."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from famgui.catalog.best_of import Candidate

# Photos are of one moment while each follows the last this soon, up to that long in all.
PAUSE_SECONDS, LONGEST_MOMENT_SECONDS = 60, 300
EXTRA = 0.25  # of the number asked for, which may be added so that everyone appears
SHORTLIST = 4  # frames of a moment whose pixels are compared
# Set by judgement: the user's marks outweigh all else, and a blurry photo is the last resort.
FAVOURITE, STAR, BLURRY, PERSON, MOST_PEOPLE = 4.0, 0.6, -3.0, 0.25, 3
SPREAD, NEW_EVENT, SELDOM_SEEN, MISSING = 1.5, 0.7, 0.5, 10.0


def moments(photos: Sequence[Candidate]) -> np.ndarray:
    """(photos,) a number that the photos of one moment share. They come in order of time."""
    numbers, of_burst = [], dict[int | None, int]()
    current, start, last = -1, -math.inf, -math.inf
    for photo in photos:
        time = math.inf if photo.time is None else photo.time
        goes_on = 0 <= time - last <= PAUSE_SECONDS and time - start <= LONGEST_MOMENT_SECONDS
        if not (goes_on or photo.burst in of_burst):
            current, start = current + 1, time
        numbers.append(of_burst.setdefault(photo.burst, current) if photo.burst else current)
        last = time
    return np.array(numbers, int)


def pick(
    photos: Sequence[Candidate],
    present: Mapping[int, Collection[int]],
    importance: Mapping[int, float],
    count: int,
    best_frame: Callable[[list[int]], int],
) -> list[int]:
    """About `count` photos, in the order given.

    `present` has the people in each photo, and `importance` those who should appear, from 0 to 1.
    `best_frame` chooses among photos of one moment.
    """
    if not photos:
        return []
    cast = [{person for person in present.get(it.photo, ()) if person in importance} for it in photos]
    rows_of = defaultdict(list)
    for row, people in enumerate(cast):
        for person in people:
            rows_of[person].append(row)
    moment, bursts = moments(photos), np.array([it.burst or 0 for it in photos])
    events, sizes = np.array([it.event or 0 for it in photos]), np.array([len(people) for people in cast])
    marks = np.array([FAVOURITE * it.favourite + STAR * it.stars + BLURRY * it.blurry for it in photos])
    merit = marks + PERSON * np.minimum(sizes, MOST_PEOPLE)
    missing = np.array([sum(importance[person] for person in people) for people in cast], float)
    freshness = sizes.astype(float)  # each person counts less whenever they are picked
    shown = dict.fromkeys(rows_of, 0)
    spacing, distance = max(1, moment.max() / count), np.full(len(photos), np.inf)
    in_new_event, is_taken = events > 0, np.zeros(len(photos), bool)
    chosen: list[int] = []
    while len(chosen) < math.ceil(count * (1 + EXTRA)):
        # Someone else a few seconds later is no repeat, but another frame of a burst is.
        is_open = ~is_taken & ((missing > 1e-6) | ((distance > 0) & (len(chosen) < count)))
        if not is_open.any():
            break
        gain = merit + MISSING * missing + SPREAD * np.minimum(1, distance / spacing)
        gain += NEW_EVENT * in_new_event + SELDOM_SEEN * freshness / np.maximum(sizes, 1)
        row = int(np.where(is_open, gain, -np.inf).argmax())
        alike = is_open & (moment == moment[row]) & (missing > missing[row] - 1e-6) & (marks >= marks[row])
        rows: list[int] = np.flatnonzero(alike).tolist()
        rivals = {photos[it].photo: it for it in sorted(rows, key=lambda it: -gain[it])}
        if len(rivals) > 1:
            row = rivals[best_frame(list(rivals)[:SHORTLIST])]
        chosen.append(row)
        is_taken |= (bursts == bursts[row]) & (bursts > 0)
        is_taken[row] = True
        distance = np.minimum(distance, np.abs(moment - moment[row]))
        in_new_event &= events != events[row]
        for person in cast[row]:
            missing[rows_of[person]] -= 0 if shown[person] else importance[person]
            shown[person] += 1
            freshness[rows_of[person]] -= 1 / shown[person] - 1 / (shown[person] + 1)
    return [photos[row].photo for row in sorted(chosen)]
