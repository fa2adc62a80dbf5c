"""Who each face is now: what the user said, else what its file says, else the latest guess."""

import json
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from famgui.catalog import corrections, edits, journal, labels, meta
from famgui.catalog.labels import Label
from famgui.catalog.sql import LIST, NOT_SHOWN, Db, column, listed, value
from famgui.catalog.tables import table
from famgui.domain.box import Box
from famgui.domain.people import Face, FaceReason, PersonKind


class Status(IntEnum):
    """Inference may move only a face that is GUESSED. The numbers are stored, in the column `standing`."""

    GUESSED = 0
    CONFIRMED = 1
    STRANGER = 2
    NOT_A_FACE = 3
    HELD = 4  # see Label.HELD


NO_FACE = 0  # in `pending`: a change to no face in particular
SAMPLED_GUESSES = 1000  # about this many faces stand for someone who is in more photos

# A face whose drawing was undone keeps its row, so that redo finds it.
IS_THERE = "(NOT drawn OR EXISTS (SELECT 1 FROM drawn_faces WHERE face = f.id))"
IS_FACE = f"standing != {Status.NOT_A_FACE} AND (standing OR reason != {FaceReason.LIKE_NOT_A_FACE})"
IS_GUESS = f"standing IN ({Status.GUESSED}, {Status.HELD})"
# The faces that the inference of people never sees: whole animals, and whatever else belongs to a pet.
ANIMALS = """(SELECT id FROM faces WHERE kind != 'person'
    UNION SELECT face FROM assignments WHERE person IN (SELECT person FROM pets))"""
# Of an assignment `a`.
IS_TRUSTED = "EXISTS (SELECT 1 FROM trusted_guesses t WHERE t.face = a.face AND t.person = a.person)"

_TAGGED = """(SELECT a.person FROM tags t JOIN aliases a ON a.id = alias WHERE t.face {}
    AND NOT EXISTS (SELECT 1 FROM rejections WHERE face = f.id AND person = a.person) ORDER BY t.id DESC)"""
_TAGGED_TWIN = _TAGGED.format("IN (SELECT other FROM twin_faces WHERE face = f.id)")
_STATED = f"""
    SELECT f.id AS face, f.photo, label, l.person AS labelled, iif(label != '{Label.HELD}', NULL,
        coalesce({_TAGGED.format("= f.id")}, iif(f.twin, {_TAGGED_TWIN}, NULL))) AS tagged
    FROM faces f LEFT JOIN face_labels l ON l.face = f.id WHERE state = 'here' AND {IS_THERE}"""


def apply_corrections(db: Db, faces: Iterable[int] | None = None) -> None:
    """Brings those assignments, or all, in line with the labels, rejections and files' tags."""
    faces = None if faces is None else list(faces)
    scope, parameters = ("true", ()) if faces is None else (f"face IN {LIST}", (listed(faces),))
    unseen = listed(edits.faces_out_of_sight(db, faces))
    db.execute(f"DELETE FROM assignments WHERE face IN {LIST}", (unseen,))
    db.execute(
        f"""DELETE FROM assignments WHERE {scope} AND NOT EXISTS (
            SELECT 1 FROM faces f WHERE f.id = face AND state = 'here' AND {IS_THERE})""",
        parameters,
    )
    db.execute(
        f"""INSERT INTO assignments (face, photo, person, standing)
            SELECT face, photo, coalesce(tagged, labelled), CASE
                WHEN tagged THEN {Status.CONFIRMED}
                WHEN label = '{Label.STRANGER}' THEN {Status.STRANGER}
                WHEN label = '{Label.NOT_A_FACE}' THEN {Status.NOT_A_FACE}
                WHEN label = '{Label.HELD}' THEN {Status.HELD}
                ELSE labelled IS NOT NULL END
            FROM ({_STATED}) WHERE {scope} AND +face NOT IN {LIST}
            ON CONFLICT DO UPDATE SET
                person = iif(excluded.standing, excluded.person, person), standing = excluded.standing
            WHERE standing != excluded.standing OR (standing AND person IS NOT excluded.person)""",
        (*parameters, unseen),
    )
    db.execute(
        f"""UPDATE assignments SET person = NULL, confidence = 0, reason = {FaceReason.UNMATCHED}
            WHERE (face, +person) IN (SELECT face, person FROM rejections) AND NOT standing"""
    )


