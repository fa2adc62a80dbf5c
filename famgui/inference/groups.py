"""Groups of faces, summed up so that any two can be compared in constant time. A face is a group of one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import NOBODY
from famgui.inference.ages import Births
from famgui.inference.arrays import Cells, best_rows, dense, nearest, ratio, row_dots, totals, unit
from famgui.inference.features import FaceFeatures, gender_odds

# The share of a face's noise that other faces of the same occasion have too. Set by judgement, as no
# labelled album has bursts.
SHARED_NOISE = 0.4
# The prior odds that a posing face matches another, and that a bystander's does not. Set by judgement.
MATCH_ODDS = 8
# Company is judged by this many of the people seen most.
COMPANIONS = 24
# A confirmed face is an exemplar if it has under this share of the usual likeness to its person.
EXEMPLAR_FIT, MAX_EXEMPLARS = 0.55, 256


class Sums(NamedTuple):
    """Sums over each group's faces, each (groups,). A face weighs as much as its clarity."""

    size: np.ndarray
    weight: np.ndarray
    weight_squared: np.ndarray
    maturity: np.ndarray
    maturity_squared: np.ndarray
    gender: np.ndarray
    prominence: np.ndarray
    in_company: np.ndarray  # faces that share their photo
    accompanied: np.ndarray  # faces that share their frame with a face in this table
    mate_cosine: np.ndarray  # and their cosines with the most similar face in it
    birth_weight: np.ndarray
    birth_years: np.ndarray
    birth_ages: np.ndarray
    occasions: np.ndarray
    clumping: np.ndarray  # the sum of each occasion's squared weight, which is high for a burst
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
    def mean_maturity(self) -> np.ndarray:
        return ratio(self.maturity, self.weight)

    @property
    def maturity_variance(self) -> np.ndarray:
        return np.maximum(ratio(self.maturity_squared, self.weight) - self.mean_maturity**2, 0)

    @property
    def births(self) -> Births:
        return Births(self.birth_weight, self.birth_years, self.birth_ages)


class Companions(NamedTuple):
    """Who is with whom. The people seen most have a column each."""

    columns: np.ndarray  # (groups,); -1 for most
    of_faces: np.ndarray  # (faces, columns)
    of_groups: np.ndarray  # (groups, columns)
    usual: np.ndarray  # (columns,) the share of all faces that each is with


class Unmatched(NamedTuple):
    """How common it is in a library that a face matches no other."""

    subject_odds: float  # for a face that poses
    bystander_odds: float
    groups_per_face: float  # counting the groups of two or more


