"""Passes a crop and prints on to the picture that takes their photo's place."""

from dataclasses import replace

from famgui.catalog import analyses, assignments, details, edits, indexed, meta, prints
from famgui.catalog.sql import Db
from famgui.domain.box import Box
from famgui.domain.edits import WHOLE, Edit
from famgui.media.versions.alignment import Alignment

UNMOVED = 0.995  # overlap of the old and the new frame, from which only the tone or the size has changed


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


def _is_unmoved(alignment: Alignment) -> bool:
    corner = Box(0, 0, 0.5, 0.5)  # which a turn or a mirror moves
    return alignment.box(WHOLE).overlap(WHOLE) >= UNMOVED and alignment.box(corner).overlap(corner) > 0.5


def _moved(db: Db, edit: Edit, photo: int, alignment: Alignment) -> Edit:
    box, content = alignment.box(edit.box).clipped(), indexed.content(db, photo)
    return replace(edit, box=box if box.area else WHOLE).fitted((content.width, content.height))
