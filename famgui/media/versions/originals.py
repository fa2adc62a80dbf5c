"""Opens the files of two photos whose thumbnails agree, to learn what those cannot show."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from famgui.media.pictures import OpenPicture, open_picture, read_file
from famgui.media.thumbnails import turned
from famgui.media.versions import closeup
from famgui.media.versions.alignment import Alignment
from famgui.media.versions.patches import zoom


class Original(NamedTuple):
    path: Path
    turns: int  # from the file's upright picture to the photo's


class Findings(NamedTuple):
    """Each pair is of the first and the second."""

    alignment: Alignment
    enlarged: tuple[bool, bool] = (False, False)
    cut_short: tuple[bool, bool] = (False, False)
    sound_tracks: tuple[int, int] = (0, 0)


def examine_videos(first: Original, second: Original) -> Findings | None:
    from famgui.media.versions.footage import compare_videos  # door: most files are not videos

    found = compare_videos(first.path, second.path)
    return found and Findings(found.alignment, sound_tracks=found.tracks)


def examine_pictures(
    first: Original, second: Original, alignment: Alignment, closely: bool, for_detail: bool
) -> Findings | None:
    """None if they are not versions."""
    ours, theirs = (open_picture(read_file(each.path), each.path.name) for each in (first, second))
    cut_short = ours.is_cut_short, theirs.is_cut_short
    scale = zoom(alignment.in_pixels(_size(ours, first), _size(theirs, second)))
    enlarged = False, False
    if for_detail:  # first, as it decodes more pixels, which then serve both
        room = 2 * closeup.BEYOND[1]
        one, other = _pixels(ours, first, room * scale), _pixels(theirs, second, room / scale)
        enlarged = (
            scale < 1 and closeup.is_enlargement(one, other, alignment),
            scale > 1 and closeup.is_enlargement(other, one, alignment.inverse()),
        )
    if closely:
        one = _pixels(ours, first, closeup.SIDE / max(ours.size) * max(1, alignment.coverage**-0.5))
        other = _pixels(
            theirs, second, closeup.SIDE / max(theirs.size) * max(1, alignment.inverse().coverage ** -0.5)
        )
        if not closeup.show_the_same(one, other, alignment):
            return None
    return Findings(alignment, enlarged, cut_short)


def _size(picture: OpenPicture, original: Original) -> tuple[int, int]:
    return picture.size[::-1] if original.turns % 2 else picture.size


def _pixels(picture: OpenPicture, original: Original, scale: float) -> np.ndarray:
    """At that share of its size or more."""
    return np.ascontiguousarray(turned(picture.pixels(round(scale * max(picture.size))), original.turns))
