"""Errors that nobody foresaw: a plain message, details to copy, and a log without names."""

import logging
import platform
import sys
import threading
import traceback
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path, PurePath
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget
from shiboken6 import isValid

from famgui.domain.errors import FamguiError
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog

LOG_BYTES = 200_000


def without_names(error: BaseException) -> str:
    """What kind of error arose, and where. Its message may hold a name, and so may a full path."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [
        f"  {'/'.join(PurePath(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}"
        for frame in frames
    ]
    return "\n".join([type(error).__name__, *lines])


class ErrorDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, details: str) -> None:
        super().__init__(session, parent, _("Something went wrong"), _("Carry On"), 560)
        advice = _(
            "Your photos and corrections are safe. If it happens again, please report it with these details."
        )
        self.say(_("Something went wrong"), advice)
        self.cancel_button.hide()
        self.details = QPlainTextEdit(
            f"famgui {version('famgui')}, {platform.platform()}\n{details}", readOnly=True
        )
        self.details.setAccessibleName(_("Details"))
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.body.addWidget(self.details)
        self.add_aside(_("Copy Details"), self._copy)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())


class ErrorReporter(QObject):
    _raised = Signal(object)

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._dialog: ErrorDialog | None = None
        self._seen: set[str] = set()
        # Queued, since the error may have come from another thread or from the middle of painting.
        self._raised.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def catch_all(self) -> None:
        sys.excepthook = self.caught
        threading.excepthook = lambda failure: self._raised.emit(failure.exc_value)

    def caught(self, _kind: type[BaseException], error: BaseException, _trace: TracebackType | None) -> None:
        self._raised.emit(error)

    def show(self, details: str) -> None:
        if self._dialog is None or not isValid(self._dialog):
            self._dialog = ErrorDialog(self._session, self._window, details)
            self._dialog.open()

    def _report(self, error: BaseException) -> None:
        if isinstance(error, FamguiError):
            self._session.toasts.error(error)
        elif (where := without_names(error)) not in self._seen:  # one in painting would otherwise never end
            self._seen.add(where)
            _log(self._session.library.folder / "window.log", where)
            self.show("".join(traceback.format_exception(error)))


def _log(path: Path, text: str) -> None:
    handler = RotatingFileHandler(path, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.emit(logging.makeLogRecord({"msg": text}))
    handler.close()
