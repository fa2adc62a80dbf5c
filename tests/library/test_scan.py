"""Indexing: what comes in, what is skipped, and what is never touched."""

import hashlib
import os
import shutil
import stat
import sys
import time
from contextlib import closing
from datetime import datetime

import pytest
from PIL import Image

from famgui.cli.app import run
from famgui.domain.box import Box
from famgui.domain.errors import ModelsUnavailable, Refused
from famgui.domain.people import ModelKind
from famgui.domain.query import EVERYTHING
from famgui.domain.reports import Changed, ModelsMissing
from famgui.inference import joint
from famgui.library.library import Library
from famgui.library.scan import first_look, pool
from famgui.library.scan.jobs import Failure
from famgui.library.scan.options import ScanOptions
from tests.support.libraries import write_photo
from tests.support.scans import faces_at, index, names_at, sidecar


def state_of(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mtime_ns) for path in files}


def test_an_album_becomes_people_and_is_left_as_it_was(library, album):
    before = state_of(album)
    assert index(library, album).read == 6
    assert sorted(person.photos for person in library.browse.people()) == [3, 3, 4]
    assert len(library.browse.ungrouped()) == 1
    (photo,) = library.browse.photos([library.browse.photo_at(album / "Summer/two.jpg")]).values()
    assert (photo.width, photo.height, photo.taken) == (720, 480, datetime(2015, 7, 20, 11))
    assert library.images.thumbnail(photo.id).startswith(b"\xff\xd8")
    assert state_of(album) == before
    assert os.name == "nt" or stat.S_IMODE(library.folder.stat().st_mode) == 0o700


def test_a_second_scan_reads_and_writes_nothing(named):
    stamp = named.browse.stamp()
    assert index(named).read == 0
    assert named.browse.stamp() == stamp


def test_a_paused_scan_carries_on_where_it_stopped(library, album):
    library.upkeep.add_folders([album])
    scan = library.scan()
    while not (isinstance(next(scan), Changed) and library.browse.photo_count()):
        pass
    scan.close()
    done = library.browse.photo_count()
    assert 0 < done < 6
    assert index(library).read == 6 - done
    assert len(library.browse.people()) == 3


def test_an_unreadable_file_is_listed_and_not_tried_again_until_it_changes(library, album):
    whole = (album / "Summer/one.jpg").read_bytes()
    (album / "Summer/one.jpg").write_bytes(whole[:100])
    (album / "notes.txt").write_bytes(b"video")
    finished = index(library, album)
    assert (finished.read, finished.skipped, finished.left_out) == (6, 1, 1)
    assert [(each.path.name, each.skipped) for each in library.browse.problems()] == [("one.jpg", True)]
    assert index(library).read == 0
    (album / "Summer/one.jpg").write_bytes(whole)
    assert index(library).read == 1
    assert (library.browse.problems(), library.browse.photo_count()) == ([], 6)


def test_copies_count_once_and_are_all_listed(named, album):
    for name in ("a.jpg", "b.JPEG"):
        shutil.copy(album / "Winter/six.jpg", album / name)
    index(named)
    assert named.browse.photo_count() == 6
    assert len(named.browse.files(named.browse.timeline(EVERYTHING).ids)) == 8
    assert len(named.browse.people()) == 3  # three copies of a stranger make no person


@pytest.mark.parametrize("raw_first", [False, True])
def test_a_raw_and_jpeg_pair_counts_once(library, portraits, tmp_path, raw_first):
    jpeg = write_photo(tmp_path / "spare/IMG_1.jpg", [portraits["biden"]])
    (album := tmp_path / "Photos").mkdir()
    Image.open(jpeg).point(lambda level: level * 0.9).save(album / "IMG_1.dng", "TIFF")
    if raw_first:
        index(library, album)
    shutil.copy(jpeg, album)
    index(library, album)
    (photo,) = library.browse.photos(library.browse.timeline().ids).values()
    assert (photo.path.name, len(library.browse.files([photo.id]))) == ("IMG_1.jpg", 2)


