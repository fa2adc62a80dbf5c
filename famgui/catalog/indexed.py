"""What indexing stores: photos, known by their pixels, and the faces in them."""

import os
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from famgui.catalog import analyses, corrections, meta
from famgui.catalog.assignments import IS_THERE
from famgui.catalog.sql import LIST, Db, column, listed, marks, value
from famgui.domain.box import ORIENTATION_OF_TURNS, Box
from famgui.domain.people import ModelKind, PersonKind

START_BYTES = 16  # of a digest. Any more are of later pages, frames and sound


class Content(NamedTuple):
    digest: bytes | None  # None until the file has been read whole
    orientation: int  # as the file states it
    turns: int  # clockwise quarters that set it upright beyond that
    width: int
    height: int
    seconds: float | None = None  # of a video
    poster_time: float | None = None


class FaceState(StrEnum):
    HERE = "here"
    LOST = "lost"  # cropped away, or not seen by the present models
    FORGOTTEN = "forgotten"  # only the box is kept, so that the face is never analysed again


class Timing(NamedTuple):
    """When a face is on screen in a video. All None in a still."""

    time: float | None = None  # of its best frame
    start_time: float | None = None
    end_time: float | None = None
    path: bytes | None = None  # its box over time


STILL = Timing()


class StoredFace(NamedTuple):
    id: int
    box: Box
    state: str
    is_marked: bool  # by the user or in a file
    timing: Timing
    kind: PersonKind = PersonKind.PERSON


_CONTENT, _TIMING = ", ".join(Content._fields), ", ".join(Timing._fields)
_IS_MARKED = """(drawn OR EXISTS (SELECT 1 FROM face_labels WHERE face = f.id)
    OR EXISTS (SELECT 1 FROM tags WHERE face = f.id)
    OR EXISTS (SELECT 1 FROM rejections WHERE face = f.id))"""


def with_digest(db: Db, digest: bytes | None) -> dict[int, Content]:
    rows = db.execute(f"SELECT id, {_CONTENT} FROM photos WHERE digest = ?", (digest,))
    return {row[0]: Content(*row[1:]) for row in rows}


def recognise(db: Db, digest: bytes | None, orientation: int) -> tuple[int, int] | None:
    """The photo that a file shows, and the turns that this file needs."""
    for photo, known in with_digest(db, digest).items():
        if known.orientation == orientation:
            return photo, known.turns
        if known.turns and ORIENTATION_OF_TURNS[known.turns] == orientation:  # a scan since set upright
            return photo, 0
    return None


def known_by_start(db: Db, digest: bytes, orientation: int, path: str) -> tuple[int, int] | None:
    """Like `recognise`, for a photo that a library of format 2 knew by its first page or sound alone.

    A picture must have been in this file or have none, since a single page has that very digest.
    """
    found = recognise(db, digest[:START_BYTES], orientation) if len(digest) > START_BYTES else None
    sql = """SELECT seconds NOTNULL OR file ISNULL OR id = (SELECT photo FROM files WHERE path = ?)
        FROM photos WHERE id = ?"""
    return found if found and value(db, sql, os.fsencode(path), found[0]) else None


def complete_digest(db: Db, photo: int, digest: bytes) -> None:
    """Its other files are read again, as they may hold other pages or sound."""
    db.execute("UPDATE photos SET digest = ? WHERE id = ?", (digest, photo))
    if value(db, "SELECT count(*) FROM files WHERE photo = ? AND NOT is_motion AND NOT is_raw", photo) > 1:
        db.execute("UPDATE files SET sidecar_stamp = -1 WHERE photo = ?", (photo,))
        meta.put(db, meta.Key.SCAN_DUE, 1)


def continuing(db: Db, start: bytes | None) -> int | None:
    """The oldest photo whose digest goes on from that of a first page or sound."""
    sql = "SELECT min(id) FROM photos WHERE digest > ? AND digest <= ?"
    return value(db, sql, start, start + b"\xff" * START_BYTES) if start else None


def content(db: Db, photo: int) -> Content:
    return Content(*db.execute(f"SELECT {_CONTENT} FROM photos WHERE id = ?", (photo,)).fetchone())


def add_photo(db: Db, new: Content) -> int:
    return value(db, f"INSERT INTO photos ({_CONTENT}) VALUES ({marks(len(new))}) RETURNING id", *new)


