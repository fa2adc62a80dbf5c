"""The container of HEIC and AVIF files: how the picture is turned, where it lies, and its XMP."""

import re
import struct
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from famgui.media.orientation import combined

Property = tuple[bytes, bytes, bool]  # its type, its content, and whether a decoder must understand it
Reference = tuple[bytes, int, list[int]]  # its type, the item that refers, and those referred to

TURNS = (b"irot", b"imir")
_ANTICLOCKWISE = (1, 8, 3, 6)  # the EXIF orientation of each angle that `irot` can state
_XMP_TYPE = b"application/rdf+xml"
XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")  # of the box that holds XMP in CR3 and MP4
_DAMAGE = (LookupError, struct.error)
_TIFF_START = re.compile(rb"II\*\0|MM\0\*")
_FIELDS = {0: "0s", 4: "I", 8: "Q"}  # by size; one of no bytes reads as b"", which stands for zero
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
        return orientation_of(items_of(data).main_properties)
    except _DAMAGE:
        return None


def orientation_of(properties: Iterable[tuple[bytes, bytes]]) -> int | None:
    steps = [
        _ANTICLOCKWISE[body[0] & 3] if kind == b"irot" else (4, 2)[body[0] & 1]
        for kind, body in properties
        if kind in TURNS
    ]
    return combined(*steps) if steps else None


def coded_colours(data: bytes) -> tuple[int, int] | None:
    """The primaries and the transfer curve, as ITU-T H.273 numbers them. None beside a profile."""
    try:
        items = items_of(data)
        tile = items.references(b"dimg").get(items.main, [items.main])[0]
        properties = items.properties(tile) + items.main_properties
        stated = {bytes(body[:4]): body for kind, body in properties if kind == b"colr"}
        return struct.unpack_from(">4xHH", stated[b"nclx"]) if stated.keys() == {b"nclx"} else None
    except _DAMAGE:
        return None


def coded_ranges(data: bytes) -> list[tuple[int, int]]:
    """The start and end of each compressed tile of the main picture. Empty for an unusual layout."""
    try:
        items = items_of(data)
        tiles = dict.fromkeys(items.references(b"dimg").get(items.main, [items.main]))
        return [part for tile in tiles for part in items.ranges(tile)]
    except _DAMAGE:
        return []


def xmp_packets(data: bytes) -> list[bytes]:
    """Those about the main picture, not a depth or gain map. Canon's CR3 has a box for its own."""
    try:
        top = boxes(memoryview(data))
        if canon := [bytes(body[16:]) for kind, body in top if kind == b"uuid" and body[:16] == XMP_UUID]:
            return canon[:1]
        items = items_of(data)
        return [items.content(data, item) for item in items.xmp()[:MOST_PIECES]]
    except _DAMAGE:
        return []


def exif_block(data: bytes) -> bytes | None:
    """The main picture's EXIF, which has the form of a TIFF file. Exiv2 misses it in some layouts."""
    try:
        items = items_of(data)
        block = items.content(data, items.about_main(b"Exif")[0])
    except _DAMAGE:
        return None
    found = _TIFF_START.search(block)
    return block[found.start() :] if found else None


def stored_size(data: bytes) -> tuple[int, int]:
    """Of the main picture, once cropped and before it is turned."""
    properties = dict(items_of(data).main_properties)
    if crop := properties.get(b"clap"):
        width, per_width, height, per_height = struct.unpack_from(">4I", crop)
        return width // per_width, height // per_height
    return struct.unpack_from(">II", properties[b"ispe"], 4)


def items_of(data: bytes) -> "Items":
    return _parsed(bytes(dict(boxes(memoryview(data)))[b"meta"]))


