"""Each person's role, as seen from the household in view, and the reason for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from famgui.domain.guesses import ReasonKind, RoleReason
from famgui.domain.kinship import Household, Kinship, linked
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.inference.arrays import log_normal, sigmoid
from famgui.inference.calibration import Calibration
from famgui.inference.family.households import CHILD, GRANDPARENT, MAX_AGE_ALONE, PARENT, Households
from famgui.inference.family.members import seen_once
from famgui.inference.profiles import given_genders, shared

SAME_SEX_COUPLES = 0.04
# An age gap between generations is given as a reason only within these years.
PLAUSIBLE_GAPS = (18, 50)
# Set by judgement: the labelled albums have no friends. Log-odds of being a relative for any visitor, and
# what is added for one who is only ever seen when a grandparent is there.
RELATIVE_ODDS, WITH_GRANDPARENTS = -1.0, 3.0
MIN_VISITS = 2
MAIN_PRESENCE = 0.25  # of that of the person seen most


class RoleGuess(NamedTuple):
    role: Role | None
    confidence: float
    reason: RoleReason


@dataclass(frozen=True, eq=False)
class Roles:
    """People are known by id here, and some of them are in no photo."""

    households: Households
    guessed: dict[Tie, float]

    @classmethod
    def of(cls, households: Households, guessed: dict[Tie, float]) -> "Roles":
        """Without the guesses that would take someone into the household whom the user put outside it."""
        roles, outsiders = cls(households, guessed), households.placing.stated.outsiders
        if not outsiders:
            return roles
        inside = {who for who, role in roles.kinship.roles(roles.household, ()).items() if role in GENERATION}
        wrong = {tie for tie in guessed if inside >= {*tie[1:]} and outsiders & {*tie[1:]}}
        kept = {tie: confidence for tie, confidence in guessed.items() if tie not in wrong}
        return cls.of(households, kept) if wrong else roles

    @cached_property
    def kinship(self) -> Kinship:
        return Kinship([*self.households.placing.facts, *self.guessed])

    @cached_property
    def _complete(self) -> Kinship:
        return self.kinship.completed()

    @cached_property
    def male(self) -> dict[int, float]:
        """Everyone's chance, given that partners are more often a man and a woman than not."""
        people = self.households.members.people
        own = {who: float(is_male) for who, is_male in given_genders(people.constraints).items()}
        own |= dict(zip(people.ids.tolist(), people.male.tolist(), strict=True))
        male = dict(own)
        for person in {who for tie in self.kinship.ties if tie.kind is TieKind.PARTNER for who in tie[1:]}:
            theirs = own.get(min(self.kinship.partners[person]), 0.5)
            fits_man = SAME_SEX_COUPLES + (1 - 2 * SAME_SEX_COUPLES) * (1 - theirs)
            mine = own.get(person, 0.5)
            male[person] = mine * fits_man / (mine * fits_man + (1 - mine) * (1 - fits_man))
        return male

    @cached_property
    def _chosen(self) -> int | None:
        """The person whose household the user chose, if they are still known."""
        people = self.households.members.people
        chosen = people.constraints.household
        return (
            chosen if chosen in people.index or any(chosen in tie[1:] for tie in self.kinship.ties) else None
        )

    @cached_property
    def _main_people(self) -> set[int]:
        """A household needs one of these, or it is a visitor's: much photographed, or tied by the user."""
        members = self.households.members
        main = np.array(members.ids)[members.presence >= MAIN_PRESENCE * members.presence.max()]
        stated = {who for tie in members.stated.ties for who in tie[1:]}
        return {*main.tolist(), *stated, *members.people.constraints.roles}

    @cached_property
    def household(self) -> Household:
        """The one that was chosen or stated, or else the one that agrees best with all trees."""
        households, complete = self.households, self._complete
        if self._chosen is not None:
            return self.kinship.household(self._chosen)
        stated_grandparents, stated_parents, stated_children, _ = households.placing.stated
        if stated_parents or stated_children:
            young = stated_children | linked(stated_parents, complete.children)
            heads = stated_parents | linked(young, complete.parents)
            young |= linked(heads, complete.children) | linked(young, complete.tied_siblings)
            return Household(heads | linked(heads, self.kinship.partners), young - heads)
        members = households.members
        # A household that only stated ties make has no chance in the trees, and still beats none.
        worth = households.worth * np.where(households.worth > 0, households.chances + 0.1, 1)
        found = {Household(frozenset(), frozenset()): 0.0}
        below = linked(members.ids, complete.children) - set(members.ids)
        for person in [*members.ids, *sorted(below)]:
            parents = complete.parents[person]
            children = linked(parents, complete.children) or complete.siblings(person) | {person}
            index = members.index.get(person)
            is_young = index is not None and (
                members.age[index] < MAX_AGE_ALONE or households.given[CHILD, index]
            )
            generations = linked(parents, complete.parents), parents, children
            if stated_grandparents and stated_grandparents.isdisjoint(generations[0]):
                continue
            if (parents or (is_young and len(children) > 1)) and self._main_people & set().union(
                *generations
            ):
                inside = np.array([[who in some for who in members.ids] for some in generations])
                found[Household(frozenset(parents), frozenset(children))] = (worth * inside).sum()
        kept = households.placing.kept_head
        best = max(found, key=lambda each: (kept in (each.parents or each.children), found[each]))
        if not best.children and stated_grandparents:  # whose grandchildren are not known yet
            return Household(frozenset(linked(stated_grandparents, complete.children)), frozenset())
        if not best.children:
            couples = sorted(tie[1:] for tie in self.kinship.ties if tie.kind is TieKind.PARTNER)
            couples = [couple for couple in couples if self._main_people & set(couple)]
            return Household(frozenset(couples[0] if couples else ()), frozenset())
        return Household(best.parents | linked(best.parents, self.kinship.partners), best.children)

    @property
    def head(self) -> int | None:
        """Someone whose household it is."""
        if self._chosen is not None:
            return self._chosen
        parents, children = self.household
        own = {parent for parent in parents if self._complete.children[parent] & children}
        stated = self.households.placing.stated.parents
        return min(own & stated or own or stated or parents or children, default=None)

    @cached_property
    def guesses(self) -> dict[int, RoleGuess]:
        """Also the roles that are too unsure to show."""
        constraints = self.households.members.people.constraints
        men = {person for person, male in self.male.items() if male > 0.5}
        roles = self.kinship.roles(self.household, men)
        guesses = {person: self._explained(person, role) for person, role in roles.items()}
        guesses = {
            who: guess for who, guess in guesses.items() if (who, guess.role) not in constraints.not_roles
        }
        given = {
            who: RoleGuess(role, 1.0, RoleReason(ReasonKind.GIVEN)) for who, role in constraints.roles.items()
        }
        return self._visitors(guesses | given) | guesses | given

    def _explained(self, person: int, role: Role) -> RoleGuess:
        households, (parents, children) = self.households, self.household
        ties = [tie for tie in self.guessed if person in tie[1:]]
        inward = {PARENT: children | parents, CHILD: parents | children, GRANDPARENT: parents}
        towards = inward.get(GENERATION.get(role, -1))
        stated = self.households.members.stated
        near = stated.parents[person] | stated.children[person] | stated.all_partners(person)
        if not ties or (towards and (near | stated.siblings(person)) & towards):
            return RoleGuess(role, 0.95, RoleReason(ReasonKind.FOLLOWS_FROM_TIE))
        confidence = max(self.guessed[tie] for tie in ties)
        if role not in GENERATION:
            return RoleGuess(role, confidence, RoleReason(self._outside_reason(person)))
        index, generation = households.members.index.get(person), GENERATION[role]
        if index is None:
            return RoleGuess(role, confidence, RoleReason(ReasonKind.FOLLOWS_FROM_TIE))
        if self._chosen is None and (chance := households.chances[generation, index]) > 0:
            # A tie that is kept or required is shown whatever the trees say, and so is its role.
            is_placed = not households.placing.ties.keys().isdisjoint(ties)
            confidence = min(max(float(chance), confidence * is_placed), 0.99)
        if role is not Role.CHILD:
            confidence *= max(self.male[person], 1 - self.male[person])
        return RoleGuess(role, confidence, self._reason(person, generation))

    def _outside_reason(self, person: int) -> ReasonKind:
        return ReasonKind.COUPLE if person in self.household.parents else ReasonKind.IN_THE_TREE

    def _reason(self, person: int, generation: int) -> RoleReason:
        members, (parents, children) = self.households.members, self.household
        if generation == CHILD:
            others, sign = self._complete.parents[person] & parents, -1
            by_age, by_company = ReasonKind.YOUNGER_THAN_PARENTS, ReasonKind.SEEN_WITH_PARENTS
        elif generation == PARENT:
            others, sign = self._complete.children[person] & children, 1
            by_age, by_company = ReasonKind.OLDER_THAN_CHILDREN, ReasonKind.SEEN_WITH_CHILDREN
        else:
            others, sign = self._complete.children[person] & parents, 1
            by_age, by_company = ReasonKind.OLDER_THAN_A_PARENT, ReasonKind.SEEN_WITH_A_PARENT
        otherwise = ReasonKind.YOUNG_SIBLINGS if generation == CHILD else ReasonKind.PARTNER_OF_A_PARENT
        own, theirs = members.index[person], [members.index[who] for who in others if who in members.index]
        if not others:
            return RoleReason(otherwise)
        met = [other for other in theirs if members.photos_together[own, other]]
        years = round(sign * members.line.gaps[own, met].mean()) if met else 0
        if PLAUSIBLE_GAPS[0] <= years <= PLAUSIBLE_GAPS[1]:
            return RoleReason(by_age, years, len(met))
        return RoleReason(by_company, people=len(others))

    def _visitors(self, known: dict[int, RoleGuess]) -> dict[int, RoleGuess]:
        """People who keep turning up with the family are relatives or friends."""
        members = self.households.members
        people, calibration = members.people, members.people.calibration
        heads = self.household.parents
        family = [who for who, guess in known.items() if guess.role in GENERATION or who in heads]
        family = [who for who in family if who in people.index]
        if not family or not calibration.shows_kinship:
            return {}
        core = np.array([people.index[who] for who in family])
        visits, embeddings = shared(people.at_occasions, core), people.embeddings[0]
        alike = np.clip(_kinship_odds(embeddings @ embeddings[core].T, calibration), -1.5, 3)
        elders = [known[who].role in (Role.GRANDFATHER, Role.GRANDMOTHER) for who in family]
        with_elders = WITH_GRANDPARENTS * visits[:, elders].max(1, initial=0) / (people.occasions + 2)
        kin = sigmoid(RELATIVE_ODDS + alike + with_elders)
        # Someone may well be in the tree, although no one place in it is likely enough to show.
        trees = self.households.trees
        kin[members.indices] += (1 - kin[members.indices]) * trees.mean(trees.has_ties)
        # Whoever the user called a relative in another household is not turned into a friend here.
        ruled_out = {*people.constraints.not_roles}
        for roles in people.constraints.other_households:
            ruled_out |= {(who, Role.FRIEND) for who, role in roles.items() if role is Role.RELATIVE}
        guesses = {}
        recurring = (visits.max(1) >= MIN_VISITS) & ~members.excluded & ~seen_once(people)
        for index in np.flatnonzero(recurring).tolist():
            person, sure = int(people.ids[index]), 1 - 0.5 ** float(visits[index].max())
            why = (
                ReasonKind.LOOKS_RELATED
                if alike[index] > with_elders[index]
                else ReasonKind.WITH_GRANDPARENTS
            )
            relative = RoleGuess(Role.RELATIVE, sure * kin[index], RoleReason(why))
            friend = RoleGuess(Role.FRIEND, sure * (1 - kin[index]), RoleReason(ReasonKind.FREQUENT_VISITOR))
            allowed = [g for g in (relative, friend) if (person, g.role) not in ruled_out]
            if allowed:
                likelier = max(allowed, key=lambda guess: guess.confidence)
                guesses[person] = likelier if len(allowed) > 1 else likelier._replace(confidence=sure)
        return guesses


def _kinship_odds(cosines: np.ndarray, known: Calibration) -> np.ndarray:
    """From (people, family), the log-likelihood ratio of being close kin to any one of the family."""
    unrelated = log_normal(cosines - known.unrelated, known.unrelated_spread**2)
    kin = [log_normal(cosines - mean, known.unrelated_spread**2) for mean in (known.parent, known.sibling)]
    ratios = np.hstack([odds - unrelated for odds in kin])
    return np.logaddexp.reduce(ratios, axis=1) - np.log(ratios.shape[1])
