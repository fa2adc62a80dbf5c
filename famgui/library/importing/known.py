"""Finds the library's file that already holds everything in a card's file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from famgui.catalog import copies
from famgui.catalog.database import Catalog
from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import DateSource, Metadata
from famgui.media.belongings import has_other_tags, is_listed, is_same_spot, says_as_much
from famgui.media.metadata import read_metadata, read_video_metadata
from famgui.media.pictures import open_picture, pixel_digest, read_file, reading_file
from famgui.media.proof import have_same_bytes, holder_of, stays
from famgui.media.video.reader import open_video
from famgui.media.walk import FoundFile, describe_among, sidecars_in

MOST_COMPARED = 10  # some cameras give every RAW file one size; then the name or the time must agree too
STATED_DATES = (DateSource.CORRECTED, DateSource.EXIF, DateSource.XMP, DateSource.TAKEOUT)


class Examined:
    """Read when first asked. A file that cannot be decoded is copied all the same."""

    def __init__(self, found: FoundFile) -> None:
        self.found, self.path = found, Path(found.path)

    @property
    def metadata(self) -> Metadata:
        return self._read[0]

    @property
    def digest(self) -> bytes | None:
        return self._read[1]

    @property
    def seconds(self) -> float | None:
        return self._read[2]

    @cached_property
    def _read(self) -> tuple[Metadata, bytes | None, float | None]:
        found = self.found
        with suppress(UnreadableFile), reading_file():
            if found.is_video:
                with open_video(found.path) as video:
                    return read_video_metadata(found, video)[0], video.digest(), video.seconds
            if is_listed(found.path):
                data = read_file(found.path)
                picture = open_picture(data, self.path.name)
                return read_metadata(found, data, picture)[0], pixel_digest(data, picture), None
        return Metadata(), None, None


class KnownFiles:
    """Files on the card itself do not count, should it have been added as a folder."""

    def __init__(self, catalog: Catalog, card: Path) -> None:
        self._reading, self._leaving = catalog.reading, [card]
        with self._reading() as db:
            self._by_size = copies.files_by_size(db)

    def add(self, path: Path, found: FoundFile) -> None:
        self._by_size.setdefault(found.size, []).append((os.fsencode(path), found.modified_ns))

    def holder(self, file: Examined, nearby: list[Path]) -> Path | None:
        """A file that has all of it and of its tags. `nearby` are files that the catalogue may not know."""
        for other in self._candidates(file, nearby):
            if holder_of(file.path, [other], self._leaving) and _has_its_tags(other, file):
                return other
        return None

    def holds_bytes(self, other: Path, path: Path) -> bool:
        with suppress(OSError):
            return stays(other, self._leaving) and have_same_bytes(path, other)
        return False

    def is_on_the_card(self, path: Path) -> bool:
        return any(map(Path(os.path.realpath(path)).is_relative_to, self._leaving))

    def stills_of(self, video: Examined) -> list[Path]:
        """The Live Photos that bear its identifier."""
        with self._reading() as db:
            return copies.with_live_id(db, video.metadata.live_id)

    def _candidates(self, file: Examined, nearby: list[Path]) -> Iterator[Path]:
        """The likeliest first, so that a card which was imported before needs no decoding."""
        found, name = file.found, os.fsencode(file.path.name)
        alike = self._by_size.get(found.size, [])
        if len(alike) > MOST_COMPARED:
            alike = [each for each in alike if each[1] == found.modified_ns or each[0].endswith(name)]
        yield from nearby
        for stored, _modified in alike:
            with suppress(OSError):
                if (path := Path(os.fsdecode(stored))).stat().st_size == found.size:
                    yield path
        with self._reading() as db:
            showing = copies.files_showing(db, file.digest) if file.digest else []
        yield from showing


def _has_its_tags(other: Path, file: Examined) -> bool:
    """The library's file may have gained tags since, but must not have lost or changed any."""
    try:
        sidecars = list(map(Path, file.found.sidecars_ending("xmp", "json")))
        if not is_listed(other.name) or (not sidecars and have_same_bytes(file.path, other)):
            return True
        held = Examined(describe_among(other, sidecars_in(other.parent)))
        beside = list(map(Path, held.found.sidecars))
        unmatched = [path for path in sidecars if not holder_of(path, beside)]
        if not unmatched and have_same_bytes(file.path, other):
            return True
        if any(path.suffix.lower() == ".json" for path in unmatched):
            return False
        ours, theirs = file.metadata, held.metadata
        return (
            says_as_much(theirs.caption, ours.caption)
            and (not ours.position or is_same_spot(ours.position, theirs.position or (0, 0)))
            and (theirs.taken == ours.taken or ours.date_source not in STATED_DATES)
            and (ours.rating or 0) <= (theirs.rating or 0)
            and set(ours.keywords) <= set(theirs.keywords)
            and {tag.name for tag in ours.names} <= {tag.name for tag in theirs.names}
            and has_other_tags(held.found, file.found)
        )
    except (OSError, UnreadableFile):
        return False
