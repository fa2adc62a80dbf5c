"""What the models saw in each face, and the table of faces that inference reads."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from famgui.catalog import arrays
from famgui.catalog.sql import LIST, Db, column, listed, value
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
    [("face", "i8"), ("photo", "i8"), ("aspect", "f4")]
    + [(side, "f4") for side in ("x", "y", "width", "height", "start", "end")]
    + [("packed", f"V{_PACKED.itemsize}")]
)
_PHOTO = np.dtype([("id", "i8"), ("event", "i8"), ("moment", "f8")])
BLOCK = 8192  # faces that are read at a time
SPARE = 1.2  # room for faces to come, which takes no memory until it is used
# Every half float by its bits: looking them up is three times as quick as NumPy's conversion.
_WIDENED = np.arange(2**16, dtype="<u2").view("<f2").astype(np.float32)
_COLUMNS = (
    *("face", "photo", "1.0 * o.width / o.height"),
    *("x", "y", "f.width", "f.height", "start_time", "end_time", "packed"),
)
_SOURCE = (
    "embeddings d CROSS JOIN faces f ON f.id = face CROSS JOIN photos o ON o.id = photo WHERE d.models = ?"
)


def store(db: Db, face: int, kind: ModelKind, seen: AnalysedFace) -> None:
    """Under a new serial number, by which a `TableCache` notices it."""
    packed = np.array((seen.embedding, seen.ages, seen.male, seen.quality, seen.clothing), _PACKED)
    db.execute("INSERT OR REPLACE INTO embeddings VALUES (NULL, ?, ?, ?)", (face, kind, packed.tobytes()))


def of_faces(db: Db, faces: Iterable[int], kind: ModelKind) -> dict[int, np.ndarray]:
    sql = f"SELECT face, packed FROM embeddings WHERE models = ? AND face IN {LIST}"
    rows = db.execute(sql, (kind, listed(faces)))
    return {face: np.frombuffer(packed, _PACKED)["embedding"][0].astype(np.float32) for face, packed in rows}


def ages_of(db: Db, faces: Iterable[int]) -> dict[int, np.ndarray]:
    """The chance of each age group."""
    rows = db.execute(f"SELECT face, packed FROM embeddings WHERE face IN {LIST}", (listed(faces),))
    return {face: np.frombuffer(packed, _PACKED)["ages"][0].astype(np.float32) for face, packed in rows}


def table_of(db: Db, faces: Iterable[int], kind: ModelKind, best_only: bool = False) -> FaceTable:
    """For a few faces, without reading the rest. `best_only` leaves out the lesser versions of a shot."""
    table = _read(db, kind, f"face IN {LIST}", listed(faces))
    scope = f"id IN {LIST}" + " AND stack = id" * best_only
    photos = _photos(db, scope, listed(np.unique(table.photos).tolist()))
    return _dated(table.take(np.flatnonzero(np.isin(table.photos, photos["id"]))), photos)


class TableCache:
    """Keeps the embeddings in memory, so that only new ones are read, and the rest are rarely copied."""

    def __init__(self) -> None:
        self._start(ModelKind.FULL)

    def _start(self, kind: ModelKind) -> None:
        self._kind, self._serial = kind, 0
        self._used, self._unused = _GrowingTable(kind, 0), _GrowingTable(kind, 0)

    def preload(self, db: Db, kind: ModelKind) -> None:
        if not self._serial:
            self.read(db, kind, np.array(column(db, "SELECT face FROM assignments"), np.int64))

    def read(self, db: Db, kind: ModelKind, faces: np.ndarray) -> FaceTable:
        """Those of the faces that have an embedding, and are in the best version of a photo that is there."""
        if kind != self._kind:
            self._start(kind)
        photos, serial = _photos(db, "stack = id"), value(db, "SELECT max(id) FROM embeddings") or 0

        def are_wanted(table: FaceTable) -> np.ndarray:
            return np.isin(table.photos, photos["id"]) & np.isin(table.ids, faces)

        used, unused, known = self._used, _GrowingTable(kind, 0), [self._unused.table]
        if not len(used.table) or not are_wanted(used.table).all():
            used, known = _GrowingTable(kind, len(faces)), [used.table, *known]
        for part in chain(known, self._new(db, serial)):
            wanted = are_wanted(part)
            used.append(part, wanted)
            unused.append(part, ~wanted)
        used.put_in_order()
        self._used, self._unused, self._serial = used, unused, max(serial, self._serial)
        return _dated(used.table, photos)

    def _new(self, db: Db, last: int) -> Iterator[FaceTable]:
        for after in range(self._serial, last, BLOCK):
            yield _read(db, self._kind, "d.id > ? AND d.id <= ?", after, after + BLOCK)


class _GrowingTable:
    """Never changes a row, so a `table` that was handed out stays as it is."""

    def __init__(self, kind: ModelKind, expected: int) -> None:
        self.table = _table(np.empty(0, _ROW), kind)
        self._make_room(expected)

    def _make_room(self, size: int) -> None:
        self._room = {}
        for name, array in vars(self.table).items():
            if isinstance(array, np.ndarray):
                self._room[name] = np.empty((int(SPARE * size), *array.shape[1:]), array.dtype)
                self._room[name][: len(array)] = array

    def append(self, more: FaceTable, chosen: np.ndarray) -> None:
        rows = np.flatnonzero(chosen)
        start, end = len(self.table), len(self.table) + len(rows)
        if end > len(self._room["ids"]):
            self._make_room(end)
        for name, array in self._room.items():
            getattr(more, name).take(rows, 0, array[start:end], "clip")  # "raise" would go through a copy
        columns: dict[str, Any] = {name: array[:end] for name, array in self._room.items()}
        self.table = replace(self.table, **columns)

    def put_in_order(self) -> None:
        """Of id, where a later row replaces an earlier one."""
        ids = self.table.ids
        if not (np.diff(ids) > 0).all():
            self.table = self.table.take(len(ids) - 1 - np.unique(ids[::-1], return_index=True)[1])
            self._make_room(len(self.table))


def _read(db: Db, kind: ModelKind, scope: str, *parameters: object) -> FaceTable:
    return _table(arrays.records(db, _ROW, _COLUMNS, f"{_SOURCE} AND {scope}", kind, *parameters), kind)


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


def _photos(db: Db, scope: str, *parameters: object) -> np.ndarray:
    columns = "id", "coalesce(event, id)", "moment"  # a photo that has no event yet is an event of its own
    return arrays.records(db, _PHOTO, columns, f"photos WHERE file IS NOT NULL AND {scope}", *parameters)


def _dated(table: FaceTable, photos: np.ndarray) -> FaceTable:
    photos = photos[np.searchsorted(photos["id"], table.photos)]
    years = EPOCH.year + photos["moment"] / SECONDS_A_YEAR
    return replace(table, events=photos["event"].copy(), years=years)


def erase(db: Db, face: int) -> None:
    db.execute("DELETE FROM embeddings WHERE face = ?", (face,))
