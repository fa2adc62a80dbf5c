"""Fits every constant of the family model, and scores it cross-validated by family.

    python -m tests.benchmarks.family_model CACHE [--write] [--brief]

CACHE holds families/, more_families/, growing/, prints/ and strangers.npz as written by faces_cache, all by
one kind of models, and trees.json as written by fiw_trees. Each album is scored with weights and thresholds
that were fitted without its fold. --write stores those fitted on everything for the product to use.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from famgui.domain.evidence import NOBODY, Constraints, Guesses
from famgui.domain.guesses import Question
from famgui.domain.roles import GENERATION, Tie
from famgui.inference import joint
from famgui.inference.arrays import unit
from famgui.inference.family.conclusions import conclusions
from famgui.inference.family.households import Households
from famgui.inference.family.joins import Joins
from famgui.inference.family.weights import Weights, weights_file
from famgui.inference.updating import update
from tests.benchmarks import family_fitting as fitting
from tests.benchmarks.family_examples import FOLDS, OUTSIDERS, Example, examples
from tests.benchmarks.scoring import (
    face_roles,
    identity_scores,
    mean_scores,
    numbered,
    parent_links_f,
    role_accuracy,
    show,
)

ONE_FACE_A_PHOTO = ("growing", "prints", "more prints", "portraits")
ALL = None  # the fold that leaves nothing out
# A join is made from even odds on, which is where it starts to raise F.
JOIN = 0.5
TIES_AND_ROLES = (0.25, 0.12), (0.4, 0.38), (0.4, 0.42), (0.4, 0.46), (0.4, 0.5)
SEEN_ONCE = (-3.0, 1.5), (-3.0, 2.25), (-3.0, 3.0)
# What the thresholds must keep to, on the albums that they are fitted on.
MIN_PRECISION, MAX_STRANGERS = 0.9, 0.001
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
    choices = [
        {"join": JOIN, "tie": tie, "role": role, "seen once": once, "seen once, by strangers": by_strangers}
        for (tie, role), (once, by_strangers) in product(TIES_AND_ROLES, SEEN_ONCE)
    ]
    scores: list[list] = [[] for _ in choices]
    for example, members in ((contest.example, contest.members) for contest in contests):
        if example.kind in ("labelled", "strangers") or (example.kind == "more" and len(members) > 4):
            households, no_joins = Households.of(members, weights), Joins(*np.zeros((3, 0), int))
            for thresholds, found in zip(choices, scores, strict=True):
                identities = example.identities._replace(persons=members.people.persons, questions=[])
                guesses = conclusions(households, no_joins, identities, {"thresholds": thresholds})
                found.append((example, score(example, guesses)))
    return list(zip(choices, scores, strict=True))


def best_thresholds(tried: list[tuple[dict, list]], fold: int | None) -> dict[str, float]:
    def merit(scores: list) -> float:
        families, others, crowded = (
            mean_scores(
                figures for example, figures in scores if example.kind == kind and example.fold != fold
            )
            for kind in ("labelled", "more", "strangers")
        )
        shortfall = max(MIN_PRECISION - precision(families), 0)
        shortfall += max(crowded["admitted"] / crowded["outsiders"] - MAX_STRANGERS, 0)
        return (
            sum(mean.get("role", 0) + mean.get("links", 0) for mean in (families, others)) - 100 * shortfall
        )

    return max(tried, key=lambda choice: merit(choice[1]))[0]


def fit(found: list[Example]) -> dict[int | None, Weights]:
    """The weights that leave out each fold. The folds share their rival trees, but never their labels."""
    contests, values = fitting.contests_of([e for e in found if e.kind not in ONE_FACE_A_PHOTO])
    overall = fitting.as_weights(contests[0].members, values)
    groups = [(contest.example, contest.members) for contest in contests]
    groups += [(e, fitting.members_of(e)) for e in found if e.kind in ONE_FACE_A_PHOTO]
    joins = [(e.fold, fitting.join_rows(e, members, overall)) for e, members in groups if members]
    tried, weights = threshold_scores(contests, overall), {}
    for fold in (ALL, *range(FOLDS)):
        trees = fitting.fit_trees([contest for contest in contests if contest.example.fold != fold], values)
        weights[fold] = fitting.as_weights(contests[0].members, trees) | {
            "join": fitting.fit_joins([rows for theirs, rows in joins if theirs != fold]),
            "thresholds": best_thresholds(tried, fold),
        }
    return weights


def is_true(question: Question, example: Example, persons: np.ndarray) -> bool | None:
    """None where the labels do not say."""
    who = {person: example.true_person(persons, person) for person in question.people}
    if question.face is not None:
        return example.who[example.album.faces.ids == question.face][0] == who[question.person]
    if question.role:
        role = dict(zip(example.album.who, example.album.roles, strict=True)).get(who[question.person])
        return role == question.role if role else None
    if question.tie:
        return who[question.person] in example.parents.get(who[question.other], ())
    return None if question.pairs else who[question.person] == who[question.other]


def answered(example: Example, weights: Weights, answers: int) -> Guesses:
    """After a user answers Review's first questions from the truth."""
    faces, constraints, guesses = example.album.faces, Constraints(), numbered(guess(example, weights))
    for _ in range(answers):
        truths = ((question, is_true(question, example, guesses.persons)) for question in guesses.questions)
        question, yes = next((pair for pair in truths if pair[1] is not None), (None, None))
        if question is None:
            break
        constraints, changed = _with_answer(constraints, guesses, faces.ids, question, yes)
        identities = update(faces, constraints, guesses, changed)
        found = joint.with_family(faces, constraints, identities, guesses.persons, weights, shown=guesses)
        guesses = numbered(found, max(guesses.people))
    return replace(guesses, ties=dict.fromkeys(constraints.ties, 1.0) | guesses.ties)


