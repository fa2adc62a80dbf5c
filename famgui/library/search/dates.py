"""The dates of a search: "2019", "before May 2019", "last summer", "the 1990s", "no date"."""

import re
from datetime import datetime, timedelta

from famgui.domain import query as q
from famgui.domain.dates import span
from famgui.i18n import _
from famgui.library.search.tokens import Cursor, ParseError

Span = tuple[datetime, datetime]

_MONTHS = "january february march april may june july august september october november december"
_MONTH = {word: n for n, month in enumerate(_MONTHS.split(), 1) for word in (month, month[:3])}
_SEASON = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # first months, in the north
_UNITS = ("day", "week", "month", "year")
_YEAR = "(?:18|19|20|21)[0-9]{2}"
_DATE = rf"{_YEAR}(?:[-/.][0-9]{{1,2}}){{0,2}}"
_RANGE = re.compile(rf"({_DATE})(?:\.\.|[-–—])({_DATE})")
_YEAR_LAST = re.compile(r"(?:[0-9]{1,2}[-/.]){1,2}[0-9]{4}")
_DECADE = re.compile(r"((?:18|19|20)[0-9]0)s")
_COUNT = re.compile(r"[1-9][0-9]{0,2}")
_OPENINGS = ("before", "after", "since", "until", "from", "between", "in", "on", "during", "date:")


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


class DateReader:
    def __init__(self, cursor: Cursor, now: datetime, names: set[str]) -> None:
        """A month that is among the `names` is a person."""
        self.cursor, self.names = cursor, names
        self.today = datetime(now.year, now.month, now.day)

    def read(self) -> q.Query | None:
        cursor = self.cursor
        opening, before = cursor.next, cursor.at
        if cursor.take("undated") or (cursor.word(1) in ("date", "dates") and cursor.take("no", "without")):
            cursor.take("date", "dates")
            return q.Undated()
        cursor.take(*_OPENINGS)
        cursor.take("the")
        if not (first := self.date()):
            if opening.word == "date:" or (opening.word in ("before", "after") and cursor.word() is None):
                raise ParseError(_("A date is missing after “{text}”, such as 2019 or 2019-05-17."), opening)
            cursor.at = before
            return None
        start, end = first
        resume = cursor.at
        if cursor.take("to", "until", "..", "-", "–", *["and"] * (opening.word == "between")):
            if last := self.date():
                return q.Between(*self.ordered(first, last))
            cursor.at = resume
        bounds = {"before": (None, start), "after": (end, None), "since": (start, None), "until": (None, end)}
        return q.Between(*bounds.get(opening.word, (start, end)))

    def date(self) -> Span | None:
        cursor = self.cursor
        word, following = cursor.word() or "", cursor.word(1) or ""
        if word in _MONTH and word not in self.names and re.fullmatch(r"[0-9]{4}", following):
            cursor.at += 2
            return self.span(f"{following}-{_MONTH[word]}")
        if _YEAR_LAST.fullmatch(word):
            raise ParseError(_("Write the year first in “{text}”, as in 2019-05-17."), cursor.next)
        if ends := _RANGE.fullmatch(word):
            cursor.at += 1
            return self.ordered(self.span(ends[1]), self.span(ends[2]))
        if re.fullmatch(_DATE, word):
            cursor.at += 1
            return self.span(word)
        if decade := _DECADE.fullmatch(word):
            cursor.at += 1
            return _months(int(decade[1]), 1, 120)
        if found := self.relative([cursor.word(ahead) or "" for ahead in range(3)]):
            cursor.at += found[1]
            return found[0]
        return None

    def relative(self, words: list[str]) -> tuple[Span, int] | None:
        """A span reckoned from today, and how many of the three words say it."""
        today = self.today
        match words:
            case ["today" | "yesterday" as day, *_rest]:
                return _ago("day", day == "yesterday", today), 1
            case ["this" | "last" as which, unit, _other] if unit in _UNITS[1:]:
                return _ago(unit, which == "last", today), 2
            case ["this" | "last" as which, name, _other] if name in _SEASON or name in _MONTH:
                first, length = (_SEASON[name], 3) if name in _SEASON else (_MONTH[name], 1)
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
