"""Blanks the positions and serial numbers that cameras write into a video's frames themselves."""

import re
from collections.abc import Iterator

import av

from famgui.media import jpeg

# Each frame of these is a picture file, whose tags can be left behind only by encoding it again.
PICTURE_FILE_CODECS = frozenset({"png", "apng", "tiff", "webp", "jpeg2000", "jpegxl", "exr", "dpx"})
# AVCHD camcorders' records, and the sentences of a dashboard camera's GPS receiver.
_RECORDS = re.compile(
    re.escape(bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66")) + rb"MDPM|\$G[PN](?:RMC|GGA),"
)
_START_CODE = re.compile(b"\0\0\0?\1")
_H264_SEI, _H264_FILLER = 6, b"\x0c"
_HEVC_SEI, _HEVC_FILLER = (39, 40), b"\x4c\x01"
_JPEG_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")
# The order of fields, the colour model and the colour profile.
_NEEDED_SEGMENTS = (b"AVI1", b"JFIF\0", b"\0\0\0\0mjpg", b"Adobe", jpeg.ICC)


def blank_records(packet: av.Packet, codec: str) -> None:
    """No byte moves, and the picture decodes as before."""
    if codec == "mjpeg":
        data = bytearray(packet)
        for start, end in jpeg_tags(bytes(packet)):
            data[start:end] = bytes(end - start)
        packet.update(bytes(data))
    elif codec in ("h264", "hevc") and _RECORDS.search(original := bytes(packet)):
        data, filler = bytearray(original), _H264_FILLER if codec == "h264" else _HEVC_FILLER
        for start, end in _units(original):
            if _RECORDS.search(original, start, end) and _is_sei(original[start], codec):
                data[start:end] = filler.ljust(end - start - 1, b"\xff") + b"\x80"
        packet.update(bytes(data))


def jpeg_tags(frame: bytes) -> Iterator[tuple[int, int]]:
    """The start and end of all in an MJPEG frame that is not its picture. A frame may hold two fields."""
    position = 0
    while found := _JPEG_MARKER.search(frame, position):
        position = found.end()
        if found[0] == jpeg.END:
            following = frame.find(jpeg.START + b"\xff", position)
            yield position, (position := len(frame) if following < 0 else following)
        elif found[0] != jpeg.START:
            start = min(len(frame), position + 2)
            position = max(start, min(len(frame), position + int.from_bytes(frame[position:start])))
            if found[0][1] >= jpeg.APP0 and not frame.startswith(_NEEDED_SEGMENTS, start):
                yield start, position


def _is_sei(header: int, codec: str) -> bool:
    return header & 0x1F == _H264_SEI if codec == "h264" else header >> 1 in _HEVC_SEI


def _units(data: bytes) -> Iterator[tuple[int, int]]:
    """The start and end of each H.264 or HEVC unit, whether start codes or lengths divide them."""
    if data.startswith(b"\0\0\0\1"):
        codes = list(_START_CODE.finditer(data))
        yield from zip(
            (code.end() for code in codes), [*(code.start() for code in codes[1:]), len(data)], strict=True
        )
        return
    start = 0
    while start < len(data):
        end = min(len(data), start + 4 + int.from_bytes(data[start : start + 4]))
        yield start + 4, end
        start = end
