"""Moves a catalogue or backup of format 1 into the tables of format 2, with its undo history."""

from importlib.resources import files

from famgui.catalog.sql import Db, column, run_script
from famgui.domain.dates import PhotoDate, Precision, from_seconds, to_seconds

_FILE = """id, folder, path, directory, size, modified, sidecar_stamp, is_raw, on_other_drive, offline,
    failed, problem, photo, turns, taken, caption, keywords, rating, latitude, longitude"""
# Files that could not be read are tried once more, as the decoders have learnt much since.
_MOVED = f"""
INSERT INTO meta
    SELECT CASE key WHEN 'said' THEN 'corrections' WHEN 'unsettled' THEN 'changed faces' ELSE key END,
    value FROM old_meta WHERE key NOT IN ('last person', 'retouched');
INSERT INTO folders SELECT * FROM old_folders;
INSERT INTO unreadable_folders SELECT * FROM old_unreadable_folders;
INSERT INTO photos (id, added, digest, orientation, turns, width, height, folder, event)
    SELECT id, 0, digest, orientation, turns, width, height, folder, event FROM old_photos;
INSERT INTO analyses (analyser, photo, version)
    SELECT 'faces', id, models FROM old_photos WHERE models IS NOT NULL;
INSERT INTO files ({_FILE}, precision, date_rank) SELECT {_FILE}, 'second', date_rank + 1 FROM old_files;
UPDATE files SET modified = NULL WHERE failed;
INSERT INTO faces (id, photo, x, y, width, height, drawn, state) SELECT * FROM old_faces;
INSERT INTO embeddings SELECT * FROM old_descriptions;
INSERT INTO people (id, added) WITH RECURSIVE ids (id) AS (
    SELECT value FROM old_meta WHERE key = 'last person' UNION ALL SELECT id - 1 FROM ids WHERE id > 1)
    SELECT id, 0 FROM ids WHERE id;
INSERT INTO aliases (key, name, person) SELECT * FROM old_aliases ORDER BY name DESC;
INSERT INTO undo_aliases SELECT step, existed, id, key, kept.name, kept.person, NULL
    FROM old_undo_aliases kept JOIN aliases USING (key) WHERE existed;
INSERT INTO tags SELECT t.id, photo, face, (SELECT id FROM files WHERE id = file), a.id
    FROM old_tags t JOIN aliases a USING (key);
INSERT INTO own_events SELECT DISTINCT value, NULL FROM (
    SELECT kind, value FROM old_facts UNION ALL SELECT kind, value FROM old_undo_facts) WHERE kind = 'event';
INSERT INTO own_events SELECT subject, value FROM old_facts WHERE kind = 'event title'
    ON CONFLICT DO UPDATE SET title = excluded.title;
INSERT INTO undo_own_events SELECT step, 1, subject, iif(existed, value, NULL)
    FROM old_undo_facts WHERE kind = 'event title';
INSERT INTO events SELECT * FROM old_events;
INSERT INTO steps SELECT * FROM old_steps;
DELETE FROM sqlite_sequence WHERE name IN ('folders', 'files', 'photos', 'faces', 'steps');
UPDATE sqlite_sequence SET name = substr(name, 5)
    WHERE name IN ('old_folders', 'old_files', 'old_photos', 'old_faces', 'old_steps')
"""


def _facts(*kinds: str) -> str:
    return f"facts WHERE kind IN ({', '.join(map(repr, kinds))})"


# New table: its columns, and where they come from. Undo's tables follow the same recipe.
_JOURNALED = {
    "names": ("subject, value", _facts("name")),
    "roles": ("subject, value", _facts("role")),
    "denied_roles": ("subject, object", _facts("not role")),
    "births": ("subject, value", _facts("birth")),
    "portraits": ("subject, value", _facts("cover")),
    "wordings": ("subject, value", _facts("wording")),
    "hidden_people": ("subject", _facts("hidden")),
    "me": ("subject", _facts("me")),
    "different_people": ("subject, object", _facts("different")),
    "ties": ("subject, object, kind, value", _facts("partner", "parent", "sibling", "friend")),
    "face_labels": ("face, iif(verdict = 'is', 'confirmed', verdict), person", "verdicts"),
    "rejections": ("subject, object", _facts("not person")),
    "drawn_faces": ("subject", _facts("drawn")),
    "dates": ("subject, value, precision_of(value)", _facts("date")),
    "favourites": ("subject, value", _facts("favourite")),
    "rotations": ("subject, value", _facts("turns")),
    "event_photos": ("subject, value", _facts("event")),
    "saved_searches": ("subject, value", _facts("search")),
    "assignments": ("face, photo, person, standing, confidence, reason", "placements"),
    "guessed_people": ("person, role, confidence, birth_year, cover, 0.5, 0, 0, 0", "profiles"),
    "guessed_ties": ("first, second, kind, 0.5", "guessed_ties"),
    "questions": ("rank, kind, person, other, face, role, settles, NULL, NULL", "questions"),
    "pending": ("face, said, former", "pending"),
}


def _precision_of(seconds: float | None) -> Precision | None:
    """Format 1 kept a year, a month or a day as the exact middle of that span."""
    if seconds is None:
        return None
    for precision in (Precision.YEAR, Precision.MONTH, Precision.DAY):
        if to_seconds(PhotoDate(from_seconds(seconds), precision).centred().moment) == seconds:
            return precision
    return Precision.SECOND


def upgrade(db: Db) -> None:
    old_tables = _set_aside(db)
    run_script(db, files("famgui.catalog.upgrades").joinpath("format_2.sql").read_text("utf-8"))
    db.create_function("precision_of", 1, _precision_of)
    run_script(db, _MOVED)
    for name, (columns, source) in _JOURNALED.items():
        db.execute(f"INSERT INTO {name} SELECT {columns} FROM old_{source}")
        db.execute(f"INSERT INTO undo_{name} SELECT step, existed, {columns} FROM old_undo_{source}")
    # The reasons for roles were stored as text, so the next inference has to give them again.
    db.execute("INSERT INTO pending VALUES (0, 0, NULL) ON CONFLICT DO NOTHING")
    for name in old_tables:
        db.execute(f"DROP TABLE old_{name}")


def _set_aside(db: Db) -> list[str]:
    """Renames every table, and frees the names of the indexes."""
    own = "SELECT name FROM sqlite_master WHERE type = ? AND name NOT LIKE 'sqlite%'"
    for name in column(db, own, "index"):
        db.execute(f"DROP INDEX {name}")
    for name in (tables := column(db, own, "table")):
        db.execute(f"ALTER TABLE {name} RENAME TO old_{name}")
    return tables
