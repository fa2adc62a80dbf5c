"""How an import from a card or a phone is going, and how it ended."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from famgui.i18n import _, ngettext


class CardContents(NamedTuple):
    photos: int
    videos: int
    others: int  # a camera's files that famgui does not show
    size: int  # bytes


@dataclass
class ImportReport:
    total: int  # files to bring
    total_size: int
    housekeeping: list[Path] = field(default_factory=list)  # indexes and previews, which are made anew
    folder: Path | None = None  # the source, unless that is known to be a card. Nothing beside it was seen
    done_size: int = 0  # bytes that are dealt with
    copied: int = 0
    known: int = 0  # skipped, as a file of the library was proved to hold them
    problems: list[tuple[Path, str]] = field(default_factory=list)  # what was not copied, and why
    left: list[tuple[Path, str]] = field(default_factory=list)  # files that an import does not bring, and why
    is_finished: bool = False

    @property
    def is_safe_to_erase(self) -> bool:
        return self.is_finished and not self.problems and not self.left

    @property
    def not_copied(self) -> list[tuple[Path, str]]:
        return [*self.problems, *self.left]

    @property
    def verdict(self) -> str:
        if self.is_safe_to_erase and self.folder:
            text = _("It is safe to erase the folder {path}. Nothing outside it was checked.")
            return text.format(path=self.folder)
        if self.is_safe_to_erase:
            return _("It is safe to erase the card.")
        return _("Do not erase the card yet.")

    @property
    def summary(self) -> str:
        copied = ngettext(
            "Copied and checked {copied} file.", "Copied and checked {copied} files.", self.copied
        )
        known = _("You already had {known}.") if self.known else ""
        failed = _("{failed} could not be copied.") if self.problems else ""
        left = ngettext(
            "The card also holds {left} other file.",
            "The card also holds {left} other files.",
            len(self.left),
        )
        parts = (copied if self.copied or not self.known else "", known, failed, left if self.left else "")
        text = " ".join(filter(None, parts))
        return text.format(
            copied=self.copied, known=self.known, failed=len(self.problems), left=len(self.left)
        )
