"""The library's settings and counters."""

from enum import StrEnum
from typing import Any

from famgui.catalog.sql import Db, value


class Key(StrEnum):
    IDENTITY = "identity"  # tells this library's backups from another's
    FORMER_IDENTITIES = "former identities"  # of libraries whose backups were restored here, with spaces
    RESTORED_FROM = "restored from"  # the identity in the backup that was restored last
    MODELS = "models"  # the kind whose embeddings inference reads
    MODELS_FOLDER = "models folder"  # as chosen in the window
    CONTENT = "content"  # whether search by content is on; absent until the user is asked
    CONTENT_FOLDER = "content folder"
    PETS = "pets"  # whether scans look for them; absent until the user is asked
    PETS_FOLDER = "pets folder"
    PETS_DIGEST = "pets digest"  # of the animals as inference last left them
    SIDECARS = "sidecars"  # whether they are kept beside the originals
    METHOD = "method"  # of inference
    LAST_EVENT = "last event"  # numbers the events that the user makes
    WRITES = "writes"  # counts every change, so that a window notices a command's
    CORRECTIONS = "corrections"  # counts changes to what a backup holds; triggers move it
    BACKED_UP = "backed up"  # CORRECTIONS at the newest backup
    CHANGED_FACES = "changed faces"  # faces that came or went since the last full inference
    NEWLY_READ = "newly read"  # whether photos or a backup have been read since then
    FAMILY_DIGEST = "family digest"  # of the ties and roles as inference last left them
    EVENTS_STALE = "events stale"  # they must be found again
    PLACES_STALE = "places stale"  # positions were named by earlier rules
    MOVED_IN = "moved in"  # what the user was last told had come from other programs, as JSON
    SCAN_DUE = "scan due"  # a correction left work that only a scan can do


def get(db: Db, key: str, default: Any = 0) -> Any:
    found = value(db, "SELECT value FROM meta WHERE key = ?", key)
    return default if found is None else found


def put(db: Db, key: str, new: object) -> None:
    db.execute(
        "INSERT INTO meta VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value"
        " WHERE value IS NOT excluded.value",
        (key, new),
    )


def bump(db: Db, key: str, by: int = 1) -> int:
    put(db, key, total := get(db, key) + by)
    return total