class Stated(NamedTuple):
    """What labels and tags say of a face."""

    face: int
    photo: int
    box: Box  # as stored
    person: int | None
    is_confirmed: bool  # to be that person
    is_dismissed: bool  # as a stranger, or as no face


def stated(db: Db, faces: Iterable[int]) -> list[Stated]:
    """Also of faces that are out of sight, and so have no assignment."""
    rows = db.execute(
        f"""SELECT face, s.photo, x, y, width, height, coalesce(tagged, labelled),
                tagged NOTNULL OR (labelled NOTNULL AND label != '{Label.HELD}'),
                label NOTNULL AND labelled ISNULL
            FROM ({_STATED}) s JOIN faces ON id = face WHERE face IN {LIST}""",
        (listed(faces),),
    )
    return [Stated(row[0], row[1], Box(*row[2:6]), row[6], bool(row[7]), bool(row[8])) for row in rows]


def copy_guesses_to_versions(db: Db) -> None:
    """Inference sees only the best version of a shot. The same faces in the others follow it."""
    # Materialised, or SQLite goes through every assignment for each face of a version. The plus and
    # the IN keep newer versions of SQLite from starting with the assignments.
    db.execute(
        """WITH best AS MATERIALIZED (SELECT t.face, a.person, a.confidence, a.reason FROM photos o
                CROSS JOIN faces f ON f.photo = o.id CROSS JOIN twin_faces t ON t.face = f.id
                CROSS JOIN assignments a ON a.face = t.other
                WHERE o.state != 'shown' AND o.state = 'version' AND a.photo = o.stack)
            UPDATE assignments SET person = best.person, confidence = best.confidence, reason = best.reason
            FROM best WHERE assignments.face = +best.face AND assignments.face IN (SELECT face FROM best)
                AND NOT standing
                AND (assignments.person, assignments.reason) IS NOT (best.person, best.reason)"""
    )


def mark_pending(db: Db, faces: Iterable[int], corrected: bool) -> None:
    """Asks inference to look at these again."""
    db.execute(
        "INSERT INTO pending SELECT value, ?1, NULL FROM json_each(?2) WHERE true"
        " ON CONFLICT DO UPDATE SET corrected = 1 WHERE ?1 AND NOT corrected",
        (corrected, listed(faces)),
    )


def faces_changed(db: Db, faces: Collection[int] = ()) -> None:
    """For a change that no undo step holds: faces came, went or moved, or their photos changed."""
    mark_pending(db, [NO_FACE, *faces], corrected=False)
    meta.bump(db, meta.Key.CHANGED_FACES, max(1, len(faces)))
    journal.outdate(db)


def mark_leaving(db: Db, faces: Iterable[int], staying_with: int | None = None) -> None:
    """Notes whom these faces belong to before they move, so that faces like them can follow."""
    db.execute(
        f"INSERT INTO pending SELECT face, 1, person FROM assignments WHERE face IN {LIST}"
        " AND person IS NOT ?"
        " ON CONFLICT DO UPDATE SET corrected = 1, former = coalesce(former, excluded.former)",
        (listed(faces), staying_with),
    )


def any_pending(db: Db) -> bool:
    return bool(value(db, "SELECT 1 FROM pending"))


