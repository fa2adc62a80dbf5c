"""The family file as JSON. Whatever is read is untrusted, so each value and reference is checked."""

import json
import struct
from collections import Counter
from collections.abc import Callable, Container, Mapping, Sized
from typing import Any, TypeVar

import xxhash

from famgui.catalog.corrections import Correction
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.catalog.tables import table
from famgui.domain.box import Box
from famgui.domain.errors import FamguiError
from famgui.domain.family_file import Copy, FaceEntry, FamilyFile, Matrix, PhotoEntry, Reach, Rendition, Row
from famgui.domain.people import PersonKind
from famgui.domain.video import unpack_path
from famgui.i18n import _
from famgui.library.family_file.frames import Placement
from famgui.library.family_file.rules import RULES, any_id, line, maybe, real, travelling, whole
from famgui.media.limits import MAX_NAMES, MEGABYTE

T = TypeVar("T")

NAME = "famgui-family.json"
FORMAT, VERSION = "famgui family file", 1
MAX_BYTES = 250 * MEGABYTE  # 100,000 photos with every face confirmed take about 40 MB
MAX_PHOTOS, MAX_FACES, MAX_PEOPLE, MAX_ALBUMS, MAX_TIES = 500_000, 2_000_000, 50_000, 20_000, 200_000
MAX_ROLES = 2000
MAX_IDS = 16  # of one person or album, and renditions of one photo

_orientation, _side, _seconds, _flag = whole(1, 8), whole(1, 2**20), real(0, 2**22), whole(0, 1)
_near_picture = real(-1, 2)
_DAMAGE = ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError, struct.error


class BadFamilyFile(FamguiError):
    """The text is the reason, without the path."""


def encode(db: Db, family: FamilyFile) -> bytes:
    whole_file = {
        "format": FORMAT,
        "version": VERSION,
        "library": family.library,
        "serial": family.serial,
        "reach": family.reach.name.lower(),
        "sender": family.sender,
        "people": family.people,
        "albums": family.albums,
        "photos": family.photos,
        "faces": family.faces,
        "corrections": {
            kind: {"columns": table(db, kind).columns, "rows": rows} for kind, rows in family.rows.items()
        },
        "implied_ties": family.implied_ties,
    }
    return json.dumps(whole_file, separators=(",", ":"), default=bytes.hex).encode()


