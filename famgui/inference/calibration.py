"""The fitted constants of identity, for each kind of models."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from famgui.assets import RESOURCES
from famgui.domain.evidence import FaceTable
from famgui.domain.people import ModelKind
from famgui.inference.arrays import CHUNK, unit

# The cost of a shared photo by how `plainly_alike` the two faces are. Of 5,581 pairs of relatives in one
# photo, 1 in 60 passes 0 and 1 in 2,800 passes 0.4.
REPEAT_DEGREES, REPEAT_COSTS = np.array([0, 0.24, 0.5, 0.8]), (30.0, 9.0, 3.0, 0.5)


@dataclass(frozen=True)
class Calibration:
    """resources/training/family_model.py fits these. A spread is a standard deviation."""

    # Cosines between `personal_embeddings`
    typical_share: float  # how much of what is typical is taken out; the rest tells a little of who it is
    same: float  # two faces of the best quality, of one person at one age
    poorest: float  # the `clarity` of a face of quality 0; that of the best is 1
    same_spread: float  # between two large groups of one person
    same_noise: float  # what two single faces add to that
    ageing: float  # the squared gap in maturity at which two faces of one person are half as alike
    usual_tightness: float  # the weight, in occasions, of the prior that a group is as tight as usual
    poor_likeness: float  # how often one person's faces are no more alike than relatives'
    kin: float  # two relatives, as a share of `same`
    kin_spread: float
    kin_tails: float  # degrees of freedom: a few relatives are very alike
    mate_cosine: float  # a face and the most similar other face in its photo
    mate_weight: float  # how far an excess over that raises the cosine expected of relatives
    library_weight: float  # how far the whole library's excess is the prior for one person's
    closest: float  # the cosine that 1 in 50 pairs of faces in one photo exceed
    stranger_spread: float  # two single faces
    stranger_mean: float  # in units of that spread
    lasting_chance: float  # the share of that variance which is due to the people, and so never averages out
    look_alikes: float  # the share of strangers who look like relatives

    # Cosines between people's mean embeddings, as if from faces of the best quality
    parent: float  # a parent and a child
    parent_spread: float
    sibling: float
    unrelated: float  # two people of one circle who are not kin, measured on partners
    unrelated_spread: float

    # Who else a face may be
    kin_odds: float  # that a group is some other relative rather than this one
    unseen_kin: float  # the share of unknown faces that are relatives
    novelty: float  # the weight of the odds that it is someone new
    recurring: float  # the weight of each other recurring group

    # Age, on the scale of `maturity`, and gender
    age_error: float  # of a person's apparent age, however many faces they have
    maturity_spread: float  # within one person's undated photos
    any_maturity: float  # between people
    wrong_date: float  # the share of photos whose date says nothing
    wrong_age: float
    gender_trust: float
    wrong_gender: float

    # Who is with whom
    outlier_allowance: float  # the cost of shared photos that is forgiven for each face of the smaller group
    meeting_shape: float  # of the gamma distribution of how often two people pose together
    company_weight: float
    solitude_prior: float  # occasions that count as much as the library's usual rate of being alone
    solitude_limit: float  # the most that a difference in that rate can cost

    # Decisions
    min_confidence: float  # in a face, for it to be assigned
    min_merge_odds: float
    poor_caution: float  # what two groups of poor faces need beyond that
    alone_caution: float  # and beyond that again, if one of them never poses with anyone
    split_margin: float  # extra log-odds for a split, since 2-means makes any two halves look unlike

    # The log-odds that a face is rightly assigned, from the model's own, its lead in likeness and its quality
    assigned_bias: float
    assigned_slope: float
    assigned_lead: float
    assigned_quality: float

    # The log-odds that two people who were left apart are one, from the model's own and from `moves.caution`
    apart_bias: float
    apart_slope: float
    apart_caution: float

    @property
    def shows_kinship(self) -> bool:
        """Whether likeness alone can tell a relative from a friend."""
        return self.parent - self.unrelated > self.parent_spread / 2

    def plainly_alike(self, degree: np.ndarray | float) -> np.ndarray | float:
        """The cosine that lies that share of the way from the `closest` relatives to one picture."""
        return self.closest + (1 - self.closest) * degree

    def meeting_cost(self, cosines: np.ndarray) -> np.ndarray:
        """The log-odds against two faces of one frame being one person, for each of those cosines."""
        return np.interp(cosines, self.plainly_alike(REPEAT_DEGREES), REPEAT_COSTS)

    def clarity(self, quality: np.ndarray) -> np.ndarray:
        """(faces,) each one's factor in its expected cosine with another face of the same person."""
        return (self.poorest + (1 - self.poorest) * quality).astype(np.float32)


def calibration_file(models: ModelKind) -> Path:
    return RESOURCES / "inference" / f"identity_{models}.json"


CALIBRATIONS = {
    models: Calibration(**json.loads(calibration_file(models).read_text(encoding="utf-8")))
    for models in ModelKind
}


def traits(faces: FaceTable) -> np.ndarray:
    """(faces, traits) what makes unrelated people's faces alike: age group by gender, and poor quality."""
    male = faces.male[:, None]
    return np.hstack([faces.ages * male, faces.ages * (1 - male), 1 - faces.quality[:, None]])


def typical_faces_file(models: ModelKind) -> Path:
    return RESOURCES / "inference" / f"typical_faces_{models}.npy"


@cache
def typical_faces(models: ModelKind) -> np.ndarray:
    """(traits, size) the embedding that each of the `traits` predicts, fitted on FairFace."""
    return np.load(typical_faces_file(models))


def personal_embeddings(faces: FaceTable) -> np.ndarray:
    """(faces, size) unit embeddings, less most of what is typical of their traits, as of all infants."""
    face_traits, personal = traits(faces), np.empty(faces.embeddings.shape, np.float32)
    share = CALIBRATIONS[faces.models].typical_share
    for start in range(0, len(faces), CHUNK):
        part = slice(start, start + CHUNK)
        typical, seen = unit(face_traits[part] @ typical_faces(faces.models)), faces.embeddings[part]
        personal[part] = unit(seen - share * typical * np.einsum("ij,ij->i", seen, typical)[:, None])
    return personal
