"""The cache of thumbnails and portraits. All of it can be made again from the originals."""

from collections.abc import Iterable
from pathlib import Path

FILES_A_FOLDER = 1000
UNFINISHED_FOLDER = "unfinished"  # in the library: the work done so far on long videos
END_OF_JPEG = b"\xff\xd9"


class Renditions:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, key: int) -> Path:
        return self.folder / f"{key // FILES_A_FOLDER}/{key}.jpg"

    def read(self, key: int) -> bytes | None:
        """A file that a crash cut short, or that is still being written, counts as missing."""
        try:
            data = self._path(key).read_bytes()
        except FileNotFoundError:
            return None
        return data if data.endswith(END_OF_JPEG) else None

    def write(self, key: int, data: bytes) -> None:
        path = self._path(key)
        if not path.parent.exists():
            for folder in (self.folder, path.parent):
                folder.mkdir(mode=0o700, exist_ok=True)
        path.write_bytes(data)

    def erase(self, keys: Iterable[int]) -> None:
        for key in keys:
            self._path(key).unlink(missing_ok=True)

    def clear(self) -> None:
        for path in self.folder.glob("[0-9]*/[0-9]*.jpg"):
            path.unlink()


def thumbnails_in(library: Path) -> Renditions:
    return Renditions(library / "thumbnails")


def portraits_in(library: Path) -> Renditions:
    return Renditions(library / "portraits")
