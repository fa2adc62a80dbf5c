"""The likeliest household put into words: ties, the roles that follow from them, and why."""

from dataclasses import dataclass, field

import numpy as np

from famgui.domain.people import PersonGuess, Question, QuestionKind
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.i18n import _, ngettext
from famgui.inference.arrays import sigmoid
from famgui.inference.household import (
    CHILD,
    ELDER_OF_FIRST,
    ELDER_OF_SECOND,
    GRANDPARENTS,
    MIN_PARENT_AGE,
    OUTSIDER,
    PARENTS,
    PEER_SPREAD,
    SIBLING,
    Households,
)
from famgui.inference.likeness import family_likeness
from famgui.inference.profiles import Profiles

# The rest is set by judgement: the labelled albums have no friends and no childless couples.
# A couple without children must each be seen this many times as much as anyone else, and in this share
# of the photos.
COUPLE_LEAD, COUPLE_COVERAGE = 1.5, 0.25
MAX_ALONE, OLDEST_ALONE = 5, 30.0
RELATIVE_ODDS = -1.0
WITH_ELDERS = 3.0  # log-odds of being a relative for someone only ever seen when a grandparent is there
MIN_VISITS = 2
SURE_ROLE = 0.9
ROLE_WORTH = 0.25  # a face with the wrong role, beside one with the wrong person


@dataclass(frozen=True)
class Verdict:
    role: Role | None = None
    confidence: float = 0.0
    reason: str = ""


@dataclass(eq=False)
class Family:
    """Keys are indices into `people`."""

    people: Profiles
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    ties: set[Tie] = field(default_factory=set)
    claims: dict[int, np.ndarray] = field(default_factory=dict)  # fitness for the place of either head
    unsure: dict[int, Verdict] = field(default_factory=dict)  # too weak to show, but worth a question

    def give(self, index: int, role: Role, confidence: float, reason: str) -> bool:
        """Records a role unless the user said otherwise or it is too weak. Says whether they now have it."""
        person, constraints = int(self.people.ids[index]), self.people.constraints
        if person in constraints.roles:
            given = constraints.roles[person]
            return given is not None and GENERATION.get(given, -1) == GENERATION.get(role)
        if (person, role) in constraints.not_roles:
            return False
        sure = confidence >= self.people.calibration.min_role_confidence
        (self.verdicts if sure else self.unsure)[index] = Verdict(role, float(min(confidence, 0.99)), reason)
        return sure

    def tie(self, kind: TieKind, first: int, second: int) -> None:
        """Records a tie, unless the user denied it or said something else of the two."""
        constraints, tie = (
            self.people.constraints,
            Tie.between(kind, *self.people.ids[[first, second]].tolist()),
        )
        spoken = any({given.first, given.second} == {tie.first, tie.second} for given in constraints.ties)
        parents = {
            t.first for t in (*constraints.ties, *self.ties) if t.kind is kind and t.second == tie.second
        }
        impossible = kind is TieKind.PARENT and (len(parents) > 1 or self._descends(tie.first, tie.second))
        if not (spoken or impossible or tie in constraints.not_ties):
            self.ties.add(tie)

    def _descends(self, person: int, ancestor: int) -> bool:
        parents = [tie for tie in (*self.people.constraints.ties, *self.ties) if tie.kind is TieKind.PARENT]
        line = {person}
        while older := {tie.first for tie in parents if tie.second in line} - line:
            line |= older
        return ancestor in line

    def holders(self, *roles: Role) -> np.ndarray:
        return np.array([index for index, verdict in self.verdicts.items() if verdict.role in roles], int)

    def guesses(self) -> dict[int, PersonGuess]:
        people, guesses = self.people, {}
        columns = people.ids.tolist(), people.birth_years.tolist(), people.covers.tolist()
        for index, (person, born, cover) in enumerate(zip(*columns, strict=True)):
            verdict = self.verdicts.get(index, Verdict())
            year = None if np.isnan(born) else round(born, 2)
            guesses[person] = PersonGuess(verdict.role, verdict.confidence, verdict.reason, year, cover)
        return guesses

    def questions(self) -> list[Question]:
        """About the family's own roles; whether someone is a friend or a relative settles little."""
        people = self.people
        return [
            Question(
                QuestionKind.HAS_ROLE,
                int(people.ids[index]),
                role=verdict.role,
                settles=float(
                    ROLE_WORTH * people.sizes[index] * min(verdict.confidence, 1 - verdict.confidence)
                ),
            )
            for index, verdict in (self.verdicts | self.unsure).items()
            if verdict.role in GENERATION and 0.1 < verdict.confidence < SURE_ROLE
        ]


def find_family(people: Profiles) -> Family:
    family = Family(people)
    for person, role in people.constraints.roles.items():
        if person in people.index:
            family.verdicts[people.index[person]] = Verdict(role, 1.0, _("You set this"))
    if len(people):
        households = Households(people)
        if len(households.heads[0]):
            _Household(family, households, int(households.chances.argmax())).record()
        if not family.verdicts:
            _children_alone(family, households)
        _follow_ties(family)
        _visitors(family)
    return family


