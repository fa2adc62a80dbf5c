"""Fits the constants of identity and of the family model, and scores them cross-validated by family.

    python -m resources.training.family_model CACHE [--write] [--brief] [--search [NAME ...]] [--keep-trees]

CACHE holds families/, candid/, more_families/, growing/, prints/ and strangers.npz as written by faces_cache,
all by one kind of models, and trees.json from fiw_trees. Each album is scored with weights and thresholds
that were fitted without its fold. --write stores those fitted on everything for the product to use.
"""

import argparse
import json
from collections import Counter
from dataclasses import asdict, replace
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from famgui.domain.evidence import NOBODY, Constraints, Guesses
from famgui.domain.roles import GENERATION
from famgui.inference import joint
from famgui.inference.arrays import unit
from famgui.inference.calibration import calibration_file
from famgui.inference.family.conclusions import conclusions
from famgui.inference.family.households import Households
from famgui.inference.family.joins import Joins
from famgui.inference.family.weights import Weights, load_weights, weights_file
from resources.training import family_fitting as fitting
from resources.training.family_answers import answered
from resources.training.family_examples import ALL, FOLDS, OUTSIDERS, Example, examples
from resources.training.identity_fitting import STEPS, calibrated, fit_identities
from tests.support.scoring import (
    face_roles,
    identity_scores,
    mean_scores,
    parent_links_f,
    role_accuracy,
    show,
)

# Albums in which who is photographed with whom was made up, and so says nothing of the tree.
WITHOUT_TREES = ("growing", "prints", "more prints", "portraits", "candid", "mingled")
POOR_QUALITY = 0.6
THRESHOLD_KINDS = ("labelled", "more", "strangers", "friends")
# A join is made from even odds on, which is where it starts to raise F.
JOIN = 0.5
TIES_AND_ROLES = (0.2, 0.12), (0.3, 0.25), (0.4, 0.38), (0.4, 0.46), (0.45, 0.54), (0.5, 0.62)
OUTSIDER_BARS = (0.5, -3.0, 2.25), (0.7, -3.0, 3.0), (0.7, -3.0, 4.0), (0.8, -2.0, 4.0)
THRESHOLDS = [
    {
        "join": JOIN,
        "tie": tie,
        "role": role,
        "guest": guest,
        "seen once": once,
        "seen once, by strangers": more,
    }
    for (tie, role), (guest, once, more) in product(TIES_AND_ROLES, OUTSIDER_BARS)
]
# What the thresholds must keep to, on the albums that they are fitted on. The last two are the shares of
# strangers who become a family member of their own, and of friends' faces that get a family role.
MIN_PRECISION, MAX_STRANGERS, MAX_FRIENDS = 0.9, 0.0005, 0.22
# The cosine between a face's embeddings in bfloat16 and in float32 is no lower.
NOISE_COSINE = 0.998


def guess(example: Example, weights: Weights) -> Guesses:
    faces = example.album.faces
    nobody = np.full(len(faces), NOBODY)
    return joint.with_family(faces, Constraints(), example.identities, nobody, weights)


def without_feedback(example: Example, weights: Weights) -> Guesses:
    with patch.object(joint, "FEEDBACK_ROUNDS", 0):
        return guess(example, weights)


def score(example: Example, guesses: Guesses) -> dict[str, float]:
    album, by_row = example.album, face_roles(guesses)
    persons, roles = album.of_true_faces(guesses.persons), album.of_true_faces(by_row, missing=None)
    right = [
        role == true for role, true in zip(roles, album.roles, strict=True) if true and role in GENERATION
    ]
    outsiders = [row for row, who in enumerate(example.who) if who.startswith(OUTSIDERS)]
    taken = [row for row in outsiders if by_row[row] in GENERATION]
    return identity_scores(persons, album.who) | {
        "role": role_accuracy(roles, album.roles),
        "links": parent_links_f(guesses.ties, persons, album.who, album.roles),
        "right roles": sum(right),
        "given roles": len(right),
        "outsiders": len(outsiders),
        "outsiders with a role": len(taken),
        "admitted": sum(example.identities.persons[row] == NOBODY for row in taken),
    }


