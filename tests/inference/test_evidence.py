"""Each kind of evidence decides a case that looks alone would not."""

from datetime import datetime

import numpy as np
import pytest

from famgui.domain.dates import SECONDS_A_YEAR, to_year
from famgui.domain.evidence import Constraints
from famgui.domain.guesses import QuestionKind
from famgui.domain.people import FaceReason
from famgui.inference import energy
from famgui.inference.arrays import unit
from famgui.inference.features import FaceFeatures
from famgui.inference.groups import Groups, Pairs
from famgui.inference.moves import caution
from famgui.inference.profiles import Profiles
from tests.inference.scenes import SEEDS, blank, household, look_alikes, make_alike, outings, solved
from tests.support.simulate import World

pytestmark = pytest.mark.parametrize("seed", SEEDS)


def sisters(seed, births, clothes=False, last_year=2020):
    """Two girls at parties, and a last photo of the first that is as like the one as the other."""
    world = World(seed)
    girls = look_alikes(world, *births)
    outings(world, girls, 6, (2019, 2021))
    for _ in range(4):
        world.photo(last_year, girls, 999)
    world.photo(last_year, girls[:1], 999)
    faces, truth = world.develop()
    # The shortest embedding with the same mean cosine to both, and noise that is like neither.
    means = np.array([faces.embeddings[:-1][truth.persons[:-1] == girl.id].mean(0) for girl in girls])
    noise, inverse = world.directions(), np.linalg.pinv(means)
    faces.embeddings[-1] = unit(inverse @ [0.5, 0.5] + 0.6 * (noise - inverse @ means @ noise))
    faces.clothing[:] = np.eye(faces.clothing.shape[1])[truth.persons] * clothes
    if births[0] == births[1]:
        faces.ages[:], faces.male[:] = faces.ages.mean(0), 0.1
    return solved(faces, truth), girls


def test_clothes_tell_twins_apart_within_an_event(seed):
    result, (girl, _) = sisters(seed, (2012, 2012), clothes=True)
    assert result.guesses.persons[-1] == result.person(girl)
    assert result.guesses.reasons[-1] == FaceReason.SAME_CLOTHES


def test_a_near_tie_is_unsure_and_asked_about_first(seed):
    result, _ = sisters(seed, (2012, 2012))
    assert result.guesses.confidences[-1] < 0.8 < result.guesses.confidences[:-1].min()
    question = next(q for q in result.guesses.questions if q.kind is QuestionKind.IS_PERSON)
    assert question.face == result.faces.ids[-1]


def test_date_and_age_tell_sisters_apart(seed):
    result, (girl, _) = sisters(seed, (2018.5, 1998))
    assert result.guesses.persons[-1] == result.person(girl)
    assert result.guesses.reasons[-1] == FaceReason.AGE_FITS


def test_birth_years_are_estimated(seed):
    world = World(seed)
    outings(world, family := household(world), 15, (2012, 2022))
    result = solved(*world.develop())
    for who, tolerance in zip(family, (10, 10, 2, 2), strict=True):
        assert result.guesses.people[result.person(who)].birth_year == pytest.approx(who.birth, abs=tolerance)


@pytest.mark.parametrize("wrong_year", [1601.0, 2000.0, 2024.0, 2099.0])
def test_a_wrong_date_is_no_veto_even_against_a_given_birth(seed, wrong_year):
    world = World(seed)
    outings(world, family := household(world), 15, (2015, 2018))
    faces, truth = world.develop()
    faces.years[faces.events <= 3] = wrong_year
    result, son = solved(faces, truth), family[3]
    assert len(result.persons(son)) == 1
    assert result.guesses.people[result.person(son)].birth_year == pytest.approx(son.birth, abs=2.5)
    assert len(result.guesses.people) == 4
    result = result.inferred(Constraints(person_of=result.pins(son), births={result.person(son): son.birth}))
    assert len(result.persons(son)) == 1
    assert result.guesses.people[result.person(son)].birth_year == son.birth


def test_a_collage_or_a_mirror_shows_one_person_twice(seed):
    world = World(seed)
    outings(world, family := household(world), 8)
    world.photo(2020, [family[1]] * 2)
    faces, truth = world.develop()
    make_alike(faces, np.array([-1]), 2 * faces.embeddings[-2])
    assert len(solved(faces, truth).persons(family[1])) == 1


def test_two_unrelated_adults_who_never_meet_stay_apart(seed):
    world = World(seed)
    men = world.person(1980, True), world.person(1980, True)
    for shot in range(80):
        world.photo(2015 + shot / 20, [men[shot % 2]])
    faces, truth = world.develop()
    hims, others = (np.flatnonzero(truth.persons == man.id) for man in men)
    make_alike(faces, slice(None), 0.6 * world.directions())
    assert (faces.embeddings[hims] @ faces.embeddings[others].T).mean() > 0.15
    result = solved(faces, truth)
    assert result.persons(men[0]).isdisjoint(result.persons(men[1]))


