import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from famgui.domain.roles import Role, Tie, TieKind
from famgui.social.kinship import Family, contradiction, kin_words, objection

GRAN, MUM, DAD, UNCLE, AUNT, ME, SISTER, COUSIN, PAL = range(1, 10)
PARENT, PARTNER, SIBLING, FRIEND = TieKind.PARENT, TieKind.PARTNER, TieKind.SIBLING, TieKind.FRIEND
TIES = {
    Tie.between(*tie)
    for tie in [
        (PARENT, GRAN, MUM),
        (SIBLING, MUM, UNCLE),
        (PARTNER, MUM, DAD),
        (PARTNER, UNCLE, AUNT),
        (PARENT, UNCLE, COUSIN),
        (FRIEND, ME, PAL),
        *((PARENT, parent, child) for parent in (MUM, DAD) for child in (ME, SISTER)),
    ]
}
LEANING = {GRAN: 0.0, MUM: 0.0, DAD: 1.0, UNCLE: 0.95, AUNT: 0.1, ME: 0.99, SISTER: 0.05}


@pytest.mark.parametrize(
    ("tie", "reason"),
    [
        ((PARENT, ME, GRAN), "own ancestor"),
        ((PARENT, ME, ME), "two different people"),
        ((PARTNER, ME, SISTER), "siblings and partners"),
        ((PARTNER, GRAN, ME), "partner of their own"),
        ((SIBLING, DAD, ME), "sibling of their own"),
        ((PARENT, COUSIN, MUM), "sibling of their own"),
        ((PARENT, ME, SISTER), "older generation"),
    ],
)
def test_impossible_ties_are_refused_with_the_reason(tie, reason):
    assert reason in objection(TIES, Tie.between(*tie))
    assert reason in contradiction({*TIES, Tie.between(*tie)})


@pytest.mark.parametrize("tie", [(PARENT, PAL, SISTER), (PARTNER, DAD, PAL), (FRIEND, ME, COUSIN)])
def test_step_parents_and_second_partners_are_possible(tie):
    assert objection(TIES, Tie.between(*tie)) is None


def test_an_old_fault_is_not_held_against_a_new_tie():
    assert objection({*TIES, Tie(PARENT, ME, GRAN)}, Tie(PARTNER, 20, 21)) is None


def test_words_from_a_child():
    assert kin_words(TIES, {}, ME, LEANING) == {
        ME: "you",
        GRAN: "your grandmother",
        MUM: "your mother",
        DAD: "your father",
        UNCLE: "your uncle",
        AUNT: "your aunt",
        SISTER: "your sister",
        COUSIN: "your cousin",
        PAL: "your friend",
    }


def test_words_from_a_grandparent_and_an_in_law():
    words = kin_words(TIES, {}, GRAN, LEANING)
    assert [words[p] for p in (ME, UNCLE, DAD)] == ["your grandson", "your son", "your son-in-law"]
    assert kin_words(TIES, {}, DAD, LEANING)[UNCLE] == "your brother-in-law"
    assert kin_words(TIES, {}, UNCLE, LEANING)[GRAN] == "your mother"


def test_an_unsure_face_gets_a_neutral_word_and_a_role_outranks_the_face():
    words = kin_words(TIES, {DAD: Role.MOTHER}, ME, {SISTER: 0.4, DAD: 1.0})
    assert (words[SISTER], words[DAD]) == ("your sibling", "your mother")


def test_roles_stand_in_for_missing_ties():
    roles = {ME: Role.CHILD, GRAN: Role.GRANDMOTHER, PAL: Role.FRIEND}
    assert kin_words([], roles, ME, {}) == {ME: "you", GRAN: "your grandmother"}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.builds(Tie.between, st.sampled_from(TieKind), st.integers(1, 6), st.integers(1, 6))))
def test_ties_accepted_one_by_one_never_contradict(wanted):
    ties = set()
    for tie in wanted:
        if objection(ties, tie) is None:
            ties.add(tie)
    assert contradiction(ties) is None
    assert all(person not in Family(ties).ancestors(person) for person in range(1, 7))
