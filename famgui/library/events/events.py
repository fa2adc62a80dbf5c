"""Keeps the stored events in step with the photos and with the events that the user shaped."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from famgui.catalog import corrections, events, shots
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.shots import Shots
from famgui.domain.text import tidy
from famgui.domain.topics import Topic
from famgui.i18n.text import Text
from famgui.library.places import gazetteer
from famgui.library.places.borrowing import common_place
from famgui.social.events import find_events


class Grouping(NamedTuple):
    titles: dict[int, str]
    moved: list[tuple[int | None, int]]  # (event, photo)


def _trip_name(photos_at: Counter[int]) -> str:
    common = common_place(photos_at)
    return gazetteer.title_for([common] if common else (place for place, _photos in photos_at.most_common()))


def group(db: Db) -> Grouping:
    """Screenshots and documents are in no event, unless the user put them in one."""
    pinned, (shown, former) = corrections.values(db, Correction.EVENT_PHOTO), shots.read(db)
    taking_part = (shown.topics != Topic.DOCUMENT) | np.isin(shown.photos, list(pinned))
    titles, keys = {}, np.full(shown.photos.max(initial=0) + 1, shots.NO_EVENT)
    for found in find_events(_located(shown.take(np.flatnonzero(taking_part))), pinned, _trip_name):
        keys[list(found.photos)] = key = found.key or min(found.photos)
        # A folder's name need not be valid text.
        titles[key] = found.title if isinstance(found.title, Text) else tidy(found.title)
    moved = shown.photos[keys[shown.photos] != former]
    return Grouping(
        titles, list(zip((key or None for key in keys[moved].tolist()), moved.tolist(), strict=True))
    )


def _located(some: Shots) -> Shots:
    """A photo with only a typed place is at that place."""
    positions = some.positions.copy()
    typed = np.flatnonzero(np.isnan(positions).any(1) & (some.places != 0))
    numbers, index = np.unique(some.places[typed], return_inverse=True)
    places = map(gazetteer.place, numbers.tolist())
    centres = [(place.latitude, place.longitude) if place else (np.nan, np.nan) for place in places]
    positions[typed] = np.reshape(centres, (-1, 2))[index]
    return some._replace(positions=positions)


def regroup(db: Db) -> None:
    events.store(db, *group(db))
