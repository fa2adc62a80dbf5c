"""Writes a backup: a catalogue of the same format with only the corrections and what they are about."""

from contextlib import closing
from pathlib import Path

from famgui.catalog import meta, migrations
from famgui.catalog.corrections import Correction
from famgui.catalog.database import address, connect
from famgui.catalog.indexed import Content
from famgui.catalog.sql import Db, value
from famgui.catalog.tables import table


def _referred_to(db: Db, parent: str) -> str:
    columns = ((kind, name) for kind in Correction for name in table(db, kind).referring_to(parent))
    return " UNION ALL ".join(f"SELECT {name} FROM {kind}" for kind, name in columns)


def write(catalogue: Path, target: Path) -> int:
    """Returns the count of corrections that the backup reaches up to."""
    with closing(connect(target, "rwc")) as db:
        db.execute("PRAGMA journal_mode = MEMORY")
        migrations.migrate(db)
        db.execute("ATTACH ? AS live", (address(catalogue, "ro"),))
        with db:
            db.execute("BEGIN")
            db.execute("DELETE FROM meta")
            for name in ("meta", "folders", "people", "aliases", "forgotten_names", "exchanged", *Correction):
                db.execute(f"INSERT INTO {name} SELECT * FROM live.{name}")
            db.execute(
                "INSERT INTO faces SELECT * FROM live.faces"
                f" WHERE state = 'forgotten' OR id IN ({_referred_to(db, 'faces')})"
            )
            kept = ", ".join(["id", "folder", *Content._fields])
            db.execute(
                f"INSERT INTO photos ({kept}) SELECT {kept} FROM live.photos"
                f" WHERE id IN (SELECT photo FROM faces UNION ALL {_referred_to(db, 'photos')})"
            )
        return meta.get(db, meta.Key.CORRECTIONS)


def write_whole(catalogue: Path, target: Path) -> None:
    """For a catalogue of an older format, whose tables today's code does not know."""
    with closing(connect(catalogue, "ro")) as old:
        old.execute("VACUUM INTO ?", (str(target),))
    with closing(connect(target, "rw")) as db:
        # Backups outlive "Forget this person", so they hold nothing that could recognise a face.
        db.execute(f"DELETE FROM {'descriptions' if migrations.version_of(db) == 1 else 'embeddings'}")
        db.execute("VACUUM")


def is_sound(catalogue: Path) -> bool:
    with closing(connect(catalogue, "ro")) as db:
        return value(db, "PRAGMA integrity_check(1)") == "ok"
