"""How alike the embeddings of one person, of relatives and of strangers are, for each kind of models."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from famgui.assets import RESOURCES
from famgui.domain.evidence import FaceTable
from famgui.domain.people import ModelKind
from famgui.inference.arrays import CHUNK, unit

# How much of what is typical is taken out. The rest of it tells a little about who someone is.
TYPICAL_SHARE = 0.7


@dataclass(frozen=True)
class Calibration:
    """Means and standard deviations of cosines between `personal_embeddings`.

    Measured and then adjusted on the even-numbered family and growing-up albums; see docs/inference.md.
    """

    same: float  # two faces of the best quality, of one person at one age
    poorest: float  # what is left of a face's share in that at quality 0
    same_spread: float  # between two large groups of one person
    same_noise: float  # what two single faces add to that
    kin: float  # two relatives, as a share of `same`
    kin_spread: float
    mate_cosine: float  # a face and the most similar other face in its photo
    closest: float  # which 1 in 50 of those pass
    stranger_spread: float  # two single faces
    parent: float  # a parent and a child, with faces of the best quality
    parent_spread: float
    sibling: float  # the same for two siblings
    unrelated: float  # the same for two people of one circle who are not kin
    unrelated_spread: float
    age_error: float  # of a person's apparent age on the scale of `maturity`, however many faces they have
    min_confidence: float  # in a face, for it to be assigned
    min_merge_odds: float  # a wrong merge costs more than a split, so near ties are left for review
    min_role_confidence: float

    @property
    def shows_kinship(self) -> bool:
        """Whether likeness alone can tell a relative from a friend."""
        return self.parent - self.unrelated > self.parent_spread

    def plainly_alike(self, degree: np.ndarray | float) -> np.ndarray | float:
        """The cosine that lies that share of the way from the `closest` relatives to one picture."""
        return self.closest + (1 - self.closest) * degree

    def clarity(self, quality: np.ndarray) -> np.ndarray:
        """A face's factor in its expected cosine with another face of the same person."""
        return (self.poorest + (1 - self.poorest) * quality).astype(np.float32)


CALIBRATIONS = {
    ModelKind.FULL: Calibration(
        same=0.72,
        poorest=0.41,
        same_spread=0.04,
        same_noise=0.1,
        kin=0.275,
        kin_spread=0.065,
        mate_cosine=0.2,
        closest=0.5,
        stranger_spread=0.105,
        parent=0.22,
        parent_spread=0.1,
        sibling=0.33,
        unrelated=0.08,
        unrelated_spread=0.075,
        age_error=0.13,
        min_confidence=0.5,
        min_merge_odds=0.0,
        min_role_confidence=0.25,
    ),
    ModelKind.BUILTIN: Calibration(
        same=0.7,
        poorest=0.6,
        same_spread=0.06,
        same_noise=0.13,
        kin=0.5,
        kin_spread=0.08,
        mate_cosine=0.36,
        closest=0.71,
        stranger_spread=0.15,
        parent=0.39,
        parent_spread=0.13,
        sibling=0.5,
        unrelated=0.3,
        unrelated_spread=0.13,
        age_error=0.2,
        min_confidence=0.8,
        min_merge_odds=1.3,
        min_role_confidence=0.7,
    ),
}


def traits(faces: FaceTable) -> np.ndarray:
    """What makes the faces of unrelated people alike: age group by gender, and poor quality."""
    male = faces.male[:, None]
    return np.hstack([faces.ages * male, faces.ages * (1 - male), 1 - faces.quality[:, None]])


def typical_faces_file(models: ModelKind) -> Path:
    return RESOURCES / "inference" / f"typical_faces_{models}.npy"


@cache
def typical_faces(models: ModelKind) -> np.ndarray:
    """The embedding that each of the `traits` predicts, fitted on FairFace."""
    return np.load(typical_faces_file(models))


def personal_embeddings(faces: FaceTable) -> np.ndarray:
    """Unit embeddings with little left of what is typical of their traits, such as all infants share."""
    known, personal = traits(faces), np.empty(faces.embeddings.shape, np.float32)
    for start in range(0, len(faces), CHUNK):
        part = slice(start, start + CHUNK)
        typical, seen = unit(known[part] @ typical_faces(faces.models)), faces.embeddings[part]
        personal[part] = unit(seen - TYPICAL_SHARE * typical * np.einsum("ij,ij->i", seen, typical)[:, None])
    return personal
