"""Queries as parameterised SQL over `photos`."""

import json
import math
import os
from collections.abc import Iterable
from datetime import datetime, timedelta

from famgui.catalog import albums, culling, events, folders, keywords, people, photos, words
from famgui.catalog.assignments import IS_FACE
from famgui.catalog.memo import until_next_write
from famgui.catalog.places import MAY_BORROW
from famgui.catalog.sql import LIST, Db, listed, marks, range_under, value
from famgui.domain import query as q
from famgui.domain.dates import birthday, from_year, span, to_seconds
from famgui.domain.people import Person
from famgui.domain.photos import Timeline
from famgui.domain.text import searchable
from famgui.i18n import ENGLISH, translated
from famgui.i18n.choice import available
from famgui.i18n.text import Text

# An unknown face under this share of the largest one's height is someone in the background.
BACKGROUND_SHARE = 0.4
KM_A_DEGREE = 111.2
_STACKS_OF_FILES = """SELECT coalesce(p.photo, stack) FROM files f JOIN photos o ON o.id = f.photo
    LEFT JOIN prints p ON p.sheet = o.stack WHERE"""


def _matching(db: Db, query: q.Query) -> tuple[str, list[object]]:
    if isinstance(query, q.Chosen):
        states = "state != 'gone'"
    else:
        states = (
            "state IN ('shown', 'archived')" if q.Archived() in q.wanted_parts(query) else "state = 'shown'"
        )
    compiler = _Compiler(db)
    return f"FROM photos WHERE {states} AND {compiler.condition(query)}", compiler.parameters


def any_match(db: Db, query: q.Query) -> bool:
    matching, parameters = _matching(db, query)
    return bool(value(db, f"SELECT 1 {matching} LIMIT 1", *parameters))


def timeline(db: Db, query: q.Query) -> Timeline:
    """As JSON, which takes half the time of rows and leaves Python free for the window meanwhile."""
    matching, parameters = _matching(db, query)
    order: str = "moment DESC, id DESC"
    if in_album := isinstance(query, q.InAlbum):
        order = "(SELECT rank FROM album_photos WHERE photo = id AND album = ?)"
        parameters.append(query.album)
    arrays = "json_group_array(id), json_group_array(CAST(moment AS INTEGER)), json_group_array(aspect)"
    sql = f"SELECT {arrays} FROM (SELECT id, moment, aspect {matching} ORDER BY {order})"
    ids, moments, aspects = map(json.loads, db.execute(sql, parameters).fetchone())
    if rankings := [part.photos for part in q.wanted_parts(query) if isinstance(part, q.Ranked)]:
        rows = _best_first(ids, rankings)
        ids, moments, aspects = ([values[row] for row in rows] for values in (ids, moments, aspects))
    by_date = not in_album and not rankings
    return Timeline(ids, moments, aspects, photos.bursts(db), photos.vaguely_dated(db), by_date)


def _best_first(ids: list[int], rankings: list[tuple[int, ...]]) -> list[int]:
    """The rows of `ids` by their best rank. A photo in no ranking comes last."""
    best: dict[int, int] = {}
    for ranking in rankings:
        for rank, photo in enumerate(ranking):
            best[photo] = min(rank, best.get(photo, rank))
    return sorted(range(len(ids)), key=lambda row: best.get(ids[row], math.inf))


def _needle(words: str) -> str:
    """Latin words match from their start. Scripts without spaces must match anywhere."""
    needle = searchable(words) or "\n"
    return needle if needle.isascii() else needle.lstrip()


@until_next_write
def _directory_words(db: Db) -> list[tuple[bytes, str]]:
    return [(os.fsencode(path), searchable(name)) for path, name in folders.directories(db).items()]


@until_next_write
def _event_words(db: Db) -> list[tuple[int, str]]:
    """A title that famgui made is found in any language, as a saved search needs."""
    return [
        (event, searchable(translated(title, code)))
        for event, title in events.titles(db).items()
        if title
        for code in (available() if isinstance(title, Text) else (ENGLISH,))
    ]


def events_called(db: Db, text: str) -> list[int]:
    """Those whose whole title that is, unless it names someone hidden."""
    wanted = searchable(text)
    found = {event: text for event, title in _event_words(db) if wanted and title == wanted}
    return list(people.naming_nobody_hidden(db, found)) if found else []


@until_next_write
def everyone(db: Db) -> dict[int, Person]:
    return {person.id: person for person in words.everyone(db)}


