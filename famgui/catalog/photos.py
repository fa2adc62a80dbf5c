"""Photos as they stand now, drawn from their files and from what the user said."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from famgui.catalog import meta
from famgui.catalog.sql import LIST, Db, listed, moment_of, to_path, value
from famgui.domain.photos import Photo, PhotoFile

_FACT = "(SELECT {} FROM facts WHERE kind = '{}' AND subject = +photos.id)"
# A favourite unless the user said otherwise, where another tool gave it all five stars.
IS_FAVOURITE = f"coalesce({_FACT.format('value', 'favourite')}, photos.rating >= 5, 0)"
_TURNS = f"coalesce({_FACT.format('value', 'turns')}, 0)"
_DATE_CORRECTED = f"EXISTS {_FACT.format(1, 'date')}"


def settle(db: Db, photos: Iterable[int]) -> None:
    """Takes each detail from the best file that has it. Call it when files or corrected dates change."""
    own = "FROM files WHERE photo = photos.id"
    changed = db.execute(
        f"""UPDATE photos SET
            file = (SELECT id {own} ORDER BY offline, failed, is_raw, id),
            folder = coalesce((SELECT folder {own} ORDER BY id), folder),
            moment = iif({_DATE_CORRECTED}, {_FACT.format("value", "date")},
                (SELECT taken {own} AND taken IS NOT NULL ORDER BY date_rank, taken)),
            caption = (SELECT caption {own} AND caption IS NOT NULL ORDER BY id),
            rating = (SELECT max(rating) {own}),
            words = (SELECT group_concat(words, '') {own})
        WHERE id IN {LIST}""",
        (listed(photos),),
    )
    if changed.rowcount:
        meta.put(db, meta.Key.EVENTS_STALE, 1)


def read(db: Db, photos: Iterable[int]) -> dict[int, Photo]:
    rows = db.execute(
        f"""SELECT photos.id, f.path, width, height, f.turns, {_TURNS}, moment,
                {_DATE_CORRECTED}, photos.caption,
                keywords, photos.rating, {IS_FAVOURITE}, f.offline, event, d.path
            FROM photos JOIN files f ON f.id = file JOIN folders d ON d.id = f.folder
            WHERE photos.id IN {LIST}""",
        (listed(photos),),
    )
    return {row[0]: _photo(*row) for row in rows}


def _photo(
    photo: int,
    path: bytes,
    width: int,
    height: int,
    turns: int,
    user_turns: int,
    moment: float | None,
    corrected: int,
    caption: str | None,
    keywords: str | None,
    rating: int | None,
    favourite: int,
    offline: int,
    event: int | None,
    folder: bytes,
) -> Photo:
    return Photo(
        photo,
        to_path(path),
        height if user_turns % 2 else width,
        width if user_turns % 2 else height,
        (turns + user_turns) % 4,
        moment_of(moment),
        bool(corrected),
        caption,
        tuple(json.loads(keywords)) if keywords else (),
        rating,
        bool(favourite),
        bool(offline),
        event,
        to_path(folder),
    )


def files_of(db: Db, photos: Iterable[int]) -> list[PhotoFile]:
    sql = f"SELECT photo, path, offline FROM files WHERE photo IN {LIST} ORDER BY path"
    rows = db.execute(sql, (listed(photos),))
    return [PhotoFile(photo, to_path(path), bool(offline)) for photo, path, offline in rows]


def count(db: Db) -> int:
    return value(db, "SELECT count(*) FROM photos WHERE file IS NOT NULL")


def count_offline(db: Db, photos: Iterable[int]) -> int:
    sql = f"SELECT count(*) FROM photos o JOIN files f ON f.id = file WHERE offline AND o.id IN {LIST}"
    return value(db, sql, listed(photos))


def at_path(db: Db, path: Path | str) -> int | None:
    return value(db, "SELECT photo FROM files WHERE path = ?", os.fsencode(path))
