"""What deleting photos would move to the bin, and what came of it."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from famgui.i18n import file_size, ngettext, pgettext


class FileKind(Enum):
    ORIGINAL = auto()
    COPY = auto()
    PARTNER = auto()  # the RAW file beside a JPEG, or a Live Photo's video
    SIDECAR = auto()
    SHEET = auto()  # the scan that a print is cut from

    @property
    def label(self) -> str:
        return {
            FileKind.ORIGINAL: pgettext("kind of file", "Original"),
            FileKind.COPY: pgettext("kind of file", "Copy"),
            FileKind.PARTNER: pgettext("kind of file", "Partner"),
            FileKind.SIDECAR: pgettext("kind of file", "Sidecar"),
            FileKind.SHEET: pgettext("kind of file", "Scanned sheet"),
        }[self]


class ListedFile(NamedTuple):
    photo: int
    path: Path
    kind: FileKind
    size: int
    reason: str = ""  # why it stays
    owners: tuple[Path, ...] = ()  # the files that need it. It goes only after all of them


@dataclass(frozen=True)
class Deletion:
    """What the user is shown before anything moves. Nothing moves that is not listed here."""

    photos: tuple[int, ...]
    files: tuple[ListedFile, ...]  # by photo
    versions: tuple[int, ...] = ()  # only guessed to be the same shots, so they stay
    prints: tuple[int, ...] = ()  # which leave the library while their sheet's file stays
    prints_on_sheets: int = 0  # which go with their chosen sheet

    @cached_property
    def going(self) -> list[ListedFile]:
        return [file for file in self.files if not file.reason]

    @cached_property
    def staying_photos(self) -> set[int]:
        """Those that keep a file of their own, and so remain in the library."""
        return {file.photo for file in self.files if file.reason and not file.owners} - set(self.prints)

    @property
    def is_empty(self) -> bool:
        return not self.going and not self.prints

    @cached_property
    def notes(self) -> list[str]:
        notes = []
        if count := len(self.going):
            text = ngettext(
                "{count:,} file ({size}) goes to the bin.", "{count:,} files ({size}) go to the bin.", count
            )
            notes.append(text.format(count=count, size=file_size(sum(file.size for file in self.going))))
        if count := sum(file.kind is FileKind.COPY for file in self.going):
            text = ngettext("That includes {count:,} copy.", "That includes {count:,} copies.", count)
            notes.append(text.format(count=count))
        if count := len(self.prints):
            text = ngettext(
                "{count:,} print leaves the library, and the scan that it is on stays as it is.",
                "{count:,} prints leave the library, and the scans that they are on stay as they are.",
                count,
            )
            notes.append(text.format(count=count))
        if count := self.prints_on_sheets:
            text = ngettext(
                "{count:,} print goes with the sheet that it is on.",
                "{count:,} prints go with the sheets that they are on.",
                count,
            )
            notes.append(text.format(count=count))
        if count := len(self.staying_photos):
            text = ngettext(
                "{count:,} photo stays in the library, as one of its files cannot go. Archive it instead.",
                "{count:,} photos stay in the library, as files of theirs cannot go. Archive them instead.",
                count,
            )
            notes.append(text.format(count=count))
        return notes


class Deleted(NamedTuple):
    photos: int  # that left the library
    files: int
    problems: tuple[tuple[Path, str], ...] = ()  # files that were to go and stayed, with the reasons

    @property
    def summary(self) -> str:
        if self.files:
            text = ngettext("Moved {count:,} file to the bin", "Moved {count:,} files to the bin", self.files)
            return text.format(count=self.files)
        return ngettext("Deleted {count:,} photo", "Deleted {count:,} photos", self.photos).format(
            count=self.photos
        )
