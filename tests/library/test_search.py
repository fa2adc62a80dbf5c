"""The search language, and what it finds."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from famgui.domain import query as q
from famgui.domain.errors import QueryError
from famgui.domain.roles import Role
from famgui.library.search.grammar import parse
from famgui.library.search.names import Names

NAMES = Names(
    {
        1: "Ann Smith",
        2: "Bob",
        3: "Zoë",
        4: "May",
        5: "O’Neil",
        6: "Jo Lee",
        7: "Jo March",
        8: "Tom and Jerry",
    }
)
ANN, BOB, ZOE = q.Shows(1), q.Shows(2), q.Shows(3)


def both(*parts):
    return q.AllOf(parts)


def years(first, last):
    return q.Between(first and datetime(first, 1, 1), last and datetime(last, 1, 1))


@pytest.mark.parametrize(
    ("texts", "query"),
    [
        (["", "  "], q.EVERYTHING),
        (["Ann Smith", "ann", "“ann smith”", "#1", "Person 1", "name:Ann", " ＡＮＮ "], ANN),
        (["zoe", "ZOË", "Zoe\u0308"], ZOE),
        (["o'neil"], q.Shows(5)),
        (["tom and jerry"], q.Shows(8)),
        (["May"], q.Shows(4)),
        (
            ["Ann Bob", "Ann AND Bob", "Ann, Bob", "Ann with Bob", "Ann & Bob", "all of Ann, Bob"],
            both(ANN, BOB),
        ),
        (["Ann or Bob", "any of Ann, Bob", "any of (Ann Bob)"], q.AnyOf((ANN, BOB))),
        (
            ["Ann not Bob", "Ann -Bob", "Ann without Bob", "Ann but not Bob", "Ann and not Bob"],
            both(ANN, q.Not(BOB)),
        ),
        (["Ann Bob or Zoë"], q.AnyOf((both(ANN, BOB), ZOE))),
        (["Ann (Bob or Zoë)"], both(ANN, q.AnyOf((BOB, ZOE)))),
        (
            ["only Ann and Bob", "only Ann, Bob", "only (Ann Bob)"],
            both(both(ANN, BOB), q.NobodyBut((ANN, BOB))),
        ),
        (["only Ann in 2019", "only Ann, 2019"], both(both(ANN, q.NobodyBut((ANN,))), years(2019, 2020))),
        (["Ann at 3", "Ann aged 3", "Ann at age 3"], q.AtAge(1, 3, 3)),
        (["Ann at 3-5"], q.AtAge(1, 3, 5)),
        (["2015-2018", "2015..2018", "from 2015 to 2018", "between 2015 and 2018"], years(2015, 2019)),
        (["before 2010"], years(None, 2010)),
        (["after 2010", "since 2011"], years(2011, None)),
        (["2019-06", "June 2019", "2019/6"], q.Between(datetime(2019, 6, 1), datetime(2019, 7, 1))),
        (["mother", "role:mother", "Mum"], q.ShowsRole(Role.MOTHER)),
        (['album:"Summer 2019"', "album: “Summer 2019”"], q.AlbumTitled("Summer 2019")),
    ],
)
def test_spellings(texts, query):
    assert [parse(text, NAMES).query for text in texts] == [query] * len(texts)


@pytest.mark.parametrize(
    ("text", "at_fault", "says"),
    [
        ("Ann and", "and", "missing after"),
        ("or Bob", "or", "missing before"),
        ("Ann (Bob or Zoë", "(", "never closed"),
        ("Ann) Bob", ")", "never opened"),
        ('Ann "the beach', '"the beach', "never closed"),
        ("Bob and Jo", "Jo", "Jo Lee .* Jo March"),
        ("Ann 2019-13", "2019-13", "not a date"),
        ("Ann 05/06/2019", "05/06/2019", "year first"),
        ("Ann at 5-3", "5-3", "not an age"),
        ("role:uncle", "uncle", "not a role"),
        ("albun:x", "albun:", "unknown"),
        ("only beach", "beach", "names or roles"),
        ("(" * 100, "(", "too involved"),
        ("x" * 2001, "x", "at most 2000"),
    ],
)
def test_a_slip_is_marked(text, at_fault, says):
    with pytest.raises(QueryError, match=says) as slip:
        parse(text, NAMES)
    assert text[slip.value.start : slip.value.end] == at_fault


WORDS = (
    "Ann Bob May and or not only any all none of but at 3 3-5 2019 to between before role: album: name: the"
)


@given(st.lists(st.sampled_from([*WORDS.split(), *'(),-+"#']) | st.text(max_size=4), max_size=12))
def test_any_text_is_a_query_or_a_marked_slip(words):
    text = " ".join(words)
    try:
        assert isinstance(parse(text, NAMES).query, q.Query)
    except QueryError as slip:
        assert 0 <= slip.start <= slip.end <= len(text)


def test_people_combine_as_sets(family):
    family.correct.name(family.mother, "Ann")
    family.correct.name(family.father, "Bob")
    ann, bob, everything = (set(family.search.find(text).ids) for text in ("Ann", "Bob", ""))
    assert ann & bob
    for text, expected in {"Ann Bob": ann & bob, "parents": ann | bob, "not Ann": everything - ann}.items():
        assert set(family.search.find(text).ids) == expected
    present = family.browse.present(alone := family.search.find("only Ann").ids)
    assert alone
    assert all(present[photo] == [family.mother] for photo in alone)


def test_one_person_twice_is_not_two_people(family):
    photo = family.search.find(f"#{family.mother} #{family.father}").ids[0]
    family.correct.assign([face.id for face in family.browse.faces_in([photo])], family.mother)
    assert photo not in family.search.find(f"#{family.mother} and #{family.father}").ids


def test_an_age_runs_from_birthday_to_birthday(family):
    child = family.children[0]
    ids = family.search.find(f"#{child}").ids[:3]
    family.correct.name(child, "Ann")
    family.correct.birth(child, "1980-05-17")
    for photo, moment in zip(ids, ((1983, 5, 15), (1983, 5, 17, 10), (1984, 5, 15)), strict=True):
        family.correct.date([photo], datetime(*moment))
    assert set(family.search.find("Ann at 3").ids) == set(ids[1:])


def test_words_are_found_in_captions_and_albums_and_stay_text(family):
    assert family.search.find("CANDLE").ids == family.search.find('caption:"out the candles"').ids != []
    assert family.search.find("beach").ids == family.search.find("album:beach").ids != []
    assert family.search.find('caption:% or caption:_ or caption:"\' OR 1=1 --"').ids == []


def test_a_misspelt_name_is_not_silently_nobody(family):
    family.correct.name(family.mother, "Annabel")
    with pytest.raises(QueryError, match="Did you mean Annabel"):
        family.search.find("not Anabel")


@pytest.mark.parametrize(
    "name", ["Ann", "and", "2019", "Mother", 'Bo "B" (Jr.)', "#2", "-x", "album:", "Person 1"]
)
def test_a_clicked_portrait_finds_its_person_whatever_the_name(family, name):
    family.correct.name(family.mother, name)
    for person in (family.mother, family.father, *family.children):
        assert family.search.parse(family.search.term_for(person)) == q.Shows(person)


def test_completion(family):
    family.correct.name(family.mother, "Ann Smith")
    assert family.search.complete("beach and smi", 13) == (10, ["Ann Smith"])
    assert family.search.complete("Ann S", 5) == (0, ["Ann Smith"])
    assert family.search.complete("album:bea", 9)[1][0].startswith('album:"Beach ')


def test_an_event_is_completed_by_its_title_unless_that_names_someone_hidden(family):
    event = family.browse.events()[0]
    family.correct.rename_event(event.id, "Gregors 60th")
    start, [completed] = family.search.complete("at Gregor's 6", 13)
    assert (start, len(family.search.find(completed).ids)) == (3, event.photos)
    family.correct.name(family.father, "Gregor")
    family.correct.hide([family.father])
    assert family.search.complete("Greg", 4)[1] == []


def test_a_saved_search_follows_renames_and_merges(family):
    family.correct.name(family.mother, "Ann")
    family.correct.save_search("Hers", "ann before 2030")
    family.correct.name(family.father, "Anna Maria")
    family.correct.merge([family.mother], family.father)
    assert family.search.saved() == {"Hers": "Anna Maria before 2030"}


def test_with_only_a_birth_year_an_age_takes_in_both_years_that_it_may_fall_in(family):
    child = family.children[0]
    ids = family.search.find(f"#{child}").ids[:3]
    family.correct.birth(child, "1980")
    for photo, moment in zip(ids, ((1982, 12, 1), (1983, 2, 1), (1984, 11, 1)), strict=True):
        family.correct.date([photo], datetime(*moment))
    assert set(family.search.find(f"#{child} at 3").ids) == set(ids[1:])
