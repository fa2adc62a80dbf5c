"""Albums: the photos that the user picked, in their order."""

from collections.abc import Sequence

from famgui.catalog.sql import Db, column, value
from famgui.domain.photos import Album

_SHOWN = "FROM album_photos JOIN photos o ON o.id = photo WHERE state = 'shown' AND album"


def read(db: Db) -> list[Album]:
    """By title. Without a chosen cover, the first photo is one."""
    rows = db.execute(
        f"""SELECT id, title, (SELECT count(*) {_SHOWN} = albums.id),
            (SELECT photo {_SHOWN} = albums.id ORDER BY is_cover DESC, rank) FROM albums"""
    )
    return sorted((Album(*row) for row in rows), key=lambda album: album.title.casefold())


def create(db: Db, title: str) -> int:
    return value(db, "INSERT INTO albums (title) VALUES (?) RETURNING id", title)


def photos_of(db: Db, album: int) -> list[int]:
    return column(db, f"SELECT photo {_SHOWN} = ? ORDER BY rank", album)


def append(db: Db, album: int, photos: Sequence[int]) -> int:
    """Returns how many were not there yet."""
    last = value(db, "SELECT coalesce(max(rank), 0) FROM album_photos WHERE album = ?", album)
    rows = ((photo, album, last + step) for step, photo in enumerate(photos, 1))
    return db.executemany(
        "INSERT INTO album_photos VALUES (?, ?, ?, 0) ON CONFLICT DO NOTHING", rows
    ).rowcount


def move(db: Db, album: int, photos: Sequence[int], before: int | None) -> None:
    """To just before another photo, or to the end. Archived and deleted photos keep their places."""
    sql = "SELECT stack FROM album_photos JOIN photos o ON o.id = photo WHERE album = ? ORDER BY rank"
    order, moving = list(dict.fromkeys(column(db, sql, album))), set(photos)
    at = order.index(before) if before in order else len(order)
    ahead, behind = ([photo for photo in part if photo not in moving] for part in (order[:at], order[at:]))
    db.executemany(
        "UPDATE album_photos SET rank = ?1 WHERE photo = ?2 AND album = ?3 AND rank != ?1",
        ((rank, photo, album) for rank, photo in enumerate([*ahead, *photos, *behind], 1)),
    )


def set_cover(db: Db, album: int, photo: int) -> bool:
    """False if the photo is not in the album."""
    db.execute("UPDATE album_photos SET is_cover = 0 WHERE album = ? AND is_cover", (album,))
    sql = "UPDATE album_photos SET is_cover = 1 WHERE album = ? AND photo = ?"
    return bool(db.execute(sql, (album, photo)).rowcount)
