"""Puts births and undated photos on one time line, from the ages of those who are photographed together."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from famgui.inference.ages import AGE_OFFSET
from famgui.inference.profiles import GIVEN_BIRTH_VARIANCE, Profiles

# How many years someone's undated photos may lie from the middle of the library. Set by judgement.
UNDATED_SPREAD = 15.0
# A year is offered only if its standard deviation is below this.
MAX_YEAR_ERROR = 7.0


class BirthEstimates(NamedTuple):
    births: np.ndarray  # (members,) years; on an arbitrary scale where nothing is dated
    covariance: np.ndarray  # (members, members)

    @property
    def gaps(self) -> np.ndarray:
        """How many years older the row is than the column."""
        return self.births - self.births[:, None]

    @property
    def gap_variances(self) -> np.ndarray:
        own = np.diag(self.covariance)
        return np.maximum(own + own[:, None] - 2 * self.covariance, 0)


def timeline(people: Profiles, members: np.ndarray, anchored: bool = False) -> BirthEstimates:
    """Least squares for "age = the photo's year - birth", with the years of undated photos eliminated.

    `members` (members,) are indices into `people`. Unless `anchored`, someone without dates is taken to be
    photographed near the middle of the library's years, which gives a gap even for two who never meet.
    """
    born, variance = (column[members] for column in people.births)
    dated, (ages, age_variances) = np.isfinite(people.face_years), people.face_ages
    known = variance < 1e6
    if dated.any():
        middle = np.median(people.face_years[dated])
    else:
        middle = np.median((born + people.age[members])[known]) if known.any() else 0.0
    prior = np.where(known, born, middle - people.age[members])
    prior_variance = np.where(known, variance, 1e6 if anchored else UNDATED_SPREAD**2)

    member = np.full(len(people), -1)
    member[members] = np.arange(len(members))
    rows = np.flatnonzero(~dated & (member[people.who] >= 0))
    who, photos, weights = member[people.who[rows]], people.face_photos[rows], 1 / age_variances[rows]
    links = csr_array((weights, (who, photos)), (len(members), people.face_photos.max() + 1))
    per_photo = 1 / np.maximum(links.sum(0), 1e-12)
    precision = np.diag(links.sum(1) + 1 / prior_variance) - (links @ diags_array(per_photo) @ links.T)
    years = prior[who] + ages[rows]
    mean_years = np.bincount(photos, weights * years, len(per_photo)) * per_photo
    pull = np.bincount(who, weights * (mean_years[photos] - years), len(members))
    covariance = np.linalg.inv(precision)

    # Some people always look older than they are, however many photos there are.
    lasting = people.calibration.age_error * (people.age[members] + AGE_OFFSET)
    given = variance <= GIVEN_BIRTH_VARIANCE
    births = np.where(given, born, prior + covariance @ pull)
    return BirthEstimates(births, covariance + np.diag(np.where(known, 0, lasting**2)))


def estimated_years(people: Profiles, members: np.ndarray) -> dict[int, float]:
    """The year of each undated photo that shows someone whose birth is given or can be worked out."""
    born, variance = (column.copy() for column in people.births)
    undated = ~np.isfinite(people.face_years)
    if not undated.any() or variance.min() > 1e6:
        return {}
    line, unknown = timeline(people, members, anchored=True), variance[members] > 1e6
    born[members[unknown]] = line.births[unknown]
    variance[members[unknown]] = line.covariance.diagonal()[unknown]
    (ages, age_variances), who = people.face_ages, people.who[undated]
    weights = 1 / (age_variances[undated] + variance[who])
    photos, photo = np.unique(people.faces.photos[people.rows[undated]], return_inverse=True)
    precision = np.bincount(photo, weights)
    years = np.bincount(photo, weights * (born[who] + ages[undated])) / precision
    given = variance[who] <= GIVEN_BIRTH_VARIANCE
    np.maximum.at(years, photo[given], born[who[given]])
    sure = precision > MAX_YEAR_ERROR**-2
    return dict(zip(photos[sure].tolist(), years[sure].round(1).tolist(), strict=True))
