"""Looks for a withheld name wherever a video holds text: tags, chapters, subtitles, cover art and frames."""

import re
from collections.abc import Iterator
from pathlib import Path

from av.stream import Disposition

from famgui.domain.withheld import Withheld
from famgui.media.video.container import open_container, packets, picture_stream
from famgui.media.video.frame_records import jpeg_tags

LONGEST_TAG = 4096  # bytes; anything longer is mostly binary, and spells short names by chance
TAG_HEADERS = (0, 1, 2, 4, 6)  # bytes of length, flags or language that may stand right before a text
WINDOWS_TEXT = b"\0\x08"  # stands before each of Windows' tags, and reads as a letter in UTF-16
END_BYTES = 2**20  # of a file's start and end, which is where taggers put XMP
_TEXT = re.compile(rb"(?:[ -~]|[\xc2-\xf4][\x80-\xbf]{1,3}){24,}|(?:[ -~]\0){3,}")
_XMP = re.compile(rb"<rdf:RDF(?:(?!<rdf:RDF).)*?</rdf:RDF>", re.DOTALL)
_MARKUP = re.compile(rb"""xmlns:\w+=["'][^"']*|</?[\w:-]+|[\w:-]+=""")


def names_someone(path: Path, withheld: Withheld) -> bool:
    """Raises UnreadableFile or OSError."""
    if not withheld:
        return False
    with open_container(path) as container:
        tags = [part.metadata for part in (container, *container.streams)]
        tags += [chapter["metadata"] for chapter in container.chapters()]
        if any(is_in_tag(text.encode(), withheld) for each in tags for text in each.values()):
            return True
        if any(is_in_tag(each.data, withheld) for each in container.streams.attachments):
            return True
        picture = picture_stream(container)
        covers = [each for each in container.streams.video if each.disposition & Disposition.attached_pic]
        frames = [picture] if picture.codec_context.name == "mjpeg" else []
        seen: set[bytes] = set()
        streams = [*container.streams.subtitles, *covers, *frames]
        for packet in packets(container, *streams) if streams else ():
            data = bytes(packet)
            texts = {data[start:end] for start, end in jpeg_tags(data)} if packet.stream in frames else {data}
            if any(is_in_tag(text, withheld) for text in texts - seen):
                return True
            seen = texts
    return any(is_in_tag(packet, withheld) for packet in _xmp_packets(path))


def is_in_tag(data: bytes, withheld: Withheld) -> bool:
    """For a tag whose layout and encoding are not known."""
    if withheld.is_in(_MARKUP.sub(b" ", b" ".join(_XMP.findall(data))).decode(errors="replace")):
        return True
    data = _XMP.sub(b"", data).replace(WINDOWS_TEXT, bytes(2))
    if len(data) > LONGEST_TAG:
        return any(withheld.is_in_bytes(text) for text in _TEXT.findall(data))
    return any(withheld.is_in_bytes(data[start:]) for start in TAG_HEADERS)


def _xmp_packets(path: Path) -> Iterator[bytes]:
    """FFmpeg reads XMP only in MP4 and its kin."""
    with path.open("rb") as file:
        for start in {0, max(0, path.stat().st_size - END_BYTES)}:
            file.seek(start)
            yield from _XMP.findall(file.read(END_BYTES))
