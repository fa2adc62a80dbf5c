"""Any run of corrections, followed by as many undos, restores the library."""

from contextlib import suppress
from random import Random

import pytest

from famgui.domain.errors import Refused
from famgui.domain.query import Shows
from tests.support.corrections import correct_at_random
from tests.support.libraries import write_photo
from tests.support.scans import corrections_of, faces_at, index, names_at, rows_of


def state_of(library):
    library.infer()
    browse = library.browse
    tables = corrections_of(library) | rows_of(
        library, "assignments", "guessed_people", "guessed_ties", "questions"
    )
    return tables, browse.people(hidden=True), browse.photos(browse.timeline().ids), browse.events()


@pytest.mark.parametrize("seed", range(8))
def test_undos_restore_the_library_and_redos_the_corrections(family, seed):
    random, start, labels = Random(seed), state_of(family), []
    while len(labels) < 14:
        with suppress(Refused):
            labels.append(correct_at_random(family, random).label)
        if random.random() < 0.5:
            family.infer()
    end = state_of(family)
    for person in family.browse.people():
        assert person.photos == len(family.browse.timeline(Shows(person.id)).ids)
    assert [family.history.undo() for _label in labels] == labels[::-1]
    assert family.history.undo() is None
    assert state_of(family) == start
    assert [family.history.redo() for _label in labels] == labels
    assert state_of(family) == end


def test_a_new_correction_ends_the_chance_to_redo(family):
    family.correct.name(family.mother, "Ann")
    family.history.undo()
    assert family.history.labels() == (None, f"Name Person {family.mother} “Ann”")
    family.correct.hide([family.father])
    assert family.history.redo() is None


def test_undoing_a_merge_also_parts_the_photos_that_came_since(named, album, portraits):
    joe, barack = (named.browse.find_person(name).id for name in ("Joe", "Barack"))
    named.correct.merge([joe], barack)
    named.infer()
    new = write_photo(album / "new.jpg", [portraits["biden"]], backdrop=11)
    index(named)
    named.history.undo()
    named.infer()
    assert names_at(named, album / "Summer/two.jpg") == ["Barack", "Joe"]
    assert names_at(named, new) == ["Joe"]


def test_a_deleted_face_comes_back(named, album):
    path = album / "Summer/one.jpg"
    named.correct.not_a_face([faces_at(named, path)[0].id])
    index(named)
    assert faces_at(named, path) == []
    named.history.undo()
    assert names_at(named, path) == ["Barack"]
