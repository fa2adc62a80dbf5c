"""The menu bar and the shortcuts that go with it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from famgui.i18n import _
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.shell import backups, help
from famgui.ui.shell.entries import SECTIONS
from famgui.ui.theme.appearance import Appearance
from famgui.ui.widgets.buttons import action
from famgui.ui.widgets.text import literal

if TYPE_CHECKING:
    from famgui.ui.shell.window import MainWindow

Keys = QKeySequence.StandardKey
LONGEST_STEP = 60  # characters of a step's name in the Edit menu


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        session = window.session
        self.undo = action(self, "", session.undo, Keys.Undo, "undo")
        self.redo = action(self, "", session.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo")
        self._add(_("&File"), *self._file())
        self._add(
            _("&Edit"),
            self.undo,
            self.redo,
            None,
            action(self, _("Select &All"), self._select_all, Keys.SelectAll, "select-all"),
            action(self, _("&Find"), window.find_photos, Keys.Find, "magnify"),
        )
        self._view()
        for menu in session.actions.menus():
            window.menuBar().addMenu(menu)
        about = action(
            self, _("&About famgui"), partial(help.about, session, window), None, "information-outline"
        )
        about.setMenuRole(QAction.MenuRole.AboutRole)
        tips = action(
            self, _("How to &Search"), partial(help.search_tips, session, window), "F1", "help-circle-outline"
        )
        self._add(_("&Help"), tips, about)
        session.changed.connect(self._name_steps)
        self._name_steps()

    def _add(self, title: str, *entries: QAction | None) -> QMenu:
        menu = self._window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            else:
                menu.addAction(entry)
                self._window.addAction(entry)  # for full screen, where the bar is hidden
        return menu

    def _file(self) -> list[QAction | None]:
        window, session = self._window, self._session
        leave = action(self, _("&Quit"), window.close, "Ctrl+Q", "exit-to-app")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        return [
            action(self, _("&Add Photo Folder…"), window.choose_folder, Keys.Open, "folder-plus-outline"),
            action(self, _("&Look for New Photos"), window.scanning.scan, "F5; Ctrl+R", "refresh"),
            action(self, _("&Skipped Files…"), window.status.list_problems, None, "file-alert-outline"),
            action(
                self, _("Face &Models Folder…"), window.models_banner.choose_folder, None, "face-recognition"
            ),
            None,
            session.actions.export,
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
                action(self, title, partial(session.open_section, section), f"Ctrl+{number}", icon_name)
                for number, (section, (title, icon_name)) in enumerate(SECTIONS.items(), 1)
            ),
            None,
            action(self, _("&Back"), session.back, "Alt+Left; Ctrl+[; Back", "arrow-left"),
            action(
                self,
                _("F&orward"),
                self._window.navigator.forward,
                "Alt+Right; Ctrl+]; Forward",
                "arrow-right",
            ),
            None,
            action(
                self, _("&Larger Thumbnails"), partial(size.step, 1), "Ctrl++; Ctrl+=", "magnify-plus-outline"
            ),
            action(self, _("&Smaller Thumbnails"), partial(size.step, -1), "Ctrl+-", "magnify-minus-outline"),
            action(self, _("&Full Screen"), self._window.toggle_full_screen, "F11", "fullscreen"),
            None,
        )
        themes, group = menu.addMenu(_("&Appearance")), QActionGroup(self)
        for appearance in Appearance:
            choice = action(group, appearance.label, partial(session.set_appearance, appearance))
            choice.setCheckable(True)
            choice.setChecked(appearance is session.appearance)
            themes.addAction(choice)

    def _name_steps(self) -> None:
        wordings = (_("&Undo"), _("&Undo: {step}")), (_("&Redo"), _("&Redo: {step}"))
        for entry, step, (bare, named) in zip(
            (self.undo, self.redo), self._session.history_labels, wordings, strict=True
        ):
            short = step if step is None or len(step) <= LONGEST_STEP else step[:LONGEST_STEP] + "…"
            entry.setText(named.format(step=literal(short)) if short else bare)
            entry.setEnabled(step is not None)

    def _select_all(self) -> None:
        focus = QApplication.focusWidget()
        if isinstance(focus, QLineEdit):
            focus.selectAll()
        elif isinstance(focus, TileGrid):
            focus.select_all()
        elif grid := self._window.grid:
            grid.select_all()
