"""Scores joint inference beside Immich's and Ente's rules, with strangers, at scale, and term by term.

    python -m benchmarks.accuracy CACHE

CACHE holds families/, growing/, candid/, prints/ and strangers.npz as written by benchmarks.faces_cache.
docs/developers/inference.md says what each half of the albums, counted from 0, was used for.
"""

import argparse
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.faces_cache import MISSED, Album, load, load_all
from famgui.domain.evidence import NOBODY, FaceTable, Guesses
from famgui.domain.people import ModelKind
from famgui.domain.roles import GENERATION
from famgui.inference import energy, features
from famgui.inference.arrays import unit
from famgui.inference.calibration import CALIBRATIONS
from tests.support.scoring import (
    face_roles,
    first_guess,
    identity_scores,
    mean_scores,
    role_accuracy,
    role_scores,
    show,
)
from tests.support.simulate import simulate

THRESHOLDS = np.arange(0.3, 0.8, 0.02)
STRANGERS = 1000
FIGURES = ("bcubed_f", "precision", "recall", "role")
HEADINGS = ("F", "Precision", "Recall", "Role accuracy")
TERMS = (
    "same_photo",
    "birth_year",
    "apparent_age",
    "gender",
    "clothing",
    "company",
    "attendance",
)


def immich(faces: FaceTable, threshold: float) -> np.ndarray:
    """A face takes the person of its nearest assigned face; or else founds one if two others are near.

    Faces that found neither are tried once more at the end, as Immich defers them.
    """
    cosines, persons = faces.embeddings @ faces.embeddings.T, np.full(len(faces), NOBODY)
    np.fill_diagonal(cosines, -1)
    for row in [*range(len(faces))] * 2:
        near = cosines[row] > threshold
        known = np.flatnonzero(near & (persons != NOBODY))
        if persons[row] == NOBODY and len(known):
            persons[row] = persons[known[cosines[row, known].argmax()]]
        elif persons[row] == NOBODY and near.sum() >= 2:
            persons[row] = row + 1
    return persons


def ente(faces: FaceTable, threshold: float) -> np.ndarray:
    """A face joins the most similar earlier face."""
    cosines, persons = faces.embeddings @ faces.embeddings.T, np.arange(1, len(faces) + 1)
    for row in range(1, len(faces)):
        if cosines[row, :row].max() > threshold:
            persons[row] = persons[cosines[row, :row].argmax()]
    return persons


def true_roles(album: Album, guesses: Guesses) -> np.ndarray:
    return album.of_true_faces(face_roles(guesses), missing=None)


def score(album: Album, guesses: Guesses) -> dict[str, float]:
    role = role_accuracy(true_roles(album, guesses), album.roles)
    return identity_scores(album.of_true_faces(guesses.persons), album.who) | {"role": role}


def score_joint(albums: list[Album]) -> dict[str, float]:
    return mean_scores(score(album, first_guess(album.faces)) for album in albums)


def score_rule(albums: list[Album], rule: Callable, threshold: float) -> dict[str, float]:
    return mean_scores(identity_scores(a.of_true_faces(rule(a.faces, threshold)), a.who) for a in albums)


def best_threshold(albums: list[Album], rule: Callable) -> float:
    return max(THRESHOLDS, key=lambda threshold: score_rule(albums, rule, threshold)["bcubed_f"])


def figures(scores: dict[str, float]) -> list[float]:
    return [scores.get(name, np.nan) for name in FIGURES]


def joined(tables: list[FaceTable]) -> FaceTable:
    names = (column.name for column in fields(FaceTable) if column.name != "models")
    table = replace(tables[0], **{name: np.concatenate([getattr(t, name) for t in tables]) for name in names})
    return replace(table, ids=np.arange(1, len(table) + 1))


