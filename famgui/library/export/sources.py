"""Tells an earlier copy that can be made again from one that may be the last there is."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem
from famgui.library.export.manifest import Entry, digest_of, short_digest
from famgui.media.pictures import open_picture, read_file, reading_file
from famgui.media.proof import holder_of, stays
from famgui.media.video.reader import open_video

SAME_LENGTH = 0.25  # seconds, which encoding again may add


class Sources:
    """Asks the disk each time, since a drive may die during an export."""

    def __init__(self, items: Iterable[ExportItem], export: Path) -> None:
        self._items = {item.photo: item for item in items}
        self._export, self._leaving = export, [export]

    def files(self, photo: int) -> list[Path]:
        """The photo's real files outside the export."""
        item = self._items.get(photo)
        return [real for path in (item.files if item else ()) if stays(real := path.resolve(), self._leaving)]

    def is_link_into_export(self, photo: int) -> bool:
        item = self._items.get(photo)
        return item is not None and item.source.resolve().is_relative_to(self._export)

    def can_replace(self, entries: Iterable[Entry], path_of: Callable[[Entry], Path]) -> bool:
        """Whether the disk still has what these files of one photo were made from."""
        if not (pictures := [entry for entry in entries if entry.is_picture]):
            return True
        if files := self.files(pictures[0].photo):
            with suppress(OSError, UnreadableFile):
                digests = set(map(digest_of, files))
                return all(
                    (entry.origins and digests.issuperset(entry.origins))
                    or holder_of(path_of(entry), files, self._leaving)
                    or self._is_reduced_copy(entry, path_of(entry), files)
                    for entry in pictures
                )
        return False

    def _is_reduced_copy(self, entry: Entry, copy: Path, files: list[Path]) -> bool:
        """Whether it is shrunk or converted, and its photo has a whole file that is as large and long."""
        item = self._items[entry.photo]
        status = item.source.stat()
        is_converted = PurePosixPath(entry.path).suffix.lower() != item.source.suffix.lower()
        is_shrunk = not entry.settings or entry.settings["size"]
        return (
            not entry.is_whole
            and (is_converted or is_shrunk or not entry.origins)
            and entry.source_path in ("", short_digest(item.source))  # a rebuilt library has other ids
            and item.source.resolve() in files
            and item.scanned in (None, (status.st_size, status.st_mtime_ns))
            and max(item.size) >= entry.side
            and not _is_shorter(item, copy)
        )


def _is_shorter(item: ExportItem, copy: Path) -> bool:
    with reading_file():
        if not item.is_video:
            return open_picture(read_file(item.source), item.source.name).is_cut_short
        with open_video(item.source) as original, open_video(copy) as video:
            return original.seconds < video.seconds - SAME_LENGTH
