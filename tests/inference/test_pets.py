"""Which simulated animals are one pet."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from famgui.domain.agenda import SURE, arrange
from famgui.domain.evidence import NOBODY
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.people import FaceReason
from famgui.domain.pets import AnimalTable, PetConstraints
from famgui.inference.pets import grouping
from famgui.inference.pets.pets import infer
from tests.support.pets import looks


def table_of(*sightings, photos=None, noise=0.35):
    """Each is (animal, years). Faces are numbered from 1."""
    random = np.random.default_rng(0)
    rows = [(animal, year) for animal, years in sightings for year in years]
    ids = np.arange(1, len(rows) + 1)
    return AnimalTable(
        ids,
        ids if photos is None else np.array(photos),
        np.array([year for _animal, year in rows], float),
        np.full(len(rows), 0.2, np.float32),
        np.full(len(rows), "dog"),
        np.array([looks(animal, random, noise) for animal, _year in rows]),
    )


def pets_in(table, **said):
    return infer(table, PetConstraints(**said), np.full(len(table), NOBODY)).persons.tolist()


def test_an_animal_that_recurs_is_a_pet_and_one_of_a_single_day_is_not():
    table = table_of((1, [2020, 2020.5, 2021, 2022]), (2, [2020.3] * 6), (3, [2019, 2021]), (4, [np.nan] * 6))
    assert pets_in(table) == [-2] * 4 + [NOBODY] * 8 + [-1] * 6


def test_look_alikes_fifteen_years_apart_are_two_dogs():
    found = pets_in(table_of((1, [2000, 2001, 2002, 2003]), (1, [2015, 2016, 2017, 2018])))
    assert len(set(found[:4])) == len(set(found[4:])) == 1
    assert len({NOBODY, found[0], found[4]}) == 3


def test_no_dog_outlives_its_kind():
    years = np.arange(1990, 2024, 0.5)
    found = np.array(pets_in(table_of((1, years))))
    assert all(np.ptp(years[found == pet]) <= grouping.DOG_YEARS for pet in set(found) - {NOBODY})


def test_a_death_parts_a_pet_from_its_successor():
    table = table_of((1, [2010, 2011, 2012, 2013, 2014, 2015, 2016, 2017]))
    assert pets_in(table, pet_of={1: 7}) == [7] * 8
    assert pets_in(table, pet_of={1: 7}, lives={7: (-np.inf, 2013.5)}) == [7] * 4 + [-1] * 4


def test_twins_in_the_same_photos_are_two_pets():
    years = [2020, 2020.2, 2020.4, 2020.6]
    found = pets_in(table_of((1, years), (1, years), photos=[1, 2, 3, 4] * 2))
    assert all(one != other or one == NOBODY for one, other in zip(found[:4], found[4:], strict=True))


def test_one_rejected_photo_does_not_take_the_rest_with_it():
    table = table_of((1, np.linspace(2020, 2022, 10)))
    assert pets_in(table, pet_of={1: 7}, not_pet={(5, 7)}) == [7] * 4 + [NOBODY] + [7] * 5


def test_a_pet_keeps_its_id_and_a_dismissed_animal_stays_out():
    table = table_of((1, [2020, 2021, 2022]), (2, [2020, 2021, 2022, 2023]))
    said = PetConstraints(dismissed=dict.fromkeys([4, 5, 6], FaceReason.LIKE_STRANGER))
    found = infer(table, said, np.array([9, 9, 0, 0, 0, 0, 0]))
    assert found.persons.tolist() == [9] * 3 + [NOBODY] * 4
    assert found.reasons[6] == FaceReason.LIKE_STRANGER


def test_two_named_look_alikes_are_asked_about_until_the_answer():
    table = table_of((1, np.linspace(2020, 2022, 8)))

    def asked(**said):
        found = infer(table, PetConstraints(pet_of={1: 7, 8: 8}, **said), np.full(8, NOBODY))
        return [each.people for each in found.questions if each.kind is QuestionKind.SAME_PERSON]

    assert asked() == [{7, 8}]
    assert asked(different={(7, 8)}) == []


def test_a_pet_whose_photos_are_only_just_alike_is_no_sure_guess():
    table = table_of((1, np.linspace(2020, 2021, 12)), noise=0.8)
    found = infer(table, PetConstraints(), np.full(12, NOBODY))
    assert found.people and np.median(found.confidences[found.persons != NOBODY]) < SURE


def test_pets_and_people_are_asked_about_on_sheets_apart():
    asked = [Question(QuestionKind.IS_PERSON, face % 2 + 1, face=face, settles=0.4) for face in range(1, 7)]
    agenda = arrange(asked, lambda question: question.settles, set(), set(), 6, pets={2})
    assert sorted(list(ask.faces) for ask in agenda.asks) == [[1], [2]]


def test_a_large_table_is_clustered_in_runs_to_the_same_end(monkeypatch):
    table = table_of((1, np.linspace(2015, 2022, 40)), (2, np.linspace(2015, 2022, 30)))
    monkeypatch.setattr(grouping, "RUN", 16)
    assert pets_in(table) == [-1] * 40 + [-2] * 30


_FACES, _PETS = st.integers(1, 18), st.integers(1, 3)


@settings(max_examples=40)
@given(
    st.dictionaries(_FACES, _PETS, max_size=5),
    st.sets(st.tuples(_FACES, _PETS), max_size=8),
    st.sets(_FACES, max_size=3),
)
def test_the_users_word_always_holds(pet_of, not_pet, strangers):
    years = np.linspace(2020, 2022, 9)
    table, strangers = table_of((1, years), (2, years), noise=0.6), strangers - pet_of.keys()
    said = PetConstraints(
        pet_of, not_pet - pet_of.items(), dict.fromkeys(strangers, FaceReason.LIKE_STRANGER)
    )
    found = dict(zip(table.ids.tolist(), infer(table, said, table.ids % 3 + 1).persons.tolist(), strict=True))
    assert all(found[face] == pet for face, pet in pet_of.items())
    assert all(found[face] != pet for face, pet in said.not_pet)
    assert all(found[face] == NOBODY for face in strangers)
