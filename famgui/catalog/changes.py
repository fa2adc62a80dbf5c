"""Which parts of the library each write changed. Triggers note that, so no write can forget to."""

from famgui.catalog import meta
from famgui.catalog.sql import Db, value
from famgui.domain.reports import Change

_TABLES = {
    Change.PEOPLE: """people added_people names other_names notes circles circle_members
        roles denied_roles births deaths portraits wordings me
        household other_roles different_people ties guessed_people guessed_ties guessed_household
        questions""",
    Change.PEOPLE | Change.FACES: "assignments hidden_people aliases tags rejections",
    Change.PHOTOS: "photos guessed_years",
    Change.PHOTOS | Change.FOLDERS: "files",
    Change.EVENTS: "events own_events event_covers",
    Change.ALBUMS: "albums album_photos",
    Change.FOLDERS: "folders unreadable_folders excluded_folders",
    Change.SEARCHES: "saved_searches",
}
# A photo that comes, goes or turns also changes the views of its faces, events and albums.
_PHOTO_UPDATES = {
    "state": Change.PEOPLE | Change.FACES | Change.EVENTS | Change.ALBUMS,
    "digest": Change.PICTURES | Change.FACES,
    "extra_turns": Change.PICTURES | Change.FACES,
}


def _noting(change: Change) -> str:
    return f"BEGIN UPDATE changed SET parts = parts | {change.value} WHERE ~parts & {change.value}; END"


def install(db: Db) -> None:
    db.execute("CREATE TEMP TABLE changed AS SELECT 0 AS parts")
    for change, names in _TABLES.items():
        for name in names.split():
            for write in ("INSERT", "UPDATE", "DELETE"):
                db.execute(
                    f"CREATE TEMP TRIGGER note_{name}_{write} AFTER {write} ON {name} {_noting(change)}"
                )
    for name, change in _PHOTO_UPDATES.items():
        was_seen = "" if name == "state" else "AND old.file IS NOT NULL"
        db.execute(
            f"CREATE TEMP TRIGGER note_{name} AFTER UPDATE OF {name} ON photos"
            f" WHEN old.{name} != new.{name} {was_seen} {_noting(change)}"
        )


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
