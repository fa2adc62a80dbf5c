"""What the networks, the event cards and the predictions read."""

import os
from collections.abc import Iterable
from pathlib import Path

from famgui.catalog import embeddings, meta
from famgui.catalog.sql import Db, column, value
from famgui.domain.people import ModelKind

# A photo with more people than this is a crowd, and no better a cover.
COVER_PEOPLE = 5
LEANING_FACES = 40


PhotoEvent = tuple[int, int, float | None]  # photo, event, moment


def photo_events(db: Db) -> list[PhotoEvent]:
    """In order of id. Until a scan has found the events, a new photo is one of its own."""
    sql = "SELECT id, coalesce(event, id), moment FROM photos WHERE state = 'shown' ORDER BY id"
    return db.execute(sql).fetchall()


def photo_words(db: Db) -> dict[int, tuple[bytes, str | None, str | None]]:
    """Each photo's directory, caption and keywords, the last as a JSON list."""
    rows = db.execute(
        "SELECT o.id, directory, o.caption, o.keywords FROM photos o JOIN files f ON f.id = file"
    )
    return {row[0]: row[1:] for row in rows}


def covers(db: Db) -> dict[int, int]:
    """Each event's photo: a favourite before all, then one with several people, and wide as a card is."""
    rows = db.execute(
        f"""SELECT event, id, max(100 * favourite + 1.5 * (aspect > 100) + min(
                (SELECT count(person) FROM assignments WHERE photo = photos.id), {COVER_PEOPLE}))
            FROM photos WHERE event IS NOT NULL AND state = 'shown' GROUP BY event"""
    )
    return {event: photo for event, photo, _merit in rows}


def leanings(db: Db, people: Iterable[int]) -> dict[int, float]:
    """How male each one looks, from 0 to 1, in their latest photos: babies give nothing away."""
    if meta.get(db, meta.Key.MODELS, None) == ModelKind.BUILTIN:
        return {}
    latest = """SELECT face FROM assignments p JOIN photos o ON o.id = p.photo WHERE person = ?
        ORDER BY moment DESC LIMIT ?"""
    tables = {
        person: embeddings.table_of(db, column(db, latest, person, LEANING_FACES), ModelKind.FULL)
        for person in people
    }
    return {person: float(table.male.mean()) for person, table in tables.items() if len(table)}


def is_original(db: Db, path: Path) -> bool:
    return bool(value(db, "SELECT 1 FROM files WHERE path = ?", os.fsencode(path)))