def precision(scores: dict[str, float]) -> float:
    return scores["right roles"] / max(scores["given roles"], 1e-9)


def threshold_scores(contests: list[fitting.Contest], weights: Weights) -> list[tuple[dict, list]]:
    """Each choice of thresholds, with the scores that it gives each album."""
    scores: list[list] = [[] for _ in THRESHOLDS]
    for example, members in ((contest.example, contest.members) for contest in contests):
        if example.kind in THRESHOLD_KINDS and (example.kind != "more" or len(members) > 4):
            households, no_joins = Households.of(members, weights), Joins(*np.zeros((3, 0), int))
            for thresholds, found in zip(THRESHOLDS, scores, strict=True):
                identities = example.identities._replace(persons=members.people.persons, questions=[])
                guesses = conclusions(households, no_joins, identities, {"thresholds": thresholds})
                found.append((example, score(example, guesses)))
    return list(zip(THRESHOLDS, scores, strict=True))


def best_thresholds(tried: list[tuple[dict, list]], fold: int | None) -> dict[str, float]:
    def merit(scores: list) -> float:
        families, others, crowded, visited = (
            mean_scores(
                figures for example, figures in scores if example.kind == kind and example.fold != fold
            )
            for kind in THRESHOLD_KINDS
        )
        shortfall = max(MIN_PRECISION - precision(families), 0)
        shortfall += max(crowded["admitted"] / crowded["outsiders"] - MAX_STRANGERS, 0)
        shortfall += max(visited["outsiders with a role"] / visited["outsiders"] - MAX_FRIENDS, 0) / 10
        return (
            sum(mean.get("role", 0) + mean.get("links", 0) for mean in (families, others)) - 100 * shortfall
        )

    return max(tried, key=lambda choice: merit(choice[1]))[0]


def fit(found: list[Example], keep_trees: bool) -> dict[int | None, Weights]:
    """The weights that leave out each fold. The folds share their rival trees, but never their labels."""
    folds, overall = (ALL, *range(FOLDS)), load_weights(found[0].album.faces.models)
    weights = dict.fromkeys(folds, overall)
    if not keep_trees:
        contests, values = fitting.contests_of([e for e in found if e.kind not in WITHOUT_TREES])
        overall = fitting.as_weights(contests[0].members, values)
        tried = threshold_scores(contests, overall)
        for fold in folds:
            trees = fitting.fit_trees(
                [contest for contest in contests if contest.example.fold != fold], values
            )
            weights[fold] = fitting.as_weights(contests[0].members, trees)
            weights[fold] |= {"thresholds": best_thresholds(tried, fold)}
    groups = ((example, fitting.members_of(example)) for example in found)
    joins = [(e.fold, fitting.join_rows(e, members, overall)) for e, members in groups if members]
    return {
        fold: weights[fold] | {"join": fitting.fit_joins([rows for theirs, rows in joins if theirs != fold])}
        for fold in folds
    }


def with_noise(example: Example, rng: np.random.Generator) -> Example:
    faces, spread = example.album.faces, np.sqrt(2 * (1 - NOISE_COSINE))
    noisy = replace(
        faces,
        embeddings=unit(faces.embeddings + spread * unit(rng.standard_normal(faces.embeddings.shape, "f"))),
        ages=(ages := faces.ages * rng.lognormal(0, spread, faces.ages.shape).astype("f"))
        / ages.sum(1)[:, None],
    )
    return replace(example, album=replace(example.album, faces=noisy))


