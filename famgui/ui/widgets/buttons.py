"""Buttons and actions in the window's style."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.text import literal, tooltip

Handler = Callable[[], object]
MenuEntry = tuple[str, str, Handler]  # its text, the name of its icon, and what it does
_ICON_COLOURS = {"primary": colours.on_accent, "quiet": colours.accent, "danger": colours.danger}


def button(
    text: str, on_click: Handler | None = None, kind: str | None = None, icon_name: str | None = None
) -> QPushButton:
    made = QPushButton(literal(text), autoDefault=False)
    made.setProperty("kind", kind)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the pictures
    if icon_name:
        made.setIcon(icon(icon_name, _ICON_COLOURS.get(kind or "", colours.text)))
        made.setIconSize(QSize(24, 18))  # wider than the icon, as Qt leaves no gap before the text
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def tool_button(
    icon_name: str, tip: str, on_click: Handler | None = None, checkable: bool = False
) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(icon_name))
    made.setIconSize(QSize(20, 20))
    made.setCheckable(checkable)
    made.setToolTip(tooltip(tip))
    made.setAccessibleName(tip)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def action(
    parent: QObject,
    text: str,
    on_trigger: Handler,
    shortcut: str | QKeySequence.StandardKey | None = None,
    icon_name: str | None = None,
) -> QAction:
    made = QAction(text, parent)
    if isinstance(shortcut, str):
        made.setShortcuts(QKeySequence.listFromString(shortcut))  # several are parted by "; "
    elif shortcut is not None:
        made.setShortcuts(shortcut)
    if icon_name:
        made.setIcon(icon(icon_name))
    made.triggered.connect(lambda: on_trigger())
    return made


def popup_menu(parent: QWidget, entries: Iterable[MenuEntry]) -> QMenu:
    """It deletes itself once it has been shown."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    menu.addActions([action(menu, text, run, None, icon_name) for text, icon_name, run in entries])
    return menu


def below(widget: QWidget) -> QPoint:
    """Where a menu hangs from it."""
    return widget.mapToGlobal(QPoint(0, widget.height()))


class Segments(QFrame):
    """A few choices side by side, of which one holds."""

    chosen = Signal(int)

    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self.setProperty("kind", "segments")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.buttons = [button(title, kind="segment") for title in titles]
        self._group = QButtonGroup(self)
        row = hbox(parent=self, margins=2, spacing=0)
        for index, segment in enumerate(self.buttons):
            segment.setCheckable(True)
            self._group.addButton(segment, index)
            row.addWidget(segment)
        self.choose(0)
        self._group.idClicked.connect(self.chosen)

    @property
    def index(self) -> int:
        return self._group.checkedId()

    def choose(self, index: int) -> None:
        """Does not emit `chosen`."""
        self.buttons[index].setChecked(True)
