from itertools import combinations
from math import dist

import networkx as nx
import numpy as np
import pytest

from famgui.domain.social import Basis
from famgui.social import networks
from famgui.social.layout import arrange
from famgui.social.presence import Presence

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
    circles = networks.circles(close, [0])
    places = arrange(close, circles, widths, {})
    assert places == arrange(close, circles, widths, {})
    assert all(
        dist(places[a], places[b]) > (widths[a] + widths[b]) / 2 + 0.4 for a, b in combinations(widths, 2)
    )


def test_a_newcomer_moves_nobody():
    widths = dict.fromkeys(range(16), 1.0)
    close = networks.closeness(crowds(3, 5), widths)
    before = arrange(close, networks.circles(close, [0]), widths, {})
    del before[7]
    after = arrange(close, [], widths, before)
    assert all(dist(after[7], place) > 1 and after[person] == place for person, place in before.items())
