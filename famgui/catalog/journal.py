"""Undo and redo.

While a step is recorded, triggers keep the first state of each row that changes. Undoing swaps those rows
with the present ones, so redoing is the same swap again, and no correction needs undo code of its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db, column, value
from famgui.catalog.tables import table
from famgui.i18n import restored, stored

KEPT_STEPS = 1000
_SWAPPING = 0  # the step under which a swap collects the present rows

_INFERRED = "assignments guessed_people guessed_ties guessed_years guessed_household questions pending"
# These must not be written with REPLACE, which skips triggers, and their keys must not be updated.
TABLES = (*Correction, "aliases", *_INFERRED.split())
# Later scans refer to these rows, so undo puts back their values but never removes them.
_NEVER_REMOVED = {"aliases"}


class RecordedStep(NamedTuple):
    id: int
    label: str
    is_outdated: bool  # its guesses are from before a later change to the faces


def create_tables(db: Db) -> None:
    for name in TABLES:
        shape = table(db, name)
        columns = ", ".join(f"{each} {kind}" for each, kind in shape.types.items())
        db.execute(
            f"CREATE TABLE IF NOT EXISTS undo_{name} (step INTEGER, existed INTEGER, {columns},"
            f" PRIMARY KEY (step, {', '.join(shape.keys)})) STRICT, WITHOUT ROWID"
        )


def install(db: Db) -> None:
    db.execute("CREATE TEMP TABLE recording (step)")
    for name in TABLES:
        for change, row, existed in (("INSERT", "new", 0), ("UPDATE", "old", 1), ("DELETE", "old", 1)):
            if existed or name not in _NEVER_REMOVED:
                kept = ", ".join(f"{row}.{each}" for each in table(db, name).columns)
                db.execute(
                    f"CREATE TEMP TRIGGER undo_{name}_{change} AFTER {change} ON {name} BEGIN"
                    f" INSERT INTO undo_{name} SELECT step, {existed}, {kept} FROM recording WHERE true"
                    " ON CONFLICT DO NOTHING; END"
                )


@contextmanager
def recording(db: Db, step: int) -> Iterator[None]:
    db.execute("INSERT INTO recording VALUES (?)", (step,))
    yield
    db.execute("DELETE FROM recording")  # after a failure, the rollback does this


def begin_step(db: Db) -> int:
    """Ends the chance to redo."""
    _drop(db, "undone OR id <= (SELECT max(id) FROM steps) - ?", KEPT_STEPS)
    return value(db, "INSERT INTO steps VALUES (NULL, '', 0, 0) RETURNING id")


def label_step(db: Db, step: int, label: str) -> None:
    db.execute("UPDATE steps SET label = ? WHERE id = ?", (stored(label), step))


def drop_step(db: Db, step: int) -> None:
    _drop(db, "id = ?", step)


def clear(db: Db) -> None:
    _drop(db, "true")


def _drop(db: Db, condition: str, *parameters: object) -> None:
    for step in column(db, f"DELETE FROM steps WHERE {condition} RETURNING id", *parameters):
        for name in TABLES:
            db.execute(f"DELETE FROM undo_{name} WHERE step = ?", (step,))


def next_step(db: Db, redo: bool) -> RecordedStep | None:
    order = "ASC" if redo else "DESC"
    sql = f"SELECT id, label, epoch IS NULL FROM steps WHERE undone = ? ORDER BY id {order} LIMIT 1"
    row = db.execute(sql, (redo,)).fetchone()
    return row and RecordedStep(row[0], restored(row[1]), row[2])


def swap(db: Db, step: int) -> None:
    touched = [name for name in TABLES if value(db, f"SELECT 1 FROM undo_{name} WHERE step = ?", step)]
    with recording(db, _SWAPPING):
        for name in touched:
            _put_back(db, name, step)
        for name in reversed(touched):
            keys = ", ".join(table(db, name).keys)
            added = f"SELECT {keys} FROM undo_{name} WHERE step = ? AND NOT existed"
            db.execute(f"DELETE FROM {name} WHERE ({keys}) IN ({added})", (step,))
    for name in TABLES:
        db.execute(f"DELETE FROM undo_{name} WHERE step = ?", (step,))
        db.execute(f"UPDATE undo_{name} SET step = ? WHERE step = ?", (step, _SWAPPING))
    db.execute("UPDATE steps SET undone = NOT undone WHERE id = ?", (step,))


def _put_back(db: Db, name: str, step: int) -> None:
    """Leaves out rows about something that is no longer there."""
    shape = table(db, name)
    still_there = "".join(
        f" AND (kept.{each} IS NULL OR EXISTS (SELECT 1 FROM {parent} WHERE id = kept.{each}))"
        for each, parent in shape.parents.items()
    )
    db.execute(
        f"INSERT INTO {name} SELECT {', '.join(shape.columns)} FROM undo_{name} kept"
        f" WHERE step = ? AND existed{still_there} {shape.on_conflict}",
        (step,),
    )


def touched(db: Db, step: int, name: str, wanted: str | None = None) -> list[Any]:
    """The subjects, or another column, of the rows that a step changed in that table."""
    wanted = wanted or table(db, name).subject
    return column(db, f"SELECT DISTINCT {wanted} FROM undo_{name} WHERE step = ?", step)


def written(db: Db, step: int, name: str, wanted: str) -> list[Any]:
    """One column of the rows that a step added to that table, or changed in it."""
    keys = ", ".join(table(db, name).keys)
    in_step = f"({keys}) IN (SELECT {keys} FROM undo_{name} WHERE step = ?)"
    return column(db, f"SELECT DISTINCT {wanted} FROM {name} WHERE {in_step}", step)


def outdate(db: Db, only_undone: bool = False) -> None:
    """Notes that the guesses which these steps would put back are no longer the latest."""
    db.execute("UPDATE steps SET epoch = NULL WHERE epoch NOTNULL AND undone >= ?", (only_undone,))
