"""From a picture to its described faces."""

from collections.abc import Sequence
from pathlib import Path

import cv2

from famgui.domain.box import Box
from famgui.domain.picture import UNSEEN_QUALITY, AnalysedFace, Picture
from famgui.vision.canvas import Canvas, longest
from famgui.vision.clothing import clothing
from famgui.vision.geometry import Detection
from famgui.vision.given import join
from famgui.vision.models import FaceModels
from famgui.vision.search import LEAST_DETAIL, find_faces
from famgui.vision.upright import find_upright

DESCRIBED_SIZE = 100  # pixels of face that fill an aligned crop
CLOTHED_SIZE = 12  # and that give the torso a few more than its patch has


class FaceAnalyser:
    """Uses one thread, and must not be shared between threads."""

    def __init__(self, models: FaceModels) -> None:
        self.models = models
        self.kind = models.kind

    def analyse(
        self, picture: Picture, boxes: Sequence[Box] = (), may_lie_sideways: bool = False
    ) -> tuple[int, list[AnalysedFace]]:
        """The clockwise quarter turns that make the picture upright, and the faces of the turned picture.

        The first faces describe `boxes`, in order and with those boxes; a picture with boxes is not turned.
        """
        canvas = Canvas(picture)
        if may_lie_sideways and not boxes:
            turns, canvas, found = find_upright(self.models, canvas)
        else:
            turns, found = 0, find_faces(self.models, canvas)
        given, others = join(self.models, canvas, [canvas.from_fractions(box) for box in boxes], found)
        faces = given + others
        canvas.decode_to(max((LEAST_DETAIL / face.size for face in faces), default=0))
        shown = [*boxes, *(canvas.to_fractions(face.box) for face in others)]
        return turns, [
            self.describe(canvas, face, box, faces) for face, box in zip(faces, shown, strict=True)
        ]

    def describe(self, canvas: Canvas, face: Detection, box: Box, company: list[Detection]) -> AnalysedFace:
        embedding, ages, male, quality = self.models.describe(*canvas.around(face, DESCRIBED_SIZE))
        pixels, there = canvas.around(face, CLOTHED_SIZE)
        others = [other.scaled(longest(pixels)).box for other in company if other is not face]
        quality = quality if face.score else min(quality, UNSEEN_QUALITY)
        return AnalysedFace(box, embedding, ages, male, quality, clothing(pixels, there.box, others))


def load_analyser(folder: Path | None) -> FaceAnalyser:
    """With the full models in a folder that `obtain_models` gave, or else with the built-in ones."""
    cv2.setNumThreads(1)
    if folder is None:
        from famgui.vision.builtin import BuiltinModels  # door: needs no OpenVINO

        return FaceAnalyser(BuiltinModels())
    from famgui.vision.full import FullModels  # door: loads OpenVINO

    return FaceAnalyser(FullModels(folder))
