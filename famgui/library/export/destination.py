"""The folder that an export writes to: safe names, whole files, and nothing overwritten."""

import filecmp
import itertools
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from famgui.domain.text import tidy
from famgui.media.pairing import folded

LONGEST_NAME = 200  # bytes, of the 255 that file systems allow: a counter and ".xmp" may follow
ABANDONED_SECONDS = 600  # since an unfinished file was last written, after which its export must have died
_UNFINISHED = ".famgui-{}.part"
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


class Destination:
    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        self.root = root
        self._folders: dict[tuple[str, ...], Folder] = {(): Folder(root)}
        for leftover in root.glob(_UNFINISHED.format("*")):
            with suppress(OSError):
                if time.time() - leftover.lstat().st_ctime > ABANDONED_SECONDS:
                    _remove(leftover)

    def folder(self, names: Iterable[str] = ()) -> "Folder":
        """Makes the folders of these names, one inside the other."""
        path = tuple(map(safe_name, names))
        if path not in self._folders:
            self._folders[path] = self.folder(path[:-1]).subfolder(path[-1])
        return self._folders[path]

    @contextmanager
    def unfinished(self) -> Iterator[Path]:
        """A hidden path to build a file or folder at. Whatever is still there afterwards is removed."""
        path = self.root / _UNFINISHED.format(secrets.token_hex(8))
        try:
            yield path
        finally:
            with suppress(OSError):
                _remove(path)


class Folder:
    """Names are compared without case, as they will be once the folder is copied to a stick."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._names = {folded(entry.name): entry.name for entry in path.iterdir()}
        self._stems = {name.rpartition(".")[0] for name in self._names}
        self._subfolders: dict[str, Folder] = {}

    def subfolder(self, name: str) -> "Folder":
        for candidate in numbered(name):
            path = self.path / self._names.setdefault(folded(candidate), candidate)
            with suppress(FileExistsError):
                path.mkdir()
            # A link, or a junction on Windows, may lead out of the destination.
            if path.is_dir() and path.resolve().parent == self.path.resolve():
                break
        if path.name not in self._subfolders:
            self._subfolders[path.name] = Folder(path)
        return self._subfolders[path.name]

    def add(self, stem: str, files: dict[str, Path]) -> Path:
        """Moves finished files in, under one stem and each with its suffix, and returns the last one's path.

        Equal files that are there already, from an export that is being repeated, are not added again.
        """
        for candidate in numbered(stem):
            targets = {self.path / (candidate + suffix): file for suffix, file in files.items()}
            missing = [target for target in targets if folded(target.name) not in self._names]
            if len(missing) == len(targets) and self._would_pair_wrongly(candidate, files):
                continue
            if all(_are_equal(target, file) for target, file in targets.items() if target not in missing):
                with suppress(FileExistsError):
                    for target in missing:
                        self._names[folded(target.name)] = target.name
                        self._stems.add(folded(target.name).rpartition(".")[0])
                        move_new(targets[target], target)
                    break
        return list(targets)[-1]

    def _would_pair_wrongly(self, stem: str, suffixes: Iterable[str]) -> bool:
        """Whether a sidecar would come to lie beside a picture that it does not describe."""
        stem = folded(stem)
        sidecars = [f"{stem}.xmp", *(f"{stem}{suffix.lower()}.xmp" for suffix in suffixes)]
        return (".xmp" in suffixes and stem in self._stems) or any(name in self._names for name in sidecars)


def move_new(source: Path, target: Path) -> None:
    """Raises FileExistsError rather than replace anything. The source may remain."""
    try:
        os.link(source, target)
    except OSError as error:  # folders, FAT and many network drives have no hard links
        if os.path.lexists(target):
            raise FileExistsError(target) from error
        source.rename(target)


def _are_equal(first: Path, second: Path) -> bool:
    return first.is_file() and filecmp.cmp(first, second, shallow=False)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
