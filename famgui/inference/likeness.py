"""What two people's looks say about how they are related."""

from typing import NamedTuple

import numpy as np

from famgui.inference.arrays import log_normal
from famgui.inference.profiles import Profiles

OUTSIDE_KIN = 0.3  # the share of a household's visitors who look related to it
STRONGEST = 3.0  # log-odds: the tails are heavier than a normal distribution's


class Likeness(NamedTuple):
    """Log-likelihood ratios against the mix of kin and others found among outsiders."""

    parent: np.ndarray
    sibling: np.ndarray
    unrelated: np.ndarray


def family_likeness(people: Profiles, rows: np.ndarray, columns: np.ndarray) -> Likeness:
    known, (embeddings, noise) = people.calibration, people.embeddings
    seen = embeddings[rows] @ embeddings[columns].T
    seen = np.clip(seen, known.unrelated - known.unrelated_spread, known.sibling + known.parent_spread)
    blur = known.stranger_spread**2 * np.add.outer(noise[rows], noise[columns]) / 2
    parent, sibling = (
        log_normal(seen - mean, known.parent_spread**2 + blur) for mean in (known.parent, known.sibling)
    )
    unrelated = log_normal(seen - known.unrelated, known.unrelated_spread**2 + blur)
    outsider = np.logaddexp(parent + np.log(OUTSIDE_KIN), unrelated + np.log(1 - OUTSIDE_KIN))
    return Likeness(*(np.maximum(table - outsider, -STRONGEST) for table in (parent, sibling, unrelated)))
