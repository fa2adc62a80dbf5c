"""Changes the library on one thread, in the order asked, and offers to undo each change."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.history.history import History
from famgui.ui.session.expected import Expected, undone
from famgui.ui.session.reader import Failure, deliver
from famgui.ui.session.state import LibraryState
from famgui.ui.session.toasts import Toast, Toasts
from famgui.ui.session.workers import Workers

T = TypeVar("T")


class Editor(QObject):
    edited = Signal()  # the user changed something, so inference should run again

    def __init__(self, parent: QObject, history: History, state: LibraryState, toasts: Toasts) -> None:
        super().__init__(parent)
        self._history, self._state, self._toasts = history, state, toasts
        self._writer = Workers(self, 1)
        self._if_undone: Expected | None = None  # where the latest write came with what was expected

    @property
    def idle(self) -> bool:
        return not len(self._writer)

    def write(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        failed: Failure | None = None,
        expected: Expected | None = None,
    ) -> None:
        """Runs `work` after every earlier change, even if the window closes first.

        What is `expected` shows until the library has been read again, whether or not the work succeeded.
        """

        def stored(result: T) -> None:
            self.edited.emit()
            if then:
                then(result)

        def ended(future: Future[T]) -> None:
            self._state.refresh(partial(self._state.stop_expecting, expected) if expected else None)
            deliver(stored, failed or self._toasts.error, future)

        self._if_undone = None
        self._writer.submit(work, ended)
        if expected:
            self._state.expect(expected)

    def correct(
        self,
        work: Callable[[], Outcome],
        then: Callable[[Outcome], object] | None = None,
        failed: Failure | None = None,
        toast: bool = True,
        text: str = "",
        expected: Expected | None = None,
    ) -> None:
        """`text` says what happened. Without it the toast has the step's name."""

        def stored(outcome: Outcome) -> None:
            if toast or outcome.doubts:
                self._toasts.posted.emit(
                    Toast(text or outcome.report, outcome.doubts, _("Undo"), self.undo, outcome=outcome)
                )
            if then:
                then(outcome)

        if_undone = undone(expected, self._state.people) if expected else None
        self.write(work, stored, failed, expected)
        self._if_undone = if_undone

    def undo(self) -> None:
        self._step(self._history.undo, _("Undone: {step}"), _("Redo"), self.redo, self._if_undone)

    def redo(self) -> None:
        self._step(self._history.redo, _("Redone: {step}"), _("Undo"), self.undo)

    def close(self) -> list[BaseException]:
        return self._writer.close(drain=True)

    def _step(
        self,
        step: Callable[[], str | None],
        text: str,
        way: str,
        back: Callable[[], None],
        expected: Expected | None = None,
    ) -> None:
        def taken(label: str | None) -> None:
            if label:
                self._toasts.say(text.format(step=label), way, back)

        self.write(step, taken, expected=expected)
