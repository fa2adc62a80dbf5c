"""Which XMP, THM, Takeout and Picasa files belong to a picture, judged by their names alone."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import xxhash

from famgui.media import takeout_parts, zips
from famgui.media.cloud import is_placeholder, name_behind_stub

PICASA_FILES = (".picasa.ini", "Picasa.ini", "picasa.ini")
PICASA_CONTACTS = "contacts.xml"
# Where Picasa kept its address book on Windows and macOS, under the home folder.
PICASA_ADDRESS_BOOKS = (
    "AppData/Local/Google/Picasa2/contacts/contacts.xml",
    "Library/Application Support/Google/Picasa3/contacts/contacts.xml",
)
TAKEOUT_NAME_LENGTH = 46  # Google cuts a name to this before it adds a counter and ".json"
# What describes an album of Takeout's, in the language of the account.
_ALBUM_FILES = tuple(
    f"{word}{counter}.json"
    for word in (
        *("metadata", "metadaten", "métadonnées", "metadatos", "metadades", "metadati", "metadados"),
        *("metagegevens", "metadane", "metadáta", "metaadatok", "metatiedot", "metadate", "meta veri"),
        *("метаданные", "метадані", "メタデータ", "메타데이터", "元数据", "中繼資料"),
    )
    for counter in ("", "(1)")
)
_COUNTER = re.compile(r"\(\d+\)$")
# What Google Photos appends to an edited copy, in the language of the account.
_EDITED = (
    *("edited", "effects", "smile", "mix", "bearbeitet", "modifié", "editado", "editada", "ha editado"),
    *("editat", "modificato", "bewerkt", "edytowane", "redigerad", "redigeret", "redigert", "muokattu"),
    *("upraveno", "szerkesztett", "düzenlendi", "измененный", "編集済み", "수정됨", "已修改"),
)


def folded(name: str) -> str:
    """File systems and archivers change the case of names, and how accents are composed."""
    return unicodedata.normalize("NFC", name).lower()


def is_sidecar(name: str) -> bool:
    name = name_behind_stub(name).lower()
    return not name.startswith("._") and (
        name.endswith((".xmp", ".json", ".thm")) or name in PICASA_FILES or name == PICASA_CONTACTS
    )


class Beside(NamedTuple):
    """The sidecars of one picture."""

    paths: tuple[str, ...] = ()  # the most trusted first
    stamp: int = 0  # of their state
    in_cloud: tuple[str, ...] = ()  # also those that iCloud has replaced by a stub, which `paths` lacks
    album: str | None = None  # the file that makes its folder an album of Takeout's


class _File(NamedTuple):
    path: str
    state: str | None  # None where only a stub is left
    in_cloud: bool


_NONE = Beside()


class FolderSidecars:
    def __init__(self, folder: Path | str, entries: Iterable[os.DirEntry[str]]) -> None:
        self._folder = Path(folder)
        self._files: dict[str, _File] = {}  # by folded name
        self._exact: dict[str, _File] = {}
        for entry in sorted(entries, key=lambda entry: entry.name):
            with suppress(OSError):
                if (name := name_behind_stub(entry.name)) != entry.name:
                    stub = _File(str(Path(folder, name)), None, in_cloud=True)
                    self._files[folded(name)] = self._exact.setdefault(name, stub)
                elif entry.is_file():
                    self._files[folded(name)] = self._exact[name] = _file(entry.path, name, entry.stat())
        self._has_json = any(name.endswith(".json") for name in self._files)
        own = [Path(self._files[name].path) for name in PICASA_FILES if name in self._files]
        self._picasa = _picasa_files(Path(folder), own) if own else []

    def of(self, name: str) -> Beside:
        if not self._files and not self._other_parts:
            return _NONE
        stem = name.rpartition(".")[0]
        found = [self._named(name + ".xmp"), self._named(stem + ".xmp"), self._named(stem + ".thm")]
        if self._has_json or self._other_parts:
            own = next(filter(None, map(self._named, takeout_names(name))), None)
            found.append(own or self._in_other_part(takeout_names(name), name))
        files, album = [*filter(None, found), *self._picasa], self._album
        if not files and not album:
            return _NONE
        states = "/".join(file.state for file in (*files, album) if file and file.state)
        return Beside(
            tuple(file.path for file in files if file.state),
            int.from_bytes(xxhash.xxh3_64_digest(os.fsencode(states)), signed=True),
            tuple(file.path for file in files if file.in_cloud),
            album.path if album and not album.in_cloud else None,
        )

    @cached_property
    def _album(self) -> _File | None:
        return next(filter(None, map(self._named, _ALBUM_FILES)), None) or self._in_other_part(_ALBUM_FILES)

    @cached_property
    def _other_parts(self) -> list[tuple[Path, dict[str, str]]]:
        """This folder in each other part of a Takeout, with its files by their folded names."""
        return [(other, _names_in(other)) for other in takeout_parts.same_folder_elsewhere(self._folder)]

    def _in_other_part(self, wanted: Iterable[str], picture: str = "") -> _File | None:
        """Not from beside a picture of the same name, which may be another photo in another Takeout."""
        parts = [(other, names) for other, names in self._other_parts if folded(picture) not in names]
        for key in map(folded, wanted if parts else ()):
            for other, names in parts:
                if name := names.get(key):
                    with suppress(OSError):
                        return _file(str(other / name), name, zips.stat(other / name))
        return None

    def _named(self, name: str) -> _File | None:
        return self._exact.get(name) or self._files.get(folded(name))


def _names_in(folder: Path) -> dict[str, str]:
    try:
        return _listed_names(folder, (zips.zip_of(folder) or folder).stat().st_mtime_ns)
    except OSError:
        return {}


@lru_cache(maxsize=1024)
def _listed_names(folder: Path, modified_ns: int) -> dict[str, str]:
    return {folded(entry.name): entry.name for entry in zips.entries(folder)}


def takeout_names(name: str) -> Iterator[str]:
    """What Google Takeout may have called a picture's JSON file, likeliest first."""
    stem, dot, suffix = unicodedata.normalize("NFC", name).rpartition(".")
    uncounted = _COUNTER.sub("", stem)
    counter = stem[len(uncounted) :]
    yield from _takeout_spellings(uncounted, dot + suffix, counter)
    if counter and len(stem) <= TAKEOUT_NAME_LENGTH:  # the brackets may be part of the photo's own name
        yield from _takeout_spellings(stem, dot + suffix, "")
    original, dash, ending = uncounted.rpartition("-")
    was_cut = _length(name) >= TAKEOUT_NAME_LENGTH
    if dash and any(
        word.startswith(ending.lower()) if was_cut else word == ending.lower() for word in _EDITED
    ):
        yield from takeout_names(original + counter + dot + suffix)
    elif suffix.lower() in ("mp4", "mov"):  # a Live Photo's video shares the picture's file
        for picture in ("heic", "jpg", "jpeg"):
            yield from _takeout_spellings(uncounted, dot + picture, counter)


