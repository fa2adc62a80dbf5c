-- The tables of format 2 as released. Never edit this: libraries of format 1 are moved into them.
CREATE TABLE meta (key TEXT PRIMARY KEY, value ANY) STRICT, WITHOUT ROWID;
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE, offline INTEGER NOT NULL DEFAULT 0,
    left_out INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE TABLE unreadable_folders (path BLOB PRIMARY KEY, folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE, reason TEXT) STRICT, WITHOUT ROWID;
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT, added REAL NOT NULL DEFAULT ((julianday() - 2440587.5) * 86400),
    -- The content. The digest is NULL until the file has been read whole.
    digest BLOB, orientation INTEGER NOT NULL, turns INTEGER NOT NULL,
    width INTEGER NOT NULL, height INTEGER NOT NULL, seconds REAL, poster_time REAL,
    -- Versions of one shot share `shot`, and the one of most merit is the best.
    shot INTEGER, merit REAL, burst INTEGER, event INTEGER,
    -- The rest are `PhotoDetails`, and follow from the files and the corrections.
    file INTEGER, folder INTEGER, stack INTEGER, state TEXT NOT NULL DEFAULT 'gone', moment REAL,
    precision TEXT, date_corrected INTEGER NOT NULL DEFAULT 0, caption TEXT, keywords TEXT, rating INTEGER, favourite INTEGER NOT NULL DEFAULT 0,
    extra_turns INTEGER NOT NULL DEFAULT 0, aspect INTEGER, latitude REAL, longitude REAL, place INTEGER, is_screenshot INTEGER NOT NULL DEFAULT 0,
    words TEXT) STRICT;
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
    id INTEGER PRIMARY KEY AUTOINCREMENT, folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE, path BLOB NOT NULL UNIQUE,
    directory BLOB NOT NULL, size INTEGER, modified INTEGER, sidecar_stamp INTEGER, is_raw INTEGER NOT NULL DEFAULT 0,
    is_motion INTEGER NOT NULL DEFAULT 0, on_other_drive INTEGER NOT NULL DEFAULT 0, offline INTEGER NOT NULL DEFAULT 0, failed INTEGER NOT NULL DEFAULT 0, problem TEXT,
    photo INTEGER REFERENCES photos ON DELETE CASCADE, turns INTEGER,
    -- What its metadata states.
    taken REAL, precision TEXT, date_rank INTEGER, caption TEXT, keywords TEXT, rating INTEGER, latitude REAL,
    longitude REAL, place INTEGER, camera TEXT, is_screenshot INTEGER NOT NULL DEFAULT 0, archived INTEGER NOT NULL DEFAULT 0, extra_turns INTEGER NOT NULL DEFAULT 0,
    live_id TEXT) STRICT;
CREATE INDEX files_by_photo ON files (photo);
CREATE INDEX files_by_directory ON files (directory, photo);
CREATE INDEX files_by_folder ON files (folder, photo);
CREATE INDEX files_by_live_id ON files (live_id) WHERE live_id IS NOT NULL;
CREATE INDEX files_with_problems ON files (id) WHERE problem IS NOT NULL;
CREATE TABLE sidecars (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, digest TEXT NOT NULL, stamp INTEGER NOT NULL,
    photo INTEGER, earlier TEXT NOT NULL, written TEXT NOT NULL) STRICT;
CREATE INDEX sidecars_by_stamp ON sidecars (stamp);
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT, analyser TEXT NOT NULL, photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE, version TEXT NOT NULL,
    result BLOB, UNIQUE (photo, analyser)) STRICT;
CREATE INDEX analyses_by_version ON analyses (analyser, version, photo);
CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT, photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE, x REAL, y REAL, width REAL, height REAL,
    drawn INTEGER NOT NULL DEFAULT 0, state TEXT NOT NULL DEFAULT 'here', twin INTEGER,
    time REAL, start_time REAL, end_time REAL, path BLOB) STRICT;
CREATE INDEX faces_by_photo ON faces (photo);
CREATE INDEX faces_by_twin ON faces (twin) WHERE twin IS NOT NULL;
CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY AUTOINCREMENT, face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE UNIQUE, models TEXT NOT NULL, packed BLOB) STRICT;
CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, added REAL NOT NULL DEFAULT ((julianday() - 2440587.5) * 86400), photos INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE TABLE aliases (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, name TEXT NOT NULL, person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    replaces INTEGER) STRICT;
CREATE INDEX aliases_by_key ON aliases (key);
CREATE INDEX aliases_by_person ON aliases (person);
CREATE TABLE tags (
    id INTEGER PRIMARY KEY, photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE, face INTEGER REFERENCES faces ON DELETE CASCADE,
    file INTEGER REFERENCES files ON DELETE SET NULL,
    alias INTEGER NOT NULL REFERENCES aliases ON DELETE CASCADE) STRICT;
