"""How an import from a card or a phone is going, and how it ended."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from famgui.i18n import _, ngettext


class CardContents(NamedTuple):
    photos: int
    videos: int
    size: int  # bytes


@dataclass
class ImportReport:
    total: int  # photos and videos found
    total_size: int
    done_size: int = 0  # bytes that are dealt with
    copied: int = 0
    known: int = 0  # skipped, as the library or the destination has them
    problems: list[tuple[Path, str]] = field(default_factory=list)  # what was not copied, and why

    @property
    def summary(self) -> str:
        copied = ngettext(
            "Copied and checked {copied} file.", "Copied and checked {copied} files.", self.copied
        )
        known = _("You already had {known}.") if self.known else ""
        failed = _("{failed} could not be copied.") if self.problems else ""
        text = " ".join(filter(None, (copied if self.copied or not self.known else "", known, failed)))
        return text.format(copied=self.copied, known=self.known, failed=len(self.problems))
