"""Copies a file so that it gets its name only once it is whole, on the disk and checked."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import xxhash

from famgui.domain.errors import StorageError, UnreadableFile
from famgui.i18n import _
from famgui.library.export.files import move_new
from famgui.media.pictures import reading_file

BLOCK = 4 * 2**20


def copy_checked(source: Path, target: Path, draft: Path) -> Iterator[int]:
    """Yields the size of each block. `draft` is a hidden name on the target's disk.

    Raises UnreadableFile for a fault of the source, and OSError or StorageError for one of the target.
    """
    with reading_file():
        before = source.stat()
    digest = xxhash.xxh3_128()
    with _drafting(draft, target, before.st_mtime_ns) as file:
        for block in _blocks(source):
            digest.update(block)
            file.write(block)
            yield len(block)
        with reading_file():
            after = source.stat()
        if (file.tell(), after.st_mtime_ns) != (after.st_size, before.st_mtime_ns):
            raise UnreadableFile(_("It changed while it was copied"))
        if _read_back(file) != digest.digest():
            raise StorageError(
                _("The copy of {name} differs from it. That disk may be failing.").format(name=source.name)
            )


def _blocks(source: Path) -> Iterator[bytes]:
    with reading_file(), source.open("rb") as file:
        while block := file.read(BLOCK):
            yield block


def _read_back(file: BinaryIO) -> bytes:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "linux":  # so that the disk answers, and not the cache
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    file.seek(0)
    digest = xxhash.xxh3_128()
    while block := file.read(BLOCK):
        digest.update(block)
    return digest.digest()


@contextmanager
def _drafting(draft: Path, target: Path, modified_ns: int) -> Iterator[BinaryIO]:
    """A file that becomes the target if the block ends well."""
    try:
        with draft.open("w+b") as file:
            yield file
        target.parent.mkdir(parents=True, exist_ok=True)
        os.utime(draft, ns=(modified_ns, modified_ns))
        move_new(draft, target)
    finally:
        draft.unlink(missing_ok=True)
    if sys.platform != "win32":  # the name too must outlast a power cut, as the card may be erased next
        with suppress(OSError):
            folder = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
