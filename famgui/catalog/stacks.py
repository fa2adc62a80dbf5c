"""The versions of one shot, and how corrections and guesses pass between them."""

from collections.abc import Collection, Iterable, Mapping

from famgui.catalog import assignments, corrections, details, indexed
from famgui.catalog.corrections import Correction, Effect
from famgui.catalog.labels import Label
from famgui.catalog.sql import LIST, Db, column, listed
from famgui.catalog.tables import table

_COUNTERPARTS = {"photos": "other_versions WHERE photo", "faces": "twin_faces WHERE face"}


def shared_kinds(db: Db, parent: str) -> list[Correction]:
    return [kind for kind in corrections.about(db, parent) if Effect.ONE_VERSION not in kind.effects]


def counterparts(db: Db, parent: str, ids: Iterable[int]) -> list[tuple[int, int]]:
    """(one of those `photos` or `faces`, the same in another version)."""
    return db.execute(f"SELECT * FROM {_COUNTERPARTS[parent]} IN {LIST}", (listed(ids),)).fetchall()


def mirror(db: Db, kind: Correction, corrected: Collection[int]) -> list[int]:
    """Gives the other versions of these photos or faces the same rows of that kind, and returns them."""
    shape, done = table(db, kind), set(corrected)
    pairs = counterparts(db, shape.parents[shape.subject], corrected)
    sources = {other: one for one, other in pairs if other not in done}
    corrections.remove(db, kind, sources)
    corrections.copy(db, [kind], [(one, other) for other, one in sources.items()])
    return list(sources)


def join(db: Db, shots: Iterable[Mapping[int, float]], twins: Iterable[Collection[int]]) -> list[int]:
    """Stores that photos are versions of one shot, each with its merit, and that faces are the same in them.

    They join any versions and twins that they already have. Returns the faces that are forgotten as a result.
    """
    photos: list[int] = []
    for merits in shots:
        _unite(db, "photos", "shot", merits)
        db.executemany("UPDATE photos SET merit = ? WHERE id = ?", ((m, p) for p, m in merits.items()))
        photos += merits
    for same in twins:
        _unite(db, "faces", "twin", same)
    if not photos:
        return []
    details.refresh(db, photos)
    return _joined(db, photos)


def refresh(db: Db, photos: Collection[int]) -> list[int]:
    """As `details.refresh`, where another program may have stopped hiding a version. Returns as `join`."""
    before = set(counterparts(db, "photos", photos))
    details.refresh(db, photos)
    rejoined = [pair[0] for pair in counterparts(db, "photos", photos) if pair not in before]
    return _joined(db, rejoined) if rejoined else []


def _joined(db: Db, photos: list[int]) -> list[int]:
    photos = photos + [other for _one, other in counterparts(db, "photos", photos)]
    faces = column(db, f"SELECT id FROM faces WHERE photo IN {LIST}", listed(photos))
    forgotten = _share_corrections(db, photos, faces)
    _restacked(db, photos, faces)
    return forgotten


def part(db: Db, photos: Collection[int]) -> None:
    """Makes the versions of whole shots separate photos. Each keeps the corrections that it has."""
    if photos:
        faces = column(db, f"SELECT id FROM faces WHERE photo IN {LIST}", listed(photos))
        db.execute(f"UPDATE photos SET shot = NULL, merit = NULL WHERE id IN {LIST}", (listed(photos),))
        db.execute(f"UPDATE faces SET twin = NULL WHERE id IN {LIST}", (listed(faces),))
        _restacked(db, photos, faces)


def take_out(db: Db, photos: Collection[int]) -> None:
    """Like `part`, where the other versions of their shots stay together."""
    rest = [other for _one, other in counterparts(db, "photos", photos) if other not in photos]
    part(db, photos)
    # A shot is numbered after one of its photos, which may be among those that left.
    first = "SELECT shot AS old, min(id) AS new FROM photos WHERE shot NOTNULL GROUP BY shot"
    db.execute(
        f"UPDATE photos SET shot = new FROM ({first}) WHERE shot = old AND shot IN {LIST}", (listed(photos),)
    )
    details.refresh(db, rest)


def _restacked(db: Db, photos: Collection[int], faces: list[int]) -> None:
    details.refresh(db, photos)
    assignments.apply_corrections(db, faces)
    assignments.faces_changed(db, faces)


def _unite(db: Db, name: str, key: str, ids: Collection[int]) -> None:
    keys = column(db, f"SELECT {key} FROM {name} WHERE id IN {LIST} AND {key}", listed(ids))
    db.execute(
        f"UPDATE {name} SET {key} = ? WHERE id IN {LIST} OR {key} IN {LIST}",
        (min([*ids, *keys]), listed(ids), listed(keys)),
    )


def _share_corrections(db: Db, photos: list[int], faces: list[int]) -> list[int]:
    corrections.copy(db, shared_kinds(db, "photos"), counterparts(db, "photos", photos))
    pairs = counterparts(db, "faces", faces)
    label_of = {face: label for face, label, _person in corrections.rows(db, Correction.FACE_LABEL, faces)}
    seen = {face for face, label in label_of.items() if label != Label.HELD}
    corrections.remove(db, Correction.FACE_LABEL, {other for one, other in pairs if one in seen} - seen)
    corrections.copy(db, shared_kinds(db, "faces"), pairs)
    sql = f"SELECT id FROM faces WHERE id IN {LIST} AND state = ?"
    known = set(column(db, sql, listed(faces), indexed.FaceState.FORGOTTEN))
    forgotten = sorted({other for one, other in pairs if one in known} - known)
    indexed.forget_faces(db, forgotten)
    return forgotten


def versions(db: Db, photos: Iterable[int]) -> dict[int, list[int]]:
    """Each photo's stack, without deleted versions. The best comes first."""
    found: dict[int, list[int]] = {}
    rows = db.execute(
        f"""SELECT one.id, other.id FROM photos one JOIN photos other ON other.stack = one.stack
            WHERE one.id IN {LIST} AND other.file IS NOT NULL
            ORDER BY other.id != other.stack, other.merit DESC, other.id""",
        (listed(photos),),
    )
    for photo, version in rows:
        found.setdefault(photo, []).append(version)
    return found


def best_of(db: Db, photos: Iterable[int]) -> list[int]:
    """The best version of each, once and in the same order."""
    sql = "SELECT stack FROM json_each(?) j CROSS JOIN photos o ON o.id = j.value ORDER BY j.key"
    return list(dict.fromkeys(column(db, sql, listed(photos))))
