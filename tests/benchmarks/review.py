"""Counts the answers that it takes to remove half of the error, by the review queue and by Immich's groups.

    python -m tests.benchmarks.review CACHE

A simulated user answers from the truth, in a real library for each album. Error is 1 minus B-cubed F. The
baseline shows Immich's groups and lone faces in pairs, most similar first, and merges on a yes. Every album
gets the same allowance of answers, and one that runs out of questions costs no more.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from famgui.domain.evidence import NOBODY
from famgui.domain.guesses import QuestionKind
from famgui.inference.arrays import dense, totals, unit
from tests.benchmarks.accuracy import best_threshold, immich
from tests.benchmarks.faces_cache import MISSED, Album, load_all
from tests.benchmarks.scoring import identity_scores, show
from tests.benchmarks.simulate import Truth, simulate
from tests.support.libraries import make_library

MOST_ANSWERS, MOST_BASELINE_ANSWERS = 40, 400
# Immich's default, and higher. Merging cannot mend a mixed group, so a stricter start can end better.
STRICTER = (0.5, 0.6, 0.65)


def truth_of_rows(album: Album, labels: np.ndarray, unknown) -> np.ndarray:
    values, found = np.full(len(album.faces), unknown, labels.dtype), album.rows != MISSED
    values[album.rows[found]] = labels[found]
    return values


def true_persons(album: Album) -> np.ndarray:
    """A face that the truth does not know is a person of its own."""
    who = truth_of_rows(album, dense(album.who) + 1, NOBODY)
    return np.where(who == NOBODY, len(album.who) + 1 + np.arange(len(who)), who)


def error(album: Album, persons: np.ndarray) -> float:
    return 1 - identity_scores(album.of_true_faces(persons), album.who)["bcubed_f"]


def commonest(values: np.ndarray):
    return Counter(values.tolist()).most_common(1)[0][0]


def by_queue(album: Album) -> Iterator[float]:
    """The error at first and after each answer. A question about a role counts, although it mends no face."""
    who, roles = true_persons(album), truth_of_rows(album, album.roles, "")
    with tempfile.TemporaryDirectory() as folder:
        library = make_library(folder, simulated=(album.faces, Truth(who, {}, {})))
        with library:
            ids = list(library.truth)
            while True:
                placed = {face.id: face.person or NOBODY for face in library.browse.faces(ids)}
                persons = np.array([placed[face] for face in ids])
                yield error(album, persons)
                # The user skips ties, rows of siblings, and a role that the truth does not know.
                known = (
                    question
                    for question in library.review.questions()
                    if not (question.tie or question.pairs)
                    if not question.role or commonest(roles[persons == question.person])
                )
                if (question := next(known, None)) is None:
                    return
                library.review.answer(question, is_true(question, ids, persons, who, roles))
                library.infer()


def is_true(question, ids: list[int], persons: np.ndarray, who: np.ndarray, roles: np.ndarray) -> bool:
    """A person is whoever most of their faces show."""
    theirs = persons == question.person
    if question.kind is QuestionKind.HAS_ROLE:
        return commonest(roles[theirs]) == question.role
    if question.kind is QuestionKind.SAME_PERSON:
        return commonest(who[theirs]) == commonest(who[persons == question.other])
    return commonest(who[theirs]) == who[ids.index(question.face)]


def by_similarity(album: Album, threshold: float) -> Iterator[float]:
    """The same for Immich's groups, compared by their mean embeddings. A no is never asked again."""
    who, persons = true_persons(album), immich(album.faces, threshold)
    labels = dense(np.where(persons == NOBODY, -1 - np.arange(len(persons)), persons))
    closed = np.eye(labels.max() + 1, dtype=bool)
    while True:
        yield error(album, labels + 1)
        if closed.all():
            return
        means = unit(totals(labels, album.faces.embeddings, len(closed)))
        a, b = np.unravel_index(np.where(closed, -2, means @ means.T).argmax(), closed.shape)
        closed[a, b] = closed[b, a] = True
        if commonest(who[labels == a]) == commonest(who[labels == b]):
            labels[labels == b] = a
            closed[a] = closed[:, a] = closed[a] | closed[b]
            closed[b] = closed[:, b] = True


def curve(runs: list[list[float]]) -> tuple[np.ndarray, np.ndarray]:
    """For each allowance: the mean number of answers given, and the mean error left."""
    allowances = range(max(map(len, runs)))
    answers = [np.mean([min(allowance, len(run) - 1) for run in runs]) for allowance in allowances]
    errors = [np.mean([run[min(allowance, len(run) - 1)] for run in runs]) for allowance in allowances]
    return np.array(answers), np.array(errors)


def answers_until(answers: np.ndarray, errors: np.ndarray, target: float) -> float | str:
    reached = np.flatnonzero(errors <= target)
    if not len(reached):
        return "never"
    around = [reached[0], max(reached[0] - 1, 0)]
    return float(np.interp(target, errors[around], answers[around]))


def compare(name: str, albums: list[Album]) -> None:
    runs = {"famgui": [list(islice(by_queue(album), MOST_ANSWERS + 1)) for album in albums]}
    for threshold in (best_threshold(albums, immich), *STRICTER):
        runs[f"Immich at {threshold:.2f}"] = [
            list(islice(by_similarity(album, threshold), MOST_BASELINE_ANSWERS + 1)) for album in albums
        ]
    curves, rows = {method: curve(errors) for method, errors in runs.items()}, []
    ours = curves["famgui"][1][0]
    for method, (answers, errors) in curves.items():
        needed = (answers_until(answers, errors, target) for target in (errors[0] / 2, ours / 2, ours * 0.7))
        rows.append((method, errors[0], *needed, errors[-1], answers[-1]))
    targets = "Answers to halve its own", "To half of famgui's", "To 0.7 of famgui's"
    show(f"{len(albums)} {name} albums", ("", "Error", *targets, "Error at the end", "Answers in all"), rows)


def simulated(seed: int) -> Album:
    """Poor photos of a household and its visitors, whose truth has no wrong labels."""
    faces, truth = simulate(120, seed, noise=3.0)
    roles = np.array([truth.roles.get(person, "") for person in truth.persons.tolist()], str)
    return Album(str(seed), faces, faces.photos.astype(str), np.arange(len(faces)), truth.persons, roles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", type=Path)
    cache = parser.parse_args().cache
    compare("family", load_all(cache / "families"))
    compare("growing-up", load_all(cache / "growing"))
    compare("simulated", [simulated(seed) for seed in range(12)])


if __name__ == "__main__":
    main()
