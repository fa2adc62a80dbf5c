"""A HEIC or AVIF file with a new index and new metadata around the same compressed tiles."""

import itertools
import struct
from collections.abc import Iterator

from famgui.domain.box import ORIENTATION_OF_TURNS
from famgui.media import heif
from famgui.media.heif import TURNS, Items, Property, Reference, box, boxes
from famgui.media.orientation import combined
from famgui.media.writing import exif
from famgui.media.writing.changes import Changes

_XMP_TYPE = b"mime\0application/rdf+xml\0"
_EXIF_TYPE, _EXIF_PREFIX = b"Exif\0", b"\0\0\0\x06Exif\0\0"
_ALPHA = (b"auxiliary:alpha", b"hevc:2015:auxid:1\0")
# Size, coding, colours and cropping. Others hold dates, descriptions and the camera's pose.
_NEEDED = frozenset(
    {b"ispe", b"hvcC", b"av1C", b"colr", b"pixi", b"clap", b"pasp", b"auxC", b"clli", b"mdcv"}
)
_REBUILT = frozenset({b"ftyp", b"meta", b"mdat", b"free"})
_IN_INDEX = 1  # the construction method of an item that lies in `idat`, as grids do, and not in `mdat`


def can_rewrite(data: bytes, changes: Changes) -> bool:
    """Not an animation. A video that follows is indexed by its offset, so it is moved only for a turn."""
    others = {kind for kind, _body in boxes(memoryview(data))} - _REBUILT
    return b"moov" not in others and not (others and changes.complete and not changes.orientation)


def rewritten(data: bytes, changes: Changes, turns: int) -> bytes:
    """A default copy has only the picture and its transparency: no thumbnail, depth map or gain map."""
    items = heif.items_of(data)
    properties, references = dict(items.all_properties), items.all_references
    if changes.complete:
        kept = set(items.types) - {*items.about_main(b"Exif"), *items.xmp()}
    else:
        kept = _picture_items(items.main, properties, references)
        properties = {
            item: [each for each in listed if each[0] in _NEEDED or each[0] in TURNS or each[2]]
            for item, listed in properties.items()
        }
    if turns:
        attached = (item for kind, item, to in references if kind in (b"thmb", b"auxl") and items.main in to)
        for item in {items.main, *attached}:
            properties[item] = _turned(properties.get(item, []), turns)
    entries = {item: entry for item, entry in _entries(items, changes.complete) if item in kept}
    contents = {item: _content(data, items, item) for item in entries}
    references = [(kind, item, to) for kind, item, to in references if kept.issuperset([item, *to])]

    # XMP comes last, because Exiv2, and so digiKam, reads the last one even if it is a gain map's.
    block = exif.edited_block(heif.exif_block(data) or b"", changes)
    groups = boxes(memoryview(items.meta.get(b"grpl", b"")))  # they share the items' numbers
    free = itertools.count(max([*items.types, *(int.from_bytes(body[4:8]) for _kind, body in groups)]) + 1)
    for kind, content in ((_EXIF_TYPE, block and _EXIF_PREFIX + block), (_XMP_TYPE, changes.xmp.encoded())):
        if content:
            item = next(free)
            entries[item], contents[item] = struct.pack(">B2xBHH", 2, 1, item, 0) + kind, (0, content)
            references.append((b"cdsc", item, [items.main]))

    meta: dict[bytes, bytes] = {kind: items.meta[kind] for kind in (b"hdlr", b"dinf") if kind in items.meta}
    meta[b"pitm"] = struct.pack(">4xH", items.main)
    meta[b"iinf"] = struct.pack(">4xH", len(entries)) + b"".join(box(b"infe", e) for e in entries.values())
    meta[b"iref"] = bytes(4) + b"".join(
        box(kind, struct.pack(f">HH{len(to)}H", item, len(to), *to)) for kind, item, to in references
    )
    meta[b"iprp"] = _property_tables({item: properties[item] for item in entries if item in properties})
    if changes.complete and not turns and b"grpl" in items.meta:  # it offers renditions that were not turned
        meta[b"grpl"] = items.meta[b"grpl"]
    return _assembled(data, meta, contents, changes.complete)


