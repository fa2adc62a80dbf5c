"""Blanks the positions and serial numbers that cameras write into a video's frames themselves."""

import re
from collections.abc import Iterator

import av

from famgui.media import jpeg

# Each frame of these is a picture file, whose tags can be left behind only by encoding it again.
PICTURE_FILE_CODECS = frozenset({"png", "apng", "tiff", "webp", "jpeg2000", "jpegxl", "exr", "dpx"})
_START_CODE = re.compile(b"\0\0\0?\1")
_H264_SEI, _HEVC_SEI = 6, (39, 40)  # units that hold messages about the picture
_FILLER, _USER_DATA = 3, 5  # kinds of message. Camcorders and dashboard cameras put positions in the latter
_END_OF_MESSAGES = b"\x80"
_NEEDS_ESCAPE = re.compile(b"\0\0(?=[\0-\3])")
# The user data of x264, x265 and Apple's encoder are only their settings, and decoders read the first.
_ENCODERS = (
    bytes.fromhex("dc45e9bde6d948b7962cd820d923eeef"),
    bytes.fromhex("2ca2de09b51747dbbb55a4fe7fc2fc4e"),
    bytes.fromhex("47564adc5c4c433f94efc5113cd143a8"),
)
# The order of fields, the colour model and the colour profile.
_NEEDED_SEGMENTS = (b"AVI1", b"JFIF\0", b"\0\0\0\0mjpg", b"Adobe", jpeg.ICC)


def blank_records(packet: av.Packet, codec: str) -> None:
    """No byte moves, and the picture decodes as before."""
    if codec == "mjpeg":
        data = bytearray(packet)
        for start, end in jpeg_tags(bytes(packet)):
            data[start:end] = bytes(end - start)
        packet.update(bytes(data))
    elif codec in ("h264", "hevc"):
        data, header = bytearray(packet), 1 if codec == "h264" else 2
        for start, end in list(_units(data)):
            if start + header < end and _is_sei(data[start], codec):
                data[start + header : end] = _without_user_data(bytes(data[start + header : end]))
        packet.update(bytes(data))


def _without_user_data(messages: bytes) -> bytes:
    """Each maker has a layout of its own, so all user data but an encoder's become filler of their length."""
    plain, kept, position = messages.replace(b"\0\0\3", b"\0\0").rstrip(b"\0"), b"", 0
    while position < len(plain) - len(_END_OF_MESSAGES):
        kind, after_kind = _number_at(plain, position)
        size, body = _number_at(plain, after_kind)
        if kind != _USER_DATA or plain.startswith(_ENCODERS, body):
            kept += plain[position : body + size]
        position = body + size
    if len(kept) >= len(plain) - len(_END_OF_MESSAGES):
        return messages
    filled = _NEEDS_ESCAPE.sub(b"\0\0\3", kept + bytes([_FILLER]))[:-1]
    while (room := len(messages) - len(filled) - len(_END_OF_MESSAGES)) >= 2:
        size = room - 2 if room < 256 else 200  # which one byte can state, and leaves room for another
        filled += bytes([_FILLER, size]) + b"\xff" * size
    return (filled + _END_OF_MESSAGES).ljust(len(messages), b"\0")[: len(messages)]


def _number_at(data: bytes, start: int) -> tuple[int, int]:
    """A sum of bytes, of which all but the last are 255; and where it ends."""
    end = start + 1
    while data[end - 1 : end] == b"\xff":
        end += 1
    return sum(data[start:end]), end


def jpeg_tags(frame: bytes) -> Iterator[tuple[int, int]]:
    """The start and end of all in an MJPEG frame that is not its picture. A frame may hold two fields."""
    position = 0
    while found := jpeg.ANY_MARKER.search(frame, position):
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


def _units(data: bytearray) -> Iterator[tuple[int, int]]:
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
