"""How a HEIC file's container turns its picture. libheif applies the turn but does not report it."""

import struct
from collections.abc import Iterator

from famgui.media.orientation import combined

_ANTICLOCKWISE = (1, 8, 3, 6)


def container_orientation(data: bytes) -> int | None:
    """The EXIF orientation that equals the main picture's `irot` and `imir` boxes, if it has any."""
    try:
        steps = [
            _ANTICLOCKWISE[body[0] & 3] if kind == b"irot" else (4, 2)[body[0] & 1]
            for kind, body in _main_properties(memoryview(data))
            if kind in (b"irot", b"imir")
        ]
    except (LookupError, struct.error):
        return None
    return combined(*steps) if steps else None


def _main_properties(data: memoryview) -> list[tuple[bytes, memoryview]]:
    meta = dict(_boxes(dict(_boxes(data))[b"meta"][4:]))
    main = int.from_bytes(meta[b"pitm"][4:])
    tables = dict(_boxes(meta[b"iprp"]))
    properties, links = list(_boxes(tables[b"ipco"])), tables[b"ipma"]
    id_size, link_size = (4 if links[0] else 2), (2 if links[3] & 1 else 1)
    position = 8
    while position < len(links):
        item, count = int.from_bytes(links[position : position + id_size]), links[position + id_size]
        start = position + id_size + 1
        position = start + count * link_size
        if item == main:
            mask = (1 << 8 * link_size - 1) - 1  # the top bit only marks a property as essential
            numbers = (int.from_bytes(links[at : at + link_size]) for at in range(start, position, link_size))
            return [properties[(number & mask) - 1] for number in numbers if number & mask]
    return []


def _boxes(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    position = 0
    while position + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, position)
        start = position + 8
        if size == 1:
            (size,) = struct.unpack_from(">Q", data, start)
            start += 8
        position = position + size if size >= 8 else len(data)
        yield kind, data[start:position]
