"""Turns other programs' albums into the user's own.

Each album and each photo in it comes once. So whatever the user then renames, removes or deletes stays so.
"""

from itertools import count, groupby
from operator import itemgetter

from famgui.catalog import albums, corrections, stacks
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db, column, value
from famgui.domain.text import name_key


def bring(db: Db) -> None:
    """Call it once versions are stacked, so that a removed photo does not return as another version."""
    rows = db.execute(
        """SELECT key, a.title, f.photo FROM file_albums a JOIN files f ON f.id = a.file
                JOIN photos o ON o.id = f.photo LEFT JOIN brought_albums b USING (key)
            WHERE (b.album ISNULL OR b.album IN (SELECT id FROM albums))
                AND NOT EXISTS (SELECT 1 FROM brought_album_photos WHERE photo = f.photo AND key = a.key)
            ORDER BY key, rank NULLS LAST, moment NULLS LAST, f.path"""
    ).fetchall()
    for key, group in groupby(rows, itemgetter(0)):
        members = list(group)
        photos = list(dict.fromkeys(photo for _key, _title, photo in members))
        pairs = stacks.counterparts(db, "photos", photos)
        versions = [other for _one, other in pairs]
        corrections.put_all(db, Correction.BROUGHT_ALBUM_PHOTO, ((each, key) for each in photos + versions))
        if _is_users_own(db, key, members[0][1], photos):
            continue
        album = _album_for(db, key, members[0][1])
        albums.append(db, album, photos)
        db.executemany(
            "INSERT INTO album_photos SELECT ?2, album, rank, 0 FROM album_photos"
            " WHERE photo = ?1 AND album = ?3 ON CONFLICT DO NOTHING",
            ((one, other, album) for one, other in pairs),
        )
    _follow_renaming(db)


def has_albums(db: Db, file: int) -> bool:
    return bool(value(db, "SELECT 1 FROM file_albums WHERE file = ?", file))


def _is_users_own(db: Db, key: str, title: str, photos: list[int]) -> bool:
    """Whether the user's album of that title has them all, as when files come back from an export of it."""
    brought = {row[0]: row[1] for row in corrections.rows(db, Correction.BROUGHT_ALBUM)}
    return key not in brought and any(
        set(photos) <= set(column(db, "SELECT photo FROM album_photos WHERE album = ?", album))
        for album, own in corrections.rows(db, Correction.ALBUM)
        if album not in brought.values() and name_key(own) == name_key(title)
    )


def _album_for(db: Db, key: str, title: str) -> int:
    """One of the same title from another program is the same album. The user's own are left as they are."""
    brought = corrections.rows(db, Correction.BROUGHT_ALBUM)
    if known := next((album for other, album, _title in brought if other == key), None):
        return known
    program, titles = key.partition(":")[0], corrections.values(db, Correction.ALBUM)
    same_program = {album for other, album, _title in brought if other.partition(":")[0] == program}
    twins = (
        album
        for _other, album, theirs in brought
        if album not in same_program and name_key(theirs) == name_key(title) and album in titles
    )
    album = next(twins, None) or albums.create(db, _free(db, title))
    corrections.put(db, Correction.BROUGHT_ALBUM, key, album, title)
    return album


def _free(db: Db, title: str) -> str:
    taken = set(map(name_key, corrections.values(db, Correction.ALBUM).values()))
    titles = (f"{title} ({number})" if number > 1 else title for number in count(1))
    return next(each for each in titles if name_key(each) not in taken)


def _follow_renaming(db: Db) -> None:
    """Unless the user has given the album a title of their own."""
    rows = db.execute(
        """SELECT key, album, now FROM brought_albums b JOIN albums a ON a.id = album AND a.title = b.title
            JOIN (SELECT key, min(title) AS now FROM file_albums GROUP BY key HAVING min(title) = max(title))
                USING (key) WHERE now != b.title"""
    )
    for key, album, title in rows.fetchall():
        if _free(db, title) == title:
            corrections.put(db, Correction.ALBUM, album, title)
            corrections.put(db, Correction.BROUGHT_ALBUM, key, album, title)
