"""The size of thumbnails, which every grid of photos shares and the next start remembers."""

from bisect import bisect_left
from typing import cast

from PySide6.QtCore import QObject, QSettings, Signal

SIDES = (80, 104, 132, 164, 208, 260, 330)
USUAL_SIDE = 164


class TileSize(QObject):
    changed = Signal(int)  # the side

    def __init__(self, parent: QObject, settings: QSettings) -> None:
        super().__init__(parent)
        self._settings = settings
        stored = cast(int, settings.value("thumbnail_side", USUAL_SIDE, int))
        self.level = min(bisect_left(SIDES, stored), len(SIDES) - 1)

    @property
    def side(self) -> int:
        return SIDES[self.level]

    def set_level(self, level: int) -> None:
        if level != self.level and 0 <= level < len(SIDES):
            self.level = level
            self._settings.setValue("thumbnail_side", self.side)
            self.changed.emit(self.side)

    def step(self, levels: int) -> None:
        self.set_level(self.level + levels)
