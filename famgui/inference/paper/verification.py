"""Whether two faces show one person, from face, clothing and role (section 2.4)."""

import numpy as np
from scipy.spatial.distance import cdist

from famgui.inference.paper import svm
from famgui.inference.paper.collection import Collection, cluster_count

FACE, CLOTHING, ROLE = range(3)
ALL_CUES = (FACE, CLOTHING, ROLE)
TRAINING_PAIRS = 2000  # of each kind; plenty for three weights


def pair_features(collection: Collection) -> np.ndarray:
    """(faces, faces, 3): face similarity, intersection of clothing histograms, distance between roles."""
    faces, roles = collection.faces, collection.role_probabilities
    totals = faces.clothing.sum(axis=1, dtype=float)
    clothing = (totals[:, None] + totals - cdist(faces.clothing, faces.clothing, "cityblock")) / 2
    dressed = np.outer(totals > 0, totals > 0)
    # A hidden torso says nothing, so it gets the usual value rather than that of different clothes.
    clothing[~dressed] = np.median(clothing[dressed]) if dressed.any() else 0
    return np.stack([faces.embeddings @ faces.embeddings.T, clothing, cdist(roles, roles)], axis=-1)


def same_person_odds(
    collection: Collection, labels: np.ndarray, cues: tuple[int, ...] = ALL_CUES
) -> np.ndarray:
    """(faces, faces) log odds, from an SVM trained on the pairs that the clusters `labels` make sure of.

    Faces of one cluster are one person. Faces of two clusters that meet in a photo are two people, and so
    are a face and an outsider.
    """
    members = labels[:, None] == np.arange(cluster_count(labels))
    meeting = members.T @ collection.same_photo @ members
    np.fill_diagonal(meeting, False)
    across_photos = np.triu(~collection.same_photo, 1)
    same = (members @ members.T) & across_photos
    if not same.any():
        return np.zeros(same.shape)
    rng = np.random.default_rng(0)
    features = pair_features(collection)
    positives = rng.permutation(features[same])[:TRAINING_PAIRS]
    relatives = rng.permutation(features[(members @ meeting @ members.T) & across_photos])[:TRAINING_PAIRS]
    examples = np.vstack([positives, relatives, _outsider_pairs(collection, positives, rng)])
    verifier = svm.fit(examples[:, cues], np.arange(len(examples)) < len(positives))
    return verifier.log_odds(features[..., cues])


def _outsider_pairs(collection: Collection, positives: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One for each positive. Outsiders wear nothing known, so a pair keeps that positive's clothing value."""
    trained, pairs = collection.trained, positives.copy()
    rows = rng.integers(len(collection.faces), size=len(pairs))
    outsiders = rng.integers(len(trained.outsiders), size=len(pairs))
    pairs[:, FACE] = (collection.faces.embeddings[rows] * trained.outsiders[outsiders]).sum(axis=1)
    pairs[:, ROLE] = np.linalg.norm(
        collection.role_probabilities[rows] - trained.outsider_roles[outsiders], axis=1
    )
    return pairs
