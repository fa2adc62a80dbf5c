"""Names positions as a person would: after the town whose built-up area is nearest, not its centre."""

from collections import Counter
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from famgui.domain.earth import in_space
from famgui.domain.places import PlaceKind
from famgui.library.places import gazetteer

SMALLEST_RADIUS_KM = 0.5
LARGEST_RADIUS_KM = 25
NEAR_A_TOWN_KM = 20  # from its edge; farther out, only the region is named
IN_A_REGION_KM = 200  # farther still is the open sea
CANDIDATES = 8
LARGE_TOWN = 50_000
NOWHERE = 0


def radius_km(population: np.ndarray) -> np.ndarray:
    return np.clip(
        np.sqrt(population / (np.pi * gazetteer.PEOPLE_A_SQUARE_KM)), SMALLEST_RADIUS_KM, LARGEST_RADIUS_KM
    )


def _column(name: str) -> np.ndarray:
    return np.frombuffer(gazetteer.column(name), np.int32)


@cache
def _towns(least_population: int) -> tuple[np.ndarray, KDTree]:
    rows = np.flatnonzero((_column("kind") == PlaceKind.TOWN) & (_column("population") >= least_population))
    degrees = (_column(name)[rows] / gazetteer.STEPS_A_DEGREE for name in ("latitude", "longitude"))
    return rows, KDTree(in_space(*degrees), balanced_tree=False)


def _countries(rows: np.ndarray) -> np.ndarray:
    """The row of the country that each row lies in."""
    while ((parents := _column("parent")[rows]) != gazetteer.NO_PARENT).any():
        rows = np.where(parents == gazetteer.NO_PARENT, rows, parents)
    return rows


def _zone(latitude: float, longitude: float) -> str:
    import tzfpy  # door: takes a tenth of a second and 50 MB, which only positions near a border need

    return tzfpy.get_tz(longitude, latitude)


@cache
def _zone_of_town(row: int) -> str:
    return _zone(
        *(gazetteer.column(name)[row] / gazetteer.STEPS_A_DEGREE for name in ("latitude", "longitude"))
    )


def _across_a_border(
    latitudes: np.ndarray, longitudes: np.ndarray, candidates: np.ndarray, in_reach: np.ndarray
) -> np.ndarray:
    """(n, k): which of the (n, k) towns lie in another country than their position.

    The gazetteer has no borders, but the outlines of time zones follow them. A position's country is the one
    that most of the towns in its zone have, since a town's rounded centre may itself fall across the line.
    """
    countries = _countries(candidates)
    abroad = np.zeros(candidates.shape, bool)
    for index in np.flatnonzero(((countries != countries[:, :1]) & in_reach).any(1)):
        zone, near = _zone(latitudes[index], longitudes[index]), in_reach[index]
        towns = dict(zip(candidates[index, near].tolist(), countries[index, near].tolist(), strict=True))
        votes = Counter(country for town, country in towns.items() if _zone_of_town(town) == zone)
        if votes:
            abroad[index] = countries[index] != votes.most_common(1)[0][0]
    return abroad


def places_at(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    """(n,) ids of places for (n,) positions, or NOWHERE."""
    points = in_space(latitudes, longitudes)
    # Large towns are asked apart, since in a suburb many villages may be nearer than the centre.
    nearest = [(rows, *tree.query(points, CANDIDATES)) for rows, tree in (_towns(0), _towns(LARGE_TOWN))]
    candidates = np.hstack([rows[found] for rows, _distances, found in nearest])
    distances = np.hstack([distances for _rows, distances, _found in nearest])
    radii = radius_km(_column("population")[candidates])
    # Within towns that overlap, the one whose centre is nearest for its size; outside, the nearest edge.
    remoteness = np.where(distances < radii, distances / radii - 1, distances - radii)
    abroad = _across_a_border(latitudes, longitudes, candidates, distances - radii <= IN_A_REGION_KM)
    best = np.where(abroad, np.inf, remoteness).argmin(1)[:, None]
    town = np.take_along_axis(candidates, best, 1)[:, 0]
    beyond = np.take_along_axis(distances - radii, best, 1)[:, 0]
    row = np.where(beyond <= NEAR_A_TOWN_KM, town, _column("parent")[town])
    return np.where(beyond <= IN_A_REGION_KM, _column("id")[row], NOWHERE)


def name_all(positions: list[tuple[float, float]]) -> dict[tuple[float, float], int]:
    """The place of each latitude and longitude that has one."""
    found = places_at(*np.array(positions).T).tolist()
    return {position: place for position, place in zip(positions, found, strict=True) if place != NOWHERE}
