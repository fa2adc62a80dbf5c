"""Files that hold one shot, and what became of those that the user gave up."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from famgui.domain.box import Box


class Copy(NamedTuple):
    file: int
    photo: int  # the same for exact copies, and another for each version
    path: Path
    size: int  # bytes
    width: int
    height: int
    offline: bool
    keeper: int  # the copy that stays in its place, which may be itself
    reason: str = ""  # why it stays although its photo has a better file

    @property
    def is_spare(self) -> bool:
        return self.keeper != self.file


@dataclass(frozen=True)
class DuplicateSet:
    stack: int
    copies: tuple[Copy, ...]  # the best first

    @property
    def spares(self) -> list[Copy]:
        return [copy for copy in self.copies if copy.is_spare]

    @property
    def is_exact(self) -> bool:
        """Whether all have the same pixels."""
        return all(copy.photo == self.copies[0].photo for copy in self.copies)


class Differences(NamedTuple):
    """How one file of a set differs from the best. The best file is compared with the second."""

    copy: Copy
    notes: tuple[str, ...]  # a sentence each
    areas: tuple[Box, ...] = ()  # where it shows something else
    frame: Box | None = None  # the part of it that the other shows, if that is a crop
    obstacle: str = ""  # why it cannot go to the bin


@dataclass(frozen=True)
class Binned:
    files: int
    size: int  # bytes
    problems: tuple[tuple[Path, str], ...]  # the files that stay, and why
