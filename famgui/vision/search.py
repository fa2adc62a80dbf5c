"""Finds faces from frame-filling to a crowd's, in passes over the picture at growing sizes.

An overview finds the largest faces, a first pass most others, and finer passes follow only where they pay.
Each candidate is then judged in a close-up. The scores were read off WIDER FACE's family, couple, interview
and dancing pictures.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from famgui.vision.geometry import Detection, distinct, same_face
from famgui.vision.models import TILE, FaceModels
from famgui.vision.pyramid import LARGEST_DECODE, Pyramid, longest

OVERVIEW_SIDE = 128
LARGE_FACE = 128  # in a pass's pixels: the overview finds these, which a tile's edge may cut
TILE_OVERLAP = 48
LEAST_SCALE = 2 / 15  # the first pass then notices a face that is 80 pixels tall
MOST_MEGAPIXELS = 64  # a larger picture is first searched as if it had this many
LEAST_BREADTH = 280  # of the shorter side in the first pass
FINER = 1.75  # each further pass is at least this many times as long
CROWD = 3  # this many faces as small as a pass can find suggest smaller ones that it missed

CLOSE_UP_SIZE = 64  # pixels of face that a close-up can use
LEAST_DETAIL = 24  # under this many pixels of face, it pays to decode again
LEAST_FACE = 10  # in pixels of the original
FAINT_SCORE = 0.4  # below it, only a small candidate gets a close-up
ACCEPTED_SCORE = 0.67  # of the pass and the close-up together
CLEAR_SCORE = 0.85  # of the close-up alone: every faint candidate that reached it was a face
DOUBTFUL_SCORE = 0.55  # from here to SURE_SCORE, a face is also tried on its side
SURE_SCORE = 0.87  # seen on its side, one face in ten scores more
TURN_MARGIN = 0.03  # by which it must score higher there
LEAST_LYING_FACE = 0.04  # of the picture: smaller ones, as in a crowd, are not tried on their side


class Grid(NamedTuple):
    side: int  # the picture's longest side in a pass
    tile: tuple[int, int]  # height and width


def find_faces(models: FaceModels, pyramid: Pyramid) -> list[Detection]:
    """Surest first."""
    grid = _first_grid(pyramid)
    overview = _candidates(models, pyramid, grid._replace(side=min(grid.side, OVERVIEW_SIDE)))
    large = [face for face in overview if face.size * grid.side > LARGE_FACE]
    small = models.smallest_face / grid.side

    def likely(candidates: list[Detection]) -> list[Detection]:
        """Even a sharp face scores little when it is small, so only those may be faint."""
        return [face for face in candidates if face.score >= FAINT_SCORE or face.size < small]

    faces = _accepted(models, pyramid, likely(large + _candidates(models, pyramid, grid)), [])
    while _suggest_more([face for face in faces if face.size * grid.side < models.smallest_face]):
        coarser, grid = grid, _grid_for(pyramid, FINER * grid.side)
        if grid.side < 1.25 * coarser.side:  # the picture holds little more
            break
        faces = _accepted(models, pyramid, likely(_candidates(models, pyramid, grid)), faces)
    return faces


def _suggest_more(smallest: list[Detection]) -> bool:
    """Whether these faces, as small as a pass can find, suggest others that it missed.

    One is enough if it is sharp: the picture then has the detail to show people that small.
    """
    return len(smallest) >= CROWD or any(face.score >= SURE_SCORE for face in smallest)


def _first_grid(pyramid: Pyramid) -> Grid:
    """A panorama takes a row of tiles, and a picture of many megapixels a few."""
    megapixels = pyramid.size[0] * pyramid.size[1] / 1e6
    scale = LEAST_SCALE * min(1, (MOST_MEGAPIXELS / megapixels) ** 0.5)
    return _grid_for(
        pyramid, max(scale * max(pyramid.size), LEAST_BREADTH * max(pyramid.size) / min(pyramid.size))
    )


def _grid_for(pyramid: Pyramid, side: float) -> Grid:
    """The fewest tiles that show the picture at least that long, and the length at which it fills them."""
    shape = np.array(pyramid.size[::-1]) / max(pyramid.size)
    longest_side = min(max(pyramid.size), LARGEST_DECODE)
    options = []
    for tile in (TILE, TILE[::-1]):
        steps = np.array(tile) - TILE_OVERLAP
        counts = np.maximum(1, np.ceil((shape * min(side, longest_side) - TILE_OVERLAP) / steps))
        filled = min(*(counts * steps + TILE_OVERLAP) / shape, longest_side)
        options.append((counts.prod(), -filled, Grid(int(filled), tile)))
    return min(options)[-1]


def _candidates(models: FaceModels, pyramid: Pyramid, grid: Grid) -> list[Detection]:
    """Tiles overlap, so one face may come twice among the candidates."""
    side, tile = grid
    pyramid.decode_to(side)
    pixels = pyramid.resized(side)
    return [
        face.moved(np.array([[1, 0, left], [0, 1, top]]) / side)
        for top, left in product(*map(_tile_starts, pixels.shape[:2], tile))
        for face in models.detect(pixels[top : top + tile[0], left : left + tile[1]])
    ]


def _tile_starts(length: int, tile: int) -> list[int]:
    spare = max(0, length - tile)
    return np.linspace(0, spare, 1 - spare // (TILE_OVERLAP - tile)).astype(int).tolist()


def _accepted(
    models: FaceModels, pyramid: Pyramid, candidates: list[Detection], known: list[Detection]
) -> list[Detection]:
    """The known faces, and the new candidates that a close-up bears out."""
    faces = list(known)
    for candidate in sorted(candidates, key=lambda face: -face.score):
        # A second candidate for a face still gets its close-up if the first one's failed.
        is_known = any(same_face(candidate.box, face.box) for face in faces)
        if is_known or candidate.size * max(pyramid.size) < LEAST_FACE:
            continue
        face = close_up(models, pyramid, candidate)
        if face and (face.score >= CLEAR_SCORE or (candidate.score + 2 * face.score) / 3 >= ACCEPTED_SCORE):
            faces.append(face)
    return distinct(faces)


def close_up(models: FaceModels, pyramid: Pyramid, candidate: Detection) -> Detection | None:
    """The face there, whichever way up it lies."""
    pixels, there = pyramid.around(candidate, CLOSE_UP_SIZE)
    face = models.refine(pixels, there)
    score = face.score if face else 0.0
    may_lie = candidate.size >= LEAST_LYING_FACE and max(score, candidate.score) >= DOUBTFUL_SCORE
    if may_lie and score < SURE_SCORE:
        turned = (models.refine(pixels, there.rotated(turns)) for turns in (1, 2, 3))
        best = max(filter(None, turned), key=lambda other: other.score, default=None)
        if best and best.score >= max(SURE_SCORE, score + TURN_MARGIN):
            face = best
    return face.scaled(1 / longest(pixels)) if face else None
