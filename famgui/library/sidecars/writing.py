"""Finds the sidecars that are out of date, and replaces each in one step."""

import errno
import itertools
import os
import secrets
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from famgui.catalog import people, sidecars, tags
from famgui.catalog.database import Catalog
from famgui.catalog.sidecars import SidecarFile, SidecarRecord
from famgui.catalog.sql import Db
from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem, ExportTag
from famgui.domain.picture import Metadata
from famgui.domain.text import name_key
from famgui.library.export.choosing import read_items
from famgui.library.export.manifest import short_digest
from famgui.library.sidecars import news
from famgui.media.pairing import FolderSidecars
from famgui.media.read_only import is_read_only
from famgui.media.walk import FoundFile, describe_among, sidecars_in
from famgui.media.writing.sidecars import Sidecar, count_stems, is_same_place, sidecar_path

BATCH = 200  # files; their folder is listed twice for each batch
_DISK_ERRORS = (errno.EROFS, errno.ENOSPC, errno.EDQUOT)
_UNFINISHED = ".famgui-{}.xmp"


class Outdated(NamedTuple):
    file: SidecarFile
    item: ExportItem
    digest: str


class _Draft(NamedTuple):
    task: Outdated
    found: FoundFile
    earlier_record: SidecarRecord
    record: SidecarRecord
    path: Path
    new: Path | None  # None where the sidecar is right as it is
    state: tuple[int, int] | None  # of the sidecar when it was read


def outdated(db: Db) -> list[Outdated]:
    """Hidden people's names are written too: a sidecar does not leave the user's own folders."""
    is_writable = cache(lambda folder: not is_read_only(folder))
    files = [file for file in sidecars.files(db) if is_writable(file.path.parent)]
    named = {person.id: person for person in people.read(db) if person.name}
    # No guess is written beside an original, where it would be read back as the file's own tag.
    items = {
        item.photo: item.original or item
        for item in read_items(db, {file.photo for file in files}, named, trusted=False)
    }
    found = []
    for file in files:
        item = items[file.photo]
        item = replace(item, turns=file.turns, tags=tuple(replace(tag, role=None) for tag in item.tags))
        if not file.caption_corrected:  # the photo's may be that of another copy or version
            item = replace(item, caption=file.caption)
        item = replace(item, rating=file.stars_given)
        stars = [] if item.rating is None else [item.rating]
        is_edited = item.caption != file.caption or list(item.keywords) != file.keywords or bool(stars)
        date = item.date_corrected and (item.taken, item.precision)
        digest = short_digest(
            file.path, file.modified, item.turns, item.tags, date, item.caption, item.keywords, *stars
        )
        if digest != file.digest and (file.digest is not None or item.tags or date or is_edited):
            found.append(Outdated(file, item, digest))
    return found


def write_all(catalog: Catalog, work: Sequence[Outdated]) -> Iterator[tuple[Path, int, str]]:
    """After each batch: its folder, how many files it had, and the reason if any was not written."""
    for folder, group in itertools.groupby(work, lambda task: task.file.path.parent):
        tasks = list(group)
        for start in range(0, len(tasks), BATCH):
            batch = tasks[start : start + BATCH]
            try:
                reason = _write_batch(catalog, folder, batch)
            except OSError as error:  # a folder that is gone or unplugged is for the scan to notice
                reason = "" if isinstance(error, FileNotFoundError) else _reason(error)
                yield folder, len(tasks) - start, reason
                break
            yield folder, len(batch), reason


