"""Photos' positions and places. A place is an id in the gazetteer."""

from collections.abc import Iterable, Mapping

from famgui.catalog import meta
from famgui.catalog.sql import LIST, Db, column, listed

Position = tuple[float, float]  # latitude, longitude

_UNCORRECTED = "id NOT IN (SELECT photo FROM photo_places)"
MAY_BORROW = f"place IS NULL AND {_UNCORRECTED}"  # its event's place


def _due(db: Db) -> str:
    """The rows to be named. Once the rules of naming have changed, that is all with a position."""
    return "latitude IS NOT NULL" + ("" if meta.get(db, meta.Key.PLACES_STALE) else " AND place IS NULL")


def unnamed_positions(db: Db) -> list[Position]:
    return db.execute(f"SELECT latitude, longitude FROM files WHERE {_due(db)}").fetchall()


def store_names(db: Db, places: Mapping[Position, int]) -> None:
    """Gives photos what `details.refresh` would, in a fraction of its time."""
    due = _due(db)
    meta.put(db, meta.Key.PLACES_STALE, 0)
    for table, condition in (("files", due), ("photos", f"{due} AND {_UNCORRECTED}")):
        rows = db.execute(f"SELECT id, latitude, longitude FROM {table} WHERE {condition}").fetchall()
        named = ((places[row[1:]], row[0]) for row in rows if row[1:] in places)
        db.executemany(f"UPDATE {table} SET place = ? WHERE id = ?", named)


def in_use(db: Db) -> list[int]:
    return column(db, "SELECT DISTINCT place FROM photos WHERE place IS NOT NULL")


def counts_by_event(db: Db, events: Iterable[int] | None = None) -> list[tuple[int, int, int]]:
    """(event, place, photos) of those events, or else of all that have a photo without a place."""
    lenders = "(SELECT event FROM photos NOT INDEXED WHERE place IS NULL)"
    scope, parameters = (lenders, ()) if events is None else (LIST, (listed(events),))
    sql = f"SELECT event, place, count(*) FROM photos WHERE event IN {scope} AND +place IS NOT NULL"
    return db.execute(f"{sql} GROUP BY 1, 2", parameters).fetchall()


def whereabouts(db: Db, photos: Iterable[int]) -> Iterable[tuple[int, int, int, float | None, float | None]]:
    """(photo, place, event, latitude, longitude), in the order given.

    The place is 0 for none, and the event is 0 unless its place may be borrowed. A position is left out once
    the user has set a place, since it may be the very thing that was wrong.
    """
    return db.execute(
        """SELECT photos.id, ifnull(photos.place, 0), iif(photos.place OR own.photo, 0, ifnull(event, 0)),
                iif(own.photo, NULL, latitude), iif(own.photo, NULL, longitude)
            FROM json_each(?) CROSS JOIN photos ON photos.id = value
            LEFT JOIN photo_places own ON own.photo = photos.id""",
        (listed(photos),),
    )


def years(db: Db) -> list[int]:
    """Those with a photo that has a place, the latest first."""
    year = "CAST(strftime('%Y', moment, 'unixepoch') AS INTEGER)"
    placed = "place IS NOT NULL AND moment IS NOT NULL AND state = 'shown'"
    return column(db, f"SELECT DISTINCT {year} FROM photos WHERE {placed} ORDER BY 1 DESC")
