"""Runs an export of any format, to a folder or to a ZIP file."""

import errno
import zipfile
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

from famgui.domain.errors import FamguiError, Refused, UnreadableFile
from famgui.domain.exports import ExportFormat, ExportOptions, ExportProgress, ExportReport
from famgui.domain.text import tidy
from famgui.i18n import _
from famgui.library.export import copies
from famgui.library.export.archives import LoneFile, ZipTarget, rescue_beside, rescue_last_copies
from famgui.library.export.book.writing import write_book
from famgui.library.export.files import scratch_in
from famgui.library.export.items import Destination, ExportContent, without_withheld
from famgui.library.export.jobs import Job, Output, results
from famgui.library.export.last_copies import LastCopies
from famgui.library.export.lists import write_list
from famgui.library.export.manifest import Entry, Manifest, digest_of
from famgui.library.export.names import numbered, safe_name
from famgui.library.export.sources import Sources
from famgui.library.export.targets import FolderTarget
from famgui.library.export.web.album import WebAlbum

_FULL = (errno.ENOSPC, errno.EDQUOT)

Steps = Generator[ExportProgress, None, ExportReport]


def write_export(
    content: ExportContent, destination: Destination, options: ExportOptions
) -> Generator[ExportProgress | ExportReport, None, None]:
    """Yields progress, and last a report. `close()` cancels: whole files in a folder stay, for next time."""
    export = Export(content, destination, options)
    try:
        yield ExportProgress(0, len(content.items))
        yield (yield from export.steps())
    except OSError as error:
        if error.errno in _FULL:
            message = _("The disk that holds {folder} is full. Make room there and export again.")
        else:
            message = _("Could not write to {folder}: {reason}")
        raise FamguiError(message.format(folder=destination.path, reason=error.strerror or error)) from error


