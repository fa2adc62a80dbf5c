"""Review, the offer of faces that go with a moved one, and the sure guesses, on the command line."""

import json
import re

import pytest

from famgui.catalog import assignments
from famgui.cli.app import run
from famgui.library.sidecars.writing import outdated
from tests.inference.scenes import household
from tests.support.libraries import make_library
from tests.support.simulate import World


@pytest.fixture
def library(tmp_path):
    world = World(0)
    family = household(world)
    for year in range(2015, 2023):
        for who in family:
            world.photo(year, [who])
    with make_library(tmp_path, simulated=world.develop()) as made:
        yield made


@pytest.fixture
def famgui(library, capsys):
    def famgui(*arguments):
        assert run([*map(str, arguments), "--library", str(library.folder)], lambda *given: 0) == 0
        return "".join(capsys.readouterr())

    return famgui


@pytest.fixture
def mixed(library):
    """The faces of someone who is guessed to be another."""
    person, lost = (person.id for person in library.browse.people()[:2])
    faces = library.browse.faces_of(lost)
    with library.catalog.writing() as db:
        assignments.move_guesses(db, faces, person)
        assignments.mark_pending(db, [assignments.NO_FACE], corrected=False)
    return faces


def test_review_asks_whether_someone_is_two_and_its_command_parts_them(library, famgui, mixed):
    library.infer()
    question = json.loads(famgui("review", "--json"))[0]
    assert question["kind"] == "one person"
    assert set(mixed) in ({*question["staying"]}, {*question["leaving"]})
    famgui(*re.search(r"famgui (split[ \d]+\d)  ", famgui("review"))[1].split())
    assert sorted(library.browse.faces_of(library.browse.faces(mixed)[0].person)) == sorted(mixed)
    assert "two people" not in famgui("review")


def test_moving_a_face_names_those_that_go_with_it(library, famgui, mixed):
    *offered, person = map(
        int, re.search(r"famgui assign ([ \d]+)", famgui("assign", mixed[0], "Zed"))[1].split()
    )
    assert offered
    assert set(offered) <= set(mixed)
    assert person == library.browse.find_person("Zed").id


def test_sure_guesses_reach_an_export_but_no_sidecar_and_can_be_undone(library, famgui, tmp_path):
    person = library.browse.people()[0].id
    famgui("name", person, "Ann")
    assert "wrong" in famgui("accept", "--sure")
    faces = library.browse.faces(library.browse.faces_of(person))
    assert sum(face.confirmed for face in faces) == 1
    famgui("export", tmp_path / "sure.csv", "--format", "csv")
    expected = sum(face.confirmed or face.confidence > 0.9 for face in faces)
    assert (tmp_path / "sure.csv").read_text(encoding="utf-8-sig").count("Ann") == expected > 1
    with library.catalog.reading() as db:
        assert len(outdated(db)) == 1
    famgui("undo")
    famgui("export", tmp_path / "undone.csv", "--format", "csv")
    assert (tmp_path / "undone.csv").read_text(encoding="utf-8-sig").count("Ann") == 1


def test_a_guess_that_is_no_longer_sure_is_not_taken(library):
    faces = library.browse.faces_of(library.browse.people()[0].id)
    sure = library.review.sure_among(faces).faces
    with library.catalog.writing() as db:
        db.execute("UPDATE assignments SET confidence = 0.6 WHERE face = ?", sure[:1])
    assert library.correct.trust(sure).label == f"Take {len(sure) - 1} sure guesses"
