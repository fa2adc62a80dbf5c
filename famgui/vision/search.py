"""Finds faces from frame-filling to a crowd's: a glance, a scan, and finer scans only where they pay.

Scores were read off WIDER FACE's family, couple, interview and dancing pictures.
"""

from itertools import product

import numpy as np

from famgui.vision.canvas import LARGEST_DECODE, Canvas, longest
from famgui.vision.geometry import Detection, distinct, same_face
from famgui.vision.models import TILE, FaceModels

GLANCE_SIDE = 128
LARGE_FACE = 128  # in a scan's pixels: a glance finds these, which may be too large or cut by a tile's edge
TILE_OVERLAP = 48
LEAST_SCALE = 0.14  # a face of 100 pixels stays in reach of the first scan, up to about 60 megapixels
MOST_FIRST_TILES = 4
CROWD = 3  # this many faces at the edge of a scan's reach suggest smaller ones that it missed

CLOSE_LOOK = 64  # pixels of face that a close look can use
LEAST_DETAIL = 24  # under this many pixels of face, it pays to decode again
LEAST_FACE = 10  # in pixels of the original
ACCEPTED_SCORE = 0.67
DOUBTFUL_SCORE = 0.55
SURE_SCORE = 0.87  # seen on its side, one face in ten scores more
TURN_MARGIN = 0.03
LEAST_LYING_FACE = 0.04  # of the picture: smaller ones, as in a crowd, are not tried on their side


def find_faces(models: FaceModels, canvas: Canvas) -> list[Detection]:
    """Surest first."""
    wanted = round(LEAST_SCALE**2 * canvas.size[0] * canvas.size[1] / (TILE[0] * TILE[1]))
    tiles = min(max(1, wanted), MOST_FIRST_TILES)
    side = _side_for(canvas, tiles)
    large = [face for face in _scan(models, canvas, min(side, GLANCE_SIDE)) if face.size * side > LARGE_FACE]
    faces = _accepted(models, canvas, large + _scan(models, canvas, side), [])
    while sum(face.size * side < models.edge_of_reach for face in faces) >= CROWD:
        tiles *= 4
        coarser, side = side, _side_for(canvas, tiles)
        if side < 1.25 * coarser:  # the picture holds little more
            break
        faces = _accepted(models, canvas, _scan(models, canvas, side), faces)
    return faces


def _side_for(canvas: Canvas, tiles: int) -> int:
    """The length at which the picture fills about that many tiles; a panorama takes more."""
    shape = np.sort(canvas.size) / max(canvas.size)
    steps = np.array(TILE) - TILE_OVERLAP
    counts = np.maximum(1, np.round(shape / steps * (tiles / np.prod(shape / steps)) ** 0.5))
    return int(min(*(counts * steps + TILE_OVERLAP) / shape, max(canvas.size), LARGEST_DECODE))


def _scan(models: FaceModels, canvas: Canvas, side: int) -> list[Detection]:
    """Candidates in the picture at that size. Tiles overlap, so one face may come twice."""
    canvas.decode_to(side)
    pixels = canvas.resized(side)
    tile = TILE if pixels.shape[0] <= pixels.shape[1] else TILE[::-1]
    return [
        face.moved(np.array([[1, 0, left], [0, 1, top]]) / side)
        for top, left in product(*map(_tile_starts, pixels.shape[:2], tile))
        for face in models.detect(pixels[top : top + tile[0], left : left + tile[1]])
    ]


def _tile_starts(length: int, tile: int) -> list[int]:
    spare = max(0, length - tile)
    return np.linspace(0, spare, 1 - spare // (TILE_OVERLAP - tile)).astype(int).tolist()


def _accepted(
    models: FaceModels, canvas: Canvas, candidates: list[Detection], known: list[Detection]
) -> list[Detection]:
    """The known faces, and the new candidates that bear a closer look."""
    faces = list(known)
    for candidate in distinct(candidates):
        if candidate.size * max(canvas.size) < LEAST_FACE or any(
            same_face(candidate.box, f.box) for f in known
        ):
            continue
        face = look_closely(models, canvas, candidate)
        if face and (candidate.score + 2 * face.score) / 3 >= ACCEPTED_SCORE:
            faces.append(face)
    return distinct(faces)


def look_closely(models: FaceModels, canvas: Canvas, candidate: Detection) -> Detection | None:
    """The face at that place, whichever way up it lies."""
    pixels, there = canvas.around(candidate, CLOSE_LOOK)
    face = models.confirm(pixels, there)
    score = face.score if face else 0.0
    may_lie = candidate.size >= LEAST_LYING_FACE and max(score, candidate.score) >= DOUBTFUL_SCORE
    if may_lie and score < SURE_SCORE:
        turned = (models.confirm(pixels, there.spun(turns)) for turns in (1, 2, 3))
        best = max(filter(None, turned), key=lambda other: other.score, default=None)
        if best and best.score >= max(SURE_SCORE, score + TURN_MARGIN):
            face = best
    return face.scaled(1 / longest(pixels)) if face else None
