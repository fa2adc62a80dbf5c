"""The metadata inside a picture file, as Exiv2 finds it."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import exiv2

from famgui.media import heif, jpeg, jxl, png

exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
exiv2.XmpParser.initialize()  # left to itself, it would start in whichever threads first need it, unsafely

# What the binding raises for a file that it cannot make sense of.
EXIV2_ERRORS = (exiv2.Exiv2Error, RuntimeError, OverflowError, ValueError, IndexError, MemoryError)
_BIG_ENDIAN = exiv2.ByteOrder.bigEndian
_APPLE_NOTE = b"Apple iOS\0\0\1MM"
_CONTENT_IDENTIFIER = 0x11


class Embedded:
    """EXIF and IPTC values by their Exiv2 keys, and XMP as it was written. Empty where there is none."""

    def __init__(self, data: bytes) -> None:
        self.damaged, self._data = False, data
        self.jpeg_header = jpeg.read_header(data) if jpeg.is_jpeg(data) else None
        if self.jpeg_header:  # Exiv2 would spend most of its time on the XMP, and miss its extension
            wanted = (part for part in self.jpeg_header.segments if part.marker in (jpeg.APP1, jpeg.APP13))
            data = jpeg.joined(part for part in wanted if not part.is_xmp) + jpeg.END
        elif heif.is_heif(data):
            data = heif.exif_block(data) or data
        self._parsed = data  # Exiv2 reads from this buffer and does not own it
        self._image = None
        try:
            if exiv2.ImageFactory.getType(data) != exiv2.ImageType.none:
                image = exiv2.ImageFactory.open(data)
                image.readMetadata()
                self._image = image
        except EXIV2_ERRORS:
            self.damaged = True

    def raw(self, key: str) -> bytes:
        datum = self._exif(key)
        return _bytes_of(datum) if datum else b""

    def text(self, key: str) -> str:
        return _decoded(self.raw(key), self.encoding(key))

    def numbers(self, key: str) -> list[float]:
        """The first three, which is all that a coordinate has."""
        datum = self._exif(key)
        return [datum.toFloat(place) for place in range(min(datum.count(), 3))] if datum else []

    def iptc(self, key: str) -> list[str]:
        return [_decoded(value, self.encoding(key)) for value in self.values(key)]

    def values(self, key: str) -> list[bytes]:
        """As they stand in the file. An IPTC key may have several."""
        if key.startswith("Exif."):
            return [value] if (value := self.raw(key)) else []
        return self._iptc.get(key, [])

    def tags(self) -> Iterator[tuple[str, str]]:
        """Key and value of all EXIF and IPTC. Of a maker note, whose offsets move, only that there is one."""
        for datum in self._image.exifData() if self._image else ():
            if datum.groupName() in ("Image", "Photo", "GPSInfo"):
                is_note = datum.tagName() == "MakerNote"
                yield datum.key(), "present" if is_note else ascii(_bytes_of(datum).strip(b"\0 "))[2:-1]
        yield from ((key, ascii(value)) for key, values in self._iptc.items() for value in values)

    def encoding(self, key: str) -> str:
        if self._image and key.startswith("Iptc."):
            return self._image.iptcData().detectCharset() or "cp1252"
        if key == "Exif.Photo.UserComment" and self.raw(key).startswith(b"UNICODE"):
            return "utf-16-be" if self._image and self._image.byteOrder() == _BIG_ENDIAN else "utf-16-le"
        return "utf-16-le" if key.startswith("Exif.Image.XP") else "utf-8"

    @cached_property
    def _iptc(self) -> dict[str, list[bytes]]:
        values: dict[str, list[bytes]] = {}
        for datum in self._image.iptcData() if self._image else ():
            values.setdefault(datum.key(), []).append(_bytes_of(datum))
        return values

    @property
    def orientation(self) -> int | None:
        stated = self.numbers("Exif.Image.Orientation")
        return int(stated[0]) if stated and stated[0] in range(1, 9) else None

    @property
    def live_id(self) -> str | None:
        """What Apple gives both halves of a Live Photo. Exiv2 does not look into Apple's maker note."""
        note = self.raw("Exif.Photo.MakerNote") if self.text("Exif.Image.Make") == "Apple" else b""
        if not note.startswith(_APPLE_NOTE):
            return None
        start = len(_APPLE_NOTE) + 2
        fields = min(int.from_bytes(note[start - 2 : start]), (len(note) - start) // 12)
        for tag, _kind, length, offset in struct.iter_unpack(
            ">HHII", note[start : start + 12 * max(0, fields)]
        ):
            if tag == _CONTENT_IDENTIFIER:
                return _decoded(note[offset : offset + min(length, 64)], "ascii") or None
        return None

    @property
    def thumbnail(self) -> bytes:
        """The small JPEG that cameras put in EXIF, as the stored picture lies."""
        datum = self._exif("Exif.Thumbnail.JPEGInterchangeFormat")
        return bytes(datum.dataArea().data()) if datum and datum.sizeDataArea() else b""

    @property
    def png_date(self) -> str:
        return png.creation_time(self._data) if self._data.startswith(png.SIGNATURE) else ""

    def xmp_packets(self) -> list[bytes]:
        if self.jpeg_header:
            return self.jpeg_header.xmp_packets()
        if heif.is_heif(self._data):  # of which Exiv2 keeps no packet
            return [packet for packet in heif.xmp_packets(self._data) if packet.strip(b"\0 \n")]
        if jxl.is_jxl(self._data):
            with suppress(struct.error):
                boxes = heif.boxes(memoryview(self._data))
                return [bytes(body) for kind, body in boxes if kind == b"xml "][:1]
        if not self._image:
            return []
        self._image.writeXmpFromPacket(True)
        packet = self.raw("Exif.Image.XMLPacket") or self._image.xmpPacket().encode(errors="surrogateescape")
        return [packet] if packet.strip(b"\0 \n") else []

    def _exif(self, key: str) -> "exiv2.Exifdatum | None":
        exif = self._image.exifData() if self._image else None
        return exif[key] if exif and key in exif else None


def _bytes_of(datum: "exiv2.Metadatum") -> bytes:
    """Text as it lies in the file, and a date or number as Exiv2 prints it."""
    value = datum.value() if datum.size() else None
    if isinstance(value, exiv2.StringValueBase | exiv2.DataValue):
        return bytes(value.data())
    return datum.toString().encode(errors="replace")


def _decoded(value: bytes, encoding: str) -> str:
    return value.decode(encoding, errors="replace").partition("\0")[0].strip()
