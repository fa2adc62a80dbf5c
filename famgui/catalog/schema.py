"""The catalogue's tables in today's format. Those of corrections are declared in `corrections.py`."""

from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db, run_script
from famgui.catalog.tables import FACE, FOLDER, MAYBE_FACE, MAYBE_PERSON, PERSON, PHOTO

APPLICATION_ID = 0x46414D47  # "FAMG"

_FLAG = "INTEGER NOT NULL DEFAULT 0"
_KIND = "TEXT NOT NULL DEFAULT 'person'"
_NOW = "REAL NOT NULL DEFAULT ((julianday() - 2440587.5) * 86400)"  # seconds since 1970

# Paths are the file system's bytes, as not every path is valid text. Photos and faces outlive their files.
_FOUND = f"""
CREATE TABLE meta (key TEXT PRIMARY KEY, value ANY) STRICT, WITHOUT ROWID;
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE, offline {_FLAG},
    left_out {_FLAG}) STRICT;
CREATE TABLE unreadable_folders (path BLOB PRIMARY KEY, folder {FOLDER}, reason TEXT) STRICT, WITHOUT ROWID;

CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT, added {_NOW},
    -- The content. The digest is NULL until the file has been read whole.
    digest BLOB, orientation INTEGER NOT NULL, turns INTEGER NOT NULL,
    width INTEGER NOT NULL, height INTEGER NOT NULL, seconds REAL, poster_time REAL,
    -- Versions of one shot share `shot`, and the one of most merit is the best.
    shot INTEGER, merit REAL, burst INTEGER, event INTEGER,
    -- The rest are `PhotoDetails`, and follow from the files and the corrections.
    file INTEGER, folder INTEGER, stack INTEGER, state TEXT NOT NULL DEFAULT 'gone', moment REAL,
    precision TEXT, date_corrected {_FLAG}, caption TEXT, keywords TEXT, rating INTEGER, favourite {_FLAG},
    extra_turns {_FLAG}, aspect INTEGER, latitude REAL, longitude REAL, place INTEGER, is_screenshot {_FLAG},
    words TEXT, title TEXT) STRICT;
CREATE INDEX photos_by_digest ON photos (digest);
CREATE INDEX photos_by_moment ON photos (moment, id, aspect, state) WHERE state = 'shown';
CREATE INDEX photos_not_shown ON photos (id, state) WHERE state != 'shown';
CREATE INDEX photos_by_event ON photos (event, moment);
CREATE INDEX photos_by_stack ON photos (stack);
CREATE INDEX photos_by_shot ON photos (shot) WHERE shot IS NOT NULL;
CREATE INDEX photos_by_burst ON photos (burst) WHERE burst IS NOT NULL;
CREATE INDEX photos_by_place ON photos (place) WHERE place IS NOT NULL;
CREATE INDEX photos_vaguely_dated ON photos (precision) WHERE precision NOT IN ('second', 'day');

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, folder {FOLDER}, path BLOB NOT NULL UNIQUE,
    directory BLOB NOT NULL, size INTEGER, modified INTEGER, sidecar_stamp INTEGER, is_raw {_FLAG},
    is_motion {_FLAG}, on_other_drive {_FLAG}, offline {_FLAG}, failed {_FLAG}, problem TEXT,
    photo INTEGER REFERENCES photos ON DELETE CASCADE, turns INTEGER,
    -- What its metadata states.
    taken REAL, precision TEXT, date_rank INTEGER, caption TEXT, keywords TEXT, rating INTEGER, latitude REAL,
    longitude REAL, place INTEGER, camera TEXT, is_screenshot {_FLAG}, archived {_FLAG}, extra_turns {_FLAG},
    live_id TEXT, utc_offset INTEGER,
    -- Its time, where it states only UTC. `taken` is then in the zone of the photos around it.
    utc REAL,
    -- `name` is the one that it had before another program renamed it; `location` is a place typed in words.
    title TEXT, name TEXT, location TEXT, program TEXT) STRICT;
CREATE INDEX files_by_photo ON files (photo);
CREATE INDEX files_by_directory ON files (directory, photo);
CREATE INDEX files_by_folder ON files (folder, photo);
CREATE INDEX files_by_live_id ON files (live_id) WHERE live_id IS NOT NULL;
CREATE INDEX files_by_program ON files (program) WHERE program IS NOT NULL;
CREATE INDEX files_with_problems ON files (id) WHERE problem IS NOT NULL;
CREATE TABLE sidecars (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, digest TEXT NOT NULL, stamp INTEGER NOT NULL,
    photo INTEGER, earlier TEXT NOT NULL, written TEXT NOT NULL) STRICT;
CREATE INDEX sidecars_by_stamp ON sidecars (stamp);
-- What other programs' catalogues state of a path, as JSON, and the state in which each was last read.
CREATE TABLE sources (
    path BLOB PRIMARY KEY, folder {FOLDER}, program TEXT NOT NULL, state TEXT, problem TEXT) STRICT;
CREATE TABLE records (
    path BLOB PRIMARY KEY, folder {FOLDER}, source BLOB NOT NULL, record TEXT NOT NULL) STRICT;
CREATE TABLE file_albums (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE, key TEXT, title TEXT NOT NULL, rank REAL,
    PRIMARY KEY (file, key)) STRICT, WITHOUT ROWID;

CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT, analyser TEXT NOT NULL, photo {PHOTO}, version TEXT NOT NULL,
    result BLOB, UNIQUE (photo, analyser)) STRICT;
CREATE INDEX analyses_by_version ON analyses (analyser, version, photo);

-- In a video a face is a track, whose box is that of its best frame.
-- One face in several versions shares `twin`. Of another `kind` than person, it is a whole animal.
CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT, photo {PHOTO}, x REAL, y REAL, width REAL, height REAL,
    drawn {_FLAG}, state TEXT NOT NULL DEFAULT 'here', twin INTEGER,
    time REAL, start_time REAL, end_time REAL, path BLOB, kind {_KIND}) STRICT;
CREATE INDEX faces_by_photo ON faces (photo);
CREATE INDEX faces_of_animals ON faces (id) WHERE kind != 'person';
CREATE INDEX faces_by_twin ON faces (twin) WHERE twin IS NOT NULL;
CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY AUTOINCREMENT, face {FACE} UNIQUE, models TEXT NOT NULL, packed BLOB) STRICT;
CREATE TABLE pet_embeddings (face {FACE} PRIMARY KEY, kind TEXT NOT NULL, packed BLOB) STRICT;

-- `photos` counts the shown photos with their face, which takes too long to do for every view.
-- `kind` is what they were first found as. The view `pets` has it with the user's corrections.
CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT, added {_NOW}, photos {_FLAG}, kind {_KIND}) STRICT;

-- An alias is a name as files state it. `replaces` is the alias that another tool wrote it over.
CREATE TABLE aliases (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, name TEXT NOT NULL, person {PERSON},
    replaces INTEGER) STRICT;
CREATE INDEX aliases_by_key ON aliases (key);
CREATE INDEX aliases_by_person ON aliases (person);
CREATE TABLE tags (
    id INTEGER PRIMARY KEY, photo {PHOTO}, face {MAYBE_FACE},
    file INTEGER REFERENCES files ON DELETE SET NULL,
    alias INTEGER NOT NULL REFERENCES aliases ON DELETE CASCADE) STRICT;
CREATE INDEX tags_by_photo ON tags (photo);
CREATE INDEX tags_by_face ON tags (face);
CREATE INDEX tags_by_file ON tags (file);
CREATE INDEX tags_by_alias ON tags (alias);
-- A digest of each statement that was sent, or came in that family file. Undo leaves them.
CREATE TABLE exchanged (statement INTEGER PRIMARY KEY, file INTEGER) STRICT;
CREATE TABLE forgotten_names (digest TEXT, whole INTEGER, PRIMARY KEY (digest, whole)) STRICT, WITHOUT ROWID;
"""

