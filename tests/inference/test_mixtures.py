"""Noticing afterwards that a person is two."""

import numpy as np
import pytest

from famgui.inference.mixtures import about_mixtures, division
from tests.inference.scenes import SEEDS, household
from tests.support.simulate import World


def _alone(seed):
    """A household whose members are always photographed alone, with the son taken for the father."""
    world = World(seed)
    father, _mother, _daughter, son = family = household(world)
    for year in np.linspace(2018, 2022, 8):
        for who in family:
            world.photo(year, [who])
    faces, truth = world.develop()
    return faces, truth.persons, np.where(truth.persons == son.id, father.id, truth.persons)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mixed_person_is_asked_about_first_and_divides_as_they_should(seed):
    faces, true, persons = _alone(seed)
    asked = about_mixtures(faces, persons, np.zeros(len(faces), bool), np.bincount(persons)[persons])
    question = max(asked, key=lambda question: question.settles)
    assert question.person == persons[persons != true][0]
    assert question.settles > 4
    sides = division(faces.take(np.flatnonzero(persons == question.person)), question.face)
    assert [len(set(true[np.isin(faces.ids, side)])) for side in sides] == [1, 1]
    assert sides[1][0] == question.face


def test_nobody_is_asked_about_whose_two_halves_the_user_has_confirmed():
    faces, true, persons = _alone(0)
    bound = np.isin(np.arange(len(faces)), np.unique(true, return_index=True)[1])
    asked = about_mixtures(faces, persons, bound, np.bincount(persons)[persons])
    assert persons[persons != true][0] not in {question.person for question in asked}
