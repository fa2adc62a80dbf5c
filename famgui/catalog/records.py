"""What other programs' catalogues state of files. It is kept, so it outlives those catalogues."""

import json
import os
from collections.abc import Collection, Iterable
from functools import cache, partial
from pathlib import Path

from famgui.catalog import tags
from famgui.catalog.sql import LIST, Db, column, listed, value
from famgui.domain.moving_in import Arrived, Program, Record

_DEFAULTS = Record("")
_IN_CLOUD = "json_extract(record, '$.may_be_in_cloud')"
_encode = json.JSONEncoder(separators=(",", ":")).encode


def state_of(db: Db, source: Path) -> str | None:
    """In which it was last read."""
    return value(db, "SELECT state FROM sources WHERE path = ?", os.fsencode(source))


def note_source(
    db: Db, source: Path, folder: int, program: Program, state: str | None, problem: str | None
) -> bool:
    """Whether it has a problem that it did not have before."""
    before = value(db, "SELECT problem FROM sources WHERE path = ?", os.fsencode(source))
    sql = "INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?)"
    db.execute(sql, (os.fsencode(source), folder, program, state, problem))
    return problem is not None and problem != before


def keep_sources(db: Db, found: Collection[Path], folders: Iterable[int]) -> None:
    """Drops the others in those photo folders. What they stated of the files that are there stays."""
    known = column(db, f"SELECT path FROM sources WHERE folder IN {LIST}", listed(folders))
    for path in set(known) - set(map(os.fsencode, found)):
        db.execute("DELETE FROM sources WHERE path = ?", (path,))
        db.execute("DELETE FROM records WHERE source = ? AND path NOT IN (SELECT path FROM files)", (path,))


def _stored(record: Record) -> str:
    fields = zip(Record._fields, record, _DEFAULTS, strict=True)
    return _encode({name: each for name, each, default in fields if each or (default is None and each == 0)})


def put_all(db: Db, source: Path, folder: int, found: Iterable[tuple[str, Record]]) -> None:
    """The next survey takes a file whose record is new or has changed for one that must be read."""
    is_forgotten = cache(partial(tags.is_forgotten, db))
    for path, record in found:
        if any(is_forgotten(face[0]) for face in record.faces):
            record = record._replace(faces=[face for face in record.faces if not is_forgotten(face[0])])
        row = os.fsencode(path), folder, os.fsencode(source), _stored(record)
        if db.execute(
            """INSERT INTO records (path, folder, source, record) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
                SET folder = ?2, source = ?3, record = ?4 WHERE (source, record) != (?3, ?4)""",
            row,
        ).rowcount:
            db.execute("UPDATE files SET sidecar_stamp = -1 WHERE path = ?", row[:1])


def drop_deleted(db: Db, source: Path, stated: Iterable[str]) -> None:
    """A photo that its program no longer has is not in the cloud either."""
    gone = set(may_be_in_cloud(db, str(source))).difference(stated)
    db.executemany("DELETE FROM records WHERE path = ?", ((os.fsencode(path),) for path in gone))


def of_path(db: Db, path: str) -> Record | None:
    stored = value(db, "SELECT record FROM records WHERE path = ?", os.fsencode(path))
    return Record(**json.loads(stored)) if stored else None


def may_be_in_cloud(db: Db, source: str) -> list[str]:
    sql = f"SELECT path FROM records WHERE source = ? AND {_IN_CLOUD}"
    return [os.fsdecode(path) for path in column(db, sql, os.fsencode(source))]


def erase_forgotten(db: Db) -> None:
    is_forgotten = cache(partial(tags.is_forgotten, db))
    for path, stored in db.execute(
        """SELECT path, record FROM records WHERE record LIKE '%"faces"%'"""
    ).fetchall():
        record = Record(**json.loads(stored))
        if len(kept := [face for face in record.faces if not is_forgotten(face[0])]) < len(record.faces):
            sql = "UPDATE records SET record = ? WHERE path = ?"
            db.execute(sql, (_stored(record._replace(faces=kept)), path))


def arrived(db: Db) -> list[Arrived]:
    def by_program(counted: str, joined: str) -> dict[str, int]:
        sql = f"SELECT program, count(DISTINCT {counted}) FROM files f JOIN {joined} WHERE program NOTNULL"
        return dict(db.execute(f"{sql} GROUP BY 1"))

    rows = db.execute(
        """SELECT program, count(DISTINCT stack),
                count(DISTINCT iif(o.favourite AND f.rating = 5, stack, NULL)),
                count(DISTINCT iif(state = 'archived' AND archived, stack, NULL)),
                count(DISTINCT iif(offline AND modified ISNULL AND digest ISNULL, stack, NULL))
            FROM files f JOIN photos o ON o.id = photo WHERE program NOTNULL GROUP BY 1"""
    ).fetchall()
    if not rows:
        return []
    people = by_program("person", "tags t ON t.file = f.id JOIN aliases a ON a.id = alias")
    albums = by_program("key", "file_albums ON file = f.id")
    return [
        Arrived(Program(program), photos, people.get(program, 0), albums.get(program, 0), *more)
        for program, photos, *more in rows
    ]
