"""Puts an XMP packet or an orientation into a WebP or TIFF file, leaving every other byte of it in place."""

import re
import struct
from collections.abc import Callable

from famgui.domain.errors import UnreadableFile

_WEBP_HAS_XMP, _WEBP_HAS_EXIF, _WEBP_HAS_ALPHA = 0x04, 0x08, 0x10
_TIFF_XMP, _TIFF_ORIENTATION, _BYTES, _SHORT = 700, 274, 1, 3
_EMPTY_TIFF = b"MM\0*\0\0\0\x08" + bytes(6)
_TIFF_ORDERS = {b"II*\0": "<", b"MM\0*": ">"}
_PACKET = re.compile(rb"<(x:x[am]pmeta|rdf:RDF)[\s>]")


def is_webp(data: bytes) -> bool:
    return data.startswith(b"RIFF") and data[8:12] == b"WEBP"


def is_tiff(data: bytes) -> bool:
    """Not BigTIFF."""
    return data[:4] in _TIFF_ORDERS


def into_webp(data: bytes, packet: bytes, size: tuple[int, int], orientation: int | None) -> bytes:
    end, position, chunks = 8 + int.from_bytes(data[4:8], "little"), 12, []
    while position < end:
        kind, length = struct.unpack_from("<4sI", data, position)
        if kind != b"XMP ":
            chunks.append((kind, data[position + 8 : position + 8 + length]))
        position += 8 + length + length % 2
    flags = _WEBP_HAS_XMP
    if orientation:
        exif = dict(chunks).get(b"EXIF", b"").removeprefix(b"Exif\0\0")
        chunks = [
            *(chunk for chunk in chunks if chunk[0] != b"EXIF"),
            (b"EXIF", with_orientation(exif, orientation)),
        ]
        flags |= _WEBP_HAS_EXIF
    kind, first = chunks[0]
    if kind == b"VP8X":
        chunks[0] = kind, bytes([first[0] | flags]) + first[1:]
    else:  # the simple layout has no room for metadata
        flags |= first[4] & _WEBP_HAS_ALPHA if kind == b"VP8L" else 0
        sides = b"".join((side - 1).to_bytes(3, "little") for side in size)
        chunks.insert(0, (b"VP8X", struct.pack("<I", flags) + sides))
    body = b"".join(
        struct.pack("<4sI", kind, len(content)) + content + bytes(len(content) % 2)
        for kind, content in [*chunks, (b"XMP ", packet)]
    )
    return b"RIFF" + struct.pack("<I", len(body) + 4) + b"WEBP" + body + data[end:]


def into_tiff(data: bytes, packet: bytes) -> bytes:
    data += bytes(len(data) % 2)
    return _with_field(data + packet, _TIFF_XMP, "HHII", _BYTES, len(packet), len(data))


def with_orientation(tiff: bytes, orientation: int) -> bytes:
    """For a TIFF file or an EXIF block, which has the same form. Anything else gives way to a new block."""
    return _with_field(
        tiff if is_tiff(tiff) else _EMPTY_TIFF, _TIFF_ORIENTATION, "HHIH2x", _SHORT, 1, orientation
    )


def _with_field(data: bytes, number: int, layout: str, *values: int) -> bytes:
    """Sets a field of the first directory: in place, or else in a copy at the end. No offset changes."""
    order = _TIFF_ORDERS[data[:4]]
    (directory,) = struct.unpack_from(order + "I", data, 4)
    (count,) = struct.unpack_from(order + "H", data, directory)
    *entries, following = struct.unpack_from(order + "12s" * count + "4s", data, directory + 2)
    fields = {struct.unpack_from(order + "H", entry)[0]: entry for entry in entries}
    field = struct.pack(order + layout, number, *values)
    if number in fields:
        start = directory + 2 + 12 * entries.index(fields[number])
        return b"".join([memoryview(data)[:start], field, memoryview(data)[start + 12 :]])
    fields[number], padding = field, bytes(len(data) % 2)
    table = [struct.pack(order + "H", len(fields)), *(fields[number] for number in sorted(fields)), following]
    header = data[:4] + struct.pack(order + "I", len(data) + len(padding))
    return b"".join([header, memoryview(data)[8:], padding, *table])


def with_packets_edited(data: bytes, edit: Callable[[bytes], bytes]) -> bytes:
    """For any format: edits each plain XMP packet where it lies, and blanks one that no longer fits."""
    position = 0
    while found := _PACKET.search(data, position):
        closing = b"</" + found[1] + b">"
        if (end := data.find(closing, found.end())) < 0:
            break
        start, position = found.start(), end + len(closing)
        old = data[start:position]
        try:
            new = edit(old)
        except UnreadableFile:
            if b"\0" in old:  # not one packet, but the start of one and the end of another
                position = found.end()
                continue
            new = b""
        if new != old:
            data = data[:start] + (new if len(new) <= len(old) else b"").ljust(len(old)) + data[position:]
    return data
