"""“Who usually comes?”: the likely guests of an event that the user describes."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from famgui.domain.people import Person
from famgui.domain.social import Factor, LikelyGuest
from famgui.i18n import _
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button, tool_button
from famgui.ui.widgets.panel import Column, Panel, person_link
from famgui.ui.widgets.text import counted, label, number

MOST_GUESTS = 12
UNLIKELY = 0.05  # of the likeliest guest's score


class GuestPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._known: list[int] = []
        self.field = QLineEdit(placeholderText=_("Birthday, Christmas, football…"), clearButtonEnabled=True)
        self.field.setAccessibleName(_("Kind of event"))
        self.field.textChanged.connect(self.refresh)
        self.known, self.results = Column(), Column()
        self.column.add(label(_("Who usually comes?"), "heading"))
        self.column.add(self.field, gap=4)
        self.column.add(self.known)
        self.column.add(self.results)

    def refresh(self) -> None:
        session, text = self._session, self.field.text()
        known = [person for id_ in self._known if (person := session.state.visible.get(id_))]
        self._show_known(known)
        predict = partial(
            session.library.social.predict, text, [person.id for person in known], most=MOST_GUESTS
        )
        session.reader.read_in_turn(self, predict, partial(self._show, bool(text.strip())))

    def _show_known(self, known: list[Person]) -> None:
        if not self.known.begin(known):
            return
        for person in known:
            tip = _("Remove {name}").format(name=person.label)
            remove = tool_button("close", tip, partial(self._toggle, person.id))
            self.known.add(person_link(self._session, person, _("Is coming")), remove)
        self.known.add(button(_("Add a Known Guest"), self._pick, "quiet", "plus"))

    def _pick(self) -> None:
        picker = PersonPicker(
            self._session,
            self.window(),
            _("Who is sure to come?"),
            self._known,
            with_hidden=False,
            with_pets=False,
        )
        picker.person_chosen.connect(self._toggle)
        picker.open()

    def _toggle(self, person: int) -> None:
        self._known = (
            [other for other in self._known if other != person]
            if person in self._known
            else [*self._known, person]
        )
        self.refresh()

    def _show(self, typed: bool, guests: list[LikelyGuest]) -> None:
        if not self.results.begin((typed, guests)):
            return
        self.results.add_note(_basis(typed, guests), gap=2)
        for guest in guests:
            if (share := guest.score / guests[0].score) >= UNLIKELY:
                self.results.add(person_link(self._session, guest.person, _why(guest), share))


def _why(guest: LikelyGuest) -> str:
    """Someone who is new has missed nothing, so "0 of 11" would mislead."""
    record = _("Came to {came} of {events}").format(
        came=number(guest.came), events=number(guest.similar_events)
    )
    is_untried = not guest.came and any(reason.factor is Factor.NEW for reason in guest.reasons)
    return "\n".join([record] * (not is_untried) + [reason.text for reason in guest.reasons])


def _basis(typed: bool, guests: list[LikelyGuest]) -> str:
    if not guests:
        return _("Nobody to suggest yet.")
    if guests[0].has_words:
        return counted(
            "Going by {count} event like it", "Going by {count} events like it", guests[0].similar_events
        )
    return (
        _("No event has those words, so this goes by all events.")
        if typed
        else _("Going by all events, the recent ones most")
    )
