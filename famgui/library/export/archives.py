"""Exports that are one file: a list or a ZIP file. Each replaces its earlier self, if that is unchanged.

A lone file has no manifest beside it, so the library keeps a receipt for each, named by its size and time.
"""

import json
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from famgui.library.export.files import move_new
from famgui.library.export.jobs import Job, Output
from famgui.library.export.last_copies import LastCopies, grouped
from famgui.library.export.manifest import Entry, short_digest
from famgui.library.export.names import FileNames, numbered
from famgui.library.export.sources import Sources
from famgui.library.export.targets import entries_for, named


class ZipTarget:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self.names = archive, FileNames()
        self.entries: list[Entry] = []

    def add(self, outputs: Sequence[Output], job: Job | None = None) -> list[str]:
        files = named(outputs, self.names)
        self.pack(files, entries_for(files, job))
        return list(files)

    def pack(self, files: dict[str, Path], entries: Iterable[Entry]) -> None:
        self.entries += entries
        for path, file in files.items():
            is_text = path.endswith((".html", ".js", ".xmp", ".csv", ".json"))  # pictures shrink no further
            self._archive.write(file, path, zipfile.ZIP_DEFLATED if is_text else zipfile.ZIP_STORED, 1)
            file.unlink()


class LoneFile:
    def __init__(self, wanted: Path, receipts: Path) -> None:
        """Any file that famgui did not write, or that has changed, gets a numbered neighbour."""
        self._wanted, self._receipts = wanted, receipts
        self.earlier: Path | None = None
        self.entries: list[Entry] = []  # of the earlier ZIP file
        for path in self._paths():
            if not (path.exists() or path.is_symlink()):
                break
            with suppress(OSError, ValueError, zipfile.BadZipFile):
                if not path.is_symlink():
                    self.entries, self.earlier = self._listed(path), path
                    break

    def place(self, file: Path, entries: Iterable[Entry] = ()) -> Path:
        if (path := self.earlier) and path.exists() and (receipt := self._receipt(path)).exists():
            file.replace(path)
            receipt.unlink()
        else:
            for path in self._paths():
                with suppress(FileExistsError):
                    move_new(file, path)
                    break
        assert path
        self._receipts.mkdir(exist_ok=True)
        # The library keeps no paths, as they may hold a name that is forgotten later.
        listed = {short_digest(entry.path): entry._asdict() | {"path": ""} for entry in entries}
        self._receipt(path).write_text(json.dumps(listed), encoding="ascii")
        return path

    def remove(self) -> None:
        if self.earlier:
            receipt = self._receipt(self.earlier)
            self.earlier.unlink()
            receipt.unlink()

    def _listed(self, path: Path) -> list[Entry]:
        """Raises ValueError for a ZIP file of unknown content, which may be the last copy of anything."""
        text = self._receipt(path).read_text(encoding="ascii")
        if self._wanted.suffix.lower() != ".zip":
            return []
        with zipfile.ZipFile(path) as archive:
            listed, names = json.loads(text), archive.namelist()
        return [Entry(**each | {"path": name}) for name in names if (each := listed.get(short_digest(name)))]

    def _paths(self) -> Iterator[Path]:
        return (self._wanted.with_name(stem + self._wanted.suffix) for stem in numbered(self._wanted.stem))

    def _receipt(self, path: Path) -> Path:
        status = path.stat()
        return self._receipts / short_digest(path.name, status.st_size, status.st_mtime_ns)


def rescue_beside(path: Path, receipts: Path) -> LoneFile:
    return LoneFile(path.with_stem(f"{path.stem} (last copies)"), receipts)


def rescue_last_copies(
    replaced: LoneFile, rescue: LoneFile, sources: Sources, last: LastCopies, scratch: Path
) -> tuple[list[Path], list[Path]]:
    """Moves them from a ZIP file that is about to be replaced into `rescue`, and brings that up to date.

    They stay out of the new file, which may be for someone else. Returns the last copies and those set aside.
    """
    kept, set_aside = [], []
    with zipfile.ZipFile(scratch / "rescue", "x", strict_timestamps=False) as new:
        target = ZipTarget(new)
        for number, earlier in enumerate(each for each in (rescue, replaced) if each.entries):
            with zipfile.ZipFile(earlier.earlier or "") as archive:
                for index, group in enumerate(grouped(earlier.entries)):
                    root = scratch / f"unpacked-{number}-{index}"
                    if not sources.can_replace(group, unpack := partial(_unpacked, archive, root)):
                        for entry in group:
                            unpack(entry)
                        cleaned = last.cleaned(group, root, scratch)
                        files = named([cleaned.output], target.names)
                        entries = last.entries(group, files)
                        target.pack(files, entries)
                        kept += [entry.path for entry in entries if entry.is_picture]
                        set_aside += cleaned.set_aside
                    shutil.rmtree(root, ignore_errors=True)
    if not kept:
        rescue.remove()
        return [], set_aside
    path = rescue.place(scratch / "rescue", target.entries)
    return [path / name for name in kept], set_aside


def _unpacked(archive: zipfile.ZipFile, root: Path, entry: Entry) -> Path:
    return Path(archive.extract(entry.path, root))
