from PySide6.QtTest import QTest

from famgui.domain.query import Shows
from famgui.domain.roles import Role, Tie, TieKind
from famgui.ui.editing.command import Target
from famgui.ui.editing.people import ROLES
from famgui.ui.family.meet import MeetPage
from famgui.ui.routes import MeetRoute
from famgui.ui.selection import Selection
from tests.ui.browse.hands import dialog_of, press


def test_a_cousin_is_added_through_an_aunt_in_no_photo(window, library, wait_idle):
    me = next(person.id for person in library.browse.people() if person.role is Role.CHILD)
    cousin = library.correct.add_person("Lena").person
    library.correct.me(me)
    window.session.state.refresh()
    wait_idle()
    window.session.commands.do("other_word", Selection(people=(cousin,)))
    dialog = dialog_of(window)
    dialog.word.setText("lodger")
    press("Save", dialog)
    wait_idle()
    assert "lodger" in dialog.error.text()

    dialog.word.setText("Cousin")
    press("Save", dialog)
    wait_idle()
    assert not dialog.accept_button.isEnabled()
    dialog.choices.buttons()[-1].click()
    QTest.keyClicks(dialog.link, "Aunt Jo")
    press("Save", dialog)
    wait_idle()
    assert library.kin.relation(cousin, me) == "cousin"
    assert library.kin.kinship().parents[cousin] == {library.browse.find_person("Aunt Jo").id}


def test_a_stated_word_is_no_guess_to_an_export(library):
    roles = {person.role: person.id for person in library.browse.people()}
    uncle = roles[Role.FRIEND]
    library.correct.name(uncle, "Heinz")
    for role in (Role.FATHER, Role.CHILD):
        library.correct.role([roles[role]], role)
    library.correct.tie(Tie.between(TieKind.SIBLING, roles[Role.FATHER], uncle))
    library.infer()
    assert library.browse.person(uncle).word_text.startswith(("Uncle", "Aunt"))
    assert library.exports.preview(Shows(uncle)).guessed_roles == 0


def test_roles_are_offered_in_the_words_of_the_user(window, library, wait_idle):
    roles = {person.role: person.id for person in library.browse.people()}
    library.correct.me(roles[Role.MOTHER])
    window.session.state.refresh()
    wait_idle()
    window.session.router.go(MeetRoute((roles[Role.CHILD],)))
    wait_idle()
    chips = {chip.text() for chip in window.findChild(MeetPage).roles.buttons()}
    assert "Mother or In-Law" in chips
    assert not {"Mother", "Grandmother"} & chips
    target = Target(window.session, window, Selection(people=(roles[Role.CHILD],)))
    assert ROLES[Role.GRANDMOTHER].reworded(target) == "Mother or In-Law"