def show_confidence(results: list[tuple[Example, Guesses]]) -> None:
    """How often a face with each confidence is the person whom most of its group's faces show."""
    faces = []
    for example, guesses in results:
        for person in set(guesses.persons.tolist()) - {NOBODY}:
            rows = np.flatnonzero(guesses.persons == person)
            right = example.who[rows] == example.true_person(guesses.persons, person)
            poor = example.album.faces.quality[rows] < POOR_QUALITY
            faces += zip(guesses.confidences[rows], right, poor, strict=True) if len(rows) > 1 else []
    confidences, right, poor = np.array(faces, float).T
    table = []
    for name, which in (("Poor", poor == 1), ("Clear", poor == 0)):
        for low, high in pairwise((0, 0.7, 0.85, 0.95, 1)):
            band = which & (confidences > low) & (confidences <= high)
            if band.any():
                table.append(
                    (name, f"{low} to {high}", band.sum(), confidences[band].mean(), right[band].mean())
                )
    show("Faces of the candid albums", ("Faces", "Confidence", "Count", "Its mean", "Share right"), table)


def report(found: list[Example], calibrations: dict, weights: dict, brief: bool) -> None:
    """Both are by the fold that they leave out."""
    rows, first_guess = [], cache(lambda example: guess(example, weights[example.fold]))

    def held_out(example: Example, run) -> dict[str, float]:
        with calibrated(example.album.faces.models, calibrations[example.fold]):
            return score(example, run(example, weights[example.fold]) if run else first_guess(example))

    def add(title: str, albums: list[Example], run=None) -> None:
        if albums:
            mean = mean_scores(held_out(example, run) for example in albums)
            taken, outsiders = (round(mean[k] * len(albums)) for k in ("outsiders with a role", "outsiders"))
            identity = mean["bcubed_f"], mean["precision"], mean["mixed"]
            family = mean.get("role", np.nan), precision(mean) or np.nan, mean.get("links", np.nan)
            rows.append((title, len(albums), *identity, *family, f"{taken} of {outsiders}"))

    def of(*kinds: str) -> list[Example]:
        return [example for example in found if example.kind in kinds]

    for kind in Counter(example.kind for example in found):
        add(kind, of(kind))
    add("labelled and derived", of("labelled", "derived"))
    show_confidence([(example, first_guess(example)) for example in of("candid")])
    if not brief:
        for kinds in (("labelled", "derived"), ("prints",), ("more prints",), ("portraits",)):
            add(f"{' and '.join(kinds)}, no feedback", of(*kinds), without_feedback)
        add("labelled, three answers", of("labelled"), lambda e, w: answered(e, w, first_guess(e), 3))
        for seed in range(2):
            rng = np.random.default_rng(seed)
            add(f"labelled, noise {seed}", [with_noise(example, rng) for example in of("labelled")])
    headings = (
        "Albums",
        "Count",
        "F",
        "Precision",
        "Mixed",
        "Roles",
        "Their precision",
        "Links",
        "Outsiders in the family",
    )
    show(f"Cross-validated in {FOLDS} folds", headings, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--write", action="store_true", help="store the weights for the product")
    parser.add_argument("--brief", action="store_true", help="leave out feedback, answers and noise")
    parser.add_argument("--search", nargs="*", choices=STEPS, help="these constants of identity, or all")
    parser.add_argument(
        "--keep-trees", action="store_true", help="fit only identity and joins, on fewer albums"
    )
    args = parser.parse_args()
    found = examples(args.cache, every=4 if args.keep_trees else 1)
    names = [] if args.search is None else args.search or list(STEPS)
    models, calibrations = found[0].album.faces.models, fit_identities(found, names)
    for example in found:
        with calibrated(models, calibrations[example.fold]):
            _ = example.identities  # kept from here on
    with calibrated(models, calibrations[ALL]):
        weights = fit(found, args.keep_trees)
    if args.write:
        calibration_file(models).write_text(json.dumps(asdict(calibrations[ALL]), indent=1) + "\n")
        weights_file(models).write_text(json.dumps(weights[ALL], indent=1) + "\n")
    report(found, calibrations, weights, args.brief)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
