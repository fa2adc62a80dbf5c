"""Edits the tags of an MP4, MOV or 3GP file where they are, so that every track and all other tags stay."""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import BinaryIO

from famgui.domain.withheld import Withheld
from famgui.media.heif import box
from famgui.media.video.mentions import is_in_tag
from famgui.media.video.writer import display_matrix

EPOCH = datetime(1904, 1, 1)
LARGEST_TAGS = 2**27  # bytes; the index of a twelve-hour video takes a fraction of this
_FOOTAGE = (b"ftyp", b"mdat", b"moof", b"mfra", b"sidx", b"styp")
_PARENTS = (b"moov", b"trak", b"mdia", b"udta", b"meta", b"ilst")
_HEADERS = (b"mvhd", b"tkhd", b"mdhd")
_STRUCTURE = (*_HEADERS, b"minf", b"edts", b"tref", b"tapt", b"mvex", b"iods", b"hdlr", b"keys")
_MOMENT = re.compile(rb"\d{4}([-:])\d\d[-:]\d\d([T ])\d\d:\d\d:\d\d")
_ZONE = re.compile(_MOMENT.pattern + rb"(?:\.\d+)?([+-]\d\d):?(\d\d)")


@dataclass(frozen=True)
class Edits:
    withheld: Withheld
    orientation: int | None = None  # None where it stays
    is_new_date: bool = False
    taken: datetime | None = None  # None for a date that is too vague for these tags


def edit(path: Path, edits: Edits) -> bool:
    """False where the file's layout is not understood. It may then be half edited."""
    if not (edits.withheld or edits.orientation or edits.is_new_date):
        return True
    with path.open("r+b") as file:
        try:
            for kind, start, body, end in list(_boxes(file)):
                if kind in _FOOTAGE:
                    continue
                if end - start > LARGEST_TAGS:
                    return False
                file.seek(body)
                old = file.read(end - body)
                if (new := _edited(kind, old, edits, _zone(old))) != old:
                    file.seek(start)
                    file.write(_padded(kind, new, end - start))
        except (ValueError, struct.error):
            return False
    return True


def _edited(kind: bytes, body: bytes, edits: Edits, zone: timedelta) -> bytes | None:
    """None for a box that must go."""
    if kind in _PARENTS:
        flags = 4 if kind == b"meta" and body[4:8] != b"hdlr" else 0  # MP4's has them, and QuickTime's not
        inner = body[flags:]
        old = [(name, inner[start:end]) for name, _head, start, end in _boxes(io.BytesIO(inner))]
        new = [(name, _edited(name, data, edits, zone)) for name, data in old]
        if new == old:
            return body
        return body[:flags] + b"".join(box(name, data) for name, data in new if data is not None)
    if kind in _HEADERS:
        return _header(kind, body, edits, zone)
    if kind in _STRUCTURE:
        return body
    if edits.withheld and is_in_tag(body, edits.withheld):
        return None
    if edits.is_new_date and _MOMENT.search(body):
        if not edits.taken:
            return None
        day, time = edits.taken.isoformat(timespec="seconds").encode().split(b"T")
        return _MOMENT.sub(lambda old: day.replace(b"-", old[1]) + old[2] + time, body)
    return body


def _header(kind: bytes, body: bytes, edits: Edits, zone: timedelta) -> bytes:
    data, width = bytearray(body), 8 if body[:1] == b"\1" else 4
    if edits.is_new_date:
        seconds = round((edits.taken - EPOCH - zone).total_seconds()) if edits.taken else 0
        stamp = seconds if 0 < seconds < 256**width else 0
        struct.pack_into(f"{2 * width}s", data, 4, stamp.to_bytes(width) * 2)  # created, and modified
    if kind == b"tkhd" and edits.orientation and any(body[-8:]):  # a track of sound has no width or height
        size = struct.unpack(">2i", body[-8:])
        struct.pack_into(">9i", data, len(data) - 44, *display_matrix(edits.orientation, size))
    return bytes(data)


def _zone(body: bytes) -> timedelta:
    """Where none is stated the wall clock stands in for UTC, as in many cameras."""
    if not (found := _ZONE.search(body)):
        return timedelta()
    return timedelta(hours=int(found[3]), minutes=int(found[3][:1] + found[4]))


def _boxes(file: BinaryIO) -> Iterator[tuple[bytes, int, int, int]]:
    """Each box's type, its start, the start of its content, and its end."""
    start, length = 0, file.seek(0, io.SEEK_END)
    while start + 8 <= length:
        file.seek(start)
        size, kind = struct.unpack(">I4s", file.read(8))
        if size == 1:
            size = int.from_bytes(file.read(8))
        end = start + size if size else length
        if not file.tell() <= end <= length:
            raise ValueError(kind)
        yield kind, start, file.tell(), end
        start = end


def _padded(kind: bytes, body: bytes | None, size: int) -> bytes:
    """A `free` box takes up the room that was gained, since the index holds places in the file."""
    whole = b"" if body is None else box(kind, body)
    if not (room := size - len(whole)):
        return whole
    if room < 8:  # only the zeros that may end a list of tags have gone
        return box(kind, (body or b"") + bytes(room))
    return whole + box(b"free", bytes(room - 8))
