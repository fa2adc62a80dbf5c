"""The menu bar and the shortcuts that go with it."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from famgui.i18n import _
from famgui.ui.editing import albums
from famgui.ui.export.command import BOOK, EXPORT, SHARE
from famgui.ui.export.sidecars import SIDECARS
from famgui.ui.importing.command import IMPORT
from famgui.ui.relatives.command import RECEIVE
from famgui.ui.routes import Section
from famgui.ui.session import Session
from famgui.ui.shell import backups, help
from famgui.ui.shell.actions import Actions
from famgui.ui.shell.languages import add_language_menu
from famgui.ui.theme.appearance import Appearance
from famgui.ui.tree.command import IMPORT_TREE
from famgui.ui.widgets.buttons import action
from famgui.ui.widgets.text import literal

Keys = QKeySequence.StandardKey
LONGEST_STEP = 60  # characters of a step's name in the Edit menu


class Menus(QObject):
    folder_wanted, scan_wanted, problems_wanted, models_wanted = Signal(), Signal(), Signal(), Signal()
    move_in_wanted = Signal()
    pets_wanted = Signal()
    content_wanted, find_wanted, select_all_wanted = Signal(), Signal(), Signal()

    def __init__(self, session: Session, window: QMainWindow, commands: Actions) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.undo = action(self, "", session.editor.undo, Keys.Undo, "undo")
        self.redo = action(self, "", session.editor.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo")
        commands.follow(self._add(_("&File"), *self._file()))
        self._add(
            _("&Edit"),
            self.undo,
            self.redo,
            None,
            action(self, _("Select &All"), self.select_all_wanted.emit, Keys.SelectAll, "select-all"),
            action(self, _("&Find"), self.find_wanted.emit, Keys.Find, "magnify"),
        )
        self._view()
        for menu in commands.menus():
            window.menuBar().addMenu(menu)
        about = action(
            self, _("&About famgui"), partial(help.about, session, window), None, "information-outline"
        )
        about.setMenuRole(QAction.MenuRole.AboutRole)
        tips = action(
            self, _("How to &Search"), partial(help.search_tips, session, window), "F1", "help-circle-outline"
        )
        self._add(_("&Help"), tips, about)
        session.state.history_changed.connect(self._name_steps)
        self._name_steps()

    def _add(self, title: str, *entries: QAction | str | None) -> QMenu:
        menu = self._window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, str):  # a command's key
                self._session.commands.add_to(menu, entry)
            else:
                menu.addAction(entry)
                self._window.addAction(entry)  # for full screen, where the bar is hidden
        return menu

    def _file(self) -> list[QAction | str | None]:
        window, session = self._window, self._session
        leave = action(self, _("&Quit"), window.close, "Ctrl+Q", "exit-to-app")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        return [
            action(self, _("&Add Photo Folder…"), self.folder_wanted.emit, Keys.Open, "folder-plus-outline"),
            action(self, _("Mo&ve In from Another Program…"), self.move_in_wanted.emit, None, "import"),
            IMPORT.key,
            RECEIVE.key,
            action(self, _("&Look for New Photos"), self.scan_wanted.emit, "F5; Ctrl+R", "refresh"),
            action(self, _("&Skipped Files…"), self.problems_wanted.emit, None, "file-alert-outline"),
            action(self, _("Face &Models Folder…"), self.models_wanted.emit, None, "face-recognition"),
            action(self, _("Search by &Content…"), self.content_wanted.emit, None, "image-search-outline"),
            action(self, _("Pe&ts…"), self.pets_wanted.emit, None, "paw"),
            None,
            albums.NEW.key,
            IMPORT_TREE.key,
            EXPORT.key,
            BOOK.key,
            SHARE.key,
            SIDECARS.key,
            None,
            action(
                self, _("&Back Up…"), partial(backups.back_up, session, window), None, "content-save-outline"
            ),
            action(
                self,
                _("&Restore a Backup…"),
                lambda: backups.RestoreDialog(session, window).open(),
                None,
                "backup-restore",
            ),
            None,
            leave,
        ]

    def _view(self) -> None:
        session, size = self._session, self._session.tile_size
        menu = self._add(
            _("&View"),
            *(
                action(
                    self,
                    section.title,
                    partial(session.router.go, section),
                    f"Ctrl+{number}" if number < 10 else None,
                    section.icon_name,
                )
                for number, section in enumerate(Section, 1)
            ),
            None,
            action(self, _("&Back"), session.router.back, "Alt+Left; Ctrl+[; Back", "arrow-left"),
            action(
                self,
                _("F&orward"),
                session.router.forward,
                "Alt+Right; Ctrl+]; Forward",
                "arrow-right",
            ),
            None,
            action(
                self, _("&Larger Thumbnails"), partial(size.step, 1), "Ctrl++; Ctrl+=", "magnify-plus-outline"
            ),
            action(self, _("&Smaller Thumbnails"), partial(size.step, -1), "Ctrl+-", "magnify-minus-outline"),
            action(self, _("&Full Screen"), self._toggle_full_screen, "F11", "fullscreen"),
            None,
        )
        add_language_menu(menu, self._session, self._window)
        themes, group = menu.addMenu(_("&Appearance")), QActionGroup(self)
        for appearance in Appearance:
            choice = action(group, appearance.label, partial(session.theme.choose, appearance))
            choice.setCheckable(True)
            choice.setChecked(appearance is session.theme.appearance)
            themes.addAction(choice)

    def _name_steps(self) -> None:
        wordings = (_("&Undo"), _("&Undo: {step}")), (_("&Redo"), _("&Redo: {step}"))
        for entry, step, (bare, named) in zip(
            (self.undo, self.redo), self._session.state.history_labels, wordings, strict=True
        ):
            short = step if step is None or len(step) <= LONGEST_STEP else step[:LONGEST_STEP] + "…"
            entry.setText(named.format(step=literal(short)) if short else bare)
            entry.setEnabled(step is not None)

    def _toggle_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)
