"""Creates a catalogue, or brings an older one up to today's format."""

from collections.abc import Callable

from famgui.catalog import details, journal, meta, schema
from famgui.catalog.sql import Db, column, value
from famgui.catalog.upgrades import format_1, format_2, format_3

# Entry n takes a catalogue from format n + 1 to the next.
UPGRADES: list[Callable[[Db], None]] = [format_1.upgrade, format_2.upgrade, format_3.upgrade]


def latest() -> int:
    return len(UPGRADES) + 1


def version_of(db: Db) -> int:
    return value(db, "PRAGMA user_version")


def migrate(db: Db) -> None:
    """All steps or none."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        if (version := version_of(db)) == latest():
            return
        if version:
            _drop_views_and_triggers(db)
            for upgrade in UPGRADES[version - 1 :]:
                upgrade(db)
            meta.put(db, meta.Key.EVENTS_STALE, 1)
        else:
            schema.create_tables(db)
            meta.put(db, meta.Key.IDENTITY, value(db, "SELECT lower(hex(randomblob(16)))"))
            db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        # Today's code may touch the catalogue only from here on, once it has today's tables.
        schema.create_views_and_triggers(db)
        journal.create_tables(db)
        details.refresh(db, column(db, "SELECT id FROM photos"))
        db.execute(f"PRAGMA user_version = {latest()}")


def _drop_views_and_triggers(db: Db) -> None:
    sql = "SELECT type, name FROM sqlite_schema WHERE type IN ('view', 'trigger')"
    for kind, name in db.execute(sql).fetchall():
        db.execute(f"DROP {kind} {name}")
