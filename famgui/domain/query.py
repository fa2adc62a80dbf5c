"""Searches, as small values that compose."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from pathlib import Path

from famgui.domain.roles import Role


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Query", ...] = ()


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class Not:
    part: "Query"


@dataclass(frozen=True)
class Shows:
    person: int


@dataclass(frozen=True)
class ShowsRole:
    role: Role


@dataclass(frozen=True)
class NobodyBut:
    """No one else is in the photo. Small faces in the background do not count."""

    people: tuple[Shows | ShowsRole, ...]


@dataclass(frozen=True)
class AtAge:
    person: int
    youngest: int
    oldest: int


@dataclass(frozen=True)
class Between:
    start: datetime | None
    end: datetime | None  # exclusive


@dataclass(frozen=True)
class EveryYear:
    """In that month or on that day, of any year."""

    month: int
    day: int | None = None


@dataclass(frozen=True)
class Undated:
    pass


@dataclass(frozen=True)
class Favourite:
    pass


@dataclass(frozen=True)
class Stars:
    fewest: int
    most: int


@dataclass(frozen=True)
class Blurry:
    pass


@dataclass(frozen=True)
class Screenshots:
    pass


@dataclass(frozen=True)
class TakenWith:
    cameras: tuple[str, ...]  # as the files name them


@dataclass(frozen=True)
class Captioned:
    """Words in the caption, the keywords or the file's name."""

    words: str


@dataclass(frozen=True)
class Keyworded:
    """Has just that keyword, in any case."""

    word: str


@dataclass(frozen=True)
class InAlbum:
    album: int


@dataclass(frozen=True)
class AlbumTitled:
    """Words in the title of an album, or in the name of a folder from the photo folder down."""

    words: str


@dataclass(frozen=True)
class Archived:
    """Archived photos are found only by a query that has this in it."""


@dataclass(frozen=True)
class Videos:
    pass


@dataclass(frozen=True)
class AddedSince:
    """First indexed at this time or later."""

    time: float  # seconds since 1970, as from time.time()


@dataclass(frozen=True)
class InFolder:
    path: Path


@dataclass(frozen=True)
class InEvent:
    event: int


@dataclass(frozen=True)
class EventTitled:
    words: str


@dataclass(frozen=True)
class InPlaces:
    """At one of the places or, having none, of one of the events."""

    places: tuple[int, ...]
    events: tuple[int, ...] = ()


@dataclass(frozen=True)
class Near:
    latitude: float
    longitude: float
    km: float


@dataclass(frozen=True)
class Chosen:
    photos: tuple[int, ...]


@dataclass(frozen=True)
class Ranked:
    """The best match first. A search that has this in it keeps that order."""

    photos: tuple[int, ...]


Query = (
    AllOf
    | AnyOf
    | Not
    | Shows
    | ShowsRole
    | NobodyBut
    | AtAge
    | Between
    | EveryYear
    | Undated
    | Favourite
    | Stars
    | Blurry
    | Screenshots
    | TakenWith
    | Captioned
    | Keyworded
    | InAlbum
    | AlbumTitled
    | Archived
    | Videos
    | AddedSince
    | InFolder
    | InEvent
    | EventTitled
    | InPlaces
    | Near
    | Chosen
    | Ranked
)
EVERYTHING = AllOf()


class PeopleMatch(IntEnum):
    """How several people make one search."""

    ALL = 0
    ANY = 1
    ONLY = 2


def wanted_parts(query: Query) -> list[Query]:
    """The simple parts that a photo can be found by: all but those after a `Not`."""
    if isinstance(query, AllOf | AnyOf):
        return [simple for part in query.parts for simple in wanted_parts(part)]
    return [] if isinstance(query, Not) else [query]


def tells_a_story(query: Query) -> bool:
    """Whether it asks for an event, an album or a folder, whose photos run oldest first."""
    if isinstance(query, AllOf | AnyOf):
        return bool(query.parts) and (any if isinstance(query, AllOf) else all)(
            map(tells_a_story, query.parts)
        )
    return isinstance(query, InEvent | EventTitled | InAlbum | AlbumTitled | InFolder)


def all_of(parts: list[Query]) -> Query:
    return parts[0] if len(parts) == 1 else AllOf(tuple(parts))


def any_of(parts: list[Query]) -> Query:
    return parts[0] if len(parts) == 1 else AnyOf(tuple(parts))