def replace_content(db: Db, photo: int, new: Content) -> None:
    db.execute(f"UPDATE photos SET ({_CONTENT}) = ({marks(len(new))}) WHERE id = ?", (*new, photo))
    analyses.discard(db, photo)


def drop_unread(db: Db, photos: Iterable[int]) -> None:
    """Removes those that stood for a file until it was read, and turned out to be a copy or unreadable."""
    db.execute(
        f"DELETE FROM photos WHERE id IN {LIST} AND +digest IS NULL AND file IS NULL", (listed(photos),)
    )


def existing(db: Db, photos: Iterable[int]) -> list[int]:
    return column(db, f"SELECT id FROM photos WHERE id IN {LIST}", listed(photos))


def set_models(db: Db, photo: int, kind: ModelKind | None) -> None:
    """None asks the next scan to analyse the photo's faces again."""
    if kind:
        analyses.store(db, analyses.FACES, kind, [(photo, None)])
    else:
        analyses.discard(db, photo, analyses.FACES)
        meta.put(db, meta.Key.SCAN_DUE, 1)


def unanalysed(db: Db, kind: ModelKind) -> list[tuple[int, str, int]]:
    """(photo, path, turns) for each photo within reach whose faces these models have yet to analyse."""
    if analyses.is_complete(db, analyses.FACES, kind):
        return []
    rows = db.execute(
        f"""SELECT o.id, path, f.turns FROM photos o CROSS JOIN files f ON f.id = file
            WHERE o.id IN (SELECT id FROM photos EXCEPT SELECT * FROM {analyses.DONE})
                AND digest IS NOT NULL AND NOT offline AND NOT failed""",
        (analyses.FACES, kind),
    )
    return [(photo, os.fsdecode(path), turns) for photo, path, turns in rows]


def faces(db: Db, photo: int, undrawn: bool = False, animals: bool = False) -> list[StoredFace]:
    """People's. `undrawn` adds the boxes whose drawing was undone, and `animals` those around animals."""
    rows = db.execute(
        f"""SELECT id, state, {_IS_MARKED}, kind, x, y, width, height, {_TIMING} FROM faces f
            WHERE photo = ? AND (? OR {IS_THERE}) AND (? OR kind = '{PersonKind.PERSON}')""",
        (photo, undrawn, animals),
    )
    return [
        StoredFace(face, Box(*rest[:4]), state, bool(is_marked), Timing(*rest[4:]), PersonKind(kind))
        for face, state, is_marked, kind, *rest in rows
    ]


def face_paths(db: Db, photo: int) -> dict[int, bytes]:
    """Each face's packed path, without the turns that the user gave the video."""
    return dict(db.execute("SELECT id, path FROM faces WHERE photo = ? AND path IS NOT NULL", (photo,)))


def add_face(
    db: Db,
    photo: int,
    box: Box,
    drawn: bool = False,
    timing: Timing = STILL,
    kind: PersonKind = PersonKind.PERSON,
) -> int:
    sql = f"INSERT INTO faces (photo, drawn, kind, x, y, width, height, {_TIMING}) VALUES ({marks(11)})"
    return value(db, f"{sql} RETURNING id", photo, drawn, kind, *map(float, box), *timing)


def move_face(db: Db, face: int, box: Box, timing: Timing = STILL) -> None:
    sql = f"UPDATE faces SET (x, y, width, height, {_TIMING}) = ({marks(8)}) WHERE id = ?"
    db.execute(sql, (*map(float, box), *timing, face))


def set_state(db: Db, face_ids: Iterable[int], state: FaceState) -> None:
    db.execute(f"UPDATE faces SET state = ? WHERE id IN {LIST}", (state, listed(face_ids)))


def forget_faces(db: Db, face_ids: list[int]) -> None:
    """Only their boxes stay."""
    set_state(db, face_ids, FaceState.FORGOTTEN)
    others = "embeddings", "pet_embeddings", "assignments", "tags", "pending", "questions"
    for table in (*others, corrections.Correction.PORTRAIT, *corrections.about(db, "faces")):
        db.execute(f"DELETE FROM {table} WHERE face IN {LIST}", (listed(face_ids),))


def faces_in(db: Db, photos: Iterable[int]) -> list[int]:
    return column(db, f"SELECT face FROM assignments WHERE photo IN {LIST}", listed(photos))
