"""What exports need to know beyond the photos themselves."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from famgui.catalog.assignments import IS_GUESS, IS_TRUSTED, Status
from famgui.catalog.sql import LIST, Db, column, listed, to_path


def scanned_states(db: Db, photos: Iterable[int]) -> dict[int, tuple[int, int]]:
    """The size and time of each photo's best file when it was read, if it has been read whole."""
    rows = db.execute(
        f"""SELECT o.id, size, modified FROM photos o JOIN files f ON f.id = file
            WHERE o.id IN {LIST} AND digest IS NOT NULL AND NOT failed""",
        (listed(photos),),
    )
    return {photo: (size, modified) for photo, size, modified in rows}


def confirmed_faces(db: Db, photos: Iterable[int]) -> list[int]:
    sql = f"SELECT face FROM assignments WHERE photo IN {LIST} AND standing = {Status.CONFIRMED}"
    return column(db, sql, listed(photos))


def trusted_faces(db: Db, photos: Iterable[int]) -> list[int]:
    """The guesses that the user took unseen, and that still stand."""
    sql = f"SELECT face FROM assignments a WHERE photo IN {LIST} AND {IS_GUESS} AND {IS_TRUSTED}"
    return column(db, sql, listed(photos))


def raw_files(db: Db, photos: Iterable[int]) -> dict[int, Path]:
    sql = f"SELECT photo, path FROM files WHERE photo IN {LIST} AND is_raw AND NOT offline ORDER BY path"
    return {photo: to_path(path) for photo, path in db.execute(sql, (listed(photos),))}


class FileFacts(NamedTuple):
    width: int
    height: int
    is_video: bool
    is_raw: bool
    offline: bool
    has_position: bool
    ending: str  # the last four characters of the name, in lower case
    files: int  # that have all of the above in common
    total_size: int


def file_facts(db: Db, photos: Iterable[int]) -> list[FileFacts]:
    rows = db.execute(
        f"""SELECT width, height, seconds IS NOT NULL, is_raw, offline, o.latitude IS NOT NULL,
                substr(path, -4), count(*), coalesce(sum(size), 0)
            FROM photos o JOIN files f ON f.id = file WHERE o.id IN {LIST} GROUP BY 1, 2, 3, 4, 5, 6, 7""",
        (listed(photos),),
    )
    return [FileFacts._make((*row[:6], os.fsdecode(row[6]).lower(), *row[7:])) for row in rows]


def texts(db: Db, photos: Iterable[int]) -> Iterator[list[str]]:
    """For each photo: its caption, its keywords, and the names of its file and subfolders."""
    rows = db.execute(
        f"""SELECT o.caption, o.keywords, substr(f.path, length(d.path) + 1) FROM photos o
            JOIN files f ON f.id = file JOIN folders d ON d.id = f.folder WHERE o.id IN {LIST}""",
        (listed(photos),),
    )
    for caption, keywords, path in rows:
        names = os.fsdecode(path).rpartition(".")[0].split(os.sep)  # noqa: PTH206 (Path is slow)
        yield [caption or "", *(json.loads(keywords) if keywords else ()), *names]


def guessed_faces(db: Db, photos: Iterable[int], people: Iterable[int]) -> dict[int, list[int]]:
    """The guessed faces not yet trusted, least sure first, of each of those people who is in the photos."""
    rows = db.execute(
        f"""SELECT person, json_group_array(face) FILTER (WHERE {IS_GUESS} AND NOT {IS_TRUSTED}) FROM (
                SELECT * FROM assignments WHERE person IN {LIST} AND +photo IN {LIST}
                ORDER BY person, confidence) a
            GROUP BY person""",
        (listed(people), listed(photos)),
    )
    return {person: json.loads(faces) for person, faces in rows}


def other_versions(db: Db, photos: Iterable[int]) -> dict[int, int]:
    """Each other version of these photos, with the one that stands for it."""
    sql = f"SELECT id, stack FROM photos WHERE stack IN {LIST} AND id != stack"
    return dict(db.execute(sql, (listed(photos),)))
