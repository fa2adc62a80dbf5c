"""The XMP file beside an original: what it states, and a new one with the library's corrections in it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem, ExportTag
from famgui.domain.picture import Metadata
from famgui.domain.text import name_key, tidy
from famgui.i18n import _
from famgui.media import jpeg
from famgui.media.embedded import Embedded
from famgui.media.metadata import gather, read_video_metadata, xmp_metadata
from famgui.media.pairing import folded
from famgui.media.pictures import open_picture, read_file
from famgui.media.regions import NO_FRAME, NO_NAME, Frame, kind_of, names_in, number
from famgui.media.text import read_sidecar, writable
from famgui.media.video.reader import open_video
from famgui.media.walk import MEDIA_SUFFIXES, FoundFile, suffix_of
from famgui.media.writing.dates import write_date
from famgui.media.writing.packet import CAPTIONS, CIRCA, Packet
from famgui.media.writing.people import drop_people, write_keywords, write_people
from famgui.media.writing.properties import RATING, WINDOWS_RATING
from famgui.media.xmp import TAKEN, Node, parse_xmp

USUAL_HEADER = 256 * 1024
SAME_FACE_OVERLAP = 0.3  # tools draw a face's box tighter or looser than famgui does
SIDECAR_DATES = (*TAKEN, CIRCA)
SIDECAR_CAPTIONS = (*CAPTIONS, "dc:title")

Captions = dict[str, dict[str, str]]  # by field, then by language


def count_stems(folder: Path) -> Counter[str]:
    """How many photos and videos have each name before the suffix."""
    return Counter(folded(path.stem) for path in folder.iterdir() if suffix_of(path.name) in MEDIA_SUFFIXES)


def sidecar_path(found: FoundFile, stems: Counter[str]) -> Path:
    """IMG.jpg.xmp, or Lightroom's IMG.xmp where that can describe no other file."""
    path = Path(found.path)
    existing = {folded(each): Path(each) for each in found.sidecars_ending("xmp")}
    long, short = path.with_name(path.name + ".xmp"), path.with_suffix(".xmp")
    is_short = stems[folded(path.stem)] == 1 and (found.is_raw or folded(str(short)) in existing)
    wanted = short if is_short and folded(str(long)) not in existing else long
    return existing.get(folded(str(wanted)), wanted)


def metadata_without_sidecar(found: FoundFile) -> Metadata:
    """Empty if the file cannot be read any more."""
    others = tuple(path for path in found.sidecars if suffix_of(path) != "xmp")
    try:
        return _metadata(found._replace(sidecars=others), None if found.is_video else _header_of(found.path))
    except (UnreadableFile, OSError):
        return Metadata()


