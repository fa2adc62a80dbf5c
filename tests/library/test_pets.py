"""Pets in a library: simulated ones beside a simulated family, those that files name, and a real cat."""

import shutil
from datetime import datetime

import pytest
from PIL import ExifTags, Image, ImageOps

from famgui.domain.box import Box
from famgui.domain.errors import ModelsUnavailable, Refused
from famgui.domain.exports import ExportOptions
from famgui.domain.people import PersonKind
from famgui.domain.query import EVERYTHING
from famgui.domain.reports import FeatureStalled
from famgui.domain.roles import Role, Tie, TieKind
from famgui.library.library import Library
from famgui.vision.download import DINO
from tests.support import content, pets
from tests.support.libraries import write_scenery
from tests.support.pictures import bag, mwg, region, xmp
from tests.support.scans import faces_at, index, rows_of

HEAD = Box(0.6, 0.2, 0.2, 0.25)


def owners(library, faces):
    return {face.person for face in library.browse.faces(faces)}


def pets_of(library):
    return {who.label: (who.kind, who.photos) for who in library.browse.people() if who.is_pet}


def humans_of(library):
    faces = library.browse.faces_in(library.browse.timeline().ids)
    return (
        [who for who in library.browse.people() if not who.is_pet],
        [face for face in faces if not face.kind.is_animal],
        library.browse.ties(),
        library.social.predict("Birthday"),
        library.kin.tree().people.keys(),
    )


@pytest.fixture
def household(family):
    family.before = humans_of(family)
    family.dogs, family.cats, family.strays = pets.add_household(family)
    [family.dog], [family.cat] = owners(family, family.dogs), owners(family, family.cats)
    return family


def test_pets_are_found_and_change_nothing_about_people(household):
    assert sorted(pets_of(household).values()) == [("cat", 5), ("dog", 8)]
    assert owners(household, household.strays) == {None}
    assert humans_of(household) == household.before
    household.correct.name(household.dog, "Rex")
    household.correct.birth(household.dog, "1990")
    household.infer()
    assert humans_of(household) == household.before
    assert b"Rex" not in household.kin.gedcom()
    assert household.dog in household.social.graph().people


def test_a_pet_has_no_role_and_no_tie_and_is_no_person(household):
    correct, dog = household.correct, household.dog
    for refused in (
        lambda: correct.role([dog], Role.FATHER),
        lambda: correct.tie(Tie(TieKind.PARENT, dog, household.children[0])),
        lambda: correct.me(dog),
        lambda: correct.household(dog),
        lambda: correct.merge([dog], household.mother),
    ):
        with pytest.raises(Refused, match="is a pet"):
            refused()


def test_corrections_hold_and_undo_takes_them_back(household):
    tables = "assignments", "guessed_people"
    before, (first, second, *rest) = rows_of(household, *tables), household.dogs
    household.correct.reject([first])
    household.infer()
    household.correct.assign(household.strays, household.dog)
    household.infer()
    new = household.correct.split([second]).person
    household.infer()
    assert household.browse.person(new).kind is PersonKind.DOG
    assert household.dog not in owners(household, [first, second])
    assert owners(household, household.strays) == {household.dog}
    household.correct.merge([household.cat], household.dog)
    household.inference.after_scan(force=True)
    assert owners(household, household.cats) == {household.dog}
    assert owners(household, rest) <= {household.dog, new}
    while household.history.undo():
        household.infer()
    assert len(owners(household, household.dogs)) == 1
    assert {
        row[0]: row[2] for row in rows_of(household, *tables)["assignments"] if row[0] in household.cats
    } == {row[0]: row[2] for row in before["assignments"] if row[0] in household.cats}


