from functools import partial
from itertools import pairwise

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from famgui.domain.query import Shows
from famgui.domain.roles import Role
from famgui.ui.routes import PersonRoute, Section
from tests.ui.browse.hands import (
    CONTROL,
    LEFT,
    PLAIN,
    click,
    double_click,
    drag,
    key,
    press,
    visit,
)


@pytest.fixture
def page(window, wait_idle):
    known = [person for person in window.session.state.people.values() if person.role]
    window.session.router.open_person(max(known, key=lambda person: person.photos).id)
    wait_idle()
    return window.navigator.page


def test_it_shows_their_photos_and_leads_to_their_family(window, page, library, wait_idle):
    assert page.photos.ids == library.browse.timeline(Shows(page.person)).ids
    closest = library.kin.relatives(page.person)[0].person
    QTest.mouseClick(page.profile.companions.parts[0], LEFT)
    wait_idle()
    assert window.navigator.route == PersonRoute(closest.id)
    assert page.profile.name.text() == closest.label
    assert page.photos.ids == library.browse.timeline(Shows(closest.id)).ids


def test_one_click_makes_a_guessed_role_a_fact(page, library, wait_idle):
    guess = page.profile.role.text()
    assert guess.endswith("?")
    press("That’s Right", page)
    wait_idle()
    assert library.browse.person(page.person).role_confirmed
    assert page.profile.role.text() == guess.removesuffix("?")


def test_a_child_is_called_as_the_user_chose(page, library, wait_idle):
    for command in ("role_child", "wording_feminine"):
        page.session.commands.do(command)
        wait_idle()
    assert page.profile.role.text() == "Daughter"


def test_a_confirmed_father_is_no_guess_to_his_confirmed_child(window, library, wait_idle):
    father = next(person.id for person in library.browse.people() if person.role is Role.FATHER)
    child = min(library.kin.kinship().children[father])
    window.session.router.open_person(child)
    for person, role, word in ((father, Role.FATHER, "their father?"), (child, Role.CHILD, "their father")):
        window.session.editor.correct(partial(library.correct.role, [person], role))
        wait_idle()
        [chip] = [chip for chip in window.navigator.page.profile.companions.parts if chip.person.id == father]
        assert chip.accessibleName().endswith(word)


def test_named_relatives_come_before_the_rest(page, library, wait_idle):
    last = library.kin.relatives(page.person)[-1].person.id
    page.session.editor.correct(lambda: library.correct.name(last, "Zoe"))
    wait_idle()
    assert page.profile.companions.parts[0].person.id == last


def test_faces_come_least_sure_first_and_can_be_dragged_to_someone_else(
    page, library, wait_idle, monkeypatch
):
    press("Faces", page)
    wait_idle()
    sureness = [face.confidence for face in library.browse.faces(page.faces.ids)]
    assert sureness == sorted(sureness)
    assert page.person not in page.shelf.ids
    face, other = page.faces.ids[0], page.shelf.ids[1]
    drag(monkeypatch, page.faces, 0, page.shelf, 1)
    wait_idle()
    assert library.browse.faces([face])[0].person == other
    assert face not in page.faces.ids


def test_the_keys_carry_on_from_a_face_that_left(page, wait_idle):
    press("Faces", page)
    wait_idle()
    first, second, third = page.faces.ids[:3]
    click(page.faces, 1)
    key("N", Qt.KeyboardModifier.ShiftModifier)
    wait_idle()
    assert page.faces.ids[:2] == [first, third]
    key("Right")
    assert page.faces.selected() == (third,)
    assert second not in page.faces.chosen


def test_faces_keep_their_places_while_they_are_checked(page, wait_idle):
    press("Faces", page)
    wait_idle()
    before = list(page.faces.ids)
    click(page.faces, 0)
    for name, modifiers in (
        ("C", PLAIN),
        ("Right", PLAIN),
        ("N", Qt.KeyboardModifier.ShiftModifier),
        ("Z", CONTROL),
    ):
        key(name, modifiers)
        wait_idle()
    assert page.faces.ids == before
    press("Faces", page)
    wait_idle()
    assert page.faces.ids[-1] == before[0]


def test_a_face_opens_its_photo(window, page, library, wait_idle):
    press("Faces", page)
    wait_idle()
    [face] = library.browse.faces([page.faces.ids[3]])
    double_click(page.faces, 3)
    wait_idle()
    assert window.viewing
    assert (window.session.selection.current.photos, window.session.selection.current.faces) == (
        (face.photo,),
        (face.id,),
    )


def test_growing_up_has_one_portrait_a_year_with_the_age(window, page, library, wait_idle):
    first_year = library.browse.growing_up(page.person)[0][0]
    library.correct.birth(page.person, str(first_year - 2))
    window.session.state.refresh()
    press("Growing Up", page)
    wait_idle()
    captions = [page.years.captions[face] for face in page.years.ids]
    assert captions[0] in [(str(first_year), f"About {age}") for age in (1, 2)]
    assert all(earlier[0] < later[0] for earlier, later in pairwise(captions))


def test_the_page_of_someone_merged_away_gives_way(window, page, library, wait_idle):
    gone, other = page.person, next(person for person in window.session.state.people if person != page.person)
    window.session.editor.correct(lambda: library.correct.merge([gone], other))
    wait_idle()
    assert window.navigator.route is Section.FAMILY
    window.session.router.back()
    assert window.navigator.route is Section.FAMILY


def test_an_ungrouped_face_goes_to_whoever_is_clicked_and_strangers_come_back(window, library, wait_idle):
    visit(window, "Ungrouped Faces")
    wait_idle()
    page = window.navigator.page
    first, second = page.grid.ids[:2]
    click(page.grid, 0)
    click(page.shelf, 0)
    wait_idle()
    assert library.browse.faces([first])[0].person == page.shelf.ids[0]
    click(page.grid, 0)
    press("Stranger", page)
    wait_idle()
    press("Strangers", page)
    wait_idle()
    assert page.grid.ids == [second]
    click(page.grid, 0)
    press("Bring Back", page)
    wait_idle()
    assert page.content.empty.isVisible()
    assert second in library.browse.ungrouped()
