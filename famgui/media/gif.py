"""The blocks of a GIF file."""

from collections.abc import Iterator

SIGNATURES = (b"GIF87a", b"GIF89a")
END = b";"
NEEDED = (b"!\xf9", b"!\xff\x0bNETSCAPE", b"!\xff\x0bICCRGBG1", b",")  # timing, looping, colours, pixels
_EXTENSION, _PICTURE = 0x21, 0x2C


def header_size(data: bytes) -> int:
    return 13 + _palette_size(data[10])


def blocks(data: bytes) -> Iterator[bytes]:
    position = header_size(data)
    while position < len(data) and data[position] in (_EXTENSION, _PICTURE):
        start = position
        position += 2 if data[start] == _EXTENSION else 11 + _palette_size(data[start + 9])
        while position < len(data) and data[position]:
            position += 1 + data[position]
        position += 1
        yield data[start:position]


def is_xmp(block: bytes) -> bool:
    return b"XMP Data" in block[:14]


def _palette_size(flags: int) -> int:
    return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0
