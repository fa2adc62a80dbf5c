"""What stacking needs to know of photos and their files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from famgui.catalog.indexed import START_BYTES
from famgui.catalog.sql import LIST, Db, column, listed, to_path
from famgui.domain.picture import DateSource

FINGERPRINT = "fingerprint"  # the analyser
_BY_CAMERA = list(DateSource).index(DateSource.EXIF)


class Candidate(NamedTuple):
    """A photo that may be a version of another. All that its file states is None once that is deleted."""

    id: int
    shot: int | None
    merit: float | None
    width: int
    height: int
    seconds: float | None
    has_pages: bool  # or frames, beyond the first
    is_screenshot: bool
    exposed: float | None  # by the camera's clock
    camera: str | None
    size: int | None
    is_raw: bool | None
    has_problem: bool  # it may be cut short
    stated: int  # how many of a position, a caption and keywords its file holds
    has_motion: bool  # it is a Live Photo
    offline: bool | None
    is_outdated: bool | None  # its file waits to be read again, as after an upgrade
    turns: int  # from its file's upright picture
    path: Path | None

    @property
    def name(self) -> str:
        return self.path.name if self.path else ""


def candidates(db: Db, photos: Iterable[int]) -> dict[int, Candidate]:
    rows = db.execute(
        f"""SELECT o.id, shot, merit, width, height, seconds,
                seconds ISNULL AND length(digest) > {START_BYTES}, o.is_screenshot,
                iif(date_rank = ?, taken, NULL), camera, size, is_raw, problem NOTNULL,
                (f.latitude NOTNULL) + (f.caption NOTNULL) + (f.keywords NOTNULL),
                EXISTS (SELECT 1 FROM files WHERE photo = o.id AND is_motion),
                offline, sidecar_stamp = -1, coalesce(f.turns, 0), path
            FROM photos o LEFT JOIN files f ON f.id = file WHERE o.id IN {LIST}""",
        (_BY_CAMERA, listed(photos)),
    )
    return {row[0]: Candidate._make((*row[:-1], row[-1] and to_path(row[-1]))) for row in rows}


def with_same_shot(db: Db, photos: Iterable[int]) -> list[int]:
    """Those of them that are versions, and their other versions."""
    shots = f"SELECT shot FROM photos WHERE id IN {LIST} AND shot NOTNULL"
    return column(db, f"SELECT id FROM photos WHERE shot IN ({shots})", listed(photos))


def fingerprints(db: Db, version: str, up_to: int) -> Iterable[tuple[int, bytes]]:
    """(photo, fingerprint) of those stored up to that serial number."""
    sql = "SELECT photo, result FROM analyses WHERE id <= ? AND +analyser = ? AND version = ?"
    return db.execute(f"{sql} AND result NOTNULL", (up_to, FINGERPRINT, version))


def fingerprints_of(db: Db, version: str, photos: Iterable[int]) -> dict[int, bytes]:
    sql = f"SELECT photo, result FROM analyses WHERE photo IN {LIST} AND +analyser = ? AND version = ?"
    return {photo: data or b"" for photo, data in db.execute(sql, (listed(photos), FINGERPRINT, version))}


def timeline(db: Db, photos: Iterable[int], seconds: float | None) -> list[tuple[int, float]]:
    """(photo, moment) of the shown photos within that time of these, or of all dated ones. Oldest first."""
    if seconds is None:
        sql = "SELECT id, moment FROM photos WHERE state = 'shown' AND moment NOTNULL ORDER BY moment"
        return db.execute(sql).fetchall()
    sql = f"""SELECT DISTINCT id, moment FROM (SELECT DISTINCT moment AS at FROM photos WHERE id IN {LIST})
        CROSS JOIN photos ON moment BETWEEN at - ?2 AND at + ?2 AND state = 'shown' ORDER BY moment"""
    return db.execute(sql, (listed(photos), seconds)).fetchall()


def set_bursts(db: Db, bursts: Iterable[tuple[int | None, int]]) -> None:
    """(burst, photo)."""
    db.executemany("UPDATE photos SET burst = ?1 WHERE id = ?2 AND burst IS NOT ?1", bursts)
