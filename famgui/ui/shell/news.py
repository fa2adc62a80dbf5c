"""What a scan brought: the family to meet after the first, and a line of what is new after later ones."""

import time
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from famgui.domain.query import AddedSince, AllOf, Shows
from famgui.domain.reports import Change, Finished, Report
from famgui.i18n import _
from famgui.library.browse.recent import News
from famgui.ui.family.page import FIRST_SCAN
from famgui.ui.routes import MeetRoute, QueryRoute, Route, Section
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.buttons import button, tool_button
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.portraits import PersonChip
from famgui.ui.widgets.strip import Strip
from famgui.ui.widgets.text import counted, label, number

TOLD_UNTIL = "news_told_until"
MOST_NAMED = 6


class NewsBar(QWidget):
    first_scan_ended = Signal()
    toggled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._since: float | None = None  # while the bar is up, later scans add to it
        self.title, self.chips = label(), Strip(PersonChip.HEIGHT)
        self.title.setFont(font(bold=True))
        frame = QFrame()
        frame.setProperty("kind", "news")
        hbox(
            self.title,
            (self.chips, 1),
            button(_("See All"), partial(session.router.go, Section.RECENT), "quiet"),
            tool_button("close", _("Dismiss"), self._dismiss),
            parent=frame,
            margins=(16, 6, 8, 6),
            spacing=10,
        )
        vbox(frame, parent=self, margins=(MARGIN, 0, MARGIN, 8))
        session.state.watch(self, Change.PEOPLE, self._follow_people)
        self.hide()

    def take(self, report: Report) -> None:
        if isinstance(report, Finished):
            self._read(self._since or float(str(self._session.remembered(TOLD_UNTIL) or 0)))

    def _follow_people(self) -> None:
        """Someone on the bar may have been named or hidden."""
        if self._since and not self._session.state.scanning:
            self._read(self._since)

    def _read(self, since: float) -> None:
        read = partial(self._session.library.recent.news, since)
        self._session.reader.read(self, read, partial(self._show, time.time()), slow=True)

    def _show(self, now: float, news: News) -> None:
        if not news.photos:
            self._dismiss()
            return
        self._session.remember(TOLD_UNTIL, now)
        if not news.since:
            self._session.remember(FIRST_SCAN, now)
            self._session.state.refresh(then=self.first_scan_ended.emit)
            return
        self._since = news.since
        title = counted("{count} new photo", "{count} new photos", news.photos)
        self.title.setText(title)
        chips: list[tuple[PersonChip, Route]] = []
        for person, count in news.known[:MOST_NAMED]:
            text = _("{count} new of {name}").format(count=number(count), name=person.label)
            theirs = QueryRoute(
                AllOf((Shows(person.id), AddedSince(news.since))),
                _("New of {name}").format(name=person.label),
            )
            chips.append((PersonChip(self._session, person, title=text), theirs))
        if newcomers := news.newcomers:
            text = counted("{count} new person", "{count} new people", len(newcomers))
            meet = MeetRoute(tuple(person.id for person in newcomers))
            # Early, so that it fits.
            chips.insert(1, (PersonChip(self._session, newcomers[0], title=text), meet))
        for chip, route in chips:
            chip.ground = colours.window
            chip.clicked.connect(lambda _checked=False, route=route: self._session.router.go(route))
        self.chips.fill([chip for chip, _route in chips])
        self.show()
        self.toggled.emit()

    def _dismiss(self) -> None:
        self._session.reader.cancel(self)
        self._since = None
        self.hide()
        self.toggled.emit()
