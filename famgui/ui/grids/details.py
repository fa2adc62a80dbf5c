"""What the library knows of the tiles on screen, read as they scroll into view."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from famgui.domain.box import Box
from famgui.domain.reports import Change
from famgui.ui.session import Session
from famgui.ui.widgets.portraits import face_boxes

MOST_KEPT = 3000

T = TypeVar("T")


class Details(QObject, Generic[T]):
    arrived = Signal(object)  # what was just read, by id

    def __init__(
        self, session: Session, widget: QWidget, load: Callable[[list[int]], Mapping[int, T]]
    ) -> None:
        super().__init__(widget)
        self._session, self._widget, self._load = session, widget, load
        self._known: dict[int, T] = {}
        self._current: set[int] = set()  # read since the library last changed
        self._needed: list[int] = []
        self._reading = False
        session.state.watch(self, Change.FACES | Change.PHOTOS | Change.FOLDERS, self._expire)

    def get(self, item: int) -> T | None:
        return self._known.get(item)

    def now(self, item: int) -> T | None:
        """Without waiting for a worker, as a screen reader asks only once."""
        return self._known.get(item) if item in self._current else self._load([item]).get(item)

    def need(self, ids: list[int]) -> None:
        self._needed = ids
        if not self._reading and not self._current.issuperset(ids):
            self._reading, load = True, self._load
            self._session.reader.read(self, lambda: load(ids), lambda found: self._arrived(ids, found))

    def _arrived(self, ids: list[int], found: Mapping[int, T]) -> None:
        if len(self._known) > MOST_KEPT:
            self._known, self._current = {}, set()
        self._known.update(found)
        self._current.update(ids)
        self._reading = False
        self._widget.update()
        self.arrived.emit(found)

    def _expire(self) -> None:
        self._session.reader.cancel(self)
        self._current, self._reading = set(), False
        if self._widget.isVisible():
            self.need(self._needed)


class FaceBoxes(Details[list[Box]]):
    """Where the faces are in each photo, for crops that keep them."""

    def __init__(self, session: Session, widget: QWidget) -> None:
        super().__init__(session, widget, partial(face_boxes, session.library))
