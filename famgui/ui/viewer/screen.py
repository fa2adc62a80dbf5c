"""Fills the screen with the viewer, and tells when the pointer has rested long enough to hide the bars."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

STILL_MS = 2200


class FullScreen(QObject):
    switched = Signal()  # also by the window's own button
    bars_toggled = Signal()  # the pointer rested, or moved again

    def __init__(self, viewer: QWidget, bars: Sequence[QWidget]) -> None:
        super().__init__(viewer)
        self._viewer, self._bars = viewer, bars
        self._before: Qt.WindowState | None = None  # the window's state, if the viewer changed it
        self._stillness = QTimer(self, interval=STILL_MS, singleShot=True)
        self._stillness.timeout.connect(self._rest)

    @property
    def is_on(self) -> bool:
        return self._viewer.window().isFullScreen()

    @property
    def is_by_viewer(self) -> bool:
        return self.is_on and self._before is not None

    @property
    def hides_bars(self) -> bool:
        """Whether all but the picture should go."""
        return self.is_on and not self._stillness.isActive()

    def watch_window(self) -> None:
        self._viewer.window().installEventFilter(self)

    def toggle(self) -> None:
        if self.is_on:
            self._before = self._before or Qt.WindowState.WindowNoState
            self.restore()
        else:
            self._before = self._viewer.window().windowState()
            self._viewer.window().showFullScreen()

    def restore(self) -> None:
        state, self._before = self._before, None
        if state is not None:
            self._viewer.window().setWindowState(state)

    def wake(self) -> None:
        hid_bars = self.hides_bars
        self._stillness.start()
        if hid_bars:
            self.bars_toggled.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange:
            self._stillness.start()
            self.switched.emit()
        return False

    def _rest(self) -> None:
        if any(bar.underMouse() for bar in self._bars):
            self._stillness.start()
        elif self.is_on:
            self.bars_toggled.emit()
