"""Writes a shared file."""

import zipfile
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from famgui.catalog import exchange, folders, meta, people
from famgui.catalog.database import Catalog, plain_errors
from famgui.catalog.sql import Db
from famgui.domain.errors import FamguiError, Refused, UnreadableFile
from famgui.domain.exports import LARGEST_SIZE, SMALLEST_SIZE, ExportItem, ExportOptions, Layout
from famgui.domain.family_file import Reach
from famgui.domain.query import Query
from famgui.domain.relatives import ShareReport, Stage, Watcher
from famgui.i18n import _
from famgui.library.export import choosing
from famgui.library.export.copies import copy_jobs
from famgui.library.export.files import move_new, scratch_in
from famgui.library.export.items import ExportContent, without_withheld
from famgui.library.export.jobs import Job, results
from famgui.library.export.manifest import short_digest
from famgui.library.export.names import FileNames
from famgui.library.export.originals import Originals
from famgui.library.export.targets import named
from famgui.library.family_file import codec
from famgui.library.family_file.describing import describe
from famgui.library.family_file.pictures import find_photos
from famgui.library.family_file.statements import library_id, note_sent
from famgui.library.relatives.archive import PHOTOS, open_archive, read_family, refusing


def share(catalog: Catalog, query: Query, path: Path, size: int | None, watch: Watcher) -> ShareReport:
    if size is not None and not SMALLEST_SIZE <= size <= LARGEST_SIZE:
        message = _("The size is a picture’s longest side in pixels, from {smallest} to {largest}.")
        raise Refused(message.format(smallest=SMALLEST_SIZE, largest=LARGEST_SIZE))
    watch(Stage(_("Getting ready…")))
    with catalog.reading() as db:
        if not (items := _items(db, query)):
            raise Refused(_("No photos match, so there is nothing to share."))
        withheld = people.withholding(db)
        directories, sources = map(Path, folders.directories(db)), (item.source for item in items)
        Originals(folders.paths(db).values(), directories, sources).refuse_inside(path.parent)
        if (replaces := path.exists() or path.is_symlink()) and not _is_spare(db, path):
            raise Refused(_("{path} exists already. Choose another name.").format(path=path))
    content = ExportContent([without_withheld(item, withheld) for item in items], withheld)
    jobs = copy_jobs(content, ExportOptions(layout=Layout.FLAT, size=size))

    with plain_errors(path.parent), scratch_in(path.parent, short_digest(path)) as scratch:
        with zipfile.ZipFile(scratch / "zip", "x", strict_timestamps=False) as archive:
            copies, skipped = _pack(jobs, archive, scratch, watch)
            with catalog.reading() as db:
                if people.withholding(db).key != withheld.key:
                    raise Refused(_("Someone was hidden while the photos were copied. Share them again."))
                left_out = {item.photo: item.left_out for item in items}
                family = describe(db, copies, Reach.RELATIVES, copies, size, left_out=left_out)
                archive.writestr(codec.NAME, codec.encode(db, family), zipfile.ZIP_DEFLATED)
        watch(Stage(_("Copying photos…"), len(jobs), len(jobs)))
        with catalog.writing(visible=False) as db:
            note_sent(db, family)
        (Path.replace if replaces else move_new)(scratch / "zip", path)
    return ShareReport(path, len(copies), len(family.people), tuple(skipped))


def _items(db: Db, query: Query) -> list[ExportItem]:
    """Faces are named in the family file alone, since the relative may call these people otherwise.

    So the copies' tags have only those whom the originals name without a box.
    """
    items = choosing.read_items(db, choosing.chosen_photos(db, query)[0])
    faced = {(face.photo, face.person) for face in exchange.faces(db, (item.photo for item in items))}
    return [
        replace(
            item,
            tags=tuple(
                replace(tag, role=None, word="") for tag in item.tags if (item.photo, tag.person) not in faced
            ),
        )
        for item in items
    ]


def _pack(
    jobs: Sequence[Job], archive: zipfile.ZipFile, scratch: Path, watch: Watcher
) -> tuple[dict[int, str], list[tuple[Path, str]]]:
    """Returns the name of each photo's copy, and the files that could not be copied."""
    copies, skipped, names = {}, [], FileNames()
    with closing(results(jobs, scratch)) as finished:
        for done, job in enumerate(jobs):
            watch(stage := Stage(_("Copying photos…"), done, len(jobs)))
            while (result := next(finished)) is None:
                watch(stage)
            if isinstance(result, UnreadableFile):
                skipped.append((job.item.source, str(result)))
                continue
            for name, file in named([result[0]._replace(folders=(PHOTOS,))], names).items():
                archive.write(file, name)
                file.unlink()
                copies[job.item.photo] = name  # a sidecar comes before its picture
    if not copies:
        message = _("No photo could be shared. {path}: {reason}")
        raise Refused(message.format(path=skipped[0][0], reason=skipped[0][1]))
    return copies, skipped


def _is_spare(db: Db, path: Path) -> bool:
    """Whether this library shared that file, and still has each of its photos on the disk."""
    with suppress(FamguiError), refusing(path), open_archive(path) as archive:
        family = read_family(db, archive, path.stat().st_size)
        if family.library != library_id(meta.get(db, meta.Key.IDENTITY)) or path.is_symlink():
            return False
        found = find_photos(db, family.photos)
        there = [
            item
            for item in choosing.read_items(db, {it.photo for it in found.values()})
            if item.source.is_file()
        ]
        return len(there) == len(family.photos)
    return False
