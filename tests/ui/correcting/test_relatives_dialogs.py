"""Sharing with a relative, receiving from one, and their differences in Review."""

import shutil

import pytest

from famgui.catalog import meta
from famgui.domain.query import Chosen
from famgui.library.library import Library
from famgui.ui.routes import Section
from famgui.ui.shell.backups import RestoreDialog


@pytest.fixture
def sister(_first_library, tmp_path):
    """Her library has the same photos and faces."""
    with Library(shutil.copytree(_first_library[0], tmp_path / "sister")) as sister:
        with sister.catalog.writing() as db:
            meta.put(db, meta.Key.IDENTITY, "sister")
        yield sister


def test_a_dropped_file_is_previewed_added_asked_about_and_undone(user, sister, tmp_path):
    who = user.people[0]
    for library, name, born in ((sister, "Rose", "1950"), (user.library, "Mum", "1951")):
        library.correct.name(who.id, name)
        library.correct.birth(who.id, born)
    photo = user.face(who.cover).photo
    sister.relatives.share(Chosen((photo,)), file := tmp_path / "rose.famshare")

    user.window.add_folders([file])
    user.wait_idle()
    assert [tick.text() for tick in user.dialog.joins.values()] == ["Rose is your Mum"]
    user.push("Add to Library")
    assert user.dialog is None
    assert user.library.browse.person(who.id).names == ("Mum", "Rose")

    user.open(Section.REVIEW)
    view = user.page.differences
    assert [view.question.text(), *(each.text() for each in view.answers)] == [
        "When was Mum born?",
        "1951",
        "1950",
    ]
    user.press("Shift+Return")
    assert user.library.browse.person(who.id).birth_given == "1950"
    assert not view.isVisible()
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.library.browse.person(who.id).names == ("Mum",)


def test_the_selection_is_shared_and_a_file_that_is_not_one_is_refused(user, tmp_path):
    user.open(Section.PHOTOS)
    user.select(*user.library.browse.timeline().ids[:2])
    user.choose(user.open_menu("File"), "Share with a Relative…")
    user.dialog.file.setText(str(tmp_path / "For Ann"))
    user.push("Share")
    assert (user.dialog.report.photos, user.dialog.report.path.name) == (2, "For Ann.famshare")
    user.push("Close")
    (letter := tmp_path / "letter.famshare").write_text("Dear Ann")
    user.window.add_folders([letter])
    user.wait_idle()
    assert "damaged" in user.dialog.error.text()


def test_her_backup_is_added_unless_the_user_chooses_to_replace(user, sister):
    first, second = user.people[:2]
    user.prepare(user.library.correct.name, first.id, "Mum")
    sister.correct.name(second.id, "Bob")
    dialog = RestoreDialog(user.session, user.window)
    dialog.open()
    dialog._restore(sister.upkeep.backup())
    user.wait_idle()
    assert "1 name" in user.dialog.note.text()
    user.push("Add to Mine")
    assert {person.name for person in user.people} == {"Mum", "Bob", None}


def test_cancel_while_adding_changes_nothing(user, sister, tmp_path):
    who = user.people[0]
    sister.correct.name(who.id, "Rose")
    sister.relatives.share(Chosen((user.face(who.cover).photo,)), file := tmp_path / "rose.famshare")
    user.window.add_folders([file])
    user.wait_idle()
    with user.library.catalog.exclusive():  # so that the work is still going on
        user.dialog.submit()
        assert user.dialog.bar.isVisible()
        user.dialog.reject()
    user.wait_idle()
    assert (user.dialog, user.library.browse.person(who.id).name) == (None, None)
