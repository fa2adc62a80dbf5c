"""Collects Python's garbage on the window's thread, between events.

Left to itself, Python collects on whichever thread happens to allocate. A worker would then destroy Qt
objects that are not its own, and reading 100,000 rows would set off pauses of 30 ms in the window.
"""

import gc

from PySide6.QtCore import QObject, QTimer

EVERY_MS = 250
FULL_EVERY = 240  # turns, which is once a minute


class Collector(QObject):
    """Its timer also lets Python act on Ctrl+C, which it does only while it runs."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._turns = 0
        gc.freeze()  # or each full collection would walk all of Qt's bindings
        gc.disable()
        timer = QTimer(self, interval=EVERY_MS)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        self._turns += 1
        gc.collect(0 if self._turns % FULL_EVERY else 2)
