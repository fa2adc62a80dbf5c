"""From a picture to its analysed faces."""

from collections.abc import Sequence
from pathlib import Path

import cv2

from famgui.domain.box import Box
from famgui.domain.picture import UNSEEN_QUALITY, AnalysedFace, Picture
from famgui.vision.clothing import clothing
from famgui.vision.geometry import Detection
from famgui.vision.given_boxes import match_boxes
from famgui.vision.models import FaceModels
from famgui.vision.pyramid import Pyramid, longest
from famgui.vision.search import LEAST_DETAIL, find_faces
from famgui.vision.upright import find_upright

EMBEDDED_SIZE = 100  # pixels of face that fill an aligned crop
CLOTHED_SIZE = 12  # pixels of face at which the torso has enough for `clothing.PATCH`


class FaceAnalyser:
    """Uses one thread, and must not be shared between threads."""

    def __init__(self, models: FaceModels) -> None:
        self.models = models
        self.kind = models.kind

    def analyse(
        self, picture: Picture, boxes: Sequence[Box] = (), may_lie_sideways: bool = False
    ) -> tuple[int, list[AnalysedFace]]:
        """The clockwise quarter turns that make the picture upright, and the faces of the turned picture.

        The first faces are those of `boxes`, in order and unchanged. A picture with boxes is not turned.
        """
        pyramid = Pyramid(picture)
        if may_lie_sideways and not boxes:
            turns, pyramid, found = find_upright(self.models, pyramid)
        else:
            turns, found = 0, find_faces(self.models, pyramid)
        given, others = match_boxes(self.models, pyramid, list(map(pyramid.from_fractions, boxes)), found)
        faces = given + others
        pyramid.decode_to(max((LEAST_DETAIL / face.size for face in faces), default=0))
        shown = [*boxes, *(pyramid.to_fractions(face.box) for face in others)]
        return turns, [
            self.analyse_face(pyramid, face, box, faces) for face, box in zip(faces, shown, strict=True)
        ]

    def analyse_face(
        self, pyramid: Pyramid, face: Detection, box: Box, all_faces: list[Detection]
    ) -> AnalysedFace:
        """`box` is the one to store, and `all_faces` are those in the picture."""
        embedding, ages, male, quality = self.models.embed(*pyramid.around(face, EMBEDDED_SIZE))
        pixels, there = pyramid.around(face, CLOTHED_SIZE)
        others = [other.scaled(longest(pixels)).box for other in all_faces if other is not face]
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
