"""The segments of a JPEG file, read and rewritten without touching the compressed picture."""

import hashlib
import re
import struct
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from famgui.domain.errors import UnreadableFile
from famgui.i18n import _
from famgui.media.limits import MAX_JPEG_SEGMENTS
from famgui.media.motion import embedded_video

START = b"\xff\xd8"
END = b"\xff\xd9"
APP0, APP1, APP2, APP13, APP14, COMMENT, SCAN = 0xE0, 0xE1, 0xE2, 0xED, 0xEE, 0xFE, 0xDA
QUANTISATION = 0xDB
FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
EXIF = b"Exif\0"
XMP = b"http://ns.adobe.com/xap/1.0/\0"
EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"
ICC = b"ICC_PROFILE\0"
MPF = b"MPF\0"
PHOTOSHOP = b"Photoshop 3.0\0"
ADOBE_BYTES = 12  # of APP14, which states the colour model. Anything may follow them
MAX_PAYLOAD = 65533
MAX_XMP = MAX_PAYLOAD - len(XMP)
_EXTENSION_HEADER = struct.Struct(f">{len(EXTENDED_XMP)}s32sII")  # signature, GUID, total length, offset
_MP_ENTRIES = 0xB002
ANY_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")  # but the restarts inside a scan
# Searching, not matching: some cameras leave stray bytes between segments.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")
_AFTER_SCAN = re.compile(rb"\xff[^\0\xd0-\xd7\xff]")  # any marker but those that compressed data may hold
_BETWEEN_SCANS = frozenset({0xC4, 0xCC, *range(SCAN, 0xDE), *range(APP0, 0xF0), COMMENT})


class Segment(NamedTuple):
    marker: int
    payload: bytes
    offset: int = 0  # of the payload, in the file that it was read from

    def is_a(self, marker: int, signature: bytes) -> bool:
        return self.marker == marker and self.payload.startswith(signature)

    @property
    def is_xmp(self) -> bool:
        return self.is_a(APP1, XMP) or self.is_a(APP1, EXTENDED_XMP)

    def encoded(self) -> bytes:
        return struct.pack(">BBH", 0xFF, self.marker, len(self.payload) + 2) + self.payload


class Header(NamedTuple):
    """All that comes before the compressed picture, which starts at `end`."""

    segments: list[Segment]
    end: int

    def payloads(self, marker: int, signature: bytes) -> list[bytes]:
        return [part.payload[len(signature) :] for part in self.segments if part.is_a(marker, signature)]

    def size(self) -> tuple[int, int]:
        for segment in self.segments:
            if segment.marker in FRAMES and len(segment.payload) >= 5:
                height, width = struct.unpack_from(">HH", segment.payload, 1)
                return width, height
        raise UnreadableFile(_("The file is damaged: it does not say how large the picture is"))

    def colour_profile(self) -> bytes:
        return b"".join(chunk[2:] for chunk in sorted(self.payloads(APP2, ICC)))

    def xmp_packets(self) -> list[bytes]:
        chunks = defaultdict(list)
        for segment in self.segments:
            if segment.is_a(APP1, EXTENDED_XMP) and len(segment.payload) > _EXTENSION_HEADER.size:
                _signature, guid, _total, offset = _EXTENSION_HEADER.unpack_from(segment.payload)
                chunks[guid].append((offset, segment.payload[_EXTENSION_HEADER.size :]))
        packets = self.payloads(APP1, XMP)
        # An extension that no packet refers to is a leftover of an earlier edit.
        current = [parts for guid, parts in chunks.items() if any(guid in packet for packet in packets)]
        return packets + [b"".join(chunk for _offset, chunk in sorted(parts)) for parts in current]


def is_jpeg(data: bytes) -> bool:
    return data.startswith(START + b"\xff")


def cut_short() -> UnreadableFile:
    return UnreadableFile(_("The file is cut short. It may still be being copied"))


def read_header(data: bytes) -> Header:
    segments: list[Segment] = []
    position = len(START)
    while found := _MARKER.search(data, position):
        marker, start = found[0][1], found.end() + 2
        if marker == SCAN:
            return Header(segments, found.start())
        if len(segments) == MAX_JPEG_SEGMENTS:
            reason = _("The file has more than {limit} metadata blocks")
            raise UnreadableFile(reason.format(limit=MAX_JPEG_SEGMENTS))
        position = max(start, found.end() + int.from_bytes(data[found.end() : start]))
        segments.append(Segment(marker, data[start:position], start))
    raise cut_short()


def picture_end(data: bytes, header: Header) -> int | None:
    """Where the first picture stops, and a gain map or a video may start. None if it never does."""
    if data.endswith(END) and not header.payloads(APP2, MPF) and not header.payloads(APP1, EXTENDED_XMP):
        return len(data)
    position = header.end
    while (found := _AFTER_SCAN.search(data, position)) and found[0][1] in _BETWEEN_SCANS:
        position = found.end() + int.from_bytes(data[found.end() : found.end() + 2])
    if found and found[0] == END:
        return found.end()
    # Some phones write no end marker, and append a video or their own data to the last row.
    ends = found and found.start(), embedded_video(data)
    return min((end for end in ends if end and end > header.end), default=None)


def extension_guid(extension: bytes) -> str:
    return hashlib.md5(extension, usedforsecurity=False).hexdigest().upper()


def xmp_segments(packet: bytes, extension: bytes) -> list[Segment]:
    segments = [Segment(APP1, XMP + packet)]
    room = MAX_PAYLOAD - _EXTENSION_HEADER.size
    guid = extension_guid(extension).encode()
    for offset in range(0, len(extension), room):
        prefix = _EXTENSION_HEADER.pack(EXTENDED_XMP, guid, len(extension), offset)
        segments.append(Segment(APP1, prefix + extension[offset : offset + room]))
    return segments


def joined(segments: Iterable[Segment]) -> bytes:
    return START + b"".join(segment.encoded() for segment in segments)


def rewritten(old: Header, segments: list[Segment]) -> bytes:
    """A new header for the same picture, whose index of further pictures still points at them."""
    header = bytearray(joined(segments))
    before = next((segment for segment in old.segments if segment.is_a(APP2, MPF)), None)
    place = next((place for place, segment in enumerate(segments) if segment.is_a(APP2, MPF)), None)
    if before and place is not None:
        offset = len(joined(segments[:place])) + 4
        growth = len(header) - old.end
        index = _moved_index(before.payload[len(MPF) :], growth, growth - (offset - before.offset))
        header[offset + len(MPF) : offset + len(before.payload)] = index
    return bytes(header)


def _moved_index(index: bytes, growth: int, shift: int) -> bytes:
    """The first picture grew by `growth` bytes, and the others moved `shift` further from the index."""
    order = "<" if index.startswith(b"II") else ">"
    moved = bytearray(index)
    try:
        (directory,) = struct.unpack_from(order + "I", index, 4)
        (count,) = struct.unpack_from(order + "H", index, directory)
        for field in range(directory + 2, directory + 2 + 12 * count, 12):
            tag, _kind, length, start = struct.unpack_from(order + "HHII", index, field)
            if tag == _MP_ENTRIES:
                for entry in range(start + 4, start + length, 16):
                    size, offset = struct.unpack_from(order + "II", index, entry)
                    values = (size, offset + shift) if offset else (size and size + growth, 0)
                    struct.pack_into(order + "II", moved, entry, *values)
                break
    except struct.error:  # it pointed nowhere before either
        return index
    return bytes(moved)
