"""What the menus and a drag act on."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from famgui.domain.query import Query


@dataclass(frozen=True)
class Selection:
    people: tuple[int, ...] = ()
    faces: tuple[int, ...] = ()
    photos: tuple[int, ...] = ()
    person: int | None = None  # whose page it is
    query: Query | None = None  # all that the page shows
    title: str = ""  # of the page
    album: int | None = None  # whose page it is
    folded: Container[int] = field(default=(), compare=False)  # the photos out of sight in closed bursts


class CurrentSelection(QObject):
    changed = Signal()
    source: Callable[[], Selection] = Selection  # the window points this at the page in view

    @property
    def current(self) -> Selection:
        return self.source()
