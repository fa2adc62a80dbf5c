"""What the analyser needs from a set of face models."""

from typing import NamedTuple, Protocol

import numpy as np

from famgui.domain.people import ModelKind
from famgui.vision.geometry import Detection

TILE = (480, 640)  # the most that a detector is shown at once, this way round or the other


class FaceTraits(NamedTuple):
    """The fields of the same names in AnalysedFace."""

    embedding: np.ndarray  # (EMBEDDING_SIZE,)
    ages: np.ndarray  # (age groups,)
    male: float
    quality: float


class FaceModels(Protocol):
    """`pixels` are 8-bit RGB, (height, width, 3), and positions are in them."""

    kind: ModelKind
    smallest_face: int  # `detect` begins to miss faces of this size

    def detect(self, pixels: np.ndarray) -> list[Detection]:
        """Whatever may be a face."""

    def refine(self, pixels: np.ndarray, candidate: Detection) -> Detection | None:
        """One candidate in a close-up, which gives a truer score and finer landmarks."""

    def embed(self, pixels: np.ndarray, face: Detection) -> FaceTraits: ...
