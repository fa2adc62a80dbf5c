"""One photo collection as the method sees it: its faces, their pairs, and what the user said.

A clustering is an array with a label for each face. The people whom the user spoke of hold the first
labels, in every clustering. UNGROUPED is -1, so it picks the last column of an array with one column more.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.inference.anchors import held_faces, spoken_of, without_refused
from famgui.inference.arrays import dense
from famgui.inference.continuity import UNGROUPED
from famgui.inference.cues import Cues
from famgui.inference.paper.classifiers import Trained, load_trained


@dataclass(frozen=True, eq=False)
class Collection:
    faces: FaceTable
    said: Constraints
    anchors: np.ndarray  # the person that a face must stay with, or NOBODY
    previous: np.ndarray  # each face's person in the last run, unless the user has denied it

    @classmethod
    def of(cls, faces: FaceTable, said: Constraints, previous: np.ndarray) -> "Collection":
        """Someone whom the user spoke of, but confirmed no face of, is held by their most typical face."""
        cues = Cues(faces, said)
        previous = without_refused(cues, previous)
        return cls(faces, said, held_faces(cues, previous, spoken_of(said)), previous)

    @property
    def trained(self) -> Trained:
        return load_trained(self.faces.models)

    @cached_property
    def known(self) -> list[int]:
        """The people who hold the first labels."""
        return np.unique(self.anchors[self.anchors != NOBODY]).tolist()

    @cached_property
    def fixed(self) -> np.ndarray:
        """The label that a face must have, or UNGROUPED where it is free."""
        return np.where(self.anchors == NOBODY, UNGROUPED, np.searchsorted(self.known, self.anchors))

    @cached_property
    def standing(self) -> np.ndarray:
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
            denied = [face for face, other in self.said.not_person if other == person]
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

    def obeying(self, probabilities: np.ndarray) -> np.ndarray:
        """Probabilities of (face, cluster), with what the user said written over them."""
        obeyed = probabilities.copy()
        obeyed[:, : len(self.known)][self.barred] = 0
        held = self.fixed != UNGROUPED
        obeyed[held] = self.fixed[held, None] == np.arange(obeyed.shape[1])
        return obeyed


def renumbered(labels: np.ndarray) -> np.ndarray:
    """The same clusters in the same order, without the labels that fell empty."""
    return np.where(labels == UNGROUPED, UNGROUPED, np.searchsorted(np.unique(labels[labels >= 0]), labels))


def cluster_count(labels: np.ndarray) -> int:
    return int(labels.max(initial=UNGROUPED)) + 1
