"""Reads numeric columns as an array of records.

They travel as text, in half the time of rows. At 100,000 photos, rows would delay every correction's
consequences by 0.15 s.
"""

from collections.abc import Sequence

import numpy as np

from famgui.catalog.sql import Db

# Fractions travel as whole numbers of this step, since SQLite prints those several times as fast.
_STEPS = 2**24
_NULL = -(2**63 - 1)


def records(db: Db, dtype: np.dtype, columns: Sequence[str], source: str, *parameters: object) -> np.ndarray:
    """`SELECT columns FROM source` as (rows,), in order of the first. NULL is NaN in a float, and else 0."""
    fields = dtype.names or ()
    texts = (
        f"ifnull(CAST(({column}) * {_STEPS} AS INTEGER), {_NULL})"
        if dtype[field].kind == "f"
        else f"ifnull({column}, 0)"
        for field, column in zip(fields, columns, strict=True)
    )
    sql = f"SELECT {', '.join(f'group_concat({text})' for text in texts)} FROM {source}"
    values = [np.fromstring(text or "", np.int64, sep=",") for text in db.execute(sql, parameters).fetchone()]
    found, order = np.empty(len(values[0]), dtype), np.argsort(values[0], kind="stable")
    for field, numbers in zip(fields, values, strict=True):
        if dtype[field].kind == "f":
            numbers = np.where(numbers == _NULL, np.nan, numbers / _STEPS)
        found[field] = numbers[order]
    return found
