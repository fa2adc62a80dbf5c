"""Times inference on simulated libraries of 20,000 and 200,000 faces, and checks that it is still right.

    python -m benchmarks.scale [--faces N]

Times are CPU seconds on one thread. Memory is the peak of the whole process, the simulation included.
"""

import argparse
import resource
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.roles import Role
from famgui.inference.joint import infer, refresh
from tests.support.scoring import (
    first_guess,
    numbered,
    rightness,
    show,
)
from tests.support.simulate import simulate

NEW_PHOTOS = 100


def timed(job: Callable, *arguments) -> tuple[Guesses, float]:
    start = time.process_time()
    return job(*arguments), time.process_time() - start


def corrections(faces: FaceTable, guesses: Guesses) -> dict[str, tuple[Constraints, np.ndarray]]:
    """What is said and which rows change, as the library reports them, for the people with most faces."""
    ids, counts = np.unique(guesses.persons[guesses.persons != NOBODY], return_counts=True)
    first, second = ids[np.argsort(-counts)[:2]].tolist()
    rows = np.flatnonzero(guesses.persons == first)
    face, named = int(faces.ids[rows[0]]), dict.fromkeys(faces.ids[rows].tolist(), first)
    pinned = dict.fromkeys(faces.ids[rows[:3]].tolist(), first)
    return {
        f"Name a person with {len(rows):,} faces": (Constraints(person_of=named), rows),
        "Give a role": (Constraints(person_of=pinned, roles={first: Role.RELATIVE}), rows[:3]),
        "Move a face": (Constraints(person_of={face: second}), rows[:1]),
        "Not this person": (Constraints(not_person={(face, first)}), rows[:1]),
        "Stranger": (Constraints(strangers={face}), rows[:1]),
    }


def before_new_photos(faces: FaceTable, guesses: Guesses) -> tuple[Guesses, np.ndarray]:
    """The guesses without those about the last photos, and the rows of those photos."""
    new = faces.photos > faces.photos.max() - NEW_PHOTOS
    columns = {name: getattr(guesses, name) * ~new for name in ("persons", "confidences", "reasons")}
    return replace(guesses, **columns), np.flatnonzero(new)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--faces", type=int, default=200_000)
    most = parser.parse_args().faces
    rows, times = [], []
    for count in (most // 10, most):
        faces, truth = simulate(count)
        guesses, seconds = timed(first_guess, faces)
        times.append(seconds)
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        rows.append((f"{count:,}", seconds, seconds / times[0], memory, *rightness(guesses, truth)))
    headings = (
        "Faces",
        "Seconds",
        "Growth",
        "MB",
        "F",
        "Precision",
        "Role accuracy",
        "Outsiders' faces in family",
    )
    show("Full inference", headings, rows)

    guesses = numbered(guesses)
    again, seconds = timed(infer, faces, Constraints(), guesses.persons)
    rows = [("Full inference again", seconds, int((again.persons != guesses.persons).sum()))]
    for name, (said, changed) in corrections(faces, guesses).items():
        after, seconds = timed(refresh, faces, said, guesses, changed)
        rows.append((name, seconds, int((after.persons != guesses.persons).sum())))
    after, seconds = timed(refresh, faces, Constraints(), *before_new_photos(faces, guesses))
    rows.append((f"{NEW_PHOTOS} new photos", seconds, int((after.persons != guesses.persons).sum())))
    show(f"Updates of {most:,} faces", ("", "Seconds", "Faces placed otherwise than by the first run"), rows)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
