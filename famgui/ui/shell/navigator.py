"""The pages, each made when first wanted, and the way back through them."""

from pkgutil import resolve_name

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from famgui.domain.errors import QueryError
from famgui.domain.reports import Change
from famgui.ui.photos.page import PhotosPage
from famgui.ui.routes import AlbumRoute, MeetRoute, PersonRoute, Route, Section
from famgui.ui.session import Session
from famgui.ui.widgets.page import Page


class Navigator(QStackedWidget):
    moved = Signal(object)  # the route
    search_failed = Signal(QueryError)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pages: dict[str, Page] = {}
        self.behind: list[Route] = []
        self.ahead: list[Route] = []
        self.route: Route = Section.FAMILY
        session.state.watch(self, Change.PEOPLE | Change.ALBUMS, self._leave_if_gone)

    @property
    def page(self) -> Page:
        return self.page_for(self.route)

    def page_for(self, route: Route) -> Page:
        if route.page not in self._pages:
            self._pages[route.page] = page = resolve_name(f"famgui.ui.{route.page}")(self._session)
            self.addWidget(page)
            if isinstance(page, PhotosPage):
                page.search_failed.connect(self.search_failed)
        return self._pages[route.page]

    def import_pages(self) -> None:
        """On a worker, so that no first visit waits for NumPy or SciPy."""
        names = [*(section.page for section in Section), "viewer.page:Viewer"]
        self._session.reader.read(
            self,
            lambda: [resolve_name(f"famgui.ui.{name}") for name in names],
            lambda _pages: None,
            slow=True,
        )

    def go(self, route: Route) -> None:
        if self._exists(route):
            if route != self.route:
                self._keep(self.behind)
                self.ahead.clear()
            self.start_at(route)

    def back(self) -> None:
        self._walk(self.behind, self.ahead)

    def forward(self) -> None:
        self._walk(self.ahead, self.behind)

    def start_at(self, route: Route) -> None:
        page = self.page_for(route)
        self.route = route
        page.present(route)
        self.setCurrentWidget(page)
        self.setFocusProxy(page)
        self.moved.emit(route)

    def _keep(self, history: list[Route]) -> None:
        if not isinstance(self.route, MeetRoute):  # a task, which there is no going back into
            history.append(self.route)

    def _exists(self, route: Route) -> bool:
        if isinstance(route, MeetRoute) and route.people:
            return not self._session.state.people.keys().isdisjoint(route.people)
        if isinstance(route, AlbumRoute):
            return route.album in self._session.state.albums
        return not isinstance(route, PersonRoute) or route.person in self._session.state.people

    def _walk(self, towards: list[Route], away: list[Route]) -> None:
        while towards:
            if self._exists(route := towards.pop()) and route != self.route:
                self._keep(away)
                self.start_at(route)
                return
        self.moved.emit(self.route)

    def _leave_if_gone(self) -> None:
        if not self._exists(self.route):
            self.start_at(Section.PHOTOS if isinstance(self.route, AlbumRoute) else Section.FAMILY)
