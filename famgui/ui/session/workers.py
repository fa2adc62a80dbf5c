"""Runs work on other threads and hands each result back on the window's."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal


class Workers(QObject):
    _finished = Signal(object)

    def __init__(self, parent: QObject, threads: int) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(threads, "famgui")
        # Callbacks hold widgets, so they stay here, where only the window's thread lets go of them.
        self._waiting: dict[Future[Any], Callable[[Future[Any]], None]] = {}
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def __len__(self) -> int:
        return len(self._waiting)

    def submit(self, work: Callable[[], Any], done: Callable[[Future[Any]], None]) -> Future[Any]:
        if self._closed:
            return Future()
        future = self._pool.submit(work)
        self._waiting[future] = done
        future.add_done_callback(self._finished.emit)
        return future

    def _deliver(self, future: Future[Any]) -> None:
        done = self._waiting.pop(future, None)
        if done and not future.cancelled():
            done(future)

    def close(self, drain: bool = False) -> list[BaseException]:
        """Waits for the running work, and with `drain` for the queued too. Returns unreported failures."""
        self._closed = True
        self._pool.shutdown(cancel_futures=not drain)
        waiting, self._waiting = self._waiting, {}
        return [error for future in waiting if not future.cancelled() and (error := future.exception())]