def _with_answer(
    old: Constraints, guesses: Guesses, ids: np.ndarray, question: Question, yes: bool
) -> tuple[Constraints, np.ndarray]:
    """What the library would store, and the rows that it would mark as changed."""
    person, other, face = question.person, question.other, question.face
    anchors = {guesses.people[who].cover: who for who in question.people if guesses.people[who].cover != face}
    new = replace(old, person_of={**anchors, **old.person_of})
    changed = np.flatnonzero(ids == face)
    if face is not None:
        change = {"person_of": {**new.person_of, face: person}} if yes else {"not_person": {(face, person)}}
    elif question.role:
        change = {"roles": {person: question.role}} if yes else {"not_roles": {(person, question.role)}}
    elif question.tie:
        change = {"ties" if yes else "not_ties": {Tie.between(question.tie, person, other)}}
    elif yes:
        changed = np.flatnonzero(guesses.persons == other)
        change = {"person_of": dict.fromkeys(ids[changed].tolist(), person)}
        ties = {Tie.between(t.kind, *(person if who == other else who for who in t[1:])) for t in new.ties}
        new = replace(new, ties={tie for tie in ties if tie.first != tie.second})
    else:
        change = {"different": {(person, other)}}
    return replace(new, **{name: getattr(new, name) | value for name, value in change.items()}), changed


def with_noise(example: Example, rng: np.random.Generator) -> Example:
    faces, spread = example.album.faces, np.sqrt(2 * (1 - NOISE_COSINE))
    noisy = replace(
        faces,
        embeddings=unit(faces.embeddings + spread * unit(rng.standard_normal(faces.embeddings.shape, "f"))),
        ages=(ages := faces.ages * rng.lognormal(0, spread, faces.ages.shape).astype("f"))
        / ages.sum(1)[:, None],
    )
    return replace(example, album=replace(example.album, faces=noisy))


def report(found: list[Example], weights: dict[int | None, Weights], brief: bool) -> None:
    rows = []

    def add(title: str, albums: list[Example], run=guess) -> None:
        if albums:
            mean = mean_scores(score(example, run(example, weights[example.fold])) for example in albums)
            taken, outsiders = (round(mean[k] * len(albums)) for k in ("outsiders with a role", "outsiders"))
            figures = mean["bcubed_f"], mean["precision"], mean.get("role", np.nan), precision(mean) or np.nan
            rows.append((title, len(albums), *figures, mean.get("links", np.nan), f"{taken} of {outsiders}"))

    def of(*kinds: str) -> list[Example]:
        return [example for example in found if example.kind in kinds]

    for kind in Counter(example.kind for example in found if example.kind != "simulated"):
        add(kind, of(kind))
    if not brief:
        add("labelled and derived", of("labelled", "derived"))
        for kinds in (("labelled", "derived"), ("prints",), ("more prints",)):
            add(f"{' and '.join(kinds)}, no feedback", of(*kinds), without_feedback)
        add("labelled, three answers", of("labelled"), lambda e, w: answered(e, w, 3))
        for seed in range(2):
            rng = np.random.default_rng(seed)
            add(f"labelled, noise {seed}", [with_noise(example, rng) for example in of("labelled")])
    headings = (
        "Albums",
        "Count",
        "F",
        "Precision",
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
    args = parser.parse_args()
    found = examples(args.cache)
    weights = fit(found)
    if args.write:
        weights_file(found[0].album.faces.models).write_text(json.dumps(weights[ALL], indent=1) + "\n")
    report(found, weights, args.brief)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
