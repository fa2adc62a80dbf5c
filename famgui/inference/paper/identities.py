"""Identity clusters from exemplar SVMs (section 2.1), and their iterative update (section 2.6)."""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy.special import expit
from sklearn.cluster import affinity_propagation
from sklearn.svm import SVC

from famgui.domain.people import ModelKind
from famgui.inference.continuity import UNGROUPED
from famgui.inference.paper.collection import Collection, cluster_count, renumbered

# The paper's own constants.
SURE, MEMBER, SURELY_NOT = 0.8, 0.5, 0.2
MERGE_OVERLAP = 0.7
SMALLEST_CLUSTER = 3

# A lone exemplar leaves no positives to fit Platt's sigmoid on, so it is fixed: even odds at this SVM score,
# where the margins are -1 and 1. These and the SVM's cost were chosen on every second family album:
# for the best F with the full models, and for a precision of 0.9 with the built-in ones.
EVEN_SCORE = {ModelKind.FULL: -0.2, ModelKind.BUILTIN: 0.05}
SLOPE = 8.0
SVM_COST = 1.0

MAX_UPDATES = 10  # reassignment can cycle


def identity_probabilities(collection: Collection, positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
    """(faces,), by one linear SVM that parts the `positive` mask from the `negative` and outsiders."""
    embeddings = collection.faces.embeddings
    examples = np.vstack([embeddings[positive], embeddings[negative], collection.trained.outsiders])
    svm = SVC(kernel="linear", C=SVM_COST, class_weight="balanced", random_state=0)
    svm.fit(examples, np.arange(len(examples)) < positive.sum())
    scores = embeddings @ svm.coef_[0] + svm.intercept_[0]
    return expit(SLOPE * (scores - EVEN_SCORE[collection.faces.models]))


def initial_clusters(collection: Collection) -> np.ndarray:
    """(faces, clusters) probabilities. The user's people are the first exemplars."""
    count = len(collection.faces)
    clusters = [
        _grow(collection, collection.fixed == label, barred)
        for label, barred in enumerate(collection.barred.T)
    ]
    unassigned = np.ones(count, bool)
    for cluster in clusters:
        unassigned &= cluster < MEMBER
    for exemplar in _exemplars(collection.faces.embeddings, unassigned):
        clusters.append(_grow(collection, np.arange(count) == exemplar, np.zeros(count, bool)))
        unassigned &= clusters[-1] < MEMBER
    kept = _pruned(clusters, len(collection.known))
    return collection.constrained(np.reshape(kept, (len(kept), count)).T)


def _exemplars(embeddings: np.ndarray, unassigned: np.ndarray) -> Iterator[int]:
    """Centres of affinity propagation, largest cluster first, while the caller empties `unassigned`."""
    while unassigned.sum() >= SMALLEST_CLUSTER:
        rows = np.flatnonzero(unassigned)
        similarity = embeddings[rows] @ embeddings[rows].T
        with warnings.catch_warnings(action="ignore"):  # centres that have not converged serve as well
            centres, labels = affinity_propagation(similarity, damping=0.7, random_state=0)
        by_size = (
            np.asarray(centres)[np.argsort(-np.bincount(labels), kind="stable")] if len(centres) else [0]
        )
        for row in rows[by_size].tolist():
            if unassigned[row] and unassigned.sum() >= SMALLEST_CLUSTER:
                unassigned[row] = False
                yield row


def _grow(collection: Collection, positive: np.ndarray, barred: np.ndarray) -> np.ndarray:
    """Train again with the faces that the SVM is sure of, either way, until there are no more."""
    negative = barred
    while True:
        probabilities = identity_probabilities(collection, positive, negative)
        undecided = ~(positive | negative)
        gained, lost = undecided & (probabilities >= SURE), undecided & (probabilities <= SURELY_NOT)
        if not (gained | lost).any():
            return np.where(barred, 0, probabilities)
        positive, negative = positive | gained, negative | lost


def _pruned(clusters: list[np.ndarray], known: int) -> list[np.ndarray]:
    """Merge clusters that overlap and drop small ones, but never one of the first `known`."""
    kept = clusters[:known]
    for cluster in clusters[known:]:
        members = cluster >= MEMBER
        if members.sum() < SMALLEST_CLUSTER:
            continue
        overlaps = [_overlap(members, other >= MEMBER) for other in kept]
        if max(overlaps, default=0) > MERGE_OVERLAP:
            closest = int(np.argmax(overlaps))
            kept[closest] = np.maximum(kept[closest], cluster)
        else:
            kept.append(cluster)
    return kept


def _overlap(first: np.ndarray, second: np.ndarray) -> float:
    """The share of the smaller cluster that is in the other."""
    return (first & second).sum() / max(min(first.sum(), second.sum()), 1)


def most_likely(probabilities: np.ndarray) -> np.ndarray:
    """From (faces, clusters) to each face's likeliest cluster, or UNGROUPED where it is in none."""
    return np.column_stack([np.full(len(probabilities), MEMBER), probabilities]).argmax(axis=1) + UNGROUPED


def updated_clusters(collection: Collection, labels: np.ndarray) -> np.ndarray:
    """(faces, clusters) probabilities: one SVM a cluster, then reassignment, until no face moves."""
    for _ in range(MAX_UPDATES):
        labels = renumbered(labels)
        probabilities = np.empty((len(labels), cluster_count(labels)))
        for label in range(probabilities.shape[1]):
            probabilities[:, label] = identity_probabilities(collection, labels == label, labels != label)
        probabilities = collection.constrained(probabilities)
        labels, before = most_likely(probabilities), labels
        if np.array_equal(labels, before):
            break
    return probabilities
