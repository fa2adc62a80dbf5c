"""Which EXIF fields go out, and how corrections reach them."""

import re
import struct
from contextlib import suppress
from datetime import datetime

from famgui.media.tiff import (
    BYTE,
    EMPTY,
    EXIF,
    FIRST,
    GPS,
    INTEROPERABILITY,
    RATIONAL,
    SHORT,
    UNDEFINED,
    Field,
    Tiff,
    is_tiff,
    text_field,
)
from famgui.media.writing import iptc
from famgui.media.writing.changes import Changes

DESCRIPTION, MAKE, MODEL, ORIENTATION, MODIFIED, ARTIST, COPYRIGHT = 270, 271, 272, 274, 306, 315, 33432
XMP, IPTC, PHOTOSHOP, RATING, XP_TITLE, XP_KEYWORDS = 700, 33723, 34377, 18246, 40091, 40094
VERSION, TAKEN, DIGITISED, MAKER_NOTE = 36864, 36867, 36868, 37500
RATING_PERCENT = 18249
COMPRESSION, OLD_JPEG = 259, 6
_TEXT = re.compile(rb"[ -~\x80-\xf4]{3,64}(?=\0)")
ZONES_AND_FRACTIONS = (36880, 36881, 36882, 37520, 37521, 37522)
GPS_DATES = (7, 29)

# Exposure time, f-number, program, ISO, bias, metering, flash, focal lengths, white balance, and the lens.
_SETTINGS = (33434, 33437, 34850, 34855, 37380, 37383, 37385, 37386, 41989, 41987, 42035, 42036)
# What a default copy keeps. A list of what to drop would miss each maker's next invention.
HARMLESS = frozenset(
    {MAKE, MODEL, ORIENTATION, MODIFIED, ARTIST, COPYRIGHT, RATING, DESCRIPTION}
    | {EXIF, VERSION, TAKEN, DIGITISED, *ZONES_AND_FRACTIONS, *_SETTINGS}
)
# Resolution and colour space, which hold only while the pixels are not converted.
PIXEL_FACTS = frozenset({282, 283, 296, 318, 319, 529, 531, 40961, 42240, INTEROPERABILITY})
# How a TIFF file's pixels are laid out and compressed, and its colour profile.
LAYOUT = frozenset(
    {254, 256, 257, 258, 259, 262, 266, 277, 278, 284, 292, 293, 297, 301, 317, 320, 322, 323, 332, 338, 339}
    | {340, 341, 347, 530, 532, 34675}
)
# Where people type: names of documents, pages and computers, Windows' five fields, comments and owners.
TYPED = frozenset(
    {DESCRIPTION, ARTIST, COPYRIGHT, 269, 285, 316, *range(XP_TITLE, XP_TITLE + 5), 37510}
    | {42032, 42038, 42039, 42040, 50827}
)


def edited_block(block: bytes, changes: Changes, room: int = 2**32) -> bytes:
    """The EXIF for a copy, or nothing if it has no fields. A damaged block is left behind."""
    for may_grow in (True, False):
        with suppress(struct.error):
            tiff = Tiff(block if is_tiff(block) else EMPTY, may_grow)
            edit(tiff := tiff if changes.complete else tiff.reduced(HARMLESS | PIXEL_FACTS), changes)
            if len(tiff.data) <= room:
                return bytes(tiff.data) if tiff.fields(FIRST) else b""
    return edited_block(b"", changes) if block else b""


def harmless_block(block: bytes) -> bytes:
    """What still holds of a picture's EXIF after its pixels were converted."""
    with suppress(struct.error):
        return bytes(Tiff(block).reduced(HARMLESS - {ORIENTATION}).data) if block else b""
    return b""


def can_rebuild(data: bytes) -> bool:
    """Not a TIFF with JPEG compression of the old kind, whose parts point to one another."""
    tiff = Tiff(data)
    methods = (tiff.fields(page).get(COMPRESSION) for page in tiff.pages())
    return all(tiff.values(method) != [OLD_JPEG] for method in methods if method)


