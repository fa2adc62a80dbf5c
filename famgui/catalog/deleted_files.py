"""The files that each step moved to the bin, with the rows that undo needs to take them in again."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from famgui.catalog import assignments, details, files, indexed, meta
from famgui.catalog.sql import Db, column, marks, to_path, value
from famgui.catalog.tables import table

_PLACE = ("id", "path", "directory")  # the columns of `files` that a returning file gets afresh
_WITH_A_FILE = ("sidecars", "file_albums")  # their rows go with it


class DeletedFile(NamedTuple):
    path: Path
    photo: int
    receipt: Sequence[Any]  # by which it is found in the bin
    is_sidecar: bool = False


def has_any(db: Db, step: int) -> bool:
    return bool(value(db, "SELECT 1 FROM deleted_files WHERE step = ?", step))


def of_step(db: Db, step: int) -> list[DeletedFile]:
    sql = "SELECT path, photo, receipt, dropped IS NULL FROM deleted_files WHERE step = ? ORDER BY rowid"
    return [
        DeletedFile(to_path(path), photo, json.loads(receipt), bool(is_sidecar))
        for path, photo, receipt, is_sidecar in db.execute(sql, (step,))
    ]


def announce(db: Db, step: int, leaving: Iterable[DeletedFile]) -> None:
    """Call it before they move."""
    db.execute("DELETE FROM deleted_files WHERE step = ?", (step,))
    for path, photo, receipt, _is_sidecar in leaving:
        row = step, os.fsencode(path), photo, json.dumps(receipt), _rows_of(db, path)
        db.execute("INSERT INTO deleted_files VALUES (?, ?, ?, ?, ?)", row)


def conclude(db: Db, step: int, moved: Sequence[DeletedFile]) -> None:
    """Those that did move leave the catalogue, and the others are forgotten."""
    forget(db, step, {file.path for file in of_step(db, step)} - {file.path for file in moved})
    db.executemany(
        "UPDATE deleted_files SET receipt = ? WHERE step = ? AND path = ?",
        ((json.dumps(file.receipt), step, os.fsencode(file.path)) for file in moved),
    )
    files.drop(db, column(db, "SELECT id FROM deleted_files JOIN files USING (path) WHERE step = ?", step))


def forget(db: Db, step: int, paths: Iterable[Path]) -> None:
    sql = "DELETE FROM deleted_files WHERE step = ? AND path = ?"
    db.executemany(sql, ((step, os.fsencode(path)) for path in paths))


def reinstate(db: Db, step: int, returned: dict[Path, Path]) -> None:
    """`returned` has where each file is now, by where it was."""
    back = []
    for former, path in returned.items():
        sql = "UPDATE deleted_files SET path = ? WHERE step = ? AND path = ? RETURNING photo, dropped"
        photo, dropped = db.execute(sql, (os.fsencode(path), step, os.fsencode(former))).fetchone()
        if dropped:
            back.append((json.loads(dropped), photo, path))
    # In their former order, which decides between equal copies.
    for rows, _photo, path in sorted(back, key=lambda each: each[0]["id"]):
        _put_back(db, rows, path)
    if photos := {photo for _rows, photo, _path in back}:
        details.refresh(db, photos)
        assignments.apply_corrections(db, faces := indexed.faces_in(db, photos))
        assignments.faces_changed(db, faces)
        meta.put(db, meta.Key.SCAN_DUE, 1)


def _rows_of(db: Db, path: Path) -> str | None:
    """None for a sidecar."""
    if not (file := value(db, "SELECT id FROM files WHERE path = ?", os.fsencode(path))):
        return None

    def read(name: str, key: str) -> list[dict[str, Any]]:
        columns = [each for each in table(db, name).columns if each not in (*_PLACE, key)]
        rows = db.execute(f"SELECT {', '.join(columns)} FROM {name} WHERE {key} = ?", (file,))
        return [dict(zip(columns, row, strict=True)) for row in rows]

    tags = column(db, "SELECT id FROM tags WHERE file = ?", file)
    rows = {name: read(name, "file") for name in _WITH_A_FILE}
    return json.dumps({"id": file, "file": read("files", "id")[0], "tags": tags, **rows})


def _put_back(db: Db, rows: dict[str, Any], path: Path) -> None:
    """Under a new id, as a scan that is under way may be about to drop the old one."""
    own = rows["file"] | {"path": os.fsencode(path), "directory": os.fsencode(path.parent)}
    if files.any_known(db, [str(path)]) or not value(db, "SELECT 1 FROM folders WHERE id = ?", own["folder"]):
        return
    file = _insert(db, "files", own)
    for name in _WITH_A_FILE:
        for row in rows[name]:
            _insert(db, name, row | {"file": file})
    sql = "UPDATE tags SET file = ? WHERE id = ? AND photo = ? AND file IS NULL"
    db.executemany(sql, ((file, tag, own["photo"]) for tag in rows["tags"]))


def _insert(db: Db, name: str, row: dict[str, Any]) -> int | None:
    sql = f"INSERT INTO {name} ({', '.join(row)}) VALUES ({marks(len(row))})"
    return db.execute(sql, list(row.values())).lastrowid
