"""One photo collection as the method sees it: its faces, their pairs, and the user's corrections.

A clustering is (faces,) labels. The people whom the user has corrected hold the first
labels, in every clustering. UNGROUPED is -1, so it picks the last column of an array with one column more.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.inference.anchors import corrected_people, pinned_faces, without_refused
from famgui.inference.arrays import dense
from famgui.inference.continuity import UNGROUPED
from famgui.inference.features import FaceFeatures
from famgui.inference.paper.classifiers import Trained, load_trained


@dataclass(frozen=True, eq=False)
class Collection:
    faces: FaceTable
    constraints: Constraints
    anchors: np.ndarray  # (faces,): the person that each must stay with, or NOBODY
    previous: np.ndarray  # (faces,): the person in the last run, unless the user has denied it

    @classmethod
    def of(cls, faces: FaceTable, constraints: Constraints, previous: np.ndarray) -> "Collection":
        """A corrected person without a confirmed face is pinned by their most typical one."""
        features = FaceFeatures(faces, constraints)
        previous = without_refused(features, previous)
        return cls(
            faces, constraints, pinned_faces(features, previous, corrected_people(constraints)), previous
        )

    @property
    def trained(self) -> Trained:
        return load_trained(self.faces.models)

    @cached_property
    def known(self) -> list[int]:
        """The people who hold the first labels."""
        return np.unique(self.anchors[self.anchors != NOBODY]).tolist()

    @cached_property
    def fixed(self) -> np.ndarray:
        """(faces,): the label that each must have, or UNGROUPED where it is free."""
        return np.where(self.anchors == NOBODY, UNGROUPED, np.searchsorted(self.known, self.anchors))

    @cached_property
    def last_labels(self) -> np.ndarray:
        """The last run's clustering, with the user's corrections."""
        persons = np.where(self.anchors == NOBODY, self.previous, self.anchors)
        others = len(self.known) + dense(persons)
        labels = np.where(np.isin(persons, self.known), np.searchsorted(self.known, persons), others)
        return renumbered(np.where(persons == NOBODY, UNGROUPED, labels))

    @cached_property
    def barred(self) -> np.ndarray:
        """(faces, known people): who a face cannot be."""
        barred = np.zeros((len(self.faces), len(self.known)), bool)
        for label, person in enumerate(self.known):
            denied = [face for face, other in self.constraints.not_person if other == person]
            barred[:, label] = np.where(
                self.anchors == NOBODY, np.isin(self.faces.ids, denied), self.anchors != person
            )
        return barred

    @cached_property
    def same_photo(self) -> np.ndarray:
        """(faces, faces), false on the diagonal."""
        return (self.faces.photos[:, None] == self.faces.photos) & ~np.eye(len(self.faces), dtype=bool)

    @cached_property
    def role_probabilities(self) -> np.ndarray:
        return self.trained.role_probabilities(self.faces)

    def constrained(self, probabilities: np.ndarray) -> np.ndarray:
        """(faces, clusters) probabilities, with the corrections written over them."""
        result = probabilities.copy()
        result[:, : len(self.known)][self.barred] = 0
        pinned = self.fixed != UNGROUPED
        result[pinned] = self.fixed[pinned, None] == np.arange(result.shape[1])
        return result


def renumbered(labels: np.ndarray) -> np.ndarray:
    """The same clusters in the same order, without the labels that fell empty."""
    return np.where(labels == UNGROUPED, UNGROUPED, np.searchsorted(np.unique(labels[labels >= 0]), labels))


def cluster_count(labels: np.ndarray) -> int:
    return int(labels.max(initial=UNGROUPED)) + 1