class _Household:
    """One of the households that were tried. Indices here are into its `members`."""

    def __init__(self, family: Family, tried: Households, best: int) -> None:
        self.family, self.tried = family, tried
        self.heads = [int(side[best]) for side in tried.heads]
        self.present = [head for head in self.heads if head >= 0]
        self.places = np.exp(tried.places - np.logaddexp.reduce(tried.places, axis=2, keepdims=True))
        self.here = self.places[best]
        self.overall = np.einsum("h,hmp->mp", tried.chances, self.places) * tried.chance_of_family
        self.children = np.flatnonzero(self.here[:, CHILD] > 0.5).tolist()

    def record(self) -> None:
        likely = self.children and self.tried.chance_of_family > 0.5
        if likely or self.tried.has_role(*GENERATION).any():
            self._parents_and_children()
            self._grandparents()
            self._siblings()
            self._rivals()
        elif len(self.present) == 2:
            self._couple()

    def _give(self, member: int, words: tuple[Role, ...], chance: float, reason: str) -> bool:
        """`words` is one role, or the man's and the woman's."""
        male = self.tried.male[member] if len(words) > 1 else 1.0
        if member in self.present and len(self.present) == len(words) == 2:
            man, woman = self.tried.male_beside(member, sum(self.present) - member)
            male = man / (man + woman)
        role, sure = (words[0], male) if male > 0.5 else (words[1], 1 - male)
        return self.family.give(int(self.tried.members[member]), role, chance * sure, reason)

    def _tie(self, kind: TieKind, first: int, second: int) -> None:
        self.family.tie(kind, *self.tried.members[[first, second]].tolist())

    def _years_older(self, older: list[int], younger: list[int]) -> int:
        return round(self.tried.gaps[0][np.ix_(older, younger)].mean())

    def _heading(self, member: int) -> float:
        first, second = self.tried.heads
        return (
            float(self.tried.chances[(first == member) | (second == member)].sum())
            * self.tried.chance_of_family
        )

    def _parents_and_children(self) -> None:
        parents = []
        for head in self.present:
            reason = _("Often with someone whose role you set")
            if self.children and (years := self._years_older([head], self.children)) > 1:
                reason = ngettext(
                    "About {years} years older than a child they are often with",
                    "About {years} years older than {count} children they are often with",
                    len(self.children),
                ).format(years=years, count=len(self.children))
            if self._give(head, PARENTS, self._heading(head), reason):
                parents.append(head)
        if len(parents) == 2:
            self._tie(TieKind.PARTNER, *parents)
        for child in self.children:
            reason = _("A child of the family by a tie that you set")
            if (years := self._years_older(self.present, [child])) > 1:
                reason = ngettext(
                    "About {years} years younger than a parent they are often with",
                    "About {years} years younger than the parents they are often with",
                    len(self.present),
                ).format(years=years)
            if self._give(child, (Role.CHILD,), self.overall[child, CHILD], reason):
                for parent in parents:
                    self._tie(TieKind.PARENT, parent, child)

    def _grandparents(self) -> None:
        """Each head has room for two parents, and those are a man and a woman unless the user says not."""
        sides = self.here[:, ELDER_OF_FIRST:SIBLING]
        given = self.tried.has_role(*GRANDPARENTS)[:-1] | (sides.max(1) > 1 - 1e-9)
        filled: dict[tuple[int, bool], int] = {}
        for elder in np.argsort(-sides.sum(1) - given, kind="stable").tolist():
            male = bool(self.tried.male[elder] > 0.5)
            free = [side for side in (0, 1) if given[elder] or (side, male) not in filled]
            outside = self.here[elder, [CHILD, SIBLING, OUTSIDER]].sum()
            if not free or sides[elder, free].sum() <= outside:
                continue
            side = max(free, key=lambda side: sides[elder, side])
            head, reason = self.heads[side], _("A parent’s parent by a tie that you set")
            if (years := self._years_older([elder], [head] if head >= 0 else self.present)) > 1:
                reason = _("About {years} years older than a parent they are seen with").format(years=years)
            chance = self.overall[elder, [ELDER_OF_FIRST, ELDER_OF_SECOND]].sum()
            if self._give(elder, GRANDPARENTS, chance, reason):
                filled.setdefault((side, male), elder)
                if head >= 0:
                    self._tie(TieKind.PARENT, elder, head)
        for side in (0, 1):
            pair = filled.get((side, True)), filled.get((side, False))
            if pair[0] is not None and pair[1] is not None and self.tried.together[pair] > 0.5:
                self._tie(TieKind.PARTNER, pair[0], pair[1])

    def _siblings(self) -> None:
        reason = _("Is about the age of a parent, and looks like them")
        for member in np.flatnonzero(self.here[:, SIBLING] > 0.5).tolist():
            kin = self.overall[member, :OUTSIDER].sum()
            if self.tried.members[member] not in self.family.verdicts:
                self._give(member, (Role.RELATIVE,), kin, reason)

    def _rivals(self) -> None:
        """Anyone of a head's age and gender who is with the rest of the family might be that head."""
        tried, (gap, variance) = self.tried, self.tried.gaps
        claims = np.zeros((len(tried.members) + 1, 2))
        for side, head in enumerate(self.present):
            rest = [member for member in self.present + self.children if member != head]
            alike = np.exp(-(gap[head] ** 2) / (2 * (variance[head] + PEER_SPREAD**2)))
            alike *= 1 - np.abs(tried.male - tried.male[head])
            claims[:, side] = self._heading(head) * alike * tried.together[rest].max(0, initial=0)
        self.family.claims = dict(zip(tried.members.tolist(), claims[:-1], strict=True))

    def _couple(self) -> None:
        """Without children nobody is a father or a mother, but the two are each other's family."""
        presence = self.tried.presence[:-1]
        others = np.delete(presence, self.present).max(initial=0)
        chance = float(self.tried.chances.max())
        leading = presence[self.present].min() >= COUPLE_LEAD * others
        if (
            leading
            and self.tried.together[*self.present] > 0.5
            and self.tried.people.coverage > COUPLE_COVERAGE
        ):
            reason = _("One of a couple who are in most photos, with no children seen")
            given = [self._give(head, (Role.RELATIVE,), chance, reason) for head in self.present]
            if any(given):
                self._tie(TieKind.PARTNER, *self.present)


