"""What a module in `languages` states: all of a language that neither its catalogue nor Babel knows.

In its tables `|` parts the spellings of one thing. famgui prints the first, and reads all of them,
whatever their case and accents.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

MASCULINE, FEMININE, NEUTRAL = GENDERS = "masculine", "feminine", "neutral"
GREATS = range(5)  # of grandparents, grandchildren, uncles and nephews
DEGREES, REMOVALS = range(1, 5), range(1, 3)  # of cousins

Nouns = tuple[str, str, str]  # by gender, each as "father|fathers, dad|dads"


class Dates(NamedTuple):
    about: str  # with {year}
    season: str  # with {season} and {year}
    seasons: Mapping[str, str]
    decade: str  # with {year} for 1990, or {yy} for 90
    parts: Mapping[str, str]  # of a decade: early, mid and late
    holiday: str  # with {holiday} and {year}
    holidays: Mapping[str, str]
    birthday: str
    ordinal: Callable[[int], str]
    ordinals: tuple[str, ...]  # in words, from "first"
    fillers: str  # words and endings that a date may have without changing
    day_first: bool  # whether 05/06/2019 is sure to be in June
    more_months: Mapping[int, str] = {}  # spellings that Babel lacks


class Family(NamedTuple):
    """`inflect(noun, gender, form)` serves a placeholder such as `{relative:form}`, here and in messages."""

    nouns: Mapping[str, Nouns]
    inflect: Callable[[str, str, str], str]
    owner: str  # the first half of "cousin's partner", with {owner}
    compound: str  # both halves, with {owner} and {relative}
    mine: str  # with {relative}


class Search(NamedTuple):
    """Each table leads from the English of docs/reference/search.md to this language.

    A phrase may hold {n} for a number, {nth} for an ordinal or {month}. One that ends in {date} counts only
    before a date.
    """

    phrases: Mapping[str, str]
    times: Mapping[str, str]  # those that are dates
    small_words: Mapping[str, str]  # a title need not have them
    genitive: str = ""  # an ending that does for "'s"
    pets: Mapping[str, str] = {}  # the words for "dog", "cat" and "pet", none of which may be English too
    capital_nouns: bool = False  # so that a capital is no sign of a name


class Language(NamedTuple):
    name: str  # in itself
    locale: str  # for Babel and Qt
    dates: Dates
    family: Family
    search: Search
    places: Mapping[str, Mapping[str, str]] = {}  # by country, the towns and regions that it spells otherwise


def spellings(entry: str) -> list[str]:
    return entry.split("|")


def nouns_in(entry: str) -> list[tuple[str, str]]:
    """Each singular with its plural. A noun that is given no plural stands for its own."""
    return [(forms[0], forms[-1]) for forms in map(spellings, entry.split(", ")) if forms[0]]
