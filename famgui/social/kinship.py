"""Which ties can hold together, and what one person calls another.

This runs in every index, so it does without NetworkX.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType

from famgui.domain.roles import GENERATION, Role, Tie, TieKind, Wording
from famgui.i18n import _

# Faces of small children often mislead, and "your sibling" is better than a wrong "your brother".
SURE_LEANING = 0.85
LONGEST_PATH = 6
IS_MALE = {Role.FATHER: True, Role.GRANDFATHER: True, Role.MOTHER: False, Role.GRANDMOTHER: False}

_Links = defaultdict[int, set[int]]


class Family:
    """Ties as look-ups. People who share a parent are siblings without being told so."""

    def __init__(self, ties: Iterable[Tie]) -> None:
        self.parents: _Links = defaultdict(set)
        self.children: _Links = defaultdict(set)
        self.partners: _Links = defaultdict(set)
        self.siblings: _Links = defaultdict(set)
        self.friends: _Links = defaultdict(set)
        directions = {
            TieKind.PARENT: (self.children, self.parents),
            TieKind.PARTNER: (self.partners, self.partners),
            TieKind.SIBLING: (self.siblings, self.siblings),
            TieKind.FRIEND: (self.friends, self.friends),
        }
        for kind, first, second in ties:
            forward, backward = directions[kind]
            forward[first].add(second)
            backward[second].add(first)
        for brood in self.children.values():
            for child in brood:
                self.siblings[child] |= brood - {child}

    def ancestors(self, person: int) -> set[int]:
        return _reachable(person, self.parents)

    def elders(self, person: int) -> set[int]:
        """Ancestors with their siblings, and those of siblings: all who stand a generation or more above."""
        found: set[int] = set()
        climbed: set[int] = set()
        waiting = [person]
        while waiting:
            peers = ({below := waiting.pop()} | _reachable(below, self.siblings)) - climbed
            climbed |= peers
            parents = {parent for peer in peers for parent in self.parents[peer]} - found
            found |= parents.union(*(self.siblings[parent] for parent in parents))
            waiting += parents
        return found


def _reachable(start: int, links: _Links) -> set[int]:
    found: set[int] = set()
    waiting = [start]
    while waiting:
        fresh = links[waiting.pop()] - found
        found |= fresh
        waiting += fresh
    return found


def objection(ties: Iterable[Tie], new: Tie) -> str | None:
    """Why `new` cannot be added. Faults that the other ties already have are not held against it."""
    ties = set(ties)
    known = set(_faults(ties))
    return next((fault[0] for fault in _faults(ties | {new}) if fault not in known), None)


def contradiction(ties: Iterable[Tie]) -> str | None:
    """Why these ties cannot all hold."""
    return next((reason for reason, _people in _faults(set(ties))), None)


def _faults(ties: set[Tie]) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each reason with the two people it is about, the plainest reasons first."""
    family = Family(ties)
    ordered = sorted(ties)
    ancestors = {person: family.ancestors(person) for tie in ties for person in tie[1:]}
    for _kind, first, second in ordered:
        if first == second:
            yield _("A tie needs two different people."), (first, second)
    for kind, first, second in ordered:
        pair = first, second
        in_line = first in ancestors[second] or second in ancestors[first]
        if kind is TieKind.PARENT and second in ancestors[first]:
            yield _("That would make someone their own ancestor."), pair
        elif kind is TieKind.PARTNER and in_line:
            yield _("That would make someone the partner of their own parent or ancestor."), pair
        elif kind is TieKind.SIBLING and in_line:
            yield _("That would make someone the sibling of their own parent or ancestor."), pair
        elif kind is TieKind.PARTNER and second in family.siblings[first]:
            yield _("That would make two people both siblings and partners."), pair
    for kind, first, second in ordered:
        if kind is TieKind.PARENT and second in family.elders(first):
            yield _("That would put someone in an older generation than their own parent."), (first, second)


