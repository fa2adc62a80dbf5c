"""The container of HEIC and AVIF files: how the picture is turned, where it lies, and its XMP."""

import io
import re
import struct
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from famgui.media.orientation import combined

_ANTICLOCKWISE = (1, 8, 3, 6)
_XMP_TYPE = b"application/rdf+xml"
_CANON_XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_DAMAGE = (LookupError, struct.error)
# Other boxes, such as a sequence's or Samsung's video index, hold offsets of their own.
_MOVABLE = frozenset({b"ftyp", b"meta", b"mdat", b"free"})
_TIFF_START = re.compile(rb"II\*\0|MM\0\*")
MOST_PIECES = 2  # of metadata, which cameras write in one
MOST_BOXES = 100_000  # a 200 MP photo has about 800 tiles


class Location(NamedTuple):
    method: int  # 0 where the pieces are counted from the start of the file
    pieces: list[tuple[int, int]]  # offset and length


def is_heif(data: bytes) -> bool:
    return data[4:8] == b"ftyp"


def container_orientation(data: bytes) -> int | None:
    """The EXIF orientation that equals the main picture's `irot` and `imir` boxes, if it has any."""
    try:
        steps = [
            _ANTICLOCKWISE[body[0] & 3] if kind == b"irot" else (4, 2)[body[0] & 1]
            for kind, body in _Items(data).main_properties()
            if kind in (b"irot", b"imir")
        ]
    except _DAMAGE:
        return None
    return combined(*steps) if steps else None


def coded_ranges(data: bytes) -> list[tuple[int, int]]:
    """The start and end of each compressed tile of the main picture. Empty for an unusual layout."""
    try:
        items = _Items(data)
        tiles = dict.fromkeys(items.references(b"dimg").get(items.main, [items.main]))
        return [part for tile in tiles for part in items.ranges(tile)]
    except _DAMAGE:
        return []


def xmp_packets(data: bytes) -> list[bytes]:
    """Those about the main picture, not a depth or gain map. Canon's CR3 has a box for its own."""
    try:
        boxes = _boxes(memoryview(data))
        if canon := [bytes(body[16:]) for kind, body in boxes if kind == b"uuid" and body[:16] == _CANON_XMP]:
            return canon[:1]
        items = _Items(data)
        return [items.content(item) for item in items.xmp()[:MOST_PIECES]]
    except _DAMAGE:
        return []


def exif_block(data: bytes) -> bytes | None:
    """The main picture's EXIF, which has the form of a TIFF file. Exiv2 misses it in some layouts."""
    try:
        items = _Items(data)
        block = items.content(items.about_main(b"Exif")[0])
    except _DAMAGE:
        return None
    found = _TIFF_START.search(block)
    return block[found.start() :] if found else None


def can_hold_xmp(data: bytes) -> bool:
    """True of what phones write: one picture with its maps, small item numbers, and the index first."""
    try:
        kinds, items = [kind for kind, _body in _boxes(memoryview(data))], _Items(data)
        versions = [items.meta[kind][0] for kind in (b"pitm", b"iinf", b"iref") if kind in items.meta]
        is_plain = not any(versions) and items.meta[b"iloc"][0] < 2 and len(items.xmp()) <= 1
        offsets = (
            offset for method, pieces in items.locations.values() if not method for offset, _ in pieces
        )
        start, _end = _media_span(data)
        is_plain &= all(start <= offset <= len(data) for offset in offsets)
        return is_plain and _MOVABLE.issuperset(kinds) and kinds[1] == b"meta"
    except _DAMAGE:
        return False


def with_xmp(data: bytes, packet: bytes) -> bytes:
    """Puts the packet at the start of the media data, and moves every item's offset to match."""
    items, brands = _Items(data), _box(*next(_boxes(memoryview(data))))
    meta, locations = dict(items.meta), dict(items.locations)
    item = next(iter(items.xmp()), None)
    if item is None:
        groups = _boxes(memoryview(meta.get(b"grpl", b"")))  # they share the items' numbers
        item = max([*locations, *items.types, *(int.from_bytes(body[4:8]) for _kind, body in groups)]) + 1
        describes = _box(b"cdsc", struct.pack(">HHH", item, 1, items.main))
        meta[b"iref"] = bytes(meta.get(b"iref", bytes(4))) + describes
    # Listed last, because Exiv2, and so digiKam, reads the last XMP even if it is a gain map's.
    entries = [
        body for _kind, body in _boxes(memoryview(meta[b"iinf"])[6:]) if int.from_bytes(body[4:6]) != item
    ]
    entries.append(memoryview(struct.pack(">B3xHH4sx", 2, item, 0, b"mime") + _XMP_TYPE + b"\0"))
    meta[b"iinf"] = struct.pack(">4xH", len(entries)) + b"".join(_box(b"infe", body) for body in entries)
    old_start, old_end = _media_span(data)
    # Placed just before the media data, so that it moves with the rest.
    locations[item] = Location(0, [(old_start - len(packet), len(packet))])

    def index(shift: int) -> bytes:
        meta[b"iloc"] = _location_table(locations, shift)
        inner = b"".join(_box(kind, body) for kind, body in meta.items())
        size = 8 + len(packet) + old_end - old_start
        return brands + _box(b"meta", bytes(4) + inner) + struct.pack(">I4s", size, b"mdat") + packet

    return index(len(index(len(packet))) - old_start) + data[old_start:]


