"""The rules of kinship: which ties can hold together, paths, households and roles."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from heapq import heappop, heappush
from itertools import permutations
from typing import NamedTuple

from famgui.domain.roles import Role, Tie, TieKind
from famgui.i18n import _

Links = defaultdict[int, set[int]]

# A sibling is just nearer than a parent's child, and blood is just nearer than marriage.
STEP_LENGTHS = {"U": 10, "D": 10, "S": 19, "H": 19, "P": 11, "X": 12}

OWN_ANCESTOR = _("That would make someone their own ancestor.")
PARTNER_IN_LINE = _("That would make someone the partner of their own parent or ancestor.")
SIBLING_IN_LINE = _("That would make someone the sibling of their own parent or ancestor.")
SIBLINGS_AND_PARTNERS = _("That would make two people both siblings and partners.")
OLDER_THAN_PARENT = _("That would put someone in an older generation than their own parent.")


class KinPath(NamedTuple):
    """How to get from one person to a relative.

    Each step is a letter: Up to a parent, Down to a child, to a Sibling, a Half-sibling, a Partner or an
    eX-partner. A cousin is "USD". `people` has the person reached by each step.
    """

    steps: str = ""
    people: tuple[int, ...] = ()


class Household(NamedTuple):
    """Parents with their children. Siblings whose parents are unknown make one without parents."""

    parents: frozenset[int]
    children: frozenset[int]


class Kinship:
    """Ties as look-ups. It holds whatever it is given: ask `objection` before `add` to stay consistent."""

    def __init__(self, ties: Iterable[Tie] = ()) -> None:
        self.ties: set[Tie] = set()
        self.parents: Links = defaultdict(set)
        self.children: Links = defaultdict(set)
        self.partners: Links = defaultdict(set)
        self.former_partners: Links = defaultdict(set)
        self.tied_siblings: Links = defaultdict(set)  # `siblings` adds those who share a parent
        self.friends: Links = defaultdict(set)
        self._links = {
            TieKind.PARENT: (self.children, self.parents),
            TieKind.PARTNER: (self.partners, self.partners),
            TieKind.FORMER_PARTNER: (self.former_partners, self.former_partners),
            TieKind.SIBLING: (self.tied_siblings, self.tied_siblings),
            TieKind.FRIEND: (self.friends, self.friends),
        }
        for tie in ties:
            self.add(tie)

    def add(self, tie: Tie) -> None:
        forward, backward = self._links[tie.kind]
        forward[tie.first].add(tie.second)
        backward[tie.second].add(tie.first)
        self.ties.add(tie)

    def remove(self, tie: Tie) -> None:
        forward, backward = self._links[tie.kind]
        forward[tie.first].discard(tie.second)
        backward[tie.second].discard(tie.first)
        self.ties.discard(tie)

    # Look-ups

    def siblings(self, person: int) -> set[int]:
        """Full and half."""
        return (self.tied_siblings[person] | linked(self.parents[person], self.children)) - {person}

    def are_half_siblings(self, one: int, other: int) -> bool:
        """Only where each is known to have a parent that the other lacks."""
        return bool(self.parents[one] - self.parents[other] and self.parents[other] - self.parents[one])

    def all_partners(self, person: int) -> set[int]:
        return self.partners[person] | self.former_partners[person]

    def ancestors(self, person: int) -> set[int]:
        return _reachable([person], self.parents)

    def descendants(self, person: int) -> set[int]:
        return _reachable([person], self.children)

    def relatives(self, people: Iterable[int]) -> set[int]:
        """Everyone joined to these people by any chain of family ties, and they themselves."""
        people = set(people)
        links = self.parents, self.children, self.partners, self.former_partners, self.tied_siblings
        return people | _reachable(people, *links)

    def sibling_groups(self) -> Iterator[set[int]]:
        """The sets of people who are joined by sibling ties alone."""
        seen: set[int] = set()
        for person in sorted(tie.first for tie in self.ties if tie.kind is TieKind.SIBLING):
            if person not in seen:
                yield (group := _reachable([person], self.tied_siblings))
                seen |= group

    def completed(self) -> "Kinship":
        """With the ties that follow: someone of unknown parents has their siblings' parents."""
        complete = Kinship(self.ties)
        for group in self.sibling_groups():
            known = [self.parents[sibling] for sibling in group if self.parents[sibling]]
            for sibling, other in permutations(group, 2):
                if not self.parents[sibling]:
                    complete.add(Tie.between(TieKind.SIBLING, sibling, other))
            for parent in set.intersection(*known) if known else ():
                for sibling in group:
                    if not self.parents[sibling]:
                        complete.add(Tie(TieKind.PARENT, parent, sibling))
        return complete

    # Consistency

    def objection(self, tie: Tie) -> str | None:
        """Why `tie` cannot be added. Faults that the other ties already have are not held against it.

        More than two parents are allowed, as with adoption. The cost is that of walking the two people's
        ancestors and descendants.
        """
        kind, first, second = tie
        if first == second:
            return _("A tie needs two different people.")
        if kind is TieKind.FRIEND or tie in self.ties:
            return None
        faults = self._parent_faults(first, second) if kind is TieKind.PARENT else self._peer_faults(tie)
        return next(faults, None)

    def _parent_faults(self, parent: int, child: int) -> Iterator[str]:
        above, below = self.ancestors(parent) | {parent}, self.descendants(child) | {child}
        new_siblings = self.children[parent] - self.siblings(child)
        if child in above:
            yield OWN_ANCESTOR
        if any(self.all_partners(person) & below for person in above):
            yield PARTNER_IN_LINE
        if any(self.siblings(person) & below for person in above):
            yield SIBLING_IN_LINE
        if new_siblings & (below | self.ancestors(child)):
            yield SIBLING_IN_LINE
        if new_siblings & self.all_partners(child):
            yield SIBLINGS_AND_PARTNERS
        if child in _reachable([parent], self.parents, self.tied_siblings):
            yield OLDER_THAN_PARENT

    def _peer_faults(self, tie: Tie) -> Iterator[str]:
        kind, first, second = tie
        in_line = first in self.ancestors(second) or second in self.ancestors(first)
        if kind is TieKind.SIBLING:
            if in_line:
                yield SIBLING_IN_LINE
            if second in self.all_partners(first):
                yield SIBLINGS_AND_PARTNERS
            if first in self._elders(second) or second in self._elders(first):
                yield OLDER_THAN_PARENT
        else:
            if in_line:
                yield PARTNER_IN_LINE
            if second in self.siblings(first):
                yield SIBLINGS_AND_PARTNERS

    def _elders(self, person: int) -> set[int]:
        """All who stand a generation or more above, by way of parents and tied siblings."""
        parents = linked({person} | _reachable([person], self.tied_siblings), self.parents)
        return parents | _reachable(parents, self.parents, self.tied_siblings)

    def further_ties(self, tie: Tie, subject: int) -> dict[Tie, bool]:
        """Those of `subject` that may come with this one, and whether each is likely."""
        other = tie.first + tie.second - subject
        offers: dict[Tie, bool] = {}
        if tie.kind is TieKind.SIBLING:
            offers = {Tie(TieKind.PARENT, parent, subject): True for parent in sorted(self.parents[other])}
        elif tie.kind is TieKind.PARENT and subject == tie.second:
            partners = self.partners[other] or self.former_partners[other]
            for partner in sorted(self.all_partners(other)):
                offers[Tie(TieKind.PARENT, partner, subject)] = partners == {partner}
        elif tie.kind is TieKind.PARENT and len(self.parents[other] - {subject}) < 2:
            for parent in self.parents[other] - {subject}:
                offers[Tie.between(TieKind.PARTNER, parent, subject)] = not self.all_partners(parent)
            for sibling in sorted(self.siblings(other)):
                if self.parents[sibling] == self.parents[other]:
                    offers[Tie(TieKind.PARENT, subject, sibling)] = True
        elif tie.kind is not TieKind.FRIEND and tie.kind is not TieKind.PARENT:
            children = (child for child in sorted(self.children[other]) if len(self.parents[child]) == 1)
            offers = {Tie(TieKind.PARENT, subject, child): False for child in children}
        # A third parent is never taken for granted.
        likely_ties = Kinship([tie, *filter(offers.get, offers)])
        has_room = len(self.parents[subject] | likely_ties.parents[subject]) <= 2
        return {
            further: likely and has_room for further, likely in offers.items() if further not in self.ties
        }

    # Paths

    def paths(self, *starts: int) -> dict[int, KinPath]:
        """The shortest path from any of `starts` to each relative."""
        complete = self.completed()
        found: dict[int, KinPath] = {}
        waiting = [(0, start, KinPath()) for start in sorted(starts)]
        while waiting:
            length, person, path = heappop(waiting)
            if person in found:
                continue
            found[person] = path
            for step, other in complete._steps_from(person):
                if other not in found:
                    longer = KinPath(path.steps + step, (*path.people, other))
                    heappush(waiting, (length + STEP_LENGTHS[step], other, longer))
        return found

    def _steps_from(self, person: int) -> Iterator[tuple[str, int]]:
        yield from (("U", other) for other in self.parents[person])
        yield from (("D", other) for other in self.children[person])
        for other in self.siblings(person):
            yield "H" if self.are_half_siblings(person, other) else "S", other
        yield from (("P", other) for other in self.partners[person])
        yield from (("X", other) for other in self.former_partners[person])

    # Households and roles

    def household(self, person: int) -> Household:
        """The one they head if they or a partner have children, or else the one they grew up in.

        It takes in partners' children and every parent of its children, so that a new partner or a divorce
        cuts nobody off.
        """
        complete = self.completed()
        couple = {person} | self.partners[person]
        if linked(couple, complete.children):
            heads, children = couple, set()
        elif complete.parents[person] or complete.siblings(person):
            heads = complete.parents[person] | linked(complete.parents[person], self.partners)
            children = {person} | complete.siblings(person)
        else:
            return Household(frozenset(couple), frozenset())
        children |= linked(heads, complete.children)
        parents = heads | linked(children, complete.parents)
        return Household(frozenset(parents), frozenset(children - parents))

    def roles(self, household: Household, men: Container[int]) -> dict[int, Role]:
        """The role of everyone whom ties join to that household. A couple without children are relatives."""
        complete = self.completed()
        family = self.relatives(household.parents | household.children)
        roles = dict.fromkeys(linked(family, self.friends), Role.FRIEND)
        roles |= dict.fromkeys(family, Role.RELATIVE)
        if household.children:
            grandparents = linked(household.parents, complete.parents)
            for person in grandparents | linked(grandparents, self.partners):
                roles[person] = Role.GRANDFATHER if person in men else Role.GRANDMOTHER
            for person in household.parents:
                roles[person] = Role.FATHER if person in men else Role.MOTHER
            roles |= dict.fromkeys(household.children, Role.CHILD)
        return roles


def objection_to_merge(ties: Iterable[Tie], source: int, target: int) -> str | None:
    """Why `target` cannot take over the ties of `source`. Ties between the two are dropped."""
    ties = set(ties)
    theirs = {tie for tie in ties if source in (tie.first, tie.second)}
    moved = {
        Tie.between(kind, target if first == source else first, target if second == source else second)
        for kind, first, second in theirs
        if target not in (first, second)
    }
    return first_objection(Kinship(ties - theirs), moved)


def first_objection(kinship: Kinship, ties: Iterable[Tie]) -> str | None:
    """Why those ties cannot all be added to `kinship`, which takes them up to that one."""
    for tie in sorted(ties):
        if reason := kinship.objection(tie):
            return reason
        kinship.add(tie)
    return None


def linked(people: Iterable[int], links: Links) -> set[int]:
    """Everyone who is one link away from any of these people."""
    return {other for person in people for other in links[person]}


def _reachable(starts: Iterable[int], *all_links: Links) -> set[int]:
    found: set[int] = set()
    waiting = list(starts)
    while waiting:
        person = waiting.pop()
        for links in all_links:
            fresh = links[person] - found
            found |= fresh
            waiting += fresh
    return found
