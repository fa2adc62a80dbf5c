"""The built-in models, which need no download: a cascade, FPLBP, and a network that imitates SFace."""

import numpy as np

from famgui.domain.people import ModelKind
from famgui.vision.cascade import Cascade
from famgui.vision.geometry import Detection, aligned
from famgui.vision.head import AGE_AND_GENDER, Perceptron, age_and_gender
from famgui.vision.models import FaceTraits
from famgui.vision.texture import TEXTURE_SIDE, texture

# Quality 0 and 1. On FairFace a longer embedding is nearer to SFace's (correlation 0.76), and one from
# a face under 40 pixels is further.
QUALITY_LENGTHS = (3.5, 8.0)
QUALITY_SIZES = (0, 40)


def mirrored_features(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """The features of a face and of its mirror image, (2, features)."""
    face = aligned(pixels, landmarks, TEXTURE_SIDE)
    return np.array([texture(face), texture(np.ascontiguousarray(face[:, ::-1]))])


class BuiltinModels(Cascade):
    kind = ModelKind.BUILTIN

    def __init__(self) -> None:
        super().__init__()
        self._head = Perceptron("builtin_head")

    def embed(self, pixels: np.ndarray, face: Detection) -> FaceTraits:
        outputs = self._head(mirrored_features(pixels, face.landmarks)).mean(0)
        ages, male = age_and_gender(outputs)
        embedding = outputs[AGE_AND_GENDER:]
        length = np.linalg.norm(embedding)
        quality = np.interp(length, QUALITY_LENGTHS, (0, 1)) * np.interp(face.size, QUALITY_SIZES, (0, 1))
        return FaceTraits(embedding / length, ages, float(male), float(quality))
