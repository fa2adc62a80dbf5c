"""TIFF directories, which TIFF files, most RAW files and EXIF blocks are made of.

Exiv2 is not used to write them: it drops every page after the fourth.
"""

import struct
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

BYTE, ASCII, SHORT, LONG, RATIONAL, UNDEFINED = 1, 2, 3, 4, 5, 7
EXIF, GPS, INTEROPERABILITY = 34665, 34853, 40965  # fields that point to a directory
EMPTY = b"MM\0*\0\0\0\x08" + bytes(6)
FIRST = 4  # where the pointer to the first directory lies
MOST_PAGES = 10_000
_SIZES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 129: 1}
PIXEL_DATA = {273: 279, 324: 325}  # the offsets of strips or tiles: their lengths
_SLACK = 2**26  # bytes by which a copy may outgrow its original, as scanners reuse one blank strip
_SUBFILE_TYPE, _IS_THUMBNAIL = 254, 1


class Field(NamedTuple):
    kind: int
    value: bytes
    offset: int = 0  # of the value, in the data that it was read from


def is_tiff(data: bytes) -> bool:
    """Not BigTIFF."""
    return data[:4] in (b"II*\0", b"MM\0*")


def text_field(text: str) -> Field:
    return Field(ASCII, text.encode() + b"\0")


