"""Positions as points in space, between which the poles and the date line need no care."""

import numpy as np

EARTH_RADIUS_KM = 6371.0


def in_space(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    """From (n,) degrees to (n, 3) kilometres from the Earth's centre."""
    north, east = np.radians(latitudes), np.radians(longitudes)
    return EARTH_RADIUS_KM * np.c_[np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
