"""The files that have, or should have, a sidecar of famgui's, and what was last written to each."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from famgui.catalog import tags
from famgui.catalog.sql import Db, column, to_path, value


class SidecarFile(NamedTuple):
    """A file as the last scan read it."""

    id: int
    photo: int
    path: Path
    size: int
    modified: int
    stamp: int
    turns: int  # with those that the user gave
    caption: str | None
    keywords: list[str]
    digest: str | None  # of what its sidecar was last made to say, unless another tool has been at it since
    caption_corrected: bool
    stars_given: int | None  # by the user


class SidecarRecord(NamedTuple):
    earlier: Mapping[str, Any]  # what the file and its sidecars would state without famgui's writing
    written: Mapping[str, Any]  # what they state with it


def files(db: Db) -> list[SidecarFile]:
    """The files within reach that have a named face or a correction to write, by folder."""
    rows = db.execute(
        """SELECT f.id, o.id, path, size, modified, sidecar_stamp, f.turns + o.extra_turns,
                f.caption, f.keywords, iif(s.stamp = sidecar_stamp, s.digest, iif(s.file, '', NULL)),
                o.id IN (SELECT photo FROM captions), (SELECT stars FROM ratings WHERE photo = o.id)
            FROM files f JOIN photos o ON o.id = f.photo LEFT JOIN sidecars s ON s.file = f.id
            WHERE NOT (offline OR failed OR is_motion) AND o.digest IS NOT NULL AND (
                s.file OR date_corrected OR o.caption IS NOT f.caption OR o.keywords IS NOT f.keywords
                OR o.id IN (SELECT photo FROM ratings)
                OR o.id IN (SELECT photo FROM assignments WHERE standing UNION SELECT photo FROM tags
                    UNION SELECT photo FROM edits UNION SELECT sheet FROM prints))
            ORDER BY directory, path"""
    )
    return [
        SidecarFile(
            file,
            photo,
            to_path(path),
            size,
            modified,
            stamp,
            turns % 4,
            caption,
            json.loads(words or "[]"),
            digest,
            bool(corrected),
            stars,
        )
        for file, photo, path, size, modified, stamp, turns, caption, words, digest, corrected, stars in rows
    ]


_STATED = "SELECT a.name FROM tags t JOIN aliases a ON a.id = alias WHERE photo = ?1 AND file = ?2"


def names_given(db: Db, file: SidecarFile) -> list[str]:
    """The names that the file states, of people whom the user has named."""
    return column(db, f"{_STATED} AND a.person IN (SELECT person FROM names)", file.photo, file.id)


def names_misplaced(db: Db, file: SidecarFile) -> list[str]:
    """The names that the file states, where the user has corrected whose face is whose."""
    return column(
        db,
        f"""{_STATED} AND (
            EXISTS (SELECT 1 FROM face_labels WHERE face = t.face AND person IS NOT a.person)
            OR EXISTS (SELECT 1 FROM faces f CROSS JOIN face_labels l ON l.face = f.id
                WHERE f.photo = ?1 AND f.id IS NOT t.face AND l.person = a.person)
            OR EXISTS (SELECT 1 FROM faces f CROSS JOIN rejections r ON r.face = f.id
                WHERE f.photo = ?1 AND r.person = a.person))""",
        file.photo,
        file.id,
    )


def record(db: Db, file: int) -> SidecarRecord | None:
    row = db.execute("SELECT earlier, written FROM sidecars WHERE file = ?", (file,)).fetchone()
    return row and SidecarRecord(*map(json.loads, row))


def was_written_for_another(db: Db, file: int, photo: int) -> bool:
    """Whether the file's sidecar is just as famgui left it for a different photo, as after renumbering."""
    sql = "SELECT s.photo FROM files f JOIN sidecars s ON s.stamp = sidecar_stamp WHERE f.id = ? AND s.stamp"
    photos = column(db, sql, file)
    return bool(photos) and photo not in photos


def put_record(db: Db, file: int, new: SidecarRecord) -> None:
    """The file counts as out of date until `mark_current`. Forgotten names are not kept."""
    has_forgotten = value(db, "SELECT 1 FROM forgotten_names")

    def stored(statements: Mapping[str, Any]) -> str:
        return json.dumps(
            {
                key: each
                for key, each in statements.items()
                if not (has_forgotten and tags.is_forgotten(db, key.partition(" ")[2]))
            }
        )

    db.execute(
        """INSERT INTO sidecars (file, digest, stamp, earlier, written) SELECT id, '', 0, ?1, ?2 FROM files
            WHERE id = ?3 ON CONFLICT DO UPDATE SET digest = '', earlier = ?1, written = ?2""",
        (stored(new.earlier), stored(new.written), file),
    )


def erase_forgotten(db: Db) -> None:
    for file in column(db, "SELECT file FROM sidecars"):
        if found := record(db, file):
            put_record(db, file, found)


def mark_current(db: Db, file: SidecarFile, digest: str, stamp: int) -> None:
    """With the stamp of the sidecars as they now are, the next scan finds nothing to read."""
    db.execute(
        "UPDATE files SET sidecar_stamp = ? WHERE id = ? AND sidecar_stamp = ?", (stamp, file.id, file.stamp)
    )
    db.execute(
        "UPDATE sidecars SET digest = ?, stamp = ?, photo = ? WHERE file = ?",
        (digest, stamp, file.photo, file.id),
    )
