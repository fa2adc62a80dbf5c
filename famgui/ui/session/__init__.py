"""What every page shares: the library, and one small object for each job around it."""

import hashlib
import os
from collections.abc import Sequence
from typing import Protocol

from platformdirs import user_config_path
from PySide6.QtCore import QObject, QPoint, QSettings
from PySide6.QtWidgets import QMenu

from famgui.domain.reports import Change
from famgui.library.library import Library
from famgui.ui.selection import CurrentSelection, Selection
from famgui.ui.session.editor import Editor
from famgui.ui.session.pixmaps import Pixmaps
from famgui.ui.session.reader import Reader
from famgui.ui.session.router import Router
from famgui.ui.session.state import LibraryState
from famgui.ui.session.tile_size import TileSize
from famgui.ui.session.toasts import Toasts
from famgui.ui.theme.appearance import Theme

# Each holds more than a screen of tiles at 4K, and together they leave most of the window's 500 MB free.
THUMBNAIL_MEGABYTES = 80
PORTRAIT_MEGABYTES = 40


class Commands(Protocol):
    """The menus' commands, as pages see them. Without a selection they act on the current one."""

    def do(self, key: str, selection: Selection | None = None) -> None: ...
    def drop_on_person(self, selection: Selection, person: int) -> None: ...
    def show_menu(self, position: QPoint, selection: Selection | None = None) -> None: ...
    def context_menu(self, selection: Selection) -> QMenu: ...
    def role_menu(self, people_ids: Sequence[int]) -> QMenu: ...
    def add_to(self, menu: QMenu, key: str) -> None: ...
    def lend_role_keys(self, lent: bool) -> None:
        """To a page that takes roles in its own form. Qt ignores a key that two actions have."""


class Session(QObject):
    commands: Commands  # set by the window

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library
        settings_file = user_config_path("famgui", appauthor=False) / "window.ini"
        self.settings = QSettings(str(settings_file), QSettings.Format.IniFormat)
        self._own_settings = "library-" + hashlib.sha256(os.fsencode(library.folder)).hexdigest()[:16]
        self.theme, self.tile_size = Theme(self, self.settings), TileSize(self, self.settings)
        self.router, self.selection, self.toasts = Router(self), CurrentSelection(self), Toasts(self)
        self.reader = Reader(self, self.toasts)
        self.state = LibraryState(self, library, self.reader)
        self.editor = Editor(self, library.history, self.state, self.toasts)
        self.thumbnails = Pixmaps(self, library.images.thumbnail, THUMBNAIL_MEGABYTES)
        self.portraits = Pixmaps(self, library.images.portrait, PORTRAIT_MEGABYTES)
        for cache in (self.thumbnails, self.portraits):
            self.state.watch(cache, Change.PICTURES, cache.clear)
            self.state.watch(cache, Change.PHOTOS | Change.FACES | Change.FOLDERS, cache.retry_missing)

    def remembered(self, name: str) -> object:
        """A setting of this library alone, or None."""
        return self.settings.value(f"{self._own_settings}/{name}")

    def remember(self, name: str, value: object) -> None:
        self.settings.setValue(f"{self._own_settings}/{name}", value)

    @property
    def idle(self) -> bool:
        return all(part.idle for part in (self.reader, self.editor, self.thumbnails, self.portraits))

    def close(self) -> list[BaseException]:
        """Stores every correction still queued, and returns why any could not be."""
        failures = self.editor.close()
        for part in (self.reader, self.thumbnails, self.portraits):
            part.close()
        self.settings.sync()
        return failures
