"""What else would be lost with a file: tags that famgui does not read, companion files, a Takeout album."""

import json
import math
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from famgui.domain.errors import UnreadableFile
from famgui.domain.text import fold
from famgui.media.cloud import name_behind_stub
from famgui.media.embedded import EXIV2_ERRORS, Embedded
from famgui.media.pairing import folded
from famgui.media.pictures import open_picture, read_file
from famgui.media.text import Element, read_sidecar
from famgui.media.thumbnails import THUMBNAIL_SIZE
from famgui.media.versions.comparison import compare
from famgui.media.video.container import open_container
from famgui.media.video.reader import open_video
from famgui.media.walk import (
    MEDIA_SUFFIXES,
    PICTURE_SUFFIXES,
    RAW_SUFFIXES,
    VIDEO_SUFFIXES,
    FoundFile,
    sidecars_in,
    suffix_of,
)
from famgui.media.xmp import DESCRIPTION, NAMESPACES, parse_xmp

SAME_SPOT = 0.001  # degrees: about 100 m
# What a scan reads into the catalogue: date, caption, keywords, rating, position and names.
_READ = (
    r"Exif\.\w+\.((Date|Offset|SubSec)Time\w*|ImageDescription|XPKeywords|Rating\w*|GPS\w+)"
    r"|Iptc\.Application2\.(Caption|Keywords|(Date|Time)Created)"
    r"|dc:(description|subject)|xmp:(Rating|CreateDate)|exif:(DateTime|GPS)\w+|photoshop:DateCreated"
    r"|MicrosoftPhoto:(Rating|LastKeyword\w+)|Iptc4xmpExt:PersonInImage"
)
# What says only how, when and by which program the file was written.
_TECHNICAL = (
    r"(Exif\.\w+\.|exif:|tiff:)([XY]Resolution|ResolutionUnit|YCbCr\w+|(Exif|Flashpix)Version|ColorSpace"
    r"|ComponentsConfiguration|Pixel[XY]Dimension|Image(Width|Length)|\w*Software|\w+Tag|NativeDigest"
    r"|(Strip|Tile)(Offsets|ByteCounts)|XMLPacket|IPTCNAA|ImageResources|Padding|OffsetSchema)"
    r"|Exif\.(Image\.Orientation|Thumbnail\..*|Iop\..*)|Iptc\.(Envelope\..*|Application2\.RecordVersion)"
    r"|xmp:(ModifyDate|MetadataDate|CreatorTool)|(rdf|xmpNote):\w+|dc:format|\{http://ns.adobe.com/xap/1.0/mm/.*"
    r"|video:(encoder|major_brand|minor_version|compatible_brands|xmp)"
)
_LEFT_OUT = re.compile(f"{_READ}|{_TECHNICAL}")
_PREFIXES = {address: prefix for prefix, address in NAMESPACES.items()}
# Edits by Apple, RawTherapee, DxO, ART, ON1 and Camera Raw; cameras' previews and indexes of a clip.
_OTHERS_SIDECARS = {"aae", "pp3", "dop", "arp", "on1", "acr", "lrv", "lrf", "moi", "modd", "moff"}
_OF_ANY_PICTURE = {"xmp", "on1", "acr"}  # these are named by the stem alone, whatever the format
_CODEC_ENDING = "_hevc"  # of a Live Photo's video from iCloud


def has_other_tags(holder: FoundFile, of: FoundFile) -> bool:
    """Whether `holder` has every tag of `of` that famgui does not read into the catalogue.

    Raises UnreadableFile or OSError.
    """
    held = _other_tags(holder)
    return all(values <= held[name] for name, values in _other_tags(of).items())


def says_as_much(caption: str | None, other: str | None) -> bool:
    """By whole words: "Flat 12" does not say "Flat 1"."""
    return not other or bool(re.search(rf"(?<!\w){re.escape(fold(other))}(?!\w)", fold(caption or "")))


def is_same_spot(one: Sequence[float | None], other: Sequence[float | None]) -> bool:
    """Of latitude and longitude, which each format rounds in its own way."""
    return math.dist(*([part or 0 for part in each] for each in (one, other))) <= SAME_SPOT


def shows_same_scene(still: Path, clip: Path) -> bool:
    """Whether the start or the middle of the video shows the picture. False if either cannot be read."""
    with suppress(OSError, UnreadableFile), open_video(clip) as video:
        picture = open_picture(read_file(still), still.name).pixels(THUMBNAIL_SIZE)
        frames = (video.frame_at(time).pixels(THUMBNAIL_SIZE) for time in (video.seconds / 2, 0))
        return any(compare(picture, frame, limit=math.inf) for frame in frames)
    return False


def _other_tags(found: FoundFile) -> dict[str, set[str]]:
    """Name: values, of the file and its XMP sidecars, such as the lens, the copyright or a RAW's edits."""
    packets = [read_sidecar(path) for path in found.sidecars_ending("xmp")]
    if found.is_video:
        with open_container(found.path) as container:
            stated = dict(container.metadata)
        pairs = [(f"video:{name}", value) for name, value in stated.items()]
        packets += [stated["xmp"].encode()] if "xmp" in stated else []
    else:
        try:
            embedded = Embedded(read_file(found.path))
            pairs = list(embedded.tags())
            packets += embedded.xmp_packets()
        except EXIV2_ERRORS as error:
            raise UnreadableFile(str(error)) from error
    tags = defaultdict(set)
    for name, value in (*pairs, *(pair for packet in packets for pair in _properties(packet))):
        if value and not _LEFT_OUT.fullmatch(name):
            tags[name].add(value)
    return tags


