"""The six potentials of the paper's equation 1. A probability p costs -log p."""

import numpy as np

from famgui.inference.paper.classifiers import IMPOSSIBLE, RELATIONSHIPS, ROLES
from famgui.inference.paper.collection import Collection
from famgui.inference.paper.identities import MEMBER
from famgui.inference.paper.trws import FORBIDDEN

ALPHA = 100.0  # the paper's price for a face whose role is not its cluster's
MIN_PROBABILITY = 1e-6


def _cost(probabilities: np.ndarray) -> np.ndarray:
    return -np.log(np.maximum(probabilities, MIN_PROBABILITY))


def identity_energy(collection: Collection, probabilities: np.ndarray) -> np.ndarray:
    """E_id, (faces, clusters + 1). The last label is nobody, whose probability is MEMBER."""
    energy = _cost(np.column_stack([probabilities, np.full(len(probabilities), MEMBER)]))
    energy[:, : len(collection.known)][collection.barred] = FORBIDDEN
    return energy


def role_energy(collection: Collection) -> np.ndarray:
    """E_role, (faces, roles)."""
    return _cost(collection.role_probabilities)


def similarity_energy(collection: Collection, same_person_odds: np.ndarray) -> np.ndarray:
    """E_sim, (faces, faces): the extra cost of one identity over two, -log p + log(1 - p)."""
    return np.where(collection.same_photo, 0, -same_person_odds)


def uniqueness_energy(collection: Collection) -> np.ndarray:
    """E_unique, (faces, faces): the cost of giving two faces of one photo the same identity."""
    return FORBIDDEN * collection.same_photo


def relationship_energy(collection: Collection, pairs: np.ndarray) -> np.ndarray:
    """E_rel, (pairs, roles, roles), for faces of one photo. Only children may be there twice."""
    probabilities = collection.trained.relationship_probabilities(collection.faces, pairs)
    return np.where(RELATIONSHIPS == IMPOSSIBLE, FORBIDDEN, _cost(probabilities))


def consistency_energy() -> np.ndarray:
    """E_con in the form of equation 3, E_cluster: (role of a face, role of its cluster)."""
    return ALPHA * (1 - np.eye(len(ROLES)))
