"""Confines the search for trees to those that hold the skeleton."""

from collections.abc import Iterable

import numpy as np

from famgui.domain.roles import Tie, TieKind
from famgui.inference.family.members import Members
from famgui.inference.family.scores import FORBIDDEN, Tables

FIXED = 40.0  # log-odds beside which a tree without that tie is negligible
# A denied parent may still head the household as a step-parent. The tie itself is never shown.
DENIED = -4.0
_TABLES = {TieKind.PARENT: "parent", TieKind.SIBLING: "siblings"}


def with_facts(tables: Tables, members: Members, required: Iterable[Tie]) -> Tables:
    """`required` are guesses without which a stated role could not hold."""
    constraints, ids, index = members.people.constraints, members.ids, members.index
    skeleton, tables = constraints.skeleton(), {name: table.copy() for name, table in tables.items()}
    # (members, members): how many generations the column is below the row, where that is known.
    steps = np.array(
        [[known.get(b, np.nan) - known[a] for b in ids] for a in ids for known in [skeleton.generations(a)]]
    )
    outside = np.isin(ids, list(skeleton.not_family))
    for name, wanted in (("parent", 1), ("siblings", 0), ("partners", 0)):
        tables[name][np.isfinite(steps) & (steps != wanted) | outside | outside[:, None]] = FORBIDDEN
    has_parents = np.array([len(members.stated.parents[person]) > 1 for person in ids])
    tables["parent"][:, has_parents] = tables["has unseen parents"][:, has_parents] = FORBIDDEN

    for kind, first, second in constraints.not_ties:
        if kind in _TABLES and first in index and second in index:
            tables[_TABLES[kind]][index[first], index[second]] += DENIED
    for kind, first, second in sorted(
        {*members.stated.ties, *required}, key=lambda t: t.kind is TieKind.PARENT
    ):
        if first not in index or second not in index:
            continue
        both_ways = [index[first], index[second]], [index[second], index[first]]
        are_partners = kind in (TieKind.PARTNER, TieKind.FORMER_PARTNER)
        tables["parent"][both_ways] = tables["siblings"][both_ways] = FORBIDDEN
        tables["partners"][both_ways] = tables["partners"][both_ways].clip(2) if are_partners else FORBIDDEN
        if kind is TieKind.SIBLING:
            tables["siblings"][both_ways], tables["has unseen parents"][both_ways] = FIXED, 0
        elif kind is TieKind.PARENT:
            tables["parent"][index[first], index[second]] = FIXED
    return tables
