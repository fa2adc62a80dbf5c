"""Crop, straighten and Enhance. The file stays as it is, and faces stay in its frame."""

import math
from collections.abc import Iterable
from dataclasses import replace

from famgui.catalog import assignments, edits, labels, photos
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.domain.box import Box
from famgui.domain.edits import LARGEST_ANGLE, SMALLEST_SIDE, UNEDITED, Edit
from famgui.domain.errors import Refused
from famgui.domain.photos import Photo
from famgui.domain.reports import Outcome
from famgui.i18n import _, ngettext
from famgui.library.correct.common import Corrector, existing_photos, infer_again

ROUNDING = 0.005  # by which typed fractions may overshoot the picture, as 0.334 and 0.667 do


def _editable(db: Db, ids: Iterable[int]) -> list[Photo]:
    """Videos among them are passed over."""
    found = photos.read(db, existing_photos(db, ids)).values()
    if any(photo.prints for photo in found):
        raise Refused(_("That sheet is split into prints. Edit one of the prints."))
    if not (stills := [photo for photo in found if photo.kind == "photo"]):
        raise Refused(_("Only photos can be edited, not videos."))
    return stills


def _checked(photo: Photo, edit: Edit) -> Edit:
    if not abs(edit.angle) <= LARGEST_ANGLE:
        message = _("The angle must lie between -{limit} and {limit} degrees. Rotate the photo for more.")
        raise Refused(message.format(limit=round(LARGEST_ANGLE)))
    if not 0 <= edit.strength <= 1:
        raise Refused(_("The strength must lie between 0 and 1."))
    if not edit.crops:
        return edit
    if not all(map(math.isfinite, edit.box)) or not all(0 < side < 1 for side in edit.box.centre):
        raise _outside()
    if min(edit.box[2:]) > 0:
        edit = edit.fitted(photo.whole_size)
    if min(edit.size_of(photo.whole_size)) < SMALLEST_SIDE:
        raise Refused(_("A crop must be at least {limit} pixels wide and high.").format(limit=SMALLEST_SIDE))
    return edit


def _outside() -> Refused:
    return Refused(_("The crop must lie inside the picture, in fractions from 0 to 1."))


def _store(db: Db, photo: Photo, edit: Edit) -> None:
    faces = edits.faces_in(db, [photo.id])
    before = set(edits.faces_out_of_sight(db, faces))
    edits.put(db, photo.id, _checked(photo, edit).turned(-photos.extra_turns(db, photo.id)))
    after = set(edits.faces_out_of_sight(db, faces))
    # Whoever is cropped away must stay known, so that their name can be kept out of exports.
    for face, person, _confidence in assignments.guessed(db, after - before):
        labels.give(db, [face], Label.HELD, person)
    if moved := before ^ after:
        assignments.apply_corrections(db, moved)
        assignments.renew_anchors(db)
        infer_again(db, moved)


class EditCorrections(Corrector):
    def edit(self, photo: int, edit: Edit) -> Outcome:
        """In place of any earlier edit, and of the picture as it is turned now."""
        with self._step() as step:
            _store(step.db, _editable(step.db, [photo])[0], edit)
            return step.done(_("Edit a photo"))

    def crop(self, photo: int, box: Box, angle: float = 0.0) -> Outcome:
        """In fractions of the whole upright picture. It replaces an earlier crop, and leaves the tone."""
        inside = box.clipped()
        if not all(abs(ours - theirs) <= ROUNDING for ours, theirs in zip(box, inside, strict=True)):
            raise _outside()
        with self._step() as step:
            (found,) = _editable(step.db, [photo])
            _store(step.db, found, replace(found.edit, box=inside, angle=angle))
            return step.done(_("Crop a photo"))

    def enhance(self, ids: Iterable[int], strength: float = 1.0) -> Outcome:
        """0 takes it back. Crops stay."""
        with self._step() as step:
            for photo in (chosen := _editable(step.db, ids)):
                _store(step.db, photo, replace(photo.edit, strength=strength))
            count = len(chosen)
            if strength:
                label = ngettext("Enhance {count} photo", "Enhance {count} photos", count)
            else:
                label = ngettext("Take Enhance off {count} photo", "Take Enhance off {count} photos", count)
            return step.done(label.format(count=count))

    def revert(self, ids: Iterable[int]) -> Outcome:
        """Takes back crop, angle and Enhance. Turns stay."""
        with self._step() as step:
            for photo in (chosen := _editable(step.db, ids)):
                _store(step.db, photo, UNEDITED)
            label = ngettext("Revert {count} photo", "Revert {count} photos", len(chosen))
            return step.done(label.format(count=len(chosen)))
