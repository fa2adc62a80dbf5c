"""A pytest plugin for packaging/wine.py: it marks what Wine cannot do, and reaches ExifTool outside Wine."""

import os
import re
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

import _pytest.pathlib
import pytest
from filelock import FileLock

from tests.support import exiftool

EXCEPTIONS = tomllib.loads((Path(__file__).parents[2] / "packaging/wine_exceptions.toml").read_text("utf-8"))


def pytest_configure():
    pipes = Path(os.environ["EXIFTOOL_PIPES"])

    def ask(arguments):
        spelled = [
            re.sub(r"[CZ]:\\.*", lambda path: path[0].replace("\\", "/"), str(each)) for each in arguments
        ]
        with (
            FileLock(pipes / "lock"),
            (pipes / "questions").open("wb") as questions,
            (pipes / "answers").open("rb") as answers,
        ):
            return exiftool.exchange(questions, answers, spelled)

    exiftool.ask = ask
    _pytest.pathlib._force_symlink = lambda *_given: (
        None
    )  # its links to temporary folders would end each test


@pytest.fixture(autouse=True)
def _what_wine_lacks(monkeypatch):
    for reason, exception in EXCEPTIONS.items():
        if "calls" in exception:
            monkeypatch.setattr(exception["calls"], lambda *_given, why=reason, **_options: pytest.xfail(why))


def pytest_collection_modifyitems(items):
    for reason, exception in EXCEPTIONS.items():
        mark = pytest.mark.xfail(reason=reason, run=exception.get("run", True))
        for item in items:
            if any(fnmatchcase(item.nodeid, f"{pattern}*") for pattern in exception.get("tests", ())):
                item.add_marker(mark)