class Sidecar:
    def __init__(self, found: FoundFile, path: Path) -> None:
        """Raises UnreadableFile for a damaged sidecar, which must then be left alone, and OSError."""
        self._found, self._path = found, path
        self._header = None if found.is_video else _header_of(found.path)
        self._frame = self._header[1] if self._header else NO_FRAME
        try:
            content = read_sidecar(str(path)) if path.exists() else b""
            self._packet = Packet([parse_xmp(content)] if content.strip() else [])
        except UnreadableFile as error:
            raise UnreadableFile(
                _("{source} was not read: {reason}").format(source=path.name, reason=error)
            ) from error
        self._before = self._packet.bare()

    @property
    def dates(self) -> dict[str, str]:
        return {name: text for name in SIDECAR_DATES if (text := self._packet[name].text)}

    @property
    def captions(self) -> Captions:
        return {name: texts for name in SIDECAR_CAPTIONS if (texts := self._packet.translations(name))}

    @property
    def ratings(self) -> dict[str, str]:
        return {name: text for name in (RATING, WINDOWS_RATING) if (text := self._packet[name].text)}

    def set_rating(self, stars: int | None, earlier: dict[str, str]) -> None:
        """None puts back the `earlier` ratings, as they were spelt."""
        wanted = earlier if stars is None else {RATING: str(stars)}
        if self.ratings != wanted:
            self._packet.drop(RATING, WINDOWS_RATING)
            for name, text in wanted.items():
                self._packet.set_text(name, text)

    def metadata(self, instead: Path | None = None) -> Metadata:
        """As a scan would read it, now or once `instead` has become the sidecar."""
        found = self._found
        if instead:
            others = (each for each in found.sidecars if each != str(self._path))
            found = found._replace(sidecars=(str(instead), *others))
        return _metadata(found, self._header)

    def edited(
        self,
        item: ExportItem,
        now: Metadata,
        earlier: Metadata,
        earlier_dates: dict[str, str],
        earlier_captions: Captions,
    ) -> bytes | None:
        """None if nothing changes. `earlier` is what was stated before famgui wrote anything."""
        packet, names = self._packet, {name_key(tag.name) for tag in item.tags}
        gone = drop_people(packet, but=names) | {name_key(tag.name) for tag in earlier.names} - names
        tags = [replace(tag, box=None) if self._found.is_video else tag for tag in item.tags]
        self._write_people(tags, item.turns, {tag.name for tag in earlier.names})
        read = set(map(name_key, now.keywords)) | gone  # the rest is another program's bookkeeping
        write_keywords(
            packet, _without(item.keywords, gone), tags, True, lambda word: name_key(word) not in read
        )
        self._write_caption(item.caption or "", earlier.caption or "", earlier_captions)
        if item.date_corrected:
            write_date(packet, item, SIDECAR_DATES)
        elif self.dates != earlier_dates:
            packet.drop(*SIDECAR_DATES)
            for name, text in earlier_dates.items():
                packet.set_text(name, text)
        return None if _values(packet.bare()) == _values(self._before) else packet.encoded()

    def _write_caption(self, caption: str, earlier: str, earlier_captions: Captions) -> None:
        """Starts from the fields as they were before famgui wrote, so undo brings all of them back."""
        packet = self._packet
        if self.captions != earlier_captions:
            packet.drop(*SIDECAR_CAPTIONS)
            for name, texts in earlier_captions.items():
                packet.set_translations(name, texts)
        # They hold famgui's caption if another program has saved that along with a change of its own.
        stated = _caption_in(packet.node) or ("" if "dc:description" in packet.node else earlier)
        if caption != earlier or stated != earlier:
            for name in CAPTIONS:  # an empty one overrules that inside the picture
                packet.set_default(name, caption)
            if not caption and packet["dc:title"].text:
                packet.set_default("dc:title", "")

    def _write_people(self, tags: Sequence[ExportTag], turns: int, theirs: set[str]) -> None:
        """A region that is right already stays as its tool wrote it, with that tool's own fields.

        So does one of `theirs` that famgui cannot place, such as a point or a box from before a crop.
        """
        regions, frame = self._packet.only("mwg-rs:Regions"), self._frame
        stated = names_in(regions, frame, [])
        present = [
            ExportTag(tag.name, None, tag.box.turned(turns), kind=tag.kind) for tag in stated if tag.box
        ]
        wanted = [tag for tag in tags if tag.box]
        right = {tag.name for tag in wanted} - _unmatched(wanted, present) - _unmatched(present, wanted)
        unplaced = {tag.name for tag in stated if self._found.is_video or not tag.box} & theirs

        def keeps(region: Node) -> bool:
            name = tidy(region["mwg-rs:Name"].text)
            return name in right or name in unplaced or name.lower() in NO_NAME or not kind_of(region)

        size = regions["mwg-rs:Regions"]["mwg-rs:AppliedToDimensions"]
        width, height = (number(size[f"stDim:{side}"].text) for side in "wh")
        is_stale = False
        is_any_kept = any(map(keeps, regions["mwg-rs:Regions"]["mwg-rs:RegionList"]))
        # Kept boxes belong to the stated size. If the picture was cropped since, no new box can join them.
        if is_any_kept and 1 <= width < math.inf and 1 <= height < math.inf:
            is_stale = not frame.has_shape(width, height)
            frame = Frame.of_stored(frame.orientation, (round(width), round(height)))
        new = [replace(tag, box=None) if is_stale or tag.name in right else tag for tag in tags]
        write_people(self._packet, new, frame, turns, keeps)


def _caption_in(xmp: Node) -> str | None:
    caption = xmp_metadata(xmp, NO_FRAME, []).caption
    return caption and writable(caption).replace("\r\n", "\n").strip()


def _metadata(found: FoundFile, header: tuple[Embedded, Frame] | None) -> Metadata:
    if header:
        return gather(found, *header)[0]
    with open_video(found.path) as video:
        return read_video_metadata(found, video)[0]


def _header_of(path: str) -> tuple[Embedded, Frame]:
    """Reads only the start of a JPEG, as naming one person may touch thousands."""
    with Path(path).open("rb") as file:
        start = file.read(USUAL_HEADER)
    try:
        if jpeg.is_jpeg(start):
            embedded = Embedded(start)
            return embedded, Frame.of_stored(embedded.orientation or 1, jpeg.read_header(start).size())
    except UnreadableFile:
        pass
    picture = open_picture(read_file(path), path)
    return picture.embedded, Frame(picture.orientation or 1, picture.size)


def is_same_place(one: ExportTag, other: ExportTag) -> bool:
    if not one.box or not other.box:
        return False
    is_animal = one.kind.is_animal and other.kind.is_animal
    return one.box.overlap(other.box) > SAME_FACE_OVERLAP or (is_animal and one.box.is_same_animal(other.box))


def _unmatched(faces: Sequence[ExportTag], others: Sequence[ExportTag]) -> set[str]:
    """The names of the faces that have no counterpart among the others."""
    return {
        face.name
        for face in faces
        if not any(
            (face.name, face.kind.is_animal) == (other.name, other.kind.is_animal)
            and is_same_place(face, other)
            for other in others
        )
    }


def _without(keywords: Iterable[str], names: set[str]) -> list[str]:
    return [word for word in keywords if name_key(word) not in names]


def _values(packet: bytes) -> dict[str, list[str]]:
    """Each property's content, whatever their order."""
    [properties] = parse_xmp(packet)
    values = {name: [value] for name, value in properties.items()}
    return values | {element.tag: element.xpath(".//text()|.//@*") for element in properties}
