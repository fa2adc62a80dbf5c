"""Searches, as small values that compose."""

from dataclasses import dataclass
from datetime import datetime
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
class Undated:
    pass


@dataclass(frozen=True)
class Favourite:
    pass


@dataclass(frozen=True)
class Captioned:
    """Words in the caption, the keywords or the file's name."""

    words: str


@dataclass(frozen=True)
class InAlbum:
    album: int


@dataclass(frozen=True)
class AlbumTitled(InAlbum):
    """Words in the title of an album, or in the name of a folder from the photo folder down."""

    album: str  # type: ignore[assignment]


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
class Chosen:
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
    | Undated
    | Favourite
    | Captioned
    | InAlbum
    | AlbumTitled
    | Archived
    | Videos
    | AddedSince
    | InFolder
    | InEvent
    | EventTitled
    | Chosen
)
EVERYTHING = AllOf()
