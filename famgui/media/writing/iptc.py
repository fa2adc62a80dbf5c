"""IPTC records, and the Photoshop resources that hold them. Only complete copies keep them."""

import hashlib
import struct
from collections.abc import Iterator

from famgui.domain.dates import Precision
from famgui.media.writing.changes import Changes

Key = tuple[int, int]  # a record and a dataset
CHARACTER_SET, KEYWORDS, CAPTION = (1, 90), (2, 25), (2, 120)
DATE, TIME, DIGITISED_DATE, DIGITISED_TIME = (2, 55), (2, 60), (2, 62), (2, 63)
_UTF_8 = b"\x1b%G"
_TEXT_DATASETS = range(3, 200)
_LONGEST_VALUE = 0x7FFF  # a longer one is a preview picture, whose length is stated another way
_IPTC, _XMP, _EXIF, _DIGEST = 0x0404, 0x0424, 0x0422, 0x0425


def edited(block: bytes, changes: Changes) -> bytes:
    """The result is in UTF-8, so that any name fits."""
    new: dict[Key, list[bytes]] = {CHARACTER_SET: [_UTF_8]}
    for key, value in _records(block):
        if key[0] == 2 and key[1] in _TEXT_DATASETS:
            text = value.decode(changes.iptc_encoding, errors="replace")
            new.setdefault(key, []).extend([] if changes.withheld.is_in(text) else [text.encode()])
        elif key != CHARACTER_SET:
            new.setdefault(key, []).append(value)
    new[KEYWORDS] = [keyword.encode() for keyword in changes.keywords]
    if changes.is_new_caption:
        new[CAPTION] = [changes.caption.encode()] if changes.caption else []
    if changes.is_new_date:
        taken, has_time = changes.exact_date, changes.precision is Precision.SECOND
        new[DATE] = new[DIGITISED_DATE] = [f"{taken.year:04}{taken:%m%d}".encode()] if taken else []
        new[TIME] = new[DIGITISED_TIME] = [f"{taken:%H%M%S}".encode()] if taken and has_time else []
    return b"".join(
        struct.pack(">BBBH", 0x1C, *key, len(value)) + value
        for key in sorted(new)
        for value in new[key]
        if len(value) <= _LONGEST_VALUE
    )


def edited_resources(block: bytes, changes: Changes, digest: bool = True) -> bytes:
    """Readers prefer IPTC to XMP where the digest is out of date, so it is made anew or left out."""
    parts = []
    for number, name, body in _resources(block):
        if number == _IPTC:
            body = edited(body, changes)
            if digest:
                parts.append((_DIGEST, b"\0\0", hashlib.md5(body, usedforsecurity=False).digest()))
        if number not in (_DIGEST, _XMP, _EXIF):  # the last two repeat the file's old metadata
            parts.append((number, name, body))
    return b"".join(
        struct.pack(">4sH", b"8BIM", number)
        + name
        + struct.pack(">I", len(body))
        + body
        + bytes(len(body) % 2)
        for number, name, body in sorted(parts, key=lambda part: part[0])
    )


def _records(block: bytes) -> Iterator[tuple[Key, bytes]]:
    position = 0
    while position + 5 <= len(block) and block[position] == 0x1C:
        record, dataset, length = struct.unpack_from(">BBH", block, position + 1)
        if length > _LONGEST_VALUE:
            return
        position += 5 + length
        yield (record, dataset), block[position - length : position]


def _resources(block: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Each one's number, its name as it is stored, and its content."""
    position = 0
    while block.startswith(b"8BIM", position) and position + 12 <= len(block):
        name_end = position + 6 + (block[position + 6] + 2) // 2 * 2
        length = int.from_bytes(block[name_end : name_end + 4])
        number = int.from_bytes(block[position + 4 : position + 6])
        yield number, block[position + 6 : name_end], block[name_end + 4 : name_end + 4 + length]
        position = name_end + 4 + length + length % 2
