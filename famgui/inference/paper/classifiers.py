"""Role and relationship classifiers (sections 2.2 and 2.3), and the file that holds their weights."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from famgui.assets import RESOURCES
from famgui.domain.evidence import FaceTable
from famgui.domain.people import ModelKind
from famgui.domain.roles import Role
from famgui.inference.ages import apparent_age
from famgui.inference.paper.svm import Classifier

ROLES = (Role.CHILD, Role.FATHER, Role.MOTHER, Role.GRANDFATHER, Role.GRANDMOTHER)
CHILD, FATHER, MOTHER, GRANDFATHER, GRANDMOTHER = range(len(ROLES))
IMPOSSIBLE = -1

# The paper's histograms of age, age deviation and gender.
BIN_COUNTS = np.array([12, 10, 2])
BIN_WIDTHS = np.array([5, 2, 0.5])
BIN_STARTS = BIN_COUNTS.cumsum() - BIN_COUNTS


def _relationships() -> np.ndarray:
    """The class of each ordered pair of roles. No adult role pairs with itself; both couples are alike."""
    alike = {(GRANDFATHER, GRANDMOTHER): (FATHER, MOTHER), (GRANDMOTHER, GRANDFATHER): (MOTHER, FATHER)}
    table = np.full((len(ROLES), len(ROLES)), IMPOSSIBLE)
    for first, second in product(range(len(ROLES)), repeat=2):
        if first != second or first == CHILD:
            table[first, second] = (
                table[alike[first, second]] if (first, second) in alike else table.max() + 1
            )
    return table


RELATIONSHIPS = _relationships()


def histogram_bins(faces: FaceTable) -> np.ndarray:
    """(faces, 3): where each face's age, age deviation and gender fall in the joined histograms."""
    age, variance = apparent_age(faces.ages)
    values = np.column_stack([age, np.sqrt(variance), faces.male])
    return BIN_STARTS + np.minimum(values // BIN_WIDTHS, BIN_COUNTS - 1).astype(int)


def role_features(faces: FaceTable, histograms: np.ndarray) -> np.ndarray:
    """(faces, 15): P(age | role), P(age deviation | role) and P(gender | role) for the five roles."""
    return histograms[histogram_bins(faces)].reshape(len(faces), len(BIN_COUNTS) * len(ROLES))


def relationship_features(faces: FaceTable, pairs: np.ndarray) -> np.ndarray:
    """(pairs, 6): height difference, distance, size ratio, age difference and both genders.

    `pairs` are (pairs, 2) rows of faces that share a photo.
    """
    first, second = pairs.T
    boxes = faces.boxes * np.where([True, False, True, False], faces.aspects[:, None], 1)
    sizes = np.sqrt(boxes[:, 2] * boxes[:, 3]).clip(1e-4)
    photo = np.unique(faces.photos, return_inverse=True)[1]
    usual_size = np.bincount(photo, sizes)[photo] / np.bincount(photo)[photo]
    centres = (boxes[:, :2] + boxes[:, 2:] / 2) / usual_size[:, None]
    offsets = centres[first] - centres[second]
    ages = apparent_age(faces.ages)[0]
    return np.column_stack(
        [
            offsets[:, 1],
            np.linalg.norm(offsets, axis=1),
            np.log(sizes[first] / sizes[second]),
            ages[first] - ages[second],
            faces.male[first],
            faces.male[second],
        ]
    )


@dataclass(frozen=True, eq=False)
class Trained:
    """What resources/training/paper_classifiers.py learns for one kind of face models."""

    histograms: np.ndarray  # (bins, roles)
    role: Classifier
    relationship: Classifier
    outsiders: np.ndarray  # (outsiders, embedding): faces from outside any family, where the paper uses LFW
    outsider_roles: np.ndarray  # (outsiders, roles) probabilities

    def role_probabilities(self, faces: FaceTable) -> np.ndarray:
        """(faces, roles)."""
        return self.role.probabilities(role_features(faces, self.histograms))

    def relationship_probabilities(self, faces: FaceTable, pairs: np.ndarray) -> np.ndarray:
        """(pairs, role of the first, role of the second); zero where the pair of roles is impossible."""
        probabilities = self.relationship.probabilities(relationship_features(faces, pairs))
        return np.where(RELATIONSHIPS == IMPOSSIBLE, 0, probabilities[:, RELATIONSHIPS])


def weights_path(models: ModelKind) -> Path:
    return RESOURCES / "paper" / f"{models}.npz"


@cache
def load_trained(models: ModelKind) -> Trained:
    with np.load(weights_path(models)) as stored:
        return Trained(
            stored["histograms"],
            Classifier(stored["role_weights"], stored["role_bias"]),
            Classifier(stored["relationship_weights"], stored["relationship_bias"]),
            stored["outsiders"].astype(np.float32),
            stored["outsider_roles"],
        )
