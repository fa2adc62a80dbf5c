"""What the user said of the graph's circles."""

from famgui.catalog import corrections
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db, value
from famgui.domain.social import FAMILY_CIRCLE, StatedCircles


def read(db: Db) -> StatedCircles:
    members = corrections.rows(db, Correction.CIRCLE_MEMBER)
    circle_of = {person: circle for person, circle, _moved in members}
    in_use = {FAMILY_CIRCLE, *circle_of.values()}
    titles = corrections.values(db, Correction.CIRCLE)
    return StatedCircles(
        {circle: title for circle, title in titles.items() if title and circle in in_use},
        circle_of,
        frozenset(person for person, _circle, moved in members if moved),
    )


def unused_id(db: Db) -> int:
    return value(db, "SELECT coalesce(max(id), ?) + 1 FROM circles", FAMILY_CIRCLE)
