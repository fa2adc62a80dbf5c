"""Corrections to whole people, through the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QRadioButton

from famgui.domain.roles import Role
from famgui.ui.editing.erasing import remove_folder
from famgui.ui.selection import Selection
from tests.ui.correcting.driving import offered

MARKUP = "<b>Tom</b> & Jerry"


def test_a_name_is_stored_undone_and_shown_as_plain_text(user):
    person = user.people[0]
    user.select_people(person)
    user.press("F2")
    user.type(MARKUP)
    user.press("Return")
    assert user.dialog is None
    assert user.browse.person(person.id).name == MARKUP

    user.press("F2")
    labels = user.dialog.findChildren(QLabel)
    assert any(MARKUP in each.text() for each in labels)
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}
    user.press("Esc")
    face = user.open_faces(person)[0]
    menu = user.right_click(user.page.grid.viewport(), user.spot(user.page.grid, face))
    assert "Not <b>Tom</b> && Jerry" in offered(menu)
    menu.close()

    user.press("Ctrl+Z")
    assert user.browse.person(person.id).name is None


def test_a_taken_name_offers_the_merge_and_does_not_make_it_unasked(user):
    ann, other = user.people[:2]
    user.prepare(user.library.correct.name, ann.id, "Ann")
    user.session.router.open_person(other.id)
    user.press("F2")
    user.type("ann")
    user.press("Return")
    assert "Ann" in user.dialog.offer.text()
    assert other.id in user.session.state.people

    user.type("a")
    assert not user.dialog.offer.isVisible()
    user.press("Backspace", "Return")
    user.push("Merge")
    assert other.id not in user.session.state.people
    assert user.page.person == ann.id
    assert any("together in" in doubt for doubt in user.toast.doubts)


def test_a_refused_name_keeps_the_dialog_and_says_why(user):
    user.select_people(user.people[0])
    user.press("F2")
    user.dialog.field.setText("n" * 300)
    user.press("Return")
    assert "at most" in user.dialog.error.text()
    assert user.dialog.accept_button.isEnabled()


def test_roles_me_and_hiding_by_key_and_by_menu(user):
    first, second = user.people[:2]
    user.select_people(first, second)
    user.press("Alt+7")
    assert {(each.role, each.role_confirmed) for each in user.people[:2]} == {(Role.FRIEND, True)}

    user.select_people(first)
    user.choose(user.open_menu("Person"), "Role", "Grandmother")
    user.choose(user.open_menu("Person"), "This Is Me")
    assert (user.people[0].role, user.people[0].is_me) == (Role.GRANDMOTHER, True)
    user.choose(user.open_menu("Person"), "This Is Not Me")
    user.press("Alt+0")
    assert (user.people[0].role, user.people[0].is_me) == (None, False)

    user.session.router.open_person(first.id)
    user.press("H")
    assert user.people[0].hidden
    user.choose(user.open_menu("Person"), "Stop Hiding")
    assert not user.people[0].hidden


def test_keys_do_nothing_without_a_selection_or_while_typing(user):
    menu = user.open_menu("Person")
    assert offered(menu) == []
    menu.close()
    user.press("H", "3", "Alt+3", "Del", "Shift+N", "F2", "D")
    user.select_people(user.people[0])
    user.press("Ctrl+F")
    user.type("h3")
    assert user.dialog is None
    assert user.library.history.labels() == (None, None)


def test_a_birth_date_is_as_exact_as_it_was_given(user):
    person = user.people[0]
    user.select_people(person)
    user.press("B")
    assert not user.dialog.accept_button.isEnabled()
    user.type("1980")
    user.press("Return")
    assert user.people[0].birth_given == "1980"

    user.press("B")
    user.type("29 feb 1980")
    user.press("Return")
    assert user.people[0].birth_given == "1980-02-29"

    user.press("B")
    assert user.dialog.field.line.text() == "29 February 1980"
    user.type("29 feb 1981")
    user.press("Return")
    assert "not a date" in user.dialog.error.text()
    user.push("Clear")
    assert user.people[0].birth_given is None


def test_merging_keeps_the_name_and_asks_only_where_two_compete(user):
    largest, bo, cy, di = user.people[:4]
    for person, name in ((bo, "Bo"), (cy, "Cy")):
        user.prepare(user.library.correct.name, person.id, name)
    user.select_people(largest, bo)
    user.press("Shift+M")
    assert largest.id not in user.session.state.people

    user.select_people(bo, cy)
    user.press("Shift+M")
    assert sorted(user.dialog.view.model().stringList()) == ["Bo", "Cy"]
    user.type("c")
    user.press("Return")
    assert [person.name for person in user.people if person.name] == ["Cy"]

    user.select_people(di)
    user.press("Shift+M")
    user.type("cy")
    user.press("Return")
    assert di.id not in user.session.state.people


def test_dropping_one_person_on_another_asks_how_they_are_related(user):
    first, second = user.people[:2]
    user.drop(Selection(people=(second.id,)), user.page.grid, first)
    assert second.id in user.session.state.people
    [same] = [each for each in user.dialog.findChildren(QRadioButton) if "same person" in each.text()]
    same.click()
    user.push("Save")
    assert first.id in user.session.state.people
    assert second.id not in user.session.state.people


def test_split_offers_the_likely_division_and_takes_adjustments(user):
    first, second = user.people[:2]
    truly = [set(user.browse.faces_of(person.id)) for person in (first, second)]
    user.prepare(user.library.correct.merge, [second.id], first.id)
    user.select_people(first)
    user.press("Ctrl+Shift+S")
    dialog = user.dialog
    likely = set(dialog.leaving.ids)
    assert min(len(likely ^ faces) for faces in truly) < len(likely) / 10

    back, across = dialog.leaving.ids[0], dialog.staying.ids[0]
    user.select(back, grid=dialog.leaving)
    user.click(dialog.to_left)
    user.select(across, grid=dialog.staying)
    spot = user.spot(dialog.staying, across)
    QTest.mouseDClick(dialog.staying.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    dialog.name.setText("Eve")
    user.push("Split")
    assert set(user.browse.faces_of(user.browse.find_person("Eve").id)) == likely - {back} | {across}


def _remove(user, way):
    user.choose(user.open_menu("Person"), "Hide or Remove…")
    user.dialog.choices[way].click()
    user.push("Continue")


def test_each_way_to_be_rid_of_someone_is_explained_and_does_what_it_says(user):
    hidden, stranger, doll = user.people[:3]
    faces = {person: set(user.browse.faces_of(person.id)) for person in (stranger, doll)}
    for person, way in ((hidden, "Hide"), (stranger, "Nobody I know"), (doll, "Not a person")):
        user.select_people(person)
        _remove(user, way)
    assert user.browse.person(hidden.id).hidden
    assert faces[stranger] <= set(user.browse.strangers())
    assert faces[doll] <= set(user.browse.not_faces())
    assert user.toast.text == f"{doll.label} marked as not a person"


def test_forgetting_asks_first_and_says_what_backups_hold(user):
    person = user.people[0]
    user.prepare(user.library.correct.name, person.id, "Ann")
    user.library.upkeep.backup()
    user.select_people(person)
    _remove(user, "Forget")
    assert "backup" in user.dialog.backups.text()
    user.press("Return")
    assert user.dialog is None
    assert person.id in user.session.state.people

    _remove(user, "Forget")
    user.push("Forget")
    assert person.id not in user.session.state.people
    assert "backup" in user.dialog.text.text()


def test_removing_a_folder_asks_first_and_leaves_its_files(user):
    [folder] = user.browse.folders()
    remove_folder(user.session, user.window, folder)
    user.wait_idle()
    assert user.browse.photo_count() > 0
    user.push("Remove")
    assert user.browse.photo_count() == 0
    assert len(list(folder.path.rglob("*.jpg"))) == folder.photos


def test_a_family_word_is_corrected(user):
    me, other = user.people[:2]
    user.prepare(user.library.correct.role, [me.id, other.id], Role.CHILD)
    user.prepare(user.library.correct.me, me.id)
    user.select_people(other)
    for words, word in (("Daughter, Sister, Aunt", "sister"), ("Child, Sibling", "sibling")):
        user.choose(user.open_menu("Person"), "Call Them", words)
        assert user.library.kin.relation(other.id, me.id) == word
