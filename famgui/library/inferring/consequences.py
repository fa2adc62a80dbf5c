"""Tells what else a correction changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set

import numpy as np

from famgui.catalog import people, words
from famgui.catalog.sql import Db
from famgui.domain.evidence import NOBODY, Constraints, Guesses
from famgui.domain.people import Person, visible
from famgui.domain.roles import GENERATION, Tie, TieKind
from famgui.i18n import _, listed, ngettext


def consequences(
    db: Db, before: Guesses, after: Guesses, constraints: Constraints, moved: np.ndarray, concerned: Set[int]
) -> tuple[str, ...]:
    """`moved` masks the faces that changed person by themselves; `concerned` whom the user corrected."""
    gained = Counter(after.persons[moved].tolist())
    lost = Counter(before.persons[moved & (after.persons == NOBODY)].tolist())
    recast = [
        person
        for person in sorted(before.people.keys() & after.people.keys() - constraints.roles.keys())
        if len(roles := {before.people[person].role, after.people[person].role}) > 1
        and roles & GENERATION.keys()
    ]
    # A guess that the user's roles now state is no longer a guess, but still holds.
    stated = {*constraints.skeleton().facts, *constraints.not_ties}
    made, broken = (
        _children(ours.ties.keys() - theirs.ties.keys() - stated)
        for ours, theirs in ((after, before), (before, after))
    )
    tied = {
        person
        for ties in (made, broken)
        for parent, children in ties.items()
        for person in (parent, *children)
    }

    known = visible(people.read(db, {*gained, *lost, *recast, *tied})).values()
    labels = {who.id: who.label for who in known if who.id in after.people}
    # What happened to a nameless acquaintance's photos is news only if the correction was about them.
    notable = {who.id: who.label for who in known if who.name or who.id in {*concerned, *recast}}
    lines = [*_photos(gained, lost, notable)]
    # A new view of the family changes most roles, and that is what the user asked for.
    if constraints.household is None or constraints.household == before.household:
        worded = words.everyone(db) if recast else ()
        lines += [_new_word(who) for who in worded if who.id in recast and who.id in labels and not who.is_me]
    lines += _ties(made, labels, _("{name} is now shown as a parent of {children}"))
    lines += _ties(broken, labels, _("{name} is no longer shown as a parent of {children}"))
    return tuple(lines)


def _photos(gained: Counter[int], lost: Counter[int], labels: Mapping[int, str]) -> Iterator[str]:
    for person, count in gained.most_common():
        if person in labels:
            text = ngettext("{count} more photo of {name}", "{count} more photos of {name}", count)
            yield text.format(count=count, name=labels[person])
    for person, count in lost.most_common():
        if person in labels:
            text = ngettext("{count} more photo is not {name}", "{count} more photos are not {name}", count)
            yield text.format(count=count, name=labels[person])


def _new_word(who: Person) -> str:
    text = _("{name} is now shown as: {role}") if who.word else _("{name} is no longer shown as family")
    return text.format(name=who.label, role=who.word)


def _children(ties: Set[Tie]) -> dict[int, list[int]]:
    children = defaultdict(list)
    for kind, parent, child in sorted(ties):
        if kind is TieKind.PARENT:
            children[parent].append(child)
    return children


def _ties(children: Mapping[int, list[int]], labels: Mapping[int, str], text: str) -> Iterator[str]:
    for parent, theirs in children.items():
        names = [labels[child] for child in theirs if child in labels]
        if parent in labels and names:
            yield text.format(name=labels[parent], children=listed(names))
