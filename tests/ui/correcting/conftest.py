import os

import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices

from tests.ui.correcting.driving import User


@pytest.fixture
def user(window, wait_idle):
    return User(window, wait_idle)


class _Desktop(QObject):
    def __init__(self):
        super().__init__()
        self.paths = []

    @Slot(QUrl)
    def take(self, url):
        self.paths.append(os.path.normpath(url.toLocalFile()))


@pytest.fixture
def opened():
    """The paths that the desktop was asked to open."""
    desktop = _Desktop()
    QDesktopServices.setUrlHandler("file", desktop, "take")
    yield desktop.paths
    QDesktopServices.unsetUrlHandler("file")
