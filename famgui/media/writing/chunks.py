"""PNG, WebP, GIF, BMP and JPEG XL files with new metadata around the same compressed picture.

Exiv2 is not used to write them: it passes on chunks that it does not know, and those may hold anything.
"""

import struct
import zlib

from famgui.media import gif, jxl, png
from famgui.media.heif import box, boxes
from famgui.media.parts import webp_chunks
from famgui.media.writing import exif, iptc
from famgui.media.writing.changes import Changes

# The picture, its colours and its animation.
_PNG_NEEDED = frozenset(
    {b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"cHRM", b"gAMA", b"iCCP", b"sBIT", b"sRGB", b"cICP"}
    | {b"mDCV", b"cLLI", b"bKGD", b"pHYs", b"acTL", b"fcTL", b"fdAT"}
)
_PNG_XMP, _PNG_IPTC = b"XML:com.adobe.xmp", (b"Raw profile type iptc", b"Raw profile type 8bim")
_PNG_EXIF = (b"Raw profile type exif", b"Raw profile type APP1")
_PNG_DATES = (b"Creation Time", b"create-date", b"modify-date", b"date:", b"exif:")
_PNG_CAPTIONS = (b"Description", b"Title")
_WEBP_NEEDED = frozenset({b"VP8X", b"ICCP", b"ANIM", b"ANMF", b"ALPH", b"VP8 ", b"VP8L"})
_WEBP_HAS_XMP, _WEBP_HAS_EXIF, _WEBP_HAS_ALPHA = 0x04, 0x08, 0x10
_EXIF_PREFIX = b"Exif\0\0"


def png_rewritten(data: bytes, changes: Changes) -> bytes:
    parts, end, old_exif = [], 0, b""
    for kind, start, end in png.chunks(data):
        body = data[start + 8 : end - 4]
        if kind == b"eXIf":
            old_exif = body
        elif kind in png.TEXTS and body.startswith(_PNG_EXIF):
            old_exif = old_exif or png.text(kind, body)
        elif kind in png.TEXTS:
            parts += _png_text(kind, body, changes) if changes.complete else []
        elif kind in _PNG_NEEDED or (changes.complete and not (kind == b"tIME" and changes.is_new_date)):
            parts.append(data[start:end])
    new = [_png_chunk(b"iTXt", _PNG_XMP + bytes(5) + changes.xmp.encoded())]
    if block := exif.edited_block(old_exif.removeprefix(_EXIF_PREFIX), changes):
        new.append(_png_chunk(b"eXIf", block))
    return b"".join([png.SIGNATURE, parts[0], *new, *parts[1:], data[end:] if changes.complete else b""])


def _png_text(kind: bytes, body: bytes, changes: Changes) -> list[bytes]:
    """The text chunk as a complete copy has it, if at all."""
    keyword, text = body.partition(b"\0")[0], png.text(kind, body)
    if keyword in _PNG_IPTC:
        block = (iptc.edited_resources if text.startswith(b"8BIM") else iptc.edited)(text, changes)
        profile = f"\n{keyword[-4:].decode()}\n{len(block):8}\n{block.hex()}\n".encode()
        return [_png_chunk(b"zTXt", keyword + bytes(2) + zlib.compress(profile))]
    is_outdated = (
        keyword in (_PNG_XMP, b"Raw profile type xmp")
        or (changes.is_new_date and keyword.startswith(_PNG_DATES))
        or (changes.is_new_caption and keyword in _PNG_CAPTIONS)
    )
    return [] if is_outdated or changes.withheld.is_in_bytes(text) else [_png_chunk(kind, body)]


def _png_chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def webp_rewritten(data: bytes, changes: Changes, size: tuple[int, int]) -> bytes:
    end, chunks, old_exif = 8 + int.from_bytes(data[4:8], "little"), [], b""
    for kind, chunk in webp_chunks(data):
        body = chunk[8:]
        if kind == b"EXIF":
            old_exif = body.removeprefix(_EXIF_PREFIX)
        elif kind in _WEBP_NEEDED or (changes.complete and kind != b"XMP "):
            chunks.append((kind, body))
    flags = _WEBP_HAS_XMP
    if block := exif.edited_block(old_exif, changes):
        chunks.append((b"EXIF", block))
        flags |= _WEBP_HAS_EXIF
    kind, first = chunks[0]
    if kind == b"VP8X":
        chunks[0] = kind, bytes([first[0] & ~_WEBP_HAS_EXIF | flags]) + first[1:]
    else:  # the simple layout has no room for metadata
        flags |= first[4] & _WEBP_HAS_ALPHA if kind == b"VP8L" else 0
        sides = b"".join((side - 1).to_bytes(3, "little") for side in size)
        chunks.insert(0, (b"VP8X", struct.pack("<I", flags) + sides))
    body = b"".join(
        struct.pack("<4sI", kind, len(content)) + content + bytes(len(content) % 2)
        for kind, content in [*chunks, (b"XMP ", changes.xmp.encoded())]
    )
    trailer = data[end:] if changes.complete else b""
    return b"RIFF" + struct.pack("<I", len(body) + 4) + b"WEBP" + body + trailer


def gif_rewritten(data: bytes, changes: Changes) -> bytes:
    """Its tags go in a sidecar, since few programs look for them in a GIF."""
    blocks = (
        block
        for block in gif.blocks(data)
        if block.startswith(gif.NEEDED)
        or (changes.complete and not gif.is_xmp(block) and not changes.withheld.is_in_bytes(block))
    )
    return b"".join([data[: gif.header_size(data)], *blocks, gif.END])


def bmp_trimmed(data: bytes) -> bytes:
    """A BMP has no metadata, but something may follow it."""
    size, start = struct.unpack_from("<I4xI", data, 2)
    return data[:size] if size > start else data


def jxl_rewritten(data: bytes, changes: Changes) -> bytes:
    """For a default copy. The data for rebuilding an original JPEG goes too, as it holds metadata."""
    parts = list(boxes(memoryview(data))) if data.startswith(jxl.CONTAINER) else [(b"jxlc", memoryview(data))]
    old_exif = next(
        (bytes(body[4 + int.from_bytes(body[:4]) :]) for kind, body in parts if kind == b"Exif"), b""
    )
    new = [box(b"xml ", changes.xmp.encoded())]
    if block := exif.edited_block(old_exif, changes):
        new.append(box(b"Exif", bytes(4) + block))
    level = [box(kind, body) for kind, body in parts if kind == b"jxll"]
    picture = [box(kind, body) for kind, body in parts if kind in (b"jxlc", b"jxlp")]
    return b"".join([jxl.CONTAINER, box(b"ftyp", b"jxl \0\0\0\0jxl "), *level, *new, *picture])