CREATE INDEX tags_by_photo ON tags (photo);
CREATE INDEX tags_by_face ON tags (face);
CREATE INDEX tags_by_file ON tags (file);
CREATE INDEX tags_by_alias ON tags (alias);
CREATE TABLE forgotten_names (digest TEXT, whole INTEGER, PRIMARY KEY (digest, whole)) STRICT, WITHOUT ROWID;
CREATE TABLE added_people (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY) STRICT;
CREATE TABLE names (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY, name TEXT NOT NULL) STRICT;
CREATE TABLE former_names (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, name TEXT, PRIMARY KEY (person, name)) STRICT;
CREATE TABLE roles (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY, role TEXT NOT NULL) STRICT;
CREATE TABLE denied_roles (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, role TEXT, PRIMARY KEY (person, role)) STRICT;
CREATE TABLE births (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY, date TEXT NOT NULL) STRICT;
CREATE TABLE deaths (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY, date TEXT NOT NULL) STRICT;
CREATE TABLE gedcom_ids (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY, xref TEXT NOT NULL) STRICT;
CREATE TABLE portraits (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY, face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE) STRICT;
CREATE TABLE wordings (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY, wording TEXT NOT NULL) STRICT;
CREATE TABLE hidden_people (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY) STRICT;
CREATE TABLE me (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY) STRICT;
CREATE TABLE household (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY) STRICT;
CREATE TABLE different_people (first INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, second INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, PRIMARY KEY (first, second)) STRICT;
CREATE TABLE ties (
    first INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, second INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, kind TEXT, holds INTEGER NOT NULL,
    PRIMARY KEY (first, second, kind)) STRICT, WITHOUT ROWID;
CREATE TABLE face_labels (face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE PRIMARY KEY, label TEXT NOT NULL, person INTEGER REFERENCES people ON DELETE CASCADE) STRICT;
CREATE INDEX face_labels_by_person ON face_labels (person);
CREATE TABLE rejections (face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE, person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, PRIMARY KEY (face, person)) STRICT, WITHOUT ROWID;
CREATE TABLE drawn_faces (face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE PRIMARY KEY) STRICT;
CREATE TABLE dates (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY, moment REAL, precision TEXT) STRICT;
CREATE TABLE captions (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY, caption TEXT NOT NULL) STRICT;
CREATE TABLE keywords (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE, keyword TEXT, present INTEGER NOT NULL,
    PRIMARY KEY (photo, keyword)) STRICT, WITHOUT ROWID;
CREATE TABLE favourites (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY, favourite INTEGER NOT NULL) STRICT;
CREATE TABLE archive (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY, archived INTEGER NOT NULL) STRICT;
CREATE TABLE rotations (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY, turns INTEGER NOT NULL) STRICT;
CREATE TABLE photo_places (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY, place INTEGER) STRICT;
CREATE TABLE unstacked (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY) STRICT;
CREATE TABLE best_versions (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY) STRICT;
CREATE TABLE own_events (id INTEGER PRIMARY KEY, title TEXT) STRICT;
CREATE TABLE event_photos (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY, event INTEGER NOT NULL REFERENCES own_events ON DELETE CASCADE) STRICT;
CREATE INDEX event_photos_by_event ON event_photos (event);
CREATE TABLE event_covers (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY) STRICT;
CREATE TABLE albums (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL) STRICT;
CREATE TABLE album_photos (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE, album INTEGER NOT NULL REFERENCES albums ON DELETE CASCADE, rank REAL NOT NULL,
    is_cover INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (photo, album)) STRICT, WITHOUT ROWID;
