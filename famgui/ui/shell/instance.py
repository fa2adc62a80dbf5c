"""One window a library. A second start leaves its folders in the library's folder for the first to take."""

import json
import os
import time
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

from famgui.atomic import replacing
from famgui.domain.errors import FamguiError
from famgui.i18n import _

PATIENCE_SECONDS = 10  # the first window may be starting or closing
POLL_SECONDS = 0.05


class Instance(QObject):
    started_again = Signal(object)  # with the folders of a later start

    def __init__(self, library_folder: Path) -> None:
        super().__init__()
        self._inbox = library_folder / "inbox"
        self._lock = QLockFile(str(library_folder / "window.lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._collect)

    def claim(self, folders: Sequence[Path]) -> bool:
        """True if this is the only window. Otherwise the other has taken the folders and come forward."""
        if self._is_first():
            return True
        request = self._inbox / f"{os.getpid()}.json"
        with replacing(request) as draft:
            draft.write_text(json.dumps([str(folder.absolute()) for folder in folders]), encoding="ascii")
        deadline = time.monotonic() + PATIENCE_SECONDS
        try:
            while request.exists():
                if self._is_first():
                    return True
                if time.monotonic() > deadline:
                    raise FamguiError(_("famgui is already open on this library, but does not answer."))
                time.sleep(POLL_SECONDS)
        finally:
            request.unlink(missing_ok=True)
        return False

    def listen(self) -> None:
        if self._lock.isLocked():
            self._watcher.addPath(str(self._inbox))
            self._collect()

    def release(self) -> None:
        self._watcher.blockSignals(True)
        self._lock.unlock()

    def _is_first(self) -> bool:
        if self._lock.tryLock(0):
            self._inbox.mkdir(exist_ok=True)
        # On a full or read-only disk there is no lock to be had, and the photos can still be browsed.
        return self._lock.error() != QLockFile.LockError.LockFailedError

    def _collect(self) -> None:
        for request in self._inbox.glob("*.json"):
            folders = json.loads(request.read_text(encoding="ascii"))
            request.unlink()
            self.started_again.emit([Path(folder) for folder in folders])
