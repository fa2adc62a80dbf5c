"""The corrections that say who or what a face is."""

from collections.abc import Iterable
from enum import StrEnum

from famgui.catalog.sql import LIST, Db, column, listed


class Label(StrEnum):
    CONFIRMED = "confirmed"  # the user saw this very face
    ACCEPTED = "accepted"  # along with many others
    HELD = "held"  # kept with a person whom the user corrected. The user never saw it, so it shows as a guess
    STRANGER = "stranger"
    NOT_A_FACE = "not a face"


# A label that was given in bulk replaces only a weaker one.
_MAY_REPLACE = {Label.HELD: "false", Label.ACCEPTED: f"label = '{Label.HELD}'"}
_IN_BULK = f"label IN ('{Label.ACCEPTED}', '{Label.HELD}')"


def give(db: Db, faces: Iterable[int], label: Label, person: int | None = None) -> None:
    db.execute(
        "INSERT INTO face_labels SELECT value, ?1, ?2 FROM json_each(?3) WHERE true"
        f" ON CONFLICT DO UPDATE SET label = ?1, person = ?2 WHERE {_MAY_REPLACE.get(label, 'true')}",
        (label, person, listed(faces)),
    )


def remove(db: Db, faces: Iterable[int]) -> None:
    db.execute(f"DELETE FROM face_labels WHERE face IN {LIST}", (listed(faces),))


def given_in_bulk(db: Db, person: int) -> list[int]:
    """Their faces that may follow when the user moves faces just like them."""
    return column(db, f"SELECT face FROM face_labels WHERE person = ? AND {_IN_BULK}", person)


def without_bulk(db: Db, faces: Iterable[int]) -> list[int]:
    """Those of the faces that have no label, or one that the user gave to that very face."""
    in_bulk = f"SELECT 1 FROM face_labels WHERE face = value AND {_IN_BULK}"
    return column(db, f"SELECT value FROM json_each(?) WHERE NOT EXISTS ({in_bulk})", listed(faces))


def given_in_bulk_beside(db: Db, faces: Iterable[int], person: int) -> list[int]:
    """Those of the person's that are on screen with one of these faces."""
    return column(
        db,
        f"""SELECT DISTINCT other.id FROM faces one JOIN faces other ON other.photo = one.photo
            CROSS JOIN face_labels ON face = other.id WHERE one.id IN {LIST} AND person = ? AND {_IN_BULK}
                AND (one.time IS NULL
                    OR (one.start_time < other.end_time AND other.start_time < one.end_time))""",
        listed(faces),
        person,
    )


def release(db: Db, faces: Iterable[int]) -> None:
    """Those that were only held are free again."""
    db.execute(f"DELETE FROM face_labels WHERE face IN {LIST} AND label = ?", (listed(faces), Label.HELD))
