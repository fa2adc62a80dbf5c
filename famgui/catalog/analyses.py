"""What each analyser found in each photo, and which photos it has yet to see."""

import os
from collections.abc import Iterable

from famgui.catalog.sql import LIST, Db, column, listed, value

FACES = "faces"  # its version is the kind of models, and its results are the rows of `faces`

DONE = "(SELECT photo FROM analyses WHERE analyser = ? AND version = ?)"


def store(db: Db, analyser: str, version: str, results: Iterable[tuple[int, bytes | None]]) -> None:
    """Each under a new serial number. None marks a photo that the analyser could make nothing of."""
    db.executemany(
        "INSERT OR REPLACE INTO analyses SELECT NULL, ?, id, ?, ? FROM photos WHERE id = ?",
        ((analyser, version, result, photo) for photo, result in results),
    )


def discard(db: Db, photo: int, analyser: str | None = None) -> None:
    """The next scan runs that analyser on the photo again, or all of them."""
    db.execute("DELETE FROM analyses WHERE photo = ? AND analyser = coalesce(?, analyser)", (photo, analyser))


def waiting(db: Db, analyser: str, version: str, states: Iterable[str]) -> list[int]:
    """Newest first."""
    if is_complete(db, analyser, version):
        return []
    sql = f"SELECT id FROM photos WHERE id NOT IN {DONE} AND +state IN {LIST} AND digest IS NOT NULL"
    return column(db, f"{sql} ORDER BY +moment DESC, id DESC", analyser, version, listed(states))


def waiting_since_faces(db: Db, analyser: str, version: str, models: str) -> list[tuple[int, str, int]]:
    """(photo, path, turns) of the stills at hand that it has not seen since those models read their faces."""
    rows = db.execute(
        """SELECT o.id, path, f.turns FROM analyses a CROSS JOIN photos o ON o.id = a.photo
            CROSS JOIN files f ON f.id = file
            WHERE a.analyser = ? AND a.version = ? AND NOT EXISTS (SELECT 1 FROM analyses later
                    WHERE (later.photo, later.analyser, later.version) = (a.photo, ?, ?) AND later.id > a.id)
                AND state IN ('shown', 'archived') AND seconds IS NULL AND NOT offline AND NOT failed
            ORDER BY moment DESC, o.id DESC""",
        (FACES, models, analyser, version),
    )
    return [(photo, os.fsdecode(path), turns) for photo, path, turns in rows]


def count(db: Db, analyser: str, version: str) -> int:
    return value(db, f"SELECT count(*) FROM {DONE}", analyser, version)


def is_complete(db: Db, analyser: str, version: str) -> bool:
    """Ten times as quick as looking for the photos that it has yet to see."""
    return count(db, analyser, version) == value(db, "SELECT count(*) FROM photos")


def results(db: Db, analyser: str, version: str, after: int = 0) -> Iterable[tuple[int, int, bytes]]:
    """(serial number, photo, result) of those stored after that serial number, in order."""
    return db.execute(
        "SELECT id, photo, result FROM analyses WHERE id > ? AND +analyser = ? AND version = ?"
        " AND result IS NOT NULL ORDER BY id",
        (after, analyser, version),
    )
