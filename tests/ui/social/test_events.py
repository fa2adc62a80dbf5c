"""The Events page, worked with the mouse and the keys."""

from datetime import datetime

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QPushButton

from famgui.domain.photos import Event
from famgui.ui.events.cards import dates_text
from famgui.ui.routes import Section
from famgui.ui.widgets.panel import PersonRow
from famgui.ui.widgets.portraits import PersonChip


@pytest.fixture
def page(user):
    user.open(Section.EVENTS)
    return user.page


def push(user, text):
    [found] = [
        each for each in user.page.findChildren(QPushButton) if each.isVisible() and each.text() == text
    ]
    user.click(found)


def listed(widget, kind=PersonRow):
    return [each.person.name for each in widget.findChildren(kind) if each.isVisible()]


def sizes(page):
    return [card.event.photos for card in page.grid.cards.values()]


def test_a_card_says_who_was_there_and_who_probably_was_and_opens_its_photos(page, user):
    user.select(page.grid.ids[0])
    assert set(listed(page.details, PersonChip)) == {"Mia", "Gran", "Mum", "Tom"}
    assert listed(page.details) == ["Dad"]
    user.press("Return")
    assert len(user.page.grid.ids) == 4


def test_a_renamed_event_stays_chosen(page, user):
    user.choose(user.right_click(page.grid.viewport(), user.spot(page.grid, page.grid.ids[1])), "Rename…")
    user.type("<i>Peaks</i> & lakes")
    user.press("Return")
    [chosen] = page.grid.selected()
    assert page.grid.cards[chosen].event.title == "<i>Peaks</i> & lakes"


def test_events_are_merged_and_undo_parts_them(page, user):
    before = sizes(page)
    user.select(*page.grid.ids[:2])
    push(user, "Merge into One Event")
    assert sizes(page) == [6, *before[2:]]
    user.press("Ctrl+Z")
    assert sizes(page) == before


def test_a_split_is_offered_at_the_longest_pause_and_can_be_changed(page, user):
    user.select(page.grid.ids[0])
    push(user, "Split…")
    grid = user.dialog.grid
    assert grid.selected() == tuple(grid.ids[:2])
    user.press("Ctrl+A")
    assert not user.dialog.accept_button.isEnabled()
    user.select(grid.ids[0], grid=grid)
    user.push("Split")
    assert sizes(page)[:2] == [3, 2], "the lone photo has no card"


def test_a_cover_is_chosen_and_undone(page, user):
    card = page.grid.cards[page.grid.ids[0]]
    user.select(card.event.id)
    push(user, "Cover…")
    other = next(photo for photo in user.dialog.grid.ids if photo != card.cover)
    user.select(other, grid=user.dialog.grid)
    user.push("Use as Cover")
    assert page.grid.cards[card.event.id].cover == other
    user.press("Ctrl+Z")
    assert page.grid.cards[card.event.id].cover == card.cover


def test_who_usually_comes_follows_the_words_and_the_known_guest(page, user):
    assert not page.guests.isVisible()
    push(user, "Who Usually Comes?")
    user.type("hiking")
    assert set(listed(page.guests.results)[:3]) == {"Tom", "Pal", "Coach"}
    assert page.guests.results.findChild(PersonRow).note == "Came to 6 of 6"
    page.guests.field.clear()
    push(user, "Add a Known Guest")
    user.type("Gran")
    user.press("Return")
    assert listed(page.guests.known) == ["Gran"]
    assert set(listed(page.guests.results)[:3]) == {"Tom", "Mum", "Mia"}


@pytest.mark.skipif(
    QLocale().language() not in (QLocale.Language.C, QLocale.Language.English), reason="month names"
)
@pytest.mark.parametrize(
    ("end", "text"),
    [
        (datetime(2021, 5, 3, 20), "3 May 2021"),
        (datetime(2021, 5, 5), "3–5 May 2021"),
        (datetime(2021, 6, 1), "3 May – 1 Jun 2021"),
        (datetime(2022, 5, 3), "3 May 2021 – 3 May 2022"),
        (None, "No date"),
    ],
)
def test_dates_repeat_nothing(end, text):
    assert dates_text(Event(1, "", end and datetime(2021, 5, 3), end, 1)) == text
