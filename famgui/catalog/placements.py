"""Who each face is now: what the user said, else what its file says, else the latest guess."""

from collections.abc import Iterable, Mapping
from enum import IntEnum

from famgui.catalog.sql import GONE, LIST, Db, column, listed, value
from famgui.domain.box import Box
from famgui.domain.people import Face, FaceReason


class Standing(IntEnum):
    GUESSED = 0
    CONFIRMED = 1
    STRANGER = 2
    NOT_A_FACE = 3


NO_FACE = 0  # in `pending`: something was said that is about no face in particular

# A drawn face stands as long as the fact that it was drawn does.
STANDS = "(NOT drawn OR EXISTS (SELECT 1 FROM facts WHERE kind = 'drawn' AND subject = +f.id))"
_DENIED = "EXISTS (SELECT 1 FROM facts WHERE kind = 'not person' AND subject = {} AND object = {})"
_RULINGS = f"""
    SELECT f.id AS face, f.photo, verdict, iif(verdict IS NOT NULL, v.person, (
        SELECT a.person FROM tags t JOIN aliases a USING (key)
        WHERE t.face = f.id AND NOT {_DENIED.format("+f.id", "+a.person")} ORDER BY t.id DESC)) AS person
    FROM faces f LEFT JOIN verdicts v ON v.face = f.id
    WHERE state = 'here' AND {STANDS}"""
IS_FACE = f"standing != {Standing.NOT_A_FACE} AND (standing OR reason != {FaceReason.LIKE_NOT_A_FACE})"


def obey(db: Db, faces: Iterable[int] | None = None) -> None:
    """Brings those placements, or all, in line with what was said."""
    scope, parameters = ("true", ()) if faces is None else (f"face IN {LIST}", (listed(faces),))
    db.execute(
        f"""DELETE FROM placements WHERE {scope}
            AND NOT EXISTS (SELECT 1 FROM ({_RULINGS}) r WHERE r.face = placements.face)""",
        parameters,
    )
    db.execute(
        f"""INSERT INTO placements (face, photo, person, standing)
            SELECT face, photo, person, CASE verdict
                WHEN 'stranger' THEN {Standing.STRANGER} WHEN 'not a face' THEN {Standing.NOT_A_FACE}
                ELSE person IS NOT NULL END
            FROM ({_RULINGS}) WHERE {scope}
            ON CONFLICT DO UPDATE SET
                person = iif(excluded.standing, excluded.person, person), standing = excluded.standing
            WHERE standing != excluded.standing OR (standing AND person IS NOT excluded.person)""",
        parameters,
    )
    db.execute(
        f"""UPDATE placements SET person = NULL, confidence = 0, reason = {FaceReason.UNMATCHED}
            WHERE face IN (SELECT subject FROM facts WHERE kind = 'not person')
                AND NOT standing AND {_DENIED.format("face", "person")}"""
    )


def mark_pending(db: Db, faces: Iterable[int], said: bool) -> None:
    """Asks inference to look at these again."""
    db.execute(
        "INSERT INTO pending SELECT value, ?1, NULL FROM json_each(?2) WHERE true"
        " ON CONFLICT DO UPDATE SET said = 1 WHERE ?1 AND NOT said",
        (said, listed(faces)),
    )


def mark_leaving(db: Db, faces: Iterable[int], staying_with: int | None = None) -> None:
    """Notes whom these faces belong to before they move, so that faces like them can follow."""
    db.execute(
        f"INSERT INTO pending SELECT face, 1, person FROM placements WHERE face IN {LIST} AND person IS NOT ?"
        " ON CONFLICT DO UPDATE SET said = 1, former = coalesce(former, excluded.former)",
        (listed(faces), staying_with),
    )


def _read(db: Db, condition: str, *parameters: object) -> list[Face]:
    rows = db.execute(
        "SELECT face, p.photo, x, y, width, height, person, standing, confidence, reason,"
        " (SELECT value FROM facts WHERE kind = 'turns' AND subject = +p.photo)"
        f" FROM placements p JOIN faces f ON f.id = face WHERE {condition}",
        parameters,
    )
    return [
        Face(
            face,
            photo,
            Box(*box).turned(turns) if turns else Box(*box),
            person,
            standing == Standing.CONFIRMED,
            confidence,
            FaceReason.CONFIRMED if standing else FaceReason(reason),
            standing == Standing.STRANGER,
        )
        for face, photo, *box, person, standing, confidence, reason, turns in rows
    ]


