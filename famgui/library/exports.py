"""Exporting: what it would hold, and doing it."""

from collections import defaultdict
from collections.abc import Generator, Iterable
from dataclasses import replace
from pathlib import Path

from famgui.catalog import assignments, folders, meta, photos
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
    FileKind,
    GuessedFaces,
    Layout,
)
from famgui.domain.photos import Photo
from famgui.domain.query import Query
from famgui.i18n import _
from famgui.library.export import choosing
from famgui.library.export.content import Content, Destination, without_withheld
from famgui.library.export.manifest import short_digest
from famgui.library.export.originals import Originals
from famgui.library.export.writer import Export, write_export
from famgui.media.walk import RAW_SUFFIXES, suffix_of

COMMON_SUFFIXES = ("jpg", "jpeg", "png", "gif")


class Exports:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def preview(self, query: Query) -> ExportPreview:
        with self._catalog.reading() as db:
            items, album = choosing.chosen_items(db, query)
            ids = [item.photo for item in items]
            found, faces = photos.read(db, ids).values(), assignments.in_photos(db, ids)
            known, withheld = choosing.people_going_out(db), choosing.withheld_names(db)
        guessed: dict[int | None, list[int]] = defaultdict(list)
        for face in sorted(faces, key=lambda face: face.confidence):
            guessed[face.person] += [] if face.confirmed else [face.id]
        guesses = (
            GuessedFaces(person, tuple(guessed[id_])) for id_, person in known.items() if id_ in guessed
        )
        return ExportPreview(
            photos=len(items),
            videos=sum(item.is_video for item in items),
            offline=sum(photo.offline for photo in found),
            located=sum(bool(photo.position) for photo in found),
            withheld=sum(without_withheld(item, withheld) != item for item in items) if withheld else 0,
            guesses=tuple(guess for guess in guesses if guess.faces or guess.role),
            title=(album and withheld.allowed(album.title)) or "",
            is_album=bool(album),
            kinds=_kinds(found),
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
        """Closing the generator cancels the export."""
        yield from write_export(*self._plan(query, destination, options or ExportOptions()))

    def run(
        self, query: Query, destination: Path, format_: ExportFormat, layout: Layout, title: str = ""
    ) -> Generator[ExportProgress | ExportReport, None, None]:
        return self.write(query, destination, ExportOptions(format_, layout, title))

    def _plan(
        self, query: Query, path: Path, options: ExportOptions
    ) -> tuple[Content, Destination, ExportOptions]:
        if options.size is not None and not SMALLEST_SIZE <= options.size <= LARGEST_SIZE:
            message = _("The size is a picture’s longest side in pixels, from {smallest} to {largest}.")
            raise Refused(message.format(smallest=SMALLEST_SIZE, largest=LARGEST_SIZE))
        with self._catalog.reading() as db:
            items, album = choosing.chosen_items(db, query)
            if not items:
                raise Refused(_("No photos match, so there is nothing to export."))
            known = choosing.people_going_out(db)
            content = Content(
                items=items,
                withheld=choosing.withheld_names(db),
                is_album=bool(album),
                search=short_digest(query),
                people=known,
                ties=choosing.ties_going_out(db, known),
                cover=album and album.cover,
                look_up=self._look_up,
            )
            roots, directories = folders.paths(db).values(), map(Path, folders.directories(db))
            library = short_digest(meta.get(db, meta.Key.IDENTITY))[:8]
        originals = Originals(roots, directories)
        destination = Destination(
            path.expanduser().resolve(), library, self._catalog.folder / "exported", originals
        )
        return content, destination, replace(options, title=options.title or (album.title if album else ""))

    def _look_up(self, ids: Iterable[int]) -> list[ExportItem]:
        with self._catalog.reading() as db:
            return choosing.read_items(db, ids)


def _kinds(found: Iterable[Photo]) -> dict[FileKind, tuple[int, int]]:
    sizes = defaultdict(list)
    for photo in found:
        suffix = suffix_of(photo.path.name)
        kind = FileKind(
            (photo.width, photo.height),
            photo.kind == "video",
            suffix in RAW_SUFFIXES,
            suffix in COMMON_SUFFIXES,
        )
        sizes[kind].append(photo.size or 0)
    return {kind: (len(each), sum(each)) for kind, each in sizes.items()}
