"""The parts of a page that show one at a time."""

from PySide6.QtWidgets import QStackedWidget, QWidget


class Screens(QStackedWidget):
    """Blank until one is presented, so that nothing flashes up before the first reading."""

    def __init__(self, *screens: QWidget) -> None:
        super().__init__()
        for screen in (QWidget(), *screens):
            self.addWidget(screen)

    def present(self, screen: QWidget) -> None:
        """The focus follows, if it was here."""
        if screen is not self.currentWidget():
            had_keys = self.hasFocus()
            self.setCurrentWidget(screen)
            self.setFocusProxy(screen)
            if had_keys:
                screen.setFocus()
