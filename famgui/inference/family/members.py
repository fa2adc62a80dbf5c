"""The people among whom a family tree is sought, and what is measured of each pair of them."""

from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import product

import numpy as np

from famgui.domain.kinship import Kinship
from famgui.domain.roles import GENERATION, Tie, TieKind
from famgui.domain.skeleton import StatedHousehold, StatedRoles
from famgui.inference.anchors import corrected_people
from famgui.inference.arrays import distinct, ratio, totals, unit
from famgui.inference.family.timeline import BirthEstimates, timeline
from famgui.inference.profiles import Profiles, shared

# These bound the search's time. Others can still be relatives by a tie that the user gave, or visitors.
MAX_MEMBERS, MAX_SEEN_ONCE = 64, 6
# Photos of the person seen most with which a library is half way to being well recorded.
MANY_DATED, MANY_UNDATED = 10, 40
MANY_OCCASIONS = 20
CHILD_AGE = 14.0
CIRCLE_OCCASIONS = 4
# How much people count who never meet the family that the user pointed to. Set by judgement.
OTHER_CIRCLE = 0.05
# A poster's faces have this mean cosine, which none of 1,290 real people passed, and this lead over the rest.
POSTER_COSINE, POSTER_LEAD, POSTER_OCCASIONS = 0.88, 0.05, 3
# It hangs behind people, so at least this share of its photos show someone else.
POSTER_COMPANY = 0.75


def posters(people: Profiles) -> np.ndarray:
    """(people,) who is a picture on a wall: always the same face, while those around it change."""
    features, who = people.sampled.features, people.sampled.labels
    embeddings = unit(features.faces.embeddings)
    counts = people.sampled.sizes
    sums = totals(who, embeddings, len(people))
    cosines = ratio((sums**2).sum(1) - counts, counts * (counts - 1.0))
    recurring = people.occasions >= POSTER_OCCASIONS
    company = people.total(np.bincount(people.face_photos)[people.face_photos] > 1) / people.sizes
    if not recurring.any():
        return recurring
    unchanging = cosines > max(POSTER_COSINE, np.median(cosines[recurring]) + POSTER_LEAD)
    return recurring & unchanging & (company >= POSTER_COMPANY)


@dataclass(frozen=True, eq=False)
class Members:
    """Arrays are (members,) or (members, members), eldest first, so that parents precede their children."""

    people: Profiles
    indices: np.ndarray  # into `people`
    stated: Kinship  # the ties that the user gave, by role too, and those that follow from them
    line: BirthEstimates
    excluded: np.ndarray  # (people,) who gets no guessed role

    @classmethod
    def of(cls, people: Profiles) -> "Members":
        constraints = people.constraints
        stated = constraints.skeleton().kinship.completed()
        named = {person for person, role in constraints.roles.items() if role in GENERATION}
        named |= {who for tie in constraints.ties if tie.kind is not TieKind.FRIEND for who in tie[1:]}
        excluded = posters(people) & ~np.isin(people.ids, list(named))
        focus = named if constraints.household is None else {constraints.household}
        indices = _most_present(people, np.isin(people.ids, list(focus | {constraints.me or 0})), excluded)
        indices = np.union1d(indices, np.flatnonzero(np.isin(people.ids, list(constraints.roles))))
        line = timeline(people, indices)
        order = _eldest_first(people.ids[indices].tolist(), line.births, _in_order(stated, constraints.roles))
        line = BirthEstimates(line.births[order], line.covariance[np.ix_(order, order)])
        return cls(people, indices[order], stated, line, excluded)

    def __len__(self) -> int:
        return len(self.indices)

    @cached_property
    def ids(self) -> list[int]:
        return self.people.ids[self.indices].tolist()

    @cached_property
    def index(self) -> dict[int, int]:
        return {person: index for index, person in enumerate(self.ids)}

    @property
    def age(self) -> np.ndarray:
        return self.people.age[self.indices]

    @cached_property
    def oldest_age(self) -> np.ndarray:
        """About the apparent age in their latest photos."""
        people = self.people
        spread = np.sqrt(np.maximum(people.total(people.face_ages[0] ** 2) / people.sizes - people.age**2, 0))
        return (people.age + spread)[self.indices]

    @cached_property
    def seen_as_a_child(self) -> np.ndarray:
        """From 0 to 1, which is reached when a fifth of their faces look like a child's."""
        people = self.people
        return np.minimum(5 * people.total(people.face_ages[0] < CHILD_AGE) / people.sizes, 1)[self.indices]

    @property
    def male(self) -> np.ndarray:
        return self.people.male[self.indices]

    @property
    def presence(self) -> np.ndarray:
        return self.people.presence[self.indices]

    @property
    def lifetime(self) -> np.ndarray:
        return self.people.lifetime[self.indices]

    @property
    def seen_once(self) -> np.ndarray:
        return seen_once(self.people)[self.indices]

    @cached_property
    def well_recorded(self) -> float:
        """From 0 for a few undated photos to 1 for years of them, where absence and unlikeness count."""
        most, dated = float(self.people.photo_counts.max()), np.isfinite(self.people.face_years).mean()
        return max(dated * most / (most + MANY_DATED), most**3 / (most**3 + MANY_UNDATED**3))

    @cached_property
    def coverage(self) -> float:
        """The share of known people's photos that show the person seen most. Low in unrelated pictures."""
        known = ~seen_once(self.people)[self.people.who]
        return self.people.photo_counts.max() / max(len(distinct(self.people.face_photos[known])), 1)

    @cached_property
    def strangers(self) -> int:
        """How many faces seen once resemble none of the regulars. The more, the likelier another stranger."""
        people, regulars = self.people, self.indices[~self.seen_once]
        embeddings = people.embeddings[0]
        nearest = (embeddings[seen_once(people)] @ embeddings[regulars].T).max(1, initial=0)
        return int((nearest < people.calibration.parent).sum())

    @cached_property
    def resemblance(self) -> np.ndarray:
        """The cosine of two people's mean embeddings, drawn towards the usual where they have few faces."""
        calibration = self.people.calibration
        embeddings, noise = (column[self.indices] for column in self.people.embeddings)
        blur = calibration.stranger_spread**2 * np.add.outer(noise, noise) / 2
        trust = calibration.parent_spread**2 / (calibration.parent_spread**2 + blur / 4)
        return calibration.unrelated + trust * (embeddings @ embeddings.T - calibration.unrelated)

    @cached_property
    def photos_together(self) -> np.ndarray:
        return shared(self.people.in_photos, self.indices)[self.indices]

    @cached_property
    def photos_as_a_pair(self) -> np.ndarray:
        """Those that show just the two of them."""
        photos = self.people.in_photos
        return shared(photos[:, np.flatnonzero(photos.sum(0) == 2)], self.indices)[self.indices]

    @cached_property
    def frames_together(self) -> np.ndarray:
        return shared(self.people.in_frames, self.indices)[self.indices]

    @cached_property
    def occasions_together(self) -> np.ndarray:
        return shared(self.people.at_occasions, self.indices)[self.indices]

    @cached_property
    def in_separate_circles(self) -> np.ndarray:
        """Both are often in company, yet they never meet and know nobody in common."""
        met = self.occasions_together * ~np.eye(len(self), dtype=bool)
        sociable = met.max(1, initial=0) >= CIRCLE_OCCASIONS
        return np.outer(sociable, sociable) & (self.occasions_together @ self.occasions_together == 0)

    @cached_property
    def together(self) -> np.ndarray:
        """Like `presence`, but for each pair: the geometric mean of their shared photos and occasions."""
        occasions = self.occasions_together
        return np.sqrt(np.maximum(self.photos_together, 0.25 * occasions) * occasions)


