"""The energy of roles: every couple (or single parent) is tried as the head of the household.

Given the heads, each other person is their child, a parent of one of them, or an outsider. How often someone
is seen, and with whom, sets the prior; age gaps, likeness and stature are the evidence. Scores are
log-likelihood ratios against a library with no family in it. Constants were chosen on the even-numbered albums.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famgui.domain.roles import GENERATION, Role, TieKind
from famgui.inference.arrays import log_normal, sigmoid
from famgui.inference.profiles import Profiles

CHILD, ELDER_OF_FIRST, ELDER_OF_SECOND, OUTSIDER = range(4)
PARENTS = (Role.FATHER, Role.MOTHER)
GRANDPARENTS = (Role.GRANDFATHER, Role.GRANDMOTHER)
MOST_HEADS, MOST_MEMBERS = 16, 60

NO_FAMILY = 0.2
SINGLE_PARENT, SAME_SEX = 0.1, 0.03
HEAD_PRESENCE = 1.5  # power of a person's presence in the prior that they head the household
# Gaps in apparent age, in years. Mothers are younger than fathers, and are judged younger still.
FATHER_GAP, MOTHER_GAP, GENERATION_SPREAD, COUPLE_SPREAD = 29.0, 21.0, 4.0, 3.0
ANY_GAP = 70.0  # the range of years that an outsider's birth may fall in
ODD_AGE = 0.01
LEAST_PARENT_AGE = 21.0
NOT_BY_BIRTH = 0.05  # adopted, a stepchild, or just unlike
OUTSIDE_KIN = 0.3
# The prior that someone is a child of the house: at most, if they are grown, and the presence that halves it.
CHILD_PRIOR, GROWN_CHILD_PRIOR, CHILD_PRESENCE = 0.9, 0.7, 0.15
ELDER_PRIOR = 0.08
STATURE_WEIGHT = 0.5  # set by judgement: no labelled album has real layouts
TOLD = 4.0  # the log-odds that a tie given by the user lends to a household that it fits
IMPOSSIBLE = -1e3


@dataclass(frozen=True, eq=False)
class Households:
    """Square tables follow `members`, with one more row and column at index -1 for an absent partner."""

    people: Profiles

    @cached_property
    def members(self) -> np.ndarray:
        """Indices of the people worth weighing: those seen most, and those the user spoke of."""
        said, index = self.people.said, self.people.index
        spoken = {person for person, role in said.roles.items() if role in GENERATION}
        spoken |= {person for tie in said.ties if tie.kind is not TieKind.FRIEND for person in tie[1:]}
        most = np.argsort(-self.people.presence, kind="stable")[:MOST_MEMBERS]
        return np.union1d(most, np.array([index[person] for person in spoken if person in index], int))

    def _of(self, values: np.ndarray) -> np.ndarray:
        return np.append(values[self.members], values[self.members].mean())

    def has_role(self, *roles: Role | None) -> np.ndarray:
        given = self.people.said.roles
        return np.array([p in given and given[p] in roles for p in self._ids] + [False])

    def refuses(self, role: Role) -> np.ndarray:
        refused = np.array([(person, role) in self.people.said.not_roles for person in self._ids] + [False])
        return refused & ~self.has_role(role)

    @cached_property
    def _ids(self) -> list[int]:
        return self.people.ids[self.members].tolist()

    def tied(self, kind: TieKind, *, denied: bool = False) -> np.ndarray:
        """Whether the row is the `kind` of the column, by the user's word (or, if `denied`, is not)."""
        place = {person: index for index, person in enumerate(self._ids)}
        table = np.zeros((len(place) + 1,) * 2, bool)
        for tie in self.people.said.not_ties if denied else self.people.said.ties:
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
        """As a share of the most present person's; in a small album the counts say less."""
        presence = self._of(self.people.presence)
        return (presence + 1) / (presence.max() + 1)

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
        born, variance = map(self._of, self.people.timeline)
        return born - born[:, None], variance + variance[:, None]

    @property
    def usual_gap(self) -> np.ndarray:
        """A column: how much older than their children each person would seem."""
        return (MOTHER_GAP + (FATHER_GAP - MOTHER_GAP) * self.male)[:, None]

    def age_gap(self, mean: np.ndarray, spread: float) -> np.ndarray:
        """That the row is about `mean` years older than the column."""
        gap, variance = self.gaps
        return np.logaddexp(log_normal(gap - mean, variance + spread**2) + np.log(ANY_GAP), np.log(ODD_AGE))

    @cached_property
    def likeness(self) -> tuple[np.ndarray, np.ndarray]:
        """That two are parent and child, and that they are unrelated, by their looks."""
        return tuple(
            np.pad(table, (0, 1)) for table in family_likeness(self.people, self.members, self.members)
        )

    @cached_property
    def stature(self) -> np.ndarray:
        """A parent stands over a young child, and has the larger head."""
        young = sigmoid((13 - self._of(self.people.age)) / 2)
        return STATURE_WEIGHT * np.pad(self.people.stature(self.members), (0, 1)) * young

    @cached_property
    def parenthood(self) -> np.ndarray:
        """That the row is a parent of the column, apart from their ages."""
        by_birth, unrelated = self.likeness
        return np.logaddexp(by_birth, unrelated + np.log(NOT_BY_BIRTH)) + self.stature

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
        apt = np.argsort(-fit[:-1], kind="stable")[:MOST_HEADS]
        apt = np.append(apt[fit[apt] > 0], -1)
        first, second = (apt[side] for side in np.triu_indices(len(apt), 1))
        allowed = given[first].astype(int) + given[second] >= min(given.sum(), 2)
        return first[allowed], second[allowed]

    @cached_property
    def _grown(self) -> np.ndarray:
        return sigmoid((self._of(self.people.age) - LEAST_PARENT_AGE) / 2)

    def prior(self) -> np.ndarray:
        """Of each household: its heads are grown, seen often and, if two, seen together."""
        first, second = self.heads
        head = self.presence**HEAD_PRESENCE * self._grown
        couple = head[second] * (0.05 + self.together[first, second])
        weight = head[first] * np.where(second < 0, SINGLE_PARENT, couple)
        return np.log((1 - NO_FAMILY) * weight / max(weight.sum(), 0.5) + 1e-12)

    def partnership(self) -> np.ndarray:
        """Partners are near in age, do not look related, and are more often a man and a woman than not."""
        first, second = self.heads
        mixed = self.male[first] * (1 - self.male[second]) + (1 - self.male[first]) * self.male[second]
        odds = (self.age_gap(self.usual_gap - self.usual_gap.T, COUPLE_SPREAD) + self.likeness[1])[first, second]
        odds += np.log(2 * (mixed * (1 - SAME_SEX) + (1 - mixed) * SAME_SEX))
        partners = self.tied(TieKind.PARTNER)
        otherwise = (
            self.tied(TieKind.PARTNER, denied=True) | self.tied(TieKind.SIBLING) | self.tied(TieKind.FRIEND)
        )
        otherwise |= self.tied(TieKind.PARENT) | self.tied(TieKind.PARENT).T
        given = self.has_role(*PARENTS)
        taken = partners.any(1)[first] | partners.any(1)[second]
        odds = np.where(second < 0, -TOLD * taken, odds)
        odds = np.where((otherwise[first, second] | taken) & (second >= 0), IMPOSSIBLE, odds)
        return np.where(partners[first, second] | given[first] & given[second], TOLD, odds)

    @cached_property
    def places(self) -> np.ndarray:
        """The score of each member in each place, for each household: (households, members, 4)."""
        first, second = self.heads
        couple = (second >= 0)[:, None]
        generation = self.age_gap(self.usual_gap, GENERATION_SPREAD)
        child = np.where(couple, (generation[first] + generation[second]) / 2, generation[first])
        child += self.parenthood[first] + self.parenthood[second]
        elder = generation.T + self.parenthood.T
        # An absent partner's parents may still visit.
        in_law = np.where(couple, elder[second], generation.T[first] + np.log(NOT_BY_BIRTH))
        evidence = np.stack([child, elder[first], in_law, np.zeros_like(child)], axis=2)

        near = np.maximum(self.together[first], self.together[second])
        often = sigmoid(3 * np.log(self.presence / CHILD_PRESENCE))
        child_prior = near * often * (CHILD_PRIOR + (GROWN_CHILD_PRIOR - CHILD_PRIOR) * self._grown)
        elder_prior = near * ELDER_PRIOR * self._grown * np.minimum(self.presence / 0.02, 1)
        priors = np.stack([child_prior, elder_prior, elder_prior, 1 - child_prior - 2 * elder_prior], axis=2)
        scores = self._obeying(np.log(np.maximum(priors, 1e-9)) + evidence, evidence)
        for head in self.heads:
            scores[np.arange(len(head)), head] = IMPOSSIBLE, IMPOSSIBLE, IMPOSSIBLE, 0
        return scores[:, :-1]

    def _obeying(self, scores: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        """The scores with places ruled in and out by the roles and ties that the user gave."""
        first, second = self.heads
        parent, denied = self.tied(TieKind.PARENT), self.tied(TieKind.PARENT, denied=True)
        beside = self.tied(TieKind.SIBLING) | self.tied(TieKind.FRIEND) | self.tied(TieKind.PARTNER)
        own, single = parent[first] | parent[second], (second < 0)[:, None]
        barred = np.zeros(scores.shape, bool)
        barred[..., :OUTSIDER] = (beside[first] | beside[second])[..., None]
        barred[..., CHILD] |= denied[first] & (denied[second] | single) | self.refuses(Role.CHILD)
        barred[..., CHILD] |= parent.any(0) & ~own
        no_elder = np.where(self.male > 0.5, self.refuses(Role.GRANDFATHER), self.refuses(Role.GRANDMOTHER))
        for place, head in ((ELDER_OF_FIRST, first), (ELDER_OF_SECOND, second)):
            barred[..., place] |= denied.T[head] | no_elder | (parent.sum(0)[head] > 1)[:, None]
        scores = np.where(barred, IMPOSSIBLE, scores)

        told = np.stack([own, parent.T[first], parent.T[second], np.zeros_like(own)], axis=2)
        scores = np.where(told.any(2, keepdims=True), np.where(told, TOLD + evidence / 2, IMPOSSIBLE), scores)

        child, elder = self.has_role(Role.CHILD), self.has_role(*GRANDPARENTS)
        given = np.stack(
            [child, elder, elder, self.has_role(None, Role.RELATIVE, Role.FRIEND, *PARENTS)], axis=1
        )
        fitting = np.where(barred, -2 * TOLD, evidence + TOLD * told)
        return np.where(given.any(1, keepdims=True), np.where(given, fitting, IMPOSSIBLE), scores)

    @cached_property
    def chances(self) -> np.ndarray:
        """The probability of each household. What is left over is that of no family at all."""
        scores = self.prior() + self.partnership() + np.logaddexp.reduce(self.places, axis=2).sum(1)
        spoken = self.has_role(*GENERATION).any()
        nobody = IMPOSSIBLE / 2 if self.has_role(*PARENTS).any() else np.log(NO_FAMILY) - TOLD * spoken
        return np.exp(scores - np.logaddexp.reduce(np.append(scores, nobody)))


def family_likeness(people: Profiles, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log-likelihood ratios of parent and child, and of no kin, against the mix found among outsiders."""
    known, (looks, noise) = people.calibration, people.looks
    seen = looks[rows] @ looks[columns].T
    blur = known.stranger_spread**2 * (np.add.outer(noise[rows], noise[columns]) / 2)
    kin = log_normal(seen - known.parent, known.parent_spread**2 + blur)
    unrelated = log_normal(seen - known.unrelated, known.unrelated_spread**2 + blur)
    outsider = np.logaddexp(kin + np.log(OUTSIDE_KIN), unrelated + np.log(1 - OUTSIDE_KIN))
    return np.maximum(kin - outsider, -4), np.maximum(unrelated - outsider, -4)
