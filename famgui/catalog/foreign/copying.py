"""Copies another program's database. Even a reader of the original would write its log and its index."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from famgui.catalog.sql import Db
from famgui.domain.errors import UnreadableFile
from famgui.i18n import _

BLOCK = 2**25
ATTEMPTS = 3
_ENDINGS = "", "-wal", "-journal"  # the newest changes may be in the log alone


def _files(database: Path) -> list[Path]:
    return [path for ending in _ENDINGS if (path := Path(f"{database}{ending}")).is_file()]


def state_of(database: Path) -> list[tuple[int, int]]:
    """Changes whenever its contents do."""
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, _files(database))]


def copy(database: Path, folder: Path) -> Iterator[None]:
    """Into a folder of its own. Yields between blocks, and starts again if the program wrote meanwhile."""
    for _attempt in range(ATTEMPTS):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        before = state_of(database)
        for path in _files(database):
            with path.open("rb") as original, (folder / path.name).open("wb") as target:
                while block := original.read(BLOCK):
                    target.write(block)
                    yield
        if state_of(database) == before:
            return
    raise UnreadableFile(_("its program keeps changing it; close that, and scan again"))


@contextmanager
def opened(database: Path, in_place: bool = False) -> Iterator[Db]:
    """`in_place` is for a quick look at an original: it takes no lock, and does not see the log."""
    address = database.absolute().as_uri() + ("?immutable=1" if in_place else "?mode=rw")
    try:
        with closing(sqlite3.connect(address, uri=True)) as db:
            db.text_factory = lambda data: data.decode(errors="replace")
            yield db
    except (
        sqlite3.DatabaseError,
        TypeError,
        ValueError,
        AttributeError,
    ) as error:  # any column holds any type
        raise UnreadableFile(str(error)) from error


def columns_of(db: Db, table: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def grouped(rows: Iterable[tuple[Any, ...]]) -> dict[Any, list[tuple[Any, ...]]]:
    """By the first column."""
    found = defaultdict(list)
    for row in rows:
        found[row[0]].append(row[1:])
    return dict(found)
