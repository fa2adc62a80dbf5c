"""Prints: photos that are regions of a sheet's file.

A print's pixels never change. Its digest follows from its sheet and its corners, so moving a corner makes
another photo, and undo brings the earlier one back. Corners are stored without the sheet's own turns.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from famgui.catalog import corrections
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import LIST, Db, column, listed
from famgui.domain.box import Box
from famgui.domain.edits import Corners, bounds, box_on_sheet, is_mostly_inside

ANALYSER = "sheets"  # its result is not empty for a photo that looks like a sheet
DIGITS = 6  # of a corner
SAME_FACE = 0.3  # overlap between a face on a sheet and in its print
_MARK = b"print"  # begins the digest, by which a print is known also after it was taken back


class StoredPrint(NamedTuple):
    photo: int
    sheet: int
    number: int  # on its sheet, from 1
    corners: Corners

    @property
    def is_there(self) -> bool:
        """Another program may have trimmed the sheet since. The print then returns with the original."""
        return is_mostly_inside(bounds(self.corners))


def _from_row(row: Sequence[int]) -> StoredPrint:
    return StoredPrint(row[0], row[1], row[2], tuple(zip(row[3::2], row[4::2], strict=True)))


def read(db: Db, photos: Iterable[int]) -> dict[int, StoredPrint]:
    """Those of the photos that are prints."""
    return {row[0]: _from_row(row) for row in corrections.rows(db, Correction.PRINT, photos)}


def of_sheets(db: Db, sheets: Iterable[int]) -> list[StoredPrint]:
    sql = f"SELECT * FROM prints WHERE sheet IN {LIST} ORDER BY sheet, number"
    return [_from_row(row) for row in db.execute(sql, (listed(sheets),))]


def put(db: Db, new: StoredPrint, kind: Correction = Correction.PRINT) -> None:
    corrections.put(db, kind, *new[:3], *(side for corner in new.corners for side in corner))


def take_back(db: Db, leaving: StoredPrint) -> None:
    put(db, leaving, Correction.FORMER_PRINT)
    corrections.remove(db, Correction.PRINT, [leaving.photo])


def former(db: Db, sheet: int) -> list[StoredPrint]:
    """Those that were taken back, and whose place no other has taken."""
    sql = "SELECT * FROM former_prints WHERE sheet = ? AND photo NOT IN (SELECT photo FROM prints)"
    return [_from_row(row) for row in db.execute(sql, (sheet,))]


def rounded(corners: Corners) -> Corners:
    return tuple((round(float(x), DIGITS) + 0.0, round(float(y), DIGITS) + 0.0) for x, y in corners)


def digest_of(sheet_digest: bytes, orientation: int, corners: Corners) -> bytes:
    """The same in every library that has this sheet."""
    return (_MARK + hashlib.sha256(sheet_digest + repr((orientation, corners)).encode()).digest())[:16]


def ever_made(db: Db) -> set[int]:
    """With those that were taken back."""
    return set(
        column(db, "SELECT id FROM photos WHERE digest > ? AND digest < ?", _MARK, _MARK + b"\xff" * 12)
    )


def same_faces_on_sheets(db: Db, faces: Iterable[int]) -> list[int]:
    """The faces on their sheets that these faces of prints are."""
    sql = "SELECT id, photo, x, y, width, height FROM faces WHERE"
    ours = db.execute(
        f"{sql} id IN {LIST} AND photo IN (SELECT photo FROM prints)", (listed(faces),)
    ).fetchall()
    stored, found = read(db, {row[1] for row in ours}), []
    for _face, photo, *box in ours:
        there = box_on_sheet(Box(*box), stored[photo].corners)
        theirs = db.execute(f"{sql} photo = ?", (stored[photo].sheet,))
        found += [row[0] for row in theirs if there.overlap(Box(*row[2:])) >= SAME_FACE]
    return found


def copy_guess(db: Db, face: int, new: int) -> None:
    """A print's face starts as what it was on the sheet, until the next scan has looked at the print."""
    db.execute(
        "INSERT INTO embeddings SELECT NULL, ?, models, packed FROM embeddings WHERE face = ?"
        " ON CONFLICT DO NOTHING",
        (new, face),
    )
    db.execute(
        """INSERT INTO assignments SELECT f.id, f.photo, person, 0, confidence, reason
            FROM assignments, faces f WHERE face = ? AND f.id = ? ON CONFLICT DO NOTHING""",
        (face, new),
    )


def likely_sheets(db: Db) -> list[int]:
    """Shown photos that look like sheets, and about which the user has said nothing. Oldest first."""
    return column(
        db,
        """SELECT o.id FROM analyses a CROSS JOIN photos o ON o.id = a.photo
            CROSS JOIN files f ON f.id = o.file
            WHERE analyser = ? AND length(result) AND state = 'shown' AND NOT offline
                AND seconds ISNULL AND NOT o.is_screenshot
                AND o.id NOT IN (SELECT photo FROM whole_photos UNION ALL SELECT photo FROM prints
                    UNION ALL SELECT photo FROM edits) ORDER BY o.id""",
        ANALYSER,
    )
