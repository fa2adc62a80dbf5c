"""Meeting the family after the first scan, and what is new after later ones."""

import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from famgui.domain.query import Shows
from famgui.domain.reports import Finished
from famgui.domain.roles import Role
from famgui.ui.family.meet import to_meet
from famgui.ui.routes import MeetRoute, Section
from tests.support.families import person as made_up
from tests.ui.browse.hands import press
from tests.ui.browse.test_family import rows
from tests.ui.correcting.driving import User


@pytest.fixture
def user(window, wait_idle):
    window.scanning.take(Finished(65, 0, 0))
    wait_idle()
    return User(window, wait_idle)


def test_a_family_is_named_with_their_names_and_one_key_each(user):
    assert user.window.navigator.route == MeetRoute()
    family = to_meet(user.people)
    assert len(family) >= 5
    for number, _person in enumerate(family):
        user.type(f"Name {number}")
        user.press("Return")
    assert user.window.navigator.route is Section.TREE
    met = [user.browse.person(person.id) for person in family]
    assert [(each.name, each.role, each.role_confirmed, each.cover) for each in met] == [
        (f"Name {number}", each.role, bool(each.role), each.cover) for number, each in enumerate(family)
    ]
    user.open(Section.FAMILY)
    assert not user.page.meet.isVisible()


def test_only_the_ticked_faces_on_the_sheet_are_confirmed(user):
    user.window.resize(1000, 600)
    user.wait_idle()
    person, sheet = user.page.person, user.page.sheet
    everything, shown = user.browse.faces_of(person.id), list(sheet.ids)
    assert shown == everything[: len(shown)] and 2 < len(shown) < len(everything) - 1
    user.type("Ann")
    user.press("Alt+7", "Down", "Right", "Space", "Return")
    confirmed = {face.id for face in user.browse.faces(everything) if face.confirmed}
    assert confirmed == {*shown, person.cover} - {shown[1]}
    assert user.face(shown[1]).person != person.id
    assert user.browse.person(person.id).role is Role.FRIEND


def test_the_most_photographed_are_met_whatever_their_role():
    household = [made_up(id_, Role.CHILD, photos=20) for id_ in range(1, 4)]
    acquaintances = [made_up(id_, Role.FRIEND, photos=3) for id_ in range(10, 40)]
    met = [each.id for each in to_meet([*household, *acquaintances, made_up(4, None, photos=59)])]
    assert met[:4] == [4, 1, 2, 3] and len(met) < 15


def test_the_whole_photo_follows_the_face_that_is_looked_at(user):
    assert user.page.photo.face.id == user.page.person.cover and not user.page.weak_models.isVisible()
    user.press("Down", "Right")
    assert user.page.photo.face.id == user.page.sheet.ids[1]


def test_a_surname_is_completed_and_enter_alone_keeps_what_was_typed(user):
    met = []
    for typed, keys in (("Mia Marsh", ()), ("Tom M", ("Down",)), ("Mia", ())):
        met.append(user.page.person.id)
        QTest.keyClicks(user.page.field, typed)
        for key in (*keys, "Return"):
            QTest.keyClick(QApplication.activePopupWidget() or user.page.field, Qt.Key[f"Key_{key}"])
        user.wait_idle()
    assert [user.browse.person(id_).name for id_ in met] == ["Mia Marsh", "Tom Marsh", "Mia"]


def test_someone_is_placed_by_the_owners_own_word(user):
    mother = next(each for each in user.people if each.role is Role.MOTHER)
    user.prepare(user.library.correct.me, mother.id)
    other = next(each for each in user.people if each.role is Role.FRIEND)
    user.open(MeetRoute((other.id,)))
    user.type("Jo")
    user.press("Alt+8", "Return")
    user.type("sister")
    user.press("Return")
    assert (user.browse.person(other.id).name, user.browse.person(other.id).word_text) == ("Jo", "Sister")


def test_enter_without_a_name_skips_and_confirms_nothing(user):
    stamp, first = user.browse.stamp(), user.page.person
    user.press("Return")
    assert user.page.person != first and user.browse.stamp() == stamp


@pytest.mark.parametrize(("answer", "called_ann"), [("The Same Person", 1), ("Someone Else", 2)])
def test_a_name_given_twice_asks(user, answer, called_ann):
    for _ in range(2):
        user.type("Ann")
        user.press("Return")
    press(answer, user.page)
    user.wait_idle()
    assert [person.name for person in user.people].count("Ann") == called_ann


def test_a_later_scan_tells_who_is_in_its_photos_and_who_is_new(user):
    user.press("Esc")
    ann, newcomer = user.people[0], user.people[-1]
    user.prepare(user.library.correct.name, ann.id, "Ann")
    hers, theirs = (user.browse.timeline(Shows(each.id)).ids for each in (ann, newcomer))
    new, now = {*hers[:3], theirs[0]}, time.time() + 1
    with user.library.catalog.writing() as db:
        db.executemany("UPDATE photos SET added = ? WHERE id = ?", [(now + 86400, photo) for photo in new])
        db.execute("UPDATE people SET added = ? WHERE id = ?", (now, newcomer.id))
    user.window.scanning.take(Finished(len(new), 0, 0))
    user.wait_idle()
    assert rows(user.page.grid)["New"] == [newcomer.id]

    news = user.window.news
    press(f"{len(new & set(hers))} new of Ann", news)
    user.wait_idle()
    assert set(user.page.grid.ids) == new & set(hers)
    press("See All", news)
    user.wait_idle()
    assert set(next(iter(rows(user.page.grid).values()))) == new
    press("1 new person", news)
    assert user.page.person.id == newcomer.id
    user.type("Newcomer")
    user.press("Return")
    assert user.window.navigator.route is Section.RECENT and not user.window.navigator.ahead
    assert "1 new person" not in [chip.accessibleName() for chip in news.chips.parts]
