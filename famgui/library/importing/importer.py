"""One import, from listing the source to adding the destination to the library."""

import errno
import itertools
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import xxhash
from filelock import FileLock, Timeout

from famgui.catalog import folders, meta
from famgui.catalog.database import Catalog
from famgui.domain.dates import Precision
from famgui.domain.errors import Refused, StorageError, UnreadableFile
from famgui.domain.imports import CardContents, ImportReport
from famgui.domain.picture import Metadata
from famgui.i18n import _
from famgui.library.importing.copying import copy_checked, have_same_bytes
from famgui.library.importing.known import KnownFiles, examine
from famgui.media.cards import card_of, mounted_cards
from famgui.media.pairing import folded
from famgui.media.pictures import reading_file
from famgui.media.walk import FoundFile, Listing, walk

DESTINATION = "import destination"  # in `meta`: the last one
_FOLDERS = {Precision.SECOND: "%Y/%Y-%m-%d", Precision.DAY: "%Y/%Y-%m-%d", Precision.MONTH: "%Y/%Y-%m"}


class Importer:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def cards(self) -> list[Path]:
        """Those that are plugged in."""
        return mounted_cards()

    def new_cards(self, paths: Iterable[Path]) -> list[Path]:
        """Those of these folders that are on a card, and not in the library yet."""
        with self._catalog.reading() as db:
            known = set(folders.paths(db).values())
        return [path for path in paths if _real(path) not in known and card_of(_real(path))]

    def contents(self, source: Path) -> CardContents:
        found = _listed(_real(source)).files
        videos = sum(file.is_video for file in found)
        return CardContents(len(found) - videos, videos, sum(file.size for file in found))

    def usual_destination(self) -> Path | None:
        """The last one, or else the first photo folder that is no card."""
        with self._catalog.reading() as db:
            last, roots = meta.get(db, DESTINATION, b""), folders.read(db)
        known = [*([Path(os.fsdecode(last))] if last else []), *(root.path for root in roots)]
        return next((path for path in known if path.is_dir() and not card_of(path)), None)

    def run(self, source: Path, destination: Path) -> Generator[ImportReport, None, None]:
        """Yields one report again and again as it grows. Closing the generator keeps the finished copies.

        The destination becomes a photo folder, for the next scan to read.
        """
        source, destination = _real(source), _real(destination)
        listing = _listed(source)
        self._check(source, destination)
        report = ImportReport(len(listing.files), sum(file.size for file in listing.files))
        report.problems += ((Path(folder), reason) for folder, reason in listing.unreadable.items())
        with self._only_import(), _writing_to(destination):
            destination.mkdir(parents=True, exist_ok=True)
            with self._catalog.writing() as db:
                folders.add(db, destination)
                meta.put(db, DESTINATION, os.fsencode(destination))
            # One name a library, so that the next import removes what a killed one left.
            draft = destination / f".famgui-import-{xxhash.xxh32_hexdigest(bytes(self._catalog.folder))}.part"
            draft.unlink(missing_ok=True)
            copier = _GroupCopier(KnownFiles(self._catalog, source), source, destination, draft, report)
            try:
                yield report
                for group in _groups(listing.files):
                    for _block in copier.copy(group):
                        yield report
            finally:
                with (
                    suppress(StorageError),
                    self._catalog.writing(visible=False) as db,
                ):  # its disk may be full
                    meta.put(db, meta.Key.SCAN_DUE, 1)

    def _check(self, source: Path, destination: Path) -> None:
        card = card_of(source) or source
        if destination.is_relative_to(card):
            raise Refused(
                _("{path} is only read. Choose a folder outside it for the copies.").format(path=card)
            )
        if source.is_relative_to(destination):
            raise Refused(_("{path} is already inside that folder.").format(path=source))
        with self._catalog.reading() as db:
            offline = [root.path for root in folders.read(db) if root.offline and root.photos]
            if any(map(destination.is_relative_to, folders.excluded(db))):
                raise Refused(
                    _("{path} is left out of the library. Choose another folder.").format(path=destination)
                )
        # Copies in an empty mount point would be hidden by the drive, and make its photos look deleted.
        for root in offline:
            if destination.is_relative_to(root) and not walk(root).files:
                raise Refused(
                    _("{path} is offline. Plug its drive in, or choose another folder.").format(path=root)
                )

    @contextmanager
    def _only_import(self) -> Iterator[None]:
        try:
            held = FileLock(self._catalog.folder / "import.lock", mode=0o600, thread_local=False).acquire(
                timeout=0
            )
        except Timeout as error:
            raise Refused(_("Another import is running. Try again when it has finished.")) from error
        with held:
            yield