class Tiff:
    """Edits move nothing, so maker notes and RAW data stay whole. Damage raises struct.error.

    A directory is addressed by where the pointer to it lies, since an edit may have to change that.
    """

    def __init__(self, data: bytes, may_grow: bool = True) -> None:
        self.data, self._may_grow = bytearray(data), may_grow
        self._order = "<" if data.startswith(b"II") else ">"

    def pages(self) -> Iterator[int]:
        pointer, seen = FIRST, {0}
        while len(seen) <= MOST_PAGES and (start := self._read("I", pointer)) not in seen:
            if start + 2 > len(self.data):
                return
            seen.add(start)
            yield pointer
            pointer = start + 2 + 12 * self._read("H", start)

    def fields(self, pointer: int) -> dict[int, Field]:
        fields = {}
        for tag, entry in self._entries(pointer).items():
            kind, count, offset = struct.unpack_from(self._order + "HII", self.data, entry + 2)
            size = _SIZES.get(kind, 0) * count
            offset = offset if size > 4 else entry + 8
            if size and offset + size <= len(self.data):
                fields[tag] = Field(kind, bytes(self.data[offset : offset + size]), offset)
        return fields

    def is_thumbnail(self, page: int) -> bool:
        kind = self.fields(page).get(_SUBFILE_TYPE)
        return bool(kind and self.values(kind)[0] & _IS_THUMBNAIL)

    def directory(self, pointer: int, tag: int, create: bool = False) -> int | None:
        """The directory that a field points to."""
        if create and self._may_grow and tag not in self.fields(pointer):
            self.update(pointer, {tag: self.numbers(LONG, self._append(bytes(6)))})
        field = self.fields(pointer).get(tag)
        return field.offset if field and 0 < self._read("I", field.offset) < len(self.data) else None

    def numbers(self, kind: int, *values: int) -> Field:
        code = "H" if kind == SHORT else "I"
        return Field(kind, struct.pack(self._order + code * len(values), *values))

    def values(self, field: Field) -> list[int]:
        code = self._order + ("H" if field.kind == SHORT else "I")
        return [value for (value,) in struct.iter_unpack(code, field.value)]

    def update(self, pointer: int, changes: Mapping[int, Field | None]) -> None:
        """None removes a field. Old values are wiped. One that needs room and may have none is left out."""
        if not changes:
            return
        start, old = self._read("I", pointer), self.fields(pointer)
        count = self._read("H", start)
        end = start + 2 + 12 * count
        following = bytes(self.data[end : end + 4]).ljust(4, b"\0")
        entries = {tag: bytes(self.data[at : at + 12]) for tag, at in self._entries(pointer).items()}
        for tag, field in changes.items():
            entries.pop(tag, None)
            if before := old.get(tag):
                self.wipe(before.offset, len(before.value))
            if field and (before or self._may_grow) and (entry := self._entry(tag, field, before)):
                entries[tag] = entry
        self.wipe(start, end - start)
        rows = (entries[tag] for tag in sorted(entries))
        table = b"".join([struct.pack(self._order + "H", len(entries)), *rows, following])
        if len(entries) <= count:
            self._write(start, table)
        else:
            self._write(pointer, self.numbers(LONG, self._append(table)).value)

    def wipe(self, offset: int, length: int) -> None:
        self._write(offset, bytes(length))

    def reduced(self, wanted: Set[int], with_pixels: bool = False) -> "Tiff":
        """A new file of only these fields. With pixels it has every page but thumbnails, else the first."""
        new = Tiff((b"II*\0" if self._order == "<" else b"MM\0*") + bytes(4))
        pointer = FIRST
        for page in self.pages():
            if page == FIRST or (with_pixels and not self.is_thumbnail(page)):
                start = self._copy_to(new, page, wanted, with_pixels)
                new._write(pointer, new.numbers(LONG, start).value)
                pointer = start + 2 + 12 * new._read("H", start)
        return new if pointer != FIRST else Tiff(EMPTY)

    def _copy_to(self, new: "Tiff", pointer: int, wanted: Set[int], with_pixels: bool) -> int:
        present = self.fields(pointer)
        fields = {tag: field for tag, field in present.items() if tag in wanted}
        for tag in fields.keys() & {EXIF, GPS, INTEROPERABILITY}:
            del fields[tag]
            if inner := self.directory(pointer, tag):
                # The tags of GPS and interoperability are small numbers, with other meanings elsewhere.
                inside = wanted - {EXIF} if tag == EXIF else frozenset(range(32))
                fields[tag] = new.numbers(LONG, self._copy_to(new, inner, inside, False))
        for offsets, lengths in PIXEL_DATA.items():
            if with_pixels and offsets in present:
                if len(new.data) + sum(self.values(present[lengths])) > 2 * len(self.data) + _SLACK:
                    raise struct.error("its strips overlap")
                spans = zip(self.values(present[offsets]), self.values(present[lengths]), strict=True)
                moved = [new._append(self.data[start : start + length]) for start, length in spans]
                fields[offsets], fields[lengths] = new.numbers(LONG, *moved), present[lengths]
        rows = [new._entry(tag, fields[tag], None) for tag in sorted(fields)]
        return new._append(b"".join([struct.pack(self._order + "H", len(rows)), *rows, bytes(4)]))

    def _entries(self, pointer: int) -> dict[int, int]:
        """Where each tag's twelve bytes lie."""
        start = self._read("I", pointer)
        offsets = range(start + 2, start + 2 + 12 * self._read("H", start), 12)
        return {self._read("H", offset): offset for offset in offsets}

    def _entry(self, tag: int, field: Field, before: Field | None) -> bytes:
        head = struct.pack(self._order + "HHI", tag, field.kind, len(field.value) // _SIZES[field.kind])
        if len(field.value) <= 4:
            return head + field.value.ljust(4, b"\0")
        if before and len(field.value) <= len(before.value):
            self._write(before.offset, field.value)
            return head + self.numbers(LONG, before.offset).value
        return head + self.numbers(LONG, self._append(field.value)).value if self._may_grow else b""

    def _read(self, code: str, offset: int) -> int:
        return struct.unpack_from(self._order + code, self.data, offset)[0]

    def _write(self, offset: int, value: bytes) -> None:
        self.data[offset : offset + len(value)] = value

    def _append(self, value: bytes | bytearray) -> int:
        self.data += bytes(len(self.data) % 2)
        self.data += value
        return len(self.data) - len(value)