def kin_words(
    ties: Iterable[Tie],
    roles: Mapping[int, Role | None],
    me: int,
    leaning: Mapping[int, float],
    chosen: Mapping[int, Wording] = MappingProxyType({}),
) -> dict[int, str]:
    """What each person is to `me`, such as "your sister". People of no known relation are left out.

    `leaning` is a person's mean probability of being male. A role such as mother outranks it, and the
    words that the user has `chosen` outrank both.
    """
    family = Family(ties)
    paths = _paths_by_role(roles, me) | _paths_by_tie(family, me)
    words = {friend: _("your friend") for friend in family.friends[me]}
    vocabulary = _vocabulary()
    for person, path in paths.items():
        role, male = roles.get(person), leaning.get(person, 0.5)
        if role in IS_MALE:
            male = float(IS_MALE[role])
        column = 0 if male >= SURE_LEANING else 1 if male <= 1 - SURE_LEANING else 2
        column = list(Wording).index(chosen[person]) if person in chosen else column
        choices = next((row for pattern, *row in vocabulary if re.fullmatch(pattern, path)), None)
        words[person] = choices[column] if choices else words.get(person, _("your relative"))
    return words | {me: _("you")}


def _paths_by_tie(family: Family, me: int) -> dict[int, str]:
    """The shortest way to each relative, in steps Up, Down, to a Sibling or to a Partner."""
    steps = {"U": family.parents, "D": family.children, "S": family.siblings, "P": family.partners}
    paths = {me: ""}
    waiting = deque([me])
    while waiting:
        person = waiting.popleft()
        for step, links in steps.items():
            for other in sorted(links[person] - paths.keys()):
                paths[other] = _shortened(family, paths[person], step, me)
                if len(paths[other]) < LONGEST_PATH:
                    waiting.append(other)
    return paths


def _shortened(family: Family, path: str, step: str, me: int) -> str:
    """A sibling's sibling is a sibling, and a sibling's parent stands in for unknown parents."""
    if path.endswith("S") and step == "S":
        return path
    if path.endswith("S") and step == "U" and not (path == "S" and family.parents[me]):
        return path[:-1] + "U"
    if path.endswith("D") and step == "S":
        return path
    return path + step


def _paths_by_role(roles: Mapping[int, Role | None], me: int) -> dict[int, str]:
    """What roles alone imply, for people whom no tie reaches. Whose parent a grandparent is stays open."""
    between = {(2, 2): "S", (2, 1): "U", (2, 0): "UU", (1, 2): "D", (0, 2): "DD"}
    generation = {person: GENERATION[role] for person, role in roles.items() if role in GENERATION}
    pairs = {person: (generation.get(me, -1), theirs) for person, theirs in generation.items()}
    return {person: between[pair] for person, pair in pairs.items() if pair in between}


def _vocabulary() -> list[tuple[str, str, str, str]]:
    """A pattern of steps, then the male, female and neutral words for it."""
    return [
        ("U", _("your father"), _("your mother"), _("your parent")),
        ("D", _("your son"), _("your daughter"), _("your child")),
        ("S", _("your brother"), _("your sister"), _("your sibling")),
        ("P", _("your partner"), _("your partner"), _("your partner")),
        ("DU", _("your child’s father"), _("your child’s mother"), _("your child’s parent")),
        ("UUP?", _("your grandfather"), _("your grandmother"), _("your grandparent")),
        ("P?DD", _("your grandson"), _("your granddaughter"), _("your grandchild")),
        ("UUUP?", _("your great-grandfather"), _("your great-grandmother"), _("your great-grandparent")),
        ("P?DDD", _("your great-grandson"), _("your great-granddaughter"), _("your great-grandchild")),
        ("U{4,}", _("your ancestor"), _("your ancestor"), _("your ancestor")),
        ("D{4,}", _("your descendant"), _("your descendant"), _("your descendant")),
        ("UP?SP?", _("your uncle"), _("your aunt"), _("your aunt or uncle")),
        ("UUSP?", _("your great-uncle"), _("your great-aunt"), _("your great-aunt or great-uncle")),
        ("P?SP?D", _("your nephew"), _("your niece"), _("your niece or nephew")),
        ("P?SDD", _("your great-nephew"), _("your great-niece"), _("your great-niece or great-nephew")),
        ("U+SP?D+", _("your cousin"), _("your cousin"), _("your cousin")),
        ("PUP?", _("your father-in-law"), _("your mother-in-law"), _("your parent-in-law")),
        ("DP|DDU", _("your son-in-law"), _("your daughter-in-law"), _("your child-in-law")),
        ("PSP?|SP", _("your brother-in-law"), _("your sister-in-law"), _("your sibling-in-law")),
        ("UP", _("your stepfather"), _("your stepmother"), _("your step-parent")),
        ("PD", _("your stepson"), _("your stepdaughter"), _("your stepchild")),
        ("UPD", _("your stepbrother"), _("your stepsister"), _("your step-sibling")),
    ]
