"""Takes a video apart into its tracks, each as a digest of all of its encoded bytes."""

from collections.abc import Iterator
from pathlib import Path

import xxhash

from famgui.media.heif import XMP_UUID
from famgui.media.video.container import open_container

MOST_UNEXPLAINED = 2**17  # bytes that may go to its tags and its index
INDEX_BYTES = 40  # that the index may take for each packet, besides


def video_parts(path: Path) -> list[bytes] | None:
    """Each track, and each box that is no track's. None if the tracks do not account for the file."""
    with open_container(path) as container:
        if not container.format.name.startswith(("mov", "matroska")):
            return None  # FFmpeg passes over what it does not know in the others
        tracks = [xxhash.xxh3_128(stream.type.encode()) for stream in container.streams]
        unexplained = path.stat().st_size - MOST_UNEXPLAINED
        for packet in container.demux():
            if packet.size:
                # A frame that an edit list hides is not the same to the user as one that plays.
                tracks[packet.stream_index].update(b"hidden" if packet.is_discard else b"")
                tracks[packet.stream_index].update(memoryview(packet))
                unexplained -= packet.size + INDEX_BYTES
        if unexplained > 0 or container.streams.attachments:
            return None
        boxes = _other_boxes(path) if container.format.name.startswith("mov") else ()
        return [*(track.digest() for track in tracks), *boxes]


def _other_boxes(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while head := file.read(8):
            size, kind = int.from_bytes(head[:4]), head[4:]
            rest = int.from_bytes(file.read(8)) - 16 if size == 1 else size - 8
            if kind in (b"ftyp", b"moov", b"mdat", b"moof", b"mfra", b"sidx", b"free", b"skip", b"wide"):
                if rest < 0:
                    return
                file.seek(rest, 1)
            elif not (body := file.read(min(rest, 2**30) if rest >= 0 else -1)).startswith(XMP_UUID):
                yield xxhash.xxh3_128_digest(head + body)
