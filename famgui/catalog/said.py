"""What the user said: a verdict on each face, and facts about everything else."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from famgui.catalog.sql import LIST, Db, column, listed, value


class Verdict(StrEnum):
    IS = "is"
    ACCEPTED = "accepted"  # along with many others, as when a person is named
    STRANGER = "stranger"
    NOT_A_FACE = "not a face"


class Fact(StrEnum):
    """Each has a subject, some an object, and a value that is 1 unless stated."""

    NAME = "name"  # person; the name, or "" for none
    ROLE = "role"  # person; the role, or "" for none
    NOT_ROLE = "not role"  # person, role
    BIRTH = "birth"  # person; as `dates.span` reads it
    COVER = "cover"  # person; a face
    HIDDEN = "hidden"  # person
    ME = "me"  # person
    WORDING = "wording"  # person; a Wording
    DIFFERENT = "different"  # person, person
    PARTNER = "partner"  # person, person; this and the other ties are 0 where denied
    PARENT = "parent"
    SIBLING = "sibling"
    FRIEND = "friend"
    NOT_PERSON = "not person"  # face, person
    DRAWN = "drawn"  # face
    FAVOURITE = "favourite"  # photo; 0 where unmarked
    DATE = "date"  # photo; seconds, or NULL for undated
    TURNS = "turns"  # photo; clockwise quarters, applied on reading to the picture and its boxes
    EVENT = "event"  # photo; an event's key
    EVENT_TITLE = "event title"  # event's key; the title
    SEARCH = "search"  # title; the query, with people as #id


TIES = (Fact.PARTNER, Fact.PARENT, Fact.SIBLING, Fact.FRIEND)
ABOUT_PAIRS = (Fact.DIFFERENT, *TIES)
ABOUT_PEOPLE = (
    Fact.NAME,
    Fact.ROLE,
    Fact.NOT_ROLE,
    Fact.BIRTH,
    Fact.COVER,
    Fact.HIDDEN,
    Fact.ME,
    Fact.WORDING,
)
ABOUT_FACES = (Fact.NOT_PERSON, Fact.DRAWN)
ABOUT_PHOTOS = (Fact.FAVOURITE, Fact.DATE, Fact.TURNS, Fact.EVENT)

Row = tuple[Any, Any, Any]  # subject, object, value


def state(db: Db, kind: Fact, subject: object, new: object = 1, object_: object = 0) -> None:
    state_all(db, kind, [(subject, object_, new)])


def state_all(db: Db, kind: Fact, rows: Iterable[Row]) -> None:
    db.executemany(
        "INSERT INTO facts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
        ((kind, *row) for row in rows),
    )


def retract(db: Db, kind: Fact, subjects: Iterable[int | str], object_: object = None) -> None:
    """Whatever their object, unless one is given."""
    db.execute(
        f"DELETE FROM facts WHERE kind = ? AND subject IN {LIST} AND object = coalesce(?, object)",
        (kind, listed(subjects), object_),
    )


def fact(db: Db, kind: Fact, subject: object, object_: object = 0) -> Any:
    sql = "SELECT value FROM facts WHERE kind = ? AND subject = ? AND object = ?"
    return value(db, sql, kind, subject, object_)


def rows(db: Db, kind: Fact, subjects: Iterable[int] | None = None) -> list[Row]:
    sql = "SELECT subject, object, value FROM facts WHERE kind = ?"
    if subjects is None:
        return db.execute(sql, (kind,)).fetchall()
    return db.execute(f"{sql} AND subject IN {LIST}", (kind, listed(subjects))).fetchall()


def values(db: Db, kind: Fact) -> dict[Any, Any]:
    return {subject: stated for subject, _object, stated in rows(db, kind)}


def give_verdict(db: Db, faces: Iterable[int], verdict: Verdict, person: int | None = None) -> None:
    """Accepting never replaces a verdict."""
    clash = "NOTHING" if verdict is Verdict.ACCEPTED else "UPDATE SET verdict = ?1, person = ?2"
    sql = f"INSERT INTO verdicts SELECT value, ?1, ?2 FROM json_each(?3) WHERE true ON CONFLICT DO {clash}"
    db.execute(sql, (verdict, person, listed(faces)))


def drop_verdicts(db: Db, faces: Iterable[int]) -> None:
    db.execute(f"DELETE FROM verdicts WHERE face IN {LIST}", (listed(faces),))


def accepted_faces(db: Db, person: int) -> list[int]:
    sql = "SELECT face FROM placements p JOIN verdicts USING (face) WHERE p.person = ? AND verdict = ?"
    return column(db, sql, person, Verdict.ACCEPTED)


def accepted_beside(db: Db, faces: Iterable[int], person: int) -> list[int]:
    """Other faces in the same photos that were accepted as that person."""
    sql = (
        "SELECT face FROM placements p JOIN verdicts USING (face) WHERE p.person = ? AND verdict = ?"
        f" AND photo IN (SELECT photo FROM faces WHERE id IN {LIST})"
    )
    return column(db, sql, person, Verdict.ACCEPTED, listed(faces))


def transfer_faces(db: Db, source: int, target: int) -> None:
    """Whatever said that a face is `source` now says that it is `target`."""
    for table in ("verdicts", "aliases"):
        db.execute(f"UPDATE {table} SET person = ? WHERE person = ?", (target, source))


def copy_face(db: Db, source: int, target: int) -> None:
    db.execute(
        "INSERT INTO verdicts SELECT ?, verdict, person FROM verdicts WHERE face = ? ON CONFLICT DO NOTHING",
        (target, source),
    )
    _copy_facts(db, ABOUT_FACES, source, target)


def copy_photo(db: Db, source: int, target: int) -> None:
    _copy_facts(db, ABOUT_PHOTOS, source, target)


def _copy_facts(db: Db, kinds: Iterable[Fact], source: int, target: int) -> None:
    db.execute(
        f"INSERT INTO facts SELECT kind, ?, object, value FROM facts WHERE kind IN {LIST} AND subject = ?"
        " ON CONFLICT DO NOTHING",
        (target, listed(kinds), source),
    )


def harden(db: Db, faces: Iterable[int]) -> None:
    """Faces that were accepted in bulk now count as confirmed one by one."""
    sql = f"UPDATE verdicts SET verdict = ? WHERE verdict = ? AND face IN {LIST}"
    db.execute(sql, (Verdict.IS, Verdict.ACCEPTED, listed(faces)))
