"""What culling goes by: how sharp each photo is, which frames make a burst, and who archived a photo."""

from famgui.catalog.analyses import DONE
from famgui.catalog.memo import until_next_write
from famgui.catalog.sql import Db, column, value

SHARPNESS, VERSION = "sharpness", "1"  # the analyser. Its result is one byte, or none for a blank picture
BLURRY_BELOW = 0.74  # fitted by benchmarks/blur.py

BLURRY = f"""(seconds IS NULL AND NOT is_screenshot AND id IN (SELECT photo FROM analyses
    WHERE analyser = '{SHARPNESS}' AND version = '{VERSION}'
        AND result > x'' AND result < x'{round(255 * BLURRY_BELOW):02x}'))"""


def burst_of(db: Db, photo: int) -> list[int]:
    """The photo and the other frames of its burst that are shown, oldest first."""
    sql = """SELECT id FROM photos WHERE id = ?1 OR burst = (SELECT burst FROM photos WHERE id = ?1)
        AND +state = 'shown' ORDER BY moment, id"""
    return column(db, sql, photo)


def archived_by_hand(db: Db) -> list[int]:
    """The very versions that the user archived, newest first."""
    sql = """SELECT one.id FROM archived_versions CROSS JOIN photos one ON one.id = photo
        JOIN photos best ON best.id = one.stack WHERE best.state = 'archived' AND one.file NOTNULL
        ORDER BY one.moment DESC, one.id"""
    return column(db, sql)


def count_unjudged(db: Db) -> int:
    """The shown stills whose sharpness is not known yet."""
    sql = f"SELECT count(*) FROM photos WHERE state = 'shown' AND seconds IS NULL AND id NOT IN {DONE}"
    return value(db, sql, SHARPNESS, VERSION)


@until_next_write
def cameras(db: Db) -> list[str]:
    return column(db, "SELECT DISTINCT camera FROM files WHERE camera IS NOT NULL")
