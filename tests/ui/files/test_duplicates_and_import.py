import os
import shutil

import pytest
from PIL import Image, ImageOps

from famgui.library.library import Library
from famgui.ui.duplicates.compare import CompareDialog
from famgui.ui.duplicates.dialog import KeepBestDialog
from famgui.ui.duplicates.page import DuplicatesPage
from famgui.ui.importing.command import add_or_import
from famgui.ui.importing.dialog import ImportDialog
from tests.support.bins import use_bin
from tests.support.pictures import picture_bytes
from tests.support.scans import index, scan_in_this_process


@pytest.fixture
def library(tmp_path, portraits, model_dir, monkeypatch):
    """One photo with a smaller version, and another with an exact copy."""
    (photos := tmp_path / "Photos").mkdir()
    shutil.copy(portraits["astronaut"], photos / "a.png")
    ImageOps.scale(Image.open(photos / "a.png"), 0.5).save(photos / "small.png")
    for name in ("b.jpg", "c.jpg"):
        shutil.copy(portraits["grace_hopper"], photos / name)
    scan_in_this_process(monkeypatch)
    use_bin(monkeypatch, tmp_path / "bin")
    with Library(tmp_path / "library") as library:
        index(library, photos, models=model_dir)
        yield library


@pytest.fixture
def page(qtbot, session, wait_idle):
    qtbot.addWidget(page := DuplicatesPage(session))
    page.resize(1000, 700)
    page.show()
    wait_idle()
    return page


def choose(page, name):
    page.grid.go_to(next(file for file in page.grid.ids if page.grid.describe(file)[0] == name))


def best_ones(page):
    return {page.grid.describe(file)[0] for file in page.grid.ids if page.grid.describe(file)[1] == "Best"}


def test_the_chosen_best_stay_and_nothing_moves_before_the_answer(page, wait_idle, tmp_path):
    assert best_ones(page) == {"a.png", "b.jpg"}
    for name in ("small.png", "c.jpg"):
        choose(page, name)
        page.make_best.click()
        wait_idle()
    assert best_ones(page) == {"small.png", "c.jpg"}
    page.grid.select(())
    page.keep.click()
    wait_idle()
    assert len(list((tmp_path / "Photos").iterdir())) == 4
    page.findChild(KeepBestDialog).accept_button.click()
    wait_idle()
    assert sorted(path.name for path in (tmp_path / "Photos").iterdir()) == ["a.png", "c.jpg", "small.png"]
    assert (len(page.grid.ids), page.keep.isEnabled()) == (2, False)


def test_a_version_goes_only_when_it_is_ticked_beside_the_other(page, wait_idle, tmp_path):
    page.compare.click()
    wait_idle()
    dialog = page.findChild(CompareDialog)
    best, small = dialog.choices.values()
    for choice, is_allowed in ((best, True), (small, False), (best, True)):
        choice.click()
        assert dialog.accept_button.isEnabled() == is_allowed
    dialog.accept_button.click()
    wait_idle()
    assert sorted(path.name for path in (tmp_path / "Photos").iterdir()) == ["a.png", "b.jpg", "c.jpg"]


def test_a_version_that_is_not_the_same_becomes_its_own_photo(page, wait_idle, library):
    choose(page, "small.png")
    page.separate.click()
    wait_idle()
    assert (best_ones(page), library.browse.photo_count()) == ({"b.jpg"}, 3)


def test_importing_copies_what_is_new_into_the_usual_folder(session, page, wait_idle, tmp_path):
    (card := tmp_path / "card").joinpath("DCIM").mkdir(parents=True)
    shutil.copy(tmp_path / "Photos/b.jpg", card)
    (card / "new.jpg").write_bytes(picture_bytes(taken="2019:05:17 10:00:00"))
    dialog = ImportDialog(session, page, card)
    dialog.open()
    wait_idle()
    assert dialog.found.text().startswith("2 photos")
    dialog.accept_button.click()
    wait_idle()
    assert "1 file. You already had 1." in dialog.note.text()
    assert dialog.verdict.text() == "It is safe to erase the card."
    assert (tmp_path / "Photos/2019/2019-05-17/new.jpg").exists()
    assert session.library.upkeep.is_scan_due()


def test_adding_a_card_offers_to_import_it_first(session, page, wait_idle, tmp_path, monkeypatch):
    (tmp_path / "card/DCIM").mkdir(parents=True)
    monkeypatch.setattr(os.path, "ismount", lambda path: path == tmp_path / "card")
    added = []
    add_or_import(session, page, [tmp_path / "card", tmp_path / "More"], added.extend)
    wait_idle()
    assert added == [tmp_path / "More"]
    page.findChild(ImportDialog).aside.click()
    assert added == [tmp_path / "More", tmp_path / "card"]
