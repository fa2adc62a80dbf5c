"""Small helpers that the catalogue's modules share."""

import json
import os
import sqlite3
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from famgui.domain.dates import from_seconds

Db = sqlite3.Connection

# One parameter for any number of values: `WHERE id IN {LIST}` with `listed(ids)`.
LIST = "(SELECT value FROM json_each(?))"
# Archived and deleted photos, and lesser versions. Leaving them out is quicker than joining the rest.
NOT_SHOWN = "(SELECT id FROM photos WHERE state != 'shown')"


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values), default=int)


def column(db: Db, sql: str, *parameters: object) -> list[Any]:
    return [row[0] for row in db.execute(sql, parameters)]


def value(db: Db, sql: str, *parameters: object) -> Any:
    row = db.execute(sql, parameters).fetchone()
    return row and row[0]


def marks(count: int) -> str:
    return ", ".join("?" * count)


def run_script(db: Db, script: str) -> None:
    """Each statement ends its line. `executescript` would commit the surrounding transaction."""
    for statement in script.split(";\n"):
        db.execute(statement)


def to_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


def moment_of(seconds: float | None) -> datetime | None:
    return None if seconds is None else from_seconds(seconds)


def range_under(folder: Path) -> tuple[bytes, bytes]:
    """The bounds between which every stored path inside the folder sorts."""
    stem = os.fsencode(str(folder).rstrip(os.sep))
    return stem + os.sep.encode(), stem + bytes([ord(os.sep) + 1])
