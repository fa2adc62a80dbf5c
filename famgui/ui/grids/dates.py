"""Divides a timeline into days, months or years, whichever fills rows."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple, cast

from famgui.domain.dates import from_seconds, to_seconds
from famgui.i18n import _
from famgui.ui.widgets.text import day_text, month_text

MOST_DAYS = 60  # a holiday reads well by the day; a lifetime does not
FEWEST_A_HEADING = 4  # on average; with fewer, the grid is mostly headings


class Period(NamedTuple):
    title: str
    year: int | None
    count: int  # type: ignore[assignment]


def periods(moments: Sequence[float | None]) -> list[Period]:
    """`moments` are newest first, with the undated last."""
    dated = bisect_left(moments, True, key=lambda moment: moment is None)
    seconds = cast(Sequence[float], moments)
    days = list(islice(_runs(seconds, dated, lambda at: datetime(at.year, at.month, at.day)), MOST_DAYS + 1))
    most = max(2, dated // FEWEST_A_HEADING)
    title: Callable[[datetime], str]
    if len(days) <= min(most, MOST_DAYS):
        runs, title = days, day_text
    elif len(months := list(_runs(seconds, dated, lambda at: datetime(at.year, at.month, 1)))) <= most:
        runs, title = months, month_text
    else:
        runs, title = list(_runs(seconds, dated, lambda at: datetime(at.year, 1, 1))), lambda at: str(at.year)
    found = [Period(title(start), start.year, count) for start, count in runs]
    return found + [Period(_("No date"), None, len(moments) - dated)] * (dated < len(moments))


def _runs(
    seconds: Sequence[float], end: int, start_of: Callable[[datetime], datetime]
) -> Iterator[tuple[datetime, int]]:
    first = 0
    while first < end:
        start = start_of(from_seconds(seconds[first]))
        after = bisect_left(seconds, True, first + 1, end, key=to_seconds(start).__gt__)
        yield start, after - first
        first = after