def seen_once(people: Profiles) -> np.ndarray:
    """(people,) who is in one photo, with nothing said of them: a stranger, unless the tree has room."""
    constraints = people.constraints
    named = corrected_people(constraints) | {person for _, person in constraints.present}
    once = people.sizes == 1
    faces = people.faces.ids[people.rows[once[people.who]]].tolist()
    named |= {constraints.person_of[face] for face in faces if face in constraints.person_of}
    return once & ~np.isin(people.ids, list(named))


def _most_present(people: Profiles, named: np.ndarray, excluded: np.ndarray) -> np.ndarray:
    """Those seen most since their birth, and the faces seen once that resemble them most."""
    presence, once = people.presence / people.lifetime, seen_once(people)
    if named.any():
        circle = named
        for _step in range(2):  # those whom they meet, and whom those meet
            circle = people.at_occasions @ people.at_occasions[np.flatnonzero(circle)].sum(0) > 0
        presence = presence * np.where(circle, 1, OTHER_CIRCLE)
    # In years of photos, a guest of one day says too little of themselves to be given ties.
    guest = (people.occasions == 1) & (people.occasions.max() >= MANY_OCCASIONS) & ~named
    regulars = np.flatnonzero(~once & ~excluded & ~guest)
    regulars = regulars[np.argsort(-presence[regulars], kind="stable")[:MAX_MEMBERS]]
    embeddings, once = people.embeddings[0], np.flatnonzero(once)
    resemblance = (embeddings[once] @ embeddings[regulars].T).max(1, initial=0)
    return np.append(regulars, once[np.argsort(-resemblance, kind="stable")[:MAX_SEEN_ONCE]])


def _in_order(stated: Kinship, roles: StatedRoles) -> Kinship:
    """With each stated generation above the next, also where it is open who is whose parent."""
    grandparents, parents, children, _ = StatedHousehold.of(roles)
    pairs = *product(grandparents, parents | children), *product(parents, children)
    return Kinship([*stated.ties, *(Tie(TieKind.PARENT, *pair) for pair in pairs)]) if pairs else stated


def _eldest_first(ids: list[int], births: np.ndarray, stated: Kinship) -> np.ndarray:
    """An order by birth in which everyone comes after the ancestors that the user gave them."""
    among = set(ids)
    elders = [stated.ancestors(person) & among - stated.descendants(person) for person in ids]
    ready = [(births[index], index) for index in range(len(ids)) if not elders[index]]
    heapify(ready)
    order = []
    while ready:
        order.append(done := heappop(ready)[1])
        for index, waiting_for in enumerate(elders):
            if ids[done] in waiting_for:
                waiting_for.remove(ids[done])
                if not waiting_for:
                    heappush(ready, (births[index], index))
    return np.array(order, int)
