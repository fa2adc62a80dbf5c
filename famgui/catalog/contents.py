"""Photos by their pixels, the faces in them, and the names that their files state."""

import json
import os
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from famgui.catalog import people
from famgui.catalog.placements import STANDS
from famgui.catalog.sql import LIST, Db, column, listed, value
from famgui.domain.box import ORIENTATION_OF_TURNS, Box
from famgui.domain.people import ModelKind
from famgui.domain.text import name_key


class Content(NamedTuple):
    digest: bytes
    orientation: int  # as the file states it
    turns: int
    fingerprint: int
    width: int
    height: int


class FaceState(StrEnum):
    HERE = "here"
    LOST = "lost"  # cropped away, or not seen by the present models
    FORGOTTEN = "forgotten"  # only the box is kept, so that the face is never described again


class StoredFace(NamedTuple):
    id: int
    box: Box
    state: str
    spoken_of: bool  # by the user or in a file


PLAINLY = 0.9  # confidence
_CONTENT = ", ".join(Content._fields)
_SPOKEN_OF = """(drawn OR EXISTS (SELECT 1 FROM verdicts WHERE face = f.id)
    OR EXISTS (SELECT 1 FROM tags WHERE face = f.id)
    OR EXISTS (SELECT 1 FROM facts WHERE kind = 'not person' AND subject = +f.id))"""


def with_digest(db: Db, digest: bytes) -> dict[int, Content]:
    rows = db.execute(f"SELECT id, {_CONTENT} FROM photos WHERE digest = ?", (digest,))
    return {row[0]: Content(*row[1:]) for row in rows}


def recognise(db: Db, digest: bytes, orientation: int) -> tuple[int, int] | None:
    """The photo that a file shows, and the turns that this file needs."""
    for photo, known in with_digest(db, digest).items():
        if known.orientation == orientation:
            return photo, known.turns
        if known.turns and ORIENTATION_OF_TURNS[known.turns] == orientation:  # a scan since set upright
            return photo, 0
    return None


def content(db: Db, photo: int) -> Content:
    return Content(*db.execute(f"SELECT {_CONTENT} FROM photos WHERE id = ?", (photo,)).fetchone())


def fingerprints(db: Db) -> list[list[int]]:
    """All photos, and their fingerprints."""
    sql = "SELECT json_group_array(id), json_group_array(fingerprint) FROM photos"
    return [json.loads(values) for values in db.execute(sql).fetchone()]


def add_photo(db: Db, new: Content) -> int:
    return value(db, f"INSERT INTO photos ({_CONTENT}) VALUES (?, ?, ?, ?, ?, ?) RETURNING id", *new)


def replace_content(db: Db, photo: int, new: Content) -> None:
    db.execute(f"UPDATE photos SET ({_CONTENT}) = (?, ?, ?, ?, ?, ?) WHERE id = ?", (*new, photo))


def set_models(db: Db, photo: int, kind: ModelKind | None) -> None:
    """None asks the next scan to describe the photo's faces again."""
    db.execute("UPDATE photos SET models = ? WHERE id = ?", (kind, photo))


def undescribed(db: Db, kind: ModelKind) -> list[tuple[int, str, int]]:
    """(photo, path, turns) for each photo within reach that these models have yet to describe."""
    rows = db.execute(
        "SELECT o.id, path, f.turns FROM photos o JOIN files f ON f.id = file"
        " WHERE (models IS NULL OR models < ?1 OR models > ?1) AND NOT offline AND NOT failed",
        (kind,),
    )
    return [(photo, os.fsdecode(path), turns) for photo, path, turns in rows]


def faces(db: Db, photo: int, undrawn: bool = False) -> list[StoredFace]:
    """`undrawn` adds the boxes whose drawing was undone."""
    sql = f"SELECT id, x, y, width, height, state, {_SPOKEN_OF} FROM faces f WHERE photo = ?"
    rows = db.execute(f"{sql} AND (? OR {STANDS})", (photo, undrawn))
    return [StoredFace(face, Box(*box), state, bool(spoken)) for face, *box, state, spoken in rows]


def add_face(db: Db, photo: int, box: Box, drawn: bool = False) -> int:
    sql = "INSERT INTO faces (photo, x, y, width, height, drawn) VALUES (?, ?, ?, ?, ?, ?) RETURNING id"
    return value(db, sql, photo, *map(float, box), drawn)


def move_face(db: Db, face: int, box: Box) -> None:
    db.execute("UPDATE faces SET (x, y, width, height) = (?, ?, ?, ?) WHERE id = ?", (*map(float, box), face))


def set_state(db: Db, face_ids: Iterable[int], state: FaceState) -> None:
    db.execute(f"UPDATE faces SET state = ? WHERE id IN {LIST}", (state, listed(face_ids)))


def faces_in(db: Db, photos: Iterable[int]) -> list[int]:
    return column(db, f"SELECT face FROM placements WHERE photo IN {LIST}", listed(photos))


def replace_tags(db: Db, photo: int, file: int, tags: Iterable[tuple[str, int | None]]) -> None:
    """`tags` are (name, face). Those from the photo's other files stay, unless those files are gone."""
    db.execute(
        "DELETE FROM tags WHERE photo = ?1"
        " AND (file = ?2 OR file NOT IN (SELECT id FROM files WHERE photo = ?1))",
        (photo, file),
    )
    for name, face in tags:
        key = name_key(name)
        if not value(db, "SELECT 1 FROM aliases WHERE key = ?", key):
            person = people.called(db, name) or _nameless_owner(db, face) or people.new_person(db)
            db.execute("INSERT INTO aliases VALUES (?, ?, ?)", (key, name, person))
        db.execute("INSERT INTO tags VALUES (NULL, ?, ?, ?, ?)", (photo, face, file, key))


def _nameless_owner(db: Db, face: int | None) -> int | None:
    """Someone who plainly is that face and has no name takes the name from the file, and keeps their id."""
    sql = "SELECT person FROM placements WHERE face = ? AND (standing OR confidence >= ?)"
    person = value(db, sql, face, PLAINLY)
    return None if person is None or person in people.names(db) else person


def existing(db: Db, photos: Iterable[int]) -> list[int]:
    return column(db, f"SELECT id FROM photos WHERE id IN {LIST}", listed(photos))


def any_unseen(db: Db) -> bool:
    sql = (
        "SELECT 1 FROM photos JOIN files f ON f.id = file WHERE models IS NULL AND NOT offline AND NOT failed"
    )
    return bool(value(db, sql))