class _Compiler:
    def __init__(self, db: Db) -> None:
        self.db = db
        self.parameters: list[object] = []
        self.negated = False

    def bind(self, sql: str, *parameters: object) -> str:
        self.parameters += parameters
        return sql

    def condition(self, query: q.Query) -> str:
        match query:
            case q.AllOf(parts):
                return f"({' AND '.join(map(self.condition, parts)) or 'true'})"
            case q.AnyOf(parts):
                return f"({' OR '.join(map(self.condition, parts)) or 'false'})"
            case q.Not(part):
                self.negated = not self.negated
                condition = self.condition(part)
                self.negated = not self.negated
                return f"({condition}) IS NOT TRUE"
            case q.Shows() | q.ShowsRole():
                return self.shows(self.people_in([query]))
            case q.NobodyBut(allowed):
                return self.nobody_but(listed([*self.people_in(allowed), *people.pets(self.db)]))
            case q.AtAge(person, youngest, oldest):
                return self.at_age(person, youngest, oldest)
            case q.Between(start, end):
                bounds = to_seconds(start or datetime.min), to_seconds(end or datetime.max)
                return self.bind("(moment >= ? AND moment < ?)", *bounds)
            case q.EveryYear(month, day):
                # A vaguer date is kept as the middle of its span, which says nothing of the month.
                vague = "'about', 'year', 'season'" + ", 'month'" * bool(day)
                sql = f"(strftime(?, moment, 'unixepoch') = ? AND coalesce(precision, '') NOT IN ({vague}))"
                return self.bind(sql, *(("%m%d", f"{month:02}{day:02}") if day else ("%m", f"{month:02}")))
            case q.Undated():
                return "moment IS NULL"
            case q.Favourite():
                return "favourite"
            case q.Stars(fewest, most):
                return self.bind("ifnull(rating, 0) BETWEEN ? AND ?", fewest, most)
            case q.Blurry():
                return culling.BLURRY
            case q.Screenshots():
                return "is_screenshot"
            case q.TakenWith(cameras):
                return self.bind(f"id IN ({_STACKS_OF_FILES} camera IN {LIST})", listed(cameras))
            case q.Captioned(words):
                return self.bind("instr(words, ?) > 0", _needle(words))
            case q.Keyworded(word):
                lists = json.dumps(keywords.lists_with(self.db, word))
                return self.bind("keywords IN (SELECT value FROM json_each(?))", lists)
            case q.AlbumTitled(words):
                return self.album_titled(_needle(words))
            case q.InAlbum(album):
                return self.bind("id IN (SELECT photo FROM album_photos WHERE album = ?)", album)
            case q.Archived():
                return "state = 'archived'"
            case q.Videos():
                return "seconds IS NOT NULL"
            case q.AddedSince(time):
                return self.bind("added >= ?", time)
            case q.InFolder(path):
                return self.bind(f"id IN ({_STACKS_OF_FILES} path > ? AND path < ?)", *range_under(path))
            case q.InEvent(event):
                return self.bind("event = ?", event)
            case q.EventTitled(words):
                needle = _needle(words)
                found = (event for event, title in _event_words(self.db) if needle in title)
                return self.bind(f"event IN {LIST}", listed(found))
            case q.InPlaces(own, lenders):
                sql = f"(place IN {LIST} OR (event IN {LIST} AND {MAY_BORROW}))"
                return self.bind(sql, listed(own), listed(lenders))
            case q.Near(latitude, longitude, km):
                return self.near(latitude, longitude, km)
            case q.Chosen(chosen) | q.Ranked(chosen):
                return self.bind(f"id IN {LIST}", listed(chosen))

    def people_in(self, parts: Iterable[q.Shows | q.ShowsRole]) -> list[int]:
        found = []
        for part in parts:
            if isinstance(part, q.Shows):
                found.append(part.person)
            else:
                # Hiding the father must not let his photos into "not father".
                candidates = (each for each in everyone(self.db).values() if self.negated or not each.hidden)
                found += [person.id for person in candidates if person.role is part.role]
        return found

    def near(self, latitude: float, longitude: float, km: float) -> str:
        north, east = "(latitude - ?)", "((longitude - ?) * ?)"
        squeezed = longitude, math.cos(math.radians(latitude))
        return self.bind(
            f"({north} * {north} + {east} * {east} < ? AND id NOT IN (SELECT photo FROM photo_places))",
            *(latitude, latitude, *squeezed, *squeezed, (km / KM_A_DEGREE) ** 2),
        )

    def shows(self, persons: list[int]) -> str:
        """A byte for each photo. With `IN`, SQLite would index tens of thousands of ids, and then sort."""
        theirs = people.photos_of(self.db, persons)
        mask = bytearray(max(theirs, default=0) + 1)
        for photo in theirs:
            mask[photo] = 1
        return self.bind("substr(?, id + 1, 1) = x'01'", mask)

    def nobody_but(self, allowed: str) -> str:
        """An animal is nobody."""
        return self.bind(
            f"""NOT EXISTS (SELECT 1 FROM assignments p WHERE p.photo = photos.id AND iif(
                person IS NOT NULL, person NOT IN {LIST},
                {IS_FACE} AND (SELECT height FROM faces WHERE id = face AND kind = 'person') >=
                    {BACKGROUND_SHARE} * (
                        SELECT max(height) FROM faces WHERE photo = p.photo AND kind = 'person')))
            AND id NOT IN (SELECT photo FROM {people.MENTIONS} WHERE person NOT IN {LIST})""",
            allowed,
            allowed,
        )

    def at_age(self, person: int, youngest: int, oldest: int) -> str:
        found = people.read(self.db, [person])
        if not found or (born := found[0].birth_year) is None:
            return "false"
        # Every day on which they may have been that old. An estimated birth may be half a year off.
        given = found[0].birth_given
        first, after = span(given) if given else (from_year(born - 0.5), from_year(born + 0.5))
        start = to_seconds(birthday(first, youngest))
        end = to_seconds(birthday(after - timedelta(days=1), oldest + 1))
        return f"({self.shows([person])} AND {self.bind('moment >= ? AND moment < ?', start, end)})"

    def album_titled(self, needle: str) -> str:
        directories = [directory for directory, words in _directory_words(self.db) if needle in words]
        titled = listed(album.id for album in albums.read(self.db) if needle in searchable(album.title))
        in_folders = f"{_STACKS_OF_FILES} directory IN ({marks(len(directories))})"
        sql = f"id IN ({in_folders} UNION ALL SELECT photo FROM album_photos WHERE album IN {LIST})"
        return self.bind(sql, *directories, titled)
