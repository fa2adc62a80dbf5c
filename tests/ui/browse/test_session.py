import threading
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget
from shiboken6 import delete

from famgui.domain.errors import Refused
from famgui.domain.roles import Tie, TieKind
from famgui.ui.selection import Selection
from famgui.ui.session.pixmaps import Pixmaps


def test_a_newer_read_replaces_an_older_even_one_that_ends_later(session, wait_idle):
    owner, gate, results = QObject(), threading.Event(), []
    session.reader.read(owner, lambda: gate.wait() and "older", results.append)
    session.reader.read(owner, lambda: "newer", lambda result: (results.append(result), gate.set()))
    session.reader.read(owner, lambda: "apart", results.append, key="other")
    wait_idle()
    assert sorted(results) == ["apart", "newer"]


def test_a_read_for_a_widget_that_is_gone_is_dropped(session, wait_idle):
    owner, results = QObject(), []
    session.reader.read(owner, lambda: 1, results.append)
    delete(owner)
    wait_idle()
    assert results == []


def test_queued_corrections_are_stored_in_order_when_the_window_closes(session, library):
    person = next(iter(session.state.people))
    for number in range(20):
        session.editor.correct(partial(library.correct.name, person, f"Name {number}"))
    assert session.close() == []
    assert library.browse.person(person).name == "Name 19"


def test_a_correction_refused_while_closing_is_not_passed_over(session, library):
    session.editor.correct(partial(library.correct.birth, next(iter(session.state.people)), "yesterday"))
    assert [type(failure) for failure in session.close()] == [Refused]


def test_the_cache_of_pictures_stays_within_its_budget(session, library, qtbot):
    cache, widget = Pixmaps(session, library.images.thumbnail, megabytes=1), QWidget()
    photos = library.browse.timeline().ids[:40]
    for screenful in (photos[:-1], photos[-1:]):
        for photo in screenful:
            assert cache.get(photo, widget, 150) is None
        qtbot.waitUntil(lambda: cache.idle)
    assert 0 < cache.bytes_held <= 1 << 20
    assert cache.get(photos[-1], widget, 150).height() == 150
    assert cache.get(photos[-1], widget, 90).height() == 150  # until the right size arrives
    cache.close()


def test_a_merge_shows_before_it_is_stored_and_is_announced_after(window, session, library, wait_idle):
    first, second = (session.state.people[person] for person in window.grid.ids[:2])
    gate = threading.Event()
    session.editor.write(gate.wait)
    try:
        session.commands.do("merge", Selection(people=(first.id, second.id)))
        assert len({first.id, second.id}.intersection(window.grid.ids)) == 1
        assert not window.toasts.isVisible()
    finally:
        gate.set()
    wait_idle()
    assert window.toasts.isVisible()
    assert session.state.people == {person.id: person for person in library.browse.people()}


def test_undoing_a_merge_shows_at_once_too(window, session, wait_idle):
    everyone = list(window.grid.ids)
    session.commands.do("merge", Selection(people=tuple(everyone[:2])))
    wait_idle()
    session.editor.undo()
    assert window.grid.ids == everyone
    wait_idle()
    assert window.grid.ids == everyone


def test_someone_whose_merge_is_refused_comes_back(window, session, library, wait_idle):
    eldest, middle, youngest = window.grid.ids[:3]
    for pair in ((eldest, middle), (middle, youngest)):
        library.correct.tie(Tie(TieKind.PARENT, *pair))
    session.commands.do("merge", Selection(people=(eldest, youngest)))
    assert not {eldest, youngest}.issubset(window.grid.ids)
    wait_idle()
    assert window.toasts.toast.error
    assert {eldest, youngest}.issubset(window.grid.ids)
