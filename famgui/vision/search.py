"""Finds faces from frame-filling to a crowd's: a glance, a scan, and finer scans only where they pay.

Scores were read off WIDER FACE's family, couple, interview and dancing pictures.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from famgui.vision.canvas import LARGEST_DECODE, Canvas, longest
from famgui.vision.geometry import Detection, distinct, same_face
from famgui.vision.models import FaceModels

GLANCE_SIDE = 128  # for faces too large for the scan
GLANCE_FACE = 0.2  # smaller ones are left to the scan
SCAN_AREA = 640 * 480
LEAST_SCALE = 0.14  # a face of 100 pixels stays in the scan's reach,
LARGEST_FIRST_SCAN = 4 * SCAN_AREA  # unless the picture has over 60 megapixels
TILE = 1280  # bounds the memory of a scan
TILE_OVERLAP = 128
# Faces this small in a scan suggest smaller ones that it missed.
EDGE_OF_REACH = 14
CROWD = 3

CLOSE_LOOK = 64  # pixels of face that a close look can use
LEAST_DETAIL = 32  # under this many pixels of face, it pays to decode again
LEAST_FACE = 10  # in pixels of the original
ACCEPTED_SCORE = 0.67
DOUBTFUL_SCORE = 0.55
SURE_SCORE = 0.87  # seen on its side, one face in ten scores more
TURN_MARGIN = 0.03


def find_faces(models: FaceModels, canvas: Canvas) -> list[Detection]:
    """Surest first."""
    full_side, full_area = max(canvas.size), canvas.size[0] * canvas.size[1]
    area = np.clip(LEAST_SCALE**2 * full_area, SCAN_AREA, LARGEST_FIRST_SCAN)
    finest = min(full_side, LARGEST_DECODE)
    side = min(finest, round(full_side * (area / full_area) ** 0.5 / 32) * 32)
    large = [face for face in scan(models, canvas, min(side, GLANCE_SIDE)) if face.size > GLANCE_FACE]
    faces = _accepted(models, canvas, distinct(large + scan(models, canvas, side)))
    while side < finest and sum(face.size * side < EDGE_OF_REACH for face in faces) >= CROWD:
        side = min(2 * side, finest)
        new = [c for c in distinct(scan(models, canvas, side)) if not any(same_face(c.box, f.box) for f in faces)]
        faces = distinct(faces + _accepted(models, canvas, new))
    return faces


def scan(models: FaceModels, canvas: Canvas, side: int) -> list[Detection]:
    """Candidates in the picture at that size. Tiles overlap, so one face may come twice."""
    canvas.decode_to(side)
    pixels = canvas.resized(side)
    return [
        face.moved(np.array([[1, 0, columns.start], [0, 1, rows.start]]) / side)
        for rows, columns in product(*map(_tiles, pixels.shape[:2]))
        for face in models.detect(pixels[rows, columns])
    ]


def _tiles(length: int) -> Iterator[slice]:
    count = max(1, -((TILE_OVERLAP - length) // (TILE - TILE_OVERLAP)))
    size = -(-(length + (count - 1) * TILE_OVERLAP) // count)
    return (slice(start, start + size) for start in np.linspace(0, length - size, count).astype(int))


def _accepted(models: FaceModels, canvas: Canvas, candidates: list[Detection]) -> list[Detection]:
    faces = []
    for candidate in candidates:
        if candidate.size * max(canvas.size) >= LEAST_FACE and (face := look_closely(models, canvas, candidate)):
            if (candidate.score + 2 * face.score) / 3 >= ACCEPTED_SCORE:
                faces.append(face)
    return distinct(faces)


def look_closely(models: FaceModels, canvas: Canvas, candidate: Detection) -> Detection | None:
    """The face at that place, whichever way up it lies."""
    pixels, there = canvas.around(candidate, CLOSE_LOOK)
    face = models.confirm(pixels, there)
    score = face.score if face else 0.0
    if score < SURE_SCORE and max(score, candidate.score) >= DOUBTFUL_SCORE:
        turned = (models.confirm(pixels, there.spun(turns)) for turns in (1, 2, 3))
        best = max(filter(None, turned), key=lambda other: other.score, default=None)
        if best and best.score >= max(SURE_SCORE, score + TURN_MARGIN):
            face = best
    return face.scaled(1 / longest(pixels)) if face else None
