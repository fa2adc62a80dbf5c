"""Stores the shots that were found, leaving out any version whose corrections would be lost in its stack."""

from famgui.catalog import corrections, indexed, stacks
from famgui.catalog.corrections import Correction
from famgui.catalog.indexed import FaceState, StoredFace
from famgui.catalog.sql import Db
from famgui.catalog.statements import Statements
from famgui.library.stacking.framing import pass_on
from famgui.library.stacking.shots import Shot, Version

SAME_FACE = 0.4  # overlap from which two versions' boxes hold one face
SAME_START = 1.5  # seconds between the starts of one track in two versions of a video

Twins = list[tuple[int, int]]


def store(db: Db, shots: list[Shot]) -> list[int]:
    """Returns the faces that are forgotten, because they were in another version.

    Corrections are read here, under the write lock, since the user may make some while photos are compared.
    """
    present = set(indexed.existing(db, (it.photo.id for shot in shots for it in shot)))
    stated = Statements(db, present)
    merits, twins = [], []
    for shot in shots:
        rest = [version for version in shot if version.photo.id in present]  # a folder may have been removed
        faces = {version.photo.id: indexed.faces(db, version.photo.id, animals=True) for version in rest}
        while len(rest) > 1:
            stack, same, rest = _agreeing(rest, faces, stated)
            if len(stack) > 1:
                merits.append({version.photo.id: version.merit for version in stack})
                twins += same
                _take_over_turns(db, *stack)
                _take_over_framing(db, *stack)
    return stacks.join(db, merits, twins)


def _take_over_turns(db: Db, shown: Version, *others: Version) -> None:
    """A shot that the user has turned stays that way up when a better version comes."""
    given = corrections.values(db, Correction.ROTATION, [it.photo.id for it in (shown, *others)])
    turned = next((other for other in others if other.photo.id in given), None)
    if turned and turned.frame and shown.frame and shown.photo.id not in given:
        between = turned.frame.then(shown.frame.inverse()).turns
        corrections.put(db, Correction.ROTATION, shown.photo.id, (given[turned.photo.id] - between) % 4)


def _take_over_framing(db: Db, shown: Version, *others: Version) -> None:
    """From the versions whose files are gone."""
    for other in others:
        if shown.photo.path and not other.photo.path and shown.frame and other.frame:
            pass_on(db, other.photo.id, shown.photo.id, other.frame.then(shown.frame.inverse()))


def _agreeing(shot: Shot, faces: dict[int, list[StoredFace]], stated: Statements) -> tuple[Shot, Twins, Shot]:
    """The versions whose corrections agree with the best one, their twin faces, and the rest."""
    # Those that are stacked already go together. The one that will show comes first.
    in_order = sorted(shot, key=lambda it: (not it.photo.path, not stated.is_chosen(it.photo.id)))
    units: dict[int, Shot] = {}
    for version in in_order:
        units.setdefault(version.photo.shot or -version.photo.id, []).append(version)
    stack, *others = units.values()
    twins: Twins = []
    rest: Shot = []
    for unit in others:
        same = [pair for one in stack for other in unit for pair in _same_faces(one, other, faces)]
        in_best = {face.id for face in faces[stack[0].photo.id] if face.state != FaceState.LOST}
        matched = {theirs for ours, theirs in same if ours in in_best}
        hidden = {face.id for face in faces[unit[0].photo.id] if unit[0].photo.path} - matched
        kept, joining = ([version.photo.id for version in part] for part in (stack, unit))
        if stated.differ(kept, joining, same) or stated.name_any(hidden):
            rest += unit
        else:
            stack, twins = stack + unit, twins + same
    return stack, twins, rest


def _same_faces(first: Version, second: Version, faces: dict[int, list[StoredFace]]) -> Twins:
    if not first.frame or not second.frame:
        return []
    alignment = first.frame.then(second.frame.inverse())
    boxes = {one.id: alignment.box(one.box).clipped() for one in faces[first.photo.id]}
    overlaps = {
        (one.id, other.id): boxes[one.id].overlap(other.box)
        for one in faces[first.photo.id]
        for other in faces[second.photo.id]
        if abs((one.timing.start_time or 0) - (other.timing.start_time or 0)) <= SAME_START
        and one.kind.is_animal == other.kind.is_animal
    }
    pairs: dict[int, int] = {}
    for one, other in sorted(overlaps, key=lambda pair: -overlaps[pair]):
        if overlaps[one, other] >= SAME_FACE and one not in pairs and other not in pairs.values():
            pairs[one] = other
    return list(pairs.items())
