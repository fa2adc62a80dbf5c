"""Families of many shapes, and folders with none."""

from dataclasses import replace

import numpy as np
import pytest

from famgui.domain.evidence import Constraints
from famgui.domain.people import ModelKind
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from tests.inference.scenes import SEEDS, household, outings, solved
from tests.support.simulate import World

pytestmark = pytest.mark.parametrize("seed", SEEDS)
FAMILY = [Role.FATHER, Role.MOTHER, Role.CHILD, Role.CHILD]


def family_roles(result):
    return [guess.role for guess in result.guesses.people.values() if guess.role in GENERATION]


@pytest.mark.parametrize("dated", [True, False])
def test_two_parents_and_two_children(seed, dated):
    world = World(seed)
    outings(world, family := household(world), 8)
    faces, truth = world.develop()
    result = solved(faces if dated else replace(faces, years=faces.years * np.nan), truth)
    assert result.roles(*family) == FAMILY
    father, mother, *children = map(result.person, family)
    parents = {Tie(TieKind.PARENT, parent, child) for parent in (father, mother) for child in children}
    assert set(result.guesses.ties) == parents | {Tie.between(TieKind.PARTNER, father, mother)}
    assert "years older than 2 children" in result.guesses.people[mother].reason.text
    assert (result.guesses.people[mother].birth_year is not None) == dated


def test_one_parent_whose_sister_visits(seed):
    world = World(seed)
    elders = world.person(1950, True), world.person(1952, False)
    mother, aunt = (world.person(birth, False, parents=elders) for birth in (1982, 1989))
    aunt.genes[:] = 0.9 * aunt.genes + 0.2 * mother.genes  # or by chance she may look like any friend
    parents = mother, world.person(1980, True)
    family = [mother, *(world.person(birth, True, parents=parents) for birth in (2012, 2015))]
    outings(world, family, 20)
    outings(world, [*family, aunt], 4)
    result = solved(*world.develop())
    assert result.roles(*family, aunt) == [Role.MOTHER, Role.CHILD, Role.CHILD, Role.RELATIVE]


@pytest.mark.parametrize(("male", "role"), [(False, Role.MOTHER), (True, Role.FATHER)])
def test_two_mothers_or_two_fathers(seed, male, role):
    world = World(seed)
    parents = [world.person(1982, male), world.person(1984, male)]
    children = [world.person(birth, True, parents=(parents[0],)) for birth in (2012, 2015)]
    outings(world, parents + children, 15)
    assert solved(*world.develop()).roles(*parents, *children) == [role, role, Role.CHILD, Role.CHILD]


def test_adopted_children(seed):
    world = World(seed)
    family = [world.person(*who) for who in ((1980, True), (1982, False), (2012, True), (2015, False))]
    outings(world, family, 20)
    assert solved(*world.develop()).roles(*family) == FAMILY


def test_four_grandparents(seed):
    world = World(seed)
    sides = [(world.person(1951 + side, True), world.person(1954 + side, False)) for side in (0, 2)]
    parents = world.person(1981, True, parents=sides[0]), world.person(1983, False, parents=sides[1])
    family = [*parents, *(world.person(birth, False, parents=parents) for birth in (2011, 2014))]
    outings(world, family, 24)
    for side in sides:
        outings(world, [*family, *side], 6)
    result = solved(*world.develop())
    assert result.roles(*family) == FAMILY
    assert result.roles(*sides[0], *sides[1]) == [Role.GRANDFATHER, Role.GRANDMOTHER] * 2


def test_a_couple_without_children_are_partners_and_not_parents(seed):
    world = World(seed)
    couple, friend = [world.person(1990, True), world.person(1991, False)], world.person(1989, False)
    outings(world, couple, 15)
    outings(world, [*couple, friend], 3)
    result = solved(*world.develop())
    assert not family_roles(result)
    assert set(result.guesses.ties) == {Tie.between(TieKind.PARTNER, *map(result.person, couple))}
    assert result.role(friend) is Role.FRIEND


def test_grown_up_children(seed):
    world = World(seed)
    parents = world.person(1958, True), world.person(1961, False)
    family = [*parents, world.person(1988, True, parents=parents), world.person(1991, False, parents=parents)]
    outings(world, family, 15)
    assert solved(*world.develop()).roles(*family) == FAMILY


def test_twins(seed):
    world = World(seed)
    parents = world.person(1981, True), world.person(1983, False)
    twins = [world.person(2013, False, parents=parents) for _ in range(2)]
    twins[1].genes[:] = twins[0].genes
    outings(world, [*parents, *twins], 15)
    result = solved(*world.develop())
    assert result.roles(*parents, *twins) == FAMILY
    assert result.person(twins[0]) != result.person(twins[1])
    assert len(result.guesses.people) == 4