def _properties(packet: bytes) -> Iterator[tuple[str, str]]:
    try:
        descriptions = parse_xmp(packet).iterchildren(DESCRIPTION)
    except UnreadableFile:
        yield "unreadable XMP", packet.hex()
        return
    for description in descriptions:
        yield from ((_short(name), value.strip()) for name, value in description.items())
        yield from ((_short(str(child.tag)), _text(child)) for child in description)


def _short(name: str) -> str:
    address, _brace, local = name[1:].partition("}")
    return f"{_PREFIXES[address]}:{local}" if address in _PREFIXES else name


def _text(element: Element) -> str:
    """The same whether a tool wrote the values as attributes or as elements."""
    values = (
        value.strip()
        for each in element.iter()
        for value in (each.text or "", *(text for name, text in each.items() if "parseType" not in name))
    )
    return "\n".join(sorted(filter(None, values)))


def stem_of(name: str) -> str:
    """What the files of one shot share, as IMG_1.CR2 and IMG_1.CR2.pp3 do."""
    stem = folded(name).rpartition(".")[0] or folded(name)
    if suffix_of(stem) in MEDIA_SUFFIXES and not is_listed(name):
        stem = stem.rpartition(".")[0]
    return stem.removesuffix(_CODEC_ENDING)


def is_listed(name: str) -> bool:
    return suffix_of(name) in MEDIA_SUFFIXES


class Folder:
    """One folder as it is now."""

    def __init__(self, path: Path) -> None:
        self._path, self._by_stem = path, defaultdict[str, list[str]](list)
        with suppress(OSError):
            for name in sorted(os.listdir(path)):  # noqa: PTH208 (no Path for each of thousands)
                self._by_stem[stem_of(name)].append(name)

    def companions(self, name: str) -> list[Path]:
        """A Live Photo's video, a voice memo, another program's edits. XMP and JSON count as tags instead."""
        others = PICTURE_SUFFIXES | {"xmp", "json"}
        if suffix_of(name) in VIDEO_SUFFIXES:
            others |= VIDEO_SUFFIXES
        paths = (self._path / each for each in self._by_stem[stem_of(name)] if suffix_of(each) not in others)
        return [path for path in paths if os.path.lexists(path) and not path.is_dir()]

    def namesakes(self, name: str, suffixes: Collection[str]) -> list[Path]:
        return [self._path / each for each in self._by_stem[stem_of(name)] if suffix_of(each) in suffixes]

    def sidecar_owners(self) -> dict[Path, list[Path]]:
        """Each sidecar here, with the files that it describes. Picasa's are the folder's, and left out."""
        owners = defaultdict(list)
        names = [name_behind_stub(name) for names in self._by_stem.values() for name in names]
        with suppress(OSError):
            beside = sidecars_in(self._path)
            for name in filter(is_listed, names):
                read = (Path(it) for it in beside.of(name).paths if suffix_of(it) in ("xmp", "json", "thm"))
                unread = (
                    path
                    for path in self.namesakes(name, _OTHERS_SIDECARS)
                    if not is_listed(path.stem) or folded(path.stem) == folded(name)
                )
                for path in dict.fromkeys([*read, *unread]):
                    if path.parent == self._path:  # not in another part of a Takeout
                        owners[path].append(self._path / name)
        for path, files in owners.items():
            if suffix_of(path.name) in _OF_ANY_PICTURE and not is_listed(path.stem):
                files += self._unknown_namesakes(path.name)
        return owners

    def _unknown_namesakes(self, name: str) -> list[Path]:
        """Such as a RAW or Photoshop file that famgui cannot show."""
        known = MEDIA_SUFFIXES | _OTHERS_SIDECARS | {"xmp", "json", "thm"}
        return [self._path / each for each in self._by_stem[stem_of(name)] if suffix_of(each) not in known]

    def other_half(self, name: str) -> Path | None:
        """Of a RAW and JPEG pair, which is one only while both lie side by side."""
        if suffix_of(name) not in PICTURE_SUFFIXES:
            return None
        others = PICTURE_SUFFIXES - RAW_SUFFIXES if suffix_of(name) in RAW_SUFFIXES else RAW_SUFFIXES
        paths = (self._path / each for each in self._by_stem[stem_of(name)] if suffix_of(each) in others)
        return next(filter(os.path.lexists, paths), None)

    def takeout_album(self) -> str | None:
        """Its title. The file that describes it is named in the language of the account."""
        lone = (names for names in self._by_stem.values() if len(names) == 1)
        for [name] in lone:
            if suffix_of(name) == "json" and name.count(".") == 1:
                with suppress(OSError, UnreadableFile, ValueError, RecursionError, AttributeError):
                    record = json.loads(read_sidecar(str(self._path / name)))
                    record = record.get("albumData", record)
                    title = record.get("title")
                    if isinstance(title, str) and "photoTakenTime" not in record:
                        is_year = re.fullmatch(r"Photos from \d{4}", title)
                        return None if is_year else title.strip() or self._path.name
        return None