class _GroupCopier:
    def __init__(
        self, known: KnownFiles, source: Path, destination: Path, draft: Path, report: ImportReport
    ) -> None:
        self._known, self._source, self._destination = known, source, destination
        self._draft, self._report, self._device = draft, report, source.stat().st_dev

    def copy(self, group: list[FoundFile]) -> Iterator[None]:
        """Files of one stem stay together: a RAW file or a Live Photo's video belongs with its picture."""
        end = self._report.done_size + sum(found.size for found in group)
        new, dates = [], []
        for found in group:
            with self._reporting(found):
                if found.is_placeholder:
                    raise UnreadableFile(_("It is only in the cloud. Download it first"))
                if self._known.has_bytes(found):
                    self._report.known += 1
                    continue
                metadata, digest = examine(found)
                if self._known.has_pixels(found, digest):
                    self._report.known += 1
                else:
                    new.append(found)
                    dates.append(metadata)
        for found, date in zip(new, dates, strict=True):
            with self._reporting(found):
                yield from self._copy_one(found, self._folder_for(new, _shared_date(date, dates)))
        self._report.done_size = end
        yield None

    def _copy_one(self, found: FoundFile, folder: Path) -> Iterator[None]:
        """Sidecars go first: once the picture is there, it counts as imported."""
        target = folder / Path(found.path).name
        is_new = not os.path.lexists(target)
        for path in _with_sidecars(found):
            if not os.path.lexists(folder / path.name):
                for size in copy_checked(path, folder / path.name, self._draft):
                    self._report.done_size += size * (path.name == target.name)
                    yield None
        self._known.add(target, found)
        self._report.copied += is_new
        self._report.known += not is_new

    def _folder_for(self, group: list[FoundFile], date: Metadata) -> Path:
        """Names are kept, so a file whose name another picture has goes into "2019-05-17 (2)"."""
        name = date.taken.strftime(_FOLDERS.get(date.precision, "%Y")) if date.taken else _("Undated")
        names = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
        paths = [path for found in group for path in _with_sidecars(found)]
        candidates = (self._destination / each for each in names)
        return next(folder for folder in candidates if all(_may_go_in(path, folder) for path in paths))

    @contextmanager
    def _reporting(self, found: FoundFile) -> Iterator[None]:
        """One unreadable file costs only itself, and a lost card ends the import."""
        try:
            yield
        except UnreadableFile as error:
            if not self._source.is_dir() or self._source.stat().st_dev != self._device:
                lost = _("{path} was removed. {summary} Put it back and import again to carry on.")
                raise StorageError(lost.format(path=self._source, summary=self._report.summary)) from error
            self._report.problems.append((Path(found.path), str(error)))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path.expanduser()))


def _listed(source: Path) -> Listing:
    if not source.is_dir():
        raise Refused(_("{path} is not a folder.").format(path=source))
    return walk(source)


def _groups(files: list[FoundFile]) -> list[list[FoundFile]]:
    """By folder and stem, with videos last: a picture's date is the surer one."""
    groups: dict[str, list[FoundFile]] = {}
    for found in files:
        groups.setdefault(folded(found.path.rpartition(".")[0]), []).append(found)
    return [sorted(group, key=lambda found: found.is_video) for group in groups.values()]


def _shared_date(own: Metadata, group: list[Metadata]) -> Metadata:
    """That of its group, unless the files only happen to share a stem."""
    first = next((each for each in group if each.taken), own)
    return own if own.taken and first.taken and abs(own.taken - first.taken).days else first


def _with_sidecars(found: FoundFile) -> list[Path]:
    return [*map(Path, found.sidecars_ending("xmp", "json")), Path(found.path)]


def _may_go_in(path: Path, folder: Path) -> bool:
    target = folder / path.name
    if not os.path.lexists(target):
        return not folder.is_file()
    with reading_file():
        size = path.stat().st_size
    return target.is_file() and target.stat().st_size == size and have_same_bytes(path, target)


@contextmanager
def _writing_to(destination: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            message = _("The disk of {path} is full. Make room and import again to carry on.")
        else:
            message = _("{path} cannot be written ({reason}). What was copied so far is whole.")
        raise StorageError(message.format(path=destination, reason=error.strerror or error)) from error
