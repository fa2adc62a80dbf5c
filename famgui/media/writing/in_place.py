"""Edits files whose layout is not understood, such as makers' RAW formats. No byte moves."""

import re
import struct
from contextlib import suppress

from famgui.domain.errors import UnreadableFile
from famgui.media import heif
from famgui.media.tiff import Tiff, is_tiff
from famgui.media.writing import exif
from famgui.media.writing.changes import Changes
from famgui.media.writing.packet import DATES, Packet
from famgui.media.writing.people import drop_people
from famgui.media.xmp import parse_xmp

HEADER_BYTES = 256 * 1024  # Canon's CR3 and Fuji's RAF have their EXIF within this
_PACKET = re.compile(rb"<(x:x[am]pmeta|rdf:RDF)[\s>]")
# EXIF's own signature, or Olympus's or Panasonic's, and then a directory that follows closely.
_TIFF_START = re.compile(rb"II(?:\*\0|R[OS]|U\0)[\x08-\x18]\0\0\0|MM(?:\0\*|OR)\0\0\0[\x08-\x18]")


def first_exif(data: bytes) -> bytes:
    """A picture's EXIF and all that follows it, whatever the format. Empty if there is none."""
    if heif.is_heif(data) and (block := heif.exif_block(data)):
        return block
    if is_tiff(data):
        return data
    found = _TIFF_START.search(data, 0, HEADER_BYTES)
    return data[found.start() :] if found else b""


def with_exif_edited(data: bytes, changes: Changes) -> bytes:
    for found in _TIFF_START.finditer(data, 0, HEADER_BYTES):
        with suppress(struct.error):
            exif.edit(tiff := Tiff(data[found.start() :], may_grow=False), changes)
            data = data[: found.start()] + tiff.data
    return data


def without_names(data: bytes, changes: Changes) -> bytes:
    """Names that stayed in XMP would be read along with the new ones. A packet that grows is blanked."""
    position = 0
    while found := _PACKET.search(data, position):
        closing = b"</" + found[1] + b">"
        if (end := data.find(closing, found.end())) < 0:
            break
        start, position = found.start(), end + len(closing)
        old = data[start:position]
        if b"\0" in old:  # not one packet, but the start of one and the end of another
            position = found.end()
        elif (new := _edited(old, changes)) != old:
            data = data[:start] + (new if len(new) <= len(old) else b"").ljust(len(old)) + data[position:]
    return data


def _edited(old: bytes, changes: Changes) -> bytes:
    try:
        packet = Packet([parse_xmp(old)])
    except UnreadableFile:  # there is no telling whom it names
        return b""
    before = packet.bare()
    packet.withhold(changes.withheld)
    drop_people(packet)
    if changes.is_new_date:
        packet.drop(*DATES)
    return old if packet.bare() == before else packet.bare()