def with_strangers(album: Album, strangers: FaceTable) -> Album:
    """Half of them, or at most two a photo, pose beside the family at the same size. The rest are alone."""
    faces, count = album.faces, len(strangers)
    rng, photos = np.random.default_rng(count), np.unique(faces.photos)
    beside = rng.permutation(np.repeat(photos, 2))[: count // 2]
    placed = replace(
        strangers,
        photos=np.append(beside, photos.max() + 1 + np.arange(count - len(beside))),
        events=np.full(count, faces.events[0]),
        boxes=faces.boxes[rng.integers(len(faces), size=count)],
        clothing=faces.clothing[rng.integers(len(faces), size=count)],
    )
    return replace(album, faces=joined([faces, placed]))


def one_library(albums: list[Album]) -> Album:
    """Each album is a folder of its own."""
    starts = np.cumsum([0] + [len(album.faces) for album in albums])
    tables, rows = [], []
    for album, start in zip(albums, starts, strict=False):
        tables.append(
            replace(album.faces, photos=album.faces.photos + 10 * start, events=album.faces.events + start)
        )
        rows.append(np.where(album.rows == MISSED, MISSED, album.rows + start))
    who = np.concatenate([np.char.add(album.name, album.who) for album in albums])
    return replace(
        albums[0], faces=joined(tables), rows=np.concatenate(rows), who=who, roles=np.full(len(who), "")
    )


def peers(name: str, albums: list[Album]) -> None:
    halves = {"even": albums[::2], "odd": albums[1::2], "all": albums}
    rows = [(f"famgui, {half}", *figures(score_joint(part))) for half, part in halves.items()]
    for rule in (immich, ente):
        threshold = best_threshold(albums, rule)
        rows.append(
            (
                f"{rule.__name__.title()} at {threshold:.2f}, all",
                *figures(score_rule(albums, rule, threshold)),
            )
        )
    show(f"{len(albums)} {name} albums", ("Method", *HEADINGS), rows)


def roles_and_confidence(albums: list[Album]) -> None:
    given, truth, faces, roles = [], [], [], []
    for album in albums:
        guesses = first_guess(album.faces)
        given += true_roles(album, guesses).tolist()
        truth += album.roles.tolist()
        persons, confidences = album.of_true_faces(guesses.persons), album.of_true_faces(guesses.confidences)
        for person in set(persons.tolist()) - {NOBODY}:
            theirs, guess = persons == person, guesses.people[person]
            names, first, counts = np.unique(album.who[theirs], return_index=True, return_counts=True)
            faces += zip(confidences[theirs], album.who[theirs] == names[counts.argmax()], strict=True)
            role = album.roles[theirs][first[counts.argmax()]]
            if role and guess.role in GENERATION:
                roles.append((guess.confidence, guess.role == role))
    rows = [(role, *scores.values()) for role, scores in role_scores(given, truth).items()]
    show("Roles of faces in the family albums", ("Role", "Faces", "Precision", "Recall"), rows)
    rows = []
    for name, beliefs in (("faces", np.array(faces)), ("roles", np.array(roles).reshape(-1, 2))):
        for low, high in ((0, 0.8), (0.8, 0.95), (0.95, 1)):
            band = beliefs[(beliefs[:, 0] > low) & (beliefs[:, 0] <= high)]
            rows += [(f"{name}, {low} to {high}", len(band), *band.mean(0).tolist())] if len(band) else []
    show("Calibration", ("Confidence in", "Count", "Mean confidence", "Share right"), rows)


def among_strangers(albums: list[Album], shares: list[FaceTable]) -> tuple[float, float, int, int, int]:
    """F without and with them; how many there were, joined a family member, or got a role by themselves."""
    scores, joining, alone = [], 0, 0
    for album, strangers in zip(albums, shares, strict=True):
        mixed = with_strangers(album, strangers)
        guesses, own = first_guess(mixed.faces), len(album.faces)
        scores.append(score(mixed, guesses))
        persons = [p for p in guesses.persons[own:].tolist() if p and guesses.people[p].role in GENERATION]
        joining += int(np.isin(persons, guesses.persons[:own]).sum())
        alone += int((~np.isin(persons, guesses.persons[:own])).sum())
    count = sum(map(len, shares))
    return score_joint(albums)["bcubed_f"], mean_scores(scores)["bcubed_f"], count, joining, alone


def crowded(albums: list[Album], strangers: FaceTable) -> None:
    strangers = strangers.take(np.arange(min(STRANGERS, len(strangers))))
    shares = [strangers.take(rows) for rows in np.array_split(np.arange(len(strangers)), len(albums))]
    some = albums[1::6]
    rows = [
        (f"Shared among {len(albums)} albums", *among_strangers(albums, shares)),
        (f"All in each of {len(some)} albums", *among_strangers(some, [strangers] * len(some))),
    ]
    headings = ("F without", "F with", "Strangers", "Taken for a family member", "Own family role")
    show(f"{len(strangers)} strangers", ("", *headings), rows)
    rows = [
        (f"{start + 1} to {start + 20}", *figures(score_joint([one_library(albums[start : start + 20])]))[:3])
        for start in range(0, len(albums) - 19, 20)
    ]
    show("Twenty families in one library", ("Albums", *HEADINGS[:3]), rows)


def ablation(families: list[Album], growing: list[Album]) -> None:
    faces, truth = simulate(2500, seed=1, noise=3.0)
    removals = {"nothing": partial(patch.dict, {})}
    for term in TERMS:
        nothing = lambda pairs: np.zeros(len(pairs))  # noqa: E731
        removals[term] = partial(patch.object, energy, term, nothing)
    raw = lambda table: unit(table.embeddings)  # noqa: E731
    removals["typical faces"] = partial(patch.object, features, "personal_embeddings", raw)
    even = lambda self, quality: np.full(len(quality), 0.83, np.float32)  # noqa: E731
    removals["quality"] = partial(patch, "famgui.inference.calibration.Calibration.clarity", even)
    unaware = {ModelKind.FULL: replace(CALIBRATIONS[ModelKind.FULL], mate_weight=0.0)}
    removals["likeness within a photo"] = partial(patch.dict, CALIBRATIONS, unaware)
    rows, twenty = [], [one_library(families[start : start + 20]) for start in (0, 20)]
    for name, removal in removals.items():
        with removal():
            family, simulated = (
                score_joint(families),
                identity_scores(first_guess(faces).persons, truth.persons),
            )
            others = (scores["bcubed_f"] for scores in (score_joint(growing), score_joint(twenty), simulated))
            rows.append((name, family["bcubed_f"], family["role"], *others))
    headings = "Families F", "Role accuracy", "Growing up F", "Twenty families F", "Simulated F"
    show("Ablation", ("Without", *headings), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", type=Path)
    cache = parser.parse_args().cache
    families, growing = load_all(cache / "families"), load_all(cache / "growing")
    peers("family", families)
    peers("growing-up", growing)
    for name in ("candid", "prints"):
        peers(name, load_all(cache / name))
    roles_and_confidence(families)
    crowded(families, load(cache / "strangers.npz").faces)
    if families[0].faces.models is ModelKind.FULL:
        ablation(families, growing)


if __name__ == "__main__":
    main()