class Export:
    def __init__(self, content: ExportContent, destination: Destination, options: ExportOptions) -> None:
        items = [without_withheld(item, content.withheld) for item in content.items]
        self._content, self._destination, self._options = replace(content, items=items), destination, options
        self._title = content.withheld.allowed(tidy(options.title)) or ""
        is_web = options.format is ExportFormat.WEB
        self._album = WebAlbum(self._content, self._title, options.size, options.language) if is_web else None
        self._last = LastCopies(content.withheld, destination.set_aside_folder)

    def steps(self) -> Steps:
        path = self._destination.path
        if self._options.format is ExportFormat.BOOK:
            return self._to_book(path)
        if self._is_zip:
            return self._to_zip(path)
        return self._to_list(path) if self._options.format.is_list else self._to_folder()

    def removals(self) -> int | None:
        """How many photos of an earlier export this one would remove. None if there is none to update."""
        if self._is_zip or self._options.format.is_list or not self._manifest().path.exists():
            return None
        return self._folder_target()[0].removed

    def _folder_target(self) -> tuple[FolderTarget, list[Job]]:
        """Works out what is to be written and removed, and refuses a folder that holds originals."""
        self._destination.originals.refuse_inside(self._destination.path)
        manifest, jobs = self._manifest(), self._jobs()
        entries = manifest.read()
        self._refuse_to_strip(entries)
        jobs += copies.earlier_jobs(self._content, entries)
        sources = self._sources(entries, manifest.root)
        return FolderTarget(manifest, entries, jobs, sources, self._destination.originals, self._last), jobs

    def _refuse_to_strip(self, replaced: Sequence[Entry]) -> None:
        """Replacing complete copies would spoil a backup, and keeping them would pass on their locations."""
        chosen = {item.photo for item in self._content.items}
        if self._options.is_whole and self._options.format is ExportFormat.COPIES:
            return
        whole = (entry for entry in replaced if entry.is_whole)
        search = self._content.search
        if any(self._is_zip or it.photo in chosen or (it.settings or {})["search"] == search for it in whole):
            message = _(
                "{path} holds a complete export, which would lose its locations, RAW files and more."
                " Make this one complete too, or choose another place."
            )
            raise Refused(message.format(path=self._destination.path))

    def _sources(self, entries: Sequence[Entry], export: Path) -> Sources:
        items = self._content.items
        others = {entry.photo for entry in entries} - {item.photo for item in items} - {0}
        return Sources([*items, *self._content.look_up(others)], export)

    def _to_folder(self) -> Steps:
        yield from self._take_over_former_exports()
        self._rename_withheld_album()
        target, jobs = self._folder_target()
        with scratch_in(target.root, self._destination.key) as scratch:
            try:
                report = yield from self._fill(target, jobs, target.current, scratch)
            except Refused:  # no original could be read, but hidden names must still go
                list(target.finish(scratch, removes=False))
                raise
            for _step in target.finish(scratch):
                yield ExportProgress(len(jobs), len(jobs))
        return replace(
            report,
            destination=target.root / report.destination,
            removed=target.removed,
            edited=target.edited,
            last=tuple(target.kept),
            set_aside=tuple(target.set_aside),
        )

    def _take_over_former_exports(self) -> Iterator[ExportProgress]:
        """After a restore, or they would stay beside this one with every name that is hidden since."""
        destination, items, format_ = self._destination, self._content.items, self._options.format
        own_folder = (
            [destination.path / safe_name(self._options.title or self._album.title)] if self._album else []
        )
        for root, library in product([destination.path, *own_folder], destination.former_libraries):
            if (former := Manifest(root, library, format_)).path.exists():
                destination.originals.refuse_inside(root)
                photos = {}
                for item in items:
                    with suppress(OSError):
                        photos[digest_of(item.source)] = item.photo
                    yield ExportProgress(0, len(items))
                Manifest(root, destination.library, format_).take_over(former, photos)

    def _rename_withheld_album(self) -> None:
        """A web album's own folder is named for its title, which may name someone who is hidden now."""
        folder = self._destination.path / safe_name(self._options.title)
        earlier = Manifest(folder, self._destination.library, self._options.format)
        if self._album and self._options.title and not self._title and earlier.path.exists():
            self._destination.originals.refuse_inside(folder)
            paths = (folder.with_name(name) for name in numbered(safe_name(self._album.title)))
            folder.rename(next(path for path in paths if not path.exists()))

    def _to_zip(self, path: Path) -> Steps:
        self._destination.originals.refuse_inside(path.parent)
        file = LoneFile(path, self._destination.receipts)
        rescue = rescue_beside(path, self._destination.receipts)
        self._refuse_to_strip(file.entries)
        with scratch_in(path.parent, self._destination.key) as scratch:
            with zipfile.ZipFile(scratch / "zip", "x", strict_timestamps=False) as archive:
                target = ZipTarget(archive)
                if self._options.format.is_list:
                    yield from write_list(self._content.items, scratch / "list", self._options.format)
                    target.add([Output((), self._list_stem, {self._list_suffix: scratch / "list"})])
                    report = ExportReport(len(self._content.items), (), path)
                else:
                    report = yield from self._fill(target, self._jobs(), {}, scratch)
            sources = self._sources(file.entries + rescue.entries, path)
            last, set_aside = rescue_last_copies(file, rescue, sources, self._last, scratch)
            written = file.place(scratch / "zip", target.entries)
        return replace(report, destination=written, last=tuple(last), set_aside=tuple(set_aside))

    def _to_list(self, path: Path) -> Steps:
        """The path is the file if it has the format's suffix, and otherwise the folder to put one in."""
        if path.suffix.lower() != self._list_suffix or path.is_dir():
            path /= safe_name(self._list_stem, self._list_suffix)
        with scratch_in(path.parent, self._destination.key) as scratch:
            yield from write_list(self._content.items, scratch / "list", self._options.format)
            written = LoneFile(path, self._destination.receipts).place(scratch / "list")
        return ExportReport(len(self._content.items), (), written)

    def _to_book(self, path: Path) -> Steps:
        """The path is the file if it ends in .pdf, and otherwise the folder to put one in."""
        if self._is_zip:
            raise Refused(_("A book is one PDF file. Give it a name that ends in .pdf."))
        title = self._title or _("Family album")
        if path.suffix.lower() != ".pdf" or path.is_dir():
            path /= safe_name(title, ".pdf")
        with scratch_in(path.parent, self._destination.key) as scratch:
            skipped = yield from write_book(self._content, title, self._options.size, scratch / "book")
            written = LoneFile(path, self._destination.receipts).place(scratch / "book")
        return ExportReport(len(self._content.items) - len(skipped), tuple(skipped), written)

    def _fill(
        self,
        target: FolderTarget | ZipTarget,
        jobs: Sequence[Job],
        current: Mapping[int, list[str]],
        scratch: Path,
    ) -> Steps:
        """The report's destination is what to open, from the top of the target."""
        files, skipped = dict(current), []
        waiting = [job for job in jobs if job.item.photo not in current]
        with closing(results(waiting, scratch)) as finished:
            for done, job in enumerate(waiting, len(current)):
                while (result := next(finished)) is None:
                    yield ExportProgress(done, len(jobs))
                if isinstance(result, UnreadableFile):
                    skipped.append((job.item.source, str(result)))
                else:
                    files[job.item.photo] = target.add(result, job)
                    with suppress(OSError):
                        next(iter(result[0].files.values())).parent.rmdir()
                yield ExportProgress(done + 1, len(jobs))
        # Also if no original can be read, since an earlier family file may name someone who is hidden now.
        if (complete := [job for job in jobs if job.settings.get("complete")]) and self._content.family_file:
            target.add([self._content.family_file(complete, files, scratch)])
        chosen = {item.photo for item in self._content.items}
        if skipped and not chosen & files.keys():
            path, reason = skipped[0]
            raise Refused(_("No photo could be exported. {path}: {reason}").format(path=path, reason=reason))
        opened = target.add([self._album.page(files, scratch)])[0] if self._album else ""
        unchanged = len(chosen & current.keys())
        return ExportReport(len(chosen & files.keys()), tuple(skipped), Path(opened), unchanged)

    def _jobs(self) -> list[Job]:
        return self._album.jobs() if self._album else copies.copy_jobs(self._content, self._options)

    def _manifest(self) -> Manifest:
        """A web album gets a folder of its own inside one that holds other things."""
        path, library = self._destination.path, self._destination.library
        if not self._album:
            return Manifest(path, library, self._options.format)
        names = numbered(safe_name(self._album.title))
        manifest = Manifest(path, library, self._options.format)
        while not (manifest.path.exists() or _is_unused(manifest.root)) and path.is_dir():
            manifest = Manifest(path / next(names), library, self._options.format)
        return manifest

    @property
    def _is_zip(self) -> bool:
        return self._destination.path.suffix.lower() == ".zip" and not self._destination.path.is_dir()

    @property
    def _list_stem(self) -> str:
        return self._title or _("Who is in which photo")

    @property
    def _list_suffix(self) -> str:
        return f".{self._options.format}"


def _is_unused(folder: Path) -> bool:
    if folder.is_symlink() or folder.is_file():
        return False
    return not folder.exists() or all(entry.name.startswith(".") for entry in folder.iterdir())
