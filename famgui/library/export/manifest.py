"""The hidden list, in an export's folder, of the files that famgui put there."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import xxhash

from famgui.domain.exports import ExportFormat, ExportOptions

WEB_PHOTOS = "photos"  # the folder of a web album's large pictures
_QUALITY = {"complete", "size", "jpeg"}


class Entry(NamedTuple):
    path: str  # from the export's folder
    size: int
    digest: str
    photo: int = 0  # 0 for a page, and below 0 for a former library's that this one does not know
    recipe: str = ""  # see `Job`
    source: str = ""  # a digest of the original's size, time and sidecars
    files: int = 1  # how many its job made
    settings: dict[str, Any] | None = None  # those of a tagged copy
    origins: Sequence[str] = ()  # the digests of the files that it was made from
    side: int = 0  # the longest, in pixels
    checked: str = ""  # for a last copy, a digest of the withheld names that were taken out of it
    source_path: str = ""  # a digest of the original's path

    @property
    def is_picture(self) -> bool:
        """Or a video. Sidecars and a web album's other files hold no footage of their own."""
        if self.settings:
            return not self.path.endswith(".xmp")
        return PurePath(self.path).parent.name.startswith(WEB_PHOTOS)

    @property
    def is_whole(self) -> bool:
        settings = self.settings or {}
        return ExportOptions(**{key: settings[key] for key in settings.keys() & _QUALITY}).is_whole


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def short_digest(*values: object) -> str:
    return xxhash.xxh3_64_hexdigest(ascii(values).encode())


class Manifest:
    """A line of JSON a file, added before the file arrives, so a killed export leaves none unlisted."""

    def __init__(self, root: Path, library: str, format_: ExportFormat) -> None:
        """Photo ids mean nothing in another library, so each library has a list of its own."""
        self.root, self.path = root, root / f".famgui-{format_}-{library}.jsonl"

    def read(self) -> list[Entry]:
        """The files that are still there. A damaged line, or one that leads outside, is passed over."""
        entries: dict[str, Entry] = {}
        with suppress(FileNotFoundError, NotADirectoryError):
            for line in self.path.read_bytes().splitlines():
                with suppress(ValueError, TypeError, OSError):
                    entry = Entry(**json.loads(line))
                    if self._is_plain_file(PurePath(entry.path)):
                        entries.pop(entry.path, None)
                        entries[entry.path] = entry
        return list(entries.values())

    def is_untouched(self, entry: Entry) -> bool:
        path = self.root / entry.path
        return path.stat().st_size == entry.size and digest_of(path) == entry.digest

    def add(self, entries: Iterable[Entry]) -> None:
        with self.path.open("a", encoding="ascii") as file:
            file.write("\n" + _lines(entries))

    def take_over(self, former: "Manifest", photos: Mapping[str, int]) -> None:
        """`photos` holds this library's ids by the digests of their files."""

        def renumbered(entry: Entry) -> Entry:
            photo = next((photos[each] for each in entry.origins if each in photos), -abs(entry.photo))
            return entry._replace(photo=photo, recipe=f"former {entry.recipe}")

        self.add(map(renumbered, former.read()))
        former.path.unlink()

    def replace(self, entries: Iterable[Entry], scratch: Path) -> None:
        (scratch / "manifest").write_text(_lines(entries), encoding="ascii")
        (scratch / "manifest").replace(self.path)

    def _is_plain_file(self, relative: PurePath) -> bool:
        if relative.anchor or ".." in relative.parts:
            return False
        steps = (self.root / step for step in (relative, *relative.parents[:-1]))
        return (self.root / relative).is_file() and not any(step.is_symlink() for step in steps)


def _lines(entries: Iterable[Entry]) -> str:
    return "\n".join(json.dumps(entry._asdict()) for entry in entries)
