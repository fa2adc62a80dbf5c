"""A lifetime library of simulated faces: a household that ages, its relatives and friends, and strangers.

An embedding is the sum of what all faces of that age share, a family likeness, the person's own look (which
drifts as they grow), the light of that day, and noise that grows as quality falls.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import FaceTable
from famgui.domain.people import ModelKind
from famgui.domain.picture import AGE_EDGES, CLOTHING_SIZE, EMBEDDING_SIZE
from famgui.domain.roles import Role
from famgui.inference.arrays import unit
from famgui.inference.calibration import typical_faces

FIRST_YEAR, LAST_YEAR = 2001.0, 2025.0
FACES_AN_EVENT = 40
FACES_AN_ACQUAINTANCE = 400
CIRCLE_SIZE = 6
STRANGERS_A_PHOTO = 0.2
CROWD_SHARE = 0.008

# Variances of an embedding's parts. They give about the cosines that the full models give on real albums.
LASTING, DRIFTING, DAY, NOISE, INFANT = 0.36, 0.2, 0.08, 0.26, 0.3
HERITABLE = 0.9
# The ages between which the drifting part of a look is renewed.
DRIFT_AGES = np.array([-2.0, 0, 3, 9, 18, 40, 70, 120])


class Truth(NamedTuple):
    persons: np.ndarray  # each row's person, from 1; strangers have ids too
    roles: dict[int, Role]  # of everyone but strangers
    births: dict[int, float]


@dataclass(frozen=True, eq=False)
class Someone:
    id: int
    birth: float
    male: bool
    genes: np.ndarray
    role: Role | None
    parents: tuple["Someone", ...] = ()


class World:
    """Makes up people, and photographs them."""

    def __init__(self, seed: int = 0, noise: float = 1.0) -> None:
        self.noise = noise * NOISE
        self.rng = np.random.default_rng(seed)
        self.people: list[Someone] = []
        # Per face: person, photo, event, year, place in the photo, faces in the photo, in the background.
        self.shots: list[tuple[int, int, int, float, int, int, bool]] = []
        self.photos = 0

    def directions(self, *shape: int) -> np.ndarray:
        return self.rng.standard_normal((*shape, EMBEDDING_SIZE), np.float32) / EMBEDDING_SIZE**0.5

    def person(
        self, birth: float, male: bool, role: Role | None = None, parents: tuple[Someone, ...] = ()
    ) -> Someone:
        inherited = sum(parent.genes for parent in parents) / 2
        # Siblings are more alike than parent and child, so they share a part that their parents lack.
        genes = (
            inherited + 0.7 * np.roll(inherited, 1) + (1 - 3 * len(parents) / 8) ** 0.5 * self.directions()
        )
        self.people.append(Someone(len(self.people) + 1, birth, male, genes, role, parents))
        return self.people[-1]

    def stranger(self, year: float) -> Someone:
        return self.person(year - self.rng.uniform(3, 75), self.rng.random() < 0.5)

    def photo(self, year: float, cast: list[Someone], event: int | None = None, bystanders: int = 0) -> int:
        """One photo of `cast`, with that many small strangers behind them. Returns its id."""
        self.photos += 1
        everyone = [*cast, *(self.stranger(year) for _ in range(bystanders))]
        for place, who in enumerate(everyone):
            at = -self.photos if event is None else event
            self.shots.append((who.id, self.photos, at, year, place, len(everyone), place >= len(cast)))
        return self.photos

    def develop(self, limit: int | None = None) -> tuple[FaceTable, Truth]:
        """The faces of the photos taken so far."""
        who, photos, events, years, place, count, behind = map(
            np.array, zip(*self.shots[:limit], strict=True)
        )
        rng, faces = self.rng, len(who)
        age = years - np.array([person.birth for person in self.people])[who - 1]
        male = np.array([person.male for person in self.people])[who - 1]
        quality = np.where(behind, rng.beta(3, 3, faces), rng.beta(6, 1.5, faces)).astype(np.float32)
        events = np.unique(events, return_inverse=True)[1] + 1
        outing = np.unique(events * (len(self.people) + 1) + who, return_inverse=True)[1]
        sureness = np.interp(age, [0, 8, 18], [0.7, 2.0, 4.5])
        leaning = sureness * np.where(male, 1, -1) + rng.normal(0, 1.5, faces)
        table = FaceTable(
            ids=np.arange(1, faces + 1),
            photos=photos,
            events=events,
            years=years,
            boxes=self._boxes(age, place, count, behind),
            aspects=np.full(faces, 4 / 3, np.float32),
            embeddings=self._embeddings(who, age, outing, quality),
            ages=self._apparent_ages(who, age),
            male=(1 / (1 + np.exp(-leaning))).astype(np.float32),
            quality=quality,
            clothing=self._clothing(outing),
        )
        roles = {person.id: person.role for person in self.people if person.role}
        return table, Truth(who, roles, {person.id: person.birth for person in self.people})

    def _embeddings(
        self, who: np.ndarray, age: np.ndarray, outing: np.ndarray, quality: np.ndarray
    ) -> np.ndarray:
        genes = np.array([person.genes for person in self.people], np.float32)
        lasting = HERITABLE**0.5 * genes + (1 - HERITABLE) ** 0.5 * self.directions(len(genes))
        faces = LASTING**0.5 * lasting[who - 1]
        stage, part = np.divmod(np.interp(age, DRIFT_AGES, np.arange(len(DRIFT_AGES))), 1)
        knot = who * len(DRIFT_AGES) + stage.astype(int)
        knots, index = np.unique([knot, knot + 1], return_inverse=True)
        drifts = DRIFTING**0.5 * self.directions(len(knots))
        for end, share in zip(index.reshape(2, -1), (1 - part, part), strict=True):
            faces += np.sqrt(share, dtype=np.float32)[:, None] * drifts[end]
        faces += DAY**0.5 * self.directions(outing.max() + 1)[outing]
        faces += np.sqrt(self.noise / np.maximum(quality, 0.1))[:, None] * self.directions(len(who))
        infant = unit(unit(typical_faces(ModelKind.FULL)[[0, 9]].sum(0)) + 0.3 * self.directions())
        faces += np.sqrt(INFANT * np.exp(-age / 3), dtype=np.float32)[:, None] * infant
        return faces / np.linalg.norm(faces, axis=1, keepdims=True)

    def _apparent_ages(self, who: np.ndarray, age: np.ndarray) -> np.ndarray:
        """Some people always look older than they are, and every photo errs a little more."""
        bias = self.rng.normal(0, 0.1, len(self.people))[who - 1]
        seen = np.log(age + 3) + bias + self.rng.normal(0, 0.13, len(age))
        below = 1 / (1 + np.exp((seen[:, None] - np.log(np.add(AGE_EDGES[1:-1], 3))) / 0.1))
        return np.diff(below, prepend=0, append=1).astype(np.float32)

    def _clothing(self, outing: np.ndarray) -> np.ndarray:
        outfits = self.rng.dirichlet(np.full(CLOTHING_SIZE, 0.06), outing.max() + 1).astype(np.float32)
        seen = outfits[outing] * self.rng.gamma(4, size=(len(outing), CLOTHING_SIZE)).astype(np.float32)
        seen = 0.75 * seen / seen.sum(1, keepdims=True) + 0.25 * outfits[self.rng.permutation(outing)]
        return (seen * (self.rng.random((len(outing), 1)) < 0.7)).astype(np.float16)

    def _boxes(self, age: np.ndarray, place: np.ndarray, count: np.ndarray, behind: np.ndarray) -> np.ndarray:
        grown = np.minimum(age / 16, 1)
        width = np.minimum(0.2, 0.7 / count) * (0.8 + 0.2 * grown) * np.where(behind, 0.4, 1)
        top = 0.45 - 0.25 * grown + self.rng.uniform(-0.1, 0.1, len(age))
        return np.column_stack([(place + 0.5) / count - width / 2, top, width, width * 1.6]).astype(
            np.float32
        )


def _family(world: World) -> tuple[list[Someone], list[list[Someone]]]:
    """The household, and the circles of grandparents and relatives who visit it."""
    household, circles = [], []
    for birth, male, role in ((1971.3, True, Role.FATHER), (1973.8, False, Role.MOTHER)):
        elders = (
            world.person(birth - 30, True, Role.GRANDFATHER),
            world.person(birth - 27, False, Role.GRANDMOTHER),
        )
        household.append(world.person(birth, male, role, elders))
        sibling = world.person(birth + 3, not male, Role.RELATIVE, elders)
        in_law = world.person(birth + 2, male, Role.RELATIVE)
        cousins = [world.person(birth + gap, gap > 34, Role.RELATIVE, (sibling, in_law)) for gap in (33, 36)]
        circles += [list(elders), list(elders), [*elders, sibling, in_law, *cousins]]
    parents = tuple(household)
    for birth, male in ((2002.4, False), (2005.1, True), (2009.7, False)):
        household.append(world.person(birth, male, Role.CHILD, parents))
    return household, circles


def simulate(n_faces: int, seed: int = 0, noise: float = 1.0) -> tuple[FaceTable, Truth]:
    """That many faces in about half as many photos, with `noise` times the usual noise in embeddings."""
    world = World(seed, noise)
    rng = world.rng
    household, kin = _family(world)
    friends = []
    for _ in range(max(1, n_faces // FACES_AN_ACQUAINTANCE // CIRCLE_SIZE)):
        births = household[rng.integers(len(household))].birth + rng.normal(0, 3, CIRCLE_SIZE)
        friends.append([world.person(birth, rng.random() < 0.5, Role.FRIEND) for birth in births])
    popularity = 1 / np.arange(3, len(friends) + 3)
    event = 0
    while len(world.shots) < n_faces:
        event += 1
        year = rng.uniform(FIRST_YEAR, LAST_YEAR)
        occasion = rng.random()
        guests = kin[rng.integers(len(kin))] if occasion < 0.25 else []
        if occasion > 0.7:
            guests = friends[rng.choice(len(friends), p=popularity / popularity.sum())]
        cast = [who for who in household + guests if who.birth < year and rng.random() < 0.8] or household[:1]
        if rng.random() < 0.3:
            cast += [world.stranger(year) for _ in range(rng.integers(1, 3))]
        appeal = np.array([{Role.CHILD: 3.0, None: 0.5}.get(who.role, 1.0) for who in cast])
        for shot in range(rng.geometric(2 / FACES_AN_EVENT)):
            size = min(rng.geometric(0.56), len(cast))
            chosen = np.argsort(rng.exponential(size=len(cast)) / appeal)[:size]
            bystanders = rng.integers(8, 25) if rng.random() < CROWD_SHARE else rng.poisson(STRANGERS_A_PHOTO)
            world.photo(year + shot * 5e-6, [cast[index] for index in chosen], event, bystanders)
    return world.develop(n_faces)
