"""Scanned sheets of several prints, and the fading of prints, made up from any pictures."""

from typing import NamedTuple

import cv2
import numpy as np

PAGES = ("white", "black", "patterned")
ARRANGEMENTS = ("straight", "tilted", "bordered", "nearly touching", "in the corner", "mixed sizes")
SHEET = 1000, 1400  # width and height: A4, at about 5 pixels a millimetre
FADINGS = ("red shift", "yellowed", "bleached", "green shift", "dark and dull", "washed", "random curves")


class Placed(NamedTuple):
    paper: np.ndarray  # (4, 2) fractions of the sheet
    picture: np.ndarray  # the same, inside any border


def _page(kind, random):
    width, height = SHEET
    if kind != "patterned":
        level = random.uniform(228, 252) if kind == "white" else random.uniform(8, 45)
        return np.full((height, width, 3), level + random.uniform(-4, 4, 3), np.float32)
    ground = random.uniform(110, 240) + random.uniform(-30, 15, 3)
    ink = ground - random.uniform(15, 70, 3)
    period = random.uniform(8, 50)
    down, across = (np.arange(side, dtype=np.float32) * 2 * np.pi / period for side in (height, width))
    match random.integers(4):
        case 0:  # stripes
            inked = np.sin(down)[:, None] + 0 * across > 0.3
        case 1:  # dots
            inked = np.sin(down)[:, None] * np.sin(across) > 0.5
        case 2:  # checks
            inked = np.sin(down)[:, None] * np.sin(across) > 0
        case _:  # marbled
            inked = (
                cv2.resize(random.random((70, 50), np.float32), SHEET, interpolation=cv2.INTER_CUBIC) > 0.55
            )
    return np.where(inked[..., None], ink.astype(np.float32), ground.astype(np.float32))


def _corners(centre, size, degrees):
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    return (np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * size / 2) @ turn.T + centre


def _places(arrangement, random):
    """The centre, size and tilt of each print."""
    grid = np.array([(1, 2), (1, 3), (2, 2), (2, 3)][random.integers(4)])
    cell = (np.array(SHEET) - 80) / grid
    is_packed = arrangement in ("nearly touching", "in the corner")
    aspect = random.choice([1.5, 1.4, 1.33, 1.0]) ** (1 if cell[0] > cell[1] else -1)
    scale, gap = random.uniform(0.8, 0.93), random.uniform(4, 9)
    for index in np.ndindex(*grid):
        tilt = random.uniform(-1, 1) * {"tilted": 25, "bordered": 6, "straight": 1.5}.get(arrangement, 0.25)
        extent = np.ptp(_corners(0, np.array([aspect, 1]), 0 if is_packed else tilt), axis=0)
        size = np.array([aspect, 1]) * scale * min(cell / extent)
        if is_packed:
            start = 45 if arrangement == "nearly touching" else 0
            yield start + size / 2 + (size + (gap if start else 3 * gap)) * index, size, tilt
        else:
            yield 40 + cell * (np.array(index) + 0.5 + random.uniform(-0.025, 0.025, 2)), size, tilt


def _mixed_places(random):
    """Rows of nearly touching prints, of which some share a size, and some are twice as large as others."""
    sizes = np.array([(90, 130), (100, 150), (90, 90), (60, 90), (130, 180), (70, 100)]) * 4.2
    sizes, gap, top = sizes[random.choice(len(sizes), 3, replace=False)], random.uniform(4, 30), 45
    while True:
        left, bottom = 45, top
        for size in (random.permutation(random.choice(sizes)) for _try in range(4)):
            if (np.array([left, top]) + size < np.array(SHEET) - 30).all():
                yield np.array([left, top]) + size / 2, size, random.uniform(-0.25, 0.25)
                left, bottom = left + size[0] + gap, max(bottom, top + size[1])
        if bottom == top:
            return
        top = bottom + gap


