"""The Memories page."""

import av
import pytest

from famgui.ui.routes import Section
from tests.ui.social.driving import choose_file, push


@pytest.fixture
def page(user, monkeypatch):
    monkeypatch.setattr("famgui.vision.eyes.MOST_TURNED", 99)  # simulated faces have no nose
    monkeypatch.setattr("famgui.library.memories.memories.FILM_SIDE", 96)
    monkeypatch.setattr("famgui.ui.memories.player.FILM_MS", 60_000)
    for name, born in (("Mia", "2005-01-01"), ("Tom", "2008-01-01")):
        user.prepare(user.library.correct.birth, user.library.ids[name], born)
    user.open(Section.MEMORIES)
    return user.page


def open_memory(user, title):
    user.select([memory.title for memory in user.page.grid.memories].index(title))


def test_a_click_opens_a_memory_the_keys_step_through_it_and_hiding_someone_ends_it(page, user):
    open_memory(user, "Mia and Tom")
    user.press("Right", "Right", "Left")
    assert page.player.view.accessibleName() == "At 11, Mia · 2016, Tom · 2019"
    assert not page.player.playing
    user.prepare(user.library.correct.hide, [user.library.ids["Mia"]])
    assert page.grid.isVisible()
    assert not any("Mia" in memory.title for memory in page.grid.memories)


def test_a_film_plays_and_is_saved(page, user, tmp_path):
    open_memory(user, "Tom growing up")
    assert page.player.playing
    assert page.player.view.caption == "2015 · age 7"
    push(user, page, "Save as Video…")
    choose_file(user, tmp_path / "tom")
    with av.open(tmp_path / "tom.mp4") as video:
        assert video.duration > 5 * av.time_base
    user.press("Esc")
    assert page.grid.isVisible()
