import re
import sys
from functools import partial

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QFileDialog,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)

from famgui.domain.reports import Failed, Followed, ModelsMissing, Paused, Phase, Progress
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.places import Section
from famgui.ui.session import Session
from famgui.ui.shell.window import MainWindow
from famgui.ui.theme.appearance import Appearance
from famgui.ui.theme.colours import colours
from tests.ui.browse.hands import (
    CONTROL,
    SHIFT,
    choose,
    click,
    dialog_of,
    key,
    menu_bar,
    press,
    visit,
)


def rename(window, settle, name):
    person = next(iter(window.session.people))
    window.session.correct(partial(window.session.library.correct.name, person, name))
    settle()
    return person


def test_undo_and_redo_are_named_and_have_their_keys(window, library, settle):
    undo, redo = window.menus.undo, window.menus.redo
    assert not undo.isEnabled() and not redo.isEnabled()
    person = rename(window, settle, "Ann")
    assert "Ann" in undo.text()
    key("Z", CONTROL)
    settle()
    assert library.browse.person(person).name is None
    assert "Ann" in redo.text() and not undo.isEnabled()
    key("Z", CONTROL | SHIFT)
    settle()
    assert window.session.people[person].name == "Ann"


def test_what_followed_joins_the_toast_of_its_correction(window, settle):
    rename(window, settle, "Ann")
    window.scanning.take(Followed(("14 more photos of Ann",)))
    assert window.toasts.toast.followed == ("14 more photos of Ann",)
    assert window.toasts.action_button.isVisible()
    assert window.rect().contains(window.toasts.geometry())


def test_a_toast_never_offers_to_undo_a_later_change(window, library, settle):
    person = rename(window, settle, "Ann")
    window.session.correct(partial(library.correct.hide, [person]), toast=False)
    settle()
    assert not window.toasts.isVisible()


def test_a_refusal_is_a_plain_message(window, library, settle):
    window.session.correct(partial(library.correct.birth, next(iter(window.session.people)), "yesterday"))
    settle()
    assert window.toasts.isVisible() and window.toasts.toast.error


def test_a_change_made_elsewhere_shows(window, library, settle):
    person = window.grid.ids[0]
    library.correct.name(person, "Ann")
    window.session.reload_if_changed()
    settle()
    assert window.grid.people[person].name == "Ann"


def test_progress_has_time_left_and_turns_into_resume_or_a_reason(window, qtbot):
    status = window.status
    window.scanning.take(Progress(Phase.READING, 250, 1000, 190))
    qtbot.waitUntil(status.isVisible)
    assert re.search(r"250 of 1.?000 photos · about 3 minutes left", status.text.text())
    assert status.bar.value() * 4 == status.bar.maximum() and status.pause.isVisible()
    window.scanning.take(Paused())
    assert status.resume.isVisible() and not status.pause.isVisible()
    window.scanning.take(Failed("The disk is full."))
    assert status.text.text() == "The disk is full." and status.retry.isVisible()


def test_the_models_banner_stays_dismissed_and_refuses_a_wrong_folder(window, settle, tmp_path, monkeypatch):
    banner = window.models_banner
    window.scanning.take(ModelsMissing("The download failed."))
    assert banner.text.text() == "The download failed."
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press("Choose folder…", banner)
    settle()
    assert window.toasts.toast.error and banner.isVisible()
    press("Dismiss", banner)
    window.scanning.take(ModelsMissing("The download failed."))
    assert not banner.isVisible()


def test_an_unforeseen_error_is_shown_once_and_logged_without_names(window, library, settle, monkeypatch):
    def fail():
        raise KeyError("Ann Smith")

    monkeypatch.setattr(sys, "excepthook", window.mishaps.caught)
    for _ in range(2):
        window.session.read(window, fail, print)
        settle()
    press("Copy details", dialog_of(window))
    assert "KeyError: 'Ann Smith'" in QGuiApplication.clipboard().text()
    press("Carry on", dialog_of(window))
    log = (library.folder / "window.log").read_text()
    assert log.count("KeyError") == 1 and "in fail" in log and "Ann" not in log
    person = rename(window, settle, "Bob")
    assert window.grid.people[person].name == "Bob"


def test_a_backup_is_saved_and_restored_from_the_file_menu(window, library, settle, tmp_path, monkeypatch):
    for question in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, question, lambda *_: (str(tmp_path / "kept.sqlite"), ""))
    rename(window, settle, "Ann")
    choose("Back Up…", menu_bar(window, "File"))
    rename(window, settle, "Bob")
    choose("Restore a Backup…", menu_bar(window, "File"))
    press("Choose a file…", dialog_of(window))
    settle()
    assert {person.name for person in window.session.people.values()} == {"Ann", None}


def test_layout_size_and_theme_are_remembered(window, library):
    window.session.set_appearance(Appearance.DARK)
    assert window.grab().toImage().pixelColor(900, 50).lightness() < 70
    visit(window, "Photos")
    key("Equal", CONTROL)
    window.sidebar.parent().setSizes([300, 980])
    window.close()
    window.session.settings.sync()

    session = Session(library)
    again = MainWindow(session)
    again.show()
    assert colours.dark and again.navigator.place is Section.PHOTOS
    assert (again.sidebar.width(), session.tile_size.side) == (window.sidebar.width(), 208)
    session.set_appearance(Appearance.SYSTEM)
    session.close()
    again.deleteLater()


def test_every_page_fits_the_smallest_window_with_named_controls_and_plain_words(window, settle):
    window.resize(window.minimumSize())
    places = [partial(window.session.open_section, section) for section in Section]
    for go in (*places, partial(window.session.open_person, rename(window, settle, "Ann " * 20))):
        go()
        settle()
        if window.grid and window.grid.ids:
            click(window.grid, 0)
            settle()
        assert window.navigator.page.minimumSizeHint().width() <= window.navigator.width()
        for widget in filter(QWidget.isVisible, window.navigator.page.findChildren(QWidget)):
            text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
            assert not re.search("cluster|embedding|embedding|inference", text + widget.toolTip(), re.I)
            if isinstance(widget, QAbstractButton | QLineEdit | QSlider | TileGrid):
                assert text or widget.accessibleName() or isinstance(widget.parent(), QLineEdit), widget


@pytest.mark.parametrize(
    ("entry", "words"), [("About famgui", "General Public"), ("How to Search", "Ann at 3")]
)
def test_help(window, entry, words):
    choose(entry, menu_bar(window, "Help"))
    assert any(words in label.text() for label in dialog_of(window).findChildren(QLabel))
