"""What sharing with a relative reports: what arrives, and where the two libraries disagree."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from famgui.i18n import _, listed, ngettext


class Join(NamedTuple):
    """Someone in the file who is taken for someone in the library, by the faces that they share."""

    number: int  # in the file
    theirs: str
    ours: str
    cover: int | None  # a face

    @property
    def text(self) -> str:
        return _("{theirs} is your {ours}").format(theirs=self.theirs, ours=self.ours)


@dataclass(frozen=True)
class Choices:
    apart: frozenset[int] = frozenset()  # the numbers of joins that the user turned down
    everything: bool = False  # also what the user took back before, and smaller copies of known photos


@dataclass
class Arrival:
    """What a family file adds to a library."""

    sender: str = ""
    photos: int = 0  # new ones
    known: int = 0  # photos that the library has, at any size
    copies: int = 0  # among those: ones that come in another file, which is at least as large
    smaller: int = 0  # among those: ones whose smaller file is not copied
    size: int = 0  # bytes to be written
    people: list[str] = field(default_factory=list)  # the names that are new
    joins: list[Join] = field(default_factory=list)
    faces: int = 0  # that get a person
    ties: int = 0
    albums: int = 0
    details: int = 0  # all other corrections
    questions: int = 0
    taken_back: int = 0  # photos and corrections that came before, and that the user has removed since
    unknown: int = 0  # corrections that this version cannot read
    unreadable: list[str] = field(default_factory=list)  # a line for each file that is no picture
    folder: Path | None = None  # that got the new files

    @property
    def is_empty(self) -> bool:
        return not (self.added or self.joins or self.questions)

    @property
    def added(self) -> list[str]:
        """Such as "6 people" and "9 albums"."""
        people = len(self.people)
        parts = (
            (ngettext("{count:,} new photo", "{count:,} new photos", self.photos), self.photos),
            (
                ngettext(
                    "{count:,} other version of a photo", "{count:,} other versions of photos", self.copies
                ),
                self.copies,
            ),
            (ngettext("{count:,} name", "{count:,} names", people), people),
            (ngettext("{count:,} confirmed face", "{count:,} confirmed faces", self.faces), self.faces),
            (ngettext("{count:,} family tie", "{count:,} family ties", self.ties), self.ties),
            (ngettext("{count:,} album", "{count:,} albums", self.albums), self.albums),
            (
                ngettext(
                    "{count:,} detail, such as a date or a caption",
                    "{count:,} details, such as dates and captions",
                    self.details,
                ),
                self.details,
            ),
        )
        return [text.format(count=count) for text, count in parts if count]

    @property
    def remarks(self) -> list[str]:
        """Whole sentences on all that is not simply added."""
        parts = (
            (
                ngettext(
                    "You have {count:,} of the photos already.",
                    "You have {count:,} of the photos already.",
                    self.known,
                ),
                self.known,
            ),
            (
                ngettext(
                    "{count:,} smaller copy of a photo of yours is not copied.",
                    "{count:,} smaller copies of photos of yours are not copied.",
                    self.smaller,
                ),
                self.smaller,
            ),
            (
                ngettext(
                    "What you said stays. Review asks about {count:,} difference.",
                    "What you said stays. Review asks about {count:,} differences.",
                    self.questions,
                ),
                self.questions,
            ),
            (
                ngettext(
                    "{count:,} thing that you took back or deleted does not come again.",
                    "{count:,} things that you took back or deleted do not come again.",
                    self.taken_back,
                ),
                self.taken_back,
            ),
            (
                ngettext(
                    "{count:,} detail needs a newer famgui. Update, and receive the file again.",
                    "{count:,} details need a newer famgui. Update, and receive the file again.",
                    self.unknown,
                ),
                self.unknown,
            ),
        )
        return [text.format(count=count) for text, count in parts if count] + self.unreadable


@dataclass(frozen=True)
class Disagreement:
    """Something that a relative states otherwise than the user, whose own word holds meanwhile."""

    id: int
    question: str
    ours: str  # each of the two answers, in a few words
    theirs: str
    sender: str  # may be empty
    people: tuple[int, ...] = ()
    face: int | None = None
    photo: int | None = None
    about: str = ""  # the kind of correction, or "same person"
    stated: tuple[object, ...] = ()  # the relative's values, as they would be stored


@dataclass(frozen=True)
class ShareReport:
    path: Path
    photos: int
    people: int
    skipped: tuple[tuple[Path, str], ...] = ()  # with the reason


@dataclass(frozen=True)
class Replacement:
    """What restoring another library's backup would take away, and which folders it would add."""

    lost: Mapping[str, int]  # by "people", "faces", "ties", "albums" and "details"
    folders: tuple[Path, ...]

    @property
    def text(self) -> str:
        people, faces, ties, albums, details = (
            self.lost.get(part, 0) for part in ("people", "faces", "ties", "albums", "details")
        )
        parts = (
            (ngettext("{count:,} name", "{count:,} names", people), people),
            (ngettext("{count:,} confirmed face", "{count:,} confirmed faces", faces), faces),
            (ngettext("{count:,} family tie", "{count:,} family ties", ties), ties),
            (ngettext("{count:,} album", "{count:,} albums", albums), albums),
            (ngettext("{count:,} other correction", "{count:,} other corrections", details), details),
        )
        lost = listed(text.format(count=count) for text, count in parts if count)
        lines = [_("This backup is from another library. Restoring it takes away your {things}.")]
        if self.folders:
            lines.append(_("It also adds that library’s folders: {folders}."))
        return " ".join(lines).format(things=lost, folders=listed(map(str, self.folders)))


class Stage(NamedTuple):
    """How far sharing or receiving has got. Whoever is told may raise Cancelled."""

    text: str
    done: int = 0
    total: int = 0  # 0 where unknown


class Cancelled(Exception):
    """The work stops, and leaves nothing behind."""


Watcher = Callable[[Stage], object]
