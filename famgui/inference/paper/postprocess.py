"""From clusters to family members (section 2.7)."""

from typing import NamedTuple

import numpy as np

from famgui.inference.continuity import UNGROUPED
from famgui.inference.paper.classifiers import CHILD, ROLES
from famgui.inference.paper.collection import Collection, cluster_count, renumbered
from famgui.inference.paper.stages import NO_ROLE, RoleLabels


class FamilyLabels(NamedTuple):
    labels: np.ndarray  # (faces,): the family member, or UNGROUPED
    roles: np.ndarray  # (faces,): an index into ROLES, or NO_ROLE; one member's faces agree


def post_process(collection: Collection, labels: np.ndarray, roles: RoleLabels) -> FamilyLabels:
    split = _split_by_role(collection, labels, roles)
    return FamilyLabels(renumbered(_merge_adults(collection, split)), split.roles)


def _split_by_role(collection: Collection, labels: np.ndarray, roles: RoleLabels) -> FamilyLabels:
    """Faces whose role is not their cluster's leave it, unless the user put them there."""
    expected = np.append(roles.of_clusters, NO_ROLE)[labels]
    leaving = (roles.of_faces != expected) & (collection.fixed == UNGROUPED) & (labels != UNGROUPED)
    parted = cluster_count(labels) + labels * len(ROLES) + roles.of_faces
    return FamilyLabels(
        renumbered(np.where(leaving, parted, labels)), np.where(leaving, roles.of_faces, expected)
    )


def _merge_adults(collection: Collection, found: FamilyLabels) -> np.ndarray:
    """Clusters with one adult role are one person. If the user keeps several, each joins the closest."""
    labels, embeddings = found.labels.copy(), collection.faces.embeddings
    for label in range(len(collection.known), cluster_count(labels)):
        members = labels == label
        role = found.roles[members][0]
        if role in (CHILD, NO_ROLE):
            continue
        earlier = np.unique(labels[(found.roles == role) & (labels >= 0) & (labels < label)]).tolist()
        likeness = embeddings @ embeddings[members].mean(axis=0)
        hosts = {
            host: likeness[labels == host].mean()
            for host in earlier
            if not collection.same_photo[np.ix_(members, labels == host)].any()
            and not (host < len(collection.known) and collection.barred[members, host].any())
        }
        labels[members] = max(hosts, key=hosts.__getitem__, default=label)
    return labels
