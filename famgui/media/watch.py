"""Notices when photos or their sidecars change under the library's folders."""

import logging
import os
import threading
import time
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from famgui.media.cloud import name_behind_stub
from famgui.media.drives import watching_blocks_ejecting
from famgui.media.pairing import is_sidecar
from famgui.media.walk import MEDIA_SUFFIXES, is_skipped_folder, suffix_of
from famgui.media.zips import is_download

QUIET_SECONDS = 2.0  # a copy in progress writes more often than this
LONGEST_WAIT_SECONDS = 30.0  # so that a long import shows up while it runs
CHECK_SECONDS = 1.0  # between looks at whether a drive came or went
POLL_SECONDS = 300.0  # between re-scans of folders that are not watched
# Between re-scans of watched ones: a network drive does not report what other computers do to it.
RESCAN_SECONDS = 3600.0
MOST_PATHS = 5000  # beyond that many changes, a walk through all folders costs little more
# Not opening or closing, which the re-scan itself would cause.
CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.EventsLostEvent),
]

log = logging.getLogger(__name__)


class FolderWatcher:
    """Calls `on_change` on its own thread, once a burst of changes has settled."""

    def __init__(self, on_change: Callable[[], None], quiet: float = QUIET_SECONDS) -> None:
        self._on_change, self._quiet = on_change, quiet
        self._folders: frozenset[Path] = frozenset()
        self._watches: dict[Path, _Watch] = {}
        self._changes: tuple[float, float] | None = None  # when the burst began, and its latest change
        self._paths: set[Path] | None = set()  # of the changes not yet taken; None if some are unknown
        self._lock = threading.Lock()
        self._wake = threading.Event()
        self._thread: threading.Thread | None = None
        self._stopping = False
        self.ready = threading.Event()  # set once the folders last given are being watched

    def watch(self, folders: Iterable[Path | str]) -> None:
        """Replaces the watched folders. Returns at once, since watching a large tree takes a while."""
        with self._lock:
            self._folders = frozenset(map(Path, folders))
            self.ready.clear()
        if self._thread is None:
            self._stopping = False
            self._thread = threading.Thread(target=self._run, name="folder watcher", daemon=True)
            self._thread.start()
        self._wake.set()

    def take_paths(self) -> frozenset[Path]:
        """The files and folders that changed since the last call. Empty unless all of them are known."""
        with self._lock:
            paths, self._paths = self._paths, set()
        return frozenset(paths or ())

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        if self._thread is not None:
            self._thread.join()
            self._thread = None

    def _run(self) -> None:
        while not self._stopping:
            self._wake.clear()
            self._follow_folders()
            if self._has_settled():
                self._on_change()
            self._wake.wait(self._quiet / 4 if self._changes else self._quiet * CHECK_SECONDS / QUIET_SECONDS)
        while self._watches:
            self._watches.popitem()[1].close()

    def _follow_folders(self) -> None:
        folders = self._folders
        for folder in self._watches.keys() - folders:
            self._watches.pop(folder).close()
        for folder in folders:
            known = self._watches.get(folder)
            if known and known.is_due():
                self._note_change()
            if known is None or known.is_stale():
                if known:
                    known.close()
                    self._paths = None
                    self._on_change()  # at once, so that an ejected card's photos look offline
                self._watches[folder] = _Watch(folder, self._note_change)
        with self._lock:
            if folders is self._folders:
                self.ready.set()

    def _note_change(self, paths: Collection[Path] = ()) -> None:
        with self._lock:
            if not paths or self._paths is None or len(self._paths) > MOST_PATHS:
                self._paths = None
            else:
                self._paths.update(paths)
            now, burst = time.monotonic(), self._changes
            self._changes = (burst[0] if burst else now, now)
        if not burst:
            self._wake.set()

    def _has_settled(self) -> bool:
        with self._lock:
            if not self._changes:
                return False
            first, latest = (time.monotonic() - moment for moment in self._changes)
            if latest < self._quiet and first < LONGEST_WAIT_SECONDS:
                return False
            self._changes = None
            return True


class _Watch(events.FileSystemEventHandler):
    """One folder, which may be absent, more than the system will watch, or on a drive to be ejected."""

    def __init__(self, folder: Path, on_change: Callable[[Collection[Path]], None]) -> None:
        self._folder, self._on_change = folder, on_change
        self._identity, self._since = _identity(folder), time.monotonic()
        self._rescanned = self._since
        self._observer: BaseObserver | None = None
        if self._identity:
            observer = Observer()
            try:
                if watching_blocks_ejecting(folder):
                    return
                observer.schedule(self, str(folder), recursive=True, event_filter=CHANGES)
                observer.start()
                self._observer = observer
            except OSError as error:
                log.warning("A folder cannot be watched and is re-scanned now and then: %s", error.strerror)

    def is_stale(self) -> bool:
        if _identity(self._folder) != self._identity:
            return True
        watched = self._observer and all(emitter.is_alive() for emitter in self._observer.emitters)
        return bool(self._identity) and not watched and time.monotonic() - self._since > POLL_SECONDS

    def is_due(self) -> bool:
        """True once in each RESCAN_SECONDS."""
        if is_due := time.monotonic() - self._rescanned > RESCAN_SECONDS:
            self._rescanned = time.monotonic()
        return is_due

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = (Path(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path)
        # Windows reports a removed folder as a file, since nothing is left to tell which it was.
        may_be_folder = event.is_directory or isinstance(event, events.FileDeletedEvent)
        if isinstance(event, events.EventsLostEvent):
            self._on_change(())
        elif changed := [path for path in paths if self._matters(path, may_be_folder)]:
            self._on_change(changed)

    def _matters(self, path: Path, is_folder: bool) -> bool:
        inner = (
            folder
            for folder in (path if is_folder else path.parent, *path.parents)
            if self._folder in folder.parents
        )
        if any(is_skipped_folder(folder.name, folder.parent) for folder in inner):
            return False
        name = name_behind_stub(path.name)
        is_photo = suffix_of(name) in MEDIA_SUFFIXES and name[0] != "."
        return is_folder or is_sidecar(name) or is_photo or is_download(name)


def _identity(folder: Path) -> tuple[int, int] | None:
    """Changes when a drive is mounted on the folder or leaves it."""
    try:
        status = folder.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
