"""Where an export's files end up: a folder that is brought up to date, a ZIP file, or one file."""

import zipfile
from collections import defaultdict
from collections.abc import Sequence, Set
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath

from famgui.domain.exports import ExportItem
from famgui.library.export.files import move_new
from famgui.library.export.jobs import Job, Output
from famgui.library.export.manifest import Entry, Manifest, digest_of, short_digest
from famgui.library.export.names import FileNames, numbered
from famgui.library.export.originals import Originals
from famgui.media.pairing import folded
from famgui.media.walk import describe_among, sidecars_in

LISTED_FOLDERS = 256


class FolderTarget:
    """Replaces or removes a file only if the manifest lists it and nobody has changed it since."""

    def __init__(
        self,
        manifest: Manifest,
        listed: Sequence[Entry],
        jobs: Sequence[Job],
        spared: Set[int],
        originals: Originals,
    ) -> None:
        """Writes nothing yet. The files of the `spared` photos stay although no job wants them."""
        self._manifest, self.root = manifest, manifest.root
        earlier: dict[int, list[Entry]] = defaultdict(list)
        for entry in listed:
            earlier[entry.photo].append(entry)
        self._sidecars = lru_cache(LISTED_FOLDERS)(sidecars_in)
        self._sources = {job.item.photo: self._state_of(job.item) for job in jobs}
        self.current: dict[int, list[str]] = {}  # the files of each photo that needs no work
        self._entries: list[Entry] = []
        outdated = []
        for job in jobs:
            entries = earlier.pop(job.item.photo, [])
            right = [entry for entry in entries if self._is_current(entry, job)]
            if right and len(right) == right[0].files:
                self.current[job.item.photo] = [entry.path for entry in right]
                self._entries += [entry._replace(settings=job.settings) for entry in right]
                entries = [entry for entry in entries if entry not in right]
            outdated += entries
        for entry in (entry for entries in earlier.values() for entry in entries):
            (self._entries if entry.photo in spared else outdated).append(entry)
        self._outdated = {folded(entry.path): entry for entry in outdated if manifest.is_untouched(entry)}
        self.edited = tuple(self.root / e.path for e in outdated if folded(e.path) not in self._outdated)
        self.removed = len({entry.photo for entry in self._outdated.values()} - self._sources.keys() - {0})

        self._names = FileNames(self.root, self._outdated)
        folders = {self._names.folder(names) for job in jobs for names in job.folders}
        for folder in {PurePath(), *folders, *(PurePath(entry.path).parent for entry in outdated)}:
            originals.refuse_inside(self.root / folder)

    def add(self, outputs: Sequence[Output], job: Job | None = None) -> list[str]:
        """Returns the paths that the files were given."""
        files = _named(outputs, self._names)
        entries = [Entry(path, file.stat().st_size, digest_of(file)) for path, file in files.items()]
        if job:
            photo = job.item.photo
            about = photo, job.recipe, self._sources[photo] or "", len(files), job.settings
            entries = [Entry(entry.path, entry.size, entry.digest, *about) for entry in entries]
        for path in files:
            if outdated := self._outdated.pop(folded(path), None):
                (self.root / outdated.path).unlink(missing_ok=True)
        self._manifest.add(entries)
        for path, file in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            move_new(file, self.root / path)
        self._entries += entries
        return list(files)

    def finish(self, scratch: Path) -> None:
        for entry in self._outdated.values():
            (self.root / entry.path).unlink(missing_ok=True)
            with suppress(OSError):  # at the first folder that holds anything else
                for folder in PurePath(entry.path).parents[:-1]:
                    (self.root / folder).rmdir()
        self._manifest.replace(self._entries, scratch)

    def _is_current(self, entry: Entry, job: Job) -> bool:
        """A copy whose original is offline stays, if nothing else about it has changed."""
        return (
            entry.recipe == job.recipe
            and self._sources[job.item.photo] in (entry.source, None)
            and (self.root / entry.path).stat().st_size == entry.size
        )

    def _state_of(self, item: ExportItem) -> str | None:
        """None for an original that cannot be copied now."""
        try:
            found = describe_among(item.source, self._sidecars(item.source.parent))
        except OSError:
            return None
        if item.scanned not in (None, (found.size, found.modified_ns)):
            return None
        return short_digest(found.size, found.modified_ns, found.sidecar_stamp)


class ZipTarget:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._names = archive, FileNames()

    def add(self, outputs: Sequence[Output], job: Job | None = None) -> list[str]:
        files = _named(outputs, self._names)
        for path, file in files.items():
            is_text = path.endswith((".html", ".js", ".xmp", ".csv", ".json"))  # pictures shrink no further
            self._archive.write(file, path, zipfile.ZIP_DEFLATED if is_text else zipfile.ZIP_STORED, 1)
            file.unlink()
        return list(files)


def place_file(file: Path, wanted: Path, marks: Path) -> Path:
    """Replaces an earlier export that nobody has changed. Any other file gets a numbered neighbour.

    A lone file has no manifest, so an empty file in `marks`, inside the library, stands for each one written.
    """
    paths = (wanted.with_name(stem + wanted.suffix) for stem in numbered(wanted.stem))
    for path in paths:
        if path.is_file() and not path.is_symlink() and (mark := _mark(path, marks)).exists():
            file.replace(path)
            mark.unlink()
            break
        with suppress(FileExistsError):
            move_new(file, path)
            break
    marks.mkdir(exist_ok=True)
    _mark(path, marks).touch()
    return path


def _mark(path: Path, marks: Path) -> Path:
    status = path.stat()
    return marks / short_digest(path.name, status.st_size, status.st_mtime_ns)


def _named(outputs: Sequence[Output], names: FileNames) -> dict[str, Path]:
    return {
        path: output.files[suffix]
        for output in outputs
        for suffix, path in names.claim(output.folders, output.stem, output.files).items()
    }
