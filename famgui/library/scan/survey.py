"""Compares the photo folders with the catalogue, without opening a photo."""

import os
from collections.abc import Collection, Generator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from famgui.catalog import details, files, folders, meta, records
from famgui.catalog.database import Catalog
from famgui.catalog.files import FileEntry, KnownFile
from famgui.domain.reports import Report
from famgui.i18n import _
from famgui.library.images.renditions import portraits_in, thumbnails_in
from famgui.library.moving_in.reading import read_catalogues
from famgui.library.scan.stated import show_absent
from famgui.media import zips
from famgui.media.pairing import is_sidecar
from famgui.media.walk import (
    FoundFile,
    Listing,
    describe_among,
    is_apple_library,
    is_catalogue,
    sidecars_in,
    walk,
)

SIDECARS_UNREAD = -1  # in place of their stamp, so that the file is read again once they are downloaded


@dataclass
class Survey:
    changed: list[tuple[int, FoundFile]] = field(default_factory=list)  # with their photo folder
    # Dropped only after the changed files are read, since those may be the same photos.
    deleted: list[int] = field(default_factory=list)
    left_out: int = 0
    absent: list[tuple[int, str]] = field(default_factory=list)  # only in the cloud, and new or changed


def entry(folder: int, found: FoundFile, on_other_drive: bool = False) -> FileEntry:
    stamp = SIDECARS_UNREAD if found.cloud_sidecars else found.sidecar_stamp
    return FileEntry(folder, found.path, found.size, found.modified_ns, stamp, found.is_raw, on_other_drive)


def _device(path: str) -> int | None:
    """Of the nearest folder that exists."""
    for folder in (Path(path), *Path(path).parents):
        try:
            return folder.stat().st_dev
        except OSError:
            continue
    return None


def _identity(path: str, size: int, modified: int | None) -> tuple[str, int, int | None]:
    """What moving a file leaves as it was."""
    return os.path.split(path)[1], size, modified


def _is_unchanged(row: KnownFile, file: FoundFile) -> bool:
    return row.size == file.size and row.modified == file.modified_ns and not _has_sidecar_news(row, file)


def _has_sidecar_news(row: KnownFile, file: FoundFile) -> bool:
    """What a sidecar stated still holds while it is in the cloud."""
    return row.sidecar_stamp != file.sidecar_stamp and not file.cloud_sidecars


def _own_folders(catalog: Catalog) -> tuple[str, ...]:
    """The library may lie inside a photo folder."""
    return tuple(f"{kept(catalog.folder).folder}{os.sep}" for kept in (thumbnails_in, portraits_in))


def _tells_of_others(path: Path) -> bool:
    """Or, in an Apple library, is told of by its catalogue."""
    is_listed = is_catalogue(str(path)) or any(map(is_apple_library, (path, *path.parents)))
    return is_listed or is_sidecar(path.name) or zips.is_download(path.name)


def survey_arrivals(catalog: Catalog, paths: Collection[Path]) -> Survey | None:
    """Looks at those files and folders alone. None unless all that they hold is new, and plainly there.

    It spares each new photo the wait for a whole `survey`: 3 s at 100,000 files on a local disk.
    """
    if not paths or any(path.is_symlink() or not path.exists() or _tells_of_others(path) for path in paths):
        return None
    with catalog.reading() as db:
        roots, excluded = folders.paths(db), folders.excluded(db)
        skipped = _own_folders(catalog) + tuple(f"{path}{os.sep}" for path in excluded)
        beside = cache(sidecars_in)
        arrived: dict[str, tuple[int, FoundFile]] = {}
        try:
            for path in sorted(paths):
                listing = (
                    walk(path, excluded)
                    if path.is_dir()
                    else Listing([describe_among(path, beside(path.parent))])
                )
                if listing.catalogues:
                    return None
                (root,) = (root for root, folder in roots.items() if folder in path.parents)
                arrived |= {
                    file.path: (root, file) for file in listing.files if not file.path.startswith(skipped)
                }
        except (OSError, ValueError):  # it has gone again, or its folder has left the library
            return None
        if files.any_known(db, arrived) or any(file.is_placeholder for _root, file in arrived.values()):
            return None
        return Survey(list(arrived.values()), left_out=folders.left_out(db))


def survey(catalog: Catalog, notices: bool = False) -> Generator[Report, None, Survey]:
    """Stores moves, outages and what other programs' catalogues state, and returns what needs reading."""
    with catalog.writing(visible=False) as db:
        meta.put(db, meta.Key.SCAN_DUE, 0)
    with catalog.reading() as db:
        roots, excluded = folders.paths(db), folders.excluded(db)
    listings = {folder_id: walk(root, excluded) for folder_id, root in roots.items()}
    yield from read_catalogues(catalog, listings, notices)
    found = _compare(catalog, roots, listings, _only_in_cloud(catalog, listings, excluded))
    yield from show_absent(catalog, found.absent)
    return found


