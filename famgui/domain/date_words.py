"""What typed words say of a date, in one language. `dates.parse_date` and searches both read by this."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time
from functools import cache
from typing import NamedTuple

from famgui.domain.text import fold
from famgui.i18n import formats, speaking
from famgui.i18n.choice import ENGLISH, language
from famgui.i18n.language import spellings

_TIME = re.compile(
    r"(?:t|at |um |a las? |(?<![0-9:]))([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?"
    r" ?(?:([ap])\.? ?m\.?|uhr|h)? ?(?:z|[-+][0-9]{2}(?::?[0-9]{2})?)?$"
)
_DASH = re.compile(r" ?[–—] ?| - |(?<=^[0-9])-|(?<=^[0-9][0-9.])-|(?<=^[0-9]{2}\.)-")
_SHORT_YEAR = re.compile(r"(?<![0-9])(?:3[2-9]|[4-9][0-9])$")  # too high for a day
_LEAP_YEAR = 2000


class DayOrMonthFirst(ValueError):
    """A date such as 05/06/2019."""


class DateWords(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    clock: time | None = None
    season: str | None = None
    holiday: str | None = None
    about: bool = False
    decade: str | None = None  # "whole", "early", "mid" or "late"; `year` is its first

    def text(self, code: str) -> str:
        """Which `read_date` reads as the same."""
        dates = language(code).dates
        moment = datetime(self.year or _LEAP_YEAR, self.month or 1, self.day or 1)
        with speaking(code):
            if self.decade:
                part = spellings(dates.parts.get(self.decade, ""))[0]
                return f"{part} {spellings(dates.decade)[0].format(year=self.year)}".strip()
            if self.holiday:
                return dates.holiday.format(
                    holiday=spellings(dates.holidays[self.holiday])[0], year=self.year
                )
            if self.season or self.about:
                year = moment.year
                return formats.season_text(self.season, year) if self.season else formats.about_text(year)
            if not self.year:
                name = formats.month_names(code)[moment.month]
                return f"{self.day} {name}" if self.day else name
            if self.clock:
                return formats.minute_text(datetime.combine(moment, self.clock))
            return (
                (formats.day_text if self.day else formats.month_text)(moment)
                if self.month
                else str(self.year)
            )


@cache
def fillers(code: str) -> frozenset[str]:
    return frozenset(spellings(fold(language(code).dates.fillers)))


def _words(folded: str, code: str) -> list[str]:
    found = re.findall(r"[0-9]+|[^\W0-9]+|[?~]", folded.replace("'", ""))
    return [word for word in found if word not in fillers(code)]


def _shape(words: Iterable[str]) -> str:
    return " ".join("#" * len(word) if word.isdigit() else word for word in words)


@cache
def _shapes(code: str) -> dict[str, DateWords]:
    """The dates that are a year with some words."""
    dates, shapes = language(code).dates, {}

    def add(templates: str, meaning: DateWords) -> None:
        for template in spellings(templates):
            shapes[_shape(_words(fold(template.format(year=1990, yy=90)), code))] = meaning

    add(dates.about, DateWords(about=True))
    add(dates.decade, DateWords(decade="whole"))
    for part, names in dates.parts.items():
        for name in spellings(names):
            for decade in spellings(dates.decade):
                add(
                    f"{name} {decade}|{name} {{yy}}" if "{yy}" in decade else f"{name} {decade}",
                    DateWords(decade=part),
                )
    named = [(names, DateWords(season=season)) for season, names in dates.seasons.items()]
    for names, meaning in named + [(names, DateWords(holiday=day)) for day, names in dates.holidays.items()]:
        for name in spellings(names):
            add(f"{name} {{year}}|{{year}} {name}", meaning)
    return shapes


@cache
def months(code: str) -> dict[str, int]:
    """By their whole names."""
    more = language(code).dates.more_months.items()
    return {
        fold(name): n for n, names in (*formats.month_names(code).items(), *more) for name in spellings(names)
    }


def _month(word: str, code: str) -> int:
    """Three letters will do, if only one month begins so."""
    short = {fold(name).rstrip("."): n for n, name in formats.month_names(code, "abbreviated").items()}
    if month := months(code).get(word) or short.get(word):
        return month
    (month,) = {n for name, n in months(code).items() if len(word) > 2 and name.startswith(word)}
    return month


def read_date(text: str, codes: Iterable[str]) -> DateWords | None:
    """In the first language that can. The year may be lacking. Raises DayOrMonthFirst."""
    for code in codes:
        try:
            return _read(fold(text), code)
        except DayOrMonthFirst:
            raise
        except ValueError:
            continue
    return None


def _read(typed: str, code: str) -> DateWords:
    clock = _TIME.search(typed)
    words = _words(typed[: clock.start()] if clock else typed, code)
    if not clock and _SHORT_YEAR.search(typed) and _shape(words) not in _shapes(code):
        words = _with_century(words, code)
    if not clock and (meaning := _shapes(code).get(_shape(words))):
        year = int(next(filter(str.isdigit, words)))
        year += 1900 * (30 <= year < 100)
        if not 1001 <= year < 9990 or (meaning.decade and year % 10):
            raise ValueError(typed)
        return meaning._replace(year=year)
    date = _calendar_date(words, code)
    if not clock:
        return date
    if not (date.year and date.day):
        raise ValueError(typed)
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    return date._replace(clock=time(hour, int(clock[2]), int(clock[3] or 0)))


def _with_century(words: list[str], code: str) -> list[str]:
    """As on the back of a print: "Feb. 88", "Christmas '95", "14/6/93". But not "about 40" or "1/50"."""
    whole = [*words[:-1], f"19{words[-1]}"]
    is_about = _shapes(code).get(_shape(whole), DateWords()).about
    return words if is_about or (len(words) < 3 and words[0].isdigit()) else whole


def _calendar_date(words: list[str], code: str) -> DateWords:
    years = [int(word) for word in words if word.isdigit() and len(word) == 4]
    numbers = [int(word) for word in words if word.isdigit() and len(word) <= 2]
    names = [word for word in words if not word.isdigit()]
    if len(years) > 1 or len(names) > 1 or len(words) != len(years) + len(numbers) + len(names):
        raise ValueError(words)
    if names:
        if not years and not numbers and names[0] not in months(code):  # "mar" and "jan" are words too
            raise ValueError(words)
        numbers.insert(0, _month(names[0], code))
    elif not years:
        raise ValueError(words)
    elif len(numbers) == 2 and len(words[0]) < 4:
        if max(numbers) > 12 or numbers[0] == numbers[1]:
            numbers.sort()
        elif language(code).dates.day_first:
            numbers.reverse()
        else:
            raise DayOrMonthFirst(words)
    if len(numbers) > 2 or 0 in numbers or (years and not 1000 <= years[0] < 9999):
        raise ValueError(words)
    month, day = [*numbers, None, None][:2]
    datetime(years[0] if years else _LEAP_YEAR, month or 1, day or 1)  # raises for 30 February
    return DateWords(years[0] if years else None, month, day)


def read_days(text: str, code: str) -> tuple[DateWords, DateWords] | None:
    """As an event's dates are printed: "25-28 Sep 2023", "25 Sep - 2 Oct 2023"."""
    with suppress(ValueError):
        start, end = _DASH.split(fold(text))
        last, words = _read(end, code), _words(start, code)
        if last.year and last.month and last.day:
            if len(words) == 1 and words[0].isdigit() and len(words[0]) <= 2:
                words = [str(last.year), str(last.month), *words]
            elif not any(word.isdigit() and len(word) == 4 for word in words):
                words.append(str(last.year))
            if (first := _calendar_date(words, code)).day:
                return first, last
    return None


