"""Corrections to faces and photos, through the window."""

import sys
from datetime import datetime, timedelta

import pytest
from PySide6.QtTest import QTest

from famgui.ui.routes import Section
from famgui.ui.selection import Selection
from tests.ui.correcting.driving import offered


def test_faces_are_confirmed_rejected_and_made_the_portrait(user):
    person = user.people[0]
    faces = user.open_faces(person)
    user.select(*faces[:2])
    user.press("C")
    assert [face.confirmed for face in user.browse.faces(faces[:2])] == [True, True]
    user.select(*faces[2:4])
    user.press("Shift+N")
    assert [face.person for face in user.browse.faces(faces[2:4])] == [None, None]
    user.select(faces[5])
    user.choose(user.open_menu("Face"), "Use as Their Portrait")
    assert user.browse.person(person.id).cover == faces[5]


@pytest.mark.parametrize(("key", "tab", "kept_in"), [("X", 1, "strangers"), ("Shift+X", 2, "not_faces")])
def test_dismissed_faces_can_be_brought_back(user, key, tab, kept_in):
    faces, kept = user.open_faces(user.people[0])[:2], getattr(user.browse, kept_in)
    user.select(*faces)
    user.press(key)
    assert set(kept()) == set(faces)

    user.open(Section.UNGROUPED)
    user.click(user.page.tabs.buttons[tab])
    user.select(*faces)
    menu = user.right_click(user.page.grid.viewport(), user.spot(user.page.grid, faces[0]))
    assert "Confirm" not in offered(menu)
    user.choose(menu, "Bring Back")
    assert kept() == []


def test_the_picker_puts_the_likeliest_person_first(user):
    wrong, right = user.people[0], user.people[3]
    shared = {face.photo for face in user.browse.faces(user.browse.faces_of(wrong.id))}
    face = [
        each.id for each in user.browse.faces(user.browse.faces_of(right.id)) if each.photo not in shared
    ][-1]
    user.prepare(user.library.correct.assign, [face], wrong.id)
    user.open_faces(wrong)
    user.select(face)
    user.press("M", "Return")
    assert user.face(face).person == right.id


def test_typing_in_the_picker_finds_someone_or_makes_someone_new(user):
    for person, name in zip(user.people[1:], ("Joanna", "Zoë Anna"), strict=False):
        user.prepare(user.library.correct.name, person.id, name)
    faces = user.open_faces(user.people[0])
    user.select(*faces[:2])
    user.press("M")
    user.type("Ann")
    assert user.dialog.view.model().stringList() == ["Zoë Anna", "Joanna", "New person “Ann”"]
    user.press("Down", "Down", "Return")
    assert set(user.browse.faces_of(user.browse.find_person("Ann").id)) == set(faces[:2])

    user.select(faces[2])
    user.press("M")
    user.type("zoe")
    user.press("Return")
    assert user.face(faces[2]).person == user.browse.find_person("Zoë Anna").id

    user.select(faces[3])
    user.press("M")
    user.push("Stranger")
    assert user.face(faces[3]).stranger
    assert user.dialog is None


def test_faces_dropped_on_a_portrait_move_there(user):
    first, second = user.people[:2]
    faces = user.open_faces(first)[:3]
    user.drop(Selection(faces=tuple(faces)), user.page.shelf, second)
    assert {face.person for face in user.browse.faces(faces)} == {second.id}


def test_on_a_persons_page_a_photo_stands_for_their_face_alone(user):
    person = user.people[0]
    user.session.router.open_person(person.id)
    user.wait_idle()
    photo = next(each for each in user.page.grid.ids if len(user.browse.present([each])[each]) > 1)
    before = set(user.browse.present([photo])[photo])
    user.select(photo)
    user.press("Shift+N")
    assert set(user.browse.present([photo])[photo]) == before - {person.id}


def _enter(dialog, moment):
    dialog.field.line.selectAll()
    QTest.keyClicks(dialog.field.line, f"{moment:%d %B %Y %H:%M}")


def test_a_year_alone_takes_no_day_or_month(user):
    user.open(Section.PHOTOS)
    photos = user.page.grid.ids[:2]
    user.select(*photos)
    for typed in ("1993", "summer 1993", "about 1990"):
        user.press("D")
        user.type(typed)
        user.press("Return")
        assert [user.photo(photo).date.text for photo in photos] == [typed] * 2
    user.press("D")
    user.type("3/4/1993")
    user.press("Return")
    assert "day first or month first" in user.dialog.error.text()


def test_dates_are_shifted_set_cleared_and_restored(user):
    user.open(Section.PHOTOS)
    photos = user.page.grid.ids[:2]

    def dates():
        return [user.photo(photo).taken for photo in photos]

    before = dates()
    user.select(*photos)
    user.press("D")
    assert not user.dialog.accept_button.isEnabled()
    earlier = min(before) - timedelta(hours=26)
    _enter(user.dialog, earlier)
    assert user.dialog.effect.text() == "1 day, 2 hours earlier."
    user.push("Change")
    assert dates() == [moment - timedelta(hours=26) for moment in before]

    user.press("D")
    user.click(user.dialog.same, user.dialog.same.rect().topLeft() + user.dialog.same.rect().bottomLeft() / 2)
    _enter(user.dialog, datetime(1931, 3, 29, 2, 30))
    user.push("Change")
    assert [moment.replace(second=0) for moment in dates()] == [datetime(1931, 3, 29, 2, 30)] * 2

    user.press("D")
    user.push("Restore Original")
    assert dates() == before
    user.press("D")
    user.push("Date Unknown")
    assert dates() == [None, None]


def test_favourites_toggle_for_many_photos(user):
    user.open(Section.PHOTOS)
    photos = user.page.grid.ids[:3]
    user.select(*photos)
    user.press(".")
    assert all(user.photo(photo).favourite for photo in photos)
    user.choose(user.open_menu("Photo"), "Remove from Favourites")
    assert not any(user.photo(photo).favourite for photo in photos)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it starts the file manager itself")
def test_show_in_folder(user, opened):
    user.open(Section.PHOTOS)
    user.select(photo := user.page.grid.ids[0])
    user.press("Ctrl+Shift+R")
    assert opened == [str(user.photo(photo).path.parent)]
