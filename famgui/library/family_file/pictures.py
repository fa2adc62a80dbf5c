"""Finds a family file's photos and faces in a library."""

import json
import math
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from famgui.catalog import corrections, details, exchange, indexed, prints
from famgui.catalog.corrections import Correction
from famgui.catalog.exchange import KnownFace, KnownPhoto
from famgui.catalog.indexed import STILL, Content, FaceState, Timing
from famgui.catalog.prints import StoredPrint
from famgui.catalog.sql import Db
from famgui.domain.edits import is_in_picture
from famgui.domain.errors import Refused
from famgui.domain.family_file import SAME_FRAME, FaceEntry, FamilyFile, PhotoEntry, Rendition, Row
from famgui.domain.video import Sighting, pack_path, shared_sightings, unpack_path
from famgui.library.correct.prints import MOST_PRINTS, photo_for
from famgui.library.family_file.frames import Placement, between, upright
from famgui.library.family_file.statements import Ledger, digest

SAME_FACE = 0.3  # overlap; one library may have drawn the box that the other detected
SAME_BOX = 0.9  # a face that turned out to be a pet's is an animal in the tags of its copy
SAME_CORNER = 0.03  # of a sheet


class Match(NamedTuple):
    photo: int
    placement: Placement  # from the file's photo to this one


def _upright(content: Content | PhotoEntry) -> int:
    return upright(content.orientation, content.turns)


def _renditions(entry: PhotoEntry) -> list[Rendition]:
    return [Rendition(entry.digest, _upright(entry), SAME_FRAME, False), *entry.renditions]


def find_photos(db: Db, entries: Mapping[int, PhotoEntry]) -> dict[int, Match]:
    """Those that have the same pixels here, or that an earlier exchange showed to be the same photo.

    A photo that has a file is preferred to one that is deleted.
    """
    own, others = exchange.by_digest(db), defaultdict(list)
    for photo, other, *rest in corrections.rows(db, Correction.RENDITION):
        others[other].append((photo, *rest))
    digests = {each.digest for entry in entries.values() for each in _renditions(entry)}
    ids = [photo for it in digests for photo in (*own.get(it, ()), *(row[0] for row in others.get(it, ())))]
    known = exchange.photos(db, ids)

    def candidates(entry: PhotoEntry) -> Iterable[Match]:
        for theirs, orientation, matrix, edited in _renditions(entry):
            there = Placement(matrix, edited)
            for photo in sorted(
                own.get(theirs, ()), key=lambda it: _upright(known[it].content) != orientation
            ):
                yield Match(photo, there.then(between(orientation, _upright(known[photo].content))))
            for photo, ours, back, is_edited in others.get(theirs, ()):
                here = Placement(tuple(json.loads(back)), bool(is_edited)).inverse()
                yield Match(photo, there.then(between(orientation, ours)).then(here))

    found = {}
    for number, entry in entries.items():
        is_still = entry.seconds is None
        alike = (it for it in candidates(entry) if (known[it.photo].content.seconds is None) == is_still)
        if best := min(alike, key=lambda match: not known[match.photo].has_file, default=None):
            found[number] = best
    return found


def await_photo(db: Db, content: Content, placement: Placement) -> Match:
    """The photo for a file that the next scan will find. `placement` leads to its upright picture."""
    known = indexed.recognise(db, content.digest, content.orientation)
    photo = known[0] if known else indexed.add_photo(db, content)
    return Match(photo, placement.then(between(_upright(content), _upright(indexed.content(db, photo)))))


def remember_renditions(
    db: Db, entries: Mapping[int, PhotoEntry], matches: Mapping[int, Match], known: Mapping[int, KnownPhoto]
) -> None:
    """So that both libraries know these photos without a guess from now on."""
    there = {row[:2] for row in corrections.rows(db, Correction.RENDITION)}
    rows = []
    for number, (photo, placement) in matches.items():
        for theirs, orientation, matrix, edited in _renditions(entries[number]):
            if theirs != known[photo].content.digest and (photo, theirs) not in there:
                way = placement.inverse().then(Placement(matrix, edited))
                if way.is_sound:
                    rows.append((photo, theirs, orientation, json.dumps(way.matrix), way.edited))
    corrections.put_all(db, Correction.RENDITION, rows)


