"""The graph in the formats that other programs read."""

from typing import Any

import networkx as nx

from famgui.domain.roles import TieKind
from famgui.domain.social import Graph
from famgui.i18n import english


def _network(graph: Graph) -> nx.Graph:
    circle_of = {person: number for number, circle in enumerate(graph.circles) for person in circle.people}
    network = nx.Graph(basis=graph.basis.value)
    for id_, person in graph.people.items():
        if id_ not in graph.absent:
            role = person.role and person.role.value
            network.add_node(
                id_,
                name=person.name,
                label=str(english(person.label)),  # networkx refuses subclasses of str
                role=role,
                word=str(english(person.word_text)) or None,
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
