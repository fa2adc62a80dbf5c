"""Divides a timeline into days, months or years, whichever fills rows."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import groupby, islice
from typing import NamedTuple, cast

from famgui.domain.dates import PhotoDate, Precision, from_seconds, to_seconds
from famgui.domain.photos import Timeline
from famgui.domain.text import capitalised
from famgui.i18n import _
from famgui.ui.widgets.text import day_text, month_text

MOST_DAYS = 60  # a holiday reads well by the day; a lifetime does not
FEWEST_A_HEADING = 4  # on average; with fewer, the grid is mostly headings


class Period(NamedTuple):
    title: str
    year: int | None
    count: int  # type: ignore[assignment]


def periods(timeline: Timeline) -> list[Period]:
    """A photo dated "1993" is kept in the middle of that year, but is not listed under July."""
    if timeline.oldest_first:
        backwards = periods(timeline.turned())[::-1]
        return sorted(backwards, key=lambda period: period.year is None)
    moments = timeline.moments
    dated = bisect_left(moments, True, key=lambda moment: moment is None)
    seconds = cast(Sequence[float], moments)
    days = list(islice(_runs(seconds, dated, lambda at: datetime(at.year, at.month, at.day)), MOST_DAYS + 1))
    most = max(2, dated // FEWEST_A_HEADING)
    title: Callable[[datetime], str]
    if len(days) <= min(most, MOST_DAYS):
        runs, title, exact = days, day_text, Precision.DAY
    elif len(months := list(_runs(seconds, dated, lambda at: datetime(at.year, at.month, 1)))) <= most:
        runs, title, exact = months, month_text, Precision.MONTH
    else:
        runs, title = list(_runs(seconds, dated, lambda at: datetime(at.year, 1, 1))), lambda at: str(at.year)
        exact = Precision.ABOUT
    coarser = list(Precision)[: list(Precision).index(exact)]
    vague = {photo: precision for photo, precision in timeline.vague.items() if precision in coarser}
    found, first = [], 0
    for start, count in runs:
        ids = timeline.ids[first : first + count] if vague else []
        if vague.keys().isdisjoint(ids):
            found.append(Period(title(start), start.year, count))
        else:
            dates = [
                (at, vague[id_]) if id_ in vague else None
                for id_, at in zip(ids, seconds[first : first + count], strict=True)
            ]
            for date, run in groupby(dates):
                text = PhotoDate(from_seconds(date[0]), date[1]).text if date else title(start)
                found.append(Period(capitalised(text), start.year, len(list(run))))
        first += count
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
