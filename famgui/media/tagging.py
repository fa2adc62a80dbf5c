"""Makes the bytes of a tagged copy. The picture is never decoded, and what follows it stays."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from famgui.domain.box import ORIENTATION_OF_TURNS
from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem
from famgui.domain.picture import DateSource, Metadata
from famgui.i18n import _
from famgui.media import containers, heif, jpeg, png
from famgui.media.decoders import RawDecoder, refusing_damage
from famgui.media.embedded import Embedded
from famgui.media.limits import MAX_FILE_BYTES
from famgui.media.metadata import EXIF_DATES, XMP_DATES, gather
from famgui.media.orientation import combined
from famgui.media.packet import Packet
from famgui.media.patches import date_patches, keyword_patches, name_patches, patched
from famgui.media.people_tags import add_keywords, write_people
from famgui.media.pictures import open_picture, read_file
from famgui.media.positions import exif_position, xmp_coordinate, xmp_position
from famgui.media.regions import Frame, names_in
from famgui.media.text import Element, read_sidecar
from famgui.media.walk import FoundFile, suffix_of
from famgui.media.withheld import withheld_from
from famgui.media.xmp import DESCRIPTION, NAMESPACES, Node, parse_xmp

USUAL_HEADER = 128 * 1024  # EXIF takes up to half of this
# What moves from a sidecar into a picture. A RAW developer's settings would be applied to it a second time.
DESCRIPTIVE = frozenset(NAMESPACES[prefix] for prefix in NAMESPACES.keys() - {"tiff", "xmpNote"})


class TaggedCopy(NamedTuple):
    start: bytes
    rest: int | None = None  # the offset from which the original follows unchanged
    sidecar: bytes | None = None  # for a format that cannot hold the tags


def tagged_copy(found: FoundFile, item: ExportItem) -> TaggedCopy:
    """Raises UnreadableFile or OSError."""
    tagger = _Tagger(found, item)
    with Path(found.path).open("rb") as original:
        data = original.read(USUAL_HEADER)
        needed = heif.editable_start(data, found.size) if heif.is_heif(data) else None
        if needed and found.size <= MAX_FILE_BYTES:
            data = data[:needed] + original.read(max(0, needed - len(data)))
        elif not _holds_jpeg_header(data):
            data, needed = read_file(found.path), None
    with refusing_damage():
        if jpeg.is_jpeg(data):
            return tagger.of_jpeg(data)
        return (
            tagger.of_heif(data) if needed or heif.editable_start(data, len(data)) else tagger.of_other(data)
        )


def _holds_jpeg_header(data: bytes) -> bool:
    try:
        return jpeg.is_jpeg(data) and bool(jpeg.read_header(data))
    except UnreadableFile:
        return False


class _Tagger:
    def __init__(self, found: FoundFile, item: ExportItem) -> None:
        self._found, self._item = found, item
        self._withheld = withheld_from(item)
        self._dropped: set[str] = set()  # people whom the original names and the copy does not

    def of_jpeg(self, data: bytes) -> TaggedCopy:
        embedded, header = Embedded(data), jpeg.read_header(data)
        frame = Frame.of_stored(embedded.orientation or 1, header.size())
        packet = self._packet(embedded, frame, is_sidecar=False)
        if (changed := self._patched(data, embedded)) is not data:
            header = jpeg.read_header(changed)
            self._check(changed)
        kept = [part for part in header.segments if not part.is_xmp and not self._mentions(part, embedded)]
        if orientation := self._new_orientation(frame):
            kept = _with_orientation(kept, orientation)
        place = next((at for at, part in enumerate(kept) if part.marker not in (jpeg.APP0, jpeg.APP1)), 0)
        segments = [*kept[:place], *packet.jpeg_segments(), *kept[place:]]
        return TaggedCopy(jpeg.rewritten(header, segments), header.end)

    def of_heif(self, data: bytes) -> TaggedCopy:
        embedded = Embedded(data)
        frame = Frame.of_stored(heif.container_orientation(data) or 1, heif.stored_size(data))
        packet = self._packet(embedded, frame, is_sidecar=False).encoded()
        start = self._cleaned(self._patched(data, embedded), frame)
        if start is not data:
            self._check(start)
        return TaggedCopy(heif.with_xmp(start, packet), len(data))

    def of_other(self, data: bytes) -> TaggedCopy:
        picture = open_picture(data, self._found.path)
        frame = Frame(picture.orientation or 1, picture.size)
        is_closed = isinstance(picture.decoder, RawDecoder) and suffix_of(self._found.path) != "dng"
        is_png, is_webp = data.startswith(png.SIGNATURE), containers.is_webp(data)
        embeds = is_png or is_webp or (containers.is_tiff(data) and not is_closed)
        packet = self._packet(picture.embedded, frame, is_sidecar=not embeds).encoded()
        data, orientation = self._patched(data, picture.embedded), self._new_orientation(frame)
        if is_png:
            data = png.with_xmp(data, packet, self._withheld, orientation)
        elif is_webp:
            data = containers.into_webp(data, packet, frame.stored_size, orientation)
        else:
            data = self._cleaned(data, frame)
            data = containers.into_tiff(data, packet) if embeds else data
            data = containers.with_orientation(data, orientation) if embeds and orientation else data
        self._check(data, also_xmp=not embeds)
        return TaggedCopy(data, sidecar=None if embeds else packet)

    def _packet(self, embedded: Embedded, frame: Frame, is_sidecar: bool) -> Packet:
        inside = _readable(embedded.xmp_packets())
        beside = _readable([read_sidecar(path) for path in reversed(self._found.sidecars_ending("xmp"))])
        packet = Packet(inside + beside if is_sidecar else inside)
        for rdf in [] if is_sidecar else beside:
            for description in rdf.iterchildren(DESCRIPTION):
                packet.take_from(description, DESCRIPTIVE)
        if self._found.sidecars_ending("json", "ini") or (inside and beside):
            _add_gathered(packet, embedded, gather(self._found, embedded, frame)[0])
        item = self._item
        if item.caption and not (packet["dc:description"].text or packet["dc:title"].text == item.caption):
            packet.set_translatable("dc:description", item.caption)
        if item.taken and (item.date_corrected or not _has_date(packet, embedded)):
            _set_date(packet, item.taken)
        if (orientation := self._new_orientation(frame)) and (is_sidecar or packet["tiff:Orientation"].text):
            packet.set_text("tiff:Orientation", str(orientation))
        self._dropped = write_people(packet, item.tags, frame, item.turns, self._withheld)
        return packet

    def _new_orientation(self, frame: Frame) -> int | None:
        """For a picture that the library shows turned."""
        turns = self._item.turns
        return combined(frame.orientation, ORIENTATION_OF_TURNS[turns]) if turns else None

    def _cleaned(self, data: bytes, frame: Frame) -> bytes:
        return containers.with_packets_edited(data, lambda old: self._without_people(old, frame))

    def _without_people(self, old: bytes, frame: Frame) -> bytes:
        """Names that stayed in the picture would be read along with the new ones."""
        rdf = parse_xmp(old)
        if not names_in(Node(rdf), frame, []) and not self._withheld.is_in(
            " ".join(rdf.xpath(".//text()|.//@*"))
        ):
            return old
        packet = Packet([rdf])
        write_people(packet, (), frame, 0, self._withheld)
        return packet.bare()

    def _patched(self, data: bytes, embedded: Embedded) -> bytes:
        if self._dropped and (patches := list(keyword_patches(embedded, self._dropped))):
            data = patched(data, patches)
            embedded = Embedded(data)
        patches = list(name_patches(embedded, self._withheld))
        if self._item.taken and self._item.date_corrected:
            patches += date_patches(embedded, self._item.taken)
        return patched(data, patches)

    def _mentions(self, segment: jpeg.Segment, embedded: Embedded) -> bool:
        """Whether a comment, or metadata too damaged to be patched, holds a withheld name."""
        is_text = segment.marker == jpeg.COMMENT or (
            embedded.damaged and segment.marker in (jpeg.APP1, jpeg.APP13)
        )
        return is_text and self._withheld.is_in_bytes(segment.payload)

    def _check(self, data: bytes, also_xmp: bool = False) -> None:
        if self._withheld:
            embedded = Embedded(data)
            packets = embedded.xmp_packets() if also_xmp else []
            if any(name_patches(embedded, self._withheld)) or any(
                self._withheld.is_in(tag.name)
                for rdf in _readable(packets)
                for tag in names_in(Node(rdf), Frame(1, (1, 1)), [])
            ):
                raise UnreadableFile(_("It names a hidden person in a way that cannot be removed"))


def _with_orientation(segments: list[jpeg.Segment], orientation: int) -> list[jpeg.Segment]:
    others = [part for part in segments if not part.is_a(jpeg.APP1, jpeg.EXIF)]
    signature = jpeg.EXIF + b"\0"
    old = next((part.payload for part in segments if part.is_a(jpeg.APP1, jpeg.EXIF)), b"")
    new = signature + containers.with_orientation(old[len(signature) :], orientation)
    if len(new) > jpeg.MAX_PAYLOAD:
        return segments
    place = int(others[0].marker == jpeg.APP0)
    return [*others[:place], jpeg.Segment(jpeg.APP1, new), *others[place:]]


def _readable(packets: list[bytes]) -> list[Element]:
    """Damaged XMP is left behind, since there is no telling whom it names."""
    trees = []
    for packet in packets:
        with suppress(UnreadableFile):
            trees.append(parse_xmp(packet))
    return trees


def _has_date(packet: Packet, embedded: Embedded) -> bool:
    return any(embedded.text(key).strip("0: ") for key in EXIF_DATES) or any(
        packet[name].text for name in XMP_DATES
    )


def _set_date(packet: Packet, taken: datetime) -> None:
    for name in XMP_DATES[:2]:
        packet.set_text(name, taken.isoformat(timespec="seconds"))


def _add_gathered(packet: Packet, embedded: Embedded, metadata: Metadata) -> None:
    """What Takeout's and Picasa's files held, since those do not go along."""
    add_keywords(packet, metadata.keywords)
    if metadata.taken and metadata.date_source is DateSource.TAKEOUT:
        _set_date(packet, metadata.taken)
    if metadata.position and not (xmp_position(packet.node) or exif_position(embedded)):
        packet.set_text("exif:GPSLatitude", xmp_coordinate(metadata.position[0], "NS"))
        packet.set_text("exif:GPSLongitude", xmp_coordinate(metadata.position[1], "EW"))
