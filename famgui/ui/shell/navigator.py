"""The pages, each made when first wanted, and the way back through them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from famgui.domain.errors import QueryError
from famgui.ui.pages.family import FamilyPage
from famgui.ui.pages.person import PersonPage
from famgui.ui.pages.photos import PhotosPage
from famgui.ui.pages.ungrouped import UngroupedPage
from famgui.ui.places import Place, Section, Someone
from famgui.ui.session import Session
from famgui.ui.widgets.page import Page


def _kind_of_page(place: Place) -> type[Page]:
    """Some are imported late, as they bring NumPy and would slow every start."""
    match place:
        case Section.FAMILY:
            return FamilyPage
        case Section.UNGROUPED:
            return UngroupedPage
        case Someone():
            return PersonPage
        case Section.EVENTS:
            from famgui.ui.events.page import EventsPage

            return EventsPage
        case Section.GRAPH:
            from famgui.ui.graph.page import GraphPage

            return GraphPage
        case Section.REVIEW:
            from famgui.ui.review.page import ReviewPage

            return ReviewPage
    return PhotosPage


class Navigator(QStackedWidget):
    moved = Signal(object)  # the place
    misread = Signal(QueryError)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pages: dict[type[Page], Page] = {}
        self.behind: list[Place] = []
        self.ahead: list[Place] = []
        self.place: Place = Section.FAMILY
        session.changed.connect(self._leave_if_gone)

    @property
    def page(self) -> Page:
        return self.page_for(self.place)

    def page_for(self, place: Place) -> Page:
        kind = _kind_of_page(place)
        if kind not in self._pages:
            self._pages[kind] = page = kind(self._session)
            self.addWidget(page)
            if isinstance(page, PhotosPage):
                page.misread.connect(self.misread)
        return self._pages[kind]

    def go(self, place: Place) -> None:
        if self._exists(place):
            if place != self.place:
                self.behind.append(self.place)
                self.ahead.clear()
            self.start_at(place)

    def back(self) -> None:
        self._walk(self.behind, self.ahead)

    def forward(self) -> None:
        self._walk(self.ahead, self.behind)

    def start_at(self, place: Place) -> None:
        page = self.page_for(place)
        self.place = place
        if isinstance(page, PersonPage) and isinstance(place, Someone):
            page.present(place.person)
        elif isinstance(page, PhotosPage) and not isinstance(place, Someone):
            page.present(place)
        self.setCurrentWidget(page)
        self.setFocusProxy(page)
        self.moved.emit(place)

    def _exists(self, place: Place) -> bool:
        return not isinstance(place, Someone) or place.person in self._session.people

    def _walk(self, towards: list[Place], away: list[Place]) -> None:
        while towards:
            if self._exists(place := towards.pop()) and place != self.place:
                away.append(self.place)
                self.start_at(place)
                return
        self.moved.emit(self.place)

    def _leave_if_gone(self) -> None:
        if not self._exists(self.place):
            self.start_at(Section.FAMILY)
