"""What each analyser found in each photo, and which photos it has yet to see."""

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