def _only_in_cloud(catalog: Catalog, listings: Mapping[int, Listing], excluded: list[Path]) -> dict[str, int]:
    """Path: photo folder, of the originals that an Apple library knows and does not hold."""
    skipped = tuple(f"{path}{os.sep}" for path in excluded)
    absent: dict[str, int] = {}
    with catalog.reading() as db:
        for folder_id, listing in listings.items():
            libraries = filter(is_apple_library, listing.catalogues)
            if known := [path for library in libraries for path in records.may_be_in_cloud(db, library)]:
                held = {file.path for file in listing.files}
                absent |= {
                    path: folder_id for path in known if path not in held and not path.startswith(skipped)
                }
    return absent


def _compare(
    catalog: Catalog, roots: Mapping[int, Path], listings: Mapping[int, Listing], absent: Mapping[str, int]
) -> Survey:
    with catalog.reading() as db:
        unseen = files.known(db)
    found = Survey(left_out=sum(listing.left_out for listing in listings.values()))
    own = _own_folders(catalog)
    device = cache(_device)
    had_files = {row.folder for row in unseen.values()}
    new, back, offline, in_cloud = [], [], [], []
    for folder_id, listing in listings.items():
        for file in listing.files:
            row = unseen.pop(file.path, None)
            if file.is_placeholder:  # opening it would download it
                offline += [row.id] if row and not row.offline else []
                in_cloud += [] if row else [entry(folder_id, file)._replace(modified=None)]
                continue
            if row is None:
                new += [] if file.path.startswith(own) else [(folder_id, file)]
                continue
            if not _is_unchanged(row, file):
                found.changed.append((folder_id, file))
            if row.offline:
                back.append(row.id)

    def elsewhere(path: str, folder_id: int) -> bool:
        return device(os.path.split(path)[0]) != device(str(roots[folder_id]))

    rows_absent = {path: unseen.pop(path, None) for path in absent}
    vanished = {_identity(path, row.size, row.modified): path for path, row in unseen.items()}
    moves: list[tuple[KnownFile, FileEntry]] = []
    for folder_id, file in new:
        row = unseen.pop(vanished.pop(_identity(file.path, file.size, file.modified_ns), ""), None)
        if row:
            moves.append((row, entry(folder_id, file, elsewhere(file.path, folder_id))))
        if not row or _has_sidecar_news(row, file):
            found.changed.append((folder_id, file))

    # Apple's names are unique, so they tell that a whole library has moved.
    by_name = {os.path.split(path)[1]: path for path in unseen} if absent else {}
    for path, row in rows_absent.items():
        if not row and (row := unseen.pop(by_name.get(os.path.split(path)[1], ""), None)):
            moves.append((row, FileEntry(absent[path], path, row.size, row.modified, 0, False, False)))
            offline.append(row.id)
        elif not row or row.sidecar_stamp == SIDECARS_UNREAD:
            found.absent.append((absent[path], path))
        elif not row.offline:
            offline.append(row.id)

    for path, row in unseen.items():
        if _out_of_reach(path, listings[row.folder]) or (
            row.on_other_drive and not elsewhere(path, row.folder)
        ):
            offline += [] if row.offline else [row.id]
        else:
            found.deleted.append(row.id)

    with catalog.writing() as db:
        present = folders.paths(db)
        moves = [(row, to) for row, to in moves if to.folder in present]
        for row, to in moves:
            files.move(db, row.id, to)
        details.refresh(db, files.photos_of(db, (row.id for row, _to in moves)))
        for placeholder in (each for each in in_cloud if each.folder in present):
            offline.append(
                files.note(db, placeholder, _("It is kept in the cloud, and is read once you download it"))
            )
        files.set_offline(db, back, False)
        files.set_offline(db, offline, True)
        for folder_id in listings.keys() & present.keys():
            listing = listings[folder_id]
            is_gone = _is_bare(listing) and (
                folder_id in had_files or str(roots[folder_id]) in listing.unreadable
            )
            folders.note_scan(db, folder_id, is_gone, listing.left_out, {} if is_gone else listing.unreadable)
        for former, successor in {row.folder: to.folder for row, to in moves}.items():
            if not roots[former].exists():
                folders.drop_if_vacated(db, former, successor)
    return found


def _is_bare(listing: Listing) -> bool:
    """A folder with no photos at all is taken for a drive that is not mounted."""
    return not listing.files and not any(map(is_apple_library, listing.catalogues))


def _out_of_reach(path: str, listing: Listing) -> bool:
    return _is_bare(listing) or any(
        (path + os.sep).startswith(folder + os.sep) for folder in listing.unreadable
    )
