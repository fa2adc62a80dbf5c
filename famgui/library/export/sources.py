"""Tells an earlier copy that can be made again from one that may be the last there is."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem
from famgui.library.export.manifest import Entry, digest_of
from famgui.media.pictures import open_picture, read_file
from famgui.media.proof import holder_of, stays


class Sources:
    """Asks the disk each time, since a drive may die during an export."""

    def __init__(self, items: Iterable[ExportItem], export: Path) -> None:
        self._items, self._leaving = {item.photo: item for item in items}, [export]

    def files(self, photo: int) -> list[Path]:
        """The photo's real files outside the export."""
        item = self._items.get(photo)
        return [real for path in (item.files if item else ()) if stays(real := path.resolve(), self._leaving)]

    def outlive(self, entries: Iterable[Entry], path_of: Callable[[Entry], Path]) -> bool:
        """Whether the disk still has what these files of one photo were made from."""
        if not (pictures := [entry for entry in entries if entry.is_picture]):
            return True
        if files := self.files(pictures[0].photo):
            with suppress(OSError, UnreadableFile):
                digests = set(map(digest_of, files))
                return all(
                    (entry.origins and digests.issuperset(entry.origins))
                    or holder_of(path_of(entry), files, self._leaving)
                    or self._is_lesser(entry, files)
                    for entry in pictures
                )
        return False

    def _is_lesser(self, entry: Entry, files: list[Path]) -> bool:
        """A shrunk or converted copy is outlived by any whole file of its photo that is as large."""
        item = self._items[entry.photo]
        status = item.source.stat()
        is_converted = PurePosixPath(entry.path).suffix.lower() != item.source.suffix.lower()
        is_shrunk = not entry.settings or entry.settings["size"]
        return (
            not entry.is_whole
            and (is_converted or is_shrunk or not entry.origins)
            and item.source.resolve() in files
            and item.scanned in (None, (status.st_size, status.st_mtime_ns))
            and max(item.size) >= entry.side
            and (item.is_video or not open_picture(read_file(item.source), item.source.name).is_cut_short)
        )
