"""Controls that the browsing pages share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QSlider, QStackedWidget, QToolButton, QWidget

from famgui.i18n import _
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.session import Session
from famgui.ui.session.tile_size import SIDES
from famgui.ui.widgets.buttons import below, button, tool_button
from famgui.ui.widgets.empty import EmptyState
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.text import label, literal, number, tooltip

ROOM_FOR_WORDS = 860  # over a narrower grid, a selection's buttons are icons alone


class GridOrEmpty(QStackedWidget):
    """Shows neither until it is known which is right, so that no message flashes by."""

    def __init__(self, grid: TileGrid, beside: QWidget | None = None) -> None:
        super().__init__()
        self.grid, self.empty = grid, EmptyState("image-outline", "")
        full = QWidget()
        row = hbox(grid, parent=full, margins=0, spacing=0)
        if beside:
            row.addWidget(beside)
        self.addWidget(full)
        self.addWidget(self.empty)
        self.setFocusProxy(grid)

    def show_grid(self) -> None:
        self.setCurrentIndex(0)

    def unless_empty(self, icon_name: str, title: str, text: str = "") -> None:
        self.empty.say(icon_name, title, text)
        self.setCurrentIndex(
            0 if any(block.group.count or block.group.title for block in self.grid.tiles.blocks) else 1
        )


class SelectionBar(QWidget):
    """The commonest things to do with what is chosen in a grid. It is there only while something is."""

    def __init__(self, grid: TileGrid) -> None:
        super().__init__()
        self._grid, self._session = grid, grid.session
        self._count = label(kind="muted")
        self._conditions: dict[QPushButton, Callable[[int], bool]] = {}
        self._more = tool_button("dots-horizontal", _("More"), self._show_menu)
        self._row = hbox(
            self._count,
            self._more,
            tool_button("close", _("Select nothing"), self._clear),
            parent=self,
            margins=0,
            spacing=6,
        )
        grid.selection_changed.connect(self._follow)
        self.hide()

    def add(
        self,
        text: str,
        icon_name: str,
        act: str | Callable[[], object],
        when: Callable[[int], bool] = bool,
    ) -> None:
        """`act` may be the key of a correction. `when` is given the number chosen."""
        made = button(
            text, (lambda: self._session.commands.do(act)) if isinstance(act, str) else act, None, icon_name
        )
        made.setAccessibleName(text)
        made.setToolTip(tooltip(text))
        self._conditions[made] = when
        self._row.insertWidget(len(self._conditions), made)

    def _follow(self) -> None:
        count = len(self._grid.selected())
        self._count.setText(_("{count} selected").format(count=number(count)) + "  ")
        for part, when in self._conditions.items():
            part.setVisible(when(count))
            part.setText(literal(part.accessibleName()) if self._grid.width() >= ROOM_FOR_WORDS else "")
        self.setVisible(count > 0)

    def _show_menu(self) -> None:
        self._session.commands.show_menu(below(self._more))

    def _clear(self) -> None:
        self._grid.select(())


def turn_button(turn: Callable[[], object]) -> QToolButton:
    return tool_button("swap-vertical", _("Reverse the order (O)"), turn)


def is_turned(session: Session, view: str) -> bool:
    """Whether the user has reversed the usual order of that kind of view."""
    return session.remembered(f"turned/{view}") == "yes"


def turn_round(session: Session, view: str) -> None:
    session.remember(f"turned/{view}", "no" if is_turned(session, view) else "yes")


class SizeSlider(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._size = size = session.tile_size
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(SIDES) - 1)
        self.slider.setPageStep(1)
        self.slider.setFixedWidth(84)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setAccessibleName(_("Thumbnail size"))
        self._follow()
        self.slider.valueChanged.connect(size.set_level)
        size.changed.connect(self._follow)
        hbox(
            tool_button("minus", _("Smaller thumbnails"), lambda: size.step(-1)),
            self.slider,
            tool_button("plus", _("Larger thumbnails"), lambda: size.step(1)),
            parent=self,
            margins=0,
            spacing=0,
        )

    def _follow(self) -> None:
        self.slider.setValue(self._size.level)
