"""Groups of faces, summed up so that any two can be compared in constant time. A face is a group of one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import NOBODY
from famgui.inference.ages import Births
from famgui.inference.arrays import Cells, best_rows, dense, nearest, ratio, row_dots, totals, unit
from famgui.inference.cues import Cues, gender_odds

# The share of a face's noise that other faces of the same occasion have too.
SHARED_NOISE = 0.4
# Company is judged by this many of the people seen most.
COMPANIONS = 24
# A confirmed face is a lesson if it has under this share of the usual likeness to its person's other faces.
LESSON_FIT, MOST_LESSONS = 0.55, 256


class Tally(NamedTuple):
    """Sums over a group's faces. A face weighs as much as its clarity."""

    size: np.ndarray
    weight: np.ndarray
    weight_squared: np.ndarray
    maturity: np.ndarray
    maturity_squared: np.ndarray
    gender: np.ndarray
    prominence: np.ndarray
    accompanied: np.ndarray  # faces that share their photo
    echo: np.ndarray  # and their cosines with the most similar face in it
    birth_weight: np.ndarray
    birth_years: np.ndarray
    birth_ages: np.ndarray
    occasions: np.ndarray
    clumping: np.ndarray  # the squared weight of each occasion
    agreement: np.ndarray  # cosines of pairs of faces from different occasions
    pair_clarity: np.ndarray  # and what clarity alone leads one to expect of them

    @property
    def clarity(self) -> np.ndarray:
        return ratio(self.weight_squared, self.weight)

    @property
    def noise(self) -> np.ndarray:
        """The share of one face's noise that is left in the mean: a burst of ten is not worth ten."""
        left = SHARED_NOISE * self.clumping + (1 - SHARED_NOISE) * self.weight_squared
        return np.clip(ratio(left, self.weight**2), 1e-6, 1)

    @property
    def stage(self) -> np.ndarray:
        return ratio(self.maturity, self.weight)

    @property
    def stage_variance(self) -> np.ndarray:
        return np.maximum(ratio(self.maturity_squared, self.weight) - self.stage**2, 0)

    @property
    def births(self) -> Births:
        return Births(self.birth_weight, self.birth_years, self.birth_ages)


class Companions(NamedTuple):
    """Who is with whom. The people seen most have a column each."""

    columns: np.ndarray  # of each group; -1 for most
    of_faces: np.ndarray
    of_groups: np.ndarray
    usual: np.ndarray  # the share of all faces that each is with


