"""Stores what the user says of the family, so that it all holds together."""

from collections.abc import Collection, Iterable, Iterator, Set
from contextlib import contextmanager
from itertools import product

from famgui.catalog import corrections, people
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.errors import Refused
from famgui.domain.kinship import Kinship, linked
from famgui.domain.people import Person
from famgui.domain.roles import GENERATION, IS_MALE, Role, Tie, TieKind, Wording
from famgui.domain.skeleton import Skeleton, StatedHousehold, StatedRoles
from famgui.library.correct.common import refuse_pets


@contextmanager
def without_contradiction(db: Db) -> Iterator[None]:
    """Refuses what is written inside if it adds one. An older library may have some already."""
    before = people.skeleton(db).contradictions
    yield
    after = people.skeleton(db).contradictions
    if len(after) > len(before):
        # A reason that names the people is the better one.
        text, first, second = min(after - before, key=lambda found: ("{" not in found.text, found))
        names = {who.id: who.label for who in people.read(db, (first, second))}
        raise Refused(text.format(first=names.get(first), second=names.get(second)))


def state_role(db: Db, chosen: Collection[Person], role: Role | None) -> int | None:
    """A third parent takes the place of the one with that role, who is returned."""
    ids, replaced = {who.id for who in chosen}, None
    refuse_pets(db, ids)
    with without_contradiction(db):
        for who in chosen:
            corrections.put(db, Correction.ROLE, who.id, role or "")
            corrections.remove(db, Correction.DENIED_ROLE, [who.id], role or "")
            if role in GENERATION and who.role in GENERATION and GENERATION[role] != GENERATION[who.role]:
                corrections.clear(db, Correction.HOUSEHOLD)  # they mean another than the one in view
        roles = people.stated_roles(db)[0]
        parents = StatedHousehold.of(roles).parents
        alike = [parent for parent in parents - ids if roles[parent] is role]
        if len(parents) == 3 and len(alike) == 1:
            corrections.remove(db, Correction.ROLE, [replaced := alike[0]])
            people.show_role(db, replaced, None)
        _replace_denials(db, ids)
    return replaced


def _replace_denials(db: Db, persons: Iterable[int]) -> None:
    """A new role replaces earlier denials that would leave a parent with no child, or a child with no parent.

    With fewer denials it is a patchwork family, and they stay.
    """
    household, stated = StatedHousehold.of(people.stated_roles(db)[0]), people.stated_ties(db)
    ties = [Tie(TieKind.PARENT, *pair) for pair in product(household.parents, household.children)]
    for person in persons:
        theirs = [tie for tie in ties if person in tie[1:]]
        if all(stated.get(tie) is False for tie in theirs):
            for tie in theirs:
                people.remove_tie(db, tie)


def accept_role(db: Db, who: Person) -> None:
    """States their guessed role, unless that contradicts something or makes a parent of a step-parent."""
    if who.role in (Role.FATHER, Role.MOTHER):
        shown = Kinship(people.ties(db))
        if not shown.children[who.id] and linked(shown.partners[who.id], shown.children):
            return
    before = people.skeleton(db).contradictions
    corrections.put(db, Correction.ROLE, who.id, who.role)
    if people.skeleton(db).contradictions - before:
        corrections.remove(db, Correction.ROLE, [who.id])


def state_ties(db: Db, ties: Iterable[Tie]) -> None:
    """A tie into the household replaces the role of relative or friend."""
    kinship = Kinship(tie for tie, holds in people.stated_ties(db).items() if holds)
    before = people.skeleton(db).facts
    with without_contradiction(db):
        for tie in (ties := list(ties)):
            refuse_pets(db, tie[1:])
            if reason := kinship.objection(tie):
                raise Refused(reason)
            kinship.add(tie)
            people.state_tie(db, tie)
        skeleton, pairs = people.skeleton(db), {tie[1:] for tie in ties}
        keep_parents(db, before, skeleton)
        at_odds = {who for found in skeleton.contradictions if found[1:] in pairs for who in found[1:]}
        corrections.remove(db, Correction.ROLE, at_odds & skeleton.household.outsiders)


def keep_parents(db: Db, facts_before: Set[Tie], now: Skeleton) -> None:
    """Further parents do not make a step-parent of someone who was a parent by their role."""
    for lost in facts_before - now.facts:
        if lost.kind is TieKind.PARENT and not now.contradicts(lost):
            people.state_tie(db, lost)


def view_household(db: Db, person: int | None) -> None:
    """Puts the roles of the household in view aside, and brings back those of that person's.

    Without a person, the household is the first that was put aside.
    """
    current = people.stated_roles(db)[0]
    aside: dict[int, dict[int, Role | None]] = {}
    for who, number, role in sorted(corrections.rows(db, Correction.OTHER_ROLE), key=lambda row: row[1]):
        aside.setdefault(number, {})[who] = Role(role)
    kinship = Kinship(people.ties(db))
    parents, children = kinship.household(person or 0)
    grandparents = linked(parents, kinship.parents)
    members = grandparents | parents | children

    def is_wanted(roles: StatedRoles) -> bool:
        stated = StatedHousehold.of(roles)
        if not any(stated[:3]):
            return members.isdisjoint(stated.outsiders)
        if not (stated.parents or stated.children):
            return bool(stated.grandparents & grandparents)
        return bool(
            stated.parents & parents or stated.children & children or person in stated.children - parents
        )

    wanted = [number for number in aside if is_wanted(aside[number])] if person else list(aside)[:1]
    if not is_wanted(current) if person else wanted:
        number = max(aside, default=0) + 1
        for who, role in current.items():
            if role and (role is not Role.FRIEND or who in members):
                corrections.remove(db, Correction.ROLE, [who])
                corrections.put(db, Correction.OTHER_ROLE, who, number, role)
            if role in IS_MALE and not corrections.get(db, Correction.WORDING, who):
                wording = Wording.MASCULINE if IS_MALE[role] else Wording.FEMININE
                corrections.put(db, Correction.WORDING, who, wording)
    for number in wanted:
        corrections.remove(db, Correction.OTHER_ROLE, aside[number], number)
        for who, role in aside[number].items():
            corrections.put(db, Correction.ROLE, who, role)
            people.show_role(db, who, role)  # or inference would take it for news
