"""What an export is given and what it reports."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path, PurePath
from typing import NamedTuple

from famgui.domain.box import Box
from famgui.domain.dates import Precision
from famgui.domain.edits import UNEDITED, Corners, Edit
from famgui.domain.people import Person, PersonKind
from famgui.domain.roles import Role
from famgui.i18n import _, english, ngettext

SMALLEST_SIZE, LARGEST_SIZE = 16, 65_000  # pixels; JPEG allows little more
WEB_SIZE = 1920  # fills a television, and a 12 MP photo reaches it when decoded at half size
BOOK_BYTES_A_PHOTO = 500_000
# Roughly, for telling an export's size beforehand.
JPEG_BYTES_A_PIXEL, WEB_BYTES_A_PIXEL, LIST_BYTES_A_PHOTO = 0.25, 0.45, 200


class ExportFormat(StrEnum):
    COPIES = "copies"
    WEB = "web"
    CSV = "csv"
    JSON = "json"
    BOOK = "pdf"

    @property
    def is_list(self) -> bool:
        return self in (ExportFormat.CSV, ExportFormat.JSON)


class Layout(StrEnum):
    """The folders that tagged copies are sorted into."""

    ORIGINALS = "originals"
    FLAT = "flat"
    PERSON = "person"
    EVENT = "event"


@dataclass(frozen=True)
class ExportOptions:
    format: ExportFormat = ExportFormat.COPIES
    layout: Layout | None = None  # None is flat for an album, and as the originals otherwise
    title: str = ""
    size: int | None = None  # the longest side, in pixels
    jpeg: bool = False  # in place of the formats that not every device shows
    complete: bool = False  # with locations, serial numbers and all else that the originals hold
    language: str | None = None  # of a web album; by default the user's

    @property
    def is_whole(self) -> bool:
        """Whether the copies could stand in for their originals."""
        return self.complete and not (self.size or self.jpeg)


@dataclass(frozen=True)
class ExportTag:
    name: str  # empty for someone who has a role and no name
    role: Role | None = None
    box: Box | None = None  # in the picture as shown, after its turns
    person: int = 0
    word: str = ""  # what they are called, such as "Aunt", where that is no guess
    kind: PersonKind = PersonKind.PERSON

    @property
    def called(self) -> str:
        return english(self.word or (self.role.label if self.role else ""))

    @property
    def label(self) -> str:
        return self.name or self.called


@dataclass(frozen=True)
class ExportItem:
    """A photo as the library shows it. Whatever differs in the file is overruled."""

    source: Path
    relative: PurePath  # where it goes when the layout follows the originals
    photo: int = 0
    size: tuple[int, int] = (1, 1)  # as shown
    taken: datetime | None = None
    precision: Precision = Precision.SECOND
    date_corrected: bool = False
    caption: str | None = None
    keywords: tuple[str, ...] = ()
    event: str | None = None
    turns: int = 0  # clockwise quarters, on top of the file's own orientation
    tags: tuple[ExportTag, ...] = ()
    seconds: float | None = None  # None for a still picture
    raw: Path | None = None  # the RAW file beside a JPEG
    motion: Path | None = None  # a Live Photo's video
    scanned: tuple[int, int] | None = None  # the size and time that the file must still have
    rating: int | None = None
    # For where this file states none, but another of the photo's does, or did before it was binned.
    position: tuple[float, float] | None = None
    title: str | None = None  # "" where the user removed it
    corners: Corners = ()  # of a print, in the file after its turns
    edit: Edit = UNEDITED
    left_out: tuple[str, ...] = ()  # the names of those who are in the file, and not in the picture
    original: "ExportItem | None" = None  # of an edited photo: the file as it is, for a complete export
    # Only a complete export writes these two.
    albums: tuple[str, ...] = ()
    favourite: bool = False

    @property
    def differs_from_file(self) -> bool:
        return bool(self.edit or self.corners)

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(tag.label for tag in self.tags if tag.label))

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.source, self.raw, self.motion) if path]

    @property
    def is_video(self) -> bool:
        return self.seconds is not None

    @property
    def iso_date(self) -> str | None:
        """No more of the date than is known: "1985", "1985-06", "1985-06-14" or "1985-06-14T09:30:00"."""
        length = {Precision.MONTH: 7, Precision.DAY: 10, Precision.SECOND: 19}.get(self.precision, 4)
        return self.taken.isoformat()[:length] if self.taken else None


class GuessedFaces(NamedTuple):
    """What is left out about one person, until the user accepts it."""

    person: Person
    faces: tuple[int, ...]  # least sure first

    @property
    def role(self) -> Role | None:
        return self.person.role if self.person.role_is_guess else None


class FileGroup(NamedTuple):
    """Originals that are alike in all that decides how large their copies get."""

    size: tuple[int, int]
    is_video: bool
    is_raw: bool
    is_common: bool  # JPEG, PNG or GIF
    files: int
    total_bytes: int


@dataclass(frozen=True)
class ExportPreview:
    photos: int
    videos: int  # among those
    offline: int  # photos that cannot be copied now
    located: int  # photos that say where they were taken
    withheld: int  # photos with a caption, keyword or file name that names a hidden person
    guesses: tuple[GuessedFaces, ...]
    title: str  # of the album, if it is one
    groups: tuple[FileGroup, ...]
    hidden_elsewhere: int = 0  # by another program. Even a complete export of everything leaves them out

    @property
    def hidden_note(self) -> str:
        text = ngettext(
            "{count:,} photo that another program hid or deleted is left out. "
            "To take it, export the archive.",
            "{count:,} photos that another program hid or deleted are left out. "
            "To take them, export the archive.",
            self.hidden_elsewhere,
        )
        return text.format(count=self.hidden_elsewhere) if self.hidden_elsewhere else ""

    @property
    def guessed_faces(self) -> int:
        return sum(len(guess.faces) for guess in self.guesses)

    @property
    def guessed_roles(self) -> int:
        return sum(bool(guess.role) for guess in self.guesses)

    def estimated_bytes(self, options: ExportOptions) -> int:
        if options.format.is_list:
            return self.photos * LIST_BYTES_A_PHOTO
        if options.format is ExportFormat.BOOK:
            return self.photos * BOOK_BYTES_A_PHOTO
        is_web, total = options.format is ExportFormat.WEB, 0.0
        side = options.size or (WEB_SIZE if is_web else LARGEST_SIZE)
        for group in self.groups:
            scale = min(1, side / max(1, *group.size))
            pixels = group.files * group.size[0] * group.size[1] * scale**2
            is_converted = (
                scale < 1 or (options.jpeg and not group.is_common) or (group.is_raw and not options.complete)
            )
            if group.is_video or not (is_web or is_converted):
                total += group.total_bytes * (scale**2 if is_web else 1)
            else:
                total += pixels * (WEB_BYTES_A_PIXEL if is_web else JPEG_BYTES_A_PIXEL)
        return round(total)


@dataclass(frozen=True)
class ExportProgress:
    done: int
    total: int


class SidecarProgress(NamedTuple):
    done: int
    total: int
    message: str  # for the user, or empty


@dataclass(frozen=True)
class ExportReport:
    written: int  # photos, however many files each became, and also those that were up to date
    skipped: tuple[tuple[Path, str], ...]  # with the reason
    destination: Path  # the folder of copies, the album's first page, the list or the ZIP file
    unchanged: int = 0  # photos that an earlier export had right
    removed: int = 0  # photos of an earlier export that this one does not hold
    edited: tuple[Path, ...] = ()  # files of an earlier export that stay, since someone has changed them
    last: tuple[Path, ...] = ()  # earlier copies that stay, since their originals cannot be found
    set_aside: tuple[Path, ...] = ()  # in the library: last copies that had to leave the export

    @property
    def remarks(self) -> list[str]:
        """A line for each file that needs a look."""
        texts = {
            _("Left {path} as it is, since it was changed after the last export."): self.edited,
            _("Kept {path}: its original is gone or has changed, so it may be the last copy."): self.last,
            _(
                "Moved an outdated copy out of the export, to {path}, since it may be the last."
            ): self.set_aside,
        }
        skipped = [_("Skipped {path}: {reason}").format(path=path, reason=why) for path, why in self.skipped]
        return skipped + [text.format(path=path) for text, paths in texts.items() for path in paths]
