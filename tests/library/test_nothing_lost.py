"""What other tools do to files, and what hiding, merging and forgetting must outlive."""

import shutil
from datetime import datetime

import pytest
from PIL import Image, ImageOps

from famgui.catalog import people
from famgui.domain.dates import parse_date
from famgui.domain.people import ModelKind, name_digest
from famgui.domain.reports import ModelsMissing
from famgui.domain.roles import Role, Tie, TieKind
from famgui.library.library import Library
from famgui.library.scan import worker
from tests.support.libraries import write_photo, write_scenery
from tests.support.scans import faces_at, index, names_at, rows_of, sidecar


def withheld(library):
    with library.catalog.reading() as db:
        return people.withheld(db)


def date_at(library, path):
    (photo,) = library.browse.photos([library.browse.photo_at(path)]).values()
    return photo.date and photo.date.text


def tag_all(library, album, person, name):
    for path in album.rglob("*.jpg"):
        if boxes := [face.box for face in faces_at(library, path) if face.person == person]:
            sidecar(path, *([(name, boxes[0])] if name else []))


@pytest.mark.parametrize("with_faces", [True, False])
def test_renumbered_files_of_one_date_stay_different_photos(library, portraits, tmp_path, with_faces):
    def numbered(number):
        return tmp_path / f"Photos/1985-06-30 trip {number}.jpg"

    def write(number, who, seed):
        write_photo(numbered(number), [portraits[who]], None, seed) if with_faces else write_scenery(
            numbered(number), seed
        )

    for number, who in enumerate(("obama", "biden", "obama2"), 1):
        write(number, who, number)
    index(library, tmp_path / "Photos")
    before = [library.browse.photo_at(numbered(number)) for number in (1, 2, 3)]
    for number in (3, 2, 1):
        numbered(number).rename(numbered(number + 1))
    write(1, "obama3", 9)
    index(library)
    assert [library.browse.photo_at(numbered(number)) for number in (2, 3, 4)] == before
    assert library.browse.photo_count() == 4


def test_another_picture_of_the_same_name_and_date_is_another_photo(library, tmp_path):
    path = write_scenery(tmp_path / "Photos/1985-06-30.jpg", 1)
    index(library, path.parent)
    library.correct.favourite([first := library.browse.photo_at(path)])
    write_scenery(path, 2)
    index(library)
    assert library.browse.photo_at(path) != first
    assert library.search.find("favourites").ids == []


@pytest.mark.parametrize("raw_first", [False, True])
def test_a_raw_beside_an_unrelated_jpeg_is_its_own_photo(library, tmp_path, raw_first):
    (album := tmp_path / "Photos").mkdir()
    Image.open(write_scenery(tmp_path / "other.jpg", 2)).save(album / "IMG_1.dng", "TIFF")
    if raw_first:
        index(library, album)
    write_scenery(album / "IMG_1.jpg", 1)
    index(library, album)
    assert library.browse.photo_count() == 2


@pytest.mark.parametrize(
    "change",
    [lambda image: ImageOps.crop(image, 40), lambda image: image.rotate(90, expand=True), ImageOps.grayscale],
    ids=["trimmed", "turned", "grey"],
)
def test_a_faceless_scan_keeps_its_date_through_an_edit_and_a_backup(library, tmp_path, model_dir, change):
    path = write_scenery(tmp_path / "Photos/scan.jpg", 3)
    index(library, path.parent)
    library.correct.date([library.browse.photo_at(path)], *parse_date("summer 1961"))
    library.upkeep.keep_current()
    change(Image.open(path)).save(path)
    index(library)
    library.upkeep.keep_current()
    assert date_at(library, path) == "summer 1961"
    with Library(tmp_path / "other") as other:
        other.upkeep.restore(library.upkeep.backups()[0])
        index(other, models=model_dir)
        assert date_at(other, path) == "summer 1961"


@pytest.mark.parametrize("new_name", ["Bob Smith", "Robert"])
def test_a_person_outlives_being_renamed_by_another_tool(library, album, new_name):
    index(library, album)
    _joe, bob, ann = (face.person for face in faces_at(library, album / "Winter/five.jpg"))
    tag_all(library, album, bob, "Bob")
    index(library)
    library.correct.role([bob], Role.FATHER)
    library.correct.birth(bob, "1961")
    library.correct.tie(partners := Tie.between(TieKind.PARTNER, bob, ann))
    library.correct.hide([bob])
    tag_all(library, album, bob, new_name)
    index(library)
    who = library.browse.find_person(new_name)
    assert (who.id, who.role, who.birth_given, who.hidden, who.photos) == (bob, Role.FATHER, "1961", True, 4)
    assert library.browse.ties()[partners]


def test_a_tag_that_another_tool_fixes_in_one_photo_renames_nobody(library, album):
    index(library, album)
    (face,) = faces_at(library, path := album / "Summer/one.jpg")
    tag_all(library, album, face.person, "Bob")
    index(library)
    sidecar(path, ("Tom", face.box))
    index(library)
    assert (names_at(library, path), names_at(library, album / "Summer/two.jpg")[0]) == (["Tom"], "Bob")


def test_a_name_that_another_tool_removes_is_no_longer_confirmed(library, album):
    index(library, album)
    (face,) = faces_at(library, path := album / "Winter/six.jpg")
    sidecar(path, ("Grace", face.box), present=["Ed"])
    index(library)
    sidecar(path)
    index(library)
    assert not faces_at(library, path)[0].confirmed
    assert "Ed" not in [person.name for person in library.browse.people()]


