"""Lists the files that hold one shot, and moves all but the best to the system's bin."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cache
from itertools import groupby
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

Keepers = dict[CopyRow, CopyRow]  # each file of a stack, the best first: the file that stays in its place


class Duplicates:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def sets(self, preferred: Set[Path] = frozenset()) -> list[DuplicateSet]:
        """Newest first. Among exact copies, a preferred file is the best."""
        with self._catalog.reading() as db:
            rows = versions.copies(db)
        return [
            DuplicateSet(next(iter(keepers)).stack, tuple(_copy(*each) for each in keepers.items()))
            for keepers in _keepers(rows, preferred)
        ]

    def keep_best(self, sets: Sequence[DuplicateSet]) -> Binned:
        """Moves the spare files of these sets to the bin, as far as they are still spare."""
        agreed = {each.stack: {copy.path for copy in each.spares} for each in sets}
        with self._catalog.reading() as db:
            rows = versions.copies(db, agreed)
        binned, problems = [], []
        try:
            for keepers in _keepers(rows, {each.copies[0].path for each in sets}):
                for row, keeper in keepers.items():
                    if row is not keeper and row.path in agreed[row.stack]:
                        if problem := _bin(row, keeper):
                            problems.append((row.path, problem))
                        else:
                            binned.append(row)
        finally:
            with self._catalog.writing() as db:
                _drop(db, binned)
        return Binned(len(binned), sum(row.size for row in binned), tuple(problems))


def _keepers(rows: list[CopyRow], preferred: Set[Path]) -> Iterator[Keepers]:
    """Of each stack with duplicates. A RAW file is none of its JPEG, and only gives way to the same RAW."""
    is_guarded = cache(_is_guarded)
    for _stack, group in groupby(rows, lambda row: row.stack):
        stack = list(group)
        if len(stack) <= len({row.is_raw for row in stack if row.photo == row.stack}):
            continue
        rank = {photo: index for index, photo in enumerate(dict.fromkeys(row.photo for row in stack))}
        stack.sort(key=lambda row: (row.path not in preferred, is_guarded(row.path.parent), *_faults(row)))
        stack.sort(key=lambda row: (rank[row.photo], row.is_raw))
        best: dict[int | None, CopyRow] = {}
        keepers = {}
        for row in stack:
            keeper = best.setdefault(row.photo if row.is_raw else None, row)
            # A file on a card is about to be erased, so it stands in for nothing.
            stays = any(each.offline or is_guarded(each.path.parent) for each in (row, keeper))
            keepers[row] = row if stays else keeper
        yield keepers


def _faults(row: CopyRow) -> tuple[bool, int, bool, int]:
    """Among files with the same pixels, the one with the most metadata and the plainest name is the best."""
    return row.offline, -row.stated, bool(_COPY.search(str(row.path))), -row.size


def _is_guarded(folder: Path) -> bool:
    """Whether it belongs to a camera, or to another program that a missing file would upset."""
    return any(part.lower().endswith(APPLE_LIBRARY_ENDINGS) for part in folder.parts) or bool(card_of(folder))


def _copy(row: CopyRow, keeper: CopyRow) -> Copy:
    return Copy(
        row.file, row.photo, row.path, row.size, row.width, row.height, bool(row.offline), row is not keeper
    )


def _bin(row: CopyRow, keeper: CopyRow) -> str | None:
    """Returns why not, if it stays. The disk is asked afresh, since the catalogue may be out of date."""
    try:
        if not _is_unchanged(keeper):
            return _("The copy to keep has changed or is out of reach")
        if not _is_unchanged(row):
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
