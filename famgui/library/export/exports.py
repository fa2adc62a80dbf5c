"""Exporting: what it would hold, and doing it."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from famgui.catalog import exports, folders, meta, people, photos, prints, stacks
from famgui.catalog.database import Catalog
from famgui.domain.errors import Refused
from famgui.domain.exports import (
    LARGEST_SIZE,
    SMALLEST_SIZE,
    ExportFormat,
    ExportItem,
    ExportOptions,
    ExportPreview,
    ExportProgress,
    ExportReport,
    FileGroup,
    GuessedFaces,
)
from famgui.domain.query import EVERYTHING, Query
from famgui.i18n import _
from famgui.library.export import choosing, handing, moving
from famgui.library.export.items import Destination, ExportContent
from famgui.library.export.manifest import short_digest
from famgui.library.export.originals import Originals
from famgui.library.export.writer import Export, write_export

COMMON_ENDINGS = (".jpg", "jpeg", ".png", ".gif")
WAIT_SECONDS = 0.2


class Exports:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._receipts = catalog, catalog.folder / "exported"

    def preview(self, query: Query) -> ExportPreview:
        with self._catalog.reading() as db:
            ids, album = choosing.chosen_photos(db, query)
            known, withheld = choosing.people_going_out(db), people.withholding(db)
            facts, guessed = exports.file_facts(db, ids), exports.guessed_faces(db, ids, known)
            naming = (
                sum(any(map(withheld.is_in, texts)) for texts in exports.texts(db, ids)) if withheld else 0
            )
            hidden = len(stacks.best_of(db, photos.hidden_elsewhere(db))) if query == EVERYTHING else 0
        guesses = (
            GuessedFaces(person, tuple(guessed[id_])) for id_, person in known.items() if id_ in guessed
        )
        return ExportPreview(
            photos=len(ids),
            videos=sum(each.files for each in facts if each.is_video),
            offline=sum(each.files for each in facts if each.offline),
            located=sum(each.files for each in facts if each.has_position),
            withheld=naming,
            guesses=tuple(guess for guess in guesses if guess.faces or guess.role),
            title=(album and withheld.allowed(album.title)) or "",
            groups=tuple(
                FileGroup(
                    (each.width, each.height),
                    each.is_video,
                    each.is_raw,
                    each.ending in COMMON_ENDINGS,
                    each.files,
                    each.total_size,
                )
                for each in facts
            ),
            hidden_elsewhere=hidden,
        )

    def removals(self, query: Query, destination: Path, options: ExportOptions) -> int | None:
        """How many photos of an earlier export there would go. None if there is none to bring up to date."""
        folder = destination.expanduser()
        if not any(folder.glob(".famgui-*.jsonl")) and not any(folder.glob("*/.famgui-web-*.jsonl")):
            return None  # without reading all the photos, as this is asked at each letter typed
        return Export(*self._plan(query, destination, options)).removals()

    def write(
        self, query: Query, destination: Path, options: ExportOptions | None = None
    ) -> Generator[ExportProgress | ExportReport, None, None]:
        """Closing the generator cancels the export. It waits for any other to the same place."""
        name = short_digest(str(destination.expanduser().resolve()).casefold())
        lock = FileLock(self._receipts / f"{name}.lock", mode=0o600, thread_local=False)
        while not lock.is_locked:
            try:
                lock.acquire(WAIT_SECONDS)
            except Timeout:
                yield ExportProgress(0, 0)
        try:  # only now is the library read, as someone may have been hidden meanwhile
            yield from write_export(*self._plan(query, destination, options or ExportOptions()))
        finally:
            lock.release()

    def files_to_hand_over(self, ids: Iterable[int]) -> list[Path]:
        """For another program. An edited photo or a print is a copy, which lasts until famgui ends."""
        with self._catalog.reading() as db:
            items, withheld = choosing.read_items(db, ids), people.withholding(db)
        return handing.files_for(items, withheld, Path(self._handed_over.name))

    def original_to_hand_over(self, photo: int) -> Path:
        """A copy of one that is in a zip or in another program's library."""
        with self._catalog.reading() as db:
            [item] = choosing.read_items(db, [photo])
        return handing.own_file(item, Path(self._handed_over.name))

    @cached_property
    def _handed_over(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="famgui-", ignore_cleanup_errors=True)

    def _plan(
        self, query: Query, path: Path, options: ExportOptions
    ) -> tuple[ExportContent, Destination, ExportOptions]:
        if options.size is not None and not SMALLEST_SIZE <= options.size <= LARGEST_SIZE:
            message = _("The size is a picture’s longest side in pixels, from {smallest} to {largest}.")
            raise Refused(message.format(smallest=SMALLEST_SIZE, largest=LARGEST_SIZE))
        with self._catalog.reading() as db:
            ids, album = choosing.chosen_photos(db, query)
            if options.complete and query == EVERYTHING:  # someone who is moving must leave nothing behind
                hidden = photos.hidden_elsewhere(db)
                ids += [photo for photo in photos.out_of_sight(db) if photo not in hidden]
            elif (
                options.complete and options.format is ExportFormat.COPIES
            ):  # a print's original is its sheet
                ids = list(dict.fromkeys([*ids, *(each.sheet for each in prints.read(db, ids).values())]))
            if not ids:
                raise Refused(_("No photos match, so there is nothing to export."))
            known = choosing.people_going_out(db)
            items = choosing.read_items(db, ids, known)
            content = ExportContent(
                items=moving.with_marks(db, items) if options.complete else items,
                withheld=people.withholding(db),
                is_album=bool(album),
                search=short_digest(query),
                people=known,
                ties=choosing.ties_going_out(db, known),
                cover=album and album.cover,
                versions=exports.other_versions(db, ids),
                look_up=self._look_up,
                look_up_whole=self._look_up_whole,
                family_file=partial(moving.family_file, self._catalog),
            )
            roots, directories = folders.paths(db).values(), map(Path, folders.directories(db))
            own, earlier = meta.get(db, meta.Key.IDENTITY), meta.get(db, meta.Key.FORMER_IDENTITIES, "")
        library, *former = (short_digest(identity)[:8] for identity in (own, *earlier.split()))
        originals = Originals(roots, directories, (item.source for item in content.items))
        destination = Destination(
            path.expanduser().resolve(), library, self._receipts, originals, tuple(former)
        )
        return content, destination, replace(options, title=options.title or (album.title if album else ""))

    def _look_up(self, ids: Iterable[int]) -> list[ExportItem]:
        with self._catalog.reading() as db:
            return choosing.read_items(db, ids)

    def _look_up_whole(self, ids: Iterable[int]) -> list[ExportItem]:
        with self._catalog.reading() as db:
            return moving.with_marks(db, choosing.read_items(db, ids))
