"""What the user said binds the published method too."""

import numpy as np
import pytest

from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.inference.paper.method import infer


def corrected(household, **said):
    """The last run had everyone right, with the ids of the truth."""
    faces, truth = household
    return infer(faces, Constraints(**said), truth.persons)


def faces_of(household, person):
    faces, truth = household
    return faces.ids[truth.persons == person].tolist()


def test_two_confirmed_fathers_with_one_face_stay_two(household):
    first, second = faces_of(household, 1)[:2]
    guesses = corrected(household, person_of={first: 1, second: 8}, roles={1: Role.FATHER, 8: Role.FATHER})
    assert guesses.persons[[first - 1, second - 1]].tolist() == [1, 8]
    assert guesses.people[1].role is guesses.people[8].role is Role.FATHER


def test_two_mothers_who_share_photos_both_keep_their_faces(household):
    guesses = corrected(household, roles={1: Role.MOTHER, 2: Role.MOTHER})
    for person in (1, 2):
        assert guesses.people[person].role is Role.MOTHER
        assert np.mean(guesses.persons[household[1].persons == person] == person) > 0.9


@pytest.mark.parametrize("role", [Role.FRIEND, None])
def test_a_role_outside_the_family_needs_no_confirmed_face(household, role):
    guesses = corrected(household, roles={1: role}, births={1: 1990.5})
    assert (guesses.people[1].role, guesses.people[1].birth_year) == (role, 1990.5)
    assert np.mean(guesses.persons[household[1].persons == 1] == 1) > 0.9
    assert not any(1 in (tie.first, tie.second) for tie in guesses.ties)


def test_a_stated_tie_sets_the_generations(household):
    guesses = corrected(household, ties={Tie(TieKind.PARENT, 3, 4)})
    assert GENERATION[guesses.people[4].role] - GENERATION[guesses.people[3].role] == 1


def test_a_denied_tie_is_not_implied_again(household):
    ties = corrected(household, not_ties={Tie(TieKind.PARENT, 1, 3)}).ties
    assert Tie(TieKind.PARENT, 1, 4) in ties
    assert Tie(TieKind.PARENT, 1, 3) not in ties


def test_resuming_after_a_correction_keeps_a_person_too_rare_for_an_exemplar(household):
    faces, truth = household
    rows = np.setdiff1d(np.arange(len(faces)), np.flatnonzero(truth.persons == 5)[2:])
    said = Constraints(not_person={(faces_of(household, 1)[0], 1)})

    assert 5 not in infer(faces.take(rows), said, truth.persons[rows]).people
    resumed = infer(faces.take(rows), said, truth.persons[rows], resume=True)

    assert faces.ids[rows][resumed.persons != truth.persons[rows]].tolist() == faces_of(household, 1)[:1]


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_no_mix_of_corrections_is_overruled(household, seed, resume):
    faces, truth = household
    rng, roles = np.random.default_rng(seed), [*Role, None]
    faces, previous = faces.take(np.arange(50)), truth.persons[:50]
    shuffled = rng.permutation(60).tolist()  # some of these faces are not in the table

    def people(count):
        return rng.integers(1, 8, count).tolist()

    said = Constraints(
        person_of=dict(zip(shuffled, people(rng.integers(6)), strict=False)),
        not_person={(face, int(previous[(face - 1) % 50])) for face in shuffled[6:20]},
        strangers=set(shuffled[20:22]),
        not_faces=set(shuffled[22:24]),
        roles={person: roles[rng.integers(len(roles))] for person in people(rng.integers(3))},
        not_roles={(person, roles[rng.integers(5)]) for person in people(rng.integers(20))},
    )

    guesses = infer(faces, said, previous, resume)

    person_of = dict(zip(faces.ids.tolist(), guesses.persons.tolist(), strict=True))
    assert all(person_of.get(face, person) == person for face, person in said.person_of.items())
    assert not any(person_of.get(face) == person for face, person in said.not_person)
    assert not any(person_of.get(face) for face in said.strangers | said.not_faces)
    assert set(guesses.people) == set(person_of.values()) - {NOBODY}
    for person, guess in guesses.people.items():
        if person in said.roles:
            assert guess.role == said.roles[person]
        else:
            assert (person, guess.role) not in said.not_roles
        theirs = guesses.persons == person
        for photo in faces.photos[theirs & ~np.isin(faces.ids, list(said.person_of))]:
            assert np.sum(faces.photos[theirs] == photo) == 1
