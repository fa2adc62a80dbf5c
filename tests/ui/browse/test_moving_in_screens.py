"""The first screen's offers, the dialog for later, and the report."""

import pytest

from famgui.domain.moving_in import Offer, Program
from famgui.library.library import Library
from famgui.library.moving_in import finding
from famgui.ui.moving_in.dialog import MoveInDialog
from famgui.ui.moving_in.offers import OfferList
from famgui.ui.routes import Section
from tests.support.other_programs import Listed, write_apple


@pytest.fixture
def library(tmp_path, monkeypatch):
    for kind in ("pictures", "downloads", "desktop"):
        monkeypatch.setattr(finding, f"user_{kind}_path", lambda: tmp_path / "Pictures")
    for name in ("Ours", "Old"):
        photos = [Listed("A.jpeg", albums=("Lake",), favourite=True)]
        write_apple(tmp_path / "Pictures" / f"{name}.photoslibrary", photos)
    with Library(tmp_path / "library") as library:
        yield library


def test_the_ticked_offers_move_in_and_the_window_says_what_came(window, library, wait_idle, monkeypatch):
    monkeypatch.setattr(
        window.scanning, "scan", lambda: [*map(window.scanning.take, library.scan("builtin"))]
    )
    old, _ours = window.welcome.offers.ticks.values()
    assert old.isVisible()
    old.click()
    window.welcome.move_in.click()
    wait_idle()
    assert [folder.path.stem for folder in library.browse.folders()] == ["Ours"]
    assert window.moved_in.isVisible()
    assert window.moved_in.text.text().startswith("From Apple Photos: 1 photo, 1 album and 1 favourite.")
    window.session.router.go(Section.PHOTOS)
    assert not window.content_offer.parentWidget().isVisible()

    window.menus.move_in_wanted.emit()
    wait_idle()
    dialog = window.findChild(MoveInDialog)
    assert [path.stem for path in dialog.offers.chosen] == ["Old"]
    dialog.accept_button.click()
    wait_idle()
    assert len(library.browse.folders()) == 2


def test_a_library_is_not_unticked_while_the_folder_that_holds_it_is_ticked(qtbot, tmp_path):
    qtbot.addWidget(offers := OfferList())
    offers.fill([Offer(Program.APPLE, (inner := tmp_path / "A.photoslibrary",)), Offer(None, (tmp_path,))])
    apple, pictures = offers.ticks.values()
    apple.click()
    assert offers.chosen == []
    pictures.click()
    pictures.click()
    assert offers.chosen == [inner]
