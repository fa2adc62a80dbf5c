"""Whole files only: each is built under a hidden name, and then moved to where nothing is."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ABANDONED_SECONDS = 600  # since a scratch folder last changed, after which its export must have died
_SCRATCH = ".famgui-{}.part"


@contextmanager
def scratch_in(folder: Path, key: str) -> Iterator[Path]:
    """A hidden folder to build files in, on the same disk as where they will go.

    Only one export at a time has a `key`, so what is left under it is from one that died.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for leftover in folder.glob(_SCRATCH.format("*")):
        with suppress(OSError):
            changed = max(path.lstat().st_ctime for path in (leftover, *leftover.rglob("*")))
            if time.time() - changed > ABANDONED_SECONDS:
                shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
    scratch = folder / _SCRATCH.format(key)
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def move_new(source: Path, target: Path) -> None:
    """Raises FileExistsError rather than replace anything."""
    try:
        os.link(source, target)
    except OSError as error:  # FAT and many network drives have no hard links
        if os.path.lexists(target):
            raise FileExistsError(target) from error
        source.rename(target)
    else:
        source.unlink()


def flush(path: Path) -> None:
    """Returns once the file would survive a power cut."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())
