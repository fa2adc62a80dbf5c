"""Keeps what a slow reading found until the library next changes."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from famgui.catalog import meta
from famgui.catalog.sql import Db, value
from famgui.i18n.choice import current

T = TypeVar("T")


def until_next_write(read: Callable[[Db], T]) -> Callable[[Db], T]:
    """Not for use inside a write, whose changes it would miss. Callers must not change the result."""
    kept: list[tuple[object, T]] = []

    @wraps(read)
    def remembering(db: Db) -> T:
        file = value(db, "SELECT file FROM pragma_database_list")
        state = file, meta.get(db, meta.Key.IDENTITY), meta.get(db, meta.Key.WRITES), current()
        for earlier, result in kept[:]:
            if earlier == state:
                return result
        result = read(db)
        kept[:] = [(state, result)]
        return result

    return remembering
