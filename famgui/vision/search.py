"""Finds the faces of a picture at whatever sizes they have, looking closer only where it pays."""

import numpy as np

from famgui.domain.picture import Picture
from famgui.vision.geometry import Detection, distinct, shrunk
from famgui.vision.models import FaceModels

FIRST_LOOK = 640 * 480  # pixels
DECODED_SIDE = 960
ACCEPTED_SCORE = 0.75


def longest(pixels: np.ndarray) -> int:
    return max(pixels.shape[:2])


def _scan(models: FaceModels, pixels: np.ndarray, area: float) -> list[Detection]:
    height, width = pixels.shape[:2]
    scale = min(1.0, (area / (width * height)) ** 0.5)
    small = shrunk(pixels, (max(1, round(width * scale)), max(1, round(height * scale))))
    return [face.scaled(1 / longest(small)) for face in models.detect(small)]


def confirmed(models: FaceModels, pixels: np.ndarray, candidate: Detection) -> Detection | None:
    face = models.confirm(pixels, candidate.scaled(longest(pixels)))
    return face.scaled(1 / longest(pixels)) if face else None


def find_faces(models: FaceModels, picture: Picture) -> list[Detection]:
    pixels = picture.pixels(DECODED_SIDE)
    candidates = distinct(_scan(models, pixels, FIRST_LOOK) + _scan(models, pixels, FIRST_LOOK / 16))
    faces = (confirmed(models, pixels, candidate) for candidate in candidates)
    return distinct(face for face in faces if face and face.score >= ACCEPTED_SCORE)
