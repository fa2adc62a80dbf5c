"""Matches boxes that were imported, drawn or found by other models with the faces that these models see."""

from collections.abc import Sequence

from famgui.domain.box import Box
from famgui.vision.geometry import Detection, part_of, same_face
from famgui.vision.models import FaceModels
from famgui.vision.pyramid import Pyramid
from famgui.vision.search import DOUBTFUL_SCORE, LEAST_DETAIL, close_up

# People draw around the face, around the head, or well inside the face.
FRAMINGS = ((0.0, 0.0, 1.0, 1.0), (0.2, 0.2, 0.6, 0.6), (-0.2, -0.25, 1.4, 1.5))


def match_boxes(
    models: FaceModels, pyramid: Pyramid, boxes: Sequence[Box], found: list[Detection]
) -> tuple[list[Detection], list[Detection]]:
    """A face for each box, in order, and the found faces that belong to no box."""
    pairs = [(number, face) for number, box in enumerate(boxes) for face in found if same_face(box, face.box)]
    faces: dict[int, Detection] = {}
    for number, face in sorted(pairs, key=lambda pair: -boxes[pair[0]].overlap(pair[1].box)):
        if number not in faces and face not in faces.values():
            faces[number] = face
    others = [face for face in found if face not in faces.values()]
    for number, box in enumerate(boxes):
        if number not in faces:
            faces[number] = _look_inside(models, pyramid, box)
    return [faces[number] for number in range(len(boxes))], others


def _look_inside(models: FaceModels, pyramid: Pyramid, box: Box) -> Detection:
    pixel = 1 / max(pyramid.size)
    box = box._replace(width=max(box.width, pixel), height=max(box.height, pixel))
    as_drawn = Detection.assumed(box)
    pyramid.decode_to(LEAST_DETAIL / as_drawn.size)
    tries = (Detection.assumed(part_of(box, part), DOUBTFUL_SCORE) for part in FRAMINGS)
    seen = (close_up(models, pyramid, candidate) for candidate in tries)
    inside = (face for face in seen if face and face.score >= DOUBTFUL_SCORE and same_face(face.box, box))
    return max(inside, key=lambda face: face.score, default=as_drawn)
