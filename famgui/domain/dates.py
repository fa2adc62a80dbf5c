"""Dates, exact and vague, and moments as years with a fraction, the form in which ages are reckoned."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from famgui.domain.errors import Refused
from famgui.domain.text import fold
from famgui.i18n import _

SECONDS_A_YEAR = 365.2425 * 86400
EPOCH = datetime(1970, 1, 1)


class Precision(StrEnum):
    """How well a date is known. A vague date is kept as the middle of its span, so that it sorts there."""

    ABOUT = "about"  # a year, give or take a few
    YEAR = "year"
    SEASON = "season"  # three months
    MONTH = "month"
    DAY = "day"
    SECOND = "second"


def to_seconds(moment: datetime) -> float:
    return (moment - EPOCH).total_seconds()


def from_seconds(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=seconds)


def to_year(moment: datetime) -> float:
    return EPOCH.year + to_seconds(moment) / SECONDS_A_YEAR


def from_year(year: float) -> datetime:
    return from_seconds((year - EPOCH.year) * SECONDS_A_YEAR)


def birthday(birth: datetime, age: int) -> datetime:
    """Its first moment. Someone born on 29 February has it on 1 March in other years."""
    return datetime(birth.year + age, birth.month, 1) + timedelta(days=birth.day - 1)


def span(text: str) -> tuple[datetime, datetime]:
    """The start and end of "2019", "2019-05" or "2019-05-17". Raises ValueError for anything else."""
    match [int(part) for part in text.split("-")]:
        case [year] if 1000 <= year < 9999:
            return datetime(year, 1, 1), datetime(year + 1, 1, 1)
        case [year, month] if 1000 <= year < 9999 and 1 <= month <= 12:
            return datetime(year, month, 1), datetime(year + month // 12, month % 12 + 1, 1)
        case [year, month, day] if 1000 <= year < 9999 and 1 <= month <= 12 and 1 <= day <= 31:
            return datetime(year, month, day), datetime(year, month, day) + timedelta(days=1)
    raise ValueError(text)


def middle_year(text: str) -> float:
    """The middle of a `span`."""
    return sum(map(to_year, span(text))) / 2


def month_name(month: int) -> str:
    """Not `strftime`, whose language differs between the window and a command."""
    names = _("January February March April May June July August September October November December")
    return names.split()[month - 1]


class PhotoDate(NamedTuple):
    moment: datetime
    precision: Precision = Precision.SECOND

    def span(self) -> tuple[datetime, datetime]:
        """Its first moment, and the first one after it. Winter begins in the December before."""
        at = self.moment
        match self.precision:
            case Precision.ABOUT | Precision.YEAR:
                return span(f"{at.year}")
            case Precision.SEASON:
                first = (12 * at.year + at.month) // 3 * 3 - 1  # months since the year 0
                return datetime(first // 12, first % 12 + 1, 1), datetime(
                    (first + 3) // 12, (first + 3) % 12 + 1, 1
                )
            case Precision.MONTH:
                return span(f"{at.year}-{at.month}")
            case Precision.DAY:
                return span(f"{at.year}-{at.month}-{at.day}")
        return at, at

    def centred(self) -> "PhotoDate":
        start, end = self.span()
        return PhotoDate(start + (end - start) / 2, self.precision)

    @property
    def text(self) -> str:
        """No more exact than the date is, in a form that `parse_date` reads."""
        at = self.moment
        match self.precision:
            case Precision.ABOUT:
                return _("about {year}").format(year=at.year)
            case Precision.YEAR:
                return str(at.year)
            case Precision.SEASON:
                return f"{_('winter spring summer autumn').split()[at.month % 12 // 3]} {at.year}"
            case Precision.MONTH:
                return f"{month_name(at.month)} {at.year}"
        day = f"{at.day} {month_name(at.month)} {at.year}"
        return day if self.precision is Precision.DAY else f"{day}, {at:%H:%M}"


_SEASONS = {"winter": 1, "spring": 4, "summer": 7, "autumn": 10, "fall": 10}  # each one's middle month
_MONTHS = "january february march april may june july august september october november december"
_ABOUT = re.compile(
    r"(?:about|around|approx|approximately|circa|ca?|~)[. ]*([0-9]{4})|([0-9]{4}) ?(?:\?|-?ish)"
)
_DECADE = re.compile(r"(?:the )?(early|mid|late)?[- ]?([0-9]{3}0)'?s")
_TIME = re.compile(
    r"(?:t|at |(?<![0-9:]))([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)? ?([ap]m)?"
    r" ?(?:z|[-+][0-9]{2}(?::?[0-9]{2})?)?$"
)


def parse_date(text: str) -> PhotoDate:
    """Reads "1993", "summer 1993", "about 1990", "14 June 1993", "1993-06-14 12:30" and the like."""
    typed = fold(text)
    with suppress(ValueError):
        if about := _ABOUT.fullmatch(typed):
            return PhotoDate(datetime(int(about[1] or about[2]), 1, 1), Precision.ABOUT).centred()
        if decade := _DECADE.fullmatch(typed):
            year = int(decade[2]) + {"early": 2, "late": 8}.get(decade[1], 5)
            return PhotoDate(datetime(year, 1, 1), Precision.ABOUT).centred()
        time = _TIME.search(typed)
        date = _calendar_date(re.findall(r"[0-9]+|[^\W0-9]+", typed[: time.start()] if time else typed), text)
        if not time:
            return date.centred()
        if date.precision is Precision.DAY:
            hour = int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1])
            return PhotoDate(date.moment.replace(hour=hour, minute=int(time[2]), second=int(time[3] or 0)))
    message = _("“{text}” is not a date. Write 1993, summer 1993, about 1990, June 1993 or 1993-06-14 12:30.")
    raise Refused(message.format(text=text[:60]))


def _calendar_date(words: list[str], typed: str) -> PhotoDate:
    """Raises ValueError unless the words are a year with a season, or with a month and maybe a day."""
    words = [word for word in words if word not in ("of", "the", "in", "st", "nd", "rd", "th")]
    (year,) = (word for word in words if word.isdigit() and len(word) == 4)
    numbers = [int(word) for word in words if word.isdigit() and len(word) <= 2]
    names = [word for word in words if not word.isdigit()]
    if len(names) > 1 or len(words) != 1 + len(numbers) + len(names):
        raise ValueError(typed)
    if names and names[0] in _SEASONS and not numbers:
        return PhotoDate(datetime(int(year), _SEASONS[names[0]], 15), Precision.SEASON)
    if names:
        (month,) = (
            n for n, name in enumerate(_MONTHS.split(), 1) if len(names[0]) > 2 and name.startswith(names[0])
        )
        numbers.insert(0, month)
    elif len(numbers) == 2 and words[0] != year:
        if max(numbers) <= 12 and numbers[0] != numbers[1]:
            message = _("“{text}” could be read day first or month first. Write the month’s name.")
            raise Refused(message.format(text=typed))
        numbers.sort()
    start, _end = span("-".join(map(str, [year, *numbers])))
    return PhotoDate(start, (Precision.YEAR, Precision.MONTH, Precision.DAY)[len(numbers)])
