"""Chooses a photo's date among all that its file, its sidecars and its name state."""

from collections import defaultdict
from datetime import UTC, datetime, time, timedelta
from enum import Enum, auto

from famgui.domain.dates import Precision
from famgui.domain.picture import DateSource
from famgui.media.moments import Dated, wall_clock

ZONES_APART = timedelta(hours=26)  # two clocks that differ by more do not show one moment
ROUNDING = timedelta(seconds=5)  # tools that copy a date round it, or take it from the GPS clock
_HALF_SPANS = {Precision.DAY: 0.5, Precision.MONTH: 16, Precision.SEASON: 46, Precision.YEAR: 183}


class Origin(Enum):
    SIDECAR = auto()  # an XMP sidecar's dates of taking
    CAMERA = auto()  # EXIF's
    EMBEDDED = auto()  # XMP's and IPTC's inside the file
    CREATED = auto()  # XMP's and PNG's date of the file's making
    DIGITISED = auto()  # EXIF's; for a scan, decades later than the date that someone typed
    TAKEOUT = auto()
    NAME = auto()
    SAVED = auto()  # when it was uploaded, or a video was last written


_PLAIN_ORDER = (
    (Origin.CAMERA, DateSource.EXIF),
    (Origin.SIDECAR, DateSource.XMP),
    (Origin.EMBEDDED, DateSource.XMP),
    (Origin.CREATED, DateSource.XMP),
    (Origin.DIGITISED, DateSource.XMP),
    (Origin.TAKEOUT, DateSource.TAKEOUT),
    (Origin.NAME, DateSource.FILE_NAME),
    (Origin.SAVED, DateSource.SAVED),
)


class StatedDates:
    """Tools copy the camera's date into their own fields, so one that departs from it is a correction."""

    def __init__(self) -> None:
        self._stated: dict[Origin, list[Dated]] = defaultdict(list)

    def add(self, origin: Origin, *dates: Dated | None) -> None:
        self._stated[origin] += filter(None, dates)

    def discard(self, moment: datetime) -> None:
        """Forgets the dates so far that state this wall clock."""
        for stated in self._stated.values():
            stated[:] = [
                date
                for date in stated
                if date.precision is not Precision.SECOND or not agree(date, Dated(moment))
            ]

    def is_only_utc(self, moment: datetime | None) -> bool:
        """Whether that clock was stated in UTC, and never as a local time."""
        stated = [date.moment for dates in self._stated.values() for date in dates]
        return moment is not None and moment.replace(tzinfo=UTC) in stated and moment not in stated

    def choose(self, position: tuple[float, float] | None) -> tuple[Dated, DateSource | None]:
        """The moment is the wall clock at that position."""
        dates = {
            origin: [
                Dated(moment and wall_clock(moment, position), precision) for moment, precision in stated
            ]
            for origin, stated in self._stated.items()
            if stated
        }
        origin, source = next((pair for pair in _PLAIN_ORDER if pair[0] in dates), (None, None))
        if origin is None:
            return Dated(None), None
        first = dates[origin][0]
        if correction := _correction(first, origin, dates):
            return correction, DateSource.CORRECTED if correction.moment else None
        if first.moment is None:
            return first, None
        # Takeout's time is in UTC, so a phone's file name that agrees with it gives the local time better.
        name, saved = (dates.get(other, [None])[0] for other in (Origin.NAME, Origin.SAVED))
        if origin is Origin.TAKEOUT and not position and name and name.precision is Precision.SECOND:
            return (name if agree(name, first, ZONES_APART) else first), source
        is_vague_name = origin is Origin.NAME and first.precision is not Precision.SECOND
        if is_vague_name and saved and agree(first, saved):
            return saved, source
        return first, source


def _correction(first: Dated, origin: Origin, dates: dict[Origin, list[Dated]]) -> Dated | None:
    """The date that someone gave in place of `first`."""
    if first.moment is None:
        return None
    # Where EXIF itself was corrected, the other fields still hold the moment of digitising.
    original = [first, *(date for date in dates.get(Origin.DIGITISED, ())[:1] if origin is Origin.CAMERA)]

    def departing(other: Origin, slack: timedelta) -> list[Dated]:
        found = dates.get(other, ())
        return [date for date in found if not any(agree(date, known, slack) for known in original)]

    sidecar, embedded = (dates.get(other, []) for other in (Origin.SIDECAR, Origin.EMBEDDED))
    if sidecar and (
        origin is Origin.SIDECAR or sidecar[0].precision not in (Precision.SECOND, Precision.DAY)
    ):
        return sidecar[0]
    if found := departing(Origin.SIDECAR, ROUNDING):
        return found[0]
    # EXIF cannot hold a vague date, so tools write a round time there and the truth in XMP.
    is_round = first.moment.time() in (time(0), time(12))
    if embedded and embedded[0].precision is not Precision.SECOND and is_round and agree(embedded[0], first):
        return embedded[0]
    if not sidecar:
        # A later date in the file is more often an editor's date of saving, unless the clock was never set.
        was_reset = (first.moment.month, first.moment.day) == (1, 1)
        for date in departing(Origin.EMBEDDED, ZONES_APART) if origin is Origin.CAMERA else ():
            if date.moment is None or date.moment < first.moment or was_reset:
                return date
        return next(iter(departing(Origin.TAKEOUT, ZONES_APART)), None)
    return None


def agree(one: Dated, other: Dated, slack: timedelta = ROUNDING) -> bool:
    if one.moment is None or other.moment is None:
        return False
    return abs(one.moment - other.moment) <= slack + _half_span(one) + _half_span(other)


def _half_span(date: Dated) -> timedelta:
    precision = Precision.YEAR if date.precision is Precision.ABOUT else date.precision
    return timedelta(days=_HALF_SPANS.get(precision, 0))