def test_a_name_outlives_an_editor_that_strips_it(library, album):
    index(library, album)
    (face,) = faces_at(library, path := album / "Winter/six.jpg")
    sidecar(path, ("Grace", face.box))
    index(library)
    path.with_suffix(".jpg.xmp").unlink()
    ImageOps.autocontrast(Image.open(path), 2).save(path)
    index(library)
    assert (names_at(library, path), faces_at(library, path)[0].confirmed) == (["Grace"], True)


def test_a_fuller_name_in_a_file_means_the_same_person(named, album):
    (face,) = faces_at(named, path := album / "Summer/one.jpg")
    sidecar(path, ("Barack Obama", face.box))
    index(named)
    assert named.browse.find_person("Barack").photos == 4


@pytest.mark.parametrize("together_first", [True, False])
def test_two_faces_of_one_name_in_a_photo_are_two_people(library, album, together_first):
    index(library, album)
    together, alone, other = (
        album / name for name in ("Summer/two.jpg", "Summer/one.jpg", "Winter/four.jpg")
    )
    rounds = [[(together, 0, 1)], [(alone, 0), (other, 0)]]
    for tagged in rounds if together_first else rounds[::-1]:
        for path, *indices in tagged:
            sidecar(path, *(("Jon Ash", faces_at(library, path)[at].box) for at in indices))
        index(library)
    first, second = (face.person for face in faces_at(library, together))
    assert first != second
    assert names_at(library, together) == ["Jon Ash", "Jon Ash"]
    assert [faces_at(library, path)[0].person for path in (alone, other)] == [first, second]


def test_a_name_outlives_the_photo_of_the_portrait(named, album):
    paths = [path for path in album.rglob("*.jpg") if "Barack" in names_at(named, path)]
    kept = next(path for path in paths if not any(face.confirmed for face in faces_at(named, path)))
    for path in set(paths) - {kept}:
        path.unlink()
    index(named)
    assert "Barack" in names_at(named, kept)


def test_hiding_outlives_photos_merges_and_renames(named, album):
    joe, eileen = (named.browse.find_person(name).id for name in ("Joe", "Eileen"))
    named.correct.hide([joe])
    named.correct.name(joe, "Joseph")
    named.correct.merge([joe], eileen)
    assert named.browse.person(eileen).hidden
    shutil.rmtree(album / "Winter")
    for name in ("two", "three"):
        (album / f"Summer/{name}.jpg").unlink()
    index(named)
    assert withheld(named).hidden == {"Joe", "Joseph", "Eileen"}


def test_someone_without_photos_can_be_forgotten_and_stays_so(named, album):
    (face,) = faces_at(named, path := album / "Winter/six.jpg")
    sidecar(path, ("Grace Hopper", face.box))
    sidecar(other := album / "Summer/one.jpg", present=["Grace Hopper"])
    index(named)
    away = shutil.copytree(album, album.parent / "away")
    path.unlink()
    other.unlink()
    index(named)
    named.upkeep.forget(named.browse.find_person("Grace").id)
    shutil.copytree(away, album, dirs_exist_ok=True)
    index(named)
    assert {person.name for person in named.browse.people(hidden=True)} == {"Joe", "Barack", "Eileen"}
    assert faces_at(named, path) == []
    assert name_digest("grace") in withheld(named).forgotten


@pytest.mark.parametrize(
    "correction",
    [
        lambda it: it.correct.birth(it.children[0], "1990"),
        lambda it: it.correct.role([it.father], Role.FATHER),
        lambda it: it.correct.hide([it.father]),
        lambda it: it.correct.me(it.mother),
        lambda it: it.correct.merge([it.children[0]], it.children[1]),
        lambda it: it.correct.tie(Tie(TieKind.PARENT, it.father, it.children[0])),
    ],
)
def test_a_correction_to_a_person_confirms_no_face(family, correction):
    correction(family)
    family.infer()
    assert not any(face.confirmed for face in family.browse.faces_in(family.browse.timeline().ids, True))


def test_a_sheet_confirms_the_faces_on_it_and_no_others(family):
    stray, *shown = family.browse.faces_of(family.mother)[:6]
    portrait = family.browse.person(family.mother).cover
    family.correct.introduce(family.mother, "Ann", Role.MOTHER, shown, [stray])
    family.infer()
    theirs = family.browse.faces(family.browse.faces_of(family.mother))
    assert {face.id for face in theirs if face.confirmed} == {*shown, portrait}
    assert stray not in [face.id for face in theirs]
    family.history.undo()
    assert family.history.labels()[0] is None


def test_a_birth_date_binds_no_face_from_before_it(family):
    child = family.browse.person(family.children[0])
    born = int(child.birth_year)
    family.correct.role([child.id], Role.CHILD)
    family.correct.date([family.browse.faces([child.cover])[0].photo], datetime(born - 7, 1, 1))
    family.correct.birth(child.id, str(born))
    ((held, _label, _person),) = rows_of(family, "face_labels")["face_labels"]
    assert held != child.cover


def test_full_models_that_do_not_start_give_way_to_the_built_in_ones(library, album, monkeypatch):
    load = worker.load_analyser
    monkeypatch.setattr(worker, "load_analyser", lambda folder: 1 / 0 if folder else load(folder))
    library.upkeep.add_folders([album])
    assert sum(isinstance(report, ModelsMissing) for report in library.scan()) == 1
    assert (library.browse.models(), library.browse.photo_count()) == (ModelKind.BUILTIN, 6)
