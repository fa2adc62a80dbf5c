"""What the networks, the event cards and the predictions read."""

import os
from pathlib import Path

from famgui.catalog import content_analysis
from famgui.catalog.people import PHOTOS_OF_HIDDEN
from famgui.catalog.sql import Db, value

# A photo with more people than this is a crowd, and no better a cover.
COVER_PEOPLE = 5
COVER_APPEAL = 3  # the sharpest, best lit photo gains as much as by this many people


PhotoEvent = tuple[int, int, float | None]  # photo, event, moment


def photo_events(db: Db) -> list[PhotoEvent]:
    """In order of id. A photo that is in no event, or in none yet, is one of its own."""
    sql = "SELECT id, coalesce(event, id), moment FROM photos WHERE state = 'shown' ORDER BY id"
    return db.execute(sql).fetchall()


def photo_words(db: Db) -> dict[int, tuple[bytes, str | None, str | None]]:
    """Each photo's directory, caption and keywords, the last as a JSON list."""
    rows = db.execute(
        "SELECT o.id, directory, o.caption, o.keywords FROM photos o JOIN files f ON f.id = file"
    )
    return {row[0]: row[1:] for row in rows}


def covers(db: Db) -> dict[int, int]:
    """Each event's photo: the user's choice, else a favourite, else a good, wide still of several people.

    One that shows a hidden person comes last.
    """
    rows = db.execute(
        f"""SELECT event, id, 1000 * (stack IN event_covers) + 100 * favourite + 1.5 * (aspect > 100)
                + (seconds IS NULL)
                - 200 * (id IN {PHOTOS_OF_HIDDEN})
                + min((SELECT count(person) FROM assignments WHERE photo = photos.id), {COVER_PEOPLE})
            FROM photos WHERE event IS NOT NULL AND state = 'shown' ORDER BY id DESC"""
    )
    appeal = content_analysis.appeal(db)
    best_last = sorted(rows, key=lambda row: row[2] + COVER_APPEAL * appeal.get(row[1], 128) / 255)
    return {event: photo for event, photo, _merit in best_last}


def is_original(db: Db, path: Path) -> bool:
    return bool(value(db, "SELECT 1 FROM files WHERE path = ?", os.fsencode(path)))