class _Items:
    def __init__(self, data: bytes) -> None:
        self.meta: dict[bytes, bytes] = {
            kind: bytes(body) for kind, body in _boxes(dict(_boxes(memoryview(data)))[b"meta"][4:])
        }
        self._data = data
        self.main = int.from_bytes(self.meta[b"pitm"][4:])

    def main_properties(self) -> list[tuple[bytes, memoryview]]:
        tables = dict(_boxes(memoryview(self.meta[b"iprp"])))
        properties, links = list(_boxes(tables[b"ipco"])), tables[b"ipma"]
        id_size, link_size = (4 if links[0] else 2), (2 if links[3] & 1 else 1)
        position = 8
        while position < len(links):
            item, count = int.from_bytes(links[position : position + id_size]), links[position + id_size]
            start = position + id_size + 1
            position = start + count * link_size
            if item == self.main:
                mask = (1 << 8 * link_size - 1) - 1  # the top bit only marks a property as essential
                numbers = _numbers(links[start:position], link_size)
                return [properties[(number & mask) - 1] for number in numbers if number & mask]
        return []

    def references(self, wanted: bytes) -> dict[int, list[int]]:
        table = memoryview(self.meta.get(b"iref", bytes(4)))
        size = 4 if table[0] else 2
        bodies = (body for kind, body in _boxes(table[4:]) if kind == wanted)
        return {int.from_bytes(body[:size]): _numbers(body[size + 2 :], size) for body in bodies}

    def about_main(self, kind: bytes) -> list[int]:
        about = self.references(b"cdsc")
        items = (item for item, entry in self.types.items() if entry.startswith(kind))
        return [item for item in items if self.main in about.get(item, [self.main])]

    def xmp(self) -> list[int]:
        return [item for item in self.about_main(b"mime") if _XMP_TYPE in self.types[item]]

    def content(self, item: int) -> bytes:
        return b"".join(self._data[start:end] for start, end in self.ranges(item)[:MOST_PIECES])

    def ranges(self, item: int) -> list[tuple[int, int]]:
        method, pieces = self.locations[item]
        if method or not all(length for _offset, length in pieces):
            raise LookupError(item)
        return [(offset, offset + length) for offset, length in pieces]

    @cached_property
    def types(self) -> dict[int, bytes]:
        """Each item's four-letter type, followed by its name and content type."""
        table, types = memoryview(self.meta[b"iinf"]), {}
        for _kind, entry in _boxes(table[8 if table[0] else 6 :]):
            end = 8 if entry[0] > 2 else 6
            types[int.from_bytes(entry[4:end])] = bytes(entry[end + 2 :])
        return types

    @cached_property
    def locations(self) -> dict[int, Location]:
        table = self.meta[b"iloc"]
        stream, version = io.BytesIO(table[6:]), table[0]
        offset_size, length_size = divmod(table[4], 16)
        base_size, index_size = divmod(table[5], 16) if version else (table[5] >> 4, 0)

        def number(size: int) -> int:
            if len(field := stream.read(size)) < size or not length_size:
                raise IndexError(size)
            return int.from_bytes(field)

        id_size, locations = (4 if version >= 2 else 2), {}
        for _item in range(number(id_size)):
            item, method, _file, base = map(number, (id_size, 2 if version else 0, 2, base_size))
            pieces = [[*map(number, (index_size, offset_size, length_size))] for _piece in range(number(2))]
            locations[item] = Location(method, [(base + offset, length) for _index, offset, length in pieces])
        return locations


def _media_span(data: bytes) -> tuple[int, int]:
    return {kind: (start, end) for kind, start, end in reversed(list(_spans(data)))}[b"mdat"]


def _location_table(locations: dict[int, Location], shift: int) -> bytes:
    rows = [struct.pack(">B3xBBH", 1, 0x44, 0, len(locations))]  # version 1, with fields of four bytes
    for item, (method, pieces) in locations.items():
        rows.append(struct.pack(">HHHH", item, method, 0, len(pieces)))
        rows += [struct.pack(">II", offset + (0 if method else shift), length) for offset, length in pieces]
    return b"".join(rows)


def _numbers(data: memoryview, size: int) -> list[int]:
    return [int.from_bytes(data[at : at + size]) for at in range(0, len(data), size)]


def _box(kind: bytes, body: bytes | memoryview) -> bytes:
    return struct.pack(">I4s", len(body) + 8, kind) + body


def _boxes(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    return ((kind, data[start:end]) for kind, start, end in _spans(data))


def _spans(data: bytes | memoryview) -> Iterator[tuple[bytes, int, int]]:
    """Each box's type, and the start and end of its body."""
    position = 0
    for _box_number in range(MOST_BOXES):
        if position + 8 > len(data):
            break
        size, kind = struct.unpack_from(">I4s", data, position)
        start = position + 8
        if size == 1:
            (size,) = struct.unpack_from(">Q", data, start)
            start += 8
        position = position + size if size >= 8 else len(data)
        yield kind, start, position
