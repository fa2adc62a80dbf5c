import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from famgui.domain.kin_words import kin_term, people_called, wording_of, words_from
from famgui.domain.kinship import Kinship, first_objection, objection_to_merge
from famgui.domain.roles import Role, Tie, TieKind, Wording

GRAN, MUM, DAD, UNCLE, AUNT, ME, SISTER, COUSIN, PAL, STEPMUM, HALF, STEP, BABY = range(1, 14)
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
REMARRIED = TIES - {Tie(PARTNER, MUM, DAD)} | {
    Tie(TieKind.FORMER_PARTNER, MUM, DAD),
    Tie(PARTNER, DAD, STEPMUM),
    Tie(PARENT, ME, BABY),
    Tie(PARENT, DAD, HALF),
    *(Tie(PARENT, STEPMUM, child) for child in (HALF, STEP)),
}
WORDINGS = dict.fromkeys((GRAN, MUM, AUNT, SISTER, STEPMUM), Wording.FEMININE)
WORDINGS |= dict.fromkeys((DAD, UNCLE, ME, HALF), Wording.MASCULINE)


@pytest.mark.parametrize(
    ("tie", "reason"),
    [
        ((PARENT, ME, GRAN), "own ancestor"),
        ((PARENT, ME, ME), "two different people"),
        ((PARTNER, ME, SISTER), "siblings and partners"),
        ((PARTNER, GRAN, ME), "partner of their own"),
        ((SIBLING, DAD, ME), "sibling of their own"),
        ((PARENT, COUSIN, MUM), "sibling of their own"),
        ((PARENT, ME, SISTER), "sibling of their own"),
    ],
)
def test_impossible_ties_are_refused_with_the_reason(tie, reason):
    assert reason in Kinship(TIES).objection(Tie.between(*tie))
    assert reason in first_objection(Kinship(), {*TIES, Tie.between(*tie)})


@pytest.mark.parametrize("tie", [(PARENT, PAL, SISTER), (PARTNER, DAD, PAL), (FRIEND, ME, COUSIN)])
def test_step_parents_and_second_partners_are_possible(tie):
    assert Kinship(TIES).objection(Tie.between(*tie)) is None


def test_an_old_fault_is_not_held_against_a_new_tie():
    assert Kinship({*TIES, Tie(PARENT, ME, GRAN)}).objection(Tie(PARTNER, 20, 21)) is None


def test_a_merge_is_refused_only_for_what_it_breaks():
    assert "own ancestor" in objection_to_merge(TIES, GRAN, ME)
    assert objection_to_merge({*TIES, Tie(PARENT, 20, 21), Tie(PARENT, 21, 20)}, PAL, COUSIN) is None


@pytest.mark.parametrize(
    ("person", "of", "word"),
    [
        (GRAN, ME, "grandmother"),
        (AUNT, ME, "aunt"),
        (SISTER, ME, "sister"),
        (COUSIN, ME, "cousin"),
        (PAL, ME, "friend"),
        (ME, GRAN, "grandson"),
        (UNCLE, GRAN, "son"),
        (DAD, GRAN, "son-in-law"),
        (GRAN, DAD, "mother-in-law"),
        (UNCLE, DAD, "brother-in-law"),
        (STEPMUM, ME, "stepmother"),
        (HALF, ME, "half-brother"),
        (STEP, ME, "step-sibling"),
        (MUM, DAD, "former partner"),
        (MUM, STEPMUM, "partner’s former partner"),
        (UNCLE, BABY, "great-uncle"),
        (GRAN, BABY, "great-grandmother"),
        (COUSIN, BABY, "first cousin once removed"),
        (BABY, SISTER, "niece or nephew"),
    ],
)
def test_words(person, of, word):
    married = word.endswith("in-law")
    assert words_from(Kinship(TIES if married else REMARRIED), of, WORDINGS)[person] == word


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("brothers", {HALF}),
        ("Siblings", {HALF, SISTER}),
        ("half brother", {HALF}),
        ("step-mum", {STEPMUM}),
        ("cousins", {COUSIN}),
        ("children", {BABY}),
        ("ancestors", {MUM, DAD, GRAN}),
        ("sisters in law", set()),
    ],
)
def test_a_word_finds_its_people(text, people):
    assert people_called(Kinship(REMARRIED), ME, kin_term(text), WORDINGS) == people


def test_other_words_are_no_terms():
    assert [kin_term(text) for text in ("beach", "", "s")] == [None] * 3


def test_a_choice_outranks_a_role_which_outranks_the_face():
    assert wording_of(0.4) is Wording.NEUTRAL
    assert wording_of(1.0, Role.MOTHER) is Wording.FEMININE
    assert wording_of(1.0, Role.FATHER, Wording.NEUTRAL) is Wording.NEUTRAL


def test_roles_follow_the_household_in_view():
    family, men = Kinship(TIES), {DAD, UNCLE, ME}
    assert family.household(ME) == family.household(MUM) == ({MUM, DAD}, {ME, SISTER})
    roles = family.roles(family.household(ME), men)
    assert [roles[p] for p in (GRAN, DAD, ME, UNCLE, PAL)] == [
        "grandmother", "father", "child", "relative", "friend"
    ]  # fmt: skip
    roles = family.roles(family.household(COUSIN), men)
    assert [roles[p] for p in (GRAN, UNCLE, DAD, ME)] == ["grandmother", "father", "relative", "relative"]


def test_a_second_partner_cuts_nobody_off():
    family = Kinship(REMARRIED)
    roles = family.roles(family.household(DAD), {DAD})
    assert [roles[p] for p in (MUM, STEPMUM, ME, HALF, STEP)] == ["mother"] * 2 + ["child"] * 3


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.builds(Tie.between, st.sampled_from(TieKind), st.integers(1, 6), st.integers(1, 6)), min_size=8
    )
)
def test_ties_accepted_one_by_one_never_contradict(wanted):
    ties = set()
    for tie in wanted:
        if Kinship(ties).objection(tie) is None:
            ties.add(tie)
    assert first_objection(Kinship(), ties) is None
    assert all(person not in Kinship(ties).ancestors(person) for person in range(1, 7))
