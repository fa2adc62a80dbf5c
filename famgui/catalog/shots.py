"""The shown photos as arrays, for grouping them into events."""

import os
from collections.abc import Mapping
from functools import cache

import numpy as np

from famgui.catalog import arrays, content_analysis
from famgui.catalog.sql import Db
from famgui.domain.shots import Shots
from famgui.domain.topics import Topic

NO_EVENT = 0
_ROW = np.dtype(
    [(name, "i8") for name in ("id", "file", "event", "place", "is_screenshot")]
    + [(name, "f8") for name in ("moment", "latitude", "longitude")]
)


def read(db: Db) -> tuple[Shots, np.ndarray]:
    """With each one's present event. A screenshot counts as a document."""
    rows = arrays.records(db, _ROW, _ROW.names or (), "photos NOT INDEXED WHERE state = 'shown'")
    photos = rows["id"]
    captions = dict(db.execute("SELECT id, caption FROM photos WHERE caption IS NOT NULL"))
    topics = _by_id(content_analysis.topics(db), photos, Topic.NONE).astype(np.int64)
    shots = Shots(
        photos=photos,
        times=rows["moment"],
        positions=np.column_stack([rows["latitude"], rows["longitude"]]),
        places=rows["place"],
        folders=_directories(db, rows["file"]),
        captions=_by_id(captions, photos, None),
        topics=np.where(rows["is_screenshot"], Topic.DOCUMENT, topics),
    )
    return shots, rows["event"]


def _by_id(values: Mapping[int, object], ids: np.ndarray, otherwise: object) -> np.ndarray:
    table = np.full(max(ids.max(initial=0), max(values, default=0)) + 1, otherwise, object)
    table[list(values)] = list(values.values())
    return table[ids]


def _directories(db: Db, files: np.ndarray) -> np.ndarray:
    decoded = cache(os.fsdecode)
    rows = db.execute("SELECT id, directory FROM files")
    return _by_id({file: decoded(directory) for file, directory in rows}, files, None)
