"""Who was in which photo of which event: all that the networks and the predictions are built from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False)
class History:
    """One row a photo. The matrices number people by their place in `people`, and events likewise."""

    people: np.ndarray  # ids, sorted
    events: np.ndarray  # ids, sorted
    in_photo: sparse.csr_array  # (photos, people), 0 or 1
    event_of: np.ndarray  # (photos,) place in `events`
    years: np.ndarray  # (photos,) such as 2021.4963; NaN where unknown

    @classmethod
    def of(
        cls, casts: Sequence[Sequence[int]], events: Sequence[int], years: Sequence[float | None]
    ) -> "History":
        people, columns = np.unique(np.fromiter(chain.from_iterable(casts), int), return_inverse=True)
        rows = np.repeat(np.arange(len(casts)), [len(cast) for cast in casts])
        event_ids, event_of = np.unique(np.array(events, dtype=int), return_inverse=True)
        in_photo = counts(rows, columns, (len(casts), len(people))).sign()
        return cls(people, event_ids, in_photo, event_of, np.array(years, dtype=float))

    def during(self, first: float, end: float) -> "History":
        """Only the photos dated from `first` up to `end`. People and events keep their numbers."""
        rows = np.flatnonzero((self.years >= first) & (self.years < end))
        return History(self.people, self.events, self.in_photo[rows], self.event_of[rows], self.years[rows])

    def columns(self, people: Iterable[int]) -> np.ndarray:
        """The numbers of those who appear at all."""
        return np.flatnonzero(np.isin(self.people, list(people)))

    @cached_property
    def event_photos(self) -> sparse.csr_array:
        """(events, photos), 0 or 1."""
        return counts(self.event_of, np.arange(len(self.event_of)), (len(self.events), len(self.event_of)))

    @cached_property
    def at_event(self) -> sparse.csr_array:
        """(events, people), 0 or 1."""
        return (self.event_photos @ self.in_photo).sign()

    @cached_property
    def event_years(self) -> np.ndarray:
        years = np.full(len(self.events), np.nan)
        np.fmax.at(years, self.event_of, self.years)
        return years

    @cached_property
    def photo_network(self) -> sparse.csr_array:
        """(people, people): the number of photos that each two share."""
        return _shared(self.in_photo)

    @cached_property
    def event_network(self) -> sparse.csr_array:
        """(people, people): the number of events that each two share."""
        return _shared(self.at_event)


def counts(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def _shared(presence: sparse.csr_array) -> sparse.csr_array:
    both = presence.T @ presence
    return sparse.csr_array(both - sparse.diags_array(both.diagonal(), shape=both.shape))
