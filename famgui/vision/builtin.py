"""The built-in models, which need no download: a cascade, FPLBP, and a network that imitates SFace."""

import numpy as np

from famgui.domain.people import ModelKind
from famgui.vision.cascade import Cascade
from famgui.vision.geometry import Detection, aligned
from famgui.vision.head import TRAITS, Perceptron, age_and_gender
from famgui.vision.models import Description
from famgui.vision.texture import TEXTURE_SIDE, texture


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
        descriptor = outputs[TRAITS:]
        return Description(descriptor / np.linalg.norm(descriptor), ages, float(male), face.score)
