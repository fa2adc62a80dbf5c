"""Moments as years with a fraction, the form in which ages are reckoned."""

from datetime import datetime, timedelta
from enum import StrEnum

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
