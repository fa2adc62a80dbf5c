"""Who comes to an event: famgui's own method, which unlike the published ones knows about time.

Past events vote for the people who were there. An event counts for more the more recent it is, the more of
the typed words it has and the more of the known guests came. The share of the vote is then discounted for
people who seem to have gone, and for those who, going by this library's own past, soon will.

The constants were tuned on the benchmark's episodes before the last 100, and checked on made-up families.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from famgui.domain.social import Factor, Reason
from famgui.social.presence import Presence
from famgui.social.words import Texts

HALF_LIFE = 5.0  # years; long, so that several Christmases vote
UNSEEN_EVENTS = 6.0  # a newcomer's rate starts as if they had missed this many
GUESTS_PRIOR = 2.0  # events with the guests that it takes to outweigh the plain rate
WORDS_PRIOR = 0.3  # likewise for events with the words
WITHOUT_GUESTS = 0.3  # the vote of an event that has the words but not the guests
LEAVING_A_YEAR = 0.3  # prior odds of having gone, for each year out of sight
RETURN_CHANCE = 0.25  # those who have gone still come back now and then
HORIZON = 5.0  # years over which staying is averaged
STAYING_PRIOR = 0.3  # keeps one departure from dooming everyone who has been there as long
ALIKE_VISITS = 2  # people with up to this many times more or fewer visits show how long someone stays
ONE_VISIT = 0.4  # the highest score of a one-time guest, as a share of the best regular's; a judgement
FEWEST_MISSED = 3  # events with the words, for "never comes to these" to be more than chance
BEST_MATCH = 0.8  # of the best event's share of the words, for an event to count as like it
NEGLIGIBLE = 0.02  # a score this low is as good as none, when scores are compared as ratios
_TINY = 1e-12  # in place of a zero divisor
# The steps from someone's record to their score: what each is called when it lifts them, and when it lowers.
_FACTORS = (
    (Factor.NEW, None),
    (Factor.MORE_LATELY, Factor.LESS_LATELY),
    (Factor.OFTEN_ELSEWHERE, Factor.SELDOM_ELSEWHERE),
    (Factor.WITH_GUESTS, Factor.WITHOUT_GUESTS),
    (None, Factor.AWAY),
    (None, Factor.PASSING),
)
UNSEEN_AT_FIRST = 0.5  # years for which someone may have been there before their first photo


class Attendance:
    """Building takes time in proportion to the photos; each prediction, to people and events."""

    def __init__(self, presence: Presence, texts: Sequence[str]) -> None:
        """`texts` has one entry a photo."""
        self._presence = presence
        self._texts = Texts(texts)
        self._came = presence.at_event.T.tocsr()
        self._event_words = (
            (presence.event_photos @ self._texts.of_photo @ self._texts.word_counts).sign().tocsc()
        )

        # An undated event is taken for a middling one. Where nobody is known, nobody was absent either.
        years = presence.event_years
        dated = years[np.isfinite(years)]
        self._years = np.where(np.isfinite(years), years, np.median(dated) if len(dated) else 0.0)
        self._has_people = (presence.at_event.sum(axis=1) > 0).astype(float)
        self._order = np.argsort(self._years)
        self._now = float(self._years[self._has_people > 0].max(initial=0))
        self._visits = self._came.sum(axis=1)
        self._first, self._last = (
            extreme.reduceat(self._years[self._came.indices], self._came.indptr[:-1])
            for extreme in (np.minimum, np.maximum)
        )

    def expected(self, words: Sequence[str], guests: Collection[int]) -> np.ndarray:
        """(people,) scores from 0 to 1, in the order of `Presence.people`, for an event yet to come."""
        scores = self._votes(words, guests, self._recency(self._now)) * self._chance_of_staying
        # Someone who came once has missed nothing since, and would outscore those who keep coming.
        once, others = self._visits < 2, ~np.isin(self._presence.people, list(guests))
        _cap(scores, once, ONE_VISIT * scores[~once & others].max(initial=0))
        # Whoever could have come to such events and never did stands below all who usually came.
        # That is only telling where some event has nearly all the words.
        if self._word_match(words).max(initial=0) >= BEST_MATCH:
            alike = self._similar_events(words)
            came, could = self._came @ alike, self._weight_since(self._first, alike)
            usual = scores[(2 * came >= alike.sum()) & others]
            _cap(scores, (came == 0) & (could >= FEWEST_MISSED), 0.99 * usual.min(initial=1))
        return scores

    def also_there(self, event: int, words: Sequence[str], guests: Iterable[int]) -> np.ndarray:
        """The same for a past event, given by its id, from the other events before and after it."""
        this = self._presence.events == event
        year = float(self._years[this][0])
        votes = self._votes(words, guests, self._recency(year) * ~this)
        return votes * self._still_around(year) * (self._first <= year + UNSEEN_AT_FIRST)

    def record(self, words: Sequence[str]) -> tuple[np.ndarray, int, bool]:
        """(people,) visits to the events with the words, those events' number, and whether there are any."""
        events = self._similar_or_all(words)
        return (self._came @ events).astype(int), int(events.sum()), bool(self._similar_events(words).any())

    def reasons(
        self, words: Sequence[str], guests: Collection[int], ranking: Sequence[int]
    ) -> list[tuple[Reason, ...]]:
        """For each column of `ranking`, why they stand above someone who came more often, or the reverse.

        Each such pair is explained by the step that does the most to turn it round.
        That someone has gone is always said.
        """
        events, recency = self._similar_or_all(words), self._recency(self._now)
        # Someone who is newer than all those events goes by their plain rate.
        untried = self._attendance_rate(recency, 0.0, UNSEEN_EVENTS) * (
            self._weight_since(self._first, events) == 0
        )
        votes = self._votes(words, guests, recency)
        stages = np.array(
            [
                self._came @ events / max(events.sum(), 1),
                self._attendance_rate(events, untried, _TINY),
                self._attendance_rate(events * recency, untried, _TINY),
                self._votes(words, (), recency),
                votes,
                votes * self._still_around(self._now),
                self.expected(words, guests),
            ]
        )[:, ranking]
        gains = np.diff(np.log(stages + NEGLIGIBLE), axis=0)  # (steps, ranking)
        is_away = self._chance_of_gone(self._now)[ranking] > 0.5
        found: list[dict[Factor, None]] = [{} for _column in ranking]
        for above, below in combinations(range(len(ranking)), 2):
            if stages[0, above] < stages[0, below]:
                if is_away[below]:
                    found[below][Factor.AWAY] = None
                step = int((gains[:, above] - gains[:, below]).argmax())
                lifts, lowers = _FACTORS[step]
                if lifts and (not lowers or gains[step, above] > -gains[step, below]):
                    found[above][lifts] = None
                elif lowers:
                    found[below][lowers] = None
        return [
            tuple(
                Reason(each, int((self._first if each is Factor.NEW else self._last)[column]))
                for each in factors
            )
            for column, factors in zip(ranking, found, strict=True)
        ]

    def _similar_events(self, words: Sequence[str]) -> np.ndarray:
        """(events,), 1 for those that best match the words and else 0."""
        match = self._word_match(words) * self._has_people
        return ((match > 0) & (match >= BEST_MATCH * match.max(initial=0))).astype(float)

    def _similar_or_all(self, words: Sequence[str]) -> np.ndarray:
        return alike if (alike := self._similar_events(words)).any() else self._has_people

    def _votes(self, words: Sequence[str], guests: Iterable[int], recency: np.ndarray) -> np.ndarray:
        """(people,) rates, from (events,) `recency`. Each narrower set of events refines the wider's rate."""
        guest_match = self._guest_match(guests)
        plain = self._attendance_rate(recency, 0.0, UNSEEN_EVENTS)
        with_guests = self._attendance_rate(recency * guest_match**2, plain, GUESTS_PRIOR)
        alike = recency * self._word_match(words) * (WITHOUT_GUESTS + (1 - WITHOUT_GUESTS) * guest_match)
        return self._attendance_rate(alike, with_guests, WORDS_PRIOR)

    def _attendance_rate(
        self, weights: np.ndarray, prior: np.ndarray | float, prior_weight: float
    ) -> np.ndarray:
        """(people,) rates, from (events,) `weights`. Events before someone's first photo do not count."""
        return (self._came @ weights + prior_weight * prior) / (
            self._weight_since(self._first, weights) + prior_weight
        )

    def _weight_since(self, years: np.ndarray | float, weights: np.ndarray) -> np.ndarray:
        """For each year given, the sum of the (events,) `weights` from then on."""
        later = np.append(np.cumsum(weights[self._order][::-1])[::-1], 0)
        return later[np.searchsorted(self._years[self._order], years)]

    def _recency(self, year: float) -> np.ndarray:
        return self._has_people * 0.5 ** (np.abs(year - self._years) / HALF_LIFE)

    def _word_match(self, words: Sequence[str]) -> np.ndarray:
        """(events,): the share of the words that each has, rare words counting for more."""
        event_words = self._event_words[:, self._texts.columns(words)]
        return event_words @ self._rarity(event_words.sum(axis=0))

    def _guest_match(self, guests: Iterable[int]) -> np.ndarray:
        """(events,): the share of the guests who came to each, rare guests counting for more."""
        columns = self._presence.columns(guests)
        return self._came[columns].T @ self._rarity(self._visits[columns])

    def _rarity(self, events: np.ndarray) -> np.ndarray:
        rarity = np.log((len(self._years) + 1) / events)
        return rarity / (rarity.sum() or 1)

    def _chance_of_gone(self, year: float) -> np.ndarray:
        """(people,): the chance of having gone by then. Missed events say more of someone who came often."""
        after = self._weight_since(np.nextafter(self._last, np.inf), self._has_people)
        missed = np.maximum(after - self._weight_since(np.nextafter(year, np.inf), self._has_people), 0)
        rate = (self._visits - 1) / (self._weight_since(self._first, self._has_people) - after + 1)
        leaving = LEAVING_A_YEAR * np.maximum(year - self._last, 0)
        return leaving / (leaving + (1 - rate) ** missed + _TINY)

    def _still_around(self, year: float) -> np.ndarray:
        return 1 - (1 - RETURN_CHANCE) * self._chance_of_gone(year)

    @cached_property
    def _chance_of_staying(self) -> np.ndarray:
        return self._still_around(self._now) * self._staying()

    def _staying(self) -> np.ndarray:
        """How long those who had come as often went on coming: a Kaplan-Meier estimate over visits.

        Nobody has outlasted the parents of a family, so they are not discounted; a class or a team is.
        """
        visits = self._visits.astype(int)
        rate = self._attendance_rate(self._recency(self._now), 0.0, UNSEEN_EVENTS)
        ahead = np.maximum(rate * self._weight_since(self._now - HORIZON, self._has_people), 1).astype(int)
        length = int((visits + ahead).max(initial=0)) + 1
        came_that_often = np.cumsum(np.bincount(visits, minlength=length)[::-1])[::-1]
        left_then = np.bincount(visits, self._chance_of_gone(self._now), length)
        leaving = _pooled(left_then) / (_pooled(came_that_often) + STAYING_PRIOR)
        surviving = np.cumprod(np.append(1, 1 - leaving))
        total = np.append(0, np.cumsum(surviving))
        return (total[visits + ahead] - total[visits]) / ahead / surviving[visits]


def _cap(scores: np.ndarray, these: np.ndarray, most: float) -> None:
    """Scales those down in place, so that they keep their order and none is above `most`."""
    if 0 < most < (best := scores[these].max(initial=0)):
        scores[these] *= most / best


def _pooled(by_visits: np.ndarray) -> np.ndarray:
    """(visits,) counts, each summed with those near it, as too few leave to tell 90 visits from 91."""
    visits = np.arange(len(by_visits))
    total = np.append(0, np.cumsum(by_visits))
    return total[np.minimum(visits * ALIKE_VISITS + 1, len(visits))] - total[-(-visits // ALIKE_VISITS)]
