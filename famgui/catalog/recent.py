"""What came into the library lately."""

import json

from famgui.catalog.sql import Db, value
from famgui.domain.photos import Timeline


def timeline(db: Db, days: int) -> Timeline:
    """The photos added in the last days before the newest. Its moments are the local days of adding."""
    day = "CAST(strftime('%s', added, 'unixepoch', 'localtime', 'start of day') AS INTEGER)"
    sql = f"""SELECT json_group_array(id), json_group_array(day), json_group_array(aspect) FROM (
        SELECT id, {day} AS day, aspect FROM photos
        WHERE state = 'shown' AND added >= (SELECT max(added) FROM photos WHERE state = 'shown') - ?
        ORDER BY day DESC, moment DESC, id DESC)"""
    return Timeline(*map(json.loads, db.execute(sql, [days * 86400]).fetchone()))


def count_since(db: Db, time: float) -> int:
    return value(db, "SELECT count(*) FROM photos WHERE state = 'shown' AND added >= ?", time)


def people_since(db: Db, time: float) -> dict[int, int]:
    """How many of the photos added since then each person is in, the most first."""
    sql = """SELECT person, count(DISTINCT photo) AS n FROM assignments WHERE person IS NOT NULL
        AND photo IN (SELECT id FROM photos WHERE state = 'shown' AND added >= ?)
        GROUP BY person ORDER BY n DESC, person"""
    return dict(db.execute(sql, [time]).fetchall())


def has_videos(db: Db) -> bool:
    return bool(value(db, "SELECT 1 FROM photos WHERE state = 'shown' AND seconds IS NOT NULL LIMIT 1"))