def test_blurs_that_look_alike_are_nobody(seed):
    world = World(seed)
    for year in range(2010, 2020):
        world.photo(year, [world.stranger(year)])
    faces, truth = world.develop()
    make_alike(faces, slice(None), world.directions())
    faces.quality[:] = 0.15
    assert not solved(faces, truth).guesses.people


@pytest.mark.parametrize("how", ["infer", "refresh"])
def test_names_without_boxes_attach_once_the_photos_settle_it(seed, how):
    world = World(seed)
    father, mother, daughter, son = family = household(world)
    outings(world, family, 6)
    casts = [father, daughter], [daughter, son], [mother, daughter], [father, mother]
    photos = [world.photo(2020, list(cast)) for cast in casts]
    result, ann = solved(*world.develop()), 77

    def tagged(photos):
        constraints = Constraints(present={(photo, ann) for photo in photos})
        return result.updated(how, constraints, np.flatnonzero(np.isin(result.faces.photos, photos)))

    assert ann not in tagged(photos[:1]).guesses.people
    settled = tagged(photos[:3])
    assert settled.persons(daughter) == {ann}
    assert (settled.guesses.persons == ann).sum() == len(result.rows(daughter))


def test_names_that_always_come_together_stay_open(seed):
    world = World(seed)
    pair = [world.person(1980, True), world.person(1981, True)]
    photos = [world.photo(2015 + shot, pair) for shot in range(6)]
    constraints = Constraints(present={(photo, name) for photo in photos for name in (70, 71)})
    assert not {70, 71} & set(blank(*world.develop()).inferred(constraints).guesses.people)


def test_the_only_face_in_a_photo_with_one_name_is_that_person(seed):
    world = World(seed)
    outings(world, household(world), 4)
    photo = world.photo(2020, [uncle := world.person(1975, True)])
    result = blank(*world.develop()).inferred(Constraints(present={(photo, 70)}))
    assert result.persons(uncle) == {70}
    assert result.guesses.reasons[-1] == FaceReason.NAMED_IN_FILE


def burst_of_twins(seed, seconds):
    """Twins stand side by side for a few photos, and in the last one the first is alone and a blur."""
    world = World(seed)
    twins = look_alikes(world, 2012, 2012)
    outings(world, twins, 6, (2019, 2021))
    start = to_year(datetime(2022, 5, 4, 13, 0, 0))
    for shot in range(4):
        world.photo(start + shot * seconds / SECONDS_A_YEAR, twins[: 2 - shot // 3], 999)
    faces, truth = world.develop()
    means = np.array([faces.embeddings[:-1][truth.persons[:-1] == twin.id].mean(0) for twin in twins])
    noise, inverse = world.directions(), np.linalg.pinv(means)
    faces.embeddings[-1] = unit(inverse @ [0.3, 0.3] + noise - inverse @ means @ noise)
    faces.quality[-1], faces.boxes[-1] = 0.3, faces.boxes[-3]
    faces.clothing[:], faces.ages[:], faces.male[:] = (
        np.eye(faces.clothing.shape[1])[0],
        faces.ages.mean(0),
        0.1,
    )
    return solved(faces, truth), twins[0]


def test_a_blur_is_whoever_stood_there_a_moment_before(seed):
    result, twin = burst_of_twins(seed, seconds=1)
    assert result.guesses.persons[-1] == result.person(twin)
    assert result.guesses.reasons[-1] == FaceReason.SAME_MOMENT


@pytest.mark.parametrize("seconds", [0, 3600])
def test_a_place_says_nothing_in_scans_of_one_date_or_an_hour_later(seed, seconds):
    result, _ = burst_of_twins(seed, seconds)
    assert not len(FaceFeatures(result.faces, Constraints()).links.ours)


def test_whoever_is_always_alone_is_not_expected_to_have_met_anyone(seed):
    world = World(seed)
    father, *others = household(world)
    for _ in range(8):
        world.photo(2020, others, 1)
        world.photo(2020, [father], 1)
    faces, truth = world.develop()
    groups = Groups.singles(FaceFeatures(faces, Constraints())).regrouped(truth.persons)
    faces.quality[:] = 0.5
    pairs = Pairs(groups, np.array([0, 2]), groups, np.array([1, 1]))  # he and a child, each with the mother
    his, the_childs = energy.expected_meetings(pairs)
    assert his == 0 < the_childs
    assert energy.solitude(pairs)[0] < 0 < energy.solitude(pairs)[1]
    assert caution(pairs)[0] > caution(pairs)[1] > 0


def test_a_sample_of_a_large_library_still_knows_who_poses_with_others(seed):
    world = World(seed)
    family = household(world)
    for _ in range(200):
        world.photo(2020, family[:2])
    faces, truth = world.develop()
    sums = Profiles(faces, Constraints(), truth.persons).sampled.sums
    assert (sums.in_company == sums.size).all()
