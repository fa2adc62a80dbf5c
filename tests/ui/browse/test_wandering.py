"""A user who clicks and types at random, and does not wait for answers."""

import random
from functools import partial

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from famgui.domain.query import Shows
from famgui.ui.routes import Section
from tests.ui.browse.hands import CONTROL, LEFT, PLAIN, SHIFT

STEPS = 150
PLACES = Section.FAMILY, Section.PHOTOS, Section.FAVOURITES, Section.UNGROUPED
KEYS = "Left Right Up Down PageDown End Home Space Return Escape C X H 1 3 7 0 Delete Period".split()  # noqa: SIM905


@pytest.mark.parametrize("seed", [0])
def test_nothing_fails_and_the_page_ends_up_true(window, session, library, wait_idle, seed):
    dice = random.Random(seed)

    def click():
        spot = QPoint(dice.randrange(230, window.width()), dice.randrange(90, window.height()))
        target = window.childAt(spot)
        clicking = dice.choice([QTest.mouseClick] * 4 + [QTest.mouseDClick])
        clicking(target, LEFT, dice.choice([PLAIN, PLAIN, CONTROL, SHIFT]), target.mapFrom(window, spot))

    def type_key():
        key = getattr(Qt.Key, f"Key_{dice.choice(KEYS)}")
        QTest.keyClick(QApplication.focusWidget() or window, key, dice.choice([PLAIN, PLAIN, SHIFT]))

    def merge():
        gone, kept = dice.sample(list(session.state.people), 2)
        session.editor.correct(partial(library.correct.merge, [gone], kept))

    acts = [
        *[click, type_key] * 5,
        lambda: session.router.go(dice.choice(PLACES)),
        lambda: session.router.open_person(dice.choice(list(session.state.people))),
        lambda: session.router.open_search(dice.choice(["child", "#2 or #3", "(", "2015"])),
        lambda: dice.choice([merge, session.editor.undo, session.editor.undo, session.editor.redo])(),
        session.router.back,
        wait_idle,
    ]
    for _ in range(STEPS):
        dice.choice(acts)()
        QApplication.processEvents()
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in window.findChildren(QDialog):
            dialog.reject()

    wait_idle()
    person = next(iter(session.state.people))
    session.router.go(Section.FAMILY)
    session.router.open_person(person)
    window.navigator.page.tabs.buttons[0].click()
    wait_idle()
    assert window.grid.ids == library.browse.timeline(Shows(person)).ids
    assert set(session.state.people.values()) == set(library.browse.people(hidden=True))
