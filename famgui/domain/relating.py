"""From a word such as "cousin" to the ways through the tree that it can mean, and the ties along them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from famgui.domain.errors import Refused
from famgui.domain.kin_words import KinTerm, word_for
from famgui.domain.kinship import KinPath, Kinship
from famgui.domain.roles import Tie, TieKind
from famgui.domain.tree import NEWCOMER
from famgui.i18n import _

MOST_GENERATIONS = 6
MOST_WAYS = 12


class ThroughWhom(Refused):
    """The word fits several `ways`, each with its description. NEWCOMER is someone who would be added."""

    def __init__(self, message: str, ways: Mapping[KinPath, str]) -> None:
        super().__init__(message)
        self.ways = ways


def routes(term: KinTerm) -> list[str]:
    """The steps that the word means at its plainest. None for one as vague as "ancestor"."""
    generations = range(MOST_GENERATIONS + 1)
    parts = product(("", "P", "X"), generations, ("", "S", "H"), ("", "P"), generations, ("", "P"))
    shapes = {f"{a}{'U' * up}{b}{c}{'D' * down}{d}" for a, up, b, c, down, d in parts}
    fitting = {steps for steps in shapes if re.fullmatch(term.pattern, steps)}
    if "+" in term.pattern and "|" not in term.pattern:
        return []
    shortest = min(map(len, fitting), default=0)
    plain = {steps for steps in fitting if len(steps) == shortest}
    plain |= {steps + "P" for steps in plain if steps[-2:] == "US"} & fitting  # an aunt's husband
    # Half-siblings are told apart by the parent whom they share.
    return sorted(s.replace("H", "UD") for s in plain if "H" not in s or s.replace("H", "S") not in plain)


def ways(kinship: Kinship, start: int, end: int, all_routes: Sequence[str]) -> list[KinPath]:
    """Those through known people first."""
    complete = kinship.completed()

    def walk(steps: str, behind: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if len(steps) == 1:
            yield *behind[1:], end
            return
        known = _neighbours(complete, behind[-1], steps[0]) if behind[-1] != NEWCOMER else set()
        others = sorted(known - {*behind, end})
        has_room = len(known - {end}) < {"U": 2, "P": 1}.get(steps[0], len(known) + 1)
        for other in others + [NEWCOMER] * has_room:
            yield from walk(steps[1:], (*behind, other))

    found = [KinPath(steps, people) for steps in all_routes for people in walk(steps, (start,))]
    shortest = min(map(len, all_routes))
    found = [way for way in found if len(way.steps) == shortest or NEWCOMER not in way.people]
    return sorted(found, key=lambda way: way.people.count(NEWCOMER))[:MOST_WAYS]


def _neighbours(kinship: Kinship, person: int, step: str) -> set[int]:
    links = {"U": kinship.parents, "D": kinship.children, "P": kinship.partners}
    return kinship.siblings(person) if step == "S" else links[step][person]


def way_text(start: int, way: KinPath, names: Mapping[int, str]) -> str:
    known = [names[person] for person in way.people[:-1] if person != NEWCOMER]
    if NEWCOMER not in way.people:
        text = _("Through {first} and {last}") if len(known) > 1 else _("Through {last}")
        return text.format(first=known[0], last=known[-1])
    missing = KinPath(way.steps[len(known) : -1], way.people[len(known) : -1])
    # Translators: {relative} is a family word, which can take a form from your language's module.
    text = _("Through {name}’s {relative}, who is not in the tree yet")
    return text.format(name=known[-1] if known else names[start], relative=word_for(missing, {}))


def ties_along(start: int, way: KinPath, stated: Kinship) -> list[Tie]:
    """A sibling whose parents the user has not given gets those of the other."""
    ties = []
    for step, one, other in zip(way.steps, (start, *way.people), way.people, strict=False):
        if step in "UD":
            ties.append(Tie(TieKind.PARENT, *((other, one) if step == "U" else (one, other))))
        elif step != "S":
            ties.append(Tie.between(TieKind.PARTNER if step == "P" else TieKind.FORMER_PARTNER, one, other))
        elif stated.parents[one] and not stated.parents[other]:
            ties += [Tie(TieKind.PARENT, parent, other) for parent in sorted(stated.parents[one])]
        elif other not in stated.siblings(one):
            ties.append(Tie.between(TieKind.SIBLING, one, other))
    return ties


def ruled_out(start: int, way: KinPath, kinship: Kinship) -> list[Tie]:
    """The parents that "step" and "half" deny."""
    via, end = way.people[0], way.people[-1]
    pairs = {
        "UP": [(end, start)],
        "UUP": [(end, via)],
        "PD": [(start, end)],
        "UPD": [(via, end), (way.people[-2] if len(way.people) > 1 else via, start)],
        "UD": [(parent, end) for parent in sorted(kinship.parents[start] - {via})],
    }
    return [Tie(TieKind.PARENT, *pair) for pair in pairs.get(way.steps, ())]
