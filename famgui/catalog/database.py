"""Connections to the catalogue: many readers, and one writer at a time across all processes."""

import errno
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from famgui.catalog import changes, journal, migrations, schema
from famgui.catalog.sql import Db, value
from famgui.domain.errors import DamagedLibrary, StorageError
from famgui.i18n import _

if TYPE_CHECKING:
    from filelock import BaseFileLock

OLDEST_SQLITE = (3, 37)  # for strict tables
BUSY_SECONDS = 60
CACHE_KIB = 32_000


@contextmanager
def plain_errors(folder: Path) -> Iterator[None]:
    """Turns failures of the disk into messages. Faults in our own SQL pass through."""
    full = _("The disk that holds {folder} is full. Free some space and try again; nothing saved is lost.")
    denied = _("Cannot write to {folder}. Check that its disk is connected, writable and not full.")
    try:
        yield
    except OSError as error:
        message = full if error.errno in (errno.ENOSPC, errno.EDQUOT) else f"{denied} ({error.strerror})"
        raise StorageError(message.format(folder=folder)) from error
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise DamagedLibrary(
                    _("The library in {folder} is damaged.").format(folder=folder)
                ) from error
            case sqlite3.SQLITE_FULL:
                raise StorageError(full.format(folder=folder)) from error
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_IOERR:
                raise StorageError(denied.format(folder=folder)) from error
            case sqlite3.SQLITE_BUSY:
                raise StorageError(_("Another program is holding the library. Try again.")) from error
        raise


def address(path: Path, mode: str) -> str:
    """SQLite refuses a URI with a host, so a Windows network path goes whole after an empty one."""
    uri = path.absolute().as_uri()
    return f"{uri if uri.startswith('file:///') else uri.replace('file:', 'file://', 1)}?mode={mode}"


def connect(path: Path, mode: str) -> Db:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        message = _("famgui needs SQLite {needed} or later, and this Python has {found}. Use a newer Python.")
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise StorageError(message.format(needed=needed, found=sqlite3.sqlite_version))
    db = sqlite3.connect(
        address(path, mode), BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False
    )
    db.execute("PRAGMA fullfsync = ON")  # on macOS a plain fsync leaves the data in the drive's cache
    return db


def format_of(path: Path) -> int:
    """0 for no catalogue. Refuses one from a newer famgui, which it leaves untouched."""
    if not path.exists():
        return 0
    with plain_errors(path.parent), closing(connect(path, "ro")) as db:
        version = migrations.version_of(db)
        if version > migrations.latest():
            message = _("{path} was made by a newer version of famgui. Update famgui to open it.")
            raise StorageError(message.format(path=path))
        if value(db, "SELECT count(*) FROM sqlite_master") and (
            value(db, "PRAGMA application_id") != schema.APPLICATION_ID
        ):
            raise DamagedLibrary(_("{path} was not made by famgui.").format(path=path))
        return version


def _close_all(connections: list[Db]) -> None:
    with suppress(IndexError):  # another thread may take the last one
        while True:
            connections.pop().close()


class Catalog:
    """Safe to use from any thread."""

    _thread_lock = threading.RLock()

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "catalogue.sqlite"
        self.damage_mark = folder / "damaged"  # asks the next start to rebuild
        self._idle_readers: list[Db] = []
        self._writer: Db | None = None

    @cached_property
    def _write_lock(self) -> "BaseFileLock":
        # Before SQLite 3.51.3, a checkpoint that races another connection's write can corrupt the file.
        # SQLite's own locks allow that race, so commits, checkpoints and closing all happen under this one.
        from filelock import FileLock

        return FileLock(self.folder / "write.lock", mode=0o600)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with plain_errors(self.folder):
                yield
        except DamagedLibrary as error:
            self.damage_mark.touch()
            advice = _("Start famgui again, and it will be rebuilt from the newest backup.")
            raise DamagedLibrary(f"{error} {advice}") from error

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keeps every other writer out."""
        with self._thread_lock, plain_errors(self.folder), self._write_lock.acquire(poll_interval=0.002):
            yield

    @contextmanager
    def reading(self) -> Iterator[Db]:
        """A steady snapshot, which never waits for the writer."""
        idle = self._idle_readers
        with self._guarded():
            try:
                db = idle.pop()
            except IndexError:
                db = connect(self.path, "ro")
                db.execute("PRAGMA temp_store = MEMORY")
            try:
                db.execute("BEGIN")
                yield db
            finally:
                db.rollback()
                idle.append(db)
                if idle is not self._idle_readers:  # closed meanwhile, and Windows cannot move an open file
                    _close_all(idle)

    @contextmanager
    def writing(self, visible: bool = True) -> Iterator[Db]:
        """One transaction, which is on the disk when the block ends and dropped if it raises.

        Views read the library again after a write, unless it is not `visible`.
        """
        with self.exclusive(), self._guarded(), self._open_writer() as db:
            db.execute("BEGIN IMMEDIATE")
            before = db.total_changes
            yield db
            if visible and db.total_changes != before:
                changes.publish(db)

    def _open_writer(self) -> Db:
        if self._writer is None:
            db = connect(self.path, "rw")
            settings = (
                "synchronous = FULL",
                "secure_delete = ON",
                "temp_store = MEMORY",
                "foreign_keys = ON",
            )
            for setting in (*settings, f"cache_size = -{CACHE_KIB}"):
                db.execute(f"PRAGMA {setting}")
            journal.install(db)
            changes.install(db)
            self._writer = db
        return self._writer

    def migrate(self) -> None:
        """Creates the catalogue, or brings it to today's format."""
        with self.exclusive():
            self.path.touch(mode=0o600)
            with closing(connect(self.path, "rw")) as db:
                db.execute("PRAGMA journal_mode = WAL")
                migrations.migrate(db)

    def scrub(self) -> None:
        """Leaves no trace of deleted rows in the file or its log."""
        with self.exclusive(), self._guarded():
            self._open_writer().execute("VACUUM")
            self._open_writer().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        idle, self._idle_readers = self._idle_readers, []
        _close_all(idle)
        if self._writer is not None:
            with self.exclusive():
                self._writer.close()
                self._writer = None
