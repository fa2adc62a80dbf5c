"""A dialog for work that tells of its stages, and that leaves nothing behind when it is cancelled."""

from collections.abc import Callable
from functools import partial
from threading import Event
from typing import TypeVar

from PySide6.QtWidgets import QProgressBar, QWidget

from famgui.domain.relatives import Cancelled, Stage, Watcher
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.progress import ProgressDialog

T = TypeVar("T")


class StagesDialog(ProgressDialog):
    def __init__(self, session: Session, parent: QWidget, title: str, verb: str, width: int) -> None:
        super().__init__(session, parent, title, verb, width)
        self._title, self._stage = title, Stage("")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(_("Progress"))
        self._parts: list[QWidget] = [self.accept_button]
        self.add_parts(self.bar)

    def add_parts(self, *parts: QWidget) -> None:
        for part in parts:
            self.body.addWidget(part)
        self._parts += parts

    def display(self, *parts: QWidget) -> None:
        for part in self._parts:
            part.setVisible(part in parts)
        self.fit()

    def watched(self, work: Callable[[Watcher], T]) -> Callable[[], T | None]:
        """Shows the bar, and returns the work for another thread. Its result is None if it was cancelled."""
        self._stage = Stage(_("Getting ready…"))
        stop = self.begin()
        self.display(self.bar)

        def run() -> T | None:
            try:
                return work(partial(self._note, stop))
            except Cancelled:
                return None

        return run

    def _note(self, stop: Event, stage: Stage) -> None:
        self._stage = stage
        if stop.is_set():
            raise Cancelled

    def show_progress(self) -> None:
        text, done, total = self._stage
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        so_far = _("{stage} {done:,} of {total:,}").format(stage=text, done=done, total=total)
        self.say(self._title, so_far if total else text)
