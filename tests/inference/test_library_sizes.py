"""From no faces to a lifetime's, and from one run to the next."""

import subprocess
import sys

import numpy as np
import pytest

from famgui.domain.evidence import NOBODY, Constraints
from famgui.inference.clustering import MAX_UNSAMPLED
from tests.inference.scenes import blank, first_photos, solved
from tests.support.scoring import identity_scores, rightness
from tests.support.simulate import simulate


@pytest.fixture(scope="module")
def lifetime():
    return solved(*simulate(3 * MAX_UNSAMPLED))


def roles(guesses):
    return {person: guess.role for person, guess in guesses.people.items()}


def test_a_lifetime_library_is_right(lifetime):
    f, precision, role_accuracy, intruders = rightness(lifetime.guesses, lifetime.truth)
    assert min(f, precision) > 0.99
    assert role_accuracy > 0.95
    assert intruders == 0


def test_people_stay_whole_in_a_library_of_poor_photos():
    result = solved(*simulate(2500, seed=1, noise=3))
    assert identity_scores(result.guesses.persons, result.truth.persons)["bcubed_f"] > 0.97


def test_nobody_is_in_a_photo_twice(lifetime):
    placed = np.column_stack([lifetime.faces.photos, lifetime.guesses.persons])[lifetime.guesses.persons != 0]
    assert len(np.unique(placed, axis=0)) == len(placed)


def test_another_run_changes_nothing(lifetime):
    again = lifetime.inferred(Constraints()).guesses
    assert np.array_equal(again.persons, lifetime.guesses.persons)
    assert roles(again) == roles(lifetime.guesses)
    assert again.ties == lifetime.guesses.ties


@pytest.mark.parametrize("how", ["infer", "refresh"])
@pytest.mark.parametrize("size", [600, 5000])
def test_new_photos_join_known_people_who_keep_their_ids(how, size):
    faces, truth = simulate(size, seed=3)
    known = faces.photos.max() - 60
    before, new = first_photos(faces, truth, known), faces.photos > known
    after = before.updated(how, Constraints(), np.flatnonzero(new)).guesses
    placed = before.guesses.persons != NOBODY
    assert (after.persons == before.guesses.persons)[placed].mean() > 0.99
    family = new & np.isin(truth.persons, truth.persons[placed])
    assert np.isin(after.persons[family], before.guesses.persons[placed]).mean() > 0.97
    assert identity_scores(after.persons, truth.persons)["bcubed_f"] > 0.98


def test_a_correction_in_a_large_library_leaves_the_rest_alone(lifetime):
    persons = lifetime.guesses.persons
    row = np.flatnonzero(persons == 1)[0]
    after = lifetime.refreshed(Constraints(not_person={(int(lifetime.faces.ids[row]), 1)}), [row]).guesses
    assert np.flatnonzero(after.persons != persons).tolist() == [row]
    assert roles(after) == roles(lifetime.guesses)


@pytest.mark.parametrize("how", ["infer", "refresh"])
@pytest.mark.parametrize("count", [0, 1, 2, 3])
@pytest.mark.filterwarnings("error")
def test_next_to_no_faces(how, count):
    faces, truth = simulate(10)
    guesses = blank(faces.take(np.arange(count)), truth).updated(how, Constraints(), range(count)).guesses
    assert len(guesses.persons) == count
    assert not any(guess.role for guess in guesses.people.values())


@pytest.mark.filterwarnings("error")
def test_many_identical_faces_are_one_person():
    faces, truth = simulate(400)
    same = faces.take(np.zeros(400, int))
    same.ids[:] = same.photos[:] = faces.ids
    assert set(solved(same, truth).guesses.persons) == {1}


def test_the_import_leaves_out_the_slow_libraries():
    code = "import sys, famgui.inference.joint; sys.exit(bool({'sklearn', 'networkx'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
