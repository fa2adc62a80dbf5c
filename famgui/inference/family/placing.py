"""Adds guesses to the skeleton: those that its roles need, then those that are kept, then the search's."""

from collections.abc import Iterable, Mapping, Set
from itertools import product

import numpy as np

from famgui.domain.kinship import Kinship, linked
from famgui.domain.roles import IS_MALE, Role, Tie, TieKind
from famgui.inference.family import keeping
from famgui.inference.family.members import Members
from famgui.inference.family.scores import FORBIDDEN, Tables

# Confidences, by judgement: of a tie that usually goes with the stated roles, and of the best of several.
USUAL, CHOSEN = 0.9, 0.5
# Log-odds of placing a grandparent on a side that has one of the same role, and one of the other role.
TWO_ALIKE, A_COUPLE = -10.0, 2.0
IMPLAUSIBLE = -60.0


class Placing:
    """`ties` are settled before the search, and it is bound by those that are `required`."""

    def __init__(self, members: Members, tables: Tables) -> None:
        self._members, self._tables = members, tables
        self._constraints = constraints = members.people.constraints
        self._skeleton = skeleton = constraints.skeleton()
        self.facts, self.stated = skeleton.facts, skeleton.household
        self._moved, self._kept = keeping.moved(constraints), keeping.kept_ties(members.people, self.facts)
        self.required: set[Tie] = set()
        self._displaced: set[int] = set()
        if constraints.restated and any(self.stated[:3]):
            self._place_household()
        skeleton.add_guesses(self._kept)
        self.ties = dict(skeleton.guesses)
        # The search must know of a tie for each stated role, or it would find another household.
        for person in self.stated.grandparents:
            self.required |= {tie for tie in self.ties if tie[:2] == (TieKind.PARENT, person)}
        if bool(self.stated.parents) != bool(self.stated.children):
            inner = [tie for tie in self.ties if tie.kind is TieKind.PARENT]
            inner = [
                tie for tie in inner if tie.first in self.stated.parents or tie.second in self.stated.children
            ]
            self.required |= set(sorted(inner, key=lambda tie: -self._fit(*tie[1:]))[:1])

    @property
    def kept_head(self) -> int | None:
        """A head of the household that was shown, if someone named is in it and nobody has moved."""
        constraints = self._constraints
        has_named = any(keeping.shown_role(constraints, person) for person in constraints.settled)
        return constraints.shown.household if constraints.shown and has_named and not self._moved else None

    def completed(self, likely: Mapping[Tie, float], after_scan: bool) -> dict[Tie, float]:
        """With those of the search's ties that fit, and that leave the named people as they were."""
        constraints, members = self._constraints, self._members
        closed, babies = constraints.settled - self._moved | self._displaced, keeping.babies(members.people)
        kept = {who for tie in self._kept for who in tie[1:]}
        untouched = keeping.untouched(members.people, self.facts) if after_scan else set()
        skeleton = constraints.skeleton()
        skeleton.add_guesses(self.ties)
        for tie, chance in likely.items():
            kind, first, second = tie
            met = self._met(first, [second])
            is_new_child = kind is TieKind.PARENT and second in babies and met and second not in closed
            is_open = closed.isdisjoint(tie[1:]) and (met or kept.isdisjoint(tie[1:]))
            follows = kind is TieKind.SIBLING and linked(tie[1:], skeleton.kinship.parents)
            if (is_open or is_new_child) and not follows and not untouched >= {first, second}:
                skeleton.add_guess(tie, chance)
        # Once more in the usual order, which drops siblings who have since got the same parents.
        final = constraints.skeleton()
        final.add_guesses(skeleton.guesses)
        return final.guesses

    # The stated household

    def _place_household(self) -> None:
        """Finds children for stated parents and parents for stated children, then the grandparents' sides."""
        _, parents, children, _ = self.stated
        kinship, shown = self._skeleton.kinship, Kinship(self._kept)
        self._pair(parents)
        self._adopt(parents, linked(parents, shown.children))
        if parents & self._moved and not linked(parents, kinship.children):
            self._adopt(parents, self._candidates(parents, below=True))

        young = children | linked(parents, kinship.children)
        # Someone who joins a household as a child brings no parents along, unless the household starts there.
        others = linked(young - self._moved if parents or young - self._moved else young, shown.parents)
        others -= parents
        if not others and young and (children | parents) & self._moved:
            others = self._candidates(young, below=False, only_shown=bool(parents))
        # A father who is new to the household takes the place of the one who was guessed, with all children.
        if parents & self._moved:
            others |= linked(linked(others, shown.children), shown.parents) - parents
        taken = {self._is_male(parent) for parent in parents & self._moved}
        ranked = sorted(others, key=lambda who: (-sum(self._fit(who, child) for child in young), who))
        staying = [who for who in ranked if self._is_male(who) not in taken]
        staying = staying[: max(0, 2 - len(parents))] if taken else staying
        displaced = others - {*staying}
        self._adopt(parents, linked(displaced, shown.children))
        young |= linked(parents, kinship.children)
        self._displace(displaced, young | parents | {*staying})
        for other in staying:
            theirs = young & shown.children[other] | young & self._moved
            self._adopt([other], young if parents & self._moved and not theirs else theirs)
        heads = parents | linked(young, kinship.parents)
        if heads & self._moved:
            self._pair(heads)
        # Beside a stated parent, a nameless guess is too unsure to hang a stated grandparent on.
        sure = {who for who in heads if who in self._constraints.settled or who in parents or not parents}
        self._keep_sides(sure)
        self._place_grandparents(sure)

    def _keep_sides(self, heads: Set[int]) -> None:
        """A grandparent stays on the side that was shown, unless that gave someone two fathers or mothers."""
        skeleton = self._skeleton
        for tie in sorted(self._kept, key=lambda tie: (-self._kept[tie], tie)):
            if tie.kind is TieKind.PARENT and tie.first in self.stated.grandparents:
                if self._same_role_parents(tie, skeleton.kinship) and len(heads) > 1:
                    del self._kept[tie]
                elif tie.second in heads or not heads:
                    skeleton.add_guess(tie, self._kept[tie])

    def _place_grandparents(self, heads: Set[int]) -> None:
        skeleton, kinship, settled = self._skeleton, self._skeleton.kinship, self._constraints.settled
        shown, stated = Kinship(self._kept), self._members.stated

        def sides(who: int) -> Set[int]:
            if not heads:
                return set() if kinship.children[who] else self._candidates([who], True, Role.FATHER)
            if kinship.children[who] & (heads | linked(heads, stated.partners)):
                return set()
            # Whoever the user made the partner of a grandparent cannot be on the other side.
            return heads & linked(stated.partners[who], stated.children) or heads

        def fit(tie: Tie) -> float:
            beside = kinship.parents[tie.second]
            alike = self._same_role_parents(tie, kinship) | self._same_role_parents(tie, shown) & settled
            couples = len(beside - alike) + bool(beside & shown.partners[tie.first])
            return self._fit(tie.first, tie.second) + TWO_ALIKE * len(alike) + A_COUPLE * couples

        while ties := [
            tie
            for who in sorted(self.stated.grandparents)
            for child in sorted(sides(who))
            if skeleton.admits(tie := Tie(TieKind.PARENT, who, child))
        ]:
            skeleton.add_guess(best := max(ties, key=fit), CHOSEN)
            self._displace(self._same_role_parents(best, shown) - self.stated.grandparents, {best.second})
            if self._moved & kinship.parents[best.second]:
                self._pair(kinship.parents[best.second])

    def _is_male(self, person: int) -> bool | None:
        """By the role that is stated or shown, else by their looks."""
        role = self._constraints.roles.get(person) or keeping.shown_role(self._constraints, person)
        if role in IS_MALE:
            return IS_MALE[role]
        index = self._members.index.get(person)
        return None if index is None else bool(self._members.male[index] > 0.5)

    def _same_role_parents(self, tie: Tie, kinship: Kinship) -> set[int]:
        """The child's other parents who are fathers too, or mothers too."""
        others = kinship.parents[tie.second] - {tie.first}
        return {other for other in others if self._is_male(other) is self._is_male(tie.first)}

    def _displace(self, people: Set[int], others: Set[int]) -> None:
        """Drops the kept ties between these people and those."""
        self._displaced |= people
        self._kept = {
            tie: confidence
            for tie, confidence in self._kept.items()
            if people.isdisjoint(tie[1:]) or others.isdisjoint(tie[1:])
        }

    def _pair(self, parents: Set[int]) -> None:
        if len(parents) == 2:
            couple = Tie.between(TieKind.PARTNER, *parents)
            self._skeleton.add_guess(couple, self._kept.get(couple, USUAL))

    def _adopt(self, parents: Iterable[int], children: Iterable[int]) -> None:
        for pair in product(sorted(parents), sorted(children)):
            tie = Tie(TieKind.PARENT, *pair)
            self._skeleton.add_guess(tie, self._kept.get(tie, USUAL))

    def _candidates(
        self, people: Iterable[int], below: bool, role: Role | None = None, only_shown: bool = False
    ) -> set[int]:
        """For their children or parents: those shown as such if they have met, or else the likeliest."""
        people = sorted(people)
        wanted = keeping.generation(role or (Role.CHILD if below else Role.FATHER))
        fits = {}
        for other in self._members.ids:
            pairs = [(who, other) if below else (other, who) for who in people]
            if any(self._skeleton.admits(Tie(TieKind.PARENT, *pair)) for pair in pairs):
                fits[other] = max(self._fit(*pair) for pair in pairs)
        plausible = [other for other, fit in fits.items() if fit > IMPLAUSIBLE / 2]
        shown = {
            who
            for who in plausible
            if keeping.generation(keeping.shown_role(self._constraints, who)) == wanted
        }
        if any(self._met(other, people) for other in shown):
            return shown
        # Someone named who has a place already is not taken from it.
        placed = self._constraints.settled & {
            *self._constraints.roles,
            *(who for tie in (*self.facts, *self._kept) for who in tie[1:]),
        }
        free = [other for other in plausible if other not in placed and self._met(other, people)]
        return {max(free, key=fits.__getitem__)} if free and not only_shown else set()

    def _met(self, person: int, others: Iterable[int]) -> bool:
        index, together = self._members.index, self._members.photos_together
        return person in index and any(together[index[person], index[who]] for who in others if who in index)

    def _fit(self, parent: int, child: int) -> float:
        """Log-odds, which favour the people seen most. A tie that the search forbids is merely the worst."""
        index, presence = self._members.index, self._members.presence
        if parent not in index or child not in index:
            return 0.0
        pair = [index[parent], index[child]]
        score = self._tables["parent"][*pair]
        score += (IMPLAUSIBLE - FORBIDDEN) * (score < FORBIDDEN / 2)
        return float(score + np.log(presence[pair] / presence.max()).sum())
