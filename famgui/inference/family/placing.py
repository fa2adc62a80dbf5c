"""Hangs guesses on the skeleton: those that its roles need, then those that are kept, then the search's."""

from collections.abc import Iterable, Mapping, Set
from itertools import product

import numpy as np

from famgui.domain.guesses import ReasonKind
from famgui.domain.kinship import Kinship, linked
from famgui.domain.roles import Role, Tie, TieKind
from famgui.inference.family import keeping
from famgui.inference.family.members import Members
from famgui.inference.family.scores import FORBIDDEN, Tables

# Confidences, by judgement: of a tie that usually goes with the stated roles, and of the best of several.
USUAL, CHOSEN = 0.9, 0.5
# Log-odds that a grandparent is on the side which has another: of the same role, and of the other one.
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
        if constraints.restated and any(self.stated[:3]):
            self._place_household()
        skeleton.hang_all(self._kept)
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
        closed, babies = constraints.settled - self._moved, keeping.babies(members.people)
        kept = {who for tie in self._kept for who in tie[1:]}
        untouched = keeping.untouched(members.people, self.facts) if after_scan else set()
        skeleton = constraints.skeleton()
        skeleton.hang_all(self.ties)
        for tie, chance in likely.items():
            kind, first, second = tie
            met = self._met(first, [second])
            is_new_child = kind is TieKind.PARENT and second in babies and met and second not in closed
            is_open = closed.isdisjoint(tie[1:]) and (met or kept.isdisjoint(tie[1:]))
            follows = kind is TieKind.SIBLING and linked(tie[1:], skeleton.kinship.parents)
            if (is_open or is_new_child) and not follows and not untouched >= {first, second}:
                skeleton.hang(tie, chance)
        # Once more in the usual order, which drops siblings who have since got the same parents.
        final = constraints.skeleton()
        final.hang_all(skeleton.guesses)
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
        others = linked(young, shown.parents) - parents
        if not others and young and (children | parents) & self._moved:
            others = self._candidates(young, below=False, only_shown=bool(parents))
        # A father who is new to the household takes the place of the one who was guessed.
        roles = self._constraints.roles
        taken = {roles[parent] for parent in parents & self._moved}
        displaced = {who for who in others if keeping.shown_role(self._constraints, who) in taken}
        self._kept = {
            tie: confidence
            for tie, confidence in self._kept.items()
            if not (displaced & {*tie[1:]} and (young | others - displaced | parents) & {*tie[1:]})
        }
        for other in sorted(others - displaced, key=lambda who: -sum(self._fit(who, c) for c in young)):
            theirs = young & shown.children[other] | young & self._moved
            self._adopt([other], young if parents & self._moved and not theirs else theirs)
        heads = parents | linked(young, kinship.parents)
        if heads & self._moved:
            self._pair(heads)
        # Beside a stated parent, a nameless guess is too unsure to hang a stated grandparent on.
        sure = {who for who in heads if who in self._constraints.settled or who in parents or not parents}
        self._place_grandparents(sure)

    def _place_grandparents(self, heads: Set[int]) -> None:
        skeleton, constraints = self._skeleton, self._constraints
        shown = constraints.shown.people if constraints.shown else {}
        has_new_side = any(
            who not in shown or shown[who].reason.kind is not ReasonKind.GIVEN for who in self.stated.parents
        )
        for tie, confidence in list(self._kept.items()):
            if tie.kind is TieKind.PARENT and tie.first in self.stated.grandparents:
                if heads and has_new_side and confidence == CHOSEN:
                    del self._kept[tie]
                elif tie.second in heads or not heads:
                    skeleton.hang(tie, confidence)

        def fit(tie: Tie) -> float:
            beside = (constraints.roles.get(other) for other in skeleton.kinship.parents[tie.second])
            company = sum(TWO_ALIKE if role is constraints.roles[tie.first] else A_COUPLE for role in beside)
            partners = (
                Tie.between(TieKind.PARTNER, tie.first, who) for who in skeleton.kinship.parents[tie.second]
            )
            return (
                self._fit(tie.first, tie.second)
                + company
                + A_COUPLE * any(each in self._kept for each in partners)
            )

        while True:
            children = skeleton.kinship.children
            left = [
                who
                for who in self.stated.grandparents
                if not (children[who] & heads if heads else children[who])
            ]
            ties = [
                Tie(TieKind.PARENT, who, child)
                for who in sorted(left)
                for child in sorted(heads or self._candidates([who], below=True, role=Role.FATHER))
            ]
            if not (ties := [tie for tie in ties if skeleton.admits(tie)]):
                break
            skeleton.hang(best := max(ties, key=fit), CHOSEN)
            if self._moved & skeleton.kinship.parents[best.second]:
                self._pair(skeleton.kinship.parents[best.second])

    def _pair(self, parents: Set[int]) -> None:
        if len(parents) == 2:
            couple = Tie.between(TieKind.PARTNER, *parents)
            self._skeleton.hang(couple, self._kept.get(couple, USUAL))

    def _adopt(self, parents: Iterable[int], children: Iterable[int]) -> None:
        for pair in product(sorted(parents), sorted(children)):
            tie = Tie(TieKind.PARENT, *pair)
            self._skeleton.hang(tie, self._kept.get(tie, USUAL))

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
        free = [other for other in plausible if self._met(other, people) and not only_shown]
        return {max(free, key=fits.__getitem__)} if free else set()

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
