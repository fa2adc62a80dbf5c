"""Lists the files that hold one shot, and moves all but the best to the system's bin."""

import os
import re
from collections.abc import Callable, Sequence, Set
from functools import cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from send2trash import send2trash

from famgui.catalog import assignments, corrections, details, files, meta, photos, versions
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.catalog.versions import CopyRow
from famgui.domain.dates import to_seconds
from famgui.domain.duplicates import Binned, Copy, DuplicateSet
from famgui.domain.photos import Photo
from famgui.i18n import _
from famgui.media.cards import card_of
from famgui.media.walk import APPLE_LIBRARY_ENDINGS

_COPY = re.compile(r"\b(copy|kopie|copie|copia|backup|downloads?)\b|\(\d+\)\.\w+$", re.IGNORECASE)


class Duplicates:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def sets(self, exact: bool = False, preferred: Set[Path] = frozenset()) -> list[DuplicateSet]:
        """Newest first. With `exact`, versions are not compared. A preferred file beats its exact copies."""
        with self._catalog.reading() as db:
            rows = versions.copies(db)
        is_guarded, found = cache(_is_guarded), []
        for _key, group in groupby(rows, attrgetter("photo" if exact else "stack")):
            if pairs := _with_keepers(list(group), preferred, is_guarded):
                found.append(DuplicateSet(pairs[0][0].stack, tuple(_copy(*pair) for pair in pairs)))
        return found

    def keep_best(self, sets: Sequence[DuplicateSet]) -> Binned:
        """Moves the spare files of these sets to the bin, if they and their best files are as they were."""
        with self._catalog.reading() as db:
            rows = {(row.file, row.photo): row for row in versions.copies(db, {each.stack for each in sets})}
        binned, problems = [], []
        try:
            for each in sets:
                now = {copy.file: rows.get((copy.file, copy.photo)) for copy in each.copies}
                for copy in each.spares:
                    row, keeper = now[copy.file], now[copy.keeper]
                    if problem := _bin(row, keeper):
                        problems.append((copy.path, problem))
                    elif row:
                        binned.append(row)
        finally:
            with self._catalog.writing() as db:
                _drop(db, binned)
        return Binned(len(binned), sum(row.size for row in binned), tuple(problems))


def _with_keepers(
    rows: list[CopyRow], preferred: Set[Path], is_guarded: Callable[[bytes], bool]
) -> list[tuple[CopyRow, CopyRow]]:
    """Each file, the best first, with the file that stays in its place. Empty where there are no duplicates.

    A RAW file is no duplicate of its JPEG, and only gives way to the same RAW.
    """
    if len(rows) <= len({row.is_raw for row in rows if row.photo == rows[0].photo}):
        return []
    rank = {photo: index for index, photo in enumerate(dict.fromkeys(row.photo for row in rows))}
    rows.sort(
        key=lambda row: (not preferred or row.path not in preferred, is_guarded(row.folder), *_faults(row))
    )
    rows.sort(key=lambda row: (rank[row.photo], row.is_raw))
    best: dict[int | None, CopyRow] = {}
    pairs = []
    for row in rows:
        keeper = best.setdefault(row.photo if row.is_raw else None, row)
        # A file on a card is about to be erased, so it stands in for nothing.
        stays = any(each.offline or is_guarded(each.folder) for each in (row, keeper))
        pairs.append((row, row if stays else keeper))
    return pairs


def _faults(row: CopyRow) -> tuple[bool, int, bool, int]:
    """Among files with the same pixels, the one with the most metadata and the plainest name is the best."""
    return row.offline, -row.stated, bool(_COPY.search(str(row.path))), -row.size


def _is_guarded(folder: bytes) -> bool:
    """Whether it belongs to a camera, or to another program that a missing file would upset."""
    path = Path(os.fsdecode(folder))
    return any(part.lower().endswith(APPLE_LIBRARY_ENDINGS) for part in path.parts) or bool(card_of(path))


def _copy(row: CopyRow, keeper: CopyRow) -> Copy:
    return Copy(
        row.file, row.photo, row.path, row.size, row.width, row.height, bool(row.offline), keeper.file
    )


def _bin(row: CopyRow | None, keeper: CopyRow | None) -> str | None:
    """Returns why not, if it stays. The disk is asked afresh, since the catalogue may be out of date."""
    try:
        if not keeper or not _is_unchanged(keeper):
            return _("The copy to keep has changed or is out of reach")
        if not row or not _is_unchanged(row):
            return _("It has changed or moved since the last scan")
        if row.path.samefile(keeper.path):
            return _("It is a link to the same file, and takes no room")
        send2trash(row.path)
    except OSError as error:
        return _("It could not be moved to the bin ({reason})").format(reason=error.strerror or error)
    return None


def _is_unchanged(row: CopyRow) -> bool:
    status = row.path.stat() if row.path.is_file() else None
    return status is not None and (status.st_size, status.st_mtime_ns) == (row.size, row.modified)


def _drop(db: Db, binned: list[CopyRow]) -> None:
    if not binned:
        return
    before = photos.read(db, {row.stack for row in binned})
    files.drop(db, [row.file for row in binned])
    for photo, after in photos.read(db, before).items():
        _keep_details(db, before[photo], after)
    assignments.mark_pending(db, [assignments.NO_FACE], corrected=False)
    meta.bump(db, meta.Key.CORRECTIONS)


def _keep_details(db: Db, before: Photo, after: Photo) -> None:
    """What only a binned file stated lives on as a correction."""
    if before.taken and before.date != after.date:
        corrections.put(db, Correction.DATE, before.id, to_seconds(before.taken), before.precision)
    if before.caption and before.caption != after.caption:
        corrections.put(db, Correction.CAPTION, before.id, before.caption)
    if before.favourite and not after.favourite:
        corrections.put(db, Correction.FAVOURITE, before.id, True)
    if before.place and not after.place:
        corrections.put(db, Correction.PLACE, before.id, before.place)
    lost = set(before.keywords) - set(after.keywords)
    corrections.put_all(db, Correction.KEYWORD, ((before.id, keyword, True) for keyword in sorted(lost)))
    details.refresh(db, [before.id])
