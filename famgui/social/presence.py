"""Who was in which photo of which event: all that the networks and the predictions are built from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from famgui.domain.dates import EPOCH
from famgui.domain.social import Years


@dataclass(frozen=True, eq=False)
class Presence:
    """One row a photo. The matrices number people by their index in `people`, and events likewise."""

    photos: np.ndarray  # (photos,) ids, sorted
    people: np.ndarray  # (people,) likewise
    events: np.ndarray  # (events,) likewise
    in_photo: sparse.csr_array  # (photos, people), 0 or 1
    event_of: np.ndarray  # (photos,) index into `events`
    years: np.ndarray  # (photos,) such as 2021.4963; NaN where unknown

    @classmethod
    def of(cls, casts: Sequence[Sequence[int]], events: ArrayLike, years: ArrayLike) -> "Presence":
        """Photos are numbered from 0."""
        appearances = [(photo, person) for photo, cast in enumerate(casts) for person in cast]
        return cls._build(np.arange(len(casts)), events, years, appearances)

    @classmethod
    def of_library(
        cls, shots: Sequence[tuple[int, int, float | None]], appearances: Sequence[tuple[int, int]]
    ) -> "Presence":
        """From (photo, event, seconds) in order of photo, and (photo, person)."""
        photos, events, seconds = np.array(shots, dtype=float).reshape(-1, 3).T
        return cls._build(photos.astype(int), events, _calendar_years(seconds), appearances)

    @classmethod
    def _build(
        cls, photos: np.ndarray, events: ArrayLike, years: ArrayLike, appearances: Sequence[tuple[int, int]]
    ) -> "Presence":
        where, who = np.fromiter(chain.from_iterable(appearances), int).reshape(-1, 2).T
        people, columns = np.unique(who, return_inverse=True)
        event_ids, event_of = np.unique(np.array(events, dtype=int), return_inverse=True)
        in_photo = count_matrix(np.searchsorted(photos, where), columns, (len(photos), len(people))).sign()
        return cls(photos, people, event_ids, in_photo, event_of, np.array(years, dtype=float))

    def during(self, years: Years | None) -> "Presence":
        """Only the photos dated in those years. People and events keep their numbers."""
        if years is None:
            return self
        rows = np.flatnonzero((self.years >= years[0]) & (self.years < years[1] + 1))
        columns = ("photos", "in_photo", "event_of", "years")
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    def columns(self, people: Iterable[int]) -> np.ndarray:
        """The indices in `people` of those who appear at all."""
        return np.flatnonzero(np.isin(self.people, list(people)))

    def rows_of(self, event: int) -> np.ndarray:
        return np.flatnonzero(self.events[self.event_of] == event)

    def seen_in(self, rows: ArrayLike) -> list[int]:
        """The ids of those in any of these photos."""
        return self.people[np.unique(self.in_photo[rows].indices)].tolist()

    @cached_property
    def event_photos(self) -> sparse.csr_array:
        """(events, photos), 0 or 1."""
        return count_matrix(
            self.event_of, np.arange(len(self.event_of)), (len(self.events), len(self.event_of))
        )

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


def count_matrix(rows: ArrayLike, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(columns)), (rows, columns)), shape=shape)


def _shared(matrix: sparse.csr_array) -> sparse.csr_array:
    both = matrix.T @ matrix
    return sparse.csr_array(both - sparse.diags_array(both.diagonal(), shape=both.shape))


def _calendar_years(seconds: np.ndarray) -> np.ndarray:
    """By the calendar rather than the mean year, or New Year's Eve could fall in the year after."""
    moments = np.nan_to_num(seconds).astype("datetime64[s]")
    year = moments.astype("datetime64[Y]")
    elapsed = (moments - year) / np.timedelta64(366, "D")
    return np.where(np.isnan(seconds), np.nan, EPOCH.year + year.astype(int) + elapsed)