def test_a_death_takes_later_photos_from_a_pet_unless_they_were_confirmed(family):
    photos = family.browse.timeline().ids[:8]
    for year, photo in enumerate(photos, 2010):
        family.correct.date([photo], datetime(year, 6, 1))
    faces = pets.add_animal(family, 1, photos)
    [dog], year_of = owners(family, faces), {photo: year for year, photo in enumerate(photos, 2010)}

    def years():
        family.infer()
        return {year_of[face.photo] for face in family.browse.faces(family.browse.faces_of(dog))}

    family.correct.hide([dog])  # which holds one photo to it
    for died in (2013, 2010):
        assert not family.correct.death(dog, str(died)).doubts
        assert years() == set(range(2010, died + 1))
    family.correct.assign([face.id for face in family.browse.faces(faces) if face.photo == photos[-1]], dog)
    assert "2017" in family.correct.death(dog, "2011").doubts[0]
    assert years() == {2010, 2011, 2017}


def test_a_pet_is_searched_for_hidden_and_forgotten(household):
    household.correct.name(household.dog, "Rex")

    def found(text):
        return set(household.search.find(text).ids)

    of_rex, of_cat = (
        {face.photo for face in household.browse.faces(it)} for it in (household.dogs, household.cats)
    )
    beside = (face.person for face in household.browse.faces_in(of_rex) if not face.kind.is_animal)
    household.correct.name(next(filter(None, beside)), "Ann")
    assert found("Rex") == found("our dog") == found("dogs") == of_rex
    assert found("Ann with Rex") == found("Ann") & of_rex != set()
    assert found("pets") == of_rex | of_cat
    assert found(f"Cat {household.cat}") == of_cat
    household.correct.hide([household.dog])
    assert found("pets") == of_cat
    household.upkeep.forget(household.dog)
    household.infer()
    assert len(rows_of(household, "pet_embeddings")["pet_embeddings"]) == 6
    pets.add_animal(household, 1, sorted(of_rex))
    assert list(pets_of(household).values()) == [("cat", 5)]


def test_review_shows_and_suggests_pets_for_an_animal(household):
    assert household.review.suggestions(household.cats[0])[0].id == household.cat
    household.correct.merge([household.cat], household.dog)
    assert sorted(household.review.likely_division(household.dog)) == sorted(household.cats)
    household.correct.split(household.cats[:1])
    assert sorted(household.review.going_with(household.cats[:1], household.dog)) == sorted(
        household.cats[1:]
    )


def test_someone_who_is_marked_as_a_pet_leaves_the_family_tree(family):
    child = family.children[0]
    faces = family.browse.faces_of(child)
    family.correct.kind([child], PersonKind.DOG)
    family.inference.after_scan(force=True)
    assert (family.browse.person(child).role, owners(family, faces)) == (None, {child})
    assert all(child not in tie[1:] for tie in family.browse.ties())
    family.correct.kind([child], PersonKind.PERSON)
    family.infer()
    assert pets_of(family) == {}


def test_a_pet_region_makes_a_pet_without_the_models_and_goes_out_as_one(library, tmp_path):
    photos = tmp_path / "Photos"
    with_dog, with_boy = write_scenery(photos / "dog.jpg", 1), write_scenery(photos / "boy.jpg", 2)
    (photos / "dog.jpg.xmp").write_bytes(
        xmp(mwg(region("Max", HEAD, "Pet")) + bag("ext:PersonInImage", "Max"))
    )
    (photos / "boy.jpg.xmp").write_bytes(xmp(mwg(region("Max"))))
    index(library, photos)
    [dog], [boy] = faces_at(library, with_dog), faces_at(library, with_boy)
    assert (dog.kind, dog.confirmed, pets_of(library)) == ("pet", True, {"Max": ("pet", 1)})
    assert not library.browse.person(boy.person).is_pet

    library.correct.kind([dog.person], PersonKind.DOG)
    library.correct.name(dog.person, "Rex")
    library.correct.draw(boy.photo, HEAD, "Tom", kind=PersonKind.CAT)
    index(library)
    list(library.exports.write(EVERYTHING, tmp_path / "Out", ExportOptions()))
    with Library(tmp_path / "other") as other:
        index(other, tmp_path / "Out", models="builtin")
        assert pets_of(other) == {"Rex": ("dog", 1), "Tom": ("cat", 1)}
        assert [who.name for who in other.browse.people() if not who.is_pet] == ["Max"]
        assert other.browse.keyword_list() == []

    library.upkeep.backup(tmp_path / "backup.db")
    with Library(tmp_path / "restored") as restored:
        restored.upkeep.restore(tmp_path / "backup.db")
        index(restored, models="builtin")
        assert pets_of(restored) == pets_of(library)


