"""What the owner pays until 0.98 of an album's faces are with the right person, here and in two peers.

    python -m benchmarks.review CACHE [--every N] [--first K] [--as-labelled] [--sets candid ...]

benchmarks/owners.py has the unit of cost and each program's way of working. All three get the same
embeddings, and each peer gets its best setting for the set. Faces whose label plainly names the wrong member
are left out for all three, unless --as-labelled.
"""

import argparse
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.faces_cache import load
from benchmarks.owners import (
    WRONG_LABEL_LEAD,
    Owner,
    Step,
    are_right,
    in_digikam,
    in_immich,
    without_wrong_labels,
)
from tests.support.scoring import identity_scores, mean_scores, show

TARGET, FEW = 0.98, 5
IMMICH_THRESHOLDS = np.arange(0.35, 0.61, 0.025)


def cost(steps: Iterable[Step], who: np.ndarray) -> dict[str, float]:
    answers = looks = 0
    for step in steps:
        answers, looks = answers + step.answers, looks + step.looks
        if are_right(step.persons, who).mean() >= TARGET:
            break
    return {"answers": answers, "looks": looks}


def in_famgui(faces, who, roles, with_tree: bool) -> dict[str, float]:
    """Also where the first few questions and answers get to, and where Review says that the rest can wait."""
    with closing(Owner(faces, who, roles)) as owner:
        sure = owner.library.review.sure_among(owner.ids.tolist())
        figures = {
            "sure": len(sure.faces),
            "expected": sure.errors,
            "wrong": sum(
                owner.known_as(f.person) != owner.true(f.id) for f in owner.faces if f.id in sure.faces
            ),
        }
        steps, answers = [], 0
        for step in owner.steps():
            steps.append(step)
            answers += step.answers
            f, right = identity_scores(step.persons, who)["bcubed_f"], are_right(step.persons, who).mean()
            figures.setdefault("F", f)
            figures |= {"F5 questions": f} if owner.asked <= FEW else {}
            figures |= {"F5 answers": f} if answers <= FEW else {}
            figures |= {"asked": owner.asked, "paid": answers, "right": right} if owner.pressing else {}
            if right >= TARGET and owner.asked >= FEW and not owner.pressing:
                break
        tree = owner.tree() if with_tree and any(roles) else np.nan
    return figures | cost(steps, who) | {"tree": tree, "short": float(right < TARGET)}


def compare(name: str, albums: list[tuple], with_tree: bool) -> None:
    def best(way, settings) -> dict[str, float]:
        runs = (
            mean_scores(cost(way(faces, who, each), who) for faces, who, _ in albums) for each in settings
        )
        return min(runs, key=lambda run: run["answers"])

    ours = mean_scores(in_famgui(*album, with_tree) for album in albums)
    costs = {
        "famgui": ours,
        "Immich": best(in_immich, IMMICH_THRESHOLDS),
        "digiKam": best(in_digikam, (0, 1)),
    }
    people, faces = (
        np.mean([size(who) for _, who, _ in albums]) for size in (lambda who: len(set(who)), len)
    )
    # digiKam's first tags are its names. The others need one more answer a person for those.
    rows = [
        (program, each["answers"], each["answers"] + people * (program != "digiKam"), each["looks"])
        for program, each in costs.items()
    ]
    title = f"{len(albums)} {name} albums, of {faces:.0f} faces and {people:.1f} people"
    show(title, ("", "Answers", "With names", "Faces looked at"), rows)
    print(
        "F {F:.3f} unaided, {F5 answers:.3f} within five answers, {F5 questions:.3f} after five questions.\n"
        "The rest can wait after {asked:.1f} questions and {paid:.1f} answers, with {right:.3f} right.\n"
        "Of {sure:.1f} sure guesses, {expected:.2f} were expected to be wrong and {wrong:.2f} were.\n"
        "Albums that never got there: {short:.2f}. Answers for the roles: {tree:.1f}.".format_map(
            {"tree": np.nan} | ours
        ),
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--sets", nargs="+", default=["families", "candid"])
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the album to start from")
    parser.add_argument("--as-labelled", action="store_true")
    parser.add_argument("--no-tree", action="store_true")
    args = parser.parse_args()
    lead = np.inf if args.as_labelled else WRONG_LABEL_LEAD
    for name in args.sets:
        files = sorted((args.cache / name).glob("*.npz"))[args.first :: args.every]
        albums = [without_wrong_labels(load(file), lead) for file in files]
        compare(name, albums, not args.no_tree)


if __name__ == "__main__":
    main()
