"""The background process: scans, infers, watches the folders, and keeps backups and sidecars current."""

import os
import threading
import time
import traceback
from collections.abc import Generator, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from famgui.domain.errors import FamguiError, ModelsUnavailable
from famgui.domain.exports import SidecarProgress
from famgui.domain.reports import (
    Changed,
    Failed,
    FeatureStalled,
    Finished,
    ModelsMissing,
    Notice,
    Paused,
    Report,
)
from famgui.i18n import _
from famgui.library.engine.requests import Request
from famgui.library.library import Library
from famgui.library.scan.options import ScanOptions
from famgui.media.watch import FolderWatcher

IDLE_SECONDS = 0.5
BACKUP_EVERY = 30
NICENESS = 5


def serve(connection: Connection, folder: Path, models: Path | str | None, scan: bool) -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    with suppress(EOFError, BrokenPipeError), Library(folder) as library:
        _Engine(connection, library, models, scan).run()


class _Engine:
    """Does its work in short steps, and listens to the window between them."""

    def __init__(
        self, connection: Connection, library: Library, models: Path | str | None, scan: bool
    ) -> None:
        self._connection, self._library, self._models = connection, library, models
        self._scan: Generator[Report, None, None] | None = None
        self._sidecars: Iterator[SidecarProgress] | None = None
        self._scan_due = threading.Event()
        self._watcher = FolderWatcher(self._scan_due.set)
        self._watched: list[Path] = []
        self._may_download = self._running = self._must_walk = True
        self._paused = self._inference_due = False
        self._is_reading = False  # a scan has begun, and has not yet reported that it is Finished
        self._stamp = library.browse.stamp()
        self._next_backup = 0.0
        self._failure = ""
        if scan:
            self._scan_due.set()

    def run(self) -> None:
        try:
            while self._running:
                self._listen()
                self._step_safely()
        finally:
            self._drop_work()
            with suppress(FamguiError):
                self._library.upkeep.keep_current()
            self._watcher.stop()

    def _listen(self) -> None:
        busy = self._scan or self._sidecars or (self._scan_due.is_set() and not self._paused)
        patience = 0 if busy else IDLE_SECONDS
        while self._connection.poll(patience):
            patience, self._failure = 0, ""
            match self._connection.recv():
                case Request.SCAN:
                    self._drop_work()
                    self._may_download, self._paused = True, False
                    self._ask_for_walk()
                case Request.INFER:
                    self._inference_due = True
                case Request.PAUSE:
                    self._drop_work()
                    self._paused = self._inference_due = True
                    self._connection.send(Paused())
                case Request.RESUME:
                    self._paused = False
                    self._ask_for_walk()
                case Request.STOP:
                    self._running = False

    def _ask_for_walk(self) -> None:
        self._must_walk = True
        self._scan_due.set()

    def _drop_work(self) -> None:
        """Both carry on later from where they were."""
        if self._scan:
            self._scan.close()
        self._must_walk |= self._is_reading
        self._scan = self._sidecars = None
        self._is_reading = False

    def _step_safely(self) -> None:
        try:
            if self._running:
                self._step()
        except ModelsUnavailable as error:
            self._drop_work()
            self._models = None
            self._ask_for_walk()
            self._connection.send(ModelsMissing(str(error)))
        except FamguiError as error:
            self._fail(Failed(str(error)))
        except Exception:
            self._fail(Failed(_("Something went wrong in the background."), traceback.format_exc()))

    def _fail(self, report: Failed) -> None:
        self._drop_work()
        if report.message != self._failure:  # once, until the user tries something
            self._failure = report.message
            self._connection.send(report)

    def _step(self) -> None:
        if self._inference_due:
            self._infer()
        # New photos come before the slow analysers, which are all that a scan has left once it is Finished.
        if self._scan_due.is_set() and not self._paused and not self._is_reading:
            self._begin_scan()
        if self._scan:
            self._advance_scan(self._scan)
        if not self._is_reading:
            self._advance_sidecars()
        self._announce_changes()
        if time.monotonic() > self._next_backup:
            self._next_backup = time.monotonic() + BACKUP_EVERY
            self._library.upkeep.roll_backups()

    def _infer(self) -> None:
        self._inference_due = False
        followed = self._library.infer()
        self._announce_changes()
        if followed.lines:
            self._connection.send(followed)
        if self._library.upkeep.is_scan_due():
            self._ask_for_walk()

    def _begin_scan(self) -> None:
        self._drop_work()
        self._scan_due.clear()
        arrivals = self._watcher.take_paths()
        if self._watched != (folders := [folder.path for folder in self._library.browse.folders()]):
            self._watcher.watch(folders)
            self._watched, self._must_walk = folders, True
        options = ScanOptions(
            self._models,
            watched=True,
            thorough=True,
            may_download=self._may_download,
            arrivals=frozenset() if self._must_walk else arrivals,
        )
        self._scan, self._is_reading, self._must_walk = self._library.scan_with(options), True, False

    def _advance_scan(self, scan: Generator[Report, None, None]) -> None:
        if (report := next(scan, None)) is None:
            self._scan = None
        elif not isinstance(report, Changed):
            # A failed download is told once, and tried again only when the user asks.
            self._may_download &= not isinstance(report, ModelsMissing | FeatureStalled)
            self._is_reading &= not isinstance(report, Finished)
            self._connection.send(report)

    def _advance_sidecars(self) -> None:
        if self._sidecars is None and self._library.sidecars.is_due():
            self._sidecars = self._library.sidecars.steps()
        if self._sidecars is None:
            return
        if (step := next(self._sidecars, None)) is None:
            self._sidecars = None
        elif step.message:
            self._connection.send(Notice(step.message))

    def _announce_changes(self) -> None:
        """Those of a command that shares the library too."""
        if self._stamp != (stamp := self._library.browse.stamp()):
            self._stamp = stamp
            self._connection.send(Changed())
