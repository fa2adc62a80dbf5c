"""Trees of several households, the feedback into identity, estimated years, and Review's questions."""

from dataclasses import replace

import numpy as np
import pytest

from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.guesses import QuestionKind, ReasonKind
from famgui.domain.kinship import Kinship, first_objection
from famgui.domain.people import FaceReason, ModelKind
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.inference import joint
from famgui.inference.arrays import unit
from famgui.inference.family.scores import score_tables
from famgui.inference.family.search import best_trees
from famgui.inference.family.weights import load_weights
from resources.training import family_fitting
from resources.training.family_examples import simulated, with_changed_children
from tests.inference.scenes import household, make_alike, outings, solved
from tests.support.simulate import World, simulate

FAMILY = [Role.FATHER, Role.MOTHER, Role.CHILD, Role.CHILD]


def parents_of(result, who):
    child = result.person(who)
    return {tie.first for tie in result.guesses.ties if tie.kind is TieKind.PARENT and tie.second == child}


@pytest.fixture(scope="module")
def clan():
    """A household, the mother's parents, and her sister's household."""
    world = World(0)
    elders = world.person(1952, True), world.person(1954, False)
    households = []
    for born in (1980, 1984):
        couple = world.person(born - 1, True), world.person(born, False, parents=elders)
        households.append(
            [*couple, *(world.person(born + age, age > 30, parents=couple) for age in (29, 32))]
        )
    ours, theirs = households
    outings(world, ours, 20)
    outings(world, [*ours, *elders], 8)
    outings(world, [*theirs, *elders, ours[1]], 14)
    return solved(*world.develop()), elders, ours, theirs


def test_the_tree_takes_in_grandparents_an_aunt_and_cousins(clan):
    result, elders, ours, theirs = clan
    assert result.roles(*ours, *elders) == [*FAMILY, Role.GRANDFATHER, Role.GRANDMOTHER]
    assert result.roles(*theirs) == [Role.RELATIVE] * 4
    assert parents_of(result, ours[1]) == parents_of(result, theirs[1]) == set(map(result.person, elders))
    assert parents_of(result, theirs[2]) == set(map(result.person, theirs[:2]))


def test_roles_follow_the_household_in_view_and_the_ties_stay(clan):
    result, elders, ours, theirs = clan
    view = result.refreshed(Constraints(household=result.person(theirs[0])))
    assert view.roles(*theirs, *ours) == FAMILY + [Role.RELATIVE] * 4
    assert set(view.guesses.ties) == set(result.guesses.ties)
    view = result.refreshed(Constraints(household=result.person(elders[0])))
    assert view.roles(*elders, ours[1], theirs[1]) == FAMILY


def test_a_second_partner_cuts_nobody_off(clan):
    result, _, (father, mother, *children), _ = clan
    tie = Tie.between(TieKind.PARTNER, result.person(father), 900)
    after = result.refreshed(Constraints(person_of=result.pins(father), ties={tie}))
    assert after.roles(father, mother, *children) == FAMILY
    lost = {Tie.between(TieKind.PARTNER, result.person(father), result.person(mother))}
    assert set(after.guesses.ties) == set(result.guesses.ties) - lost


def test_someone_in_no_photo_gets_a_role_from_their_tie(clan):
    result, _, (father, *_), _ = clan
    tie = Tie(TieKind.PARENT, 900, result.person(father))
    guess = result.refreshed(Constraints(person_of=result.pins(father), ties={tie})).guesses.people[900]
    assert (GENERATION[guess.role], guess.cover, guess.reason.kind) == (0, None, ReasonKind.FOLLOWS_FROM_TIE)


@pytest.mark.parametrize("seed", range(1, 7))
def test_every_tree_is_consistent_and_scored_as_it_is_fitted(seed):
    example = simulated(seed, ModelKind.FULL)
    members = family_fitting.members_of(example)
    weights, contest = load_weights(example.album.faces.models), family_fitting.Contest(example, members)
    trees = best_trees(score_tables(members, weights))
    values = [value for table in contest.features for value in weights[table].values()]
    assert contest.rows(trees)[:, :-1] @ values == pytest.approx(trees.scores, abs=1e-3)
    for links in trees.is_parent[:20]:
        assert not first_objection(
            Kinship(), [Tie(TieKind.PARENT, *pair) for pair in np.argwhere(links).tolist()]
        )


def years_apart(seed, sons):
    """Undated prints of brothers as boys and as men, who look so changed that each is two groups."""
    world = World(seed)
    parents = world.person(1950, True), world.person(1952, False)
    brothers = [world.person(1976 + 3 * rank, True, parents=parents) for rank in range(sons)]
    outings(world, [*parents, *brothers], 3, (1986, 1987))
    outings(world, [*parents, *brothers], 6, (2015, 2018))
    faces, truth = world.develop()
    faces = with_changed_children(world, faces, truth)
    return replace(faces, years=faces.years * np.nan), truth, brothers


