"""Takes a picture file apart into pages, frames, clips and gain maps, each as a digest of its encoded bytes.

Only what is known to be a tag is left out. Whatever is not understood is a part, so it is never overlooked.
"""

import io
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress

import xxhash
from PIL import Image

from famgui.media import gif, heif, jpeg, jxl, png, tiff
from famgui.media.walk import RAW_SUFFIXES, suffix_of

Bytes = bytes | memoryview

MOST_UNEXPLAINED = 2**17  # bytes of a TIFF file outside its pages' fields and pixels, which EXIF may take
_JPEG_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_JPEG_TAGS = (
    *((jpeg.APP1, signature) for signature in (jpeg.EXIF, jpeg.XMP, jpeg.EXTENDED_XMP)),
    *((jpeg.APP0, b"JFIF\0"), (jpeg.APP2, jpeg.MPF), (jpeg.APP13, jpeg.PHOTOSHOP)),
)
_BASE64 = re.compile(rb"[A-Za-z0-9+/]{1024,}")  # phones keep depth maps, originals and sound in XMP
_PNG_PICTURE = (b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"acTL", b"fcTL", b"fdAT")
_PNG_TAGS = (b"XML:com.adobe.xmp", b"Raw profile type", b"date:", b"exif:")
_WEBP_PICTURE = (b"ANIM", b"ANMF", b"ALPH", b"VP8 ", b"VP8L")
_PADDING = (b"free", b"skip", b"wide")
# Size, depth, compression, colour model, strips, predictor, palette, tiles, samples, tables, subsampling.
_TIFF_LAYOUT = (256, 257, 258, 259, 262, 266, 277, 278, 284, 317, 320, 322, 323, 338, 339, 347, 530)
# Kind of page, text, orientation, resolution, date, XMP, rating, IPTC, Photoshop's, EXIF, GPS, Windows' text.
_TIFF_TAGS = frozenset(
    {254, 270, 271, 272, 274, 282, 283, 296, 297, 305, 306, 315, 531, 700, 18246, 18249, 33432, 33723}
    | {34377, tiff.EXIF, tiff.GPS, *range(40091, 40096)}
)
_BIG_TIFF = (b"II+\0", b"MM\0+")
_TIFF_POINTERS = (330, 513, 50706, 50752)  # to further pictures, as in RAW files


def picture_parts(data: bytes, name: str) -> list[bytes]:
    """The main picture comes first. A RAW file, or one of unknown structure, is a single part."""
    try:
        if suffix_of(name) not in RAW_SUFFIXES and (parts := list(_picture_parts(data))):
            return parts
    except (LookupError, struct.error, ValueError):
        pass
    return [_digest(data)]


def page_count(data: bytes) -> int:
    """Of pages or frames, without thumbnails and gain maps. A JPEG's further views do not count."""
    with suppress(LookupError, struct.error, ValueError):
        if tiff.is_tiff(data):
            file = tiff.Tiff(data)
            return sum(not file.is_thumbnail(page) for page in file.pages())
        if data.startswith(gif.SIGNATURES):
            return sum(block.startswith(b",") for block in gif.blocks(data))
        if data.startswith(png.SIGNATURE):
            return sum(kind == b"fcTL" for kind, _start, _end in png.chunks(data)) or 1
        if is_webp(data):
            return sum(kind == b"ANMF" for kind, _chunk in webp_chunks(data)) or 1
        if heif.is_heif(data):
            return _heif_page_count(data)
        if data[:4] in _BIG_TIFF:
            with suppress(OSError), Image.open(io.BytesIO(data), formats=["TIFF"]) as image:
                return getattr(image, "n_frames", 1)
    return 1


def _heif_page_count(data: bytes) -> int:
    """A sequence counts as two, however long it is."""
    items = heif.items_of(data)
    lesser = {*items.references(b"thmb"), *items.references(b"auxl")}
    lesser.update(*items.references(b"dimg").values())
    pictures = {item for item, kind in items.types.items() if kind[:4] in (b"hvc1", b"av01", b"grid")}
    return len(pictures - lesser | {items.main}) + any(kind == b"moov" for kind, *_span in heif.spans(data))


def _picture_parts(data: bytes) -> Iterable[bytes]:
    if jpeg.is_jpeg(data):
        return _jpeg_parts(data)
    if heif.is_heif(data):
        return _heif_parts(data)
    if jxl.is_jxl(data):
        return _jxl_parts(data)
    if tiff.is_tiff(data):
        return _tiff_parts(data)
    if data.startswith(png.SIGNATURE):
        return _png_parts(data)
    if data.startswith(gif.SIGNATURES):
        return _gif_parts(data)
    return _webp_parts(data) if is_webp(data) else ()


def _jpeg_parts(data: bytes) -> Iterator[bytes]:
    header, view = jpeg.read_header(data), memoryview(data)
    picture: list[Bytes] = [part.encoded() for part in header.segments if part.marker < jpeg.APP0]
    end = header.end
    while (found := _JPEG_MARKER.search(data, end)) and found[0] != jpeg.END:
        end = found.end() + int.from_bytes(data[found.end() : found.end() + 2])
    end = found.start() if found else len(data)
    yield _digest(*picture, view[header.end : end])
    yield from _unless_blank(data[end + len(jpeg.END) :])  # gain maps, further views, a motion photo's clip
    for part in header.segments:
        if part.marker >= jpeg.APP0 and not any(part.is_a(*tag) for tag in _JPEG_TAGS):
            yield _digest(part.payload[: jpeg.ADOBE_BYTES] if part.marker == jpeg.APP14 else part.payload)
    for packet in header.xmp_packets():
        yield from map(_digest, _BASE64.findall(packet))


