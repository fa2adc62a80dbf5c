"""Photos, the files and folders that hold them, and the events that they fall into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from famgui.domain.dates import PhotoDate, Precision
from famgui.domain.edits import UNEDITED, Corners, Edit, Size
from famgui.i18n import _

ALL_STARS = 5


@dataclass(frozen=True)
class Photo:
    """A picture or a video, however many files hold it. `path` is the best of those files."""

    id: int
    path: Path
    width: int  # as shown: upright, and cropped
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
    folder: Path  # the photo folder that `path` is under
    precision: Precision = Precision.SECOND
    estimated_year: int | None = None  # of an undated photo, from the ages of those in it
    stack: int = 0  # the best version of its shot, which may be itself
    versions: int = 1  # in that stack
    archived: bool = False
    position: tuple[float, float] | None = None  # latitude, longitude
    place: int | None = None
    size: int = 0  # of the file, in bytes
    camera: str | None = None
    is_screenshot: bool = False
    seconds: float | None = None  # a video's length
    poster_time: float | None = None  # of the frame that stands for it
    motion: Path | None = None  # a Live Photo's video
    title: str | None = None
    original_name: str | None = None  # of the file, before another program renamed it
    edit: Edit = UNEDITED  # of the turned picture
    whole_size: Size = (1, 1)  # before the edit
    sheet: int | None = None  # of a print: the photo whose file it is cut from
    number: int = 0  # of a print, on its sheet, from 1
    corners: Corners = ()  # of a print, in its file after `turns`
    prints: int = 0  # of a sheet: how many stand in its place

    @property
    def differs_from_file(self) -> bool:
        """In more than its turns, so that the file itself must not be handed out as this photo."""
        return bool(self.edit or self.corners)

    @property
    def is_in_icloud(self) -> bool:
        """An Apple library knows it, and does not hold its original."""
        return self.offline and not self.size

    @property
    def file_name(self) -> str:
        return self.original_name or self.path.name

    def named(self, file: Path | str) -> str:
        """By its file, which the prints of a sheet share."""
        return _("{file}, print {number}").format(file=file, number=self.number) if self.sheet else str(file)

    @property
    def kind(self) -> Literal["photo", "video"]:
        return "photo" if self.seconds is None else "video"

    @property
    def date(self) -> PhotoDate | None:
        return PhotoDate(self.taken, self.precision) if self.taken else None


class Timeline(NamedTuple):
    """Photos in the order of the grid: newest first, undated last. Plain lists, as there may be very many."""

    ids: list[int]
    moments: list[float | None]  # as `dates.to_seconds`
    aspects: Sequence[int] = ()  # width in per cent of the height
    bursts: Mapping[int, int] = MappingProxyType({})  # photo: a number that its burst shares
    vague: Mapping[int, Precision] = MappingProxyType({})  # the photos whose day is not known
    by_date: bool = True  # False where they are in an album's order, or the best match is first
    oldest_first: bool = False

    def turned(self) -> "Timeline":
        """The other way round. Undated photos stay last."""
        dated = len(self.ids) - self.moments.count(None) if self.by_date else len(self.ids)

        def turn(values: Sequence[Any]) -> list[Any]:
            return [*reversed(values[:dated]), *reversed(values[dated:])]

        return self._replace(
            ids=turn(self.ids),
            moments=turn(self.moments),
            aspects=turn(self.aspects),
            oldest_first=self.by_date and not self.oldest_first,
        )

    def from_the_start(self) -> "Timeline":
        """Oldest first, unless it has an order of its own."""
        return self.turned() if self.by_date and not self.oldest_first else self


class Album(NamedTuple):
    id: int
    title: str
    photos: int
    cover: int | None  # a photo


class Keyword(NamedTuple):
    word: str
    photos: int
    cover: int  # a photo


class PhotoFile(NamedTuple):
    photo: int
    path: Path
    offline: bool
    size: int


@dataclass(frozen=True)
class Folder:
    id: int
    path: Path
    offline: bool
    photos: int
    left_out: int  # files that are neither photos nor videos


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
