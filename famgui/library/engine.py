"""The background process: scans, infers, watches the folders and makes backups, as the window asks."""

import os
import threading
import time
import traceback
from collections.abc import Generator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from famgui.domain.errors import FamguiError, ModelsUnavailable
from famgui.domain.reports import Changed, Failed, Finished, ModelsMissing, Notice, Paused, Report
from famgui.i18n import _
from famgui.library.engine_requests import Request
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
    def __init__(
        self, connection: Connection, library: Library, models: Path | str | None, scan: bool
    ) -> None:
        self._connection, self._library, self._models = connection, library, models
        self._scan: Generator[Report, None, None] | None = None
        self._scan_due = threading.Event()
        self._watcher = FolderWatcher(self._scan_due.set)
        self._watched: list[Path] = []
        self._may_download = self._running = True
        self._paused = self._inference_due = self._faces_done = False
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
            self._drop_scan()
            with suppress(FamguiError):
                self._library.upkeep.keep_current()
            self._watcher.stop()

    def _listen(self) -> None:
        busy = self._scan or (self._scan_due.is_set() and not self._paused)
        patience = 0 if busy else IDLE_SECONDS
        while self._connection.poll(patience):
            patience, self._failure = 0, ""
            match self._connection.recv():
                case Request.SCAN:
                    self._drop_scan()
                    self._may_download, self._paused = True, False
                    self._scan_due.set()
                case Request.INFER:
                    self._inference_due = True
                case Request.PAUSE:
                    self._drop_scan()
                    self._paused = self._inference_due = True
                    self._connection.send(Paused())
                case Request.RESUME:
                    self._paused = False
                    self._scan_due.set()
                case Request.STOP:
                    self._running = False

    def _drop_scan(self) -> None:
        if self._scan:
            self._scan.close()
            self._scan = None

    def _step_safely(self) -> None:
        try:
            if self._running:
                self._step()
        except ModelsUnavailable as error:
            self._drop_scan()
            self._models = None
            self._scan_due.set()
            self._connection.send(ModelsMissing(str(error)))
        except FamguiError as error:
            self._fail(Failed(str(error)))
        except Exception:
            self._fail(Failed(_("Something went wrong in the background."), traceback.format_exc()))

    def _fail(self, report: Failed) -> None:
        self._drop_scan()
        if report.message != self._failure:  # once, until the user tries something
            self._failure = report.message
            self._connection.send(report)

    def _step(self) -> None:
        library = self._library
        if self._inference_due:
            self._inference_due = False
            followed = library.infer()
            self._announce_changes()
            if followed.lines:
                self._connection.send(followed)
            if library.upkeep.is_scan_due():
                self._scan_due.set()
        if self._scan_due.is_set() and self._faces_done:
            self._drop_scan()  # new photos come before the slow analysers, which carry on afterwards
        if not self._scan and self._scan_due.is_set() and not self._paused:
            self._begin_scan()
        if self._scan:
            if (report := next(self._scan, None)) is None:
                self._scan = None
            elif not isinstance(report, Changed):
                # A failed download is told once, and tried again only when the user asks.
                self._may_download &= not isinstance(report, ModelsMissing)
                self._faces_done |= isinstance(report, Finished)
                self._connection.send(report)
        self._announce_changes()
        if time.monotonic() > self._next_backup:
            self._next_backup = time.monotonic() + BACKUP_EVERY
            for message in library.upkeep.keep_current():
                self._connection.send(Notice(message))

    def _begin_scan(self) -> None:
        self._scan_due.clear()
        self._faces_done = False
        if self._watched != (folders := [folder.path for folder in self._library.browse.folders()]):
            self._watcher.watch(folders)
            self._watched = folders
        self._scan = self._library.scan_with(
            ScanOptions(self._models, watched=True, may_download=self._may_download)
        )

    def _announce_changes(self) -> None:
        """Those of a command that shares the library too."""
        if self._stamp != (stamp := self._library.browse.stamp()):
            self._stamp = stamp
            self._connection.send(Changed())
