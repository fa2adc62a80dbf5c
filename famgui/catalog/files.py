"""The files last seen in the photo folders."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from famgui.catalog import assignments, details, folders, meta
from famgui.catalog.sql import LIST, Db, column, listed, range_under, value
from famgui.domain.dates import to_seconds
from famgui.domain.picture import DateSource, Metadata
from famgui.i18n import stored


class KnownFile(NamedTuple):
    id: int
    folder: int
    size: int
    modified: int | None  # None where reading failed for a transient reason
    sidecar_stamp: int
    on_other_drive: bool  # than its photo folder
    offline: bool


class FileEntry(NamedTuple):
    """A file as it was found."""

    folder: int
    path: str
    size: int
    modified: int | None
    sidecar_stamp: int
    is_raw: bool
    on_other_drive: bool


def known(db: Db) -> dict[str, KnownFile]:
    rows = db.execute(
        "SELECT path, id, folder, size, modified, sidecar_stamp, on_other_drive, offline FROM files"
    )
    return {os.fsdecode(row[0]): KnownFile._make(row[1:]) for row in rows}


def any_known(db: Db, paths: Iterable[str]) -> bool:
    return any(value(db, "SELECT 1 FROM files WHERE path = ?", os.fsencode(path)) for path in paths)


def unread(db: Db) -> list[str]:
    """Those known only by their headers: the newest first, and screenshots last."""
    sql = "SELECT path FROM photos o JOIN files f ON f.id = file WHERE digest IS NULL"
    return [os.fsdecode(path) for path in column(db, f"{sql} ORDER BY o.is_screenshot, moment DESC, path")]


def other_half(db: Db, path: str, is_raw: bool) -> int | None:
    """The photo of the file with the same stem that may make a RAW and JPEG pair with this one."""
    stem = os.fsencode(path.rpartition(".")[0])
    rows = db.execute(
        "SELECT path, photo FROM files JOIN photos o ON o.id = photo WHERE path > ? AND path < ?"
        " AND is_raw != ? AND digest IS NOT NULL AND seconds IS NULL AND NOT is_motion",
        (stem + b".", stem + b"/", is_raw),
    )
    return next((photo for other, photo in rows if other.rpartition(b".")[0] == stem), None)


def _directory(path: str) -> bytes:
    return os.fsencode(os.path.split(path)[0])


def note(db: Db, entry: FileEntry, problem: str | None) -> int:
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
        problem and stored(problem),
    )


def attach(db: Db, file: int, photo: int, turns: int, found: Metadata, is_motion: bool = False) -> None:
    """`turns` set this file upright. Another tool's turns count only as far as they go beyond those."""
    latitude, longitude = found.position or (None, None)
    stated = {
        "photo": photo,
        "turns": turns,
        "taken": found.taken and to_seconds(found.taken),
        "precision": found.precision,
        "date_rank": found.date_source and list(DateSource).index(found.date_source),
        "caption": found.caption,
        "keywords": json.dumps(found.keywords) if found.keywords else None,
        "rating": found.rating,
        "latitude": latitude,
        "longitude": longitude,
        "camera": found.camera,
        "is_screenshot": found.is_screenshot,
        "archived": found.archived,
        "extra_turns": found.extra_turns and (found.extra_turns - turns) % 4,
        "live_id": found.live_id,
        "utc_offset": found.utc_offset,
        "utc": to_seconds(found.taken) if found.taken and found.is_utc else None,
        "is_motion": is_motion,
        "title": found.title,
        "name": found.name,
        "location": found.location,
        "program": found.program,
    }
    db.execute(
        f"""UPDATE files SET {", ".join(f"{name} = :{name}" for name in stated)}, failed = 0,
            place = iif(latitude = :latitude AND longitude = :longitude, place, NULL) WHERE id = :file""",
        stated | {"file": file},
    )
    db.execute("DELETE FROM file_albums WHERE file = ?", (file,))
    if found.albums and not is_motion:
        rows = ((file, *album) for album in found.albums)
        db.executemany("INSERT INTO file_albums VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", rows)


def set_place(db: Db, file: int, place: int | None) -> None:
    db.execute("UPDATE files SET place = ? WHERE id = ?", (place, file))


def release(db: Db, file: int) -> None:
    db.execute("UPDATE files SET photo = NULL WHERE id = ?", (file,))


def move(db: Db, file: int, to: FileEntry) -> None:
    """What another program's catalogue stated of it comes along."""
    former = value(db, "SELECT path FROM files WHERE id = ?", file)
    sql = "UPDATE OR IGNORE records SET path = ?, folder = ? WHERE path = ?"
    db.execute(sql, (os.fsencode(to.path), to.folder, former))
    db.execute("DELETE FROM records WHERE path = ?", (former,))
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
    details.refresh(db, photos_of(db, files))


def drop(db: Db, files: list[int]) -> None:
    """Their photos and faces stay, with their corrections, in case they return."""
    affected = photos_of(db, files)
    db.execute(f"DELETE FROM files WHERE id IN {LIST}", (listed(files),))
    details.refresh(db, affected)
    sql = f"SELECT f.id FROM faces f JOIN photos o ON o.id = photo WHERE file IS NULL AND o.id IN {LIST}"
    if faces := column(db, sql, listed(affected)):
        assignments.renew_anchors(db)
    if affected:
        assignments.faces_changed(db, faces)


def drop_excluded(db: Db) -> None:
    """Their files leave at once. Those of a folder that is no longer left out return with the next scan."""
    for folder in folders.excluded(db):
        drop(db, column(db, "SELECT id FROM files WHERE path > ? AND path < ?", *range_under(folder)))
    meta.put(db, meta.Key.SCAN_DUE, 1)


def drop_offline_copies(db: Db, photo: int, path: str) -> None:
    """A file of the same name that turns up elsewhere is the offline one, moved."""
    name = os.path.split(os.fsencode(path))[1]
    for file, other in db.execute(
        "SELECT id, path FROM files WHERE photo = ? AND offline", (photo,)
    ).fetchall():
        if os.path.split(other)[1] == name:
            db.execute("DELETE FROM files WHERE id = ?", (file,))


def others_of(db: Db, photo: int, file: int) -> list[int]:
    """The photo's other files, apart from RAW ones and a Live Photo's video."""
    return column(
        db, "SELECT id FROM files WHERE photo = ? AND id != ? AND NOT is_raw AND NOT is_motion", photo, file
    )


def dates_of(db: Db, photo: int) -> list[float]:
    return column(db, "SELECT taken FROM files WHERE photo = ? AND taken IS NOT NULL", photo)


def note_failure(db: Db, path: str, problem: str) -> None:
    """Its photo stays as it is, and the file is not opened again until it changes."""
    db.execute(
        "UPDATE files SET problem = ?, failed = 1 WHERE path = ?", (stored(problem), os.fsencode(path))
    )