_CORRECTIONS = "".join(
    f"CREATE TABLE {kind.definition}{',' * kind.definition.endswith('ROWID')} STRICT;\n"
    for kind in Correction
)
_CORRECTION_INDEXES = """
CREATE INDEX face_labels_by_person ON face_labels (person);
CREATE INDEX event_photos_by_event ON event_photos (event);
CREATE INDEX album_photos_by_album ON album_photos (album, rank);
"""

# What follows from the above, and can be worked out again.
_INFERRED = f"""
CREATE TABLE assignments (
    face {FACE} PRIMARY KEY, photo {PHOTO}, person {MAYBE_PERSON}, standing INTEGER NOT NULL,
    confidence REAL NOT NULL DEFAULT 0, reason INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE INDEX assignments_by_person ON assignments (person, photo);
CREATE INDEX assignments_by_photo ON assignments (photo, person);
CREATE TABLE guessed_people (
    person {PERSON} PRIMARY KEY, role TEXT, confidence REAL, birth_year REAL, cover INTEGER, male REAL,
    reason_kind {_FLAG}, reason_years {_FLAG}, reason_people {_FLAG}) STRICT;
CREATE TABLE guessed_ties (
    first {PERSON}, second {PERSON}, kind TEXT, confidence REAL,
    PRIMARY KEY (first, second, kind)) STRICT, WITHOUT ROWID;
CREATE TABLE guessed_years (photo {PHOTO} PRIMARY KEY, year REAL NOT NULL) STRICT;
CREATE TABLE guessed_household (person {PERSON} PRIMARY KEY) STRICT;
CREATE TABLE questions (
    rank INTEGER PRIMARY KEY, kind TEXT, person {PERSON}, other {MAYBE_PERSON}, face {MAYBE_FACE},
    role TEXT, gain REAL, tie TEXT, pairs TEXT) STRICT;
-- Faces for inference to look at again. Face 0 stands for a change to no face in particular.
CREATE TABLE pending (face INTEGER PRIMARY KEY, corrected INTEGER NOT NULL, former INTEGER) STRICT;
CREATE TABLE events (id INTEGER PRIMARY KEY, title TEXT NOT NULL) STRICT;

-- The journal adds a table of earlier rows for each table that undo covers.
-- `epoch` is NULL once faces have changed outside the step, so that the guesses in it are out of date.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT NOT NULL, undone INTEGER NOT NULL, epoch INTEGER) STRICT;
-- What a step moved to the bin: how to find each file there, and the rows that the catalogue had for it.
CREATE TABLE deleted_files (
    step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE, path BLOB NOT NULL, photo {PHOTO},
    receipt TEXT NOT NULL, dropped TEXT, PRIMARY KEY (step, path)) STRICT;
"""

