"""Erasing for good. Undo cannot bring any of it back, so its history goes too."""

from collections.abc import Iterable

from famgui.catalog import contents, journal, meta, people, photos, placements, said
from famgui.catalog.contents import FaceState
from famgui.catalog.said import Fact
from famgui.catalog.sql import LIST, Db, column, listed


def person(db: Db, who: int) -> list[int]:
    """Returns their faces, of which only the boxes stay."""
    faces = placements.all_of(db, who) + column(db, "SELECT face FROM verdicts WHERE person = ?", who)
    contents.set_state(db, faces, FaceState.FORGOTTEN)
    _faces(db, faces)
    _people(db, [who])
    _finish(db, len(faces))
    return sorted(set(faces))


def folder(db: Db, album: int) -> tuple[list[int], list[int]]:
    """Returns the photos that no other folder holds, and their faces."""
    affected = column(db, "DELETE FROM files WHERE folder = ? RETURNING photo", album)
    photos.settle(db, set(filter(None, affected)))
    gone = column(
        db,
        f"DELETE FROM photos WHERE file IS NULL AND (folder = ? OR id IN {LIST}) RETURNING id",
        album,
        listed(filter(None, affected)),
    )
    faces = column(db, f"DELETE FROM faces WHERE photo IN {LIST} RETURNING id", listed(gone))
    db.execute("DELETE FROM unreadable_folders WHERE folder = ?", (album,))
    db.execute("DELETE FROM folders WHERE id = ?", (album,))
    db.execute(f"DELETE FROM tags WHERE photo IN {LIST}", (listed(gone),))
    for kind in said.ABOUT_PHOTOS:
        said.retract(db, kind, gone)
    said.retract(
        db, Fact.EVENT_TITLE, said.values(db, Fact.EVENT_TITLE).keys() - said.values(db, Fact.EVENT).values()
    )
    db.execute("DELETE FROM events WHERE id NOT IN (SELECT event FROM photos WHERE event IS NOT NULL)")
    _faces(db, faces)
    known = column(
        db,
        f"SELECT subject FROM facts WHERE kind IN {LIST}"
        " UNION SELECT person FROM aliases UNION SELECT person FROM profiles",
        listed(said.ABOUT_PEOPLE),
    )
    remaining = column(
        db,
        "SELECT person FROM placements UNION SELECT person FROM verdicts"
        " UNION SELECT person FROM tags JOIN aliases USING (key)",
    )
    _people(db, set(known).difference(remaining))
    _finish(db, len(faces))
    return gone, faces


def _faces(db: Db, faces: list[int]) -> None:
    for table in ("descriptions", "verdicts", "placements", "tags", "pending", "questions"):
        db.execute(f"DELETE FROM {table} WHERE face IN {LIST}", (listed(faces),))
    db.execute(f"DELETE FROM facts WHERE kind = 'cover' AND value IN {LIST}", (listed(faces),))
    for kind in said.ABOUT_FACES:
        said.retract(db, kind, faces)


def _people(db: Db, persons: Iterable[int]) -> None:
    persons = list(persons)
    ids = listed(persons)
    db.execute(f"DELETE FROM tags WHERE key IN (SELECT key FROM aliases WHERE person IN {LIST})", (ids,))
    db.execute(f"DELETE FROM aliases WHERE person IN {LIST}", (ids,))
    for kind in (*said.ABOUT_PEOPLE, *said.ABOUT_PAIRS):
        said.retract(db, kind, persons)
    kinds = listed((Fact.NOT_PERSON, *said.ABOUT_PAIRS))
    db.execute(f"DELETE FROM facts WHERE kind IN {LIST} AND object IN {LIST}", (kinds, ids))
    for who in persons:
        people.drop_guesses(db, who)


def _finish(db: Db, faces: int) -> None:
    journal.clear(db)
    placements.mark_pending(db, [placements.NO_FACE], said=False)
    meta.bump(db, meta.Key.UNSETTLED, faces)
    for counter in (meta.Key.SAID, meta.Key.REVISION, meta.Key.EPOCH):
        meta.bump(db, counter)
