import re
import sys
from functools import partial

import pytest
from PySide6.QtCore import QPoint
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
from famgui.ui.routes import Section
from famgui.ui.session import Session
from famgui.ui.shell.window import MainWindow
from famgui.ui.theme.appearance import Appearance
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.dialog import Dialog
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


def rename(window, wait_idle, name):
    person = next(iter(window.session.state.people))
    window.session.editor.correct(partial(window.session.library.correct.name, person, name))
    wait_idle()
    return person


def test_undo_and_redo_are_named_and_have_their_keys(window, library, wait_idle):
    undo, redo = window.menus.undo, window.menus.redo
    assert not undo.isEnabled() and not redo.isEnabled()
    person = rename(window, wait_idle, "Ann")
    assert "Ann" in undo.text()
    key("Z", CONTROL)
    wait_idle()
    assert library.browse.person(person).name is None
    assert "Ann" in redo.text() and not undo.isEnabled()
    key("Z", CONTROL | SHIFT)
    wait_idle()
    assert window.session.state.people[person].name == "Ann"


def test_what_followed_joins_the_toast_of_its_correction(window, wait_idle):
    rename(window, wait_idle, "Ann")
    window.scanning.take(Followed(("14 more photos of Ann",)))
    assert window.toasts.toast.followed == ("14 more photos of Ann",)
    assert window.toasts.action_button.isVisible()
    assert "14 more" not in window.toasts.accessibleName()
    window.toasts.details_button.click()
    assert "14 more photos of Ann" in [each.text() for each in window.toasts.details.findChildren(QLabel)]
    window.toasts.details.close()


def test_a_long_message_stays_one_line_in_its_own_place(window, wait_idle):
    window.resize(900, 600)
    window.session.toasts.say("Done")
    height = window.toasts.height()
    window.session.toasts.say("A great deal to say. " * 20, "Undo", print)
    wait_idle()
    search = window.search.rect().translated(window.search.mapTo(window, QPoint()))
    assert window.toasts.height() <= height + 4 and window.toasts.details_button.isVisible()
    assert window.rect().contains(window.toasts.geometry())
    assert not search.intersects(window.toasts.geometry())


def test_a_toast_never_offers_to_undo_a_later_change(window, library, wait_idle):
    person = rename(window, wait_idle, "Ann")
    window.session.editor.correct(partial(library.correct.hide, [person]), toast=False)
    wait_idle()
    assert not window.toasts.isVisible()


def test_a_refusal_is_a_plain_message(window, library, wait_idle):
    window.session.editor.correct(
        partial(library.correct.birth, next(iter(window.session.state.people)), "yesterday")
    )
    wait_idle()
    assert window.toasts.isVisible() and window.toasts.toast.error


def test_a_change_made_elsewhere_shows(window, library, wait_idle):
    person = window.grid.ids[0]
    library.correct.name(person, "Ann")
    window.session.state.refresh()
    wait_idle()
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


def test_the_models_banner_stays_dismissed_and_refuses_a_wrong_folder(
    window, wait_idle, tmp_path, monkeypatch
):
    banner = window.models_banner
    window.scanning.take(ModelsMissing("The download failed."))
    assert banner.text.text() == "The download failed."
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press("Choose Folder…", banner)
    wait_idle()
    assert window.toasts.toast.error and banner.isVisible()
    press("Dismiss", banner)
    window.scanning.take(ModelsMissing("The download failed."))
    assert not banner.isVisible()


def test_an_unforeseen_error_is_shown_once_and_logged_without_names(window, library, wait_idle, monkeypatch):
    def fail():
        raise KeyError("Ann Smith")

    monkeypatch.setattr(sys, "excepthook", window.errors.caught)
    for _ in range(2):
        window.session.reader.read(window, fail, print)
        wait_idle()
    press("Copy Details", dialog_of(window))
    assert "KeyError: 'Ann Smith'" in QGuiApplication.clipboard().text()
    press("Carry On", dialog_of(window))
    log = (library.folder / "window.log").read_text()
    assert log.count("KeyError") == 1 and "in fail" in log and "Ann" not in log
    person = rename(window, wait_idle, "Bob")
    assert window.grid.people[person].name == "Bob"


def test_a_backup_is_saved_and_restored_from_the_file_menu(window, library, wait_idle, tmp_path, monkeypatch):
    for question in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, question, lambda *_: (str(tmp_path / "kept.sqlite"), ""))
    rename(window, wait_idle, "Ann")
    choose("Back Up…", menu_bar(window, "File"))
    rename(window, wait_idle, "Bob")
    choose("Restore a Backup…", menu_bar(window, "File"))
    press("Choose a File…", dialog_of(window))
    wait_idle()
    assert {person.name for person in window.session.state.people.values()} == {"Ann", None}


def test_layout_size_and_theme_are_remembered(window, library):
    window.session.theme.choose(Appearance.DARK)
    assert window.grab().toImage().pixelColor(900, 50).lightness() < 70
    visit(window, "Photos")
    key("Equal", CONTROL)
    window.sidebar.parent().setSizes([300, 980])
    window.close()
    window.session.settings.sync()

    session = Session(library)
    again = MainWindow(session)
    again.show()
    assert colours.dark and again.navigator.route is Section.PHOTOS
    assert (again.sidebar.width(), session.tile_size.side) == (window.sidebar.width(), 208)
    session.theme.choose(Appearance.SYSTEM)
    session.close()
    again.deleteLater()


def test_every_page_fits_the_smallest_window_with_named_controls_and_plain_words(window, wait_idle):
    window.resize(window.minimumSize())
    places = [partial(window.session.router.go, section) for section in Section]
    for go in (*places, partial(window.session.router.open_person, rename(window, wait_idle, "Ann " * 20))):
        go()
        wait_idle()
        if window.grid and window.grid.ids:
            click(window.grid, 0)
            wait_idle()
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


def test_a_dialog_grows_with_its_words(window, wait_idle):
    dialog = Dialog(window.session, window, "Title", "Done")
    dialog.say("Title", "Short")
    dialog.open()
    wait_idle()
    dialog.say("Title", "Many more words. " * 30)
    wait_idle()
    assert dialog.note.height() >= dialog.note.heightForWidth(dialog.note.width())
    dialog.close()
