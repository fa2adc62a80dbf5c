"""Libraries of older and newer formats."""

import json
import multiprocessing
import os
import sqlite3
from contextlib import closing
from datetime import datetime
from itertools import accumulate
from operator import or_
from pathlib import Path, PureWindowsPath

import pytest

from famgui.catalog import details, indexed, migrations, schema
from famgui.catalog.database import address
from famgui.domain.dates import Precision
from famgui.domain.errors import StorageError
from famgui.domain.people import ModelKind
from famgui.domain.query import Shows
from famgui.domain.roles import Role
from famgui.library.library import Library
from tests.support.scans import corrections_of, rows_of
from tests.support.snapshots import snapshot

FORMATS = Path(__file__).parent / "formats"
# What the release of format 1 showed after each step. The file holds only what changed.
STATES = list(accumulate(json.loads((FORMATS / "1_everything.json").read_bytes()), or_))
PRESENT = len(STATES) - 3


def load(name, path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript((FORMATS / name).read_text(encoding="utf-8"))
    return path


@pytest.fixture
def old(tmp_path):
    return load("1_everything.sql", tmp_path / "catalogue.sqlite").parent


def test_every_correction_and_undo_step_of_format_1_is_kept(old):
    with Library(old) as library:
        assert snapshot(library) == STATES[PRESENT]
        for state in reversed(STATES[:PRESENT]):
            assert library.history.undo()
            assert snapshot(library) == state
        assert library.history.undo() is None
        for state in STATES[1:]:
            assert library.history.redo()
            assert snapshot(library) == state
        assert {"denied_roles", "portraits", "wordings", "different_people", "rejections", "drawn_faces"} <= {
            table for table, rows in corrections_of(library).items() if rows
        }
        for person in library.browse.people():
            assert person.photos == len(library.browse.timeline(Shows(person.id)).ids)


def test_a_migrated_library_is_sound_and_needs_no_photo_read_again(old):
    with Library(old) as library, library.catalog.reading() as db:
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        # Only the photo with a drawn box was waiting for its faces.
        assert len(indexed.unanalysed(db, ModelKind.FULL)) == 1
        dates = [photo.date for photo in library.browse.photos(library.search.find("1985").ids).values()]
        assert dates == [(datetime(1985, 7, 2, 12), Precision.YEAR)]
        newest = max(person.id for person in library.browse.people(hidden=True))
        assert library.correct.add_person("New").person > newest


def test_a_backup_of_format_1_is_restored(old, tmp_path):
    with Library(old) as library:
        library.upkeep.restore(load("1_backup.sql", tmp_path / "old.famgui"))
        restored = snapshot(library)
    for part in ("people", "ties", "photos", "events", "searches"):
        assert restored[part] == STATES[PRESENT - 1][part]


def die_while_migrating(folder):
    details.refresh = lambda *_arguments: os._exit(9)
    Library(folder)


def test_a_migration_that_is_killed_starts_again(old):
    process = multiprocessing.get_context("spawn").Process(target=die_while_migrating, args=(old,))
    process.start()
    process.join()
    assert process.exitcode == 9
    with Library(old) as library:
        assert (library.notice, snapshot(library)) == (None, STATES[PRESENT])


def test_a_windows_network_path_is_given_to_sqlite_without_a_host():
    class NetworkPath(PureWindowsPath):
        def absolute(self):
            return self

    assert (
        address(NetworkPath(r"\\nas\photos\a b.famgui"), "rwc") == "file:////nas/photos/a%20b.famgui?mode=rwc"
    )


def test_a_library_from_a_newer_version_is_refused_untouched(family):
    family.close()
    with closing(sqlite3.connect(family.catalog.path)) as db:
        db.execute("PRAGMA user_version = 999")
    before = family.catalog.path.read_bytes()
    with pytest.raises(StorageError, match="newer version"):
        Library(family.folder)
    assert family.catalog.path.read_bytes() == before


def test_a_migration_follows_a_backup_and_is_all_or_nothing(family, monkeypatch):
    def fail(db):
        db.execute("DELETE FROM names")
        raise KeyboardInterrupt

    family.correct.name(family.mother, "Ann")
    family.close()
    released = migrations.UPGRADES
    monkeypatch.setattr(migrations, "UPGRADES", [*released, fail])
    with pytest.raises(KeyboardInterrupt):
        Library(family.folder)
    monkeypatch.setattr(
        migrations, "UPGRADES", [*released, lambda db: db.execute("CREATE TABLE novelty (a)")]
    )
    with Library(family.folder) as migrated:
        assert rows_of(migrated, "novelty") == {"novelty": []}
        migrated.correct.name(migrated.browse.find_person("Ann").id, "Anna")
        assert f"format-{len(released) + 1}" in migrated.upkeep.backups()[0].name
        migrated.upkeep.restore(migrated.upkeep.backups()[0])
        assert migrated.browse.person(family.mother).name == "Ann"


def test_the_sample_of_format_1_opens_whole(tmp_path):
    load("1.sql", tmp_path / "catalogue.sqlite")
    with Library(tmp_path) as library:
        assert library.notice is None
        ann = library.browse.find_person("Ann")
        assert (ann.role, ann.birth_given, ann.is_me) == (Role.MOTHER, "1974-03", True)
        assert len(library.search.find("favourites").ids) == len(library.browse.strangers()) == 1
        assert library.search.saved() == {"Us": "Ann and Zoë"}
        assert "Our day" in [event.title for event in library.browse.events()]
        library.inference.after_scan(force=True)
        assert library.browse.find_person("Ann").photos == ann.photos
        while library.history.undo():
            pass
        assert not any(person.name for person in library.browse.people())


@pytest.mark.parametrize("number", [2, 3, 4])
def test_the_sample_of_a_later_format_opens_whole(tmp_path, number):
    load(f"{number}.sql", tmp_path / "catalogue.sqlite")
    shown = json.loads((FORMATS / f"{number}.json").read_bytes())
    with Library(tmp_path) as library:
        assert (library.notice, snapshot(library)) == (None, shown)
        assert len(library.search.find("album:Best").ids) == 4
        library.inference.after_scan(force=True)
        while library.history.undo():
            pass
        assert not any(corrections_of(library).values())


def shape(folder):
    """Columns, references, indexes and the like. A table's own SQL would tell how its columns were added."""
    with Library(folder) as library, library.catalog.reading() as db:
        found = {}
        for kind, name, sql in db.execute("SELECT type, name, sql FROM sqlite_schema").fetchall():
            if kind == "table":
                parts = ("table_list", "table_xinfo", "foreign_key_list")
                found[name] = [db.execute(f"PRAGMA {part}({name})").fetchall() for part in parts]
                found[name].append("AUTOINCREMENT" in sql)
            else:
                found[name] = sql and sql.split()
        return found


@pytest.mark.parametrize("sample", ["1.sql", "2.sql", "3.sql", "4.sql"])
def test_the_tables_change_only_with_an_upgrade(tmp_path, sample):
    assert shape(load(sample, tmp_path / "catalogue.sqlite").parent) == shape(tmp_path / "new")


def test_a_new_table_and_its_upgrade_do_not_break_older_formats(old, monkeypatch):
    novelty = "CREATE TABLE novelty (a INTEGER) STRICT;\n"
    monkeypatch.setattr(schema, "_CORRECTIONS", schema._CORRECTIONS + novelty)
    monkeypatch.setattr(migrations, "UPGRADES", [*migrations.UPGRADES, lambda db: db.execute(novelty)])
    assert "novelty" in shape(old)
    assert shape(old) == shape(old / "new")
