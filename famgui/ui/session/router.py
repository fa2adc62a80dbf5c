"""Asks the window to go somewhere."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from famgui.domain.query import Query
from famgui.ui.routes import PersonRoute, QueryRoute, Route, SearchRoute, Section


class Router(QObject):
    route_wanted = Signal(object)
    viewer_wanted = Signal(object, int, object, bool, object)
    back_wanted = Signal()
    forward_wanted = Signal()

    def go(self, route: Route) -> None:
        self.route_wanted.emit(route)

    def open_person(self, person: int) -> None:
        self.go(PersonRoute(person))

    def open_photos(self, query: Query, title: str, subtitle: str = "") -> None:
        self.go(QueryRoute(query, title, subtitle))

    def open_search(self, text: str) -> None:
        self.go(SearchRoute(text.strip()) if text.strip() else Section.PHOTOS)

    def open_viewer(
        self,
        photos: Sequence[int],
        index: int,
        face: int | None = None,
        slideshow: bool = False,
        as_slides: Sequence[int] = (),
    ) -> None:
        """`as_slides` are the same photos, where a slideshow plays them in another order."""
        self.viewer_wanted.emit(photos, index, face, slideshow, as_slides)

    def back(self) -> None:
        self.back_wanted.emit()

    def forward(self) -> None:
        self.forward_wanted.emit()
