"""Triggers that note what each write puts out of date (views, the backup, events), so that none forgets."""

from famgui.catalog import meta
from famgui.catalog.corrections import Correction, Effect
from famgui.catalog.sql import Db, value
from famgui.domain.reports import Change

# Corrections declare their own.
_OTHER_TABLES = {
    Change.PEOPLE: "people guessed_people guessed_ties guessed_household questions",
    Change.PEOPLE | Change.FACES: "assignments aliases tags",
    Change.PHOTOS: "photos guessed_years",
    Change.PHOTOS | Change.FOLDERS: "files",
    Change.EVENTS: "events",
    Change.FOLDERS: "folders unreadable_folders",
}
_WRITES = "INSERT", "UPDATE", "DELETE"
_READ_BY_EVENTS = "file", "state", "moment", "precision", "caption", "latitude", "longitude", "place"
_BACK_UP = (
    f"INSERT INTO meta VALUES ('{meta.Key.CORRECTIONS}', 1) ON CONFLICT DO UPDATE SET value = value + 1;"
)
_REGROUP = f"INSERT INTO meta VALUES ('{meta.Key.EVENTS_STALE}', 1) ON CONFLICT DO UPDATE SET value = 1;"


def _show(change: Change) -> str:
    return f"UPDATE changed SET parts = parts | {change.value} WHERE ~parts & {change.value};"


def _photo_changes(*columns: str) -> str:
    differs = " OR ".join(f"old.{name} IS NOT new.{name}" for name in columns)
    return f"UPDATE OF {', '.join(columns)} ON photos WHEN ({differs})"


def _triggers() -> list[tuple[str, str]]:
    """Each is when it fires, and what it does."""
    tables = {name: _show(change) for change, names in _OTHER_TABLES.items() for name in names.split()}
    for kind in Correction:
        tables[kind] = _show(kind.change) + _BACK_UP + _REGROUP * (Effect.REGROUP in kind.effects)
    return [
        *((f"{write} ON {name}", action) for name, action in tables.items() for write in _WRITES),
        # A photo that comes, goes or turns also changes the views of its faces, events and albums.
        (_photo_changes("state"), _show(Change.PEOPLE | Change.FACES | Change.EVENTS | Change.ALBUMS)),
        (
            "UPDATE OF digest, extra_turns ON photos"
            " WHEN old.file NOTNULL AND (old.digest != new.digest OR old.extra_turns != new.extra_turns)",
            _show(Change.PICTURES | Change.FACES),
        ),
        (_photo_changes(*_READ_BY_EVENTS), _REGROUP),
        ("UPDATE OF path ON files", _REGROUP),
        # Backups hold these too. They know a photo by its digest, also one that was corrected while unread.
        (f"{_photo_changes('digest')} AND (old.digest NOTNULL OR EXISTS (SELECT 1 FROM steps))", _BACK_UP),
        ("UPDATE OF state ON faces WHEN new.state = 'forgotten'", _BACK_UP),
        ("UPDATE OF person ON aliases", _BACK_UP),
        *((write, _BACK_UP) for write in ("INSERT ON folders", "DELETE ON folders", "DELETE ON people")),
    ]


def install(db: Db) -> None:
    db.execute("CREATE TEMP TABLE changed AS SELECT 0 AS parts")
    for number, (event, action) in enumerate(_triggers()):
        db.execute(f"CREATE TEMP TRIGGER note_{number} AFTER {event} BEGIN {action} END")


def note(db: Db, change: Change) -> None:
    """For a change that is not in the tables."""
    db.execute("UPDATE changed SET parts = parts | ?", (change.value,))


def publish(db: Db) -> None:
    """Moves the stamps of the parts that changed since the last call."""
    stamp = meta.bump(db, meta.Key.WRITES)
    for part in Change(value(db, "SELECT parts FROM changed")):
        meta.put(db, _key(part), stamp)
    db.execute("UPDATE changed SET parts = 0")


def stamps(db: Db) -> dict[Change, int]:
    return {part: meta.get(db, _key(part)) for part in Change}


def _key(part: Change) -> str:
    return f"stamp {part.name}"
