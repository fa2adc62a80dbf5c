"""Ties gathered into nuclear families, which are what a tree draws and what GEDCOM stores."""

from collections import defaultdict
from typing import NamedTuple

from famgui.domain.kinship import Kinship
from famgui.domain.roles import Tie, TieKind


class NuclearFamily(NamedTuple):
    """One or two parents with the children of all of them. Without parents, a group of siblings."""

    parents: tuple[int, ...]
    children: tuple[int, ...]


def nuclear_families(kinship: Kinship) -> list[NuclearFamily]:
    """A child is listed only under their own parents, whoever their siblings' parents are."""
    children: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for child, parents in sorted(kinship.parents.items()):
        for couple in _couples(parents, kinship):
            children[couple].append(child)
    siblings = Kinship()
    for kind, first, second in sorted(kinship.ties):
        if kind in (TieKind.PARTNER, TieKind.FORMER_PARTNER):
            children.setdefault((first, second), [])
        elif kind is TieKind.SIBLING and not kinship.parents[first] & kinship.parents[second]:
            siblings.add(Tie(kind, first, second))
    families = [NuclearFamily(parents, tuple(theirs)) for parents, theirs in children.items()]
    return families + [NuclearFamily((), tuple(sorted(group))) for group in siblings.sibling_groups()]


def _couples(parents: set[int], kinship: Kinship) -> list[tuple[int, ...]]:
    """More than two parents, as with adoption, make several families."""
    if len(parents) <= 2:
        return [tuple(sorted(parents))] if parents else []
    pairs = [(one, other) for one in sorted(parents) for other in sorted(kinship.all_partners(one) & parents)]
    couples: list[tuple[int, ...]] = [pair for pair in pairs if pair[0] < pair[1]]
    return couples + [(single,) for single in sorted(parents.difference(*couples))]
