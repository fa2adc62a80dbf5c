"""Dates, exact and vague, and moments as years with a fraction, the form in which ages are reckoned."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from famgui.domain.date_words import DateWords, DayOrMonthFirst, read_birthday, read_date
from famgui.domain.errors import Refused
from famgui.domain.holidays import holiday
from famgui.domain.people import Person
from famgui.domain.whose import people_meant
from famgui.i18n import _, formats, listed
from famgui.i18n.choice import understood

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


SEASONS = ("winter", "spring", "summer", "autumn")
_PRECISIONS = (Precision.YEAR, Precision.MONTH, Precision.DAY)
_INTO_A_DECADE = {None: 0, "early": 2, "whole": 5, "mid": 5, "late": 8}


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
                return formats.about_text(at.year)
            case Precision.YEAR:
                return str(at.year)
            case Precision.SEASON:
                return formats.season_text(SEASONS[at.month % 12 // 3], at.year)
            case Precision.MONTH:
                return formats.month_text(at)
        return formats.day_text(at) if self.precision is Precision.DAY else formats.minute_text(at)


def parse_date(text: str, people: Iterable[Person] = ()) -> PhotoDate:
    """Reads "1993", "summer 1993", "Christmas 1995", "14 June 1993 12:30" and the like.

    Given the `people`, it also reads "Ann's 5th birthday".
    """
    try:
        words = read_date(text, understood())
    except DayOrMonthFirst:
        message = _("“{text}” could be read day first or month first. Write the month’s name.")
        raise Refused(message.format(text=text)) from None
    if words and words.year:
        return date_of(words)
    for code in understood():
        if found := read_birthday(text, code):
            return birthday_of(people_meant(found[0], people), found[1], text)
    # Translators: give examples that your language's module reads.
    message = _("“{text}” is not a date. Write 1993, summer 1993, about 1990, June 1993 or 1993-06-14 12:30.")
    raise Refused(message.format(text=text[:60]))


def date_of(words: DateWords) -> PhotoDate:
    """They must have a year."""
    start = datetime(words.year or 0, words.month or 1, words.day or 1)
    if words.clock:
        return PhotoDate(datetime.combine(start, words.clock))
    if words.holiday:
        date = PhotoDate(holiday(words.holiday, start.year), Precision.DAY)
    elif words.season:
        date = PhotoDate(start.replace(month=3 * SEASONS.index(words.season) + 1), Precision.SEASON)
    elif words.about or words.decade:
        date = PhotoDate(start.replace(year=start.year + _INTO_A_DECADE[words.decade]), Precision.ABOUT)
    else:
        date = PhotoDate(start, _PRECISIONS[bool(words.month) + bool(words.day)])
    return date.centred()


def birthday_of(meant: Sequence[Person], age: int, text: str = "") -> PhotoDate:
    """As exact as the birth date. Refused unless `meant` is one person, whose birth the user gave."""
    if not meant:
        raise Refused(_("Nobody in the library has the name in “{text}”.").format(text=text[:60]))
    if len(meant) > 1:
        choices = listed((who.label for who in meant), either=True)
        raise Refused(_("That could be {choices}. Write the whole name.").format(choices=choices))
    if not (born := meant[0].birth_given):
        raise Refused(_("The birth date of {name} is not known. Set it first.").format(name=meant[0].label))
    return PhotoDate(birthday(span(born)[0], age), _PRECISIONS[born.count("-")]).centred()
