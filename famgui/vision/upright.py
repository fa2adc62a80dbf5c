"""Which way up a scanned print belongs, judged by its faces."""

import cv2
import numpy as np

from famgui.vision.geometry import Detection, distinct, roll_of
from famgui.vision.models import FaceModels
from famgui.vision.pyramid import Pyramid
from famgui.vision.search import CLOSE_UP_SIZE, FAINT_SCORE, find_faces

UPRIGHT_ROLL = np.radians(30)
# A face is evidence by what it scores over the floor. Of WIDER's pictures, nine in ten that are turned have
# no face over the floor, and one in a hundred has a face that would decide alone.
EVIDENCE_FLOOR = 0.85
DECISIVE = 0.05  # evidence from one face that settles which way is up
CLEAR_LEAD = 2  # a turn needs this many times the evidence of the picture as it is
PROBE_SIDE = 256
PROBED_CANDIDATES = 2


def find_upright(models: FaceModels, pyramid: Pyramid) -> tuple[int, Pyramid, list[Detection]]:
    """The clockwise quarter turns that are clearly needed, and the picture and its faces after them."""
    faces = find_faces(models, pyramid)
    as_it_is = _evidence(faces)
    if any(_evidence([face]) >= DECISIVE for face in faces):  # not their sum: an upturned crowd has one too
        return 0, pyramid, faces
    known = faces if as_it_is else []
    support = {turns: _evidence(_probe(models, pyramid, known, turns)) for turns in (1, 2, 3)}
    turns = max(support, key=support.__getitem__)
    if support[turns] > _evidence(faces[:PROBED_CANDIDATES]):
        turned = pyramid.turned(turns)
        turned_faces = find_faces(models, turned)
        if _evidence(turned_faces) > CLEAR_LEAD * as_it_is + DECISIVE:
            return turns, turned, turned_faces
    return 0, pyramid, faces


def _evidence(faces: list[Detection]) -> float:
    """How strongly these faces say that the picture is upright."""
    upright = (face for face in faces if abs(roll_of(face.landmarks)) < UPRIGHT_ROLL)
    return sum(max(0.0, face.score - EVIDENCE_FLOOR) for face in upright)


def _probe(models: FaceModels, pyramid: Pyramid, faces: list[Detection], turns: int) -> list[Detection]:
    """A few faces as they look after the turns. Only their scores and rolls mean anything."""
    if faces:
        candidates = [Detection.assumed(face.box).rotated(-turns) for face in faces[:PROBED_CANDIDATES]]
    else:
        small = cv2.rotate(pyramid.resized(PROBE_SIDE), turns - 1)
        back = quarter_turns(-turns, small.shape) / PROBE_SIDE
        best = distinct(models.detect(small))[:PROBED_CANDIDATES]
        candidates = [face.moved(back) for face in best if face.score >= FAINT_SCORE]
    seen = (models.refine(*pyramid.around(candidate, CLOSE_UP_SIZE)) for candidate in candidates)
    return [face.rotated(turns) for face in seen if face]


def quarter_turns(turns: int, shape: tuple[int, ...]) -> np.ndarray:
    """The (2, 3) transform of a picture of that shape that is turned clockwise."""
    height, width = shape[:2]
    matrices = ([[0, -1, height], [1, 0, 0]], [[-1, 0, width], [0, -1, height]], [[0, 1, 0], [-1, 0, width]])
    return np.array(matrices[turns % 4 - 1])