@pytest.mark.parametrize("seed", range(3))
def test_a_row_of_brothers_is_joined_to_their_childhood_or_one_question_away(seed):
    faces, truth, brothers = years_apart(seed, 3)
    result = solved(faces, truth)
    rows = [q.pairs for q in result.guesses.questions if q.kind is QuestionKind.SAME_PEOPLE]
    asked = {frozenset(pair) for pairs in rows for pair in pairs} | result.asked_together()
    for who in brothers:
        assert result.role(who) is Role.CHILD
        assert len(persons := result.persons(who) - {NOBODY}) == 1 or persons in asked
    assert all(
        len(set(truth.persons[np.isin(result.guesses.persons, pair)])) == 1 for row in rows for pair in row
    )
    parents = {tie.first for tie in result.guesses.ties if tie.kind is TieKind.PARENT}
    assert parents.isdisjoint(young for row in rows for young, _grown in row)


def test_the_tree_joins_what_faces_alone_leave_apart(monkeypatch):
    def groups():
        results = ((solved(*album[:2]), album[2]) for album in albums)
        return sum(len(result.persons(who)) for result, brothers in results for who in brothers)

    albums = [years_apart(seed, 2) for seed in range(6)]
    with_feedback = groups()
    monkeypatch.setattr(joint, "FEEDBACK_ROUNDS", 0)
    assert with_feedback < groups()


@pytest.mark.parametrize("seed", range(3))
def test_siblings_on_one_day_stay_apart(seed):
    world = World(seed)
    siblings = household(world)[2:]
    for who in siblings * 3:
        world.photo(2019.4, [who], event=1)
    faces, truth = world.develop()
    make_alike(faces, slice(None), 0.4 * world.directions())
    faces.ages[:], faces.male[:] = faces.ages.mean(0), 0.5
    result = solved(faces, truth)
    assert len(result.persons(siblings[0]) | result.persons(siblings[1])) == 2


@pytest.mark.parametrize("how", ["infer", "refresh"])
def test_a_face_from_before_a_given_birth_is_doubted_and_asked_about(how):
    world = World(0)
    outings(world, family := household(world), 8)
    world.photo(2020, [son := family[3]])
    faces, truth = world.develop()
    faces.years[-1] = son.birth - 7
    result = solved(faces, truth)
    pins = {face: person for face, person in result.pins(son).items() if face != faces.ids[-1]}
    after = result.updated(how, Constraints(person_of=pins, births={result.person(son): son.birth})).guesses
    asked = [question.settles for question in after.questions if question.face == faces.ids[-1]]
    assert after.persons[-1] == NOBODY or (after.confidences[-1] < 0.5 and asked[0] > 0.5)


def test_a_poster_gets_no_role():
    world = World(0)
    family = household(world)
    poster = world.person(1952, False)
    poster.genes[:] = family[1].genes
    for shot in range(12):
        world.photo(2019 + shot / 5, [*family[shot % 2 :], poster])
    faces, truth = world.develop()
    assert solved(faces, truth).role(poster) is not None
    rows = np.flatnonzero(truth.persons == poster.id)
    make_alike(faces, rows, 3 * faces.embeddings[rows[0]])
    assert solved(faces, truth).roles(*family, poster) == [*FAMILY, None]


def test_undated_photos_get_a_year_from_given_births():
    world = World(0)
    outings(world, family := household(world), 12, (2015, 2022))
    faces, truth = world.develop()
    result = solved(replace(faces, years=faces.years * np.nan), truth)
    assert not result.guesses.years
    births = {result.person(who): who.birth for who in family[2:]}
    years = result.refreshed(Constraints(person_of=result.pins(*family), births=births)).guesses.years
    true_years = dict(zip(faces.photos.tolist(), faces.years.tolist(), strict=True))
    assert len(years) > 0.8 * len(true_years)
    assert np.median([abs(year - true_years[photo]) for photo, year in years.items()]) < 1.5


def test_no_reason_gives_an_absurd_age_gap():
    world = World(0)
    parents = world.person(1994, True), world.person(1995, False)
    children = [world.person(birth, True, parents=parents) for birth in (2008, 2010)]
    outings(world, [*parents, *children], 12)
    result = solved(*world.develop())
    roles = {result.person(who): role for who, role in zip(parents, FAMILY, strict=False)}
    after = result.refreshed(Constraints(person_of=result.pins(*parents), roles=roles))
    for child in children:
        reason = after.guesses.people[after.person(child)].reason
        assert after.role(child) is Role.CHILD
        assert reason.text and (reason.years == 0 or reason.years >= 18)


