"""Dates as cameras and photo tools spell them, and the local time of a moment in UTC."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from famgui.domain.dates import PhotoDate, Precision

FIRST_YEAR = 1000  # people date a photo of a painting by the painting
LAST_YEAR = 2200
FIRST_DIGITAL_YEAR = 1990  # of a date that a device wrote by itself
# What a camera's clock shows after losing its battery, and what a zero timestamp converts to.
UNSET_CLOCKS = frozenset(
    {datetime(1899, 12, 30), *(datetime(year, 1, 1) for year in (1601, 1904, 1970, 1980))}
)
_STAMP = re.compile(
    r"(\d{4})(?:[:/.-] ?(\d\d?)(?:[:/.-] ?(\d\d?)(?:[T :]+(\d\d?)[:.](\d\d)(?:[:.](\d\d))?(?:[.,]\d+)?"
    r"(?: ?([AP])M)?)?)?)?(?: ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?[ :]*",
    re.ASCII | re.IGNORECASE,
)
_MAIL_STAMP = re.compile(r"(\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(:\d\d)?( |$)", re.ASCII)  # as PNG recommends
# ISO 8601-2 has "1990~" for about 1990 and "1993-22" for its summer. People type "ca. 1990".
_ABOUT = re.compile(r"(?:c|ca|circa|about|around|um|vers)?\.? ?([12]\d{3})[~?%]?", re.ASCII | re.IGNORECASE)
_SEASON = re.compile(r"([12]\d{3})-2([1-4])", re.ASCII)
_MIDDLE_MONTHS = {"1": 4, "2": 7, "3": 10, "4": 1}  # of spring, summer, autumn and winter


class Dated(NamedTuple):
    """`moment` is the wall clock, or has a zone where only UTC is known. None withdraws a date."""

    moment: datetime | None
    precision: Precision = Precision.SECOND


def parse_date(text: str) -> Dated | None:
    """An EXIF, IPTC or XMP date, or None where it is unset. Raises ValueError for other text."""
    if not text.strip("0:-T/ Z+."):
        return None
    if _MAIL_STAMP.match(text):
        return exact(parsedate_to_datetime(text).replace(tzinfo=None))
    if not (found := _STAMP.fullmatch(text.strip())):
        raise ValueError(text)
    return from_parts(*found.groups())


def parse_moment(text: str) -> datetime | None:
    """As `parse_date`, for fields that always hold a time of day."""
    found = parse_date(text)
    return found.moment if found else None


def parse_offset(text: str) -> int | None:
    """Seconds ahead of UTC, from such as "-05:00" or "+0530"."""
    try:
        offset = datetime.strptime(text.strip(), "%z").utcoffset()
    except ValueError:
        return None
    return None if offset is None else int(offset.total_seconds())


def parse_circa(text: str) -> Dated | None:
    """IPTC's field for a vague date. It is free text, so what is not understood is no fault."""
    if text == "XXXX":
        return Dated(None)
    if found := _SEASON.fullmatch(text):
        return _centred(Precision.SEASON, found[1], _MIDDLE_MONTHS[found[2]])
    if (found := _ABOUT.fullmatch(text)) and (year := from_parts(found[1])):
        return Dated(year.moment, Precision.ABOUT)
    return None


def from_parts(
    year: str,
    month: str | None = None,
    day: str | None = None,
    hour: str | None = None,
    minute: str | None = None,
    second: str | None = None,
    half: str | None = None,
) -> Dated | None:
    """As precise as its parts, where month or day 00 stands for unknown. Raises ValueError for no date."""
    if not FIRST_YEAR <= int(year) <= LAST_YEAR:
        return None
    if not month or not int(month):
        return _centred(Precision.YEAR, year)
    if not day or not int(day):
        return _centred(Precision.MONTH, year, month)
    if hour is None:
        return _centred(Precision.DAY, year, month, day)
    hours = int(hour)
    if half:
        hours = hours % 12 + (12 if half.upper() == "P" else 0)
    elif hours == 24:  # some Android cameras count the hour after midnight as 24
        hours = 0
    return exact(datetime(int(year), int(month), int(day), hours, int(minute or 0), int(second or 0)))


def from_timestamp(seconds: float) -> Dated | None:
    """Not `datetime.fromtimestamp`, which on Windows refuses the years before 1970."""
    return exact(datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(seconds)))


def exact(moment: datetime | None) -> Dated | None:
    return Dated(moment) if moment and plausible(moment.replace(tzinfo=None)) else None


def plausible(moment: datetime) -> datetime | None:
    return moment if FIRST_YEAR <= moment.year <= LAST_YEAR and moment not in UNSET_CLOCKS else None


def wall_clock(moment: datetime, position: tuple[float, float] | None) -> datetime:
    """What clocks at that latitude and longitude showed. Without one it stays UTC on every computer."""
    if moment.tzinfo and position:
        import tzfpy  # door: takes a tenth of a second and 50 MB, which most libraries never need

        try:
            moment = moment.astimezone(ZoneInfo(tzfpy.get_tz(position[1], position[0])))
        except (ZoneInfoNotFoundError, ValueError):  # a zone newer than this computer's list
            moment += timedelta(hours=round(position[1] / 15))
    return moment.replace(tzinfo=None)


def _centred(precision: Precision, year: str, month: str | int = 1, day: str | int = 1) -> Dated:
    return Dated(*PhotoDate(datetime(int(year), int(month), int(day)), precision).centred())
