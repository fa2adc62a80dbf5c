"""Frames a face so that the eyes are level and always at the same two points."""

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.vision.geometry import Detection, similarity, warped
from famgui.vision.models import FaceModels

EYES = np.array([[0.41, 0.44], [0.59, 0.44]])  # in the frame, which leaves room for hair
FACE_SHARE = 0.43  # of the frame that a face then about fills
REFINEMENTS = 3  # each turns the face more nearly upright, where the eyes are found best
MOST_TURNED = 0.35  # how far the nose may lie from the middle between the eyes, in eye distances


def eyes_aligned(models: FaceModels, pixels: np.ndarray, box: Box, side: int) -> np.ndarray | None:
    """(side, side, 3) from a whole picture and a box in its fractions. None for a face that looks away."""
    height, width = pixels.shape[:2]
    face = Detection.assumed(Box(box.left * width, box.top * height, box.width * width, box.height * height))
    for _round in range(REFINEMENTS):
        face = models.refine(pixels, face) or face
    left, right, nose = face.landmarks[:3] @ (1, 1j)
    if left == right or abs(((nose - left) / (right - left)).real - 0.5) > MOST_TURNED:
        return None
    matrix = similarity(face.landmarks[:2], EYES * side)
    frame = warped(pixels, matrix, side)
    inside = cv2.warpAffine(np.ones((height, width), np.uint8), matrix, (side, side), flags=cv2.INTER_NEAREST)
    return np.where(inside[..., None], frame, _backdrop(frame))


def _backdrop(frame: np.ndarray) -> np.ndarray:
    """A dim blur of the frame's colours, for where the picture ends before the frame does."""
    blurred = cv2.GaussianBlur(cv2.resize(frame, (24, 24), interpolation=cv2.INTER_AREA), (0, 0), 3)
    return cv2.resize(blurred, frame.shape[:2], interpolation=cv2.INTER_CUBIC) // 2
