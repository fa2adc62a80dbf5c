"""Splitting a scanned sheet into prints, and taking that back. The sheet's file stays as it is."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from famgui.catalog import assignments, corrections, edits, indexed, labels, photos, prints, stacks
from famgui.catalog.corrections import Correction
from famgui.catalog.indexed import Content, FaceState
from famgui.catalog.labels import Label
from famgui.catalog.prints import StoredPrint
from famgui.catalog.sql import Db
from famgui.domain.box import Box
from famgui.domain.edits import (
    SMALLEST_SIDE,
    Corners,
    Edit,
    Outline,
    bounds,
    box_in_print,
    box_on_sheet,
    is_convex,
    is_mostly_inside,
    turned_like,
    turned_points,
)
from famgui.domain.errors import Refused
from famgui.domain.photos import Photo
from famgui.domain.reports import Outcome
from famgui.i18n import _, ngettext
from famgui.library.correct.common import Corrector, existing_photos, infer_again

MOST_PRINTS = 200  # on one sheet; a contact sheet has 36
SAME_FACE = SAME_PRINT = 0.4  # overlap


def splittable(db: Db, photo: int) -> Photo:
    """The photo, or its sheet if it is a print."""
    found = photos.read(db, existing_photos(db, [photo]))[photo]
    sheet = photos.read(db, [found.sheet])[found.sheet] if found.sheet else found
    if sheet.kind == "video":
        raise Refused(_("Only photos can be split into prints, not videos."))
    content = indexed.content(db, sheet.id)
    if content.digest is None:
        raise Refused(_("This photo has not been read yet. Try again when the scan has reached it."))
    if len(content.digest) > indexed.START_BYTES:
        message = _("{name} has several pages. Splitting it would put all but the first out of sight.")
        raise Refused(message.format(name=sheet.path.name))
    return sheet


def _split(db: Db, sheet: int, outlines: Sequence[Outline]) -> None:
    if len(outlines) > MOST_PRINTS:
        raise Refused(_("A sheet can have at most {limit} prints.").format(limit=MOST_PRINTS))
    turns = photos.extra_turns(db, sheet)
    wanted = [Outline(prints.rounded(turned_points(each.corners, -turns)), each.photo) for each in outlines]
    before = prints.of_sheets(db, [sheet])
    staying = {each.corners: each.photo for each in before if each.corners in (it.corners for it in wanted)}
    _take_back(db, [each for each in before if each.corners not in staying])
    formers = prints.former(db, sheet)
    after: dict[int, StoredPrint] = {}
    for outline in wanted:
        former = None if outline.corners in staying else _predecessor(outline, formers)
        corners = turned_like(outline.corners, former.corners) if former else outline.corners
        if (photo := staying.get(corners) or photo_for(db, sheet, corners)) not in after:
            after[photo] = StoredPrint(photo, sheet, len(after) + 1, corners)
            if corners not in staying:
                _inherit(db, after[photo], former)
    for each in after.values():
        prints.put(db, each)
    _faces_moved(db, [sheet, *after])


def _take_back(db: Db, leaving: Iterable[StoredPrint]) -> None:
    """The sheet keeps what is known of their faces. The rest waits for a print in the same place."""
    for each in leaving:
        _carry_faces(db, each.photo, each.sheet, partial(box_on_sheet, corners=each.corners))
        prints.take_back(db, each)


def _predecessor(outline: Outline, formers: Sequence[StoredPrint]) -> StoredPrint | None:
    """The print whose corners were moved, or else the one that was taken back from that place."""
    if moved := next((each for each in formers if each.photo == outline.photo), None):
        return moved
    overlaps = {each: bounds(each.corners).overlap(bounds(outline.corners)) for each in formers}
    return max(
        (each for each in formers if overlaps[each] >= SAME_PRINT), key=overlaps.__getitem__, default=None
    )


def _faces_moved(db: Db, changed: Iterable[int]) -> None:
    assignments.apply_corrections(db, faces := edits.faces_in(db, changed))
    infer_again(db, faces)


def photo_for(db: Db, sheet: int, corners: Corners) -> int:
    """The photo that those corners were before, or a new one."""
    from famgui.media.prints import print_size  # door: OpenCV and SciPy

    is_inside = all(math.isfinite(side) and 0 <= side <= 1 for corner in corners for side in corner)
    if len(corners) != 4 or not is_inside or not is_convex(corners):
        raise Refused(_("A print needs four corners on the sheet, and its sides must not cross."))
    content = indexed.content(db, sheet)
    if min(size := print_size((content.width, content.height), corners)) < SMALLEST_SIDE:
        raise Refused(_("A print must be at least {limit} pixels wide and high.").format(limit=SMALLEST_SIDE))
    digest = prints.digest_of(content.digest or b"", content.orientation, corners)
    known = indexed.recognise(db, digest, 1)
    return known[0] if known else indexed.add_photo(db, Content(digest, 1, 0, *size))


def _inherit(db: Db, new: StoredPrint, former: StoredPrint | None) -> None:
    """What was said of the print that it follows, or else of the sheet."""
    if not former:
        corrections.copy(db, stacks.shared_kinds(db, "photos"), [(new.sheet, new.photo)])
        found = edits.of_photos(db, [new.sheet, new.photo])
        if new.sheet in found and new.photo not in found:
            edits.put(db, new.photo, Edit(strength=found[new.sheet].strength))
    else:
        corrections.remove(db, Correction.FORMER_PRINT, [former.photo])
        if former.photo != new.photo:
            for kind in (kinds := corrections.about(db, "photos")):
                corrections.remove(db, kind, [new.photo])
            corrections.copy(db, kinds, [(former.photo, new.photo)])
    _carry_faces(db, new.sheet, new.photo, partial(box_in_print, corners=new.corners))
    indexed.set_models(db, new.photo, None)


def _carry_faces(db: Db, source: int, photo: int, moved: Callable[[Box], Box]) -> None:
    """Gives the photo each face of `source` that lies in it, with all that is known of that face."""
    kinds, ours = corrections.about(db, "faces"), indexed.faces(db, photo, undrawn=True, animals=True)
    portraits = {face: person for person, face in corrections.rows(db, Correction.PORTRAIT)}
    for face in indexed.faces(db, source, animals=True):
        box = moved(face.box)
        if face.state == FaceState.LOST or not is_mostly_inside(box):
            continue
        same = max(ours, key=lambda each: each.box.overlap(box), default=None)
        same = same if same and same.box.overlap(box) >= SAME_FACE else None
        if same and same.state == FaceState.FORGOTTEN:
            continue
        is_drawn = bool(corrections.rows(db, Correction.DRAWN, [face.id]))
        target = (
            same.id if same else indexed.add_face(db, photo, box.clipped(), drawn=is_drawn, kind=face.kind)
        )
        if face.state == FaceState.FORGOTTEN:
            indexed.forget_faces(db, [target])
            continue
        indexed.set_state(db, [target], FaceState.HERE)
        for kind in kinds:
            corrections.remove(db, kind, [target])
        corrections.copy(db, kinds, [(face.id, target)])
        # A name in the sheet's file is in no backup, so the print has it as a label.
        for stated in assignments.stated(db, [face.id]):
            if stated.is_confirmed:
                labels.give(db, [target], Label.ACCEPTED, stated.person)
        if face.id in portraits:
            corrections.put(db, Correction.PORTRAIT, portraits[face.id], target)
        prints.copy_guess(db, face.id, target)


class PrintCorrections(Corrector):
    def split_sheets(self, sheets: Mapping[int, Sequence[Outline]]) -> Outcome:
        """Each sheet then has just those prints. With none, it is one photo again."""
        with self._step() as step:
            for photo, outlines in sheets.items():
                _split(step.db, sheet := splittable(step.db, photo).id, outlines)
                if not outlines:
                    corrections.put(step.db, Correction.WHOLE_PHOTO, sheet)
            if count := sum(map(len, sheets.values())):
                label = ngettext("Split into {count} print", "Split into {count} prints", count)
            else:
                label = ngettext(
                    "Keep {count} sheet whole", "Keep {count} sheets whole", count := len(sheets)
                )
            return step.done(label.format(count=count))


def remove_prints(db: Db, ids: Iterable[int]) -> list[int]:
    """Within a step: takes back those of the photos that are prints, and returns them. No file is touched."""
    found = prints.read(db, ids)
    _take_back(db, found.values())
    sheets = {each.sheet for each in found.values()}
    corrections.put_all(db, Correction.WHOLE_PHOTO, ((sheet,) for sheet in sheets))
    if found:
        _faces_moved(db, sheets)
    return list(found)
