"""A folder that an export brings up to date."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath

from famgui.domain.exports import ExportItem
from famgui.library.export.files import flush, move_new
from famgui.library.export.jobs import Job, Output
from famgui.library.export.last_copies import Group, LastCopies, grouped
from famgui.library.export.manifest import Entry, Manifest, digest_of, short_digest
from famgui.library.export.names import FileNames
from famgui.library.export.originals import Originals
from famgui.library.export.sources import Sources
from famgui.media.pairing import folded
from famgui.media.walk import describe_among, sidecars_in

LISTED_FOLDERS = 256


class FolderTarget:
    """Replaces or removes a file only if it is listed, unchanged, and can be made again from its source."""

    def __init__(
        self,
        manifest: Manifest,
        listed: Sequence[Entry],
        jobs: Sequence[Job],
        sources: Sources,
        originals: Originals,
        last: LastCopies,
    ) -> None:
        """Writes nothing yet."""
        self._manifest, self.root, self._sources = manifest, manifest.root, sources
        self._last_copies = last
        earlier: dict[int, list[Entry]] = defaultdict(list)
        for entry in listed:
            earlier[entry.photo].append(entry)
        self._sidecars = lru_cache(LISTED_FOLDERS)(sidecars_in)
        self._states = {job.item.photo: self._state_of(job.item) for job in jobs}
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
        outdated += [entry for entries in earlier.values() for entry in entries]
        untouched = {entry.path: entry for entry in outdated if manifest.is_untouched(entry)}
        self.edited = tuple(self.root / entry.path for entry in outdated if entry.path not in untouched)
        self._outdated: dict[int, list[Group]] = defaultdict(list)  # by photo
        for group in grouped(untouched.values()):
            self._outdated[group[0].photo].append(group)
        # Photos whose files will probably go. `Sources.can_replace` decides right before each removal.
        paths = {short_digest(job.item.source) for job in jobs}
        likely = {
            photo
            for photo, groups in self._outdated.items()
            if not photo
            or sources.files(photo)
            or groups[0][0].source_path in paths
            or self._is_unused_web_file(groups[0][0])
        }
        self._owners = {
            folded(path): entry.photo for path, entry in untouched.items() if entry.photo in likely
        }
        self._leaving = likely - self._states.keys() - {0}
        self._last: list[Group] = []
        self._up_to_date = set(self.current)  # photos
        self._paths_copied = {entry.source_path for entry in self._entries} - {""}
        self.kept: list[Path] = []
        self.set_aside: list[Path] = []

        self._names = FileNames(self.root, self._owners)
        folders = {self._names.folder(names) for job in jobs for names in job.folders}
        for folder in {PurePath(), *folders, *(PurePath(entry.path).parent for entry in outdated)}:
            originals.refuse_inside(self.root / folder)

    @property
    def removed(self) -> int:
        """How many photos leave the folder."""
        return len(self._leaving - {group[0].photo for group in self._last})

    def add(self, outputs: Sequence[Output], job: Job | None = None) -> list[str]:
        """Returns the paths that the files were given."""
        if job:
            self._up_to_date.add(job.item.photo)
            self._paths_copied.add(short_digest(job.item.source))
        self._remove_outdated(job.item.photo if job else 0)
        files = self._named(outputs)
        entries = entries_for(files, job, self._states[job.item.photo] or "" if job else "")
        self._manifest.add(entries)
        for path, file in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            move_new(file, self.root / path)
        self._entries += entries
        return list(files)

    def finish(self, scratch: Path, removes: bool = True) -> Iterator[None]:
        """In short steps. Without `removes`, a web album stays as it is."""
        for photo in list(self._outdated):
            if removes or any(group[0].settings for group in self._outdated[photo]):
                self._remove_outdated(photo)
            yield
        last = self._last_copies
        for group in self._last:
            entries = last.entries(group) if last.is_clean(group) else self._clean(group, scratch)
            self._entries += entries
            self.kept += [self.root / entry.path for entry in entries if entry.is_picture]
            yield
        waiting = [entry for groups in self._outdated.values() for group in groups for entry in group]
        self._manifest.replace(self._entries + waiting, scratch)

    def _remove_outdated(self, photo: int) -> None:
        """Removes the photo's outdated files, but for those that may be its last."""
        for group in self._outdated.pop(photo, ()):
            if self._sources.can_replace(group, lambda entry: self.root / entry.path):
                self._remove([entry.path for entry in group])
            elif self._must_leave(group[0]):
                self.set_aside += self._last_copies.set_aside(group, self.root)
                self._remove([entry.path for entry in group])
            else:
                self._last.append(group)

    def _must_leave(self, entry: Entry) -> bool:
        """Whether a last copy shows what the user has edited or left out. A complete export keeps it."""
        if (entry.settings or {}).get("complete") or self._sources.is_link_into_export(entry.photo):
            return False
        is_saved_over = entry.photo in self._up_to_date or entry.source_path in self._paths_copied
        return is_saved_over or self._is_unused_web_file(entry)

    def _is_unused_web_file(self, entry: Entry) -> bool:
        """The page no longer shows it, so it would be sent along with the folder unnoticed."""
        return not entry.settings and entry.photo not in self._states

    def _named(self, outputs: Sequence[Output]) -> dict[str, Path]:
        """A name that seemed free is passed over if a last copy turns out to have it."""
        while True:
            files = named(outputs, self._names)
            owners = {self._owners[folded(path)] for path in files if folded(path) in self._owners}
            for photo in owners:
                self._remove_outdated(photo)
            last = (group for group in self._last if group[0].photo in owners) if owners else ()
            if {folded(entry.path) for group in last for entry in group}.isdisjoint(map(folded, files)):
                return files

    def _clean(self, group: Group, scratch: Path) -> list[Entry]:
        """The new files arrive before the old ones go."""
        output, set_aside = self._last_copies.cleaned(group, self.root, scratch)
        self.set_aside += set_aside
        old = {entry.path for entry in group}
        files = {"/".join((*output.folders, output.stem + key)): file for key, file in output.files.items()}
        if old.isdisjoint(files) or any((self.root / path).exists() for path in files.keys() - old):
            files = self._named([output])
        for file in files.values():
            if file.is_relative_to(scratch):
                flush(file)
        entries = self._last_copies.entries(group, files)
        self._manifest.add(entries)
        for path, file in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            if path not in old:
                move_new(file, self.root / path)
            elif file != self.root / path:
                file.replace(self.root / path)
        self._remove(old - files.keys())
        return entries

    def _remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            (self.root / path).unlink(missing_ok=True)
            with suppress(OSError):  # at the first folder that holds anything else
                for folder in PurePath(path).parents[:-1]:
                    (self.root / folder).rmdir()

    def _is_current(self, entry: Entry, job: Job) -> bool:
        """A copy whose original is offline stays, if nothing else about it has changed."""
        return (
            entry.recipe == job.recipe
            and self._states[job.item.photo] in (entry.source, None)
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


def entries_for(files: dict[str, Path], job: Job | None, source: str = "") -> list[Entry]:
    entries = [Entry(path, file.stat().st_size, digest_of(file)) for path, file in files.items()]
    if not job:
        return entries
    item, origins = job.item, []
    with suppress(OSError):
        origins = [
            digest_of(path) for path in (item.files if job.settings.get("complete") else [item.source])
        ]
    side = min(max(item.size), job.side or max(item.size))
    about = item.photo, job.recipe, source, len(files), job.settings, origins, side
    path = short_digest(item.source)
    return [Entry(entry.path, entry.size, entry.digest, *about, source_path=path) for entry in entries]


def named(outputs: Sequence[Output], names: FileNames) -> dict[str, Path]:
    return {
        path: output.files[suffix]
        for output in outputs
        for suffix, path in names.claim(output.folders, output.stem, output.files).items()
    }
