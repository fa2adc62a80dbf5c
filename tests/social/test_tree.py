from collections import Counter
from itertools import combinations, compress, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from famgui.domain.roles import Role, Tie, TieKind
from famgui.domain.tree import CARD_HEIGHT, CARD_WIDTH
from famgui.genealogy.tree import family_tree
from tests.support.families import FORMER, PARENT, SIBLING, clan, couple, person, stated


def tree_of(ties, centre=None):
    return family_tree({id_: person(id_) for tie in ties for id_ in tie[1:]}, ties, centre)


def positions(tree):
    assert len(tree.nodes) == len(tree.people), "someone has two cards"
    return {node.person: (node.x, node.y) for node in tree.nodes}


def touching(boxes, others):
    """(boxes, others), from arrays of two corners each."""
    (low, high), (other_low, other_high) = (np.sort(each, axis=1).swapaxes(0, 1) for each in (boxes, others))
    return ((low[:, None] <= other_high + 1e-6) & (other_low <= high[:, None] + 1e-6)).all(axis=2)


def parents_as_seen(tree):
    """Follows the ink, as a reader would: lines that touch outside a card are one line."""
    half = np.array([[-CARD_WIDTH, -CARD_HEIGHT], [CARD_WIDTH, CARD_HEIGHT]]) / 2
    cards = np.array([node[1:] for node in tree.nodes]).reshape(-1, 1, 2) + half
    strokes = np.array([stroke for line in tree.lines for stroke in pairwise(line.points)]).reshape(-1, 2, 2)
    at_card = touching(strokes, cards)
    count, ink = connected_components(touching(strokes, strokes) & ~(at_card @ at_card.T))
    seen = set()
    for joined in range(count):
        reached = list(compress(tree.nodes, at_card[ink == joined].any(axis=0)))
        seen |= {Tie(PARENT, a.person, b.person) for a in reached for b in reached if a.y < b.y}
    return seen


def assert_sound(tree):
    assert {node.person for node in tree.nodes} == set(tree.people)
    assert all(a.y != b.y or abs(a.x - b.x) > 0.999 for a, b in combinations(tree.nodes, 2))
    assert parents_as_seen(tree) == {tie for tie in tree.ties if tie.kind is PARENT}


def test_parents_stand_over_their_children_eldest_first():
    people = {1: person(1), 2: person(2), 3: person(3, born=2015), 4: person(4, born=2011), 5: person(5)}
    at = positions(family_tree(people, couple(1, 2, 3, 4)))
    assert [at[id_][1] for id_ in (1, 2, 3, 4)] == [0, 0, 1, 1]
    assert at[4] < at[3]
    assert at[1][0] + at[2][0] == pytest.approx(at[3][0] + at[4][0])
    assert 5 not in at


def test_both_sides_with_aunts_cousins_and_a_remarriage_need_no_second_card():
    ties = couple(1, 2, 3, 4) | couple(5, 6, 1, 7) | couple(8, 9, 2, 10) | couple(7, 11, 12)
    ties |= couple(10, 13, 14, 15) | couple(1, 16, 17, kind=FORMER) | couple(18, 19, 6) | couple(20, 21, 8)
    tree = tree_of(ties, centre=1)
    at = positions(tree)
    assert (at[5] < at[8]) == (at[1] < at[2])
    assert at[12][1] == at[3][1] == at[17][1]
    assert_sound(tree)


def test_a_sibling_is_not_drawn_as_a_child_of_the_others_parents():
    tree = tree_of(couple(1, 2, 3) | stated((SIBLING, 3, 4)))
    assert positions(tree)[3][1] == positions(tree)[4][1]
    assert_sound(tree)


def test_a_third_partner_gets_a_branch_of_their_own():
    tree = tree_of(couple(1, 2, 3) | couple(1, 4, 5, kind=FORMER) | couple(1, 6, 7, kind=FORMER))
    assert Counter(node.person for node in tree.nodes).most_common(2)[0] == (1, 2)
    assert_sound(tree)


def test_roles_give_rows_to_people_who_have_no_ties():
    at = positions(family_tree({1: person(1, Role.CHILD), 2: person(2, Role.GRANDMOTHER)}, {}))
    assert at[2][1] < at[1][1]


def test_a_line_is_a_guess_while_either_parent_is():
    tree = tree_of(couple(1, 2, 3, 4) | {Tie(PARENT, 2, 4): False})
    assert [line.ties[0].second for line in tree.lines if line.guessed] == [4]


def test_a_line_of_a_thousand_generations_is_drawn():
    ties = stated(*((PARENT, id_, id_ + 1) for id_ in range(1, 1000)))
    assert len({node.person for node in tree_of(ties, centre=500).nodes}) == 1000


@pytest.mark.parametrize("seed", range(12))
def test_lines_show_each_parent_and_no_false_one(seed):
    assert_sound(family_tree(*clan(60, seed), centre=1 + seed))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(TieKind), st.integers(1, 9), st.integers(1, 9)), max_size=16))
def test_even_impossible_ties_are_drawn_as_they_are(rows):
    assert_sound(tree_of(stated(*(row for row in rows if row[1] != row[2]))))
