"""The photo folders, and what could not be read in them."""

import os
from collections.abc import Mapping
from pathlib import Path

from famgui import i18n
from famgui.catalog.sql import Db, column, range_under, to_path, value
from famgui.domain.photos import Folder, Problem


def paths(db: Db) -> dict[int, Path]:
    return {
        folder: to_path(path) for folder, path in db.execute("SELECT id, path FROM folders ORDER BY path")
    }


def read(db: Db) -> list[Folder]:
    rows = db.execute(
        "SELECT id, path, offline, (SELECT count(DISTINCT photo) FROM files WHERE folder = folders.id),"
        " left_out FROM folders ORDER BY path"
    )
    return [Folder(folder, to_path(path), bool(offline), *counts) for folder, path, offline, *counts in rows]


def left_out(db: Db) -> int:
    """How many files are neither photos nor videos."""
    return value(db, "SELECT coalesce(sum(left_out), 0) FROM folders")


def add(db: Db, path: Path) -> None:
    """A folder inside a known one adds nothing, and one around known ones takes them over."""
    if any(path.is_relative_to(known) for known in paths(db).values()):
        return
    folder = value(db, "INSERT INTO folders (path) VALUES (?) RETURNING id", os.fsencode(path))
    for inner in column(db, "SELECT id FROM folders WHERE path > ? AND path < ?", *range_under(path)):
        _hand_over(db, inner, folder)


def _hand_over(db: Db, folder: int, successor: int) -> None:
    for table in ("files", "photos", "unreadable_folders", "sources", "records"):
        db.execute(f"UPDATE {table} SET folder = ? WHERE folder = ?", (successor, folder))
    db.execute("DELETE FROM folders WHERE id = ?", (folder,))


def excluded(db: Db) -> list[Path]:
    """The subfolders that the user left out."""
    return [to_path(path) for path in column(db, "SELECT path FROM excluded_folders")]


def include(db: Db, path: Path) -> bool:
    """False if it was not left out."""
    return bool(db.execute("DELETE FROM excluded_folders WHERE path = ?", (os.fsencode(path),)).rowcount)


def outdate_files(db: Db) -> None:
    """Without its time, a file counts as changed."""
    db.execute("UPDATE files SET modified = NULL")


def note_scan(db: Db, folder: int, offline: bool, left_out: int, unreadable: Mapping[str, str]) -> None:
    db.execute(
        "UPDATE folders SET offline = ?1, left_out = ?2 WHERE id = ?3 AND (offline, left_out) != (?1, ?2)",
        (offline, left_out, folder),
    )
    rows = {(os.fsencode(path), folder, i18n.stored(reason)) for path, reason in unreadable.items()}
    if rows != set(db.execute("SELECT * FROM unreadable_folders WHERE folder = ?", (folder,))):
        db.execute("DELETE FROM unreadable_folders WHERE folder = ?", (folder,))
        db.executemany("INSERT OR REPLACE INTO unreadable_folders VALUES (?, ?, ?)", rows)


def directories(db: Db) -> dict[str, str]:
    """Each directory that holds photos: its path, and the part of that from the photo folder's name on."""
    following = "(SELECT min(directory) FROM files WHERE directory > {} AND photo)"
    # Hops from directory to directory, where DISTINCT would visit every file.
    hops = f"SELECT {following.format('zeroblob(0)')} UNION ALL SELECT {following.format('at')} FROM hop"
    stored = column(db, f"WITH RECURSIVE hop (at) AS ({hops} WHERE at IS NOT NULL) SELECT at FROM hop")
    paths_held = [os.fsdecode(each) for each in stored if each]
    found: dict[str, str] = {}
    for root in paths(db).values():
        inside, cut = str(root).rstrip(os.sep) + os.sep, len(str(root.parent))
        found |= {
            path: path[cut:].lstrip(os.sep) for path in paths_held if (path + os.sep).startswith(inside)
        }
    return found


def problems(db: Db) -> list[Problem]:
    rows = db.execute(
        "SELECT path, problem, failed FROM files WHERE problem IS NOT NULL"
        " UNION ALL SELECT path, reason, 1 FROM unreadable_folders"
        " UNION ALL SELECT path, problem, 0 FROM sources WHERE problem IS NOT NULL"
    )
    return [
        Problem(to_path(path), i18n.restored(reason), bool(skipped)) for path, reason, skipped in sorted(rows)
    ]


def drop_if_vacated(db: Db, folder: int, successor: int) -> None:
    """A folder that was renamed goes, once all its files have turned up in another."""
    if not value(db, "SELECT 1 FROM files WHERE folder = ?", folder):
        db.execute("DELETE FROM unreadable_folders WHERE folder = ?", (folder,))
        _hand_over(db, folder, successor)