def split_sheets(
    db: Db, rows: Iterable[Row], family: FamilyFile, matches: dict[int, Match], ledger: Ledger
) -> int:
    """Adds the prints to `matches`, and returns how many are new. A sheet stays as the user has split it."""
    on_sheets = defaultdict(list)
    for row in rows:
        matches.pop(row[0], None)
        on_sheets[row[1]].append(row)
    made = []
    for number, theirs in on_sheets.items():
        if number not in matches or not matches[number].placement.is_only_turned:
            continue
        sheet, placement = matches[number]
        ours, statement = prints.of_sheets(db, [sheet]), digest("split", family.photos[number].digest.hex())
        may_split = not (ours or ledger.has_met([statement])) and _can_be_split(db, sheet)
        ledger.note(statement)
        for photo, _sheet, place, *sides in theirs[:MOST_PRINTS]:
            corners = prints.rounded(tuple(map(placement.point, sides[::2], sides[1::2])))
            for each in ours:
                if max(map(math.dist, each.corners, corners)) <= SAME_CORNER:
                    matches[photo] = Match(each.photo, Placement())
            if may_split:
                with suppress(Refused):
                    prints.put(db, StoredPrint(new := photo_for(db, sheet, corners), sheet, place, corners))
                    indexed.set_models(db, new, None)
                    matches[photo] = Match(new, Placement())
                    made.append(new)
    details.refresh(db, made)
    return len(made)


def _can_be_split(db: Db, sheet: int) -> bool:
    content = indexed.content(db, sheet)
    is_one_page = content.seconds is None and len(content.digest or b"") <= indexed.START_BYTES
    kinds = Correction.WHOLE_PHOTO, Correction.PRINT, Correction.EDIT
    return is_one_page and not any(corrections.rows(db, kind, [sheet]) for kind in kinds)


def find_faces(
    db: Db, family: FamilyFile, matches: Mapping[int, Match], unread: Container[int]
) -> dict[int, KnownFace]:
    """By their numbers in the file. A named face that the library lacks is added, as a box yet to be drawn.

    In the `unread` photos every face is added, for the scan to find again.
    """
    ours: dict[int, list[KnownFace]] = defaultdict(list)
    theirs: dict[int, dict[int, FaceEntry]] = defaultdict(dict)
    for face in exchange.faces(db, {match.photo for match in matches.values()}):
        if face.state != FaceState.LOST:
            ours[face.photo].append(face)
    for number, entry in family.faces.items():
        if entry.photo in matches and (placed := _placed(entry, matches[entry.photo])):
            theirs[entry.photo][number] = placed
    named = {face for face, _label, person in family.rows.get(Correction.FACE_LABEL, ()) if person}
    found: dict[int, KnownFace] = {}
    for photo, entries in ((matches[number].photo, entries) for number, entries in theirs.items()):
        found |= (same := _pair_off(entries, ours[photo]))
        for number, (_photo, box, kind, track) in entries.items():
            if number not in same and (photo in unread or number in named):
                timing, is_drawn = Timing(*track) if track else STILL, photo not in unread
                added = indexed.add_face(db, photo, box, is_drawn, timing, kind)
                found[number] = KnownFace(
                    added, photo, box, kind, timing, FaceState.HERE, not is_drawn, None, 0
                )
                ours[photo].append(found[number])
    return found


def _placed(entry: FaceEntry, match: Match) -> FaceEntry | None:
    """None for a face outside the library's picture."""
    if match.placement.matrix == SAME_FRAME:
        return entry
    if not is_in_picture(box := match.placement.box(entry.box), entry.kind):
        return None
    if track := entry.track:
        moved = (Sighting(time, match.placement.box(at).clipped()) for time, at in unpack_path(track[3]))
        track = (*track[:3], pack_path(it for it in moved if it.box.area))
    return entry._replace(box=box.clipped(), track=track)


def _pair_off(theirs: Mapping[int, FaceEntry], ours: list[KnownFace]) -> dict[int, KnownFace]:
    """The best pairs first, and each face once."""
    paths = {face.id: unpack_path(face.timing.path) for face in ours if face.timing.path}
    merits = []
    for number, entry in theirs.items():
        path = unpack_path(entry.track[3]) if entry.track else []
        for at, face in enumerate(ours):
            merit = shared_sightings(path, paths.get(face.id, ())) if path else entry.box.overlap(face.box)
            differs = entry.kind.is_animal != face.kind.is_animal
            if merit >= (SAME_BOX if differs else SAME_FACE):
                merits.append((differs, not face.is_there, -merit, number, at))
    pairs: dict[int, int] = {}
    for *_merit, number, at in sorted(merits):
        if number not in pairs and at not in pairs.values():
            pairs[number] = at
    return {number: ours[at] for number, at in pairs.items()}
