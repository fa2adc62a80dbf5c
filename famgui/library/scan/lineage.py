"""Decides whether a file that was saved over holds an edit of its photo, so that corrections follow it."""

import math
from typing import NamedTuple

from simplejpeg import decode_jpeg

from famgui.catalog import embeddings, files, indexed
from famgui.catalog.indexed import StoredFace
from famgui.catalog.sql import Db
from famgui.library.scan.jobs import FaceAnalysis
from famgui.library.scan.matching import pair_off
from famgui.media.versions.alignment import Alignment
from famgui.media.versions.comparison import compare

# One face before and after an edit has a cosine well above that of one person in two photos.
SAME_FACE = 0.85
# A lower cosine is enough where the two boxes overlap by SAME_SPOT, as after an edit to black and white.
SAME_SPOT, SAME_SPOT_COSINE = 0.5, 0.45


class Edit(NamedTuple):
    photo: int
    faces: dict[int, int]  # index of a new face: the known face that it is
    alignment: Alignment | None  # from the old picture to the new
    is_certain: bool  # if not, it may as well be the next shot of a burst


def find_edit(
    db: Db, photo: int, thumbnail: bytes | None, new: FaceAnalysis, taken: float | None
) -> Edit | None:
    """None where `new` is another picture. Only the pixels count: a name or a date never makes an edit."""
    pictures = [decode_jpeg(data) for data in (thumbnail, new.thumbnail)] if thumbnail else []
    exact = compare(pictures[0], pictures[1]) if pictures else None
    alignment = exact or (compare(pictures[0], pictures[1], limit=math.inf) if pictures else None)
    stored = indexed.faces(db, photo)
    faces = _same_faces(db, stored, new, alignment)
    if exact or indexed.content(db, photo).digest == new.content.digest:
        return Edit(photo, faces, alignment, True)
    dates = files.dates_of(db, photo)
    other_moment = taken is not None and dates and taken not in dates
    alike = faces or (alignment and not (stored and new.faces))
    return Edit(photo, faces, alignment, False) if alike and not other_moment else None


def _same_faces(
    db: Db, stored: list[StoredFace], new: FaceAnalysis, alignment: Alignment | None
) -> dict[int, int]:
    known = embeddings.of_faces(db, (face.id for face in stored), new.kind)

    def merit(index: int, face: StoredFace) -> float:
        seen = new.faces[index]
        overlap = seen.box.overlap(alignment.box(face.box)) if alignment else 0.0
        if face.id not in known:
            return overlap if overlap >= SAME_SPOT else 0.0
        cosine = float(known[face.id] @ seen.embedding)
        is_same = cosine >= SAME_FACE or (overlap >= SAME_SPOT and cosine >= SAME_SPOT_COSINE)
        return cosine + overlap if is_same else 0.0

    return pair_off(
        {(index, face.id): merit(index, face) for index in range(len(new.faces)) for face in stored}
    )