CREATE INDEX album_photos_by_album ON album_photos (album, rank);
CREATE TABLE saved_searches (title TEXT PRIMARY KEY, query TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE excluded_folders (path BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TABLE assignments (
    face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE PRIMARY KEY, photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE, person INTEGER REFERENCES people ON DELETE CASCADE, standing INTEGER NOT NULL,
    confidence REAL NOT NULL DEFAULT 0, reason INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE INDEX assignments_by_person ON assignments (person, photo);
CREATE INDEX assignments_by_photo ON assignments (photo, person);
CREATE TABLE guessed_people (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY, role TEXT, confidence REAL, birth_year REAL, cover INTEGER, male REAL,
    reason_kind INTEGER NOT NULL DEFAULT 0, reason_years INTEGER NOT NULL DEFAULT 0, reason_people INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE TABLE guessed_ties (
    first INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, second INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, kind TEXT, confidence REAL,
    PRIMARY KEY (first, second, kind)) STRICT, WITHOUT ROWID;
CREATE TABLE guessed_years (photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE PRIMARY KEY, year REAL NOT NULL) STRICT;
CREATE TABLE guessed_household (person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY) STRICT;
CREATE TABLE questions (
    rank INTEGER PRIMARY KEY, kind TEXT, person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, other INTEGER REFERENCES people ON DELETE CASCADE, face INTEGER REFERENCES faces ON DELETE CASCADE,
    role TEXT, gain REAL, tie TEXT, pairs TEXT) STRICT;
CREATE TABLE pending (face INTEGER PRIMARY KEY, corrected INTEGER NOT NULL, former INTEGER) STRICT;
CREATE TABLE events (id INTEGER PRIMARY KEY, title TEXT NOT NULL) STRICT;
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT NOT NULL, undone INTEGER NOT NULL, epoch INTEGER) STRICT;
CREATE TABLE undo_added_people (step INTEGER, existed INTEGER, person INTEGER, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_names (step INTEGER, existed INTEGER, person INTEGER, name TEXT, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_former_names (step INTEGER, existed INTEGER, person INTEGER, name TEXT, PRIMARY KEY (step, person, name)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_roles (step INTEGER, existed INTEGER, person INTEGER, role TEXT, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_denied_roles (step INTEGER, existed INTEGER, person INTEGER, role TEXT, PRIMARY KEY (step, person, role)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_births (step INTEGER, existed INTEGER, person INTEGER, date TEXT, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_deaths (step INTEGER, existed INTEGER, person INTEGER, date TEXT, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_gedcom_ids (step INTEGER, existed INTEGER, person INTEGER, xref TEXT, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_portraits (step INTEGER, existed INTEGER, person INTEGER, face INTEGER, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_wordings (step INTEGER, existed INTEGER, person INTEGER, wording TEXT, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_hidden_people (step INTEGER, existed INTEGER, person INTEGER, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_me (step INTEGER, existed INTEGER, person INTEGER, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_household (step INTEGER, existed INTEGER, person INTEGER, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_different_people (step INTEGER, existed INTEGER, first INTEGER, second INTEGER, PRIMARY KEY (step, first, second)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_ties (step INTEGER, existed INTEGER, first INTEGER, second INTEGER, kind TEXT, holds INTEGER, PRIMARY KEY (step, first, second, kind)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_face_labels (step INTEGER, existed INTEGER, face INTEGER, label TEXT, person INTEGER, PRIMARY KEY (step, face)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_rejections (step INTEGER, existed INTEGER, face INTEGER, person INTEGER, PRIMARY KEY (step, face, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_drawn_faces (step INTEGER, existed INTEGER, face INTEGER, PRIMARY KEY (step, face)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_dates (step INTEGER, existed INTEGER, photo INTEGER, moment REAL, precision TEXT, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_captions (step INTEGER, existed INTEGER, photo INTEGER, caption TEXT, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_keywords (step INTEGER, existed INTEGER, photo INTEGER, keyword TEXT, present INTEGER, PRIMARY KEY (step, photo, keyword)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_favourites (step INTEGER, existed INTEGER, photo INTEGER, favourite INTEGER, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_archive (step INTEGER, existed INTEGER, photo INTEGER, archived INTEGER, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_rotations (step INTEGER, existed INTEGER, photo INTEGER, turns INTEGER, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_photo_places (step INTEGER, existed INTEGER, photo INTEGER, place INTEGER, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_unstacked (step INTEGER, existed INTEGER, photo INTEGER, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_best_versions (step INTEGER, existed INTEGER, photo INTEGER, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_own_events (step INTEGER, existed INTEGER, id INTEGER, title TEXT, PRIMARY KEY (step, id)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_event_photos (step INTEGER, existed INTEGER, photo INTEGER, event INTEGER, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_event_covers (step INTEGER, existed INTEGER, photo INTEGER, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_albums (step INTEGER, existed INTEGER, id INTEGER, title TEXT, PRIMARY KEY (step, id)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_album_photos (step INTEGER, existed INTEGER, photo INTEGER, album INTEGER, rank REAL, is_cover INTEGER, PRIMARY KEY (step, photo, album)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_saved_searches (step INTEGER, existed INTEGER, title TEXT, query TEXT, PRIMARY KEY (step, title)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_excluded_folders (step INTEGER, existed INTEGER, path BLOB, PRIMARY KEY (step, path)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_aliases (step INTEGER, existed INTEGER, id INTEGER, key TEXT, name TEXT, person INTEGER, replaces INTEGER, PRIMARY KEY (step, id)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_assignments (step INTEGER, existed INTEGER, face INTEGER, photo INTEGER, person INTEGER, standing INTEGER, confidence REAL, reason INTEGER, PRIMARY KEY (step, face)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_guessed_people (step INTEGER, existed INTEGER, person INTEGER, role TEXT, confidence REAL, birth_year REAL, cover INTEGER, male REAL, reason_kind INTEGER, reason_years INTEGER, reason_people INTEGER, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_guessed_ties (step INTEGER, existed INTEGER, first INTEGER, second INTEGER, kind TEXT, confidence REAL, PRIMARY KEY (step, first, second, kind)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_guessed_years (step INTEGER, existed INTEGER, photo INTEGER, year REAL, PRIMARY KEY (step, photo)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_guessed_household (step INTEGER, existed INTEGER, person INTEGER, PRIMARY KEY (step, person)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_questions (step INTEGER, existed INTEGER, rank INTEGER, kind TEXT, person INTEGER, other INTEGER, face INTEGER, role TEXT, gain REAL, tie TEXT, pairs TEXT, PRIMARY KEY (step, rank)) STRICT, WITHOUT ROWID;
CREATE TABLE undo_pending (step INTEGER, existed INTEGER, face INTEGER, corrected INTEGER, former INTEGER, PRIMARY KEY (step, face)) STRICT, WITHOUT ROWID;
