"""The whole method and its baselines on a simulated household."""

from dataclasses import replace

import numpy as np
import pytest

from famgui.domain.errors import FamguiError
from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.people import ModelKind
from famgui.domain.roles import Role, Tie, TieKind
from famgui.inference.paper.classifiers import CHILD, ROLES
from famgui.inference.paper.collection import Collection
from famgui.inference.paper.limit import MAX_FACES, check_size
from famgui.inference.paper.method import infer
from tests.support import paper_baselines as baselines
from tests.support.scoring import face_roles, identity_scores, role_accuracy
from tests.support.simulate import World, simulate

NOTHING = Constraints()


def first_run(faces):
    return infer(faces, NOTHING, np.full(len(faces), NOBODY))


def true_roles(truth):
    return [truth.roles[person] for person in truth.persons]


def test_finds_the_family_its_roles_and_ties(household):
    faces, truth = household
    guesses = first_run(faces)

    assert len(guesses.people) == 5
    assert identity_scores(guesses.persons, truth.persons)["bcubed_f"] > 0.95
    assert role_accuracy(face_roles(guesses), true_roles(truth)) > 0.95
    assert max(guesses.people) < 0
    father, mother, son = (int(np.median(guesses.persons[truth.persons == who])) for who in (1, 2, 3))
    assert {Tie.between(TieKind.PARTNER, father, mother), Tie(TieKind.PARENT, mother, son)} <= set(
        guesses.ties
    )
    assert guesses.people[son].birth_year == pytest.approx(truth.births[3], abs=3)
    assert guesses.people[son].cover in faces.ids[guesses.persons == son]
    assert np.median(guesses.confidences) > 0.9


def test_runs_repeat_and_ids_stay_put_as_photos_arrive(household):
    faces, _ = household
    earlier = first_run(faces.take(np.arange(60))).persons
    assert np.array_equal(earlier, first_run(faces.take(np.arange(60))).persons)
    previous = np.pad(-7 * earlier, (0, len(faces) - 60))

    later = infer(faces, NOTHING, previous)

    assert set(later.people) == set(previous) - {NOBODY}
    assert np.mean(later.persons[:60] == previous[:60]) > 0.95


@pytest.mark.parametrize("models", ModelKind)
@pytest.mark.parametrize("count", [0, 1, 2])
def test_too_few_faces_make_nobody_unless_confirmed(household, models, count):
    rows = np.unique(household[1].persons, return_index=True)[1][:count]
    faces = replace(household[0].take(rows), ids=np.arange(1, count + 1), models=models)
    assert first_run(faces).persons.tolist() == [NOBODY] * count
    assert infer(faces, Constraints({1: 9}), np.full(count, NOBODY)).persons.tolist() == [9, NOBODY][:count]


def test_identical_faces_are_one_person_in_many_photos_but_not_in_one(household):
    copies = replace(household[0].take(np.zeros(6, int)), ids=np.arange(1, 7))
    assert first_run(replace(copies, photos=np.arange(6))).persons.tolist() == [-1] * 6
    assert np.count_nonzero(first_run(copies).persons) <= 1


def test_passers_by_stay_ungrouped():
    world = World(seed=2)
    child = world.person(2012, False)
    for _ in range(8):
        world.photo(2020, [child], bystanders=3)
    faces, truth = world.develop()
    assert np.array_equal(first_run(faces).persons != NOBODY, truth.persons == child.id)


def test_refuses_a_large_library_and_names_the_default_method():
    check_size(MAX_FACES)
    with pytest.raises(FamguiError, match="--method joint"):
        first_run(simulate(MAX_FACES + 1)[0])


def test_each_baseline_does_its_part(household):
    faces, truth = household
    collection = Collection.of(faces, NOTHING, np.full(len(faces), NOBODY))
    families = baselines.no_inference(collection), baselines.single_round(collection)
    clusterings = baselines.identity_classifier(collection), baselines.identity_only(collection)
    by_photo = baselines.role_and_relationship(collection)

    for labels in (*clusterings, *(family.labels for family in families)):
        assert identity_scores(labels + 1, truth.persons)["nmi"] > 0.7
    for roles in (baselines.role_classifier(collection), by_photo, *(family.roles for family in families)):
        assert role_accuracy([(*ROLES, None)[role] for role in roles], true_roles(truth)) > 0.7
    adults = [(photo, role) for photo, role in zip(faces.photos, by_photo, strict=True) if role != CHILD]
    assert len(set(adults)) == len(adults)


def test_an_adult_role_joins_two_looks_that_never_meet():
    """Section 2.7, and the paper's own limit: two men of an age with one family are taken for one father."""
    world = World(seed=3)
    mother, child = world.person(1986, False), world.person(2014, True)
    men = world.person(1985, True), world.person(1985, True)
    for shot in range(12):
        world.photo(2020, [men[shot % 2], mother, child])
    faces, truth = world.develop()

    guesses = first_run(faces)

    (father,) = set(guesses.persons[truth.persons > child.id]) - {NOBODY}
    assert guesses.people[father].role is Role.FATHER
    assert np.sum(guesses.persons == father) > 6
