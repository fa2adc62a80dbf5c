"""Asks the disk which files belong to some photos, and which of those must stay."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from famgui.catalog import copies, live_photos, photos, prints, stacks
from famgui.catalog.copies import CopyRow
from famgui.catalog.sql import Db
from famgui.domain.deletion import Deletion, FileKind, ListedFile
from famgui.i18n import _
from famgui.library.duplicates.judge import is_guarded
from famgui.media.belongings import Folder, shows_same_scene
from famgui.media.cloud import is_placeholder
from famgui.media.walk import PICTURE_SUFFIXES, VIDEO_SUFFIXES


def plan(db: Db, ids: Iterable[int]) -> Deletion:
    """Of those that are still in the library."""
    versions = stacks.versions(db, asked := list(dict.fromkeys(ids)))
    chosen = [photo for photo in asked if photo in versions.get(photo, ())]
    rank = {photo: at for at, photo in enumerate(chosen)}
    rows = [row for row in copies.in_stacks(db, stacks.best_of(db, chosen)) if row.photo in rank]
    kinds, by_folder = dict(_kinds(rows)), attrgetter("folder")
    listed = [
        file
        for _folder, beside in groupby(sorted(rows, key=by_folder), by_folder)
        for file in _FolderPlan(db, list(beside), kinds).files()
    ]
    cut = [each.photo for each in prints.read(db, chosen).values() if each.sheet not in rank]
    listed += (
        ListedFile(each.id, each.path, FileKind.SHEET, each.size, _("Only this print goes"))
        for each in photos.read(db, cut).values()
    )
    listed.sort(key=lambda file: (rank[file.photo], file.kind.value))
    others = (version for photo in chosen for version in versions[photo] if version not in rank)
    # A version that stays takes over a sheet's prints.
    on_sheets = len(prints.of_sheets(db, [it for it in chosen if all(map(rank.__contains__, versions[it]))]))
    return Deletion(tuple(chosen), tuple(listed), tuple(dict.fromkeys(others)), tuple(cut), on_sheets)


def _kinds(rows: list[CopyRow]) -> Iterator[tuple[int, FileKind]]:
    """Of each file."""
    seen = set()
    for row in sorted(rows, key=attrgetter("is_motion", "is_raw", "offline", "file")):
        if row.is_motion or (row.is_raw and (row.photo, False) in seen):
            yield row.file, FileKind.PARTNER
        else:
            yield row.file, FileKind.COPY if (row.photo, row.is_raw) in seen else FileKind.ORIGINAL
            seen.add((row.photo, row.is_raw))


def _has_changed(row: CopyRow) -> bool:
    """It may then hold another picture than the user saw. Raises OSError."""
    status = row.path.stat()
    return (status.st_size, status.st_mtime_ns) != (row.size, row.modified)


class _FolderPlan:
    """The files of the chosen photos in one folder."""

    def __init__(self, db: Db, rows: list[CopyRow], kinds: Mapping[int, FileKind]) -> None:
        self._db, self._rows, self._kinds = db, rows, kinds
        self._path = rows[0].path.parent
        self._folder, self._is_guarded = Folder(self._path), is_guarded(self._path)
        self._going: dict[Path, int] = {}  # with its photo

    def files(self) -> Iterator[ListedFile]:
        for row in sorted(self._rows, key=attrgetter("is_motion")):
            owners = self._stills_of(row) if row.is_motion else ()
            reason = self._obstacle(row) or self._need(owners) or self._doubt(row)
            if not reason:
                self._going[row.path] = row.photo
            yield ListedFile(row.photo, row.path, self._kinds[row.file], row.size, reason, owners)
        if self._going:
            yield from self._sidecars()

    def _obstacle(self, row: CopyRow) -> str:
        if self._is_guarded:
            return _("It is on a card, or belongs to another program’s library")
        with suppress(OSError):
            if not is_placeholder(row.path.stat()):
                return _("It has changed since the last scan") if _has_changed(row) else ""
        return _("It is out of reach, or only in the cloud")

    def _need(self, owners: Collection[Path]) -> str:
        other = next((path for path in owners if path not in self._going), None)
        return _("{name} needs it too").format(name=other.name) if other else ""

    def _doubt(self, row: CopyRow) -> str:
        """A name is enough to play a video with a still, and too little to bin it unseen."""
        if not row.is_motion or live_photos.is_stated_pair(self._db, row.file):
            return ""
        is_alike = any(shows_same_scene(still, row.path) for still in self._stills[row.photo])
        return "" if is_alike else _("It may be a video of its own")

    def _stills_of(self, clip: CopyRow) -> tuple[Path, ...]:
        """Its own, those of its name, and edited copies that share its identifier and have no video."""
        named = self._folder.namesakes(clip.path.name, PICTURE_SUFFIXES)
        edited = (
            path
            for path in copies.sharing_live_id(self._db, clip.file)
            if not self._folder.namesakes(path.name, VIDEO_SUFFIXES)
        )
        return tuple(dict.fromkeys([*self._stills[clip.photo], *named, *edited]))

    @cached_property
    def _stills(self) -> dict[int, list[Path]]:
        found = defaultdict(list)
        for row in self._rows:
            if not row.is_motion:
                found[row.photo].append(row.path)
        return found

    def _sidecars(self) -> Iterator[ListedFile]:
        for path, owners in self._folder.sidecar_owners().items():
            if photo := next(filter(None, map(self._going.get, owners)), None):
                with suppress(FileNotFoundError):
                    status = os.lstat(path)
                    in_cloud = _("It is out of reach, or only in the cloud") if is_placeholder(status) else ""
                    reason = in_cloud or self._need(owners)
                    yield ListedFile(photo, path, FileKind.SIDECAR, status.st_size, reason, tuple(owners))
