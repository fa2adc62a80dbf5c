"""What the graph shows, and what lies under a point.

Points are complex numbers, in widths of an ordinary portrait, with y growing downwards.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from famgui.domain.people import Person
from famgui.domain.roles import Tie
from famgui.domain.social import Circle, Graph, Point, portrait_width, ties_among
from famgui.ui.graph.curves import Curve, curve_between
from famgui.ui.widgets.canvas import nearest_towards

OWN_LINES = 20  # of a chosen person, shown whatever the threshold
MOST_CURVES = 400  # more take too long to find, and the weaker lines are too faint to mislead
CIRCLE_MARGIN = 0.42  # of the shape behind a circle, beyond its portraits
_COMPASS = np.exp(2j * np.pi * np.arange(48) / 48)


@dataclass
class GraphNode:
    person: Person
    point: complex
    width: float
    absent: bool = False  # from the chosen years


class Link(NamedTuple):
    people: tuple[int, ...]  # the two that a click chooses
    weight: int = 0  # what they share; 0 for a line that is only a tie


@dataclass
class Scene:
    nodes: dict[int, GraphNode] = field(default_factory=dict)  # those whose names matter most come first
    links: list[Link] = field(default_factory=list)  # strongest first
    circles: tuple[Circle, ...] = ()
    weaker: list[Link] = field(default_factory=list)  # below the threshold
    _curves: dict[tuple[int, ...], Curve] = field(default_factory=dict, compare=False)

    def links_for(self, chosen: tuple[int, ...]) -> list[Link]:
        """A chosen person shows their own strongest lines too, and a chosen pair theirs."""
        if not chosen:
            return self.links
        wanted = set(chosen)
        room = max(0, OWN_LINES - sum(wanted.issubset(link.people) for link in self.links))
        return [*self.links, *islice((link for link in self.weaker if wanted.issubset(link.people)), room)]

    def move(self, person: int, point: complex) -> None:
        self.nodes[person].point = point
        self._curves = {pair: curve for pair, curve in self._curves.items() if person not in pair}

    def settle(self) -> None:
        """After a move, the lines of the others find their way round that portrait too."""
        self._curves = {}

    def curves(self, chosen: tuple[int, ...]) -> dict[Link, Curve]:
        """The lines to draw, the strongest first."""
        links = self.links_for(chosen)
        centres = np.array([node.point for node in self.nodes.values()])
        radii = np.array([node.width / 2 for node in self.nodes.values()])
        found = {}
        for rank, link in enumerate(links):
            if (curve := self._curves.get(link.people)) is None:
                start, end = (self.nodes[person].point for person in link.people)
                if rank < MOST_CURVES or (chosen and set(chosen).issubset(link.people)):
                    curve = self._curves[link.people] = curve_between(start, end, centres, radii)
                else:
                    curve = Curve(start, end)
            found[link] = curve
        return found

    def outline(self, people: Iterable[int]) -> np.ndarray:
        """(48,) points of the convex hull behind those people: the outermost in each direction."""
        nodes = [self.nodes[person] for person in people]
        points = np.array([node.point for node in nodes])
        rims = points[:, None] + np.outer([node.width / 2 + CIRCLE_MARGIN for node in nodes], _COMPASS)
        return rims[(rims / _COMPASS).real.argmax(axis=0), np.arange(len(_COMPASS))]

    def outsiders(self, circle: Circle, outline: np.ndarray) -> list[GraphNode]:
        """Those who stand on its shape without being in it, as after a drag."""
        others = [self.nodes[person] for person in self.nodes.keys() - circle.people]
        beyond = _beyond(np.array([node.point for node in others], complex), outline)
        return [node for node, by in zip(others, beyond.tolist(), strict=True) if by < node.width / 2]

    def circle_at(self, point: complex, other_than: int | None = None) -> Circle | None:
        """Without the circles of that person."""
        others = (circle for circle in self.circles if other_than not in circle.people)
        return next(
            (each for each in others if _beyond(np.array([point]), self.outline(each.people)) < 0), None
        )

    def corners(self, people: Iterable[int]) -> tuple[complex, complex]:
        nodes = [self.nodes[person] for person in people if person in self.nodes]
        margin = CIRCLE_MARGIN if self.circles else 0
        edges = [
            node.point + side * (node.width / 2 + margin) for node in nodes for side in (-1 - 1j, 1 + 1j)
        ]
        xs, ys = [edge.real for edge in edges] or [0, 1], [edge.imag for edge in edges] or [0, 1]
        return complex(min(xs), min(ys)), complex(max(xs), max(ys))

    def person_at(self, point: complex, extra_width: float, other_than: int | None = None) -> int | None:
        under = (
            id_
            for id_, node in self.nodes.items()
            if abs(node.point - point) <= (node.width + extra_width) / 2
        )
        return next((person for person in under if person != other_than), None)

    def link_at(self, point: complex, reach: float, chosen: tuple[int, ...]) -> Link | None:
        nearest = None
        for link, curve in self.curves(chosen).items():
            if (distance := curve.distance(point)) < reach:
                nearest, reach = link, distance
        return nearest

    def neighbour(self, person: int, direction: complex) -> int:
        offsets = {id_: node.point - self.nodes[person].point for id_, node in self.nodes.items()}
        return nearest_towards(offsets, direction) or person


def _beyond(points: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """How far each of the (points,) lies outside the outline; negative inside it."""
    return ((points[:, None] - outline) / _COMPASS).real.max(axis=1)


def brought_up_to_date(graph: Graph, people: Mapping[int, Person], ties: Mapping[Tie, bool]) -> Graph:
    """With those people and ties in place of its own. Whoever is not among them takes their lines along."""
    kept = {id_: people[id_] for id_ in graph.people if id_ in people}
    graph = replace(graph, ties=ties_among(ties, kept))
    if len(kept) < len(graph.people):
        circles = (
            each._replace(people=tuple(filter(kept.__contains__, each.people))) for each in graph.circles
        )
        graph = replace(
            graph,
            lines=tuple(line for line in graph.lines if line.first in kept and line.second in kept),
            circles=tuple(circle for circle in circles if circle.people),
        )
    return replace(graph, people=kept)


def graph_scene(graph: Graph, points: Mapping[int, Point], least: int) -> Scene:
    """Lines of at least that weight, and a thin one for each tie of the user's that has no other."""
    nodes = {
        id_: GraphNode(person, complex(*points[id_]), portrait_width(person), id_ in graph.absent)
        for id_, person in graph.people.items()
    }
    strong = [Link(line[:2], line.weight) for line in graph.lines if line.weight >= least]
    weaker = [Link(line[:2], line.weight) for line in graph.lines[len(strong) :]]
    stated = {tuple(sorted(tie[1:])) for tie, given in graph.ties.items() if given}
    strong += map(Link, sorted(stated.difference(link.people for link in strong)))
    # One circle round everyone says nothing.
    has_outsiders = all(len(circle.people) < len(nodes) for circle in graph.circles)
    return Scene(nodes, strong, graph.circles if has_outsiders else (), weaker=weaker)


def changed_circle(before: Sequence[Sequence[int]], now: Iterable[Circle]) -> set[int]:
    """Those who left most of their circle behind, or joined one, and so need a new place."""
    circle_of = {person: circle.people for circle in now for person in circle.people}
    went_to = [[circle_of.get(person) for person in circle] for circle in before]
    successors = [Counter(filter(None, each)).most_common(1) for each in went_to]
    stayed = {
        person
        for circle, successor in zip(before, successors, strict=True)
        for person in circle
        if successor and successor[0][0] == circle_of.get(person)
    }
    return set(circle_of).union(*before) - stayed
