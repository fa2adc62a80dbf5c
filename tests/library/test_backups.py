"""Backups, rebuilding after damage, and erasing."""

import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from famgui.domain.box import Box
from famgui.domain.errors import DamagedBackup, DamagedLibrary, Refused
from famgui.domain.roles import Role
from famgui.library.library import Library
from tests.support.corrections import correct_at_random
from tests.support.scans import corrections_of, faces_at, index, names_at, rows_of


def all_bytes(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != "backups")
    return b"".join(path.read_bytes() for path in files)


@pytest.mark.parametrize("seed", range(3))
def test_a_restore_brings_back_all_that_was_said_and_can_be_undone(family, seed):
    def said_after(corrections):
        for _correction in range(corrections):
            with suppress(Refused):
                correct_at_random(family, random)
        return corrections_of(family)

    random = Random(seed)
    then, backup, later = said_after(25), family.upkeep.backup(), said_after(15)
    family.upkeep.restore(backup)
    assert said_after(0) == then
    family.history.undo()
    assert said_after(0) == later


def test_a_backup_names_the_same_faces_in_another_library(named, album, tmp_path, model_dir):
    named.correct.draw(named.browse.photo_at(album / "Winter/six.jpg"), Box(0.9, 0.8, 0.08, 0.15), "Bo")
    named.correct.save_search("Two", "Joe and Eileen")
    with Library(tmp_path / "other") as other:
        index(other, album / "Winter", models=model_dir)
        other.upkeep.restore(named.upkeep.backup(tmp_path / "mine.famgui"))
        index(other)
        for path in album.rglob("*.jpg"):
            assert names_at(other, path) == names_at(named, path)
        assert other.search.saved() == {"Two": "Joe and Eileen"}


def test_backups_roll_and_only_after_something_was_said(family):
    for number in range(9):
        family.correct.name(family.mother, f"Ann {number}")
        family.upkeep.roll_backups()
    kept = family.upkeep.backups()
    family.upkeep.roll_backups()
    assert family.upkeep.backups() == kept
    assert 5 <= len(kept) <= 6


def test_a_backup_overwrites_nothing_and_only_a_backup_is_restored(family, tmp_path):
    (letter := tmp_path / "letter.txt").write_text("Dear Ann" * 100)
    with pytest.raises(Refused, match="exists already"):
        family.upkeep.backup(letter)
    (cut := tmp_path / "cut").write_bytes(family.upkeep.backup().read_bytes()[:20000])
    for path in (letter, cut, tmp_path, tmp_path / "missing"):
        with pytest.raises(DamagedBackup):
            family.upkeep.restore(path)


def test_closing_lets_go_of_the_catalogue_also_while_it_is_being_read(family):
    with family.catalog.reading() as db:
        family.close()
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        db.execute("SELECT 1")
    family.folder.rename(family.folder.with_name("moved"))  # which Windows refuses while a file is open


def scribble(path):
    data = path.read_bytes()
    path.write_bytes(data[:20480] + b"\xa5" * (len(data) - 20480))


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"junk" * 5000),
        lambda path: path.write_bytes(b""),
        Path.unlink,
        scribble,
    ],
)
def test_a_damaged_catalogue_is_rebuilt_from_the_newest_sound_backup(named, album, damage):
    named.correct.role([named.browse.find_person("Joe").id], Role.GRANDFATHER)
    named.upkeep.roll_backups()
    named.upkeep.backup().write_bytes(b"damaged too")
    named.close()
    damage(named.catalog.path)
    with suppress(DamagedLibrary), Library(named.folder) as damaged:
        notice = damaged.notice
        damaged.browse.people()
    with Library(named.folder) as rebuilt:
        assert "rebuilt from the backup" in (rebuilt.notice or notice)
        index(rebuilt)
        assert names_at(rebuilt, album / "Winter/five.jpg") == ["Joe", "Barack", "Eileen"]
        assert rebuilt.browse.find_person("Joe").role is Role.GRANDFATHER
        assert rebuilt.images.portrait(rebuilt.browse.find_person("Joe").cover)


def test_forgetting_a_person_erases_them_for_good(named, album):
    joe = named.browse.find_person("Joe").id
    named.correct.name(joe, "Josephus")
    named.upkeep.roll_backups()
    faces = named.browse.faces_of(joe)
    packed = [row[3] for row in rows_of(named, "embeddings")["embeddings"] if row[1] in faces]
    traces = [b"Josephus", *(each[:64] for each in packed), *map(named.images.portrait, faces)]
    assert all(trace in all_bytes(named.folder) for trace in traces)

    assert "backups" in named.upkeep.forget(joe)
    assert not any(trace in all_bytes(named.folder) for trace in traces)
    assert not any(trace in backup.read_bytes() for trace in traces[1:] for backup in named.upkeep.backups())
    assert b"Josephus" not in named.upkeep.backups()[0].read_bytes()
    index(named, models="builtin")
    index(named)
    assert names_at(named, album / "Summer/two.jpg") == ["Barack"]


def test_removing_a_folder_erases_what_only_it_held(named, album, tmp_path):
    (other := tmp_path / "Other").mkdir()
    shutil.copy(album / "Summer/one.jpg", other)
    index(named, other)
    gone = named.browse.photo_at(album / "Winter/four.jpg")
    traces = [b"Eileen", b"Winter", named.images.thumbnail(gone)]
    traces.append(named.images.portrait(faces_at(named, album / "Winter/four.jpg")[0].id))
    named.upkeep.remove_folder(next(folder.id for folder in named.browse.folders() if folder.path == album))
    named.infer()
    assert not [trace for trace in traces if trace in all_bytes(named.folder)]
    assert (named.browse.photo_count(), names_at(named, other / "one.jpg")) == (1, ["Barack"])
    assert len(rows_of(named, "embeddings")["embeddings"]) == 1
