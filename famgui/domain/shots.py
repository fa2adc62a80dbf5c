"""What events are worked out from."""

from typing import NamedTuple

import numpy as np


class Shots(NamedTuple):
    """One row a photo, with (n,) columns unless stated."""

    photos: np.ndarray  # int64
    times: np.ndarray  # float64 seconds; NaN where unknown
    positions: np.ndarray  # float64 (n, 2): latitude and longitude, or NaN
    places: np.ndarray  # int64; 0 for none
    folders: np.ndarray  # objects: each one's path
    captions: np.ndarray  # objects: text or None
    topics: np.ndarray  # int64, a Topic

    def take(self, rows: np.ndarray) -> "Shots":
        return Shots._make(column[rows] for column in self)
