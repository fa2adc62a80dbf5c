"""Asks the disk whether a file may go to the bin, and whether anything would go with it."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from famgui.catalog.copies import CopyRow
from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import DateSource
from famgui.i18n import _
from famgui.media.belongings import Folder, has_other_tags, is_same_spot, says_as_much, stem_of
from famgui.media.cards import card_of
from famgui.media.proof import have_same_bytes, holder_of, is_real_file, stays
from famgui.media.read_only import is_read_only
from famgui.media.walk import FoundFile, describe_among, sidecars_in
from famgui.media.zips import zip_of

_BY_NAME = list(DateSource).index(
    DateSource.FILE_NAME
)  # dates of this rank or later are guesses, and not tags
LIBRARY_MARK = ".immich"  # the file with which Immich marks its folders


def is_guarded(folder: Path) -> bool:
    """Whether it belongs to a camera, or to another program that a missing file would upset."""
    real = Path(os.path.realpath(folder))
    return (
        is_read_only(real)
        or bool(card_of(real))
        or any(os.path.lexists(above / LIBRARY_MARK) for above in (real, *real.parents))
    )


class Judge:
    """For one run, in which it lists each folder once. `stack` is always all files of the shot."""

    def __init__(self) -> None:
        self.folder, self._is_guarded = cache(Folder), cache(is_guarded)
        self._sidecars, self._real = cache(sidecars_in), cache(os.path.realpath)

    def obstacle(self, row: CopyRow, stack: Iterable[CopyRow]) -> str:
        """Why it cannot go, whatever stays."""
        if row.path.is_symlink():
            return _("It is a link, and takes no room")
        if zip_of(row.path):
            return _("It is inside a zip file")
        if row.offline or not is_real_file(row.path):
            return _("It is out of reach, or only in the cloud")
        if self._is_guarded(row.path.parent):
            return _("It is on a card, or belongs to another program’s library")
        if not self._found(row):
            return _("It has changed since the last scan")
        real = self._real(row.path)
        if any(each.file != row.file and self._real(each.path) == real for each in stack):
            return _("A link leads to it")
        return ""

    def can_stand_in(self, row: CopyRow, leaving: Collection[Path] = ()) -> bool:
        """Another program may move its files to the cloud, so they never count as the copy that stays."""
        is_there = not row.offline and stays(row.path, leaving) and bool(self._found(row))
        return is_there and not self._is_guarded(row.path.parent)

    def loss(self, row: CopyRow, keeper: CopyRow, stack: list[CopyRow]) -> str:
        """The first thing that would be lost if only the keeper stayed. Empty proves the file spare."""
        if not self.can_stand_in(keeper):
            return _("The copy to keep has changed or is out of reach")
        if _is_hard_link(row.path, keeper.path):
            return _("It is a link, and takes no room")
        if not holder_of(row.path, [keeper.path]):
            return _("It holds something that the other file lacks, such as a clip, a page or HDR")
        return next(self.belongings(row, keeper, stack), "")

    def belongings(self, row: CopyRow, keeper: CopyRow, stack: list[CopyRow]) -> Iterator[str]:
        """Companions and tags that the keeper lacks and the library would not keep."""
        held = self._companions(keeper, stack)
        for path in self._companions(row, stack):
            if path not in held and not holder_of(path, held):
                yield _("{name} belongs to it").format(name=path.name)
        half, keepers_half = (self.folder(it.path.parent).other_half(it.path.name) for it in (row, keeper))
        if half and not keepers_half:
            yield _("{name} belongs to it").format(name=half.name)
        yield from _conflicts(row, keeper)
        try:
            if not self._has_its_other_tags(keeper, row):
                yield _("It or its sidecar has edits, camera details or other tags of its own")
        except (OSError, UnreadableFile):
            yield _("Its tags cannot be read")

    def clips(self, row: CopyRow, stack: list[CopyRow]) -> list[CopyRow]:
        """A Live Photo's videos that no other file of the shot has a claim on."""
        if not (own := _clips(row, stack)):
            return []
        others = [each for each in stack if each.file != row.file and not each.is_motion]
        shared = {clip.file for each in others for clip in _clips(each, stack)}
        return [clip for clip in own if clip.file not in shared]

    def _companions(self, row: CopyRow, stack: list[CopyRow]) -> list[Path]:
        by_name = self.folder(row.path.parent).companions(row.path.name)
        return list(dict.fromkeys([*by_name, *(clip.path for clip in _clips(row, stack))]))

    def _has_its_other_tags(self, keeper: CopyRow, row: CopyRow) -> bool:
        ours, theirs = self._found(row), self._found(keeper)
        if not ours or not theirs:
            return False
        if not ours.sidecars_ending("xmp") and have_same_bytes(row.path, keeper.path):
            return True
        return has_other_tags(theirs, ours)

    def _found(self, row: CopyRow) -> FoundFile | None:
        """None unless it and its sidecars are as the catalogue knows them."""
        try:
            found = describe_among(row.path, self._sidecars(row.path.parent))
        except OSError:
            return None
        now = found.size, found.modified_ns, found.sidecar_stamp
        return found if now == (row.size, row.modified, row.sidecar_stamp) else None


def _is_hard_link(path: Path, other: Path) -> bool:
    with suppress(OSError):
        return path.samefile(other)
    return False


def _clips(row: CopyRow, stack: list[CopyRow]) -> list[CopyRow]:
    """Those of its own name, and those that are named after no picture."""
    beside = [each for each in stack if (each.photo, each.folder) == (row.photo, row.folder)]
    taken = {stem_of(each.path.name) for each in beside if not each.is_motion} - {stem_of(row.path.name)}
    return [each for each in beside if each.is_motion and stem_of(each.path.name) not in taken]


def _conflicts(row: CopyRow, keeper: CopyRow) -> Iterator[str]:
    """A photo shows one caption, date and position, so a second one would be out of sight."""
    ours, theirs = row.stated, keeper.stated
    if names := set((row.names or "").splitlines()) - set((keeper.names or "").splitlines()):
        yield _("It names {names}").format(names=", ".join(sorted(names)))
    if ours.caption and not says_as_much(theirs.caption or row.shown_caption, ours.caption):
        yield _("Its caption is “{caption}”").format(caption=" ".join(ours.caption.split()))
    if ours.date_rank == theirs.date_rank and ours.taken != theirs.taken and (ours.date_rank or 0) < _BY_NAME:
        yield _("It states another date")
    in_library = row.shown_latitude, row.shown_longitude
    shown = in_library if theirs.latitude is None else (theirs.latitude, theirs.longitude)
    if ours.latitude is not None and not is_same_spot((ours.latitude, ours.longitude), shown):
        yield _("It states another position")
    if row.extra_turns not in (0, keeper.extra_turns) or row.archived != keeper.archived:
        yield _("Another program has turned or archived one of the two")
