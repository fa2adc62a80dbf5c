"""What exports need of cropped photos and prints: whom they leave out, and who is where in the whole file."""

from collections.abc import Iterable, Mapping

from famgui.catalog import assignments, edits, people, photos, prints
from famgui.catalog.sql import Db
from famgui.domain.box import Box
from famgui.domain.edits import box_on_sheet
from famgui.domain.photos import Photo
from famgui.domain.withheld import Withheld


def names_left_out(
    db: Db, chosen: Iterable[Photo], mentioned: Mapping[int, list[int]]
) -> dict[int, tuple[str, ...]]:
    """By photo: every name of those who are in its file and not in its picture, or may be.

    `mentioned` holds, by stack, the people whom files name without a box.
    """
    framed = [photo for photo in chosen if photo.edit.crops or photo.sheet]
    named = people.names(db).keys() if framed else set()
    found = {}
    for photo in framed:
        cropped = assignments.stated(db, edits.faces_out_of_sight(db, edits.faces_in(db, [photo.id])))
        gone = {face.person for face in cropped if face.person}.union(mentioned.get(photo.stack, ()))
        # A face that nobody has named could be anyone whom the caption or the file's name mentions.
        if any(
            not face.is_dismissed and not (face.is_confirmed and face.person in named) for face in cropped
        ):
            gone.update(named)
        if photo.sheet:
            gone |= _elsewhere_on_sheet(db, photo, photo.sheet, mentioned)
        gone -= {face.person for face in assignments.in_photos(db, [photo.id])}
        found[photo.id] = tuple(sorted(people.all_names_of(db, gone)))
    return found


def _elsewhere_on_sheet(db: Db, photo: Photo, sheet: int, mentioned: Mapping[int, list[int]]) -> set[int]:
    """But for those whom a caption names that was written for this very print."""
    others = assignments.in_photos(db, (each.photo for each in prints.of_sheets(db, [sheet])))
    on_sheet = assignments.stated(db, edits.faces_in(db, [sheet]))
    found = {person for person in [*(it.person for it in others), *(it.person for it in on_sheet)] if person}
    found.update(mentioned.get(sheet, ()))
    if (caption := photo.caption) and caption != photos.read(db, [sheet])[sheet].caption:
        return {person for person in found if not Withheld(people.all_names_of(db, [person])).is_in(caption)}
    return found


def faces_in_file(db: Db, photo: Photo, shown: Mapping[int, int]) -> list[tuple[int, Box]]:
    """(person, box) in the whole of a cropped photo or a split sheet, as it is turned.

    `shown` holds the person of each face in sight that may be tagged. Those of a sheet are in its prints.
    """
    cut = {each.photo: each.corners for each in prints.of_sheets(db, [photo.id])}
    in_prints = edits.faces_in(db, cut)
    own = set(edits.faces_in(db, [photo.id])).difference(prints.same_faces_on_sheets(db, in_prints))
    found = []
    for face in assignments.stated(db, [*own, *in_prints]):
        if person := face.person if face.is_confirmed else shown.get(face.face):
            box = box_on_sheet(face.box, cut[face.photo]) if face.photo in cut else face.box
            found.append((person, box.turned(photos.extra_turns(db, photo.id))))
    return sorted(found, key=lambda pair: pair[1].left)
