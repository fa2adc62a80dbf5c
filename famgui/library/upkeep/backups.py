"""The backups folder: making backups, and choosing which to keep."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from famgui.atomic import PARTIAL, replacing
from famgui.catalog import backup, meta
from famgui.catalog.database import Catalog, plain_errors
from famgui.domain.errors import Refused
from famgui.i18n import _

SUFFIX = ".famgui"
RESTORED = "restored at step"  # in `meta`: the undo step of the last restore
ABANDONED_SECONDS = 600  # after which a partial backup is one that a crash cut short
# Kept: the newest of each of that many periods, which are told by that many letters of the file's name.
_ROLLING = ((5, None), (7, len("2027-01-31")), (12, len("2027-01")))


def in_library(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted((folder / "backups").glob(f"*{SUFFIX}"), reverse=True)


def _new_path(folder: Path, kind: str) -> Path:
    return folder / f"{datetime.now(UTC):%Y-%m-%d_%H-%M-%S.%f}_{kind}{SUFFIX}"


@contextmanager
def _whole_or_not(target: Path) -> Iterator[Path]:
    with plain_errors(target.parent), replacing(target) as partial:
        yield partial
        partial.chmod(0o600)


def save(catalog: Catalog, destination: Path | None) -> Path:
    """A backup that the user asked for, which is never rolled away."""
    target = (destination or catalog.folder / "backups").expanduser().absolute()
    if destination is None or target.is_dir():
        target = _new_path(target, "saved")
    elif target.exists():
        raise Refused(_("{path} exists already. Choose another name.").format(path=target))
    with _whole_or_not(target) as partial:
        backup.write(catalog.path, partial)
    return target


def roll(catalog: Catalog) -> None:
    """Backs up, if there were corrections since the last time."""
    with catalog.reading() as db:
        if meta.get(db, meta.Key.CORRECTIONS) == meta.get(db, meta.Key.BACKED_UP):
            return
    with _whole_or_not(_new_path(catalog.folder / "backups", "auto")) as partial:
        reached = backup.write(catalog.path, partial)
    with catalog.writing(visible=False) as db:
        meta.put(db, meta.Key.BACKED_UP, reached)
    automatic = [path for path in in_library(catalog.folder) if path.stem.endswith("_auto")]
    kept = set()
    for count, letters in _ROLLING:
        newest = {path.name[:letters]: path for path in reversed(automatic)}
        kept.update(list(newest.values())[-count:])
    for path in set(automatic) - kept:
        path.unlink(missing_ok=True)
    for scratch in (catalog.folder / "backups").glob(f"{PARTIAL}*"):
        with suppress(OSError):
            if time.time() - scratch.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(scratch)


def before_migration(catalog: Catalog, version: int) -> None:
    with _whole_or_not(_new_path(catalog.folder / "backups", f"format-{version}")) as partial:
        backup.write_whole(catalog.path, partial)
