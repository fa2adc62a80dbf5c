"""What new photos may change in a family that has been shown."""

from dataclasses import replace

import pytest

from famgui.domain.evidence import Constraints
from famgui.domain.roles import Role
from tests.inference.scenes import first_photos, household, outings
from tests.support.simulate import World


@pytest.mark.parametrize(("birth", "role"), [(2022.5, Role.CHILD), (2008, None)])
def test_a_baby_joins_named_parents_and_anyone_older_is_asked_about(birth, role):
    world = World(0)
    outings(world, family := household(world), 12)
    known, newcomer = world.photos, world.person(birth, False, parents=tuple(family[:2]))
    outings(world, [*family, newcomer], 12, (2022.6, 2024))
    before = first_photos(*world.develop(), known)
    named = set(before.guesses.people)
    after = before.inferred(Constraints(named=named, restated=False))
    assert before.guesses.ties.keys() <= after.guesses.ties.keys()
    assert (after.role(newcomer) is Role.CHILD) == bool(role)
    if not role:
        assert any(asked.tie and asked.other == after.person(newcomer) for asked in after.guesses.questions)


def test_a_parade_changes_no_tie_in_a_family_without_names():
    world = World(1)
    outings(world, household(world), 3)
    known = world.photos
    for _photo in range(12):
        world.photo(2021, [world.stranger(2021) for _face in range(5)])
    before = first_photos(*world.develop(), known)
    wrong = dict(list(before.guesses.ties.items())[1:])  # which a new search would not leave as it is
    before = replace(before, guesses=replace(before.guesses, ties=wrong))
    assert before.inferred(Constraints(restated=False)).guesses.ties.keys() == wrong.keys()
