"""The chunks of a PNG file, and the text in them."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

from famgui.media.limits import MAX_SIDECAR_BYTES

SIGNATURE = b"\x89PNG\r\n\x1a\n"
TEXTS = (b"tEXt", b"zTXt", b"iTXt")


def creation_time(data: bytes) -> str:
    """Where Windows keeps the date that a PNG was taken."""
    for kind, start, end in chunks(data):
        if kind in TEXTS and data.startswith(b"Creation Time\0", start + 8):
            return text(kind, data[start + 8 : end - 4]).decode(errors="replace")
    return ""


def chunks(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    end, kind = len(SIGNATURE), b""
    while kind != b"IEND" and end + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, end)
        start, end = end, end + length + 12
        yield kind, start, end


def text(kind: bytes, body: bytes) -> bytes:
    keyword, _separator, value = body.partition(b"\0")
    is_packed = kind == b"zTXt" or (kind == b"iTXt" and value.startswith(b"\1"))
    value = value[2:].split(b"\0", 2)[-1] if kind == b"iTXt" else value[is_packed:]
    with suppress(zlib.error, ValueError):
        if is_packed:
            value = zlib.decompressobj().decompress(value, MAX_SIDECAR_BYTES)
        if keyword.startswith(b"Raw profile type"):  # EXIF or IPTC: a name, a length, then hexadecimal
            value = bytes.fromhex(value.split(None, 2)[-1].decode())
    return value
