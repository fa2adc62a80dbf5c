"""Changes EXIF and IPTC values where they lie. Nothing moves, so makers' notes and RAW data stay whole."""

import hashlib
import re
from collections.abc import Container, Iterator
from datetime import datetime

from famgui.domain.text import name_key
from famgui.media.embedded import Embedded
from famgui.media.metadata import EXIF_DATES
from famgui.media.withheld import Withheld

IPTC_KEYWORDS = "Iptc.Application2.Keywords"
# The fields that hold what someone typed.
TYPED = (
    *(f"Exif.Image.{name}" for name in ("ImageDescription", "DocumentName", "Artist", "Copyright")),
    *(f"Exif.Image.XP{name}" for name in ("Title", "Comment", "Author", "Keywords", "Subject")),
    *(f"Exif.Photo.{name}" for name in ("UserComment", "CameraOwnerName")),
    *(f"Iptc.Application2.{name}" for name in ("Caption", "Headline", "ObjectName", "SuppCategory")),
    *(f"Iptc.Application2.{name}" for name in ("Byline", "Writer", "Credit", "Copyright", "Contact")),
    *(f"Iptc.Application2.{name}" for name in ("Subject", "SpecialInstructions", "Source")),
    IPTC_KEYWORDS,
)
COMMENT_PREFIX = 8  # bytes that name a UserComment's character set
MOST_TRIES = 50  # places where a value's bytes occur, before giving up on finding the field's own
_IPTC_RESOURCE = re.compile(rb"8BIM\x04\x04\0\0(....)", re.DOTALL)

Patch = tuple[str, bytes, bytes]  # a key, its value, and another of the same length


def name_patches(embedded: Embedded, withheld: Withheld) -> Iterator[Patch]:
    for key in TYPED if withheld else ():
        for value in embedded.values(key):
            start = COMMENT_PREFIX if key.endswith("UserComment") else 0
            encoding = embedded.encoding(key)
            # Older tools wrote EXIF in the system's code page, which Latin-1 is the nearest to.
            for reading in (encoding, "latin-1"):
                text = value[start:].decode(reading, errors="ignore")
                if withheld.is_in(text):
                    rest = "" if key == IPTC_KEYWORDS else withheld.cut_from(text, gap="").rstrip("\0")
                    new = value[:start] + rest.encode(reading, errors="ignore")
                    yield key, value, new.ljust(len(value), b" " if key.startswith("Iptc.") else b"\0")
                    break


def keyword_patches(embedded: Embedded, stale: Container[str]) -> Iterator[Patch]:
    """Blanks the keywords of people whom the photo no longer shows, given by their `name_key`."""
    for key, filler in ((IPTC_KEYWORDS, b" "), ("Exif.Image.XPKeywords", b"\0")):
        for value in embedded.values(key):
            encoding = embedded.encoding(key)
            words = value.decode(encoding, errors="ignore").rstrip("\0").split(";")
            if (kept := [word for word in words if name_key(word) not in stale]) != words:
                yield key, value, ";".join(kept).encode(encoding).ljust(len(value), filler)


def date_patches(embedded: Embedded, taken: datetime) -> Iterator[Patch]:
    stamp = f"{taken.year:04}:{taken:%m:%d %H:%M:%S}".encode()
    for key in EXIF_DATES:
        for value in embedded.values(key):
            # A field too short for the whole date is emptied, so that the one in the XMP counts.
            yield key, value, (stamp if len(value) >= len(stamp) else b"").ljust(len(value), b"\0")


def patched(data: bytes, patches: list[Patch]) -> bytes:
    """Exiv2 does not say where a value lies, so each place that has its bytes is tried and read back."""
    if not patches:
        return data
    digest = _iptc_digest(data)
    for key, old, new in patches:
        before, start = Embedded(data).values(key).count(old), -1
        for _try in range(MOST_TRIES if old != new else 0):
            if (start := data.find(old, start + 1)) < 0:
                break
            trial = data[:start] + new[: len(old)] + data[start + len(old) :]
            values = Embedded(trial).values(key)
            if values.count(old) < before and new[: len(old)] in values:
                data = trial
                break
    # Lightroom prefers IPTC to XMP where this digest shows that only the IPTC was changed.
    return data.replace(digest, _iptc_digest(data)) if digest else data


def _iptc_digest(data: bytes) -> bytes:
    if not (found := _IPTC_RESOURCE.search(data)):
        return b""
    block = data[found.end() : found.end() + int.from_bytes(found[1])]
    return hashlib.md5(block, usedforsecurity=False).digest()
