"""The library's settings and counters."""

from enum import StrEnum
from typing import Any

from famgui.catalog.sql import Db, value


class Key(StrEnum):
    IDENTITY = "identity"  # tells this library's backups from another's
    MODELS = "models"  # the kind whose descriptions inference reads
    MODELS_FOLDER = "models folder"  # as chosen in the window
    METHOD = "method"
    LAST_PERSON = "last person"
    LAST_EVENT = "last event"
    WRITES = "writes"  # counts every change, so that a window notices a command's
    SAID = "said"  # counts changes to what the user said
    BACKED_UP = "backed up"  # SAID at the newest backup
    REVISION = "revision"  # counts changes that outdate an inference under way
    EPOCH = "epoch"  # counts changes to placements that no undo step holds
    UNSETTLED = "unsettled"  # faces that came or went since the last full inference
    RETOUCHED = "retouched"  # counts photos whose pixels changed
    EVENTS_STALE = "events stale"


def get(db: Db, key: Key, default: Any = 0) -> Any:
    found = value(db, "SELECT value FROM meta WHERE key = ?", key)
    return default if found is None else found


def put(db: Db, key: Key, new: object) -> None:
    db.execute(
        "INSERT INTO meta VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value"
        " WHERE value IS NOT excluded.value",
        (key, new),
    )


def bump(db: Db, key: Key, by: int = 1) -> int:
    put(db, key, total := get(db, key) + by)
    return total
