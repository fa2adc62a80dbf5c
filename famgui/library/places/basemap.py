"""Draws square tiles of a plain world map, in the Mercator projection.

Map coordinates run from 0 to 1, eastwards from the date line and southwards from 85° north. At zoom z the
world is 2**z tiles wide. OpenCV draws, because it lets the window's thread run meanwhile.
"""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from famgui.assets import RESOURCES
from famgui.domain.places import PlaceKind
from famgui.library.places import gazetteer

FILE = RESOURCES / "places" / "basemap.npz"
STEPS_A_DEGREE = 500
FARTHEST_NORTH = 85.0511  # which makes the world square
FIRST_ZOOM_WITH_REGIONS = 4
LAST_ZOOM_WITH_COUNTRY_NAMES = 5
FIRST_ZOOM_WITH_DISTRICTS = 11
FIRST_ROUNDED_ZOOM = 8  # from here on, a coast's straight pieces would show
NAMES_A_TILE = 5
SUBPIXEL_BITS = 3
FARTHEST_DRAWN = 16  # tiles; points beyond are drawn there, which keeps OpenCV's arithmetic in range

Colour = tuple[int, int, int]


class Shape(IntEnum):
    """In the order of drawing. The numbers are stored."""

    LAND = 0
    LAKE = 1
    ISLAND_IN_LAKE = 2
    REGION_BORDER = 3
    COUNTRY_BORDER = 4


class MapColours(NamedTuple):
    water: Colour
    land: Colour
    region_border: Colour
    country_border: Colour


class TileKey(NamedTuple):
    zoom: int
    column: int
    row: int


class MapName(NamedTuple):
    text: str
    x: float
    y: float
    is_country: bool
    population: int


def projected(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    """(n, 2) map coordinates."""
    north = np.radians(np.clip(latitudes, -FARTHEST_NORTH, FARTHEST_NORTH))
    return np.c_[longitudes / 360 + 0.5, 0.5 - np.arcsinh(np.tan(north)) / (2 * np.pi)]


class _Outlines(NamedTuple):
    kinds: np.ndarray  # (shapes,)
    bounds: np.ndarray  # (shapes + 1,) where each one's points begin
    points: np.ndarray  # (points, 2)
    lows: np.ndarray  # (shapes, 2)
    highs: np.ndarray


@cache
def _outlines() -> _Outlines:
    with np.load(FILE) as stored:
        longitudes, latitudes = stored["moves"].cumsum(1) / STEPS_A_DEGREE
        kinds, bounds = stored["kinds"], np.r_[0, stored["counts"].cumsum()]
    points = projected(latitudes, longitudes)
    lows, highs = (extreme.reduceat(points, bounds[:-1]) for extreme in (np.minimum, np.maximum))
    return _Outlines(kinds, bounds, points, lows, highs)


def _rounded(ring: np.ndarray) -> np.ndarray:
    """(2n, 2) from (n, 2), with each corner cut off (Chaikin's method)."""
    step = np.roll(ring, -1, 0) - ring
    step /= np.maximum(4, np.abs(step).max(1, keepdims=True))  # a quarter, and at most one tile
    return np.stack([ring + step, np.roll(ring, -1, 0) - step], 1).reshape(-1, 2)


def draw_tile(key: TileKey, side: int, colours: MapColours) -> np.ndarray:
    """(side, side, 3) RGB."""
    kinds, bounds, points, lows, highs = _outlines()
    width = 0.5**key.zoom
    corner = np.array([key.column, key.row]) * width
    visible = ((highs >= corner) & (lows <= corner + width)).all(1)
    visible &= ((highs - lows).max(1) > width / side) | (kinds >= Shape.REGION_BORDER)
    if key.zoom < FIRST_ZOOM_WITH_REGIONS:
        visible &= kinds != Shape.REGION_BORDER

    def in_pixels(shape: int) -> np.ndarray:
        tiles = (points[bounds[shape] : bounds[shape + 1]] - corner) / width
        if key.zoom >= FIRST_ROUNDED_ZOOM and kinds[shape] < Shape.REGION_BORDER:
            tiles = _rounded(_rounded(tiles))
        return (tiles.clip(-FARTHEST_DRAWN, FARTHEST_DRAWN) * (side << SUBPIXEL_BITS)).astype(np.int32)

    tile = np.full((side, side, 3), colours.water, np.uint8)
    fills = {Shape.LAND: colours.land, Shape.LAKE: colours.water, Shape.ISLAND_IN_LAKE: colours.land}
    lines = {Shape.REGION_BORDER: colours.region_border, Shape.COUNTRY_BORDER: colours.country_border}
    for kind in Shape:
        shapes = [in_pixels(shape) for shape in np.flatnonzero(visible & (kinds == kind)).tolist()]
        if kind in lines:
            cv2.polylines(tile, shapes, False, lines[kind], 1, cv2.LINE_AA, SUBPIXEL_BITS)
            continue
        for shape in shapes:  # together, shapes that overlap would cancel out
            cv2.fillPoly(tile, [shape], fills[kind], cv2.LINE_AA, SUBPIXEL_BITS)
    return tile


@cache
def _named(kind: PlaceKind) -> tuple[np.ndarray, np.ndarray]:
    """The gazetteer's rows of that kind, the most populous first, and their (n, 2) map coordinates."""
    kinds, people, *steps = (
        np.frombuffer(gazetteer.column(name), np.int32)
        for name in ("kind", "population", "latitude", "longitude")
    )
    rows = np.flatnonzero(kinds == kind)
    rows = rows[np.argsort(-people[rows], kind="stable")]
    return rows, projected(*(values[rows] / gazetteer.STEPS_A_DEGREE for values in steps))


def names_in_tile(key: TileKey) -> list[MapName]:
    """The few that would help most to find one's way."""
    kinds = [PlaceKind.TOWN] if key.zoom >= LAST_ZOOM_WITH_COUNTRY_NAMES else []
    kinds += [PlaceKind.COUNTRY] if key.zoom <= LAST_ZOOM_WITH_COUNTRY_NAMES else []
    kinds += [PlaceKind.DISTRICT] if key.zoom >= FIRST_ZOOM_WITH_DISTRICTS else []
    found = []
    for kind in kinds:
        rows, points = _named(kind)
        inside = np.flatnonzero(((points * 2**key.zoom).astype(int) == (key.column, key.row)).all(1))
        for row, (x, y) in zip(rows[inside[:NAMES_A_TILE]], points[inside], strict=False):
            population = gazetteer.column("population")[row]
            found.append(MapName(gazetteer.name_of(int(row)), x, y, kind is PlaceKind.COUNTRY, population))
    return found
