"""Writes a backup: a catalogue of the same format that holds only what the user said, and about what."""

from contextlib import closing
from pathlib import Path

from famgui.catalog import meta, said, schema
from famgui.catalog.database import connect
from famgui.catalog.sql import listed, value

_SUBJECTS = "SELECT subject FROM facts WHERE kind IN (SELECT value FROM json_each({}))"
_COPIES = (
    "DELETE FROM meta",
    *(f"INSERT INTO {table} SELECT * FROM live.{table}" for table in ("meta", "folders", "aliases")),
    *(f"INSERT INTO {table} SELECT * FROM live.{table}" for table in ("verdicts", "facts")),
    f"""INSERT INTO faces SELECT * FROM live.faces WHERE state = 'forgotten' OR id IN (
        SELECT face FROM verdicts UNION ALL {_SUBJECTS.format(":faces")}
        UNION ALL SELECT value FROM facts WHERE kind = 'cover')""",
    f"""INSERT INTO photos (id, digest, orientation, turns, fingerprint, width, height, folder)
        SELECT id, digest, orientation, turns, fingerprint, width, height, folder FROM live.photos
        WHERE id IN (SELECT photo FROM faces UNION ALL {_SUBJECTS.format(":photos")})""",
)


def write(catalogue: Path, target: Path) -> int:
    """Returns the count of corrections that the backup reaches up to."""
    kinds = {"faces": listed(said.ABOUT_FACES), "photos": listed(said.ABOUT_PHOTOS)}
    with closing(connect(target, "rwc")) as db:
        db.execute("PRAGMA journal_mode = MEMORY")
        schema.migrate(db)
        db.execute("ATTACH ? AS live", (f"{catalogue.as_uri()}?mode=ro",))
        with db:
            db.execute("BEGIN")
            for statement in _COPIES:
                db.execute(statement, kinds)
        return meta.get(db, meta.Key.SAID)


def write_whole(catalogue: Path, target: Path) -> None:
    """For a catalogue of an older format, whose tables today's code does not know."""
    with closing(connect(catalogue, "ro")) as old:
        old.execute("VACUUM INTO ?", (str(target),))
    with closing(connect(target, "rw")) as db:
        db.execute("DELETE FROM descriptions")  # backups outlive "Forget this person"
        db.execute("VACUUM")


def is_sound(catalogue: Path) -> bool:
    with closing(connect(catalogue, "ro")) as db:
        return value(db, "PRAGMA integrity_check(1)") == "ok"