def test_a_pet_stays_in_a_crop_of_its_head_and_goes_to_a_relative(library, tmp_path):
    path = write_scenery(tmp_path / "Photos/dog.jpg", 1)
    index(library, path.parent)
    photo = library.browse.photo_at(path)
    library.correct.draw(photo, Box(0.1, 0.1, 0.6, 0.8), "Rex", kind=PersonKind.DOG)
    library.correct.crop(photo, Box(0.6, 0, 0.4, 0.5))
    assert faces_at(library, path) == []
    library.correct.crop(photo, Box(0.05, 0.05, 0.4, 0.4))
    assert pets_of(library) == {"Rex": ("dog", 1)}
    library.relatives.share(EVERYTHING, tmp_path / "dog.famshare")
    with Library(tmp_path / "other") as other:
        assert other.relatives.open(tmp_path / "dog.famshare").accept(tmp_path / "Inbox")[0].faces == 1
        index(other, models="builtin")
        assert pets_of(other) == {"Rex": ("dog", 1)}
        other.relatives.share(EVERYTHING, tmp_path / "back.famshare")
    assert library.relatives.open(tmp_path / "back.famshare").preview().is_empty


def test_sidecars_keep_a_pet_a_pet(library, tmp_path):
    photo = write_scenery(tmp_path / "Photos/dog.jpg", 1)
    (sidecar := tmp_path / "Photos/dog.jpg.xmp").write_bytes(xmp(mwg(region("Max", HEAD, "Pet"))))
    index(library, photo.parent)
    library.correct.name(faces_at(library, photo)[0].person, "Rex")
    library.sidecars.switch(True)
    assert library.sidecars.sync() == []
    text = sidecar.read_text(encoding="utf-8")
    assert ("Rex" in text, "Pet" in text, "Max" in text, "Face" in text) == (True, True, False, False)
    library.history.undo()
    library.sidecars.sync()
    index(library)
    assert pets_of(library) == {"Max": ("pet", 1)}


def test_models_that_are_missing_leave_the_rest_working(library, album, tmp_path):
    with pytest.raises(ModelsUnavailable, match="does not hold"):
        library.pets.switch(True, tmp_path)
    library.pets.switch(True)
    library.upkeep.add_folders([album])
    [notice] = [report for report in library.scan() if isinstance(report, FeatureStalled)]
    assert DINO.name in notice.message
    assert library.browse.people()


def test_the_real_models_find_a_cat_that_recurs_also_small_beside_a_man(library, portraits, tmp_path):
    photos, things = tmp_path / "Photos", content.things()
    with Image.open(things["chelsea"]) as source, Image.open(portraits["obama"]) as man:
        cat, scene = source.convert("RGB"), man.convert("RGB").resize((600, 750))
    scene.paste(cat.resize((180, 120)), (400, 600))
    photos.mkdir()
    for day, picture in enumerate((cat, ImageOps.mirror(cat).rotate(20), scene), 1):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = 1
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = (
            f"{datetime(2020, day, 1):%Y:%m:%d %X}"
        )
        picture.save(photos / f"{day}.jpg", exif=exif)
    shutil.copy(things["coffee"], photos)
    (photos / "1.jpg.xmp").write_bytes(xmp(mwg(region("Chelsea", Box(0.3, 0.2, 0.4, 0.5), "Pet"))))
    library.pets.switch(True, pets.model_folder())
    index(library, photos)
    assert pets_of(library) == {"Chelsea": ("cat", 3)}
    [small] = [face for face in faces_at(library, photos / "3.jpg") if face.kind.is_animal]
    assert small.box.is_same_animal(Box(400 / 600, 600 / 750, 0.3, 0.16))
    assert faces_at(library, photos / "coffee.png") == []
    assert library.pets.coverage() == (4, 4)
