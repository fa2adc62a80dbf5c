"""What the window keeps of the library, and which parts of it have changed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from famgui.domain.people import Person, visible
from famgui.domain.photos import Album
from famgui.domain.reports import Change
from famgui.library.library import Library
from famgui.ui.session.expected import Expected
from famgui.ui.session.reader import Reader


class _Snapshot(NamedTuple):
    stamps: dict[Change, int]
    people: dict[int, Person]  # the hidden too; the named first, and those in no photo last
    albums: dict[int, Album]
    history_labels: tuple[str | None, str | None]


class _Watcher(QObject):
    """A child of the view, so that Qt disconnects it when the view is deleted."""

    def __init__(self, owner: QObject, parts: Change, then: Callable[[], object]) -> None:
        super().__init__(owner)
        self._parts, self._then = parts, then

    def notice(self, change: Change) -> None:
        if change & self._parts:
            self._then()


class LibraryState(QObject):
    changed = Signal(object)  # a Change; `people` and `albums` are already current
    history_changed = Signal()
    scanning_changed = Signal()

    def __init__(self, parent: QObject, library: Library, reader: Reader) -> None:
        super().__init__(parent)
        self._library, self._reader = library, reader
        self.scanning, self._asked = False, 0
        self._waiting: list[tuple[int, Callable[[], object]]] = []  # each for the refresh of that number
        self._stamps, self._stored, self.albums, self.history_labels = self._read()
        self._expected: list[Expected] = []
        self._show(self._stored)

    def _show(self, people: dict[int, Person]) -> None:
        self.people = people  # to look someone up, also if they are hidden
        self.visible = visible(people.values())  # to list, offer or draw

    def watch(self, owner: QObject, parts: Change, then: Callable[[], object]) -> None:
        """Calls `then` whenever any of those parts changes, for as long as the owner lives."""
        self.changed.connect(_Watcher(owner, parts, then).notice)

    def refresh(self, then: Callable[[], object] | None = None) -> None:
        """Finds out what this process or another has changed, and tells the views of those parts."""
        asked = self._asked = self._asked + 1
        if then:
            self._waiting.append((asked, then))
        read = partial(self._read, self._stamps[Change.PEOPLE], self._stored)
        self._reader.read_in_turn(self, read, partial(self._announce, asked), slow=False)

    def expect(self, expected: Expected) -> None:
        """Shows a correction that is still being stored."""
        self._expected.append(expected)
        self._show_expected()

    def stop_expecting(self, expected: Expected) -> None:
        self._expected.remove(expected)
        self._show_expected()

    def _show_expected(self) -> None:
        if (people := self._people_to_show()) != self.people:
            self._show(people)
            self.changed.emit(Change.PEOPLE)

    def _people_to_show(self) -> dict[int, Person]:
        people = self._stored
        for expected in self._expected:
            people = expected(people)
        return people

    def set_scanning(self, scanning: bool) -> None:
        if scanning != self.scanning:
            self.scanning = scanning
            self.scanning_changed.emit()

    def _read(self, stamp: int | None = None, people: dict[int, Person] | None = None) -> _Snapshot:
        """Keeps the `people` if they are still as at that stamp."""
        browse = self._library.browse
        stamps = browse.stamps()  # first, so that a write that comes meanwhile is noticed next time
        if people is None or stamps[Change.PEOPLE] != stamp:
            everyone = sorted(
                browse.people(hidden=True), key=lambda person: (not person.photos, not person.name)
            )
            people = {person.id: person for person in everyone}
        albums = {album.id: album for album in browse.albums()}
        return _Snapshot(stamps, people, albums, self._library.history.labels())

    def _announce(self, asked: int, snapshot: _Snapshot) -> None:
        change = Change(sum(part.value for part in Change if snapshot.stamps[part] != self._stamps[part]))
        new_steps = snapshot.history_labels != self.history_labels
        self._stamps, self._stored, self.albums, self.history_labels = snapshot
        self._show(self._people_to_show())
        if new_steps:
            self.history_changed.emit()
        if change:
            self.changed.emit(change)
        while self._waiting and self._waiting[0][0] <= asked:
            self._waiting.pop(0)[1]()
