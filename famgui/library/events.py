"""Keeps the stored events in step with the photos and with the events that the user shaped."""

import os
from collections import Counter
from functools import cache
from typing import NamedTuple

from famgui.catalog import content, corrections, events
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.text import tidy
from famgui.domain.topics import Topic
from famgui.library.places import gazetteer
from famgui.library.places.borrowing import common_place
from famgui.social.events import Shot, find_events


class Grouping(NamedTuple):
    titles: dict[int, str]
    moved: list[tuple[int | None, int]]  # (event, photo)


def _trip_name(photos_at: Counter[int]) -> str:
    common = common_place(photos_at)
    return gazetteer.title_for([common] if common else (place for place, _photos in photos_at.most_common()))


def group(db: Db) -> Grouping:
    """Screenshots and documents are in no event, unless the user put them in one."""
    pinned, topics = corrections.values(db, Correction.EVENT_PHOTO), content.topics(db)
    labels, decoded = {topic: topic.label for topic in Topic}, cache(os.fsdecode)
    shots, former, left_out = [], {}, []
    for photo, moment, latitude, longitude, place, directory, caption, is_screenshot, event in events.shots(
        db
    ):
        topic = Topic.DOCUMENT if is_screenshot else topics.get(photo, Topic.NONE)
        if topic is Topic.DOCUMENT and photo not in pinned:
            left_out += [] if event is None else [photo]
            continue
        position = None if latitude is None or longitude is None else (latitude, longitude)
        if not position and place and (typed := gazetteer.place(place)):
            position = typed.latitude, typed.longitude
        shots.append(Shot(photo, moment, position, decoded(directory), caption, place, labels[topic]))
        former[photo] = event
    grouping = Grouping({}, [(None, photo) for photo in left_out])
    for found in find_events(shots, pinned, _trip_name):
        key = found.key or min(found.photos)
        grouping.titles[key] = tidy(found.title)  # a folder's name need not be valid text
        grouping.moved.extend((key, photo) for photo in found.photos if former[photo] != key)
    return grouping


def regroup(db: Db) -> None:
    events.store(db, *group(db))
