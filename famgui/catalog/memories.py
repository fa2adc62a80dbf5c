"""The photos that memories may use: none that is archived, a screenshot, or shows a hidden person."""

from collections.abc import Iterable

from famgui.catalog.people import PHOTOS_OF_HIDDEN
from famgui.catalog.sql import LIST, Db, listed

SURE = 0.75  # a guess less sure than this could put a brother into someone's film
SMALLEST_FACE, AMPLE_FACE = 48, 240  # pixels

_USABLE = f"o.state = 'shown' AND NOT o.is_screenshot AND o.id NOT IN {PHOTOS_OF_HIDDEN}"
_DAY_IS_KNOWN = "coalesce(o.precision, 'second') IN ('second', 'day')"


def photos_between(db: Db, start: float, end: float) -> list[tuple[int, float, int | None, float]]:
    """(photo, moment, event, merit) in order of time, where the day is known."""
    return db.execute(
        f"""SELECT id, moment, event, 10 * favourite + min(4, (
                SELECT count(person) FROM assignments WHERE photo = o.id))
            FROM photos o WHERE moment >= ? AND moment < ? AND {_DAY_IS_KNOWN} AND {_USABLE}
            ORDER BY moment, id""",
        (start, end),
    ).fetchall()


def best_face_each_day(db: Db, people: Iterable[int]) -> list[tuple[int, int, int, float, bool, float]]:
    """(person, face, photo, moment, whether the day is known, merit), in order of time. Stills only."""
    pixels = "max(f.width * o.width, f.height * o.height)"
    return db.execute(
        f"""SELECT person, face, o.id, moment, {_DAY_IS_KNOWN},
                max(confidence + min({pixels}, {AMPLE_FACE}) / {AMPLE_FACE} + 0.3 * favourite)
            FROM assignments a CROSS JOIN photos o ON o.id = a.photo CROSS JOIN faces f ON f.id = face
            WHERE person IN {LIST} AND moment IS NOT NULL AND seconds IS NULL AND {_USABLE}
                AND (confidence >= {SURE} OR face IN (SELECT face FROM face_labels))
                AND {pixels} >= {SMALLEST_FACE}
            GROUP BY person, CAST(moment / 86400 + 1000000 AS INTEGER) ORDER BY moment""",
        (listed(people),),
    ).fetchall()
