"""The catalogue's tables, and the steps that bring an older catalogue up to them."""

import sqlite3
from collections.abc import Callable

APPLICATION_ID = 0x46414D47  # "FAMG"

_ONLY_FACE = """NOT EXISTS (
    SELECT 1 FROM placements WHERE photo = {0}.photo AND person = {0}.person AND face != {0}.face)"""
_TALLY_OLD = (
    f"UPDATE tallies SET photos = photos - 1 WHERE person = old.person AND {_ONLY_FACE.format('old')}"
)
_TALLY_NEW = f"""INSERT INTO tallies SELECT new.person, 1 WHERE new.person AND {_ONLY_FACE.format("new")}
    ON CONFLICT DO UPDATE SET photos = photos + 1"""

_FIRST_FORMAT = f"""
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- What is on disk. Paths are the file system's bytes, as not every path is valid text.
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE,
    offline INTEGER NOT NULL DEFAULT 0, left_out INTEGER NOT NULL DEFAULT 0);
CREATE TABLE unreadable_folders (path BLOB PRIMARY KEY, folder INTEGER NOT NULL, reason TEXT) WITHOUT ROWID;
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, folder INTEGER NOT NULL, path BLOB NOT NULL UNIQUE,
    directory BLOB NOT NULL, size INTEGER, modified INTEGER, sidecar_stamp INTEGER, is_raw INTEGER,
    on_other_drive INTEGER, offline INTEGER NOT NULL DEFAULT 0, photo INTEGER, turns INTEGER, problem TEXT,
    failed INTEGER, taken REAL, date_rank INTEGER, caption TEXT, keywords TEXT, rating INTEGER, latitude REAL,
    longitude REAL, words TEXT);
CREATE INDEX files_by_photo ON files (photo);
CREATE INDEX files_by_directory ON files (directory, photo);
CREATE INDEX files_by_folder ON files (folder, photo);
CREATE INDEX files_with_problems ON files (id) WHERE problem IS NOT NULL;

-- Photos are known by content and faces by photo and box. Both outlive their files, and ids are never reused.
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL, orientation INTEGER NOT NULL,
    turns INTEGER NOT NULL, fingerprint INTEGER NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
    models TEXT, folder INTEGER, file INTEGER, moment REAL, caption TEXT, rating INTEGER, words TEXT,
    event INTEGER);
CREATE INDEX photos_by_digest ON photos (digest);
CREATE INDEX photos_by_moment ON photos (moment, id, file) WHERE file IS NOT NULL;
CREATE INDEX photos_by_event ON photos (event, moment);
CREATE INDEX photos_by_models ON photos (models);
CREATE INDEX photos_without_file ON photos (id) WHERE file IS NULL;
CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT, photo INTEGER NOT NULL, x REAL, y REAL, width REAL, height REAL,
    drawn INTEGER NOT NULL DEFAULT 0, state TEXT NOT NULL DEFAULT 'here');
CREATE INDEX faces_by_photo ON faces (photo);
CREATE TABLE descriptions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, face INTEGER NOT NULL UNIQUE, models TEXT NOT NULL, packed BLOB);

-- Names that files state.
CREATE TABLE tags (id INTEGER PRIMARY KEY, photo INTEGER NOT NULL, face INTEGER, file INTEGER, key TEXT);
CREATE INDEX tags_by_photo ON tags (photo);
CREATE INDEX tags_by_face ON tags (face);
CREATE INDEX tags_by_key ON tags (key);
CREATE TABLE aliases (key TEXT PRIMARY KEY, name TEXT NOT NULL, person INTEGER NOT NULL) WITHOUT ROWID;

-- What the user said.
CREATE TABLE verdicts (face INTEGER PRIMARY KEY, verdict TEXT NOT NULL, person INTEGER);
CREATE TABLE facts (kind TEXT, subject, object, value, PRIMARY KEY (kind, subject, object)) WITHOUT ROWID;

-- What follows from all of the above, and can be worked out again.
CREATE TABLE placements (
    face INTEGER PRIMARY KEY, photo INTEGER NOT NULL, person INTEGER, standing INTEGER NOT NULL,
    confidence REAL NOT NULL DEFAULT 0, reason INTEGER NOT NULL DEFAULT 0);
CREATE INDEX placements_by_person ON placements (person, photo);
CREATE INDEX placements_by_photo ON placements (photo, person);
-- Each person's number of photos, deleted ones included. Counting them takes too long to do for every view.
CREATE TABLE tallies (person INTEGER PRIMARY KEY, photos INTEGER NOT NULL);
CREATE TRIGGER tally_insert AFTER INSERT ON placements BEGIN {_TALLY_NEW}; END;
CREATE TRIGGER tally_delete AFTER DELETE ON placements BEGIN {_TALLY_OLD}; END;
CREATE TRIGGER tally_update AFTER UPDATE OF person ON placements WHEN old.person IS NOT new.person
    BEGIN {_TALLY_OLD}; {_TALLY_NEW}; END;
CREATE TABLE profiles (
    person INTEGER PRIMARY KEY, role TEXT, confidence REAL, reason TEXT, birth_year REAL, cover INTEGER);
CREATE TABLE guessed_ties (kind TEXT, first, second, PRIMARY KEY (kind, first, second)) WITHOUT ROWID;
CREATE TABLE questions (rank INTEGER PRIMARY KEY, kind TEXT, person, other, face, role, settles REAL);
CREATE TABLE pending (face INTEGER PRIMARY KEY, said INTEGER NOT NULL, former INTEGER);
CREATE TABLE events (id INTEGER PRIMARY KEY, title TEXT NOT NULL);

-- Undo: for each step, the other state of every row that it touched.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT NOT NULL, undone INTEGER NOT NULL, epoch INTEGER);
CREATE TABLE undo_aliases (step, existed, key TEXT, name, person, PRIMARY KEY (step, key)) WITHOUT ROWID;
CREATE TABLE undo_verdicts (
    step, existed, face INTEGER, verdict, person, PRIMARY KEY (step, face)) WITHOUT ROWID;
CREATE TABLE undo_facts (
    step, existed, kind TEXT, subject, object, value,
    PRIMARY KEY (step, kind, subject, object)) WITHOUT ROWID;
CREATE TABLE undo_placements (
    step, existed, face INTEGER, photo, person, standing, confidence, reason,
    PRIMARY KEY (step, face)) WITHOUT ROWID;
CREATE TABLE undo_profiles (
    step, existed, person INTEGER, role, confidence, reason, birth_year, cover,
    PRIMARY KEY (step, person)) WITHOUT ROWID;
CREATE TABLE undo_guessed_ties (
    step, existed, kind TEXT, first, second, PRIMARY KEY (step, kind, first, second)) WITHOUT ROWID;
CREATE TABLE undo_questions (
    step, existed, rank INTEGER, kind, person, other, face, role, settles,
    PRIMARY KEY (step, rank)) WITHOUT ROWID;
CREATE TABLE undo_pending (step, existed, face INTEGER, said, former, PRIMARY KEY (step, face)) WITHOUT ROWID;

INSERT INTO meta VALUES ('identity', lower(hex(randomblob(16))))
"""


def create_first_format(db: sqlite3.Connection) -> None:
    # Not executescript, which would commit the surrounding transaction.
    for statement in _FIRST_FORMAT.split(";\n"):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")


# Entry n takes a catalogue from format n to n + 1. A released entry never changes.
MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [create_first_format]


def version_of(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def migrate(db: sqlite3.Connection) -> None:
    """All steps or none."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        for step in MIGRATIONS[version_of(db) :]:
            step(db)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
