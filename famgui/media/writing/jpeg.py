"""A JPEG file with new metadata around the same compressed picture."""

from collections.abc import Iterator

from famgui.media import jpeg
from famgui.media.jpeg import APP0, APP1, APP2, APP13, APP14, COMMENT, PHOTOSHOP, Segment
from famgui.media.writing import exif, iptc
from famgui.media.writing.changes import Changes
from famgui.media.writing.in_place import without_names

APP12 = 0xEC  # Photoshop's comments for the web
_EXIF = jpeg.EXIF + b"\0"
_JFIF_FIELDS = 12  # bytes, after which a thumbnail may follow


def rewritten(data: bytes, changes: Changes) -> bytes:
    header = jpeg.read_header(data)
    old_exif = next((block[1:] for block in header.payloads(APP1, jpeg.EXIF)), b"")
    block = exif.edited_block(old_exif, changes, jpeg.MAX_PAYLOAD - len(_EXIF))
    new = [Segment(APP1, _EXIF + block)] if block else []
    new += changes.xmp.jpeg_segments()
    if changes.complete and (resources := b"".join(header.payloads(APP13, PHOTOSHOP))):
        resources, room = iptc.edited_resources(resources, changes), jpeg.MAX_PAYLOAD - len(PHOTOSHOP)
        new += [
            Segment(APP13, PHOTOSHOP + resources[at : at + room]) for at in range(0, len(resources), room)
        ]
    kept = list(_all_but_metadata(header, changes) if changes.complete else _needed(header))
    first = [segment for segment in kept if segment.marker == APP0]
    segments = [*first, *new, *(segment for segment in kept if segment.marker != APP0)]
    end = jpeg.picture_end(data, header) or len(data)
    if not changes.complete:
        return b"".join([jpeg.joined(segments), *_scans(data[:end], header.end), jpeg.END])
    picture = memoryview(data)[header.end : end]
    return b"".join([jpeg.rewritten(header, segments), picture, without_names(data[end:], changes)])


def _all_but_metadata(header: jpeg.Header, changes: Changes) -> Iterator[Segment]:
    for segment in header.segments:
        is_replaced = segment.is_xmp or segment.is_a(APP1, jpeg.EXIF) or segment.is_a(APP13, PHOTOSHOP)
        is_text = segment.marker in (COMMENT, APP12)
        if not is_replaced and not (is_text and changes.withheld.is_in_bytes(segment.payload)):
            yield segment


def _needed(header: jpeg.Header) -> Iterator[Segment]:
    """What it takes to show the picture in its right colours."""
    for segment in header.segments:
        if segment.is_a(APP0, b"JFIF\0"):
            yield Segment(APP0, segment.payload[:_JFIF_FIELDS] + bytes(2))
        elif segment.is_a(APP14, b"Adobe"):
            yield Segment(APP14, segment.payload[: jpeg.ADOBE_BYTES])
        elif segment.marker < APP0 or segment.is_a(APP2, jpeg.ICC):
            yield segment


def _scans(data: bytes, position: int) -> Iterator[memoryview]:
    """The first picture, without any metadata between its scans or anything after it."""
    view = memoryview(data)
    while found := jpeg.ANY_MARKER.search(data, position):
        yield view[position : found.start()]
        if found[0] in (jpeg.END, jpeg.START):
            return
        position = found.end() + int.from_bytes(data[found.end() : found.end() + 2])
        if found[0][1] < APP0:
            yield view[found.start() : position]
    yield view[position:]
