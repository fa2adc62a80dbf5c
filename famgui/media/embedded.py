"""The metadata inside a picture file, as Exiv2 finds it."""

from collections.abc import Iterator

import exiv2

from famgui.media import jpeg

exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)

# What the binding raises for a file that it cannot make sense of.
EXIV2_ERRORS = (exiv2.Exiv2Error, RuntimeError, OverflowError, ValueError, IndexError, MemoryError)


class Embedded:
    """EXIF and IPTC values by their Exiv2 keys, and XMP as it was written. Empty where there is none."""

    def __init__(self, data: bytes) -> None:
        self.damaged = False
        self._header = jpeg.read_header(data) if jpeg.is_jpeg(data) else None
        if self._header:  # Exiv2 would spend most of its time on the XMP, and miss its extension
            wanted = (part for part in self._header.segments if part.marker in (jpeg.APP1, jpeg.APP13))
            data = jpeg.joined(part for part in wanted if not part.is_xmp) + jpeg.END
        self._data = data  # Exiv2 reads from this buffer and does not own it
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
        return _decoded(self.raw(key))

    def numbers(self, key: str) -> list[float]:
        """The first three, which is all that a coordinate has."""
        datum = self._exif(key)
        return [datum.toFloat(place) for place in range(min(datum.count(), 3))] if datum else []

    def iptc(self, key: str) -> Iterator[str]:
        return map(_decoded, self.raw_iptc(key))

    def raw_iptc(self, key: str) -> list[bytes]:
        data = self._image.iptcData() if self._image else ()
        return [_bytes_of(datum) for datum in data if datum.key() == key]

    @property
    def orientation(self) -> int | None:
        stated = self.numbers("Exif.Image.Orientation")
        return int(stated[0]) if stated and stated[0] in range(1, 9) else None

    def xmp_packets(self) -> list[bytes]:
        if self._header:
            return self._header.xmp_packets()
        if not self._image:
            return []
        self._image.writeXmpFromPacket(True)
        packet = self.raw("Exif.Image.XMLPacket") or self._image.xmpPacket().encode(errors="surrogateescape")
        return [packet] if packet.strip(b"\0 \n") else []

    def _exif(self, key: str) -> "exiv2.Exifdatum | None":
        exif = self._image.exifData() if self._image else None
        return exif[key] if exif and key in exif else None


def _bytes_of(datum: "exiv2.Metadatum") -> bytes:
    buffer = bytearray(datum.size())
    if buffer:
        datum.value().copy(buffer, exiv2.ByteOrder.littleEndian)
    return bytes(buffer)


def _decoded(value: bytes) -> str:
    """EXIF and IPTC text is UTF-8 where it is valid as such, and Windows-1252 otherwise (MWG guidelines)."""
    value = value.partition(b"\0")[0]
    try:
        return value.decode().strip()
    except UnicodeDecodeError:
        return value.decode("cp1252", errors="replace").strip()
