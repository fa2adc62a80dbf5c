"""All that the Places page shows of a search's photos."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from famgui.catalog import places, search
from famgui.catalog.sql import Db
from famgui.domain.places import Place
from famgui.domain.query import Query
from famgui.library.places import gazetteer
from famgui.library.places.basemap import projected
from famgui.library.places.borrowing import all_event_places
from famgui.library.places.markers import MappedPhotos


class PlaceCount(NamedTuple):
    place: Place
    photos: int


class PlacesOverview(NamedTuple):
    mapped: MappedPhotos
    countries: dict[str, list[PlaceCount]]  # both with the most photos first
    without_place: int
    years: list[int]  # of all photos that have a place


def overview(db: Db, query: Query) -> PlacesOverview:
    ids = search.timeline(db, query).ids
    # Row by row, which lets the window's thread run in between. A missing position becomes NaN.
    values = (
        np.nan if value is None else value for value in chain.from_iterable(places.whereabouts(db, ids))
    )
    rows = np.fromiter(values, float).reshape(-1, 5)
    photos, own, events = rows[:, :3].T.astype(int)
    borrowed = all_event_places(db)
    lenders, lender_of = np.unique(events, return_inverse=True)
    numbers = np.where(
        own, own, np.array([borrowed.get(event, 0) for event in lenders.tolist()], int)[lender_of]
    )

    distinct, place_of, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    found = [gazetteer.place(number) if number else None for number in distinct.tolist()]
    centres = np.array([(p.latitude, p.longitude) if p else (np.nan, np.nan) for p in found]).reshape(-1, 2)
    positions = np.where(np.isnan(rows[:, 3:]), centres[place_of], rows[:, 3:])
    kept = ~np.isnan(positions[:, 0])
    mapped = MappedPhotos(photos[kept], numbers[kept], projected(*positions[kept].T), (own != numbers)[kept])
    listed = [PlaceCount(place, count) for place, count in zip(found, counts.tolist(), strict=True) if place]
    return PlacesOverview(mapped, _by_country(listed), len(ids) - len(mapped.photos), places.years(db))


def _by_country(counts: list[PlaceCount]) -> dict[str, list[PlaceCount]]:
    countries: dict[str, list[PlaceCount]] = {}
    for count in sorted(counts, key=lambda count: (-count.photos, count.place.name)):
        countries.setdefault(count.place.country, []).append(count)
    return dict(sorted(countries.items(), key=lambda entry: -sum(count.photos for count in entry[1])))
