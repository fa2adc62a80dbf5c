"""What exports need to know beyond the photos themselves."""

from collections.abc import Iterable

from famgui.catalog.sql import LIST, Db, listed


def scanned_states(db: Db, photos: Iterable[int]) -> dict[int, tuple[int, int]]:
    """The size and time of each photo's best file when it was read, if it has been read whole."""
    rows = db.execute(
        f"""SELECT o.id, size, modified FROM photos o JOIN files f ON f.id = file
            WHERE o.id IN {LIST} AND digest IS NOT NULL AND NOT failed""",
        (listed(photos),),
    )
    return {photo: (size, modified) for photo, size, modified in rows}
