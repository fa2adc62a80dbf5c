"""Files inside a zip, read where they are. Such a file's path is the zip's, followed by its name there.

These functions take any path, so that their callers need not tell the two kinds apart.
"""

import calendar
import errno
import os
import re
import shutil
import stat as modes
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple, cast

import xxhash
from platformdirs import user_cache_path

from famgui.i18n import _
from famgui.media.limits import MAX_ZIP_RATIO, MEGABYTE

KEPT_BYTES = 1000 * MEGABYTE  # of unpacked files, beside those in use
_ZIP = re.compile(r"\.zip(?=$|[/\\])", re.IGNORECASE)
_DOWNLOAD = re.compile(r"(takeout|icloud).*\.zip", re.IGNORECASE)
_HEADER = struct.Struct("<4s22xHH")  # before each file: a signature, and the lengths of its name and extras
_ENCRYPTED, _UTF8 = 0x1, 0x800


class _Status(NamedTuple):
    st_mode: int
    st_dev: int
    st_size: int
    st_mtime_ns: int


class _Entry(NamedTuple):
    """As `os.DirEntry`."""

    name: str
    path: str
    status: _Status

    def stat(self, follow_symlinks: bool = True) -> _Status:
        return self.status

    def is_dir(self) -> bool:
        return modes.S_ISDIR(self.status.st_mode)

    def is_file(self) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False


_Tree = dict[tuple[str, ...], dict[str, zipfile.ZipInfo | None]]  # folder: name: a file, or None for a folder


def is_download(name: str) -> bool:
    """Whether it is a zip as Google and Apple name those of a photo library."""
    return bool(_DOWNLOAD.fullmatch(name))


def zip_of(path: Path | str) -> Path | None:
    """The zip that the path is, or leads into."""
    text = os.fspath(path)
    return next(filter(Path.is_file, (Path(text[: found.end()]) for found in _ZIP.finditer(text))), None)


def stat(path: Path | str) -> os.stat_result:
    """Inside a zip, only the mode, device, size and time in nanoseconds."""
    if (archive := zip_of(path)) is None:
        return Path(path).stat()
    return cast(os.stat_result, _status(_member(archive, path), archive.stat().st_dev))


def entries(folder: Path | str) -> list[os.DirEntry[str]]:
    if (archive := zip_of(folder)) is None:
        with os.scandir(folder) as found:
            return list(found)
    if (members := _tree(archive).get(Path(folder).relative_to(archive).parts)) is None:
        raise _missing(folder)
    device = archive.stat().st_dev
    listed = [
        _Entry(name, f"{folder}{os.sep}{name}", _status(info, device)) for name, info in members.items()
    ]
    return cast(list[os.DirEntry[str]], listed)


@contextmanager
def opened(path: Path | str) -> Iterator[IO[bytes]]:
    """For reading from the start on."""
    if (archive := zip_of(path)) is None:
        with Path(path).open("rb", buffering=0) as file:
            yield file
        return
    if (info := _member(archive, path)) is None:
        raise _missing(path)
    if info.flag_bits & _ENCRYPTED:
        raise OSError(errno.EIO, _("The zip file has a password. Unpack it first"))
    if info.file_size > MAX_ZIP_RATIO * info.compress_size + 100 * MEGABYTE:
        raise OSError(errno.EFBIG, _("It is packed far smaller than any photo or video can be"))
    # `ZipFile.open` would read the list of all files again for each one, or keep the zip open.
    with archive.open("rb") as packed, _refusing_damage():
        packed.seek(info.header_offset)
        _signature, *lengths = _HEADER.unpack(packed.read(_HEADER.size))
        packed.seek(sum(lengths), os.SEEK_CUR)
        with zipfile.ZipExtFile(packed, "r", info) as member:
            yield cast(IO[bytes], member)


def local(path: Path | str) -> Path:
    """A real file, for what must seek or goes to another program: itself, or a copy in the user's cache."""
    if zip_of(path) is None:
        return Path(path)
    status = stat(path)
    key = xxhash.xxh3_128_hexdigest(os.fsencode(f"{path}/{status.st_size}/{status.st_mtime_ns}"))
    copy = _cache() / key / Path(path).name
    if not copy.exists():
        _make_room()
        copy.parent.mkdir(exist_ok=True)
        with opened(path) as member, tempfile.NamedTemporaryFile(dir=copy.parent, delete=False) as new:
            shutil.copyfileobj(member, new)
        os.utime(new.name, ns=(status.st_mtime_ns, status.st_mtime_ns))
        Path(new.name).replace(copy)
    os.utime(copy.parent)
    return copy


def clear_cache() -> None:
    shutil.rmtree(_cache(), ignore_errors=True)


def _cache() -> Path:
    return user_cache_path("famgui", appauthor=False) / "unzipped"


def _make_room() -> None:
    """Keeps the copies that were used last. One for each worker stays however large it is."""
    _cache().mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(OSError):  # another process is making room too
        total = 0
        for folder in sorted(_cache().iterdir(), key=lambda each: -each.stat().st_mtime)[os.cpu_count() :]:
            if (total := total + sum(file.stat().st_size for file in folder.iterdir())) > KEPT_BYTES:
                shutil.rmtree(folder, ignore_errors=True)


def _missing(path: Path | str) -> OSError:
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        EOFError,
        NotImplementedError,
        UnicodeError,
    ) as error:
        raise OSError(errno.EIO, _("The zip file is damaged, or its download is not finished")) from error


def _member(archive: Path, path: Path | str) -> zipfile.ZipInfo | None:
    parts = Path(path).relative_to(archive).parts
    try:
        return _tree(archive)[parts[:-1]][parts[-1]] if parts else None
    except KeyError:
        raise _missing(path) from None


def _status(info: zipfile.ZipInfo | None, device: int) -> _Status:
    """The checksum goes into the time, as a zip's own times are coarse and may be those of its making."""
    if info is None:
        return _Status(modes.S_IFDIR, device, 0, 0)
    year, month, *rest = info.date_time
    seconds = calendar.timegm((year, min(max(month, 1), 12), *rest))
    return _Status(modes.S_IFREG, device, info.file_size, seconds * 10**9 + info.CRC % 10**7 * 100)


def _tree(archive: Path) -> _Tree:
    status = archive.stat()
    return _read_tree(archive, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=512)
def _read_tree(archive: Path, size: int, modified_ns: int) -> _Tree:
    tree: _Tree = {(): {}}
    with _refusing_damage(), zipfile.ZipFile(archive) as listed:
        for info in listed.infolist():
            parts = tuple(filter(None, re.split(r"[/\\]", _name(info))))
            if parts and not info.is_dir() and not {".", ".."} & set(parts):
                for depth in range(len(parts) - 1):
                    tree.setdefault(parts[:depth], {})[parts[depth]] = None
                tree.setdefault(parts[:-1], {})[parts[-1]] = info
    return tree


def _name(info: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so."""
    if not info.flag_bits & _UTF8:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename
