"""The built-in models, which need no download: a cascade, FPLBP, and a network that imitates SFace."""

import numpy as np

from famgui.domain.people import ModelKind
from famgui.vision.cascade import Cascade
from famgui.vision.geometry import Detection, aligned
from famgui.vision.head import TRAITS, Perceptron, age_and_gender
from famgui.vision.models import Description
from famgui.vision.texture import TEXTURE_SIDE, texture

# Quality 0 and 1. On FairFace a longer embedding is nearer to SFace's (correlation 0.76), and one from
# a face under 40 pixels is further.
LENGTHS = (3.5, 8.0)
SIZES = (0, 40)


def both_ways(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """The features of a face and of its mirror image."""
    face = aligned(pixels, landmarks, TEXTURE_SIDE)
    return np.array([texture(face), texture(np.ascontiguousarray(face[:, ::-1]))])


class BuiltinModels(Cascade):
    kind = ModelKind.BUILTIN

    def __init__(self) -> None:
        super().__init__()
        self._head = Perceptron("builtin_head")

    def describe(self, pixels: np.ndarray, face: Detection) -> Description:
        outputs = self._head(both_ways(pixels, face.landmarks)).mean(0)
        ages, male = age_and_gender(outputs)
        embedding = outputs[TRAITS:]
        length = np.linalg.norm(embedding)
        quality = np.interp(length, LENGTHS, (0, 1)) * np.interp(face.size, SIZES, (0, 1))
        return Description(embedding / length, ages, float(male), float(quality))
