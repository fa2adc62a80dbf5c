"""Passes a crop and prints on to the picture that takes their photo's place."""

import math
from collections.abc import Iterable

from famgui.catalog import (
    analyses,
    assignments,
    details,
    edits,
    files,
    indexed,
    meta,
    prints,
    stacks,
    versions,
)
from famgui.catalog.sql import Db
from famgui.domain.box import Box
from famgui.domain.edits import LARGEST_ANGLE, WHOLE, Edit
from famgui.media.versions.alignment import Alignment, align
from famgui.media.versions.fingerprints import VERSION

UNMOVED = 0.995  # overlap of the old and the new frame, from which only the tone or the size has changed
# Within an alignment's error: degrees of tilt, and the share of the picture that a crop keeps.
LEVEL, FILLED = 0.5, 0.97


def pass_on(db: Db, old: int, new: int, alignment: Alignment | None) -> None:
    """They stay on what they showed. The two are one photo if its file was saved over."""
    edit, cut = edits.of_photos(db, [old]).get(old), prints.of_sheets(db, [old])
    if not (edit or cut) or (old != new and (edits.of_photos(db, [new]) or prints.of_sheets(db, [new]))):
        return
    if alignment and _is_unmoved(alignment):
        alignment = None
    if edit:
        edits.put(db, new, _moved(db, edit, new, alignment) if alignment and edit.crops else edit)
    for each in cut:
        corners = each.corners
        if alignment:
            corners = prints.rounded(tuple(alignment.box(Box(x, y, 0, 0)).centre for x, y in corners))
        prints.put(db, each._replace(sheet=new, corners=corners))
        analyses.discard(db, each.photo)
        meta.put(db, meta.Key.SCAN_DUE, 1)
    details.refresh(db, [old, new])
    assignments.apply_corrections(db, edits.faces_in(db, [new]))


def pass_to_heirs(db: Db, shown: Iterable[int]) -> None:
    """Call it after files have left, with the photos that stood for their shots until then."""
    shown = list(shown)
    for old in {*edits.of_photos(db, shown), *(each.sheet for each in prints.of_sheets(db, shown))}:
        [new] = stacks.best_of(db, [old])
        found = versions.candidates(db, [old, new])
        if new == old or not found[new].path:
            continue
        marks = versions.fingerprints_of(db, VERSION, found)
        ours, theirs = ((found[photo].width, found[photo].height) for photo in (old, new))
        # Pictures too plain to be aligned are versions only with the same frame.
        pass_on(db, old, new, align(marks.get(old, b""), marks.get(new, b""), ours, theirs))


def drop_files(db: Db, gone: list[int]) -> None:
    """Takes them out of the catalogue. Another version that then shows keeps the crop."""
    shown = stacks.best_of(db, files.photos_of(db, gone))
    files.drop(db, gone)
    pass_to_heirs(db, shown)


def _is_unmoved(alignment: Alignment) -> bool:
    corner = Box(0, 0, 0.5, 0.5)  # which a turn or a mirror moves
    return alignment.box(WHOLE).overlap(WHOLE) >= UNMOVED and alignment.box(corner).overlap(corner) > 0.5


def _moved(db: Db, edit: Edit, photo: int, alignment: Alignment) -> Edit:
    """The new picture may be cropped and straightened already, as an export of the edit is."""
    box, content = alignment.box(edit.box).clipped(), indexed.content(db, photo)
    across, down = alignment.matrix[:2, 0] * (content.width, content.height)
    tilt, angle = math.remainder(math.degrees(math.atan2(down, across)), 90), edit.angle
    if abs(tilt) > LEVEL:
        angle = min(max(angle - tilt, -LARGEST_ANGLE), LARGEST_ANGLE)
    if abs(angle) <= LEVEL and box.area >= FILLED:
        return Edit(strength=edit.strength)
    return Edit(box if box.area else WHOLE, angle, edit.strength).fitted((content.width, content.height))
