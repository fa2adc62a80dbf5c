"""The full models: YuNet finds faces, SFace embeds them, and a head reads age and gender off SFace."""

from pathlib import Path

import numpy as np

from famgui.domain.people import ModelKind
from famgui.domain.picture import EMBEDDING_SIZE
from famgui.vision.download import SFACE, YUNET
from famgui.vision.geometry import Detection, aligned
from famgui.vision.head import Perceptron, age_and_gender
from famgui.vision.models import FaceTraits
from famgui.vision.sface import SFace
from famgui.vision.yunet import YuNet

# SFace's raw embedding is shorter the poorer the face. These lengths are quality 0 and 1.
QUALITY_LENGTHS = (5.6, 13.8)


class FullModels(YuNet):
    kind = ModelKind.FULL

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / YUNET.name)
        self._sface = SFace(folder / SFACE.name)
        self._head = Perceptron("full_head")

    def embed(self, pixels: np.ndarray, face: Detection) -> FaceTraits:
        features = self._sface.features(aligned(pixels, face.landmarks))
        embedding = features[:EMBEDDING_SIZE]
        ages, male = age_and_gender(self._head(features))
        length = np.linalg.norm(embedding)
        return FaceTraits(
            embedding / length, ages, float(male), float(np.interp(length, QUALITY_LENGTHS, (0, 1)))
        )
