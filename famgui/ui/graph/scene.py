"""What the graph or the tree shows, and what lies under a point.

Points are complex numbers, in widths of an ordinary portrait, with y growing downwards.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from famgui.domain.people import Person
from famgui.domain.roles import Tie, TieKind
from famgui.domain.social import Circle, Graph, Household, Point, Tree, portrait_width

OWN_LINES = 20  # of a chosen person, shown whatever the threshold
CIRCLE_MARGIN = 0.42  # of the shape behind a circle, beyond its portraits
COLUMN, ROW = 1.9, 2.35  # of the tree
BAR_ABOVE, BAR_STEP = 0.72, 0.11  # where the bars that join siblings run, above their middles


@dataclass
class GraphNode:
    person: Person
    place: complex
    width: float
    absent: bool = False  # from the chosen years


class Link(NamedTuple):
    people: tuple[int, ...]  # the two that a click chooses
    weight: int = 0  # what they share; 0 for a line that is only a tie
    guessed: bool = False
    route: tuple[complex, ...] = ()  # straight from one to the other where empty


@dataclass
class Scene:
    nodes: dict[int, GraphNode] = field(default_factory=dict)  # those whose names matter most come first
    links: list[Link] = field(default_factory=list)  # strongest first
    circles: tuple[Circle, ...] = ()
    is_tree: bool = False
    weaker: list[Link] = field(default_factory=list)  # below the threshold

    def links_for(self, chosen: tuple[int, ...]) -> list[Link]:
        """A chosen person shows their own strongest lines too, and a chosen pair theirs."""
        if not chosen:
            return self.links
        wanted = set(chosen)
        room = max(0, OWN_LINES - sum(wanted.issubset(link.people) for link in self.links))
        return [*self.links, *islice((link for link in self.weaker if wanted.issubset(link.people)), room)]

    def route(self, link: Link) -> tuple[complex, ...]:
        return link.route or tuple(self.nodes[person].place for person in link.people)

    def corners(self, people: Iterable[int]) -> tuple[complex, complex]:
        nodes = [self.nodes[person] for person in people if person in self.nodes]
        margin = CIRCLE_MARGIN if self.circles else 0
        edges = [
            node.place + side * (node.width / 2 + margin) for node in nodes for side in (-1 - 1j, 1 + 1j)
        ]
        xs, ys = [edge.real for edge in edges] or [0, 1], [edge.imag for edge in edges] or [0, 1]
        return complex(min(xs), min(ys)), complex(max(xs), max(ys))

    def person_at(self, point: complex, swell: float, other_than: int | None = None) -> int | None:
        under = (
            id_ for id_, node in self.nodes.items() if abs(node.place - point) <= (node.width + swell) / 2
        )
        return next((person for person in under if person != other_than), None)

    def link_at(self, point: complex, reach: float, chosen: tuple[int, ...]) -> Link | None:
        nearest = None
        for link in self.links_for(chosen):
            for start, end in pairwise(self.route(link)):
                along = min(max(((point - start) / (end - start or 1)).real, 0), 1)
                if (distance := abs(start + along * (end - start) - point)) < reach:
                    nearest, reach = link, distance
        return nearest

    def neighbour(self, person: int, direction: complex) -> int:
        """The nearest person that way, where straight ahead counts as nearer than off to a side."""
        offsets = {
            id_: (node.place - self.nodes[person].place) / direction for id_, node in self.nodes.items()
        }
        ahead = {id_: way.real + 2 * abs(way.imag) for id_, way in offsets.items() if way.real > 0.1}
        return min(ahead, key=ahead.__getitem__, default=person)


def graph_scene(graph: Graph, places: Mapping[int, Point], least: int) -> Scene:
    """Lines of at least that weight, and a dotted one for each tie of the user's that has no other."""
    nodes = {
        id_: GraphNode(person, complex(*places[id_]), portrait_width(person), id_ in graph.absent)
        for id_, person in graph.people.items()
    }
    strong = [Link(line[:2], line.weight) for line in graph.lines if line.weight >= least]
    weaker = [Link(line[:2], line.weight) for line in graph.lines[len(strong) :]]
    stated = {tuple(sorted(tie[1:])) for tie, given in graph.ties.items() if given}
    strong += map(Link, sorted(stated.difference(link.people for link in strong)))
    return Scene(nodes, strong, graph.circles if len(graph.circles) > 1 else (), weaker=weaker)


def tree_scene(tree: Tree) -> Scene:
    nodes = {
        id_: GraphNode(tree.people[id_], complex(column * COLUMN, row * ROW), 1.0)
        for id_, (column, row) in tree.places.items()
    }
    scene = Scene(nodes, is_tree=True)
    bars: list[tuple[float, float, float]] = []
    for home in tree.households:
        scene.links += _household_links(home, nodes, tree.ties, bars)
    return scene


def _household_links(
    home: Household,
    nodes: Mapping[int, GraphNode],
    ties: Mapping[Tie, bool],
    bars: list[tuple[float, float, float]],
) -> Iterator[Link]:
    """`bars` collects (left, right, height), so that two households' bars never run into each other."""
    parents = [nodes[parent].place for parent in home.parents]
    if len(parents) == 2:
        yield Link(
            home.parents, guessed=not ties.get(Tie.between(TieKind.PARTNER, *home.parents)), route=(*parents,)
        )
    if not home.children:
        return
    children = [nodes[child].place for child in home.children]
    source = sum(parents or children) / len(parents or children)
    left, right = (extreme(point.real for point in (source, *children)) for extreme in (min, max))
    height = min(child.imag for child in children) - BAR_ABOVE
    while any(
        start <= right and left <= end and abs(level - height) < BAR_STEP / 2 for start, end, level in bars
    ):
        height -= BAR_STEP
    bars.append((left, right, height))
    for child, place in zip(home.children, children, strict=True):
        kin = [
            tie
            for tie in ties
            if tie.kind is TieKind.PARENT and tie.second == child and tie.first in home.parents
        ]
        kin = kin or [tie for tie in ties if tie.kind is TieKind.SIBLING and child in tie[1:]]
        least_sure = min(sorted(kin), key=ties.__getitem__)
        bar = complex(source.real, height), complex(place.real, height), place
        yield Link(least_sure[1:], guessed=not ties[least_sure], route=(source, *bar) if parents else bar)
