"""The files last seen in the album folders."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from famgui.catalog import meta, photos
from famgui.catalog.sql import LIST, Db, column, listed, value
from famgui.domain.dates import to_seconds
from famgui.domain.picture import DateSource, Metadata
from famgui.domain.text import searchable


class Known(NamedTuple):
    id: int
    folder: int
    size: int
    modified: int | None  # None where reading failed for a reason that may pass
    sidecar_stamp: int
    on_other_drive: bool  # than its album folder
    offline: bool


class Entry(NamedTuple):
    """A file as it was found."""

    folder: int
    path: str
    size: int
    modified: int | None
    sidecar_stamp: int
    is_raw: bool
    on_other_drive: bool


def known(db: Db) -> dict[str, Known]:
    rows = db.execute(
        "SELECT path, id, folder, size, modified, sidecar_stamp, on_other_drive, offline FROM files"
    )
    return {os.fsdecode(row[0]): Known._make(row[1:]) for row in rows}


def twin(db: Db, path: str, is_raw: bool) -> tuple[int, float | None] | None:
    """The photo and date of the other half of a RAW and JPEG pair: the file of the same stem."""
    stem = os.fsencode(path.rpartition(".")[0])
    rows = db.execute(
        "SELECT path, photo, taken FROM files WHERE path > ? AND path < ?"
        " AND is_raw != ? AND photo IS NOT NULL",
        (stem + b".", stem + b"/", is_raw),
    )
    return next(((photo, taken) for other, photo, taken in rows if other.rpartition(b".")[0] == stem), None)


def _directory(path: str) -> bytes:
    return os.fsencode(os.path.split(path)[0])


def note(db: Db, entry: Entry, problem: str | None) -> int:
    """It counts as failed until `attach`. It keeps any photo it had, as it may just be half rewritten."""
    return value(
        db,
        """INSERT INTO files (folder, path, directory, size, modified, sidecar_stamp, is_raw, on_other_drive,
                problem, failed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1)
            ON CONFLICT DO UPDATE SET size = ?4, modified = ?5, sidecar_stamp = ?6, on_other_drive = ?8,
                problem = ?9, failed = 1, offline = 0 RETURNING id""",
        entry.folder,
        os.fsencode(entry.path),
        _directory(entry.path),
        *entry[2:],
        problem,
    )


def attach(db: Db, file: int, path: str, photo: int, turns: int, found: Metadata) -> None:
    name = os.path.split(path)[1].rpartition(".")[0]
    db.execute(
        """UPDATE files SET photo = ?, turns = ?, taken = ?, date_rank = ?, caption = ?, keywords = ?,
            rating = ?, latitude = ?, longitude = ?, words = ?, failed = 0 WHERE id = ?""",
        (
            photo,
            turns,
            found.taken and to_seconds(found.taken),
            found.date_source and list(DateSource).index(found.date_source),
            found.caption,
            json.dumps(found.keywords) if found.keywords else None,
            found.rating,
            *(found.position or (None, None)),
            searchable(" ".join([found.caption or "", *found.keywords, name])),
            file,
        ),
    )


def move(db: Db, file: int, to: Entry) -> None:
    db.execute(
        "UPDATE files SET folder = ?, path = ?, directory = ?, on_other_drive = ?, offline = 0 WHERE id = ?",
        (to.folder, os.fsencode(to.path), _directory(to.path), to.on_other_drive, file),
    )


def photos_of(db: Db, files: Iterable[int]) -> list[int]:
    return column(
        db, f"SELECT DISTINCT photo FROM files WHERE id IN {LIST} AND photo IS NOT NULL", listed(files)
    )


def set_offline(db: Db, files: list[int], offline: bool) -> None:
    db.execute(f"UPDATE files SET offline = ? WHERE id IN {LIST}", (offline, listed(files)))
    photos.settle(db, photos_of(db, files))


def drop(db: Db, files: list[int]) -> None:
    """Their photos and faces stay, with all that was said about them, in case they return."""
    affected = photos_of(db, files)
    db.execute(f"DELETE FROM files WHERE id IN {LIST}", (listed(files),))
    photos.settle(db, affected)
    sql = f"SELECT count(*) FROM faces f JOIN photos o ON o.id = photo WHERE file IS NULL AND o.id IN {LIST}"
    if faces := value(db, sql, listed(affected)):
        meta.bump(db, meta.Key.UNSETTLED, faces)


def drop_offline_copies(db: Db, photo: int, path: str) -> None:
    """A file of the same name that turns up elsewhere is the offline one, moved."""
    name = os.path.split(os.fsencode(path))[1]
    for file, other in db.execute(
        "SELECT id, path FROM files WHERE photo = ? AND offline", (photo,)
    ).fetchall():
        if os.path.split(other)[1] == name:
            db.execute("DELETE FROM files WHERE id = ?", (file,))


def others_of(db: Db, photo: int, file: int) -> list[int]:
    """The photo's other files, apart from RAW ones."""
    return column(db, "SELECT id FROM files WHERE photo = ? AND id != ? AND NOT is_raw", photo, file)


def dates_of(db: Db, photo: int) -> list[float]:
    return column(db, "SELECT taken FROM files WHERE photo = ? AND taken IS NOT NULL", photo)


def note_undescribable(db: Db, path: str, problem: str) -> None:
    """Its photo stays as it is, and the file is not opened again until it changes."""
    db.execute("UPDATE files SET problem = ?, failed = 1 WHERE path = ?", (problem, os.fsencode(path)))
