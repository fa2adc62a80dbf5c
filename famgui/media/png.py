"""The chunks of a PNG file, read and rewritten without touching the compressed picture."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

from famgui.media.containers import with_orientation
from famgui.media.limits import MAX_SIDECAR_BYTES
from famgui.media.withheld import Withheld

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_TEXTS = (b"tEXt", b"zTXt", b"iTXt")
_XMP = (b"XML:com.adobe.xmp\0", b"Raw profile type xmp\0")


def creation_time(data: bytes) -> str:
    """Where Windows keeps the date that a PNG was taken."""
    for kind, start, end in _chunks(data):
        if kind in _TEXTS and data.startswith(b"Creation Time\0", start + 8):
            return _text(kind, data[start + 8 : end - 4]).decode(errors="replace")
    return ""


def with_xmp(data: bytes, packet: bytes, withheld: Withheld, orientation: int | None) -> bytes:
    """Also drops the text chunks that mention a withheld name."""
    parts, end, exif = [SIGNATURE], 0, b""
    for kind, start, end in _chunks(data):
        if kind in _TEXTS:
            body = data[start + 8 : end - 4]
            if body.startswith(_XMP) or (withheld and withheld.is_in_bytes(_text(kind, body))):
                continue
        if kind == b"eXIf":
            exif = data[start + 8 : end - 4]
        else:
            parts.append(data[start:end])
    # Written anew in any case, since a patch leaves its checksum wrong.
    if exif := with_orientation(exif, orientation) if orientation else exif:
        parts.insert(2, _chunk(b"eXIf", exif))
    parts.insert(2, _chunk(b"iTXt", _XMP[0] + bytes(4) + packet))
    return b"".join([*parts, data[end:]])


def _chunks(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    end, kind = len(SIGNATURE), b""
    while kind != b"IEND" and end + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, end)
        start, end = end, end + length + 12
        yield kind, start, end


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _text(kind: bytes, body: bytes) -> bytes:
    keyword, _separator, text = body.partition(b"\0")
    is_packed = kind == b"zTXt" or (kind == b"iTXt" and text.startswith(b"\1"))
    text = text[2:].split(b"\0", 2)[-1] if kind == b"iTXt" else text[is_packed:]
    with suppress(zlib.error, ValueError):
        if is_packed:
            text = zlib.decompressobj().decompress(text, MAX_SIDECAR_BYTES)
        if keyword.startswith(b"Raw profile type"):  # EXIF or IPTC: a name, a length, then hexadecimal
            text = bytes.fromhex(text.split(None, 2)[-1].decode())
    return text
