"""A pet in the window."""

from PySide6.QtWidgets import QLabel, QPushButton

from famgui.domain.people import PersonKind
from famgui.domain.reports import FeatureStalled, Finished
from famgui.ui.routes import Section
from famgui.ui.selection import Selection
from famgui.ui.shell import scanning
from tests.support import pets
from tests.ui.browse.hands import press
from tests.ui.correcting.driving import offered


def test_a_pet_has_a_row_and_is_named_and_corrected(user):
    dogs, _cats, _strays = user.prepare(pets.add_household, user.library)
    dog = user.browse.person(user.face(dogs[0]).person)
    user.select_people(dog)
    assert [block.group.count for block in user.page.grid.tiles.blocks if block.group.title == "Pets"] == [2]
    user.press("F2")
    user.type("Rex")
    user.press("Return")
    menu = user.session.commands.context_menu(Selection(people=(dog.id,)))
    assert {"Date of Death…", "Person or Pet"} <= set(offered(menu))
    assert not {"Role", "This Is Me", "Show in the Family Tree"} & set(offered(menu))
    user.session.commands.do("kind_cat", Selection(people=(dog.id,)))
    user.wait_idle()
    assert (user.browse.person(dog.id).name, user.browse.person(dog.id).kind) == ("Rex", PersonKind.CAT)
    user.session.commands.do("remove", Selection(people=(dog.id,)))
    assert "Not an animal" in user.dialog.choices
    user.dialog.reject()
    first, *_rest = user.open_faces(dog)
    user.select(first)
    user.press("Shift+N")
    assert user.face(first).person is None
    user.open(Section.GRAPH)
    assert any(text.text().endswith("people and 2 pets") for text in user.page.header.findChildren(QLabel))
    human = next(node.person for node in user.page.canvas.scene.nodes.values() if not node.person.is_pet)
    for chosen in ((dog.id,), (dog.id, human.id)):
        user.page.canvas.choose(chosen)
        user.wait_idle()
        texts = {each.text() for each in user.page.inspector.findChildren(QPushButton)}
        assert texts and not texts & {"This Is Me", "Add a Relative", "Partners"}


def test_pets_are_offered_once_with_the_size_of_the_download(user):
    offer = user.window.pets_offer
    for is_first in (True, False):
        user.window.scanning.take(Finished(0, 0, 0))
        user.wait_idle()
        user.open(Section.FAMILY)
        assert offer.isVisible() == is_first
        offer.hide()
    assert "302 MB" in offer.text.text()


def test_a_failed_download_is_told_with_a_way_to_try_again(user, monkeypatch):
    window, started = user.window, []
    monkeypatch.setattr(scanning, "Background", lambda *arguments: started.append(arguments))
    window.scanning.take(FeatureStalled("The download failed."))
    assert window.stalled.text.text() == "The download failed." and not window.notice.isVisible()
    press("Try Again", window.stalled)
    assert started and not window.stalled.isVisible()
