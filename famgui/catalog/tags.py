"""The names that files state, and whom each means."""

from collections.abc import Iterable
from typing import NamedTuple

from famgui.catalog import people
from famgui.catalog.sql import LIST, Db, column, listed, value
from famgui.domain.people import name_digest
from famgui.domain.text import name_key

SURE_OWNER = 0.9  # a tag names the person whom its face is guessed to be, from this confidence on


class Tag(NamedTuple):
    alias: int
    face: int | None  # None for a name without a box


def is_forgotten(db: Db, name: str) -> bool:
    """Unless the user has since given that name to someone."""
    sql = "SELECT 1 FROM forgotten_names WHERE digest = ? AND whole"
    return bool(value(db, sql, name_digest(name))) and not people.called(db, name)


def key_of(name: str, is_pet: bool) -> str:
    """Max in a region of the type Pet is not the boy of that name."""
    return "pet:" * is_pet + name_key(name)


def aliases_for(db: Db, name: str, is_pet: bool = False) -> dict[int, int]:
    """Alias: person, for all whom files call that."""
    return dict(
        db.execute("SELECT id, person FROM aliases WHERE key = ? ORDER BY id", (key_of(name, is_pet),))
    )


def add_alias(db: Db, name: str, person: int, replaces: int | None = None, is_pet: bool = False) -> int:
    sql = "INSERT INTO aliases VALUES (NULL, ?, ?, ?, ?) RETURNING id"
    return value(db, sql, key_of(name, is_pet), name, person, replaces)


def owner(db: Db, face: int | None) -> int | None:
    """Whose face that is, if it is settled or a sure guess."""
    sql = "SELECT person FROM assignments WHERE face = ? AND (standing OR confidence >= ?)"
    return value(db, sql, face, SURE_OWNER)


def of_file(db: Db, photo: int, file: int) -> list[Tag]:
    """With those that outlived a file or an edit, which the next tags of any file replace."""
    sql = "SELECT alias, face FROM tags WHERE photo = ? AND coalesce(file, ?2) = ?2"
    return [Tag(*row) for row in db.execute(sql, (photo, file))]


def replace(db: Db, photo: int, file: int, tags: list[Tag]) -> None:
    db.execute(
        "DELETE FROM tags WHERE photo = ? AND (file = ? OR (file IS NULL AND ?))", (photo, file, bool(tags))
    )
    rows = ((photo, face, file, alias) for alias, face in tags)
    db.executemany("INSERT INTO tags VALUES (NULL, ?, ?, ?, ?)", rows)


def detach(db: Db, file: int) -> None:
    """The file's tags stay with the photo that it held, whatever the file holds next."""
    db.execute("UPDATE tags SET file = NULL WHERE file = ?", (file,))


def renamed(db: Db) -> list[tuple[int, int]]:
    """(new person, old person) where another tool wrote a new name over an old one in every photo.

    Each is reported once.
    """
    still_stated = """SELECT 1 FROM tags t JOIN photos o ON o.id = t.photo WHERE alias = old.id AND o.file
        AND NOT EXISTS (SELECT 1 FROM tags WHERE photo = t.photo AND face IS t.face AND alias = new.id)"""
    rows = db.execute(
        f"""SELECT new.id, old.id, new.person, old.person
            FROM aliases new JOIN aliases old ON old.id = new.replaces WHERE NOT EXISTS ({still_stated})"""
    ).fetchall()
    for new, old, *_people in rows:
        db.execute("UPDATE aliases SET replaces = NULL WHERE id = ?", (new,))
        db.execute("UPDATE tags SET alias = ? WHERE alias = ?", (new, old))
    return [
        (new_person, old_person) for *_aliases, new_person, old_person in rows if new_person != old_person
    ]


def shared_names(db: Db) -> list[dict[int, int]]:
    """For each name that several people have, alias: person."""
    names = column(db, "SELECT min(name) FROM aliases GROUP BY key HAVING count(DISTINCT person) > 1")
    return [aliases_for(db, name) for name in names]


def boxed(db: Db, aliases: Iterable[int]) -> list[tuple[int, int, int]]:
    """(photo, face, alias) for the tags with a box, oldest first."""
    sql = f"SELECT photo, face, alias FROM tags WHERE alias IN {LIST} AND face ORDER BY id"
    return db.execute(sql, (listed(aliases),)).fetchall()


def redirect(db: Db, face: int, former: int, alias: int) -> None:
    db.execute("UPDATE tags SET alias = ? WHERE face = ? AND alias = ?", (alias, face, former))
