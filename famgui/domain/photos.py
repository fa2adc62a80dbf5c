"""Photos, the files and folders that hold them, and the events that they fall into."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Photo:
    """One picture, however many files hold it. `path` is the best of those files."""

    id: int
    path: Path
    width: int  # upright
    height: int
    turns: int  # clockwise quarters that set the file upright, beyond its own orientation
    taken: datetime | None
    date_corrected: bool
    caption: str | None
    keywords: tuple[str, ...]
    rating: int | None
    favourite: bool
    offline: bool
    event: int | None
    folder: Path  # the album folder that `path` is under


class Timeline(NamedTuple):
    """Photos in the order of the grid: newest first, undated last. Plain lists, as there may be very many."""

    ids: list[int]
    moments: list[float | None]  # as `dates.to_seconds`


class PhotoFile(NamedTuple):
    photo: int
    path: Path
    offline: bool


@dataclass(frozen=True)
class Folder:
    id: int
    path: Path
    offline: bool
    photos: int
    left_out: int  # videos and other files that are not photos


class Problem(NamedTuple):
    path: Path
    reason: str
    skipped: bool  # False where the photo is in, but something beside it could not be read


@dataclass(frozen=True)
class Event:
    id: int
    title: str  # may be empty
    start: datetime | None
    end: datetime | None
    photos: int