def test_an_imported_box_that_overlaps_the_found_one_by_two_fifths_is_one_confirmed_face(library, album):
    index(library, album)
    (face,) = faces_at(library, path := album / "Summer/one.jpg")
    shifted = face.box._replace(left=face.box.left + face.box.width * 3 / 7)
    assert shifted.overlap(face.box) == pytest.approx(0.4)
    sidecar(path, ("Barack", shifted), present=["Michelle"])
    index(library)
    assert [(each.id, each.confirmed) for each in faces_at(library, path)] == [(face.id, True)]
    assert names_at(library, album / "Summer/two.jpg")[0] == "Barack"
    assert library.browse.find_person("Michelle").photos == 1


def test_a_name_in_a_file_never_overrules_a_correction(named, album):
    (face,) = faces_at(named, path := album / "Summer/one.jpg")
    named.correct.assign([face.id], named.browse.find_person("Joe").id)
    sidecar(path, ("Barack", face.box))
    index(named)
    assert names_at(named, path) == ["Joe"]


def test_a_name_in_a_file_joins_the_person_whom_the_user_gave_that_name(named, album):
    (face,) = faces_at(named, path := album / "Winter/six.jpg")
    sidecar(path, ("EILEEN", face.box))
    index(named)
    assert (names_at(named, path), len(named.browse.people())) == (["Eileen"], 3)


def test_every_correction_outlives_the_switch_from_built_in_to_full_models(library, album):
    index(library, album, models="builtin")
    assert library.browse.models() is ModelKind.BUILTIN
    first, second = (
        faces_at(library, album / "Summer/two.jpg")[0],
        faces_at(library, album / "Winter/four.jpg")[0],
    )
    barack = library.correct.assign_name([first.id], "Barack").person
    library.correct.birth(barack, "1961-08-04")
    library.correct.stranger([second.id])
    drawn = library.correct.draw(first.photo, Box(0.9, 0.8, 0.08, 0.15), "Bo").face
    library.infer()

    index(library)
    assert library.browse.models() is ModelKind.FULL
    first, second, drawn = library.browse.faces([first.id, second.id, drawn])
    assert (first.person, first.confirmed, second.stranger) == (barack, True, True)
    assert library.browse.person(drawn.person).name == "Bo"
    assert library.browse.person(barack).birth_given == "1961-08-04"
    assert library.browse.person(barack).photos == 4


def test_without_models_or_hub_the_built_in_ones_take_over(tmp_path, album, library):
    with Library(tmp_path / "other") as other:
        other.upkeep.add_folders([album])
        assert sum(isinstance(report, ModelsMissing) for report in other.scan()) == 1
        assert (other.browse.models(), other.browse.photo_count()) == (ModelKind.BUILTIN, 6)


def test_a_library_keeps_its_people_when_its_models_go_missing(named, album, model_dir, portraits, tmp_path):
    named.upkeep.choose_models(copy := shutil.copytree(model_dir, tmp_path / "models"))
    shutil.rmtree(copy)
    new = write_photo(album / "new.jpg", [portraits["obama2"]], backdrop=9)
    index(named)
    assert (named.browse.models(), named.browse.find_person("Barack").photos) == (ModelKind.FULL, 4)
    index(named, models=model_dir)
    assert names_at(named, new) == ["Barack"]


def test_bad_folders_are_refused_with_the_reason(library, album, tmp_path):
    with pytest.raises(Refused, match="not a folder"):
        library.upkeep.add_folders([album, tmp_path / "nowhere"])
    assert library.browse.folders() == []
    with pytest.raises(ModelsUnavailable, match="does not hold"):
        index(library, album, models=tmp_path)


def test_nested_folders_and_the_library_itself_are_not_read_twice(named, album, tmp_path):
    assert index(named, album / "Summer", tmp_path).read == 0
    assert [(folder.path, folder.photos) for folder in named.browse.folders()] == [(tmp_path, 6)]


def misbehave(_library, _models, job):
    if job == "crash":
        os.abort()
    time.sleep(600 if job == "hang" else 0)
    return job


def test_a_job_that_crashes_or_hangs_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_do", misbehave)
    monkeypatch.setattr(pool, "SECONDS_A_FILE", 5)
    jobs = ["one", "hang", "crash", "two"]
    workers = pool.Pool(tmp_path, None, len(jobs))
    try:
        results = dict(each for finished in workers.results(jobs) for each in finished)
    finally:
        workers.stop()
        workers.join()
    assert (results["one"], results["two"]) == ("one", "two")
    assert results["crash"] == Failure("It crashed the picture decoder")
    assert results["hang"] == Failure("Reading it took more than 5 seconds")


