from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from famgui.domain.people import Person
from famgui.domain.roles import Role, Tie, TieKind
from famgui.social.formats import gedcom
from famgui.social.tree import family_tree

PARENT, PARTNER, SIBLING = TieKind.PARENT, TieKind.PARTNER, TieKind.SIBLING


def person(id_, role=None, name=None, born=None, given=None):
    return Person(id_, name, role, True, 1.0, "", born, given, None, 1)


def ties(*rows):
    return {Tie.between(*row): True for row in rows}


def test_parents_stand_over_their_children_eldest_first():
    people = {1: person(1), 2: person(2), 3: person(3, born=2015), 4: person(4, born=2011), 5: person(5)}
    tree = family_tree(people, ties((PARTNER, 1, 2), *((PARENT, p, c) for p in (1, 2) for c in (3, 4))))
    (x1, row1), (x2, row2), (x3, row3), (x4, row4) = (tree.places[id_] for id_ in (1, 2, 3, 4))
    assert (row1, row2, row3, row4) == (0, 0, 1, 1)
    assert x4 < x3
    assert abs(x1 + x2 - x3 - x4) < 0.01
    assert 5 not in tree.places


def test_each_pair_of_grandparents_stands_on_its_own_childs_side():
    family = ties((PARTNER, 1, 2), (PARTNER, 3, 4), (PARTNER, 5, 6), (SIBLING, 5, 7), (SIBLING, 6, 8))
    family |= ties((PARENT, 1, 6), (PARENT, 2, 6), (PARENT, 3, 5), (PARENT, 4, 5))
    places = family_tree({id_: person(id_) for id_ in range(1, 9)}, family).places
    assert sorted((5, 6, 7, 8), key=places.get) in ([7, 5, 6, 8], [8, 6, 5, 7])
    assert (places[1] < places[3]) == (places[6] < places[5])


def test_a_lone_grandparent_stands_right_over_their_own_child():
    family = ties((PARENT, 1, 2), (PARTNER, 2, 3))
    places = family_tree({id_: person(id_) for id_ in (1, 2, 3)}, family).places
    assert abs(places[1][0] - places[2][0]) < 0.01


def test_roles_place_people_who_have_no_ties():
    tree = family_tree({1: person(1, Role.CHILD), 2: person(2, Role.GRANDMOTHER)}, {})
    assert [tree.places[id_][1] for id_ in (2, 1)] == [0, 1]


def test_gedcom_links_both_ways_and_marks_guesses():
    people = {
        1: person(1, Role.MOTHER, "Ann / @home", born=1980.4),
        2: person(2, Role.FATHER),
        3: person(3, Role.CHILD, "Zoë", given="2015-03-07"),
    }
    family = ties((PARTNER, 1, 2), (PARENT, 1, 3)) | {Tie(PARENT, 2, 3): False}
    text = gedcom(family_tree(people, family)).replace("\r\n", "|")
    assert "0 @I1@ INDI|1 NAME Ann - @@home|1 BIRT|2 DATE EST 1980|1 FAMS @F1@" in text
    assert "1 NAME Zoë|1 BIRT|2 DATE 7 MAR 2015|1 FAMC @F1@" in text
    assert "0 @F1@ FAM|1 HUSB @I2@|1 WIFE @I1@|1 CHIL @I3@|1 NOTE Partly guessed" in text
    assert "SEX" not in text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(TieKind), st.integers(1, 9), st.integers(1, 9)), max_size=14))
def test_any_ties_give_everyone_a_place_of_their_own(rows):
    family = ties(*(row for row in rows if row[1] != row[2]))
    tree = family_tree({id_: person(id_) for id_ in range(1, 10)}, family)
    assert set(tree.places) == {id_ for tie in family if tie.kind != TieKind.FRIEND for id_ in tie[1:]}
    assert all(a[1] != b[1] or abs(a[0] - b[0]) > 0.999 for a, b in combinations(tree.places.values(), 2))
