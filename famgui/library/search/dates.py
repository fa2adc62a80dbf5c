"""The dates of a search: "2019", "before May 2019", "last summer", "the 1990s", "no date"."""

import re
from calendar import isleap
from collections.abc import Container, Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from famgui.domain import query as q
from famgui.domain.date_words import (
    DateWords,
    DayOrMonthFirst,
    fillers,
    months,
    read_birthday,
    read_date,
    read_days,
)
from famgui.domain.dates import Precision, date_of, span
from famgui.domain.holidays import holiday_span
from famgui.i18n import _
from famgui.i18n.choice import ENGLISH, available, language
from famgui.i18n.language import spellings
from famgui.library.search.meanings import Meanings, written
from famgui.library.search.tokens import Cursor, ParseError

Span = tuple[datetime, datetime]

_SEASON = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # first months, in the north
_UNITS = ("day", "week", "month", "year")
_YEAR = "(?:18|19|20|21)[0-9]{2}"
_DATE = rf"{_YEAR}(?:[-/.][0-9]{{1,2}}){{0,2}}"
_RANGE = re.compile(rf"({_DATE})(?:\.\.|[-–—])({_DATE})")
MOST_DATE_WORDS = 11
GIVE_OR_TAKE = 2  # years, in "about 1990"
_COUNT = re.compile(r"[1-9][0-9]{0,2}")
OPENINGS = ("before", "after", "since", "until", "from", "between", "in", "on", "during", "date:")


