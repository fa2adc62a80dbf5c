"""Answering Review's questions about ties and rows of siblings, and being told what followed."""

import pytest

from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.roles import Role, Tie, TieKind
from tests.inference.scenes import household, outings
from tests.support.libraries import make_library
from tests.support.simulate import World


@pytest.fixture
def library(tmp_path):
    world = World(0)
    outings(world, household(world), 8)
    with make_library(tmp_path, simulated=world.develop()) as made:
        yield made


def with_role(library, role):
    return [person.id for person in library.browse.people() if person.role is role]


@pytest.mark.parametrize("yes", [True, False])
def test_an_answer_about_a_tie_is_stored_and_closes_the_question(library, yes):
    tie = Tie(TieKind.PARENT, with_role(library, Role.FATHER)[0], with_role(library, Role.CHILD)[0])
    question = Question(QuestionKind.HAS_TIE, tie.first, tie.second, tie=tie.kind)
    assert question in library.review.questions([question])
    library.review.answer(question, yes)
    library.infer()
    assert library.browse.ties().get(tie) == (yes or None)
    assert question not in library.review.questions([question])


def test_a_row_is_answered_pair_by_pair_and_undone_at_once(library):
    people = [person.id for person in library.browse.people()]
    pairs = (people[0], people[1]), (people[2], people[3])
    question = Question(QuestionKind.SAME_PEOPLE, *pairs[0], pairs=pairs)
    assert all(library.review.faces_for(question)[person] for person in people)
    library.review.answer_pairs(question, {pairs[0]})
    assert len(library.browse.people()) == 3
    kept_apart = Question(QuestionKind.SAME_PERSON, *pairs[1])
    assert kept_apart not in library.review.questions([kept_apart])
    library.history.undo()
    assert sorted(person.id for person in library.browse.people()) == sorted(people)


def test_a_tie_that_confirmed_roles_now_state_is_not_said_to_be_gone(library):
    for role in (Role.FATHER, Role.MOTHER, Role.CHILD):
        library.correct.role(with_role(library, role)[:1], role)
        assert [line for line in library.infer().lines if "no longer" in line] == []


def test_a_correction_tells_which_ties_went_with_it(library):
    father = library.browse.person(with_role(library, Role.FATHER)[0])
    library.correct.role([father.id], Role.FRIEND)
    (line,) = library.infer().lines
    assert line.startswith(f"{father.label} is no longer shown as a parent of")
