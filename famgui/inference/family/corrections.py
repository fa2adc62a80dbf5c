"""Writes the user's ties and roles into the score tables, touching only the pairs that they speak of."""

import numpy as np

from famgui.domain.roles import GENERATION, Role, TieKind
from famgui.inference.family.members import Members
from famgui.inference.family.scores import FORBIDDEN, Tables

# Log-odds, by judgement. What is stated outweighs any evidence, and what is implied outweighs ordinary doubt.
STATED, IMPLIED = 40.0, 8.0
PARENT_GAPS = (14, 48)  # years


def with_corrections(tables: Tables, members: Members) -> Tables:
    tables = {name: table.copy() for name, table in tables.items()}
    _generations(tables, members)
    _roles(tables, members)
    _ties(tables, members)
    return tables


def _generations(tables: Tables, members: Members) -> None:
    """People whom stated ties already join can be tied further only within those generations."""
    left = {person for tie in members.stated.ties for person in tie[1:]} & set(members.ids)
    while left:
        found = members.stated.generations(min(left))
        left -= set(found)
        generation = np.array([found.get(person, np.nan) for person in members.ids])
        steps = generation - generation[:, None]
        for name, wanted in (("parent", 1), ("siblings", 0), ("partners", 0)):
            tables[name][np.isfinite(steps) & (steps != wanted)] = FORBIDDEN


def _roles(tables: Tables, members: Members) -> None:
    given = members.people.constraints.roles
    generation = np.array([GENERATION.get(given.get(person) or Role.FRIEND, -1) for person in members.ids])
    elders, heads, children = (generation == step for step in range(3))
    outside = np.array([person in given and given[person] in (None, Role.FRIEND) for person in members.ids])
    parent = tables["parent"]
    parent[outside] = parent[:, outside] = FORBIDDEN
    tables["siblings"][outside] = tables["siblings"][:, outside] = FORBIDDEN
    parent[np.outer(generation >= 0, generation >= 0) & (generation - generation[:, None] != 1)] = FORBIDDEN
    parent[np.outer(heads, children)] = STATED
    tables["siblings"][np.outer(children, children)] += IMPLIED
    tables["grandparent"][np.outer(elders, children)] += IMPLIED
    tables["has parents"][:, children] += IMPLIED
    # A father or a mother is the parent of the children whom the library is about, not of just anyone.
    gaps, presence = members.line.gaps, members.presence
    could_be = (members.photos_together > 0) & (gaps > PARENT_GAPS[0]) & (gaps < PARENT_GAPS[1])
    parent += IMPLIED * heads[:, None] * could_be * (presence / presence.max()) ** 2
    parent[np.outer(elders, heads)] += IMPLIED / 2
    # A given parent or grandparent must have a child, so their likeliest one gets a bonus. A bonus for any
    # child would go to the eldest candidate, whom the search comes to first.
    fit = np.where(np.triu(np.ones(parent.shape, bool), 1), parent, FORBIDDEN)
    parent[heads, fit[heads].sum(0).argmax()] += 2 * IMPLIED
    parent[elders, fit[elders].argmax(1)] += IMPLIED


def _ties(tables: Tables, members: Members) -> None:
    stated, index = members.stated, members.index
    for child, person in enumerate(members.ids):
        if len(stated.parents[person]) > 1:
            tables["parent"][:, child] = tables["has unseen parents"][:, child] = FORBIDDEN
    # A denied parent may still head the household as a step-parent. The tie itself is never shown.
    for kind, first, second in members.people.constraints.not_ties:
        if first in index and second in index and kind in (TieKind.PARENT, TieKind.SIBLING):
            tables["parent" if kind is TieKind.PARENT else "siblings"][index[first], index[second]] -= (
                IMPLIED / 2
            )
    for kind, first, second in stated.ties:
        if first not in index or second not in index:
            continue
        both_ways = [index[first], index[second]], [index[second], index[first]]
        tables["parent"][both_ways] = tables["siblings"][both_ways] = FORBIDDEN
        if kind is TieKind.SIBLING:
            tables["siblings"][both_ways], tables["has unseen parents"][both_ways] = STATED, 0
        if kind in (TieKind.PARTNER, TieKind.FORMER_PARTNER):
            tables["partners"][both_ways] = np.maximum(tables["partners"][both_ways], IMPLIED / 4)
        else:
            tables["partners"][both_ways] = FORBIDDEN
    for kind, first, second in stated.ties:
        if kind is TieKind.PARENT and first in index and second in index:
            tables["parent"][index[first], index[second]] = STATED
