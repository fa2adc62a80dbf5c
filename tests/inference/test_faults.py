"""The faults that users of other tools report."""

import numpy as np
import pytest

from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.people import FaceReason
from tests.inference.scenes import SEEDS, first_photos, household, look_alikes, make_alike, outings, solved
from tests.support.simulate import World

pytestmark = pytest.mark.parametrize("seed", SEEDS)


def apart(result, first, second):
    return NOBODY not in (result.person(first), result.person(second)) and not (
        result.persons(first) & result.persons(second) - {NOBODY}
    )


def test_look_alike_children_with_one_photo_together_are_two_people(seed):
    world = World(seed)
    one, two = look_alikes(world, 2012, 2012)
    for shot in range(5):
        world.photo(2020 + shot / 10, [one])
        world.photo(2020.05 + shot / 10, [two])
    world.photo(2020.7, [one, two])
    faces, truth = world.develop()
    hers, others = (np.flatnonzero(truth.persons == who.id) for who in (one, two))
    make_alike(faces, slice(None), 0.45 * world.directions())
    assert (faces.embeddings[hers] @ faces.embeddings[others].T).mean() > 0.35
    assert apart(solved(faces, truth), one, two)


def test_a_baby_born_sixteen_months_later_is_someone_else(seed):
    world = World(seed)
    parents = world.person(1990, True), world.person(1991, False)
    first, second = (world.person(birth, True, parents=parents) for birth in (2020, 2021.33))
    for year in np.linspace(2020.01, 2022, 50):
        world.photo(year, [first])
    for year in np.linspace(2021.34, 2021.8, 10):
        world.photo(year, [second])
    result = solved(*world.develop())
    assert apart(result, first, second)
    assert len(result.guesses.people) == 2


def test_a_child_at_0_1_3_and_6_years_is_one_person_or_a_question_away(seed):
    world = World(seed)
    child = world.person(2015, False)
    for age in (0.1, 1, 3, 6):
        for shot in range(4):
            world.photo(2015 + age + shot / 50, [child])
    result = solved(*world.develop())
    joined = {result.person(child)}
    for _ in range(3):
        joined = joined.union(*(pair for pair in result.asked_together() if pair & joined))
    assert joined == result.persons(child)
    assert NOBODY not in joined


def test_nobody_is_suggested_for_photos_from_before_their_birth(seed):
    world = World(seed)
    earlier, baby = look_alikes(world, 2020.5, 2023.2)
    for shot in range(6):
        world.photo(2021 + shot / 20, [earlier])
        world.photo(2023.7 + shot / 20, [baby])
    faces, truth = world.develop()
    result = solved(faces, truth)
    person = 50
    constraints = Constraints(person_of=dict.fromkeys(result.ids(baby), person), births={person: 2023.2})
    result = result.inferred(constraints)
    assert apart(result, earlier, baby)
    assert not [q for q in result.guesses.questions if person in q.people and not q.role]


def test_crowds_add_nobody_to_the_family(seed):
    world = World(seed)
    family = household(world)
    outings(world, family, 5)
    for crowd in range(3):
        world.photo(2020, family[crowd:][:1], 999, bystanders=40)
    result = solved(*world.develop())
    assert set(result.guesses.people) == {result.person(who) for who in family}
    assert len(result.guesses.people) == 4


@pytest.mark.parametrize("how", ["infer", "refresh"])
@pytest.mark.parametrize(
    ("verdict", "reason"),
    [("not_faces", FaceReason.LIKE_NOT_A_FACE), ("strangers", FaceReason.LIKE_STRANGER)],
)
def test_a_dismissed_portrait_on_the_wall_stays_dismissed_in_later_photos(seed, verdict, reason, how):
    world = World(seed)
    family, portrait = household(world), world.person(1950, True)
    for shot in range(13):
        world.photo(2019 + shot / 5, [*family[shot % 3 :][:2], portrait])
    faces, truth = world.develop()
    rows = np.flatnonzero(truth.persons == portrait.id)
    make_alike(faces, rows, 1.5 * faces.embeddings[rows[0]])
    constraints = Constraints(**{verdict: set(faces.ids[rows[:10]].tolist())})
    result = first_photos(faces, truth, 10).refreshed(constraints, rows[:10])
    result = result.updated(how, constraints, np.flatnonzero(faces.photos > 10))
    assert result.persons(portrait) == {NOBODY}
    assert set(result.guesses.reasons[rows]) == {reason}
    assert set(result.guesses.people) == {result.person(who) for who in family}


def test_a_stranger_in_one_photo_is_nobody(seed):
    """Copies of a photo reach inference as one, so they cannot make a person of a stranger."""
    world = World(seed)
    outings(world, household(world), 5)
    world.photo(2020, [stranger := world.stranger(2020)])
    assert solved(*world.develop()).persons(stranger) == {NOBODY}


def test_a_grandparent_in_two_photos_is_not_taken_for_anyone_else(seed):
    world = World(seed)
    grandmother = world.person(1955, False)
    mother = world.person(1983, False, parents=(grandmother,))
    family = [mother, world.person(2012, True, parents=(mother,))]
    outings(world, family, 6)
    for year in (2019.5, 2021.5):
        world.photo(year, [grandmother, *family])
    result = solved(*world.develop())
    assert len(result.persons(grandmother)) == 1
    assert result.person(grandmother) not in result.persons(mother) | result.persons(family[1])
