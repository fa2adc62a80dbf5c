"""The graph and the tree in the formats that other programs read."""

from collections.abc import Iterator, Mapping
from typing import Any

import networkx as nx

from famgui.domain.people import Person
from famgui.domain.roles import IS_MALE, TieKind
from famgui.domain.social import Graph, Household, Tree
from famgui.i18n import _

GEDCOM_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
GEDCOM_NAME_LENGTH = 120


def _network(graph: Graph) -> nx.Graph:
    circle_of = {person: number for number, circle in enumerate(graph.circles) for person in circle.people}
    network = nx.Graph(basis=graph.basis.value)
    for id_, person in graph.people.items():
        if id_ not in graph.absent:
            role = person.role and person.role.value
            network.add_node(
                id_,
                name=person.name,
                label=person.label,
                role=role,
                photos=person.photos,
                circle=circle_of.get(id_),
            )
    network.add_weighted_edges_from(graph.lines)
    return network


def node_link(graph: Graph) -> dict[str, Any]:
    """Edges are what people share. Ties and statistics are attributes of the graph."""
    network = _network(graph)
    network.graph["statistics"] = {basis.value: row._asdict() for basis, row in graph.statistics.items()}
    network.graph["circles"] = [circle.title or None for circle in graph.circles]
    network.graph["ties"] = [
        tie._asdict() | {"confirmed": given} for tie, given in sorted(graph.ties.items())
    ]
    return nx.node_link_data(network, edges="edges")


def graphml(graph: Graph) -> str:
    """A tie is an attribute of its edge, which has weight 0 if the two share nothing."""
    network = _network(graph)
    for _person, attributes in network.nodes(data=True):
        for unknown in [key for key, value in attributes.items() if value is None]:
            del attributes[unknown]
    for (kind, first, second), given in sorted(graph.ties.items()):
        if first in network and second in network:
            network.add_edge(first, second)
            edge = network[first][second]
            edge.setdefault("weight", 0)
            edge["tie"] = f"{edge.get('tie', '')} {kind}".strip()
            edge["confirmed"] = edge.get("confirmed", True) and given
            if kind is TieKind.PARENT:
                edge["parent"] = first
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *nx.generate_graphml(network), ""])


def gedcom(tree: Tree) -> str:
    """GEDCOM 5.5.1. Nobody's sex is stated, and whatever is only a guess says so."""
    lines = ["0 HEAD", "1 SOUR FAMGUI", "1 SUBM @U1@", "1 GEDC", "2 VERS 5.5.1", "2 FORM LINEAGE-LINKED"]
    lines += ["1 CHAR UTF-8", "0 @U1@ SUBM", "1 NAME famgui"]
    homes = dict(enumerate(tree.households, 1))
    for person in sorted(tree.places):
        lines += _individual(tree.people[person])
        lines += [f"1 FAMC @F{number}@" for number, home in homes.items() if person in home.children]
        lines += [f"1 FAMS @F{number}@" for number, home in homes.items() if person in home.parents]
    for number, home in homes.items():
        lines += [f"0 @F{number}@ FAM", *_members(home, tree.people)]
        members = {*home.parents, *home.children}
        if not all(given for tie, given in tree.ties.items() if {tie.first, tie.second} <= members):
            lines.append("1 NOTE " + _("Partly guessed from photos, and not confirmed."))
    return "\r\n".join([*lines, "0 TRLR", ""])


def _individual(person: Person) -> Iterator[str]:
    yield f"0 @I{person.id}@ INDI"
    # Slashes would mark a surname, and a single @ a pointer.
    yield "1 NAME " + person.label[:GEDCOM_NAME_LENGTH].replace("/", "-").replace("@", "@@")
    if person.birth_given:
        year, *rest = map(int, person.birth_given.split("-"))
        parts = [*map(str, rest[1:]), *(GEDCOM_MONTHS[month - 1] for month in rest[:1]), str(year)]
        yield from ("1 BIRT", "2 DATE " + " ".join(parts))
    elif person.birth_year is not None:
        yield from ("1 BIRT", f"2 DATE EST {int(person.birth_year)}")


def _members(home: Household, people: Mapping[int, Person]) -> Iterator[str]:
    """The format has two places for parents, named HUSB and WIFE. Only a role says who takes which."""

    def leaning(parent: int) -> float:
        role = people[parent].role
        return float(IS_MALE[role]) if role in IS_MALE else 0.5

    parents = sorted(home.parents, key=leaning, reverse=True)
    places = ["WIFE"] if [leaning(parent) for parent in parents] == [0] else ["HUSB", "WIFE"]
    yield from (f"1 {place} @I{parent}@" for place, parent in zip(places, parents, strict=False))
    yield from (f"1 CHIL @I{child}@" for child in home.children)
