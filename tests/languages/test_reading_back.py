"""In each language, what famgui prints of dates and families is read back as the same."""

import re
from datetime import datetime, timedelta
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from famgui.domain import query as q
from famgui.domain.dates import PhotoDate, Precision, parse_date
from famgui.domain.errors import Refused
from famgui.domain.kin_words import kin_term, word_for
from famgui.domain.kinship import KinPath
from famgui.domain.people import Person
from famgui.domain.roles import Role, Wording
from famgui.i18n import choice, english, formats
from famgui.i18n.family import family_word, inflected
from famgui.library.places import gazetteer
from famgui.library.search.grammar import parse, with_ids
from famgui.library.search.names import Names
from famgui.library.search.translating import translated

NAMES = Names({1: "Ann", 2: "Bob", 3: "Juan de la Cruz", 4: "Julio"})
NOW = datetime(2024, 3, 13)
MOMENTS = st.datetimes(datetime(1810, 1, 1), datetime(2190, 1, 1))


@pytest.fixture(scope="module", params=choice.available())
def code(request):
    choice.choose(request.param)
    yield request.param
    choice.choose("en")


def query(text):
    return parse(text, NAMES, now=NOW).query


@settings(max_examples=60)
@given(MOMENTS, st.sampled_from(Precision))
def test_a_date_reads_back(code, moment, precision):
    date = PhotoDate(moment.replace(second=0, microsecond=0), precision).centred()
    assert parse_date(date.text) == date
    found = q.wanted_parts(query(date.text))[0]
    assert found.start <= date.moment < found.end
    if precision not in (Precision.ABOUT, Precision.SECOND):
        assert (found.start, found.end) == date.span()


@settings(max_examples=30)
@given(MOMENTS, st.integers(0, 400))
def test_the_days_of_an_event_read_back(code, moment, days):
    first = datetime(moment.year, moment.month, moment.day)
    text = formats.days_text(first, first + timedelta(days))
    assert query(text) == q.Between(first, first + timedelta(days + 1))


@settings(max_examples=30)
@given(MOMENTS)
def test_the_headings_of_days_and_months_read_back(code, moment):
    for write, precision in ((formats.day_text, Precision.DAY), (formats.month_text, Precision.MONTH)):
        assert parse_date(write(moment)) == PhotoDate(moment, precision).centred()


def test_a_role_reads_back(code):
    for role in Role:
        assert query(f"role:{role.label}") == q.ShowsRole(role)


@settings(max_examples=200)
@given(st.text("UUDDSHPX", min_size=1, max_size=9), st.sampled_from(Wording), st.sampled_from(Wording))
def test_a_family_word_reads_back(code, steps, wording, others):
    people = tuple(range(len(steps)))
    word = word_for(KinPath(steps, people), dict.fromkeys(people, others) | {people[-1]: wording})
    if word != family_word("relative", wording):
        term = kin_term(word)
        assert re.fullmatch(term.pattern, steps)
        assert term.wording in (None, wording)


def test_every_noun_survives_a_saved_search(code):
    nouns = choice.language(code).family.nouns
    assert nouns.keys() == choice.language("en").family.nouns.keys()
    for relation, wording in product(nouns.keys() - {"friend", "relative"}, Wording):
        word = family_word(relation, wording)
        is_telling = [family_word(relation, each) for each in Wording].count(word) == 1
        assert kin_term(word).wording == (wording if is_telling and wording != "neutral" else None), word
        assert kin_term(translated(word, Names({}), code, "en")) == kin_term(word), word


