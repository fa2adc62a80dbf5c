"""Where the window can be. Back and Forward walk a list of these."""

from dataclasses import dataclass
from enum import StrEnum

from famgui.domain.query import Query


class Section(StrEnum):
    FAMILY = "family"
    PHOTOS = "photos"
    EVENTS = "events"
    GRAPH = "graph"
    REVIEW = "review"
    FAVOURITES = "favourites"
    UNGROUPED = "ungrouped"


@dataclass(frozen=True)
class Someone:
    person: int


@dataclass(frozen=True)
class Album:
    query: Query
    title: str
    subtitle: str = ""


@dataclass(frozen=True)
class Search:
    text: str
    title: str = ""  # where it is saved


Place = Section | Someone | Album | Search
