"""Small simulated albums, and the questions that tests ask of the result."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.guesses import QuestionKind
from famgui.inference.anchors import corrected_people
from famgui.inference.arrays import unit
from famgui.inference.joint import infer, refresh
from tests.support.scoring import numbered
from tests.support.simulate import Someone, Truth, World

SEEDS = range(4)


@dataclass(frozen=True)
class Result:
    faces: FaceTable
    truth: Truth
    guesses: Guesses

    def rows(self, who: Someone) -> np.ndarray:
        return np.flatnonzero(self.truth.persons == who.id)

    def ids(self, who: Someone) -> list[int]:
        return self.faces.ids[self.rows(who)].tolist()

    def persons(self, who: Someone) -> set[int]:
        return set(self.guesses.persons[self.rows(who)].tolist())

    def person(self, who: Someone) -> int:
        """Where most of their faces are."""
        return Counter(self.guesses.persons[self.rows(who)].tolist()).most_common(1)[0][0]

    def role(self, who: Someone):
        return self.guesses.people[self.person(who)].role if self.person(who) != NOBODY else None

    def roles(self, *people: Someone) -> list:
        return [self.role(who) for who in people]

    def asked_together(self) -> set[frozenset]:
        asked = (q for q in self.guesses.questions if q.kind is QuestionKind.SAME_PERSON)
        return {frozenset((question.person, question.other)) for question in asked}

    def inferred(self, constraints: Constraints) -> "Result":
        constraints = replace(constraints, shown=self.guesses)
        return self._next(infer(self.faces, constraints, self.guesses.persons), constraints)

    def refreshed(self, constraints: Constraints, changed=()) -> "Result":
        constraints = replace(constraints, shown=self.guesses)
        return self._next(refresh(self.faces, constraints, self.guesses, np.array(changed, int)), constraints)

    def updated(self, how: str, constraints: Constraints, changed=()) -> "Result":
        return self.inferred(constraints) if how == "infer" else self.refreshed(constraints, changed)

    def _next(self, guesses: Guesses, constraints: Constraints) -> "Result":
        named = *constraints.person_of.values(), *(who for _, who in constraints.present)
        used = max([0, *self.guesses.people, *named, *corrected_people(constraints)])
        return replace(self, guesses=numbered(guesses, used))

    def pins(self, *people: Someone) -> dict[int, int]:
        """Their three surest faces, which the library confirms when the user speaks of a person."""
        surest = (self.rows(who)[np.argsort(-self.guesses.confidences[self.rows(who)])[:3]] for who in people)
        rows = np.concatenate(list(surest))
        return dict(zip(self.faces.ids[rows].tolist(), self.guesses.persons[rows].tolist(), strict=True))


def blank(faces: FaceTable, truth: Truth) -> Result:
    nothing = np.zeros(len(faces), np.int64)
    return Result(faces, truth, Guesses(nothing, nothing.astype(np.float32), nothing.astype(np.int8), {}))


def solved(faces: FaceTable, truth: Truth) -> Result:
    return blank(faces, truth).inferred(Constraints())


def first_photos(faces: FaceTable, truth: Truth, count: int) -> Result:
    """The result for the first photos, with the rest just added and not yet looked at."""
    old = np.flatnonzero(faces.photos <= count)
    guesses = solved(faces.take(old), truth).guesses
    columns = ("persons", "confidences", "reasons")
    padded = {name: np.pad(getattr(guesses, name), (0, len(faces) - len(old))) for name in columns}
    return Result(faces, truth, replace(guesses, **padded))


def outings(world: World, cast: list[Someone], count: int, years=(2018, 2022), photos: int = 3) -> None:
    """That many events, each with a few photos of some of the cast."""
    for year in np.linspace(*years, count) + world.rng.uniform(0, 0.05, count):
        event, born = world.photos + 1, [who for who in cast if who.birth < year]
        for _ in range(photos):
            chosen = world.rng.permutation(len(born))[: world.rng.integers(2, 5)]
            world.photo(year, [born[index] for index in chosen], event)


def household(world: World) -> list[Someone]:
    """A father, a mother, a daughter and a son."""
    parents = world.person(1981, True), world.person(1983, False)
    return [*parents, world.person(2011, False, parents=parents), world.person(2014, True, parents=parents)]


def make_alike(faces: FaceTable, rows: np.ndarray, look: np.ndarray) -> None:
    """Adds that look to the embeddings of those rows."""
    faces.embeddings[rows] = unit(faces.embeddings[rows] + look)


def look_alikes(world: World, *births: float, male: bool = False) -> list[Someone]:
    """People with the same genes, whose faces are about as alike as those of the closest real siblings."""
    people = [world.person(birth, male) for birth in births]
    for who in people:
        who.genes[:] = people[0].genes
    return people
