"""A person has one word at a time."""

from dataclasses import replace

from famgui.domain.person_words import with_words
from famgui.domain.roles import Role, Tie, Wording
from famgui.library.export.choosing import read_items
from tests.support.families import PARENT, couple, person, stated

GRAN, MUM, DAD, MIA, MAX, BABY, PAL, NANA = range(1, 9)
EVERYONE = (
    person(GRAN, Role.GRANDMOTHER),
    person(MUM, Role.MOTHER),
    person(DAD, Role.FATHER),
    person(MIA, Role.CHILD, wording=Wording.FEMININE),
    person(MAX, Role.CHILD, wording=Wording.MASCULINE),
    person(BABY, Role.RELATIVE),
    person(PAL, Role.FRIEND),
    person(NANA, Role.GRANDMOTHER),  # nobody knows whose mother
)
TIES = couple(MUM, DAD, MIA, MAX) | stated((PARENT, GRAN, MUM), (PARENT, MAX, BABY))


def words(me=None, ties=TIES):
    everyone = [replace(who, is_me=who.id == me) for who in EVERYONE]
    return " ".join(who.word_text for who in with_words(everyone, ties, MUM))


def test_words_are_the_childrens_until_the_owner_is_known():
    assert words() == "Grandmother Mother Father Daughter Son Grandchild Friend Grandmother"
    assert words(me=MUM) == "Mother Me Partner Daughter Son Grandchild Friend Relative"
    assert words(me=MIA) == "Grandmother Mother Father Me Brother Niece or nephew Friend Grandmother"


def test_exports_have_the_same_words_but_none_from_looks(library):
    ids = library.ids
    library.correct.tie(Tie(PARENT, ids["Gran"], ids["Mum"]))
    library.correct.me(ids["Mum"])
    with library.catalog.reading() as db:
        items = read_items(db, library.browse.timeline().ids)
    called = {tag.name: tag.called for item in items for tag in item.tags}
    assert (called["Gran"], called["Dad"], called["Tom"]) == (
        "Mother",
        "Children’s Father",
        "Child",
    )  # Dad may be an ex


def test_an_owner_outside_the_family_leaves_its_words_alone():
    assert words(me=PAL) == words().replace("Friend", "Me")


def test_a_word_that_rests_on_a_guessed_tie_is_a_guess():
    assert words(me=MUM, ties=TIES | dict.fromkeys(stated((PARENT, GRAN, MUM)), False)).startswith("Mother? ")
