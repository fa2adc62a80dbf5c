"""Files that hold one shot, and what became of those that the user gave up."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Copy(NamedTuple):
    file: int
    photo: int  # the same for exact copies, and another for each version
    path: Path
    size: int  # bytes
    width: int
    height: int
    offline: bool
    keeper: int  # the file that stays in its place, which may be itself

    @property
    def is_spare(self) -> bool:
        """Whether "Keep the best" would move it to the bin."""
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


@dataclass(frozen=True)
class Binned:
    files: int
    size: int  # bytes
    problems: tuple[tuple[Path, str], ...]  # the files that stay, and why