def by_id(db: Db, faces: Iterable[int]) -> list[Face]:
    return _read(db, f"face IN {LIST}", listed(faces))


def in_photos(db: Db, photos: Iterable[int]) -> list[Face]:
    return _read(db, f"p.photo IN {LIST} AND {IS_FACE} ORDER BY p.photo, x", listed(photos))


def of_person(db: Db, person: int) -> list[int]:
    """Least sure first, confirmed last."""
    sql = f"SELECT face FROM placements WHERE person = ? AND photo NOT IN {GONE}"
    return column(db, f"{sql} ORDER BY standing, confidence, face", person)


def guessed_as(db: Db, person: int, least_confidence: float = 0.0) -> list[int]:
    """Surest first."""
    sql = "SELECT face FROM placements WHERE person = ? AND NOT standing AND confidence >= ?"
    return column(db, f"{sql} ORDER BY confidence DESC, face", person, least_confidence)


def all_of(db: Db, person: int) -> list[int]:
    """In deleted photos too."""
    return column(db, "SELECT face FROM placements WHERE person = ?", person)


def has_confirmed(db: Db, person: int) -> bool:
    return bool(
        value(db, f"SELECT 1 FROM placements WHERE person = ? AND standing AND photo NOT IN {GONE}", person)
    )


def ungrouped(db: Db) -> list[int]:
    """Largest first, as those are the ones that a photo is about."""
    return column(
        db,
        f"""SELECT face FROM placements p JOIN faces f ON f.id = face
            WHERE person IS NULL AND NOT standing AND p.photo NOT IN {GONE}
                AND reason NOT IN ({FaceReason.LIKE_STRANGER}, {FaceReason.LIKE_NOT_A_FACE})
            ORDER BY width * height DESC, face""",
    )


def dismissed(db: Db, standing: Standing, look_alike: FaceReason) -> list[int]:
    return column(
        db,
        f"""SELECT face FROM placements WHERE person IS NULL AND photo NOT IN {GONE}
            AND (standing = ? OR (NOT standing AND reason = ?)) ORDER BY standing, face DESC""",
        standing,
        look_alike,
    )


def best_each_year(db: Db, person: int) -> list[tuple[int, int]]:
    """(year, face), oldest first: the largest sure face of each year."""
    rows = db.execute(
        """SELECT CAST(strftime('%Y', moment, 'unixepoch') AS INTEGER) AS year, face,
                max(min(f.width * o.width, 400) * confidence * confidence + standing)
            FROM placements p JOIN photos o ON o.id = p.photo JOIN faces f ON f.id = face
            WHERE person = ? AND moment IS NOT NULL AND file IS NOT NULL GROUP BY year ORDER BY year""",
        (person,),
    )
    return [(year, face) for year, face, _merit in rows]


def any_pending(db: Db) -> bool:
    return bool(value(db, "SELECT 1 FROM pending"))


def undecided(db: Db, faces: Iterable[int]) -> list[int]:
    sql = f"SELECT face FROM placements WHERE face IN {LIST} AND NOT standing AND photo NOT IN {GONE}"
    return column(db, sql, listed(faces))


def sample(db: Db, photo_counts: Mapping[int, int], about: int) -> dict[int, int]:
    """Face: person, for about that many faces of each person, spread over their photos."""
    sql = "SELECT face FROM placements WHERE person = ? AND photo % ? = 0 LIMIT ?"
    return {
        face: person
        for person, photos in photo_counts.items()
        for face in column(db, sql, person, photos // about | 1, 2 * about)
    }


def guesses_in(db: Db, photos: Iterable[int]) -> dict[int, int]:
    """For each person in those photos, how many of their faces there are only guessed."""
    sql = f"SELECT person, sum(NOT standing) FROM placements WHERE photo IN {LIST} AND +person GROUP BY 1"
    return dict(db.execute(sql, (listed(photos),)))


def count(db: Db) -> int:
    return value(db, f"SELECT count(*) FROM placements WHERE photo NOT IN {GONE}")


def accept_sure(db: Db, person: int, least_confidence: float) -> None:
    """As giving verdicts and obeying them would, but quicker: there may be tens of thousands."""
    sure = "person = ? AND NOT standing AND confidence >= ?"
    db.execute(
        f"INSERT INTO verdicts SELECT face, 'accepted', person FROM placements WHERE {sure} ORDER BY face",
        (person, least_confidence),
    )
    db.execute(
        f"UPDATE placements SET standing = {Standing.CONFIRMED} WHERE {sure}", (person, least_confidence)
    )
