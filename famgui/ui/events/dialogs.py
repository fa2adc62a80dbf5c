"""Renaming an event, splitting it, and choosing its cover."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from famgui.domain.photos import Event, Timeline
from famgui.domain.query import InEvent
from famgui.domain.social import EventCard
from famgui.i18n import _
from famgui.ui.events.cards import event_title
from famgui.ui.grids.geometry import Spacing
from famgui.ui.grids.photos import PhotoGrid
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog, TextDialog
from famgui.ui.widgets.text import photo_count


class RenameDialog(TextDialog):
    def __init__(self, session: Session, parent: QWidget, event: Event) -> None:
        super().__init__(session, parent, _("Name this event"), _("Save"), _("Name"), event.title)
        self._event = event

    def submit(self) -> None:
        self.store(
            partial(self.session.library.correct.rename_event, self._event.id, self.field.text()),
            text=_("Event renamed"),
        )


def _photos_to_choose_from(session: Session) -> PhotoGrid:
    grid = PhotoGrid(session)
    grid.spacing = Spacing(104, margin=0)
    grid.scrubber.hide()  # it shows years
    grid.setViewportMargins(0, 0, 0, 0)
    grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    grid.opened.disconnect()  # the viewer would open behind the dialog
    grid.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
    grid.setMinimumHeight(360)
    return grid


class CoverDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, card: EventCard) -> None:
        title = _("Choose the cover of “{title}”").format(title=event_title(card.event))
        super().__init__(session, parent, title, _("Use as Cover"), 720)
        self._cover = card.cover
        self.grid = _photos_to_choose_from(session)
        self.grid.setSelectionMode(self.grid.SelectionMode.SingleSelection)
        self.grid.opened.connect(self.submit)
        self.grid.selection_changed.connect(lambda: self.accept_button.setEnabled(len(self.grid.chosen) == 1))
        self.body.addWidget(self.grid, 1)
        session.reader.read(
            self, partial(session.library.browse.timeline, InEvent(card.event.id)), self._show
        )

    def _show(self, timeline: Timeline) -> None:
        self.grid.set_timeline(timeline)
        self.grid.go_to(self._cover)
        self.grid.setFocus()

    def submit(self) -> None:
        if chosen := self.grid.selected():
            self.store(partial(self.session.library.correct.event_cover, chosen[0]), text=_("Cover changed"))


class SplitEventDialog(Dialog):
    """Opens with the likeliest division chosen: all that follows the longest pause."""

    def __init__(self, session: Session, parent: QWidget, event: Event) -> None:
        super().__init__(session, parent, "", _("Split"), 720)
        self._event = event
        self.grid = _photos_to_choose_from(session)
        self.grid.selection_changed.connect(self._count)
        self.body.addWidget(self.grid, 1)
        self._count()
        session.reader.read(self, partial(session.library.browse.timeline, InEvent(event.id)), self._show)

    def _show(self, timeline: Timeline) -> None:
        self.grid.set_timeline(timeline)
        pauses = [
            later - earlier for later, earlier in pairwise(at for at in timeline.moments if at is not None)
        ]
        if any(pauses):
            last = pauses.index(max(pauses))
            self.grid.go_to(timeline.ids[last])
            self.grid.select(timeline.ids[: last + 1])
        self.grid.setFocus()

    def _count(self) -> None:
        leaving = len(self.grid.chosen)
        possible = 0 < leaving < len(self.grid.ids)
        plan = _("{leaving} will make a new event, and {staying} will stay.").format(
            leaving=photo_count(leaving), staying=photo_count(len(self.grid.ids) - leaving)
        )
        title = _("Split “{title}”").format(title=event_title(self._event))
        self.say(title, plan if possible else _("Choose the photos that belong to another event."))
        self.accept_button.setEnabled(possible)

    def submit(self) -> None:
        self.store(
            partial(self.session.library.correct.split_event, self._event.id, self.grid.selected()),
            text=_("Split into two events"),
        )
