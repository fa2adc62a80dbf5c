"""Files that state their time in UTC alone, and the photos that can lend them a time zone."""

from collections.abc import Mapping
from typing import NamedTuple

from famgui.catalog import details, files
from famgui.catalog.sql import Db, value


class UtcFile(NamedTuple):
    id: int
    directory: bytes
    utc: float
    taken: float


class Clock(NamedTuple):
    """When a camera says that it took a photo."""

    taken: float
    utc_offset: int | None
    directory: bytes


def in_utc(db: Db) -> list[UtcFile]:
    rows = db.execute("SELECT id, directory, utc, taken FROM files WHERE utc IS NOT NULL")
    return list(map(UtcFile._make, rows))


def any_stated(db: Db) -> bool:
    return bool(value(db, "SELECT 1 FROM files WHERE utc_offset IS NOT NULL"))


def clocks(db: Db, first: float, last: float) -> list[Clock]:
    rows = db.execute(
        """SELECT taken, utc_offset, directory FROM files WHERE taken BETWEEN ? AND ?
            AND precision = 'second' AND utc IS NULL AND (utc_offset IS NOT NULL OR camera IS NOT NULL)""",
        (first, last),
    )
    return list(map(Clock._make, rows))


def store_local_times(db: Db, taken: Mapping[int, float]) -> None:
    """By file."""
    db.executemany("UPDATE files SET taken = ?2 WHERE id = ?1", taken.items())
    details.refresh(db, files.photos_of(db, taken))