def _read(db: Db, condition: str, *parameters: object) -> list[Face]:
    rows = db.execute(
        "SELECT face, a.photo, x, y, f.width, f.height, o.width, o.height,"
        " person, standing, confidence, reason, extra_turns,"
        " f.kind, time, start_time, end_time"
        f" FROM assignments a JOIN faces f ON f.id = face JOIN photos o ON o.id = a.photo WHERE {condition}",
        parameters,
    ).fetchall()
    edited = edits.of_photos(db, {row[1] for row in rows})

    def shown(photo: int, box: Box, size: tuple[int, int], turns: int) -> Box:
        if photo in edited:
            box = edited[photo].edited_box(box, size).clipped()
        return box.turned(turns) if turns else box

    return [
        Face(
            face,
            photo,
            shown(photo, Box(*place[:4]), (place[4], place[5]), turns),
            person,
            standing == Status.CONFIRMED,
            confidence,
            FaceReason(reason) if standing in (Status.GUESSED, Status.HELD) else FaceReason.CONFIRMED,
            standing == Status.STRANGER,
            time,
            start,
            end,
            PersonKind(kind),
        )
        for face, photo, *place, person, standing, confidence, reason, turns, kind, time, start, end in rows
    ]


def by_id(db: Db, faces: Iterable[int]) -> list[Face]:
    return _read(db, f"face IN {LIST}", listed(faces))


def in_photos(db: Db, photos: Iterable[int]) -> list[Face]:
    return _read(db, f"a.photo IN {LIST} AND {IS_FACE} ORDER BY a.photo, start_time, x", listed(photos))


def of_person(db: Db, person: int) -> list[int]:
    """Least sure first, confirmed last."""
    sql = f"SELECT face FROM assignments WHERE person = ? AND photo NOT IN {NOT_SHOWN}"
    in_order = f"{sql} ORDER BY NOT {IS_GUESS}, confidence, face"
    return json.loads(value(db, f"SELECT json_group_array(face) FROM ({in_order})", person))


def guessed_as(db: Db, person: int, least_confidence: float = 0.0) -> list[int]:
    """Those that inference is free to move, surest first."""
    sql = "SELECT face FROM assignments WHERE person = ? AND NOT standing AND confidence >= ?"
    return column(db, f"{sql} ORDER BY confidence DESC, face", person, least_confidence)


def all_of(db: Db, person: int) -> list[int]:
    """In photos that are not shown too."""
    return column(db, "SELECT face FROM assignments WHERE person = ?", person)


def is_anchored(db: Db, person: int) -> bool:
    """Whether inference sees a face that is bound to be theirs."""
    sql = """SELECT 1 FROM assignments a CROSS JOIN photos o ON o.id = photo
        WHERE person = ? AND standing AND file IS NOT NULL AND stack = o.id"""
    return bool(value(db, sql, person))


def ungrouped(db: Db) -> list[int]:
    """Largest first, as those are the ones that a photo is about. Animals come last."""
    return column(
        db,
        f"""SELECT face FROM assignments a JOIN faces f ON f.id = face
            WHERE person IS NULL AND NOT standing AND a.photo NOT IN {NOT_SHOWN}
                AND reason NOT IN ({FaceReason.LIKE_STRANGER}, {FaceReason.LIKE_NOT_A_FACE})
            ORDER BY kind != 'person', width * height DESC, face""",
    )


def dismissed(db: Db, status: Status, look_alike: FaceReason) -> list[int]:
    return column(
        db,
        f"""SELECT face FROM assignments WHERE person IS NULL AND photo NOT IN {NOT_SHOWN}
            AND (standing = ? OR (NOT standing AND reason = ?)) ORDER BY standing, face DESC""",
        status,
        look_alike,
    )


def best_each_year(db: Db, person: int) -> list[tuple[int, int]]:
    """(year, face), oldest first: the largest sure face of each year."""
    rows = db.execute(
        f"""SELECT CAST(strftime('%Y', moment, 'unixepoch') AS INTEGER) AS year, face,
                max(min(f.width * o.width, 400) * confidence * confidence + NOT {IS_GUESS})
            FROM assignments a JOIN photos o ON o.id = a.photo JOIN faces f ON f.id = face
            WHERE person = ? AND moment IS NOT NULL AND o.state = 'shown' GROUP BY year ORDER BY year""",
        (person,),
    )
    return [(year, face) for year, face, _merit in rows]


