"""Moves files to the bin. What only a file knew is stored first, so that a kill loses nothing."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Self

from famgui.catalog import albums, brought_albums, copies, corrections
from famgui.catalog.copies import CopyRow
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.duplicates import Binned, Copy
from famgui.domain.text import name_key, tidy
from famgui.i18n import _
from famgui.library.duplicates.judge import Judge
from famgui.library.stacking.framing import drop_files
from famgui.media.bin import Bin
from famgui.media.text import writable


class Binning:
    """One run. Files that went are taken out of the `stack` that was passed, and at last of the catalogue."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._judge, self._bin = catalog, Judge(), Bin()
        self._binned: list[CopyRow] = []
        self._problems: list[tuple[Path, str]] = []
        self._albums_kept: set[bytes] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._binned:
            with self._catalog.writing() as db:
                drop_files(db, [row.file for row in self._binned])

    @property
    def result(self) -> Binned:
        return Binned(len(self._binned), sum(row.size for row in self._binned), tuple(self._problems))

    def bin_spare(self, copy: Copy, stack: list[CopyRow]) -> None:
        if row := self._movable(copy, stack):
            keeper = next((each for each in stack if each.file == copy.keeper), None)
            if problem := self._judge.loss(row, keeper, stack) if keeper else _no_keeper():
                self._problems.append((copy.path, problem))
            elif keeper:
                self._move(row, keeper, stack, self._judge.clips(row, stack))

    def bin_chosen(self, copy: Copy, kept: Collection[int], stack: list[CopyRow]) -> None:
        """The user saw only the still, so a Live Photo's video stays."""
        if row := self._movable(copy, stack):
            others = (each for each in stack if each.file in kept)
            if keeper := next((each for each in others if self._judge.can_stand_in(each, [row.path])), None):
                self._move(row, keeper, stack, [])
            else:
                self._problems.append((copy.path, _no_keeper()))

    def _movable(self, copy: Copy, stack: list[CopyRow]) -> CopyRow | None:
        row = next(
            (
                each
                for each in stack
                if (each.photo, each.file, each.path) == (copy.photo, copy.file, copy.path)
            ),
            None,
        )
        if problem := self._judge.obstacle(row, stack) if row else _("It has changed since the last scan"):
            self._problems.append((copy.path, problem))
        return None if problem else row

    def _move(self, row: CopyRow, keeper: CopyRow, stack: list[CopyRow], clips: list[CopyRow]) -> None:
        self._remember(row, keeper)
        # Comparing two long videos takes minutes, in which either may have been changed or removed.
        problem = self._judge.obstacle(row, stack) if self._judge.can_stand_in(keeper) else _no_keeper()
        if problem:
            self._problems.append((row.path, problem))
            return
        for each in (row, *(clip for clip in clips if not self._judge.obstacle(clip, stack))):
            try:
                self._bin.put(each.path)
            except OSError as error:
                problem = _("It could not be moved to the bin ({reason})")
                self._problems.append((each.path, problem.format(reason=error.strerror or error)))
                return
            self._binned.append(each)
            stack.remove(each)

    def _remember(self, row: CopyRow, keeper: CopyRow) -> None:
        title = None
        if row.folder != keeper.folder and row.folder not in self._albums_kept:
            with self._catalog.writing() as db:
                if not self._albums_kept:  # the scan that read them may have been cut short
                    brought_albums.bring(db)
                is_brought = brought_albums.has_albums(db, row.file)
            self._albums_kept.add(row.folder)
            title = None if is_brought else self._judge.folder(row.path.parent).takeout_album()
        is_repeat = (row.photo, row.stated, row.path.stem) == (keeper.photo, keeper.stated, keeper.path.stem)
        if title or not is_repeat:
            with self._catalog.writing() as db:
                copies.keep_details(db, keeper.photo, writable(row.path.stem), _only_stated_by(row, keeper))
                if title:
                    _keep_album(db, tidy(writable(title)), row.folder)


def _no_keeper() -> str:
    return _("The copy to keep has changed or is out of reach")


def _only_stated_by(row: CopyRow, keeper: CopyRow) -> copies.Stated:
    """Without what the keeper states too, so that the user can still change or remove that in its file."""
    stated = row.stated
    date, position = ("taken", "precision", "date_rank"), ("latitude", "longitude", "place")
    for fields in (date, ("caption",), ("rating",), position):
        if all(getattr(stated, name) == getattr(keeper.stated, name) for name in fields):
            stated = stated._replace(**dict.fromkeys(fields))
    kept = json.loads(keeper.stated.keywords or "[]")
    words = [word for word in json.loads(stated.keywords or "[]") if word not in kept]
    return stated._replace(keywords=json.dumps(words) if words else None)


def _keep_album(db: Db, title: str, directory: bytes) -> None:
    """For a folder of Takeout's whose description has a name that a scan does not know."""
    known = {name_key(taken): album for album, taken in corrections.rows(db, Correction.ALBUM)}
    album = known.get(name_key(title)) or albums.create(db, title)
    albums.append(db, album, copies.in_directory(db, directory))
