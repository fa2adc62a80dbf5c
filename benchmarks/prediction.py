"""Accuracy and speed of every way to predict who comes, under the published protocol.

    python -m benchmarks.prediction FOLDER [--before N]

FOLDER holds episodes.jsonl: one line a photo, with `event`, `date`, `text` and `people`. The last 100 events
are the test and nothing learns from them. `--before N` first drops the last N events, for tuning.
"""

import argparse
import json
import re
import time
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from famgui.domain.dates import to_year
from famgui.domain.social import Predictor
from famgui.social.attendance import Attendance
from famgui.social.presence import Presence
from famgui.social.published import PublishedMethods
from famgui.social.words import split_words

TEST_EVENTS = 100
FEWEST_PEOPLE = 5
RANKS = (1, 3, 5, 10, 20)


class Query(NamedTuple):
    words: list[str]
    seed: int  # a column of the history
    others: np.ndarray  # columns of the other attendees whom the history knows
    attendees: int  # all but the seed: newcomers count as misses


def read_events(folder):
    lines = (folder / "episodes.jsonl").read_text(encoding="utf-8").splitlines()
    photos = sorted(map(json.loads, lines), key=lambda photo: (photo["date"], photo["event"]))
    return [list(event) for _key, event in groupby(photos, key=lambda photo: photo["event"])]


def queries(events, history, ids):
    """An event's words without anyone's name, and its best connected attendee as the seed."""
    any_name = re.compile("|".join(rf"\b{re.escape(name)}\b" for name in sorted(ids, key=len, reverse=True)))
    degree = np.diff(history.photo_network.indptr)
    for event in events:
        cast = {ids[name] for photo in event for name in photo["people"]}
        known = history.columns(cast)
        if len(cast) >= FEWEST_PEOPLE and len(known):
            seed = known[degree[known].argmax()]
            words = split_words(any_name.sub(" ", " ".join(photo["text"] for photo in event)))
            yield Query(words, seed, known[known != seed], len(cast) - 1)


def measure(predict, tests, people):
    """MAP, precision at each rank, and the slowest prediction in milliseconds."""
    predict(tests[0].words, [people[tests[0].seed]])
    rows, times = [], []
    for test in tests:
        start = time.process_time()
        ranking = np.argsort(-predict(test.words, [people[test.seed]]), kind="stable")
        times.append(time.process_time() - start)
        hits = np.isin(ranking[ranking != test.seed], test.others)
        precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
        rows.append([precision[hits].sum() / test.attendees, *(precision[rank - 1] for rank in RANKS)])
    return [*np.mean(rows, axis=0), 1000 * max(times)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--before", type=int, default=0)
    options = parser.parse_args()
    events = read_events(options.folder)
    events = events[: len(events) - options.before]
    names = dict(enumerate(sorted({name for event in events for photo in event for name in photo["people"]})))
    ids = {name: person for person, name in names.items()}

    numbers, photos = zip(
        *((n, photo) for n, event in enumerate(events[:-TEST_EVENTS]) for photo in event), strict=True
    )
    history = Presence.of(
        [[ids[name] for name in photo["people"]] for photo in photos],
        numbers,
        [to_year(datetime.fromisoformat(photo["date"])) for photo in photos],
    )
    texts = [photo["text"] for photo in photos]
    published = PublishedMethods(history, texts, names)
    methods = {
        method: lambda words, guests, method=method: published.scores(method, words, guests)
        for method in Predictor
        if method is not Predictor.DEFAULT
    }
    recent = history.at_event.T @ 0.5 ** (4 * (history.event_years.max() - history.event_years))
    methods["recent events alone"] = lambda words, guests: recent
    methods[Predictor.DEFAULT] = Attendance(history, texts).expected

    tests = list(queries(events[-TEST_EVENTS:], history, ids))
    # Not a method: it reads the answers, to show about how far any one order of people could get.
    hindsight = np.bincount(np.concatenate([test.others for test in tests]), minlength=len(history.people))
    methods["(with hindsight)"] = lambda words, guests: hindsight
    results = {method: measure(predict, tests, history.people) for method, predict in methods.items()}
    print(f"{len(history.people)} people in {len(history.events)} events; {len(tests)} test events")
    print(f"{'':20}{'MAP':>7}" + "".join(f"{f'P@{rank}':>7}" for rank in RANKS) + "  slowest ms")
    for method, (*accuracy, slowest) in results.items():
        print(f"{method:20}" + "".join(f"{value:7.3f}" for value in accuracy) + f"{slowest:12.1f}")
    best_here = max(set(Predictor) - {Predictor.DEFAULT}, key=lambda method: results[method][0])
    for method, rank in ((Predictor.SMOOTHED_PRIOR, "in the paper"), (best_here, "on this data")):
        ratio = results[Predictor.DEFAULT][0] / results[method][0]
        print(f"The default has {ratio:.2f} times the MAP of {method}, the best published method {rank}.")
    ceiling = np.mean([len(test.others) / test.attendees for test in tests])
    print(f"Newcomers cannot be predicted, so no method can pass a MAP of {ceiling:.3f}.")


if __name__ == "__main__":
    main()
