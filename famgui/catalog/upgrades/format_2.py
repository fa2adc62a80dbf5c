"""Takes a catalogue or backup of format 2 to format 3."""

from famgui.catalog.sql import Db, run_script

_CHANGES = """
CREATE TABLE other_names (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    name TEXT, kind TEXT NOT NULL, PRIMARY KEY (person, name)) STRICT;
CREATE TABLE notes (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY, note TEXT NOT NULL) STRICT;
CREATE TABLE circles (id INTEGER PRIMARY KEY, title TEXT NOT NULL) STRICT;
CREATE TABLE circle_members (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE PRIMARY KEY,
    circle INTEGER REFERENCES circles ON DELETE CASCADE, moved INTEGER NOT NULL) STRICT;
ALTER TABLE files ADD COLUMN utc_offset INTEGER;
ALTER TABLE files ADD COLUMN utc REAL;
DROP TABLE gedcom_ids;
DROP TABLE undo_gedcom_ids;
UPDATE steps SET epoch = NULL;
DELETE FROM meta WHERE key IN ('epoch', 'revision');
CREATE TABLE other_roles (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, household INTEGER, role TEXT NOT NULL,
    PRIMARY KEY (person, household)) STRICT;
CREATE TABLE trusted_guesses (
    face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE) STRICT;
CREATE TABLE binned_details (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE, number INTEGER, name TEXT NOT NULL,
    taken REAL, precision TEXT, date_rank INTEGER, caption TEXT, keywords TEXT, rating INTEGER, latitude REAL,
    longitude REAL, place INTEGER, PRIMARY KEY (photo, number)) STRICT;
"""

# Format 2 holds facts that were read wrongly. The next scan reads just those files again, as it does when a
# sidecar has changed, which keeps their faces. A date's rank is 3 from Takeout, and more from a name.
_READ_AGAIN = """
WITH unzoned AS (SELECT DISTINCT CAST(taken / 86400 AS INTEGER) AS day FROM files
    WHERE date_rank >= 3 AND precision = 'second' AND latitude IS NULL)
UPDATE files SET sidecar_stamp = -1 WHERE
    -- Videos, for their clocks and later sound; other times in UTC, and photos that may lend those a zone.
    photo IN (SELECT id FROM photos WHERE seconds IS NOT NULL)
    OR date_rank = 3 AND latitude IS NULL
    OR camera IS NOT NULL AND date_rank < 3
        AND CAST(taken / 86400 AS INTEGER) IN (SELECT day + value FROM unzoned, json_each('[-1, 0, 1]'))
    -- Names in UTC, and years of two digits.
    OR ifnull(date_rank, 5) >= 4 AND (CAST(path AS TEXT) GLOB '*[0-9][0-9][-._][0-9][0-9][-._][0-9][0-9]*'
        OR CAST(path AS TEXT) GLOB '*[0-9][0-9][0-9][0-9][0-9][0-9][-_ ][0-9][0-9][0-9][0-9][0-9][0-9]*')
    -- Apple's positions without a sign, and darktable's own tags.
    OR sidecar_stamp != 0 AND (latitude > 0 AND longitude > 0 OR keywords IS NOT NULL)
    OR keywords LIKE '%darktable%'
    -- Pictures that may have several pages, which were known by the first alone.
    OR lower(substr(CAST(path AS TEXT), -4)) IN ('.tif', 'tiff', '.gif', '.png', 'webp', 'avif', 'heif')
    OR lower(substr(CAST(path AS TEXT), -4)) IN ('heic', '.hif') AND camera IS NULL
    -- Panoramas without an end marker.
    OR problem IS NOT NULL AND CAST(path AS TEXT) LIKE '%.jp%g';
-- Thumbnails and faces in the wrong colours. An iPhone's photos have a profile, and were right.
DELETE FROM analyses WHERE photo IN (SELECT photo FROM files WHERE ifnull(camera, '') NOT LIKE 'Apple%'
    AND lower(substr(CAST(path AS TEXT), -4)) IN ('heic', 'heif', '.hif', 'avif'));
INSERT OR REPLACE INTO meta SELECT 'places stale', 1 FROM files WHERE place IS NOT NULL LIMIT 1;
-- Stacks that were judged by thumbnails alone. The next scan compares all photos afresh.
DELETE FROM meta WHERE key = 'stacked up to';
"""


def upgrade(db: Db) -> None:
    run_script(db, _CHANGES)
    run_script(db, _READ_AGAIN)
