"""Albums, captions, keywords, the archive, vague dates and folders that are left out."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from famgui.domain.dates import PhotoDate, Precision, parse_date
from famgui.domain.errors import Refused
from famgui.domain.exports import ExportOptions
from famgui.domain.query import EVERYTHING, Archived, InAlbum, Shows
from famgui.domain.reports import Change
from tests.support.scans import index, names_at


def photo(library, id_):
    return library.browse.photos([id_])[id_]


def test_an_album_keeps_its_order_cover_and_title(family):
    a, b, c, d = family.browse.timeline().ids[:4]
    album = family.correct.create_album("Best of", [c, a]).album
    family.correct.add_to_album(album, [a, d, b])
    family.correct.move_in_album(album, [b, d], before=a)
    family.correct.album_cover(album, d)
    family.correct.rename_album(album, "Our year")
    assert family.browse.timeline(InAlbum(album)).ids == [c, b, d, a]
    assert family.browse.albums() == [(album, "Our year", 4, d)]
    assert set(family.search.find('album:"our year"').ids) == {a, b, c, d}
    with pytest.raises(Refused, match="already an album"):
        family.correct.create_album("OUR YEAR")
    family.correct.remove_from_album(album, [d])
    assert family.browse.albums() == [(album, "Our year", 3, c)]
    family.correct.delete_album(album)
    assert family.browse.albums() == []
    family.history.undo()
    assert family.browse.timeline(InAlbum(album)).ids == [c, b, a]


def test_an_archived_photo_is_in_no_view_but_its_own(family):
    theirs = family.browse.timeline(Shows(family.mother)).ids
    album, total = family.correct.create_album("All", theirs).album, family.browse.photo_count()
    family.correct.archive(theirs[:2])
    family.infer()
    assert family.browse.timeline(Archived()).ids == theirs[:2]
    assert family.browse.timeline(InAlbum(album)).ids == theirs[2:]
    assert family.browse.timeline(Shows(family.mother)).ids == theirs[2:]
    assert family.browse.person(family.mother).photos == len(theirs) - 2
    assert sum(event.photos for event in family.browse.events()) == family.browse.photo_count() == total - 2
    family.correct.archive(theirs[:2], on=False)
    assert family.browse.timeline(InAlbum(album)).ids == theirs


def test_a_complete_export_of_everything_takes_the_archive_too(named, album, tmp_path):
    named.correct.archive([named.browse.photo_at(album / "Winter/six.jpg")])
    for complete, expected in ((False, 5), (True, 6)):
        options = ExportOptions(complete=complete)
        *_steps, report = named.exports.write(EVERYTHING, tmp_path / str(complete), options)
        assert report.written == expected


def test_captions_and_keywords_replace_the_files_and_are_searched(family):
    (captioned, *_others) = family.search.find("candles").ids
    family.correct.caption([captioned], "Zoë's <b>ninth</b>\r\n\r\nin the garden")
    family.correct.keywords([captioned], add=["Cake", " cake ", "Party"])
    family.correct.keywords([captioned], add=["CAKE"], remove=["party"])
    assert photo(family, captioned).caption == "Zoë's <b>ninth</b>\nin the garden"
    assert [word.lower() for word in photo(family, captioned).keywords] == ["cake"]
    assert family.search.find("garden and cake").ids == [captioned]
    family.correct.caption([captioned], "")
    assert photo(family, captioned).caption is None


def test_a_folder_that_is_left_out_returns_with_its_corrections(named, album):
    named.correct.favourite([named.browse.photo_at(album / "Winter/five.jpg")])
    named.correct.exclude_folder(album / "Winter")
    assert named.browse.photo_count() == 3
    assert (index(named).read, named.browse.photo_count()) == (0, 3)
    named.history.undo()
    assert named.upkeep.is_scan_due()
    index(named)
    assert named.search.find("favourites").ids == [named.browse.photo_at(album / "Winter/five.jpg")]
    assert names_at(named, album / "Winter/five.jpg") == ["Joe", "Barack", "Eileen"]
    with pytest.raises(Refused, match="not a subfolder"):
        named.correct.exclude_folder(album)


def test_a_correction_reports_only_what_it_changed(family):
    def changed_by(correction):
        before = family.browse.stamps()
        correction()
        return {part for part, stamp in family.browse.stamps().items() if stamp != before[part]}

    ids = family.browse.timeline().ids[:1]
    assert changed_by(lambda: family.correct.favourite(ids)) == {Change.PHOTOS}
    assert changed_by(lambda: family.correct.create_album("Ours", ids)) == {Change.ALBUMS}
    assert changed_by(lambda: family.correct.save_search("All", "2019")) == {Change.SEARCHES}
    assert changed_by(lambda: family.correct.add_person("Gran")) == {Change.PEOPLE}
    assert Change.PICTURES in changed_by(lambda: family.correct.rotate(ids))
    assert Change.PICTURES in changed_by(family.history.undo)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (" 1993 ", "1993"),
        ("Summer of 1993", "summer 1993"),
        ("1993 fall", "autumn 1993"),
        ("winter 1993", "winter 1993"),
        ("c. 1990", "about 1990"),
        ("1990?", "about 1990"),
        ("late 1970s", "about 1978"),
        ("the 80s", "about 1985"),
        ("Feb. 88", "February 1988"),
        ("Xmas ’95", "25 December 1995"),
        ("14/6/93", "14 June 1993"),
        ("1993-06", "June 1993"),
        ("6/1993", "June 1993"),
        ("Sept. 1993", "September 1993"),
        ("June 14th, 1993", "14 June 1993"),
        ("14.06.1993", "14 June 1993"),
        ("6/14/1993", "14 June 1993"),
        ("1993/6/4", "4 June 1993"),
        ("1993–06–04", "4 June 1993"),
        ("1993-06-14T14:05:09+02:00", "14 June 1993, 14:05"),
        ("1993:06:14 14:05:09", "14 June 1993, 14:05"),
        ("14 June 1993 at 2:05 PM", "14 June 1993, 14:05"),
    ],
)
def test_dates_are_read_as_people_type_them(typed, shown):
    assert parse_date(typed).text == shown


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "93",
        "about 40",
        "1/50",
        "June 12",
        "1993 50",
        "soon",
        "1993-02-30",
        "1993 1994",
        "1993 25:00",
        "summer 5 1993",
    ],
)
def test_what_is_no_date_is_refused(typed):
    with pytest.raises(Refused, match="not a date"):
        parse_date(typed)


def test_an_ambiguous_date_is_refused_with_the_cause():
    with pytest.raises(Refused, match="day first or month first"):
        parse_date("04/05/1971")


@given(st.datetimes(datetime(1800, 1, 1), datetime(2199, 1, 1)), st.sampled_from(Precision))
def test_a_date_reads_back_from_its_own_words(moment, precision):
    date = PhotoDate(moment.replace(second=0, microsecond=0), precision).centred()
    assert parse_date(date.text) == date
