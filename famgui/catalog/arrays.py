"""Reads columns as an array of records.

Each column travels as one string, in half the time of rows, and other threads run meanwhile.
"""

from collections.abc import Sequence

import numpy as np

from famgui.catalog.sql import Db

# Fractions travel as whole numbers of this step, since SQLite prints those several times as fast.
_STEPS = 2**24
_NULL = -(2**63 - 1)


def records(db: Db, dtype: np.dtype, columns: Sequence[str], source: str, *parameters: object) -> np.ndarray:
    """`SELECT columns FROM source` as (rows,), in order of the first. NULL is NaN in a float, and else 0.

    A field of raw bytes takes blobs of exactly its size.
    """
    fields = dtype.names or ()
    joined = (_joined(column, dtype[field]) for field, column in zip(fields, columns, strict=True))
    strings = db.execute(f"SELECT {', '.join(joined)} FROM {source}", parameters).fetchone()
    values = [_split(string, dtype[field]) for field, string in zip(fields, strings, strict=True)]
    found = np.empty(len(values[0]), dtype)
    for field, column in zip(fields, values, strict=True):
        found[field] = column
    return found if (np.diff(values[0]) >= 0).all() else found[np.argsort(values[0], kind="stable")]


def _joined(column: str, dtype: np.dtype) -> str:
    if dtype.kind == "V":
        return f"CAST(group_concat({column}, '') AS BLOB)"
    if dtype.kind == "f":
        return f"group_concat(ifnull(CAST(({column}) * {_STEPS} AS INTEGER), '{_NULL}'))"
    return f"group_concat(ifnull({column}, 0))"


def _split(joined: str | bytes | None, dtype: np.dtype) -> np.ndarray:
    if not joined:
        return np.empty(0, dtype)
    if isinstance(joined, bytes):
        return np.frombuffer(joined, dtype)
    numbers = np.fromstring(joined, np.int64, sep=",")
    return np.where(numbers == _NULL, np.nan, numbers / _STEPS) if dtype.kind == "f" else numbers
