"""One import, from listing the source to adding the destination to the library."""

import errno
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import xxhash
from filelock import FileLock, Timeout

from famgui.catalog import folders, meta
from famgui.catalog.database import Catalog
from famgui.domain.errors import Refused, StorageError
from famgui.domain.imports import CardContents, ImportReport
from famgui.i18n import _
from famgui.library.importing.card import read_card
from famgui.library.importing.groups import GroupCopier
from famgui.library.importing.known import Examined, KnownFiles
from famgui.media.belongings import is_listed
from famgui.media.cards import card_of, mounted_cards
from famgui.media.read_only import refuse_as_destination
from famgui.media.walk import describe, walk

DESTINATION = "import destination"  # in `meta`: the last one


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
        found = read_card(_real(source)).files
        videos, listed = sum(file.is_video for file in found), sum(is_listed(file.path) for file in found)
        return CardContents(listed - videos, videos, len(found) - listed, sum(file.size for file in found))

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
        card = read_card(source)
        self._check(source, destination)
        report = ImportReport(len(card.files), sum(file.size for file in card.files), card.housekeeping)
        report.folder = (
            None if card_of(source) or os.path.ismount(source) or (source / "DCIM").is_dir() else source
        )
        report.problems += ((Path(folder), reason) for folder, reason in card.unreadable.items())
        with self._only_import(), _writing_to(destination):
            destination.mkdir(parents=True, exist_ok=True)
            with self._catalog.writing() as db:
                folders.add(db, destination)
                meta.put(db, DESTINATION, os.fsencode(destination))
            # One name a library, so that the next import removes what a killed one left.
            draft = destination / f".famgui-import-{xxhash.xxh32_hexdigest(bytes(self._catalog.folder))}.part"
            draft.unlink(missing_ok=True)
            known = KnownFiles(self._catalog, card_of(source) or source)
            copier = GroupCopier(known, source, destination, draft, report)
            try:
                yield report
                for group in card.groups:
                    for _block in copier.copy(group):
                        yield report
                for path in card.others:
                    if not (is_listed(path.name) and _is_known(path, known)):
                        report.left.append((path, _why_left(path, source)))
                    yield report
                late = read_card(source).changed_since(card)
                report.left += (
                    (path, _("It came or changed during the import. Import again")) for path in late
                )
                report.is_finished = True
                yield report
            finally:
                # The library's own disk may be full.
                with suppress(StorageError), self._catalog.writing(visible=False) as db:
                    meta.put(db, meta.Key.SCAN_DUE, 1)

    def _check(self, source: Path, destination: Path) -> None:
        refuse_as_destination(destination)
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


def _why_left(path: Path, source: Path) -> str:
    if not path.is_relative_to(source):
        return _("It is outside the folder that you chose")
    return _("It is hidden") if is_listed(path.name) else _("It is not a photo or a video")


def _is_known(path: Path, known: KnownFiles) -> bool:
    with suppress(OSError):
        return bool(known.holder(Examined(describe(path)), []))
    return False


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path.expanduser()))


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
