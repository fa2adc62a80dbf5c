"""PySide6 6.12.0 loses a reference to None or True with each call, until Python aborts in some late test."""

import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from PySide6.QtCore import QObject, Signal

CALLS = 100


class Sender(QObject):
    sent = Signal()


def test_the_installed_qt_is_one_that_the_project_allows():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    addons, essentials = (Requirement(line) for line in project["dependencies"] if "PySide6" in line)
    for needed in (addons, essentials):
        assert version(needed.name) in needed.specifier
        assert "6.12.0" not in needed.specifier


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="None and True no longer count their references")
def test_qt_does_not_use_up_the_references_to_none_and_true():
    sender = Sender()
    sender.sent.connect(lambda: None)
    before = sys.getrefcount(None), sys.getrefcount(True)

    for _call in range(CALLS):
        sender.setObjectName("")
        sender.sent.emit()

    assert sys.getrefcount(None) > before[0] - CALLS / 2
    assert sys.getrefcount(True) > before[1] - CALLS / 2