def undecided(db: Db, faces: Iterable[int]) -> list[int]:
    """Those in shown photos that neither the user nor a file's tag has settled."""
    sql = f"SELECT face FROM assignments WHERE face IN {LIST} AND {IS_GUESS} AND photo NOT IN {NOT_SHOWN}"
    return column(db, sql, listed(faces))


def guessed(db: Db, faces: Iterable[int]) -> list[tuple[int, int, float]]:
    """(face, person, confidence) for those that are guessed to be someone."""
    sql = f"SELECT face, person, confidence FROM assignments WHERE face IN {LIST} AND person AND {IS_GUESS}"
    return db.execute(sql, (listed(faces),)).fetchall()


def move_guesses(db: Db, faces: Iterable[int], person: int) -> None:
    """They stay guesses, so inference may move them on."""
    sql = f"UPDATE assignments SET person = ? WHERE face IN {LIST} AND NOT standing"
    db.execute(sql, (person, listed(faces)))


def sample(db: Db, photo_counts: Mapping[int, int], about: int) -> dict[int, int]:
    """Face: person, for about that many faces of each person, spread over their photos."""
    sql = "SELECT face FROM assignments WHERE person = ? AND photo % ? = 0 LIMIT ?"
    return {
        face: person
        for person, photos in photo_counts.items()
        for face in column(db, sql, person, photos // about | 1, 2 * about)
    }


def count(db: Db) -> int:
    """Of people's faces."""
    sql = f"SELECT count(*) FROM assignments WHERE photo NOT IN {NOT_SHOWN}"
    return value(db, sql) - value(db, f"{sql} AND face IN {ANIMALS}")


def sampled_guesses(db: Db, person: int, least_confidence: float = 0.0) -> list[int]:
    """Their guessed faces or, of someone in very many photos, enough to stand for the rest."""
    step = (value(db, "SELECT photos FROM people WHERE id = ?", person) or 0) // SAMPLED_GUESSES | 1
    sql = (
        "SELECT face FROM assignments WHERE person = ? AND photo % ? = 0 AND NOT standing AND confidence >= ?"
    )
    return column(db, sql, person, step, least_confidence)


def before(db: Db, person: int, moment: float) -> list[int]:
    """Their faces in photos from before that moment."""
    earlier = "SELECT id FROM photos WHERE state = 'shown' AND moment < ?"
    return column(
        db, f"SELECT face FROM assignments WHERE photo IN ({earlier}) AND person = ?", moment, person
    )


def since(db: Db, person: int, moment: float) -> list[int]:
    """Their faces in photos from that moment on."""
    sql = "SELECT face FROM assignments JOIN photos o ON o.id = photo WHERE person = ? AND moment >= ?"
    return column(db, sql, person, moment)


def hold(db: Db, person: int, least_confidence: float = 0.0) -> list[int]:
    """Binds faces to whom they are guessed to be, and returns them."""
    labels.give(db, faces := sampled_guesses(db, person, least_confidence), Label.HELD, person)
    apply_corrections(db, faces)
    return faces


def renew_anchors(db: Db) -> None:
    """Holds the surest face of each corrected person whose bound faces have all left with their photos."""
    surest = """SELECT face FROM assignments CROSS JOIN photos o ON o.id = photo
        WHERE person = ? AND NOT standing AND file IS NOT NULL AND stack = o.id
        ORDER BY confidence DESC, face"""
    corrected = " UNION ".join(
        f"SELECT {table(db, kind).subject} FROM {kind}" for kind in corrections.about(db, "people")
    )
    for person in column(
        db, f"SELECT id FROM people WHERE photos AND id IN ({corrected} UNION SELECT second FROM ties)"
    ):
        if not is_anchored(db, person) and (face := value(db, surest, person)):
            labels.give(db, [face], Label.HELD, person)
            apply_corrections(db, [face])