def edited_file(data: bytes, changes: Changes) -> bytes:
    """A TIFF or DNG file. A default copy is built anew, so that nothing stays between its parts."""
    tiff = Tiff(data)
    if not changes.complete:
        tiff = tiff.reduced(HARMLESS | PIXEL_FACTS | LAYOUT, with_pixels=True)
    edit(tiff, changes)
    for page in tiff.pages():
        tiff.update(page, {XMP: Field(BYTE, changes.xmp.encoded()) if page == FIRST else None})
    return bytes(tiff.data)


def edit(tiff: Tiff, changes: Changes) -> None:
    for page in tiff.pages():
        _edit_directory(tiff, page, changes)
        if inner := tiff.directory(page, EXIF):
            _edit_directory(tiff, inner, changes)
    if changes.orientation:
        tiff.update(FIRST, {ORIENTATION: tiff.numbers(SHORT, changes.orientation)})
    if changes.is_new_date and (gps := tiff.directory(FIRST, GPS)):
        tiff.update(gps, dict.fromkeys(GPS_DATES))
    if changes.is_new_date and changes.exact_date and (inner := tiff.directory(FIRST, EXIF, create=True)):
        version = tiff.fields(inner).get(VERSION, Field(UNDEFINED, b"0232"))
        tiff.update(inner, {VERSION: version, TAKEN: _date(changes), DIGITISED: _date(changes)})
    if changes.position and (gps := tiff.directory(FIRST, GPS, create=True)):
        latitude, longitude = changes.position
        signs = {1: text_field("NS"[latitude < 0]), 3: text_field("EW"[longitude < 0])}
        angles = {2: _angle(tiff, latitude), 4: _angle(tiff, longitude)}
        tiff.update(gps, {0: Field(BYTE, b"\2\3\0\0"), **signs, **angles})


def _edit_directory(tiff: Tiff, pointer: int, changes: Changes) -> None:
    """Changes only the fields that are there."""
    fields = tiff.fields(pointer)
    new: dict[int, Field | None] = {
        tag: None for tag in TYPED & fields.keys() if changes.withheld.is_in_bytes(fields[tag].value)
    }
    if changes.withheld and (note := fields.get(MAKER_NOTE)):  # some cameras repeat their owner's name there
        for text in _TEXT.finditer(note.value):
            if changes.withheld.is_in(text[0].decode(errors="replace")):
                tiff.wipe(note.offset + text.start(), len(text[0]))
    if changes.is_new_caption:
        new |= {DESCRIPTION: text_field(changes.caption) if changes.caption else None, XP_TITLE: None}
    if changes.is_new_rating:  # the XMP has it
        new |= dict.fromkeys((RATING, RATING_PERCENT))
    if changes.is_new_date:
        new |= dict.fromkeys((MODIFIED, TAKEN, DIGITISED), _date(changes))
        new |= dict.fromkeys(ZONES_AND_FRACTIONS)
    new[XP_KEYWORDS] = Field(BYTE, (";".join(changes.keywords) + "\0").encode("utf-16-le"))
    if IPTC in fields:
        records = iptc.edited(fields[IPTC].value, changes)
        new[IPTC] = Field(fields[IPTC].kind, records + bytes(-len(records) % 4))
    if PHOTOSHOP in fields:
        new[PHOTOSHOP] = Field(BYTE, iptc.edited_resources(fields[PHOTOSHOP].value, changes, digest=False))
    tiff.update(pointer, {tag: field for tag, field in new.items() if tag in fields})


def date_text(taken: datetime) -> str:
    return f"{taken.year:04}:{taken:%m:%d %H:%M:%S}"


def _date(changes: Changes) -> Field | None:
    return text_field(date_text(changes.exact_date)) if changes.exact_date else None


def _angle(tiff: Tiff, degrees: float) -> Field:
    minutes, thousandths = divmod(round(abs(degrees) * 3_600_000), 60_000)
    return tiff.numbers(RATIONAL, minutes // 60, 1, minutes % 60, 1, thousandths, 1000)
