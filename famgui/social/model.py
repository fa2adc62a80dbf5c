"""Who goes with whom as of one reading of the library: the graph, its layout and the predictions.

Each part is built when it is first asked for, and kept.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

import networkx as nx
import numpy as np

from famgui.domain.people import Person
from famgui.domain.roles import GENERATION, Tie
from famgui.domain.social import (
    Basis,
    Circle,
    Graph,
    LikelyGuest,
    Point,
    Predictor,
    StatedCircles,
    Years,
    portrait_width,
    ties_among,
)
from famgui.social import circles, layout, networks
from famgui.social.attendance import Attendance
from famgui.social.presence import Presence
from famgui.social.published import PublishedMethods
from famgui.social.titles import without_numbers
from famgui.social.words import split_words

PROBABLY = 0.5  # more likely than not
FEWEST_EVENTS = 3  # to have come to, before anyone is said to be probably somewhere
# How likely someone is to be in a photo, given that they are in another photo of its event, or in one
# with these same companions. The rest is their chance of being at the event. Set by judgement.
AT_THE_EVENT, WITH_THE_OTHERS = 0.45, 0.25


class SocialModel:
    def __init__(
        self,
        presence: Presence,
        people: Mapping[int, Person],
        ties: Mapping[Tie, bool],
        event_titles: Mapping[int, str],
        texts: Callable[[], Sequence[str]],
        stated: StatedCircles,
        names_hidden: Callable[[str], bool],
    ) -> None:
        """`texts` gives one text for each photo of `presence`. Only `predict` asks for it."""
        self.presence = presence
        self._people = dict(sorted(people.items(), key=lambda item: (-item[1].photos, item[0])))
        self._ties = ties
        self._event_titles = event_titles
        self._read_texts = texts
        self._stated, self._names_hidden = stated, names_hidden
        self._groupings: dict[frozenset[int], tuple[nx.Graph, tuple[Circle, ...]]] = {}

    def graph(self, basis: Basis, years: Years | None, most: int | None) -> Graph:
        """The years choose the lines alone, so that people and circles stay put as they change."""
        people, presence = self._most_important(most), self.presence.during(years)
        seen = presence.people[presence.in_photo.sum(axis=0) > 0].tolist()
        dated = self.presence.years[np.isfinite(self.presence.years)]
        return Graph(
            basis=basis,
            people=people,
            lines=networks.lines(presence, basis, people),
            ties=ties_among(self._ties, people),
            circles=self._grouping(people)[1],
            statistics={each: networks.statistics(presence, each) for each in Basis},
            absent=frozenset(people).difference(seen),
            years=(int(dated.min()), int(dated.max())) if len(dated) else None,
            left_out=len(self._people) - len(people),
        )

    def arrange(self, graph: Graph, fixed: Mapping[int, Point]) -> dict[int, Point]:
        widths = {id_: portrait_width(person) for id_, person in graph.people.items()}
        close, found = self._grouping(graph.people)
        return layout.arrange(close, [circle.people for circle in found], widths, fixed)

    def at_shared_events(self, first: int, second: int, years: Years | None) -> tuple[int, ...]:
        """The photos of either person from the events that both came to."""
        presence = self.presence.during(years)
        pair = presence.columns((first, second))
        shared = presence.at_event[:, pair].sum(axis=1) == 2
        either = presence.in_photo[:, pair].sum(axis=1) > 0
        return tuple(presence.photos[either & shared[presence.event_of]].tolist())

    def _most_important(self, most: int | None) -> dict[int, Person]:
        """The family and anyone with a tie or a stated circle are kept before those with more photos."""
        tied = {person for tie in self._ties for person in tie[1:]} | self._stated.moved
        ranked = sorted(self._people.values(), key=lambda p: p.role not in GENERATION and p.id not in tied)
        kept = {person.id for person in ranked[:most]}
        return {id_: person for id_, person in self._people.items() if id_ in kept}

    def _grouping(self, people: Mapping[int, Person]) -> tuple[nx.Graph, tuple[Circle, ...]]:
        key = frozenset(people)
        if key not in self._groupings:
            close = networks.closeness(self.presence, people)
            close.add_nodes_from(people)
            family = self._family(people)
            found = circles.corrected(networks.circles(close, family), family, self._stated, list(people))
            self._groupings[key] = close, tuple(circles.titled(found, self._stated, people, self._occasion))
        return self._groupings[key]

    def _family(self, people: Mapping[int, Person]) -> set[int]:
        """The household. A guessed role alone puts nobody in it who is in no photo with the others."""
        household = {id_ for id_, person in people.items() if person.role in GENERATION}
        lines = networks.lines(self.presence, Basis.PHOTOS, household)
        joined = {person for line in lines for person in line[:2]}
        return {id_ for id_ in household if id_ in joined or people[id_].role_confirmed or people[id_].name}

    def _occasion(self, circle: Collection[int]) -> str:
        """What most of their meetings are called, whatever the year: "Football", or else nothing."""
        presence = self.presence
        met = presence.events[presence.at_event[:, presence.columns(circle)].sum(axis=1) >= 2].tolist()
        called = Counter(without_numbers(self._event_titles.get(event, "")) for event in met)
        usual = (title for title, times in called.items() if title and 2 * times >= len(met))
        return next((title for title in usual if not self._names_hidden(title)), "")

    def predict(self, text: str, guests: Collection[int], method: Predictor, most: int) -> list[LikelyGuest]:
        words = split_words(text)
        if method is Predictor.DEFAULT:
            scores = self._attendance.expected(words, guests)
        else:
            scores = self._published.scores(method, words, guests)
        came, events, has_words = self._attendance.record(words)
        ranking = self._ranking(scores, guests)[:most]
        is_own = method is Predictor.DEFAULT
        reasons = self._attendance.reasons(words, guests, ranking) if is_own else [()] * len(ranking)
        return [
            LikelyGuest(
                self._person(column), float(scores[column]), int(came[column]), events, has_words, why
            )
            for column, why in zip(ranking, reasons, strict=True)
        ]

    def also_there(self, event: int) -> list[LikelyGuest]:
        """Nobody is guessed for an event that shows nobody, such as a day's screenshots."""
        presence = self.presence
        seen = presence.seen_in(presence.rows_of(event))
        if not seen:
            return []
        scores = self._at_past_event(event, seen)
        sure = (scores >= PROBABLY) & (presence.at_event.sum(axis=0) >= FEWEST_EVENTS)
        return [LikelyGuest(self._person(c), float(scores[c])) for c in self._ranking(scores * sure, seen)]

    def likely_in(self, photo: int) -> dict[int, float]:
        """For one more face in that photo. Those who are already in it are left out."""
        presence = self.presence
        if photo not in presence.photos:
            return {}
        row = int(np.searchsorted(presence.photos, photo))
        event = int(presence.events[presence.event_of[row]])
        rows = presence.rows_of(event)
        here, seen = presence.seen_in([row]), presence.seen_in(rows)
        coming = self._at_past_event(event, seen)
        at_event = presence.in_photo[rows].sum(axis=0) > 0
        beside = presence.photo_network[presence.columns(here)].sum(axis=0)
        scores = AT_THE_EVENT * at_event + WITH_THE_OTHERS * beside / max(beside.max(initial=0), 1)
        scores += (1 - AT_THE_EVENT - WITH_THE_OTHERS) * np.maximum(coming, at_event)
        return {self._person(c).id: min(float(scores[c]), 1.0) for c in self._ranking(scores, here)}

    def _at_past_event(self, event: int, seen: Collection[int]) -> np.ndarray:
        return self._attendance_by_title.also_there(
            event, split_words(self._event_titles.get(event, "")), seen
        )

    def _ranking(self, scores: np.ndarray, known: Collection[int]) -> list[int]:
        order = np.argsort(-scores, kind="stable")
        return order[(scores[order] > 0) & ~np.isin(self.presence.people[order], list(known))].tolist()

    def _person(self, column: int) -> Person:
        return self._people[int(self.presence.people[column])]

    @cached_property
    def _texts(self) -> Sequence[str]:
        return self._read_texts()

    @cached_property
    def _attendance(self) -> Attendance:
        return Attendance(self.presence, self._texts)

    @cached_property
    def _attendance_by_title(self) -> Attendance:
        """Name suggestions need it after every correction, and all captions would double the wait."""
        events = self.presence.events[self.presence.event_of].tolist()
        return Attendance(self.presence, [self._event_titles.get(event, "") for event in events])

    @cached_property
    def _published(self) -> PublishedMethods:
        names = {id_: person.name for id_, person in self._people.items() if person.name}
        return PublishedMethods(self.presence, self._texts, names)
