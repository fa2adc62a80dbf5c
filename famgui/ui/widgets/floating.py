"""The top of a card that floats over a drawing, and where that card goes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import tool_button
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.panel import Column, Panel
from famgui.ui.widgets.portraits import Portrait
from famgui.ui.widgets.text import label

PORTRAIT_SIDE, CARD_MARGIN = 56, 8


def add_head(
    session: Session,
    column: Column,
    title: str,
    note: str,
    close: Callable[[], object],
    person: Person | None = None,
) -> None:
    portraits = [Portrait(session, PORTRAIT_SIDE)] if person else []
    for portrait in portraits:
        portrait.set_person(person)
    words = Column()
    words.rows.setSpacing(0)
    words.rows.setAlignment(Qt.AlignmentFlag.AlignVCenter)
    words.rows.setContentsMargins(6 if person else 0, 0, 0, 0)
    words.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    heading = label(title, "heading", wrap=True)
    heading.setMinimumWidth(1)  # one long word must not widen the card
    words.add(heading)
    if note:
        words.add_note(note)
    column.add(*portraits, words, tool_button("close", _("Close"), close))


def float_over(card: Panel, canvas: QWidget, keep_clear: float | None) -> None:
    """On the right, unless it would cover the x that was just clicked and so take the second click."""
    card.resize(card.width(), min(card.needed_height(), canvas.height() - 2 * CARD_MARGIN))
    left = canvas.width() - card.width() - MARGIN
    card.move(MARGIN if keep_clear is not None and keep_clear > left - 2 * MARGIN else left, CARD_MARGIN)
