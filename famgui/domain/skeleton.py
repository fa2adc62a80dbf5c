"""The fixed part of a family: the ties that the user stated, and those that their roles state.

A role is a statement about a household. Its father and mother are the parents of its children and are not
siblings, and each of its grandparents is a parent of one of the two. Guesses are added only where they fit.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import product
from typing import NamedTuple

from famgui.domain.kinship import Kinship, linked
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.i18n import _

StatedRoles = Mapping[int, Role | None]  # of one household; None where the user said "no role"

MIN_PARENT_AGE = 12  # years between two given births


class StatedHousehold(NamedTuple):
    """The first three are the generations of GENERATION."""

    grandparents: frozenset[int]
    parents: frozenset[int]
    children: frozenset[int]
    outsiders: frozenset[int]  # relatives and friends

    @classmethod
    def of(cls, roles: StatedRoles) -> "StatedHousehold":
        place = {who: GENERATION.get(role, 3) for who, role in roles.items() if role}
        return cls(*(frozenset(who for who in place if place[who] == part) for part in range(4)))


class Contradiction(NamedTuple):
    text: str  # with {first} and {second} for the people
    first: int
    second: int


class Skeleton:
    """`households` starts with the one in view. Contradictions are listed, and whatever can hold does."""

    def __init__(
        self,
        ties: Iterable[Tie],
        denied: Set[Tie] = frozenset(),
        households: Sequence[StatedRoles] = ({},),
        births: Mapping[int, float] | None = None,
    ) -> None:
        self.kinship, self._denied, self._births = Kinship(ties), denied, births or {}
        self.households = [StatedHousehold.of(roles) for roles in households]
        self.household = self.households[0]
        self.not_family = {who for who, role in households[0].items() if role in (None, Role.FRIEND)}
        self.contradictions = {found for each in self.households for found in self._state(each)}
        self.facts = frozenset(self.kinship.ties)
        self.guesses: dict[Tie, float] = {}
        self._generations: dict[int, dict[int, int]] = {}

    # Facts

    def _state(self, household: StatedHousehold) -> Iterator[Contradiction]:
        """Adds the ties that these roles state."""
        kinship, (grandparents, parents, children, _outsiders) = self.kinship, household
        members = grandparents | parents | children
        for tie in [tie for tie in kinship.ties if tie.first in members or tie.second in members]:
            if found := _against_roles(tie, household):
                yield found
        if len(parents) > 2:
            yield Contradiction(_("{first} and {second} are the parents already."), *sorted(parents)[:2])
            return
        if len(parents) == 2 and kinship.objection(couple := Tie.between(TieKind.PARTNER, *parents)):
            yield Contradiction(
                _("{first} and {second} are too closely related to be the parents."), *couple[1:]
            )
        known = linked(parents, kinship.parents)
        if len(parents) == 2 and all(len(kinship.parents[parent]) > 1 for parent in parents):
            for _extra in grandparents - known - linked(known, kinship.partners):
                yield Contradiction(
                    _("{first} and {second} each have two parents already."), *sorted(parents)
                )
        # Beside two parents whom the user tied to a child, a father or mother is a step-parent.
        open_children = sorted(child for child in children if len(kinship.parents[child]) < 2)
        ties = [Tie(TieKind.PARENT, *pair) for pair in product(sorted(parents), open_children)]
        if not parents:
            ties = [Tie.between(TieKind.SIBLING, min(children), child) for child in sorted(children)[1:]]
        for tie in ties:
            if tie in self._denied or (
                tie.kind is TieKind.SIBLING and tie.second in kinship.siblings(tie.first)
            ):
                continue
            theirs = kinship.parents[tie.second] - parents
            if reason := kinship.objection(tie):
                yield Contradiction(reason, tie.first, tie.second)
            elif tie.kind is TieKind.PARENT and (akin := kinship.siblings(tie.first) & theirs):
                text = _("{second} is the child of {first}. Remove that tie first.")
                yield Contradiction(text, min(akin), tie.second)
            else:
                kinship.add(tie)

    def contradicts(self, tie: Tie) -> bool:
        """Whether a fact rules this tie out."""
        return bool(self.kinship.objection(tie)) or any(_against_roles(tie, each) for each in self.households)

    # Generations

    def generations(self, person: int) -> dict[int, int]:
        """Of all whom ties or roles join to this person. Only the differences have a meaning."""
        if not self._generations:  # on first use, as an imported tree can be large
            self._generations[0] = {}
            for household in self.households:
                members = [(who, step) for step, some in enumerate(household[:3]) for who in sorted(some)]
                for who, step in members:
                    self._join(members[0][0], who, step - members[0][1])
            for tie in sorted(self.facts):
                self._join_by(tie)
        return self._generations.setdefault(person, {person: 0})

    def _join(self, first: int, second: int, steps: int) -> None:
        ours, theirs = self.generations(first), self.generations(second)
        if len(ours) < len(theirs):
            self._join(second, first, -steps)
        elif ours is not theirs:
            shift = ours[first] + steps - theirs[second]
            ours |= {who: generation + shift for who, generation in theirs.items()}
            self._generations |= dict.fromkeys(theirs, ours)

    def _join_by(self, tie: Tie) -> None:
        if tie.kind is not TieKind.FRIEND:
            self._join(tie.first, tie.second, _steps(tie))

    # Guesses

    def admits(self, guess: Tie) -> bool:
        """Whether it fits the facts and the guesses so far, and adds something to them."""
        first, second = pair = guess[1:]
        generations = self.generations(first)
        return (
            guess not in self._denied
            and all(
                Tie.between(kind, *ends) not in self.kinship.ties
                for kind in TieKind
                for ends in (pair, pair[::-1])
            )
            and self.not_family.isdisjoint(pair)
            and (second not in generations or generations[second] - generations[first] == _steps(guess))
            and self._has_room(guess)
            and not self.contradicts(guess)
        )

    def _has_room(self, guess: Tie) -> bool:
        kinship, (kind, first, second) = self.kinship, guess
        if kind is TieKind.PARENT:
            too_young = {first, second} <= self._births.keys() and (
                self._births[second] - self._births[first] < MIN_PARENT_AGE
            )
            return (
                len(kinship.parents[second]) < 2
                and not too_young
                and kinship.siblings(first).isdisjoint(kinship.parents[second])
                and kinship.children[first].isdisjoint(self._co_parents(second))
            )
        if kind is TieKind.SIBLING:
            both_placed = kinship.parents[first] and kinship.parents[second]
            return not both_placed and second not in self._co_parents(first)
        return not kinship.partners[first] and not kinship.partners[second]

    def _co_parents(self, person: int) -> set[int]:
        stated = (each.parents for each in self.households if person in each.parents)
        return linked(self.kinship.children[person], self.kinship.parents).union(*stated) - {person}

    def add_guess(self, guess: Tie, confidence: float) -> None:
        """Adds the guess if it is admitted."""
        if self.admits(guess):
            self.kinship.add(guess)
            self.guesses[guess] = confidence
            self._join_by(guess)

    def add_guesses(self, guesses: Mapping[Tie, float]) -> None:
        """Parents, then partners, then siblings, each likeliest first."""
        kinds = TieKind.PARENT, TieKind.PARTNER, TieKind.SIBLING, TieKind.FORMER_PARTNER, TieKind.FRIEND
        for guess in sorted(guesses, key=lambda tie: (kinds.index(tie.kind), -guesses[tie], tie)):
            self.add_guess(guess, guesses[guess])


def _steps(tie: Tie) -> int:
    """How many generations the second is below the first."""
    return int(tie.kind is TieKind.PARENT)


def _against_roles(tie: Tie, household: StatedHousehold) -> Contradiction | None:
    kind, first, second = tie
    above, below = (next((n for n, some in enumerate(household) if who in some), None) for who in tie[1:])
    if kind is TieKind.FRIEND or above is None or below is None:
        return None
    if max(above, below) < 3:
        fits = below - above == _steps(tie)
    else:
        # A child's parent, a parent's child and a parent's parent all belong to the household.
        fits = kind is not TieKind.PARENT or (above, below) not in ((3, 2), (1, 3), (3, 1))
    text = _("The roles of {first} and {second} would not agree with the tie between them.")
    return None if fits else Contradiction(text, first, second)
