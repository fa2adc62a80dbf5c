"""Agglomerative clustering of animals by looks and dates, under the user's constraints."""

from collections import defaultdict
from dataclasses import dataclass, fields
from itertools import combinations
from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import NOBODY
from famgui.domain.people import PersonKind
from famgui.domain.pets import AnimalTable

# The rest are judgements: no labelled set of pets has dates.
DOG_YEARS, OTHER_YEARS = 15, 21  # the longest that one animal's photos may span
FREE_GAP, GAP_COST = 2, 0.03  # years without a photo that cost no likeness, and the cost of each further one
LONGEST_GAP = 10
DRIFT_COST = 0.003  # of a year between two groups' middles, so that near ones join first
# Between animals that the user's word treats differently, until the others have had their turn.
BARRIER = 0.12
# Time is quadratic, so a large table is first clustered in runs of this many, in order of date.
RUN, MOST_GROUPS = 800, 4000


class Parameters(NamedTuple):
    """Fitted by `benchmarks/pets.py`."""

    threshold: float = 0.64  # of `likeness`, from which two groups are one animal
    # 0 compares groups by the mean cosine of their members, and 1 by that of their means.
    centring: float = 0.75
    # Added to the likeness of what is in a pet's group, or was seen on several days, when choosing questions.
    # Few strangers are either.
    credit: float = 0.1


PARAMETERS = Parameters()


@dataclass
class Groups:
    """One row a group, with (g,) columns unless stated."""

    members: np.ndarray  # lists of rows of the table
    sums: np.ndarray  # (g, width) of their embeddings
    sizes: np.ndarray
    norms: np.ndarray  # of `sums`
    first: np.ndarray  # years; NaN where none is dated
    last: np.ndarray
    longest: np.ndarray  # years that such an animal may live
    owners: np.ndarray  # the pet that the user bound them to, or NOBODY
    barred: np.ndarray  # (g, pets) bool: the pets that they cannot be
    owned: np.ndarray  # (g, pets) bool: `owners` in the same columns

    @classmethod
    def singles(
        cls, table: AnimalTable, owners: np.ndarray, barred: np.ndarray, pets: np.ndarray
    ) -> "Groups":
        """One for each row. `pets` names the columns of `barred`."""
        members = np.fromiter(([row] for row in range(len(table))), object, len(table))
        longest = np.where(table.kinds == PersonKind.DOG, DOG_YEARS, OTHER_YEARS)
        years, ones = table.years, np.ones(len(table), np.float32)
        groups = cls(
            members,
            table.embeddings.copy(),
            ones,
            ones.copy(),
            years.copy(),
            years.copy(),
            longest,
            owners.copy(),
            barred & (owners == NOBODY)[:, None],
            owners[:, None] == pets,
        )
        for pet in set(owners.tolist()) - {NOBODY}:
            theirs = owners == pet
            groups.first[theirs], groups.last[theirs] = (
                np.fmin.reduce(years[theirs]),
                np.fmax.reduce(years[theirs]),
            )
        return groups

    def united(self) -> "Groups":
        """With one group for each pet."""
        heads: dict[int, int] = {}
        for row in np.flatnonzero(self.owners != NOBODY).tolist():
            if (head := heads.setdefault(self.owners[row], row)) != row:
                self.merge(head, row)
        return self.take(np.flatnonzero(self.sizes))

    def __len__(self) -> int:
        return len(self.sizes)

    def take(self, rows: np.ndarray) -> "Groups":
        return Groups(*(getattr(self, column.name)[rows] for column in fields(self)))

    @classmethod
    def joined(cls, parts: list["Groups"]) -> "Groups":
        return cls(*(np.concatenate([getattr(it, column.name) for it in parts]) for column in fields(cls)))

    def merge(self, kept: int, other: int) -> None:
        """The other is left with size 0."""
        self.members[kept] = self.members[kept] + self.members[other]
        self.sums[kept] += self.sums[other]
        self.norms[kept] = np.linalg.norm(self.sums[kept])
        if self.sizes[other] > self.sizes[kept]:
            self.longest[kept] = self.longest[other]
        self.sizes[kept], self.sizes[other] = self.sizes[kept] + self.sizes[other], 0
        self.first[kept] = np.fmin(self.first[kept], self.first[other])
        self.last[kept] = np.fmax(self.last[kept], self.last[other])
        self.owners[kept] = self.owners[kept] or self.owners[other]
        self.barred[kept] |= self.barred[other]
        self.owned[kept] |= self.owned[other]

    def likeness(self, row: int, centring: float) -> np.ndarray:
        """(g,): a cosine less what the dates cost, or -inf where the dates or the user rule it out."""
        scales = np.maximum(self.sizes, 1) ** (1 - centring) * self.norms**centring
        likeness = self.sums @ self.sums[row] / (scales * scales[row])
        first, last, spans = self.first, self.last, self.last - self.first
        gaps = np.maximum(first - last[row], first[row] - last)
        drifts = np.abs(first + last - first[row] - last[row]) / 2
        likeness -= np.fmax(GAP_COST * np.maximum(gaps - FREE_GAP, 0) + DRIFT_COST * drifts, 0)
        together = np.maximum(last, last[row]) - np.minimum(first, first[row])
        # The user may have bound a misdated photo to a pet, so only a span that grows can be too long.
        allowed = np.maximum(np.maximum(self.longest, self.longest[row]), np.maximum(spans, spans[row]))
        is_out = (gaps > LONGEST_GAP) | (together > allowed) | (self.sizes == 0)
        is_out |= self.owned[:, self.barred[row]].any(1)
        if self.owners[row] != NOBODY:
            is_out |= self.barred[:, self.owned[row]].any(1)
        is_out[row] = True
        return np.where(is_out, -np.inf, likeness)

    def sharing_a_photo(self, photos: np.ndarray) -> list[tuple[int, int]]:
        """Pairs of groups, given the photo of each row of the table."""
        in_photo = defaultdict(set)
        for group, members in enumerate(self.members):
            for photo in photos[members].tolist():
                in_photo[photo].add(group)
        return [pair for groups in in_photo.values() for pair in combinations(groups, 2)]


