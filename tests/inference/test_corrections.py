"""What the user says is never overruled, and it teaches."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.guesses import QuestionKind
from famgui.domain.roles import Role, Tie, TieKind
from famgui.inference import teaching
from tests.inference.scenes import household, look_alikes, make_alike, outings, solved
from tests.support.simulate import World, simulate

either_way = pytest.mark.parametrize("how", ["infer", "refresh"])


@pytest.fixture(scope="module")
def scene():
    """A household, and a man and a girl who visit."""
    world = World(1)
    family, visitors = household(world), [world.person(1979, True), world.person(2012, False)]
    outings(world, family, 20)
    outings(world, family + visitors, 5)
    return solved(*world.develop()), *family, *visitors


def about(result, how, *people, **constraints):
    return result.updated(how, Constraints(person_of=result.pins(*people), **constraints))


@either_way
def test_naming_another_father_moves_the_other_roles(scene, how):
    result, father, mother, daughter, _, man, _ = scene
    after = about(
        result, how, father, man, roles={result.person(man): Role.FATHER, result.person(father): None}
    )
    assert after.roles(man, father, mother, daughter) == [Role.FATHER, None, Role.MOTHER, Role.CHILD]
    assert Tie(TieKind.PARENT, after.person(man), after.person(daughter)) in after.guesses.ties


@pytest.mark.parametrize("seed", range(4))
def test_calling_one_of_a_couple_a_grandparent_moves_everyone_by_a_generation(seed):
    world = World(seed)
    elders = world.person(1955, True), world.person(1957, False)
    parents = world.person(1984, True), world.person(1985, False, parents=elders)
    child = world.person(2015, True, parents=parents)
    outings(world, [*elders, parents[1]], 24)
    outings(world, [*elders, *parents, child], 10)
    result = solved(*world.develop())
    after = about(result, "refresh", elders[0], roles={result.person(elders[0]): Role.GRANDFATHER})
    assert after.roles(elders[1], parents[1], child) == [Role.GRANDMOTHER, Role.MOTHER, Role.CHILD]


@either_way
def test_a_denied_role_is_not_guessed_again(scene, how):
    result, father, _, daughter, *_ = scene
    denied = {(result.person(father), Role.FATHER), (result.person(daughter), Role.CHILD)}
    after = about(result, how, father, daughter, not_roles=denied)
    assert after.role(father) not in (Role.FATHER, Role.MOTHER)
    assert after.role(daughter) is not Role.CHILD


@either_way
@pytest.mark.parametrize(
    ("kind", "first", "second", "role"),
    [
        (TieKind.PARENT, "mother", "girl", Role.CHILD),
        (TieKind.SIBLING, "son", "girl", Role.CHILD),
        (TieKind.SIBLING, "mother", "man", Role.RELATIVE),
        (TieKind.PARENT, "man", "mother", Role.GRANDFATHER),
        (TieKind.FRIEND, "father", "man", Role.FRIEND),
        (TieKind.PARTNER, "mother", "man", Role.FATHER),
    ],
)
def test_a_role_follows_from_a_tie(scene, how, kind, first, second, role):
    result, *people = scene
    named = dict(zip(("father", "mother", "daughter", "son", "man", "girl"), people, strict=True))
    tie = Tie.between(kind, result.person(named[first]), result.person(named[second]))
    after = about(result, how, named[first], named[second], ties={tie})
    assert after.role(named["girl" if second == "girl" else "man"]) is role
    assert after.roles(named["mother"], named["son"]) == [Role.MOTHER, Role.CHILD]


@either_way
def test_a_removed_tie_stays_away_and_the_rest_stays(scene, how):
    result, father, mother, daughter, son, *_ = scene
    parents = {
        Tie.between(TieKind.PARENT, result.person(parent), result.person(child))
        for parent in (father, mother)
        for child in (daughter, son)
    }
    assert parents <= set(result.guesses.ties)
    for tie in sorted(result.guesses.ties):
        after = about(result, how, father, mother, daughter, son, not_ties={tie})
        assert set(after.guesses.ties) == set(result.guesses.ties) - {tie}


@either_way
def test_one_confirmed_face_brings_others_with_the_same_new_look(how):
    world = World(2)
    family, bearded = household(world), world.person(1981, True)
    outings(world, family, 10)
    for shot in range(6):
        world.photo(2022.5 + shot / 10, [bearded])
    result, father = solved(*world.develop()), family[0]
    assert result.person(bearded) != result.person(father)
    told = result.pins(father) | {result.ids(bearded)[0]: result.person(father)}
    after = result.updated(how, Constraints(person_of=told), result.rows(bearded)[:1])
    assert after.persons(bearded) == after.persons(father) == {result.person(father)}


@pytest.fixture(scope="module")
def confused():
    """Two men who look so alike, and never meet, that they were taken for one."""
    world = World(3)
    men = look_alikes(world, 1980, 1980, male=True)
    for shot in range(20):
        world.photo(2015 + shot / 10, [men[shot >= 14]])
    faces, truth = world.develop()
    make_alike(faces, slice(None), 0.75 * world.directions())
    result = solved(faces, truth)
    assert len(result.guesses.people) == 1
    return result, *men


@either_way
def test_moving_a_face_to_someone_new_takes_its_like_along(confused, how):
    result, first, second = confused
    told = result.pins(first) | {result.ids(second)[0]: 50}
    after = result.updated(how, Constraints(person_of=told), result.rows(second)[:1])
    assert (after.persons(first), after.persons(second)) == ({result.person(first)}, {50})


def test_faces_accepted_in_bulk_follow_a_moved_one_only_if_they_are_someone_else(confused):
    result, first, second = confused
    theirs, others = result.rows(second), result.rows(first)
    following = teaching.followers(result.faces, theirs[:1], [], np.append(others, theirs[1:]), [])
    assert following.tolist() == theirs[1:].tolist()
    assert not len(teaching.followers(result.faces, others[:1], [], others[1:], []))


def test_the_likely_division_parts_the_two(confused):
    result, _, second = confused
    assert np.flatnonzero(teaching.likely_division(result.faces)).tolist() == result.rows(second).tolist()
    assert teaching.likely_division(result.faces.take(np.array([0, 0]))).sum() == 1


def test_resemblance_puts_the_right_person_first(scene):
    result, *people = scene
    for who in people:
        assert next(
            iter(teaching.resemblance(result.faces, result.guesses.persons, result.rows(who)[0]))
        ) == (result.person(who))


@either_way
def test_two_people_confirmed_for_one_are_asked_about_until_answered(scene, how):
    result, father, *_ = scene
    halves = {face: 50 + index % 2 for index, face in enumerate(result.ids(father))}
    constraints = Constraints(person_of=halves)
    assert frozenset((50, 51)) in result.updated(how, constraints, result.rows(father)).asked_together()
    answered = replace(constraints, different={(50, 51)})
    assert frozenset((50, 51)) not in result.updated(how, answered, result.rows(father)).asked_together()


LIBRARY = solved(*simulate(150, seed=2, noise=2))
FACES, PEOPLE = st.integers(1, 150), st.integers(1, len(LIBRARY.guesses.people) + 2)
PAIRS = st.lists(PEOPLE, min_size=2, max_size=2, unique=True).map(tuple)
TIES = st.builds(lambda kind, pair: Tie.between(kind, *pair), st.sampled_from(TieKind), PAIRS)


@st.composite
def anything_said(draw):
    def some(strategy, most=4):
        return draw(st.sets(strategy, max_size=most))

    person_of = draw(st.dictionaries(FACES, PEOPLE, max_size=12))
    strangers, ties = some(FACES) - set(person_of), some(TIES)
    return Constraints(
        person_of=person_of,
        not_person=some(st.tuples(FACES, PEOPLE), 30) - set(person_of.items()),
        strangers=strangers,
        not_faces=some(FACES) - set(person_of) - strangers,
        different=some(PAIRS),
        present=some(st.tuples(st.integers(1, 60), PEOPLE), 8),
        roles=draw(st.dictionaries(PEOPLE, st.none() | st.sampled_from(Role), max_size=4)),
        not_roles=some(st.tuples(PEOPLE, st.sampled_from(Role))),
        births=draw(st.dictionaries(PEOPLE, st.floats(1900, 2030), max_size=2)),
        ties=ties,
        not_ties=some(TIES) - ties,
    )


@either_way
@settings(max_examples=40)
@given(constraints=anything_said())
@pytest.mark.filterwarnings("error")
def test_nothing_said_is_ever_overruled(how, constraints):
    spoken = {
        *constraints.person_of,
        *constraints.strangers,
        *constraints.not_faces,
        *(face for face, _ in constraints.not_person),
    }
    guesses = LIBRARY.updated(how, constraints, [face - 1 for face in sorted(spoken)]).guesses
    person_of = dict(enumerate(guesses.persons.tolist(), 1))
    assert constraints.person_of.items() <= person_of.items()
    assert constraints.not_person.isdisjoint(person_of.items())
    assert all(person_of[face] == NOBODY for face in constraints.strangers | constraints.not_faces)
    seen = {person for person, guess in guesses.people.items() if guess.cover}
    assert seen == set(person_of.values()) - {NOBODY}
    for person, guess in guesses.people.items():
        assert guess.role == constraints.roles.get(person, guess.role)
        assert person in constraints.roles or (person, guess.role) not in constraints.not_roles
        assert person not in seen or person_of[guess.cover] == person
        assert 0 <= guess.confidence <= 1
    assert constraints.not_ties.isdisjoint(guesses.ties)
    assert ((guesses.confidences >= 0) & (guesses.confidences <= 1)).all()
    for question in guesses.questions:
        assert question.people <= seen
        assert question.kind is not QuestionKind.IS_PERSON or question.face not in constraints.person_of
