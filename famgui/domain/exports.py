"""What an export is given and what it reports."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path, PurePath

from famgui.domain.box import Box
from famgui.domain.roles import Role


class ExportFormat(StrEnum):
    COPIES = "copies"
    WEB = "web"
    CSV = "csv"
    JSON = "json"


class Layout(StrEnum):
    """The folders that tagged copies are sorted into."""

    ORIGINALS = "originals"
    PERSON = "person"
    EVENT = "event"


@dataclass(frozen=True)
class ExportTag:
    name: str  # empty for someone who has a role and no name
    role: Role | None = None
    box: Box | None = None  # in the picture as shown, after its turns

    @property
    def label(self) -> str:
        return self.name or (self.role.label if self.role else "")


@dataclass(frozen=True)
class ExportItem:
    source: Path
    relative: PurePath  # where it goes when the layout follows the originals
    taken: datetime | None = None
    date_corrected: bool = False
    caption: str | None = None
    event: str | None = None
    turns: int = 0  # clockwise quarters, on top of the file's own orientation
    tags: tuple[ExportTag, ...] = ()
    withheld: frozenset[str] = frozenset()  # names that the file may carry and that must not go out

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(tag.label for tag in self.tags if tag.label))


@dataclass(frozen=True)
class ExportProgress:
    done: int
    total: int


@dataclass(frozen=True)
class ExportReport:
    written: int  # photos, however many files each became
    skipped: tuple[tuple[Path, str], ...]  # with the reason
    destination: Path  # the folder of copies, the album's first page, or the list
