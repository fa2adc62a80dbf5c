"""The energy of roles: every couple (or single parent) is tried as the head of the household.

Given the heads, each other person is their child, a parent or a sibling of one of them, or an outsider. How
often someone is seen sets the prior; meetings, age gaps, likeness and stature are the evidence. Scores are
log-odds against being an outsider. Constants were chosen on the family albums together with simulated
households, classes and offices; docs/inference.md says how.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famgui.domain.roles import GENERATION, Role, TieKind
from famgui.inference.arrays import log_normal, sigmoid
from famgui.inference.likeness import Likeness, family_likeness
from famgui.inference.profiles import Profiles

CHILD, ELDER_OF_FIRST, ELDER_OF_SECOND, SIBLING, OUTSIDER = range(5)
PARENTS = (Role.FATHER, Role.MOTHER)
GRANDPARENTS = (Role.GRANDFATHER, Role.GRANDMOTHER)
MAX_HEADS, MAX_MEMBERS = 16, 60

# The odds of each place for the person seen most, and the power of their presence by which those fall.
HEAD_ODDS, CHILD_ODDS, KIN_ODDS = 600.0, 50.0, 1.4
HEAD_PRESENCE, CHILD_PRESENCE, KIN_PRESENCE = 2.5, 3.0, 0.35
CHILD_UNSEEN = 4.0  # photos granted to everyone: in a small album, a child may well be in only two
OTHER_CIRCLE = 0.05  # set by judgement
VISITOR = 0.3  # below this presence, a single parent's friend is likelier than a partner behind the camera
SIBLING_SHARE = 0.35  # a head's sibling, beside a head's parent
GROWN_CHILD = 0.8  # what is left of the odds of being a child for an adult
SAME_SEX = 0.04
# How much older than a newborn its parents seem, in years. Mothers are younger, and are judged younger still.
FATHER_GAP, MOTHER_GAP, GENERATION_SPREAD, PEER_SPREAD = 31.5, 26.5, 6.0, 3.0
GAP_SHRINKS = 0.3  # for each year of the child's age, as adults' ages are underestimated ever more
LATE_PARENTS = 2.3  # gaps stray this much further upwards than downwards
ANY_GAP = 70.0  # the range of years that an outsider's birth may fall in
ODD_AGE = 0.01
YOUNG, MIN_PARENT_AGE = 13.0, 21.0
MIN_GAP = 6.0  # a parent who seems only this much older than a child is half as likely
NOT_BY_BIRTH = 0.12  # adopted, a stepchild, or just unlike
UNMET_CHILD, UNMET_KIN = 0.01, 0.1  # the odds left to someone who is never with the heads
THROUGH_SIBLINGS = 0.8  # and to someone who is only with their children
UNMET_PARTNER = 0.1  # one of them holds the camera, or they live apart
# The odds that a library is a family's, for each occasion that its closest pair share, and at most.
FAMILY_ODDS, MAX_FAMILY_ODDS = 5.0, 40.0
REGULAR = 0.6  # the presence from which someone counts as one in full
USUAL_REGULARS, CROWDED = 5.0, 0.35  # each regular past these makes a class or a team likelier
GROWN_FAMILY = 0.4  # and adults who are often together may be colleagues
ONE_AGE = 0.6  # each further child says less, as the members of any group tend to be of one age
COUPLES = 8.0  # families with two parents in their photos, for each with one
ROOM_FOR = 6.0  # past this many regulars, being seen often no longer makes someone a child
FAMILY_SIZES = np.array([0.26, 0.34, 0.2, 0.1, 0.05, 0.03, 0.02])  # the chance of one child, two, ...
STATURE_WEIGHT = 0.5  # set by judgement: no labelled album has real layouts
TOLD = 4.0  # the log-odds that a tie given by the user lends to a household that it fits
MISFIT = 3.0  # set by judgement
IMPOSSIBLE = -1e3


@dataclass(frozen=True, eq=False)
class Households:
    """Square tables follow `members`, with one more row and column at index -1 for an absent partner."""

    people: Profiles

    @cached_property
    def _spoken(self) -> np.ndarray:
        """Indices of the people whom the user gave a family role or tie."""
        constraints, index = self.people.constraints, self.people.index
        spoken = {person for person, role in constraints.roles.items() if role in GENERATION}
        spoken |= {person for tie in constraints.ties if tie.kind is not TieKind.FRIEND for person in tie[1:]}
        return np.array([index[person] for person in spoken if person in index], int)

    @cached_property
    def _seen(self) -> np.ndarray:
        """Everyone's presence. Once the user has pointed to a family, other circles hardly count."""
        people, circle = self.people, self._spoken
        if not len(circle):
            return people.presence
        for _step in range(2):  # those whom they meet, and whom those meet
            circle = np.flatnonzero(people.at_occasions @ people.at_occasions[circle].sum(0))
        return people.presence * np.where(np.isin(np.arange(len(people)), circle), 1, OTHER_CIRCLE)

    @cached_property
    def members(self) -> np.ndarray:
        """Indices of the people worth weighing: those seen most, and those the user spoke of."""
        most = np.argsort(-self._seen / self.people.lifetime, kind="stable")[:MAX_MEMBERS]
        return np.union1d(most, self._spoken)

    def _of(self, values: np.ndarray) -> np.ndarray:
        return np.append(values[self.members], values[self.members].mean())

    def has_role(self, *roles: Role | None) -> np.ndarray:
        given = self.people.constraints.roles
        return np.array([p in given and given[p] in roles for p in self._ids] + [False])

    def refuses(self, role: Role) -> np.ndarray:
        refused = np.array(
            [(person, role) in self.people.constraints.not_roles for person in self._ids] + [False]
        )
        return refused & ~self.has_role(role)

    @cached_property
    def _ids(self) -> list[int]:
        return self.people.ids[self.members].tolist()

    def tied(self, kind: TieKind, *, denied: bool = False) -> np.ndarray:
        """Whether the row is the `kind` of the column, by the user's word (or, if `denied`, is not)."""
        place = {person: index for index, person in enumerate(self._ids)}
        table = np.zeros((len(place) + 1,) * 2, bool)
        for tie in self.people.constraints.not_ties if denied else self.people.constraints.ties:
            if tie.kind is kind and tie.first in place and tie.second in place:
                table[place[tie.first], place[tie.second]] = True
        return table if kind is TieKind.PARENT else table | table.T

    @cached_property
    def male(self) -> np.ndarray:
        """The chance that the word for their role is father or grandfather."""
        male = np.where(self.has_role(Role.FATHER, Role.GRANDFATHER), 1, self._of(self.people.male))
        return np.where(self.has_role(Role.MOTHER, Role.GRANDMOTHER), 0, male)

    @cached_property
    def presence(self) -> np.ndarray:
        """Since their birth, as a share of the most present person's. Small counts say less."""
        return self._presence(1)

    def _presence(self, unseen: float) -> np.ndarray:
        presence = self._of(self._seen)
        lifelong = np.minimum(presence / self._of(self.people.lifetime), presence.max())
        return (lifelong + unseen) / (presence.max() + unseen)

    @cached_property
    def together(self) -> np.ndarray:
        """From 0 for two who never meet to 1 for two who are photographed together as a family is."""
        people, members = self.people, self.members
        photos = people.shared(people.in_photos, members)[members]
        occasions = people.shared(people.at_occasions, members)[members]
        fewer = np.minimum.outer(people.occasions[members], people.occasions[members])
        met = np.where(photos > 0, 1, 0.5) * occasions / np.sqrt(fewer)
        return np.pad((1 - np.exp(-3 * met)) * ~np.eye(len(members), dtype=bool), (0, 1))

    @cached_property
    def gaps(self) -> tuple[np.ndarray, np.ndarray]:
        """How many years older the row is than the column, and the variance of that."""
        born = self._of(self.people.timeline[0])
        return born - born[:, None], self._doubts + self._doubts[:, None]

    @property
    def _doubts(self) -> np.ndarray:
        return self._of(self.people.timeline[1])

    @cached_property
    def generation_gaps(self) -> np.ndarray:
        """How much older the row would seem than the column if they were parent and child."""
        newborn = MOTHER_GAP + (FATHER_GAP - MOTHER_GAP) * self.male
        return newborn[:, None] - GAP_SHRINKS * np.minimum(self._of(self.people.age), 45)

    def _generation_apart(self, surplus: np.ndarray, variance: np.ndarray) -> np.ndarray:
        """That the column is a generation younger, from how far the gap exceeds `generation_gaps`."""
        return age_gap(np.minimum(surplus, surplus / LATE_PARENTS), variance + GENERATION_SPREAD**2)

    @cached_property
    def peers(self) -> np.ndarray:
        """That two are of one generation, by their ages."""
        gap, variance = self.gaps
        usual = (FATHER_GAP - MOTHER_GAP) * (self.male[:, None] - self.male)
        return age_gap(gap - usual, variance + PEER_SPREAD**2)

    @cached_property
    def likeness(self) -> Likeness:
        tables = family_likeness(self.people, self.members, self.members)
        return Likeness(*(np.pad(table, (0, 1)) for table in tables))

    @cached_property
    def stature(self) -> np.ndarray:
        """A parent stands over a young child, and has the larger head."""
        young = sigmoid((YOUNG - self._of(self.people.age)) / 2)
        return STATURE_WEIGHT * np.pad(self.people.stature(self.members), (0, 1)) * young

    @cached_property
    def parenthood(self) -> np.ndarray:
        """That the row is a parent of the column: alike, taller, and at the least clearly older."""
        odds = _unless_adopted(self.likeness.parent, self.likeness) + self.stature
        odds += np.log(sigmoid((self.gaps[0] - MIN_GAP) / 2) + 1e-4)
        odds[-1] = 0
        return odds

    @cached_property
    def siblinghood(self) -> np.ndarray:
        """That two are siblings, by their looks."""
        return _unless_adopted(self.likeness.sibling, self.likeness)

    @cached_property
    def heads(self) -> tuple[np.ndarray, np.ndarray]:
        """The two heads of each household to try; the second is -1 for a single parent."""
        given = self.has_role(*PARENTS)
        barred = self.has_role(None, *(set(Role) - set(PARENTS)))
        barred |= self.refuses(Role.FATHER) & (self.male > 0.2) | self.refuses(Role.MOTHER) & (
            self.male < 0.8
        )
        fit = (
            np.where(barred, 0, self.presence * self._grown)
            + given
            + self.tied(TieKind.PARENT).any(1) * ~barred
        )
        apt = np.argsort(-fit[:-1], kind="stable")[:MAX_HEADS]
        apt = np.append(apt[fit[apt] > 0], -1)
        first, second = (apt[side] for side in np.triu_indices(len(apt), 1))
        allowed = given[first].astype(int) + given[second] >= min(given.sum(), 2)
        return first[allowed], second[allowed]

    @cached_property
    def _grown(self) -> np.ndarray:
        return sigmoid((self._of(self.people.age) - MIN_PARENT_AGE) / 2)

    def prior(self) -> np.ndarray:
        """Of each household: its heads are grown, seen often and, if two, seen together."""
        first, second = self.heads
        head = HEAD_ODDS * self.presence**HEAD_PRESENCE * self._grown
        partner = head[second] * (UNMET_PARTNER + self.together[first, second])
        partner /= 1 + (VISITOR / np.minimum(self.presence[first], self.presence[second])) ** 4
        return np.log(head[first] * np.where(second < 0, 1, partner) + 1e-12)

    def male_beside(self, one: np.ndarray | int, partner: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        """How likely a couple are if the one is a man, and if a woman."""
        fits_man = SAME_SEX + (1 - 2 * SAME_SEX) * (1 - self.male[partner])
        return self.male[one] * fits_man, (1 - self.male[one]) * (1 - fits_man)

    def partnership(self) -> np.ndarray:
        """Partners are near in age, do not look related, and are more often a man and a woman than not."""
        first, second = self.heads
        odds = (self.peers + self.likeness.unrelated)[first, second]
        odds += np.log(2 * sum(self.male_beside(first, second)))
        # Someone of the same gender who comes now and then is likelier a sibling or a friend.
        alike = 1 - np.abs(self.male[first] - self.male[second])
        odds += alike * np.log(np.minimum(self.presence[first], self.presence[second]))
        # Two who both look like a given grandparent's children are siblings.
        descent = self.parenthood[self.has_role(*GRANDPARENTS)]
        odds -= MISFIT * np.maximum(np.minimum(descent[:, first], descent[:, second]), 0).sum(0)
        partners = self.tied(TieKind.PARTNER)
        # Two who are said not to be partners may still be the parents.
        otherwise = self.tied(TieKind.SIBLING) | self.tied(TieKind.FRIEND)
        otherwise |= self.tied(TieKind.PARENT) | self.tied(TieKind.PARENT).T
        given = self.has_role(*PARENTS)
        taken = (partners[first] | partners[second]).any(1)
        odds = np.where(second < 0, -TOLD * taken, odds)
        odds = np.where((otherwise[first, second] | taken) & (second >= 0), IMPOSSIBLE, odds)
        return np.where(partners[first, second] | given[first] & given[second], TOLD, odds)

    @cached_property
    def _as_children(self) -> np.ndarray:
        """The evidence that each member is a child of each household's heads: (households, members)."""
        first, second = self.heads
        partner, (gap, _) = np.where(second < 0, first, second), self.gaps
        # The errors in two parents' ages partly cancel.
        surplus, variance = gap - self.generation_gaps, self._doubts
        parents = (variance[first] + variance[partner]) / np.where(second < 0, 2, 4)
        odds = self._generation_apart((surplus[first] + surplus[partner]) / 2, parents[:, None] + variance)
        odds += self.parenthood[first] + self.parenthood[second]
        odds += np.log(1 - (1 - GROWN_CHILD) * self._grown)
        with_parents = (self.together[first] + self.together[partner]) / 2
        # Children also look like one another, and are photographed together.
        likely = sigmoid(odds + np.log((UNMET_CHILD + with_parents) * self._child_odds)) * self._free
        others, alike = likely * self.presence, np.exp(self.siblinghood) * ~np.eye(len(variance), dtype=bool)
        lift = (others @ alike + 0.2) / (others.sum(1, keepdims=True) - others + 0.2)
        with_siblings = THROUGH_SIBLINGS * np.minimum(likely @ self.together, 1)
        return odds + np.log(lift * (UNMET_CHILD + np.maximum(with_parents, with_siblings)))

    @cached_property
    def _child_odds(self) -> np.ndarray:
        odds = CHILD_ODDS * self._presence(CHILD_UNSEEN) ** CHILD_PRESENCE
        excess = max((odds / (1 + odds))[:-1].sum() - ROOM_FOR, 0)
        return odds / (1 + odds * excess / ROOM_FOR)

    @cached_property
    def _free(self) -> np.ndarray:
        """For each household, the members who do not head it."""
        first, second = self.heads
        members = np.arange(len(self.members) + 1)
        return (members != first[:, None]) & (members != second[:, None]) & (members < len(self.members))

    @cached_property
    def places(self) -> np.ndarray:
        """The score of each member in each place, for each household: (households, members, 5)."""
        first, second = self.heads
        couple, (gap, variance) = (second >= 0)[:, None], self.gaps
        older = self._generation_apart(gap - self.generation_gaps, variance).T
        met = np.log(UNMET_KIN + np.maximum(self.together[first], self.together[second]))
        elder = older + self.parenthood.T
        # An absent partner's parents may still visit.
        in_law = np.where(couple, elder[second], older[first] + np.log(NOT_BY_BIRTH))
        sibling = self.peers + self.siblinghood
        sibling = np.logaddexp(sibling[first], np.where(couple, sibling[second], -np.inf))
        evidence = np.stack(
            [self._as_children, elder[first] + met, in_law + met, sibling + met, 0 * met], axis=2
        )

        kin = KIN_ODDS * self.presence**KIN_PRESENCE * self._grown
        priors = np.stack([self._child_odds, kin, kin, kin * SIBLING_SHARE, np.ones_like(kin)], axis=1)
        scores = self._obeying(np.log(priors + 1e-9) + evidence, evidence)
        scores[~self._free] = *[IMPOSSIBLE] * OUTSIDER, 0
        return scores[:, :-1]

    def _obeying(self, scores: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        """The scores with places ruled in and out by the roles and ties that the user gave."""
        first, second = self.heads
        parent, denied = self.tied(TieKind.PARENT), self.tied(TieKind.PARENT, denied=True)
        beside = self.tied(TieKind.SIBLING) | self.tied(TieKind.FRIEND) | self.tied(TieKind.PARTNER)
        own, single = parent[first] | parent[second], (second < 0)[:, None]
        barred = np.zeros(scores.shape, bool)
        barred[..., :SIBLING] = (beside[first] | beside[second])[..., None]
        barred[..., CHILD] |= denied[first] & (denied[second] | single) | self.refuses(Role.CHILD)
        barred[..., CHILD] |= parent.any(0) & ~own
        no_elder = np.where(self.male > 0.5, self.refuses(Role.GRANDFATHER), self.refuses(Role.GRANDMOTHER))
        for place, head in ((ELDER_OF_FIRST, first), (ELDER_OF_SECOND, second)):
            barred[..., place] |= denied.T[head] | no_elder | (parent.sum(0)[head] > 1)[:, None]
        scores = np.where(barred, IMPOSSIBLE, scores)

        sibling = self.tied(TieKind.SIBLING)[first] | self.tied(TieKind.SIBLING)[second]
        told = np.stack([own, parent.T[first], parent.T[second], sibling, np.zeros_like(own)], axis=2)
        scores = np.where(told.any(2, keepdims=True), np.where(told, TOLD + evidence / 2, IMPOSSIBLE), scores)

        child, elder = self.has_role(Role.CHILD), self.has_role(*GRANDPARENTS)
        outside = self.has_role(None, Role.RELATIVE, Role.FRIEND, *PARENTS)
        given = np.stack([child, elder, elder, self.has_role(Role.RELATIVE), outside], axis=1)
        # A household must explain the roles that the user gave, so a poor fit counts the more.
        fitting = np.where(barred, -2 * TOLD, evidence + MISFIT * np.minimum(evidence, 0) + TOLD * told)
        return np.where(given.any(1, keepdims=True), np.where(given, fitting, IMPOSSIBLE), scores)

    @cached_property
    def chances(self) -> np.ndarray:
        """The probability of each household, given that there is one."""
        scores = self.prior() + self.partnership() + np.logaddexp.reduce(self.places, axis=2).sum(1)
        return np.exp(scores - np.logaddexp.reduce(scores))

    @property
    def spoken_of(self) -> bool:
        """Whether the user has said that there is a family."""
        return bool(self.has_role(*GENERATION).any() or self.tied(TieKind.PARENT).any())

    @cached_property
    def chance_of_family(self) -> float:
        """That the library shows parents and their children at all.

        It must be about a few people who meet, and some of those must fit as children better than any set
        of that many regulars would.
        """
        if self.spoken_of:
            return 1.0
        people, odds = self.people, self._child_odds * self._free
        meetings = people.shared(people.at_occasions, self.members)[self.members]
        prior = min(FAMILY_ODDS * np.triu(meetings, 1).max() * people.coverage, MAX_FAMILY_ODDS)
        prior *= CROWDED ** max((np.minimum(self.presence[:-1] / REGULAR, 1) ** 2).sum() - USUAL_REGULARS, 0)
        grown = 1 - (1 - GROWN_FAMILY) * self._grown[:-1]
        fitting = _sets(np.exp(self.places[..., CHILD]) * grown) / np.maximum(_sets(odds), 1e-30)
        fitting *= ONE_AGE ** np.arange(len(FAMILY_SIZES))
        heads = np.exp(self.prior()) * np.where(self.heads[1] < 0, 1, COUPLES / HEAD_ODDS)
        evidence = heads * np.exp(self.partnership()) @ (fitting @ FAMILY_SIZES) / max(heads.sum(), 1)
        return float(1 - 1 / (1 + prior * evidence))


def age_gap(surplus: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """That two people are a given number of years apart, from how far they seem to exceed it."""
    return np.logaddexp(log_normal(surplus, variance) + np.log(ANY_GAP), np.log(ODD_AGE))


def _unless_adopted(by_birth: np.ndarray, likeness: Likeness) -> np.ndarray:
    return np.logaddexp(by_birth + np.log(1 - NOT_BY_BIRTH), likeness.unrelated + np.log(NOT_BY_BIRTH))


def _sets(weights: np.ndarray) -> np.ndarray:
    """For each row, the summed product of the weights over all sets of one column, of two, and so on."""
    sums = np.eye(1, len(FAMILY_SIZES) + 1).repeat(len(weights), 0)
    for column in weights.T:
        sums[:, 1:] += sums[:, :-1] * column[:, None]
    return sums[:, 1:]