@dataclass(frozen=True, eq=False)
class Groups:
    cues: Cues
    labels: np.ndarray  # each face's group, from 0 without gaps
    held: np.ndarray  # the person whom each face is held to, or NOBODY. No group holds two people
    claims: np.ndarray | None = None  # (faces, 2): how well each face's person would do as father and mother

    @classmethod
    def singles(cls, cues: Cues) -> "Groups":
        return cls(cues, np.arange(len(cues)), np.full(len(cues), NOBODY))

    def regrouped(self, labels: np.ndarray) -> "Groups":
        return replace(self, labels=dense(labels))

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def are_singles(self) -> bool:
        return np.array_equal(self.labels, np.arange(len(self.labels)))

    def holding(self, held: np.ndarray) -> "Groups":
        """With those faces held to their people, and all faces of one such person in one group."""
        people = len(self) + dense(held)
        # A group follows the held face in it, or the first of them.
        rows = np.flatnonzero(held != NOBODY)[::-1]
        into = np.arange(len(self))
        into[self.labels[rows]] = people[rows]
        return replace(self, labels=dense(np.where(held != NOBODY, people, into[self.labels])), held=held)

    def total(self, values: np.ndarray) -> np.ndarray:
        return totals(self.labels, values, len(self))

    @cached_property
    def owners(self) -> np.ndarray:
        owners, held = np.full(len(self), NOBODY), self.held != NOBODY
        owners[self.labels[held]] = self.held[held]
        return owners

    @cached_property
    def given_births(self) -> np.ndarray:
        """NaN where the user gave none."""
        births = np.full(len(self), np.nan)
        for person, year in self.cues.said.births.items():
            births[self.owners == person] = year
        return births

    @cached_property
    def middle_years(self) -> np.ndarray:
        """The mean date of each group's photos, in which a wild one counts for little; NaN without dates."""
        weight, born, ages = self.tally.births
        return np.where(weight > 0, (born + ages) / np.maximum(weight, 1e-30), np.nan)

    @cached_property
    def looks(self) -> np.ndarray:
        return self.cues.looks if self.are_singles else self.total(self.cues.looks)

    @cached_property
    def directions(self) -> np.ndarray:
        return unit(self.looks)

    @cached_property
    def photos(self) -> Cells:
        return Cells.of(self.labels, self.cues.photos, len(self))

    @cached_property
    def events(self) -> Cells:
        return Cells.of(self.labels, self.cues.events, len(self))

    @cached_property
    def outfits(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell of `events`, the sum of its outfits and their number."""
        return self.events.total(self.cues.outfits), self.events.total(self.cues.dressed)

    @cached_property
    def tallies(self) -> tuple[np.ndarray, np.ndarray]:
        """A column of `Tally` for each group, and for each face what its group would lose with it."""
        cues, rows = self.cues, np.arange(len(self.cues))
        weight, squared = cues.clarity, cues.clarity**2
        births = Births.of(self.labels, len(self), cues.faces.years, *cues.ages)
        stages = weight * cues.maturity, weight * cues.maturity**2
        echoes = np.bincount(cues.photos)[cues.photos] > 1, cues.echo
        leanings = gender_odds(cues.faces), cues.prominence
        own = [np.ones(len(cues)), weight, squared, *stages, *leanings, *echoes, *births]
        occasions = Cells.of(self.labels, cues.occasions, len(self))
        cell = occasions.of_row
        count, near = np.bincount(cell)[cell], occasions.total(weight)[cell]
        agreement = row_dots(cues.looks, rows, self.looks, self.labels)
        agreement -= row_dots(cues.looks, rows, occasions.total(cues.looks), cell)
        pair_clarity = squared * (self.total(squared)[self.labels] - occasions.total(squared)[cell])
        kept = [*own, 1 / count, weight * near, agreement, pair_clarity]
        lost = [*own, count == 1, weight * (2 * near - weight), 2 * agreement, 2 * pair_clarity]
        return np.array([self.total(values) for values in kept]), np.array(lost)

    @cached_property
    def tally(self) -> Tally:
        return Tally(*self.tallies[0])

    def tally_of_faces(self, rows: np.ndarray) -> Tally:
        """Of each of those faces on its own."""
        lost, nothing = Tally(*self.tallies[1][:, rows]), np.zeros(len(rows))
        return lost._replace(
            occasions=lost.size, clumping=lost.weight_squared, agreement=nothing, pair_clarity=nothing
        )

    @cached_property
    def companions(self) -> Companions:
        seen_most = np.argsort(-self.sizes, kind="stable")[:COMPANIONS]
        seen_most = seen_most[self.sizes[seen_most] > 1]
        columns = np.full(len(self), -1)
        columns[seen_most] = np.arange(len(seen_most))
        photos, column = self.cues.photos, columns[self.labels]
        present = np.zeros((photos.max() + 1, len(seen_most) + 1), np.float32)
        present[photos, column] = 1
        company = present[photos]
        company[np.arange(len(photos)), column] = 0
        company[:, -1] = 0
        return Companions(columns, company, self.total(company), np.maximum(company.mean(0), 1e-6))

    @cached_property
    def lessons(self) -> np.ndarray:
        """Confirmed faces that the model would not have known: each shows another look of its person."""
        rows = np.flatnonzero((self.held != NOBODY) & (self.sizes[self.labels] > 1))
        if not len(rows):
            return rows
        own, squared = self.labels[rows], self.cues.clarity[rows] ** 2
        usual = self.cues.calibration.same * squared * (self.tally.weight_squared[own] - squared)
        fit = (row_dots(self.cues.looks, rows, self.looks, own) - squared) / usual
        worst = np.argsort(fit, kind="stable")[:MOST_LESSONS]
        return rows[worst[fit[worst] < LESSON_FIT]]

    def nearest_lessons(self, looks: np.ndarray) -> np.ndarray:
        """The lesson most like each of those looks. There must be one."""
        return self.lessons[nearest(looks, unit(self.cues.looks[self.lessons]), 1)[0][:, 0]]

    def most_typical(self) -> np.ndarray:
        """The row of each group's face that is most like the rest."""
        rows = np.arange(len(self.cues))
        return best_rows(self.labels, row_dots(self.cues.looks, rows, self.looks, self.labels))


@dataclass(frozen=True, eq=False)
class Pairs:
    """Proposals that group `a[k]` of `first` is the person of group `b[k]` of `second`.

    Either both sides are the same groups, or `first` holds single faces. A face is then judged against
    its own group as if it had left it.
    """

    first: Groups
    a: np.ndarray
    second: Groups
    b: np.ndarray

    def __len__(self) -> int:
        return len(self.a)

    def chosen(self, which: np.ndarray | slice) -> "Pairs":
        return Pairs(self.first, self.a[which], self.second, self.b[which])

    @property
    def cues(self) -> Cues:
        return self.first.cues

    @property
    def merging(self) -> bool:
        return self.first is self.second

    @cached_property
    def inside(self) -> np.ndarray:
        return np.zeros(len(self), bool) if self.merging else self.second.labels[self.a] == self.b

    @cached_property
    def one(self) -> Tally:
        return Tally(*self.first.tallies[0].take(self.a, axis=1))

    @cached_property
    def two(self) -> Tally:
        kept, lost = self.second.tallies
        sums = kept.take(self.b, axis=1)
        return Tally(*sums if self.merging else sums - lost.take(self.a, axis=1) * self.inside)

    @cached_property
    def similarity(self) -> np.ndarray:
        """The weighted mean cosine between the two sides' faces."""
        dots = row_dots(self.first.looks, self.a, self.second.looks, self.b)
        ours, theirs = self.first.tally.weight[self.a], self.second.tally.weight[self.b]
        return ratio(dots - self.inside * ours**2, ours * (theirs - self.inside * ours))

    @cached_property
    def events(self) -> tuple[np.ndarray, ...]:
        """For each event that both sides attend: the pair, and each side's cell."""
        return self.first.events.shared(self.a, self.second.events, self.b)

    @cached_property
    def attendances(self) -> tuple[np.ndarray, ...]:
        """For each of those: the pair, the event, and each side's number of faces there."""
        pair, mine, theirs = self.events
        ours, others = (side.events.sizes for side in (self.first, self.second))
        return pair, self.first.events.keys[mine], ours[mine], others[theirs] - self.inside[pair]

    def total(self, pair: np.ndarray, values: np.ndarray) -> np.ndarray:
        return totals(pair, values, len(self))
