"""The start of a JPEG XL file. Its decoder tells nothing about a picture before it has decoded all of it."""

from typing import NamedTuple

from famgui.media.heif import boxes

_CODESTREAM = b"\xff\x0a"
CONTAINER = b"\0\0\0\x0cJXL \r\n\x87\n"
_ASPECTS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}


class JxlHeader(NamedTuple):
    size: tuple[int, int]  # as stored
    orientation: int


def is_jxl(data: bytes) -> bool:
    return data.startswith((_CODESTREAM, CONTAINER))


def holds_jpeg(data: bytes) -> bool:
    """Whether it is a JPEG that was packed without loss, and can be rebuilt."""
    return data.startswith(CONTAINER) and any(kind == b"jbrd" for kind, _body in boxes(memoryview(data)))


def codestream(data: bytes) -> bytes:
    """The compressed picture without the metadata. A container holds it whole or in numbered parts."""
    if data.startswith(_CODESTREAM):
        return data
    parts = ((kind, body) for kind, body in boxes(memoryview(data)) if kind in (b"jxlc", b"jxlp"))
    return b"".join(body[4:] if kind == b"jxlp" else body for kind, body in parts)


def read_header(stream: bytes) -> JxlHeader:
    bits = int.from_bytes(stream[len(_CODESTREAM) : 16], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side() -> int:
        return 8 * (take(5) + 1) if is_small else take((9, 13, 18, 30)[take(2)]) + 1

    is_small = take(1)
    height, aspect = side(), _ASPECTS.get(take(3))
    width = height * aspect[0] // aspect[1] if aspect else side()
    states_orientation = not take(1) and take(1)
    return JxlHeader((width, height), take(3) + 1 if states_orientation else 1)