def _assembled(
    data: bytes, meta: dict[bytes, bytes], contents: dict[int, tuple[int, bytes]], complete: bool
) -> bytes:
    top = list(boxes(memoryview(data)))
    brands = bytes(top[0][1])
    brands = box(b"ftyp", brands if complete else brands[:8] + brands[8:].replace(b"tmap", b""))
    if stored := b"".join(content for method, content in contents.values() if method == _IN_INDEX):
        meta[b"idat"] = stored

    def index(media_start: int) -> bytes:
        rows, offsets = [], [media_start, 0]  # by construction method
        for item, (method, content) in contents.items():
            rows.append(struct.pack(">HHHHII", item, method, 0, 1, offsets[method], len(content)))
            offsets[method] += len(content)
        locations = struct.pack(">B3xBBH", 1, 0x44, 0, len(rows)) + b"".join(rows)  # with four-byte fields
        parts = meta | {b"iloc": locations}
        return box(b"meta", bytes(4) + b"".join(box(kind, body) for kind, body in parts.items()))

    media = box(b"mdat", b"".join(content for method, content in contents.values() if method != _IN_INDEX))
    others = [box(kind, body) for kind, body in top if complete and kind not in _REBUILT]
    return b"".join([brands, index(len(brands) + len(index(0)) + 8), media, *others])


def _picture_items(main: int, properties: dict[int, list[Property]], references: list[Reference]) -> set[int]:
    def is_alpha(item: int) -> bool:
        kinds = (body for kind, body, _essential in properties.get(item, []) if kind == b"auxC")
        return any(name in kind for kind in kinds for name in _ALPHA)

    kept: set[int] = set()
    new = {main}
    while new:
        kept |= new
        tiles = {tile for kind, item, to in references if kind == b"dimg" and item in new for tile in to}
        masks = {
            item for kind, item, to in references if kind == b"auxl" and new & set(to) and is_alpha(item)
        }
        new = (tiles | masks) - kept
    return kept


def _turned(properties: list[Property], turns: int) -> list[Property]:
    """The container decides how a picture lies: first by a turn, then by a mirroring."""

    def orientation(steps: list[Property]) -> int:
        return heif.orientation_of(step[:2] for step in steps) or 1

    wanted = combined(orientation(properties), ORIENTATION_OF_TURNS[turns])
    choices = (
        [(b"irot", bytes([angle]), True), *mirror]
        for mirror in ([], [(b"imir", b"\1", True)])
        for angle in range(4)
    )
    steps = next(choice for choice in choices if orientation(choice) == wanted)
    return [each for each in properties if each[0] not in TURNS] + steps


def _entries(items: Items, complete: bool) -> Iterator[tuple[int, bytes]]:
    table = memoryview(items.meta[b"iinf"])
    for _kind, entry in boxes(table[8 if table[0] else 6 :]):
        end = 8 if entry[0] > 2 else 6
        # An item's name follows its type.
        yield int.from_bytes(entry[4:end]), bytes(entry) if complete else bytes(entry[: end + 6]) + b"\0"


def _content(data: bytes, items: Items, item: int) -> tuple[int, bytes]:
    method, pieces = items.locations.get(item, (0, []))
    source = (data, items.meta.get(b"idat", b""))[method]
    return method, b"".join(source[offset : offset + length if length else None] for offset, length in pieces)


def _property_tables(properties: dict[int, list[Property]]) -> bytes:
    indexes: dict[tuple[bytes, bytes], int] = {}
    links = [struct.pack(">3xBI", 1, len(properties))]  # with links of two bytes
    for item, listed in sorted(properties.items()):
        found = [
            indexes.setdefault((kind, body), len(indexes) + 1) | flag << 15 for kind, body, flag in listed
        ]
        links.append(struct.pack(f">HB{len(found)}H", item, len(found), *found))
    return box(b"ipco", b"".join(box(*each) for each in indexes)) + box(b"ipma", b"".join(links))
