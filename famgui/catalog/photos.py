"""Photos as the fronts see them."""

import json
import os
from collections.abc import Iterable
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from famgui.catalog import edits, prints
from famgui.catalog.prints import StoredPrint
from famgui.catalog.sql import LIST, Db, column, listed, moment_of, to_path, value
from famgui.domain.dates import Precision
from famgui.domain.edits import UNEDITED, Edit, turned_points, turned_print
from famgui.domain.photos import Photo, PhotoFile

_root = lru_cache(to_path)  # many photos share few
_precision = cache(Precision)


class _Row(NamedTuple):
    """SQLite's own rows search for each name, which would double the time of a long list."""

    id: int
    width: int
    height: int
    extra_turns: int
    moment: float | None
    precision: str | None
    date_corrected: int
    caption: str | None
    keywords: str | None
    rating: int | None
    favourite: int
    event: int | None
    stack: int
    state: str
    latitude: float | None
    longitude: float
    place: int | None
    is_screenshot: int
    seconds: float | None
    poster_time: float | None
    title: str | None
    path: bytes
    name: str | None
    turns: int
    offline: int
    size: int
    camera: str | None
    root: bytes
    year: float | None
    versions: int
    motion: bytes | None
    prints: int


_OWN = ", ".join(f"o.{name}" for name in _Row._fields[: _Row._fields.index("path")])


def read(db: Db, photos: Iterable[int]) -> dict[int, Photo]:
    """Archived ones and lesser versions too, but not deleted ones."""
    rows = db.execute(
        f"""SELECT {_OWN}, f.path, f.name, f.turns, f.offline, f.size, f.camera, d.path, year,
                (SELECT count(*) FROM photos WHERE stack = o.stack AND file IS NOT NULL),
                (SELECT path FROM files WHERE photo = o.id AND is_motion),
                (SELECT count(*) FROM prints WHERE sheet = o.id)
            FROM photos o JOIN files f ON f.id = file JOIN folders d ON d.id = f.folder
                LEFT JOIN guessed_years guess ON guess.photo = o.stack AND moment IS NULL
            WHERE o.id IN {LIST}""",
        (listed(photos := list(photos)),),
    )
    edited, cut = edits.of_photos(db, photos), prints.read(db, photos)
    return {
        row.id: _photo(row, edited.get(row.id, UNEDITED), cut.get(row.id)) for row in map(_Row._make, rows)
    }


def _photo(row: _Row, edit: Edit, cut: StoredPrint | None) -> Photo:
    turns = row.extra_turns
    whole, edit = (row.height, row.width) if turns % 2 else (row.width, row.height), edit.turned(turns)
    width, height = whole if edit is UNEDITED else edit.size_of(whole)
    return Photo(
        id=row.id,
        path=to_path(row.path),
        width=width,
        height=height,
        turns=(row.turns + row.extra_turns) % 4,
        taken=moment_of(row.moment),
        date_corrected=bool(row.date_corrected),
        caption=row.caption,
        keywords=tuple(json.loads(row.keywords)) if row.keywords else (),
        rating=row.rating,
        favourite=bool(row.favourite),
        offline=bool(row.offline),
        event=row.event,
        folder=_root(row.root),
        precision=_precision(row.precision or "second"),
        estimated_year=min(int(row.year), datetime.now().year) if row.year else None,
        stack=row.stack,
        versions=row.versions,
        archived=row.state == "archived",
        position=None if row.latitude is None else (row.latitude, row.longitude),
        place=row.place,
        size=row.size,
        camera=row.camera,
        is_screenshot=bool(row.is_screenshot),
        seconds=row.seconds,
        poster_time=row.poster_time,
        edit=edit,
        whole_size=whole,
        sheet=cut.sheet if cut else None,
        number=cut.number if cut else 0,
        corners=turned_print(turned_points(cut.corners, turns), turns) if cut else (),
        prints=row.prints,
        motion=to_path(row.motion) if row.motion else None,
        title=row.title,
        original_name=row.name,
    )


def with_a_file(db: Db, photos: Iterable[int]) -> list[int]:
    """Each once, in the same order."""
    sql = "SELECT o.id FROM json_each(?) j CROSS JOIN photos o ON o.id = j.value WHERE file ORDER BY j.key"
    return column(db, sql, listed(dict.fromkeys(photos)))


def extra_turns(db: Db, photo: int) -> int:
    """Those that the user or another tool gave. Stored boxes and thumbnails are without them."""
    return value(db, "SELECT extra_turns FROM photos WHERE id = ?", photo) or 0


def files_of(db: Db, photos: Iterable[int]) -> list[PhotoFile]:
    """A print has none of its own."""
    sql = (
        f"SELECT photo, path, offline, size FROM files WHERE photo IN {LIST} AND NOT is_motion ORDER BY path"
    )
    rows = db.execute(sql, (listed(photos),))
    return [PhotoFile(photo, to_path(path), bool(offline), size) for photo, path, offline, size in rows]


def count(db: Db) -> int:
    return value(db, "SELECT count(*) FROM photos WHERE state = 'shown'")


def count_read(db: Db) -> int:
    """Without those that are known only by their headers."""
    return value(db, "SELECT count(digest) FROM photos")


def is_unread(db: Db, photo: int) -> bool:
    return bool(value(db, "SELECT digest IS NULL FROM photos WHERE id = ?", photo))


def count_archived(db: Db) -> int:
    return value(db, "SELECT count(*) FROM photos WHERE state != 'shown' AND state = 'archived'")


def out_of_sight(db: Db) -> list[int]:
    """The archived photos, the lesser versions and the sheets that are split."""
    return column(db, "SELECT id FROM photos WHERE state != 'shown' AND file IS NOT NULL")


def hidden_elsewhere(db: Db) -> set[int]:
    """Those that another program hid or deleted, unless the user has taken them out of the archive."""
    sql = """SELECT o.id FROM photos o JOIN files best ON best.id = o.file
        WHERE state != 'shown' AND best.archived
            AND NOT EXISTS (SELECT 1 FROM files WHERE photo = best.photo AND NOT archived AND NOT is_motion)
            AND NOT EXISTS (SELECT 1 FROM archive WHERE photo = o.id AND NOT archived)"""
    return set(column(db, sql))


def at_path(db: Db, path: Path | str) -> int | None:
    return value(db, "SELECT photo FROM files WHERE path = ?", os.fsencode(path))


def join_own_events(db: Db, photos: list[int]) -> None:
    """Puts them in the events that the user made of them. Finding all events again is slow, and can wait."""
    if not photos:
        return
    own = f"FROM event_photos WHERE photo IN {LIST}"
    db.execute(
        f"INSERT INTO events SELECT DISTINCT event, '' {own} ON CONFLICT DO NOTHING", (listed(photos),)
    )
    sql = (
        f"UPDATE photos SET event = own.event FROM (SELECT * {own}) own WHERE id = photo AND state = 'shown'"
    )
    db.execute(sql, (listed(photos),))


def bursts(db: Db) -> dict[int, int]:
    return dict(db.execute("SELECT id, burst FROM photos WHERE burst IS NOT NULL"))


def vaguely_dated(db: Db) -> dict[int, Precision]:
    rows = db.execute("SELECT id, precision FROM photos WHERE precision NOT IN ('second', 'day')")
    return {photo: Precision(precision) for photo, precision in rows}


def keywords(db: Db) -> list[str]:
    """All that are in use, the commonest first."""
    sql = "SELECT value FROM photos, json_each(keywords) WHERE state = 'shown'"
    return column(db, f"{sql} GROUP BY 1 ORDER BY count(*) DESC")
