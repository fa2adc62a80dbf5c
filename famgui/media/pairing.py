"""Which XMP, Takeout and Picasa files belong to a picture, judged by their names alone."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import xxhash

PICASA_FILES = (".picasa.ini", "Picasa.ini", "picasa.ini")
PICASA_CONTACTS = "contacts.xml"
# Where Picasa kept its address book on Windows and macOS, under the home folder.
PICASA_ADDRESS_BOOKS = (
    "AppData/Local/Google/Picasa2/contacts/contacts.xml",
    "Library/Application Support/Google/Picasa3/contacts/contacts.xml",
)
TAKEOUT_NAME_LENGTH = 46  # Google cuts a name to this before it adds a counter and ".json"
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
    name = name.lower()
    return not name.startswith("._") and (
        name.endswith((".xmp", ".json")) or name in PICASA_FILES or name == PICASA_CONTACTS
    )


class FolderSidecars:
    def __init__(self, folder: Path, entries: Iterable[os.DirEntry[str]]) -> None:
        self._files: dict[str, tuple[str, str]] = {}  # folded name: path and state
        self._exact: dict[str, tuple[str, str]] = {}
        for entry in sorted(entries, key=lambda entry: entry.name):
            with suppress(OSError):
                if entry.is_file():
                    self._exact[entry.name] = entry.path, _state(entry.name, entry.stat())
                    self._files[folded(entry.name)] = self._exact[entry.name]
        self._has_json = any(name.endswith(".json") for name in self._files)
        self._picasa = _picasa_files(folder) if self._files.keys() & PICASA_FILES else []

    def of(self, name: str) -> tuple[tuple[str, ...], int]:
        """The sidecars of a picture, most trusted first, and a stamp of their state."""
        if not self._files:
            return (), 0
        found = [self._named(name + ".xmp"), self._named(name.rpartition(".")[0] + ".xmp")]
        if self._has_json:
            found.append(next(filter(None, map(self._named, takeout_names(name))), None))
        files = [*filter(None, found), *self._picasa]
        if not files:
            return (), 0
        paths, states = zip(*files, strict=True)
        digest = xxhash.xxh3_64_digest(os.fsencode("/".join(states)))
        return paths, int.from_bytes(digest, signed=True)

    def _named(self, name: str) -> tuple[str, str] | None:
        return self._exact.get(name) or self._files.get(folded(name))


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


def _picasa_files(folder: Path) -> list[tuple[str, str]]:
    """The folder's own file and all that may name its people, nearest first."""
    folders = [folder, *folder.absolute().parents]
    paths = [above / name for above in folders for name in (*PICASA_FILES, PICASA_CONTACTS)]
    files: dict[str, tuple[str, str]] = {}
    for path in paths + [Path.home() / book for book in PICASA_ADDRESS_BOOKS]:
        with suppress(OSError):
            if path.is_file():  # where case is ignored, two spellings are one file
                files.setdefault(folded(str(path)), (str(path), _state(path.name, path.stat())))
    return list(files.values())


def _state(name: str, status: os.stat_result) -> str:
    return f"{name}/{status.st_size}/{status.st_mtime_ns}"
