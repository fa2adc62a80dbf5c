"""One card an event: its cover, its title, its dates and who was there."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from famgui.domain.photos import Event
from famgui.domain.social import EventCard
from famgui.i18n import _
from famgui.i18n.formats import days_text
from famgui.ui.grids.cards import CardGrid
from famgui.ui.grids.geometry import Group
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.portraits import inset, paint_portrait
from famgui.ui.widgets.text import event_count, photo_count

FACE, FACE_STEP, MOST_FACES = 30, 24, 5


def dates_text(event: Event) -> str:
    """Without repeating the month or the year."""
    if event.start is None or event.end is None:
        return _("No date")
    return days_text(event.start, event.end)


def event_title(event: Event) -> str:
    return event.title or dates_text(event)


def event_facts(event: Event) -> str:
    return " · ".join([*([dates_text(event)] if event.title else []), photo_count(event.photos)])


class EventGrid(CardGrid):
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__(session, 216, _("Events"))
        self.cards: dict[int, EventCard] = {}

    def set_cards(self, cards: Sequence[EventCard]) -> None:
        self.cards = {card.event.id: card for card in cards}
        years = groupby(cards, key=lambda card: card.event.start and card.event.start.year)
        counts = [(year, len(list(theirs))) for year, theirs in years]
        groups = [
            Group(count, str(year or _("No date")), event_count(count) if count > 1 else "")
            for year, count in counts
        ]
        self.set_items(list(self.cards), groups)

    def describe(self, item: int) -> Sequence[str]:
        card, known = self.cards[item], self.session.state.people
        names = ", ".join(known[person].label for person in card.people[:MOST_FACES] if person in known)
        return event_title(card.event), event_facts(card.event), names

    def cover_photos(self, item: int) -> Sequence[int]:
        return (self.cards[item].cover,)

    def paint_cover(self, painter: QPainter, index: int, cover: QRect) -> None:
        card = self.cards[self.ids[index]]
        self.paint_photo(painter, QRectF(cover), card.cover)
        self._paint_people(painter, card, cover)

    def _paint_people(self, painter: QPainter, card: EventCard, cover: QRect) -> None:
        """A row of portraits that overlap, ending in a count of the rest."""
        people = [self.session.state.people[id_] for id_ in card.people if id_ in self.session.state.people]
        shown = people if len(people) <= MOST_FACES else people[: MOST_FACES - 1]
        for slot in reversed(range(min(len(people), MOST_FACES))):
            spot = QRectF(cover.left() + 10 + slot * FACE_STEP, cover.bottom() - FACE - 9, FACE, FACE)
            if slot == len(shown):
                spot.translate(FACE - FACE_STEP + 2, 0)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.window)
            painter.drawEllipse(inset(spot, -1.5))
            if slot < len(shown):
                paint_portrait(
                    painter, spot, self.session.portraits.get(shown[slot].cover, self.viewport(), FACE)
                )
            else:
                painter.setFont(font(0.8, bold=True))
                painter.setPen(colours.text)
                painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, f"+{len(people) - len(shown)}")

    def show_menu(self, position: QPoint) -> None:
        """Events have a menu of their own, not that of people and photos."""
        self.menu_wanted.emit(position)