def _takeout_spellings(stem: str, suffix: str, counter: str) -> Iterator[str]:
    for base in (
        f"{stem}{suffix}.supplemental-metadata",
        stem + suffix,
        f"{stem}.supplemental-metadata",
        stem,
    ):
        for spelling in dict.fromkeys((_cut(base), base[:TAKEOUT_NAME_LENGTH], base)):
            yield f"{spelling}{counter}.json"


def _length(name: str) -> int:
    return len(name.encode("utf-16-le", "surrogatepass")) // 2


def _cut(name: str) -> str:
    """Google counts in UTF-16, where an emoji is two units. Half of one is dropped."""
    units = name.encode("utf-16-le", "surrogatepass")[: 2 * TAKEOUT_NAME_LENGTH]
    return units.decode("utf-16-le", "ignore")


def _picasa_files(folder: Path, own: list[Path]) -> list[_File]:
    """The folder's own file and all that may name its people, nearest first."""
    folders = [folder, *folder.absolute().parents]
    paths = [above / name for above in folders for name in (*PICASA_FILES, PICASA_CONTACTS)]
    files: dict[str, _File] = {}
    for path in own + paths + [Path.home() / book for book in PICASA_ADDRESS_BOOKS]:
        with suppress(OSError):
            if path.is_file():  # where case is ignored, two spellings are one file
                files.setdefault(folded(str(path)), _file(str(path), path.name, path.stat()))
    return list(files.values())


def _file(path: str, name: str, status: os.stat_result) -> _File:
    return _File(path, f"{name}/{status.st_size}/{status.st_mtime_ns}", is_placeholder(status))
