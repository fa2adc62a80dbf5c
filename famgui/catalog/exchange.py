"""What writing and reading a family file needs from the catalogue, for many photos at once."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from famgui.catalog import corrections, people
from famgui.catalog.assignments import IS_GUESS, IS_THERE, IS_TRUSTED, Status
from famgui.catalog.corrections import Correction
from famgui.catalog.indexed import Content, Timing
from famgui.catalog.labels import Label
from famgui.catalog.sql import LIST, Db, column, listed, range_under, value
from famgui.catalog.tables import table
from famgui.domain.box import Box
from famgui.domain.people import PersonKind


class KnownPhoto(NamedTuple):
    content: Content
    has_file: bool
    is_awaited: bool  # it has never had a file
    side: int  # the longest of any of its versions


class KnownFace(NamedTuple):
    id: int
    photo: int
    box: Box
    kind: PersonKind
    timing: Timing
    state: str
    is_there: bool  # False for a box whose drawing was undone
    person: int | None  # by a correction, a tag or a guess
    confidence: float


def all_photos(db: Db) -> list[int]:
    return column(db, "SELECT id FROM photos WHERE digest NOTNULL")


def photos(db: Db, ids: Iterable[int]) -> dict[int, KnownPhoto]:
    rows = db.execute(
        f"""SELECT id, file NOTNULL, folder ISNULL,
                coalesce((SELECT max(max(width, height)) FROM photos WHERE stack = o.stack AND file), 0),
                {", ".join(Content._fields)} FROM photos o WHERE id IN {LIST} AND digest NOTNULL""",
        (listed(ids),),
    )
    return {
        row[0]: KnownPhoto(Content(*row[4:]), bool(row[1]), bool(row[2]), row[3] or max(row[7:9]))
        for row in rows
    }


def extra_turns(db: Db) -> dict[int, int]:
    return dict(db.execute("SELECT id, extra_turns FROM photos WHERE extra_turns"))


def by_digest(db: Db) -> dict[bytes, list[int]]:
    found = defaultdict(list)
    for photo, digest in db.execute("SELECT id, digest FROM photos WHERE digest NOTNULL"):
        found[digest].append(photo)
    return found


def count_files_under(db: Db, folder: Path) -> int:
    return value(db, "SELECT count(photo) FROM files WHERE path > ? AND path < ?", *range_under(folder))


def count_photos_outside(db: Db, folder: Path) -> int:
    inside = "SELECT photo FROM files WHERE path > ? AND path < ? AND photo"
    return value(db, f"SELECT count(*) FROM photos WHERE file AND id NOT IN ({inside})", *range_under(folder))


def faces(db: Db, photo_ids: Iterable[int]) -> list[KnownFace]:
    rows = db.execute(
        f"""SELECT f.id, f.photo, x, y, width, height, kind, {", ".join(Timing._fields)}, state, {IS_THERE},
                person, coalesce(confidence, 0)
            FROM faces f LEFT JOIN assignments a ON a.face = f.id WHERE f.photo IN {LIST}""",
        (listed(photo_ids),),
    )
    kinds = {kind.value: kind for kind in PersonKind}
    return [
        KnownFace(row[0], row[1], Box(*row[2:6]), kinds[row[6]], Timing(*row[7:11]), *row[11:])
        for row in rows
    ]


def first_found(db: Db) -> dict[int, float]:
    """When each person was, also those who are no longer listed."""
    return dict(db.execute("SELECT id, added FROM people"))


# What holds though it may be no correction, as files or inference stated it. A correction overrules it.
_ALSO_STATED = {
    Correction.KIND: "SELECT person, kind FROM pets",
    Correction.CAPTION: "SELECT id, caption FROM photos WHERE caption NOTNULL",
    Correction.TITLE: "SELECT id, title FROM photos WHERE title NOTNULL",
    Correction.KEYWORD: "SELECT o.id, k.value, 1 FROM photos o, json_each(keywords) k WHERE keywords NOTNULL",
    Correction.FAVOURITE: "SELECT id, 1 FROM photos WHERE favourite",
    Correction.RATING: "SELECT id, rating FROM photos WHERE rating",
    Correction.ARCHIVE: "SELECT id, 1 FROM photos WHERE state != 'shown' AND state = 'archived'",
}


def stated(db: Db, kind: Correction) -> dict[tuple[Any, ...], tuple[Any, ...]]:
    """The rows of that kind by their keys, with what the files' own tags state in the same form."""
    rows: list[Any] = corrections.rows(db, kind)
    if kind is Correction.NAME:
        rows = [*people.names(db).items(), *rows]
    elif kind is Correction.FACE_LABEL:  # a tag overrules a face that is only held
        tagged = db.execute(
            f"""SELECT face, '{Label.CONFIRMED}', person FROM assignments WHERE standing = {Status.CONFIRMED}
                AND face NOT IN (SELECT face FROM face_labels WHERE label != '{Label.HELD}')"""
        )
        rows += tagged
    elif kind in _ALSO_STATED:
        rows = [*db.execute(_ALSO_STATED[kind]), *rows]
    keys = len(table(db, kind).keys)
    return {row[:keys]: row for row in rows}


def trusted(db: Db) -> dict[int, int]:
    """Face: person, for the guesses that the user took unseen, and that still stand."""
    sql = "SELECT face, person FROM assignments a WHERE face IN (SELECT face FROM trusted_guesses)"
    return dict(db.execute(f"{sql} AND {IS_GUESS} AND {IS_TRUSTED}"))


def met(db: Db) -> set[int]:
    """The statements that were sent or received."""
    return set(column(db, "SELECT statement FROM exchanged"))


def undone_with(db: Db, file: int) -> set[int]:
    """The statements that first came in this file, if receiving it was undone."""
    if corrections.rows(db, Correction.RECEIVED_FILE, [file]):
        return set()
    return set(column(db, "SELECT statement FROM exchanged WHERE file = ?", file))


def has_met(db: Db, statement: int) -> bool:
    return bool(value(db, "SELECT 1 FROM exchanged WHERE statement = ?", statement))


def remember(db: Db, statements: Iterable[int], file: int | None = None) -> None:
    """`file` is the one that they came in."""
    sql = "INSERT INTO exchanged SELECT value, ? FROM json_each(?) WHERE true ON CONFLICT DO NOTHING"
    db.execute(sql, (file, json.dumps(sorted(statements))))


@contextmanager
def on_trial(db: Db) -> Iterator[None]:
    """Whatever is written inside is taken back at the end."""
    db.execute("SAVEPOINT trial")
    try:
        yield
    finally:
        if db.in_transaction:  # a full disk has rolled all back already
            db.execute("ROLLBACK TO trial")
            db.execute("RELEASE trial")


def never_analysed(db: Db, photo_ids: Iterable[int]) -> list[int]:
    """Those whose faces no scan has looked for."""
    sql = "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM analyses WHERE photo = value)"
    return column(db, sql, listed(photo_ids))


def photos_of_faces(db: Db, face_ids: Iterable[int]) -> dict[int, int]:
    return dict(db.execute(f"SELECT id, photo FROM faces WHERE id IN {LIST}", (listed(face_ids),)))
