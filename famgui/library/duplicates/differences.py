"""What tells the files of a set apart, for the user to choose by."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from famgui.catalog.copies import CopyRow
from famgui.domain.duplicates import Differences, DuplicateSet
from famgui.domain.errors import UnreadableFile
from famgui.i18n import _, counted
from famgui.library.duplicates.judge import Judge
from famgui.library.images.images import Images
from famgui.media.motion import embedded_video
from famgui.media.parts import page_count
from famgui.media.pictures import read_file
from famgui.media.proof import holder_of
from famgui.media.versions.changes import Changes, changes
from famgui.media.video.container import open_container
from famgui.media.walk import VIDEO_SUFFIXES, suffix_of

COMPARED_SIDE = 1200


def differences(group: DuplicateSet, stack: list[CopyRow], images: Images) -> list[Differences]:
    known, judge = {row.file: row for row in stack}, Judge()
    copies = [copy for copy in group.copies if copy.file in known]

    @cache
    def pixels(photo: int) -> np.ndarray:
        return images.picture(photo, COMPARED_SIDE, edited=False)

    found = []
    for copy in copies:
        row = known[copy.file]
        others = [known[each.file] for each in copies if each is not copy]
        other = next((each for each in others if each.photo != row.photo), None)
        notes, seen = list(_contents(row)), None
        if other:
            with suppress(UnreadableFile):
                seen = changes(pixels(row.photo), pixels(other.photo))
            notes = [*_looks(row, other, seen), *notes]
        if holder := holder_of(row.path, (each.path for each in others if each.photo == row.photo)):
            notes.append(_("An exact copy of it is {name}").format(name=Path(*holder.parts[-2:])))
        elif any(each.photo == row.photo and each.is_raw == row.is_raw for each in others):
            notes.append(_("It holds something that its copies lack"))
        notes += judge.belongings(row, others[0], stack) if others and not row.offline else ()
        areas, frame = (seen.areas, seen.frame) if seen else ((), None)
        found.append(Differences(copy, tuple(notes), areas, frame, judge.obstacle(row, stack)))
    return found


def _looks(row: CopyRow, other: CopyRow, seen: Changes | None) -> Iterator[str]:
    if seen is None:
        yield _("The pictures could not be compared")
    elif seen.frame:
        yield _("It shows more of the scene")
    if (ratio := row.width * row.height / (other.width * other.height)) > 1.05:
        yield _("It has {ratio:.1f} times the pixels").format(ratio=ratio)
    if seen and seen.has_other_tones:
        yield _("Its colours or brightness differ")
    if seen and seen.areas:
        yield _("It differs in some places")


def _contents(row: CopyRow) -> Iterator[str]:
    """What a still picture of it does not show."""
    if row.is_raw:
        yield _("It is a RAW file")
    if row.is_cut_short:
        yield _("It could not be read in full")
    with suppress(OSError, UnreadableFile):
        if row.offline:
            return
        if suffix_of(row.path.name) in VIDEO_SUFFIXES:
            with open_container(row.path) as container:
                has_sound = bool(container.streams.audio)
            text = _("It plays for {seconds:.1f} s, with sound")
            yield (text if has_sound else _("It plays for {seconds:.1f} s, without sound")).format(
                seconds=row.seconds or 0
            )
        elif embedded_video(data := read_file(row.path)):
            yield _("It is a motion photo")
        elif not row.is_raw and (count := page_count(data)) > 1:
            yield counted("It has {count} page or frame", "It has {count} pages or frames", count)
