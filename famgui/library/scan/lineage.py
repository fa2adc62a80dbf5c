"""Finds the known photo that new pixels came from, so that corrections follow a retouch."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from famgui.catalog import contents, descriptions, files
from famgui.catalog.contents import FaceState, StoredFace
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.library.scan.jobs import Analysis

# Bits by which two fingerprints may differ: of a file that was saved over, and of a file found anywhere.
RETOUCHED_BITS, COPIED_BITS = 12, 6
MOST_CANDIDATES = 3
# One face before and after an edit has a cosine well above that of one person in two photos.
SAME_SHOT = 0.85
# Less will do where the picture and the box are plainly the same, as after a turn to black and white.
SAME_SPOT, SAME_SPOT_LIKENESS = 0.6, 0.45


class Ancestor(NamedTuple):
    photo: int
    faces: dict[int, int]  # index of a new face: the known face that it is
    same_frame: bool  # so that boxes still apply
    same_moment: bool  # so that what was said of the whole photo applies


def pair_off(merits: dict[tuple[int, int], float]) -> dict[int, int]:
    """Best first, each side once."""
    pairs: dict[int, int] = {}
    for new, old in sorted(merits, key=lambda pair: -merits[pair]):
        if new not in pairs and old not in pairs.values():
            pairs[new] = old
    return pairs


class Lineage:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    @cached_property
    def _earlier(self) -> np.ndarray:
        """Two rows: the photos from before this scan, and their fingerprints."""
        with self._catalog.reading() as db:
            return np.array(contents.fingerprints(db), np.int64)

    def of_replaced(self, db: Db, photo: int, new: Analysis, taken: float | None) -> Ancestor | None:
        """Whether a file that held `photo` holds an edit of it now, and not some other photo."""
        ancestor = _compare(db, photo, new, taken, RETOUCHED_BITS)
        dates = files.dates_of(db, photo)
        same_pixels = contents.content(db, photo).digest == new.content.digest
        other_day = taken is not None and dates and taken not in dates
        alike = bool(ancestor.faces) or (ancestor.same_frame and not new.faces)
        return (
            ancestor
            if same_pixels or taken in dates or (alike and (ancestor.same_frame or not other_day))
            else None
        )

    def of_new(self, db: Db, new: Analysis, taken: float | None) -> Ancestor | None:
        """The photo of which this is an edited, turned or smaller copy."""
        bits = np.bitwise_count((self._earlier[1] ^ new.content.fingerprint).view(np.uint64))
        near = np.flatnonzero(bits <= COPIED_BITS)
        near = self._earlier[0, near[np.argsort(bits[near], kind="stable")[:MOST_CANDIDATES]]].tolist()
        candidates = [*contents.with_digest(db, new.content.digest), *contents.existing(db, near)]
        found = (_compare(db, photo, new, taken, COPIED_BITS) for photo in candidates)
        return max(
            (ancestor for ancestor in found if ancestor.faces or ancestor.same_moment),
            key=lambda ancestor: (len(ancestor.faces), ancestor.same_moment),
            default=None,
        )


def _compare(db: Db, photo: int, new: Analysis, taken: float | None, most_bits: int) -> Ancestor:
    old = contents.content(db, photo)
    bits = ((old.fingerprint ^ new.content.fingerprint) & (2**64 - 1)).bit_count()
    same_shape = abs(old.width * new.content.height / (old.height * new.content.width) - 1) < 0.02
    same_frame = bits <= most_bits and same_shape
    stored = contents.faces(db, photo)
    embeddings = descriptions.embeddings(db, (face.id for face in stored), new.kind)
    dates = files.dates_of(db, photo)
    trusted = most_bits == RETOUCHED_BITS or taken in dates or bits <= 2

    def merit(index: int, face: StoredFace) -> float:
        seen = new.faces[index]
        overlap = seen.box.overlap(face.box) if same_frame and trusted else 0.0
        if face.id not in embeddings or face.state == FaceState.FORGOTTEN:
            return overlap * (overlap >= SAME_SPOT)
        likeness = float(embeddings[face.id] @ seen.embedding)
        same = likeness >= SAME_SHOT or (overlap >= SAME_SPOT and likeness >= SAME_SPOT_LIKENESS)
        return (likeness + overlap) * same

    merits = {(index, face.id): merit(index, face) for index in range(len(new.faces)) for face in stored}
    pairs = pair_off({pair: value for pair, value in merits.items() if value > 0})
    whole = len(pairs) == len(new.faces) > 0 and bits <= 2 and (taken is None or not dates)
    return Ancestor(
        photo,
        pairs,
        same_frame,
        old.digest == new.content.digest or (same_frame and (taken in dates or whole)),
    )
