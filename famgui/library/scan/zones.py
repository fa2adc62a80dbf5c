"""Gives a file that states only UTC the time zone of the photos taken around it."""

from bisect import bisect
from collections import defaultdict

from famgui.catalog import zones
from famgui.catalog.database import Catalog
from famgui.catalog.zones import Clock, UtcFile

REACH = 12 * 3600  # seconds; a photo taken longer before or after may be from another time zone
WIDEST_OFFSET = 14 * 3600

_Timeline = list[tuple[float, int | None]]  # sorted: UTC with its offset, or a clock whose zone is unknown


def lend_zones(catalog: Catalog) -> None:
    with catalog.reading() as db:
        if not (waiting := zones.in_utc(db)) or not zones.any_stated(db):
            return
        times, margin = [file.utc for file in waiting], REACH + WIDEST_OFFSET
        clocks = zones.clocks(db, min(times) - margin, max(times) + margin)
    if changed := _local_times(waiting, clocks):
        with catalog.writing() as db:
            zones.store_local_times(db, changed)


def _local_times(waiting: list[UtcFile], clocks: list[Clock]) -> dict[int, float]:
    """Those that change, by file.

    Many older cameras write their local time where UTC belongs. So a photo without a zone in the same folder
    counts too: where it is the nearest, the time stays as it is.
    """
    anywhere: _Timeline = []
    by_directory: dict[bytes, _Timeline] = defaultdict(list)
    for taken, offset, directory in sorted(clocks, key=lambda clock: clock.taken - (clock.utc_offset or 0)):
        by_directory[directory].append(point := (taken - (offset or 0), offset))
        if offset is not None:
            anywhere.append(point)
    changed = {}
    for file in waiting:
        nearest = _nearest(by_directory[file.directory], file.utc) or _nearest(anywhere, file.utc)
        if (taken := file.utc + ((nearest and nearest[1]) or 0)) != file.taken:
            changed[file.id] = taken
    return changed


def _nearest(timeline: _Timeline, moment: float) -> tuple[float, int | None] | None:
    after = bisect(timeline, moment, key=lambda point: point[0])
    around = (point for point in timeline[max(0, after - 1) : after + 1] if abs(point[0] - moment) <= REACH)
    return min(around, key=lambda point: abs(point[0] - moment), default=None)
