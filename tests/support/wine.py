"""A pytest plugin for packaging/wine.py: it marks what Wine cannot do, and reaches ExifTool outside Wine."""

import os
import re
import tomllib
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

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


@pytest.fixture(autouse=True)
def _what_wine_lacks(monkeypatch):
    def give_up(reason, *arguments, **_options):
        if not str(arguments[1]).endswith("current"):  # pytest's own link to its newest temporary folder
            pytest.xfail(reason)

    for reason, exception in EXCEPTIONS.items():
        if "calls" in exception:
            monkeypatch.setattr(exception["calls"], partial(give_up, reason))


def pytest_collection_modifyitems(items):
    for reason, exception in EXCEPTIONS.items():
        mark = pytest.mark.xfail(reason=reason, run=exception.get("run", True))
        for item in items:
            if any(fnmatchcase(item.nodeid, f"{pattern}*") for pattern in exception.get("tests", ())):
                item.add_marker(mark)
