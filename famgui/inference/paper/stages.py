"""The two stages of inference (section 2.5): identities by equation 2, then roles by equation 4."""

from typing import NamedTuple

import numpy as np

from famgui.domain.roles import GENERATION, Tie, TieKind
from famgui.inference.continuity import UNGROUPED
from famgui.inference.paper import energy
from famgui.inference.paper.classifiers import ROLES
from famgui.inference.paper.collection import Collection, cluster_count, renumbered
from famgui.inference.paper.trws import FORBIDDEN, SameLabelTerms, TableTerms, minimise

NO_ROLE = -1
IDENTITY_SWEEPS = 5  # 30 moved no score on the family albums by more than 0.001
GENERATIONS_APART = {TieKind.PARENT: 1, TieKind.PARTNER: 0, TieKind.SIBLING: 0}


class RoleLabels(NamedTuple):
    """Indices into ROLES, or NO_ROLE."""

    of_faces: np.ndarray
    of_clusters: np.ndarray


def infer_identities(collection: Collection, probabilities: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """(faces,) labels, from (faces, clusters) probabilities and (faces, faces) log odds of one person.

    Confirmed faces are fixed, so their pairwise terms are added to the free faces' unary ones.
    """
    sharing = energy.similarity_energy(collection, odds) + energy.uniqueness_energy(collection)
    nobody = probabilities.shape[1]
    labels = collection.fixed.copy()
    free = labels == UNGROUPED
    unary = energy.identity_energy(collection, probabilities)
    unary += sharing @ (labels[:, None] == np.arange(nobody + 1))
    ends = np.column_stack(np.triu_indices(free.sum(), 1))
    weights = sharing[np.ix_(free, free)][tuple(ends.T)].astype(np.float32)
    terms = SameLabelTerms(ends, weights, nobody + 1)
    labels[free] = minimise(unary[free].astype(np.float32), terms, IDENTITY_SWEEPS).labels
    return renumbered(np.where(labels == nobody, UNGROUPED, labels))


def infer_roles(collection: Collection, labels: np.ndarray) -> RoleLabels:
    """The variables are the faces, then the clusters. Faces outside the family take no part."""
    allowed = _allowed_roles(collection, cluster_count(labels))
    family = np.append(allowed.any(axis=1), False)
    rows = np.flatnonzero(family[labels])
    pairs = np.argwhere(np.triu(collection.same_photo & np.outer(family[labels], family[labels])))
    relationships = energy.relationship_energy(collection, pairs)
    # The user may have left two people no way to differ in role: two mothers, say.
    choices = allowed[labels[pairs[:, 0]], :, None] & allowed[labels[pairs[:, 1]], None, :]
    relationships[~(choices & (relationships < FORBIDDEN)).any(axis=(1, 2))] = 0

    unary = np.vstack([energy.role_energy(collection), np.zeros(allowed.shape)])
    unary[rows] += FORBIDDEN * ~allowed[labels[rows]]
    unary[len(labels) :][family[:-1]] += FORBIDDEN * ~allowed[family[:-1]]
    memberships = np.column_stack([rows, len(labels) + labels[rows]])
    tied, tie_tables = _stated_ties(collection, family)
    terms = TableTerms(
        np.vstack([pairs, memberships, len(labels) + tied]),
        np.vstack([relationships, np.tile(energy.consistency_energy(), (len(rows), 1, 1)), tie_tables]),
    )
    of_faces, of_clusters = np.split(minimise(unary, terms).labels, [len(labels)])
    return RoleLabels(
        np.where(family[labels], of_faces, NO_ROLE), np.where(family[:-1], of_clusters, NO_ROLE)
    )


def _allowed_roles(collection: Collection, count: int) -> np.ndarray:
    """(clusters, roles). None is allowed to someone whom the user calls a relative, a friend or nothing."""
    constraints, allowed = collection.constraints, np.ones((count, len(ROLES)), bool)
    for label, person in enumerate(collection.known):
        allowed[label] = [
            constraints.roles[person] == role
            if person in constraints.roles
            else (person, role) not in constraints.not_roles
            for role in ROLES
        ]
    return allowed


def _stated_ties(collection: Collection, family: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Edges between clusters that keep the user's parents, partners and siblings in their generations."""
    label_of = {person: label for label, person in enumerate(collection.known) if family[label]}
    ties: list[Tie] = sorted(
        tie
        for tie in collection.constraints.ties
        if tie.kind in GENERATIONS_APART and tie.first in label_of and tie.second in label_of
    )
    generations = np.array([GENERATION[role] for role in ROLES])
    apart = np.array([GENERATIONS_APART[tie.kind] for tie in ties]).reshape(-1, 1, 1)
    ends = np.array([(label_of[tie.first], label_of[tie.second]) for tie in ties], int).reshape(-1, 2)
    # Dearer than all the evidence, yet finite: four generations do not fit into the paper's three.
    return ends, np.sqrt(FORBIDDEN) * (generations - generations[:, None] != apart)
