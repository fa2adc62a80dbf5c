"""What the paper compares its method with (sections 3.2 to 3.4)."""

import numpy as np

from famgui.inference.paper import energy
from famgui.inference.paper.classifiers import ROLES
from famgui.inference.paper.collection import Collection, cluster_count, renumbered
from famgui.inference.paper.identities import initial_clusters, most_likely
from famgui.inference.paper.method import iterate_identities, joint_inference
from famgui.inference.paper.postprocess import FamilyLabels, post_process
from famgui.inference.paper.stages import RoleLabels
from famgui.inference.paper.trws import TableTerms, minimise
from famgui.inference.paper.verification import FACE


def identity_classifier(collection: Collection) -> np.ndarray:
    """Each face's likeliest exemplar cluster."""
    return renumbered(most_likely(initial_clusters(collection)))


def identity_only(collection: Collection) -> np.ndarray:
    """The iterated first stage, with pairs verified by face alone."""
    return iterate_identities(collection, initial_clusters(collection), cues=(FACE,))[0]


def role_classifier(collection: Collection) -> np.ndarray:
    """Each face's likeliest role."""
    return collection.role_probabilities.argmax(axis=1)


def role_and_relationship(collection: Collection) -> np.ndarray:
    """Each face's role, from its own photo alone."""
    pairs = np.argwhere(np.triu(collection.same_photo))
    terms = TableTerms(pairs, energy.relationship_energy(collection, pairs))
    return minimise(energy.role_energy(collection), terms).labels


def no_inference(collection: Collection) -> FamilyLabels:
    """Both classifiers on each face alone, then post-processing."""
    labels, roles = identity_classifier(collection), role_classifier(collection)
    votes = (labels == np.arange(cluster_count(labels))[:, None]) @ np.eye(len(ROLES))[roles]
    return post_process(collection, labels, RoleLabels(roles, votes.argmax(axis=1)))


def single_round(collection: Collection) -> FamilyLabels:
    return joint_inference(collection, initial_clusters(collection), rounds=1)[0]
