"""Keeps the stored events in step with the photos and with the events that the user shaped."""

import os
from functools import cache
from typing import NamedTuple

from famgui.catalog import corrections, events
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.text import tidy
from famgui.library.places import gazetteer
from famgui.social.events import Shot, find_events


class Grouping(NamedTuple):
    titles: dict[int, str]
    moved: list[tuple[int, int]]  # (event, photo)


def group(db: Db) -> Grouping:
    shots, former, folders = [], {}, dict[bytes, str]()
    place_of = cache(gazetteer.place)
    for photo, moment, latitude, longitude, place_id, directory, caption, event in events.shots(db):
        folder = folders.get(directory) or folders.setdefault(directory, os.fsdecode(directory))
        position = None if latitude is None or longitude is None else (latitude, longitude)
        place = place_of(place_id) if place_id else None
        if place and not position:  # the user typed it
            position = place.latitude, place.longitude
        shots.append(Shot(photo, moment, position, folder, caption, place))
        former[photo] = event
    grouping = Grouping({}, [])
    for found in find_events(shots, corrections.values(db, Correction.EVENT_PHOTO)):
        key = found.key or min(found.photos)
        grouping.titles[key] = tidy(found.title)  # a folder's name need not be valid text
        grouping.moved.extend((key, photo) for photo in found.photos if former[photo] != key)
    return grouping


def regroup(db: Db) -> None:
    events.store(db, *group(db))