def _heif_parts(data: bytes) -> Iterator[bytes]:
    items, view = heif.items_of(data), memoryview(data)
    tags = {*items.about_main(b"Exif"), *items.xmp()}
    tiles, covered, contents = items.references(b"dimg"), [], {}
    for item, (method, _pieces) in items.locations.items():
        ranges = [] if method else items.ranges(item)
        covered += ranges
        contents[item] = _digest(items.inline(item) if method else b"", *(view[a:b] for a, b in ranges))
    for item in sorted(contents.keys() - tags, key=lambda item: item != items.main):
        shape = sorted(
            kind + body
            for kind, body in items.properties(item)
            if kind in (b"hvcC", b"av1C", b"ispe", b"clap", b"colr", b"auxC")
        )
        yield _digest(contents[item], *shape, *(contents[tile] for tile in tiles.get(item, ())))
    position, blanked = 0, bytearray(data)
    for start, end in covered:
        blanked[start:end] = bytes(len(view[start:end]))
    for kind, start, position in heif.spans(data):
        if kind not in (b"ftyp", b"meta", *_PADDING):
            yield from _unless_blank(bytes(blanked[start:position]))
    yield from _unless_blank(data[position:])


def _jxl_parts(data: bytes) -> Iterator[bytes]:
    stream = jxl.codestream(data)
    yield _digest(stream)
    known = (b"JXL ", b"ftyp", b"jxll", b"jxlc", b"jxlp", b"Exif", b"xml ")
    for kind, body in heif.boxes(memoryview(data)) if stream is not data else ():
        if (bytes(body[:4]) if kind == b"brob" else kind) not in known:  # a `brob` is another box, packed
            yield _digest(kind, body)


def _tiff_parts(data: bytes) -> list[bytes]:
    file, view = tiff.Tiff(data), memoryview(data)
    parts, unexplained = [], len(data) - MOST_UNEXPLAINED
    for number, page in enumerate(file.pages(), 1):
        fields = file.fields(page)
        if number >= tiff.MOST_PAGES or any(tag in fields for tag in _TIFF_POINTERS):
            return []
        unexplained -= sum(len(field.value) + 12 for field in fields.values())
        picture: list[Bytes] = [fields.pop(tag).value if tag in fields else b"-" for tag in _TIFF_LAYOUT]
        for offsets, lengths in tiff.PIXEL_DATA.items():
            if offsets in fields:
                spans = zip(file.values(fields.pop(offsets)), file.values(fields.pop(lengths)), strict=True)
                strips = [view[start : start + length] for start, length in spans]
                unexplained -= sum(map(len, strips))
                picture += strips
        if unexplained < -2 * len(data) - 2**26:  # its strips overlap, and might take for ever
            return []
        parts.append(_digest(*picture))
        parts += (_digest(b"%d" % tag, each.value) for tag, each in fields.items() if tag not in _TIFF_TAGS)
    return parts if unexplained <= 0 else []


def _png_parts(data: bytes) -> Iterator[bytes]:
    chunks, view = list(png.chunks(data)), memoryview(data)
    yield _digest(*(view[start + 8 : end - 4] for kind, start, end in chunks if kind in _PNG_PICTURE))
    for kind, start, end in chunks:
        is_tag = kind in (b"eXIf", b"tIME") or (kind in png.TEXTS and data.startswith(_PNG_TAGS, start + 8))
        if not is_tag and kind not in (*_PNG_PICTURE, b"IEND"):
            yield _digest(view[start:end])
    yield from _unless_blank(data[chunks[-1][2] :])


def _gif_parts(data: bytes) -> Iterator[bytes]:
    start, blocks = gif.header_size(data), list(gif.blocks(data))
    yield _digest(data[6:start], *(block for block in blocks if block.startswith(gif.NEEDED)))
    yield from (
        _digest(block) for block in blocks if not block.startswith(gif.NEEDED) and not gif.is_xmp(block)
    )
    yield from _unless_blank(data[start + sum(map(len, blocks)) :].removeprefix(gif.END))


def is_webp(data: bytes) -> bool:
    return data.startswith(b"RIFF") and data[8:12] == b"WEBP"


def webp_chunks(data: bytes) -> list[tuple[bytes, bytes]]:
    """Each one's type, and all of it with its eight bytes of header."""
    end, position, chunks = 8 + int.from_bytes(data[4:8], "little"), 12, []
    while position < end:
        kind, length = struct.unpack_from("<4sI", data, position)
        chunks.append((kind, data[position : position + 8 + length]))
        position += 8 + length + length % 2
    return chunks


def _webp_parts(data: bytes) -> Iterator[bytes]:
    chunks = webp_chunks(data)
    yield _digest(*(chunk for kind, chunk in chunks if kind in _WEBP_PICTURE))
    yield from (
        _digest(chunk) for kind, chunk in chunks if kind not in (*_WEBP_PICTURE, b"VP8X", b"EXIF", b"XMP ")
    )
    yield from _unless_blank(data[8 + int.from_bytes(data[4:8], "little") :])


def _unless_blank(data: bytes) -> list[bytes]:
    """Zeros around it only pad the file."""
    return [_digest(rest)] if (rest := data.strip(b"\0")) else []


def _digest(*pieces: Bytes) -> bytes:
    digest = xxhash.xxh3_128()
    for piece in pieces:
        digest.update(piece)
    return digest.digest()
