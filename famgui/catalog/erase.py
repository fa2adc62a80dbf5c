"""Erasing for good. Undo cannot bring any of it back, so its history goes too."""

from famgui.catalog import assignments, details, indexed, journal, people, prints, records, sidecars
from famgui.catalog.sql import LIST, Db, column, listed
from famgui.domain.people import name_digest
from famgui.domain.withheld import name_digests


def person(db: Db, who: int) -> list[int]:
    """Returns their faces, of which only the boxes stay. Of their names, only digests do."""
    labelled = column(db, "SELECT face FROM face_labels WHERE person = ?", who)
    faces = sorted({*assignments.all_of(db, who), *labelled})
    faces = sorted({*faces, *prints.same_faces_on_sheets(db, faces)})
    indexed.forget_faces(db, faces)
    for name in people.all_names_of(db, [who]):
        digests = [(name_digest(name), True), *((part, False) for part in name_digests(name))]
        db.executemany("INSERT INTO forgotten_names VALUES (?, ?) ON CONFLICT DO NOTHING", digests)
        db.execute("UPDATE disagreements SET sender = '' WHERE sender = ?", (name,))
    db.execute("DELETE FROM people WHERE id = ?", (who,))
    sidecars.erase_forgotten(db)
    records.erase_forgotten(db)
    _finish(db, faces)
    return faces


def folder(db: Db, folder_id: int) -> tuple[list[int], list[int]]:
    """Returns the photos that no other folder holds, and their faces. Hidden people stay hidden."""
    held = set(filter(None, column(db, "DELETE FROM files WHERE folder = ? RETURNING photo", folder_id)))
    details.refresh(db, held)
    sql = f"SELECT id FROM photos WHERE file IS NULL AND (folder = ? OR id IN {LIST})"
    gone = column(db, sql, folder_id, listed(held))
    faces = column(db, f"SELECT id FROM faces WHERE photo IN {LIST}", listed(gone))
    db.execute(f"DELETE FROM photos WHERE id IN {LIST}", (listed(gone),))
    db.execute("DELETE FROM folders WHERE id = ?", (folder_id,))
    db.execute("DELETE FROM own_events WHERE id NOT IN (SELECT event FROM event_photos)")
    db.execute("DELETE FROM events WHERE id NOT IN (SELECT event FROM photos WHERE event IS NOT NULL)")
    db.execute(
        """DELETE FROM people WHERE id NOT IN (
            SELECT person FROM assignments WHERE person UNION SELECT person FROM face_labels WHERE person
            UNION SELECT person FROM tags JOIN aliases a ON a.id = alias
            UNION SELECT person FROM added_people UNION SELECT person FROM hidden_people)"""
    )
    _finish(db, faces)
    return gone, faces


def _finish(db: Db, faces: list[int]) -> None:
    journal.clear(db)
    assignments.renew_anchors(db)
    assignments.faces_changed(db, faces)
