"""What is known of each person as a whole: how often they are seen, with whom, their age and their looks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.inference.ages import Births, apparent_age
from famgui.inference.arrays import best_rows, dense, ratio, row_dots, sigmoid, spaced, totals, unit
from famgui.inference.calibration import CALIBRATIONS, Calibration
from famgui.inference.features import FaceFeatures, face_sizes, gender_odds, prominence

# Faces that stand for a person's looks; more change the mean by under 0.02.
SAMPLE = 32
# How many years an undated photo may lie from the rest, and rounds of dating it by the people in it.
UNDATED_SPREAD, DATING_ROUNDS = 8.0, 4
GIVEN_BIRTH_VARIANCE = 0.05
GENDER_TRUST = 1.0
# What a cover loses for each year of its age (a child's looks date fast), and the most that it can lose.
COVER_AGEING, COVER_STALE = 0.04, 0.4
STATURE_PHOTOS = 2000
BABIES_SEEM_OLDER = 1.5  # years, in the growing-up albums
SHORTEST_LIFETIME = 0.04  # one visit from a newborn must not look like a life in the household


@dataclass(frozen=True, eq=False)
class Profiles:
    """Arrays of people follow `ids`. Costs a few passes over the faces, and reads few embeddings."""

    faces: FaceTable
    constraints: Constraints
    persons: np.ndarray  # each row's person

    @cached_property
    def rows(self) -> np.ndarray:
        return np.flatnonzero(self.persons != NOBODY)

    @cached_property
    def _numbered(self) -> tuple[np.ndarray, np.ndarray]:
        return np.unique(self.persons[self.rows], return_inverse=True)

    @property
    def ids(self) -> np.ndarray:
        return self._numbered[0]

    @property
    def who(self) -> np.ndarray:
        """For each of `rows`, the index of its person."""
        return self._numbered[1]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> dict[int, int]:
        return {person: index for index, person in enumerate(self.ids.tolist())}

    @property
    def calibration(self) -> Calibration:
        return CALIBRATIONS[self.faces.models]

    def _total(self, values: np.ndarray) -> np.ndarray:
        return totals(self.who, values, len(self))

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.who)

    @cached_property
    def _all_photos(self) -> np.ndarray:
        return dense(self.faces.photos)

    @cached_property
    def photos(self) -> np.ndarray:
        return self._all_photos[self.rows]

    @cached_property
    def _years(self) -> np.ndarray:
        return self.faces.years[self.rows]

    @cached_property
    def _ages(self) -> tuple[np.ndarray, np.ndarray]:
        return apparent_age(self.faces.ages[self.rows])

    @cached_property
    def _posing(self) -> np.ndarray:
        return prominence(self.faces, self._all_photos)[self.rows]

    def _incidence(self, keys: np.ndarray) -> csr_array:
        seen = csr_array((np.ones(len(keys), np.float32), (self.who, keys)))
        seen.data[:] = 1
        return seen

    @cached_property
    def in_photos(self) -> csr_array:
        return self._incidence(self.photos)

    @cached_property
    def at_occasions(self) -> csr_array:
        """Occasions are dated events and undated photos."""
        events = dense(self.faces.events[self.rows])
        return self._incidence(np.where(np.isfinite(self._years), events, len(events) + self.photos))

    @cached_property
    def occasions(self) -> np.ndarray:
        return np.diff(self.at_occasions.indptr)

    @cached_property
    def presence(self) -> np.ndarray:
        """How much the library is about them, from the photos they pose in and the occasions they attend."""
        return np.sqrt(self._total(0.1 + 0.9 * self._posing) * self.occasions)

    @cached_property
    def lifetime(self) -> np.ndarray:
        """The share of the library's faces that were photographed after each person's birth."""
        years = np.sort(self._years[np.isfinite(self._years)])
        since = np.minimum(self._first_seen, self._dated_births[0] + BABIES_SEEM_OLDER)
        missed = np.searchsorted(years, since)
        return np.maximum(1 - missed / len(self.rows), SHORTEST_LIFETIME)

    @property
    def coverage(self) -> float:
        """The share of photos with faces that show the person seen most."""
        return float(np.diff(self.in_photos.indptr).max() / (self._all_photos.max() + 1))

    @cached_property
    def male(self) -> np.ndarray:
        mean = self._total(gender_odds(self.faces)[self.rows]) / self.sizes
        return np.clip(sigmoid(GENDER_TRUST * mean * np.minimum(self.sizes, 8) ** 0.25), 0.002, 0.998)

    def _births(self, years: np.ndarray, doubt: np.ndarray | float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        ages, variances = self._ages
        births = Births.of(self.who, len(self), years, ages, variances + doubt).total(self.who, len(self))
        born, variance = births.estimate(self.calibration.age_error)
        for person, year in self.constraints.births.items():
            if person in self.index:
                born[self.index[person]], variance[self.index[person]] = year, GIVEN_BIRTH_VARIANCE
        return born, variance

    @cached_property
    def _dated_births(self) -> tuple[np.ndarray, np.ndarray]:
        return self._births(self._years)

    @cached_property
    def _first_seen(self) -> np.ndarray:
        """The date of each person's first photo, apart from any dated long before their birth."""
        born, variance = self._dated_births
        first = np.full(len(self), np.inf)
        plausible = self._years > (born - 2 * np.sqrt(variance))[self.who]
        np.minimum.at(first, self.who[plausible], self._years[plausible])
        return first

    @cached_property
    def birth_years(self) -> np.ndarray:
        """As given, or estimated and no later than most of their photos. NaN without dates."""
        born, variance = self._dated_births
        born = np.where(variance > GIVEN_BIRTH_VARIANCE, np.minimum(born, self._first_seen), born)
        return np.where(variance < 1e6, born, np.nan)

    @cached_property
    def timeline(self) -> tuple[np.ndarray, np.ndarray]:
        """Everyone's birth and its variance on one scale, with undated photos dated by the people in them."""
        dated, (ages, variances) = np.isfinite(self._years), self._ages
        if dated.all():
            return self._dated_births
        given = self.birth_years[self.who] + ages
        usual = np.median(self._years[dated]) if dated.any() else 0.0
        if not dated.any() and np.isfinite(given).any():
            usual = np.nanmedian(given)
        years, doubt = np.full(len(ages), usual), np.full(len(ages), UNDATED_SPREAD**2)
        for _ in range(DATING_ROUNDS):
            born, variance = self._births(np.where(dated, self._years, years), doubt * ~dated)
            # Each face's photo is dated by the others in it.
            weight = 1 / (variances + variance[self.who])
            pull = weight * (born[self.who] + ages - usual)
            others, pulls = (np.bincount(self.photos, v)[self.photos] - v for v in (weight, pull))
            doubt = 1 / (others + UNDATED_SPREAD**-2)
            years = usual + pulls * doubt
        return born, variance

    @cached_property
    def age(self) -> np.ndarray:
        """Mean apparent age in their photos."""
        return self._total(self._ages[0]) / self.sizes

    @cached_property
    def sample(self) -> np.ndarray:
        """Indices into `rows`."""
        return np.flatnonzero(spaced(self.who, SAMPLE))

    @cached_property
    def _sampled(self) -> FaceFeatures:
        return FaceFeatures(self.faces.take(self.rows[self.sample]), self.constraints)

    @cached_property
    def embeddings(self) -> tuple[np.ndarray, np.ndarray]:
        """Each person's mean embedding as if from perfect photos, and the noise left in it."""
        features, who = self._sampled, self.who[self.sample]
        weight = totals(who, features.clarity**2, len(self))
        return totals(who, features.embeddings, len(self)) / weight[:, None].astype(np.float32), 1 / weight

    @cached_property
    def covers(self) -> np.ndarray:
        """Each person's face id that is clear, large, recent and like the rest, which profiles are not."""
        features, who, rows = self._sampled, self.who[self.sample], np.arange(len(self.sample))
        typical = row_dots(features.embeddings, rows, unit(self.embeddings[0]), who)
        latest = np.full(len(self), np.nan)
        np.fmax.at(latest, who, features.faces.years)
        stale = np.nan_to_num(np.minimum(COVER_AGEING * (latest[who] - features.faces.years), COVER_STALE))
        size = np.minimum(face_sizes(features.faces), 0.15)
        return features.faces.ids[best_rows(who, typical + 0.2 * features.faces.quality + size - stale)]

    def shared(self, incidence: csr_array, these: np.ndarray) -> np.ndarray:
        """How many photos or occasions everyone shares with each of these: (people, these)."""
        return (incidence @ incidence[these].T).toarray()

    def stature(self, these: np.ndarray) -> np.ndarray:
        """From -1 to 1: how regularly each of these is higher and larger in a photo than each other."""
        place = np.full(len(self), -1)
        place[these] = np.arange(len(these))
        stride = self.photos.max() // STATURE_PHOTOS + 1
        chosen = np.flatnonzero((place[self.who] >= 0) & (self.photos % stride == 0))
        features = FaceFeatures(self.faces.take(self.rows[chosen]), self.constraints)
        (i, j), boxes, who = features.mates, features.faces.boxes, place[self.who[chosen]]
        heights, middles = np.maximum(boxes[:, 3], 1e-6), boxes[:, 1] + boxes[:, 3] / 2
        above = (middles[j] - middles[i]) / (heights[i] + heights[j]) + 3 * np.log(heights[i] / heights[j])
        sums, counts = np.zeros((2, len(these), len(these)))
        np.add.at(sums, (who[i], who[j]), np.tanh(above))
        np.add.at(counts, (who[i], who[j]), 1)
        return ratio(sums - sums.T, counts + counts.T + 2)
