"""The family file: what a library knows, keyed by photos' content and people's lasting ids.

The numbers by which its rows refer to people, photos and faces mean nothing outside the file.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from famgui.domain.box import Box
from famgui.domain.people import PersonKind

Row = tuple[Any, ...]
Matrix = tuple[float, ...]  # the two rows of an affine map between fractions of two pictures
SAME_FRAME: Matrix = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)


class Reach(IntEnum):
    """How far a kind of correction travels. Each takes all the places before it too."""

    NOWHERE = 0
    OWNER = 1  # in a complete export, to the same owner's new library
    EXPORT = 2  # in a complete export or a backup, to any library
    RELATIVES = 3  # in a shared file


class Rendition(NamedTuple):
    """Other pixels that show the same photo, such as the original of a copy."""

    digest: bytes
    orientation: int  # sets those pixels upright
    matrix: Matrix  # from the photo to them
    edited: bool  # one of the two has an edit in its pixels


class Copy(NamedTuple):
    """The file that travels with a photo. It is turned, and may be edited, as the photo is shown."""

    name: str  # in the shared file, or in the export's folder
    side: int  # the longest, in pixels
    matrix: Matrix  # from the photo to it
    edited: bool


class PhotoEntry(NamedTuple):
    digest: bytes
    orientation: int  # these five are as in `indexed.Content`
    turns: int
    width: int
    height: int
    seconds: float | None
    renditions: tuple[Rendition, ...] = ()
    copy: Copy | None = None


class FaceEntry(NamedTuple):
    photo: int
    box: Box
    kind: PersonKind = PersonKind.PERSON
    track: tuple[float, float, float, bytes] | None = None  # in a video, as `indexed.Timing`


@dataclass
class FamilyFile:
    library: str  # tells the files of one library from another's
    serial: int  # higher in that library's later files
    reach: Reach  # it holds the kinds of correction that go at least this far
    sender: str = ""  # the name of "me"
    people: dict[int, tuple[str, ...]] = field(default_factory=dict)  # their lasting ids, the first one first
    albums: dict[int, tuple[str, ...]] = field(default_factory=dict)  # likewise
    photos: dict[int, PhotoEntry] = field(default_factory=dict)
    faces: dict[int, FaceEntry] = field(default_factory=dict)
    rows: dict[str, list[Row]] = field(default_factory=dict)  # by kind of correction, as in its table
    implied_ties: list[Row] = field(default_factory=list)  # those that follow from the sender's roles
    unknown: int = 0  # rows of kinds that only another version of famgui knows
    id: int = 0  # a digest of the whole, once it has been read

    def values(self, kind: str) -> dict[int, Any]:
        """Subject: the last column."""
        return {row[0]: row[-1] for row in self.rows.get(kind, ())}
