"""Who goes with whom, as the fronts see it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from famgui.domain.people import Person
from famgui.domain.photos import Event
from famgui.domain.roles import GENERATION, Role, Tie

Point = tuple[float, float]  # in widths of an ordinary portrait
Years = tuple[int, int]  # the first and the last


def portrait_width(person: Person) -> float:
    """In the graph the family stands out, and so do relatives a little."""
    return 1.6 if person.role in GENERATION else 1.2 if person.role is Role.RELATIVE else 1.0


def among(ties: Mapping[Tie, bool], people: Container[int]) -> dict[Tie, bool]:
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


class Circle(NamedTuple):
    """People who go together."""

    people: tuple[int, ...]  # most photographed first
    title: str  # of the events that they mostly meet at; may be empty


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


class EventCard(NamedTuple):
    event: Event
    cover: int  # a photo
    people: tuple[int, ...]  # most photographed first


class Likely(NamedTuple):
    person: Person
    score: float  # from 0 to 1
    came: int = 0  # to this many...
    like_it: int = 0  # ...of this many past events with the same words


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
