"""Names for exported files: safe on every file system, and never one that is taken."""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath

from famgui.domain.text import tidy
from famgui.media.pairing import folded

LONGEST_NAME = 200  # bytes, of the 255 that file systems allow: a counter and ".xmp" may follow
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\u202a-\u202e\u2066-\u2069]')
_WINDOWS_DEVICE = re.compile(
    r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)", re.IGNORECASE
)


def safe_name(text: str, suffix: str = "") -> str:
    """One visible name that Windows, macOS and a USB stick can all hold."""
    name = _FORBIDDEN.sub("_", tidy(text)).encode()[: LONGEST_NAME - len(suffix.encode())]
    stem = name.decode(errors="ignore").strip(". ") or "_"
    return ("_" if _WINDOWS_DEVICE.match(stem) else "") + stem + suffix


def numbered(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem} ({number})" for number in itertools.count(2))


class FileNames:
    """Hands out paths. They are compared without case, as they will be once copied to a stick."""

    def __init__(self, root: Path | None = None, free: Iterable[str] = ()) -> None:
        """What is under `root` is taken, but for the paths in `free`."""
        self._root, self._free = root, set(map(folded, free))
        self._folders: dict[tuple[str, ...], PurePosixPath] = {(): PurePosixPath()}
        self._taken: dict[PurePosixPath, dict[str, str]] = {}  # in each folder, folded name: name
        self._stems: dict[PurePosixPath, set[str]] = {}

    def folder(self, names: tuple[str, ...]) -> PurePosixPath:
        """The folder of these names, one inside the other. It need not exist yet."""
        if names not in self._folders:
            parent = self.folder(names[:-1])
            taken = self._listing(parent)
            paths = (parent / taken.setdefault(folded(name), name) for name in numbered(safe_name(names[-1])))
            self._folders[names] = next(filter(self._can_be_folder, paths))
        return self._folders[names]

    def claim(self, folders: tuple[str, ...], stem: str, suffixes: Collection[str]) -> dict[str, str]:
        """A path for each suffix, all with one stem."""
        folder = self.folder(folders)
        taken = self._listing(folder)
        stem = next(each for each in numbered(safe_name(stem)) if self._is_free(folder, each, suffixes))
        taken.update((folded(stem + suffix), stem + suffix) for suffix in suffixes)
        self._stems[folder].add(folded(stem))
        return {suffix: str(folder / (stem + suffix)) for suffix in suffixes}

    def _is_free(self, folder: PurePosixPath, stem: str, suffixes: Collection[str]) -> bool:
        """Nor may a sidecar come to lie beside a picture that it does not describe."""
        names = [".xmp", *suffixes, *(suffix + ".xmp" for suffix in suffixes)]
        if ".xmp" in suffixes and folded(stem) in self._stems[folder]:
            return False
        return not any(folded(stem + name) in self._taken[folder] for name in names)

    def _listing(self, folder: PurePosixPath) -> dict[str, str]:
        if folder not in self._taken:
            entries = (self._root / folder).iterdir() if self._root and (self._root / folder).is_dir() else ()
            names = [entry.name for entry in entries if folded(str(folder / entry.name)) not in self._free]
            self._taken[folder] = {folded(name): name for name in names}
            self._stems[folder] = {folded(name).rpartition(".")[0] for name in names}
        return self._taken[folder]

    def _can_be_folder(self, folder: PurePosixPath) -> bool:
        """A link, or a junction on Windows, may lead out of the destination."""
        if not self._root:
            return True
        path = self._root / folder
        return not path.is_file() and not path.is_symlink() and path.resolve().parent == path.parent.resolve()