@dataclass(frozen=True, eq=False)
class Groups:
    features: FaceFeatures
    labels: np.ndarray  # (faces,) each one's group, from 0 without gaps
    pinned: np.ndarray  # (faces,) the person that each is pinned to, or NOBODY. No group has two people

    @classmethod
    def singles(cls, features: FaceFeatures) -> "Groups":
        return cls(features, np.arange(len(features)), np.full(len(features), NOBODY))

    def regrouped(self, labels: np.ndarray) -> "Groups":
        """With those (faces,) labels, which may have gaps."""
        return replace(self, labels=dense(labels))

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def are_singles(self) -> bool:
        return np.array_equal(self.labels, np.arange(len(self.labels)))

    def pinning(self, pinned: np.ndarray) -> "Groups":
        """With faces pinned as `pinned` (faces,) says, and each such person's faces in one group."""
        people = len(self) + dense(pinned)
        # A group follows the pinned face in it, or the first of them.
        rows = np.flatnonzero(pinned != NOBODY)[::-1]
        into = np.arange(len(self))
        into[self.labels[rows]] = people[rows]
        return replace(
            self, labels=dense(np.where(pinned != NOBODY, people, into[self.labels])), pinned=pinned
        )

    def total(self, values: np.ndarray) -> np.ndarray:
        return totals(self.labels, values, len(self))

    @cached_property
    def unmatched(self) -> Unmatched:
        single, posing = self.sizes == 1, self.total(self.features.prominence)
        passing = self.sizes - posing
        return Unmatched(
            (posing[single].sum() + 1) / (posing[~single].sum() + MATCH_ODDS),
            (passing[single].sum() + MATCH_ODDS) / (passing[~single].sum() + 1),
            (~single).sum() / len(self.labels),
        )

    @cached_property
    def owners(self) -> np.ndarray:
        """(groups,) the person whom each is pinned to, or NOBODY."""
        owners, pinned = np.full(len(self), NOBODY), self.pinned != NOBODY
        owners[self.labels[pinned]] = self.pinned[pinned]
        return owners

    @cached_property
    def given_births(self) -> np.ndarray:
        """(groups,) the birth years that the user gave, and NaN for the rest."""
        births = np.full(len(self), np.nan)
        for person, year in self.features.constraints.births.items():
            births[self.owners == person] = year
        return births

    @cached_property
    def middle_years(self) -> np.ndarray:
        """The mean date of each group's photos, in which a wild one counts for little; NaN without dates."""
        weight, born, ages = self.sums.births
        return np.where(weight > 0, (born + ages) / np.maximum(weight, 1e-30), np.nan)

    @cached_property
    def embeddings(self) -> np.ndarray:
        """(groups, size) the sum of each one's embeddings."""
        return self.features.embeddings if self.are_singles else self.total(self.features.embeddings)

    @cached_property
    def directions(self) -> np.ndarray:
        """(groups, size) those sums at length 1."""
        return unit(self.embeddings)

    @cached_property
    def photos(self) -> Cells:
        return Cells.of(self.labels, self.features.photos, len(self))

    @cached_property
    def frames(self) -> Cells:
        return Cells.of(self.labels, self.features.frames, len(self))

    @cached_property
    def events(self) -> Cells:
        return Cells.of(self.labels, self.features.events, len(self))

    @cached_property
    def outfits(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell of `events`, the sum of its outfits and their number."""
        return self.events.total(self.features.outfits), self.events.total(self.features.has_clothing)

    @cached_property
    def mates_at_events(self) -> np.ndarray:
        """For each cell of `events`, the sum of `mate_counts`."""
        return self.events.total(self.features.mate_counts)

    @cached_property
    def sum_tables(self) -> tuple[np.ndarray, np.ndarray]:
        """The fields of `Sums` as (fields, groups), and as (fields, faces) what a group loses with a face."""
        features = self.features
        weight, squared = features.clarity, features.clarity**2
        births = Births.of(self.labels, len(self), features.faces.years, *features.ages)
        maturities = weight * features.maturity, weight * features.maturity**2
        mate_cosines = features.mate_counts > 0, features.mate_cosine
        traits = gender_odds(features.faces), features.prominence, features.in_company
        own = [np.ones(len(features)), weight, squared, *maturities, *traits, *mate_cosines, *births]
        occasions = Cells.of(self.labels, features.occasions, len(self))
        cell = occasions.of_row
        count, near = np.bincount(cell)[cell], occasions.total(weight)[cell]
        agreement = self._agreement(occasions)
        pair_clarity = squared * (self.total(squared)[self.labels] - occasions.total(squared)[cell])
        kept = [*own, 1 / count, weight * near, agreement, pair_clarity]
        lost = [*own, count == 1, weight * (2 * near - weight), 2 * agreement, 2 * pair_clarity]
        return np.array([self.total(values) for values in kept]), np.array(lost)

    def _agreement(self, occasions: Cells) -> np.ndarray:
        """(faces,) each one's dot product with the faces of its group from other occasions."""
        embeddings, agreement = self.features.embeddings, np.zeros(len(self.labels), np.float32)
        rows = np.flatnonzero(occasions.counts[self.labels] > 1)
        if len(rows):
            agreement[rows] = row_dots(embeddings, rows, self.embeddings, self.labels[rows])
            agreement[rows] -= row_dots(embeddings, rows, occasions.total(embeddings), occasions.of_row[rows])
        return agreement

    @cached_property
    def sums(self) -> Sums:
        return Sums(*self.sum_tables[0])

    def sums_of_faces(self, rows: np.ndarray) -> Sums:
        """Of each of those faces on its own."""
        lost, nothing = Sums(*self.sum_tables[1][:, rows]), np.zeros(len(rows))
        return lost._replace(
            occasions=lost.size, clumping=lost.weight_squared, agreement=nothing, pair_clarity=nothing
        )

    @cached_property
    def companions(self) -> Companions:
        seen_most = np.argsort(-self.sizes, kind="stable")[:COMPANIONS]
        seen_most = seen_most[self.sizes[seen_most] > 1]
        columns = np.full(len(self), -1)
        columns[seen_most] = np.arange(len(seen_most))
        photos, column = self.features.photos, columns[self.labels]
        present = np.zeros((photos.max() + 1, len(seen_most) + 1), np.float32)
        present[photos, column] = 1
        company = present[photos]
        company[np.arange(len(photos)), column] = 0
        company[:, -1] = 0
        return Companions(columns, company, self.total(company), np.maximum(company.mean(0), 1e-6))

    @cached_property
    def exemplars(self) -> np.ndarray:
        """Confirmed faces that the model would not have known: each shows another look of its person."""
        rows = np.flatnonzero((self.pinned != NOBODY) & (self.sizes[self.labels] > 1))
        if not len(rows):
            return rows
        own, squared = self.labels[rows], self.features.clarity[rows] ** 2
        usual = self.features.calibration.same * squared * (self.sums.weight_squared[own] - squared)
        fit = (row_dots(self.features.embeddings, rows, self.embeddings, own) - squared) / usual
        worst = np.argsort(fit, kind="stable")[:MAX_EXEMPLARS]
        return rows[worst[fit[worst] < EXEMPLAR_FIT]]

    def nearest_exemplars(self, embeddings: np.ndarray) -> np.ndarray:
        """(queries,) the row of the exemplar most like each of (queries, size). There must be one."""
        return self.exemplars[nearest(embeddings, unit(self.features.embeddings[self.exemplars]), 1)[0][:, 0]]

    def most_typical(self) -> np.ndarray:
        """(groups,) the row of each one's face that is most like the rest."""
        rows = np.arange(len(self.features))
        return best_rows(self.labels, row_dots(self.features.embeddings, rows, self.embeddings, self.labels))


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
    def features(self) -> FaceFeatures:
        return self.first.features

    @property
    def merging(self) -> bool:
        return self.first is self.second

    @cached_property
    def inside(self) -> np.ndarray:
        """(pairs,) whether the first side is a face of the second."""
        return np.zeros(len(self), bool) if self.merging else self.second.labels[self.a] == self.b

    @cached_property
    def one(self) -> Sums:
        return Sums(*self.first.sum_tables[0].take(self.a, axis=1))

    @cached_property
    def two(self) -> Sums:
        kept, lost = self.second.sum_tables
        sums = kept.take(self.b, axis=1)
        return Sums(*sums if self.merging else sums - lost.take(self.a, axis=1) * self.inside)

    @cached_property
    def similarity(self) -> np.ndarray:
        """(pairs,) the weighted mean cosine between the two sides' faces."""
        dots = row_dots(self.first.embeddings, self.a, self.second.embeddings, self.b)
        ours, theirs = self.first.sums.weight[self.a], self.second.sums.weight[self.b]
        return ratio(dots - self.inside * ours**2, ours * (theirs - self.inside * ours))

    @cached_property
    def like_exemplar(self) -> np.ndarray:
        """Whether the first side is far more like an exemplar of the second than like its other faces."""
        if not len(self.second.exemplars):
            return np.zeros(len(self), bool)
        exemplars = self.second.nearest_exemplars(self.first.embeddings[self.a])
        dots = row_dots(self.first.embeddings, self.a, self.features.embeddings, exemplars)
        cosine = dots / self.one.weight / self.features.clarity[exemplars]
        return (self.second.labels[exemplars] == self.b) & (cosine > 2 * np.abs(self.similarity))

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

    @cached_property
    def same_day(self) -> np.ndarray:
        """The share of pairs of faces, one from each side, that are from one dated event."""
        pair, event, ours, theirs = self.attendances
        dated = self.features.dated_events[event]
        return ratio(self.total(pair, ours * theirs * dated), self.one.size * self.two.size)

    def total(self, pair: np.ndarray, values: np.ndarray) -> np.ndarray:
        return totals(pair, values, len(self))