def test_a_name_on_something_that_is_no_face_draws_in_nobody(library, album):
    for path in album.rglob("*.jpg"):
        sidecar(path, ("Bo", Box(0.9, 0.85, 0.08, 0.12)))
    index(library, album)
    bo = library.browse.find_person("Bo")
    assert [face.confirmed for face in library.browse.faces(library.browse.faces_of(bo.id))] == [True] * 6
    assert (bo.birth_year, bo.role) == (None, None)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are always text")
def test_a_folder_whose_name_is_not_valid_text_is_indexed_like_any_other(library, album):
    (album / "Summer").rename(folder := album / os.fsdecode("Summer fête".encode("latin-1")))
    index(library, album)
    assert len(faces_at(library, folder / "two.jpg")) == 2
    assert len(library.search.find("event:summer and album:summer").ids) == 3


def test_a_large_scan_shows_the_timeline_first_and_keeps_what_is_done_meanwhile(library, album, monkeypatch):
    monkeypatch.setattr(first_look, "FEWEST_FILES", 5)
    shutil.copy(album / "Winter/six.jpg", copy := album / "Winter/z copy.jpg")
    (album / "Summer/broken.jpg").write_bytes(copy.read_bytes()[:700])
    library.upkeep.add_folders([album])
    with closing(library.scan_with(ScanOptions(watched=True))) as scan:
        while not library.browse.photo_count():
            next(scan)
    assert library.browse.faces_in(library.browse.timeline().ids) == []
    unread = library.browse.photo_at(copy)
    assert library.browse.photos([unread])[unread].taken.month == 12
    assert library.images.thumbnail(unread)
    library.correct.favourite([unread])
    library.upkeep.roll_backups()
    list(library.scan_with(ScanOptions(watched=True)))
    library.upkeep.roll_backups()
    library.upkeep.restore(library.upkeep.backups()[0])
    assert (library.browse.photo_count(), len(library.browse.people())) == (6, 3)
    assert library.search.find("favourites").ids == [library.browse.photo_at(album / "Winter/six.jpg")]


def test_arrivals_are_read_without_a_walk_unless_something_else_changed(named, album, portraits):
    def scan(*paths):
        return list(named.scan_with(ScanOptions(arrivals=frozenset(paths))))[-1].read

    new = [
        write_photo(album / name, [portraits["biden"]], backdrop=n)
        for n, name in enumerate(("a.jpg", "b/b.jpg", "c.jpg"), 20)
    ]
    assert scan(new[0], new[1].parent) == 2
    (gone := album / "Summer/one.jpg").unlink()
    assert scan(gone) == 1
    assert gone not in [file.path for file in named.browse.files(named.browse.timeline().ids)]


def test_a_file_in_the_cloud_is_offline_and_never_opened(named, album):
    (path := album / "Winter/six.jpg").rename(kept := album.parent / "six.jpg")
    for name in ("six", "never seen"):
        (album / f"Winter/.{name}.jpg.icloud").write_bytes(b"stub")
    assert index(named).read == 0
    assert [file.offline for file in named.browse.files([named.browse.photo_at(path)])] == [True]
    assert [problem.path.name for problem in named.browse.problems()] == ["never seen.jpg"]
    shutil.copy(kept, album / "Winter/never seen.jpg")
    assert (index(named).read, named.browse.problems()) == (1, [])


def test_reading_every_file_again_changes_no_face(named):
    faces = named.browse.faces_in(named.browse.timeline().ids)
    named.upkeep.read_again()
    assert index(named).read == 6
    assert [face.id for face in named.browse.faces_in(named.browse.timeline().ids)] == [
        face.id for face in faces
    ]


def test_a_scan_that_finds_no_change_guesses_nothing_anew(named, album, monkeypatch):
    def whole_library(*_arguments):
        pytest.fail("Everyone was inferred afresh")

    backup = named.upkeep.backup(album.parent / "mine.famgui")
    assert run(["restore", str(backup), "--library", str(named.folder)], lambda *given: 0) == 0
    named.upkeep.forget(named.browse.find_person("Eileen").id)
    named.infer()
    monkeypatch.setattr(joint, "infer", whole_library)
    index(named)
    (album / "Winter/five.jpg").unlink()
    with pytest.raises(pytest.fail.Exception):
        index(named)
