"""When each holiday of `Dates.holidays` falls."""

from datetime import datetime, timedelta

_FIXED = {
    "new year": (1, 1),
    "epiphany": (1, 6),
    "valentine": (2, 14),
    "halloween": (10, 31),
    "nicholas": (12, 6),
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
}
# The days before and after it that a search takes in.
_AROUND = {"christmas": (1, 1), "easter": (2, 1), "new year": (1, 0), "new year's eve": (0, 1)}


def holiday(name: str, year: int) -> datetime:
    if name == "easter":
        return _easter(year)
    if name == "thanksgiving":  # the United States': the fourth Thursday
        return datetime(year, 11, 22) + timedelta((3 - datetime(year, 11, 22).weekday()) % 7)
    return datetime(year, *_FIXED[name])


def holiday_span(name: str, year: int) -> tuple[datetime, datetime]:
    before, after = _AROUND.get(name, (0, 0))
    return holiday(name, year) - timedelta(before), holiday(name, year) + timedelta(after + 1)


def _easter(year: int) -> datetime:
    """The Western one, by Lichtenberg's form of Gauss's rule."""
    century, cycle = year // 100, year % 19
    seed = (19 * cycle + 15 + (3 * century + 3) // 4 - (8 * century + 13) // 25) % 30
    full_moon = datetime(year, 3, 21) + timedelta(seed - (seed + cycle // 11) // 29)
    return full_moon + timedelta(7 - full_moon.isoweekday() % 7)
