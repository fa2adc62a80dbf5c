"""Takes a catalogue or backup of format 2 to format 3."""

from famgui.catalog.sql import Db, run_script

_CHANGES = """
CREATE TABLE other_roles (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE, household INTEGER, role TEXT NOT NULL,
    PRIMARY KEY (person, household)) STRICT;
CREATE TABLE trusted_guesses (
    face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE) STRICT;
"""


def upgrade(db: Db) -> None:
    run_script(db, _CHANGES)
