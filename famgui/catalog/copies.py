"""The files of each shot with what they state, and what is kept of one that goes to the bin."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from famgui.catalog import corrections, details, photos
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import LIST, Db, column, listed, to_path


class Stated(NamedTuple):
    """By a file and its sidecars."""

    taken: float | None
    precision: str | None
    date_rank: int | None
    caption: str | None
    keywords: str | None
    rating: int | None
    latitude: float | None
    longitude: float | None
    place: int | None


class CopyRow(NamedTuple):
    stack: int
    photo: int
    file: int
    path: Path
    folder: bytes
    size: int
    modified: int | None
    sidecar_stamp: int
    width: int
    height: int
    seconds: float | None
    is_raw: bool
    is_motion: bool
    offline: bool
    is_cut_short: bool  # or has another problem
    archived: bool
    extra_turns: int
    names: str | None  # those that it tags, a line each
    shown_caption: str | None  # the photo's, from whichever file
    shown_latitude: float | None
    shown_longitude: float | None
    stated: Stated


def in_stacks(db: Db, stacks: Iterable[int] | None = None) -> list[CopyRow]:
    """The files of those stacks, or of each that has several and that no other program hid.

    The newest stack and the best version come first.
    """
    several = """SELECT stack FROM photos WHERE state = 'version' UNION SELECT stack FROM photos WHERE id IN
        (SELECT photo FROM files WHERE NOT is_motion GROUP BY photo HAVING count(*) > 1)"""
    rows = db.execute(
        f"""SELECT o.stack, o.id, f.id, path, directory, size, modified, sidecar_stamp, width, height,
                seconds, is_raw, is_motion, offline OR failed, problem NOTNULL, archived, f.extra_turns,
                (SELECT group_concat(name, char(10)) FROM tags t JOIN aliases a ON a.id = alias
                    WHERE t.file = f.id),
                o.caption, o.latitude, o.longitude, {", ".join(f"f.{name}" for name in Stated._fields)}
            FROM photos o JOIN files f ON f.photo = o.id
            WHERE o.stack IN {f"({several})" if stacks is None else LIST}
            ORDER BY o.moment DESC, o.stack, o.id != o.stack, o.merit DESC, o.id, f.id""",
        () if stacks is None else (listed(stacks),),
    )
    stated = -len(Stated._fields)
    hidden = photos.hidden_elsewhere(db) if stacks is None else set()
    return [
        CopyRow._make((*row[:3], to_path(row[3]), *row[4:stated], Stated(*row[stated:])))
        for row in rows
        if row[0] not in hidden
    ]


def in_directory(db: Db, directory: bytes) -> list[int]:
    """The best version of each photo there, oldest first."""
    sql = "SELECT stack FROM files JOIN photos o ON o.id = photo WHERE directory = ? ORDER BY moment, path"
    return list(dict.fromkeys(column(db, sql, directory)))


def keep_details(db: Db, photo: int, name: str, stated: Stated) -> None:
    """Keeps what a binned file stated. It counts where the photo's remaining files say nothing."""
    earlier = [row[1:] for row in corrections.rows(db, Correction.BINNED_DETAILS, [photo])]
    if (name, *stated) not in [row[1:] for row in earlier]:
        number = max((row[0] for row in earlier), default=0) + 1
        corrections.put(db, Correction.BINNED_DETAILS, photo, number, name, *stated)
        details.refresh(db, [photo])


def files_by_size(db: Db) -> dict[int, list[tuple[bytes, int | None]]]:
    """The path and the time of modification of each file."""
    found: dict[int, list[tuple[bytes, int | None]]] = {}
    for size, path, modified in db.execute("SELECT size, path, modified FROM files"):
        found.setdefault(size, []).append((path, modified))
    return found


def files_showing(db: Db, digest: bytes) -> list[Path]:
    sql = "SELECT path FROM photos o JOIN files f ON f.photo = o.id WHERE digest = ? AND NOT is_motion"
    return list(map(to_path, column(db, sql, digest)))


def sharing_live_id(db: Db, clip: int) -> list[Path]:
    """The stills in a video's folder that have its identifier."""
    sql = """SELECT still.path FROM files clip CROSS JOIN files still ON still.live_id = clip.live_id
        WHERE clip.id = ? AND +still.directory = clip.directory AND NOT still.is_motion"""
    return list(map(to_path, column(db, sql, clip)))


def with_live_id(db: Db, live_id: str | None) -> list[Path]:
    """Stills only."""
    sql = """SELECT path FROM files JOIN photos o ON o.id = photo
        WHERE live_id = ? AND NOT is_motion AND seconds ISNULL"""
    return list(map(to_path, column(db, sql, live_id)))
