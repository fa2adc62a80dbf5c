"""Where the photos were taken: a list by country and town, and a map."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QComboBox, QWidget

from famgui.domain import query as q
from famgui.domain.dates import span
from famgui.domain.reports import Change
from famgui.i18n import _, counted, ngettext
from famgui.library.places import gazetteer
from famgui.library.places.overview import PlacesOverview
from famgui.ui.places.map_view import MapView
from famgui.ui.places.place_list import PlaceList
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.empty import EmptyState
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.page import MARGIN, Page
from famgui.ui.widgets.screens import Screens
from famgui.ui.widgets.text import number, photo_count

MOST_PEOPLE = 40
LIST_WIDTH = 270


class PlacesPage(Page):
    watches = Change.PHOTOS | Change.FACES | Change.PEOPLE | Change.EVENTS

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Places"))
        self._overview: PlacesOverview | None = None
        self._refit = True
        self.person, self.year = self._filter(_("Person")), self._filter(_("Year"))
        self.list, self.map = PlaceList(), MapView(session)
        self.list.setFixedWidth(LIST_WIDTH)
        self.list.chosen.connect(self._show_on_map)
        self.list.opened.connect(lambda places: self._open(self._in(places)))
        self.map.opened.connect(self._open)
        self.show_chosen = button("", lambda: self._open(self._in(self.list.places())), "primary")
        self.unplaced = button("", self._open_unplaced, "quiet", "map-marker-question-outline")
        for control in (self.unplaced, self.person, self.year, self.show_chosen):
            self.header.add(control)
            control.hide()
        self._both = both = QWidget()
        both.setFocusProxy(self.list)
        hbox(self.list, (self.map, 1), parent=both, margins=(MARGIN - 8, 0, 0, 0), spacing=10)
        self.empty = EmptyState(
            "map-marker-outline",
            _("No photo has a place yet"),
            _("Phones note where each photo was taken. For other photos, select some and choose Set Place."),
        )
        self._content = Screens(both, self.empty)
        self.body.addWidget(self._content, 1)
        self.setFocusProxy(self._content)

    def _filter(self, name: str) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.setMaximumWidth(200)
        box.activated.connect(self._narrow)
        return box

    def _narrow(self) -> None:
        self._refit = True
        self.refresh()

    def _query(self) -> q.Query:
        person, year = self.person.currentData(), self.year.currentData()
        parts: list[q.Query] = [q.Shows(person)] if person else []
        return q.all_of([*parts, q.Between(*span(str(year)))] if year else parts)

    def refresh(self) -> None:
        people = [person for person in self.session.state.visible.values() if person.photos]
        people = sorted(people, key=lambda person: not person.name)[:MOST_PEOPLE]
        _offer(self.person, _("Everyone"), {person.id: person.label for person in people})
        work = partial(self.session.library.places.overview, self._query())
        self.session.reader.read_in_turn(self, work, self._show)

    def _show(self, overview: PlacesOverview) -> None:
        self._overview, mapped = overview, overview.mapped
        _offer(self.year, _("All years"), {year: str(year) for year in overview.years})
        has_any = bool(len(mapped.photos)) or self._query() != q.EVERYTHING
        self._content.present(self._both if has_any else self.empty)
        self.person.setVisible(has_any)
        self.year.setVisible(has_any)
        self.unplaced.setText(_("{count} without a place").format(count=number(overview.without_place)))
        self.unplaced.setVisible(overview.without_place > 0)
        count = len(overview.countries)
        where = ngettext("{photos} in {count} country", "{photos} in {count} countries", count)
        about = where.format(photos=photo_count(len(mapped.photos)), count=count)
        self.header.set_title(_("Places"), about if count else _("No photo matches") * has_any)
        self.list.fill(overview.countries)
        self.map.set_photos(mapped)
        self._offer_photos()
        if self._refit and len(mapped.photos):
            self._refit = False
            self.map.fit()

    def _in(self, places: list[int]) -> np.ndarray:
        assert self._overview
        return np.isin(self._overview.mapped.places, places)

    def _offer_photos(self) -> None:
        count = int(self._in(self.list.places()).sum())
        self.show_chosen.setText(counted("Show {count} photo", "Show {count} photos", count))
        self.show_chosen.setVisible(count > 0)

    def _show_on_map(self, places: list[int]) -> None:
        assert self._overview
        self.map.frame(self._overview.mapped.points[self._in(places)])
        self._offer_photos()

    def _open(self, chosen: np.ndarray) -> None:
        """`chosen` is (photos,), and says which of the mapped ones."""
        assert self._overview
        mapped = self._overview.mapped
        title = gazetteer.title_for(np.unique(mapped.places[chosen]).tolist()) or _("On the map")
        about = [box.currentText() for box in (self.person, self.year) if box.currentData()]
        if guessed := int(mapped.guessed[chosen].sum()):
            about.append(_("{count} by a guess from their event").format(count=number(guessed)))
        query = q.AllOf((q.Chosen(tuple(mapped.photos[chosen].tolist())),))
        self.session.router.open_photos(query, title, " · ".join(about))

    def _open_unplaced(self) -> None:
        def show(query: q.Query) -> None:
            self.session.router.open_photos(q.AllOf((narrowed, query)), _("Without a place"))

        narrowed = self._query()
        self.session.reader.read(
            self, partial(self.session.library.search.parse, "no place"), show, "unplaced"
        )


def _offer(box: QComboBox, everything: str, choices: dict[int, str]) -> None:
    """Keeps what is chosen, if it is still there."""
    entries = [(everything, None), *((text, value) for value, text in choices.items())]
    if entries != [(box.itemText(row), box.itemData(row)) for row in range(box.count())]:
        chosen = box.currentData()
        box.clear()
        for text, value in entries:
            box.addItem(text, value)
        box.setCurrentIndex(max(0, box.findData(chosen)))
