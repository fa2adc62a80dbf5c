from datetime import datetime

from famgui.domain.dates import Precision, parse_date
from famgui.domain.query import InAlbum, InFolder
from famgui.library.dating.dating import Basis
from famgui.ui.routes import Section
from famgui.ui.selection import Selection


def test_a_box_of_prints_is_dated_by_keyboard(user, library):
    user.prepare(library.correct.date, library.browse.timeline().ids[:40:10], None)
    library.infer()
    box = library.dating.undated()
    user.session.commands.do("date_prints")
    user.wait_idle()
    dialog = user.dialog
    proposed = library.dating.propose(box, 0).date
    assert (dialog.view.photo, dialog.field.line.text()) == (box[0], proposed.text)
    user.press("Return")
    assert user.photo(box[0]).date == proposed
    assert proposed.precision is Precision.ABOUT

    user.type("soon")
    user.press("Return")
    assert dialog.error.isVisible()
    assert dialog.view.photo == box[1]
    user.press("Ctrl+A")
    user.type("June 1993")
    user.press("Return", "Ctrl+D", "PgUp")
    assert [user.photo(photo).date.text for photo in box[1:3]] == ["June 1993"] * 2
    assert dialog.field.line.text() == "June 1993"
    user.press("PgDown", "Escape")
    assert user.photo(box[3]).taken is None


def test_holidays_and_birthdays_are_dates(user, library):
    ann = library.browse.people()[-1].id
    user.prepare(library.correct.name, ann, "Ann")
    user.prepare(library.correct.birth, ann, "1990-04-02")
    user.prepare(library.correct.date, library.browse.timeline().ids[:2], None)
    box = library.dating.undated()
    user.session.commands.do("date_prints", Selection(photos=(box[0],)))
    user.wait_idle()
    for typed, day in (("Christmas 1995", "1995-12-25"), ("Ann's 5th birthday", "1995-04-02")):
        photo = user.dialog.view.photo
        user.type(typed)
        user.press("Return")
        assert user.photo(photo).taken.date().isoformat() == day


def test_an_answer_gives_the_other_prints_their_estimates(library):
    ids = library.browse.timeline().ids
    years = {id_: photo.taken.year for id_, photo in library.browse.photos(ids).items() if photo.taken}
    answers = library.browse.photos(list(years)[::25])
    library.correct.date(ids, None)
    library.infer()
    assert library.dating.propose(ids, 1).date is None
    for photo in answers.values():
        library.correct.date([photo.id], photo.taken, Precision.YEAR)
    library.infer()
    estimated = [it for it in library.browse.photos(years).values() if it.estimated_year]
    assert len(estimated) > len(years) / 2
    assert sum(abs(it.estimated_year - years[it.id]) for it in estimated) / len(estimated) < 4


def test_a_neighbours_year_is_not_proposed_where_the_ages_rule_it_out(library):
    eldest = min(library.browse.people()[:4], key=lambda person: person.birth_year)
    photo = library.browse.photos([library.browse.faces([eldest.cover])[0].photo]).popitem()[1]
    box = library.dating.in_order(library.browse.timeline(InFolder(photo.path.parent)).ids)
    at = box.index(photo.id)
    library.correct.date([photo.id], None)
    for year, basis in ((photo.taken.year, Basis.NEIGHBOUR), (int(eldest.birth_year) + 5, Basis.NOTHING)):
        library.correct.date([box[at - 1 if at else 1]], datetime(year, 6, 1))
        assert library.dating.propose(box, at).basis is basis


def test_a_short_year_is_searched_as_a_date_and_as_written(library):
    dated, captioned = library.browse.timeline().ids[:2]
    library.correct.date([dated], *parse_date("June 85"))
    library.correct.caption([captioned], "June 85, at the lake")
    assert set(library.browse.timeline(library.search.parse("June 85")).ids) == {dated, captioned}


def test_no_estimate_lies_in_the_future(library):
    ids = library.browse.timeline().ids
    library.correct.date(ids, None)
    for person in library.browse.people()[:4]:
        library.correct.birth(person.id, str(datetime.now().year - 1))
    library.infer()
    assert max(it.estimated_year or 0 for it in library.browse.photos(ids).values()) == datetime.now().year


def test_keywords_are_listed_opened_and_joined(user, library):
    first, second, third, fourth = library.browse.timeline().ids[:4]
    for photos, word in (([first, second], "Sea"), ([third], "sea"), ([fourth], "Seaside ☀")):
        user.prepare(library.correct.keywords, photos, [word])
    user.session.router.go(Section.KEYWORDS)
    user.wait_idle()
    grid = user.page.grid
    assert [(it.word, it.photos) for it in grid.keywords] == [("Sea", 3), ("Seaside ☀", 1)]
    grid.open_keyword(0)
    user.wait_idle()
    assert sorted(user.page.grid.ids) == sorted([first, second, third])
    grid.rename("Seaside ☀")
    user.type("Sea")
    user.press("Return")
    assert [(it.word, it.photos) for it in library.browse.keyword_list()] == [("Sea", 4)]


def test_best_of_starts_an_album_with_everyone(user, library):
    user.session.router.go(Section.PHOTOS)
    user.wait_idle()
    user.session.commands.do("best_of")
    user.wait_idle()
    shown = user.dialog.sheet.photos
    user.press("Return")
    assert library.browse.timeline(InAlbum(user.page.route.album)).ids == shown
    appear = {person for people in library.browse.present(shown).values() for person in people}
    assert appear >= {person.id for person in library.browse.people() if person.role}


def test_a_view_is_saved_as_a_book(user, library, tmp_path):
    user.session.commands.do("book", Selection(photos=tuple(library.browse.timeline().ids[:2])))
    user.wait_idle()
    user.dialog.form.folder.setText(str(tmp_path / "ours"))
    user.push("Export")
    assert (tmp_path / "ours.pdf").read_bytes().startswith(b"%PDF")
