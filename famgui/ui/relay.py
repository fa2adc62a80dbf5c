"""Slow reads that take turns."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject

from famgui.domain.errors import FamguiError
from famgui.ui.session import Session

T = TypeVar("T")


class Relay(QObject):
    """The running read is shown when it ends, and then only the newest of those that came meanwhile runs.

    `Session.read` drops the running one instead. A scan can change the library faster than a slow read
    ends, and a view would then show nothing until the scan was over.
    """

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._busy = False
        self._waiting: Callable[[], None] | None = None

    def read(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        if self._busy:
            self._waiting = partial(self.read, work, then)
        else:
            self._busy = True
            self._session.read(self, partial(_attempt, work), partial(self._ended, then), slow=True)

    def _ended(self, then: Callable[[T], object], outcome: Future[T]) -> None:
        waiting, self._waiting, self._busy = self._waiting, None, False
        try:
            then(outcome.result())
        except FamguiError as error:
            self._session.toast(str(error), error=True)
        finally:
            if waiting and not self._busy:
                waiting()


def _attempt(work: Callable[[], T]) -> Future[T]:
    """Carries a failure back too, or one failed read would hold up all later ones."""
    outcome: Future[T] = Future()
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)
    return outcome
