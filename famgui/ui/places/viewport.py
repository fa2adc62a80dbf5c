"""Which part of the map is in view. Map coordinates run from 0 to 1 both ways."""

import math
from dataclasses import dataclass, field

import numpy as np

from famgui.library.places.basemap import TileKey
from famgui.ui.places.tiles import TILE_SIDE

CLOSEST_ZOOM = 14
CLOSEST_FITTING_ZOOM = 9  # closer in, the base map shows too little to tell where one is
FITTING_MARGIN = 70


@dataclass
class Viewport:
    centre: np.ndarray = field(default_factory=lambda: np.array([0.5, 0.4]))
    zoom: float = 2
    size: np.ndarray = field(default_factory=lambda: np.ones(2))  # in pixels

    @property
    def scale(self) -> float:
        return TILE_SIDE * 2**self.zoom

    def to_screen(self, points: np.ndarray) -> np.ndarray:
        return (points - self.centre) * self.scale + self.size / 2

    def show(self, centre: np.ndarray, zoom: float) -> None:
        """As near to that as leaves the world's edges out of view, where the view is small enough."""
        self.zoom = self._allowed(zoom)
        half = np.minimum(self.size / 2 / self.scale, 0.5)
        self.centre = np.clip(centre, half, 1 - half)

    def zoom_by(self, levels: float, around: np.ndarray) -> None:
        """What is at that pixel stays there."""
        zoom, offset = self._allowed(self.zoom + levels), around - self.size / 2
        self.show(self.centre + offset / self.scale - offset / (TILE_SIDE * 2**zoom), zoom)

    def fit(self, points: np.ndarray) -> None:
        low, high = points.min(0), points.max(0)
        room = np.maximum(self.size - 2 * FITTING_MARGIN, TILE_SIDE) / TILE_SIDE
        zoom = np.log2(room / np.maximum(high - low, 1e-9)).min()
        self.show((low + high) / 2, min(math.floor(2 * zoom) / 2, CLOSEST_FITTING_ZOOM))

    def tiles(self) -> list[TileKey]:
        """Those in view, from the middle outwards."""
        level = max(0, round(self.zoom))
        middle, half = self.centre * 2**level, self.size / 2 / self.scale * 2**level
        first, last = (np.clip(edge, 0, 2**level - 1).astype(int) for edge in (middle - half, middle + half))
        columns, rows = (range(low, high + 1) for low, high in zip(first, last, strict=True))
        keys = [TileKey(level, column, row) for column in columns for row in rows]
        return sorted(keys, key=lambda key: math.dist((key.column + 0.5, key.row + 0.5), middle))

    def _allowed(self, zoom: float) -> float:
        return min(max(zoom, math.log2(self.size.max() / TILE_SIDE), 0), CLOSEST_ZOOM)
