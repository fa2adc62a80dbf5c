"""What the models saw in each face, and the table of faces that inference reads."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from famgui.catalog.sql import LIST, Db, listed
from famgui.domain.dates import EPOCH, SECONDS_A_YEAR
from famgui.domain.evidence import FaceTable
from famgui.domain.people import ModelKind
from famgui.domain.picture import AGE_EDGES, CLOTHING_SIZE, EMBEDDING_SIZE, AnalysedFace

_PACKED = np.dtype(
    [
        ("embedding", "<f2", EMBEDDING_SIZE),
        ("ages", "<f2", len(AGE_EDGES) - 1),
        ("male", "<f2"),
        ("quality", "<f2"),
        ("clothing", "<f2", CLOTHING_SIZE),
    ]
)
_ROW = np.dtype(
    [("serial", "i8"), ("face", "i8"), ("photo", "i8"), ("aspect", "f4")]
    + [(side, "f4") for side in ("x", "y", "width", "height", "start", "end")]
    + [("packed", f"V{_PACKED.itemsize}")]
)
# Every half float by its bits: looking them up is three times as quick as NumPy's conversion.
_WIDENED = np.arange(2**16, dtype="<u2").view("<f2").astype(np.float32)
_SELECT = (
    "SELECT d.id, face, photo, 1.0 * o.width / o.height,"
    " x, y, f.width, f.height, start_time, end_time, packed"
    " FROM embeddings d CROSS JOIN faces f ON f.id = face CROSS JOIN photos o ON o.id = photo"
    " WHERE d.models = ?"
)


def store(db: Db, face: int, kind: ModelKind, seen: AnalysedFace) -> None:
    """Under a new serial number, by which a `TableCache` notices it."""
    packed = np.array((seen.embedding, seen.ages, seen.male, seen.quality, seen.clothing), _PACKED)
    db.execute("INSERT OR REPLACE INTO embeddings VALUES (NULL, ?, ?, ?)", (face, kind, packed.tobytes()))


def of_faces(db: Db, faces: Iterable[int], kind: ModelKind) -> dict[int, np.ndarray]:
    sql = f"SELECT face, packed FROM embeddings WHERE models = ? AND face IN {LIST}"
    rows = db.execute(sql, (kind, listed(faces)))
    return {face: np.frombuffer(packed, _PACKED)["embedding"][0].astype(np.float32) for face, packed in rows}


def table_of(db: Db, faces: Iterable[int], kind: ModelKind, best_only: bool = False) -> FaceTable:
    """For a few faces, without reading the rest. `best_only` leaves out the lesser versions of a shot."""
    cursor = db.execute(f"{_SELECT} AND face IN {LIST} ORDER BY face", (kind, listed(faces)))
    table = _table(np.fromiter(cursor, _ROW), kind)
    scope = f"id IN {LIST}" + " AND stack = id" * best_only
    return _dated(db, table, scope, listed(np.unique(table.photos).tolist()))


class TableCache:
    """Keeps the embeddings in memory, so that only new ones are read."""

    def __init__(self) -> None:
        self._table = _table(np.empty(0, _ROW), ModelKind.FULL)
        self._serial = 0

    def read(self, db: Db, kind: ModelKind, faces: np.ndarray) -> FaceTable:
        """Those of the faces that have an embedding, and are in the best version of a photo that is there."""
        if kind != self._table.models:
            self._table, self._serial = _table(np.empty(0, _ROW), kind), 0
        rows = np.fromiter(db.execute(f"{_SELECT} AND d.id > ?", (kind, self._serial)), _ROW)
        if len(rows):
            self._serial = int(rows["serial"].max())
            self._table = _joined(self._table, _table(rows, kind))
        return _dated(db, self._table, "stack = id", wanted=np.isin(self._table.ids, faces))


def _table(rows: np.ndarray, kind: ModelKind) -> FaceTable:
    packed = rows["packed"].view(_PACKED)
    return FaceTable(
        ids=rows["face"].copy(),
        photos=rows["photo"].copy(),
        events=np.zeros(len(rows), np.int64),
        years=np.zeros(len(rows)),
        boxes=np.column_stack([rows[side] for side in ("x", "y", "width", "height")]),
        aspects=rows["aspect"].copy(),
        embeddings=_WIDENED[packed["embedding"].view("<u2")],
        ages=packed["ages"].astype(np.float32),
        male=packed["male"].astype(np.float32),
        quality=packed["quality"].astype(np.float32),
        clothing=packed["clothing"].copy(),
        models=kind,
        spans=np.column_stack([rows["start"], rows["end"]]),
    )


def _joined(old: FaceTable, new: FaceTable) -> FaceTable:
    """In order of id, where a new row replaces an old one."""
    both = new
    if len(old):
        names = (name for name in vars(old) if name != "models")
        columns = {name: np.concatenate([getattr(old, name), getattr(new, name)]) for name in names}
        both = FaceTable(**columns, models=new.models)
    if (np.diff(both.ids) > 0).all():
        return both
    return both.take(len(both) - 1 - np.unique(both.ids[::-1], return_index=True)[1])


def _dated(
    db: Db, table: FaceTable, scope: str, *parameters: object, wanted: np.ndarray | bool = True
) -> FaceTable:
    # A photo that has no event yet is an event of its own.
    sql = f"SELECT id, coalesce(event, id), moment FROM photos WHERE file IS NOT NULL AND {scope} ORDER BY id"
    photos = np.fromiter(db.execute(sql, parameters), [("id", "i8"), ("event", "i8"), ("moment", "f8")])
    kept = np.isin(table.photos, photos["id"]) & wanted
    table = table if kept.all() else table.take(np.flatnonzero(kept))
    photos = photos[np.searchsorted(photos["id"], table.photos)]
    years = EPOCH.year + photos["moment"] / SECONDS_A_YEAR
    return replace(table, events=photos["event"].copy(), years=years)


def erase(db: Db, face: int) -> None:
    db.execute("DELETE FROM embeddings WHERE face = ?", (face,))