def clustered(groups: Groups, photos: np.ndarray, parameters: Parameters = PARAMETERS) -> Groups:
    """`photos` holds that of each row of the table: no animal is in a photo twice.

    A pet's known photos first gather their own likes, since its mean may resemble neither the puppy nor the
    old dog. Those can be two animals of one photo, which the caller must settle.
    """
    if len(groups) > RUN:
        runs = np.array_split(np.argsort(groups.first, kind="stable"), -(-len(groups) // RUN))
        groups = Groups.joined([_agglomerated(groups.take(run), photos, parameters, BARRIER) for run in runs])
    order = np.lexsort((-groups.sizes, groups.owners == NOBODY))
    groups, rest = groups.take(order[:MOST_GROUPS]), groups.take(order[MOST_GROUPS:])
    if groups.barred.any() or groups.owners.any():
        groups = _agglomerated(groups, photos, parameters, BARRIER).united()
    groups = _agglomerated(groups, photos, parameters, 0)
    return Groups.joined([groups, rest]).united()


def _agglomerated(groups: Groups, photos: np.ndarray, parameters: Parameters, barrier: float) -> Groups:
    """Merges the likest two until none are alike enough."""

    def scores_of(row: int) -> np.ndarray:
        scores = groups.likeness(row, parameters.centring)
        if groups.owners[row] != NOBODY:
            scores[(groups.owners != NOBODY) & (groups.owners != groups.owners[row])] = -np.inf
        elif barrier:
            scores -= barrier * ((groups.barred != groups.barred[row]).any(1) & (groups.owners == NOBODY))
        return scores

    scores = np.array([scores_of(row) for row in range(len(groups))], np.float32)
    for one, other in groups.sharing_a_photo(photos):
        scores[one, other] = scores[other, one] = -np.inf
    rows, partners = np.arange(len(groups)), scores.argmax(1)
    while (best := scores[rows, partners]).max() >= parameters.threshold:
        kept = int(best.argmax())
        groups.merge(kept, other := int(partners[kept]))
        merged = np.where(np.isinf(scores[kept] + scores[other]), -np.inf, scores_of(kept))
        scores[kept] = scores[:, kept] = merged
        scores[other] = scores[:, other] = -np.inf
        stale = np.flatnonzero(((partners == kept) | (partners == other)) & (groups.sizes > 0))
        partners[merged > best] = kept
        partners[stale] = scores[stale].argmax(1)
    return groups.take(np.flatnonzero(groups.sizes))
