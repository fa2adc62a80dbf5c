"""What passes between files and face models: pixels, metadata and described faces."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

import numpy as np

from famgui.domain.box import Box
from famgui.domain.dates import Precision
from famgui.domain.people import PersonKind

# FairFace's nine age groups, as the first year of each and the end of the last.
AGE_EDGES = (0, 3, 10, 20, 30, 40, 50, 60, 70, 90)
EMBEDDING_SIZE = 128
CLOTHING_SIZE = 64
UNSEEN_QUALITY = 0.1  # the most that a box with no face seen in it gets


class Picture(Protocol):
    """An upright picture that is decoded no larger than it is asked for."""

    @property
    def size(self) -> tuple[int, int]:
        """Width and height at full resolution."""

    def pixels(self, longest_side: int) -> np.ndarray:
        """8-bit sRGB, (height, width, 3): at least that long unless the picture is smaller, maybe longer."""

    def reduced(self, longest_side: float) -> np.ndarray:
        """The smallest halving of the last `pixels` that is still that long, or else all of them."""


class DateSource(StrEnum):
    """The most trusted first."""

    CORRECTED = "corrected"  # in another tool
    EXIF = "exif"
    XMP = "xmp"
    TAKEOUT = "takeout"
    FILE_NAME = "file name"
    SAVED = "saved"  # when it was uploaded, or a video was last written


@dataclass(frozen=True)
class NameTag:
    """A person's name in a file. The box is in the upright picture; without one, they are just present."""

    name: str
    box: Box | None = None
    doubtful: bool = False  # drawn when the picture had another size, so perhaps before a crop
    kind: PersonKind = PersonKind.PERSON

    @classmethod
    def of_parts(cls, name: str, *rest: Any) -> "NameTag":
        """As JSON holds one: the name, any box's four numbers, and then a pet's kind."""
        box, kind = (rest[:-1], PersonKind(rest[-1])) if len(rest) % 4 else (rest, PersonKind.PERSON)
        return cls(name, Box(*box) if box else None, kind=kind)


class InAlbum(NamedTuple):
    """That a photo is in an album of another program."""

    key: str  # the program, a colon, and what it knows the album by
    title: str
    rank: float | None = None  # None where the album goes by date


@dataclass(frozen=True)
class Metadata:
    taken: datetime | None = None  # the photographer's wall clock, without a zone
    date_source: DateSource | None = None
    caption: str | None = None
    keywords: tuple[str, ...] = ()
    rating: int | None = None
    position: tuple[float, float] | None = None  # latitude, longitude
    names: tuple[NameTag, ...] = ()
    precision: Precision = Precision.SECOND  # of `taken`
    camera: str | None = None
    is_screenshot: bool = False
    archived: bool = False  # another tool hid it
    extra_turns: int = 0  # clockwise quarters that another tool shows it with, but did not write to the file
    live_id: str | None = None  # shared by a Live Photo and its video
    utc_offset: int | None = None  # seconds by which the camera said that its clock was ahead of UTC
    is_utc: bool = False  # `taken` is in UTC, since nothing in the file tells the local time
    title: str | None = None
    name: str | None = None  # of the file, before another program renamed it
    location: str | None = None  # a place typed in words, the narrowest part first: "Porto, Portugal"
    albums: tuple[InAlbum, ...] = ()
    program: str | None = None  # whose catalogue or sidecar states any of this


@dataclass(frozen=True, eq=False)
class AnalysedFace:
    box: Box
    embedding: np.ndarray  # (EMBEDDING_SIZE,), unit length
    ages: np.ndarray  # (9,) probability of each age group
    male: float  # a probability, and only ever evidence for a role
    quality: float  # 0 to 1: how far the embedding can be trusted
    clothing: np.ndarray  # (CLOTHING_SIZE,) histogram that sums to 1, or zeros where no torso shows
