"""Dates as cameras, photo tools and phones' file names spell them."""

import re
from datetime import datetime
from email.utils import parsedate_to_datetime

FIRST_YEAR = 1000  # people date a photo of a painting by the painting
LAST_YEAR = 2200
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
# IMG_20190517_140322, PXL_20231006_063000139, IMG-20190517-WA0001, Screenshot 2019-05-17 at 2.03.22 PM
_IN_NAME = re.compile(
    r"(?<![0-9])((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)"
    r"(?:(?:[-_ T]|\ [a-zà]{1,5}\ )?(\d\d|\d(?=[.]))([-_.:h]?)(\d\d)(?:\6|m)(\d\d)(?:\d{3})?"
    r"(?:\W([AP])M)?)?(?![0-9])",
    re.ASCII,
)
_HEX_RUN = re.compile(r"(?=\d*[a-f])[0-9a-f]{12,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}", re.IGNORECASE)
# Facebook, WeChat and others name a saved picture by the milliseconds since 1970.
_MILLISECONDS = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_|IMG_|)(1[2-9]\d{8})\d{3}\.\w+", re.ASCII)


def parse_moment(text: str) -> datetime | None:
    """The wall clock of an EXIF or XMP date, or None where it is unset. Raises ValueError for other text."""
    if not text.strip("0:-T/ Z+."):
        return None
    if _MAIL_STAMP.match(text):
        return plausible(parsedate_to_datetime(text).replace(tzinfo=None))
    if not (found := _STAMP.fullmatch(text.strip())):
        raise ValueError(text)
    year, month, day, *clock = found.groups()
    return plausible(_moment(year, month if month != "00" else None, day if day != "00" else None, *clock))


def moment_in_name(name: str) -> datetime | None:
    if found := _MILLISECONDS.fullmatch(name):
        moment = datetime.fromtimestamp(int(found[1]))
        return moment if moment <= datetime.now() else None
    for found in _IN_NAME.finditer(_HEX_RUN.sub("", name)):
        for clock in (found.group(5, 7, 8, 9), ()):
            try:
                moment = _moment(*found.group(1, 3, 4), *clock)
            except ValueError:
                continue
            # Digits in a name may be a mere counter, which a future year gives away.
            return plausible(moment) if moment.year <= datetime.now().year else None
    return None


def plausible(moment: datetime) -> datetime | None:
    return moment if FIRST_YEAR <= moment.year <= LAST_YEAR and moment not in UNSET_CLOCKS else None


def _moment(
    year: str,
    month: str | None,
    day: str | None,
    hour: str | None = None,
    minute: str | None = None,
    second: str | None = None,
    half: str | None = None,
) -> datetime:
    hours = int(hour or 0)
    if half:
        hours = hours % 12 + (12 if half.upper() == "P" else 0)
    elif hours == 24:  # some Android cameras count the hour after midnight as 24
        hours = 0
    return datetime(int(year), int(month or 1), int(day or 1), hours, int(minute or 0), int(second or 0))