class Items:
    """The index of a file's pictures, tiles and metadata."""

    def __init__(self, index: bytes) -> None:
        self.meta = {kind: bytes(body) for kind, body in boxes(memoryview(index)[4:])}
        self.main = int.from_bytes(self.meta[b"pitm"][4:])

    @property
    def main_properties(self) -> list[tuple[bytes, bytes]]:
        return self.properties(self.main)

    def properties(self, item: int) -> list[tuple[bytes, bytes]]:
        return [(kind, body) for kind, body, _essential in self.all_properties.get(item, ())]

    @cached_property
    def all_properties(self) -> dict[int, list[Property]]:
        """By item. The file lists each property once, and links items to them by numbers from one."""
        tables = dict(boxes(memoryview(self.meta[b"iprp"])))
        listed, links = [(kind, bytes(body)) for kind, body in boxes(tables[b"ipco"])], tables[b"ipma"]
        id_size, link_size = (4 if links[0] else 2), (2 if links[3] & 1 else 1)
        essential, position, properties = 1 << 8 * link_size - 1, 8, dict[int, list[Property]]()
        while position < len(links) and len(properties) < MOST_BOXES:
            item, start = int.from_bytes(links[position : position + id_size]), position + id_size + 1
            position = start + links[start - 1] * link_size
            found = (divmod(number, essential) for number in numbers(links[start:position], link_size))
            known = [(*listed[at - 1], bool(flag)) for flag, at in found if 0 < at <= len(listed)]
            properties.setdefault(item, known)
        return properties

    def references(self, wanted: bytes) -> dict[int, list[int]]:
        return {item: to for kind, item, to in self.all_references if kind == wanted}

    @cached_property
    def all_references(self) -> list[Reference]:
        table = memoryview(self.meta.get(b"iref", bytes(4)))
        size = 4 if table[0] else 2
        return [
            (kind, int.from_bytes(body[:size]), numbers(body[size + 2 :], size))
            for kind, body in boxes(table[4:])
        ]

    def about_main(self, kind: bytes) -> list[int]:
        about = self.references(b"cdsc")
        items = (item for item, entry in self.types.items() if entry.startswith(kind))
        return [item for item in items if self.main in about.get(item, [self.main])]

    def xmp(self) -> list[int]:
        return [item for item in self.about_main(b"mime") if _XMP_TYPE in self.types[item]]

    def content(self, data: bytes, item: int) -> bytes:
        return b"".join(data[start:end] for start, end in self.ranges(item)[:MOST_PIECES])

    def inline(self, item: int) -> bytes:
        """The content of a small item that is kept in the index, as a grid's is."""
        method, ((offset, length),) = self.locations[item]
        if method != 1:
            raise LookupError(item)
        return self.meta[b"idat"][offset : offset + length]

    def ranges(self, item: int) -> list[tuple[int, int]]:
        method, pieces = self.locations[item]
        if method or not all(length for _offset, length in pieces):
            raise LookupError(item)
        return [(offset, offset + length) for offset, length in pieces]

    @cached_property
    def types(self) -> dict[int, bytes]:
        """Each item's four-letter type, followed by its name and content type."""
        table, types = memoryview(self.meta[b"iinf"]), {}
        for _kind, entry in boxes(table[8 if table[0] else 6 :]):
            end = 8 if entry[0] > 2 else 6
            types[int.from_bytes(entry[4:end])] = bytes(entry[end + 2 :])
        return types

    @cached_property
    def locations(self) -> dict[int, Location]:
        table = self.meta[b"iloc"]
        version, (offset, length), (base, index) = table[0], divmod(table[4], 16), divmod(table[5], 16)
        if not length:
            raise LookupError(length)
        number = "I" if version >= 2 else "H"
        row = struct.Struct(f">{number}{'H' if version else '0s'}2x{_FIELDS[base]}H")
        piece = struct.Struct(f">{index if version else 0}x{_FIELDS[offset]}{_FIELDS[length]}")
        (rows,), position = struct.unpack_from(">" + number, table, 6), 6 + struct.calcsize(number)
        locations = {}
        for _row in range(rows):
            item, method, start, count = row.unpack_from(table, position)
            position += row.size + count * piece.size
            pieces = piece.iter_unpack(table[position - count * piece.size : position])
            locations[item] = Location(method or 0, [((start or 0) + (at or 0), size) for at, size in pieces])
        return locations


_parsed = lru_cache(maxsize=4)(Items)  # one file's index is asked for several times in a row


def box(kind: bytes, body: bytes | memoryview) -> bytes:
    return struct.pack(">I4s", len(body) + 8, kind) + body


def numbers(data: memoryview, size: int) -> list[int]:
    return [int.from_bytes(data[at : at + size]) for at in range(0, len(data), size)]


def boxes(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    return ((kind, data[start:end]) for kind, start, end in spans(data))


def spans(data: bytes | memoryview) -> Iterator[tuple[bytes, int, int]]:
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