_VIEWS = """
CREATE VIEW pets AS SELECT id AS person, coalesce(k.kind, p.kind) AS kind
    FROM people p LEFT JOIN kinds k ON k.person = p.id WHERE coalesce(k.kind, p.kind) != 'person';
CREATE VIEW other_versions AS SELECT one.id AS photo, other.id AS other FROM photos one
    JOIN photos other ON other.shot = one.shot AND +other.stack = one.stack AND other.id != one.id;
CREATE VIEW twin_faces AS SELECT one.id AS face, other.id AS other FROM faces one
    JOIN faces other ON other.twin = one.twin AND other.id != one.id
    WHERE (SELECT stack FROM photos WHERE id = one.photo) = (SELECT stack FROM photos WHERE id = other.photo);
"""


def _count(row: str, sign: str) -> str:
    """Counts the photo of an assignment for its person, unless another of their faces is in it."""
    return f"""UPDATE people SET photos = photos {sign} 1 WHERE id = {row}.person
        AND (SELECT state FROM photos WHERE id = {row}.photo) = 'shown'
        AND NOT EXISTS (SELECT 1 FROM assignments
            WHERE photo = {row}.photo AND person = {row}.person AND face != {row}.face)"""


_COUNTING = f"""
CREATE TRIGGER count_insert AFTER INSERT ON assignments WHEN new.person BEGIN {_count("new", "+")}; END;
CREATE TRIGGER count_delete AFTER DELETE ON assignments WHEN old.person BEGIN {_count("old", "-")}; END;
CREATE TRIGGER count_update AFTER UPDATE OF person ON assignments WHEN old.person IS NOT new.person
    BEGIN {_count("old", "-")}; {_count("new", "+")}; END;
CREATE TRIGGER count_state AFTER UPDATE OF state ON photos WHEN (old.state = 'shown') != (new.state = 'shown')
    BEGIN UPDATE people SET photos = photos + iif(new.state = 'shown', 1, -1)
        WHERE id IN (SELECT person FROM assignments WHERE photo = new.id); END;
"""


def create_tables(db: Db) -> None:
    run_script(db, _FOUND + _CORRECTIONS + _CORRECTION_INDEXES + _INFERRED)


def create_views_and_triggers(db: Db) -> None:
    run_script(db, _VIEWS + _COUNTING)