def _children_alone(family: Family, tried: Households) -> None:
    """Where the parents stay behind the camera, the library is about a few young siblings."""
    regulars = np.flatnonzero(tried.presence[:-1] > 0.4)
    if not 1 < len(regulars) <= MAX_ALONE or family.people.coverage < COUPLE_COVERAGE:
        return
    pairs = tuple(regulars[side] for side in np.triu_indices(len(regulars), 1))
    chance = sigmoid(tried.siblinghood[pairs].mean()) * tried.together[pairs].min()
    # Two adults could be a couple who happen to look alike.
    oldest = MIN_PARENT_AGE if len(regulars) == 2 else OLDEST_ALONE
    if chance > 0.6 and family.people.age[tried.members[regulars]].max() < oldest:
        reason = _("One of the young look-alikes who are in most photos")
        for index in tried.members[regulars].tolist():
            family.give(index, Role.CHILD, chance, reason)


def _follow_ties(family: Family) -> None:
    """Roles that follow from a tie which the user gave to someone in the family."""
    index, reason = family.people.index, _("Follows from a tie that you set")
    ties = sorted(tie for tie in family.people.constraints.ties if tie.first in index and tie.second in index)
    core = {who: verdict for who, verdict in family.verdicts.items() if verdict.role in GENERATION}
    for tie in ties:
        for known, other in ((index[tie.first], index[tie.second]), (index[tie.second], index[tie.first])):
            if known not in core or other in core:
                continue
            role = Role.FRIEND if tie.kind is TieKind.FRIEND else Role.RELATIVE
            if tie.kind is TieKind.SIBLING and core[known].role is Role.CHILD:
                role = Role.CHILD
            elif tie.kind is TieKind.PARTNER and core[known].role in GRANDPARENTS:
                role = GRANDPARENTS[int(family.people.male[other] < 0.5)]
            family.give(other, role, core[known].confidence, reason)


def _visitors(family: Family) -> None:
    """People who keep turning up with the family are relatives or friends. The rest get no role."""
    people = family.people
    core = family.holders(*GENERATION)
    core = core if len(core) else family.holders(Role.RELATIVE)
    if not len(core) or not people.calibration.shows_kinship:
        return
    visits = people.shared(people.at_occasions, core)
    by_birth, _siblings, unrelated = family_likeness(people, np.arange(len(people)), core)
    # Kin to any one of the family will do.
    likeness = np.logaddexp.reduce(by_birth - unrelated, axis=1) - np.log(len(core))
    elders = np.isin(core, family.holders(*GRANDPARENTS))
    with_elders = WITH_ELDERS * visits[:, elders].max(1, initial=0) / (people.occasions + 2)
    kin = sigmoid(RELATIVE_ODDS + np.clip(likeness, -1.5, 3) + with_elders)
    for index in np.flatnonzero(visits.max(1) >= MIN_VISITS).tolist():
        if index in family.verdicts:
            continue
        recurring = 1 - 0.5 ** visits[index].max()
        alike = _("Looks related to the family, and is seen with them")
        kin_reason = (
            alike if likeness[index] > with_elders[index] else _("Is seen when the grandparents are there")
        )
        friend_reason = _("Keeps turning up with the family, and does not look related")
        options = [(kin[index], Role.RELATIVE, kin_reason), (1 - kin[index], Role.FRIEND, friend_reason)]
        options = [
            option for option in options if (people.ids[index], option[1]) not in people.constraints.not_roles
        ]
        if options:
            chance, role, reason = max(options)
            if index not in family.unsure:
                family.give(index, role, recurring * (chance if len(options) > 1 else 1), reason)