def ordinal(word: str, code: str) -> int | None:
    """Of one folded word: "5th", "5.", "fifth"."""
    if len(words := _words(word, code)) != 1:
        return None
    if words[0].isdigit():
        return int(words[0]) if len(words[0]) <= 3 else None
    return _ordinals(code).get(words[0])


@cache
def _ordinals(code: str) -> dict[str, int]:
    in_words = enumerate(language(code).dates.ordinals, 1)
    return {word: n for n, entry in in_words for word in spellings(fold(entry))}


def read_birthday(text: str, code: str) -> tuple[list[str], int] | None:
    """The names that may be meant, folded, and the age: "Ann's 5th birthday", "5.º cumpleaños de Ann"."""
    words = fold(text).split()
    marks = spellings(fold(language(code).dates.birthday))
    for at in range(len(words) - 1):
        one, other = words[at : at + 2]
        age = ordinal(one, code) if other in marks else ordinal(other, code) if one in marks else None
        before, after = words[:at], words[at + 2 :]
        if age and after and all(word in fillers(code) for word in before):
            return [" ".join(after[1:]), " ".join(after)], age
        if age and before and not after:
            owner = " ".join(before[before[0] in fillers(code) and len(before) > 1 :])
            return [owner, *(owner.removesuffix(ending) for ending in ("'s", "'", "s"))], age
    return None


def holiday_names(name: str, codes: Iterable[str] = (ENGLISH,)) -> list[str]:
    return [each for code in codes for each in spellings(language(code).dates.holidays.get(name, "")) if each]
