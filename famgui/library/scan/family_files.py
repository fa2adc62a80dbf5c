"""Takes in the family file that a complete export left in a photo folder."""

import os
from collections.abc import Generator, Iterator
from itertools import takewhile
from pathlib import Path, PurePosixPath

from famgui.catalog import corrections, exchange, folders, indexed, meta, photos, stacks
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import Content
from famgui.catalog.sql import Db
from famgui.domain.family_file import FamilyFile, PhotoEntry
from famgui.domain.relatives import Arrival, Choices
from famgui.domain.reports import Notice
from famgui.i18n import _, listed
from famgui.library.export.names import numbered
from famgui.library.family_file import codec
from famgui.library.family_file.codec import BadFamilyFile
from famgui.library.family_file.frames import Placement, turning
from famgui.library.family_file.merging import Incoming, Merging, merge
from famgui.library.family_file.pictures import Match, find_photos
from famgui.library.family_file.statements import digest, library_id
from famgui.media.cloud import is_placeholder


def read_family_files(catalog: Catalog) -> Generator[Notice, None, bool]:
    """Each is one undo step. Returns whether there was any.

    One is read again when it changes, or when its folder has more or fewer photos.
    """
    with catalog.reading() as db:
        states = {path: _state(db, path) for path in _family_files(db)}
        unread = {path: state for path, state in states.items() if state and not exchange.has_met(db, state)}
    has_added = False
    for path, state in unread.items():
        try:
            codec.check_size(path.stat().st_size)
            arrival = _take_in(catalog, path.parent, path.read_bytes())
        except OSError:  # the next scan tries again
            continue
        except BadFamilyFile as error:
            yield Notice(_("{path} was not read. {reason}").format(path=path, reason=error))
        else:
            has_added |= arrival is not None
            if arrival and not arrival.is_empty:
                added = _("From the export in {folder}: {things}.")
                added = added.format(folder=path.parent, things=listed(arrival.added))
                yield Notice(" ".join([added, *arrival.remarks] if arrival.added else arrival.remarks))
        with catalog.writing(visible=False) as db:
            exchange.remember(db, [state])
    return has_added


def _family_files(db: Db) -> Iterator[Path]:
    roots, places = set(folders.paths(db).values()), set()
    for directory in map(Path, folders.directories(db)):
        for folder in (directory, *directory.parents):
            is_last = folder in places or folder in roots
            places.add(folder)
            if is_last:
                break
    stem, suffix = codec.NAME.rsplit(".", 1)
    for folder in sorted(places):
        yield from takewhile(os.path.isfile, (folder / f"{name}.{suffix}" for name in numbered(stem)))


def _state(db: Db, path: Path) -> int | None:
    try:
        status = path.stat()
    except OSError:
        return None
    if is_placeholder(status):
        return None
    return digest(path, status.st_size, status.st_mtime_ns, exchange.count_files_under(db, path.parent))


def _take_in(catalog: Catalog, folder: Path, data: bytes) -> Arrival | None:
    with catalog.reading() as db:
        family = codec.decode(db, data)
        files = corrections.values(db, Correction.RECEIVED_FILE)
        was_undone = exchange.has_met(db, family.id) and family.id not in files
        if was_undone or family.library == library_id(meta.get(db, meta.Key.IDENTITY)):
            return None
        copies = _copies(db, family, folder)
        incoming = Incoming(family, copies, is_own=_is_own(db, family, folder))
    merging = Merging(catalog)
    if family.id in files and merging.preview(incoming, Choices()).is_empty:
        return None
    with merging.step() as step:
        arrival = merge(step.db, incoming, Choices())
        exchange.remember(step.db, [family.id])
        step.done(_("Read the export in {folder}").format(folder=folder.name))
    with catalog.writing() as db:
        _stack_with_originals(db, family, copies)
    return arrival


def _copies(db: Db, family: FamilyFile, folder: Path) -> dict[int, Match]:
    """The photos in the files that the export wrote. That finds a copy which it shrank or converted."""
    found = {}
    for number, entry in family.photos.items():
        if entry.copy and (
            photo := photos.at_path(db, folder.joinpath(*PurePosixPath(entry.copy.name).parts))
        ):
            content, placement = indexed.content(db, photo), Placement(entry.copy.matrix, entry.copy.edited)
            if content.digest != entry.digest and _may_be_copy(entry, content):
                found[number] = Match(photo, placement.then(turning(content.turns)))
    return found


def _may_be_copy(entry: PhotoEntry, content: Content) -> bool:
    """Another picture may have been saved under its name since."""
    assert entry.copy
    is_same_kind = (content.seconds is None) == (entry.seconds is None)
    return is_same_kind and (
        entry.seconds is not None or abs(max(content.width, content.height) - entry.copy.side) <= 2
    )


def _is_own(db: Db, family: FamilyFile, folder: Path) -> bool:
    """Whether the owner is moving in, and not adding the export of someone else to a library of their own."""
    if any(row[1] == family.library and row[3] for row in corrections.rows(db, Correction.RECEIVED_FILE)):
        return True
    others = exchange.count_photos_outside(db, folder)
    has_begun = any(corrections.rows(db, kind) for kind in (Correction.ME, Correction.NAME))
    return not others or (not has_begun and others <= len(family.photos))


def _stack_with_originals(db: Db, family: FamilyFile, copies: dict[int, Match]) -> None:
    """An edited photo or a print also went out as a picture, for other programs. Here it is a version."""
    originals = find_photos(db, family.photos)
    pairs = ((originals[it].photo, copy.photo) for it, copy in copies.items() if it in originals)
    stacks.join(db, [{photo: 1.0, copy: 0.0} for photo, copy in pairs if photo != copy], ())
