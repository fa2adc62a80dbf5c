"""What stacking, the Duplicates page and imports need to know of photos and their files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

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
    is_screenshot: bool
    exposed: float | None  # by the camera's clock
    camera: str | None
    size: int | None
    is_raw: bool | None
    has_problem: bool  # it may be cut short
    stated: int  # how many of a position, a caption and keywords its file holds
    has_motion: bool  # it is a Live Photo
    offline: bool | None
    turns: int  # from its file's upright picture
    path: Path | None

    @property
    def name(self) -> str:
        return self.path.name if self.path else ""


class CopyRow(NamedTuple):
    stack: int
    photo: int
    file: int
    path: Path
    folder: bytes
    size: int
    modified: int | None
    width: int
    height: int
    is_raw: bool
    offline: bool
    stated: int  # how many of its date, position, caption and keywords it holds


def candidates(db: Db, photos: Iterable[int]) -> dict[int, Candidate]:
    rows = db.execute(
        f"""SELECT o.id, shot, merit, width, height, seconds, o.is_screenshot,
                iif(date_rank = ?, taken, NULL), camera, size, is_raw, problem NOTNULL,
                (f.latitude NOTNULL) + (f.caption NOTNULL) + (f.keywords NOTNULL),
                EXISTS (SELECT 1 FROM files WHERE photo = o.id AND is_motion),
                offline, coalesce(f.turns, 0), path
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


def copies(db: Db, stacks: Iterable[int] | None = None) -> list[CopyRow]:
    """The files of each stack that has several, newest stack first. A Live Photo's video is not a copy."""
    several = """SELECT stack FROM photos WHERE state = 'version' UNION SELECT stack FROM photos WHERE id IN
        (SELECT photo FROM files GROUP BY photo HAVING count(*) > 1)"""
    rows = db.execute(
        f"""SELECT o.stack, o.id, f.id, path, directory, size, modified, o.width, o.height, is_raw,
                offline OR failed,
                (taken IS NOT NULL) + (f.latitude IS NOT NULL)
                    + (f.caption IS NOT NULL) + (f.keywords IS NOT NULL)
            FROM photos o JOIN files f ON f.photo = o.id
            WHERE o.stack IN {f"({several})" if stacks is None else LIST} AND NOT is_motion
            ORDER BY o.moment DESC, o.stack, o.id != o.stack, o.merit DESC, o.id, f.id""",
        () if stacks is None else (listed(stacks),),
    )
    return [CopyRow._make((*row[:3], to_path(row[3]), *row[4:])) for row in rows]


def files_by_size(db: Db) -> dict[int, list[tuple[bytes, int | None]]]:
    """The path and the time of modification of each file."""
    found: dict[int, list[tuple[bytes, int | None]]] = {}
    for size, path, modified in db.execute("SELECT size, path, modified FROM files"):
        found.setdefault(size, []).append((path, modified))
    return found


def files_showing(db: Db, digest: bytes, is_raw: bool) -> list[tuple[Path, bool]]:
    """Each file with those pixels, and whether it is offline."""
    sql = """SELECT path, offline FROM photos o JOIN files f ON f.photo = o.id
        WHERE digest = ? AND is_raw = ? AND NOT is_motion AND NOT failed"""
    return [(to_path(path), bool(offline)) for path, offline in db.execute(sql, (digest, is_raw))]
