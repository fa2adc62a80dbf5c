"""Reads the library on worker threads."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject
from shiboken6 import isValid

from famgui.domain.errors import FamguiError
from famgui.ui.session.toasts import Toasts
from famgui.ui.session.workers import Workers

T = TypeVar("T")
Failure = Callable[[FamguiError], object]


def deliver(then: Callable[[T], object], failed: Failure, future: Future[T]) -> None:
    try:
        result = future.result()
    except FamguiError as error:
        failed(error)
    else:
        then(result)


class Reader(QObject):
    def __init__(self, parent: QObject, toasts: Toasts) -> None:
        super().__init__(parent)
        self._toasts = toasts
        self._quick, self._slow = Workers(self, 2), Workers(self, 3)
        self._running: dict[tuple[QObject, str], Future[Any]] = {}
        self._next: dict[tuple[QObject, str], Callable[[], None]] = {}

    @property
    def idle(self) -> bool:
        return not len(self._quick) + len(self._slow)

    def read(
        self,
        owner: QObject,
        work: Callable[[], T],
        then: Callable[[T], object],
        key: str = "",
        failed: Failure | None = None,
        slow: bool = False,
    ) -> None:
        """Runs `work` on a worker and `then` here, unless the owner has asked again under that key."""
        slot = owner, key

        def done(future: Future[T]) -> None:
            if self._running.get(slot) is future:
                del self._running[slot]
                waiting = self._next.pop(slot, None)
                try:
                    if isValid(owner):
                        deliver(then, failed or self._toasts.error, future)
                finally:
                    if waiting and slot not in self._running:
                        waiting()

        self.cancel(owner, key)
        self._running[slot] = (self._slow if slow else self._quick).submit(work, done)

    def read_in_turn(
        self,
        owner: QObject,
        work: Callable[[], T],
        then: Callable[[T], object],
        key: str = "",
        slow: bool = True,
    ) -> None:
        """Lets a running read finish and be shown, and then runs only the newest that came meanwhile.

        A scan can change the library faster than a slow read ends, and `read` would then show nothing.
        """
        start = partial(self.read, owner, work, then, key, slow=slow)
        if (owner, key) in self._running:
            self._next[owner, key] = start
        else:
            start()

    def cancel(self, owner: QObject, key: str = "") -> None:
        self._next.pop((owner, key), None)
        if older := self._running.pop((owner, key), None):
            older.cancel()

    def close(self) -> None:
        self._quick.close()
        self._slow.close()
