"""Faces that lie on their side or upside down in an upright picture, which the first search passes over."""

from collections.abc import Sequence

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.domain.picture import AnalysedFace
from famgui.vision.analyser import FaceAnalyser
from famgui.vision.geometry import Detection, distinct, same_face
from famgui.vision.models import FaceModels
from famgui.vision.pyramid import Pyramid, longest
from famgui.vision.search import CLEAR_SCORE, CLOSE_UP_SIZE, LEAST_DETAIL
from famgui.vision.upright import quarter_turns

# In the turned thumbnail. On half of WIDER FACE's family and crowd pictures, every lying face that a close-up
# bore out scored over 0.7 here.
LEAST_SCORE = 0.65


def lying_candidates(models: FaceModels, thumbnail: np.ndarray, known: Sequence[Box]) -> list[Detection]:
    """In units of the longest side. `known` are the faces found so far, in fractions of the picture."""
    extent = np.array(thumbnail.shape[1::-1] * 2) / longest(thumbnail)
    taken, found = [Box(*(box * extent).tolist()) for box in known], []
    for turns in (1, 2, 3):
        turned = cv2.rotate(thumbnail, turns - 1)
        back = quarter_turns(-turns, turned.shape) / longest(thumbnail)
        found += [face.moved(back) for face in models.detect(turned) if face.score >= LEAST_SCORE]
    return [face for face in found if not any(same_face(face.box, box) for box in taken)]


def lying_faces(
    analyser: FaceAnalyser, pyramid: Pyramid, candidates: list[Detection], known: Sequence[Box]
) -> list[AnalysedFace]:
    """Those of the candidates that a close-up in the original clearly bears out."""
    pyramid.decode_to(max(LEAST_DETAIL / face.size for face in candidates))
    all_faces, clear = [Detection.assumed(pyramid.from_fractions(box)) for box in known], []
    for candidate in candidates:
        pixels, there = pyramid.around(candidate, CLOSE_UP_SIZE)
        if (face := analyser.models.refine(pixels, there)) and face.score >= CLEAR_SCORE:
            clear.append(face.scaled(1 / longest(pixels)))
    new = [face for face in distinct(clear) if not any(same_face(face.box, old.box) for old in all_faces)]
    return [
        analyser.analyse_face(pyramid, face, pyramid.to_fractions(face.box), all_faces + new) for face in new
    ]
