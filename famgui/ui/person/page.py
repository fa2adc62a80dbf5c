"""One person: their photos, their faces and how they grew."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from famgui.domain.ages import age_text
from famgui.domain.people import Person
from famgui.domain.query import Shows
from famgui.domain.reports import Change
from famgui.domain.text import capitalised
from famgui.i18n import _
from famgui.library.library import Library
from famgui.ui.grids.arrangement import Arrangement
from famgui.ui.grids.controls import GridOrEmpty, SelectionBar, SizeSlider, is_turned, turn_button, turn_round
from famgui.ui.grids.faces import FaceGrid, YearGrid
from famgui.ui.grids.photos import PhotoGrid
from famgui.ui.grids.shelf import PeopleShelf
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.person.profile import Profile
from famgui.ui.routes import PersonRoute, Route
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import Segments
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.page import MARGIN, Page
from famgui.ui.widgets.text import ElidedLabel

T = TypeVar("T")


class Tab(IntEnum):
    PHOTOS = 0
    FACES = 1
    GROWING_UP = 2


def _captions_by_year(library: Library, person: Person) -> dict[int, tuple[str, str]]:
    """One face a year, with the year and their age in that photo."""
    years = library.browse.growing_up(person.id)
    faces = library.browse.faces([face for _year, face in years])
    photos = library.browse.photos([face.photo for face in faces])
    dates = {face.id: photos[face.photo].date for face in faces if face.photo in photos}
    return {face: (str(year), capitalised(age_text(person, dates.get(face)))) for year, face in years}


class PersonPage(Page):
    watches = Change.PEOPLE | Change.FACES | Change.PHOTOS

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Person"))
        self.person = 0
        self.header.hide()
        self.profile = Profile(session)
        self.photos, self.faces, self.years = PhotoGrid(session), FaceGrid(session), YearGrid(session)
        self.photos.has_left = lambda photo: photo.archived
        self.faces.has_left = lambda face: face.person != self.person
        self.shelf = PeopleShelf(session)
        self.views = GridOrEmpty(self.photos), GridOrEmpty(self.faces, self.shelf), GridOrEmpty(self.years)
        self._stack = QStackedWidget()
        self.tabs = Segments([_("Photos"), _("Faces"), _("Growing Up")])
        self.tabs.chosen.connect(self._show_tab)
        self._hint, self._slider = ElidedLabel(kind="muted"), SizeSlider(session)

        line = QWidget()
        line.setFixedHeight(42)
        row = hbox(
            self.tabs,
            (self._hint, 1),
            (self.profile.companions, 1),
            parent=line,
            margins=(MARGIN, 0, MARGIN, 4),
            spacing=12,
        )
        for view in self.views:
            self._stack.addWidget(view)
            view.grid.selection_changed.connect(self._update_controls)
            view.grid.turn_wanted.connect(self._turn)
            bar = SelectionBar(view.grid)
            bar.add(_("Confirm"), "check", "confirm")
            bar.add(_("Not Them"), "close", "reject")
            bar.add(_("Someone Else"), "account-arrow-right-outline", "move")
            row.addWidget(bar)
        self._turner = turn_button(self._turn)
        self.profile.add(self._turner)
        self.profile.add(self._slider)
        for part in (self.profile, line):
            self.body.addWidget(part)
        self.body.addWidget(self._stack, 1)
        self.setFocusProxy(self.photos)

    @property
    def grid(self) -> TileGrid:
        return self.views[self.tabs.index].grid

    @property
    def _is_turned(self) -> bool:
        return is_turned(self.session, f"person/{self.tabs.index}")

    def present(self, route: Route) -> None:
        if isinstance(route, PersonRoute) and route.person != self.person:
            self.person = route.person
            for view in self.views:
                view.grid.clear()
                view.show_grid()
            self.tabs.choose(Tab.PHOTOS)
            self._show_tab()

    def selection(self) -> Selection:
        chosen, person = self.grid.selected(), self.session.state.people.get(self.person)
        photos, faces = (chosen, ()) if self.grid is self.photos else ((), chosen)
        return Selection((), faces, photos, self.person, Shows(self.person), person.label if person else "")

    def refresh(self) -> None:
        if (person := self.session.state.people.get(self.person)) is None:
            return  # the window is about to move on
        browse, read = self.session.library.browse, self._read
        self.session.reader.cancel(self.profile)
        self.profile.present(person)
        if self.tabs.index == Tab.PHOTOS:
            shown, turned = self.photos.arrangement, self._is_turned

            def arrange() -> Arrangement:
                timeline = browse.timeline(Shows(person.id))
                return shown.updated(timeline.turned() if turned else timeline)

            read(arrange, self._show_photos)
        elif self.tabs.index == Tab.FACES:
            self.shelf.offer(but=person.id)
            read(partial(browse.faces_of, person.id), self._show_faces)
        else:
            read(partial(_captions_by_year, self.session.library, person), self._show_years)

    def _read(self, work: Callable[[], T], show: Callable[[T], None]) -> None:
        """Their company is read second, so that the pictures do not wait for it."""

        def shown(found: T) -> None:
            show(found)
            self.profile.read_company()

        self.session.reader.read(self, work, shown)

    def _turn(self) -> None:
        turn_round(self.session, f"person/{self.tabs.index}")
        self.grid.clear()
        self._update_controls()
        self.invalidate()

    def _show_tab(self) -> None:
        for view in self.views:
            view.grid.select(())
        self.faces.clear()  # so that they are sorted afresh
        self._stack.setCurrentIndex(self.tabs.index)
        self.setFocusProxy(self.grid)
        self.grid.setFocus()
        self._update_controls()
        self.invalidate()

    def _update_controls(self) -> None:
        order = "" if self._is_turned else _("Least sure first. Drag a wrong one onto the right person.")
        hints = "", order, _("One portrait a year.")
        self._hint.setText("" if self.grid.chosen else hints[self.tabs.index])
        browsing = self.grid is self.photos and not self.grid.chosen
        self._slider.setVisible(browsing)
        self._turner.setVisible(not self.grid.chosen)
        self.profile.companions.setVisible(browsing)
        self._hint.setVisible(not browsing)

    def _show_photos(self, arrangement: Arrangement) -> None:
        self.photos.arrange(arrangement)
        self.views[Tab.PHOTOS].unless_empty("image-outline", _("No photos of them"))

    def _show_faces(self, faces: list[int]) -> None:
        self.faces.set_faces(faces[::-1] if self._is_turned else faces)
        advice = _("Open one of their photos and drag across their face to mark it.")
        self.views[Tab.FACES].unless_empty("face-recognition", _("No faces of theirs yet"), advice)

    def _show_years(self, captions: dict[int, tuple[str, str]]) -> None:
        self.years.set_years(dict(reversed(captions.items())) if self._is_turned else captions)
        advice = _("Select a photo and choose Photo ▸ Change Date to give it one.")
        self.views[Tab.GROWING_UP].unless_empty(
            "calendar-blank-outline", _("Their photos have no dates"), advice
        )
