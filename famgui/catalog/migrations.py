"""Creates a catalogue, or brings an older one up to today's format."""

from collections.abc import Callable

from famgui.catalog import format_1, journal, meta, schema
from famgui.catalog.sql import Db, value

# Entry n takes a catalogue from format n + 1 to the next.
UPGRADES: list[Callable[[Db], None]] = [format_1.upgrade]


def latest() -> int:
    return len(UPGRADES) + 1


def version_of(db: Db) -> int:
    return value(db, "PRAGMA user_version")


def migrate(db: Db) -> None:
    """All steps or none."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        if version := version_of(db):
            for upgrade in UPGRADES[version - 1 :]:
                upgrade(db)
        else:
            schema.create_tables(db)
            meta.put(db, meta.Key.IDENTITY, value(db, "SELECT lower(hex(randomblob(16)))"))
            db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        journal.create_tables(db)
        db.execute(f"PRAGMA user_version = {latest()}")
