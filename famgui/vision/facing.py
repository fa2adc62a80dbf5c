"""How squarely a face looks into the camera."""

import numpy as np

from famgui.domain.box import Box
from famgui.vision.geometry import Detection
from famgui.vision.models import FaceModels

HALF_TURNED = (
    0.3  # how far the nose lies from the middle between the eyes, in eye distances, for a score of 0.5
)


def facing(models: FaceModels, pixels: np.ndarray, box: Box) -> float:
    """From 0 to 1, for the face in that box of the pixels. What hardly looks like a face scores low."""
    face = models.refine(pixels, Detection.assumed(box))
    if face is None:
        return 0.0
    left, right, nose = face.landmarks[:3] @ (1, 1j)
    if left == right:
        return 0.0
    turned = ((nose - left) / (right - left)).real - 0.5
    return float(face.score / (1 + (turned / HALF_TURNED) ** 2))
