"""A dialog that watches long work on another thread, and can stop it."""

from threading import Event

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog

PROGRESS_MS = 100


class ProgressDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, title: str, verb: str, width: int) -> None:
        super().__init__(session, parent, title, verb, width)
        self.stop: Event | None = None  # while the work runs; the work ends once it is set
        self._watch = QTimer(self, interval=PROGRESS_MS)
        self._watch.timeout.connect(self.show_progress)

    def show_progress(self) -> None:
        raise NotImplementedError

    def begin(self) -> Event:
        self.stop = Event()
        self.error.hide()
        self.show_progress()
        self._watch.start()
        return self.stop

    def end(self) -> None:
        self.stop = None
        self._watch.stop()

    def reject(self) -> None:
        """The first Cancel stops the work, and waits for it to tidy up."""
        if self.stop and not self.stop.is_set():
            self.stop.set()
            self._watch.stop()
            self.say(_("Stopping…"), self.note.text())
        else:
            super().reject()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.stop and not event.spontaneous():
            self.stop.set()