@pytest.mark.parametrize(
    ("language", "typed", "saved", "shown"),
    [
        ("de", "Ann nicht Bob", "#1 not #2", "#1 nicht #2"),
        ("de", "Ann mit 3 Jahren oder Bob", "#1 at 3 or #2", "#1 mit 3 Jahren oder #2"),
        ("de", "Anns Cousinen", "#1’s female cousins", "Cousinen von #1"),
        ("es", "Ann's aunt sin Bob's son", "#1's aunt without #2's son", "tía de #1 sin hijo de #2"),
        ("es", "Ann's sister at 3", "#1's sister at 3", "#1's hermana a los 3 años"),
        ("de", "mein Vater vor 3 Jahren", "my father 3 years ago", "mein Vater vor 3 Jahren"),
        ("de", "vor dem 14. März 1980", "before 14 March 1980", "vor 14. März 1980"),
        ("de", "von 2015 bis 2018", "from 2015 until 2018", "von 2015 bis 2018"),
        ("de", "Ann im Jahr 2019", "#1 from 2019", "#1 von 2019"),
        ("es", "Ann en el año 2019", "#1 from 2019", "#1 de 2019"),
        ("de", "Hund am Strand", "Hund [am] Strand", "Hund am Strand"),
        ("de", "Weihnachten 1995 ohne Ort", "Christmas 1995 no place", "Weihnachten 1995 ohne Ort"),
        ("es", "Juan de la Cruz y Ann sin Bob", "#3 and #1 without #2", "#3 y #1 sin #2"),
        ("es", "hermanos de Ann el año pasado", "siblings of #1 last year", "hermanos de #1 el año pasado"),
        ("es", "Julio julio de 2019", "#4 July 2019", "#4 julio de 2019"),
        ("de", "Tochter des Onkels", "daughter of uncle", "Tochter von Onkel"),
        ("de", "Omas Schwester", "grandmother’s sister", "Großmutter’s Schwester"),
        ("de", "meine Töchter", "my daughters", "meine Töchter"),
        ("de", "Ann mit meinem Mann", "#1 with my husband", "#1 mit mein Mann"),
        ("es", "no date", "no date", "sin fecha"),
    ],
)
def test_a_search_is_saved_in_english(choose_language, language, typed, saved, shown):
    choose_language(language)
    meant = query(typed)
    assert with_ids(typed, NAMES.of) == saved
    assert translated(saved, NAMES, "en", language) == shown
    assert query(shown) == meant
    choose_language("en")
    assert query(saved) == meant


def test_a_translated_place_is_one_of_the_gazetteer(code):
    known = set(gazetteer.names())
    for country, names in choice.language(code).places.items():
        assert {country, *names} <= known


def test_a_place_reads_back(choose_language):
    choose_language("de")
    [place] = gazetteer.likeliest("München, Bayern, Deutschland")
    assert place.label == "München, Bayern, Deutschland"
    assert english(place.label) == "Munich, Bavaria, Germany"
    assert gazetteer.PlaceNames([place.id]).beginning("deu") == ["Deutschland"]


def test_a_loose_word_stays_loose_in_another_language():
    assert translated("sin city", NAMES, "en", "es") == '"sin" city'


@pytest.mark.parametrize(
    ("language", "typed", "day"),
    [
        ("en", "Christmas 1995", (1995, 12, 25)),
        ("en", "Easter 2019", (2019, 4, 21)),
        ("en", "Ann’s 5th birthday", (1985, 5, 17)),
        ("de", "Anns fünfter Geburtstag", (1985, 5, 17)),
        ("de", "05.06.2019", (2019, 6, 5)),
        ("de", "14 March 1980", (1980, 3, 14)),
        ("es", "el 5.º cumpleaños de Ann", (1985, 5, 17)),
        ("es", "Nochevieja de 1999", (1999, 12, 31)),
    ],
)
def test_occasions_are_dates(choose_language, language, typed, day):
    choose_language(language)
    ann = Person(1, "Ann Smith", None, False, 0, "", 1980.4, "1980-05-17", None, 1)
    assert parse_date(typed, [ann]) == PhotoDate(datetime(*day), Precision.DAY).centred()


def test_a_birthday_needs_a_birth_date():
    with pytest.raises(Refused, match="birth date of Ann"):
        parse_date("Ann's 5th birthday", [Person(1, "Ann", None, False, 0, "", 1980.4, None, None, 1)])


def test_a_month_alone_is_of_any_year(choose_language):
    choose_language("en")
    assert q.wanted_parts(query("August"))[0] == q.EveryYear(8)


def test_family_words_have_gender_and_case(choose_language):
    choose_language("de")
    assert word_for(KinPath("SDP", (1, 2, 3)), {2: Wording.MASCULINE, 3: Wording.FEMININE}) == (
        "Partnerin des Neffen"
    )
    assert inflected(family_word("cousin", Wording.FEMININE), "zum") == "zur Cousine"
