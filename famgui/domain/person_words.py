"""The one word that each person is called by, on every page and in searches and exports.

It is what the owner would say. Until they are known it is what the household's children would say, and
those children are themselves "Son" and "Daughter".
"""

from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from famgui.domain.kin_words import word_for, wording_of
from famgui.domain.kinship import KinPath, Kinship
from famgui.domain.people import Person
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.i18n import _

REACH = 10  # ties, as to a fourth cousin. Beyond that, all but ancestors are plain relatives
_FAR = KinPath("?")
_ROLE_STEPS = {
    Role.CHILD: "D",
    Role.FATHER: "U",
    Role.MOTHER: "U",
    Role.GRANDFATHER: "UU",
    Role.GRANDMOTHER: "UU",
}
# What a child's own partner, children and grandchildren are called is said from the child's parents.
_FROM_THE_PARENTS = ("D", "P", "X")


def with_words(everyone: Sequence[Person], ties: Mapping[Tie, bool], household: int | None) -> list[Person]:
    """`ties` is True where the user stated the tie."""
    me = next((person for person in everyone if person.is_me), None)
    every_tie, stated = frozenset(ties), frozenset(tie for tie, given in ties.items() if given)
    is_mine = me is not None and any(me.id in tie[1:] and tie.kind is not TieKind.FRIEND for tie in ties)
    viewers = frozenset([me.id]) if me and is_mine else _children(every_tie, household)
    paths, stated_paths = _nearest_paths(every_tie, viewers), _nearest_paths(stated, viewers)
    with_stated_parent = {tie.second for tie in stated if tie.kind is TieKind.PARENT}
    wordings = {person.id: wording_of(person.male, person.role, person.wording) for person in everyone}

    def called(person: Person, path: KinPath, is_sure: bool) -> Person:
        word = word_for(path, wordings)
        return replace(person, word=word[:1].upper() + word[1:], word_confirmed=is_sure, kin_steps=path.steps)

    def by_role(person: Person, role: Role | None) -> Person:
        if role in _ROLE_STEPS:
            steps = _ROLE_STEPS[role]
            return called(person, KinPath(steps, (person.id,) * len(steps)), person.role_confirmed)
        return replace(person, word=role.label, word_confirmed=person.role_confirmed) if role else person

    def worded(person: Person) -> Person:
        if person.is_me:
            return replace(person, word=_("Me"), word_confirmed=True)
        path, has_own_role = paths.get(person.id), person.role_confirmed and person.role in GENERATION
        if path is None:
            # Roles are a child's words. The household's grandmother is no grandmother to its mother.
            misleads = me and is_mine and me.role is not Role.CHILD and person.role in GENERATION
            return by_role(person, Role.RELATIVE if misleads else person.role)
        is_sure = person.id in stated_paths and stated_paths[person.id].steps == path.steps
        if path is _FAR:
            return replace(person, word=Role.RELATIVE.label, word_confirmed=person.id in stated_paths)
        if not is_sure and person.role_confirmed and person.role is Role.FRIEND:
            return by_role(person, person.role)
        if me and is_mine:
            # A role does not say whose mother a grandmother is, so only a child is sure what to call her.
            is_child = me.role_confirmed and me.role is Role.CHILD
            return called(person, path, is_sure or (has_own_role and is_child))
        if not path.steps:
            return called(person, KinPath("D", (person.id,)), has_own_role or person.id in with_stated_parent)
        if has_own_role and not is_sure:
            return by_role(person, person.role)
        if path.steps.startswith(_FROM_THE_PARENTS):
            path = KinPath("D" + path.steps, (person.id, *path.people))
        return called(person, path, is_sure)

    return [worded(person) for person in everyone]


@lru_cache(maxsize=1)
def _children(ties: frozenset[Tie], household: int | None) -> frozenset[int]:
    if household is None:
        return frozenset()
    return _within_reach(ties, [household])[0].household(household).children


@lru_cache(maxsize=2)  # most corrections change no tie, and an imported tree may have thousands
def _nearest_paths(ties: frozenset[Tie], viewers: frozenset[int]) -> dict[int, KinPath]:
    """Children of the same parents see the same family, so one of them looks for all."""
    (kinship, related), nearest = _within_reach(ties, viewers), dict.fromkeys(viewers, KinPath())
    for viewer in {frozenset(kinship.parents[viewer]): viewer for viewer in sorted(viewers)}.values():
        for person, path in kinship.paths(viewer).items():
            if path.people and path.people[0] in viewers:  # a sibling's relative is said from that sibling
                path = KinPath(path.steps[1:], path.people[1:])
            if person not in nearest or len(path.steps) < len(nearest[person].steps):
                nearest[person] = path
    return dict.fromkeys(related, _FAR) | nearest


def _within_reach(ties: Collection[Tie], viewers: Collection[int]) -> tuple[Kinship, set[int]]:
    """The part of the tree that has words of its own, and everyone who is related at all."""
    links, parents = defaultdict(list), defaultdict(list)
    for kind, first, second in ties:
        if kind is not TieKind.FRIEND:
            links[first].append(second)
            links[second].append(first)
        if kind is TieKind.PARENT:
            parents[second].append(first)
    distance, ancestors = _distances(links, viewers), _distances(parents, viewers)
    near = {person for person, steps in distance.items() if steps <= REACH or person in ancestors}
    return Kinship(tie for tie in ties if tie.first in near and tie.second in near), set(distance)


def _distances(links: Mapping[int, list[int]], start: Collection[int]) -> dict[int, int]:
    found, waiting = dict.fromkeys(start, 0), deque(start)
    while waiting:
        for other in links[person := waiting.popleft()]:
            if other not in found:
                found[other] = found[person] + 1
                waiting.append(other)
    return found
