"""Edits, and the faces that they and the splitting of sheets take out of sight.

Like faces, an edit is stored for the picture without the turns that the user gave.
"""

from collections.abc import Iterable, Sequence

from famgui.catalog import corrections
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import LIST, Db, column, listed
from famgui.domain.box import Box
from famgui.domain.edits import WHOLE, Edit, is_in_picture
from famgui.domain.people import PersonKind

DIGITS = 9  # of a stored fraction, so that turning a box there and back leaves it as it was


def from_row(row: Sequence[float]) -> Edit:
    """The columns after the photo."""
    return Edit(Box(*row[:4]), *row[4:])


def of_photos(db: Db, photos: Iterable[int] | None = None) -> dict[int, Edit]:
    return {row[0]: from_row(row[1:]) for row in corrections.rows(db, Correction.EDIT, photos)}


def put(db: Db, photo: int, edit: Edit) -> None:
    box = Box(*(round(side, DIGITS) for side in edit.box))
    if box != WHOLE or edit.angle or edit.strength:
        corrections.put(db, Correction.EDIT, photo, *box, edit.angle, edit.strength)
    else:
        corrections.remove(db, Correction.EDIT, [photo])


def faces_out_of_sight(db: Db, faces: Iterable[int] | None = None) -> list[int]:
    """Of those, or of all: the ones that are cropped away, or on a sheet that its prints stand for.

    They keep their boxes and labels, and have no assignment.
    """
    scope, parameters = ("true", ()) if faces is None else (f"f.id IN {LIST}", (listed(faces),))
    join = "CROSS JOIN" if faces is None else "JOIN"
    rows = db.execute(
        f"""SELECT f.id, f.x, f.y, f.width, f.height, o.width, o.height, f.kind, e.*
            FROM edits e {join} faces f ON f.photo = e.photo JOIN photos o ON o.id = e.photo WHERE {scope}""",
        parameters,
    )
    cropped = [
        row[0]
        for row in rows
        if (edit := from_row(row[9:])).crops
        and not is_in_picture(edit.edited_box(Box(*row[1:5]), row[5:7]), PersonKind(row[7]))
    ]
    sql = f"SELECT id FROM faces f WHERE photo IN (SELECT sheet FROM prints) AND {scope}"
    return cropped + column(db, sql, *parameters)


def faces_in(db: Db, photos: Iterable[int]) -> list[int]:
    """Also those that are out of sight."""
    return column(db, f"SELECT id FROM faces WHERE photo IN {LIST} AND state = 'here'", listed(photos))