def test_nobody_is_asked_whether_a_man_is_the_mother():
    world = World(0)
    outings(world, family := household(world), 8)
    world.photo(2020, [world.person(1982, True)])
    faces, truth = world.develop()
    mother = faces.embeddings[truth.persons == family[1].id].mean(0)
    faces.embeddings[-1], faces.male[-1] = unit(faces.embeddings[-1] + 0.2 * mother), 0.99
    result = solved(faces, truth)
    his = result.guesses.persons[-1]
    about_him = [q for q in result.guesses.questions if q.face == faces.ids[-1] or his in q.people]
    assert not [q for q in about_him if result.person(family[1]) in q.people and not q.tie]
    assert not [q for q in about_him if q.role is Role.MOTHER]


def test_a_child_seen_once_is_family_unless_the_library_is_full_of_strangers():
    def role_among(strangers):
        world = World(0)
        family = household(world)
        outings(world, family, 3)
        world.photo(2020, [*family, baby := world.person(2018, True, parents=tuple(family[:2]))])
        outsiders = [world.stranger(2020) for _ in range(strangers)]
        for index, stranger in enumerate(outsiders):
            world.photo(2020, [family[index % 4], stranger])
        faces, truth = world.develop()
        result = solved(replace(faces, years=faces.years * np.nan), truth)
        assert result.roles(*outsiders) == [None] * strangers
        return result.role(baby), result.guesses.reasons[result.rows(baby)[0]]

    assert role_among(0) == (Role.CHILD, FaceReason.FITS_THE_FAMILY)
    assert role_among(40)[0] is None


def test_tracks_of_a_video_are_two_people_only_while_on_screen_together():
    world = World(0)
    outings(world, family := household(world), 6)
    twin = world.person(family[0].birth, True)
    twin.genes[:] = family[0].genes
    video = world.photo(2020, [family[0], family[0], twin, family[1]])
    faces, truth = world.develop()
    tracks = np.flatnonzero(faces.photos == video)
    make_alike(
        faces,
        tracks[2:3],
        faces.embeddings[: tracks[0]][truth.persons[: tracks[0]] == family[0].id].mean(0) / 2,
    )
    faces.spans[tracks] = [(0, 4), (10, 14), (20, 24), (0, 2)]
    assert len(set(solved(faces, truth).guesses.persons[tracks[:3]])) == 1
    faces.spans[tracks] = [(0, 30), (40, 44), (20, 24), (0, 2)]
    first, again, other, _ = solved(faces, truth).guesses.persons[tracks]
    assert first == again != other


@pytest.mark.parametrize("seed", range(4))
def test_a_correction_about_others_makes_no_face_seen_once_come_or_go(seed):
    world = World(seed)
    family = household(world)
    outings(world, family, 3)
    for birth in (2008, 2016, 2018):
        world.photo(2020, [family[seed % 2], world.person(birth, True, parents=tuple(family[:2]))])
    faces, truth = world.develop()
    result = solved(replace(faces, years=faces.years * np.nan), truth)
    roles = {result.person(family[0]): Role.FATHER}
    after = result.refreshed(Constraints(person_of=result.pins(family[0]), roles=roles))
    assert after.guesses.people.keys() == result.guesses.people.keys()
    assert after.roles(*world.people) == result.roles(*world.people)


def test_a_friend_in_a_few_photos_of_a_small_album_is_seldom_taken_for_a_child():
    def role_of_friend(seed):
        world = World(seed)
        family, friend = household(world), world.person(2012, False)
        outings(world, family, 4)
        for year in (2019, 2020):
            world.photo(year, [*family, friend])
        faces, truth = world.develop()
        return solved(replace(faces, years=faces.years * np.nan), truth).role(friend)

    assert [role_of_friend(seed) for seed in range(20)].count(Role.CHILD) <= 5


@pytest.mark.parametrize("seed", range(2))
def test_confirming_the_parents_changes_no_role(seed):
    result = solved(*simulate(6000, seed))
    guessed = {person: guess.role for person, guess in result.guesses.people.items()}
    roles = {person: role for person, role in guessed.items() if role in (Role.FATHER, Role.MOTHER)}
    pins = {result.guesses.people[person].cover: person for person in roles}
    after = result.refreshed(Constraints(person_of=pins, roles=roles)).guesses.people
    family = {person: role for person, role in guessed.items() if role in GENERATION}
    assert {person: guess.role for person, guess in after.items() if guess.role in GENERATION} == family
