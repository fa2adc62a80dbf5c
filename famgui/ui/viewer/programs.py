"""Asks which program should open a file, on systems that do not offer that question themselves."""

import configparser
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLocale, QMimeDatabase, QProcess, QStandardPaths
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFileDialog, QListWidget, QListWidgetItem, QWidget

from famgui.domain.errors import FamguiError
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog

_FILE_CODES = ("%f", "%F", "%u", "%U")  # where a desktop entry's command takes the file


class Program(NamedTuple):
    name: str
    command: list[str]
    icon: str = ""

    def opening(self, path: Path) -> list[str]:
        words = self.command if set(self.command) & set(_FILE_CODES) else [*self.command, "%f"]
        named = (str(path) if word in _FILE_CODES else word for word in words)
        return [word for word in named if not re.fullmatch("%[a-zA-Z]", word)]


def _program_at(path: Path) -> Program:
    return Program(path.stem, ["open", "-a", str(path)] if path.suffix == ".app" else [str(path)])


def programs_for(path: Path) -> list[Program]:
    folders = [
        Path(each)
        for each in QStandardPaths.standardLocations(QStandardPaths.StandardLocation.ApplicationsLocation)
    ]
    if sys.platform == "darwin":
        return sorted(_program_at(app) for folder in folders for app in folder.glob("*.app"))
    # The user's own entries come first, and hide the system's of the same name.
    entries = {file.name: file for folder in reversed(folders) for file in folder.rglob("*.desktop")}
    kind = QMimeDatabase().mimeTypeForFile(str(path))
    kinds = {kind.name(), *kind.aliases()}
    return sorted(program for file in entries.values() for program in _desktop_entry(file, kinds))


def _desktop_entry(file: Path, kinds: set[str]) -> Iterator[Program]:
    """The program, if it opens one of those kinds of file."""
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error, ValueError, KeyError):
        parser.read(file, "utf-8")
        entry = parser["Desktop Entry"]
        is_usable = not (entry.getboolean("Hidden") or entry.getboolean("Terminal"))
        if is_usable and kinds & set(entry["MimeType"].split(";")):
            name = entry.get(f"Name[{QLocale().name().partition('_')[0]}]", entry["Name"])
            yield Program(name, shlex.split(entry["Exec"]), entry.get("Icon", ""))


class ProgramDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, path: Path) -> None:
        super().__init__(session, parent, _("Open With"), _("Open"))
        self.say(_("Open With"), _("The program gets the original, {name}.").format(name=path.name))
        self._path = path
        self._programs: list[Program] = []
        self.list = QListWidget()
        self.list.setAccessibleName(_("Programs"))
        self.list.itemDoubleClicked.connect(self.submit)
        self.body.addWidget(self.list)
        self.add_aside(_("Another Program…"), self._browse)
        self.accept_button.setEnabled(False)
        session.reader.read(self, partial(programs_for, path), self._offer, slow=True)

    def _offer(self, programs: list[Program]) -> None:
        self._programs = programs
        for program in programs:
            self.list.addItem(QListWidgetItem(QIcon.fromTheme(program.icon), program.name))
        self.list.setCurrentRow(0)
        self.list.setFocus()
        self.accept_button.setEnabled(bool(programs))
        if not programs:
            self.say(
                _("Open With"),
                _("No installed program says that it opens {name}.").format(name=self._path.name),
            )

    def submit(self) -> None:
        self._start(self._programs[self.list.currentRow()])

    def _browse(self) -> None:
        if chosen := QFileDialog.getOpenFileName(self, _("Choose a Program"))[0]:
            self._start(_program_at(Path(chosen)))

    def _start(self, program: Program) -> None:
        command, *arguments = program.opening(self._path)
        started, _process = QProcess.startDetached(command, arguments)
        if started:
            self.accept()
        else:
            self.refuse(FamguiError(_("{name} could not be started.").format(name=program.name)))
