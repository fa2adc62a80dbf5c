"""Events, which are worked out from the photos and then stored."""

from collections.abc import Iterable, Mapping

from famgui.catalog import corrections, meta
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import LIST, NOT_SHOWN, Db, column, listed, moment_of
from famgui.domain.photos import Event
from famgui.i18n import restored, stored


def store(db: Db, found_titles: Mapping[int, str], moved: Iterable[tuple[int | None, int]]) -> None:
    """`moved` holds (event, photo) for each photo whose event changed."""
    db.executemany("UPDATE photos SET event = ? WHERE id = ?", moved)
    db.execute("UPDATE photos SET event = NULL WHERE state != 'shown' AND +event IS NOT NULL")
    db.execute("DELETE FROM events")
    db.executemany(
        "INSERT INTO events VALUES (?, ?)", ((key, stored(text)) for key, text in found_titles.items())
    )
    meta.put(db, meta.Key.EVENTS_STALE, 0)


def new_key(db: Db) -> int:
    """Negative, as other events take the id of their first photo."""
    return -meta.bump(db, meta.Key.LAST_EVENT)


def titles(db: Db) -> dict[int, str]:
    given = corrections.values(db, Correction.OWN_EVENT)
    found = db.execute("SELECT id, title FROM events")
    return {event: given.get(event) or restored(title) for event, title in found}


def read(db: Db) -> list[Event]:
    """Newest first, undated last."""
    title_of = titles(db)
    rows = db.execute(
        "SELECT event, min(moment) AS start, max(moment), count(*) FROM photos WHERE event IS NOT NULL"
        f" AND id NOT IN {NOT_SHOWN} GROUP BY event ORDER BY start DESC, event"
    )
    return [
        Event(event, title_of[event], moment_of(start), moment_of(end), photos)
        for event, start, end, photos in rows
    ]


def photos_of(db: Db, events: Iterable[int]) -> list[int]:
    return column(db, f"SELECT id FROM photos WHERE event IN {LIST} ORDER BY moment, id", listed(events))