def decode(db: Db, data: bytes) -> FamilyFile:
    """Raises BadFamilyFile."""
    check_size(len(data))
    try:
        family = _family(db, json.loads(data))
    except _DAMAGE as error:
        raise BadFamilyFile(_("It is damaged, or was not made by famgui.")) from error
    family.id = xxhash.xxh3_64_intdigest(data) >> 1
    return family


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        reason = _("Its list of names and details is larger than the limit of {limit} MB.")
        raise BadFamilyFile(reason.format(limit=MAX_BYTES // MEGABYTE))


def _check_counts(*counted: tuple[Sized, int, str]) -> None:
    for things, limit, reason in counted:
        if len(things) > limit:
            raise BadFamilyFile(reason.format(limit=limit))


def _family(db: Db, found: Any) -> FamilyFile:
    if found["format"] != FORMAT:
        raise ValueError(found["format"])
    if found["version"] > VERSION:
        raise BadFamilyFile(_("It was made by a newer version of famgui. Update famgui to open it."))
    roles, ties = (
        found["corrections"].get(it, {"rows": []})["rows"] for it in (Correction.ROLE, Correction.TIE)
    )
    ties = ties + found["implied_ties"]
    _check_counts(
        (found["photos"], MAX_PHOTOS, _("It holds more than the limit of {limit:,} photos.")),
        (found["faces"], MAX_FACES, _("It holds more than the limit of {limit:,} faces.")),
        (found["people"], MAX_PEOPLE, _("It holds more than the limit of {limit:,} people.")),
        (found["albums"], MAX_ALBUMS, _("It holds more than the limit of {limit:,} albums.")),
        (roles, MAX_ROLES, _("It holds more than the limit of {limit:,} roles.")),
        (ties, MAX_TIES, _("It holds more than the limit of {limit:,} ties.")),
    )
    family = FamilyFile(
        library=line(found["library"]),
        serial=any_id(found["serial"]),
        reach=max(Reach[found["reach"].upper()], Reach.OWNER),
        sender=line(found["sender"]),
        people=_numbered(found["people"], _lasting_ids),
        albums=_numbered(found["albums"], _lasting_ids),
        photos=_numbered(found["photos"], _photo),
        faces=_numbered(found["faces"], _face),
    )
    for face in family.faces.values():
        if (family.photos[face.photo].seconds is None) != (face.track is None):
            raise ValueError(face)
    in_photos = Counter(face.photo for face in family.faces.values() if not face.track)
    if max(in_photos.values(), default=0) > MAX_NAMES:
        reason = _("One of its photos has more than the limit of {limit:,} faces.")
        raise BadFamilyFile(reason.format(limit=MAX_NAMES))
    _read_rows(db, family, found["corrections"], found["implied_ties"])
    return family


def _numbered(entries: Mapping[str, Any], read: Callable[[Any], T]) -> dict[int, T]:
    return {any_id(int(number)): read(entry) for number, entry in entries.items()}


def _lasting_ids(ids: Any) -> tuple[str, ...]:
    if not isinstance(ids, list) or not 1 <= len(ids) <= MAX_IDS:
        raise ValueError(ids)
    return tuple(_digest(each).hex() for each in ids)


def _digest(text: Any) -> bytes:
    if not 1 <= len(digest := bytes.fromhex(text)) <= 64:
        raise ValueError(text)
    return digest


def _matrix(numbers: Any) -> Matrix:
    if not Placement(matrix := tuple(map(float, numbers))).is_sound:
        raise ValueError(numbers)
    return matrix


def _photo(entry: Any) -> PhotoEntry:
    digest, orientation, turns, width, height, seconds, renditions, copy = entry
    if len(renditions) > MAX_IDS:
        raise ValueError(renditions)
    return PhotoEntry(
        _digest(digest),
        _orientation(orientation),
        whole(0, 3)(turns),
        _side(width),
        _side(height),
        maybe(_seconds)(seconds),
        tuple(
            Rendition(_digest(other), _orientation(upright), _matrix(matrix), bool(_flag(edited)))
            for other, upright, matrix, edited in renditions
        ),
        None if copy is None else _copy(*copy),
    )


def _copy(name: Any, side: Any, matrix: Any, edited: Any) -> Copy:
    if not isinstance(name, str) or not name.encode() or "\0" in name:
        raise ValueError(name)
    return Copy(name, _side(side), _matrix(matrix), bool(_flag(edited)))


def _face(entry: Any) -> FaceEntry:
    photo, sides, kind, track = entry
    box = Box(*map(_near_picture, sides))
    if min(box.clipped()[2:]) <= 0:
        raise ValueError(box)
    if track is not None:
        time, start, end, path = track
        track = _seconds(time), _seconds(start), _seconds(end), bytes.fromhex(path)
        for sighting in unpack_path(track[3]):
            Box(*map(_near_picture, sighting.box))
    return FaceEntry(any_id(photo), box, PersonKind(kind), track)


def _read_rows(db: Db, family: FamilyFile, stated: Any, implied_ties: Any) -> None:
    present: dict[str, Container[int]] = {
        "people": family.people,
        "photos": family.photos,
        "faces": family.faces,
    }
    family.unknown = sum(len(part["rows"]) for part in stated.values())
    for kind in travelling(family.reach):
        shape, part = table(db, kind), stated.get(kind)
        if part and part["columns"] == shape.columns:
            family.rows[kind] = _checked(db, kind, part["rows"], present)
            family.unknown -= len(part["rows"])
        if shape.subject == "id":
            present[kind] = {row[0] for row in family.rows.get(kind, ())}
    family.implied_ties = _checked(db, Correction.TIE, implied_ties, present)
    if any(row[0] not in family.albums for row in family.rows.get(Correction.ALBUM, ())):
        raise ValueError(family.albums)


def _checked(db: Db, kind: Correction, rows: Any, present: Mapping[str, Container[int]]) -> list[Row]:
    shape = table(db, kind)
    checks = RULES[kind].checks_for(shape)
    checked = [tuple(check(value) for check, value in zip(checks, row, strict=True)) for row in rows]
    for name, parent in shape.parents.items():
        at, there = shape.columns.index(name), present[parent]
        if any(row[at] is not None and row[at] not in there for row in checked):
            raise ValueError(name)
    if not all(map(_IS_SOUND.get(kind, bool), checked)):
        raise ValueError(kind)
    return checked


# What the columns of one row must have in common.
_IS_SOUND: dict[Correction, Callable[[Row], bool]] = {
    Correction.DATE: lambda row: (row[1] is None) == (row[2] is None),
    Correction.FACE_LABEL: lambda row: (row[2] is None) == (row[1] in (Label.STRANGER, Label.NOT_A_FACE)),
}
