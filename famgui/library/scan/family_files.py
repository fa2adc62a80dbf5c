"""Takes in the family file that a complete export left in a photo folder."""

import os
import stat
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path, PurePosixPath

from famgui.catalog import corrections, exchange, folders, indexed, meta, photos, prints, stacks
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import Content
from famgui.catalog.sql import Db
from famgui.domain.family_file import FamilyFile, PhotoEntry, Reach
from famgui.domain.relatives import Arrival, Choices
from famgui.domain.reports import Notice, Report
from famgui.i18n import _, listed
from famgui.library.export.names import numbered
from famgui.library.family_file import codec
from famgui.library.family_file.codec import BadFamilyFile
from famgui.library.family_file.frames import Placement, turning
from famgui.library.family_file.merging import Incoming, Merging, merge
from famgui.library.family_file.pictures import Match, find_photos
from famgui.library.family_file.statements import digest, library_id
from famgui.media import zips
from famgui.media.cloud import is_placeholder


def read_family_files(catalog: Catalog, catch_up: Callable[[], Iterator[Report]]) -> Iterator[Report]:
    """Each is one undo step. It is read again when it or the number of photos around it changes."""
    with catalog.reading() as db:
        states = {path: _state(db, path) for path in _family_files(db)}
        unread = {path: state for path, state in states.items() if state and not exchange.has_met(db, state)}
    for path, state in unread.items():
        try:
            codec.check_size(zips.stat(path).st_size)
            with zips.opened(path) as file:
                data = file.read()
            with catalog.reading() as db:
                incoming = _incoming(db, codec.decode(db, data), path.parent)
        except OSError:  # the next scan tries again
            continue
        except BadFamilyFile as error:
            yield Notice(_("{path} was not read. {reason}").format(path=path, reason=error))
            incoming = None
        if incoming:
            arrival = _take_in(catalog, incoming, path.parent)
            yield from catch_up()
            if _stack_with_originals(catalog, incoming):  # only now, or comparing new prints could part them
                yield from catch_up()
            if arrival.added:
                added = _("From the export in {folder}: {things}.")
                yield Notice(added.format(folder=path.parent, things=listed(arrival.added)))
        with catalog.writing(visible=False) as db:
            exchange.remember(db, [state])


def _family_files(db: Db) -> Iterator[Path]:
    """In each directory with photos, and in those above it. Strings are several times as quick as paths."""
    places = set(map(str, folders.paths(db).values()))
    for folder in folders.directories(db):
        while folder not in places:
            places.add(folder)
            folder = os.path.split(folder)[0]
    stem, suffix = codec.NAME.rsplit(".", 1)
    for folder in sorted(places):
        paths = (f"{folder.rstrip(os.sep)}{os.sep}{name}.{suffix}" for name in numbered(stem))
        yield from map(Path, takewhile(_is_file, paths))


def _is_file(path: str) -> bool:
    try:
        return stat.S_ISREG(zips.stat(path).st_mode)
    except OSError:
        return False


def _state(db: Db, path: Path) -> int | None:
    try:
        status = zips.stat(path)
    except OSError:
        return None
    if is_placeholder(status):
        return None
    return digest(path, status.st_size, status.st_mtime_ns, exchange.count_files_under(db, path.parent))


def _incoming(db: Db, family: FamilyFile, folder: Path) -> Incoming | None:
    """None for this library's own export, and for one whose reading the user has undone."""
    is_here = family.library == library_id(meta.get(db, meta.Key.IDENTITY))
    if is_here or exchange.undone_with(db, family.id):
        return None
    return Incoming(family, _copies(db, family, folder), is_own=_is_own(db, family, folder))


def _take_in(catalog: Catalog, incoming: Incoming, folder: Path) -> Arrival:
    merging = Merging(catalog)
    with catalog.reading() as db:
        is_known = bool(corrections.rows(db, Correction.RECEIVED_FILE, [incoming.family.id]))
    if is_known and (arrival := merging.preview(incoming, Choices())).is_empty:
        return arrival
    with merging.step() as step:
        step.done(_("Read the export in {folder}").format(folder=folder.name))
        return merge(step.db, incoming, Choices())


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
    if family.reach is Reach.RELATIVES:  # a shared file that was unpacked, or renamed to .zip on its way
        return False
    if any(row[1] == family.library and row[3] for row in corrections.rows(db, Correction.RECEIVED_FILE)):
        return True
    others = exchange.count_photos_outside(db, folder)
    has_begun = any(corrections.rows(db, kind) for kind in (Correction.ME, Correction.NAME))
    return not others or (not has_begun and others <= len(family.photos))


def _stack_with_originals(catalog: Catalog, incoming: Incoming) -> bool:
    """An edited photo or a print also went out as a picture, for other programs. Here that is a version."""
    with catalog.writing() as db:
        originals = find_photos(db, incoming.family.photos)
        pairs = [(originals[it].photo, copy.photo) for it, copy in incoming.alike.items() if it in originals]
        pairs = [pair for pair in pairs if stacks.best_of(db, pair) != [pair[0]]]
        # A print and its copy may each have passed for a crop of the sheet.
        stacks.take_out(db, [*prints.read(db, (pair[0] for pair in pairs)), *(pair[1] for pair in pairs)])
        stacks.join(db, [{photo: 1.0, copy: 0.0} for photo, copy in pairs], ())
    return bool(pairs)
