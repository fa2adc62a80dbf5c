"""Which still a short video belongs to."""

import os
import re

from famgui.catalog.sql import Db, value
from famgui.domain.picture import DateSource

LONGEST_SECONDS = 6.5  # phones record three seconds, and up to six with the flash or in the dark
SAME_MOMENT = 10  # seconds
_CAMERA_TIME = f"iif(date_rank = {list(DateSource).index(DateSource.EXIF)}, taken, NULL)"
_CODEC_ENDING = re.compile(rb"_HEVC$", re.IGNORECASE)  # as iCloud's downloads have


def still_of(db: Db, path: str, live_id: str | None, seconds: float, taken: float | None) -> int | None:
    """The photo in the same folder with the same identifier or, where either has none, the same name.

    Counters wrap, so a name is not enough if the cameras' clocks differ. `taken` is the video's.
    """
    directory = os.path.split(os.fsencode(path))[0]
    stills = f"""SELECT path, photo, live_id, {_CAMERA_TIME} FROM files f JOIN photos o ON o.id = photo
        WHERE seconds IS NULL AND digest IS NOT NULL AND NOT is_motion AND"""
    stem = _CODEC_ENDING.sub(b"", os.fsencode(path).rpartition(b".")[0])
    if live_id:
        rows = db.execute(f"{stills} live_id = ? AND +directory = ?", (live_id, directory)).fetchall()
        if rows:  # an edited copy shares the identifier, and has a video of its own name
            return max(rows, key=lambda row: row[0].rpartition(b".")[0] == stem)[1]
    if seconds > LONGEST_SECONDS:
        return None
    for other, photo, other_id, moment in db.execute(
        f"{stills} path > ? AND path < ?", (stem + b".", stem + b"/")
    ):
        is_other_moment = taken is not None and moment is not None and abs(taken - moment) > SAME_MOMENT
        if other.rpartition(b".")[0] == stem and not (live_id and other_id) and not is_other_moment:
            return photo
    return None


def is_stated_pair(db: Db, clip: int) -> bool:
    """Whether an identifier or the camera's clock ties that file to its still, and not its name alone."""
    own = f"SELECT live_id, {_CAMERA_TIME} AS moment FROM files WHERE"
    sql = f"""SELECT 1 FROM ({own} id = ?1) clip,
            ({own} photo = (SELECT photo FROM files WHERE id = ?1) AND NOT is_motion) still
        WHERE clip.live_id = still.live_id OR abs(clip.moment - still.moment) <= ?2"""
    return bool(value(db, sql, clip, SAME_MOMENT))


def mispaired(db: Db) -> list[tuple[int, str]]:
    """The photo folder and path of each video whose still has come or gone since it was read."""
    rows = db.execute(
        f"""SELECT f.folder, path, is_motion, live_id, seconds, {_CAMERA_TIME}
            FROM files f JOIN photos o ON o.id = photo
            WHERE NOT offline AND NOT failed AND iif(is_motion, NOT EXISTS (SELECT 1 FROM files s
                WHERE s.photo = o.id AND s.directory = f.directory AND NOT s.is_motion), seconds <= ?)""",
        (LONGEST_SECONDS,),
    ).fetchall()
    return [
        (folder, os.fsdecode(path))
        for folder, path, is_motion, *stated in rows
        if is_motion or still_of(db, os.fsdecode(path), *stated)
    ]
