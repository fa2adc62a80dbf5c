"""Finds files in the system's bin again, and takes them out."""

import errno
import os
import shutil
import struct
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import unquote_to_bytes

_USER = 0 if sys.platform == "win32" else os.getuid()


class Receipt(NamedTuple):
    """What identifies a file in the bin. It is made before the move, so that a kill loses nothing."""

    path: str  # without links among its folders
    size: int
    modified: int
    inode: int
    place: str | None = None  # where it landed, on a system whose bin cannot be listed

    @classmethod
    def of(cls, path: Path) -> Self:
        """Raises OSError."""
        status, real = path.lstat(), Path(os.path.realpath(path.parent), path.name)
        return cls(str(real), status.st_size, status.st_mtime_ns, status.st_ino)

    def fits(self, path: Path) -> bool:
        try:
            status = path.lstat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        return (status.st_size, status.st_mtime_ns) == (self.size, self.modified)


class BinnedFile(NamedTuple):
    path: Path
    record: Path | None = None  # in which the bin notes where it came from

    def take_out(self, to: Path) -> None:
        """Raises OSError, and FileExistsError rather than replace anything."""
        to.parent.mkdir(parents=True, exist_ok=True)
        to.touch(exist_ok=False)  # takes the name in one step, also on drives that have no hard links
        try:
            _move(self.path, to)
        except OSError:
            to.unlink(missing_ok=True)
            raise
        if self.record:
            with suppress(OSError):
                self.record.unlink()


def _move(source: Path, target: Path) -> None:
    try:
        source.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        if source.is_symlink():
            target.unlink()
        shutil.move(source, target)


class BinContents:
    """For one run, in which it lists each bin once. It knows those of Linux, Windows and macOS."""

    def __init__(self) -> None:
        self._listed, self._bins_in = cache(_listed), cache(_bins_in)

    def find(self, receipt: Receipt) -> BinnedFile | None:
        """None if it is no longer there. Raises OSError."""
        if receipt.place and receipt.fits(Path(receipt.place)):
            return BinnedFile(Path(receipt.place))
        bins = [
            *_home_bins(),
            *(each for above in Path(receipt.path).parents for each in self._bins_in(above)),
        ]
        alike = (
            path for each in bins for path in self._listed(each).get((receipt.size, receipt.modified), ())
        )
        found = [_with_record(path) for path in alike if receipt.fits(path)]
        by_origin = (each for each in found if _came_from(each, Path(receipt.path)))
        # macOS keeps no record, and Windows may note a short form of the name.
        by_inode = (each for each in found if each.path.lstat().st_ino == receipt.inode != 0)
        return next(by_origin, None) or next(by_inode, None)


def _home_bins() -> list[Path]:
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser()
    return [data / "Trash/files", Path.home() / ".Trash"]


def _bins_in(folder: Path) -> list[Path]:
    """Those that it has if it is the top of a drive."""
    bins = [folder / name for name in (f".Trash/{_USER}/files", f".Trash-{_USER}/files", f".Trashes/{_USER}")]
    with suppress(OSError):
        bins += (folder / "$Recycle.Bin").iterdir()  # one for each user, of which only ours can be listed
    return bins


def _listed(folder: Path) -> dict[tuple[int, int], list[Path]]:
    """By size and time of modification."""
    found = defaultdict(list)
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                status = entry.stat(follow_symlinks=False)
                found[status.st_size, status.st_mtime_ns].append(Path(entry.path))
    return found


def _with_record(path: Path) -> BinnedFile:
    if path.parent.name == "files":
        return BinnedFile(path, path.parent.parent / "info" / f"{path.name}.trashinfo")
    return BinnedFile(path, path.with_name(f"$I{path.name[2:]}") if path.name.startswith("$R") else None)


def _came_from(file: BinnedFile, path: Path) -> bool:
    """Whether the bin's record says that it came from that path."""
    if file.record is None:
        return False
    with suppress(OSError, struct.error):
        if file.record.suffix != ".trashinfo":
            return _windows_path(file.record.read_bytes()) == path
        # A relative path starts from the folder that holds the bin.
        return any(
            top / stated == path for stated in _trashinfo_paths(file.record) for top in file.path.parents
        )
    return False


def _trashinfo_paths(record: Path) -> Iterator[str]:
    for line in record.read_bytes().splitlines():
        if line.startswith(b"Path="):
            yield os.fsdecode(unquote_to_bytes(line.removeprefix(b"Path=")))


def _windows_path(record: bytes) -> Path:
    """After a version, a size and a time. From Windows 10 on, the path's length comes before it."""
    [version] = struct.unpack_from("<q", record)
    text = record[24 if version == 1 else 28 :].decode("utf-16-le", "replace")
    return Path(text.partition("\0")[0])
