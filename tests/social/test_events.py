from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from famgui.domain.shots import Shots
from famgui.domain.topics import Topic
from famgui.social import events as grouping
from famgui.social.events import DAY, HOUR

HOME, ZOO, ROME = (52.52, 13.40), (52.39, 13.06), (41.9, 12.5)


class Shot(NamedTuple):
    photo: int
    taken: float | None
    position: tuple[float, float] | None
    folder: str
    caption: str | None
    place: int = 0
    topic: Topic = Topic.NONE


def find_events(rows, *arguments):
    shots = Shots(
        photos=np.array([row.photo for row in rows], int),
        times=np.array([row.taken for row in rows], float),
        positions=np.array([row.position or (None, None) for row in rows], float),
        places=np.array([row.place for row in rows], int),
        folders=np.array([row.folder for row in rows], object),
        captions=np.array([row.caption for row in rows], object),
        topics=np.array([row.topic for row in rows], int),
    )
    return grouping.find_events(shots, *arguments)


def shot(photo, hours, folder="Pictures", position=None, caption=None):
    return Shot(photo, None if hours is None else hours * HOUR, position, folder, caption)


def groups(shots, pinned=None):
    return [event.photos for event in find_events(shots, pinned or {})]


def test_a_night_parts_events_but_midnight_does_not():
    assert groups([shot(1, 22), shot(2, 24.5), shot(3, 34)]) == [(1, 2), (3,)]


def test_a_short_gap_parts_events_only_with_a_change_of_place():
    assert groups([shot(1, 9, position=HOME), shot(2, 12, position=HOME)]) == [(1, 2)]
    assert groups([shot(1, 9, position=HOME), shot(2, 12, position=ZOO)]) == [(1,), (2,)]


def test_days_away_from_home_are_one_trip():
    home = [shot(week, week * 168, position=HOME) for week in range(4)]
    trip = [shot(10 + day, 600 + 24 * day, position=ROME) for day in range(4)]
    assert groups([*home, *trip, shot(20, 630)]) == [(0,), (1,), (2,), (3,), (10, 11, 20, 12, 13)]


def test_a_named_folder_bridges_nights_and_takes_in_a_second_camera():
    shots = [shot(1, 10, "Lake weekend"), shot(2, 20, "DCIM/100APPLE"), shot(3, 35, "Lake weekend")]
    assert find_events(shots, {}) == [((1, 2, 3), "Lake weekend", None)]


def test_two_named_folders_on_one_day_are_two_events():
    assert groups([shot(1, 10, "Football"), shot(2, 14, "Birthday")]) == [(1,), (2,)]


def test_a_folder_of_many_years_neither_bridges_nor_titles():
    events = find_events([shot(n, hours, "Kids") for n, hours in enumerate((0, 24, 20_000))], {})
    assert [event.title for event in events] == ["", "", ""]


def test_one_wrong_date_does_not_cost_a_folder_its_title():
    shots = [shot(n, n, "Wedding") for n in range(5)] + [shot(9, -50_000, "Wedding"), shot(10, None, "Scans")]
    assert [event.title for event in find_events(shots, {})] == ["Wedding", "Wedding", "Scans"]


def test_undated_photos_fall_back_on_their_folder():
    shots = [shot(1, None, "Scans"), shot(2, None, "Zoo"), shot(3, None, "Scans"), shot(4, 5, "Zoo")]
    assert groups(shots) == [(4, 2), (1, 3)]


@pytest.mark.parametrize(
    ("folder", "caption", "title"),
    [
        ("Photos/2019-05-17 mia's_birthday", None, "Mia's birthday"),
        ("Photos/Christmas 2019", "Tree", "Christmas 2019"),
        ("Wedding/DCIM/100CANON", None, "Wedding"),
        ("Photos/Hochzeit 17.05.2019", None, "Hochzeit"),
        ("Photos/運動会", None, "運動会"),
        ("Photos/2019", None, ""),
        ("Photos/2019/May", None, ""),
        ("Takeout/Photos from 2019", "First steps.", "First steps"),
        ("DCIM/100APPLE", "OLYMPUS DIGITAL CAMERA   ", ""),
    ],
)
def test_titles(folder, caption, title):
    assert find_events([shot(1, 0, folder, caption=caption)], {})[0].title == title


def test_one_photos_caption_does_not_title_the_rest():
    def title(hours, captions):
        return find_events([shot(n, hours, caption=each) for n, each in enumerate(captions)], {})[0].title

    assert title(None, ["Grandpa in uniform"] + [None] * 37) == ""
    assert title(None, ["Grandpa in uniform"] * 3 + [None] * 35) == ""
    assert title(5, ["Cake"] + [None] * 37) == ""
    assert title(5, ["Mia’s party"] * 3 + [None] * 35) == "Mia’s party"


def test_only_a_trip_is_titled_by_its_place():
    def name_of(places):
        return " ".join(f"{place}x{photos}" for place, photos in places.items())

    home = [Shot(week, week * 7 * DAY, HOME, "DCIM", None, 5) for week in range(3)]
    trip = [Shot(10 + day, (20 + day) * DAY, ROME, "DCIM", None, 7) for day in range(3)]
    assert [event.title for event in find_events(home + trip, {}, name_of)] == [
        "",
        "",
        "",
        "7x3, January 1970",
    ]


def test_a_topic_titles_an_event_only_if_many_photos_show_it():
    def title(*topics):
        return find_events([Shot(n, 0, None, "DCIM", None, 0, t) for n, t in enumerate(topics)], {})[0].title

    assert title(Topic.BEACH, Topic.BEACH, Topic.NONE, Topic.FOOTBALL) == "Beach"
    assert title(Topic.BEACH, *[Topic.NONE] * 9) == ""


def test_new_photos_join_the_nearer_half_of_a_split_event():
    shots = [shot(1, 0), shot(2, 4), shot(3, 0.5), shot(4, 3.5), shot(5, 100)]
    found = find_events(shots, {1: 7, 2: 8})
    assert [(event.photos, event.key) for event in found] == [((1, 3), 7), ((4, 2), 8), ((5,), None)]


def test_a_merge_does_not_swallow_the_events_between():
    assert groups([shot(1, 0), shot(2, 50), shot(3, 100)], {1: 7, 3: 7}) == [(1, 3), (2,)]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.none() | st.floats(-30 * DAY, 30 * DAY),
            st.sampled_from([None, HOME, ROME]),
            st.sampled_from(["", "DCIM", "Zoo", "Party"]),
            st.sampled_from([None, None, 1, 2]),
        ),
        max_size=25,
    )
)
def test_events_partition_the_photos_and_obey_pins_in_any_order(rows):
    shots = [Shot(photo, *row[:3], None) for photo, row in enumerate(rows)]
    pinned = {photo: row[3] for photo, row in enumerate(rows) if row[3]}
    events = find_events(shots, pinned)
    assert sorted(photo for event in events for photo in event.photos) == list(range(len(rows)))
    assert all(pinned.get(photo, event.key) == event.key for event in events for photo in event.photos)
    assert sorted(event.key for event in events if event.key) == sorted(set(pinned.values()))
    assert find_events(shots[::-1], pinned) == events
