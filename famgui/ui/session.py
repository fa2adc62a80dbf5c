"""What every page shares: the library, threads that read and write it, and ways to move about."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from platformdirs import user_config_path
from PySide6.QtCore import QObject, QPoint, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication
from shiboken6 import isValid

from famgui.domain.errors import FamguiError
from famgui.domain.people import Person
from famgui.domain.query import Query
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.library import Library
from famgui.ui.pixmaps import Pixmaps
from famgui.ui.places import Album, Search, Section, Someone
from famgui.ui.selection import Selection
from famgui.ui.theme.appearance import Appearance, dress
from famgui.ui.tile_size import TileSize
from famgui.ui.toasts import Toast
from famgui.ui.workers import Workers

if TYPE_CHECKING:
    from famgui.ui.editing.actions import Actions

# Each holds three screens of tiles at 4K, and together they leave most of the window's 500 MB free.
THUMBNAIL_MEGABYTES = 120
PORTRAIT_MEGABYTES = 60

T = TypeVar("T")
Failure = Callable[[FamguiError], object]


class Session(QObject):
    changed = Signal()  # the library holds something new, and `people` is already current
    pictures_changed = Signal()  # a photo was retouched or rotated
    corrected = Signal()  # the user changed something, so inference should run again
    selection_changed = Signal()
    scanning_changed = Signal()
    toasted = Signal(Toast)
    place_wanted = Signal(object)
    viewer_wanted = Signal(object, int, object, bool)
    back_wanted = Signal()

    actions: "Actions"  # set by the window

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library
        settings_file = user_config_path("famgui", appauthor=False) / "window.ini"
        self.settings = QSettings(str(settings_file), QSettings.Format.IniFormat)
        self.thumbnails = Pixmaps(self, library.images.thumbnail, THUMBNAIL_MEGABYTES)
        self.portraits = Pixmaps(self, library.images.portrait, PORTRAIT_MEGABYTES)
        self.scanning = False
        self.tile_size = TileSize(self, self.settings)
        self.selector: Callable[[], Selection] = Selection
        self._readers, self._slow_readers = Workers(self, 2), Workers(self, 3)
        self._writer = Workers(self, 1)
        self._reads: dict[tuple[QObject, str], Future[Any]] = {}
        self._reloading = self._reload_again = False
        self._stamp, self._picture_stamp, self.people, self.history_labels = self._snapshot()
        self._dress()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._dress)

    @property
    def idle(self) -> bool:
        busy = len(self._readers) + len(self._slow_readers) + len(self._writer)
        return not busy and self.thumbnails.idle and self.portraits.idle

    def close(self) -> list[BaseException]:
        """Stores every correction still queued, and returns why any could not be."""
        failures = self._writer.close(drain=True)
        for part in (self._readers, self._slow_readers, self.thumbnails, self.portraits):
            part.close()
        self.settings.sync()
        return failures

    # Reading

    def read(
        self,
        owner: QObject,
        work: Callable[[], T],
        then: Callable[[T], object],
        key: str = "",
        failed: Failure | None = None,
        slow: bool = False,
    ) -> None:
        """Runs `work` on a worker and `then` here, unless the owner has asked again under that key."""

        def done(future: Future[T]) -> None:
            if self._reads.get((owner, key)) is future:
                del self._reads[owner, key]
                if isValid(owner):
                    self._conclude(then, failed, future)

        self.cancel(owner, key)
        self._reads[owner, key] = (self._slow_readers if slow else self._readers).submit(work, done)

    def cancel(self, owner: QObject, key: str = "") -> None:
        if older := self._reads.pop((owner, key), None):
            older.cancel()

    def reload(self) -> None:
        """Has every view read the library again. Calls that come meanwhile are folded into one."""
        self._reload_again = self._reloading
        if not self._reloading:
            self._reloading = True
            self._readers.submit(self._snapshot, self._reloaded)

    def reload_if_changed(self) -> None:
        def compare(stamp: int) -> None:
            if stamp != self._stamp:
                self.reload()

        self.read(self, self.library.browse.stamp, compare)

    def _snapshot(self) -> tuple[int, int, dict[int, Person], tuple[str | None, str | None]]:
        stamps = self.library.browse.stamp(), self.library.browse.picture_stamp()
        people = self.library.browse.people(hidden=True)
        return *stamps, {person.id: person for person in people}, self.library.history.labels()

    def _reloaded(self, future: Future[Any]) -> None:
        self._reloading = False
        if self._reload_again:
            self.reload()
        self._conclude(self._announce, None, future)

    def _announce(self, snapshot: Any) -> None:
        shown = self._picture_stamp
        self._stamp, self._picture_stamp, self.people, self.history_labels = snapshot
        if self._picture_stamp != shown:
            self.thumbnails.clear()
            self.portraits.clear()
            self.pictures_changed.emit()
        self.thumbnails.retry_missing()
        self.portraits.retry_missing()
        self.changed.emit()

    def _conclude(self, then: Callable[[T], object], failed: Failure | None, future: Future[T]) -> None:
        try:
            result = future.result()
        except FamguiError as error:
            if failed:
                failed(error)
            else:
                self.toast(str(error), error=True)
        else:
            then(result)

    # Writing

    def write(
        self, work: Callable[[], T], then: Callable[[T], object] | None = None, failed: Failure | None = None
    ) -> None:
        """Runs `work` after every earlier change, even if the window closes first."""

        def stored(result: T) -> None:
            self.reload()
            self.corrected.emit()
            if then:
                then(result)

        self._writer.submit(work, partial(self._conclude, stored, failed))

    def correct(
        self,
        work: Callable[[], Outcome],
        then: Callable[[Outcome], object] | None = None,
        failed: Failure | None = None,
        toast: bool = True,
    ) -> None:
        def stored(outcome: Outcome) -> None:
            if toast or outcome.doubts:
                self.toasted.emit(Toast(outcome.label, outcome.doubts, _("Undo"), self.undo))
            if then:
                then(outcome)

        self.write(work, stored, failed)

    def undo(self) -> None:
        self._step(self.library.history.undo, _("Undone: {step}"), _("Redo"), self.redo)

    def redo(self) -> None:
        self._step(self.library.history.redo, _("Redone: {step}"), _("Undo"), self.undo)

    def _step(self, step: Callable[[], str | None], text: str, way: str, back: Callable[[], None]) -> None:
        def taken(label: str | None) -> None:
            if label:
                self.toasted.emit(Toast(text.format(step=label), (), way, back))

        self.write(step, taken)

    def toast(self, text: str, error: bool = False) -> None:
        self.toasted.emit(Toast(text, error=error))

    # Moving about

    def open_section(self, section: Section) -> None:
        self.place_wanted.emit(section)

    def open_person(self, person: int) -> None:
        self.place_wanted.emit(Someone(person))

    def open_photos(self, query: Query, title: str, subtitle: str = "") -> None:
        self.place_wanted.emit(Album(query, title, subtitle))

    def open_search(self, text: str) -> None:
        self.place_wanted.emit(Search(text.strip()) if text.strip() else Section.PHOTOS)

    def open_viewer(
        self, photos: Sequence[int], index: int, face: int | None = None, slideshow: bool = False
    ) -> None:
        self.viewer_wanted.emit(photos, index, face, slideshow)

    def back(self) -> None:
        self.back_wanted.emit()

    # Acting on a selection

    @property
    def selection(self) -> Selection:
        return self.selector()

    def show_menu(self, selection: Selection, position: QPoint) -> None:
        menu = self.actions.context_menu(selection)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(position)

    def drop_on_person(self, selection: Selection, person: int) -> None:
        self.actions.drop_on_person(selection, person)

    # Appearance

    @property
    def appearance(self) -> Appearance:
        stored = self.settings.value("appearance")
        return next((each for each in Appearance if each == stored), Appearance.SYSTEM)

    def set_appearance(self, appearance: Appearance) -> None:
        self.settings.setValue("appearance", appearance.value)
        self._dress()

    def _dress(self) -> None:
        dress(self.appearance)
