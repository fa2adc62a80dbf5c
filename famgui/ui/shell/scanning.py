"""The window's side of the background process, which reads photos and works out who is who."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from famgui.domain.reports import Changed, Failed, Finished, Followed, Paused, Phase, Progress, Report
from famgui.library.engine.background import Background
from famgui.ui.session import Session

LOOK_EVERY_MS = 2000  # for what commands in a terminal have changed
BATCH_MS = 600  # reading the views again at every photo would take a core from the scan


class Scanning(QObject):
    asked = Signal()  # for a scan, which tries any failed download again
    reported = Signal(object)
    _received = Signal(object)  # on the reader's thread

    def __init__(self, session: Session, models: Path | str | None) -> None:
        super().__init__(session)
        self._session, self._models = session, models
        self._background: Background | None = None
        self._is_working = False
        self._timer = QTimer(self, interval=LOOK_EVERY_MS)
        self._timer.timeout.connect(session.state.refresh)
        self._batch = QTimer(self, singleShot=True, interval=BATCH_MS)
        self._batch.timeout.connect(session.state.refresh)
        self._received.connect(self.take, Qt.ConnectionType.QueuedConnection)
        session.editor.edited.connect(self._infer)

    @property
    def is_started(self) -> bool:
        return self._background is not None

    def scan(self) -> None:
        self.asked.emit()
        self._timer.start()
        if self._background:
            self._background.scan()
        else:
            self._background = Background(self._session.library.folder, self._received.emit, self._models)

    def add_folders(self, paths: Sequence[Path]) -> None:
        def added(_nothing: object) -> None:
            self._session.state.set_scanning(True)
            self.scan()

        self._session.editor.write(partial(self._session.library.upkeep.add_folders, paths), added)

    def choose_models(self, folder: Path, then: Callable[[], object]) -> None:
        def chosen(_nothing: object) -> None:
            if self._models:  # the choice of the command line would overrule this one
                self.stop()
                self._models = None
            then()
            self.scan()

        self._session.editor.write(partial(self._session.library.upkeep.choose_models, folder), chosen)

    def pause(self) -> None:
        if self._background:
            self._background.pause()

    def resume(self) -> None:
        if self._background:
            self._background.resume()

    def stop(self) -> None:
        self._timer.stop()
        if self._background:
            self._background.stop()
            self._background = None

    def take(self, report: Report) -> None:
        if isinstance(report, Changed) and self._is_working:
            if not self._batch.isActive():
                self._batch.start()
        elif isinstance(report, Changed | Finished | Followed):
            self._session.state.refresh()
        if isinstance(report, Progress | Finished | Paused | Failed):
            self._is_working = isinstance(report, Progress)
            # The slow analysers come after the faces, when no page is waiting for photos any more.
            self._session.state.set_scanning(
                isinstance(report, Progress)
                and report.phase not in (Phase.ANALYSING, Phase.PETS, Phase.SHEETS, Phase.SEARCHING)
            )
        self.reported.emit(report)

    def _infer(self) -> None:
        if self._background:
            self._background.infer()
