"""The frame that every page fills."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from famgui.domain.reports import Change
from famgui.ui.routes import Route
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.text import ElidedLabel

MARGIN = 28


class PageHeader(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.title, self.subtitle = ElidedLabel(title, "title"), ElidedLabel(kind="muted")
        words = vbox(self.title, self.subtitle, spacing=2)
        self._row = hbox((words, 1), parent=self, margins=(MARGIN, 4, MARGIN, 10), spacing=8)

    def set_title(self, title: str, subtitle: str = "") -> None:
        self.title.setText(title)
        self.subtitle.setText(subtitle)

    def add_picture(self, picture: QWidget) -> None:
        self._row.insertWidget(0, picture)
        self._row.insertSpacing(1, 4)

    def add(self, control: QWidget, stretch: int = 0) -> None:
        self._row.addWidget(control, stretch)


class Page(QWidget):
    watches = ~Change(0)  # the parts of the library that it shows

    def __init__(self, session: Session, title: str = "") -> None:
        super().__init__()
        self.session = session
        self.header = PageHeader(title)
        self.setAccessibleName(title)
        self.body = vbox(self.header, parent=self, margins=0, spacing=0)
        self._stale = True
        session.state.watch(self, self.watches, self.invalidate)

    def present(self, route: Route) -> None:
        """Called before it is shown, for a page that serves several routes."""

    def refresh(self) -> None:
        """Reads what the page shows. Called only while it is on screen."""
        raise NotImplementedError

    def selection(self) -> Selection:
        return Selection()

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._stale = False
            self.refresh()
