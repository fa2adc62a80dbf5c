"""Reads numeric columns as an array of records."""

from collections.abc import Sequence

import numpy as np

from famgui.catalog.sql import Db


def records(db: Db, dtype: np.dtype, columns: Sequence[str], source: str, *parameters: object) -> np.ndarray:
    """`SELECT columns FROM source` as (rows,), in order of the first. NULL is NaN in a float, and else 0."""
    wanted = (name if dtype[at].kind == "f" else f"ifnull({name}, 0)" for at, name in enumerate(columns))
    found = np.fromiter(db.execute(f"SELECT {', '.join(wanted)} FROM {source}", parameters), dtype)
    return found[np.argsort(found[next(iter(dtype.names or ()))], kind="stable")]