def _months(year: int, first: int, count: int) -> Span:
    """`first` may lie outside 1 to 12."""
    start, end = (datetime(year + (n - 1) // 12, (n - 1) % 12 + 1, 1) for n in (first, first + count))
    return start, end


def _ago(unit: str, count: int, today: datetime) -> Span:
    """The calendar's day, week, month or year that many before the present one."""
    if unit == "year":
        return _months(today.year - count, 1, 12)
    if unit == "month":
        return _months(today.year, today.month - count, 1)
    days, first = (7, today - timedelta(today.weekday())) if unit == "week" else (1, today)
    return first - timedelta(days * count), first - timedelta(days * (count - 1))


def dates_ahead(
    cursor: Cursor, codes: Sequence[str], names: Container[str]
) -> tuple[tuple[DateWords, ...], int] | None:
    """The longest date that the next tokens spell, or the two ends of some days; and how many they are.

    "May 2019" is left alone if May is among the `names`.
    """
    words = list(takewhile(bool, (token.word for token in cursor.tokens[cursor.at :][:MOST_DATE_WORDS])))
    small = {",", *(word for code in codes for word in fillers(code))}
    for length in range(len(words) if words and words[0] not in small else 0, 0, -1):
        run, text = words[:length], cursor.words(length)
        if run[-1] in small or not run[-1][0].isalnum() or re.search(r"[()&|#!]|\+(?![0-9]{2})", text):
            continue
        if len(run[-1]) == 1 and cursor.word(length) in ("star", "stars"):  # "August 3 stars"
            continue
        if ends := next(filter(None, (read_days(text, code) for code in codes)), None):
            return ends, length
        # Loose numbers are no date: "top 10 2019", "June 2019 2 dogs".
        if (length > 1 and all(map(str.isdigit, run))) or re.search(r"[0-9]{4},? [0-9]{1,2}$| - ", text):
            continue
        try:
            date = read_date(text, codes)
        except DayOrMonthFirst:
            if length > 1:
                continue
            raise ParseError(_("Write the year first in “{text}”, as in 2019-05-17."), cursor.next) from None
        is_named = length <= 2 and any(word in names for word in run) and not (date and date.day)
        if date and not is_named and (not date.year or re.fullmatch(_YEAR, str(date.year))):
            return (date,), length
    return None


def _span_of(date: DateWords) -> Span:
    year = date.year or 0
    if date.holiday:
        return holiday_span(date.holiday, year)
    if date.decade == "whole":
        return _months(year, 1, 120)
    found = date_of(date)
    if found.precision is Precision.ABOUT:
        return _months(found.moment.year - GIVE_OR_TAKE, 1, 12 * (2 * GIVE_OR_TAKE + 1))
    return (found.moment, found.moment + timedelta(minutes=1)) if date.clock else found.span()


def _in_titles(date: DateWords) -> list[q.Query]:
    """Scans of "Christmas 1995" are often in a folder called so. In any language, as saved searches need."""
    if date.holiday or date.season:
        dates = (language(code).dates for code in available())
        entries = (
            each.holidays[date.holiday] if date.holiday else each.seasons[date.season or ""] for each in dates
        )
        named = q.AnyOf(tuple(written(spellings(entry)[0]) for entry in entries))
        return [q.AllOf((named, q.AnyOf((q.Between(*span(str(date.year))), written(str(date.year))))))]
    return [] if date.year or date.day else [written(date.text(code)) for code in available()]


class DateReader:
    def __init__(self, cursor: Cursor, now: datetime, names: set[str], meanings: Meanings) -> None:
        """A month that is among the `names` is a person, unless a word such as "in" comes first."""
        self.cursor, self.names, self.meanings = cursor, names, meanings
        self.today = datetime(now.year, now.month, now.day)
        self._read: DateWords | None = None  # the words of the latest span
        self._also: list[q.Query] = []  # what those words find as a title

    def read(self) -> q.Query | None:
        cursor = self.cursor
        opening, before = cursor.next, cursor.at
        if cursor.take("undated") or (cursor.word(1) in ("date", "dates") and cursor.take("no", "without")):
            cursor.take("date", "dates")
            return q.Undated()
        is_opened = cursor.take(*OPENINGS)
        cursor.take("in")
        cursor.take("the")
        if not (first := self.date(() if is_opened else self.names)):
            if opening.word == "date:" or (opening.word in ("before", "after") and cursor.word() is None):
                raise ParseError(_("A date is missing after “{text}”, such as 2019 or 2019-05-17."), opening)
            cursor.at = before
            return None
        start, end = first
        resume, words, also = cursor.at, self._read, self._also
        if cursor.take("to", "until", "..", "-", "–", *["and"] * (opening.word == "between")):
            if last := self.date(()):
                if words and not words.year and self._read and self._read.year:  # "May to July 2019"
                    first = self._latest(words, last[1])
                return q.Between(*self.ordered(first, last))
            cursor.at = resume
        bounds = {"before": (None, start), "after": (end, None), "since": (start, None), "until": (None, end)}
        if opening.word in bounds:
            return q.Between(*bounds[opening.word])
        if words and words.month and not words.year:
            return q.any_of([q.EveryYear(words.month, words.day), *also])
        return q.any_of([q.Between(start, end), *also])

    def date(self, names: Container[str]) -> Span | None:
        cursor, self._read, self._also = self.cursor, None, []
        word = cursor.word() or ""
        if ends := _RANGE.fullmatch(word):
            cursor.at += 1
            return self.ordered(self.span(ends[1]), self.span(ends[2]))
        if relative := self.relative([cursor.word(ahead) or "" for ahead in range(3)]):
            cursor.at += relative[1]
            return relative[0]
        if found := dates_ahead(cursor, [ENGLISH], names):
            dates, length = found
            cursor.at += length
            if len(dates) == 2:
                return self.ordered(*map(_span_of, dates))
            self._read, self._also = dates[0], _in_titles(dates[0])
            typed = cursor.since(cursor.at - length)
            if dates[0].year and not re.search("[0-9]{4}", typed.text):
                self._also.append(self.meanings.title(typed))  # a folder may be called "June 85"
            return _span_of(dates[0]) if dates[0].year else self._latest(dates[0], self.today + timedelta(1))
        if re.fullmatch(_DATE, word):
            cursor.at += 1
            return self.span(word)  # which says why it is none
        return self.birthday()

    def _latest(self, date: DateWords, before: datetime) -> Span:
        """The last time that a month or a day began."""
        years = (
            year for year in range(before.year, 0, -1) if (date.month, date.day) != (2, 29) or isleap(year)
        )
        return next(each for year in years if (each := _span_of(date._replace(year=year)))[0] < before)

    def birthday(self) -> Span | None:
        """Such as "Ann's 5th birthday", if her birth date is known."""
        cursor = self.cursor
        for length in range(3, MOST_DATE_WORDS + 1) if "birthday" in cursor.words(MOST_DATE_WORDS) else ():
            found = read_birthday(cursor.words(length), ENGLISH)
            if found and (date := self.meanings.birthday(*found)):
                cursor.at += length
                self._also = [self.meanings.title(cursor.since(cursor.at - length))]
                return date.span()
        return None

    def relative(self, words: list[str]) -> tuple[Span, int] | None:
        """A span reckoned from today, and how many of the three words say it."""
        today = self.today
        match words:
            case ["today" | "yesterday" as day, *_rest]:
                return _ago("day", day == "yesterday", today), 1
            case ["this" | "last" as which, unit, _other] if unit in _UNITS[1:]:
                return _ago(unit, which == "last", today), 2
            case ["this" | "last" as which, name, _other] if name in _SEASON or name in months(ENGLISH):
                first, length = (_SEASON[name], 3) if name in _SEASON else (months(ENGLISH)[name], 1)
                spans = [_months(today.year - back, first, length) for back in range(3)]
                # "Last" is the latest that is over, and "this" the latest that has begun.
                return next(each for each in spans if each[which == "last"] <= today), 2
            case [count, unit, "ago"] if _COUNT.fullmatch(count) and unit.removesuffix("s") in _UNITS:
                return _ago(unit.removesuffix("s"), int(count), today), 3
            case ["last" | "past", count, unit] if _COUNT.fullmatch(count) and unit[:-1] in _UNITS:
                days = {"days": 1, "weeks": 7, "months": 30.44, "years": 365.25}.get(unit, 1) * int(count)
                return (today - timedelta(round(days)), today + timedelta(1)), 3
        return None

    def span(self, text: str) -> Span:
        try:
            return span(re.sub(r"[/.]", "-", text))
        except ValueError:
            raise ParseError(_("“{text}” is not a date."), self.cursor.last) from None

    def ordered(self, first: Span, last: Span) -> Span:
        if last[1] <= first[0]:
            raise ParseError(_("The dates at “{text}” run backwards."), self.cursor.last)
        return first[0], last[1]
