"""What the family tree reads beside people and ties."""

from collections.abc import Iterable

from famgui.catalog.sql import LIST, Db, listed


def moments_seen(db: Db, people: Iterable[int]) -> dict[int, tuple[float, float]]:
    """Each one's first and last dated photo, in seconds."""
    rows = db.execute(
        f"""SELECT person, min(moment), max(moment) FROM assignments a JOIN photos o ON o.id = a.photo
            WHERE person IN {LIST} AND moment IS NOT NULL GROUP BY person""",
        (listed(people),),
    )
    return {person: (first, last) for person, first, last in rows}
