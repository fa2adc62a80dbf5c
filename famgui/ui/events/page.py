"""The Events page: cards, details of the chosen event, and “Who usually comes?” on request."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from famgui.domain.people import Person
from famgui.domain.photos import Event
from famgui.domain.query import AnyOf, InEvent
from famgui.domain.reports import Change
from famgui.domain.social import EventCard, LikelyGuest
from famgui.i18n import _
from famgui.ui.events.cards import EventGrid, dates_text, event_facts, event_title
from famgui.ui.events.dialogs import CoverDialog, RenameDialog, SplitEventDialog
from famgui.ui.events.guests import GuestPanel
from famgui.ui.grids.controls import is_turned, turn_button, turn_round
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import MenuEntry, action, button, popup_menu
from famgui.ui.widgets.empty import EmptyState
from famgui.ui.widgets.floating import add_head, float_over
from famgui.ui.widgets.flow import FlowLayout
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.page import MARGIN, Page
from famgui.ui.widgets.panel import Column, Panel, person_link
from famgui.ui.widgets.portraits import PersonChip
from famgui.ui.widgets.screens import Screens
from famgui.ui.widgets.text import ElidedLabel, event_count, photo_count

MOST_LISTED = 40
EVENTS_A_GROUP = 100  # SQLite refuses a thousand alternatives in a row


class EventsPage(Page):
    watches = Change.EVENTS | Change.PEOPLE | Change.FACES | Change.PHOTOS

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Events"))
        self.grid, self.details, self.guests = EventGrid(session), Panel(), GuestPanel(session)
        self.also_there = Column()
        advice = _("Photos are sorted into events by their dates, places and folders as they are read.")
        self.empty = EmptyState("calendar-blank-outline", _("No events yet"), advice)
        self._ask = button(_("Who Usually Comes?"), self._ask_who_comes, icon_name="account-group-outline")
        self._ask.setCheckable(True)
        self.header.add(self._ask)
        self.header.add(turn_button(self._turn))
        self.grid.addAction(turn := action(self.grid, "", self._turn, "O"))
        turn.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._side = QWidget()
        self._side.hide()
        hbox(self.guests, parent=self._side, margins=(0, 8, MARGIN, 16))
        self._full = QWidget()
        hbox((self.grid, 1), self._side, parent=self._full, margins=0, spacing=0)
        self._full.setFocusProxy(self.grid)
        # It floats: beside the grid it would move the cards away before the second click of a double click.
        self.details.setParent(self.grid)
        self.details.hide()
        self._stack = Screens(self._full, self.empty)
        self.body.addWidget(self._stack, 1)
        self.setFocusProxy(self._stack)
        self.grid.opened.connect(lambda index: self._open(self.grid.cards[self.grid.ids[index]].event))
        self.grid.selection_changed.connect(self._describe)
        self.grid.menu_wanted.connect(self._show_menu)

    def refresh(self) -> None:
        self.session.reader.read_in_turn(self, self.session.library.social.events, self._show)

    def selection(self) -> Selection:
        if not (cards := self._chosen()):
            return Selection()
        events = tuple(InEvent(card.event.id) for card in cards)
        query = AnyOf(
            tuple(AnyOf(events[at : at + EVENTS_A_GROUP]) for at in range(0, len(events), EVENTS_A_GROUP))
        )
        return Selection(query=query, title=event_title(cards[0].event))

    def _turn(self) -> None:
        turn_round(self.session, "events")
        self.grid.set_cards([])
        self.invalidate()

    def _chosen(self) -> list[EventCard]:
        return [self.grid.cards[event] for event in self.grid.selected()]

    def _show(self, cards: list[EventCard]) -> None:
        # An event that the user renames, merges or splits gets a new id, but keeps its cover.
        covers = {card.cover for card in self._chosen()}
        cards = [card for card in cards if card.event.photos > 1]
        if is_turned(self.session, "events"):
            cards.reverse()
            cards.sort(key=lambda card: card.event.start is None)
        self.grid.set_cards(cards)
        self.grid.select({*self.grid.chosen, *(card.event.id for card in cards if card.cover in covers)})
        self.header.set_title(_("Events"), event_count(len(cards)) if cards else "")
        self._stack.present(self._full if cards else self.empty)
        self._ask.setVisible(bool(cards))
        if self._ask.isChecked():
            self.guests.refresh()
        self._describe()

    def _describe(self) -> None:
        cards = self._chosen()
        self.details.setVisible(bool(cards))
        match cards:
            case []:
                pass
            case [card]:
                self._describe_one(card)
                read = partial(self.session.library.social.also_there, card.event.id)
                self.session.reader.read_in_turn(
                    self, read, partial(self._show_also_there, card.event.id), "details"
                )
            case _several:
                self._describe_several(cards)
        self._move_details()

    def _describe_one(self, card: EventCard) -> None:
        column, event, known = self.details.column, card.event, self.session.state.people
        people = [known[person] for person in card.people if person in known]
        if column.begin((card, people)):
            add_head(self.session, column, event_title(event), event_facts(event), self._close_details)
            show, *edits = (button(text, run) for text, _icon, run in self._commands([card]))
            show.setProperty("kind", "primary")
            column.add(show, gap=6)
            column.add(*edits, gap=2)
            self.also_there = Column()
            column.add_heading(_("Who was there"))
            column.add(self._chips(people[:MOST_LISTED]))
            if len(people) > MOST_LISTED:
                column.add_note(_("And {count} more").format(count=len(people) - MOST_LISTED))
            elif not people:
                column.add_note(_("Nobody known is in these photos."))
            column.add(self.also_there)

    def _show_also_there(self, event: int, also_there: list[LikelyGuest]) -> None:
        if self.grid.chosen == {event} and self.also_there.begin(also_there) and also_there:
            self.also_there.add_heading(_("Probably also there"))
            self.also_there.add_note(_("In none of these photos, but usually at events like this one."))
            for likely in also_there:
                self.also_there.add(
                    person_link(self.session, likely.person, likely.person.word_text, likely.score)
                )
            self._move_details()

    def _close_details(self) -> None:
        self.grid.select(())

    def _chips(self, people: list[Person]) -> QWidget:
        chips = QWidget()
        flow = FlowLayout(chips, spacing=4)
        for person in people:
            chip = PersonChip(self.session, person)
            chip.clicked.connect(lambda _checked, person=person.id: self.session.router.open_person(person))
            flow.addWidget(chip)
        return chips

    def _describe_several(self, cards: list[EventCard]) -> None:
        column = self.details.column
        if column.begin(cards):
            photos = photo_count(sum(card.event.photos for card in cards))
            add_head(self.session, column, event_count(len(cards)), photos, self._close_details)
            for text, _icon, run in self._commands(cards):
                column.add(button(text, run, "primary"), gap=6)
            column.rows.addSpacing(6)
            for card in cards[:MOST_LISTED]:
                column.add(ElidedLabel(event_title(card.event), "muted"))

    def _commands(self, cards: list[EventCard]) -> list[MenuEntry]:
        session, event = self.session, cards[0].event
        if len(cards) > 1:
            merge = partial(session.library.correct.merge_events, [card.event.id for card in cards])
            store = partial(session.editor.correct, merge, text=_("Merged into one event"))
            return [(_("Merge into One Event"), "call-merge", store)]
        return [
            (_("Show Photos"), "image-multiple-outline", partial(self._open, event)),
            (_("Rename…"), "pencil-outline", lambda: RenameDialog(session, self.window(), event).open()),
            (_("Split…"), "call-split", lambda: SplitEventDialog(session, self.window(), event).open()),
            (_("Cover…"), "image-outline", lambda: CoverDialog(session, self.window(), cards[0]).open()),
        ]

    def _show_menu(self, position: QPoint) -> None:
        menu = popup_menu(self, self._commands(self._chosen()))
        self.session.commands.add_to(menu, "export")
        menu.popup(position)

    def _open(self, event: Event) -> None:
        self.session.router.open_photos(
            InEvent(event.id), event_title(event), dates_text(event) if event.title else ""
        )

    def _ask_who_comes(self) -> None:
        self._side.setVisible(self._ask.isChecked())
        if self._ask.isChecked():
            self.grid.select(())
            self.guests.refresh()
            self.guests.field.setFocus()

    def _move_details(self) -> None:
        current = self.grid.current
        float_over(
            self.details,
            self.grid,
            None if current is None else self.grid.area_of(current).right() - 2 * MARGIN,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._move_details()
