"""Motion photos: Google's, Samsung's and others' pictures with a short MP4 appended."""

import re
import struct

# An MP4 begins with an `ftyp` box of a few dozen bytes. The makers' XMP offsets disagree, and editors leave
# them behind when they drop the video, so the video itself is looked for.
_FILE_TYPE = re.compile(rb"ftyp(?:mp4[12]|iso[m2-9]|qt  |avc1)")
_LONGEST_FILE_TYPE = 256


def embedded_video(data: bytes) -> int | None:
    """Where the video starts in a picture's bytes."""
    for found in _FILE_TYPE.finditer(data, 12):
        start = found.start() - 4
        if int.from_bytes(data[start : found.start()]) <= _LONGEST_FILE_TYPE and _has_movie(data, start):
            return start
    return None


def _has_movie(data: bytes, start: int) -> bool:
    while start + 16 <= len(data):
        size, kind, long_size = struct.unpack_from(">I4sQ", data, start)
        if kind == b"moov":
            return True
        size = long_size if size == 1 else size
        if size < 8:
            break
        start += size
    return False
