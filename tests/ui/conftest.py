"""A real window on a real library of simulated faces."""

import gc
import shutil
import time

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from famgui.library.library import Library
from famgui.ui.grids import sheet
from famgui.ui.session import Session
from famgui.ui.shell import sidebar
from famgui.ui.shell.window import MainWindow
from tests.support.libraries import make_library

PATIENCE_SECONDS = 30


@pytest.fixture(autouse=True)
def _quick_eyes(monkeypatch):
    monkeypatch.setattr(sheet, "GLANCE_SECONDS", 0)


@pytest.fixture(scope="session")
def _first_library(tmp_path_factory):
    with make_library(tmp_path_factory.mktemp("simulated")) as library:
        return library.folder, library.truth


@pytest.fixture
def library(_first_library, tmp_path):
    """A test's own copy. The photo files are shared: use `make_library` to change those."""
    folder, truth = _first_library
    shutil.copytree(folder, tmp_path / "library")
    with Library(tmp_path / "library") as library:
        library.truth = truth
        yield library


@pytest.fixture
def session(qapp, library):
    """No background process runs, unless the test starts a scan."""
    session = Session(library)
    yield session
    assert session.close() == []
    session.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)  # here, rather than on some later worker thread


@pytest.fixture
def wait_idle(session):
    """Waits until every read and write is done and its result is on screen."""

    def wait():
        deadline, quiet = time.monotonic() + PATIENCE_SECONDS, 0
        while quiet < 3:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            quiet = quiet + 1 if session.idle else 0
            assert time.monotonic() < deadline, "the window never came to rest"
            time.sleep(0.001)

    return wait


@pytest.fixture
def window(qtbot, session, wait_idle, monkeypatch):
    monkeypatch.setattr(sidebar, "READ_AFTER_MS", 0)
    window = MainWindow(session)
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    wait_idle()
    yield window
    window.scanning.stop()
    window.close()
    window.deleteLater()
