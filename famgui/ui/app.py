"""Starts the window and ends it cleanly."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QMessageBox

from famgui.domain.errors import FamguiError
from famgui.i18n import _
from famgui.library.library import Library
from famgui.ui.session import Session
from famgui.ui.shell.collector import Collector
from famgui.ui.shell.instance import Instance
from famgui.ui.shell.languages import restart_if_wanted, translate_qt
from famgui.ui.shell.window import MainWindow
from famgui.ui.system import what_to_install
from famgui.ui.theme.appearance import Appearance, apply_theme
from famgui.ui.theme.icons import app_icon

# Whenever Qt calls into Python while a worker is busy, the window waits this long. The default is 5 ms.
SWITCH_SECONDS = 0.0005
SCAN_AFTER_MS = 150  # once the window is on screen
IMPORT_AFTER_MS = 1000  # once the first page is


def application() -> QApplication:
    sys.setswitchinterval(SWITCH_SECONDS)
    app = cast(QApplication | None, QApplication.instance()) or _new_application()
    translate_qt(app)
    app.setApplicationName("famgui")
    app.setDesktopFileName("famgui")
    app.setWindowIcon(app_icon())
    return app


def _new_application() -> QApplication:
    """Where Qt cannot reach a display it aborts, and blames a plugin. This ends with the cause instead."""
    said = []

    def hear(kind: QtMsgType, _context: object, text: str) -> None:
        said.append(text)
        if kind is QtMsgType.QtFatalMsg:
            print(_("The window cannot open. {reason}").format(reason=_why_no_window(said)), file=sys.stderr)
            os._exit(1)

    earlier = qInstallMessageHandler(hear)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(earlier)
    for text in said:
        print(text, file=sys.stderr)
    return app


def _why_no_window(said: list[str]) -> str:
    """`said` are Qt's messages, of which the first names the cause."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        return _(
            "There is no display. Start famgui from a desktop or through “ssh -X”, or install Xvfb and "
            "use “xvfb-run”. Commands such as “famgui index FOLDER” need no display."
        )
    return what_to_install(_("Qt says: {message}").format(message=said[0]))


def run(library_folder: Path | None, folders: list[Path], models: Path | str | None) -> int:
    app = application()
    try:
        with Library(library_folder) as library:
            instance = Instance(library.folder)
            if instance.claim(folders):
                try:
                    _show(app, library, instance, folders, models)
                finally:
                    instance.release()
    except FamguiError as error:
        _complain(str(error))
        return 1
    restart_if_wanted()
    return 0


def _show(
    app: QApplication,
    library: Library,
    instance: Instance,
    folders: Sequence[Path],
    models: Path | str | None,
) -> None:
    session = Session(library)
    window = MainWindow(session, models)
    window.errors.catch_all()
    window.show()
    instance.started_again.connect(window.come_forward)
    instance.listen()
    if folders:
        window.add_folders(folders)
    if window.sidebar.contents.folders:
        QTimer.singleShot(SCAN_AFTER_MS, window.scanning.scan)
    QTimer.singleShot(IMPORT_AFTER_MS, window.navigator.import_pages)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda _number, _frame: app.closeAllWindows())
    Collector(window)
    try:
        app.exec()
    finally:
        sys.excepthook = sys.__excepthook__
        unsaved = session.close()
        window.scanning.stop()
    if unsaved:
        raise FamguiError(_("Your last change could not be saved. {reason}").format(reason=unsaved[0]))


def _complain(message: str) -> None:
    print(message, file=sys.stderr)
    apply_theme(Appearance.SYSTEM)
    box = QMessageBox(QMessageBox.Icon.NoIcon, "famgui", message, textFormat=Qt.TextFormat.PlainText)
    box.setIconPixmap(app_icon().pixmap(64, 64))
    box.exec()