def test_a_newborn_in_a_long_library_is_a_child(seed):
    world = World(seed)
    family = household(world)
    baby = world.person(2023.5, False, parents=tuple(family[:2]))
    outings(world, family, 100, (2012, 2023.4))
    outings(world, [*family, baby], 5, (2023.55, 2024))
    assert solved(*world.develop()).roles(*family, baby) == [*FAMILY, Role.CHILD]


def test_a_playmate_is_a_friend_and_a_passer_by_is_nothing(seed):
    world = World(seed)
    family, playmate, waiter = household(world), world.person(2012, False), world.person(1995, True)
    outings(world, family, 30)
    outings(world, [*family[2:], playmate], 4)
    for _ in range(3):
        world.photo(2020, [family[0], waiter], 9999)
    result = solved(*world.develop())
    assert result.roles(*family, playmate, waiter) == [*FAMILY, Role.FRIEND, None]


def test_colleagues_get_no_roles(seed):
    world = World(seed)
    outings(world, [world.person(birth, birth % 2) for birth in (1962, 1971, 1978, 1985, 1990, 1995)], 15)
    result = solved(*world.develop())
    assert [guess.role for guess in result.guesses.people.values()] == [None] * 6


def test_a_teacher_and_her_class_get_no_roles(seed):
    world = World(seed)
    teacher, pupils = world.person(1984, False), [world.person(2012, pupil % 2) for pupil in range(12)]
    for term in range(8):
        world.photo(2019 + term / 4, [teacher, *(pupils[k] for k in world.rng.permutation(12)[:7])])
    assert not family_roles(solved(*world.develop()))


def test_unrelated_pictures_get_no_roles(seed):
    world = World(seed)
    for _ in range(60):
        cast = [world.stranger(2020) for _ in range(world.rng.integers(1, 4))]
        for _ in range(world.rng.integers(1, 3)):
            world.photo(2020, cast)
    result = solved(*world.develop())
    assert {guess.role for guess in result.guesses.people.values()} == {None}


def test_a_parent_who_mostly_holds_the_camera(seed):
    world = World(seed)
    family = household(world)
    outings(world, family[1:], 24)
    outings(world, family, 10)
    assert solved(*world.develop()).roles(*family) == FAMILY


def test_a_single_mother_has_a_friend_who_is_not_the_father(seed):
    world = World(seed)
    family, friend = household(world)[1:], world.person(1980, True)
    outings(world, family, 30)
    outings(world, [*family, friend], 4)
    result = solved(*world.develop())
    assert result.roles(*family) == FAMILY[1:]
    assert result.role(friend) not in GENERATION


def test_siblings_whose_parents_are_never_seen(seed):
    world = World(seed)
    parents = world.person(1980, True), world.person(1982, False)
    outings(
        world, children := [world.person(birth, True, parents=parents) for birth in (2010, 2012, 2015)], 10
    )
    assert solved(*world.develop()).roles(*children) == [Role.CHILD] * 3


def test_the_built_in_models_call_nobody_a_friend_or_a_relative(seed):
    world = World(seed, noise=0.5)
    family, visitor = household(world), world.person(2012, False)
    outings(world, family, 30)
    outings(world, [*family, visitor], 4)
    faces, truth = world.develop()
    assert solved(faces, truth).role(visitor) in (Role.FRIEND, Role.RELATIVE)
    cautious = solved(replace(faces, models=ModelKind.BUILTIN), truth)
    assert cautious.person(visitor) in cautious.guesses.people
    assert cautious.role(visitor) is None


def test_one_given_role_picks_its_family_out_of_many_larger_ones(seed):
    world = World(seed)
    outings(world, ours := household(world), 4)
    for _other in range(10):
        outings(world, household(world), 12)
    result = solved(*world.develop())
    constraints = Constraints(person_of=dict.fromkeys(result.ids(ours[0]), 900), roles={900: Role.FATHER})
    result = result.inferred(constraints)
    assert result.roles(*ours) == FAMILY
    assert len(family_roles(result)) == len(FAMILY)


def test_an_only_child_photographed_into_adulthood_keeps_both_parents(seed):
    world = World(seed)
    parents = world.person(1970, True), world.person(1978, False)
    family = [*parents, world.person(2006, False, parents=parents)]
    outings(world, family, 20, (2010, 2016))
    outings(world, family, 20, (2028, 2032))
    assert solved(*world.develop()).roles(*family) == [Role.FATHER, Role.MOTHER, Role.CHILD]


def test_a_visiting_family_is_not_the_household_of_someone_who_has_none(seed):
    world = World(seed)
    owner, visitors = world.person(1990, False), household(world)
    outings(world, [owner], 60)
    outings(world, [owner, *visitors], 5)
    assert solved(*world.develop()).roles(owner, *visitors) == [None] * 5
