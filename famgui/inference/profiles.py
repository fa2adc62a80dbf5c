"""What is known of each person as a whole: how often they are seen, with whom, their age and their face."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.domain.guesses import PersonGuess
from famgui.domain.roles import IS_MALE, Wording
from famgui.inference.ages import Births, apparent_age
from famgui.inference.arrays import best_rows, dense, row_dots, sigmoid, totals, unit
from famgui.inference.calibration import CALIBRATIONS, Calibration
from famgui.inference.features import FaceFeatures, face_sizes, frames, gender_odds, in_company, prominence
from famgui.inference.groups import Groups

# The most faces that are sampled of a person; more change their mean embedding by under 0.02.
SAMPLE = 32
GIVEN_BIRTH_VARIANCE = 0.05
# What a cover loses for each year of its age (a child's face changes fast), and the most that it can lose.
COVER_AGEING, COVER_STALE = 0.04, 0.4
BABIES_SEEM_OLDER = 1.5  # years, in the growing-up albums
SHORTEST_LIFETIME = 0.04  # one visit from a newborn must not look like a life in the household


@dataclass(frozen=True, eq=False)
class Profiles:
    """Arrays are (people,) in the order of `ids`, or where they are named `face_`, (rows,).

    Costs a few passes over the faces, and reads few embeddings.
    """

    faces: FaceTable
    constraints: Constraints
    persons: np.ndarray  # (faces,) each one's person

    @cached_property
    def rows(self) -> np.ndarray:
        """The faces that have a person."""
        return np.flatnonzero(self.persons != NOBODY)

    @cached_property
    def _numbered(self) -> tuple[np.ndarray, np.ndarray]:
        return np.unique(self.persons[self.rows], return_inverse=True)

    @property
    def ids(self) -> np.ndarray:
        return self._numbered[0]

    @property
    def who(self) -> np.ndarray:
        """(rows,) the index of each one's person."""
        return self._numbered[1]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> dict[int, int]:
        return {person: index for index, person in enumerate(self.ids.tolist())}

    @property
    def calibration(self) -> Calibration:
        return CALIBRATIONS[self.faces.models]

    def total(self, values: np.ndarray) -> np.ndarray:
        return totals(self.who, values, len(self))

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.who)

    # Who is seen when

    @cached_property
    def face_photos(self) -> np.ndarray:
        return dense(self.faces.photos[self.rows])

    @cached_property
    def _all_frames(self) -> np.ndarray:
        return frames(self.faces)

    @cached_property
    def all_in_company(self) -> np.ndarray:
        """(faces,) whether each shares its photo."""
        return in_company(self.faces)

    @cached_property
    def face_years(self) -> np.ndarray:
        return self.faces.years[self.rows]

    def _incidence(self, keys: np.ndarray) -> csr_array:
        seen = csr_array((np.ones(len(keys), np.float32), (self.who, keys)))
        seen.data[:] = 1
        return seen

    @cached_property
    def in_photos(self) -> csr_array:
        """(people, photos) of 0 and 1. A video counts once."""
        return self._incidence(self.face_photos)

    @cached_property
    def in_frames(self) -> csr_array:
        return self._incidence(self._all_frames[self.rows])

    @cached_property
    def at_occasions(self) -> csr_array:
        """(people, occasions), which are dated events and undated photos."""
        events = dense(self.faces.events[self.rows])
        return self._incidence(np.where(np.isfinite(self.face_years), events, len(events) + self.face_photos))

    @cached_property
    def photo_counts(self) -> np.ndarray:
        return np.diff(self.in_photos.indptr)

    @cached_property
    def occasions(self) -> np.ndarray:
        return np.diff(self.at_occasions.indptr)

    @cached_property
    def prominence(self) -> np.ndarray:
        return self.total(prominence(self.faces, self._all_frames)[self.rows]) / self.sizes

    @cached_property
    def presence(self) -> np.ndarray:
        """How much the library is about them, from the photos they pose in and the occasions they attend."""
        return np.sqrt(self.photo_counts * (0.1 + 0.9 * self.prominence) * self.occasions)

    @cached_property
    def lifetime(self) -> np.ndarray:
        """The share of the library's faces that were photographed after each person's birth."""
        years = np.sort(self.face_years[np.isfinite(self.face_years)])
        since = np.minimum(self._first_seen, self.births[0] + BABIES_SEEM_OLDER)
        return np.maximum(1 - np.searchsorted(years, since) / len(self.rows), SHORTEST_LIFETIME)

    # Age and gender

    @cached_property
    def male(self) -> np.ndarray:
        """The chance that masculine words suit them. A role or a wording that the user chose decides it."""
        mean = self.total(gender_odds(self.faces)[self.rows]) / self.sizes
        male = np.clip(sigmoid(mean * np.minimum(self.sizes, 8) ** 0.25), 0.002, 0.998)
        for person, is_male in given_genders(self.constraints).items():
            if person in self.index:
                male[self.index[person]] = is_male
        return male

    @cached_property
    def face_ages(self) -> tuple[np.ndarray, np.ndarray]:
        """Apparent age in years, and its variance."""
        return apparent_age(self.faces.ages[self.rows])

    @cached_property
    def age(self) -> np.ndarray:
        """Mean apparent age in their photos."""
        return self.total(self.face_ages[0]) / self.sizes

    @cached_property
    def births(self) -> tuple[np.ndarray, np.ndarray]:
        """As given, or from dated photos; and the variance, which is vast where there are neither."""
        sums = Births.of(self.who, len(self), self.face_years, *self.face_ages).total(self.who, len(self))
        born, variance = sums.estimate(self.calibration.age_error)
        for person, year in self.constraints.births.items():
            if person in self.index:
                born[self.index[person]], variance[self.index[person]] = year, GIVEN_BIRTH_VARIANCE
        return born, variance

    @cached_property
    def _first_seen(self) -> np.ndarray:
        """The date of each person's first photo, apart from any dated long before their birth."""
        born, variance = self.births
        first = np.full(len(self), np.inf)
        plausible = self.face_years > (born - 2 * np.sqrt(variance))[self.who]
        np.minimum.at(first, self.who[plausible], self.face_years[plausible])
        return first

    @cached_property
    def birth_years(self) -> np.ndarray:
        """As given, or estimated and no later than most of their photos. NaN without dates."""
        born, variance = self.births
        born = np.where(variance > GIVEN_BIRTH_VARIANCE, np.minimum(born, self._first_seen), born)
        return np.where(variance < 1e6, born, np.nan)

    # Faces

    @cached_property
    def sample(self) -> np.ndarray:
        """Indices into `rows`, picked by a hash of the id, so that moving one face changes no others."""
        hashes = self.faces.ids[self.rows] * 2654435761 % 2**32
        order = np.argsort(self.who << 32 | hashes)
        rank = np.arange(len(order)) - (np.cumsum(self.sizes) - self.sizes)[self.who[order]]
        return np.sort(order[rank < SAMPLE])

    @cached_property
    def sampled(self) -> Groups:
        """The sample, with a group for each person."""
        rows = self.rows[self.sample]
        features = FaceFeatures(self.faces.take(rows), self.constraints, self.all_in_company[rows])
        return Groups(features, self.who[self.sample], np.full(len(features), NOBODY))

    @cached_property
    def embeddings(self) -> tuple[np.ndarray, np.ndarray]:
        """(people, size) mean embeddings as if from perfect photos, and (people,) the noise left in each."""
        weight = self.sampled.total(self.sampled.features.clarity**2)
        return self.sampled.embeddings / weight[:, None].astype(np.float32), 1 / weight

    @cached_property
    def covers(self) -> np.ndarray:
        """Each person's face id that is clear, large, recent and like the rest, which profiles are not."""
        features, who = self.sampled.features, self.sampled.labels
        faces = features.faces
        typical = row_dots(features.embeddings, np.arange(len(who)), unit(self.embeddings[0]), who)
        latest = np.full(len(self), np.nan)
        np.fmax.at(latest, who, faces.years)
        stale = np.nan_to_num(np.minimum(COVER_AGEING * (latest[who] - faces.years), COVER_STALE))
        size = np.minimum(face_sizes(faces), 0.15)
        return faces.ids[best_rows(who, typical + 0.2 * faces.quality + size - stale)]

    def guesses(self) -> dict[int, PersonGuess]:
        """Everything but the roles."""
        if not len(self):
            return {}
        columns = (column.tolist() for column in (self.ids, self.birth_years, self.covers, self.male))
        return {
            person: PersonGuess(birth_year=None if np.isnan(born) else round(born, 2), cover=cover, male=male)
            for person, born, cover, male in zip(*columns, strict=True)
        }


def shared(incidence: csr_array, these: np.ndarray) -> np.ndarray:
    """(people, these): how many photos, frames or occasions everyone shares with each of these."""
    return (incidence @ incidence[these].T).toarray()


def given_genders(constraints: Constraints) -> dict[int, bool]:
    """Whether each person is male, where the user's choice of a role or of family words says so."""
    wordings = constraints.wordings.items()
    genders = {who: wording is Wording.MASCULINE for who, wording in wordings if wording != Wording.NEUTRAL}
    return genders | {who: IS_MALE[role] for who, role in constraints.roles.items() if role in IS_MALE}
