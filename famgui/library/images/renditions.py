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
        self._edited_path(key).unlink(missing_ok=True)

    def _edited_path(self, key: int) -> Path:
        return self._path(key).with_suffix(".edited.jpg")

    def read_edited(self, key: int, edit: str) -> bytes | None:
        """The one edited rendition that is kept beside the plain one, if it is of that edit."""
        try:
            stored, _line_end, data = self._edited_path(key).read_bytes().partition(b"\n")
        except FileNotFoundError:
            return None
        return data if stored == edit.encode() and data.endswith(END_OF_JPEG) else None

    def write_edited(self, key: int, edit: str, data: bytes) -> None:
        path = self._edited_path(key)
        for folder in (self.folder, path.parent):
            folder.mkdir(mode=0o700, exist_ok=True)
        path.write_bytes(edit.encode() + b"\n" + data)

    def erase(self, keys: Iterable[int]) -> None:
        for key in keys:
            self._path(key).unlink(missing_ok=True)
            self._edited_path(key).unlink(missing_ok=True)

    def clear(self) -> None:
        for path in self.folder.glob("[0-9]*/[0-9]*.jpg"):
            path.unlink()


def thumbnails_in(library: Path) -> Renditions:
    return Renditions(library / "thumbnails")


def portraits_in(library: Path) -> Renditions:
    return Renditions(library / "portraits")
