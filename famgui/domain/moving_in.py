"""What comes from other photo programs."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from famgui.i18n import _, listed, ngettext


class Program(StrEnum):
    APPLE = "apple"
    DIGIKAM = "digikam"
    PICASA = "picasa"
    TAKEOUT = "takeout"
    ICLOUD = "icloud"

    @property
    def label(self) -> str:
        return {
            Program.APPLE: _("Apple Photos"),
            Program.DIGIKAM: "digiKam",
            Program.PICASA: "Picasa",
            Program.TAKEOUT: _("Google Photos"),
            Program.ICLOUD: _("iCloud Photos"),
        }[self]


class Record(NamedTuple):
    """What another program's catalogue states of one file, in values that JSON can hold."""

    program: str
    taken: float | None = None  # as `dates.to_seconds`
    is_utc: bool = False
    may_be_corrected: bool = False  # the date counts also where the file states another
    is_arrival: bool = False  # the date is only when the program got the file
    title: str | None = None
    caption: str | None = None
    keywords: Sequence[str] = ()
    rating: int | None = None
    favourite: bool = False
    position: Sequence[float] | None = None
    location: str | None = None
    name: str | None = None
    archived: bool = False
    # Each is a name, then any box: left, top, width and height in the picture before its orientation.
    # A pet's kind comes last.
    faces: Sequence[Sequence[Any]] = ()
    is_edited: bool = False  # so the boxes were worked back from another picture
    albums: Sequence[Sequence[Any]] = ()  # each as `InAlbum`
    size: Sequence[int] = ()  # width and height before its orientation
    orientation: int = 0  # that the program shows it with
    own_orientation: int = 0  # that the program found in the file, if it keeps that apart
    seconds: float | None = None  # of a video
    may_be_in_cloud: bool = False  # the photo exists also while its file does not


class Arrived(NamedTuple):
    """All that has come from one program."""

    program: Program
    photos: int
    people: int
    albums: int
    favourites: int
    archived: int
    in_cloud: int

    @property
    def text(self) -> str:
        people, albums, favourites = self.people, self.albums, self.favourites
        counts = [
            (ngettext("{count:,} photo", "{count:,} photos", self.photos), self.photos),
            (ngettext("{count:,} person", "{count:,} people", people), people),
            (ngettext("{count:,} album", "{count:,} albums", albums), albums),
            (ngettext("{count:,} favourite", "{count:,} favourites", favourites), favourites),
        ]
        things = listed(text.format(count=count) for text, count in counts if count)
        lines = [_("From {program}: {things}.").format(program=self.program.label, things=things)]
        if self.archived:
            archived = ngettext(
                "{count:,} hidden or deleted photo is in the archive.",
                "{count:,} hidden or deleted photos are in the archive.",
                self.archived,
            )
            lines.append(archived.format(count=self.archived))
        if self.in_cloud:
            in_cloud = ngettext(
                "{count:,} original is not on this computer, and shows as offline.",
                "{count:,} originals are not on this computer, and show as offline.",
                self.in_cloud,
            )
            lines.append(in_cloud.format(count=self.in_cloud))
        return " ".join(lines)


class Offer(NamedTuple):
    """Photos that were found on this computer."""

    program: Program | None  # None for a plain folder
    paths: tuple[Path, ...]  # the folders or zip files to add
