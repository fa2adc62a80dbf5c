"""Who goes with whom, as the fronts see it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from famgui.domain.people import Person
from famgui.domain.photos import Event
from famgui.domain.roles import GENERATION, Role, Tie
from famgui.i18n import _

Point = tuple[float, float]  # in widths of an ordinary portrait
Years = tuple[int, int]  # the first and the last


def portrait_width(person: Person) -> float:
    """In the graph the family stands out, and so do relatives a little."""
    return 1.6 if person.role in GENERATION else 1.2 if person.role is Role.RELATIVE else 1.0


def ties_among(ties: Mapping[Tie, bool], people: Container[int]) -> dict[Tie, bool]:
    return {tie: given for tie, given in ties.items() if tie.first in people and tie.second in people}


class Basis(StrEnum):
    """What two people share that joins them in a network."""

    PHOTOS = "photos"
    EVENTS = "events"


class Line(NamedTuple):
    first: int  # the lower id
    second: int
    weight: int  # photos or events shared


class Statistics(NamedTuple):
    """The rows of the published table 1. Its nodes are the people who share something with someone."""

    nodes: int
    edges: int
    density: float
    mean_degree: float
    mean_weight: float


FAMILY_CIRCLE = 0


class Circle(NamedTuple):
    """People who go together."""

    people: tuple[int, ...]  # most photographed first
    title: str  # the user's, or that of the events that they mostly meet at; may be empty
    id: int | None = None  # None while it is only a guess


class StatedCircles(NamedTuple):
    """What the user said of circles."""

    titles: Mapping[int, str]
    circle_of: Mapping[int, int | None]  # by person; None for no circle
    moved: frozenset[int]  # by hand; the others were in their circle when the user first changed it


@dataclass(frozen=True)
class Graph:
    basis: Basis
    people: Mapping[int, Person]  # most photographed first
    lines: tuple[Line, ...]  # strongest first
    ties: Mapping[Tie, bool]  # True where the user set it
    circles: tuple[Circle, ...]  # the family's comes first
    statistics: Mapping[Basis, Statistics]
    absent: frozenset[int]  # people in no photo of the chosen years
    years: Years | None  # of the whole library
    left_out: int  # people beyond the number asked for

    def circle_of(self, person: int) -> Circle | None:
        return next((circle for circle in self.circles if person in circle.people), None)


class EventCard(NamedTuple):
    event: Event
    cover: int  # a photo
    people: tuple[int, ...]  # most photographed first


class Factor(StrEnum):
    """Why someone ranks higher or lower than their attendance alone would put them."""

    NEW = "new"
    MORE_LATELY = "more-lately"
    LESS_LATELY = "less-lately"
    OFTEN_ELSEWHERE = "often-elsewhere"
    SELDOM_ELSEWHERE = "seldom-elsewhere"
    WITH_GUESTS = "with-guests"
    WITHOUT_GUESTS = "without-guests"
    AWAY = "away"
    PASSING = "passing"


class Reason(NamedTuple):
    factor: Factor
    year: int  # in which they were first seen if NEW, and else last seen; 0 where no photo has a date

    @property
    def text(self) -> str:
        return {
            Factor.NEW: _("First seen in {year}") if self.year else _("New here"),
            Factor.MORE_LATELY: _("Comes more often lately"),
            Factor.LESS_LATELY: _("Comes less often lately"),
            Factor.OFTEN_ELSEWHERE: _("Often at other events"),
            Factor.SELDOM_ELSEWHERE: _("Seldom at other events"),
            Factor.WITH_GUESTS: _("Often with your guests"),
            Factor.WITHOUT_GUESTS: _("Seldom with your guests"),
            Factor.AWAY: _("Not seen since {year}") if self.year else _("Not seen lately"),
            Factor.PASSING: _("May not keep coming"),
        }[self.factor].format(year=self.year)


class LikelyGuest(NamedTuple):
    person: Person
    score: float  # from 0 to 1
    came: int = 0  # to this many...
    similar_events: int = 0  # ...of this many past events with the same words, or of all if none has them
    has_words: bool = False  # whether any event has them
    reasons: tuple[Reason, ...] = ()  # why they rank otherwise than by `came` alone


class Predictor(StrEnum):
    """Ways to predict who comes: famgui's own, then the rows of the published table."""

    DEFAULT = "default"
    TEXT = "text"
    FREQUENCY_PRIOR = "frequency-prior"
    SEED_NAME = "seed-name"
    TEXT_AND_NAME = "text-and-name"
    PHOTO_NETWORK = "photo-network"
    EVENT_NETWORK = "event-network"
    PAGERANK = "pagerank"
    NETWORK_PRIOR = "network-prior"
    SMOOTHED_PRIOR = "smoothed-prior"

    @property
    def needs_guest(self) -> bool:
        return self in ("seed-name", "photo-network", "event-network", "pagerank", "network-prior")