def compose(pictures, page, arrangement, seed):
    """A sheet's pixels, with shadows, uneven light, grain and JPEG's losses, and where its prints lie."""
    random = np.random.default_rng(seed)
    sheet, placed = np.clip(_page(page, random), 0, 255).astype(np.uint8), []
    if arrangement == "straight":
        ink = (200,) * 3 if page == "black" else (70, 50, 40)
        cv2.putText(sheet, "Summer by the sea", (120, 1385), cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, 1.2, ink, 2)
    places = _mixed_places(random) if arrangement == "mixed sizes" else _places(arrangement, random)
    for (centre, size, tilt), picture in zip(places, pictures, strict=False):
        border = round(random.uniform(0.03, 0.06) * min(size)) if arrangement == "bordered" else 0
        width, height = (round(side) for side in size)
        paper = np.full((height, width, 3), (243, 240, 232), np.uint8)
        inner = np.array([width, height]) - 2 * border
        paper[border : height - border, border : width - border] = cv2.resize(picture, tuple(inner.tolist()))
        corners = _corners(centre, size, tilt)
        shade = (sheet[3, -3] * random.uniform(0.8, 0.95)).tolist()
        if page != "patterned":
            cv2.fillConvexPoly(sheet, np.int32(16 * (corners + 1.5)), shade, cv2.LINE_AA, 4)
        move = cv2.getAffineTransform(
            np.float32([[0, 0], [width, 0], [width, height]]), np.float32(corners[:3])
        )
        cv2.warpAffine(paper, move, SHEET, sheet, borderMode=cv2.BORDER_TRANSPARENT)
        placed.append(Placed(corners / SHEET, _corners(centre, inner, tilt) / SHEET))
    sheet = cv2.resize(sheet, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
    light = np.linspace(1, random.uniform(0.94, 1), len(sheet), dtype=np.float32)[:, None, None]
    return _scanned(sheet * light, random), placed


def _scanned(levels, random):
    grain = 2 * random.standard_normal((*levels.shape[:2], 1), np.float32)
    pixels = np.clip(levels + grain, 0, 255).astype(np.uint8)
    return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 88])[1], cv2.IMREAD_COLOR)


def overlap(first, second):
    """Intersection over union of two convex outlines."""
    first, second = np.float32(first) * 1000, np.float32(second) * 1000
    shared = cv2.intersectConvexConvex(first, second)[0]
    return shared / (cv2.contourArea(first) + cv2.contourArea(second) - shared)


def faded(picture, kind, seed):
    """Each dye loses a share of its density, the paper stains, and the dyes bleed into each other."""
    random = np.random.default_rng(seed)
    if kind == "random curves":
        black, white, gamma = (random.uniform(*ends, 3) for ends in ((0.08, 0.3), (0.7, 0.95), (0.75, 1.25)))
        return _scanned(255 * (black + (white - black) * (picture / 255) ** gamma), random)
    if kind == "washed":  # not by its dyes: paler colours, mixed with a tint
        paler = picture + random.uniform(0.1, 0.4) * (picture.mean(axis=2, keepdims=True) - picture)
        return _scanned(paler + random.uniform(0.2, 0.45) * (random.uniform(110, 240, 3) - paler), random)
    kept, stain, bleeding = {
        "red shift": ((0.5, 0.85, 0.8), (0.0, 0.05, 0.08), 0.15),
        "yellowed": ((0.85, 0.8, 0.7), (0.02, 0.08, 0.32), 0.1),
        "bleached": ((0.5, 0.48, 0.42), (0.02, 0.03, 0.06), 0.3),
        "green shift": ((0.8, 0.55, 0.7), (0.08, 0.02, 0.08), 0.15),
        "dark and dull": ((0.65, 0.65, 0.6), (0.25, 0.3, 0.42), 0.35),
    }[kind]
    amount = random.uniform(0.7, 1.2)
    kept = 1 - amount * (1 - np.array(kept)) + random.uniform(-0.04, 0.04, 3)
    density = -np.log(0.04 + 0.96 * picture / 255)
    density += amount * bleeding * (density.mean(axis=2, keepdims=True) - density)
    flare = random.uniform(0.02, 0.1)
    levels = flare + (1 - flare) * np.exp(-(kept * density + amount * np.array(stain)))
    return _scanned(255 * levels, random)
