"""Ways to compare the faces of two members that see through the years between them."""

import numpy as np

from famgui.inference.ages import maturity
from famgui.inference.arrays import totals, unit
from famgui.inference.family.members import Members

LIKE_AGE = 0.7  # on the scale of `maturity`
# A pair of faces counts e times as much in `closest_cosines` for being this much more alike.
CLOSEST_SCALE = 1 / 12
ROWS_AT_ONCE = 128  # of the table of all pairs of faces, so that they stay in the processor's cache


def _sampled_rows(members: Members) -> tuple[np.ndarray, np.ndarray]:
    """The members' rows among the sampled faces, and the member of each."""
    groups = members.people.sampled
    member = np.full(len(groups), -1)
    member[members.indices] = np.arange(len(members))
    rows = np.flatnonzero(member[groups.labels] >= 0)
    return rows, member[groups.labels[rows]]


def cosines_at_like_ages(members: Members) -> np.ndarray:
    """(members, members) cosines of mean embeddings, each weighted towards the other member's age."""
    features, (rows, who) = members.people.sampled.features, _sampled_rows(members)
    gaps = np.abs(features.maturity[rows, None] - maturity(members.age))
    # (members, members, size): each one's mean embedding at about the age of each other.
    means = [totals(who, features.embeddings[rows], len(members), w) for w in np.exp(-gaps / LIKE_AGE).T]
    directions = unit(np.stack(means, axis=1))
    return np.einsum("abi,bai->ab", directions, directions)


def closest_cosines(members: Members) -> np.ndarray:
    """(members, members) soft maxima over pairs of faces: one telling pair can bridge a childhood."""
    rows, who = _sampled_rows(members)
    embeddings = unit(members.people.sampled.features.embeddings[rows])
    shares = (who[:, None] == np.arange(len(members))).astype(np.float32)
    shares /= shares.sum(0)
    scaled, means = embeddings.T / CLOSEST_SCALE, np.zeros((len(members), len(members)), np.float32)
    for start in range(0, len(rows), ROWS_AT_ONCE):
        part = slice(start, start + ROWS_AT_ONCE)
        means += shares[part].T @ (np.exp(embeddings[part] @ scaled) @ shares)
    return CLOSEST_SCALE * np.log(means)
