from itertools import combinations
from math import dist

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import Delaunay

from famgui.domain.social import Basis, StatedCircles
from famgui.social import circles, networks
from famgui.social.layout import arrange
from famgui.social.presence import Presence
from tests.support.families import person

SMALL = Presence.of([[1, 2], [1, 2, 2], [3], [2, 4], [5]], [7, 7, 7, 8, 9], [2001, 2001, 2001, 2005, None])


def crowds(count, size):
    """Groups who are photographed among themselves, and with person 0, who goes everywhere."""
    random = np.random.default_rng(0)
    groups = random.integers(count, size=40 * count)
    casts = [[0, *(1 + group * size + random.choice(size, 3, replace=False))] for group in groups]
    return Presence.of(casts, groups, [2000] * len(casts))


def test_lines_count_shared_photos_or_events():
    assert networks.lines(SMALL, Basis.PHOTOS, range(9)) == ((1, 2, 2), (2, 4, 1))
    assert networks.lines(SMALL, Basis.EVENTS, [1, 2, 3]) == ((1, 2, 1), (1, 3, 1), (2, 3, 1))
    assert networks.lines(SMALL.during((2004, 2005)), Basis.PHOTOS, range(9)) == ((2, 4, 1),)


@pytest.mark.parametrize("basis", Basis)
def test_statistics_agree_with_networkx(basis):
    graph = nx.Graph()
    graph.add_weighted_edges_from(networks.lines(SMALL, basis, range(9)))
    nodes, edges = len(graph), graph.size()
    expected = nodes, edges, nx.density(graph), 2 * edges / nodes, graph.size("weight") / edges
    assert networks.statistics(SMALL, basis) == pytest.approx(expected)


def test_circles_are_found_though_a_parent_is_in_every_photo():
    found = networks.circles(networks.closeness(crowds(3, 5), range(16)), family=[0])
    assert found == ((0,), (1, 2, 3, 4, 5), (6, 7, 8, 9, 10), (11, 12, 13, 14, 15))


@pytest.mark.parametrize(("count", "size"), [(1, 3), (5, 8), (2, 40)])
def test_the_layout_repeats_and_no_portraits_touch(count, size):
    widths = {person: 1.0 if person else 1.6 for person in range(count * size + 3)}
    close = networks.closeness(crowds(count, size), widths)
    close.add_nodes_from(widths)
    found = networks.circles(close, [0])
    places = arrange(close, found, widths, {})
    assert places == arrange(close, found, widths, {})
    assert all(
        dist(places[a], places[b]) > (widths[a] + widths[b]) / 2 + 0.4 for a, b in combinations(widths, 2)
    )


def test_no_two_circles_have_one_title_and_newcomers_join_a_named_one():
    people = {id_: person(id_, name="Ann" if id_ == 4 else None) for id_ in range(1, 11)}
    stated = StatedCircles({1: "Choir"}, {7: 1, 8: 1, 1: 1}, frozenset({1}))
    found = circles.corrected([(1, 2, 3), (4, 5), (6, 10), (7, 8, 9)], (), stated, list(people))
    titled = circles.titled(found, stated, people, lambda _people: "Box")
    assert [(each.title, each.people) for each in titled] == [
        ("Choir", (1, 7, 8, 9)), ("Box", (2, 3)), ("Box with Ann", (4, 5)), ("", (6, 10))
    ]  # fmt: skip


@pytest.mark.parametrize("strangers", [1, 12])
def test_no_stranger_is_placed_inside_the_familys_circle(strangers):
    widths = {person: 1.6 if person < 6 else 1.0 for person in range(6 + strangers)}
    close = networks.closeness(crowds(1, 5), widths)
    close.add_nodes_from(widths)
    places = arrange(close, [range(6)], widths, {})
    del places[6]
    places = arrange(close, [range(6)], widths, places)
    family = Delaunay([places[member] for member in range(6)])
    assert (family.find_simplex([places[each] for each in widths if each >= 6]) < 0).all()


def test_a_newcomer_moves_nobody():
    widths = dict.fromkeys(range(16), 1.0)
    close = networks.closeness(crowds(3, 5), widths)
    before = arrange(close, networks.circles(close, [0]), widths, {})
    del before[7]
    after = arrange(close, [], widths, before)
    assert all(dist(after[7], place) > 1 and after[person] == place for person, place in before.items())
