"""The user's corrections: one table a kind, all read and written in one way.

Undo, backups, merging, erasing and stacks go by these tables' foreign keys, and need no code for a new one.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

from famgui.catalog.sql import LIST, Db, listed, value
from famgui.catalog.tables import table


class Correction(StrEnum):
    """The tables, each after those that it refers to."""

    ADDED_PERSON = "added_people"  # they are listed also without a photo
    NAME = "names"  # "" for none, whatever files say
    FORMER_NAME = "former_names"  # whatever was typed before, slips too; never shown or searched
    OTHER_NAME = "other_names"  # nicknames, maiden names and the like, as the user gave them
    NOTE = "notes"
    CIRCLE = "circles"  # of the graph; "" where famgui finds the title
    CIRCLE_MEMBER = "circle_members"  # NULL for no circle
    ROLE = "roles"  # in the household in view; "" for none
    OTHER_ROLE = "other_roles"  # in the households that were in view before, which are numbered
    DENIED_ROLE = "denied_roles"
    BIRTH = "births"  # as `dates.span` reads it
    DEATH = "deaths"
    GEDCOM_ID = "gedcom_ids"  # so that importing a tree again adds nobody twice
    PORTRAIT = "portraits"
    WORDING = "wordings"
    HIDDEN = "hidden_people"
    ME = "me"
    HOUSEHOLD = "household"  # whose household the roles are seen from
    DIFFERENT = "different_people"  # the lower id first
    TIE = "ties"  # also denied ones, so that they are never guessed again
    FACE_LABEL = "face_labels"
    REJECTION = "rejections"  # the face is not that person
    TRUSTED = "trusted_guesses"  # goes out in exports, for as long as the face is guessed to be that person
    DRAWN = "drawn_faces"
    DATE = "dates"  # the moment is NULL for undated
    CAPTION = "captions"
    KEYWORD = "keywords"  # added to those of the files, or taken from them
    FAVOURITE = "favourites"
    ARCHIVE = "archive"
    ROTATION = "rotations"  # clockwise quarters, applied on reading to the picture and its boxes
    PLACE = "photo_places"  # NULL for no place
    BINNED_DETAILS = "binned_details"  # what only a file stated that the user moved to the bin
    UNSTACKED = "unstacked"
    BEST_VERSION = "best_versions"
    OWN_EVENT = "own_events"
    EVENT_PHOTO = "event_photos"
    EVENT_COVER = "event_covers"
    ALBUM = "albums"
    ALBUM_PHOTO = "album_photos"
    SEARCH = "saved_searches"  # with people as #id
    EXCLUDED_FOLDER = "excluded_folders"


# These are about one version alone. Every other correction to a photo or a face reaches all versions.
OF_ONE_VERSION = {
    Correction.DRAWN,
    Correction.ROTATION,
    Correction.UNSTACKED,
    Correction.BEST_VERSION,
    Correction.BINNED_DETAILS,
}


def about(db: Db, parent: str) -> list[Correction]:
    """The kinds whose subject is one of the `people`, `faces` or `photos`."""
    return [kind for kind in Correction if table(db, kind).parents.get(table(db, kind).subject) == parent]


def put(db: Db, kind: Correction, *row: object) -> None:
    put_all(db, kind, [row])


def put_all(db: Db, kind: Correction, rows: Iterable[Sequence[object]]) -> None:
    db.executemany(table(db, kind).upsert, rows)


def remove(db: Db, kind: Correction, subjects: Iterable[int | str], second: object = None) -> None:
    """All rows about those subjects, or only those with `second` in the second column."""
    columns = table(db, kind).columns
    sql = f"DELETE FROM {kind} WHERE {columns[0]} IN {LIST}"
    if second is None:
        db.execute(sql, (listed(subjects),))
    else:
        db.execute(f"{sql} AND {columns[1]} = ?", (listed(subjects), second))


def clear(db: Db, kind: Correction) -> None:
    db.execute(f"DELETE FROM {kind}")


def rows(db: Db, kind: Correction, subjects: Iterable[int] | None = None) -> list[Any]:
    if subjects is None:
        return db.execute(f"SELECT * FROM {kind}").fetchall()
    sql = f"SELECT * FROM {kind} WHERE {table(db, kind).subject} IN {LIST}"
    return db.execute(sql, (listed(subjects),)).fetchall()


def values(db: Db, kind: Correction, subjects: Iterable[int] | None = None) -> dict[Any, Any]:
    """Subject: the last column."""
    return {row[0]: row[-1] for row in rows(db, kind, subjects)}


def get(db: Db, kind: Correction, subject: object) -> Any:
    """The last column of the subject's row, or None."""
    columns = table(db, kind).columns
    return value(db, f"SELECT {columns[-1]} FROM {kind} WHERE {columns[0]} = ?", subject)


def copy(db: Db, kinds: Iterable[Correction], pairs: Sequence[tuple[int, int]]) -> None:
    """Gives the second of each pair the corrections of the first, where it has none of its own."""
    for kind in kinds:
        subject, *others = table(db, kind).columns
        db.executemany(
            f"INSERT INTO {kind} SELECT {', '.join(['?2', *others])} FROM {kind} WHERE {subject} = ?1"
            " ON CONFLICT DO NOTHING",
            pairs,
        )


def transfer(db: Db, parent: str, source: int, target: int) -> None:
    """Whatever refers to `source` now refers to `target`. Where both have a row, that of `target` stays."""
    for kind in Correction:
        shape = table(db, kind)
        for name in shape.referring_to(parent):
            if name not in shape.keys:
                db.execute(f"UPDATE {kind} SET {name} = ? WHERE {name} = ?", (target, source))
                continue
            moved = ", ".join("?1" if each == name else each for each in shape.columns)
            db.execute(
                f"INSERT INTO {kind} SELECT {moved} FROM {kind} WHERE {name} = ?2 ON CONFLICT DO NOTHING",
                (target, source),
            )
            db.execute(f"DELETE FROM {kind} WHERE {name} = ?", (source,))
