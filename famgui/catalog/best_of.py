"""The photos that "Best of" chooses from: stills, without screenshots and photos of hidden people."""

from collections.abc import Iterable
from typing import NamedTuple

from famgui.catalog.culling import BLURRY
from famgui.catalog.people import PHOTOS_OF_HIDDEN
from famgui.catalog.sql import LIST, Db, listed


class Candidate(NamedTuple):
    photo: int
    time: float | None  # where it is known to the second
    burst: int | None
    event: int | None
    favourite: bool
    stars: int
    blurry: bool


def candidates(db: Db, ids: Iterable[int]) -> list[Candidate]:
    """Oldest first, and undated last."""
    rows = db.execute(
        f"""SELECT id, iif(ifnull(precision, 'second') = 'second', moment, NULL), burst, event, favourite,
                ifnull(rating, 0), {BLURRY}
            FROM photos WHERE id IN {LIST} AND seconds IS NULL AND NOT is_screenshot
                AND id NOT IN {PHOTOS_OF_HIDDEN} ORDER BY moment NULLS LAST, id""",
        (listed(ids),),
    )
    return list(map(Candidate._make, rows))
