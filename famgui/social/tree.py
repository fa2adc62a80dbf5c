"""Ties as a family tree: households, generations, and a column for each person."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

import networkx as nx
import numpy as np

from famgui.domain.kinship import Kinship
from famgui.domain.people import Person
from famgui.domain.roles import GENERATION, Tie, TieKind
from famgui.domain.social import Household, Tree

SWEEPS = 12
COUSIN_GAP = 0.35  # columns between neighbours who are neither partners nor siblings

Unit = list[int]  # partners, who stand side by side


def family_tree(people: Mapping[int, Person], ties: Mapping[Tie, bool]) -> Tree:
    """Everyone who has a family tie or a role in the family."""
    kin = sorted(tie for tie in ties if tie.kind is not TieKind.FRIEND)
    households = _households(kin)
    generation = _generations(people, kin)
    rows: list[list[Unit]] = [[] for _row in range(max(generation.values(), default=-1) + 1)]
    for unit in _units(people, households, generation):
        rows[generation[unit[0]]].append(unit)
    columns = _columns(rows, households)
    places = {person: (columns[person], row) for person, row in generation.items()}
    return Tree({id_: people[id_] for id_ in places}, {tie: ties[tie] for tie in kin}, places, households)


def _households(ties: list[Tie]) -> tuple[Household, ...]:
    """A sibling whose parents are unknown joins the household of one whose parents are known."""
    family = Kinship(ties)
    children: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for child, parents in sorted(family.parents.items()):
        for couple in _couples(parents, family):
            children[couple].append(child)
    orphans = []
    for brood in nx.connected_components(nx.Graph([tie[1:] for tie in ties if tie.kind is TieKind.SIBLING])):
        unparented = sorted(child for child in brood if not family.parents[child])
        home = next((known for known in children.values() if brood.intersection(known)), None)
        if home is None:
            orphans.append(Household((), tuple(unparented)))
        else:
            home += unparented
    for tie in ties:
        if tie.kind is TieKind.PARTNER:
            children.setdefault(tie[1:], [])
    return (*(Household(parents, tuple(brood)) for parents, brood in children.items()), *orphans)


def _couples(parents: set[int], family: Kinship) -> list[tuple[int, ...]]:
    """More than two parents, as with step-parents, make several households."""
    if len(parents) <= 2:
        return [tuple(sorted(parents))]
    pairs = [(one, other) for one in sorted(parents) for other in sorted(family.partners[one] & parents)]
    couples: list[tuple[int, ...]] = [pair for pair in pairs if pair[0] < pair[1]]
    return couples + [(single,) for single in sorted(parents.difference(*couples))]


def _generations(people: Mapping[int, Person], ties: list[Tie]) -> dict[int, int]:
    """Ties give the rows within a branch, and roles line up branches that no tie joins."""
    by_role = {id_: GENERATION[person.role] for id_, person in people.items() if person.role in GENERATION}
    links = nx.empty_graph(by_role)
    links.add_edges_from((tie.first, tie.second, {"tie": tie}) for tie in ties)
    generation: dict[int, int] = {}
    for branch in nx.connected_components(links):
        root = min(branch, key=lambda person: (person not in by_role, person))
        generation[root] = by_role.get(root, 1)
        for known, new in nx.bfs_edges(links, root):
            tie = links[known][new]["tie"]
            step = 0 if tie.kind is not TieKind.PARENT else 1 if tie.first == known else -1
            generation[new] = generation[known] + step
    rows = sorted(set(generation.values()))
    return {person: rows.index(row) for person, row in generation.items()}


def _units(
    people: Mapping[int, Person], households: Iterable[Household], generation: Mapping[int, int]
) -> list[Unit]:
    """Eldest first. Someone with two partners stands between them."""
    couples = nx.empty_graph(sorted(generation))
    couples.add_edges_from(
        home.parents
        for home in households
        if len(home.parents) == 2 and len({generation[p] for p in home.parents}) == 1
    )
    units = [
        list(nx.dfs_preorder_nodes(couples, min(unit, key=lambda person: (couples.degree[person], person))))
        for unit in nx.connected_components(couples)
    ]
    return sorted(units, key=lambda unit: min(people[person].birth_year or np.inf for person in unit))


def _columns(rows: list[list[Unit]], households: Iterable[Household]) -> dict[int, float]:
    """Sweeps down and up, each time moving a row's people towards their kin in the row before."""
    above: dict[int, list[int]] = defaultdict(list)
    below: dict[int, list[int]] = defaultdict(list)
    brood: dict[int, list[int]] = defaultdict(list)
    for parents, children in households:
        for child in children:
            above[child] += parents
            brood[child] += children
        for parent in parents:
            below[parent] += children
    columns: dict[int, float] = {}
    for row in rows:
        columns |= _pack(row, [0.0] * len(row), brood)
    for _sweep in range(SWEEPS):
        for kin, ordered in ((below, rows[::-1]), (above, rows)):
            for row in ordered:
                pulls = {
                    person: fmean(columns[other] for other in others)
                    for unit in row
                    for person in unit
                    if (others := kin[person] or ([] if kin is below else brood[person]))
                }
                columns |= _follow(row, pulls, columns, brood, reorder=kin is above or row is rows[0])
    return columns


def _follow(
    row: list[Unit],
    pulls: Mapping[int, float],
    columns: Mapping[int, float],
    brood: Mapping[int, list[int]],
    reorder: bool,
) -> dict[int, float]:
    def wish(unit: Unit) -> float:
        """Where its middle should be, for those who are pulled to stand right in line with their kin."""
        middle = (len(unit) - 1) / 2
        wishes = [pulls[person] + middle - place for place, person in enumerate(unit) if person in pulls]
        return fmean(wishes or [columns[person] for person in unit])

    if reorder:
        row.sort(key=wish)
        for unit in row:
            if pulls.get(unit[0], -np.inf) > pulls.get(unit[-1], np.inf):
                unit.reverse()
    return _pack(row, [wish(unit) for unit in row], brood)


def _pack(row: list[Unit], wishes: list[float], brood: Mapping[int, list[int]]) -> dict[int, float]:
    """As near to the wishes as order and room allow: neighbours that collide move together."""
    offsets, edge = [], 0.0
    for previous, unit in zip([[], *row], row, strict=False):
        siblings = len(previous) == len(unit) == 1 and previous[0] in brood[unit[0]]
        offsets.append(edge := edge + (0 if siblings else COUSIN_GAP))
        edge += len(unit)
    blocks: list[list[float]] = []
    for unit, wish, offset in zip(row, wishes, offsets, strict=True):
        blocks.append([wish - (len(unit) - 1) / 2 - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    shifts = [fmean(block) for block in blocks for _unit in block]
    return {
        person: shift + offset + place
        for unit, shift, offset in zip(row, shifts, offsets, strict=True)
        for place, person in enumerate(unit)
    }
