"""All photos' content in memory, at under a kilobyte each."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from famgui.vision.content import matching
from famgui.vision.content.matching import RECORD, Sought

BLOCK = 1024  # records; as floats, one block still fits in the processor's cache
MOST_ALIKE = 200


class ContentIndex:
    def __init__(self) -> None:
        self.last_serial = 0
        self._blocks: list[np.ndarray] = []
        self._photos = np.zeros(0, np.int64)  # of each record; 0 where a newer one has replaced it

    def add(self, results: Iterable[tuple[int, int, bytes]]) -> None:
        """Takes (serial number, photo, record), in order."""
        rows, added = iter(results), list[int]()
        while batch := list(islice(rows, BLOCK)):
            serials, photos, packed = zip(*batch, strict=True)
            records = np.frombuffer(b"".join(packed), RECORD)
            if self._blocks and len(self._blocks[-1]) + len(records) <= BLOCK:
                records = np.concatenate([self._blocks.pop(), records])
            self._blocks.append(records)
            self.last_serial = serials[-1]
            added += photos
        if added:
            self._photos = np.r_[np.where(np.isin(self._photos, added), 0, self._photos), added]

    def showing(self, text: Sought) -> tuple[int, ...]:
        if not self._blocks:
            return ()
        likeness = self._likeness(text.embedding)
        return self._ranked(likeness, matching.matches(likeness, text.ordinariness))

    def like(self, photo: int) -> tuple[int, ...] | None:
        if not len(rows := np.flatnonzero(self._photos == photo)):
            return None
        starts = np.cumsum([0, *map(len, self._blocks)])
        block = np.searchsorted(starts, rows[0], "right") - 1
        record = self._blocks[block][rows[0] - starts[block]]
        likeness = self._likeness(record["embedding"] * record["scale"])
        likeness[rows] = np.inf
        return self._ranked(likeness, likeness >= matching.ALIKE)[:MOST_ALIKE]

    def _likeness(self, embedding: np.ndarray) -> np.ndarray:
        """(records,) cosines. einsum converts as it goes, and starts no threads as a matrix product would."""
        products = (
            np.einsum("ij,j->i", block["embedding"], embedding) * block["scale"] for block in self._blocks
        )
        return np.where(self._photos > 0, np.concatenate(list(products)), -1)

    def _ranked(self, likeness: np.ndarray, kept: np.ndarray) -> tuple[int, ...]:
        rows = np.flatnonzero(kept)
        return tuple(self._photos[rows[np.argsort(-likeness[rows], kind="stable")]].tolist())
