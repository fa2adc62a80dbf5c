"""Apparent ages, and the birth years that they imply together with the photos' dates."""

from typing import NamedTuple

import numpy as np

from famgui.domain.picture import AGE_EDGES
from famgui.inference.arrays import ratio, totals

_EDGES = np.array(AGE_EDGES, np.float32)
_MIDDLES = (_EDGES[1:] + _EDGES[:-1]) / 2
# Faces change about as much from 0 to 3 as from 3 to 9 or from 21 to 45, and age is misjudged in step.
AGE_OFFSET = 3.0
# An unsure estimate leans towards the typical age of the training faces, which would make every child two
# years older. These undo that on FairFace's validation faces.
TYPICAL_MATURITY, SHRINKAGE, MAX_VARIANCE = 3.45, 2.4, 0.12
# Rounds of reweighting in `Births.of`, and the squared error at which a face's say is halved.
ROBUST_ROUNDS, OUTLIER = 4, 4.0


def maturity(age: np.ndarray | float) -> np.ndarray:
    """Age on a log scale, on which faces change at about the same rate throughout life."""
    return np.log(np.maximum(age, 0) + AGE_OFFSET)


def apparent_age(ages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mean and variance in years, each (faces,), of the (faces, age groups) probabilities.

    Worked out on the scale of `maturity`, where a baby's slim chance of being 40 does little harm.
    """
    scale = maturity(_MIDDLES)
    mean = ages @ scale
    between_groups = np.maximum(ages @ scale**2 - mean**2, 0)
    mean += SHRINKAGE * np.minimum(between_groups, MAX_VARIANCE) * (mean - TYPICAL_MATURITY)
    variance = between_groups + ages @ (np.diff(maturity(_EDGES)) ** 2 / 12)
    return np.maximum(np.exp(mean) - AGE_OFFSET, 0.3), variance * np.exp(2 * mean)


def misfit(ages: np.ndarray, supposed: np.ndarray) -> np.ndarray:
    """(faces,) standard deviations between how old each looks, as in `apparent_age`, and a supposed age."""
    age, variance = apparent_age(ages)
    return np.abs(maturity(supposed) - maturity(age)) * (age + AGE_OFFSET) / np.sqrt(variance)


class Births(NamedTuple):
    """Weighted sums over faces, so that those of groups can be added and subtracted."""

    weight: np.ndarray
    years: np.ndarray
    ages: np.ndarray

    @classmethod
    def of(
        cls, labels: np.ndarray, count: int, years: np.ndarray, ages: np.ndarray, variances: np.ndarray
    ) -> "Births":
        """Each face's part in its group's birth year: none if undated, little if its date is far out.

        The arrays are (faces,), and `count` is the number of groups.
        """
        dated = np.isfinite(years)
        born, weight = np.where(dated, years - ages, 0), dated.astype(np.float64)
        for step in range(ROBUST_ROUNDS):
            mean = ratio(totals(labels, weight * born, count), totals(labels, weight, count))
            error = (born - mean[labels]) ** 2
            # Heading for the median first keeps one scanned baby photo from outvoting the rest.
            last = step == ROBUST_ROUNDS - 1
            weight = dated / (variances + error / OUTLIER if last else np.sqrt(error + 1))
        return cls(weight, weight * born, weight * ages)

    def total(self, labels: np.ndarray, count: int) -> "Births":
        return Births(*(totals(labels, column, count) for column in self))

    def estimate(self, age_error: float) -> tuple[np.ndarray, np.ndarray]:
        """Birth year and its variance, which is vast without dates.

        Some people look older or younger in every photo, so more faces do not reduce `age_error`.
        """
        bias = age_error * (ratio(self.ages, self.weight) + AGE_OFFSET)
        return ratio(self.years, self.weight), 1 / np.maximum(self.weight, 1e-9) + bias**2
