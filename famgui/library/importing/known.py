"""Tells whether the library already has a file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from famgui.catalog import versions
from famgui.catalog.database import Catalog
from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import Metadata
from famgui.library.importing.copying import have_same_bytes
from famgui.media.cards import CAMERA_FOLDERS
from famgui.media.cloud import is_placeholder
from famgui.media.metadata import read_metadata, read_video_metadata
from famgui.media.pictures import open_picture, pixel_digest, read_file, reading_file
from famgui.media.video.reader import open_video
from famgui.media.walk import FoundFile

HEAD_BYTES = 2**17  # of a file with the same name, size and time; a camera with a dead clock repeats those
MOST_COMPARED = 10  # some cameras give every RAW file one size; then the name or the time must agree too


class Examined(NamedTuple):
    metadata: Metadata
    digest: bytes | None


def examine(found: FoundFile) -> Examined:
    """A file that cannot be decoded is copied all the same: the card may be erased next."""
    with suppress(UnreadableFile), reading_file():
        if found.is_video:
            with open_video(found.path) as video:
                return Examined(read_video_metadata(found, video)[0], video.digest())
        data = read_file(found.path)
        picture = open_picture(data, Path(found.path).name)
        return Examined(read_metadata(found, data, picture)[0], pixel_digest(data, picture))
    return Examined(Metadata(), None)


class KnownFiles:
    """Files under the source itself do not count, should it have been added as a folder."""

    def __init__(self, catalog: Catalog, source: Path) -> None:
        self._reading, self._source = catalog.reading, source
        with self._reading() as db:
            self._by_size = versions.files_by_size(db)

    def add(self, path: Path, found: FoundFile) -> None:
        self._by_size.setdefault(found.size, []).append((os.fsencode(path), found.modified_ns))

    def has_bytes(self, found: FoundFile) -> bool:
        path = Path(found.path)
        for other, modified in self._alike(found):
            is_its_copy = (other.name, modified) == (path.name, found.modified_ns)
            if have_same_bytes(path, other, HEAD_BYTES if is_its_copy else None):
                return True
        return False

    def has_pixels(self, found: FoundFile, digest: bytes | None) -> bool:
        """So it has, though another program has tagged the file since, or its drive is unplugged."""
        with self._reading() as db:
            files = versions.files_showing(db, digest, found.is_raw) if digest else []
        return any(
            CAMERA_FOLDERS[0] not in path.parts if offline else path.is_file()
            for path, offline in files
            if not path.is_relative_to(self._source)
        )

    def _alike(self, found: FoundFile) -> Iterator[tuple[Path, int | None]]:
        """The files of its size that can be read."""
        size, name = found.size, os.fsencode(Path(found.path).name)
        files = self._by_size.get(size, [])
        if len(files) > MOST_COMPARED:
            files = [file for file in files if file[1] == found.modified_ns or file[0].endswith(name)]
        for stored, modified in files:
            path = Path(os.fsdecode(stored))
            with suppress(OSError):
                status = path.stat()
                if (
                    status.st_size == size
                    and not is_placeholder(status)
                    and not path.is_relative_to(self._source)
                ):
                    yield path, modified