def _write_batch(catalog: Catalog, folder: Path, batch: Sequence[Outdated]) -> str:
    beside, stems, reason = sidecars_in(folder), count_stems(folder), ""
    drafts: list[_Draft] = []
    for leftover in folder.glob(_UNFINISHED.format("[0-9a-f]" * 16)):
        with suppress(PermissionError):  # a virus scanner may have it open
            leftover.unlink()
    with ExitStack() as cleanup:
        for task in batch:
            new = folder / _UNFINISHED.format(secrets.token_hex(8))
            cleanup.callback(_discard, new)
            try:
                drafts += filter(None, [_draft(catalog, task, beside, stems, new)])
            except FileNotFoundError:  # moved since the last scan
                continue
            except (UnreadableFile, OSError) as error:
                if isinstance(error, OSError) and (error.errno in _DISK_ERRORS or error.filename == str(new)):
                    raise  # the rest of the folder would fail alike
                reason = reason or _reason(error)
        # First the record, so that a scan that comes in between knows that famgui wrote the file.
        with catalog.writing(visible=False) as db:
            # Checked only now, as another tool may have saved while famgui waited for the lock.
            drafts = [draft for draft in drafts if _state_of(draft.path) == draft.state]
            for draft in drafts:
                sidecars.put_record(db, draft.task.file.id, draft.record)
        refused = []
        for draft in drafts:
            try:
                if draft.new:
                    draft.new.replace(draft.path)
            except PermissionError as error:  # on Windows, while another program has the sidecar open
                refused.append(draft)
                reason = reason or f"{draft.path.name}: {_reason(error)}"
    beside = sidecars_in(folder)
    with catalog.writing(visible=False) as db:
        for draft in drafts:
            file = draft.task.file
            if draft in refused:  # it stays out of date, and its old text must not pass for another tool's
                sidecars.put_record(db, file.id, draft.earlier_record)
                continue
            was_changed_outside = (
                draft.found.sidecar_stamp != file.stamp
            )  # which the next scan must still read
            sidecars.mark_current(
                db,
                file,
                draft.task.digest,
                file.stamp if was_changed_outside else beside.of(file.path.name).stamp,
            )
    return reason


def _draft(
    catalog: Catalog, task: Outdated, beside: FolderSidecars, stems: Counter[str], new: Path
) -> _Draft | None:
    """Writes the next sidecar at `new`. None for a changed file, whose faces may have moved."""
    file, found = task.file, describe_among(task.file.path, beside)
    if found.is_placeholder or found.cloud_sidecars:
        return None
    if (found.size, found.modified_ns) != (file.size, file.modified):
        return None
    path = sidecar_path(found, stems)
    state, sidecar = _state_of(path), Sidecar(found, path)
    now = sidecar.metadata()
    with catalog.reading() as db:
        record = news.with_outside_changes(
            sidecars.record(db, file.id),
            news.statements(now, sidecar.dates, sidecar.captions, sidecar.ratings),
        )
        earlier = news.from_statements(now, record.earlier)
        item = _with_others_words(db, task.item, file, earlier)
    sidecar.set_rating(item.rating, record.earlier[news.XMP_RATINGS])
    content = sidecar.edited(
        item, now, earlier, record.earlier[news.XMP_DATES], record.earlier[news.XMP_CAPTIONS]
    )
    if content is None:
        return _Draft(task, found, record, record, path, None, state)
    if state and (path.is_symlink() or not os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    with new.open("xb") as output:
        output.write(content)
        output.flush()
        os.fsync(output.fileno())
    if state:
        shutil.copymode(path, new)
    written = news.statements(sidecar.metadata(instead=new), sidecar.dates, sidecar.captions, sidecar.ratings)
    return _Draft(task, found, record, record._replace(written=written), path, new, state)


def _with_others_words(db: Db, item: ExportItem, file: SidecarFile, earlier: Metadata) -> ExportItem:
    """Keeps all that the user has not corrected, also if another tool wrote it since the last scan."""
    misplaced = set(map(name_key, sidecars.names_misplaced(db, file)))
    renamed = set(map(name_key, sidecars.names_given(db, file)))

    def stays(tag: ExportTag) -> bool:
        """Another copy of the photo may have the name on another face, which overrules nothing."""
        key = name_key(tag.name)
        same = [each for each in item.tags if name_key(each.name) == key]
        if key in misplaced or tags.is_forgotten(db, tag.name):
            return False
        if not same:
            return key not in renamed
        return bool(tag.box) and not any(is_same_place(each, tag) for each in same)

    stated = (
        ExportTag(tag.name, None, tag.box and tag.box.turned(item.turns), kind=tag.kind)
        for tag in earlier.names
    )
    theirs = filter(stays, stated)
    removed = set(file.keywords) - set(earlier.keywords)
    keywords = [*item.keywords, *(word for word in earlier.keywords if word not in file.keywords)]
    return replace(
        item,
        tags=(*item.tags, *theirs),
        caption=earlier.caption if item.caption == file.caption else item.caption,
        keywords=tuple(word for word in keywords if word not in removed),
    )


def _state_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


def _discard(path: Path) -> None:
    if path.exists():  # on a read-only disk, even removing what is not there fails
        path.unlink()


def _reason(error: Exception) -> str:
    return (error.strerror if isinstance(error, OSError) else None) or str(error)
