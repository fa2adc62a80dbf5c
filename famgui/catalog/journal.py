"""Undo and redo.

While a step is recorded, triggers keep the first state of each row that changes. Undoing swaps those rows
with the present ones, so redoing is the same swap again, and no correction needs undo code of its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from famgui.catalog import meta
from famgui.catalog.sql import Db, column, value

KEPT_STEPS = 1000
_SWAPPING = 0  # the step under which a swap collects the present rows

# table: (key columns, other columns). These tables must not be written with REPLACE, which skips triggers.
_TABLES = {
    "aliases": (["key"], ["name", "person"]),
    "verdicts": (["face"], ["verdict", "person"]),
    "facts": (["kind", "subject", "object"], ["value"]),
    "placements": (["face"], ["photo", "person", "standing", "confidence", "reason"]),
    "profiles": (["person"], ["role", "confidence", "reason", "birth_year", "cover"]),
    "guessed_ties": (["kind", "first", "second"], []),
    "questions": (["rank"], ["kind", "person", "other", "face", "role", "settles"]),
    "pending": (["face"], ["said", "former"]),
}


class Step(NamedTuple):
    id: int
    label: str
    epoch: int


def install(db: Db) -> None:
    db.execute("CREATE TEMP TABLE recording (step)")
    for table, (keys, others) in _TABLES.items():
        for change, row, existed in (("INSERT", "new", 0), ("UPDATE", "old", 1), ("DELETE", "old", 1)):
            kept = ", ".join(f"{row}.{name}" for name in keys + others)
            db.execute(
                f"CREATE TEMP TRIGGER {table}_{change} AFTER {change} ON {table} BEGIN"
                f" INSERT INTO undo_{table} SELECT step, {existed}, {kept} FROM recording WHERE true"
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
    return value(db, "INSERT INTO steps VALUES (NULL, '', 0, ?) RETURNING id", meta.get(db, meta.Key.EPOCH))


def label_step(db: Db, step: int, label: str) -> None:
    db.execute("UPDATE steps SET label = ? WHERE id = ?", (label, step))


def clear(db: Db) -> None:
    _drop(db, "true")


def _drop(db: Db, condition: str, *parameters: object) -> None:
    for step in column(db, f"DELETE FROM steps WHERE {condition} RETURNING id", *parameters):
        for table in _TABLES:
            db.execute(f"DELETE FROM undo_{table} WHERE step = ?", (step,))


def next_step(db: Db, redo: bool) -> Step | None:
    order = "ASC" if redo else "DESC"
    sql = f"SELECT id, label, epoch FROM steps WHERE undone = ? ORDER BY id {order} LIMIT 1"
    row = db.execute(sql, (redo,)).fetchone()
    return row and Step(*row)


def swap(db: Db, step: int) -> None:
    with recording(db, _SWAPPING):
        for table, (keys, others) in _TABLES.items():
            key, kept = ", ".join(keys), f"FROM undo_{table} WHERE step = ?"
            db.execute(f"DELETE FROM {table} WHERE ({key}) IN (SELECT {key} {kept})", (step,))
            db.execute(f"INSERT INTO {table} SELECT {', '.join(keys + others)} {kept} AND existed", (step,))
            db.execute(f"DELETE {kept}", (step,))
            db.execute(f"UPDATE undo_{table} SET step = ? WHERE step = ?", (step, _SWAPPING))
    db.execute("UPDATE steps SET undone = NOT undone WHERE id = ?", (step,))


def faces_of(db: Db, step: int) -> list[int]:
    return column(db, "SELECT face FROM undo_placements WHERE step = ?", step)


def subjects_of(db: Db, step: int, kind: str) -> list[int]:
    return column(db, "SELECT DISTINCT subject FROM undo_facts WHERE step = ? AND kind = ?", step, kind)


def outdate_redo(db: Db) -> None:
    """Steps that wait to be redone hold guesses from before the latest inference."""
    db.execute("UPDATE steps SET epoch = -1 WHERE undone")
