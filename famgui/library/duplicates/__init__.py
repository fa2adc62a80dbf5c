"""Lists the files that hold one shot, and moves to the bin those that are proved spare or were chosen.

A door: comparing files needs the decoders, which listing them does not.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from famgui.catalog import copies
from famgui.catalog.copies import CopyRow
from famgui.catalog.database import Catalog
from famgui.catalog.details import TAG_BYTES
from famgui.domain.duplicates import Binned, Copy, Differences, DuplicateSet
from famgui.media.read_only import is_inside_library

_COPY = re.compile(r"\b(copy|kopie|copie|copia|backup|downloads?)\b|\(\d+\)\.\w+$", re.IGNORECASE)
_YEAR_FOLDER = re.compile(rb"Photos from \d{4}$")  # Takeout repeats these photos in its albums' folders


class Duplicates:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def sets(self, exact: bool = False, preferred: Set[Path] = frozenset()) -> list[DuplicateSet]:
        """Newest first, by the catalogue alone: until they are `checked`, the spares are only likely ones.

        With `exact`, versions are not compared. A preferred file beats its exact copies.
        """
        with self._catalog.reading() as db:
            rows = copies.in_stacks(db)
        found = []
        for _key, group in groupby(rows, attrgetter("photo" if exact else "stack")):
            if ranked := _ranked(list(group), preferred):
                best: dict[tuple[int, bool], CopyRow] = {}
                pairs = ((row, best.setdefault((row.photo, row.is_raw), row)) for row in ranked)
                found.append(DuplicateSet(ranked[0].stack, tuple(_copy(*pair) for pair in pairs)))
        return found

    def checked(
        self, sets: Sequence[DuplicateSet], preferred: Set[Path] = frozenset()
    ) -> Iterator[DuplicateSet]:
        """Each set with the spares that the disk proves, and the reasons why other copies stay."""
        from famgui.library.duplicates.judge import Judge
        from famgui.library.duplicates.spares import with_proved_spares

        judge, stacks = Judge(), self._stacks(sets)
        return (with_proved_spares(each, stacks[each.stack], judge, preferred) for each in sets)

    def differences(self, group: DuplicateSet) -> list[Differences]:
        """For the user to choose by. Reads every file of the set."""
        from famgui.library.duplicates.differences import differences
        from famgui.library.images.images import Images

        return differences(group, self._stacks([group])[group.stack], Images(self._catalog))

    def keep_best(self, sets: Sequence[DuplicateSet]) -> Binned:
        """Moves their spare files to the bin, each only if it is proved spare at that moment."""
        from famgui.library.duplicates.binning import Binning

        stacks = self._stacks(sets)
        with Binning(self._catalog) as binning:
            for each in sets:
                for copy in each.spares:
                    binning.bin_spare(copy, stacks[each.stack])
        return binning.result

    def discard(self, group: DuplicateSet, files: Collection[int]) -> Binned:
        """Moves the files that the user chose to the bin, as long as another file of the set stays."""
        from famgui.library.duplicates.binning import Binning

        stack = self._stacks([group])[group.stack]
        kept = [copy.file for copy in group.copies if copy.file not in files]
        with Binning(self._catalog) as binning:
            for copy in group.copies:
                if copy.file in files:
                    binning.bin_chosen(copy, kept, stack)
        return binning.result

    def _stacks(self, sets: Iterable[DuplicateSet]) -> dict[int, list[CopyRow]]:
        found = defaultdict(list)
        with self._catalog.reading() as db:
            for row in copies.in_stacks(db, {each.stack for each in sets}):
                found[row.stack].append(row)
        return found


def _ranked(rows: list[CopyRow], preferred: Set[Path]) -> list[CopyRow]:
    """The best first, and empty where there are no duplicates. A RAW file is no duplicate of its JPEG."""
    live = {row.folder for row in rows if row.is_motion}
    rows = [row for row in rows if not row.is_motion]
    if not rows or len(rows) <= len({row.is_raw for row in rows if row.photo == rows[0].photo}):
        return []
    rank = {photo: index for index, photo in enumerate(dict.fromkeys(row.photo for row in rows))}
    largest = {(row.photo, row.is_raw): row.size for row in sorted(rows, key=attrgetter("size"))}

    def faults(row: CopyRow) -> tuple[int, ...]:
        """The fullest file with the most metadata and the plainest name has the fewest."""
        return (
            not preferred or row.path not in preferred,
            row.offline,
            is_inside_library(row.path),
            row.size + TAG_BYTES < largest[row.photo, row.is_raw],
            row.folder not in live,
            not _YEAR_FOLDER.search(row.folder),
            row.stated.count(None) - bool(row.names),
            bool(_COPY.search(str(row.path))),
            -row.size,
        )

    return sorted(rows, key=lambda row: (rank[row.photo], row.is_raw, faults(row)))


def _copy(row: CopyRow, keeper: CopyRow) -> Copy:
    stands_in = row if row.offline or keeper.offline else keeper
    return Copy(
        row.file, row.photo, row.path, row.size, row.width, row.height, bool(row.offline), stands_in.file
    )
