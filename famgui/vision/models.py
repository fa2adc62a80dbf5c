"""What the analyser needs from a set of face models."""

from typing import NamedTuple, Protocol

import numpy as np

from famgui.domain.people import ModelKind
from famgui.vision.geometry import Detection

TILE = (480, 640)  # the most that a detector is shown at once, this way round or the other


class Description(NamedTuple):
    """The fields of the same names in AnalysedFace."""

    embedding: np.ndarray
    ages: np.ndarray
    male: float
    quality: float


class FaceModels(Protocol):
    """Positions are in the pixels that are passed."""

    kind: ModelKind
    edge_of_reach: int  # `detect` begins to miss faces of this size

    def detect(self, pixels: np.ndarray) -> list[Detection]:
        """Whatever may be a face."""

    def confirm(self, pixels: np.ndarray, candidate: Detection) -> Detection | None:
        """A closer look at one candidate."""

    def describe(self, pixels: np.ndarray, face: Detection) -> Description: ...
