"""Trains the published method's role and relationship classifiers, for one kind of face models.

    python -m benchmarks.faces_cache FAIRFACE/val FACES.npz --models DIR|builtin --portraits 1500
    python -m resources.training.paper_classifiers FAIRFACE FACES.npz

Families are simulated. Each member is played by a FairFace face of the right age group and gender, so the
classifiers learn the mistakes that the face models really make. Run it again when those models change.
"""

import argparse
import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.faces_cache import load
from famgui.domain.evidence import FaceTable
from famgui.domain.picture import AGE_EDGES
from famgui.inference.paper import classifiers, svm
from famgui.inference.paper.classifiers import CHILD, FATHER, GRANDFATHER, GRANDMOTHER, MOTHER, ROLES
from resources.training.fairface import AGE_GROUPS, TAKEN_FOR_DATES

PHOTOS = 3000
OUTSIDERS = 400
OLDEST_CHILD = 25
CHILDLESS = 2 / 7  # of the paper's test families are young couples, whom it calls father and mother


def fit_one_versus_all(features: np.ndarray, classes: np.ndarray) -> svm.Classifier:
    each = [svm.fit(features, classes == wanted) for wanted in range(classes.max() + 1)]
    return svm.Classifier(np.column_stack([it.weights for it in each]), np.array([it.bias for it in each]))


def family_photo(rng: np.random.Generator) -> Iterator[tuple[int, float, bool]]:
    """The role, age and gender of each person in one photo of a new family."""
    eldest = -1 if rng.random() < CHILDLESS else rng.uniform(0, OLDEST_CHILD)
    mother = eldest + rng.uniform(20, 37)
    grandmother = mother + rng.uniform(20, 34)
    children = eldest - np.cumsum([0, *rng.uniform(1.5, 5, rng.integers(3))])
    members = [
        *((CHILD, age, rng.random() < 0.5) for age in children if age >= 0),
        (FATHER, mother + rng.normal(2, 3), True),
        (MOTHER, mother, False),
        (GRANDFATHER, grandmother + rng.normal(2, 3), True),
        (GRANDMOTHER, grandmother, False),
    ]
    return (member for member in members if member[1] < AGE_EDGES[-1] and rng.random() < 0.6)


def posed(ages: np.ndarray, male: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Boxes of people in a row, in metres. In half of all photos they sit, or children are carried."""
    heights = np.interp(ages, [0, 2, 8, 16], [0.5, 0.87, 1.28, 1.64]) + 0.13 * (male & (ages > 14))
    heights = heights * (rng.random() < 0.5) + rng.normal(0, 0.15, len(ages))
    sizes = np.interp(ages, [0, 3, 16], [0.13, 0.16, 0.2]) * rng.lognormal(0, 0.15, len(ages))
    lefts = rng.permutation(rng.uniform(0.2, 0.6, len(ages)).cumsum())
    return np.column_stack([lefts, -heights - sizes / 2, sizes, sizes])


def simulated_photos(
    faces: FaceTable, groups: np.ndarray, male: np.ndarray, rng: np.random.Generator
) -> tuple[FaceTable, np.ndarray]:
    """Photos cast from `faces`, whose true age groups and genders are given, and each face's role."""
    rows, photos = [], []
    roles: list[int] = []
    boxes: list[np.ndarray] = []
    for photo in range(PHOTOS):
        if not (people := list(family_photo(rng))):
            continue
        cast, ages, genders = map(np.array, zip(*people, strict=True))
        for group, gender in zip(np.digitize(ages, AGE_EDGES[1:-1]), genders, strict=True):
            rows.append(rng.choice(np.flatnonzero((groups == group) & (male == gender))))
        roles.extend(cast)
        photos += [photo] * len(people)
        boxes.extend(posed(ages, genders, rng))
    table = faces.take(np.array(rows))
    return replace(
        table, photos=np.array(photos), boxes=np.array(boxes), aspects=np.ones(len(rows))
    ), np.array(roles)


def role_histograms(faces: FaceTable, roles: np.ndarray) -> np.ndarray:
    counts = np.zeros((classifiers.BIN_COUNTS.sum(), len(ROLES)))
    np.add.at(counts, (classifiers.histogram_bins(faces), roles[:, None]), 1)
    return counts / np.bincount(roles)


def train(faces: FaceTable, groups: np.ndarray, male: np.ndarray) -> dict[str, np.ndarray]:
    """As in the paper, half of the faces fill the histograms and the other half train the SVMs."""
    rng = np.random.default_rng(0)
    order = np.lexsort((groups, male))
    characterisation, (photos, roles) = (
        simulated_photos(faces.take(half), groups[half], male[half], rng)
        for half in (order[::2], order[1::2])
    )
    histograms = role_histograms(*characterisation)
    role = fit_one_versus_all(classifiers.role_features(photos, histograms), roles)
    pairs = np.argwhere((photos.photos[:, None] == photos.photos) & ~np.eye(len(roles), dtype=bool))
    relationship = fit_one_versus_all(
        classifiers.relationship_features(photos, pairs), classifiers.RELATIONSHIPS[tuple(roles[pairs].T)]
    )
    outsiders = faces.take(rng.permutation(len(faces))[:OUTSIDERS])
    return {
        "histograms": histograms,
        "role_weights": role.weights,
        "role_bias": role.bias,
        "relationship_weights": relationship.weights,
        "relationship_bias": relationship.bias,
        "outsiders": outsiders.embeddings.astype(np.float16),
        "outsider_roles": role.probabilities(classifiers.role_features(outsiders, histograms)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fairface", type=Path)
    parser.add_argument("faces", type=Path)
    args = parser.parse_args()
    album = load(args.faces)
    with (args.fairface / "fairface_label_val.csv").open(newline="") as file:
        by_file = {Path(row["file"]).name: row for row in csv.DictReader(file)}
    labels = [by_file[name] for name in album.files]
    groups = np.array([AGE_GROUPS.index(TAKEN_FOR_DATES.get(row["age"], row["age"])) for row in labels])
    male = np.array([row["gender"] == "Male" for row in labels])
    path = classifiers.weights_path(album.faces.models)
    np.savez_compressed(path, allow_pickle=False, **train(album.faces, groups, male))
    print(path)


if __name__ == "__main__":
    main()
